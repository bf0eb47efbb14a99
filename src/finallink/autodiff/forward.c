// The forward mode: copies a body, and computes beside each active value its tangent.
#include "finallink/autodiff/autodiff.h"

typedef struct Forward {
    Autodiff *autodiff;
    Activity activity;
    IrBuilder builder;
    IrCopier copier;
    Value *tangents; // of values and of addresses; 0 where there is none
    Rule rule;
} Forward;

static Value primal_of(void *context, Value value)
{
    const Forward *forward = context;
    return ir_is_local(value) ? forward->copier.values[ir_index(value)] : value;
}

static Value known_tangent(const Forward *forward, Value value)
{
    return ir_is_local(value) ? forward->tangents[ir_index(value)] : 0;
}

static Value tangent_of(Forward *forward, Value value)
{
    Value known = known_tangent(forward, value);
    return known ? known
                 : autodiff_zero(forward->autodiff, &forward->builder,
                                 activity_type(&forward->activity, value));
}

static Value tangent_index(Forward *forward, Id aggregate, Value index)
{
    return autodiff_tangent_index(forward->autodiff, aggregate, primal_of(forward, index));
}

// Gives `pair` as it is if it is of the slot's own type, and so has no derivative.
static void take_apart(Forward *forward, uint32_t index, Id type, Value pair)
{
    Autodiff *autodiff = forward->autodiff;
    IrBuilder *builder = &forward->builder;
    bool is_pair = pair && ir_value_type(builder, pair) != type;
    forward->copier.values[index] =
        is_pair ? autodiff_pair_part(autodiff, builder, type, pair, PAIR_PRIMAL) : pair;
    forward->tangents[index] =
        is_pair ? autodiff_pair_part(autodiff, builder, type, pair, PAIR_DIFFERENTIAL) : 0;
}

static void clear_tangent(Forward *forward, Value address, Id type)
{
    if (known_tangent(forward, address))
        ir_emit_store(&forward->builder, known_tangent(forward, address),
                      autodiff_zero(forward->autodiff, &forward->builder, type));
}

// `tangent` is 0 if that of the argument is wanted.
static Value pair_argument(Forward *forward, const Slot *slot, Id pair, Value argument,
                           Value tangent)
{
    IrBuilder *builder = &forward->builder;
    if (symbols_is_only_output(slot->modifiers))
        return ir_emit_variable(builder, pair);
    Value primal = primal_of(forward, argument);
    Value known = known_tangent(forward, argument);
    if (!tangent && known)
        tangent = slot_is_address(slot) ? ir_emit_load(builder, known) : known;
    if (!tangent)
        tangent = autodiff_zero(forward->autodiff, builder, slot->type);
    Value value =
        autodiff_make_pair(forward->autodiff, builder, pair,
                           slot_is_address(slot) ? ir_emit_load(builder, primal) : primal, tangent);
    return slot_is_address(slot) ? ir_emit_temporary(builder, value) : value;
}

static void differentiate_call(Forward *forward, Routine *callee, Ids arguments)
{
    IrBuilder *builder = &forward->builder;
    uint32_t index = forward->copier.index;
    const Routine *called = forward->activity.is_active[index]
                                ? autodiff_derivative(forward->autodiff, callee, DERIVATIVE_FORWARD)
                                : callee;
    Ids companions = ids_from(forward->copier.operands, 1 + callee->parameter_count);
    arguments.count = callee->parameter_count;
    Value *passed = ARENA_ARRAY(builder->arena, Value, arguments.count + 1);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Slot *slot = &callee->parameters[i];
        Id type = called->parameters[i].type;
        Value companion = slot->role == ROLE_POINTER && companions.count ? companions.items[i] : 0;
        passed[i] = type == slot->type
                        ? primal_of(forward, arguments.items[i])
                        : pair_argument(forward, slot, type, arguments.items[i], companion);
    }
    Id stub = called == callee ? forward->copier.operands.items[0] : called->stub;
    Value result = autodiff_emit_call(builder, called, stub, (Ids){passed, arguments.count});
    take_apart(forward, index, callee->result.type, result);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Slot *slot = &callee->parameters[i];
        Value argument = arguments.items[i];
        if (called->parameters[i].type == slot->type) {
            if (symbols_is_only_output(slot->modifiers))
                clear_tangent(forward, argument, slot->type);
        } else if (slot_is_written(slot)) {
            Value pair = ir_emit_load(builder, passed[i]);
            ir_emit_store(
                builder, primal_of(forward, argument),
                autodiff_pair_part(forward->autodiff, builder, slot->type, pair, PAIR_PRIMAL));
            if (known_tangent(forward, argument))
                ir_emit_store(builder, known_tangent(forward, argument),
                              autodiff_pair_part(forward->autodiff, builder, slot->type, pair,
                                                 PAIR_DIFFERENTIAL));
        }
    }
}

