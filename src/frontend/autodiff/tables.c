// Checks the attributes that tie a function to its derivatives, and a field to its differential.
#include "frontend/autodiff/autodiff.h"

// Stand-ins for the arguments of a function, after one for `this` if `this_type` is not 0.
static Exprs arguments_like(Scope *scope, Id function, Id this_type, Location location)
{
    Pool *pool = scope->pool;
    Exprs arguments = {0};
    if (this_type)
        VEC_PUSH(scope->arena, &arguments,
                 expr_with_id(scope, EXPR_COMPUTED, this_type, 0, location));
    IR_FOR_EACH (parameter,
                 ir_items(pool, symbols_decl(scope->symbols, function, PART_SIGNATURE)->parameters))
        VEC_PUSH(scope->arena, &arguments,
                 expr_with_id(scope, EXPR_COMPUTED, ir_field(pool, parameter)->type, 0, location));
    VEC_FOR_EACH (argument, &arguments)
        (*argument)->is_assignable = true;
    return arguments;
}

static Expr *self_of(Scope *scope, Id function, Location location)
{
    Id type = check_this_type(scope->symbols, function);
    if (!type)
        return NULL;
    Expr *self = expr_with_id(scope, EXPR_COMPUTED, type, 0, location);
    self->is_assignable = true;
    return self;
}

// The functions that an attribute names. Methods are taken as members of the owner's `this`.
static Expr *named_functions(Scope *scope, const AttributeSyntax *attribute)
{
    Expr *functions = check_expr(scope, attribute->arguments.items[0]);
    if (functions->kind == EXPR_ERROR)
        return functions;
    if (functions->kind != EXPR_OVERLOADS)
        return check_error(scope, attribute->location, E_BAD_DERIVATIVE, "expected a function");
    Candidates candidates = {0};
    VEC_FOR_EACH (candidate, &functions->candidates)
        VEC_PUSH(scope->arena, &candidates,
                 {candidate->reference, self_of(scope, scope->owner, attribute->location),
                  candidate->distance});
    functions->candidates = candidates;
    return functions;
}

static Id own_generics(Scope *scope)
{
    const Decl *owner = ir_decl(scope->pool, scope->owner);
    if (owner->kind == DECL_ACCESSOR)
        owner = ir_decl(scope->pool, owner->parent);
    Id parameters = 0;
    IR_FOR_EACH (generic, ir_items(scope->pool, owner->generics))
        parameters =
            ir_list_append(scope->pool, parameters, symbols_parameter(scope->symbols, generic));
    return parameters;
}

// 0 if the expression is no call.
static Id callee_of(const Expr *call)
{
    if (call && call->kind == EXPR_OP && call->op == IR_CALL)
        return call->operands.items[0]->id;
    return call && call->kind == EXPR_CALL ? call->id : 0;
}

static uint32_t direction_of(uint32_t modifiers)
{
    if (modifiers & MODIFIER_OUT)
        return modifiers & (MODIFIER_IN | MODIFIER_OUT);
    return modifiers & MODIFIERS_BY_ADDRESS ? MODIFIER_REF : 0;
}

// Whether a call passes its arguments as they are, and gives what `like` gives.
static bool is_exact(Scope *scope, const Expr *call, Id like, Exprs arguments)
{
    Pool *pool = scope->pool;
    if (!callee_of(call))
        return false;
    if (ir_items(pool, ir_decl_of(pool, callee_of(call))->parameters).count != arguments.count)
        return false;
    Ids wanted = ir_items(pool, ir_decl(pool, like)->parameters);
    Expr **passed = call->operands.items + call->operands.count - arguments.count;
    for (uint32_t i = 0; i < arguments.count; i++) {
        uint32_t given =
            ir_field(pool, ir_operand(pool, ir_decl_of(pool, callee_of(call))->parameters, i))
                ->modifiers;
        uint32_t position = i + wanted.count - arguments.count; // `this` may come first
        uint32_t needed =
            position < wanted.count ? ir_field(pool, wanted.items[position])->modifiers : given;
        if (passed[i]->type != arguments.items[i]->type ||
            direction_of(given) != direction_of(needed))
            return false;
    }
    return call->type == ir_decl(pool, like)->type;
}

// The overload that has the signature of `like`, or 0. Its generic arguments are inferred, or else
// those of the attribute's owner.
static Id resolve_like(Scope *outer, const Expr *functions, Id like, Id this_type)
{
    Scope scope = *outer;
    scope.is_quiet = true;
    Expr overloads = *functions;
    Exprs arguments = arguments_like(&scope, like, this_type, functions->location);
    Expr *call = check_overloaded_call(&scope, &overloads, arguments, functions->location, true);
    if (!is_exact(&scope, call, like, arguments) && !overloads.id) {
        overloads.id = own_generics(&scope);
        call = check_overloaded_call(&scope, &overloads, arguments, functions->location, true);
    }
    return is_exact(&scope, call, like, arguments) ? callee_of(call) : 0;
}

