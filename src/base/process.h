// Calls to the operating system about processes: locks between them, isolation, and loaded code.
#pragma once

#include "base/hash.h"
#include "base/text.h"

// A small file that processes lock, and that holds a note from the last of them to write.
typedef struct LockFile {
    int descriptor;
    bool is_open, is_read_only;
} LockFile;

// Makes the file if need be. Fails on a network file system, whose locks and maps are unreliable.
bool lock_file_open(LockFile *file, const char *path);
void lock_file_close(LockFile *file);
// Gives up after waiting that long.
bool lock_file_lock(LockFile *file, bool is_exclusive, uint32_t milliseconds);
void lock_file_unlock(LockFile *file);
bool lock_file_read(LockFile *file, void *note, size_t size);
bool lock_file_write(LockFile *file, const void *note, size_t size);

void process_close_on_exec(int descriptor);
// Gives a file a modification time that no write would give it, so that any later write shows.
void process_stamp_file(int descriptor);
// Differs after each start of the machine. 0 if it is unknown.
uint64_t process_boot_id(void);

// Calls `work` in a copy of this process, and copies back `size` bytes of `result`. False if the
// copy crashed or ran out of time.
bool process_isolate(void (*work)(const void *context, void *result), const void *context,
                     void *result, size_t size, uint32_t seconds);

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
