// Appends instructions, and keeps track of open constructs and of where control can get.
#include "ir/numbering.h"

#include "ir/typing.h"

#include <assert.h>
#include <string.h>

enum { MAX_INSTRUCTIONS = 1 << 24 };
// An `if` with more work than this in its two regions is cheaper as a branch.
enum { MAX_SPECULATED = 8, MAX_SELECTS = 4 };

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

static void add_overflow(IrBuilder *builder, Ids operands)
{
    if (operands.count > IR_MAX_OPERANDS)
        ir_fatal(builder->pool, builder->location, E_LIMIT, "a value has more than %d parts",
                 IR_MAX_OPERANDS);
    VEC_RESERVE(builder->arena, &builder->overflow, operands.count);
    Value *end = builder->overflow.items + builder->overflow.count;
    IR_FOR_EACH (operand, operands)
        *end++ = operand;
    builder->body.overflow = builder->overflow.items;
    builder->body.overflow_count = builder->overflow.count += operands.count;
}

static inline Value append_within(IrBuilder *builder, Instruction instruction)
{
    IrBody *body = &builder->body;
    uint32_t index = body->count++;
    body->flags |= ir_op_flags[instruction.op];
    ((Location *)body->locations)[index] = builder->location;
    memcpy((Instruction *)&body->instructions[index], &instruction, sizeof instruction);
    return IR_LOCAL | index;
}

static __attribute__((noinline)) Value append_after_growth(IrBuilder *builder,
                                                           Instruction instruction)
{
    reserve(builder, builder->body.count + 1);
    return append_within(builder, instruction);
}

static inline Value append(IrBuilder *builder, Instruction instruction)
{
    return builder->body.count == builder->capacity ? append_after_growth(builder, instruction)
                                                    : append_within(builder, instruction);
}

static inline Instruction short_instruction(IrOp op, Id type, Ids operands)
{
    return (Instruction){
        op,
        operands.count,
        type,
        {operands.count ? operands.items[0] : 0, operands.count > 1 ? operands.items[1] : 0}};
}

static __attribute__((noinline)) Value append_long(IrBuilder *builder, IrOp op, Id type,
                                                   Ids operands)
{
    Instruction instruction = {op, operands.count, type, {builder->overflow.count}};
    add_overflow(builder, operands);
    return append(builder, instruction);
}

static __attribute__((noinline)) Value append_any(IrBuilder *builder, IrOp op, Id type,
                                                  Ids operands)
{
    return operands.count > IR_INLINE_OPERANDS
               ? append_long(builder, op, type, operands)
               : append(builder, short_instruction(op, type, operands));
}

static Value open_construct(IrBuilder *builder, IrOp op, Ids operands)
{
    IrFrame frame = {.op = op, .numbered_count = builder->numbering.entries.count};
    if (!builder->is_dead) {
        Value head = operands.items[0];
        frame.carried_count = operands.count - 1;
        frame.is_elided = op == IR_IF && ir_is_integer(builder->pool, head);
        frame.takes_else = frame.is_elided && !ir_integer_value(builder->pool, head);
        frame.opener = frame.is_elided ? append_any(builder, IR_NOP, 0, (Ids){0})
                                       : append_any(builder, op, 0, operands);
        builder->is_dead = frame.takes_else || op == IR_SWITCH;
        builder->decided_count += frame.is_elided;
    }
    builder->joined = NULL;
    VEC_PUSH(builder->arena, &builder->frames, frame);
    return frame.opener;
}

Value ir_emit_known_switch(IrBuilder *builder, uint32_t position, Ids operands)
{
    Value *copy = arena_copy(builder->arena, operands.items, operands.count * sizeof(Value));
    copy[0] = ir_int(builder->pool, 0);
    Value opener = open_construct(builder, IR_BLOCK, (Ids){copy, operands.count});
    VEC_LAST(&builder->frames).is_known_switch = true;
    VEC_LAST(&builder->frames).cases_to_skip = position + 1;
    builder->is_dead = true;
    builder->decided_count++;
    return opener;
}

static bool is_undefined(const Pool *pool, Value value)
{
    return !ir_is_local(value) && ir_kind(pool, value) == NODE_UNDEFINED;
}

