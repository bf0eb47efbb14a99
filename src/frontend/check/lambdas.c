// Checks lambdas. Each is a struct that holds copies of what it captures and conforms to `IFunc`.
#include "frontend/lower/lower.h"
#include "frontend/rules/rules.h"

typedef struct Closure {
    Scope *outer;
    Id type_decl;
    WordVec fields;
    Exprs values; // for each field, in the outer body
} Closure;

// What a name means in the body around a lambda, if it is a variable there.
static Expr *outer_variable(Scope *outer, Id name, Location location)
{
    uint32_t number = outer->locals ? map_get(&outer->locals->by_name, name) : 0;
    if (number)
        return outer->locals->items.items[number - 1].meaning;
    if (outer->body && outer->body->closure)
        return check_capture(outer, name, location);
    return outer->body && ir_word(outer->pool, name) == WORD_this ? outer->body->self : NULL;
}

Expr *check_capture(Scope *scope, Id name, Location location)
{
    Closure *closure = scope->body ? scope->body->closure : NULL;
    if (!closure)
        return NULL;
    Pool *pool = scope->pool;
    uint32_t index = 0;
    while (index < closure->fields.count &&
           ir_decl(pool, closure->fields.items[index])->name != name)
        index++;
    if (index == closure->fields.count) {
        Expr *value = outer_variable(closure->outer, name, location);
        if (!value || value->kind <= EXPR_CONSTANT)
            return value;
        if (rules_is_noncopyable(scope, value->type))
            return check_error(scope, location, E_BAD_TYPE,
                               "a lambda cannot capture '%s', which cannot be copied",
                               ir_chars(pool, name));
        Id field =
            check_new_variable(scope->checker, DECL_FIELD, closure->type_decl,
                               (Declarator){.name = name, .location = location}, value->type);
        ir_decl(pool, field)->index = index;
        VEC_PUSH(scope->arena, &closure->fields, field);
        VEC_PUSH(scope->arena, &closure->values, value);
    }
    Expr *captured =
        expr_element(scope, scope->body->self, index, closure->values.items[index]->type);
    captured->location = location;
    return captured;
}

static Id function_interface(Scope *scope, Id result, Ids parameters)
{
    return ir_reference(scope->pool, symbols_builtin(scope->symbols, WORD_IFunc),
                        IDS(result, symbols_pack(scope->pool, parameters)));
}

// The lambda's expressions stay in the outer scope's arena, since its captures are used there.
static void begin_closure(Scope *scope, Scope *inner, Body *body, Closure *closure, Id function)
{
    *closure = (Closure){.outer = scope, .type_decl = ir_decl(scope->pool, function)->parent};
    *inner = *scope;
    inner->owner = function;
    inner->expanded_pack = NULL;
    lower_begin_function(inner, body, function);
    body->closure = closure;
}

static Expr *end_closure(Scope *scope, Scope *inner, Closure *closure, Id function)
{
    Pool *pool = scope->pool;
    Decl *decl = ir_decl(pool, function);
    decl->body = lower_end_function(inner);
    bool has_failed = inner->error_count > scope->error_count;
    scope->error_count = inner->error_count;
    if (has_failed)
        return expr_error(scope);
    WordVec types = {0};
    bool takes_values = true;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        VEC_PUSH(scope->arena, &types, ir_field(pool, parameter)->type);
        takes_values &= !(ir_field(pool, parameter)->modifiers & MODIFIERS_BY_ADDRESS);
    }
    Decl *type = ir_decl(pool, closure->type_decl);
    type->members = ir_list(pool, IDS_OF(closure->fields));
    type->bases =
        takes_values ? ir_list(pool, IDS(function_interface(scope, decl->type, IDS_OF(types)))) : 0;
    symbols_add(scope->symbols, closure->type_decl, decl->name, function);
    check_conformances(scope->checker, closure->type_decl);
    return expr_op(scope, IR_CONSTRUCT, symbols_own_reference(scope->symbols, closure->type_decl),
                   decl->location, closure->values);
}

// `$for`, `expand` and `defer` check their code several times, and each time makes a new type.
static Id fresh_closure_function(Unit *unit, Id parsed)
{
    Pool *pool = unit->pool;
    if (!ir_decl(pool, parsed)->type && !ir_decl(pool, parsed)->parameters)
        return parsed;
    bool uses_access_control = unit->uses_access_control;
    Id copy = ir_parent(pool, ir_parent(pool, parsed));
    IR_FOR_EACH (original, IDS(ir_parent(pool, parsed), parsed)) {
        copy = unit_new_decl(unit, ir_decl(pool, original)->kind, copy,
                             unit_syntax(unit, original)->declarator);
        *unit_syntax(unit, copy) = *unit_syntax(unit, original);
        ir_decl(pool, copy)->parts_done = UINT8_MAX;
    }
    unit->uses_access_control = uses_access_control;
    return copy;
}

