// Stable keys: how one module names a symbol of another, or of the builtin library.
//
// A declaration's key is a hash of its parent's key, its kind, its name and its signature, so it
// survives any edit that leaves those alone. Keys are unique within a module.
#pragma once

#include "ir/decl.h"

typedef struct Keys {
    Pool *pool;
    Map known; // node to 1 + an index into `values`
    VEC(uint64_t) values;
    Map collisions; // how many more declarations would have had that key
    Map decls;      // key to declaration, for the pool's own
} Keys;

// The pool's own declarations must have their signatures.
uint64_t keys_of(Keys *keys, Id node);
// Where an image's table holds an entry of the index.
uint64_t keys_of_index_entry(Keys *keys, Id owner, Id key);
// Gives each of the pool's own declarations its key.
void keys_assign(Keys *keys);
