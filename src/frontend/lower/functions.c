// Begins and ends function bodies.
#include "frontend/lower/lower.h"
#include "frontend/rules/rules.h"

static Expr *computed(Scope *scope, Value value, Location location)
{
    return expr_with_id(scope, EXPR_COMPUTED, ir_value_type(&scope->body->builder, value), value,
                        location);
}

Expr *lower_variable_expr(Scope *scope, Value address, bool is_assignable, Location location)
{
    return expr_at(scope, computed(scope, address, location), is_assignable);
}

static void begin_body(Scope *scope, Body *body, Location location, uint32_t token_count)
{
    arena_take(&scope->pool->code, 0); // so that the release keeps a block
    *body = (Body){.code_mark = arena_mark(&scope->pool->code)};
    ir_builder_start(&body->builder, scope->pool, &scope->pool->code, 24 + token_count / 8 * 5);
    body->builder.location = location;
    scope->body = body;
}

static Id end_body(Pool *pool, const Body *body, const IrBody *code)
{
    Id stored = ir_store_body(pool, code);
    arena_release(&pool->code, body->code_mark);
    return stored;
}

static Value emit_parameter(Scope *scope, Id type, bool is_address)
{
    return ir_emit_bare(&scope->body->builder, IR_PARAMETER,
                        is_address ? ir_address_type(scope->pool, type) : type);
}

// A type's methods see the types and constants of the body that declares it.
static void inherit_locals(Scope *scope, Locals *locals)
{
    const Locals *outer = scope->locals;
    scope->locals = locals;
    for (uint32_t i = 0; outer && i < outer->items.count; i++) {
        const Local *local = &outer->items.items[i];
        locals->block_start = locals->items.count;
        if (local->meaning->kind <= EXPR_CONSTANT)
            check_declare_local(scope, local->name, (Location){0}, local->meaning);
    }
    locals->block_start = locals->items.count;
}

void lower_begin_function(Scope *scope, Body *body, Id function)
{
    Pool *pool = scope->pool;
    const Decl *decl = symbols_decl(scope->symbols, function, PART_SIGNATURE);
    Location location = decl->location;
    const DeclSyntax *syntax = unit_syntax(&scope->checker->unit, function);
    begin_body(scope, body, location, syntax->body_length);
    body->function = function;
    map_reserve(scope->arena, &body->locals.by_name, syntax_expected_locals(syntax));
    inherit_locals(scope, &body->locals);
    if (check_has_this(pool, function)) {
        bool is_mutating = decl->modifiers & MODIFIER_MUTATING;
        Value self = emit_parameter(scope, check_this_type(scope->symbols, function), is_mutating);
        body->self =
            is_mutating
                ? lower_variable_expr(scope, self, !(decl->modifiers & MODIFIER_CONSTREF), location)
                : computed(scope, self, location);
    }
    Ids parameters = ir_items(pool, decl->parameters);
    Value first = IR_LOCAL | body->builder.body.count;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *field = ir_field(pool, parameters.items[i]);
        if (i < syntax->parameters.count)
            body->builder.location = syntax->parameters.items[i].location;
        emit_parameter(scope, field->type, field->modifiers & MODIFIERS_BY_ADDRESS);
    }
    body->builder.location = location;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *field = ir_field(pool, parameters.items[i]);
        bool is_fixed = field->modifiers & (MODIFIER_CONST | MODIFIER_CONSTREF);
        Expr *meaning;
        if (field->modifiers & MODIFIERS_BY_ADDRESS)
            meaning = lower_variable_expr(scope, first + i, !is_fixed, location);
        else if (is_fixed || decl->modifiers & MODIFIER_SYNTHESIZED)
            meaning = computed(scope, first + i, location);
        else
            meaning = lower_variable_expr(scope, ir_emit_temporary(&body->builder, first + i), true,
                                          location);
        expr_set_order(meaning, field->modifiers);
        VEC_PUSH(scope->arena, &body->parameters, meaning);
        check_declare_local(scope, field->name,
                            i < syntax->parameters.count ? syntax->parameters.items[i].location
                                                         : location,
                            meaning);
    }
    if (decl->kind == DECL_FUNCTION && rules_is_noncopyable(scope, decl->type)) {
        body->result = lower_variable_expr(scope, ir_emit_variable(&body->builder, decl->type),
                                           true, location);
        check_declare_local(scope, ir_name(pool, WORD___return_val), location, body->result);
    }
    if (decl->kind == DECL_CONSTRUCTOR) {
        Value fields = IR_EMIT(&body->builder, IR_DEFAULT, decl->type, ir_bool(pool, true));
        body->self =
            lower_variable_expr(scope, ir_emit_temporary(&body->builder, fields), true, location);
        if (pool->builtins && ir_is_decl(pool, decl->parent, DECL_STRUCT))
            check_initialize_fields(scope);
    }
}

