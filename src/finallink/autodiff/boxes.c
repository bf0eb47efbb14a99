// Passes pairs of interface values to and from a generated derivative. Code holds the differential
// of such a value in a box of its own, and the derivative in a tangent with a part for each type.
#include "finallink/autodiff/autodiff.h"
#include "finallink/dynamic/internal.h"

bool autodiff_has_boxed_differential(Link *link, const IrField *field)
{
    NodeKind kind = ir_kind(link->pool, field->type);
    return kind != TYPE_RECORD && kind != TYPE_PACK &&
           is_dynamic(link->pool, link_concrete(link, field->type)) &&
           symbols_field_role(link->symbols, field) == ROLE_VALUE &&
           is_dynamic(link->pool, link_concrete(link, symbols_differential(
                                                          link->symbols, field->type, ROLE_VALUE)));
}

static Id differential_of(Link *link, Id source)
{
    return symbols_differential(link->symbols, source, ROLE_VALUE);
}

static bool has_own_form(Link *link, Id type)
{
    return dynamic_has_private_tangent(link, ir_innermost_element(link->pool, type));
}

// The index in a struct's declared differential of the derivative of a field, or -1. An array's
// elements keep their places.
static int32_t declared_index(Link *link, Id type, uint32_t index, Id differential)
{
    Pool *pool = link->pool;
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return (int32_t)index;
    Id members =
        symbols_decl_of(link->symbols, ir_record(pool, type)->source, PART_MEMBERS)->members;
    Id name = symbols_derivative_member(link->symbols, ir_operand(pool, members, index));
    int32_t found = (int32_t)ir_element_count(pool, differential) - 1;
    while (found >= 0 && ir_record_field(pool, differential, (uint32_t)found)->name != name)
        found--;
    return found;
}

// What a declared differential has for one element of the primal, or 0.
static Value declared_part(Link *link, IrBuilder *builder, Id type, uint32_t index,
                           Value differential)
{
    const Box *box = box_of(link, type);
    for (uint32_t i = 0; box && i < box->alternatives.count; i++) {
        const Alternative *alternative = &box->alternatives.items[i];
        if (alternative->field == index)
            return unwrap_value(link, builder, differential,
                                differential_of(link, alternative->source));
    }
    int32_t field =
        box ? -1 : declared_index(link, type, index, ir_value_type(builder, differential));
    return field < 0 ? 0 : ir_emit_element(builder, differential, (uint32_t)field);
}

static Value to_tangent(Link *link, IrBuilder *builder, Id type, Value differential)
{
    Pool *pool = link->pool;
    Id tangent_type = autodiff_tangent(link->autodiff, type)->type;
    if (!has_own_form(link, type))
        return coerce_value(link, builder, differential, tangent_type);
    Value tangent = autodiff_zero(link->autodiff, builder, type);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        Value index = autodiff_tangent_index(link->autodiff, type, ir_int(pool, i));
        Value part = index ? declared_part(link, builder, type, i, differential) : 0;
        if (part)
            tangent = IR_EMIT(builder, IR_INSERT, tangent_type, tangent, index,
                              to_tangent(link, builder, ir_element_type(pool, type, i), part));
    }
    return tangent;
}

static Value from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent, Id declared);

// 0 if that element has no derivative.
static Value part_from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent,
                               uint32_t position, Id declared)
{
    Value index = autodiff_tangent_index(link->autodiff, ir_value_type(builder, primal),
                                         ir_int(link->pool, position));
    return index ? from_tangent(link, builder, ir_emit_element(builder, primal, position),
                                ir_emit_extract(builder, tangent, index), declared)
                 : 0;
}

static Value box_from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent,
                              Value whole)
{
    VEC_FOR_EACH (alternative, &box_of(link, ir_value_type(builder, primal))->alternatives) {
        Id source = differential_of(link, alternative->source);
        Value part = alternative->field == PACKED
                         ? 0
                         : part_from_tangent(link, builder, primal, tangent, alternative->field,
                                             link_concrete(link, source));
        if (!part)
            continue;
        part = wrap_value(link, builder, source, part);
        Id type =
            join_types(link, IDS(ir_value_type(builder, whole), ir_value_type(builder, part)));
        part = coerce_value(link, builder, part, type);
        whole = coerce_value(link, builder, whole, type);
        whole = IR_EMIT(builder, IR_SELECT, type,
                        test_value(link, builder, primal, alternative->source), part, whole);
    }
    return whole;
}

// The result is shaped like `declared`, with the boxes that it needs.
static Value from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent, Id declared)
{
    Pool *pool = link->pool;
    Id type = ir_value_type(builder, primal);
    Value blank = ir_zero(pool, emptied(link, declared));
    if (!tangent || !has_own_form(link, type))
        return tangent ? tangent : blank;
    if (box_of(link, type))
        return box_from_tangent(link, builder, primal, tangent, blank);
    uint32_t count = (uint32_t)ir_element_count(pool, declared);
    Value *parts = ARENA_ARRAY(builder->arena, Value, count + 1);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        int32_t field = declared_index(link, type, i, declared);
        if (field >= 0)
            parts[field] = part_from_tangent(link, builder, primal, tangent, i,
                                             ir_element_type(pool, declared, (uint32_t)field));
    }
    for (uint32_t i = 0; i < count; i++)
        parts[i] = parts[i] ? parts[i] : ir_emit_element(builder, blank, i);
    return dynamic_construct(link, builder, declared, (Ids){parts, count});
}

