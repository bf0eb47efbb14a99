// Gives each value of a differentiable pointer type a companion, which names the place where the
// derivatives are. Companions are ordinary values, so neither mode treats them specially.
#include "finallink/autodiff/autodiff.h"

typedef struct Companions {
    Autodiff *autodiff;
    const Routine *routine;
    IrBuilder builder;
    IrCopier copier;
    Value *values; // of values and of addresses; 0 where there is none
    bool *is_lost; // of a variable: something without a companion is put there
    bool has_lost_more;
    Value orphan; // the first call that is given a pointer without one
} Companions;

// 0 unless the type is a differentiable pointer.
static Id companion_type(const Companions *companions, Id type)
{
    const Tangent *tangent = autodiff_tangent(companions->autodiff, type);
    return tangent->role == ROLE_POINTER ? tangent->type : 0;
}

static Value companion_of(const Companions *companions, Value value)
{
    return ir_is_local(value) ? companions->values[ir_index(value)] : 0;
}

static void lose(Companions *companions, Value address)
{
    if (!companion_of(companions, address))
        return;
    companions->is_lost[ir_index(ir_address_root(&companions->copier.source, address))] = true;
    companions->has_lost_more = true;
}

static Value construct(Companions *companions, Id type, Ids operands)
{
    IrBuilder *builder = &companions->builder;
    uint32_t count = (uint32_t)ir_element_count(builder->pool, type);
    Value *elements = ARENA_ARRAY(builder->arena, Value, count + 1);
    for (uint32_t i = 0; i < operands.count; i++) {
        Value index = autodiff_tangent_index(companions->autodiff, companions->copier.type,
                                             ir_int(builder->pool, i));
        if (index)
            elements[ir_integer_value(builder->pool, index)] =
                companion_of(companions, operands.items[i]);
    }
    Ids all = {elements, count};
    return ids_contain(all, 0) ? 0 : ir_emit(builder, IR_CONSTRUCT, type, all);
}

// For `member`, `extract` and `insert`.
static Value follow_part(Companions *companions, Ids operands)
{
    IrBuilder *builder = &companions->builder;
    const IrCopier *copier = &companions->copier;
    Value whole = companion_of(companions, operands.items[0]);
    if (!whole)
        return 0;
    Id type = ir_value_type(builder, copier->operands.items[0]);
    type = copier->op == IR_MEMBER ? ir_pointee(builder->pool, type) : type;
    Value index = autodiff_tangent_index(companions->autodiff, type, copier->operands.items[1]);
    if (!index)
        return copier->op == IR_INSERT ? whole : 0;
    if (copier->op != IR_INSERT)
        return (copier->op == IR_MEMBER ? ir_emit_member : ir_emit_extract)(builder, whole, index);
    Value part = companion_of(companions, operands.items[2]);
    return part ? IR_EMIT(builder, IR_INSERT, ir_value_type(builder, whole), whole, index, part)
                : 0;
}

// `operands` are those of the source.
static Value follow(Companions *companions, Ids operands)
{
    IrBuilder *builder = &companions->builder;
    const IrCopier *copier = &companions->copier;
    Value first = operands.count ? companion_of(companions, operands.items[0]) : 0;
    Id type = companion_type(companions, copier->op == IR_VARIABLE
                                             ? ir_pointee(builder->pool, copier->type)
                                             : copier->type);
    switch (copier->op) {
    case IR_VARIABLE:
        return type && !companions->is_lost[copier->index] ? ir_emit_variable(builder, type) : 0;
    case IR_LOAD:
        return first ? ir_emit_load(builder, first) : 0;
    case IR_STORE:
        if (first && companion_of(companions, operands.items[1]))
            ir_emit_store(builder, first, companion_of(companions, operands.items[1]));
        else if (ir_is_local(operands.items[1]) ||
                 ir_kind(builder->pool, operands.items[1]) != NODE_UNDEFINED)
            lose(companions, operands.items[0]);
        return 0;
    case IR_CONSTRUCT:
        return type ? construct(companions, type, operands) : 0;
    case IR_MEMBER:
    case IR_EXTRACT:
    case IR_INSERT:
        return follow_part(companions, operands);
    case IR_SELECT: {
        Value if_true = companion_of(companions, operands.items[1]);
        Value if_false = companion_of(companions, operands.items[2]);
        return if_true && if_false
                   ? IR_EMIT(builder, IR_SELECT, type, copier->operands.items[0], if_true, if_false)
                   : 0;
    }
    default:
        return 0;
    }
}

