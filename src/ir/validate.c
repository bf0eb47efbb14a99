// Checks the structure of a body, and the types that passes most often get wrong.
#include "ir/body.h"

typedef struct OpenConstruct {
    uint32_t opener;
    uint32_t first_hidden; // the first instruction that goes out of scope with the region
} OpenConstruct;

typedef struct Validator {
    Pool *pool;
    const IrBody *body;
    bool *is_visible;
    VEC(OpenConstruct) open;
    WordVec in_scope;
} Validator;

static const char *check_types(const Validator *validator, const Instruction *instruction,
                               Ids operands)
{
    Pool *pool = validator->pool;
    IrOp op = instruction->op;
    bool is_access = op == IR_LOAD || op == IR_STORE || op == IR_MEMBER;
    if (!is_access && !ir_op_is(op, OP_COMPONENTWISE))
        return NULL;
    if (operands.count < (op == IR_STORE || op == IR_MEMBER ? 2 : 1))
        return "an instruction lacks an operand";
    Id first = ir_type_of(pool, validator->body, operands.items[0]);
    Id last = ir_type_of(pool, validator->body, operands.items[operands.count - 1]);
    if (!is_access)
        return first == last || op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT
                   ? NULL
                   : "the operands of arithmetic differ in type";
    if (ir_kind(pool, first) != TYPE_ADDRESS)
        return "memory is accessed through something that is not an address";
    if (op != IR_MEMBER && ir_pointee(pool, first) != (op == IR_LOAD ? instruction->type : last))
        return "a value differs in type from the memory that holds it";
    return NULL;
}

static const char *check_divider(Validator *validator, uint32_t index, IrOp op)
{
    if (!validator->open.count)
        return "a region ends outside any construct";
    OpenConstruct open = VEC_LAST(&validator->open);
    IrOp opener = validator->body->instructions[open.opener].op;
    IrOp previous = validator->body->instructions[index - 1].op;
    if (op != IR_END && op - IR_ELSE != opener - IR_IF)
        return "a construct has a region of another kind of construct";
    if (!ir_op_is(previous, OP_EXIT) && previous != IR_SWITCH && previous != IR_CONTINUING)
        return "a region does not end in an exit";
    while (validator->in_scope.count &&
           VEC_LAST(&validator->in_scope) >= (op == IR_END ? open.opener : open.first_hidden))
        validator->is_visible[validator->in_scope.items[--validator->in_scope.count]] = false;
    validator->open.count -= op == IR_END;
    return NULL;
}

static const char *check_instruction(Validator *validator, uint32_t index)
{
    const IrBody *body = validator->body;
    Arena *scratch = &validator->pool->scratch;
    IrOp op = body->instructions[index].op;
    Ids operands = ir_operands(body, index);
    IR_FOR_EACH (operand, operands) {
        if (ir_is_local(operand) &&
            (ir_index(operand) >= index || !validator->is_visible[ir_index(operand)]))
            return "an operand is not in scope";
    }
    if (ir_op_is_jump(op) &&
        (!operands.count || !ir_op_opens_construct(ir_op_of(body, operands.items[0])) ||
         body->instructions[ir_index(operands.items[0])].count != operands.count))
        return "an exit does not match its construct";
    if (ir_op_is(op, OP_STRUCTURE) && !ir_op_opens_construct(op))
        return check_divider(validator, index, op);
    if (index && ir_op_is(body->instructions[index - 1].op, OP_EXIT))
        return "code follows an exit";
    if (ir_op_opens_construct(op))
        VEC_PUSH(scratch, &validator->open, {index, index + 1});
    if (op == IR_RESULT && validator->open.count) {
        OpenConstruct *open = &VEC_LAST(&validator->open);
        open->first_hidden += open->first_hidden == index;
    }
    validator->is_visible[index] = true;
    VEC_PUSH(scratch, &validator->in_scope, index);
    return check_types(validator, &body->instructions[index], operands);
}

const char *ir_validate(Pool *pool, const IrBody *body)
{
    ArenaMark mark = arena_mark(&pool->scratch);
    Validator validator = {.pool = pool, .body = body};
    validator.is_visible = ARENA_ARRAY(&pool->scratch, bool, body->count);
    const char *fault = NULL;
    for (uint32_t i = 0; i < body->count && !fault; i++)
        fault = check_instruction(&validator, i);
    if (!fault && (validator.open.count || !body->count ||
                   !ir_op_is(body->instructions[body->count - 1].op, OP_EXIT)))
        fault = "the body does not end in an exit";
    arena_release(&pool->scratch, mark);
    return fault;
}
