// Insertion into, and growth of, the open-addressed table.
#include "base/map.h"

static MapSlot *slot_for(const Map *map, uint64_t key)
{
    for (uint32_t at = map_home(key, map->capacity);; at = (at + 1) & (map->capacity - 1)) {
        uint64_t found = map_slot_key(&map->slots[at]);
        if (found == key || !found)
            return &map->slots[at];
    }
}

static void grow(Arena *arena, Map *map)
{
    Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.slots = ARENA_ARRAY(arena, MapSlot, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        uint64_t key = map_slot_key(&map->slots[i]);
        if (key)
            *slot_for(&grown, key) = map->slots[i];
    }
    *map = grown;
}

void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(arena, map);
    MapSlot *slot = slot_for(map, key);
    map->count += !map_slot_key(slot);
    *slot = (MapSlot){(uint32_t)key, (uint32_t)(key >> 32), value};
}