static void merge(IrBuilder *builder, IrIncoming *incoming, Ids values)
{
    if (!incoming->exit_count++) {
        incoming->values = arena_copy(builder->arena, values.items, values.count * sizeof(Value));
        return;
    }
    for (uint32_t i = 0; i < values.count; i++) {
        if (is_undefined(builder->pool, incoming->values[i]))
            incoming->values[i] = values.items[i];
        else if (incoming->values[i] != values.items[i] &&
                 !is_undefined(builder->pool, values.items[i]))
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
    if (!frame->is_elided && !(frame->is_known_switch && op == IR_FALLTHROUGH))
        append_any(builder, op, 0, operands);
    builder->is_dead = true;
}

static void leave_region(IrBuilder *builder, IrFrame *frame, IrOp exit)
{
    if (!builder->is_dead)
        jump(builder, exit, IDS(frame->opener));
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

static Ids entry_values(const IrBuilder *builder, const IrFrame *frame)
{
    return ids_from(ir_operands(&builder->body, ir_index(frame->opener)), 1);
}

static void enter_known_case(IrBuilder *builder, IrFrame *frame)
{
    if (frame->cases_to_skip && !--frame->cases_to_skip)
        merge(builder, &frame->next, entry_values(builder, frame));
    builder->is_dead = !frame->next.exit_count;
    builder->joined = frame->next.values;
    frame->next = (IrIncoming){0};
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
    if (frame->is_known_switch) {
        enter_known_case(builder, frame);
        return;
    }
    if (op == IR_CASE)
        merge(builder, &frame->next, entry_values(builder, frame));
    ir_forget_numbered(&builder->numbering, frame->numbered_count);
    append_any(builder, op, 0, operands);
    builder->is_dead = op == IR_CONTINUING && !frame->next.exit_count;
    builder->joined = outer_values(frame, &frame->next);
    frame->next = (IrIncoming){0};
}

static void erase(IrBuilder *builder, uint32_t index)
{
    ((Instruction *)builder->body.instructions)[index] = (Instruction){.op = IR_NOP};
}

static bool is_break_to(const IrBody *body, uint32_t index, Value opener)
{
    return body->instructions[index].op == IR_BREAK && ir_operands(body, index).items[0] == opener;
}

// Turns a block that is left only at its end, or never, into straight code.
static bool dissolve_block(IrBuilder *builder, const IrFrame *frame)
{
    IrBody *body = &builder->body;
    uint32_t exit_count = frame->breaks.exit_count;
    if (frame->op != IR_BLOCK || exit_count != is_break_to(body, body->count - 1, frame->opener))
        return false;
    body->count -= exit_count;
    erase(builder, ir_index(frame->opener));
    return true;
}

// Whether it is harmless where the source would not have run it.
static bool can_speculate(const IrBuilder *builder, uint32_t index)
{
    const Pool *pool = builder->pool;
    const Instruction *instruction = &builder->body.instructions[index];
    IrOp op = instruction->op;
    if (op == IR_EXTRACT || op == IR_INSERT)
        return ir_is_integer(pool, ir_operands(&builder->body, index).items[1]);
    if (op == IR_DIVIDE || op == IR_REMAINDER)
        return ir_kind_is_float(ir_scalar_kind(pool, instruction->type));
    return ir_op_is(op, OP_COMPONENTWISE) || op == IR_DOT ||
           (op >= IR_CONSTRUCT && op <= IR_BIT_CAST);
}

// The `else` of the `if` that has just ended, if both its regions can always run; otherwise 0.
static uint32_t speculated_else(const IrBuilder *builder, const IrFrame *frame)
{
    uint32_t divider = 0;
    uint32_t cost = 0;
    for (uint32_t i = ir_index(frame->opener) + 1; i < builder->body.count; i++) {
        IrOp op = builder->body.instructions[i].op;
        if (op == IR_ELSE)
            divider = i;
        else if (op != IR_NOP && op != IR_BREAK &&
                 (!can_speculate(builder, i) || ++cost > MAX_SPECULATED))
            return 0;
    }
    return divider;
}

static bool turn_into_selects(IrBuilder *builder, IrFrame *frame)
{
    IrBody *body = &builder->body;
    if (!builder->makes_selects || frame->op != IR_IF || frame->breaks.exit_count != 2 ||
        frame->carried_count > MAX_SELECTS)
        return false;
    uint32_t divider = speculated_else(builder, frame);
    if (!divider)
        return false;
    Value sides[2][MAX_SELECTS];
    for (uint32_t i = 0; i < frame->carried_count; i++) {
        sides[0][i] = ir_operands(body, divider - 1).items[i + 1];
        sides[1][i] = ir_operands(body, body->count - 1).items[i + 1];
        NodeKind kind = ir_kind(builder->pool, ir_value_type(builder, sides[0][i]));
        if (!ir_kind_is_scalar(kind) && kind != TYPE_VECTOR)
            return false;
    }
    Value condition = ir_operands(body, ir_index(frame->opener)).items[0];
    erase(builder, ir_index(frame->opener));
    erase(builder, divider - 1);
    erase(builder, divider);
    body->count--;
    for (uint32_t i = 0; i < frame->carried_count; i++)
        frame->breaks.values[i] = IR_EMIT(builder, IR_SELECT, ir_value_type(builder, sides[0][i]),
                                          condition, sides[0][i], sides[1][i]);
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
        if (frame->is_elided || dissolve_block(builder, frame) ||
            turn_into_selects(builder, frame)) {
            builder->joined = frame->breaks.values;
            builder->folded_count++;
        } else {
            ir_forget_numbered(&builder->numbering, frame->numbered_count);
            append_any(builder, IR_END, 0, (Ids){0});
            builder->joined = outer_values(frame, &frame->breaks);
            if (builder->is_dead)
                append_any(builder, IR_UNREACHABLE, 0, (Ids){0});
        }
    }
    builder->frames.count--;
}

void ir_follow_scope(IrBuilder *builder, IrOp op)
{
    if (ir_op_opens_construct(op)) {
        VEC_RESERVE(builder->arena, &builder->frames, 1);
        builder->frames.items[builder->frames.count++].numbered_count =
            builder->numbering.entries.count;
        return;
    }
    ir_forget_numbered(&builder->numbering, VEC_LAST(&builder->frames).numbered_count);
    builder->frames.count -= op == IR_END;
}

static __attribute__((noinline)) Value emit_control(IrBuilder *builder, IrOp op, Ids operands)
{
    if (builder->keeps_structure) {
        if (ir_op_is(op, OP_STRUCTURE))
            ir_follow_scope(builder, op);
        return append_any(builder, op, 0, operands);
    }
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
            append_any(builder, op, 0, operands);
        builder->is_dead = true;
    }
    return 0;
}

