// Copies a body into a builder, one instruction at a time.
#include "ir/builder.h"

void ir_copier_start(IrCopier *copier, IrBuilder *builder, const IrBody *source)
{
    *copier = (IrCopier){.builder = builder, .source = *source};
    copier->values = ARENA_ARRAY(builder->arena, Value, source->count);
    VEC_RESERVE(builder->arena, &copier->buffer, IR_INLINE_OPERANDS);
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

Value ir_copier_keep_switch(IrCopier *copier)
{
    int64_t position = taken_case(copier);
    return position >= 0
               ? ir_emit_known_switch(copier->builder, (uint32_t)position, copier->operands)
               : ir_emit(copier->builder, IR_SWITCH, 0, copier->operands);
}
