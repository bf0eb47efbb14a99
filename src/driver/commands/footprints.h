// Finds the results of a whole command, without loading a module.
//
// A command is a function of its options and of the files that it looks at. So its key leads to the
// list of paths that the last such command looked at, and a key over what is at those paths now
// leads to the results.
#pragma once

#include "driver/driver.h"

// Set `command` and `folder`.
typedef struct Footprint {
    Hash128 command;
    const char *folder; // what every path starts with, which is left out of them; may be empty
    Hash128 key;
    Bytes paths, results;
} Footprint;

// Looks in the store, or in the shared cache.
bool footprint_find(Run *run, Footprint *footprint, bool is_shared);
// Makes the session's uses of files those of the footprint. Null leaves none.
void footprint_assume(Run *run, const Footprint *footprint);
// Takes the paths from the session's uses of files.
void footprint_take(Run *run, Footprint *footprint, Bytes results);
void footprint_store(Run *run, const Footprint *footprint);
void footprint_share(Run *run, const Footprint *footprint);
