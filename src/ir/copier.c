// Copies a body into a builder, one instruction at a time.
#include "ir/builder.h"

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

// The position of the case that the current switch takes, or -1 if that is not known.
static int64_t taken_case(const IrCopier *copier)
{
    Pool *pool = copier->builder->pool;
    const IrBody *source = &copier->source;
    Value selector = copier->operands.items[0];
    if (copier->builder->is_dead || !ir_is_integer(pool, selector))
        return -1;
    int64_t position = 0;
    int64_t default_position = -1;
    for (uint32_t i = copier->index + 1, depth = 1; depth; i++) {
        IrOp op = source->instructions[i].op;
        depth += ir_op_opens_construct(op) - (op == IR_END);
        if (op != IR_CASE || depth != 1)
            continue;
        if (!source->instructions[i].count)
            default_position = position;
        IR_FOR_EACH (label, ir_operands(source, i)) {
            if (!ir_is_integer(pool, label))
                return -1;
            if (ir_integer(pool, ir_operand(pool, selector, 0), ir_integer_value(pool, label)) ==
                selector)
                return position;
        }
        position++;
    }
    return default_position;
}

Value ir_copier_keep(IrCopier *copier)
{
    int64_t position = copier->op == IR_SWITCH ? taken_case(copier) : -1;
    Value value = position >= 0
                      ? ir_emit_known_switch(copier->builder, (uint32_t)position, copier->operands)
                      : ir_emit(copier->builder, copier->op, copier->type, copier->operands);
    ir_copier_set(copier, value);
    return value;
}
