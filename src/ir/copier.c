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

// The arrays of a copier, apart from it so that they can stay in registers.
typedef struct Mover {
    const Instruction *from, *to;
    const Value *values;
} Mover;

// Whether the operand is a node, or has become the same kind of instruction.
static inline bool is_as_it_was(Mover mover, Value operand, Value *copy)
{
    *copy = operand;
    if (!ir_is_local(operand))
        return true;
    *copy = mover.values[ir_index(operand)];
    return ir_is_local(*copy) && mover.to[ir_index(*copy)].op == mover.from[ir_index(operand)].op;
}

// Where a run must end for want of instructions, or of room.
static inline uint32_t end_of_room(const IrCopier *copier)
{
    uint32_t room = copier->builder->capacity - copier->builder->body.count;
    uint32_t left = copier->source.count - copier->next;
    return copier->next + (room < left ? room : left);
}

static inline __attribute__((always_inline)) void keep_settled(IrCopier *copier,
                                                               const bool *is_live, bool is_generic)
{
    IrBuilder *builder = copier->builder;
    const Pool *pool = builder->pool;
    Mover mover = {copier->source.instructions, builder->body.instructions, copier->values};
    const Location *locations = copier->source.locations;
    Location *new_locations = (Location *)builder->body.locations;
    uint32_t count = builder->body.count;
    uint32_t index = copier->next;
    for (uint32_t end = builder->is_dead ? 0 : end_of_room(copier); index < end; index++) {
        Instruction instruction = mover.from[index];
        IrOp op = instruction.op;
        if (is_live && !is_live[index] && ir_op_is(op, OP_PURE))
            continue;
        if ((!ir_op_is(op, OP_COMPONENTWISE) &&
             (is_generic || (op != IR_EXTRACT && op != IR_SPLAT))) ||
            instruction.count > IR_INLINE_OPERANDS || !ir_is_local(instruction.operands[0]))
            break;
        Value first;
        Value second;
        if (!is_as_it_was(mover, instruction.operands[0], &first) ||
            !is_as_it_was(mover, instruction.operands[1], &second))
            break;
        if (is_generic && (ir_node(pool, instruction.type)->flags ||
                           (!ir_is_local(second) && ir_node(pool, second)->flags)))
            break;
        // A part of a resource's holder must always be followed to where it came from.
        if (!is_generic && op == IR_EXTRACT &&
            ir_kind(pool, mover.to[ir_index(first)].type) != TYPE_VECTOR)
            break;
        if (is_live && op == IR_ADD && builder->ignores_signed_zero && !ir_is_local(second))
            break;
        instruction.operands[0] = first;
        instruction.operands[1] = second;
        ((Instruction *)mover.to)[count] = instruction;
        new_locations[count] = locations[index];
        ((Value *)mover.values)[index] = IR_LOCAL | count++;
    }
    builder->body.flags |= OP_ARITHMETIC;
    builder->body.count = count;
    copier->next = index;
}

void ir_copier_keep_concrete(IrCopier *copier)
{
    keep_settled(copier, NULL, true);
}

__attribute__((nonnull)) void ir_copier_keep_live(IrCopier *copier, const bool *is_live)
{
    keep_settled(copier, is_live, false);
}

__attribute__((noinline)) static bool next_after_settled(IrCopier *copier)
{
    keep_settled(copier, NULL, false);
    return ir_copier_next(copier);
}

bool ir_copier_next_unsettled(IrCopier *copier)
{
    bool may_be_settled = copier->next < copier->source.count &&
                          ir_op_is(copier->source.instructions[copier->next].op, OP_ON_VALUES);
    return may_be_settled ? next_after_settled(copier) : ir_copier_next(copier);
}

// Gives the instruction its place in the builder's overflow.
static bool move_long_operands(IrCopier *copier, Mover mover, Instruction *instruction)
{
    IrBuilder *builder = copier->builder;
    WordVec *overflow = &builder->overflow;
    const Value *operands = copier->source.overflow + instruction->operands[0];
    VEC_RESERVE(builder->arena, overflow, instruction->count);
    builder->body.overflow = overflow->items;
    for (uint32_t i = 0; i < instruction->count; i++) {
        if (!is_as_it_was(mover, operands[i], &overflow->items[overflow->count + i]))
            return false;
    }
    instruction->operands[0] = overflow->count;
    builder->body.overflow_count = overflow->count += instruction->count;
    return true;
}

bool ir_copier_next_marked(IrCopier *copier, const bool *is_marked)
{
    IrBuilder *builder = copier->builder;
    Mover mover = {copier->source.instructions, builder->body.instructions, copier->values};
    const Location *locations = copier->source.locations;
    Location *new_locations = (Location *)builder->body.locations;
    uint32_t count = builder->body.count;
    uint32_t index = copier->next;
    unsigned flags = 0;
    for (uint32_t end = end_of_room(copier); index < end && !is_marked[index]; index++) {
        Instruction instruction = mover.from[index];
        if (instruction.op == IR_NOP)
            continue;
        if (instruction.count > IR_INLINE_OPERANDS
                ? !move_long_operands(copier, mover, &instruction)
                : !is_as_it_was(mover, instruction.operands[0], &instruction.operands[0]) ||
                      !is_as_it_was(mover, instruction.operands[1], &instruction.operands[1]))
            break;
        if (ir_op_is(instruction.op, OP_STRUCTURE))
            ir_follow_scope(builder, instruction.op);
        flags |= ir_op_flags[instruction.op];
        ((Instruction *)mover.to)[count] = instruction;
        new_locations[count] = locations[index];
        ((Value *)mover.values)[index] = IR_LOCAL | count++;
    }
    builder->body.flags |= flags;
    builder->body.count = count;
    copier->next = index;
    return ir_copier_next(copier);
}
