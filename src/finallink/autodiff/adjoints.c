// The backward mode. After the primal code has run, it goes through the regions from last to first
// and hands the adjoint of each active instruction on to its operands.
#include "finallink/autodiff/backward.h"

static Value primal_of(void *context, Value value)
{
    return tape_restore(&((Backward *)context)->tape, value);
}

static Id type_of(const Backward *backward, Value value)
{
    return activity_type(&backward->activity, value);
}

Value backward_zero(Backward *backward, Id type)
{
    return autodiff_zero(backward->autodiff, &backward->builder, type);
}

// 0 if the element has no derivative.
static Value tangent_index(Backward *backward, Id aggregate, Value index)
{
    Value mapped = autodiff_tangent_index(backward->autodiff, aggregate, index);
    return primal_of(backward, mapped);
}

static void accumulate(Backward *backward, Value address, Id type, Value added)
{
    IrBuilder *builder = &backward->builder;
    ir_emit_store(
        builder, address,
        autodiff_add(backward->autodiff, builder, type, ir_emit_load(builder, address), added));
}

Value backward_adjoint_variable(Backward *backward, Value value)
{
    backward->adjoints[ir_index(value)].is_variable_used = true;
    return backward->adjoints[ir_index(value)].variable;
}

void backward_add_adjoint(Backward *backward, Value value, Value added)
{
    if (!activity_has(&backward->activity, value))
        return;
    const uint32_t *regions = backward->tape.regions;
    Adjoint *adjoint = &backward->adjoints[ir_index(value)];
    Id type = type_of(backward, value);
    if (regions[ir_index(value)] != regions[backward->rule.index])
        accumulate(backward, backward_adjoint_variable(backward, value), type, added);
    else
        adjoint->sum = adjoint->sum ? autodiff_add(backward->autodiff, &backward->builder, type,
                                                   adjoint->sum, added)
                                    : added;
}

Value backward_total_adjoint(Backward *backward, uint32_t index)
{
    const Adjoint *adjoint = &backward->adjoints[index];
    if (!adjoint->is_variable_used)
        return adjoint->sum;
    Value rest = ir_emit_load(&backward->builder, adjoint->variable);
    return adjoint->sum ? autodiff_add(backward->autodiff, &backward->builder,
                                       type_of(backward, IR_LOCAL | index), adjoint->sum, rest)
                        : rest;
}

// Where the adjoint of an active address is, or that of a part of an active value.
static Value adjoint_place(Backward *backward, Value value)
{
    const IrBody *body = &backward->activity.body;
    IrOp op = ir_op_of(body, value);
    if (op != IR_MEMBER && op != IR_EXTRACT)
        return backward_adjoint_variable(backward, value);
    Ids operands = ir_operands(body, ir_index(value));
    Id aggregate = type_of(backward, operands.items[0]);
    aggregate = op == IR_MEMBER ? ir_pointee(backward->pool, aggregate) : aggregate;
    Value whole = adjoint_place(backward, operands.items[0]);
    return ir_emit_member(&backward->builder, whole,
                          tangent_index(backward, aggregate, operands.items[1]));
}

// The adjoint of what is written to an address. What was there before no longer counts.
static Value take_adjoint(Backward *backward, Value address)
{
    Value zero = backward_zero(backward, ir_pointee(backward->pool, type_of(backward, address)));
    if (!activity_has(&backward->activity, address))
        return zero;
    Value place = adjoint_place(backward, address);
    Value adjoint = ir_emit_load(&backward->builder, place);
    ir_emit_store(&backward->builder, place, zero);
    return adjoint;
}

static void add_at(Backward *backward, Value address, Id type, Value added)
{
    if (activity_has(&backward->activity, address))
        accumulate(backward, adjoint_place(backward, address), type, added);
}

