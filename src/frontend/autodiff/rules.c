// The rules for differentiable types, functions and requirements.
#include "frontend/autodiff/autodiff.h"

static bool has_entry(Symbols *symbols, Id function, DerivativeKind kind)
{
    return symbols_derivatives(symbols, function, kind).count;
}

bool autodiff_uses_body(Symbols *symbols, Id function, DerivativeKind kind)
{
    return symbols_is_marked_differentiable(symbols, function) &&
           (kind == DERIVATIVE_FORWARD ||
            symbols_function_is(symbols, function, WORD_Differentiable) ||
            symbols_function_is(symbols, function, WORD_BackwardDifferentiable)) &&
           !symbols_function_is(symbols, function, WORD_TreatAsDifferentiable) &&
           !has_entry(symbols, function, DERIVATIVE_BACKWARD) &&
           !has_entry(symbols, function, DERIVATIVE_SUBSTITUTE) &&
           !has_entry(symbols, function, kind);
}

static void check_passing(Scope *scope, const Decl *decl)
{
    IR_FOR_EACH (parameter, ir_items(scope->pool, decl->parameters)) {
        const IrField *field = ir_field(scope->pool, parameter);
        Role role = symbols_field_role(scope->symbols, field);
        if (role == ROLE_POINTER ? field->modifiers & MODIFIER_OUT
                                 : role && field->modifiers & MODIFIER_CONSTREF)
            check_error(scope, decl->location, E_BAD_DERIVATIVE,
                        "the differentiable parameter '%s' cannot be passed this way",
                        ir_chars(scope->pool, field->name));
    }
}

static void check_function(Checker *checker, Id id)
{
    Symbols *symbols = checker->symbols;
    Scope scope;
    scope_open(&scope, checker, id);
    if (ir_decl(checker->pool, id)->body && autodiff_uses_body(symbols, id, DERIVATIVE_FORWARD)) {
        check_passing(&scope, ir_decl(checker->pool, id));
        autodiff_check_loops(&scope);
        autodiff_check_losses(&scope, autodiff_uses_body(symbols, id, DERIVATIVE_BACKWARD)
                                          ? DERIVATIVE_BACKWARD
                                          : DERIVATIVE_FORWARD);
    }
    scope_close(&scope);
}

static void check_fields(Scope *scope, Id type)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    Id differential = symbols_differential(symbols, type, ROLE_VALUE);
    IR_FOR_EACH (id, ir_items(pool, ir_decl_of(pool, type)->members)) {
        const Decl *field = ir_decl(pool, id);
        if (!field->name || field->modifiers & MODIFIER_NO_DIFF ||
            symbols_role(symbols, field->type, scope->environment) != ROLE_VALUE)
            continue;
        Candidates found = {0};
        lookup_member(scope, differential, NULL, symbols_derivative_member(symbols, id), &found);
        if (!found.count)
            check_error(scope, field->location, E_BAD_DERIVATIVE,
                        "'%s' has no field for the derivative of '%s'; name one with "
                        "[DerivativeMember], or mark this one 'no_diff'",
                        ir_describe(pool, differential), ir_chars(pool, field->name));
    }
}

static void check_struct(Checker *checker, Id id)
{
    Symbols *symbols = checker->symbols;
    Pool *pool = checker->pool;
    Scope scope;
    scope_open(&scope, checker, id);
    Id type = symbols_own_reference(symbols, id);
    Id pointers =
        ir_reference(pool, symbols_builtin(symbols, WORD_IDifferentiablePtrType), (Ids){0});
    bool is_value = symbols_role(symbols, type, scope.environment) == ROLE_VALUE;
    if (is_value && symbols_is_subtype(symbols, type, pointers, scope.environment))
        check_error(&scope, ir_decl(pool, id)->location, E_BAD_BASE,
                    "a type cannot be both 'IDifferentiable' and 'IDifferentiablePtrType'");
    else if (is_value)
        check_fields(&scope, type);
    scope_close(&scope);
}

static bool has_forward_derivative(Symbols *symbols, Id function)
{
    const Decl *decl = ir_decl(symbols->pool, function);
    return decl->module == MODULE_BUILTIN || decl->modifiers & MODIFIER_SYNTHESIZED ||
           symbols_is_marked_differentiable(symbols, function) ||
           symbols_function_is(symbols, function, WORD_TreatAsDifferentiable) ||
           has_entry(symbols, function, DERIVATIVE_FORWARD) ||
           has_entry(symbols, function, DERIVATIVE_SUBSTITUTE);
}

static void check_witnesses(Checker *checker, IndexEntry entry)
{
    Symbols *symbols = checker->symbols;
    Pool *pool = checker->pool;
    if (!ir_is_decl(pool, entry.key, DECL_FUNCTION) || ir_is_builtin(pool, entry.key) ||
        !symbols_interface_of(symbols, entry.key) ||
        !autodiff_uses_body(symbols, entry.key, DERIVATIVE_FORWARD))
        return;
    IR_FOR_EACH (witness, symbols_find_in(symbols, MODULE_OWN, entry.owner, entry.key)) {
        Id function = ir_operand(pool, ir_operand(pool, witness, 1), 0);
        if (!has_forward_derivative(symbols, function))
            ir_error(pool, ir_decl(pool, function)->location, E_MISSING_REQUIREMENT,
                     "'%s' must be differentiable, as the requirement that it satisfies is",
                     ir_describe(pool, function));
    }
}

void autodiff_check_module(Checker *checker)
{
    Pool *pool = checker->pool;
    for (uint32_t i = 0; i < pool->decls.count; i++) {
        Id id = pool->decls.items[i];
        const Decl *decl = ir_decl(pool, id);
        if (decl->modifiers & MODIFIER_SYNTHESIZED)
            continue;
        if (decl->kind == DECL_STRUCT && decl->bases && decl->modifiers & MODIFIER_HAS_BODY)
            check_struct(checker, id);
        else if (decl->kind >= DECL_FUNCTION && decl->kind <= DECL_ACCESSOR &&
                 symbols_is_marked_differentiable(checker->symbols, id))
            check_function(checker, id);
    }
    for (uint32_t i = 0; i < pool->index_order.count; i++)
        check_witnesses(checker, pool->index_order.items[i]);
}
