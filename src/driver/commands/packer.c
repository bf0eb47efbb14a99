// Gathers loaded modules into a pack.
#include "driver/commands/commands.h"

#include <string.h>

static const char *relative_path(const Packer *packer, Arena *arena, const char *path)
{
    VEC_FOR_EACH (root, &packer->roots) {
        const char *relative = path_relative(arena, *root, path);
        if (relative && !string_starts_with(relative, "../"))
            return relative;
    }
    return path_file_name(path);
}

static uint32_t number_module(Packer *packer, Run *run, const LoadedModule *module)
{
    PackWriter *writer = &packer->writer;
    uint64_t identity = hash_of_string(driver_file(run, module->module.path)->identity);
    if (!map_get(&packer->modules, identity)) {
        const char *path = relative_path(packer, run->arena, module->module.path);
        uint32_t number = writer->modules.count;
        VEC_PUSH(writer->arena, &writer->modules, {.path = string_copy(writer->arena, path)});
        map_put(writer->arena, &packer->modules, identity, number + 1);
        pack_add_name(writer, PACK_MODULES, driver_packed_name(run->arena, path), number);
    }
    return map_get(&packer->modules, identity) - 1;
}

static void index_symbols(Packer *packer, Run *run, const Module *module, uint32_t number)
{
    ModuleSymbols symbols = driver_module_symbols(run, module);
    VEC_FOR_EACH (symbol, &symbols) {
        if (symbol->kind == DECL_FUNCTION && symbol->modifiers & MODIFIER_HAS_BODY)
            pack_add_name(&packer->writer, PACK_FUNCTIONS, symbol->name, number);
        if (symbol->kind == DECL_FUNCTION || symbol->kind == DECL_VARIABLE ||
            symbol->modifiers & MODIFIER_EXTERN)
            continue;
        pack_add_name(&packer->writer, PACK_TYPES, symbol->name, number);
    }
}

static void note_lacked_macros(Packer *packer, Run *run, Bytes names)
{
    WordVec hashes = {0};
    VEC_FOR_EACH (name, &packer->macros)
        VEC_PUSH(run->arena, &hashes, driver_macro_hash(*name));
    Bytes known = driver_name_set(run->arena, hashes);
    for (size_t at = 0; at < names.size; at += sizeof(uint32_t)) {
        uint32_t hash;
        memcpy(&hash, names.data + at, sizeof hash);
        if (hash && !driver_has_name(known, hash))
            map_put(packer->writer.arena, &packer->writer.lacked_macros, hash + 1ull, 1);
    }
}

static Bytes compressed_image(Packer *packer, Run *run, const LoadedModule *module, uint32_t number)
{
    Arena *arena = packer->writer.arena;
    const Image *image = &module->module.image;
    uint64_t key = image->header.content_hash[0] | 1;
    if (!map_get(&packer->images, key)) {
        VEC_PUSH(arena, &packer->compressed,
                 bytes_copy(arena, image_compress(run->arena, image, (Bytes){0}, &run->inflater)));
        map_put(arena, &packer->images, key, packer->compressed.count);
    }
    if (!map_get(&packer->indexed, hash_combine(key, number)))
        index_symbols(packer, run, &module->module, number);
    map_put(arena, &packer->indexed, hash_combine(key, number), 1);
    return packer->compressed.items[map_get(&packer->images, key) - 1];
}

typedef struct Added {
    uint32_t module, variant;
    bool *reads; // for each of the packer's macros, by way of imports too
} Added;

typedef struct Adding {
    Packer *packer;
    Run *run;
    Map numbers; // module to 1 + an index into `added`
    VEC(Added) added;
} Adding;

