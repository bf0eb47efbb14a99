// The walk over generic code: it puts in generic arguments, settles what waited for them, and
// reaches the callees and globals of the code that stays live.
#include "finallink/link.h"
#include "ir/typing.h"

#include <string.h>

// An `expand` that is being repeated.
typedef struct Expansion {
    uint32_t start, count, index;
    WordVec elements;
} Expansion;

struct Specializer {
    Link *link;
    Id reference;
    bool is_for_autodiff;
    IrCopier copier;
    VEC(Expansion) expansions;
};

static Value reach_global(Link *link, IrBuilder *builder, Id reference);

static bool has_symbol(const Pool *pool, Id node)
{
    if (ir_kind(pool, node) != NODE_EXPRESSION)
        return ir_kind(pool, node) == NODE_SYMBOL;
    IR_FOR_EACH (operand, ir_arguments(pool, node)) {
        if (has_symbol(pool, operand))
            return true;
    }
    return false;
}

// A constant that cannot be folded, such as a division by zero or the result of a call, is computed
// by code.
static Value materialize(Link *link, IrBuilder *builder, Id node)
{
    Pool *pool = link->pool;
    const Node *parts = ir_node(pool, node);
    if (parts->kind == NODE_SYMBOL) {
        Id variable = link_global(link, parts->operands[1], builder->location);
        if (map_get(&link->initializers, variable))
            return ir_emit_load(builder, reach_global(link, builder, parts->operands[1]));
    }
    if (parts->kind != NODE_EXPRESSION || !has_symbol(pool, node))
        node = link_concrete(link, node);
    if (ir_kind(pool, node) != NODE_EXPRESSION)
        return node;
    Ids operands = ir_arguments(pool, node);
    Value *values = arena_take(builder->arena, operands.count * sizeof(Value));
    for (uint32_t i = 0; i < operands.count; i++)
        values[i] = materialize(link, builder, operands.items[i]);
    return ir_emit(builder, ir_node(pool, node)->aux,
                   link_concrete(link, ir_operand(pool, node, 0)), (Ids){values, operands.count});
}

static Value initial_value(Link *link, IrBuilder *builder, Id initial)
{
    if (ir_kind(link->pool, initial) == NODE_REFERENCE)
        return link_emit_reference_call(link, builder, initial, (Ids){0});
    return materialize(link, builder, initial);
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
    Id concrete = link_value_type(link, type);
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

Id link_substitute(Specializer *specializer, Id node)
{
    Symbols *symbols = specializer->link->symbols;
    node = symbols_substitute(symbols, node, specializer->reference);
    return specializer->expansions.count
               ? symbols_pick(symbols, node, VEC_LAST(&specializer->expansions).index)
               : node;
}

static Value begin_expansion(Specializer *specializer, Id pack)
{
    IrCopier *copier = &specializer->copier;
    Expansion expansion = {.start = copier->next,
                           .count = ir_items(specializer->link->pool, pack).count};
    if (expansion.count) {
        VEC_PUSH(copier->builder->arena, &specializer->expansions, expansion);
        return 0;
    }
    const Instruction *last = NULL;
    for (uint32_t depth = 1; depth; depth += (last->op == IR_EXPAND) - (last->op == IR_EXPANDED))
        last = &copier->source.instructions[copier->next++];
    if (last->type)
        copier->values[copier->next - 1] =
            ir_zero(specializer->link->pool, link_concrete(specializer->link, pack));
    return 0;
}

static Value repeat_expansion(Specializer *specializer, Id type, Ids element)
{
    IrCopier *copier = &specializer->copier;
    Expansion *expansion = &VEC_LAST(&specializer->expansions);
    if (element.count)
        VEC_PUSH(copier->builder->arena, &expansion->elements, element.items[0]);
    if (++expansion->index < expansion->count) {
        copier->next = expansion->start;
        return 0;
    }
    specializer->expansions.count--;
    return type ? dynamic_construct(specializer->link, copier->builder,
                                    link_concrete(specializer->link, type),
                                    IDS_OF(expansion->elements))
                : 0;
}

static Value make_pack(Link *link, IrBuilder *builder, Id type, Ids pairs)
{
    WordVec elements = {0};
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        Value value = pairs.items[i + 1];
        bool is_spliced = ir_integer_value(link->pool, pairs.items[i]);
        int64_t count =
            is_spliced ? ir_element_count(link->pool, ir_value_type(builder, value)) : 1;
        for (uint32_t j = 0; j < count; j++)
            VEC_PUSH(builder->arena, &elements,
                     is_spliced ? ir_emit_element(builder, value, j) : value);
    }
    return dynamic_construct(link, builder, link_concrete(link, type), IDS_OF(elements));
}

