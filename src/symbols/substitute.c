// Builds references, and substitutes their generic arguments into other nodes.
#include "symbols/symbols.h"

#include "serialize/checks.h"

Id symbols_parameter(Symbols *symbols, Id id)
{
    Pool *pool = symbols->pool;
    const Decl *decl = ir_decl(pool, id);
    if (decl->kind == DECL_TYPE_PARAMETER || decl->modifiers & MODIFIER_PACK)
        return ir_intern(pool, TYPE_PARAMETER, decl->index, IDS(id));
    Id type = symbols_decl(symbols, id, PART_SIGNATURE)->type;
    return ir_intern(pool, NODE_VALUE_PARAMETER, decl->index, IDS(type, id));
}

static void list_parameters(Symbols *symbols, Id id, bool is_inside, Id *arguments)
{
    Pool *pool = symbols->pool;
    for (; ir_kind(pool, id) == NODE_DECL; id = ir_decl(pool, id)->parent, is_inside = true) {
        const Decl *decl = ir_decl(pool, id);
        if (decl->kind == DECL_INTERFACE && is_inside)
            arguments[decl->generic_count] = symbols_decl(symbols, id, PART_VALUE)->value;
        IR_FOR_EACH (parameter, ir_items(pool, decl->generics))
            arguments[ir_decl(pool, parameter)->index] = symbols_parameter(symbols, parameter);
    }
}

static Id identity_reference(Symbols *symbols, Id id, bool has_this)
{
    Pool *pool = symbols->pool;
    uint32_t count = ir_decl(pool, id)->generic_count + has_this;
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *arguments = arena_take(&pool->scratch, count * sizeof(Id));
    if (count)
        list_parameters(symbols, id, has_this, arguments);
    Id reference = has_this ? ir_intern_after(pool, NODE_REFERENCE, 0, id, (Ids){arguments, count})
                            : ir_reference(pool, id, (Ids){arguments, count});
    arena_release(&pool->scratch, mark);
    return reference;
}

Id symbols_own_reference(Symbols *symbols, Id decl)
{
    return identity_reference(symbols, decl, false);
}

Id symbols_inner_reference(Symbols *symbols, Id decl)
{
    return identity_reference(symbols, decl, ir_is_decl(symbols->pool, decl, DECL_INTERFACE));
}

Id symbols_member_reference(Symbols *symbols, Id container, Id member)
{
    Pool *pool = symbols->pool;
    Ids arguments = container ? ir_arguments(pool, container) : (Ids){0};
    // Until it has all its arguments, even a type is only a reference.
    if (arguments.count < ir_decl(pool, member)->generic_count)
        return ir_intern_after(pool, NODE_REFERENCE, 0, member, arguments);
    return ir_reference(pool, member, arguments);
}

Id symbols_parent_reference(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    Id parent = ir_decl_of(pool, reference)->parent;
    if (ir_kind(pool, parent) != NODE_DECL)
        return 0;
    Ids arguments = {ir_arguments(pool, reference).items, ir_decl(pool, parent)->generic_count};
    if (!ir_is_decl(pool, parent, DECL_INTERFACE))
        return ir_reference(pool, parent, arguments);
    arguments.count++;
    return ir_intern_after(pool, NODE_REFERENCE, 0, parent, arguments);
}

Id symbols_constant(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    reference = symbols_resolve(symbols, reference);
    Id chosen = symbols->choices.find ? symbols->choices.find(symbols->choices.context,
                                                              ir_operand(pool, reference, 0))
                                      : 0;
    if (chosen)
        return chosen;
    reference = symbols_choose(symbols, reference);
    Id id = ir_operand(pool, reference, 0);
    const Decl *decl = ir_decl(pool, id);
    bool is_late = (decl->modifiers & MODIFIER_EXTERN && !symbols->is_final_codegen_link) ||
                   (symbols_interface_of(symbols, id) && ir_has(pool, reference, ~NODE_HAS_DETAIL));
    if (is_late)
        return ir_intern(pool, NODE_SYMBOL, 0, IDS(symbols_type(symbols, reference), reference));
    return symbols_substitute(symbols, symbols_decl(symbols, id, PART_VALUE)->value, reference);
}

