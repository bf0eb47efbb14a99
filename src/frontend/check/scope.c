// Opens scopes, reports errors in them, and makes expression nodes.
#include "frontend/check/checker.h"

static void open_with_environment(Scope *scope, Checker *checker, Id owner, Id environment)
{
    Pool *pool = checker->pool;
    *scope = (Scope){.checker = checker,
                     .pool = pool,
                     .symbols = checker->symbols,
                     .arena = &pool->scratch,
                     .owner = owner,
                     .environment = environment,
                     .mark = arena_mark(&pool->scratch),
                     .outer_environment = checker->symbols->environment};
    checker->symbols->environment = environment;
    if (ir_kind(pool, owner) == NODE_DECL)
        scope->locals = unit_syntax(&checker->unit, owner)->locals;
}

void scope_open(Scope *scope, Checker *checker, Id owner)
{
    open_with_environment(scope, checker, owner, symbols_environment(checker->symbols, owner));
}

void scope_open_header(Scope *scope, Checker *checker, Id owner)
{
    scope_open(scope, checker, owner);
    scope->is_header = true;
}

void scope_close(Scope *scope)
{
    scope->symbols->environment = scope->outer_environment;
    arena_release(scope->arena, scope->mark);
}

Expr *expr_error(Scope *scope)
{
    return expr_new(scope, EXPR_ERROR, scope->pool->known->error_type, (Location){0}, (Exprs){0});
}

Expr *check_error(Scope *scope, Location location, DiagnosticCode code, const char *format, ...)
{
    scope->error_count++;
    if (!scope->is_quiet) {
        Text message = {.arena = scope->arena};
        va_list arguments;
        va_start(arguments, format);
        text_format_list(&message, format, arguments);
        va_end(arguments);
        ir_error(scope->pool, location, code, "%s", text_string(&message));
    }
    return expr_error(scope);
}

Expr *check_unsupported(Scope *scope, Location location, const char *what)
{
    return check_error(scope, location, E_UNSUPPORTED, "%s is not implemented", what);
}

Expr *expr_new(Scope *scope, ExprKind kind, Id type, Location location, Exprs operands)
{
    Expr *expr = arena_take(scope->arena, sizeof *expr + operands.count * sizeof(Expr *));
    *expr = (Expr){.kind = kind, .type = type, .location = location};
    expr->operands = (Exprs){(Expr **)(expr + 1), operands.count, operands.count};
    bool is_error = ir_has(scope->pool, type, NODE_HAS_ERROR);
    for (uint32_t i = 0; i < operands.count; i++)
        is_error |= (((Expr **)(expr + 1))[i] = operands.items[i])->kind == EXPR_ERROR;
    if (is_error) {
        expr->kind = EXPR_ERROR;
        expr->type = scope->pool->known->error_type;
    }
    return expr;
}

Expr *expr_with_id(Scope *scope, ExprKind kind, Id type, Id id, Location location)
{
    bool is_error = ir_has(scope->pool, type, NODE_HAS_ERROR);
    Expr *expr = arena_take(scope->arena, sizeof *expr);
    *expr = (Expr){.kind = is_error ? EXPR_ERROR : kind,
                   .type = is_error ? scope->pool->known->error_type : type,
                   .id = id,
                   .location = location};
    return expr;
}

Expr *expr_type(Scope *scope, Id type, Location location)
{
    if (ir_has(scope->pool, type, NODE_HAS_ERROR))
        return expr_error(scope);
    return expr_with_id(scope, EXPR_TYPE, 0, type, location);
}

Expr *expr_constant(Scope *scope, Id constant, Location location)
{
    // The operand of `sizeof` or `global` is a node, but not a value.
    NodeKind kind = ir_kind(scope->pool, constant);
    bool is_value = kind >= NODE_INTEGER && kind <= NODE_VARIABLE;
    return expr_with_id(scope, EXPR_CONSTANT, is_value ? ir_operand(scope->pool, constant, 0) : 0,
                        constant, location);
}

bool exprs_have_error(Exprs exprs)
{
    VEC_FOR_EACH (expr, &exprs) {
        if ((*expr)->kind == EXPR_ERROR)
            return true;
    }
    return false;
}

static Id fold_operands(Scope *scope, IrOp op, Id type, Exprs operands)
{
    Pool *pool = scope->pool;
    VEC_FOR_EACH (operand, &operands) {
        if ((*operand)->kind != EXPR_CONSTANT)
            return 0;
    }
    Id *constants = arena_take(scope->arena, operands.count * sizeof(Id));
    for (uint32_t i = 0; i < operands.count; i++)
        constants[i] = operands.items[i]->id;
    Ids ids = {constants, operands.count};
    bool is_late = op == IR_SIZE_OF || op == IR_ALIGN_OF;
    IR_FOR_EACH (constant, ids)
        is_late |= ir_has(pool, constant, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE);
    // Only what may size an array or be a generic argument is worth deferring.
    bool is_scalar = ir_kind_is_scalar(ir_kind(pool, type)) || ir_kind(pool, type) == TYPE_ENUM;
    return is_late && is_scalar ? symbols_fold_or_defer(pool, op, type, ids)
                                : ir_fold(pool, op, type, ids);
}

Expr *expr_op(Scope *scope, IrOp op, Id type, Location location, Exprs operands)
{
    if ((op == IR_CONVERT || op == IR_SPLAT) && operands.items[0]->type == type)
        return operands.items[0];
    Id folded =
        ir_op_is(op, OP_PURE) && (!operands.count || operands.items[0]->kind == EXPR_CONSTANT)
            ? fold_operands(scope, op, type, operands)
            : 0;
    if (folded)
        return expr_constant(scope, folded, location);
    Expr *expr = expr_new(scope, EXPR_OP, type, location, operands);
    expr->op = op;
    return expr;
}

Expr *expr_at(Scope *scope, Expr *address, bool is_assignable)
{
    if (address->kind == EXPR_ERROR)
        return address;
    Expr *place = expr_new(scope, EXPR_AT, ir_pointee(scope->pool, address->type),
                           address->location, EXPRS(address));
    place->is_assignable = is_assignable;
    return place;
}

Expr *expr_member(Scope *scope, Expr *aggregate, Expr *index, Id type)
{
    Id folded = aggregate->kind == EXPR_CONSTANT
                    ? fold_operands(scope, IR_EXTRACT, type, EXPRS(aggregate, index))
                    : 0;
    if (folded)
        return expr_constant(scope, folded, index->location);
    Expr *member = expr_new(scope, EXPR_MEMBER, type, index->location, EXPRS(aggregate, index));
    member->is_assignable = aggregate->is_assignable;
    return member;
}

Expr *expr_element(Scope *scope, Expr *aggregate, uint32_t index, Id type)
{
    return expr_member(scope, aggregate,
                       expr_constant(scope, ir_int(scope->pool, index), aggregate->location), type);
}

Expr *expr_once(Scope *scope, Expr *value)
{
    if (value->kind <= EXPR_COMPUTED)
        return value;
    return expr_new(scope, EXPR_ONCE, value->type, value->location, EXPRS(value));
}