static Value take_pack_part(Link *link, IrBuilder *builder, Id type, Value pack, int64_t query)
{
    uint32_t count = (uint32_t)ir_element_count(link->pool, ir_value_type(builder, pack));
    if (query <= PACK_LAST && !count)
        ir_fatal(link->pool, builder->location, E_INDEX_OUT_OF_BOUNDS, "this pack is empty");
    if (query <= PACK_LAST)
        return ir_emit_element(builder, pack, query == PACK_LAST ? count - 1 : 0);
    WordVec elements = {0};
    for (uint32_t i = 0; i + 1 < count; i++)
        VEC_PUSH(builder->arena, &elements,
                 ir_emit_element(builder, pack, i + (query == PACK_TRIM_FIRST)));
    return dynamic_construct(link, builder, link_concrete(link, type), IDS_OF(elements));
}

// The conversion that a constraint promised: by a constructor that takes the type, or of numbers.
static Value coerce(Link *link, IrBuilder *builder, Id to, Value value, Id from)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    if (from == to)
        return value;
    IR_FOR_EACH (facet, symbols_facets(symbols, to, 0)) {
        Id container = ir_operand(pool, facet, 0);
        IR_FOR_EACH (id, symbols_members(symbols, ir_operand(pool, container, 0),
                                         ir_name(pool, WORD___init))) {
            const Decl *decl = symbols_decl(symbols, id, PART_SIGNATURE);
            Id constructor = symbols_member_reference(symbols, container, id);
            if (!decl->generics && decl->modifiers & MODIFIER_HAS_BODY &&
                ir_items(pool, decl->parameters).count == 1 &&
                symbols_substitute(symbols,
                                   ir_field(pool, ir_operand(pool, decl->parameters, 0))->type,
                                   constructor) == from)
                return link_emit_reference_call(link, builder, constructor, IDS(value));
        }
    }
    Id target = link_concrete(link, to);
    Id source = ir_value_type(builder, value);
    Id converted = ir_with_scalar(pool, source, ir_scalar_of(pool, target));
    if (!ir_kind_is_scalar(ir_scalar_kind(pool, source)) ||
        !ir_kind_is_scalar(ir_scalar_kind(pool, target)) ||
        (converted != target && ir_kind_is_shaped(ir_kind(pool, source))))
        ir_fatal(pool, builder->location, E_UNSUPPORTED,
                 "converting '%s' to '%s' through a constraint is not implemented",
                 ir_describe(pool, from), ir_describe(pool, to));
    return IR_EMIT(builder, IR_SPLAT, target, IR_EMIT(builder, IR_CONVERT, converted, value));
}

