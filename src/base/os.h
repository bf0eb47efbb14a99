// Calls to the operating system. Functions that can fail return null on success, and
// otherwise the system's description of the fault.
#pragma once

#include "base/text.h"

// Zeroed pages that cost nothing until they are touched. Null when there is no address space.
void *os_reserve(size_t size);
// The same for memory that is used from its start on: past `small_size`, which is a whole number of
// pages, it gets large pages where the system has them.
void *os_reserve_for_growth(size_t size, size_t small_size);
// The same again, but where the process may have only so many addresses, it lowers `size` and
// leaves room after the memory, for os_extend.
void *os_reserve_extensible(size_t *size, size_t small_size);
// Makes malloc take large pages from here on, and keep them. Only for a process that soon ends.
void os_prepare_heap_for_growth(void);
bool os_extend(void *memory, size_t size, size_t new_size);
void os_unreserve(void *memory, size_t size);

// The contents are followed by a zero byte.
const char *os_read_file(Arena *arena, const char *path, Bytes *contents);
// The same, given the size that the file had a moment ago.
const char *os_read_sized_file(Arena *arena, const char *path, uint64_t size, Bytes *contents);
// Readers of a regular file see the old contents or the new, never a part.
const char *os_write_file(Arena *arena, const char *path, Bytes contents);

// The two halves of os_write_file, so that several files can appear together or not at all.
typedef struct StagedFile {
    const char *path;
    Bytes contents;
    const char *temporary;   // null for what cannot be replaced: a device or a pipe
    const char *destination; // the path, past any links
    bool replaces;
} StagedFile;

const char *os_stage_file(Arena *arena, StagedFile *file);
const char *os_commit_file(StagedFile *file);
// Does nothing after a commit.
void os_discard_file(StagedFile *file);
// For a program, not a library: makes a signal to stop wait until no file is staged.
void os_guard_outputs(void);

// Removes a regular file, and nothing else.
void os_remove_file(const char *path);
const char *os_rename_file(const char *from, const char *to);
// The mapping is read-only. An empty file gives no bytes.
const char *os_map_file(const char *path, Bytes *contents);
void os_unmap_file(Bytes contents);

typedef struct FileStatus {
    uint64_t device, inode; // together, equal for all paths to one file
    uint64_t size, changed; // the time of any change, which a copy cannot keep
    uint64_t kind;          // a FileKind, as wide as the rest so that there is no padding
} FileStatus;

typedef enum FileKind { FILE_ABSENT, FILE_PLAIN, FILE_DIRECTORY } FileKind;

FileStatus os_file_status(const char *path);
// Makes the missing parents too.
const char *os_make_directory(const char *path, bool is_private);
// Appends the names in a folder, sorted, without the hidden ones.
const char *os_list_directory(Arena *arena, const char *path, Strings *names);

const char *path_directory(Arena *arena, const char *path);
const char *path_file_name(const char *path);
const char *path_join(Arena *arena, const char *directory, const char *name);
// The way from a folder to a path, by their text alone. Null if that does not tell.
const char *path_relative(Arena *arena, const char *directory, const char *path);
// Without `.`, doubled slashes and `name/..`. Does not look at the disk.
const char *path_normalize(Arena *arena, const char *path);

// UTF-8 without a byte order mark, from UTF-8 or from UTF-16 or UTF-32 with such a mark.
const char *os_decode_text(Arena *arena, Bytes encoded, Bytes *text);

// As strtod, whatever locale the host program has set.
double os_parse_real(const char *digits, const char **end);

uint64_t os_nanoseconds(void);
void os_sleep(uint32_t microseconds);
// Null if it is unset or empty.
const char *os_environment(const char *name);
