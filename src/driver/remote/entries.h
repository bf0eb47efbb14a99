// What the shared cache keeps under a key: the key again, a checksum, and the value compressed.
#pragma once

#include "base/hash.h"
#include "base/text.h"

enum { REMOTE_MAX_VALUE_SIZE = 1 << 30, REMOTE_MAX_ENTRY_SIZE = 256 << 20 };

// The result is to be freed. Null if it would be too large, or there is no memory.
char *remote_entry_make(Hash128 key, Bytes value, size_t *size);
// False if the entry is damaged or has another key, or there is no memory.
bool remote_entry_open(Bytes entry, Hash128 key, Arena *arena, Bytes *value);
