// Checks and lowers `throw`, `try` and `catch`.
//
// Within a function, an error is a jump. To leave one, it is put in the static variables of
// `__Thrown<Error>`, which the caller tests. So a function that throws has an ordinary signature.
#include "frontend/lower/lower.h"

enum { IS_TRIED = 1 }; // the `op` of a call

// `__Thrown<type>.value` or `.hasValue`
static Expr *slot(Scope *scope, Id type, Word name, Location location)
{
    Id holder =
        ir_reference(scope->pool, symbols_builtin(scope->symbols, WORD___Thrown), IDS(type));
    return check_member(scope, expr_type(scope, holder, location), ir_name(scope->pool, name),
                        location);
}

static void set_slot(Scope *scope, Id type, Word name, Value value, Location location)
{
    ir_emit_store(&scope->body->builder, lower_address(scope, slot(scope, type, name, location)),
                  value);
}

static void leave_function(Scope *scope, Value error, Id type, Location location)
{
    Pool *pool = scope->pool;
    Body *body = scope->body;
    Id declared = body->function
                      ? symbols_thrown_type(scope->symbols,
                                            symbols_own_reference(scope->symbols, body->function))
                      : 0;
    if (body->defer_depth || declared != type) {
        check_error(scope, location, E_UNCAUGHT_ERROR, "nothing catches this '%s', and %s",
                    ir_describe(pool, type),
                    body->defer_depth ? "it cannot leave a 'defer'"
                                      : "the function does not declare that it throws one");
        return;
    }
    lower_deferred(scope, 0);
    set_slot(scope, type, WORD_value, error, location);
    set_slot(scope, type, WORD_hasValue, ir_bool(pool, true), location);
    Id result = ir_decl(pool, body->function)->type;
    ir_emit(&body->builder, IR_RETURN, 0,
            ir_kind(pool, result) == TYPE_VOID ? (Ids){0} : IDS(ir_undefined(pool, result)));
}

static void raise_error(Scope *scope, Value error, Id type, Location location)
{
    Body *body = scope->body;
    for (uint32_t i = body->targets.count; i--;) {
        JumpTarget target = body->targets.items[i];
        if (!target.catches || (target.caught && target.caught_type != type))
            continue;
        if (target.caught)
            ir_emit_store(&body->builder, target.caught, error);
        lower_deferred(scope, target.deferred_count);
        IR_EMIT(&body->builder, IR_BREAK, 0, target.construct);
        return;
    }
    leave_function(scope, error, type, location);
}

Expr *check_try(Scope *scope, const Syntax *syntax)
{
    Expr *call = check_value(scope, syntax->left);
    if (call->kind == EXPR_ERROR)
        return call;
    if (call->kind != EXPR_CALL ||
        !(ir_decl_of(scope->pool, call->id)->modifiers & MODIFIER_THROWS))
        return check_error(scope, syntax->location, E_NOTHING_TO_TRY,
                           "'try' must be followed by the call of a function that throws");
    call->op = IS_TRIED;
    return call;
}

void lower_error_test(Scope *scope, const Expr *call, Id callee)
{
    Body *body = scope->body;
    Location location = call->location;
    // A function that only forwards its call leaves the error to its own caller.
    if (body->function && ir_decl(scope->pool, body->function)->modifiers & MODIFIER_SYNTHESIZED)
        return;
    Id type = symbols_thrown_type(scope->symbols, callee);
    if (!type || ir_has(scope->pool, type, NODE_HAS_ERROR))
        return;
    if (call->op != IS_TRIED) {
        check_error(scope, location, E_MISSING_TRY, "'%s' may throw, so its call needs 'try'",
                    ir_describe(scope->pool, callee));
        return;
    }
    IR_EMIT(&body->builder, IR_IF, 0,
            lower_value(scope, slot(scope, type, WORD_hasValue, location)));
    set_slot(scope, type, WORD_hasValue, ir_bool(scope->pool, false), location);
    raise_error(scope, lower_value(scope, slot(scope, type, WORD_value, location)), type, location);
    ir_emit_bare(&body->builder, IR_END, 0);
}

void lower_throw(Scope *scope, const Statement *statement)
{
    Expr *error = check_value(scope, statement->value);
    if (expr_type_kind(scope, error) == TYPE_VOID)
        check_error(scope, error->location, E_EXPECTED_VALUE, "expected a value to throw");
    else if (error->kind != EXPR_ERROR)
        raise_error(scope, lower_value(scope, error), error->type, statement->location);
}

void lower_catch(Scope *scope, const Statement *statement)
{
    Body *body = scope->body;
    const Declarator *variable = statement->variable;
    JumpTarget target = {.catches = true, .deferred_count = body->deferred.count};
    if (variable) {
        check_declarator(scope, variable, &target.caught_type);
        target.caught = ir_emit_variable(&body->builder, target.caught_type);
    }
    Value whole = ir_emit_block(&body->builder);
    target.construct = ir_emit_block(&body->builder);
    VEC_PUSH(scope->arena, &body->targets, target);
    lower_in_block(scope, statement->body);
    body->targets.count--;
    IR_EMIT(&body->builder, IR_BREAK, 0, whole);
    ir_emit_bare(&body->builder, IR_END, 0);
    BlockMark mark = lower_enter_block(scope);
    if (variable)
        check_declare_local(scope, variable->name, variable->location,
                            lower_variable_expr(scope, target.caught, true, variable->location));
    lower_in_block(scope, statement->other);
    lower_leave_block(scope, mark);
    ir_emit_bare(&body->builder, IR_END, 0);
}
