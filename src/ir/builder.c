// Appends instructions, and keeps track of open constructs and of where control can get.
#include "ir/builder.h"

#include <assert.h>
#include <string.h>

enum { MAX_INSTRUCTIONS = 1 << 24 };

static void reserve(IrBuilder *builder, uint32_t count)
{
    IrBody *body = &builder->body;
    if (count > MAX_INSTRUCTIONS)
        ir_fatal(builder->pool, builder->location, E_LIMIT,
                 "a function has more than %d instructions", MAX_INSTRUCTIONS);
    uint32_t capacity = builder->capacity;
    body->instructions = arena_grow_array(builder->arena, (void *)body->instructions, &capacity,
                                          count, sizeof(Instruction));
    body->locations = arena_grow_array(builder->arena, (void *)body->locations, &builder->capacity,
                                       count, sizeof(Location));
}

void ir_builder_start(IrBuilder *builder, Pool *pool, Arena *arena, uint32_t expected_count)
{
    *builder = (IrBuilder){.pool = pool, .arena = arena};
    reserve(builder, expected_count + 8);
    VEC_PUSH(arena, &builder->frames, {.op = IR_NOP});
}

static Value append(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    IrBody *body = &builder->body;
    Instruction instruction = {.op = op, .count = operands.count, .type = type};
    if (operands.count <= IR_INLINE_OPERANDS) {
        for (uint32_t i = 0; i < operands.count; i++)
            instruction.operands[i] = operands.items[i];
    } else {
        if (operands.count > IR_MAX_OPERANDS)
            ir_fatal(builder->pool, builder->location, E_LIMIT, "a value has more than %d parts",
                     IR_MAX_OPERANDS);
        VEC_RESERVE(builder->arena, &builder->overflow, operands.count);
        instruction.operands[0] = builder->overflow.count;
        memcpy(builder->overflow.items + builder->overflow.count, operands.items,
               operands.count * sizeof(Value));
        body->overflow = builder->overflow.items;
        body->overflow_count = builder->overflow.count += operands.count;
    }
    if (body->count == builder->capacity)
        reserve(builder, body->count + 1);
    ((Instruction *)body->instructions)[body->count] = instruction;
    ((Location *)body->locations)[body->count] = builder->location;
    return IR_LOCAL | body->count++;
}

// Appends a pure instruction, unless an equal one is visible.
static Value append_numbered(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    uint32_t hash = op + type * 31;
    IR_FOR_EACH (operand, operands)
        hash = (hash ^ operand) * 0x9E3779B1u;
    IrNumbered *known = &builder->numbered[(hash >> 16) % IR_NUMBERED_COUNT];
    if (known->value && known->depth < builder->frames.count &&
        builder->frames.items[known->depth].region == known->region) {
        const Instruction *other = &builder->body.instructions[ir_index(known->value)];
        if (other->op == op && other->type == type && other->count == operands.count &&
            memcmp(ir_operands(&builder->body, ir_index(known->value)).items, operands.items,
                   operands.count * sizeof(Value)) == 0)
            return known->value;
    }
    *known = (IrNumbered){append(builder, op, type, operands), builder->frames.count - 1,
                          VEC_LAST(&builder->frames).region};
    return known->value;
}

static Value open_construct(IrBuilder *builder, IrOp op, Ids operands)
{
    IrFrame frame = {.op = op, .region = ++builder->region_count};
    if (!builder->is_dead) {
        Value head = operands.items[0];
        frame.carried_count = operands.count - 1;
        frame.is_elided = op == IR_IF && ir_is_integer(builder->pool, head);
        frame.takes_else = frame.is_elided && !ir_integer_value(builder->pool, head);
        frame.opener = frame.is_elided ? append(builder, IR_NOP, 0, (Ids){0})
                                       : append(builder, op, 0, operands);
        builder->is_dead = frame.takes_else || op == IR_SWITCH;
    }
    builder->joined = NULL;
    VEC_PUSH(builder->arena, &builder->frames, frame);
    return frame.opener;
}