static __attribute__((noinline)) Value number_long(IrBuilder *builder, IrOp op, Id type,
                                                   Ids operands)
{
    Value equal = ir_number_long(builder, op, type, operands);
    return equal ? equal : append_long(builder, op, type, operands);
}

static Value number_short(IrBuilder *builder, Instruction instruction);

static __attribute__((noinline)) Value number_after_growth(IrBuilder *builder,
                                                           Instruction instruction)
{
    if (builder->body.count == builder->capacity)
        reserve(builder, builder->body.count + 1);
    else
        ir_grow_numbering(builder);
    return number_short(builder, instruction);
}

// It calls nothing but at its end, so it has no registers to save.
static __attribute__((noinline)) Value number_short(IrBuilder *builder, Instruction instruction)
{
    if (builder->body.count == builder->capacity ||
        builder->numbering.entries.count == builder->numbering.entries.capacity)
        return number_after_growth(builder, instruction);
    Value equal = ir_number(builder, instruction);
    return equal ? equal : append_within(builder, instruction);
}

static inline Value append_numbered(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    return operands.count > IR_INLINE_OPERANDS
               ? number_long(builder, op, type, operands)
               : number_short(builder, short_instruction(op, type, operands));
}

static __attribute__((noinline)) Value emit_simplified(IrBuilder *builder, IrOp op, Id type,
                                                       Ids operands)
{
    Value simpler;
    if (!ir_is_local(operands.items[0]))
        simpler = ir_simplify(builder, op, type, operands);
    else if (ir_op_is(op, OP_COMPONENTWISE))
        simpler = ir_simplify_arithmetic(builder, op, type, operands);
    else
        simpler = op == IR_EXTRACT
                      ? ir_simplify_extract(builder, type, operands.items[0], operands.items[1])
                      : ir_simplify(builder, op, type, operands);
    builder->folded_count += simpler != 0;
    return simpler ? simpler : append_numbered(builder, op, type, operands);
}

static __attribute__((noinline)) Value emit_read(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    if (op == IR_LOAD && ir_op_of(&builder->body, operands.items[0]) != IR_VARIABLE &&
        ir_is_immutable(builder->pool, &builder->body, operands.items[0]))
        return append_numbered(builder, op, type, operands);
    Value known = op == IR_RESULT && builder->joined
                      ? builder->joined[ir_integer_value(builder->pool, operands.items[0])]
                      : 0;
    builder->folded_count += known != 0;
    return known ? known : append_any(builder, op, type, operands);
}

