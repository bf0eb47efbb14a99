// `none`, and the implicit conversions to `Optional` and `Conditional`.
#include "frontend/dynamic/dynamic.h"

// For an `int`, `f(Optional<int>)` wins over `f(float)`, and ties with `f(int64_t)`.
enum { COST_TO_OPTIONAL = COST_PROMOTION };
enum { FIELD_VALUE, FIELD_HAS_VALUE };

static bool is_builtin_struct(Scope *scope, Id type, Word name)
{
    return ir_kind(scope->pool, type) == TYPE_STRUCT &&
           ir_decl_of(scope->pool, type)->name == ir_name(scope->pool, name) &&
           ir_decl_of(scope->pool, type)->module == MODULE_BUILTIN;
}

static Id content_of(Scope *scope, Id type, Word name)
{
    return is_builtin_struct(scope, type, name) ? ir_operand(scope->pool, type, 1) : 0;
}

Id check_optional_content(Scope *scope, Id type)
{
    return content_of(scope, type, WORD_Optional);
}

Id check_optional_type(Scope *scope, Id held)
{
    return ir_reference(scope->pool, symbols_builtin(scope->symbols, WORD_Optional), IDS(held));
}

Expr *expr_none(Scope *scope, Location location)
{
    Id type = ir_reference(scope->pool, symbols_builtin(scope->symbols, WORD___none_t), (Ids){0});
    return expr_constant(scope, ir_zero(scope->pool, type), location);
}

static Expr *present(Scope *scope, Expr *held)
{
    Expr *optional =
        expr_new(scope, EXPR_OP, check_optional_type(scope, held->type), held->location,
                 EXPRS(held, expr_constant(scope, ir_bool(scope->pool, true), held->location)));
    optional->op = IR_CONSTRUCT;
    return optional;
}

static Expr *absent(Scope *scope, Id type, Location location)
{
    return expr_constant(scope, ir_zero(scope->pool, type), location);
}

Expr *expr_optional_if(Scope *scope, Expr *condition, Expr *held)
{
    Expr *optional = present(scope, held);
    return expr_new(scope, EXPR_CONDITIONAL, optional->type, held->location,
                    EXPRS(condition, optional, absent(scope, optional->type, held->location)));
}

// The content of `from`, if a conversion to something that holds `held` goes content to content.
static Id converted_content(Scope *scope, Id from, Id held)
{
    Id content = check_optional_content(scope, from);
    content = content ? content : content_of(scope, from, WORD_Conditional);
    return content && conversion_cost_of_type(scope, from, held) >= COST_EXPLICIT ? content : 0;
}

unsigned optional_conversion_cost(Scope *scope, Id from, Id to)
{
    Id held = check_optional_content(scope, to);
    unsigned cost = held ? COST_TO_OPTIONAL : COST_TO_OPTIONAL + 1;
    held = held ? held : content_of(scope, to, WORD_Conditional);
    if (!held)
        return COST_IMPOSSIBLE;
    if (is_builtin_struct(scope, from, WORD___none_t))
        return cost;
    Id content = converted_content(scope, from, held);
    unsigned inner = conversion_cost_of_type(scope, content ? content : from, held);
    cost += inner && !content ? COST_LENIENT : 0;
    if (check_optional_content(scope, from) && content && check_optional_content(scope, to))
        cost = COST_UNIT;
    return inner < COST_EXPLICIT ? cost + inner : COST_IMPOSSIBLE;
}

Expr *check_optional_conversion(Scope *scope, Expr *value, Id to)
{
    Pool *pool = scope->pool;
    Location location = value->location;
    Id held = ir_operand(pool, to, 1);
    if (!check_optional_content(scope, to)) {
        value = check_convert(scope, value, check_optional_type(scope, held));
        return check_construction(scope, to, EXPRS(value), location);
    }
    if (is_builtin_struct(scope, value->type, WORD___none_t))
        return absent(scope, to, location);
    Id content = converted_content(scope, value->type, held);
    if (!content)
        return present(scope, check_convert(scope, value, held));
    if (!check_optional_content(scope, value->type)) {
        Expr *getter = check_member(scope, value, ir_name(pool, WORD_get), location);
        return check_convert(scope, check_call(scope, getter, (Exprs){0}, location), to);
    }
    value = expr_once(scope, value);
    return expr_optional_if(
        scope, expr_element(scope, value, FIELD_HAS_VALUE, scope_basic_type(scope, TYPE_BOOL)),
        check_convert(scope, expr_element(scope, value, FIELD_VALUE, content), held));
}
