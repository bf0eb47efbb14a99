// Content hashes: equal for two symbols that mean the same, wherever they stand in their source.
// Another declaration counts only by its stable key. None is zero.
#pragma once

#include "serialize/loader.h"

// Set `loader`.
typedef struct Contents {
    Loader *loader;
    Map known; // node to 1 + an index into `values`
    VEC(uint64_t) values;
} Contents;

uint64_t contents_of(Contents *contents, Id node);
// All of one of the pool's own declarations but its body.
uint64_t contents_of_decl(Contents *contents, Id decl);
