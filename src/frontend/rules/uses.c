// Uses that are allowed by their types but are likely mistakes.
#include "frontend/rules/rules.h"

#include <math.h>

void rules_check_use(Scope *scope, Id id, Location location)
{
    enum { LEGACY_VERSION = 2018 };
    Pool *pool = scope->pool;
    if (!pool->builtins || scope->is_quiet)
        return;
    uint32_t version = scope->checker->unit.language_version;
    const char *name = ir_chars(pool, ir_decl(pool, id)->name);
    Id removed = symbols_attribute(scope->symbols, id, WORD_RemovedSince);
    Id deprecated = symbols_attribute(scope->symbols, id, WORD_deprecated);
    if (removed &&
        ir_attribute_integer(pool, removed, 0, 0) <= (version ? version : LEGACY_VERSION))
        check_error(scope, location, E_REMOVED, "'%s' has been removed: %s", name,
                    ir_chars(pool, ir_attribute_string(pool, removed, 1)));
    else if (deprecated)
        ir_warning(pool, location, W_DEPRECATED, "'%s' is deprecated: %s", name,
                   ir_chars(pool, ir_attribute_string(pool, deprecated, 0)));
}

void rules_check_discarded(Scope *scope, const Expr *expr)
{
    Pool *pool = scope->pool;
    if (expr->kind == EXPR_CALL && ir_kind(pool, expr->id) == NODE_REFERENCE &&
        expr_type_kind(scope, expr) != TYPE_VOID &&
        ir_decl_of(pool, expr->id)->kind == DECL_FUNCTION &&
        symbols_attribute(scope->symbols, ir_operand(pool, expr->id, 0), WORD_NoDiscard))
        check_error(scope, expr->location, E_DISCARDED_RESULT, "the result of '%s' must be used",
                    ir_describe(pool, expr->id));
    if (expr->kind == EXPR_OP && expr->op == IR_EQUAL)
        ir_warning(pool, expr->location, W_UNUSED_COMPARISON,
                   "the result of '==' is not used; was '=' meant?");
    if (expr->kind != EXPR_CONDITIONAL && expr->kind != EXPR_SEQUENCE)
        return;
    for (uint32_t i = expr->kind == EXPR_CONDITIONAL; i < expr->operands.count; i++)
        rules_check_discarded(scope, expr->operands.items[i]);
}

static bool may_lose_value(const Pool *pool, const Expr *value, NodeKind from, NodeKind to)
{
    if (from == TYPE_BOOL || (to == TYPE_BOOL && ir_kind_is_integer(from)))
        return false;
    if (ir_kind_is_float(from) != ir_kind_is_float(to)) {
        double known = value->kind == EXPR_CONSTANT && ir_kind(pool, value->id) == NODE_FLOAT
                           ? ir_float_value(pool, value->id)
                           : 0.5;
        return ir_kind_is_float(from) && trunc(known) != known;
    }
    return value->kind != EXPR_CONSTANT && ir_scalar_bits(to) < ir_scalar_bits(from);
}

Expr *rules_convert(Scope *scope, Expr *value, Id to)
{
    Pool *pool = scope->pool;
    Expr *converted = check_convert(scope, value, to);
    if (value->type == to || !value->type || converted->kind == EXPR_ERROR || scope->is_quiet ||
        !pool->builtins)
        return converted;
    NodeKind from_kind = ir_scalar_kind(pool, value->type);
    NodeKind to_kind = ir_scalar_kind(pool, to);
    if (ir_kind_is_scalar(from_kind) && ir_kind_is_scalar(to_kind) &&
        may_lose_value(pool, value, from_kind, to_kind))
        ir_warning(pool, value->location, W_LOSSY_CONVERSION,
                   "converting '%s' to '%s' may lose the value; write a cast if that is meant",
                   ir_describe(pool, value->type), ir_describe(pool, to));
    return converted;
}
