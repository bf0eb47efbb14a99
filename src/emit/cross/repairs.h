// What SPIRV-Cross gets wrong without saying so.
#pragma once

#include "base/text.h"
#include "ir/targets.h"

typedef struct CrossRepairs {
    Bytes spirv;
    bool has_16_bit_types;
    bool reconverges;
    Strings extensions; // of GLSL, which it uses but does not ask for
    const char *fault;  // what cannot be repaired, or null
} CrossRepairs;

CrossRepairs cross_repair(Arena *arena, Bytes spirv, IrTarget language);
