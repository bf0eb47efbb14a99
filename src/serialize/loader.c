// Keeps the list of modules, and searches their tables.
#include "serialize/checks.h"
#include "serialize/reader.h"

const Module *module_import_named(const Module *module, const char *name)
{
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        const ImageImport *import = &module->image.imports.items[i];
        if (!import->importer && strcmp(import->name, name) == 0)
            return module->imports[i];
    }
    return NULL;
}

void loader_close(Loader *loader)
{
    image_inflater_free(&loader->inflater);
}

uint32_t loader_add(Loader *loader, const Module *module)
{
    uint32_t number = map_get(&loader->numbers, (uintptr_t)module);
    if (number)
        return number;
    loader->inflater.arena = &loader->keys.pool->arena;
    if (!loader->keys.pool->suspect)
        loader->keys.pool->suspect = module->file_name;
    number = FIRST_LOADED_MODULE + loader->modules.count;
    map_put(&loader->keys.pool->arena, &loader->numbers, (uintptr_t)module, number);
    VEC_PUSH(&loader->keys.pool->arena, &loader->modules, module);
    VEC_PUSH(&loader->keys.pool->arena, &loader->decoded, NULL);
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        if (!module->image.imports.items[i].importer)
            loader_add(loader, module->imports[i]);
    }
    return number;
}

static void note_miss(Loader *loader, uint64_t entry_key)
{
    if (!map_get(&loader->missed, entry_key))
        map_put(&loader->keys.pool->arena, &loader->missed, entry_key, 1);
}

static void merge_tables(Loader *loader)
{
    enum { PROBES_PER_SLOT = 4 };
    MergedTables *merged = &loader->merged;
    for (; merged->module_count < loader->modules.count; merged->module_count++) {
        Reader reader = reader_of(loader, FIRST_LOADED_MODULE + merged->module_count);
        const ImageSections *sections = &reader.module->image.header.sections;
        size_t capacity = sections->table_capacity;
        if (merged->probe_count < capacity * PROBES_PER_SLOT)
            return;
        merged->probe_count -= capacity * PROBES_PER_SLOT;
        const char *slots = read_stream(&reader, sections->table, capacity * sizeof(MapSlot));
        for (size_t i = 0; i < capacity; i++) {
            MapSlot slot;
            uint64_t key = map_slot_key(memcpy(&slot, slots + i * sizeof slot, sizeof slot));
            uint32_t last = key ? map_get(&merged->last, key) : reader.number;
            if (last == reader.number)
                continue;
            map_put(&reader.pool->arena, &merged->next, hash_combine(key, last), reader.number);
            map_put(&reader.pool->arena, &merged->last, key, reader.number);
        }
    }
}

uint32_t loader_next_module(Loader *loader, uint64_t entry_key, uint32_t after)
{
    MergedTables *merged = &loader->merged;
    if (!after) {
        merged->probe_count += loader->modules.count - merged->module_count;
        merge_tables(loader);
        if (merged->module_count)
            note_miss(loader, entry_key);
    }
    uint32_t next = FIRST_LOADED_MODULE + merged->module_count;
    if (after >= next)
        next = after + 1;
    else if (map_get(&merged->next, hash_combine(entry_key, after)))
        next = map_get(&merged->next, hash_combine(entry_key, after));
    return next < FIRST_LOADED_MODULE + loader->modules.count ? next : 0;
}

Id loader_find(Loader *loader, uint32_t module, uint64_t entry_key, IndexEntry entry)
{
    Reader reader = reader_of(loader, module);
    uint32_t record = find_record(&reader, entry_key);
    if (!record) {
        note_miss(loader, entry_key);
        return 0;
    }
    reader = decoder_of(loader, module);
    Id items = decode(&reader, record);
    REQUIRE_OF_FILE(&reader, checks_entry(reader.pool, entry.owner, entry.key, items));
    return items;
}

// The tag of the first record that is not a declaration, on the way out from this one.
static uint32_t outermost_tag(Reader reader, uint32_t record)
{
    for (uint32_t left = reader.module->image.header.sections.record_count; record && left;
         left--) {
        open_record(&reader, record);
        uint32_t tag = get_word(&reader);
        if (tag != NODE_DECL)
            return tag;
        Decl decl = {0};
        get_decl_numbers(&reader, &decl);
        if (decl.modifiers & MODIFIER_SYNTHESIZED) // it may borrow an import's generic parameters
            break;
#define X(field, part) get_word(&reader);
        RECORD_DECL_PARTS(X)
#undef X
        get_word(&reader);
        record = get_word(&reader);
    }
    return NODE_NONE;
}

Id loader_outer_decls(Loader *loader, uint32_t module)
{
    Reader reader = decoder_of(loader, module);
    WordVec decls = {0};
    for (uint32_t record = 1; record < reader.module->image.header.sections.record_count;
         record++) {
        open_record(&reader, record);
        if (get_word(&reader) == NODE_DECL && outermost_tag(reader, record) == NODE_NAMESPACE)
            VEC_PUSH(&reader.pool->arena, &decls, decode(&reader, record));
    }
    return ir_list(reader.pool, IDS_OF(decls));
}

uint64_t loader_hash_of(Loader *loader, uint32_t module, uint64_t key)
{
    Reader reader = reader_of(loader, module);
    uint32_t record = find_record(&reader, key | 1);
    if (!record)
        return 0;
    open_record(&reader, record);
    Hashes hashes = get_hashes(&reader, get_word(&reader));
    return key & 1 ? hashes.own : hashes.body;
}