// A value whose types have no derivative is passed without one.
static Value pass_pair(Link *link, IrBuilder *builder, const Slot *slot, const Slot *wanted,
                       Value given)
{
    if (ir_kind(link->pool, ir_value_type(builder, given)) == TYPE_ADDRESS)
        given = ir_emit_load(builder, given);
    Value value = ir_emit_element(builder, given, PAIR_PRIMAL);
    if (slot->role)
        value = IR_EMIT(builder, IR_CONSTRUCT, wanted->type, value,
                        to_tangent(link, builder, slot->type,
                                   ir_emit_element(builder, given, PAIR_DIFFERENTIAL)));
    return slot_is_address(wanted) ? ir_emit_temporary(builder, value) : value;
}

static Value declared_pair(Link *link, IrBuilder *builder, const Slot *slot, Value given,
                           Id declared)
{
    Value primal = slot->role ? ir_emit_element(builder, given, PAIR_PRIMAL) : given;
    Value tangent = slot->role ? ir_emit_element(builder, given, PAIR_DIFFERENTIAL) : 0;
    Value differential = from_tangent(link, builder, primal, tangent,
                                      ir_element_type(link->pool, declared, PAIR_DIFFERENTIAL));
    return dynamic_construct(link, builder, declared, IDS(primal, differential));
}

static void write_pair_back(Link *link, IrBuilder *builder, const Slot *slot, Value passed,
                            Value address)
{
    Id type = ir_pointee(link->pool, ir_value_type(builder, address));
    Value pair = declared_pair(link, builder, slot,
                               slot->role ? ir_emit_load(builder, passed) : passed, type);
    ir_emit_store(builder, address, coerce_value(link, builder, pair, type));
}

// Returns the result.
static Value call_derivative(Link *link, IrBuilder *builder, const Routine *derivative,
                             Id signature, Id function)
{
    Pool *pool = link->pool;
    const Routine *primal = derivative->primal;
    bool is_backward = derivative->kind == DERIVATIVE_BACKWARD;
    Ids fields = ir_items(pool, signature);
    WordVec passed = {0};
    const Slot **paired = ARENA_ARRAY(builder->arena, const Slot *, fields.count);
    for (uint32_t i = 0; i < primal->parameter_count; i++) {
        const Slot *slot = &primal->parameters[i];
        Value value = IR_LOCAL | passed.count;
        if (is_backward && symbols_is_only_output(slot->modifiers) && !slot->role)
            continue;
        if (autodiff_has_boxed_differential(link, ir_field(pool, fields.items[i + 1]))) {
            value = pass_pair(link, builder, slot, &derivative->parameters[passed.count], value);
            paired[passed.count] = slot;
        }
        VEC_PUSH(builder->arena, &passed, value);
    }
    Value seed = IR_LOCAL | passed.count;
    if (passed.count < derivative->parameter_count)
        VEC_PUSH(builder->arena, &passed, to_tangent(link, builder, primal->result.type, seed));
    Value result = link_emit_call(link, builder, function, IDS_OF(passed));
    for (uint32_t i = 0; is_backward && i < passed.count; i++) {
        if (paired[i])
            write_pair_back(link, builder, paired[i], passed.items[i], IR_LOCAL | i);
    }
    const IrField *returned = ir_field(pool, fields.items[0]);
    if (is_backward || !autodiff_has_boxed_differential(link, returned))
        return result;
    return declared_pair(
        link, builder, &primal->result, result,
        link_concrete(link, symbols_pair_type(link->symbols, returned->type, ROLE_VALUE)));
}

Id autodiff_adapt_to_boxes(Link *link, Routine *derivative, Id signature, Ids types, Location use)
{
    Pool *pool = link->pool;
    Id function = autodiff_linked(link->autodiff, derivative, use);
    ArenaMark mark = arena_mark(&pool->scratch);
    IrBuilder builder;
    autodiff_start_builder(&builder, pool, 16);
    builder.location = use;
    IR_FOR_EACH (type, types)
        ir_emit_bare(&builder, IR_PARAMETER, type);
    Value result = call_derivative(link, &builder, derivative, signature, function);
    ir_emit(&builder, IR_RETURN, 0, (Ids){&result, result != 0});
    Id adapter =
        ir_new_function(pool, ir_function(pool, function)->name,
                        result ? ir_value_type(&builder, result) : ir_basic_type(pool, TYPE_VOID));
    ir_function(pool, adapter)->must_inline = true;
    link_finish_function(link, adapter, builder.body);
    arena_release(&pool->scratch, mark);
    return adapter;
}