Value link_specialize_instruction(Specializer *specializer, Id type, Ids operands)
{
    Link *link = specializer->link;
    Pool *pool = link->pool;
    IrCopier *copier = &specializer->copier;
    IrBuilder *builder = copier->builder;
    switch (copier->op) {
    case IR_DETACH:
    case IR_NO_DIFF:
    case IR_LOOP_BOUND:
        if (specializer->is_for_autodiff)
            break;
        return copier->op == IR_DETACH ? operands.items[0] : 0;
    case IR_CALL:
        if (specializer->is_for_autodiff)
            return link_keep_call(link, builder, operands.items[0], ids_from(operands, 1));
        return link_emit_reference_call(link, builder, operands.items[0], ids_from(operands, 1));
    case IR_GLOBAL:
        return reach_global(link, builder, operands.items[0]);
    case IR_DEBUG_VALUE:
        if (specializer->is_for_autodiff ||
            !link_is_plain_data(link, ir_value_type(builder, operands.items[0])))
            return 0;
        break;
    case IR_IMPLICIT_VARIABLE:
        return ir_built_in_variable(link->program, STORAGE_INPUT,
                                    (uint32_t)ir_integer_value(pool, operands.items[0]),
                                    link_concrete(link, ir_pointee(pool, type)));
    case IR_DEFAULT:
        return link_default_value(link, builder, type, !operands.count);
    case IR_COERCE:
        return coerce(link, builder, type, operands.items[0], operands.items[1]);
    case IR_PACK:
        return make_pack(link, builder, type, operands);
    case IR_PACK_PART:
        return take_pack_part(link, builder, type, operands.items[0],
                              ir_integer_value(pool, operands.items[1]));
    case IR_EXPAND:
        return begin_expansion(specializer, operands.items[0]);
    case IR_EXPANDED:
        return repeat_expansion(specializer, type, operands);
    case IR_EACH: {
        Id index = ir_int(pool, VEC_LAST(&specializer->expansions).index);
        return ir_kind(pool, type) == TYPE_ADDRESS
                   ? ir_emit_member(builder, operands.items[0], index)
                   : ir_emit_extract(builder, operands.items[0], index);
    }
    case IR_STATIC_ASSERT:
        return operands.items[0] == ir_bool(pool, true)
                   ? 0
                   : IR_EMIT(builder, IR_STATIC_ASSERT, 0, operands.items[0], operands.items[1],
                             ir_instance_chain(pool));
    case IR_TYPE_IS:
        return ir_bool(pool,
                       symbols_is_subtype(link->symbols, operands.items[0], operands.items[1], 0));
    case IR_TARGET_IS:
    case IR_TARGET_CASE:
    case IR_REQUIRE:
    case IR_PRELUDE:
    case IR_TARGET_TEXT:
        return link_emit_target_op(link, builder, copier->op, type, operands);
    default:
        break;
    }
    Value known = copier->op == IR_LOAD ? read_constant(builder, operands.items[0]) : 0;
    if (known)
        return known;
    Value result = copier->op == IR_RETURN && operands.count
                       ? ir_operands(&copier->source, copier->index).items[0]
                       : 0;
    if (result && ir_kind(pool, link_substitute(specializer, ir_type_of(pool, &copier->source,
                                                                        result))) == TYPE_VOID)
        copier->operands.count = 0;
    copier->type = link_value_type(link, type);
    if (link_is_library_op(copier->op) && builder->checks_types)
        ir_require_sound(
            pool, ir_is_well_typed(pool, &builder->body, copier->op, copier->type, operands));
    if (link_is_library_op(copier->op))
        return link_emit_library_op(link, builder, copier->op, copier->type, operands);
    link_keep_instruction(link, copier);
    return copier->values[copier->index];
}

// Most instructions are of numbers, and need only to be copied.
static bool is_plain(const Flow *flow)
{
    const IrCopier *copier = flow->copier;
    const Pool *pool = flow->link->pool;
    IrOp op = copier->op;
    if (op == IR_LOAD
            ? !ir_is_whole_variable(
                  &copier->builder->body,
                  ir_address_root(&copier->builder->body, copier->operands.items[0]))
            : !ir_op_is(op, OP_COMPONENTWISE | OP_STRUCTURE | OP_DECLARES) && op != IR_STORE &&
                  op != IR_RESULT && !ir_op_is_jump(op) && (op < IR_CONSTRUCT || op > IR_SELECT))
        return false;
    unsigned flags = ir_node(pool, copier->type)->flags;
    bool has_boxes = flow->link->dynamic.boxes.count;
    IR_FOR_EACH (operand, ir_operands(&copier->source, copier->index)) {
        if (!ir_is_local(operand))
            flags |= ir_node(pool, operand)->flags;
    }
    return !flags && !flow->kept.count && !has_boxes;
}

