// A hash table from nonzero 64-bit keys to 32-bit values.
//
// Slots hold no pointers, so a table can be written to an image and searched in place.
#pragma once

#include "base/arena.h"

typedef struct MapSlot {
    uint32_t key_low, key_high, value;
} MapSlot;

// All zeros is empty. The capacity is a power of two.
typedef struct Map {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

static inline uint64_t map_pair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline uint64_t map_slot_key(const MapSlot *slot)
{
    return map_pair(slot->key_high, slot->key_low);
}

// Where the linear search for a key starts. Module files depend on it.
static inline uint32_t map_home(uint64_t key, uint32_t capacity)
{
    return (uint32_t)(((key ^ key >> 29) * 0x9E3779B97F4A7C15u) >> 32) & (capacity - 1);
}

// The value, or 0 for a key that is absent.
static inline uint32_t map_get(const Map *map, uint64_t key)
{
    if (!map->capacity)
        return 0;
    for (uint32_t at = map_home(key, map->capacity);; at = (at + 1) & (map->capacity - 1)) {
        uint64_t found = map_slot_key(&map->slots[at]);
        if (found == key || !found)
            return map->slots[at].value;
    }
}

// Makes room for that many keys in all.
void map_reserve(Arena *arena, Map *map, size_t count);
// The place of the key's value, which is 0 for a new key. It is valid until the next insertion.
uint32_t *map_place(Arena *arena, Map *map, uint64_t key);

static inline void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value)
{
    *map_place(arena, map, key) = value;
}