static Expr *select_by_this(Scope *scope, const Expr *functions, bool has_this)
{
    Candidates selected = {0};
    VEC_FOR_EACH (candidate, &functions->candidates) {
        if (check_has_this(scope->pool, ir_operand(scope->pool, candidate->reference, 0)) ==
            has_this)
            VEC_PUSH(scope->arena, &selected, *candidate);
    }
    Expr *overloads = expr_overloads(scope, selected, functions->location);
    overloads->id = functions->id;
    return overloads;
}

// A method's derivative is a static function that takes `this` first, or a method.
static Id find_derivative(Scope *scope, const Expr *functions, DerivativeKind kind)
{
    Id primal = scope->owner;
    bool has_this = check_has_this(scope->pool, primal);
    Id found = 0;
    for (int is_method = 0; is_method <= has_this && !found; is_method++) {
        bool substitutes = kind == DERIVATIVE_SUBSTITUTE;
        Id like = substitutes
                      ? primal
                      : autodiff_declare_derivative(scope->checker, primal, kind, is_method);
        Id this_type =
            substitutes && has_this && !is_method ? check_this_type(scope->symbols, primal) : 0;
        found = resolve_like(scope, select_by_this(scope, functions, is_method), like, this_type);
    }
    return found;
}

static Id find_primal(Scope *scope, const Expr *functions, DerivativeKind kind)
{
    Id own = scope->owner;
    if (kind != DERIVATIVE_SUBSTITUTE)
        functions = autodiff_derivative_overloads(scope, functions, kind);
    if (functions->kind == EXPR_ERROR)
        return 0;
    bool has_this = check_has_this(scope->pool, own);
    Id found = resolve_like(scope, select_by_this(scope, functions, has_this), own, 0);
    return found && kind != DERIVATIVE_SUBSTITUTE
               ? symbols_derivative_of(scope->symbols, found).primal
               : found;
}

static bool is_requirement(Symbols *symbols, Id function)
{
    return symbols_interface_of(symbols, function) &&
           !(ir_decl(symbols->pool, function)->modifiers & MODIFIER_HAS_BODY);
}

// A method cannot take or give the derivative of its `this`.
static bool loses_this(Symbols *symbols, Id primal, Id derivative)
{
    Pool *pool = symbols->pool;
    if (!check_has_this(pool, primal) || !check_has_this(pool, derivative))
        return false;
    Id self = ir_operand(
        pool, symbols_signature(symbols, primal, symbols_environment(symbols, primal)), 1);
    return !(ir_field(pool, self)->modifiers & MODIFIER_NO_DIFF);
}

// `this`, where a function has it, or else its first parameter.
static bool takes_first_by_address(Symbols *symbols, Id function)
{
    Ids fields = ir_items(symbols->pool, symbols_signature(symbols, function,
                                                           symbols_environment(symbols, function)));
    return fields.count > 1 &&
           ir_field(symbols->pool, fields.items[1])->modifiers & MODIFIERS_BY_ADDRESS;
}

static void check_tie(Scope *scope, const AttributeSyntax *attribute, DerivativeKind kind,
                      bool names_primal)
{
    Pool *pool = scope->pool;
    Expr *functions = named_functions(scope, attribute);
    if (functions->kind == EXPR_ERROR)
        return;
    Id own = symbols_own_reference(scope->symbols, scope->owner);
    Id primal = names_primal ? find_primal(scope, functions, kind) : own;
    Id derivative = names_primal ? own : find_derivative(scope, functions, kind);
    if (!primal || !derivative || symbols_derivative_of(scope->symbols, primal).primal) {
        check_error(scope, attribute->location, E_BAD_DERIVATIVE,
                    "no function that '%s' names has a signature that fits '%s'",
                    ir_chars(pool, attribute->name), ir_describe(pool, own));
        return;
    }
    Id definition = symbols_later_definition(scope->symbols, ir_operand(pool, primal, 0));
    primal = definition ? ir_reference(pool, definition, ir_arguments(pool, primal)) : primal;
    Id function = ir_operand(pool, primal, 0);
    const Decl *given = ir_decl_of(pool, derivative);
    if (is_requirement(scope->symbols, ir_operand(pool, derivative, 0)) ||
        (!names_primal && is_requirement(scope->symbols, function)))
        check_error(scope, attribute->location, E_BAD_DERIVATIVE,
                    "'%s' cannot involve a requirement of an interface",
                    ir_chars(pool, attribute->name));
    else if (kind != DERIVATIVE_SUBSTITUTE &&
             loses_this(scope->symbols, function, ir_operand(pool, derivative, 0)))
        check_error(scope, attribute->location, E_BAD_DERIVATIVE,
                    "the derivative of '%s' must be static and take 'this' as a pair, unless that "
                    "is [NoDiffThis]",
                    ir_describe(pool, primal));
    else if (kind == DERIVATIVE_SUBSTITUTE &&
             takes_first_by_address(scope->symbols, function) !=
                 takes_first_by_address(scope->symbols, ir_operand(pool, derivative, 0)))
        check_error(scope, attribute->location, E_BAD_DERIVATIVE,
                    "'%s' and its substitute must agree on whether they can change 'this'",
                    ir_describe(pool, primal));
    if (!names_primal && ir_decl(pool, function)->modifiers & given->modifiers & MODIFIER_PUBLIC &&
        kind != DERIVATIVE_SUBSTITUTE && !autodiff_imports(scope, given->module, true))
        check_error(
            scope, attribute->location, E_BAD_DERIVATIVE,
            "'%s' is public, so the module of its derivative '%s' needs an '__exported import'",
            ir_describe(pool, primal), ir_describe(pool, derivative));
    if (kind == DERIVATIVE_SUBSTITUTE &&
        autodiff_is_differentiable(scope, function, DERIVATIVE_FORWARD) &&
        !autodiff_is_differentiable(scope, ir_operand(pool, derivative, 0), DERIVATIVE_FORWARD))
        check_error(scope, attribute->location, E_NOT_DIFFERENTIABLE,
                    "the substitute of a differentiable function must be differentiable");
    IR_FOR_EACH (entry, symbols_derivatives(scope->symbols, function, kind)) {
        Id other = ir_operand(pool, entry, 1);
        if (ir_operand(pool, entry, 0) == primal && other != derivative &&
            ir_decl_of(pool, other)->module == MODULE_OWN)
            check_error(scope, attribute->location, E_BAD_DERIVATIVE, "'%s' already has '%s'",
                        ir_describe(pool, primal), ir_describe(pool, other));
    }
    symbols_add_derivative(scope->symbols, kind, primal, derivative);
}

