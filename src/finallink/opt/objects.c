// A hit object cannot be copied: its value is the variable where it was made. Code can choose
// between such values as between resources, unless a loop makes one again while the last is in use.
#include "finallink/opt/shapes.h"

bool opt_is_hit_object_variable(const Pool *pool, const Instruction *instruction)
{
    Id type = instruction->op == IR_VARIABLE ? ir_pointee(pool, instruction->type) : 0;
    return ir_kind(pool, type) == TYPE_HANDLE &&
           ir_integer_argument(pool, type, 0) == HANDLE_HIT_OBJECT;
}

static bool holds_hit_object(const Pool *pool, Id type)
{
    if (!ir_has(pool, type, NODE_HAS_OPAQUE))
        return false;
    type = ir_innermost_element(pool, type);
    bool holds = ir_kind(pool, type) == TYPE_HANDLE &&
                 ir_integer_argument(pool, type, 0) == HANDLE_HIT_OBJECT;
    IR_FOR_EACH (
        field,
        ir_items(pool, ir_kind(pool, type) == TYPE_RECORD ? ir_record(pool, type)->fields : 0))
        holds = holds || holds_hit_object(pool, ir_field(pool, field)->type);
    return holds;
}

// `is_old` marks the values that may be from the last iteration.
static void check_loop(Pool *pool, const IrBody *body, uint32_t loop, bool *is_old)
{
    uint32_t at = loop + 1;
    bool has_old = false;
    for (; body->instructions[at].op == IR_RESULT; at++)
        has_old |= is_old[at] = holds_hit_object(pool, body->instructions[at].type);
    bool is_remade = false;
    bool is_carried = false; // an old one goes to a later join in the loop
    for (uint32_t depth = 1; depth && has_old; at++) {
        const Instruction *instruction = &body->instructions[at];
        IrOp op = instruction->op;
        Ids operands = ir_operands(body, at);
        bool uses_old = op == IR_RESULT && is_carried;
        IR_FOR_EACH (operand, operands)
            uses_old |=
                ir_is_local(operand) && ir_index(operand) > loop && is_old[ir_index(operand)];
        if (uses_old && is_remade && op != IR_RESULT)
            ir_fatal(pool, body->locations[at], E_DYNAMIC_RESOURCE,
                     "a hit object cannot be kept while its loop makes the next");
        is_old[at] = uses_old && holds_hit_object(pool, instruction->type);
        bool leaves = op == IR_BREAK && ir_index(operands.items[0]) <= loop;
        is_carried |= uses_old && ir_op_is(op, OP_STRUCTURE | OP_EXIT) && !leaves;
        is_remade |= opt_is_hit_object_variable(pool, instruction);
        depth += (uint32_t)ir_op_opens_construct(op) - (op == IR_END);
    }
}

Ids opt_find_hit_objects(Pool *pool, const IrBody *body)
{
    WordVec variables = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        if (opt_is_hit_object_variable(pool, &body->instructions[i]))
            VEC_PUSH(&pool->scratch, &variables, i);
    }
    bool *is_old = variables.count ? ARENA_ARRAY(&pool->scratch, bool, body->count) : NULL;
    for (uint32_t i = 0; is_old && i < body->count; i++) {
        if (body->instructions[i].op == IR_LOOP)
            check_loop(pool, body, i, is_old);
    }
    return IDS_OF(variables);
}
