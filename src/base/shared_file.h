// A file that processes read at any time, and lock to write or replace.
#pragma once

#include "base/os.h"

// All zeros is closed.
typedef struct SharedFile {
    int descriptor;
    bool is_open, is_writable;
} SharedFile;

// Opening to write makes the file if need be, and fails on a network file system, whose locks and
// maps are unreliable.
bool shared_file_open(SharedFile *file, const char *path, bool writes);
void shared_file_close(SharedFile *file);
// Gives up once os_nanoseconds has passed the deadline.
bool shared_file_lock(SharedFile *file, uint64_t deadline);
void shared_file_unlock(SharedFile *file);
// False once the path has been removed or has been given to another file.
bool shared_file_is_at(const SharedFile *file, const char *path, uint64_t *size);
// These fail unless all the bytes were moved.
bool shared_file_read(const SharedFile *file, uint64_t offset, void *bytes, size_t size);
bool shared_file_write(SharedFile *file, uint64_t offset, const void *bytes, size_t size);

void os_close_on_exec(int descriptor);
uint32_t os_page_size(void);
// A write past this size would send the process a signal.
uint64_t os_file_size_limit(void);
