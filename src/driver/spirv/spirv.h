// What the driver does with SPIR-V besides emitting it.
#pragma once

#include "driver/commands/commands.h"

// --- outputs.c

// As command_add_output, for code: splits off its debug information and writes it as C source,
// where the options ask for that.
void command_add_code(Run *run, Command *command, OutputFiles *files, const Output *output,
                      Bytes code);

// --- embedded.c

// What `-embed-downstream-ir` adds to the module's file, which starts its trailer. Empty without
// that option, and after an error.
Bytes driver_embed_code(Run *run, const LoadedModule *module);
// Lets the run's links call the code that its loaded module files embed.
void driver_offer_embedded_code(Run *run);
// Links the code with the embedded functions that it calls, if there are any.
bool driver_join_embedded_code(Run *run, Bytes *code);
