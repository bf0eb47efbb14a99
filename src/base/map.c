// Insertion into, and growth of, the open-addressed table.
#include "base/map.h"

// Below this, a table grows fourfold, since clearing slots costs less than moving keys.
enum { FIRST_CAPACITY = 16, SMALL_CAPACITY = 1024 };

static inline MapSlot *slot_for(const Map *map, uint64_t key)
{
    for (uint32_t at = map_home(key, map->capacity);; at = (at + 1) & (map->capacity - 1)) {
        uint64_t found = map_slot_key(&map->slots[at]);
        if (found == key || !found)
            return &map->slots[at];
    }
}

void map_reserve(Arena *arena, Map *map, size_t count)
{
    size_t capacity = FIRST_CAPACITY;
    while (capacity * 2 < count * 3)
        capacity *= 2;
    if (capacity <= map->capacity)
        return;
    if (capacity > UINT32_MAX)
        longjmp(arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    Map grown = {ARENA_ARRAY(arena, MapSlot, capacity), map->count, (uint32_t)capacity};
    for (uint32_t i = 0; i < map->capacity; i++) {
        uint64_t key = map_slot_key(&map->slots[i]);
        if (key)
            *slot_for(&grown, key) = map->slots[i];
    }
    *map = grown;
}

uint32_t *map_place(Arena *arena, Map *map, uint64_t key)
{
    if (map->count * 3ull >= map->capacity * 2ull)
        map_reserve(arena, map, map->capacity * (map->capacity < SMALL_CAPACITY ? 2ull : 1ull));
    MapSlot *slot = slot_for(map, key);
    map->count += !map_slot_key(slot);
    slot->key_low = (uint32_t)key;
    slot->key_high = (uint32_t)(key >> 32);
    return &slot->value;
}
