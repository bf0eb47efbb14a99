// The one place that compiles xxHash in.
#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint64_t hash_bytes_seeded(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

Hash128 hash_bytes_128(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (Hash128){hash.low64, hash.high64};
}

uint64_t hash_combine(uint64_t first, uint64_t second)
{
    const uint64_t pair[] = {first, second};
    return XXH3_64bits(pair, sizeof pair) | 1;
}

void hash_add_hash(Hash128 *hash, Hash128 other)
{
    const Hash128 pair[] = {*hash, other};
    *hash = hash_bytes_128(pair, sizeof pair);
}

void hash_add(Hash128 *hash, const void *bytes, size_t size)
{
    hash_add_hash(hash, hash_bytes_128(bytes, size));
}

void hash_add_string(Hash128 *hash, const char *string)
{
    hash_add(hash, string, strlen(string));
}

void hash_add_number(Hash128 *hash, uint64_t number)
{
    hash_add_hash(hash, (Hash128){number, 0});
}

uint64_t hash_of_string(const char *string)
{
    return hash_bytes(string, strlen(string)) | 1;
}
