// The back ends: each turns a linked program into the bytes of one target.
#pragma once

#include "ir/program.h"

typedef struct SpirvOptions {
    uint32_t minor_version; // of SPIR-V 1
    uint32_t debug_level;   // 1: lines; 2 and 3: NonSemantic.Shader.DebugInfo.100
    bool is_precise;        // floating-point operations are not fused
    // The text to embed at debug level 2, or no data. May be null.
    Bytes (*read_source)(void *context, const char *path);
    void *source_context;
} SpirvOptions;

// The result lives in the program's pool. Abandons the link on errors.
Bytes emit_spirv(IrProgram *program, const SpirvOptions *options);