// `entry` is the argument's value when the call began, or the companion of a pointer.
static Value pass_argument(Backward *backward, const Slot *slot, const Slot *wanted, Value argument,
                           Value entry)
{
    IrBuilder *builder = &backward->builder;
    const IrBody *body = &backward->activity.body;
    bool is_plain = wanted->type == slot->type;
    if (is_plain && wanted->modifiers & MODIFIER_REF &&
        ir_op_of(body, ir_address_root(body, argument)) != IR_VARIABLE)
        return primal_of(backward, argument);
    Value value = primal_of(backward, entry);
    Value differential = value;
    if (slot->role == ROLE_POINTER) {
        value = primal_of(backward, argument);
        value = slot_is_address(slot) ? ir_emit_load(builder, value) : value;
    }
    if (!is_plain) {
        if (slot->role != ROLE_POINTER)
            differential = slot_is_written(slot) ? take_adjoint(backward, argument)
                                                 : backward_zero(backward, slot->type);
        value = autodiff_make_pair(backward->autodiff, builder, wanted->type, value, differential);
    }
    return slot_is_address(wanted) ? ir_emit_temporary(builder, value) : value;
}

static void call_derivative(Backward *backward, Routine *callee, Ids arguments)
{
    IrBuilder *builder = &backward->builder;
    const Halves *halves = callee->runs_once ? autodiff_halves(backward->autodiff, callee) : NULL;
    const Routine *derivative =
        halves ? halves->retracer
               : autodiff_derivative(backward->autodiff, callee, DERIVATIVE_BACKWARD);
    bool has_context = halves && halves->context;
    uint32_t count = callee->parameter_count;
    Value *pairs = ARENA_ARRAY(builder->arena, Value, count + 1);
    WordVec passed = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Slot *slot = &callee->parameters[i];
        const Slot *wanted = &derivative->parameters[passed.count];
        Value argument = arguments.items[i];
        if (!symbols_is_only_output(slot->modifiers)) {
            VEC_PUSH(builder->arena, &passed,
                     pass_argument(backward, slot, wanted, argument, arguments.items[count + i]));
            pairs[i] =
                wanted->type != slot->type && slot_is_written(wanted) ? VEC_LAST(&passed) : 0;
        } else if (slot->role == ROLE_VALUE) {
            VEC_PUSH(builder->arena, &passed, take_adjoint(backward, argument));
        } else if (activity_has(&backward->activity, argument)) {
            take_adjoint(backward, argument);
        }
    }
    if (passed.count + has_context < derivative->parameter_count) {
        Value seed = backward_total_adjoint(backward, backward->rule.index);
        VEC_PUSH(builder->arena, &passed,
                 seed ? seed : backward_zero(backward, callee->result.type));
    }
    if (has_context)
        VEC_PUSH(builder->arena, &passed,
                 tape_restore_context(&backward->tape, backward->rule.index));
    autodiff_emit_call(builder, derivative, derivative->stub, IDS_OF(passed));
    for (uint32_t i = 0; i < count; i++) {
        if (!pairs[i])
            continue;
        Value added = autodiff_pair_part(backward->autodiff, builder, callee->parameters[i].type,
                                         ir_emit_load(builder, pairs[i]), PAIR_DIFFERENTIAL);
        if (slot_is_address(&callee->parameters[i]))
            add_at(backward, arguments.items[i], callee->parameters[i].type, added);
        else
            backward_add_adjoint(backward, arguments.items[i], added);
    }
}

static void reverse_call(Backward *backward, Routine *callee, Ids arguments)
{
    if (backward->activity.is_active[backward->rule.index]) {
        call_derivative(backward, callee, arguments);
        return;
    }
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        if (symbols_is_only_output(callee->parameters[i].modifiers) &&
            activity_has(&backward->activity, arguments.items[i]))
            take_adjoint(backward, arguments.items[i]);
    }
}

