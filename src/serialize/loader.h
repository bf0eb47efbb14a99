// Decodes the symbols of module images into a pool, each when it is first asked for.
#pragma once

#include "serialize/image.h"
#include "serialize/keys.h"

// An image whose imports have been found. Immutable, and shared between pools.
typedef struct Module {
    Image image;
    const char *path;              // of its source, or of the file that it was read from
    const struct Module **imports; // one for each of the image's entries
    // The module file or pack that it is from, or null. With one, all that is decoded is checked.
    const char *file_name;
} Module;

// The direct import of that name, or null.
const Module *module_import_named(const Module *module, const char *name);

// Something that was read from an image. See trace.h.
typedef struct LoaderUse {
    uint64_t key; // of a declaration or an index entry; less one for the declaration's body
    uint64_t hash;
    uint32_t module;
    bool is_entry;
} LoaderUse;

// The tables of the first modules as one, so that a search of thousands does not ask each. A table
// is merged in only after searches have cost several times what that does.
typedef struct MergedTables {
    Map next; // a key and a module that has it, or 0, to the next that does
    Map last; // a key, to the last module that has it
    uint32_t module_count;
    uint64_t probe_count;
} MergedTables;

// Set `keys.pool`.
typedef struct Loader {
    Keys keys;
    VEC(const Module *) modules; // numbered from FIRST_LOADED_MODULE, importers first
    VEC(Id **) decoded;          // for each module: null, or pages of the node of each record
    Map numbers;                 // by address
    MergedTables merged;
    ImageInflater inflater;
    uint32_t decoded_decl_count;
    VEC(LoaderUse) uses;
    Map missed; // the keys of index entries that some module did not have
} Loader;

void loader_close(Loader *loader);
// Adds a module and all that it imports. Returns its number.
uint32_t loader_add(Loader *loader, const Module *module);

static inline const Module *loader_module(const Loader *loader, uint32_t number)
{
    return loader->modules.items[number - FIRST_LOADED_MODULE];
}

// An entry of a module's index, as a list, oldest first.
Id loader_find(Loader *loader, uint32_t module, uint64_t entry_key, IndexEntry entry);
// The first module after that number that may have the entry, or 0. Start from 0.
uint32_t loader_next_module(Loader *loader, uint64_t entry_key, uint32_t after);
void loader_decode_part(Loader *loader, Id decl, DeclPart part);
// The declarations of a module that are not inside one of another module, as a list.
Id loader_outer_decls(Loader *loader, uint32_t module);
// What a LoaderUse of that key would have as its hash; 0 if the module has no such thing.
uint64_t loader_hash_of(Loader *loader, uint32_t module, uint64_t key);