// Arithmetic waits to be merged until calls are inlined, which copies it again.
static void copy_numbers(const Flow *flow)
{
    IrCopier *copier = flow->copier;
    const Pool *pool = flow->link->pool;
    if (flow->is_for_autodiff || flow->kept.count || pool->suspect)
        return;
    for (; copier->next < copier->source.count; copier->next++) {
        const Instruction *instruction = &copier->source.instructions[copier->next];
        if (!ir_op_is(instruction->op, OP_COMPONENTWISE) ||
            ir_node(pool, instruction->type)->flags ||
            (!ir_is_local(instruction->operands[1]) &&
             ir_node(pool, instruction->operands[1])->flags) ||
            !ir_copier_keep_settled(copier, copier->next))
            return;
    }
}

static IrBody walk(Link *link, Id generic_body, Flow *flow)
{
    Pool *pool = link->pool;
    IrBody generic = ir_body(pool, generic_body);
    IrBuilder *builder = arena_take(&pool->scratch, sizeof *builder);
    ir_builder_start(builder, pool, &pool->scratch, generic.count);
    Specializer specializer = {
        .link = link, .reference = flow->reference, .is_for_autodiff = flow->is_for_autodiff};
    IrCopier *copier = flow->copier = &specializer.copier;
    flow->specializer = &specializer;
    builder->checks_types = pool->suspect;
    for (ir_copier_start(copier, builder, &generic); copy_numbers(flow), ir_copier_next(copier);) {
        if (is_plain(flow)) {
            ir_copier_keep(copier);
            continue;
        }
        link->location = builder->location;
        Ids written = ir_operands(&generic, copier->index);
        // The labels of a switch are needed even where the case before cannot fall through.
        for (uint32_t i = 0; i < written.count && (!builder->is_dead || copier->op == IR_CASE);
             i++) {
            if (ir_is_local(written.items[i]))
                continue;
            Id node = link_substitute(&specializer, written.items[i]);
            node = copier->op == IR_CASE ? link_concrete(link, node) : node;
            copier->buffer.items[i] =
                ir_kind_is_type(ir_kind(pool, node)) || ir_has(pool, node, NODE_HAS_OPENED)
                    ? node
                    : materialize(link, builder, node);
        }
        Id type = link_substitute(&specializer, copier->type);
        if (!dynamic_take_instruction(flow, type))
            ir_copier_set(copier,
                          link_specialize_instruction(&specializer, type, copier->operands));
        if (ir_kind(pool, type) == TYPE_VOID && copier->op != IR_PARAMETER)
            ir_copier_set(copier, ir_zero(pool, link_value_type(link, type)));
    }
    flow->specializer = NULL;
    flow->copier = NULL;
    return builder->body;
}

static IrBody specialize(Link *link, Id generic_body, Id reference, bool is_for_autodiff)
{
    Flow flow = {.link = link, .reference = reference, .is_for_autodiff = is_for_autodiff};
    IrBody body;
    do
        body = walk(link, generic_body, &flow);
    while (dynamic_needs_another_pass(&flow));
    return body;
}

IrBody link_specialize(Link *link, Id generic_body, Id reference)
{
    return specialize(link, generic_body, reference, false);
}

IrBody link_specialize_for_autodiff(Link *link, Id generic_body, Id reference)
{
    return specialize(link, generic_body, reference, true);
}
