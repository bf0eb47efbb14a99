// Decides what can be computed a second time instead of being remembered.
#include "finallink/autodiff/autodiff.h"

enum { KNOWN_PURE = 1, KNOWN_IMPURE };

bool autodiff_is_constant_memory(const Pool *pool, const IrBody *body, Value address)
{
    Value root = ir_address_root(body, address);
    if (!ir_is_local(root)) {
        if (ir_kind(pool, root) != NODE_VARIABLE)
            return false;
        const IrVariable *variable = ir_variable(pool, root);
        return variable->storage == STORAGE_PARAMETER || variable->modifiers & MODIFIER_CONST ||
               variable->storage == STORAGE_SPECIALIZATION;
    }
    if (ir_op_of(body, root) != IR_BUFFER_ELEMENT)
        return ir_op_of(body, root) == IR_BUFFER_CONTENTS;
    Id buffer = ir_type_of(pool, body, ir_operands(body, ir_index(root)).items[0]);
    return ir_kind(pool, buffer) == TYPE_BUFFER &&
           ir_integer_argument(pool, buffer, 2) == ACCESS_READ;
}

static bool has_effect(Autodiff *autodiff, const IrBody *body, uint32_t index)
{
    IrOp op = body->instructions[index].op;
    Ids operands = ir_operands(body, index);
    switch (op) {
    case IR_CALL:
        return autodiff_has_effects(autodiff, operands.items[0]);
    case IR_LOAD:
    case IR_STORE:
        return !ir_is_whole_variable(body, ir_address_root(body, operands.items[0])) &&
               !autodiff_is_constant_memory(autodiff->pool, body, operands.items[0]);
    case IR_PARAMETER:
    case IR_VARIABLE:
    case IR_RESULT:
        return false;
    default:
        return op == IR_DISCARD || ir_op_is(op, OP_EFFECT | OP_READS);
    }
}

bool autodiff_has_effects(Autodiff *autodiff, Id linked_function)
{
    Pool *pool = autodiff->pool;
    uint32_t known = map_get(&autodiff->effects, linked_function);
    Id stored = ir_function(pool, linked_function)->body;
    if (known || !stored)
        return known != KNOWN_PURE;
    IrBody body = ir_body(pool, stored);
    bool has = false;
    for (uint32_t i = 0; i < body.count && !has; i++)
        has = has_effect(autodiff, &body, i);
    map_put(&pool->arena, &autodiff->effects, linked_function, has ? KNOWN_IMPURE : KNOWN_PURE);
    return has;
}

bool autodiff_is_cheap(Autodiff *autodiff, Id linked_function)
{
    enum { MAX_CHEAP_SIZE = 24 };
    IrBody body = ir_body(autodiff->pool, ir_function(autodiff->pool, linked_function)->body);
    bool is = body.count <= MAX_CHEAP_SIZE;
    for (uint32_t i = 0; i < body.count && is; i++)
        is = body.instructions[i].op != IR_LOOP && body.instructions[i].op != IR_CALL;
    return is;
}
