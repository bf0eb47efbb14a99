// The index.json of a build's output folder.
#pragma once

#include "driver/commands/folders.h"
#include "driver/commands/manifest.h"

// The files of a permutation. The code has no target if there are none.
typedef struct Built {
    OutputName code, reflection;
} Built;

static inline bool built_has_reflection(const Built *built)
{
    return !hash_equals(built->reflection.hash, (Hash128){0});
}

// Each file once, in the order of the permutations.
OutputNames index_files(Arena *arena, const Built *built, uint32_t count);

// An index is read an entry at a time, since a tree of all would take several times its size.
typedef struct IndexReader {
    Bytes text;
    const char *at;
    bool is_damaged;
    Bytes shard; // the JSON of that member, if it comes first
} IndexReader;

typedef struct ListedPermutation {
    Bytes json;
    uint64_t id; // a hash of it
    bool has_failed;
    Built built;
} ListedPermutation;

// The text lasts as long as the run's action. Returns null, or why the file cannot be read.
const char *index_open(Run *run, const char *folder, IndexReader *reader);
// Opens a folder for output, unless its index.json is someone else's. Null after an error.
Folder *index_claim_folder(Run *run, const Command *command, const char *path);
// False at the end, or if the reader is damaged.
bool index_next(IndexReader *reader, ListedPermutation *entry);

// `shard` is the JSON of that member, or null.
void index_begin(Text *text, const char *shard);
// Goes before each entry's JSON.
void index_separate(Text *text);
void index_end(Text *text);
// A permutation that failed gets the files that the folder's index gives it, in `built` too.
Bytes index_make(Run *run, const Manifest *manifest, Built *built, const char *shard);
// Replaces the folder's index, with what -depfile and -stats-json ask for, and then removes the
// files that only the earlier one lists.
bool index_write(Run *run, Command *command, const char *folder, Bytes text, OutputNames files,
                 Strings dependencies);
