// First-fit allocation of numbers.
#include "finallink/interface/ranges.h"

static uint64_t key_of(uint32_t space, int32_t number)
{
    return map_pair(space + 1, (uint32_t)number);
}

bool ranges_are_free(const Ranges *ranges, uint32_t space, int32_t first, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        if (map_get(&ranges->taken, key_of(space, first + i)))
            return false;
    }
    return true;
}

void ranges_reserve(Ranges *ranges, uint32_t space, int32_t first, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        map_put(ranges->arena, &ranges->taken, key_of(space, first + i), 1);
}

int32_t ranges_take(Ranges *ranges, uint32_t space, int32_t lowest, int32_t count)
{
    int32_t first = lowest + (int32_t)map_get(&ranges->first_free, key_of(space, lowest));
    while (!ranges_are_free(ranges, space, first, 1))
        first++;
    map_put(ranges->arena, &ranges->first_free, key_of(space, lowest), (uint32_t)(first - lowest));
    while (!ranges_are_free(ranges, space, first, count))
        first++;
    ranges_reserve(ranges, space, first, count);
    return first;
}
