// A pack: many modules in one immutable file, with an index of their names, functions and types.
//
// It is a header, a directory that is itself an image, then the images of the modules. Opening it
// reads the same few pages whatever its size. A module has one variant for each distinct setting
// of the macros that it, or anything that it imports, reads. Modules and variants are named by
// their offsets in the directory, which are never 0.
#pragma once

#include "base/map.h"
#include "serialize/image.h"

typedef struct Pack {
    Image directory;
    Bytes images;
} Pack;

typedef enum PackIndex {
    PACK_MODULES,   // by the names that import them, to modules
    PACK_FUNCTIONS, // by qualified name, to modules
    PACK_TYPES,     // the same
} PackIndex;

typedef struct PackCondition {
    const char *name, *value; // no value: the macro is not defined
} PackCondition;

// An import that another pack must supply, by its name.
#define PACK_ELSEWHERE UINT32_MAX

typedef struct PackVariant {
    uint32_t module;
    Bytes image;
    WordVec imports; // a variant for each direct import of the image, or PACK_ELSEWHERE
} PackVariant;

typedef struct PackChoice {
    uint32_t variant;
    VEC(PackCondition) conditions;
} PackChoice;

typedef struct PackModule {
    const char *path; // of its source, relative to what was packed
    VEC(PackChoice) choices;
} PackModule;

// Each thread needs its own. Results live in the arena, and are empty once `is_damaged` is set.
typedef struct PackReader {
    const Pack *pack;
    Arena *arena;
    ImageInflater *inflater;
    bool is_damaged;
} PackReader;

// Returns null, or why these bytes are not a usable pack. The bytes must outlive the pack.
const char *pack_open(Pack *pack, Arena *arena, Bytes file, ImageInflater *inflater);
WordVec pack_all_modules(PackReader *reader);
WordVec pack_find(PackReader *reader, PackIndex index, const char *name);
PackModule pack_module(PackReader *reader, uint32_t module);
// The same without its choices.
const char *pack_module_path(PackReader *reader, uint32_t module);
PackChoice pack_first_choice(PackReader *reader, uint32_t module);
// The variant with just those conditions, at once. Always 0 for a module that has few.
uint32_t pack_find_choice(PackReader *reader, uint32_t module, const PackChoice *wanted);
bool pack_has_variants(PackReader *reader, uint32_t module);
PackVariant pack_variant(PackReader *reader, uint32_t variant);
// Whether some module asked about a macro that no variant was built with. The name is given as the
// low half of its hash_bytes.
bool pack_lacks_macro(PackReader *reader, uint32_t name_hash);

typedef struct PackName {
    uint64_t key;
    WordVec modules;
} PackName;

// Set `arena`. While writing, modules and variants are numbered from 0 in the order of adding.
typedef struct PackWriter {
    Arena *arena;
    VEC(PackModule) modules;
    VEC(PackVariant) variants; // imports first; variants with one image share its address
    VEC(PackName) names;
    Map name_numbers;
    Map lacked_macros; // has the name's hash, plus one
} PackWriter;

void pack_add_name(PackWriter *writer, PackIndex index, const char *name, uint32_t module);
Bytes pack_write(PackWriter *writer);
