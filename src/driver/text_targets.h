// The targets that are translated from SPIR-V: GLSL, HLSL and Metal.
#pragma once

#include "driver/driver.h"

// IR_TARGET_SPIRV for any other target. With none, it goes by the first that the options name.
IrTarget driver_text_language(const Options *options, Target target);

// These two come after driver_prepare_target. The first reports it if the answer is no.
bool driver_can_reflect(Run *run);
Bytes driver_generate_text(Run *run, IrProgram *program);
