// The one place that compiles xxHash in.
#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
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