static void merge(IrBuilder *builder, IrIncoming *incoming, Ids values)
{
    if (!incoming->exit_count++) {
        incoming->values = arena_copy(builder->arena, values.items, values.count * sizeof(Value));
        return;
    }
    for (uint32_t i = 0; i < values.count; i++) {
        if (incoming->values[i] != values.items[i])
            incoming->values[i] = 0;
    }
}

static void jump(IrBuilder *builder, IrOp op, Ids operands)
{
    IrFrame *frame = &VEC_LAST(&builder->frames);
    while (frame->opener != operands.items[0])
        frame--;
    assert(operands.count - 1 == frame->carried_count);
    if (op != IR_REPEAT)
        merge(builder, op == IR_BREAK ? &frame->breaks : &frame->next, ids_from(operands, 1));
    if (!frame->is_elided)
        append(builder, op, 0, operands);
    builder->is_dead = true;
}

static void leave_region(IrBuilder *builder, IrFrame *frame, IrOp exit)
{
    if (!builder->is_dead)
        jump(builder, exit, IDS(frame->opener));
    frame->region = ++builder->region_count;
}

// Values from inside a construct are not visible at its joins, even where all exits agree on one.
static const Value *outer_values(const IrFrame *frame, const IrIncoming *incoming)
{
    for (uint32_t i = 0; incoming->exit_count && i < frame->carried_count; i++) {
        if (incoming->values[i] > frame->opener)
            incoming->values[i] = 0;
    }
    return incoming->values;
}

static void divide_construct(IrBuilder *builder, IrOp op, Ids operands)
{
    IrFrame *frame = &VEC_LAST(&builder->frames);
    if (!frame->opener)
        return;
    leave_region(builder, frame,
                 op == IR_ELSE ? IR_BREAK : (op == IR_CASE ? IR_FALLTHROUGH : IR_CONTINUE));
    frame->is_divided = true;
    if (frame->is_elided) {
        builder->is_dead = !frame->takes_else;
        return;
    }
    if (op == IR_CASE)
        merge(builder, &frame->next,
              ids_from(ir_operands(&builder->body, ir_index(frame->opener)), 1));
    append(builder, op, 0, operands);
    builder->is_dead = op == IR_CONTINUING && !frame->next.exit_count;
    builder->joined = outer_values(frame, &frame->next);
    frame->next = (IrIncoming){0};
}

// Turns a block whose only break is its last instruction into straight code.
static bool dissolve_block(IrBuilder *builder, const IrFrame *frame)
{
    IrBody *body = &builder->body;
    uint32_t last = body->count - 1;
    if (frame->op != IR_BLOCK || frame->breaks.exit_count != 1 ||
        body->instructions[last].op != IR_BREAK ||
        ir_operands(body, last).items[0] != frame->opener)
        return false;
    body->count--;
    ((Instruction *)body->instructions)[ir_index(frame->opener)] = (Instruction){.op = IR_NOP};
    return true;
}

static void close_construct(IrBuilder *builder)
{
    IrFrame *frame = &VEC_LAST(&builder->frames);
    if (frame->opener) {
        if (!frame->is_divided && (frame->op == IR_IF || frame->op == IR_LOOP))
            divide_construct(builder, frame->op == IR_IF ? IR_ELSE : IR_CONTINUING, (Ids){0});
        leave_region(builder, frame, frame->op == IR_LOOP ? IR_REPEAT : IR_BREAK);
        builder->is_dead = !frame->breaks.exit_count;
        if (frame->is_elided || dissolve_block(builder, frame)) {
            builder->joined = frame->breaks.values;
        } else {
            append(builder, IR_END, 0, (Ids){0});
            builder->joined = outer_values(frame, &frame->breaks);
            if (builder->is_dead)
                append(builder, IR_UNREACHABLE, 0, (Ids){0});
        }
    }
    builder->frames.count--;
}

static Value emit_control(IrBuilder *builder, IrOp op, Ids operands)
{
    if (ir_op_opens_construct(op))
        return open_construct(builder, op, operands);
    if (op == IR_END) {
        close_construct(builder);
    } else if (ir_op_is(op, OP_STRUCTURE)) {
        divide_construct(builder, op, operands);
    } else if (!builder->is_dead) {
        if (ir_op_is_jump(op))
            jump(builder, op, operands);
        else
            append(builder, op, 0, operands);
        builder->is_dead = true;
    }
    return 0;
}

