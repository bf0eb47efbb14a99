// Stores bodies in a pool.
#include "ir/body.h"

#include <string.h>

static StoredBody *stored_body(const Pool *pool, Id id)
{
    return (StoredBody *)ir_node(pool, id);
}

Id ir_new_body(Pool *pool, uint32_t count, uint32_t overflow_count)
{
    Id id =
        ir_allocate_unset(pool, NODE_BODY,
                          sizeof(StoredBody) + count * (sizeof(Instruction) + sizeof(Location)) +
                              overflow_count * sizeof(Value));
    StoredBody *stored = stored_body(pool, id);
    stored->count = stored->capacity = count;
    stored->flags = stored->globals = 0;
    stored->overflow_count = stored->overflow_capacity = overflow_count;
    return id;
}

static void copy_unless_there(const void *to, const void *from, size_t size)
{
    if (size && to != from)
        memcpy((void *)to, from, size);
}

Id ir_replace_body(Pool *pool, Id id, const IrBody *body)
{
    if (!id || body->count > stored_body(pool, id)->capacity ||
        body->overflow_count > stored_body(pool, id)->overflow_capacity)
        id = ir_new_body(pool, body->count, body->overflow_count);
    StoredBody *stored = stored_body(pool, id);
    stored->count = body->count;
    stored->overflow_count = body->overflow_count;
    stored->flags = body->flags;
    stored->globals = 0;
    IrBody copy = ir_body(pool, id);
    copy_unless_there(copy.instructions, body->instructions, body->count * sizeof(Instruction));
    copy_unless_there(copy.locations, body->locations, body->count * sizeof(Location));
    copy_unless_there(copy.overflow, body->overflow, body->overflow_count * sizeof(Value));
    return id;
}

Id ir_store_body(Pool *pool, const IrBody *body)
{
    return ir_replace_body(pool, 0, body);
}

Value ir_add_instruction(IrBody *body, IrOp op, Id type, Ids operands, Location location)
{
    Instruction instruction = {op, operands.count, type};
    Value *place = instruction.operands;
    if (operands.count > IR_INLINE_OPERANDS) {
        instruction.operands[0] = body->overflow_count;
        place = (Value *)body->overflow + body->overflow_count;
        body->overflow_count += operands.count;
    }
    IR_FOR_EACH (operand, operands)
        *place++ = operand;
    body->flags |= ir_op_flags[op];
    ((Instruction *)body->instructions)[body->count] = instruction;
    ((Location *)body->locations)[body->count] = location;
    return IR_LOCAL | body->count++;
}

typedef struct GlobalFinder {
    Pool *pool;
    Id recent[64];
    WordVec found;
} GlobalFinder;

static inline void note_operand(GlobalFinder *finder, Value operand)
{
    if ((int32_t)operand < (int32_t)finder->pool->base) // local, or builtin
        return;
    NodeKind kind = ir_kind(finder->pool, operand);
    Id *recent = &finder->recent[operand % COUNT_OF(finder->recent)];
    if ((kind == NODE_FUNCTION || kind == NODE_VARIABLE) && *recent != operand)
        VEC_PUSH(&finder->pool->scratch, &finder->found, *recent = operand);
}

Ids ir_named_globals(Pool *pool, Id id)
{
    StoredBody *stored = stored_body(pool, id);
    if (stored->globals)
        return ir_items(pool, stored->globals);
    ArenaMark mark = arena_mark(&pool->scratch);
    GlobalFinder finder = {.pool = pool};
    IrBody body = ir_body(pool, id);
    for (uint32_t i = 0; i < body.count; i++) {
        if (ir_op_is(body.instructions[i].op, OP_ON_VALUES))
            continue;
        if (body.instructions[i].count > IR_INLINE_OPERANDS) {
            IR_FOR_EACH (operand, ir_operands(&body, i))
                note_operand(&finder, operand);
        } else {
            note_operand(&finder, body.instructions[i].operands[0]);
            note_operand(&finder, body.instructions[i].operands[1]);
        }
    }
    size_t size = finder.found.count * sizeof(Id);
    stored->globals = ir_allocate(pool, NODE_LIST, sizeof(Node) + size);
    copy_unless_there(ir_items(pool, stored->globals).items, finder.found.items, size);
    arena_release(&pool->scratch, mark);
    return ir_items(pool, stored->globals);
}
