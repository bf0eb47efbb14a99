// XXH3 hashes. They are the same on every run, so they may be stored.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Hash128 {
    uint64_t low, high;
} Hash128;

uint64_t hash_bytes(const void *bytes, size_t size);
uint64_t hash_bytes_seeded(const void *bytes, size_t size, uint64_t seed);
Hash128 hash_bytes_128(const void *bytes, size_t size);
// Never zero, so the result can be a key of a Map.
uint64_t hash_combine(uint64_t first, uint64_t second);

// Each of these folds one more item into a running hash. Boundaries between items count.
void hash_add(Hash128 *hash, const void *bytes, size_t size);
void hash_add_string(Hash128 *hash, const char *string);
void hash_add_number(Hash128 *hash, uint64_t number);
void hash_add_hash(Hash128 *hash, Hash128 other);

static inline bool hash_equals(Hash128 first, Hash128 second)
{
    return first.low == second.low && first.high == second.high;
}

// A key of a Map.
uint64_t hash_of_string(const char *string);
