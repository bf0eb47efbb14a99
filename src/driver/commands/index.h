// The index.json of a build's output folder.
#pragma once

#include "driver/commands/manifest.h"

// The names of a permutation's files, or null if it failed.
typedef struct Built {
    const char *code, *reflection;
} Built;

typedef struct Index {
    const char *path;
    Bytes text;       // no data if the file has it already
    Strings obsolete; // the paths of files that only the earlier index lists
} Index;

// A file's name comes from its contents, so equal results share one.
const char *index_file_name(Arena *arena, Bytes contents, const char *extension);
// A permutation that failed keeps the files that the earlier index gave it.
Index index_make(Run *run, const Manifest *manifest, Built *built);
