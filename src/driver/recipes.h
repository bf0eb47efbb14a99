// How the store keeps modules.
//
// What a module depends on is known only after compiling it. So the store holds a recipe: the
// queries that the compilation made, their answers, and the hash of the image.
//
// The base key covers the compiler, the options, the search paths and the module's own files. A
// recipe's key adds the -D macros that the module read. Which those are can differ between
// settings, so the base key leads to the lists of names that have been seen.
#pragma once

#include "driver/driver.h"

enum {
    KEY_OF_RECIPE = 1,
    KEY_OF_SHARED_RECIPE,
    KEY_OF_NAME_LISTS,
    KEY_OF_IMAGE,
    KEY_OF_TRACE,
    KEY_OF_LAST_BASE
};

static inline Hash128 recipes_key(Hash128 hash, uint64_t kind)
{
    hash_add_number(&hash, kind);
    return hash;
}

typedef struct Recipe {
    Bytes macro_names;
    Hash128 macros;  // the definitions of those that were defined
    Bytes queries;   // for each: kind, name, from, answer
    Hash128 imports; // their exact hashes
    Hash128 image, trace;
    Bytes warnings;
    bool points_into_imports;
} Recipe;

// What a base key is made of.
typedef struct RecipeBase {
    Hash128 compiler, options, search_paths, source;
} RecipeBase;

// The recipes of one module. `compiled` has at least its inputs.
typedef struct Recipes {
    Run *run;
    Compiled *compiled;
    RecipeBase parts;
    Hash128 base;
    VEC(Bytes) name_lists; // each is a set of names
} Recipes;

void recipes_read_name_lists(Recipes *recipes);
// The one under the present definitions of those names.
bool recipes_read(const Recipes *recipes, uint64_t kind, Bytes names, Recipe *recipe);
void recipes_file(Recipes *recipes, const Recipe *recipe);
// Notes the base as the last that a module of that path was compiled with, and returns the one
// before, or all zeros. Only -explain uses it.
RecipeBase recipes_swap_last_base(const Recipes *recipes);
