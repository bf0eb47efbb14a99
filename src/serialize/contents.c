// Computes content hashes.
#include "serialize/contents.h"

#include "ir/body.h"
#include "serialize/records.h"

// Cheaper than hash_combine, for the many small numbers of a body.
static uint64_t mix(uint64_t hash, uint64_t value)
{
    __uint128_t product = (__uint128_t)(hash ^ value ^ 0xA0761D6478BD642Fu) * 0x9E3779B97F4A7C15u;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t hash_body(Contents *contents, Id id)
{
    IrBody body = ir_body(contents->loader->keys.pool, id);
    uint64_t hash = mix(NODE_BODY, body.count);
    for (uint32_t i = 0; i < body.count; i++) {
        hash = mix(hash, map_pair(body.instructions[i].op, body.instructions[i].count));
        hash = mix(hash, contents_of(contents, body.instructions[i].type));
        IR_FOR_EACH (operand, ir_operands(&body, i))
            hash = mix(hash, ir_is_local(operand) ? operand : contents_of(contents, operand));
    }
    return hash;
}

static uint64_t hash_node(Contents *contents, Id id)
{
    Loader *loader = contents->loader;
    const Pool *pool = loader->keys.pool;
    const Node *node = ir_node(pool, id);
    if (node->kind == NODE_STRING)
        return hash_bytes(ir_chars(pool, id), ir_length(pool, id));
    if (node->kind == NODE_BODY)
        return hash_body(contents, id);
    if (node->kind == NODE_DECL) {
        uint32_t module = ir_decl(pool, id)->module;
        return mix(keys_of(&loader->keys, id),
                   module < FIRST_LOADED_MODULE
                       ? module
                       : hash_of_string(loader_module(loader, module)->image.name));
    }
    uint64_t hash = mix(0, map_pair(node->kind << 16 | node->aux, node->count));
    uint32_t id_count = ir_id_operand_count(node);
    for (uint32_t i = 0; i < node->count; i++)
        hash =
            mix(hash, i < id_count ? contents_of(contents, node->operands[i]) : node->operands[i]);
    return hash;
}

uint64_t contents_of(Contents *contents, Id id)
{
    if (!id)
        return 1;
    uint32_t known = map_get(&contents->known, id);
    if (known)
        return contents->values.items[known - 1];
    Arena *arena = &contents->loader->keys.pool->arena;
    VEC_PUSH(arena, &contents->values, hash_node(contents, id) | 1);
    map_put(arena, &contents->known, id, contents->values.count);
    return VEC_LAST(&contents->values);
}

uint64_t contents_of_decl(Contents *contents, Id id)
{
    const Decl *decl = ir_decl(contents->loader->keys.pool, id);
    uint64_t hash = mix(0, map_pair(decl->kind << 16 | decl->intrinsic, decl->generic_count));
    hash = mix(hash, map_pair(decl->modifiers, decl->index));
#define X(field, part) \
    hash = mix(hash, (part) == PART_BODY ? !decl->field : contents_of(contents, decl->field));
    RECORD_DECL_PARTS(X)
#undef X
    return mix(hash, contents_of(contents, decl->generics)) | 1;
}
