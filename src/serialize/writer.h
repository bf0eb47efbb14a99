// Writes a pool's own declarations and index as an image.
#pragma once

#include "serialize/loader.h"

typedef struct ModuleImport {
    const char *name;
    const Module *module;
    bool is_exported;
} ModuleImport;

typedef struct ModuleSummary {
    const char *name, *path;
    VEC(ModuleImport) imports;
} ModuleSummary;

// The image is not compressed, and lives in `arena`.
Bytes serialize_module(Loader *loader, const ModuleSummary *summary, Arena *arena);

// The builtin library's image is read in place.
Bytes serialize_builtins(Keys *keys, Arena *arena);
// The image must be aligned to 8 bytes.
Builtins serialize_open_builtins(const void *image);
