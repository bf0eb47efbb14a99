// The targets that are printed as C: CUDA, PTX, C, C++ and shared libraries.
#pragma once

#include "driver/driver.h"

// What a link for one of these is made for; IR_TARGET_SPIRV for any other target. A link that
// generates no code follows the first `-target`.
IrTarget driver_host_language(const Options *options, Target target);
// Adds what a result depends on beyond the options: the version and arguments of the tool that
// compiles it. False after reporting that the tool is missing.
bool driver_add_tool_to_key(Run *run, Target target, Hash128 *key);
// The result lives in the run's arena. Abandons the link on errors.
Bytes driver_generate_for_host(Run *run, IrProgram *program, Target target);
