// Makes the values that generic code only names: constants, defaults and globals.
#include "finallink/reach/specializer.h"

// Expressions share their parts, so each of these two remembers those that it has met.
static bool has_symbol(IrBuilder *builder, Map *met, Id node)
{
    Pool *pool = builder->pool;
    if (ir_kind(pool, node) != NODE_EXPRESSION)
        return ir_kind(pool, node) == NODE_SYMBOL;
    uint32_t known = map_get(met, map_pair(1, node));
    if (known)
        return known - 1;
    bool has = false;
    ir_descend(pool, builder->location);
    IR_FOR_EACH (operand, ir_arguments(pool, node))
        has = has || has_symbol(builder, met, operand);
    ir_ascend(pool);
    map_put(builder->arena, met, map_pair(1, node), 1 + has);
    return has;
}

static Value materialize(Link *link, IrBuilder *builder, Map *met, Id node)
{
    Pool *pool = link->pool;
    const Node *parts = ir_node(pool, node);
    if (parts->kind == NODE_SYMBOL) {
        Id variable = link_global(link, parts->operands[1], builder->location);
        if (map_get(&link->initializers, variable))
            return ir_emit_load(builder, link_reach_global(link, builder, parts->operands[1]));
    }
    if (parts->kind != NODE_EXPRESSION || !has_symbol(builder, met, node))
        node = link_concrete(link, node);
    if (ir_kind(pool, node) != NODE_EXPRESSION)
        return node;
    if (map_get(met, node))
        return map_get(met, node);
    Ids operands = ir_arguments(pool, node);
    Value *values = arena_take(builder->arena, operands.count * sizeof(Value));
    ir_descend(pool, builder->location);
    for (uint32_t i = 0; i < operands.count; i++)
        values[i] = materialize(link, builder, met, operands.items[i]);
    ir_ascend(pool);
    Value value =
        ir_emit(builder, ir_node(pool, node)->aux, link_concrete(link, ir_operand(pool, node, 0)),
                (Ids){values, operands.count});
    map_put(builder->arena, met, node, value);
    return value;
}

// A constant that cannot be folded, such as a division by zero or the result of a call, is computed
// by code.
Value link_materialize(Link *link, IrBuilder *builder, Id node)
{
    return materialize(link, builder, &(Map){0}, node);
}

static Value initial_value(Link *link, IrBuilder *builder, Id initial)
{
    if (ir_kind(link->pool, initial) == NODE_REFERENCE)
        return link_emit_reference_call(link, builder, initial, (Ids){0});
    return link_materialize(link, builder, initial);
}

static Value default_array(Link *link, IrBuilder *builder, Id type, Id concrete,
                           bool calls_constructor)
{
    Pool *pool = link->pool;
    Value element =
        link_default_value(link, builder, ir_element_type(pool, type, 0), calls_constructor);
    int64_t count = ir_element_count(pool, concrete);
    if (count <= 0 || element == ir_zero(pool, ir_element_type(pool, concrete, 0)))
        return ir_zero(pool, concrete);
    if (count > IR_MAX_OPERANDS)
        ir_fatal(pool, builder->location, E_LIMIT, "'%s' is too large to initialize",
                 ir_describe(pool, type));
    Value *elements = arena_take(builder->arena, (size_t)count * sizeof(Value));
    for (int64_t i = 0; i < count; i++)
        elements[i] = element;
    return ir_emit(builder, IR_CONSTRUCT, concrete, (Ids){elements, (uint32_t)count});
}

Value link_default_value(Link *link, IrBuilder *builder, Id type, bool calls_constructor)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    Id concrete = link_value_type(link, type);
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return default_array(link, builder, type, concrete, calls_constructor);
    if (ir_kind(pool, type) != TYPE_STRUCT)
        return ir_zero(pool, concrete);
    Id constructor = calls_constructor ? symbols_default_constructor(symbols, type) : 0;
    if (constructor)
        return link_emit_reference_call(link, builder, constructor, (Ids){0});
    WordVec fields = {0};
    bool is_zero = !ir_has(pool, concrete, NODE_HAS_OPAQUE);
    IR_FOR_EACH (member, ir_items(pool, symbols_decl_of(symbols, type, PART_MEMBERS)->members)) {
        Id field = symbols_member_reference(symbols, type, member);
        Id initial =
            symbols_substitute(symbols, symbols_decl(symbols, member, PART_VALUE)->value, field);
        Value value = initial
                          ? initial_value(link, builder, initial)
                          : link_default_value(link, builder, symbols_type(symbols, field), true);
        is_zero &= value == ir_zero(pool, ir_value_type(builder, value));
        VEC_PUSH(builder->arena, &fields, value);
    }
    return is_zero || !fields.count ? ir_zero(pool, concrete)
                                    : ir_emit(builder, IR_CONSTRUCT, concrete, IDS_OF(fields));
}

Value link_read_constant(IrBuilder *builder, Value address)
{
    Pool *pool = builder->pool;
    if (ir_op_of(&builder->body, address) == IR_MEMBER) {
        Ids operands = ir_operands(&builder->body, ir_index(address));
        Value index = operands.items[1];
        Value whole = link_read_constant(builder, operands.items[0]);
        return whole ? ir_emit_extract(builder, whole, index) : 0;
    }
    if (ir_is_local(address) || ir_kind(pool, address) != NODE_VARIABLE)
        return 0;
    const IrVariable *variable = ir_variable(pool, address);
    return variable->storage == STORAGE_PRIVATE && variable->modifiers & MODIFIER_CONST
               ? variable->initial
               : 0;
}

// A constant that holds opaque values has no memory, so it is computed wherever it is used.
Value link_reach_global(Link *link, IrBuilder *builder, Id reference)
{
    Id variable = link_global(link, reference, builder->location);
    const IrVariable *global = ir_variable(link->pool, variable);
    Id initializer = map_get(&link->initializers, variable);
    if (initializer && global->modifiers & MODIFIER_CONST &&
        ir_has(link->pool, global->type, NODE_HAS_OPAQUE))
        return ir_emit_temporary(builder, link_emit_call(link, builder, initializer, (Ids){0}));
    return variable;
}
