// The walk over generic code: it puts in generic arguments, settles what waited for them, and
// reaches the callees and globals of the code that stays live.
#include "finallink/link.h"

#include <string.h>

typedef struct Specializer {
    Link *link;
    Id reference;
    IrCopier copier;
} Specializer;

// A constant that could not be folded, such as a division by zero, is computed by code.
static Value materialize(IrBuilder *builder, Id node)
{
    Pool *pool = builder->pool;
    if (ir_kind(pool, node) != NODE_EXPRESSION)
        return node;
    Ids operands = ir_arguments(pool, node);
    Value *values = arena_take(builder->arena, operands.count * sizeof(Value));
    for (uint32_t i = 0; i < operands.count; i++)
        values[i] = materialize(builder, operands.items[i]);
    return ir_emit(builder, ir_node(pool, node)->aux, ir_operand(pool, node, 0),
                   (Ids){values, operands.count});
}

static Value initial_value(Link *link, IrBuilder *builder, Id initial)
{
    if (ir_kind(link->pool, initial) == NODE_REFERENCE)
        return link_emit_reference_call(link, builder, initial, (Ids){0});
    return materialize(builder, link_concrete(link, initial));
}

static Value default_array(Link *link, IrBuilder *builder, Id type, Id concrete)
{
    Pool *pool = link->pool;
    Value element = link_default_value(link, builder, ir_element_type(pool, type, 0), true);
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
    Id concrete = link_concrete(link, type);
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return default_array(link, builder, type, concrete);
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
    return is_zero ? ir_zero(pool, concrete)
                   : ir_emit(builder, IR_CONSTRUCT, concrete, IDS_OF(fields));
}

// The value at an address inside a constant global, or 0.
static Value read_constant(IrBuilder *builder, Value address)
{
    Pool *pool = builder->pool;
    if (ir_op_of(&builder->body, address) == IR_MEMBER) {
        Ids operands = ir_operands(&builder->body, ir_index(address));
        Value index = operands.items[1];
        Value whole = read_constant(builder, operands.items[0]);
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
static Value reach_global(Link *link, IrBuilder *builder, Id reference)
{
    Id variable = link_global(link, reference, builder->location);
    const IrVariable *global = ir_variable(link->pool, variable);
    Id initializer = map_get(&link->initializers, variable);
    if (initializer && global->modifiers & MODIFIER_CONST &&
        ir_has(link->pool, global->type, NODE_HAS_OPAQUE))
        return ir_emit_temporary(builder, link_emit_call(link, builder, initializer, (Ids){0}));
    return variable;
}

static Value specialize_instruction(Specializer *specializer, Id type, Ids operands)
{
    Link *link = specializer->link;
    Pool *pool = link->pool;
    IrCopier *copier = &specializer->copier;
    IrBuilder *builder = copier->builder;
    switch (copier->op) {
    case IR_CALL:
        return link_emit_reference_call(link, builder, operands.items[0], ids_from(operands, 1));
    case IR_GLOBAL:
        return reach_global(link, builder, operands.items[0]);
    case IR_DEFAULT:
        return link_default_value(link, builder, type, !operands.count);
    case IR_TYPE_IS:
        return ir_bool(pool,
                       symbols_is_subtype(link->symbols, operands.items[0], operands.items[1], 0));
    case IR_TARGET_IS:
        return ir_bool(pool, strcmp(ir_chars(pool, operands.items[0]), "spirv") == 0);
    default:
        break;
    }
    Value known = copier->op == IR_LOAD ? read_constant(builder, operands.items[0]) : 0;
    if (known)
        return known;
    copier->type = link_concrete(link, type);
    link_keep_instruction(link, copier);
    return copier->values[copier->index];
}

IrBody link_specialize(Link *link, Id generic_body, Id reference)
{
    Pool *pool = link->pool;
    IrBody generic = ir_body(pool, generic_body);
    IrBuilder *builder = arena_take(&pool->scratch, sizeof *builder);
    ir_builder_start(builder, pool, &pool->scratch, generic.count);
    Specializer specializer = {.link = link, .reference = reference};
    IrCopier *copier = &specializer.copier;
    for (ir_copier_start(copier, builder, &generic); ir_copier_next(copier);) {
        link->location = builder->location;
        Ids written = ir_operands(&generic, copier->index);
        // The labels of a switch are needed even where the case before cannot fall through.
        for (uint32_t i = 0; i < written.count && (!builder->is_dead || copier->op == IR_CASE);
             i++) {
            if (ir_is_local(written.items[i]))
                continue;
            Id node = symbols_substitute(link->symbols, written.items[i], reference);
            copier->buffer.items[i] = ir_kind_is_type(ir_kind(pool, node))
                                          ? node
                                          : materialize(builder, link_concrete(link, node));
        }
        ir_copier_set(copier,
                      specialize_instruction(
                          &specializer, symbols_substitute(link->symbols, copier->type, reference),
                          copier->operands));
    }
    return builder->body;
}
