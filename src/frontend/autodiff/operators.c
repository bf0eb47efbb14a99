// Checks `fwd_diff`, `bwd_diff` and `no_diff`. A derivative is declared as one more function, so
// that a call to it is resolved like any other.
#include "frontend/autodiff/autodiff.h"

// A builtin that takes any number, such as `max`, has a derivative for floating-point ones.
static Id derivative_constraints(Symbols *symbols, const Decl *primal, Id constraints)
{
    Pool *pool = symbols->pool;
    if (primal->module != MODULE_BUILTIN)
        return constraints;
    Id numbers =
        ir_reference(pool, symbols_builtin(symbols, WORD___BuiltinArithmeticType), (Ids){0});
    Id floats =
        ir_reference(pool, symbols_builtin(symbols, WORD___BuiltinFloatingPointType), (Ids){0});
    IR_FOR_EACH (constraint, ir_items(pool, constraints)) {
        if (ir_operand(pool, constraint, 1) == numbers)
            constraints = ir_list_append(pool, constraints,
                                         ir_intern(pool, NODE_CONSTRAINT, CONSTRAINT_CONFORMS,
                                                   IDS(ir_operand(pool, constraint, 0), floats)));
    }
    return constraints;
}

static Id primal_signature(Symbols *symbols, Id function, bool is_method)
{
    Pool *pool = symbols->pool;
    Ids fields = ir_items(pool, symbols_signature(symbols, function, symbols->environment));
    Id *copy = arena_copy(&pool->arena, fields.items, fields.count * sizeof(Id));
    if (is_method) {
        IrField self = *ir_field(pool, copy[1]);
        self.modifiers |= MODIFIER_NO_DIFF;
        copy[1] = ir_make_field(pool, self);
    }
    return ir_list(pool, (Ids){copy, fields.count});
}

Id autodiff_declare_derivative(Checker *checker, Id function, DerivativeKind kind, bool is_method)
{
    Pool *pool = checker->pool;
    Symbols *symbols = checker->symbols;
    uint64_t key = map_pair(function, kind * 2 + is_method);
    Id id = map_get(&checker->derivatives, key);
    if (id)
        return id;
    const Decl *primal = symbols_decl(symbols, function, PART_CONSTRAINTS);
    Id outer_environment = symbols->environment;
    symbols->environment =
        derivative_constraints(symbols, primal, symbols_environment(symbols, function));
    Id signature = primal_signature(symbols, function, is_method);
    const char *name =
        string_format(&pool->arena, "%s_diff(%s)", kind == DERIVATIVE_FORWARD ? "fwd" : "bwd",
                      ir_chars(pool, primal->name));
    id = check_new_function(checker, pool->known->root_namespace, ir_c_string(pool, name),
                            primal->location, is_method ? 0 : MODIFIER_STATIC);
    // It stands beside the primal, which may be of another module, and shares its generics.
    Decl *decl = ir_decl(pool, id);
    decl->parent = primal->parent;
    decl->generic_count = primal->generic_count;
    decl->generics = primal->generics;
    decl->constraints = derivative_constraints(symbols, primal, primal->constraints);
    decl->modifiers &= ~MODIFIER_HAS_BODY;
    if (is_method && kind == DERIVATIVE_FORWARD)
        decl->modifiers |= primal->modifiers & MODIFIER_MUTATING;
    Ids fields = ir_items(pool, symbols_derivative_signature(symbols, signature, kind));
    decl->type = ir_field(pool, fields.items[0])->type;
    decl->modifiers |= ir_field(pool, fields.items[0])->modifiers & MODIFIER_NO_DIFF;
    decl->parameters = ir_list(pool, ids_from(fields, 1 + is_method));
    DerivativeOf of = {kind, symbols_own_reference(symbols, function), signature};
    decl->attributes = ir_list_append(pool, 0, symbols_derivative_attribute(symbols, of));
    if (is_method)
        decl->attributes =
            ir_list_append(pool, decl->attributes,
                           ir_intern(pool, NODE_ATTRIBUTE, 0, IDS(ir_name(pool, WORD_NoDiffThis))));
    symbols->environment = outer_environment;
    map_put(&pool->arena, &checker->derivatives, key, id);
    return id;
}