static void check_derivative_member(Scope *scope, const AttributeSyntax *attribute)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    const Syntax *member = attribute->arguments.items[0];
    Id type = check_this_type(symbols, scope->owner);
    Candidates found = {0};
    Role role = symbols_role(symbols, type, scope->environment);
    if (role && (member->kind == SYNTAX_MEMBER || member->kind == SYNTAX_NAME))
        lookup_member(scope, symbols_differential(symbols, type, role), NULL, member->id, &found);
    Id stored = symbols_decl(symbols, scope->owner, PART_SIGNATURE)->type;
    if (!symbols_role(symbols, stored, scope->environment))
        check_error(scope, attribute->location, E_BAD_DERIVATIVE, "'%s' is not differentiable",
                    ir_describe(pool, stored));
    else if (found.count && ir_decl_of(pool, found.items[0].reference)->kind == DECL_FIELD)
        symbols_add(symbols, scope->owner, attribute->name, member->id);
    else
        check_error(scope, attribute->location, E_BAD_DERIVATIVE,
                    "expected a field of the differential of '%s'", ir_describe(pool, type));
}

static void check_attribute(Checker *checker, Id id, const AttributeSyntax *attribute, Word word)
{
    Scope scope;
    scope_open(&scope, checker, id);
    DeclKind kind = ir_decl(checker->pool, id)->kind;
    bool is_function = kind == DECL_FUNCTION || kind == DECL_CONSTRUCTOR || kind == DECL_ACCESSOR;
    if (attribute->arguments.count != 1)
        check_error(&scope, attribute->location, E_BAD_DECLARATION, "'%s' takes one argument",
                    ir_chars(checker->pool, attribute->name));
    else if (word == WORD_DerivativeMember ? kind != DECL_FIELD : !is_function)
        check_error(&scope, attribute->location, E_BAD_DECLARATION, "'%s' cannot be used here",
                    ir_chars(checker->pool, attribute->name));
    else if (word == WORD_DerivativeMember)
        check_derivative_member(&scope, attribute);
    else if (word == WORD_ForwardDerivative || word == WORD_ForwardDerivativeOf)
        check_tie(&scope, attribute, DERIVATIVE_FORWARD, word == WORD_ForwardDerivativeOf);
    else if (word == WORD_BackwardDerivative || word == WORD_BackwardDerivativeOf)
        check_tie(&scope, attribute, DERIVATIVE_BACKWARD, word == WORD_BackwardDerivativeOf);
    else
        check_tie(&scope, attribute, DERIVATIVE_SUBSTITUTE, word == WORD_PrimalSubstituteOf);
    scope_close(&scope);
}

void autodiff_check_attributes(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    VEC_FOR_EACH (attribute, &unit_syntax(&checker->unit, id)->declarator.attributes) {
        Word word = ir_word(pool, attribute->name);
        switch (word) {
        case WORD_ForwardDerivative:
        case WORD_ForwardDerivativeOf:
        case WORD_BackwardDerivative:
        case WORD_BackwardDerivativeOf:
        case WORD_PrimalSubstitute:
        case WORD_PrimalSubstituteOf:
        case WORD_DerivativeMember:
            check_attribute(checker, id, attribute, word);
            break;
        case WORD_TreatAsDifferentiable:
            if (is_requirement(checker->symbols, id))
                ir_error(pool, attribute->location, E_BAD_DECLARATION,
                         "a requirement of an interface cannot be 'TreatAsDifferentiable'");
            break;
        case WORD_MaybeDifferentiable:
            if (!symbols_interface_of(checker->symbols, id))
                ir_error(pool, attribute->location, E_BAD_DECLARATION,
                         "only a requirement of an interface can be 'MaybeDifferentiable'");
            break;
        default:
            break;
        }
    }
}
