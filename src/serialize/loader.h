// Decodes the symbols of module images into a pool, each when it is first asked for.
#pragma once

#include "serialize/image.h"
#include "serialize/keys.h"

// An image whose imports have been found. Immutable, and shared between pools.
typedef struct Module {
    Image image;
    const char *path;              // of its source, or of the file that it was read from
    const struct Module **imports; // one for each of the image's entries
} Module;

// The direct import of that name, or null.
const Module *module_import_named(const Module *module, const char *name);

// Set `keys.pool`.
typedef struct Loader {
    Keys keys;
    VEC(const Module *) modules; // numbered from FIRST_LOADED_MODULE, importers first
    Map decoded;                 // module and record, to node
    ImageInflater inflater;
    uint32_t decoded_decl_count;
} Loader;

void loader_close(Loader *loader);
// Adds a module and all that it imports. Returns its number.
uint32_t loader_add(Loader *loader, const Module *module);

static inline const Module *loader_module(const Loader *loader, uint32_t number)
{
    return loader->modules.items[number - FIRST_LOADED_MODULE];
}

// An entry of a module's index, as a list, oldest first.
Id loader_find(Loader *loader, uint32_t module, uint64_t entry_key);
void loader_decode_part(Loader *loader, Id decl, DeclPart part);
