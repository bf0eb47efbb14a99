// The flat table of the C API: each entry point's bindings, and what its code uses of them.
#pragma once

#include "ir/program.h"
#include "shc.h"

// Holds no pointers, so it can be stored. Abandons the link on errors.
Bytes emit_binding_table(IrProgram *program, Arena *arena);
// Gives a table its pointers, in place. It must be aligned to 8 bytes.
const ShcEntryPoint *binding_table_open(Bytes table, size_t *count);
