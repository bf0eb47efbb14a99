// A trace is: for each module, its image's hash and a sum over its uses; the uses; the misses.
#include "serialize/trace.h"

Bytes trace_write(const Loader *loader, Arena *arena)
{
    Text trace = {.arena = arena};
    VEC_RESERVE(arena, &trace,
                loader->modules.count * 20 + (loader->uses.count + loader->missed.count + 4) * 12);
    uint64_t *sums = ARENA_ARRAY(arena, uint64_t, loader->modules.count);
    VEC_FOR_EACH (use, &loader->uses)
        sums[use->module - FIRST_LOADED_MODULE] += hash_combine(use->key, use->hash);
    for (uint32_t i = 0; i < loader->modules.count; i++) {
        image_put_number(&trace, loader->modules.items[i]->image.header.content_hash[0]);
        image_put_number(&trace, sums[i]);
    }
    image_put_number(&trace, loader->uses.count);
    VEC_FOR_EACH (use, &loader->uses) {
        image_put_number(&trace, use->module - FIRST_LOADED_MODULE);
        image_put_number(&trace, use->key);
    }
    for (uint32_t i = 0; i < loader->missed.capacity; i++) {
        if (loader->missed.slots[i].value)
            image_put_number(&trace, map_slot_key(&loader->missed.slots[i]));
    }
    return text_bytes(&trace);
}

// The cursor is at the uses.
static bool holds_for(Loader *loader, uint32_t index, uint64_t sum, ImageCursor cursor)
{
    uint32_t module = FIRST_LOADED_MODULE + index;
    Map used = {0};
    for (uint64_t count = image_get_number(&cursor); count && !cursor.has_failed; count--) {
        bool is_here = image_get_number(&cursor) == index;
        uint64_t key = image_get_number(&cursor);
        if (is_here && key) {
            sum -= hash_combine(key, loader_hash_of(loader, module, key));
            map_put(&loader->keys.pool->arena, &used, key, 1);
        }
    }
    while (!sum && cursor.at < cursor.end) {
        uint64_t key = image_get_number(&cursor);
        if (!map_get(&used, key) && loader_hash_of(loader, module, key))
            return false;
    }
    return !sum && !cursor.has_failed;
}

const Module *trace_find_change(Loader *loader, Bytes trace)
{
    ImageCursor modules = image_cursor(trace);
    ImageCursor uses = modules;
    for (uint32_t i = 0; i < loader->modules.count * 2; i++)
        image_get_number(&uses);
    for (uint32_t i = 0; i < loader->modules.count; i++) {
        const Module *module = loader->modules.items[i];
        bool is_same = image_get_number(&modules) == module->image.header.content_hash[0];
        uint64_t sum = image_get_number(&modules);
        if (!is_same && !holds_for(loader, i, sum, uses))
            return module;
    }
    return NULL;
}

void trace_list_used(const Loader *loader, Bytes trace, Arena *arena, WordVec *numbers)
{
    ImageCursor cursor = image_cursor(trace);
    for (uint32_t i = 0; i < loader->modules.count; i++) {
        image_get_number(&cursor);
        if (image_get_number(&cursor))
            VEC_PUSH(arena, numbers, FIRST_LOADED_MODULE + i);
    }
}

const Module *trace_find_incompatible(Loader *loader, const Module *module)
{
    const Image *image = &module->image;
    const ImageSections *sections = &image->header.sections;
    Bytes uses = {.size = sections->summary - sections->uses};
    uses.data = image_read(image, &loader->inflater, sections->uses, uses.size);
    if (!uses.data)
        return module;
    for (ImageCursor cursor = image_cursor(uses); cursor.at < cursor.end;) {
        uint64_t entry = image_get_number(&cursor) - 1;
        uint64_t key = image_get_number(&cursor);
        if (entry >= image->imports.count)
            return module;
        const Module *import = module->imports[entry];
        if (loader_hash_of(loader, loader_add(loader, import), key) != image_get_number(&cursor))
            return import;
    }
    return NULL;
}
