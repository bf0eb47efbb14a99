// Calls to the operating system about processes: isolation, other programs, and loaded code.
#pragma once

#include "base/hash.h"
#include "base/text.h"

// Calls `work` in a copy of this process, and copies back `size` bytes of `result`. False if the
// copy crashed or ran out of time.
bool process_isolate(void (*work)(const void *context, void *result), const void *context,
                     void *result, size_t size, uint32_t seconds);
// The same for a tool that gives a text: its result if it succeeds, and otherwise the fault. As the
// copy ends then, `work` need not free anything.
bool process_isolate_text(Arena *arena, bool (*work)(const void *context, const char **text),
                          const void *context, uint32_t seconds, const char **text);

// Runs a program, found along the PATH, with no shell and no input. `output` gets all that it
// prints. These give null on success, and otherwise the fault.
const char *process_run(Arena *arena, Strings command, Bytes *output);
// A new folder for temporary files, which only this user can enter.
const char *process_make_folder(Arena *arena, const char **path);
// Does nothing unless it is empty.
void process_remove_folder(const char *path);

// Identifies the program or library that holds this code. False if its linker left no build ID.
bool process_build_id(Hash128 *id);
// The folder of that program or library.
const char *process_code_directory(Arena *arena);
// Loads a library for good, and finds a symbol in it. On failure, `fault` says why.
void *process_load_symbol(Arena *arena, const char *path, const char *name, const char **fault);
