// Finds the values that loops carry without changing them.
#include "finallink/opt/nesting.h"

typedef struct Agreement {
    const Pool *pool;
    Replacements replacements;
    Value result;
    Value agreed; // 0 until a value is seen
    bool differs;
} Agreement;

static void consider(Agreement *agreement, Value value)
{
    value = opt_replaced(agreement->replacements, value);
    if (value == agreement->result ||
        (!ir_is_local(value) && ir_kind(agreement->pool, value) == NODE_UNDEFINED))
        return;
    agreement->differs |= agreement->agreed && agreement->agreed != value;
    agreement->agreed = value;
}

static IrOp exit_to(IrOp join)
{
    return join == IR_LOOP ? IR_REPEAT : (join == IR_CONTINUING ? IR_CONTINUE : IR_BREAK);
}

static Value agreed_value(const IrBody *body, const Nesting *nesting, Agreement agreement)
{
    uint32_t result = ir_index(agreement.result);
    uint32_t opener = nesting[result].construct - 1;
    uint32_t join = nesting[result].next;
    IrOp op = body->instructions[join].op;
    int64_t operand = ir_integer_value(agreement.pool, ir_operands(body, result).items[0]) + 1;
    if (op == IR_LOOP || op == IR_CASE)
        consider(&agreement, ir_operands(body, opener).items[operand]);
    if (op == IR_CASE && body->instructions[join - 1].op == IR_FALLTHROUGH)
        consider(&agreement, ir_operands(body, join - 1).items[operand]);
    for (uint32_t exit = nesting[opener].next; op != IR_CASE && exit && !agreement.differs;
         exit = nesting[exit].next) {
        if (body->instructions[exit].op == exit_to(op))
            consider(&agreement, ir_operands(body, exit).items[operand]);
    }
    Value agreed = agreement.agreed;
    bool is_visible = agreed < (IR_LOCAL | opener) ||
                      (op == IR_CONTINUING && ir_op_of(body, agreed) == IR_RESULT &&
                       nesting[ir_index(agreed)].next == opener);
    return is_visible && !agreement.differs ? agreed : 0;
}

// Each round settles one more level of nested loops.
void opt_find_trivial_results(Pool *pool, const IrBody *body, const Nesting *nesting, Ids results,
                              Replacements *replacements)
{
    for (bool has_found = true; has_found;) {
        has_found = false;
        IR_FOR_EACH (index, results) {
            if (replacements->values && replacements->values[index])
                continue;
            Value agreed =
                agreed_value(body, nesting, (Agreement){pool, *replacements, IR_LOCAL | index});
            if (agreed)
                opt_replace(pool, body, replacements, index, agreed);
            has_found |= agreed != 0;
        }
    }
}
