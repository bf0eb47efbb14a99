// The compilers that take printed source further. Each function is false after reporting an error.
#pragma once

#include "base/diagnostics.h"
#include "base/hash.h"

typedef struct CTool {
    Diagnostics *diagnostics;
    Arena *arena;      // of the results
    const char *path;  // null to search for it
    Strings arguments; // the user's, which come last
    uint32_t optimization_level;
    uint32_t architecture; // the least compute capability, as in 80; or 0
    bool is_precise, has_debug_information;
} CTool;

// --- nvrtc.c

bool nvrtc_add_to_key(const CTool *tool, Hash128 *key);
// Whether its settings can lead it to files that the source does not name.
bool nvrtc_may_read_files(const CTool *tool);
// Replaces source, which must end in a zero byte, by PTX.
bool nvrtc_compile(const CTool *tool, Bytes *code);

// --- compiler.c

bool c_compiler_add_to_key(const CTool *tool, Hash128 *key);
bool c_compiler_may_read_files(const CTool *tool);
// Replaces source by a shared library.
bool c_compiler_build(const CTool *tool, bool is_cpp, Bytes *code);