static void reverse_insert(Backward *backward, Id type, Ids operands, Value seed)
{
    IrBuilder *builder = &backward->builder;
    Value index = tangent_index(backward, type, operands.items[1]);
    if (index) {
        backward_add_adjoint(backward, operands.items[2], ir_emit_extract(builder, seed, index));
        seed = IR_EMIT(builder, IR_INSERT, ir_value_type(builder, seed), seed, index,
                       backward_zero(backward, type_of(backward, operands.items[2])));
    }
    backward_add_adjoint(backward, operands.items[0], seed);
}

// What the adjoint of an instruction adds to that of one operand, or 0.
static Value operand_adjoint(Backward *backward, const Instruction *instruction, Ids operands,
                             uint32_t operand, Value seed)
{
    IrBuilder *builder = &backward->builder;
    if (instruction->op == IR_CONSTRUCT) {
        Value index = tangent_index(backward, instruction->type, ir_int(backward->pool, operand));
        return index ? ir_emit_extract(builder, seed, index) : 0;
    }
    if (instruction->op == IR_DETACH)
        return operand ? seed : 0;
    if (instruction->op != IR_SELECT)
        return autodiff_apply_rule(&backward->rule, operand, seed, true);
    Value zero = backward_zero(backward, instruction->type);
    return IR_EMIT(builder, IR_SELECT, ir_value_type(builder, seed),
                   primal_of(backward, operands.items[0]), operand == 1 ? seed : zero,
                   operand == 1 ? zero : seed);
}

static void reverse_value(Backward *backward, uint32_t index, Value seed)
{
    IrBuilder *builder = &backward->builder;
    const Instruction *instruction = &backward->activity.body.instructions[index];
    Ids operands = ir_operands(&backward->activity.body, index);
    switch (instruction->op) {
    case IR_LOAD:
        add_at(backward, operands.items[0], instruction->type, seed);
        break;
    case IR_EXTRACT:
        add_at(backward, IR_LOCAL | index, instruction->type, seed);
        break;
    case IR_INSERT:
        reverse_insert(backward, instruction->type, operands, seed);
        break;
    case IR_SWIZZLE:
        for (uint32_t i = 1; i < operands.count; i++) {
            Value place = ir_emit_member(builder, adjoint_place(backward, operands.items[0]),
                                         operands.items[i]);
            accumulate(backward, place, ir_scalar_of(backward->pool, instruction->type),
                       ir_emit_element(builder, seed, i - 1));
        }
        break;
    default:
        for (uint32_t i = 0; i < operands.count; i++) {
            Value added = activity_has(&backward->activity, operands.items[i])
                              ? operand_adjoint(backward, instruction, operands, i, seed)
                              : 0;
            if (added)
                backward_add_adjoint(backward, operands.items[i], added);
        }
    }
}

static void reverse_region(Backward *backward, uint32_t from, uint32_t to);

static void reverse_construct(Backward *backward, uint32_t opener)
{
    IrBuilder *builder = &backward->builder;
    const IrBody *body = &backward->activity.body;
    uint32_t divider = backward->tape.ends[opener];
    if (body->instructions[opener].op == IR_LOOP) {
        tape_open_reverse_loop(&backward->tape, opener);
        reverse_region(backward, opener + 1, divider);
    } else {
        IR_EMIT(builder, IR_IF, 0, primal_of(backward, ir_operands(body, opener).items[0]));
        reverse_region(backward, opener + 1, divider);
        ir_emit_bare(builder, IR_ELSE, 0);
        reverse_region(backward, divider + 1, backward->tape.ends[divider]);
    }
    ir_emit_bare(builder, IR_END, 0);
}

