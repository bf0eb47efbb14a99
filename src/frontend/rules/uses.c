// Uses that are allowed by their types but are likely mistakes.
#include "frontend/rules/rules.h"

#include "frontend/lower/lower.h"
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

void rules_check_mutation(Scope *scope, const Expr *base, Location location)
{
    Pool *pool = scope->pool;
    if (!scope->body || base->kind != EXPR_AT || !pool->builtins || scope->is_quiet ||
        (expr_type_kind(scope, base) != TYPE_HANDLE && !rules_is_noncopyable(scope, base->type)))
        return;
    Ids parameters = ir_items(pool, ir_decl(pool, scope->body->function)->parameters);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *parameter = ir_field(pool, parameters.items[i]);
        const Expr *meaning = scope->body->parameters.items[i];
        if (meaning->kind == EXPR_AT && meaning->operands.items[0] == base->operands.items[0] &&
            !(parameter->modifiers & MODIFIERS_BY_ADDRESS))
            check_error(scope, location, E_NOT_ASSIGNABLE,
                        "'%s' cannot be copied, so it must be 'inout' to be changed",
                        ir_chars(pool, parameter->name));
    }
}

void rules_check_argument(Scope *scope, const Decl *callee, const IrField *parameter,
                          const Expr *argument)
{
    Pool *pool = scope->pool;
    if (rules_is_constexpr(pool, parameter) && !callee->intrinsic)
        scope->checker->calls_with_constexpr |= callee->module != MODULE_BUILTIN;
    else if (rules_is_constexpr(pool, parameter) &&
             (argument->kind != EXPR_CONSTANT || argument->type != parameter->type))
        check_error(scope, argument->location, E_NOT_CONSTANT, "'%s' takes only a constant '%s'",
                    ir_chars(pool, callee->name), ir_describe(pool, parameter->type));
    if (ir_find_attribute(pool, parameter->attributes, WORD_functype) &&
        check_closure_function(scope, argument->type) &&
        check_fields_of(scope, argument->type).count)
        check_error(scope, argument->location, E_TYPE_MISMATCH,
                    "a lambda that captures variables is no 'functype'; make '%s' an 'IFunc'",
                    ir_chars(pool, parameter->name));
}

// Fails the link if the code is still there for SPIR-V, whose languages have no such thing.
static void refuse_for_spirv(Scope *scope, Location location, const char *message)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    Id boolean = scope_basic_type(scope, TYPE_BOOL);
    builder->location = location;
    Value is_spirv = IR_EMIT(builder, IR_TARGET_IS, boolean, ir_c_string(pool, "spirv"));
    IR_EMIT(builder, IR_STATIC_ASSERT, 0, IR_EMIT(builder, IR_NOT, boolean, is_spirv),
            ir_text(pool, ir_c_string(pool, message)));
}

Expr *rules_check_address(Scope *scope, Expr *call)
{
    if (!scope->body || call->kind == EXPR_ERROR || !scope->pool->builtins)
        return call;
    const Expr *place = call->operands.items[0];
    while (place->kind == EXPR_MEMBER)
        place = place->operands.items[0];
    const Expr *address = place->kind == EXPR_AT ? place->operands.items[0] : NULL;
    if (address && address->kind == EXPR_COMPUTED &&
        ir_op_of(&scope->body->builder.body, address->id) == IR_VARIABLE)
        refuse_for_spirv(scope, call->location, "a local variable has no address on this target");
    return call;
}

void rules_report_missing_return(Scope *scope, const Decl *function)
{
    if (scope->error_count)
        return;
    const char *message = string_format(scope->arena, "'%s' may end without returning a value",
                                        ir_chars(scope->pool, function->name));
    ir_warning(scope->pool, function->location, W_MISSING_RETURN, "%s", message);
    refuse_for_spirv(scope, function->location, message);
}

// Either signedness of the width will do, as in `uint x = -1`.
static bool overflows(const Pool *pool, const Expr *value, NodeKind to)
{
    if (value->kind != EXPR_CONSTANT || !ir_is_integer(pool, value->id) ||
        !ir_kind_is_integer(to) || ir_scalar_bits(to) == 64)
        return false;
    int64_t number = ir_integer_value(pool, value->id);
    int64_t limit = INT64_C(1) << ir_scalar_bits(to);
    return number >= limit || number < -limit / 2;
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
    if (overflows(pool, value, to_kind))
        ir_warning(pool, value->location, W_LITERAL_OVERFLOW, "%s does not fit '%s'",
                   ir_describe(pool, value->id), ir_describe(pool, to));
    else if (ir_kind_is_scalar(from_kind) && ir_kind_is_scalar(to_kind) &&
             may_lose_value(pool, value, from_kind, to_kind))
        ir_warning(pool, value->location, W_LOSSY_CONVERSION,
                   "converting '%s' to '%s' may lose the value; write a cast if that is meant",
                   ir_describe(pool, value->type), ir_describe(pool, to));
    return converted;
}
