// Hands out ranges of numbers: bindings, sets, locations and the like.
#pragma once

#include "base/map.h"

// Separate numberings, told apart by a `space`. Set `arena`.
typedef struct Ranges {
    Arena *arena;
    Map taken;
    Map first_free; // for each space and starting point, where the last search found a gap
} Ranges;

bool ranges_are_free(const Ranges *ranges, uint32_t space, int32_t first, int32_t count);
void ranges_reserve(Ranges *ranges, uint32_t space, int32_t first, int32_t count);
// Reserves the lowest free range that starts at `lowest` or later, and returns its start.
int32_t ranges_take(Ranges *ranges, uint32_t space, int32_t lowest, int32_t count);
