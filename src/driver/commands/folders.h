// The output folder of a build. A file's name comes from its contents, so equal results share one.
#pragma once

#include "base/shared_file.h"
#include "driver/commands/commands.h"

typedef struct OutputName {
    Hash128 hash;
    uint64_t target; // none for reflection; as wide as the rest, so that there is no padding
} OutputName;

typedef VEC(OutputName) OutputNames;

// Any number of runs may use one.
typedef struct Folder {
    const char *path;
    bool was_absent;
    SharedFile lock;
    Mutex mutex;
    Arena arena;
    Map present; // the keys of the files that are known to be sound
} Folder;

// A key of a Map.
uint64_t output_key(OutputName name);
void output_add_name(Text *text, OutputName name);
// False for a name that no build gives.
bool output_parse_name(const char *text, OutputName *name);
const char *output_path(Arena *arena, const char *folder, OutputName name);
// Returns null, or why the folder does not have those bytes.
const char *output_read(Run *run, const char *folder, OutputName name, Bytes *contents);

// Makes the folder if need be, and keeps other builds out of it as long as the run's action lasts.
// Null after an error.
Folder *folder_open(Run *run, const Command *command, const char *path);
// Whether any build has left a file there.
bool folder_has_outputs(Run *run, Folder *folder);
bool folder_has(Run *run, Folder *folder, OutputName name);
// Writes the file, unless it is there already. Reports why it cannot.
bool folder_put(Run *run, Folder *folder, OutputName name, Bytes contents);
