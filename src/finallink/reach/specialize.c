// The walk over generic code: it puts in generic arguments, settles what waited for them, and
// reaches the callees and globals of the code that stays live.
#include "finallink/reach/specializer.h"

#include "ir/typing.h"

Id link_substitute(Specializer *specializer, Id node)
{
    Symbols *symbols = specializer->link->symbols;
    node = symbols_substitute(symbols, node, specializer->reference);
    return specializer->expansions.count
               ? symbols_pick(symbols, node, VEC_LAST(&specializer->expansions).index)
               : node;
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
    if (builder->checks_types)
        link_require_sound(specializer, type, operands);
    if (copier->op == IR_LOOP_BOUND && specializer->is_for_autodiff)
        link_integer(link, operands.items[0], "the argument of 'MaxIters'");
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
        return link_reach_global(link, builder, operands.items[0]);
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
    case IR_PACK_PART:
    case IR_EXPAND:
    case IR_EXPANDED:
    case IR_EACH:
        return link_specialize_pack_op(specializer, type, operands);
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
    Value known = copier->op == IR_LOAD ? link_read_constant(builder, operands.items[0]) : 0;
    if (known)
        return known;
    Value result = copier->op == IR_RETURN && operands.count
                       ? ir_operands(&copier->source, copier->index).items[0]
                       : 0;
    if (result && ir_kind(pool, link_substitute(specializer, ir_type_of(pool, &copier->source,
                                                                        result))) == TYPE_VOID)
        copier->operands.count = 0;
    copier->type = link_value_type(link, type);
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

    IR_FOR_EACH (operand, ir_operands(&copier->source, copier->index))
        flags |= ir_node(pool, ir_is_local(operand) ? 0 : operand)->flags;
    return !flags && !flow->kept.count && !flow->link->dynamic.is_in_use;
}

// Arithmetic waits to be merged until calls are inlined, which copies it again.
static void copy_numbers(const Flow *flow)
{
    IrCopier *copier = flow->copier;
    Pool *pool = flow->link->pool;
    if (copier->next >= copier->source.count ||
        !ir_op_is(copier->source.instructions[copier->next].op, OP_COMPONENTWISE) ||
        flow->is_for_autodiff || flow->kept.count)
        return;
    const IrBody *body = &copier->builder->body;
    uint32_t first = body->count;
    ir_copier_keep_concrete(copier);
    for (uint32_t i = first; pool->suspect && i < body->count; i++)
        ir_require_sound(pool, ir_is_well_typed(pool, body, body->instructions[i].op,
                                                body->instructions[i].type, ir_operands(body, i)));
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
            if (copier->op == IR_CASE && VEC_LAST(&builder->frames).opener)
                link_integer(link, node, "the label of a 'case'");
            copier->buffer.items[i] =
                ir_kind_is_type(ir_kind(pool, node)) || ir_has(pool, node, NODE_HAS_OPENED)
                    ? node
                    : link_materialize(link, builder, node);
        }
        Id type = link_substitute(&specializer, copier->type);
        if (builder->checks_types && !builder->is_dead)
            link_require_operands(&specializer);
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
    if (link->pool->suspect)
        soundness_require_instance(&flow, generic_body);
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