Expr *check_lambda(Scope *scope, const Syntax *syntax)
{
    Pool *pool = scope->pool;
    Id function = fresh_closure_function(&scope->checker->unit, syntax->id);
    Decl *decl = ir_decl(pool, function);
    DeclSyntax *written = unit_syntax(&scope->checker->unit, function);

    VEC_FOR_EACH (parameter, &written->parameters) {
        IrField field = {.modifiers = parameter->modifiers & MODIFIERS_OF_FIELDS,
                         .name = parameter->name,
                         .type = check_type(scope, parameter->type)};
        decl->parameters = ir_list_append(pool, decl->parameters, ir_make_field(pool, field));
    }
    Scope inner;
    Body body;
    Closure closure;
    begin_closure(scope, &inner, &body, &closure, function);
    written->locals = scope->locals;
    const Statement *block =
        written->body ? parse_body(&scope->checker->unit, function, scope->arena) : NULL;
    written->locals = NULL;
    if (block)
        lower_statement(&inner, block);
    else
        lower_return(&inner, syntax->left ? check_value(&inner, syntax->left) : expr_error(scope),
                     syntax->location);
    return end_closure(scope, &inner, &closure, function);
}

Expr *check_function_type(Scope *scope, const Syntax *syntax)
{
    WordVec parameters = {0};
    VEC_FOR_EACH (parameter, &syntax->items)
        VEC_PUSH(scope->arena, &parameters, check_type(scope, *parameter));
    return expr_type(scope,
                     function_interface(scope, check_type(scope, syntax->left), IDS_OF(parameters)),
                     syntax->location);
}

Id check_function_interface(Scope *scope, const Expr *overloads)
{
    Pool *pool = scope->pool;
    Id reference = overloads->candidates.items[0].reference;
    const Decl *decl = symbols_decl_of(scope->symbols, reference, PART_SIGNATURE);
    IR_FOR_EACH (argument, ir_items(pool, overloads->id))
        reference = ir_list_append(pool, reference, argument);
    if (overloads->candidates.count > 1 || decl->kind != DECL_FUNCTION ||
        ir_arguments(pool, reference).count != decl->generic_count)
        return 0;
    WordVec types = {0};
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        VEC_PUSH(scope->arena, &types,
                 symbols_substitute(scope->symbols, ir_field(pool, parameter)->type, reference));
    return function_interface(scope, symbols_type(scope->symbols, reference), IDS_OF(types));
}

Id check_closure_function(Scope *scope, Id type)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, type) != TYPE_STRUCT ||
        ir_decl_of(pool, type)->name != ir_name(pool, WORD_FAT_ARROW))
        return 0;
    Ids members =
        symbols_members(scope->symbols, ir_operand(pool, type, 0), ir_name(pool, WORD_CALL));
    return members.count ? symbols_member_reference(scope->symbols, type, members.items[0]) : 0;
}

// The same callee, in a form that needs nothing of the body that names it.
static Expr *detached_callee(Scope *scope, const Expr *callee)
{
    if (callee->type)
        return expr_op(scope, IR_CONSTRUCT, callee->type, callee->location, (Exprs){0});
    Expr *overloads = expr_overloads(scope, (Candidates){0}, callee->location);
    overloads->id = callee->id;
    VEC_FOR_EACH (candidate, &callee->candidates)
        VEC_PUSH(scope->arena, &overloads->candidates,
                 {candidate->reference, NULL, candidate->distance});
    return overloads;
}

Expr *check_function_value(Scope *scope, const Expr *overloads, Id interface)
{
    Pool *pool = scope->pool;
    if (ir_operand(pool, interface, 0) != symbols_builtin(scope->symbols, WORD_IFunc) ||
        !symbols_is_counted_pack(pool, ir_operand(pool, interface, 2)))
        return NULL;
    Declarator declarator = {.name = ir_name(pool, WORD_FAT_ARROW),
                             .location = overloads->location,
                             .modifiers = MODIFIER_HAS_BODY};
    Id type = check_new_variable(scope->checker, DECL_STRUCT, scope->owner, declarator, 0);
    Id function = check_new_function(scope->checker, type, ir_name(pool, WORD_CALL),
                                     overloads->location, MODIFIER_INLINE);
    Decl *decl = ir_decl(pool, function);
    decl->type = ir_operand(pool, interface, 1);
    IR_FOR_EACH (parameter, ir_items(pool, ir_operand(pool, interface, 2)))
        decl->parameters = ir_list_append(pool, decl->parameters,
                                          ir_make_field(pool, (IrField){.type = parameter}));
    Expr *callee = detached_callee(scope, overloads);
    Scope inner;
    Body body;
    Closure closure;
    begin_closure(scope, &inner, &body, &closure, function);
    inner.is_quiet = true;
    lower_return(&inner, check_call(&inner, callee, body.parameters, overloads->location),
                 overloads->location);
    return inner.error_count > scope->error_count ? NULL
                                                  : end_closure(scope, &inner, &closure, function);
}
