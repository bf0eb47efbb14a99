// Opens interface values, so that their members can be used like those of a generic parameter.
#include "frontend/dynamic/dynamic.h"
#include "frontend/lower/lower.h"

// What names a variable or a fixed part of one, so that `x.Element` is one type each time; or 0.
static Id place_identity(Scope *scope, const Expr *expr)
{
    Pool *pool = scope->pool;
    if (expr->kind == EXPR_COMPUTED)
        return ir_int(pool, (int32_t)expr->id);
    if (expr->kind == EXPR_CONSTANT)
        return expr->id;
    bool is_path =
        expr->kind == EXPR_AT || expr->kind == EXPR_MEMBER ||
        (expr->kind == EXPR_OP && (expr->op == IR_GLOBAL || expr->op == IR_BUFFER_CONTENTS));
    if (!is_path)
        return 0;
    Id path = 0;
    VEC_FOR_EACH (operand, &expr->operands) {
        bool is_varying_index =
            operand != expr->operands.items && (*operand)->kind != EXPR_CONSTANT;
        Id part = is_varying_index ? 0 : place_identity(scope, *operand);
        if (!part)
            return 0;
        path = ir_list_append(pool, path, part);
    }
    return path;
}

Expr *check_open(Scope *scope, Expr *value)
{
    Pool *pool = scope->pool;
    if (!ir_kind_is_interface(expr_type_kind(scope, value)))
        return value;
    Id identity = place_identity(scope, value);
    if (!identity) {
        uint32_t count = 1 + map_get(&scope->checker->opened_counts, scope->owner);
        map_put(&pool->arena, &scope->checker->opened_counts, scope->owner, count);
        identity = ir_int(pool, count);
    }
    Expr *opened =
        expr_new(scope, EXPR_CONVERTED, ir_intern(pool, TYPE_OPENED, 0, IDS(value->type, identity)),
                 value->location, EXPRS(value));
    opened->is_assignable = value->is_assignable;
    return opened;
}

// Two opened values have different types, so `swap(a, b)` is better off with the interface.
static bool infers_opened(Scope *scope, Id function, Id type, uint32_t given_count)
{
    Pool *pool = scope->pool;
    const Decl *decl = symbols_decl(scope->symbols, function, PART_CONSTRAINTS);
    Ids generics = ir_items(pool, decl->generics);
    if (ir_kind(pool, type) != TYPE_PARAMETER || given_count >= generics.count ||
        !ids_contain(ids_from(generics, given_count), ir_operand(pool, type, 0)))
        return false;
    uint32_t use_count = 0;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        use_count += symbols_mentions(pool, ir_field(pool, parameter)->type, type);
    return use_count == 1 || symbols_mentions(pool, decl->constraints, type);
}

// A generic overload then fits better than one for the interface, which needs the value wrapped
// again. That cannot be done for one that writes to it.
static bool wants_opened(Scope *scope, const Expr *overloads, uint32_t position)
{
    Pool *pool = scope->pool;
    bool wants = false;
    VEC_FOR_EACH (candidate, &overloads->candidates) {
        Id function = ir_operand(pool, candidate->reference, 0);
        Ids parameters =
            ir_items(pool, symbols_decl(scope->symbols, function, PART_SIGNATURE)->parameters);
        Id type =
            position < parameters.count ? ir_field(pool, parameters.items[position])->type : 0;
        if (ir_kind_is_interface(ir_kind(pool, type)) &&
            ir_field(pool, parameters.items[position])->modifiers & (MODIFIER_OUT | MODIFIER_REF))
            return false;
        wants |= infers_opened(scope, function, type, ir_items(pool, overloads->id).count);
    }
    return wants;
}

Exprs check_open_arguments(Scope *scope, const Expr *overloads, Exprs arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (!ir_kind_is_interface(expr_type_kind(scope, arguments.items[i])) ||
            !wants_opened(scope, overloads, i))
            continue;
        arguments.items =
            arena_copy(scope->arena, arguments.items, arguments.count * sizeof(Expr *));
        arguments.items[i] = check_open(scope, arguments.items[i]);
    }
    return arguments;
}

Expr *check_static_use(Scope *scope, Expr *base, Expr *member)
{
    if (!base || !ir_has(scope->pool, base->type, NODE_HAS_OPENED))
        return member;
    if (member->type)
        return expr_new(scope, EXPR_SEQUENCE, member->type, member->location,
                        EXPRS(expr_once(scope, base), member));
    if (scope->body) // a type is not lowered, so nothing later would do it
        lower_value(scope, base);
    return member;
}

static bool is_interface_or_array(const Pool *pool, Id type)
{
    return ir_kind_is_interface(ir_kind(pool, ir_innermost_element(pool, type)));
}

bool check_may_default(Scope *scope, Id type, Location location)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    if (scope->checker->unit.language_version < 2026)
        return true;
    bool needs_value = is_interface_or_array(pool, type);
    if (ir_kind(pool, type) == TYPE_STRUCT && !symbols_default_constructor(symbols, type)) {
        IR_FOR_EACH (field, ir_items(pool, symbols_decl_of(symbols, type, PART_MEMBERS)->members)) {
            const Decl *decl = symbols_decl(symbols, field, PART_SIGNATURE);
            needs_value |= is_interface_or_array(pool, decl->type) &&
                           !symbols_decl(symbols, field, PART_VALUE)->value;
        }
    }
    if (needs_value)
        check_error(scope, location, E_BAD_INITIALIZER,
                    "'%s' has no default value, as no interface value has one",
                    ir_describe(pool, type));
    return !needs_value;
}