static Value construct_tangent(Forward *forward, Id type, Ids operands)
{
    Pool *pool = forward->autodiff->pool;
    IrBuilder *builder = &forward->builder;
    Id tangent_type = autodiff_tangent(forward->autodiff, type)->type;
    Value zero = autodiff_zero(forward->autodiff, builder, type);
    uint32_t count = (uint32_t)ir_element_count(pool, tangent_type);
    Value *elements = ARENA_ARRAY(builder->arena, Value, count);
    for (uint32_t i = 0; i < operands.count; i++) {
        Value index = autodiff_tangent_index(forward->autodiff, type, ir_int(pool, i));
        if (index)
            elements[ir_integer_value(pool, index)] = known_tangent(forward, operands.items[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        elements[i] = elements[i] ? elements[i] : ir_emit_element(builder, zero, i);
    return ir_emit(builder, IR_CONSTRUCT, tangent_type, (Ids){elements, count});
}

static Value sum_of_rules(Forward *forward, Ids operands)
{
    Value sum = 0;
    for (uint32_t i = 0; i < operands.count; i++) {
        Value seed = known_tangent(forward, operands.items[i]);
        Value part = seed ? autodiff_apply_rule(&forward->rule, i, seed, false) : 0;
        sum = sum && part ? IR_EMIT(&forward->builder, IR_ADD, forward->copier.type, sum, part)
                          : sum | part;
    }
    return sum;
}

// `operands` are those of the source.
static Value differentiate(Forward *forward, Ids operands)
{
    Autodiff *autodiff = forward->autodiff;
    IrBuilder *builder = &forward->builder;
    IrCopier *copier = &forward->copier;
    Id type = autodiff_tangent(autodiff, copier->type)->type;
    if (copier->op == IR_VARIABLE)
        return ir_emit_temporary(
            builder, autodiff_zero(autodiff, builder, ir_pointee(autodiff->pool, copier->type)));
    Value first = operands.items[0];
    Id first_type = activity_type(&forward->activity, first);
    switch (copier->op) {
    case IR_MEMBER:
        return ir_emit_member(
            builder, known_tangent(forward, first),
            tangent_index(forward, ir_pointee(autodiff->pool, first_type), operands.items[1]));
    case IR_LOAD:
        return ir_emit_load(builder, known_tangent(forward, first));
    case IR_STORE:
        ir_emit_store(builder, known_tangent(forward, first),
                      tangent_of(forward, operands.items[1]));
        return 0;
    case IR_CONSTRUCT:
        return construct_tangent(forward, copier->type, operands);
    case IR_EXTRACT:
        return ir_emit_extract(builder, tangent_of(forward, first),
                               tangent_index(forward, first_type, operands.items[1]));
    case IR_INSERT: {
        Value index = tangent_index(forward, first_type, operands.items[1]);
        Value whole = tangent_of(forward, first);
        return index ? IR_EMIT(builder, IR_INSERT, type, whole, index,
                               tangent_of(forward, operands.items[2]))
                     : whole;
    }
    case IR_SWIZZLE:
        copier->buffer.items[0] = tangent_of(forward, first);
        return ir_emit(builder, IR_SWIZZLE, type, copier->operands);
    case IR_SELECT: {
        Value if_true = tangent_of(forward, operands.items[1]);
        return IR_EMIT(builder, IR_SELECT, type, primal_of(forward, first), if_true,
                       tangent_of(forward, operands.items[2]));
    }
    case IR_DETACH:
        return known_tangent(forward, operands.items[1]);
    default:
        return sum_of_rules(forward, operands);
    }
}

// A pack of pairs has no one place for its primals, so the code works on copies.
static bool is_written_pack(const Forward *forward, const Slot *slot, Value parameter)
{
    const Pool *pool = forward->autodiff->pool;
    return slot->role && slot_is_address(slot) &&
           autodiff_is_pack(pool, ir_pointee(pool, ir_value_type(&forward->builder, parameter)));
}

static void write_packs_back(Forward *forward, const Routine *derivative)
{
    IrBuilder *builder = &forward->builder;
    for (uint32_t i = 0; i < derivative->parameter_count; i++) {
        const Slot *slot = &derivative->primal->parameters[i];
        if (!is_written_pack(forward, slot, IR_LOCAL | i))
            continue;
        Value primal = ir_emit_load(builder, forward->copier.values[i]);
        ir_emit_store(builder, IR_LOCAL | i,
                      autodiff_make_pair(forward->autodiff, builder, derivative->parameters[i].type,
                                         primal, ir_emit_load(builder, forward->tangents[i])));
    }
}

static void enter_parameter(Forward *forward, const Slot *slot, Value parameter,
                            uint32_t *next_companion)
{
    Pool *pool = forward->autodiff->pool;
    IrBuilder *builder = &forward->builder;
    uint32_t index = ir_index(parameter);
    if (!slot_is_address(slot)) {
        take_apart(forward, index, slot->type, parameter);
    } else if (is_written_pack(forward, slot, parameter)) {
        take_apart(forward, index, slot->type, ir_emit_load(builder, parameter));
        forward->copier.values[index] = ir_emit_temporary(builder, forward->copier.values[index]);
        forward->tangents[index] = ir_emit_temporary(builder, forward->tangents[index]);
        if (symbols_is_only_output(slot->modifiers))
            clear_tangent(forward, parameter, slot->type);
    } else if (slot->role) {
        forward->copier.values[index] =
            ir_emit_member(builder, parameter, ir_int(pool, PAIR_PRIMAL));
        forward->tangents[index] =
            ir_emit_member(builder, parameter, ir_int(pool, PAIR_DIFFERENTIAL));
        if (symbols_is_only_output(slot->modifiers))
            clear_tangent(forward, parameter, slot->type);
    } else {
        forward->copier.values[index] = parameter;
        if (forward->activity.is_active[index])
            forward->tangents[index] =
                ir_emit_temporary(builder, autodiff_zero(forward->autodiff, builder, slot->type));
    }
    if (slot->role == ROLE_POINTER) {
        Value companion = forward->tangents[index];
        forward->copier.values[(*next_companion)++] =
            slot_is_address(slot) ? ir_emit_load(builder, companion) : companion;
        forward->tangents[index] = 0;
    }
}

static void copy_instruction(Forward *forward, const Routine *derivative)
{
    IrCopier *copier = &forward->copier;
    IrBuilder *builder = &forward->builder;
    Ids operands = ir_operands(&copier->source, copier->index);
    Routine *callee =
        copier->op == IR_CALL ? autodiff_callee(forward->autodiff, operands.items[0]) : NULL;
    forward->rule.index = copier->index;
    if (copier->op == IR_RETURN)
        write_packs_back(forward, derivative);
    if (callee) {
        differentiate_call(forward, callee, ids_from(operands, 1));
    } else if (copier->op == IR_RETURN && derivative->primal->result.role) {
        Value pair = pair_argument(forward, &derivative->primal->result, derivative->result.type,
                                   *operands.items, 0);
        IR_EMIT(builder, IR_RETURN, 0, pair);
    } else if (copier->op != IR_PARAMETER) {
        ir_copier_keep(copier);
        if (forward->activity.is_active[copier->index])
            forward->tangents[copier->index] = differentiate(forward, operands);
    }
}

IrBody autodiff_forward(Autodiff *autodiff, const Routine *derivative)
{
    Arena *arena = &autodiff->pool->scratch;
    Routine *primal = derivative->primal;
    IrBody body = autodiff_prepare(autodiff, primal, DERIVATIVE_FORWARD);
    Forward *forward = ARENA_NEW(arena, Forward);
    IrBuilder *builder = &forward->builder;
    if (primal->result.role == ROLE_POINTER)
        ir_fatal(autodiff->pool, autodiff->link->location, E_NOT_DIFFERENTIABLE,
                 "'%s' returns a differentiable pointer, so it has no derivative",
                 ir_describe(autodiff->pool, primal->reference));
    uint32_t next_companion = primal->parameter_count;
    forward->autodiff = autodiff;
    forward->activity = autodiff_find_activity(autodiff, primal, body, DERIVATIVE_FORWARD);
    forward->tangents = ARENA_ARRAY(arena, Value, body.count);
    forward->rule = (Rule){&forward->activity, builder, primal_of, forward, 0};
    autodiff_start_builder(builder, autodiff->pool, body.count * 2);
    ir_copier_start(&forward->copier, builder, &body);
    const Value *parameters = autodiff_emit_parameters(builder, derivative);
    for (uint32_t i = 0; i < primal->parameter_count; i++)
        enter_parameter(forward, &primal->parameters[i], parameters[i], &next_companion);
    while (ir_copier_next(&forward->copier))
        copy_instruction(forward, derivative);
    return builder->body;
}
