// Every call to the operating system. Functions that can fail return null on success, and
// otherwise the system's description of the fault.
#pragma once

#include "base/text.h"

// Zeroed pages that cost nothing until they are touched. Null when there is no address space.
void *os_reserve(size_t size);
void os_unreserve(void *memory, size_t size);

// The contents are followed by a zero byte.
const char *os_read_file(Arena *arena, const char *path, Bytes *contents);
// Readers of a regular file see the old contents or the new, never a part.
const char *os_write_file(Arena *arena, const char *path, Bytes contents);
void os_remove_file(const char *path);
bool os_is_file(const char *path);
// The one name of a file, whatever links lead to it; the path itself if there is no such file.
const char *os_canonical_path(Arena *arena, const char *path);

const char *path_directory(Arena *arena, const char *path);
const char *path_file_name(const char *path);
const char *path_join(Arena *arena, const char *directory, const char *name);

// UTF-8 without a byte order mark, from UTF-8 or from UTF-16 or UTF-32 with such a mark.
const char *os_decode_text(Arena *arena, Bytes encoded, Bytes *text);

// As strtod, whatever locale the host program has set.
double os_parse_real(const char *digits, const char **end);

uint64_t os_nanoseconds(void);
