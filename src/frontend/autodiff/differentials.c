// Makes up `Differential`, `dzero` and `dadd` for the structs that do not declare them.
#include "frontend/autodiff/autodiff.h"

static Id differentiable_interface(Symbols *symbols)
{
    return ir_reference(symbols->pool, symbols_builtin(symbols, WORD_IDifferentiable), (Ids){0});
}

static Id field_type(Scope *scope, Id type, Id field)
{
    return symbols_type(scope->symbols, symbols_member_reference(scope->symbols, type, field));
}

// 0 if the field has no derivative.
static Id field_differential(Scope *scope, Id type, Id field)
{
    Id stored = field_type(scope, type, field);
    if (ir_decl(scope->pool, field)->modifiers & MODIFIER_NO_DIFF ||
        symbols_role(scope->symbols, stored, scope->environment) != ROLE_VALUE)
        return 0;
    return symbols_differential(scope->symbols, stored, ROLE_VALUE);
}

static bool is_same_type(Scope *scope, Id one, Id other)
{
    return symbols_canonical(scope->symbols, one, scope->environment) ==
           symbols_canonical(scope->symbols, other, scope->environment);
}

static Id declare_differential(Scope *scope, Id container, Id type)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    Declarator declarator = {.name = ir_name(pool, WORD_Differential),
                             .location = ir_decl(pool, container)->location,
                             .modifiers = MODIFIER_HAS_BODY};
    Id id = check_new_variable(checker, DECL_STRUCT, container, declarator, 0);
    Decl *decl = ir_decl(pool, id);
    WordVec members = {0};
    IR_FOR_EACH (field, check_fields_of(scope, type)) {
        Id differential = field_differential(scope, type, field);
        if (!differential)
            continue;
        const Decl *original = ir_decl(pool, field);
        Id member = check_new_variable(
            checker, DECL_FIELD, id,
            (Declarator){.name = original->name, .location = original->location}, differential);
        ir_decl(pool, member)->index = members.count;
        VEC_PUSH(scope->arena, &members, member);
        if (original->name)
            symbols_add(scope->symbols, id, original->name, member);
        else
            decl->bases = ir_list_append(pool, decl->bases, differential);
    }
    decl->members = ir_list(pool, IDS_OF(members));
    decl->bases = ir_list_append(pool, decl->bases, differentiable_interface(scope->symbols));
    check_conformances(checker, id);
    return symbols_own_reference(scope->symbols, id);
}

static Id make_differential(Scope *scope, Id container, Id type)
{
    if (ir_kind(scope->pool, type) != TYPE_STRUCT)
        return 0;
    IR_FOR_EACH (field, check_fields_of(scope, type)) {
        if (!is_same_type(scope, field_differential(scope, type, field),
                          field_type(scope, type, field)))
            return declare_differential(scope, container, type);
    }
    return type;
}

// A struct of this module that is named as a differential is differentiable without saying so.
static void adopt_differential(Scope *scope, Id differential)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, differential) != TYPE_STRUCT ||
        ir_decl_of(pool, differential)->module != MODULE_OWN ||
        symbols_role(scope->symbols, differential, scope->environment))
        return;
    Decl *decl = ir_decl_of(pool, differential);
    decl->bases = ir_list_append(pool, decl->bases, differentiable_interface(scope->symbols));
    symbols_forget_types(scope->symbols);
    scope->checker->members = (Map){0};
    check_conformances(scope->checker, ir_operand(pool, differential, 0));
}

static Expr *call_requirement(Scope *scope, Id type, Word name, Exprs arguments, Location location)
{
    return expr_call(scope, symbols_role_requirement(scope->symbols, type, ROLE_VALUE, name), NULL,
                     arguments, location);
}