static inline Value emit(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    unsigned flags = ir_op_flags[op];
    if (flags & (OP_STRUCTURE | OP_EXIT))
        return emit_control(builder, op, operands);
    if (builder->is_dead || op == IR_NOP)
        return type ? ir_undefined(builder->pool, type) : 0;
    if (flags & OP_READS)
        return emit_read(builder, op, type, operands);
    if (!(flags & OP_PURE) || !operands.count)
        return append_any(builder, op, type, operands);
    // No identity is about arithmetic on two different instructions.
    const Value *pair = operands.items;
    if (flags & OP_COMPONENTWISE && operands.count == 2 && ir_is_local(pair[0] & pair[1]) &&
        pair[0] != pair[1])
        return append_numbered(builder, op, type, operands);
    if (op == IR_MEMBER)
        return append_numbered(builder, op, type, operands);
    return emit_simplified(builder, op, type, operands);
}

static __attribute__((noinline)) Value emit_checked(IrBuilder *builder, IrOp op, Id type,
                                                    Ids operands)
{
    if (!builder->is_dead)
        ir_require_sound(builder->pool,
                         ir_is_well_typed(builder->pool, &builder->body, op, type, operands));
    return emit(builder, op, type, operands);
}

Value ir_emit(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    return builder->checks_types ? emit_checked(builder, op, type, operands)
                                 : emit(builder, op, type, operands);
}

// Whether an instruction that is never simplified or merged needs only to be appended.
static inline bool appends_at_once(const IrBuilder *builder)
{
    return !builder->is_dead && !builder->checks_types;
}

Value ir_emit_variable(IrBuilder *builder, Id stored_type)
{
    Id type = ir_address_type(builder->pool, stored_type);
    return appends_at_once(builder) ? append(builder, (Instruction){IR_VARIABLE, 0, type})
                                    : ir_emit_bare(builder, IR_VARIABLE, type);
}

Value ir_emit_temporary(IrBuilder *builder, Value value)
{
    Value variable = ir_emit_variable(builder, ir_value_type(builder, value));
    ir_emit_store(builder, variable, value);
    return variable;
}

// The helpers below look into their operand's type before the instruction can be checked.
static void require_part(const IrBuilder *builder, Value whole, bool is_address, Value index)
{
    if (builder->checks_types)
        ir_require_sound(builder->pool,
                         ir_has_part(builder->pool, &builder->body, whole, is_address, index));
}

Value ir_emit_load(IrBuilder *builder, Value address)
{
    require_part(builder, address, true, 0);
    Id type = ir_pointee(builder->pool, ir_value_type(builder, address));
    return appends_at_once(builder) && ir_op_of(&builder->body, address) == IR_VARIABLE
               ? append(builder, (Instruction){IR_LOAD, 1, type, {address}})
               : IR_EMIT(builder, IR_LOAD, type, address);
}

void ir_emit_store(IrBuilder *builder, Value address, Value value)
{
    if (appends_at_once(builder))
        append(builder, (Instruction){IR_STORE, 2, 0, {address, value}});
    else
        IR_EMIT(builder, IR_STORE, 0, address, value);
}

static Id element_type(Pool *pool, Id aggregate, Value index)
{
    return ir_element_type(
        pool, aggregate, ir_is_integer(pool, index) ? (uint32_t)ir_integer_value(pool, index) : 0);
}

Value ir_emit_member(IrBuilder *builder, Value address, Value index)
{
    require_part(builder, address, true, index);
    Pool *pool = builder->pool;
    Id element = element_type(pool, ir_pointee(pool, ir_value_type(builder, address)), index);
    return IR_EMIT(builder, IR_MEMBER, ir_address_type(pool, element), address, index);
}

Value ir_emit_extract(IrBuilder *builder, Value aggregate, Value index)
{
    require_part(builder, aggregate, false, index);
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

Value ir_open_counted_loop(IrBuilder *builder, Value counter, int64_t end)
{
    Pool *pool = builder->pool;
    Value loop = IR_EMIT(builder, IR_LOOP, 0, ir_int(pool, LOOP_PLAIN));
    Value count = ir_emit_load(builder, counter);
    IR_EMIT(builder, IR_IF, 0,
            IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL), count, ir_int(pool, end)));
    IR_EMIT(builder, IR_BREAK, 0, loop);
    ir_emit_bare(builder, IR_END, 0);
    return count;
}

void ir_close_counted_loop(IrBuilder *builder, Value counter)
{
    Value count = ir_emit_load(builder, counter);
    ir_emit_store(
        builder, counter,
        IR_EMIT(builder, IR_ADD, ir_value_type(builder, count), count, ir_int(builder->pool, 1)));
    ir_emit_bare(builder, IR_END, 0);
}
