// A loop in a differentiable function needs a bound: `[MaxIters]`, `[ForceUnroll]`, or a
// counter that runs between constants. The final link does the counting.
#include "frontend/autodiff/autodiff.h"

// Marks a loop without an attribute.
enum { NO_BOUND = -1 };
enum { MAX_EXPRESSION_DEPTH = 16 };

typedef struct Loop {
    const Pool *pool;
    const IrBody *body;
    uint32_t opener, continuing, end;
    Value counter; // the variable that its test reads
} Loop;

static Id check_bound(Scope *scope, const AttributeSyntax *attribute)
{
    if (attribute->arguments.count == 1)
        return check_constant(scope, attribute->arguments.items[0],
                              scope_basic_type(scope, TYPE_INT32));
    check_error(scope, attribute->location, E_BAD_DECLARATION, "'MaxIters' takes one argument");
    return 0;
}

void autodiff_lower_loop_bound(Scope *scope, const Statement *loop)
{
    const AttributeSyntax *limit = NULL;
    bool is_unrolled = false;
    VEC_FOR_EACH (attribute, &loop->attributes) {
        Word word = ir_word(scope->pool, attribute->name);
        is_unrolled |= word == WORD_ForceUnroll;
        limit = word == WORD_MaxIters ? attribute : limit;
    }
    Id bound = limit ? check_bound(scope, limit) : 0;
    if (bound && !is_unrolled)
        IR_EMIT(&scope->body->builder, IR_LOOP_BOUND, 0, bound);
    if (!limit && !is_unrolled && scope->pool->builtins && scope->body->function &&
        autodiff_uses_body(scope->symbols, scope->body->function, DERIVATIVE_FORWARD))
        IR_EMIT(&scope->body->builder, IR_LOOP_BOUND, 0, ir_int(scope->pool, NO_BOUND));
}

static Value operand_of(const Loop *loop, Value value, uint32_t index)
{
    return ir_operands(loop->body, ir_index(value)).items[index];
}

static bool is_constant_global(const Loop *loop, Value address)
{
    Value root = ir_address_root(loop->body, address);
    uint32_t wanted = MODIFIER_STATIC | MODIFIER_CONST;
    return ir_op_of(loop->body, root) == IR_GLOBAL &&
           (ir_decl_of(loop->pool, operand_of(loop, root, 0))->modifiers & wanted) == wanted;
}

// Whether the link can know the value from the counter, which is the first variable that is met. A
// call may fold.
static bool follows_counter(Loop *loop, Value value, int depth)
{
    IrOp op = ir_op_of(loop->body, value);
    if (op == IR_NOP || op == IR_CALL)
        return true;
    if (op == IR_LOAD) {
        Value address = operand_of(loop, value, 0);
        if (!loop->counter && ir_op_of(loop->body, address) == IR_VARIABLE)
            loop->counter = address;
        return address == loop->counter || is_constant_global(loop, address);
    }
    bool does = ir_op_is(op, OP_PURE) && depth < MAX_EXPRESSION_DEPTH;
    IR_FOR_EACH (operand, ir_operands(loop->body, ir_index(value)))
        does = does && follows_counter(loop, operand, depth + 1);
    return does;
}

static bool may_write_counter(const Loop *loop, uint32_t index)
{
    return loop->body->instructions[index].op != IR_LOAD &&
           ids_contain(ir_operands(loop->body, index), loop->counter);
}

// What the last instruction before `end` that writes the counter stores, or 0.
static Value last_stored(const Loop *loop, uint32_t start, uint32_t end)
{
    for (uint32_t i = end;
         i-- > start && !ir_op_is(loop->body->instructions[i].op, OP_STRUCTURE);) {
        if (may_write_counter(loop, i))
            return loop->body->instructions[i].op == IR_STORE ? operand_of(loop, IR_LOCAL | i, 1)
                                                              : 0;
    }
    return 0;
}

// An unsigned counter may be meant to wrap.
static bool moves_away(const Loop *loop, Value test, Value next)
{
    const IrBody *body = loop->body;
    IrOp comparison = ir_op_of(body, test);
    IrOp step = ir_op_of(body, next);
    if (step == IR_LOAD)
        return true;
    if (comparison < IR_LESS || comparison > IR_GREATER_EQUAL ||
        (step != IR_ADD && step != IR_SUBTRACT))
        return false;
    Value amount = operand_of(loop, next, 1);
    bool is_left = ir_op_of(body, operand_of(loop, test, 0)) == IR_LOAD;
    if (!ir_is_integer(loop->pool, amount) ||
        !ir_kind_is_signed(ir_kind(loop->pool, ir_type_of(loop->pool, body, amount))) ||
        is_left == (ir_op_of(body, operand_of(loop, test, 1)) == IR_LOAD))
        return false;
    bool rises = (ir_integer_value(loop->pool, amount) > 0) == (step == IR_ADD);
    return rises != (is_left == (comparison <= IR_LESS_EQUAL));
}

static bool is_counted(Loop *loop)
{
    const IrBody *body = loop->body;
    uint32_t test = loop->opener + 1;
    while (!ir_op_is(body->instructions[test].op, OP_STRUCTURE))
        test++;
    // The first region only goes on, and the second leaves.
    if (body->instructions[test].op != IR_IF || body->instructions[test + 2].op != IR_ELSE ||
        body->instructions[test + 3].op != IR_BREAK ||
        operand_of(loop, IR_LOCAL | (test + 3), 0) != (IR_LOCAL | loop->opener))
        return false;
    Value condition = operand_of(loop, IR_LOCAL | test, 0);
    if (!follows_counter(loop, condition, 0) || !loop->counter)
        return false;
    for (uint32_t i = loop->opener; i < loop->continuing; i++) {
        if (may_write_counter(loop, i))
            return false;
    }
    Value first = last_stored(loop, ir_index(loop->counter), loop->opener);
    Value next = last_stored(loop, loop->continuing, loop->end);
    return first && next && follows_counter(loop, first, 0) && follows_counter(loop, next, 0) &&
           !moves_away(loop, condition, next);
}

static bool is_bounded(const Pool *pool, const IrBody *body, uint32_t opener)
{
    Loop loop = {pool, body, opener, .end = opener};
    for (int depth = 1; depth;) {
        IrOp op = body->instructions[++loop.end].op;
        if (op == IR_CONTINUING && depth == 1)
            loop.continuing = loop.end;
        depth += ir_op_opens_construct(op) - (op == IR_END);
    }
    return body->instructions[loop.end - 1].op != IR_REPEAT || is_counted(&loop);
}

void autodiff_check_loops(Scope *scope)
{
    Pool *pool = scope->pool;
    IrBody body = ir_body(pool, ir_decl(pool, scope->owner)->body);
    for (uint32_t i = 0; i + 1 < body.count; i++) {
        if (body.instructions[i].op == IR_LOOP_BOUND &&
            ir_operands(&body, i).items[0] == ir_int(pool, NO_BOUND) &&
            !is_bounded(pool, &body, i + 1))
            check_error(scope, body.locations[i], E_UNBOUNDED_LOOP,
                        "a loop in a differentiable function needs [MaxIters] or [ForceUnroll]");
    }
}