static void reverse_instruction(Backward *backward, uint32_t index)
{
    const IrBody *body = &backward->activity.body;
    IrOp op = body->instructions[index].op;
    Ids operands = ir_operands(body, index);
    Routine *callee = op == IR_CALL ? autodiff_callee(backward->autodiff, operands.items[0]) : NULL;
    backward->rule.index = index;
    backward->builder.location = body->locations[index];
    if (ir_op_opens_construct(op)) {
        reverse_construct(backward, index);
    } else if (callee) {
        reverse_call(backward, callee, ids_from(operands, 1));
    } else if (op == IR_STORE) {
        backward_add_adjoint(backward, operands.items[1],
                             take_adjoint(backward, operands.items[0]));
    } else if (!ir_op_is(op, OP_PURE) && op != IR_LOAD && op != IR_DETACH && op != IR_NON_UNIFORM) {
        autodiff_apply_rule(&backward->rule, 0, 0, true);
    } else {
        Value seed = backward_total_adjoint(backward, index);
        if (seed)
            reverse_value(backward, index, seed);
    }
}

WordVec backward_open_region(Backward *backward, uint32_t from, uint32_t to)
{
    const IrBody *body = &backward->activity.body;
    WordVec steps = {0};
    for (uint32_t i = from; i < to; i++) {
        const Instruction *instruction = &body->instructions[i];
        Adjoint *adjoint = &backward->adjoints[i];
        bool is_variable = backward->activity.roots[i] == i + 1;
        if (backward->activity.is_active[i] && (is_variable || adjoint->needs_variable)) {
            Id type =
                is_variable ? ir_pointee(backward->pool, instruction->type) : instruction->type;
            adjoint->variable =
                ir_emit_temporary(&backward->builder, backward_zero(backward, type));
        }
        uint32_t last = ir_op_opens_construct(instruction->op)
                            ? autodiff_construct_end(body, backward->tape.ends, i)
                            : i;
        if (backward->work_before[last + 1] > backward->work_before[i])
            VEC_PUSH(backward->builder.arena, &steps, i);
        i = last;
    }
    return steps;
}

void backward_reverse_steps(Backward *backward, WordVec steps)
{
    uint32_t restored_count = backward->tape.restored_order.count;
    ir_descend(backward->pool, backward->builder.location);
    while (steps.count)
        reverse_instruction(backward, steps.items[--steps.count]);
    ir_ascend(backward->pool);
    tape_forget(&backward->tape, restored_count);
}

static void reverse_region(Backward *backward, uint32_t from, uint32_t to)
{
    backward_reverse_steps(backward, backward_open_region(backward, from, to));
}

static void survey(Backward *backward)
{
    const Activity *activity = &backward->activity;
    const IrBody *body = &activity->body;
    const uint32_t *regions = backward->tape.regions;
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        bool has_work = activity->is_active[i] && !activity->roots[i] && op != IR_PARAMETER;
        IR_FOR_EACH (operand, ir_operands(body, i)) {
            if (!activity_has(activity, operand))
                continue;
            uint32_t index = ir_index(operand);
            has_work |= op == IR_CALL && activity->roots[index];
            backward->adjoints[index].needs_variable |=
                !activity->roots[index] &&
                autodiff_tangent(backward->autodiff, type_of(backward, operand))->role ==
                    ROLE_VALUE &&
                (regions[index] != regions[i] || op == IR_EXTRACT || op == IR_SWIZZLE);
        }
        backward->work_before[i + 1] = backward->work_before[i] + has_work;
    }
}

Backward *backward_open(Autodiff *autodiff, Routine *primal, bool is_split)
{
    Pool *pool = autodiff->pool;
    IrBody body = autodiff_flatten(pool, autodiff_prepare(autodiff, primal, DERIVATIVE_BACKWARD));
    Backward *backward = ARENA_NEW(&pool->scratch, Backward);
    backward->autodiff = autodiff;
    backward->pool = pool;
    backward->activity = autodiff_find_activity(autodiff, primal, body, DERIVATIVE_BACKWARD);
    backward->adjoints = ARENA_ARRAY(&pool->scratch, Adjoint, body.count);
    backward->work_before = ARENA_ARRAY(&pool->scratch, uint32_t, body.count + 1);
    backward->rule = (Rule){&backward->activity, &backward->builder, primal_of, backward, 0};
    tape_open(&backward->tape, autodiff, body, is_split);
    survey(backward);
    return backward;
}