// `dzero` or `dadd` of each field of a differential.
static Expr *apply_to_fields(Scope *scope, Id differential, Word name, Location location)
{
    Exprs parameters = scope->body->parameters;
    Exprs results = {0};
    IR_FOR_EACH (field, check_fields_of(scope, differential)) {
        Id type = field_type(scope, differential, field);
        Exprs arguments = {0};
        VEC_FOR_EACH (parameter, &parameters)
            VEC_PUSH(scope->arena, &arguments,
                     expr_element(scope, *parameter, results.count, type));
        Id own = field_differential(scope, differential, field);
        if (own && !is_same_type(scope, own, type))
            return check_error(scope, ir_decl(scope->pool, field)->location, E_BAD_DERIVATIVE,
                               "'%s' must be written out, as '%s' is not its own differential",
                               ir_chars(scope->pool, ir_name(scope->pool, name)),
                               ir_describe(scope->pool, type));
        VEC_PUSH(scope->arena, &results,
                 own ? check_convert(scope,
                                     call_requirement(scope, type, name, arguments, location), type)
                     : expr_default(scope, type, location));
    }
    return results.count ? expr_op(scope, IR_CONSTRUCT, differential, location, results)
                         : expr_default(scope, differential, location);
}

// slangc would leave such a field out of the methods that it makes up.
static void check_extended_fields(Scope *scope, Id type)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    Id environment = symbols_environment(symbols, ir_operand(pool, type, 0));
    IR_FOR_EACH (field,
                 ir_has(pool, type, NODE_HAS_PARAMETER) ? check_fields_of(scope, type) : (Ids){0}) {
        const Decl *decl = symbols_decl(symbols, field, PART_SIGNATURE);
        if (field_differential(scope, type, field) &&
            !symbols_role(symbols, decl->type, environment))
            ir_error(pool, decl->location, E_BAD_DERIVATIVE,
                     "'%s' is differentiable only in an extension, which must write out 'dzero' "
                     "and 'dadd'",
                     ir_chars(pool, decl->name));
    }
}

static Id make_method(Scope *outer, Id container, Id type, Id requirement)
{
    Checker *checker = outer->checker;
    Symbols *symbols = outer->symbols;
    Pool *pool = outer->pool;
    const Decl *required = symbols_decl_of(symbols, requirement, PART_SIGNATURE);
    Word name = ir_word(pool, required->name);
    Id differential = symbols_type(symbols, requirement);
    bool is_struct = ir_kind(pool, differential) == TYPE_STRUCT;
    if (!is_struct && differential == type)
        return 0;
    if (name == WORD_dadd && differential == type && ir_is_decl(pool, container, DECL_EXTENSION))
        check_extended_fields(outer, type);
    Location location = ir_decl(pool, container)->location;
    Id id = check_new_function(checker, container, required->name, location,
                               MODIFIER_STATIC | MODIFIER_INLINE);
    Decl *decl = ir_decl(pool, id);
    decl->parameters = symbols_substitute(symbols, required->parameters, requirement);
    decl->type = differential;

    Scope scope;
    Body body;
    scope_open(&scope, checker, id);
    lower_begin_function(&scope, &body, id);
    Expr *result = is_struct
                       ? apply_to_fields(&scope, differential, name, location)
                       : call_requirement(&scope, differential, name, body.parameters, location);
    lower_return(&scope, result, location);
    decl->body = lower_end_function(&scope);
    scope_close(&scope);
    return symbols_own_reference(symbols, id);
}

Id autodiff_satisfy(Scope *scope, Id container, Id requirement, Id offered)
{
    Pool *pool = scope->pool;
    const Decl *required = ir_decl_of(pool, requirement);
    if (required->parent != symbols_builtin(scope->symbols, WORD_IDifferentiable))
        return offered;
    Id type = ir_operand(pool, requirement, 1);
    if (required->kind != DECL_ASSOCIATED_TYPE)
        return offered ? offered : make_method(scope, container, type, requirement);
    if (!offered)
        return make_differential(scope, container, type);
    adopt_differential(scope, offered);
    return offered;
}
