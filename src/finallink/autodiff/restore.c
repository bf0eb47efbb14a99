// Decides, for each primal value that a backward derivative needs, whether it is kept or
// recomputed.
#include "finallink/autodiff/tape.h"

enum { MAX_RECOMPUTED_DEPTH = 24 };

// Whether a load would give the same after the first half has ended.
static bool reads_final_value(const Tape *tape, uint32_t load)
{
    const IrBody *body = &tape->body;
    Value address = ir_operands(body, load).items[0];
    Value root = ir_address_root(body, address);
    if (!ir_is_whole_variable(body, root))
        return autodiff_is_constant_memory(tape->autodiff->pool, body, address);
    uint32_t earliest = load;
    while (tape->loops[earliest])
        earliest = tape->loops[earliest] - 1;
    return !tape->is_split && !tape->regions[ir_index(root)] &&
           tape->last_writes[ir_index(root)] < earliest;
}

// A split tape may be that of a call in a loop.
static bool is_costly_to_keep(const Tape *tape, uint32_t index)
{
    return tape->is_split || tape->loops[index];
}

// Whether an instruction takes a part of a value that would otherwise be kept whole.
static bool narrows_kept_value(const Tape *tape, uint32_t index)
{
    const IrBody *body = &tape->body;
    if (body->instructions[index].op != IR_EXTRACT)
        return false;
    Value whole = ir_operands(body, index).items[0];
    while (ir_op_of(body, whole) == IR_EXTRACT)
        whole = ir_operands(body, ir_index(whole)).items[0];
    return ir_is_local(whole) && is_costly_to_keep(tape, ir_index(whole)) &&
           ir_op_of(body, whole) != IR_PARAMETER && ir_op_of(body, whole) != IR_CONSTRUCT &&
           !(ir_op_of(body, whole) == IR_LOAD && reads_final_value(tape, ir_index(whole)));
}

static bool is_recomputed(const Tape *tape, uint32_t index, int depth)
{
    const Pool *pool = tape->autodiff->pool;
    const Instruction *instruction = &tape->body.instructions[index];
    IrOp op = instruction->op;
    if (op == IR_CALL) {
        const Routine *callee =
            autodiff_callee(tape->autodiff, ir_operands(&tape->body, index).items[0]);
        return callee && callee->is_recomputed && is_costly_to_keep(tape, index) &&
               depth < MAX_RECOMPUTED_DEPTH;
    }
    if (op == IR_LOAD ? !reads_final_value(tape, index)
                      : !ir_op_is(op, OP_PURE) && op != IR_DETACH && op != IR_NON_UNIFORM)
        return false;
    if (ir_kind(pool, instruction->type) == TYPE_ADDRESS ||
        ir_has(pool, instruction->type, NODE_HAS_OPAQUE))
        return true;
    return is_costly_to_keep(tape, index) && depth < MAX_RECOMPUTED_DEPTH &&
           !narrows_kept_value(tape, index);
}

static Value restore(Tape *tape, Value value, int depth)
{
    uint32_t index = ir_index(value);
    if (!ir_is_local(value))
        return value;
    if (tape->body.instructions[index].op == IR_PARAMETER)
        return tape->parameters[index];
    if (!tape->regions[index] && !tape->is_split)
        return tape->copier.values[index];
    if (tape->body.instructions[index].op == IR_LOOP_BOUND)
        return tape->taped_loops[tape->loops[index] - 1].iteration;
    if (tape->restored[index])
        return tape->restored[index];
    IrBuilder *builder = tape->builder;
    if (is_recomputed(tape, index, depth)) {
        const Instruction *instruction = &tape->body.instructions[index];
        Ids operands = ir_operands(&tape->body, index);
        if (instruction->op == IR_CALL)
            operands.count =
                1 + autodiff_callee(tape->autodiff, operands.items[0])->parameter_count;
        Value *values = ARENA_ARRAY(builder->arena, Value, operands.count + 1);
        for (uint32_t i = 0; i < operands.count; i++)
            values[i] = instruction->op == IR_DETACH && i
                            ? values[0]
                            : restore(tape, operands.items[i], depth + 1);
        value = ir_emit(builder, instruction->op, instruction->type, (Ids){values, operands.count});
    } else {
        value = tape_read_kept(tape, index, tape->body.instructions[index].type);
    }
    VEC_PUSH(builder->arena, &tape->restored_order, index);
    tape->restored[index] = value;
    return value;
}

Value tape_restore(Tape *tape, Value value)
{
    return restore(tape, value, 0);
}

void tape_forget(Tape *tape, uint32_t kept)
{
    while (tape->restored_order.count > kept)
        tape->restored[tape->restored_order.items[--tape->restored_order.count]] = 0;
}