Expr *autodiff_derivative_overloads(Scope *scope, const Expr *functions, DerivativeKind kind)
{
    Pool *pool = scope->pool;
    Candidates derivatives = {0};
    VEC_FOR_EACH (candidate, &functions->candidates) {
        Id function = ir_operand(pool, candidate->reference, 0);
        if (!ir_is_decl(pool, function, DECL_FUNCTION))
            continue;
        bool has_this = candidate->base && check_has_this(pool, function);
        for (int is_method = 0; is_method <= has_this; is_method++) {
            Id id = autodiff_declare_derivative(scope->checker, function, kind, is_method);
            Id reference = ir_intern_after(pool, NODE_REFERENCE, 0, id,
                                           ir_arguments(pool, candidate->reference));
            VEC_PUSH(
                scope->arena, &derivatives,
                {reference, is_method || !has_this ? candidate->base : NULL, candidate->distance});
        }
    }
    if (!derivatives.count)
        return check_error(scope, functions->location, E_BAD_DERIVATIVE, "expected a function");
    Expr *overloads = expr_overloads(scope, derivatives, functions->location);
    overloads->id = functions->id;
    return overloads;
}

bool autodiff_imports(Scope *scope, uint32_t module, bool must_export)
{
    VEC_FOR_EACH (import, &scope->checker->unit.summary->imports) {
        if ((import->is_exported || !must_export) &&
            symbols_import_offers(scope->symbols, import->module, module))
            return true;
    }
    return module < FIRST_LOADED_MODULE;
}

static bool has_visible_entry(Scope *scope, Id function, DerivativeKind kind)
{
    Pool *pool = scope->pool;
    IR_FOR_EACH (entry, symbols_derivatives(scope->symbols, function, kind)) {
        Id derivative = ir_operand(pool, ir_operand(pool, entry, 1), 0);
        uint32_t module = ir_decl(pool, derivative)->module;
        if (check_is_visible(scope, derivative) &&
            (module == ir_decl(pool, function)->module || autodiff_imports(scope, module, false)))
            return true;
    }
    return false;
}

bool autodiff_has_given_derivative(Scope *scope, Id function)
{
    bool has = false;
    for (DerivativeKind kind = 0; kind < DERIVATIVE_KIND_COUNT && !has; kind++)
        has = has_visible_entry(scope, function, kind);
    return has;
}

Expr *autodiff_call_replaced(Scope *scope, Id reference, Exprs operands, Location location)
{
    Pool *pool = scope->pool;
    Id caller = scope->body ? scope->body->function : 0;
    bool is_replaced = operands.count && autodiff_is_stand_in(operands.items[0]);
    if (!is_replaced &&
        (!caller || !pool->builtins || !symbols_is_marked_differentiable(scope->symbols, caller)))
        return NULL;
    if (!is_replaced && !autodiff_has_given_derivative(scope, ir_operand(pool, reference, 0)))
        return NULL;
    Exprs all = {0};
    VEC_PUSH(scope->arena, &all, expr_with_id(scope, EXPR_COMPUTED, 0, reference, location));
    VEC_FOR_EACH (operand, &operands)
        VEC_PUSH(scope->arena, &all, *operand);
    return expr_op(scope, IR_CALL, symbols_type(scope->symbols, reference), location, all);
}

bool autodiff_is_differentiable(Scope *scope, Id function, DerivativeKind kind)
{
    static const Word marks[] = {WORD_Differentiable, WORD_BackwardDifferentiable,
                                 WORD_TreatAsDifferentiable, WORD_MaybeDifferentiable};
    Symbols *symbols = scope->symbols;
    const Decl *decl = ir_decl(scope->pool, function);
    DerivativeOf of = symbols_derivative_of(symbols, ir_reference(scope->pool, function, (Ids){0}));
    if (of.primal)
        return of.kind == DERIVATIVE_FORWARD;
    bool is = decl->module == MODULE_BUILTIN || decl->modifiers & MODIFIER_SYNTHESIZED ||
              (kind == DERIVATIVE_FORWARD &&
               (symbols_function_is(symbols, function, WORD_ForwardDifferentiable) ||
                symbols_has_zero_derivative(symbols, function)));
    for (size_t i = 0; i < COUNT_OF(marks) && !is; i++)
        is = symbols_function_is(symbols, function, marks[i]);
    is = is || has_visible_entry(scope, function, DERIVATIVE_SUBSTITUTE) ||
         has_visible_entry(scope, function, DERIVATIVE_BACKWARD) ||
         has_visible_entry(scope, function, kind);
    Id definition = is ? 0 : symbols_later_definition(symbols, function);
    return is || (definition && autodiff_is_differentiable(scope, definition, kind));
}

