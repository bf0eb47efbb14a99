// Completes declarations, and searches the indexes of all modules.
#include "symbols/symbols.h"

#include "serialize/checks.h"

#include <string.h>

void symbols_open(Symbols *symbols, Pool *pool)
{
    *symbols = (Symbols){.pool = pool, .loader.keys.pool = pool};
}

void symbols_close(Symbols *symbols)
{
    loader_close(&symbols->loader);
}

static void decode_part(Symbols *symbols, Id id, DeclPart part)
{
    const Decl *decl = ir_decl(symbols->pool, id);
    loader_decode_part(&symbols->loader, id, part);
    if (symbols->pool->suspect && decl->kind == DECL_ACCESSOR && part == PART_SIGNATURE) {
        symbols_decl(symbols, decl->parent, part);
        ir_require_sound(symbols->pool, checks_accessor(symbols->pool, decl));
    }
}

void symbols_complete(Symbols *symbols, Id id, DeclPart part)
{
    Decl *decl = ir_decl(symbols->pool, id);
    if (decl->parts_started >> part & 1) {
        symbols->incomplete_count++;
        return;
    }
    decl->parts_started |= 1 << part;
    ir_descend(symbols->pool, decl->location);
    if (decl->module >= FIRST_LOADED_MODULE)
        decode_part(symbols, id, part);
    else
        symbols->source.check_part(symbols->source.context, id, part);
    ir_ascend(symbols->pool);
    decl->parts_done |= 1 << part;
}

Id symbols_attribute(Symbols *symbols, Id decl, Word name)
{
    return ir_find_attribute(symbols->pool,
                             symbols_decl(symbols, decl, PART_ATTRIBUTES)->attributes, name);
}

Id symbols_extensions_key(Symbols *symbols)
{
    return ir_name(symbols->pool, WORD_AT);
}

void symbols_add(Symbols *symbols, Id owner, Id key, Id item)
{
    Pool *pool = symbols->pool;
    if ((ir_is_decl(pool, owner, DECL_EXTENSION) || ir_is_decl(pool, owner, DECL_INTERFACE)) &&
        ir_kind(pool, key) == NODE_STRING && ir_kind(pool, item) == NODE_DECL &&
        ir_decl(pool, item)->name == key)
        symbols_add(symbols, ir_name(pool, WORD_DOT), key, item);
    ir_index_add(symbols->pool, owner, key, item);
    if (map_get(&symbols->found, map_pair(owner, key)))
        map_put(&symbols->pool->arena, &symbols->found, map_pair(owner, key), 0);
}

static bool is_own(const Pool *pool, Id id)
{
    return ir_kind(pool, id) == NODE_DECL && ir_decl(pool, id)->module == MODULE_OWN;
}

Ids symbols_find_in(Symbols *symbols, uint32_t module, Id owner, Id key)
{
    Pool *pool = symbols->pool;
    if (module < FIRST_LOADED_MODULE)
        return ir_items(
            pool, (module == MODULE_OWN ? ir_index_items : ir_builtin_items)(pool, owner, key));
    if (is_own(pool, owner) || is_own(pool, key))
        return (Ids){0};
    uint64_t entry = keys_of_index_entry(&symbols->loader.keys, owner, key);
    return ir_items(pool, loader_find(&symbols->loader, module, entry, (IndexEntry){owner, key}));
}

Ids symbols_members(Symbols *symbols, Id decl, Id key)
{
    return symbols_find_in(symbols, ir_decl(symbols->pool, decl)->module, decl, key);
}

// The answers of several modules. One alone needs no new list.
typedef struct Answers {
    Id first;
    WordVec all;
} Answers;

static void add_answer(Pool *pool, Answers *answers, Id list)
{
    if (!answers->first || !list) {
        answers->first |= list;
        return;
    }
    IR_FOR_EACH (item, ir_items(pool, answers->all.count ? 0 : answers->first))
        VEC_PUSH(&pool->scratch, &answers->all, item);
    IR_FOR_EACH (item, ir_items(pool, list))
        VEC_PUSH(&pool->scratch, &answers->all, item);
}

Ids symbols_find(Symbols *symbols, Id owner, Id key)
{
    Pool *pool = symbols->pool;
    Id list = map_get(&symbols->found, map_pair(owner, key));
    if (list)
        return ir_items(pool, list == SYMBOLS_KNOWN_EMPTY ? 0 : list);
    ArenaMark mark = arena_mark(&pool->scratch);
    Answers answers = {.first = pool->builtins ? ir_builtin_items(pool, owner, key) : 0};
    add_answer(pool, &answers, ir_index_items(pool, owner, key));
    Loader *loader = &symbols->loader;
    bool may_be_loaded = loader->modules.count && !is_own(pool, owner) && !is_own(pool, key);
    uint64_t entry = may_be_loaded ? keys_of_index_entry(&loader->keys, owner, key) : 0;
    for (uint32_t module = 0;
         may_be_loaded && (module = loader_next_module(loader, entry, module));)
        add_answer(pool, &answers, loader_find(loader, module, entry, (IndexEntry){owner, key}));
    list = answers.all.count ? ir_list(pool, IDS_OF(answers.all)) : answers.first;
    arena_release(&pool->scratch, mark);
    if (may_be_loaded || answers.all.count)
        map_put(&pool->arena, &symbols->found, map_pair(owner, key),
                list ? list : SYMBOLS_KNOWN_EMPTY);
    return ir_items(pool, list);
}

Ids symbols_added_members(Symbols *symbols, Id name)
{
    return symbols_find(symbols, ir_name(symbols->pool, WORD_DOT), name);
}

Id symbols_builtin(Symbols *symbols, Word name)
{
    Pool *pool = symbols->pool;
    Ids all =
        ir_items(pool, ir_builtin_items(pool, pool->known->root_namespace, ir_name(pool, name)));
    return all.count ? all.items[all.count - 1] : 0;
}

Id symbols_default_constructor(Symbols *symbols, Id type)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (id,
                 symbols_members(symbols, ir_operand(pool, type, 0), ir_name(pool, WORD___init))) {
        const Decl *decl = symbols_decl(symbols, id, PART_SIGNATURE);
        if (!decl->parameters && !decl->generics && decl->modifiers & MODIFIER_HAS_BODY)
            return symbols_member_reference(symbols, type, id);
    }
    return 0;
}

static void clear(Map *map)
{
    if (map->count)
        memset(map->slots, 0, map->capacity * sizeof(MapSlot));
    map->count = 0;
}

void symbols_forget(Symbols *symbols)
{
    clear(&symbols->found);
    symbols_forget_types(symbols);
}

void symbols_forget_types(Symbols *symbols)
{
    clear(&symbols->substituted);
    clear(&symbols->facets);
    clear(&symbols->witnesses);
}
