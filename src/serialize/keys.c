// Computes stable keys.
#include "serialize/keys.h"

#include "base/hash.h"

static uint64_t stored_key(const Decl *decl)
{
    return map_pair(decl->key[1], decl->key[0]);
}

static void store_key(Decl *decl, uint64_t key)
{
    decl->key[0] = (uint32_t)key;
    decl->key[1] = (uint32_t)(key >> 32);
}

static uint64_t add_signature(Keys *keys, const Decl *decl, uint64_t key)
{
    Pool *pool = keys->pool;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        const IrField *field = ir_field(pool, parameter);
        key = hash_combine(key + (field->modifiers & MODIFIERS_BY_ADDRESS),
                           keys_of(keys, field->type));
    }
    key = hash_combine(key + decl->generic_count, keys_of(keys, decl->constraints));
    return decl->kind == DECL_EXTENSION ? hash_combine(key, keys_of(keys, decl->type)) : key;
}

static uint64_t key_of_decl(Keys *keys, Id id)
{
    Decl *decl = ir_decl(keys->pool, id);
    if (stored_key(decl))
        return stored_key(decl);
    uint64_t parent = keys_of(keys, decl->parent);
    // Members do not depend on which of the like extensions of a module has them.
    if (ir_is_decl(keys->pool, decl->parent, DECL_EXTENSION) &&
        map_get(&keys->known, decl->parent) && decl->kind != DECL_TYPE_PARAMETER &&
        decl->kind != DECL_VALUE_PARAMETER)
        parent = keys->values.items[map_get(&keys->known, decl->parent) - 1];
    uint64_t key = hash_combine(parent + decl->kind, keys_of(keys, decl->name));
    if (stored_key(decl)) // its parent's signature names it
        return stored_key(decl);
    store_key(decl, key); // for a signature that names something inside the declaration
    if (decl->kind == DECL_EXTENSION || decl->kind == DECL_FUNCTION ||
        decl->kind == DECL_CONSTRUCTOR || decl->kind == DECL_SUBSCRIPT)
        key = add_signature(keys, decl, key);
    uint64_t shared = key;
    if (decl->kind == DECL_EXTENSION) {
        VEC_PUSH(&keys->pool->arena, &keys->values, shared);
        map_put(&keys->pool->arena, &keys->known, id, keys->values.count);
    }
    while (map_get(&keys->decls, key)) {
        uint32_t ordinal = map_get(&keys->collisions, shared) + 1;
        map_put(&keys->pool->arena, &keys->collisions, shared, ordinal);
        key = hash_combine(shared, ordinal);
    }
    map_put(&keys->pool->arena, &keys->decls, key, id);
    store_key(decl, key);
    return key;
}

uint64_t keys_of(Keys *keys, Id id)
{
    Pool *pool = keys->pool;
    const Node *node = ir_node(pool, id);
    if (node->kind == NODE_STRING)
        return ir_string_key(pool, id);
    if (node->kind == NODE_DECL)
        return key_of_decl(keys, id);
    if (!id || node->kind == TYPE_PARAMETER || node->kind == NODE_VALUE_PARAMETER)
        return map_pair(node->kind, node->aux);
    uint32_t known = map_get(&keys->known, id);
    if (known)
        return keys->values.items[known - 1];
    uint64_t key = map_pair(node->kind, node->aux);
    for (uint32_t i = 0; i < node->count; i++) {
        Id operand = node->operands[i];
        key = hash_combine(key, i < ir_id_operand_count(node) ? keys_of(keys, operand) : operand);
    }
    VEC_PUSH(&pool->arena, &keys->values, key);
    map_put(&pool->arena, &keys->known, id, keys->values.count);
    return key;
}

uint64_t keys_of_index_entry(Keys *keys, Id owner, Id key)
{
    return hash_combine(~keys_of(keys, owner), keys_of(keys, key));
}

void keys_assign(Keys *keys)
{
    map_reserve(&keys->pool->arena, &keys->decls, keys->pool->decls.count);
    VEC_FOR_EACH (decl, &keys->pool->decls)
        key_of_decl(keys, *decl);
}