static Value lower_result(Scope *scope, Expr *value, Location location)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, scope->body->function);
    if (!decl->type) // a lambda's first `return` gives its result type
        ((Decl *)decl)->type =
            value ? expr_as_value(scope, value)->type : scope_basic_type(scope, TYPE_VOID);
    if (!value && scope->body->result)
        return lower_value(scope, scope->body->result);
    if (decl->kind == DECL_CONSTRUCTOR && !value)
        return lower_value(scope, scope->body->self);
    if (ir_kind(pool, decl->type) == TYPE_VOID) {
        if (value && value->kind != EXPR_ERROR && value->type != decl->type &&
            !(decl->modifiers & MODIFIER_SYNTHESIZED))
            check_error(scope, location, E_RETURN_VALUE, "a 'void' function cannot return a value");
        else if (value)
            lower_value(scope, value);
        return 0;
    }
    if (!value)
        value = check_error(scope, location, E_RETURN_VALUE, "this function must return a value");
    if (ir_kind(pool, decl->type) == TYPE_ADDRESS)
        return lower_address(scope, check_convert(scope, value, ir_pointee(pool, decl->type)));
    return lower_value(scope, decl->modifiers & MODIFIER_SYNTHESIZED
                                  ? check_convert(scope, value, decl->type)
                                  : rules_convert(scope, value, decl->type));
}

void lower_return(Scope *scope, Expr *value, Location location)
{
    Value result = lower_result(scope, value, location);
    lower_deferred(scope, 0);
    scope->body->builder.location = location;
    ir_emit(&scope->body->builder, IR_RETURN, 0, (Ids){&result, result != 0});
}

Id lower_end_function(Scope *scope)
{
    Pool *pool = scope->pool;
    Body *body = scope->body;
    const Decl *decl = ir_decl(pool, body->function);
    if (!decl->type || (!body->builder.is_dead && (decl->kind == DECL_CONSTRUCTOR || body->result ||
                                                   ir_kind(pool, decl->type) == TYPE_VOID))) {
        lower_return(scope, NULL, body->builder.location);
    } else if (!body->builder.is_dead) {
        rules_report_missing_return(scope, decl);
        IR_EMIT(&body->builder, IR_RETURN, 0, ir_undefined(pool, decl->type));
    }
    IrBody code = lower_add_debug_values(scope);
    return end_body(pool, body, &code);
}

void lower_function(Checker *checker, Id function)
{
    Scope scope;
    Body body;
    scope_open(&scope, checker, function);
    lower_begin_function(&scope, &body, function);
    const Statement *block = parse_body(&checker->unit, function, scope.arena);
    check_usings(checker);
    if (block) {
        if (checker->unit.variants.count)
            lower_variants(&scope);
        lower_statement(&scope, block);
        ir_decl(checker->pool, function)->body = lower_end_function(&scope);
    }
    scope_close(&scope);
}

Id lower_computation(Scope *scope, Expr *value)
{
    Scope inner = *scope;
    Body body;
    begin_body(&inner, &body, value->location, 0);
    IR_EMIT(&body.builder, IR_RETURN, 0, lower_value(&inner, value));
    return end_body(scope->pool, &body, &body.builder.body);
}
