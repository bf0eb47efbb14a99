// The back ends: each turns a linked program into the bytes of one target.
#pragma once

#include "ir/program.h"

typedef struct SpirvOptions {
    uint32_t minor_version; // of SPIR-V 1
} SpirvOptions;

// The result lives in the program's pool. Abandons the link on errors.
Bytes emit_spirv(IrProgram *program, const SpirvOptions *options);
