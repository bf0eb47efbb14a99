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
           !symbols_has_zero_derivative(symbols, function) &&
           !has_entry(symbols, function, DERIVATIVE_BACKWARD) &&
           !has_entry(symbols, function, DERIVATIVE_SUBSTITUTE) &&
           !has_entry(symbols, function, kind);
}

static void check_passing(Scope *scope, Id function)
{
    Symbols *symbols = scope->symbols;
    Pool *pool = scope->pool;
    bool is_kernel = symbols_attribute(symbols, function, WORD_CudaKernel) ||
                     symbols_attribute(symbols, function, WORD_CUDAKernel);
    bool borrows_this = symbols_attribute(symbols, function, WORD_constref);
    IR_FOR_EACH (parameter,
                 ir_arguments(pool, symbols_signature(symbols, function, scope->environment))) {
        const IrField *field = ir_field(pool, parameter);
        Role role = symbols_field_role(symbols, field);
        bool is_borrowed = field->modifiers & MODIFIER_CONSTREF ||
                           (borrows_this && ir_word(pool, field->name) == WORD_this);
        if (role == ROLE_POINTER
                ? field->modifiers & MODIFIER_OUT && ir_word(pool, field->name) != WORD_this
                : role && (is_borrowed || is_kernel))
            check_error(scope, ir_decl(pool, function)->location, E_BAD_DERIVATIVE,
                        "the differentiable parameter '%s' cannot be passed %s",
                        ir_chars(pool, field->name),
                        is_kernel ? "to a kernel; mark it 'no_diff'" : "this way");
    }
}

static void check_function(Checker *checker, Id id)
{
    Symbols *symbols = checker->symbols;
    Scope scope;
    scope_open(&scope, checker, id);
    if (ir_decl(checker->pool, id)->body && autodiff_uses_body(symbols, id, DERIVATIVE_FORWARD)) {
        check_passing(&scope, id);
        autodiff_check_loops(&scope);
        autodiff_check_losses(&scope, autodiff_uses_body(symbols, id, DERIVATIVE_BACKWARD)
                                          ? DERIVATIVE_BACKWARD
                                          : DERIVATIVE_FORWARD);
    }
    scope_close(&scope);
}

// Generic types may turn out to be the same.
static bool may_be_same(const Pool *pool, Id one, Id other)
{
    unsigned open = NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE | NODE_HAS_ERROR;
    return one == other || ir_has(pool, one, open) || ir_has(pool, other, open);
}

static bool holds_derivative(Scope *scope, Id member, Id type)
{
    return may_be_same(scope->pool, symbols_type(scope->symbols, member),
                       symbols_differential(scope->symbols, type, ROLE_VALUE));
}

static void check_fields(Scope *scope, Id type)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    Id differential = symbols_differential(symbols, type, ROLE_VALUE);
    if (ir_kind(pool, differential) == TYPE_STRUCT &&
        !may_be_same(pool, differential, symbols_differential(symbols, differential, ROLE_VALUE)))
        check_error(scope, ir_decl_of(pool, type)->location, E_BAD_DERIVATIVE,
                    "'%s' is used as a differential, so it must be its own",
                    ir_describe(pool, differential));
    IR_FOR_EACH (id, ir_items(pool, ir_decl_of(pool, type)->members)) {
        const Decl *field = ir_decl(pool, id);
        if (!field->name || field->modifiers & MODIFIER_NO_DIFF ||
            symbols_role(symbols, field->type, scope->environment) != ROLE_VALUE)
            continue;
        Candidates found = {0};
        lookup_member(scope, differential, NULL, symbols_derivative_member(symbols, id), &found);
        if (!found.count || !holds_derivative(scope, found.items[0].reference, field->type))
            check_error(
                scope, field->location, E_BAD_DERIVATIVE,
                "'%s' has no field of the right type for the derivative of '%s'; name one with "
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

// A backward derivative that is given by itself does not make a forward one.
static bool has_derivatives_up_to(Scope *scope, Id function, DerivativeKind kind)
{
    Symbols *symbols = scope->symbols;
    bool is_only_backward = has_entry(symbols, function, DERIVATIVE_BACKWARD) &&
                            !has_entry(symbols, function, DERIVATIVE_FORWARD) &&
                            !symbols_is_marked_differentiable(symbols, function);
    return !is_only_backward && autodiff_is_differentiable(scope, function, kind);
}

static bool is_callable(const Decl *decl)
{
    return decl->kind == DECL_FUNCTION || decl->kind == DECL_CONSTRUCTOR ||
           decl->kind == DECL_ACCESSOR;
}

static void check_witnesses(Checker *checker, IndexEntry entry)
{
    Symbols *symbols = checker->symbols;
    Pool *pool = checker->pool;
    if (ir_kind(pool, entry.key) != NODE_DECL || ir_is_builtin(pool, entry.key) ||
        !symbols_interface_of(symbols, entry.key) || !is_callable(ir_decl(pool, entry.key)) ||
        !autodiff_uses_body(symbols, entry.key, DERIVATIVE_FORWARD))
        return;
    DerivativeKind kind = autodiff_uses_body(symbols, entry.key, DERIVATIVE_BACKWARD)
                              ? DERIVATIVE_BACKWARD
                              : DERIVATIVE_FORWARD;
    Scope scope;
    scope_open(&scope, checker, entry.owner);
    IR_FOR_EACH (witness, symbols_find_in(symbols, MODULE_OWN, entry.owner, entry.key)) {
        Id function = ir_operand(pool, ir_operand(pool, witness, 1), 0);
        Id blamed = ir_is_decl(pool, function, DECL_CONSTRUCTOR) ? entry.owner : function;
        if (!has_derivatives_up_to(&scope, function, kind))
            ir_error(pool, ir_decl(pool, blamed)->location, E_MISSING_REQUIREMENT,
                     "'%s' must be differentiable%s, as the requirement that it satisfies is",
                     ir_describe(pool, function),
                     kind == DERIVATIVE_FORWARD ? "" : " in both modes");
    }
    scope_close(&scope);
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
