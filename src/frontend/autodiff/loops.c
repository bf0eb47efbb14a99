// A loop in a differentiable function needs a bound: `[MaxIters]`, `[ForceUnroll]`, or a
// counter that runs between constants. The final link does the counting.
#include "frontend/autodiff/autodiff.h"

// Marks a loop that is in order only if it never repeats.
enum { NO_BOUND = -1 };

static bool reads_variable(const Expr *expr)
{
    if (expr->kind == EXPR_AT)
        return expr->is_assignable;
    bool has_operands =
        expr->kind == EXPR_OP || expr->kind == EXPR_MEMBER || expr->kind == EXPR_SWIZZLE;
    for (uint32_t i = 0; has_operands && i < expr->operands.count; i++) {
        if (reads_variable(expr->operands.items[i]))
            return true;
    }
    return false;
}

static bool is_name(const Syntax *syntax, Id name)
{
    return syntax && syntax->kind == SYNTAX_NAME && syntax->id == name;
}

static bool may_be_counted(const Scope *scope, const Statement *loop)
{
    const Syntax *test = loop->value;
    const Syntax *step = loop->step;
    if (!test || !step || test->kind != SYNTAX_BINARY)
        return false;
    if (!step->left || step->left->kind != SYNTAX_NAME)
        return true;
    bool is_left = is_name(test->left, step->left->id);
    if (!is_left && !is_name(test->right, step->left->id))
        return test->left->kind != SYNTAX_NAME;
    Scope trial = *scope;
    trial.is_quiet = true;
    return !reads_variable(check_expr(&trial, is_left ? test->right : test->left));
}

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
        autodiff_uses_body(scope->symbols, scope->body->function, DERIVATIVE_FORWARD) &&
        !may_be_counted(scope, loop))
        IR_EMIT(&scope->body->builder, IR_LOOP_BOUND, 0, ir_int(scope->pool, NO_BOUND));
}

static bool repeats(const IrBody *body, uint32_t loop)
{
    for (uint32_t i = loop + 1, depth = 1; depth && i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (op == IR_REPEAT && depth == 1)
            return true;
        depth += ir_op_opens_construct(op) - (op == IR_END);
    }
    return false;
}

void autodiff_check_loops(Scope *scope)
{
    Pool *pool = scope->pool;
    IrBody body = ir_body(pool, ir_decl(pool, scope->owner)->body);
    for (uint32_t i = 0; i + 1 < body.count; i++) {
        if (body.instructions[i].op == IR_LOOP_BOUND &&
            ir_operands(&body, i).items[0] == ir_int(pool, NO_BOUND) && repeats(&body, i + 1))
            check_error(scope, body.locations[i], E_UNBOUNDED_LOOP,
                        "a loop in a differentiable function needs [MaxIters] or [ForceUnroll]");
    }
}
