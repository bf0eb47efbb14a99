// Checks what the source says about memory layout: `sizeof` and `alignof`.
#include "frontend/check/checker.h"

static Expr *check_layout_argument(Scope *scope, const Syntax *syntax)
{
    Id layout = check_type(scope, syntax);
    Id required = check_builtin_type(scope, WORD_IBufferDataLayout, (Ids){0});
    if (ir_kind(scope->pool, layout) == TYPE_ERROR)
        return expr_error(scope);
    if (!symbols_is_subtype(scope->symbols, layout, required, scope->environment))
        return check_report_constraint(
            scope, syntax->location,
            ir_intern(scope->pool, NODE_CONSTRAINT, CONSTRAINT_CONFORMS, IDS(layout, required)));
    return expr_constant(scope, layout, syntax->location);
}

Expr *check_size(Scope *scope, const Syntax *syntax)
{
    Pool *pool = scope->pool;
    Location location = syntax->location;
    Expr *operand = check_expr(scope, syntax->left);
    Id type = operand->kind == EXPR_NULL
                  ? scope_basic_type(scope, TYPE_UINT64)
                  : (operand->type ? operand->type : expr_as_type(scope, operand));
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ERROR)
        return expr_error(scope);
    if (syntax->items.count > 1)
        return check_error(scope, location, E_OVERLOAD, "this takes a type and at most a layout");
    if (ir_kind_is_scalar(kind) && kind != TYPE_BOOL && !syntax->items.count)
        return expr_constant(scope, ir_int(pool, ir_scalar_bits(kind) / 8), location);
    Expr *operands[] = {expr_constant(scope, type, location), NULL};
    if (syntax->items.count)
        operands[1] = check_layout_argument(scope, syntax->items.items[0]);
    Exprs given = {operands, 1 + syntax->items.count, 0};
    if (exprs_have_error(given))
        return expr_error(scope);
    Expr *size = expr_op(scope, syntax->word == WORD_sizeof ? IR_SIZE_OF : IR_ALIGN_OF,
                         scope_basic_type(scope, TYPE_INT32), location, given);
    if (size->kind == EXPR_CONSTANT)
        size->id = symbols_substitute(scope->symbols, size->id, 0);
    return size;
}
