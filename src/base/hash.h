// XXH3 hashes. They are the same on every run, so they may be stored.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Hash128 {
    uint64_t low, high;
} Hash128;

uint64_t hash_bytes(const void *bytes, size_t size);
Hash128 hash_bytes_128(const void *bytes, size_t size);
// Never zero, so the result can be a key of a Map.
uint64_t hash_combine(uint64_t first, uint64_t second);
