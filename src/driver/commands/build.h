// One round of `shc build`.
#pragma once

#include "driver/commands/index.h"

// Part `index` of `count`. No count for a whole build.
typedef struct Shard {
    uint32_t index, count;
    WordVec ranges; // pairs: the number of a permutation in the whole, and how many follow from it
    uint32_t total; // permutations in the whole
} Shard;

typedef struct Build {
    Command *command;
    Manifest manifest; // with only the shard's permutations
    Shard shard;
    Hash128 identity; // the same for all shards of one build, wherever they are made
    bool shows_paths; // in debug information or `#line`
    Folder *folder;
    Built *built;
    Bytes warnings;
} Build;

// --- shards.c

// Reads --shard, and leaves the manifest only that part of its permutations.
bool shard_select(Run *run, Build *build);
// The JSON that lets `shc merge` check and place a shard's permutations. Null for a whole build.
const char *shard_describe(Run *run, const Build *build);

// --- replays.c

// Gives the build the results of an equal one, with their files, and marks the files that it used.
bool replay_find(Run *run, Build *build);
// Files the results of a build in which all succeeded.
void replay_file(Run *run, const Build *build);
