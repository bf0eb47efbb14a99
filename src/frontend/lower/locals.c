// Declares the variables and types of a body.
#include "frontend/autodiff/autodiff.h"
#include "frontend/rules/rules.h"

void lower_forget_locals(Scope *scope, uint32_t kept)
{
    Locals *locals = scope->locals;
    while (locals->items.count > kept) {
        const Local *local = &locals->items.items[--locals->items.count];
        map_put(scope->arena, &locals->by_name, local->name, local->shadowed);
    }
}

static Expr *new_global(Scope *scope, Declarator declarator, Id type, Id initial)
{
    declarator.modifiers = (declarator.modifiers & MODIFIER_GROUPSHARED) | MODIFIER_STATIC;
    Id decl =
        check_new_variable(scope->checker, DECL_VARIABLE, scope->body->function, declarator, type);
    ir_decl(scope->pool, decl)->value = initial;
    return expr_of_reference(scope, symbols_own_reference(scope->symbols, decl), NULL,
                             declarator.location);
}

// A static variable is a global that the first pass through its declaration initializes.
static Expr *lower_static_variable(Scope *scope, const Declarator *declarator, Id type, Expr *value)
{
    IrBuilder *builder = &scope->body->builder;
    Declarator named = {.name = declarator->name,
                        .location = declarator->location,
                        .modifiers = declarator->modifiers};
    bool is_constant = value && value->kind == EXPR_CONSTANT;
    Expr *variable = new_global(scope, named, type, is_constant ? value->id : 0);
    if (!value || is_constant)
        return variable;
    Value is_pending =
        lower_address(scope, new_global(scope, named, scope_basic_type(scope, TYPE_BOOL),
                                        ir_bool(scope->pool, true)));
    IR_EMIT(builder, IR_IF, 0, ir_emit_load(builder, is_pending));
    ir_emit_store(builder, is_pending, ir_bool(scope->pool, false));
    lower_effects(scope, check_assignment(scope, variable, value, declarator->location));
    ir_emit_bare(builder, IR_END, 0);
    return variable;
}

// A later case can use a variable of an earlier one, so it is made before the switch.
static Value take_switch_variable(Scope *scope, Id type)
{
    Body *body = scope->body;
    Value variable = body->switch_variables.items[--body->switch_variables.count];
    if (!ir_is_local(variable))
        return ir_emit_variable(&body->builder, type);
    ((Instruction *)body->builder.body.instructions)[ir_index(variable)].type =
        ir_address_type(scope->pool, type);
    return variable;
}

void lower_local_variable(Scope *scope, const Declarator *declarator, bool is_in_switch)
{
    IrBuilder *builder = &scope->body->builder;
    Id type = 0;
    ArenaMark mark = arena_mark(scope->arena);
    Expr *value = check_declarator(scope, declarator, &type);
    uint32_t order = scope->matrix_order;
    // Nothing can be wrong with a plain number.
    if (declarator->modifiers || declarator->attributes.count || ir_node(scope->pool, type)->flags)
        rules_check_local(scope, declarator, type);
    bool is_const = declarator->modifiers & MODIFIER_CONST;
    if (!value && (scope->checker->unit.job->options->zeroes_variables ||
                   (ir_node(scope->pool, type)->flags && check_initializes_itself(scope, type))))
        value = expr_default(scope, type, declarator->location);
    Expr *meaning = value;
    if (ir_has(scope->pool, type, NODE_HAS_ERROR)) {
        meaning = expr_error(scope);
    } else if (ir_kind(scope->pool, type) == TYPE_VOID) {
        lower_effects(scope, value);
        meaning = expr_with_id(scope, EXPR_COMPUTED, type, 0, declarator->location);
    } else if (!is_const && declarator->modifiers & (MODIFIER_STATIC | MODIFIER_GROUPSHARED)) {
        meaning = lower_static_variable(scope, declarator, type, value);
    } else if (!is_const || !value || value->kind != EXPR_CONSTANT) {
        Value initial = value ? lower_value(scope, value) : 0;
        builder->location = declarator->location;
        Value address =
            is_in_switch ? take_switch_variable(scope, type) : ir_emit_variable(builder, type);
        if (initial)
            ir_emit_store(builder, address, initial);
        lower_forget_exprs(scope, mark);
        meaning = lower_variable_expr(scope, address, !is_const, declarator->location);
    }
    if (order)
        expr_set_order(meaning, order);
    check_declare_local(scope, declarator->name, declarator->location, meaning);
}

static void give_locals(Checker *checker, Id id, Locals *locals)
{
    DeclSyntax *syntax = unit_syntax(&checker->unit, id);
    syntax->locals = locals;
    VEC_FOR_EACH (child, &syntax->children)
        give_locals(checker, *child, locals);
    ir_decl(checker->pool, id)->modifiers |= MODIFIER_PUBLIC;
}

static void check_deeply(Checker *checker, Id id)
{
    check_conformances(checker, id);
    VEC_FOR_EACH (child, &unit_syntax(&checker->unit, id)->children)
        autodiff_check_attributes(checker, *child);
    check_whole_decl(checker, id);
    rules_check_decl(checker, id);
    VEC_FOR_EACH (child, &unit_syntax(&checker->unit, id)->children)
        check_deeply(checker, *child);
}

// It is checked whole now, while the names around it exist.
void lower_local_type(Scope *scope, Id decl, Location location)
{
    give_locals(scope->checker, decl, scope->locals);
    check_declare_local(scope, ir_decl(scope->pool, decl)->name, location,
                        expr_of_decl(scope, decl, location));
    check_deeply(scope->checker, decl);
    give_locals(scope->checker, decl, NULL);
}