static void add_choice(Adding *adding, Added added)
{
    Packer *packer = adding->packer;
    Arena *arena = packer->writer.arena;
    Run *run = adding->run;
    PackChoice choice = {.variant = added.variant};
    uint64_t key = hash_combine(added.module, 0);
    for (uint32_t i = 0; i < packer->macros.count; i++) {
        if (!added.reads[i])
            continue;
        const char *name = packer->macros.items[i];
        PackCondition condition = {name, driver_macro_value(run, name)};
        key = hash_combine(key + i, condition.value ? hash_of_string(condition.value) : 0);
        VEC_PUSH(run->arena, &choice.conditions, condition);
    }
    PackModule *module = &packer->writer.modules.items[added.module];
    uint32_t earlier = map_get(&packer->choices, key);
    if (earlier && earlier != added.variant + 1)
        diagnostics_error(
            run->diagnostics, E_BAD_OPTION,
            "'%s' is compiled in two ways with the same macros, and a pack can hold only one; "
            "give its shaders the same flags",
            module->path);
    if (earlier)
        return;
    map_put(arena, &packer->choices, key, added.variant + 1);
    choice.conditions.items =
        arena_copy(arena, choice.conditions.items, choice.conditions.count * sizeof(PackCondition));
    VEC_FOR_EACH (condition, &choice.conditions)
        condition->value = condition->value ? string_copy(arena, condition->value) : NULL;
    VEC_PUSH(arena, &module->choices, choice);
}

// Which macros chose a variant of another pack is not kept, so any of them may have.
static Added leave_elsewhere(Adding *adding, const LoadedModule *module)
{
    uint32_t count = adding->packer->macros.count;
    Added added = {0, PACK_ELSEWHERE, arena_take(adding->run->arena, count)};
    memset(added.reads, module->has_variants, count);
    return added;
}

static Added add_module(Adding *adding, const LoadedModule *module)
{
    Packer *packer = adding->packer;
    PackWriter *writer = &packer->writer;
    Run *run = adding->run;
    uint32_t number = map_get(&adding->numbers, (uintptr_t)module);
    if (number && adding->added.items)
        return adding->added.items[number - 1];
    if (module->pack_variant)
        return leave_elsewhere(adding, module);
    const Image *image = &module->module.image;
    Added added = {number_module(packer, run, module), 0,
                   ARENA_ARRAY(run->arena, bool, packer->macros.count)};
    uint64_t key = hash_combine(added.module, image->header.content_hash[0]);
    WordVec imports = {0};
    for (uint32_t i = 0; i < image->imports.count && !image->imports.items[i].importer; i++) {
        Added import = add_module(adding, (const LoadedModule *)module->module.imports[i]);
        if (import.variant != PACK_ELSEWHERE)
            pack_add_name(writer, PACK_MODULES,
                          driver_packed_name(run->arena, image->imports.items[i].name),
                          import.module);
        VEC_PUSH(run->arena, &imports, import.variant);
        key = hash_combine(key, import.variant);
        for (uint32_t j = 0; j < packer->macros.count; j++)
            added.reads[j] |= import.reads[j];
    }
    Bytes names = module->compiled ? module->compiled->macro_names : (Bytes){0};
    for (uint32_t i = 0; i < packer->macros.count; i++)
        added.reads[i] |= driver_has_name(names, driver_macro_hash(packer->macros.items[i]));
    uint64_t names_key = hash_bytes(names.data, names.size) << 1 | 2;
    if (!map_get(&packer->indexed, names_key))
        note_lacked_macros(packer, run, names);
    map_put(writer->arena, &packer->indexed, names_key, 1);
    if (!map_get(&packer->variants, key)) {
        imports.items =
            arena_copy(writer->arena, imports.items, imports.count * sizeof *imports.items);
        VEC_PUSH(writer->arena, &writer->variants,
                 {added.module, compressed_image(packer, run, module, added.module), imports});
        map_put(writer->arena, &packer->variants, key, writer->variants.count);
    }
    added.variant = map_get(&packer->variants, key) - 1;
    add_choice(adding, added);
    VEC_PUSH(run->arena, &adding->added, added);
    map_put(run->arena, &adding->numbers, (uintptr_t)module, adding->added.count);
    return added;
}

bool packer_add(Packer *packer, Run *run, ModuleList modules)
{
    packer->writer.arena->escape = run->arena->escape;
    Adding adding = {packer, run};
    VEC_FOR_EACH (module, &modules)
        add_module(&adding, *module);
    return !run->diagnostics->error_count;
}