static Expr *check_derivative(Scope *scope, Expr *operand, DerivativeKind kind, Location location)
{
    Pool *pool = scope->pool;
    if (operand->kind != EXPR_OVERLOADS)
        return check_error(scope, location, E_BAD_DERIVATIVE, "only a function has a derivative");
    Candidates differentiable = {0};
    VEC_FOR_EACH (candidate, &operand->candidates) {
        if (autodiff_is_differentiable(scope, ir_operand(pool, candidate->reference, 0), kind))
            VEC_PUSH(scope->arena, &differentiable, *candidate);
    }
    if (!differentiable.count)
        return check_error(scope, location, E_NOT_DIFFERENTIABLE, "'%s' is not %s differentiable",
                           ir_describe(pool, operand->candidates.items[0].reference),
                           kind == DERIVATIVE_FORWARD ? "forward" : "backward");
    Expr *functions = expr_overloads(scope, differentiable, location);
    functions->id = operand->id;
    return autodiff_derivative_overloads(scope, functions, kind);
}

static Expr *check_no_diff(Scope *scope, Expr *value, Location location)
{
    if (!value->type || value->kind == EXPR_CONSTANT || !scope->body)
        return value;
    Id void_type = scope_basic_type(scope, TYPE_VOID);
    Expr *once = expr_once(scope, value);
    Expr *result = value->type == void_type
                       ? once
                       : expr_op(scope, IR_DETACH, value->type, location, EXPRS(once));
    if (value->kind != EXPR_CALL || ir_decl_of(scope->pool, value->id)->intrinsic)
        return result;
    Expr *mark = expr_op(scope, IR_NO_DIFF, void_type, location, (Exprs){0});
    return expr_new(scope, EXPR_SEQUENCE, value->type, location, EXPRS(once, mark, result));
}

static bool is_lambda(const Pool *pool, Id function)
{
    Id owner = ir_parent(pool, function);
    return ir_is_decl(pool, owner, DECL_STRUCT) &&
           ir_decl(pool, owner)->modifiers & MODIFIER_SYNTHESIZED;
}

// A function that some attribute ties to differentiation may be met by it.
static bool may_be_differentiated(Scope *scope)
{
    static const Word ties[] = {WORD_ForwardDerivativeOf, WORD_BackwardDerivativeOf,
                                WORD_PrimalSubstituteOf};
    Id function = scope->body ? scope->body->function : 0;
    bool may = !function || is_lambda(scope->pool, function) || !scope->pool->builtins ||
               autodiff_is_differentiable(scope, function, DERIVATIVE_FORWARD);
    for (size_t i = 0; i < COUNT_OF(ties) && !may; i++)
        may = symbols_attribute(scope->symbols, function, ties[i]);
    return may;
}

Expr *autodiff_check_member(Scope *scope, Expr *base, Id name, Location location)
{
    Word word = ir_word(scope->pool, name);
    if (base->kind != EXPR_OVERLOADS || (word != WORD_fwd_diff && word != WORD_bwd_diff))
        return NULL;
    return check_derivative(
        scope, base, word == WORD_fwd_diff ? DERIVATIVE_FORWARD : DERIVATIVE_BACKWARD, location);
}

Expr *autodiff_check_operator(Scope *scope, const Syntax *syntax)
{
    Expr *operand = check_expr(scope, syntax->left);
    if (operand->kind == EXPR_ERROR)
        return operand;
    if (syntax->word == WORD_no_diff && operand->type && syntax->left->kind == SYNTAX_NAME)
        return check_error(scope, syntax->location, E_BAD_DERIVATIVE,
                           "'no_diff' is for a call or a subscript; use 'detach' on a value");
    if (syntax->word == WORD_no_diff && !may_be_differentiated(scope))
        return check_error(scope, syntax->location, E_BAD_DERIVATIVE,
                           "'no_diff' is for use in a differentiable function");
    if (syntax->word == WORD_no_diff)
        return check_no_diff(scope, operand, syntax->location);
    bool is_forward = syntax->word == WORD_fwd_diff || syntax->word == WORD___fwd_diff;
    return check_derivative(scope, operand, is_forward ? DERIVATIVE_FORWARD : DERIVATIVE_BACKWARD,
                            syntax->location);
}