Id symbols_rebuild(Symbols *symbols, const Node *node, Ids operands)
{
    Pool *pool = symbols->pool;
    if (node->kind == TYPE_PACK)
        return symbols_pack(pool, operands);
    if (node->kind == TYPE_EACH)
        return symbols_each(pool, operands.items[0]);
    if (node->kind == TYPE_EXPAND)
        return symbols_expand(symbols, operands.items[0]);
    if (node->kind == TYPE_PACK_QUERY)
        return symbols_query_pack(pool, node->aux, operands);
    if (node->kind == NODE_EXPRESSION && node->aux == IR_PACK_VALUE &&
        !ir_kind_is_type(ir_kind(pool, operands.items[1])))
        return ir_fold_or_defer(pool, IR_CONVERT, operands.items[0], ids_from(operands, 1));
    if (node->kind == NODE_EXPRESSION && (node->aux == IR_SIZE_OF || node->aux == IR_ALIGN_OF))
        return symbols_rebuild_size(symbols, node, operands);
    if (node->kind == NODE_EXPRESSION)
        return symbols_fold_or_defer(pool, node->aux, operands.items[0], ids_from(operands, 1));
    if (node->kind == NODE_INTEGER)
        return ir_integer(pool, operands.items[0],
                          (int64_t)map_pair(operands.items[2], operands.items[1]));
    // A computed size of -1 is as impossible as any other below 0, and must not mean "unsized".
    if (node->kind == TYPE_ARRAY && operands.items[2] != node->operands[2] &&
        ir_kind(pool, node->operands[2]) != NODE_VALUE_PARAMETER &&
        operands.items[2] == ir_int(pool, IR_UNSIZED))
        return ir_array_type(pool, operands.items[1], IR_UNSIZED - 1);
    Id value = node->kind == NODE_SYMBOL ? symbols_constant(symbols, operands.items[1]) : 0;
    if (value)
        return value;
    Id id = ir_intern(pool, node->kind, node->aux, operands);
    if (node->kind == TYPE_STRUCT)
        return symbols_choose(symbols, id);
    return node->kind == TYPE_ASSOCIATED ? symbols_resolve(symbols, id) : id;
}

Id symbols_substitute_inside(Symbols *symbols, Id id, Id reference)
{
    Pool *pool = symbols->pool;
    const Node *node = ir_node(pool, id);

    if (node->kind == TYPE_PARAMETER || node->kind == NODE_VALUE_PARAMETER) {
        Ids arguments = ir_items(pool, reference);
        Id argument = node->aux + 1u < arguments.count ? arguments.items[node->aux + 1] : 0;
        if (pool->suspect && argument)
            ir_require_sound(pool, checks_argument(pool, node->kind == TYPE_PARAMETER, argument));
        return argument ? argument : id;
    }
    if (!(node->flags & NODE_HAS_PARAMETER)) // so that all references share one answer
        reference = 0;
    Id result = map_get(&symbols->substituted, map_pair(id, reference));
    if (result)
        return result;
    uint32_t incomplete_count = symbols->incomplete_count;
    ArenaMark mark = arena_mark(&pool->scratch);
    ir_descend(pool, (Location){0});
    Id *operands = arena_copy(&pool->scratch, node->operands, node->count * sizeof(Id));
    for (uint32_t i = 0; i < ir_id_operand_count(node); i++)
        operands[i] = symbols_substitute(symbols, operands[i], reference);
    result = ir_require_fit(pool, symbols_rebuild(symbols, node, (Ids){operands, node->count}));
    ir_ascend(pool);
    arena_release(&pool->scratch, mark);
    if (incomplete_count == symbols->incomplete_count)
        map_put(&pool->arena, &symbols->substituted, map_pair(id, reference), result);
    return result;
}

Id symbols_type(Symbols *symbols, Id reference)
{
    Id type = symbols_decl_of(symbols, reference, PART_SIGNATURE)->type;
    return type ? symbols_substitute(symbols, type, reference) : symbols->pool->known->error_type;
}

Id symbols_thrown_type(Symbols *symbols, Id function)
{
    Id attribute = symbols_attribute(symbols, ir_operand(symbols->pool, function, 0), WORD_throws);
    return attribute
               ? symbols_substitute(symbols, ir_operand(symbols->pool, attribute, 1), function)
               : 0;
}
