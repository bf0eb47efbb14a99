// The back ends: each turns a linked program into the bytes of one target.
#pragma once

#include "ir/program.h"

typedef enum Denormals { DENORMALS_ANY, DENORMALS_PRESERVED, DENORMALS_FLUSHED } Denormals;

typedef struct SpirvOptions {
    uint32_t minor_version;     // of SPIR-V 1
    uint32_t debug_level;       // 1: lines; 2 and 3: NonSemantic.Shader.DebugInfo.100
    bool is_precise;            // floating-point operations are not fused
    bool includes_source;       // at debug level 1 too
    bool reflects;              // variables are decorated with their semantics and types
    bool splits_aggregates;     // structs and arrays are built, read and written by members
    bool wraps_returned_arrays; // each in a struct
    Denormals denormals[3];     // for floats of 16, 32 and 64 bits
    // The text to embed at debug level 2, or no data. May be null.
    Bytes (*read_source)(void *context, const char *path);
    void *source_context;
} SpirvOptions;

// The result lives in the program's pool. Abandons the link on errors.
Bytes emit_spirv(IrProgram *program, const SpirvOptions *options, Arena *output);
