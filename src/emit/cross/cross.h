// GLSL, HLSL and Metal: SPIR-V, translated by SPIRV-Cross. Its library is loaded on demand, and
// runs in a copy of the process, since it aborts on some valid input.
#pragma once

#include "base/hash.h"
#include "emit/emit.h"
#include "ir/registers.h"
#include "ir/targets.h"

typedef struct CrossOptions {
    IrTarget language;
    uint32_t version; // the least, as in `450`, `66` for shader model 6.6, or `20400` for Metal 2.4
    IrRegisters registers; // for HLSL and Metal
    SpirvOptions spirv;
} CrossOptions;

// Adds the library's version. False after reporting that the library is missing.
bool cross_add_to_key(Diagnostics *diagnostics, Hash128 *key);
// The result lives in the program's pool. Abandons the link on errors.
Bytes cross_emit(IrProgram *program, const CrossOptions *options);
