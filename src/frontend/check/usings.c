// Finds the namespaces that `using` brings into a scope.
#include "frontend/check/lookup.h"

bool lookup_has_usings(Scope *scope)
{
    Checker *checker = scope->checker;
    if (checker->unit.usings.count || !checker->has_all_extensions)
        return true;
    if (!checker->knows_usings)
        checker->has_usings = symbols_find(scope->symbols, ir_name(scope->pool, WORD_AT),
                                           ir_name(scope->pool, WORD_using))
                                  .count;
    checker->knows_usings = true;
    return checker->has_usings;
}

// Adds what is used in a namespace or a body, unless it is in the list already.
static void add_used(Scope *scope, Ids usings, Id owner, WordVec *namespaces, Map *listed)
{
    IR_FOR_EACH (used, usings) {
        Id namespace = ir_operand(scope->pool, used, 1);
        if (ir_operand(scope->pool, used, 0) != owner || map_get(listed, namespace))
            continue;
        map_put(scope->arena, listed, namespace, 1);
        VEC_PUSH(scope->arena, namespaces, namespace);
    }
}

Ids lookup_used_namespaces(Scope *scope, Id owner)
{
    Pool *pool = scope->pool;
    Id key = ir_name(pool, WORD_using);
    Id list_owner = ir_name(pool, WORD_AT);
    Ids all = symbols_find(scope->symbols, list_owner, key);
    if (!all.count)
        return all;
    uint64_t question = map_pair(ir_id_of_items(pool, all), owner);
    Id known = map_get(&scope->checker->used_namespaces, question);
    if (known)
        return ir_items(pool, known == SYMBOLS_KNOWN_EMPTY ? 0 : known);
    Map users = {0};
    IR_FOR_EACH (used, all)
        map_put(scope->arena, &users, ir_operand(pool, used, 0), 1);
    Map listed = {0};
    WordVec namespaces = {0};
    map_put(scope->arena, &listed, owner, 1);
    add_used(scope,
             owner == pool->known->root_namespace
                 ? symbols_find_in(scope->symbols, MODULE_OWN, list_owner, key)
                 : all,
             owner, &namespaces, &listed);
    for (uint32_t i = 0; i < namespaces.count; i++) {
        if (map_get(&users, namespaces.items[i]))
            add_used(scope, all, namespaces.items[i], &namespaces, &listed);
    }
    known = ir_list(pool, IDS_OF(namespaces));
    map_put(&pool->arena, &scope->checker->used_namespaces, question,
            known ? known : SYMBOLS_KNOWN_EMPTY);
    return ir_items(pool, known);
}