Value ir_emit(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    if (ir_op_is(op, OP_STRUCTURE | OP_EXIT))
        return emit_control(builder, op, operands);
    if (builder->is_dead || op == IR_NOP)
        return type ? ir_undefined(builder->pool, type) : 0;
    if (op == IR_RESULT && builder->joined) {
        Value known = builder->joined[ir_integer_value(builder->pool, operands.items[0])];
        if (known)
            return known;
    }
    if (!ir_op_is(op, OP_PURE) || !operands.count)
        return append(builder, op, type, operands);
    Value simpler = ir_simplify(builder, op, type, operands);
    return simpler ? simpler : append_numbered(builder, op, type, operands);
}

Value ir_emit_variable(IrBuilder *builder, Id stored_type)
{
    return ir_emit_bare(builder, IR_VARIABLE, ir_address_type(builder->pool, stored_type));
}

Value ir_emit_temporary(IrBuilder *builder, Value value)
{
    Value variable = ir_emit_variable(builder, ir_value_type(builder, value));
    ir_emit_store(builder, variable, value);
    return variable;
}

Value ir_emit_load(IrBuilder *builder, Value address)
{
    return IR_EMIT(builder, IR_LOAD, ir_pointee(builder->pool, ir_value_type(builder, address)),
                   address);
}

void ir_emit_store(IrBuilder *builder, Value address, Value value)
{
    IR_EMIT(builder, IR_STORE, 0, address, value);
}

static Id element_type(Pool *pool, Id aggregate, Value index)
{
    return ir_element_type(
        pool, aggregate, ir_is_integer(pool, index) ? (uint32_t)ir_integer_value(pool, index) : 0);
}

Value ir_emit_member(IrBuilder *builder, Value address, Value index)
{
    Pool *pool = builder->pool;
    Id element = element_type(pool, ir_pointee(pool, ir_value_type(builder, address)), index);
    return IR_EMIT(builder, IR_MEMBER, ir_address_type(pool, element), address, index);
}

Value ir_emit_extract(IrBuilder *builder, Value aggregate, Value index)
{
    Id element = element_type(builder->pool, ir_value_type(builder, aggregate), index);
    return IR_EMIT(builder, IR_EXTRACT, element, aggregate, index);
}

Value ir_emit_element(IrBuilder *builder, Value aggregate, uint32_t index)
{
    return ir_emit_extract(builder, aggregate, ir_int(builder->pool, index));
}

Value ir_emit_block(IrBuilder *builder)
{
    return IR_EMIT(builder, IR_BLOCK, 0, ir_int(builder->pool, 0));
}

void ir_copier_start(IrCopier *copier, IrBuilder *builder, const IrBody *source)
{
    *copier = (IrCopier){.builder = builder, .source = *source};
    copier->values = ARENA_ARRAY(builder->arena, Value, source->count);
}

bool ir_copier_next(IrCopier *copier)
{
    const IrBody *source = &copier->source;
    IrBuilder *builder = copier->builder;
    for (; copier->next < source->count; copier->next++) {
        IrOp op = source->instructions[copier->next].op;
        if (op != IR_NOP && (!builder->is_dead || ir_op_is(op, OP_STRUCTURE)))
            break;
    }
    if (copier->next == source->count)
        return false;
    uint32_t index = copier->index = copier->next++;
    Ids operands = ir_operands(source, index);
    VEC_RESERVE(builder->arena, &copier->buffer, operands.count);
    for (uint32_t i = 0; i < operands.count; i++) {
        Value operand = operands.items[i];
        copier->buffer.items[i] =
            ir_is_local(operand) ? copier->values[ir_index(operand)] : operand;
    }
    copier->op = source->instructions[index].op;
    copier->type = source->instructions[index].type;
    copier->operands = (Ids){copier->buffer.items, operands.count};
    builder->location = source->locations[index];
    return true;
}
