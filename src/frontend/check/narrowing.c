// Keeps lookups short where one name has very many overloads, or one type very many facets.
#include "frontend/check/checker.h"

#include <stdlib.h>

enum { FEW = 16 };

// The struct or enum that a function's first argument must be or derive from; 0 if others may do.
static Id required_first_type(Scope *scope, Id function)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, function) != NODE_DECL)
        function = ir_operand(pool, function, 0);
    if (!ir_is_decl(pool, function, DECL_FUNCTION))
        return 0;
    Ids parameters =
        ir_items(pool, symbols_decl(scope->symbols, function, PART_SIGNATURE)->parameters);
    Id type = parameters.count ? ir_field(pool, parameters.items[0])->type : 0;
    NodeKind kind = ir_kind(pool, type);
    if ((kind != TYPE_STRUCT && kind != TYPE_ENUM) ||
        ir_has(pool, type, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE) ||
        ir_decl_of(pool, type)->module == MODULE_BUILTIN)
        return 0;
    Candidates constructors = {0};
    lookup_constructors(scope, type, &constructors);
    VEC_FOR_EACH (constructor, &constructors) {
        if (symbols_attribute(scope->symbols, ir_operand(pool, constructor->reference, 0),
                              WORD___implicit_conversion))
            return 0;
    }
    return type;
}

static void add_bucket(Scope *scope, Id set, Id type, WordVec *narrowed)
{
    const Checker *checker = scope->checker;
    for (uint32_t at = map_get(&checker->buckets, map_pair(set, type)); at;
         at = checker->bucket_links.items[at - 1])
        VEC_PUSH(scope->arena, narrowed, checker->bucket_links.items[at - 2]);
}

Ids narrow_overloads(Scope *scope, Ids all)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    Id type = scope->first_argument_type;
    if (all.count <= FEW || !type || !checker->has_all_extensions ||
        ir_has(pool, type, NODE_HAS_LATE_VALUE) ||
        (!ir_kind_is_declared_type(ir_kind(pool, type))) || ir_kind_is_opaque(ir_kind(pool, type)))
        return all;
    Id set = ir_id_of_items(pool, all);
    if (!map_get(&checker->buckets, map_pair(set, set))) {
        Scope plain = *scope;
        plain.first_argument_type = 0;
        for (uint32_t i = all.count; i--;) {
            uint64_t key = map_pair(set, required_first_type(&plain, all.items[i]));
            VEC_PUSH(&pool->arena, &checker->bucket_links, all.items[i]);
            VEC_PUSH(&pool->arena, &checker->bucket_links, map_get(&checker->buckets, key));
            map_put(&pool->arena, &checker->buckets, key, checker->bucket_links.count);
        }
        map_put(&pool->arena, &checker->buckets, map_pair(set, set), 1);
    }
    WordVec narrowed = {0};
    add_bucket(scope, set, 0, &narrowed);
    for (; type; type = check_base_struct(scope, type))
        add_bucket(scope, set, type, &narrowed);
    // One that does not fit still lets the error name the function.
    return narrowed.count ? IDS_OF(narrowed) : (Ids){all.items, 1};
}

static bool is_own_container(const Pool *pool, Id facet)
{
    DeclKind kind = ir_decl_of(pool, ir_operand(pool, facet, 0))->kind;
    return kind != DECL_EXTENSION && kind != DECL_INTERFACE;
}

// Lists the positions of the facets by their declarations; the type's own are under 0.
static Id index_facets(Scope *scope, Ids facets)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    Id set = ir_id_of_items(pool, facets);
    for (uint32_t i = map_get(&checker->buckets, map_pair(set, set)) ? 0 : facets.count; i--;) {
        Id decl = ir_operand(pool, ir_operand(pool, facets.items[i], 0), 0);
        uint64_t key = map_pair(set, is_own_container(pool, facets.items[i]) ? 0 : decl);
        VEC_PUSH(&pool->arena, &checker->bucket_links, i);
        VEC_PUSH(&pool->arena, &checker->bucket_links, map_get(&checker->buckets, key));
        map_put(&pool->arena, &checker->buckets, key, checker->bucket_links.count);
    }
    map_put(&pool->arena, &checker->buckets, map_pair(set, set), 1);
    return set;
}

static int compare_positions(const void *first, const void *second)
{
    return (int)(*(const uint32_t *)first - *(const uint32_t *)second);
}

Ids narrow_containers(Scope *scope, Id type, Id name)
{
    Pool *pool = scope->pool;
    Ids added = symbols_added_members(scope->symbols, name);
    WordVec containers = {0};
    NodeKind kind = ir_kind(pool, type);
    bool is_this =
        kind == TYPE_PARAMETER && ir_word(pool, ir_decl_of(pool, type)->name) == WORD_This;
    if (!added.count &&
        (is_this || (kind >= TYPE_STRUCT && kind != TYPE_ASSOCIATED && kind != TYPE_INTERFACE))) {
        for (; type && !is_this; type = check_base_struct(scope, type))
            VEC_PUSH(scope->arena, &containers, type);
        return IDS_OF(containers);
    }
    uint32_t incomplete_count = scope->symbols->incomplete_count;
    Ids facets = symbols_facets(scope->symbols, type, scope->environment);
    bool is_settled =
        incomplete_count == scope->symbols->incomplete_count && !scope->symbols->searches;
    if (!is_settled || facets.count <= 4 * FEW || facets.count <= added.count * 4) {
        IR_FOR_EACH (facet, facets)
            VEC_PUSH(scope->arena, &containers, ir_operand(pool, facet, 0));
        return IDS_OF(containers);
    }
    Id set = index_facets(scope, facets);
    WordVec positions = {0};
    add_bucket(scope, set, 0, &positions);
    IR_FOR_EACH (member, added)
        add_bucket(scope, set, ir_decl(pool, member)->parent, &positions);
    if (positions.count)
        qsort(positions.items, positions.count, sizeof(uint32_t), compare_positions);
    for (uint32_t i = 0; i < positions.count; i++) {
        if (!i || positions.items[i] != positions.items[i - 1])
            VEC_PUSH(scope->arena, &containers,
                     ir_operand(pool, facets.items[positions.items[i]], 0));
    }
    return IDS_OF(containers);
}
