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

// False if the operand has become a constant or another kind of instruction.
static inline bool follow_settled(const IrCopier *copier, Value *operand)
{
    if (!ir_is_local(*operand))
        return true;
    IrOp op = copier->source.instructions[ir_index(*operand)].op;
    *operand = copier->values[ir_index(*operand)];
    return ir_is_local(*operand) && copier->builder->body.instructions[ir_index(*operand)].op == op;
}

static inline bool keep_settled(IrCopier *copier, uint32_t index)
{
    IrBuilder *builder = copier->builder;
    IrBody *body = &builder->body;
    Instruction instruction = copier->source.instructions[index];
    IrOp op = instruction.op;
    if ((!ir_op_is(op, OP_COMPONENTWISE) && op != IR_EXTRACT && op != IR_SPLAT) ||
        instruction.count > IR_INLINE_OPERANDS || builder->is_dead ||
        !ir_is_local(instruction.operands[0]) ||
        !follow_settled(copier, &instruction.operands[0]) ||
        !follow_settled(copier, &instruction.operands[1]))
        return false;
    // A part of a resource's holder must always be followed to where it came from.
    if (op == IR_EXTRACT
            ? ir_kind(builder->pool, ir_value_type(builder, instruction.operands[0])) != TYPE_VECTOR
            : op == IR_ADD && builder->ignores_signed_zero && !ir_is_local(instruction.operands[1]))
        return false;
    if (body->count == builder->capacity)
        ir_builder_reserve(builder, body->count + 1);
    body->flags |= ir_op_flags[op];
    ((Instruction *)body->instructions)[body->count] = instruction;
    ((Location *)body->locations)[body->count] = copier->source.locations[index];
    copier->values[index] = IR_LOCAL | body->count++;
    return true;
}

bool ir_copier_keep_settled(IrCopier *copier, uint32_t index)
{
    return keep_settled(copier, index);
}

bool ir_copier_next_unsettled(IrCopier *copier)
{
    uint32_t index = copier->next;
    while (index < copier->source.count && keep_settled(copier, index))
        index++;
    copier->next = index;
    return ir_copier_next(copier);
}