static void pass_companions(Companions *companions, Ids operands)
{
    IrCopier *copier = &companions->copier;
    const Routine *callee = autodiff_callee(companions->autodiff, operands.items[0]);
    bool is_differentiated = callee && operands.items[0] == callee->stub;
    for (uint32_t i = 0; i + 1 < operands.count; i++) {
        const Slot *slot = callee && i < callee->parameter_count ? &callee->parameters[i] : NULL;
        Value argument = operands.items[i + 1];
        Value companion = companion_of(companions, argument);
        if (slot && is_differentiated && slot->role == ROLE_POINTER) {
            if (!companion && !companions->orphan)
                companions->orphan = IR_LOCAL | copier->index;
            if (companion)
                copier->buffer.items[1 + callee->parameter_count + i] =
                    slot_is_address(slot) ? ir_emit_load(&companions->builder, companion)
                                          : companion;
        } else if (slot && symbols_is_only_output(slot->modifiers)) {
            lose(companions, argument);
        }
    }
}

// The forward derivative of a function that gives a pointer gives its companion too.
static void call_for_pointer(Companions *companions, const Routine *callee, Ids arguments)
{
    IrBuilder *builder = &companions->builder;
    IrCopier *copier = &companions->copier;
    const Routine *derivative = callee->modes[DERIVATIVE_FORWARD].custom;
    Value *passed = ARENA_ARRAY(builder->arena, Value, arguments.count + 1);
    bool has_all = true;
    for (uint32_t i = 0; i < arguments.count && has_all; i++) {
        const Slot *slot = &callee->parameters[i];
        Id wanted = derivative->parameters[i].type;
        passed[i] = copier->operands.items[i + 1];
        if (wanted == slot->type)
            continue;
        Value other = slot->role == ROLE_POINTER
                          ? companion_of(companions, arguments.items[i])
                          : autodiff_zero(companions->autodiff, builder, slot->type);
        has_all = other && !slot_is_address(slot);
        passed[i] = has_all ? IR_EMIT(builder, IR_CONSTRUCT, wanted, passed[i], other) : 0;
    }
    if (!has_all) {
        copier->buffer.items[0] = callee->plain_stub;
        ir_copier_keep(copier);
        return;
    }
    Value pair = autodiff_emit_call(builder, derivative, derivative->plain_stub,
                                    (Ids){passed, arguments.count});
    ir_copier_set(copier, ir_emit_element(builder, pair, PAIR_PRIMAL));
    companions->values[copier->index] = ir_emit_element(builder, pair, PAIR_DIFFERENTIAL);
}

static void copy_instruction(Companions *companions)
{
    IrCopier *copier = &companions->copier;
    Ids operands = ir_operands(&copier->source, copier->index);
    const Routine *callee =
        copier->op == IR_CALL ? autodiff_callee(companions->autodiff, operands.items[0]) : NULL;
    if (callee && operands.items[0] == callee->stub && routine_gives_companion(callee)) {
        call_for_pointer(companions, callee, ids_from(operands, 1));
        return;
    }
    if (copier->op == IR_CALL)
        pass_companions(companions, operands);
    ir_copier_keep(copier);
    companions->values[copier->index] = follow(companions, operands);
}

static void copy_parameters(Companions *companions)
{
    const Routine *routine = companions->routine;
    IrBuilder *builder = &companions->builder;
    for (uint32_t i = 0; i < routine->parameter_count && ir_copier_next(&companions->copier); i++)
        ir_copier_keep(&companions->copier);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (routine->parameters[i].role == ROLE_POINTER)
            companions->values[i] = ir_emit_bare(
                builder, IR_PARAMETER, companion_type(companions, routine->parameters[i].type));
    }
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        if (companions->values[i] && slot_is_address(&routine->parameters[i]))
            companions->values[i] =
                companions->is_lost[i] ? 0 : ir_emit_temporary(builder, companions->values[i]);
    }
}

IrBody autodiff_add_companions(Autodiff *autodiff, const Routine *routine, IrBody body)
{
    Pool *pool = autodiff->pool;
    Companions *companions = ARENA_NEW(&pool->scratch, Companions);
    IrCopier *copier = &companions->copier;
    bool *is_lost = ARENA_ARRAY(&pool->scratch, bool, body.count);
    do {
        *companions = (Companions){.autodiff = autodiff,
                                   .routine = routine,
                                   .values = ARENA_ARRAY(&pool->scratch, Value, body.count),
                                   .is_lost = is_lost};
        autodiff_start_builder(&companions->builder, pool, body.count);
        ir_copier_start(copier, &companions->builder, &body);
        for (copy_parameters(companions); ir_copier_next(copier);)
            copy_instruction(companions);
    } while (companions->has_lost_more);
    if (companions->orphan)
        ir_fatal(pool, body.locations[ir_index(companions->orphan)], E_NOT_DIFFERENTIABLE,
                 "this call is given a differentiable pointer that does not come from a parameter, "
                 "so it has no differential; 'no_diff' leaves the call out");
    return companions->builder.body;
}
