// Makes values of a type: constructor calls, casts and initializer lists.
#include "frontend/check/components.h"
#include "frontend/dynamic/dynamic.h"
#include "frontend/rules/rules.h"

// The items of a list that are still to be used. An aggregate may take several, without braces.
typedef struct Items {
    Expr **at, **end;
    Location location;
} Items;

void lookup_constructors(Scope *scope, Id type, Exprs arguments, Candidates *found)
{
    Pool *pool = scope->pool;
    Candidates all = {0};
    Exprs outer = scope->arguments;
    scope->arguments = arguments;
    lookup_member(scope, type, NULL, ir_name(pool, WORD___init), &all);
    scope->arguments = outer;
    VEC_FOR_EACH (candidate, &all) {
        Id decl = ir_operand(pool, candidate->reference, 0);
        // A struct meets requirements with constructors of its own, and inherits none.
        bool is_requirement = symbols_interface_of(scope->symbols, decl) &&
                              !(ir_decl(pool, decl)->modifiers & MODIFIER_HAS_BODY);
        if ((is_requirement && ir_kind(pool, type) >= TYPE_STRUCT &&
             ir_kind(pool, type) != TYPE_ASSOCIATED) ||
            !check_is_visible(scope, decl) ||
            symbols_type(scope->symbols, candidate->reference) != type)
            continue;
        VEC_PUSH(scope->arena, found, *candidate);
    }
}

Ids check_fields_of(Scope *scope, Id type)
{
    if (ir_kind(scope->pool, type) != TYPE_STRUCT)
        return (Ids){0};
    return ir_items(scope->pool, symbols_decl_of(scope->symbols, type, PART_MEMBERS)->members);
}

static Expr *call_constructor(Scope *scope, Id type, Exprs arguments, Location location,
                              bool is_optional)
{
    Candidates constructors = {0};
    lookup_constructors(scope, type, arguments, &constructors);
    if (!constructors.count)
        return NULL;
    return check_overloaded_call(scope, expr_overloads(scope, constructors, location), arguments,
                                 location, is_optional);
}

static bool declares_constructor(Scope *scope, Id type)
{
    return symbols_members(scope->symbols, ir_operand(scope->pool, type, 0),
                           ir_name(scope->pool, WORD___init))
        .count;
}

// Whether all the parameters of one of its constructors have defaults.
static bool has_defaulted_constructor(Scope *scope, Id type)
{
    Pool *pool = scope->pool;
    IR_FOR_EACH (id, symbols_members(scope->symbols, ir_operand(pool, type, 0),
                                     ir_name(pool, WORD___init))) {
        Id parameters = symbols_decl(scope->symbols, id, PART_SIGNATURE)->parameters;
        if (parameters && ir_field(pool, ir_operand(pool, parameters, 0))->initial)
            return true;
    }
    return false;
}

static bool initializes_itself(Scope *scope, Id type, Map *structs_that_do_not)
{
    type = ir_innermost_element(scope->pool, type);
    if (ir_kind(scope->pool, type) != TYPE_STRUCT)
        return ir_kind(scope->pool, type) == TYPE_PARAMETER ||
               ir_kind(scope->pool, type) == TYPE_ASSOCIATED;
    if (map_get(structs_that_do_not, type))
        return false;
    uint32_t incomplete_count = scope->symbols->incomplete_count;
    if (symbols_default_constructor(scope->symbols, type) || has_defaulted_constructor(scope, type))
        return true;
    bool does = false;
    ir_descend(scope->pool, ir_decl_of(scope->pool, type)->location);
    IR_FOR_EACH (field, check_fields_of(scope, type)) {
        does =
            does || symbols_decl(scope->symbols, field, PART_VALUE)->value ||
            initializes_itself(
                scope,
                symbols_type(scope->symbols, symbols_member_reference(scope->symbols, type, field)),
                structs_that_do_not);
    }
    ir_ascend(scope->pool);
    if (!does && incomplete_count == scope->symbols->incomplete_count)
        map_put(&scope->pool->arena, structs_that_do_not, type, 1);
    return does;
}

bool check_initializes_itself(Scope *scope, Id type)
{
    Checker *checker = scope->checker;
    return initializes_itself(
        scope, type, checker->has_all_extensions ? &checker->uninitialized_structs : &(Map){0});
}

Expr *expr_default(Scope *scope, Id type, Location location)
{
    NodeKind kind = ir_scalar_kind(scope->pool, type);
    if ((ir_kind_is_scalar(kind) || kind == TYPE_ENUM) &&
        !ir_has(scope->pool, type,
                NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE | NODE_HAS_ERROR | NODE_HAS_OPENED))
        return expr_constant(scope, ir_zero(scope->pool, type), location);
    if (kind == TYPE_VOID)
        return check_error(scope, location, E_BAD_INITIALIZER, "'void' has no value");
    if (!check_may_default(scope, type, location))
        return expr_error(scope);
    Expr *called =
        ir_kind(scope->pool, type) == TYPE_STRUCT && has_defaulted_constructor(scope, type)
            ? call_constructor(scope, type, (Exprs){0}, location, true)
            : NULL;
    return called ? called : expr_op(scope, IR_DEFAULT, type, location, (Exprs){0});
}

// What a list leaves out of an array: fields get their initial values, but no constructor runs.
static Expr *default_of_elements(Scope *scope, Id type, Location location)
{
    if (ir_kind(scope->pool, ir_innermost_element(scope->pool, type)) != TYPE_STRUCT)
        return expr_default(scope, type, location);
    if (!check_may_default(scope, type, location))
        return expr_error(scope);
    return expr_op(scope, IR_DEFAULT, type, location,
                   EXPRS(expr_constant(scope, ir_bool(scope->pool, true), location)));
}

static Expr *default_of_field(Scope *scope, Id field, Location location)
{
    Id initial = symbols_decl_of(scope->symbols, field, PART_VALUE)->value;
    return initial ? expr_of_initial(scope, symbols_substitute(scope->symbols, initial, field),
                                     location)
                   : expr_default(scope, symbols_type(scope->symbols, field), location);
}

// A field that is less visible than its struct, and has a value of its own, takes no argument.
static bool takes_argument(Scope *scope, Id field)
{
    if (ir_decl(scope->pool, field)->modifiers & MODIFIER_TRANSPARENT)
        return false; // it holds bit fields
    const Decl *decl = symbols_decl(scope->symbols, field, PART_VALUE);
    uint32_t outer = ir_decl(scope->pool, decl->parent)->modifiers & MODIFIERS_OF_VISIBILITY;
    return check_is_visible(scope, field) &&
           !(decl->value && (decl->modifiers & MODIFIERS_OF_VISIBILITY) > outer);
}

static Expr *take_aggregate(Scope *scope, Items *items, Id type);

static bool is_aggregate(Scope *scope, Id type)
{
    NodeKind kind = ir_kind(scope->pool, type);
    return ir_kind_is_shaped(kind) || kind == TYPE_ARRAY ||
           (kind == TYPE_STRUCT && !declares_constructor(scope, type));
}

static Expr *take_value(Scope *scope, Items *items, Id type)
{
    Expr *item = *items->at;
    bool is_part =
        item->type && item->type != type && is_aggregate(scope, type) &&
        (!is_aggregate(scope, item->type) || conversion_cost(scope, item, type) >= COST_EXPLICIT);
    if (is_part)
        return take_aggregate(scope, items, type);
    items->at++;
    return check_convert(scope, item, type);
}

// A vector takes as many items as it needs components; a vector among them gives several.
static Expr *take_vector(Scope *scope, Items *items, Id type, uint32_t count)
{
    Id scalar = ir_scalar_of(scope->pool, type);
    Exprs components = {0};
    while (components.count < count && items->at < items->end)
        components_add(scope, *items->at++, &components);
    if (components.count > count)
        return check_error(scope, items->location, E_BAD_INITIALIZER, "too many values for '%s'",
                           ir_describe(scope->pool, type));
    VEC_FOR_EACH (component, &components)
        *component = check_convert(scope, *component, scalar);
    while (components.count < count)
        VEC_PUSH(scope->arena, &components, expr_default(scope, scalar, items->location));
    return expr_op(scope, IR_CONSTRUCT, type, items->location, components);
}

static Expr *take_elements(Scope *scope, Items *items, Id type)
{
    enum { MAX_LISTED_ELEMENTS = 1 << 20 };
    Pool *pool = scope->pool;
    int64_t count = ir_element_count(pool, type);
    bool is_unsized = count < 0 && ir_is_literal(pool, ir_operand(pool, type, 2));
    if (count < 0 && !is_unsized)
        return check_error(scope, items->location, E_BAD_INITIALIZER,
                           "a list cannot initialize '%s', whose size is not known here",
                           ir_describe(pool, type));
    if (count > MAX_LISTED_ELEMENTS)
        return check_error(scope, items->location, E_LIMIT,
                           "a list can initialize at most %d elements", MAX_LISTED_ELEMENTS);
    if (ir_kind(pool, type) == TYPE_VECTOR)
        return take_vector(scope, items, type, (uint32_t)count);
    Id element = ir_element_type(pool, type, 0);
    Exprs elements = {0};
    for (Expr **last = NULL;
         items->at < items->end && elements.count != count && last != items->at;) {
        last = items->at;
        bool is_argument = ir_kind(pool, element) == TYPE_STRUCT && (*last)->type &&
                           declares_constructor(scope, element) &&
                           conversion_cost(scope, *last, element) >= COST_EXPLICIT;
        VEC_PUSH(scope->arena, &elements,
                 is_argument ? check_construction(scope, element, EXPRS(*last), items->location)
                             : take_value(scope, items, element));
        items->at += is_argument;
    }
    Expr *rest = elements.count < count
                     ? expr_once(scope, default_of_elements(scope, element, items->location))
                     : NULL;
    while (elements.count < count)
        VEC_PUSH(scope->arena, &elements, rest);
    return expr_op(scope, IR_CONSTRUCT,
                   is_unsized ? ir_array_type(pool, element, elements.count) : type,
                   items->location, elements);
}

static Expr *take_aggregate(Scope *scope, Items *items, Id type)
{
    if (ir_kind(scope->pool, type) != TYPE_STRUCT)
        return take_elements(scope, items, type);
    Exprs fields = {0};
    ir_descend(scope->pool, items->location);
    IR_FOR_EACH (decl, check_fields_of(scope, type)) {
        Id field = symbols_member_reference(scope->symbols, type, decl);
        VEC_PUSH(scope->arena, &fields,
                 items->at < items->end && takes_argument(scope, decl)
                     ? take_value(scope, items, symbols_type(scope->symbols, field))
                     : default_of_field(scope, field, items->location));
    }
    ir_ascend(scope->pool);
    return expr_op(scope, IR_CONSTRUCT, type, items->location, fields);
}

static Expr *take_all(Scope *scope, Exprs values, Id type, Location location)
{
    Items items = {values.items, values.items + values.count, location};
    Expr *value = take_aggregate(scope, &items, type);
    if (items.at == items.end || value->kind == EXPR_ERROR)
        return value;
    return check_error(scope, location, E_BAD_INITIALIZER, "too many values for '%s'",
                       ir_describe(scope->pool, type));
}

// Whether it holds only numbers, and declares no constructor for them.
static bool is_plain(Scope *scope, Id type)
{
    type = ir_scalar_of(scope->pool, ir_innermost_element(scope->pool, type));
    NodeKind kind = ir_kind(scope->pool, type);
    return ir_kind_is_scalar(kind) || kind == TYPE_ENUM ||
           (kind == TYPE_STRUCT && !declares_constructor(scope, type) &&
            rules_is_plain_data(scope, type));
}

// The constructor that a struct gets if it declares none: one argument for each field, of which
// those from the first that has an initial value may be left out, as may plain numbers. Null if the
// arguments do not fit.
static Expr *construct_from_fields(Scope *scope, Id type, Exprs arguments, Location location)
{
    Exprs fields = {0};
    uint32_t used = 0;
    bool may_omit = false;
    IR_FOR_EACH (decl, check_fields_of(scope, type)) {
        Id field = symbols_member_reference(scope->symbols, type, decl);
        Id field_type = symbols_type(scope->symbols, field);
        bool has_initial = symbols_decl(scope->symbols, decl, PART_VALUE)->value;
        bool is_taken = takes_argument(scope, decl);
        may_omit |= has_initial && is_taken;
        if (is_taken && used < arguments.count) {
            Expr *argument = arguments.items[used++];
            if (argument->kind != EXPR_LIST &&
                conversion_cost(scope, argument, field_type) >= COST_EXPLICIT)
                return NULL;
            VEC_PUSH(scope->arena, &fields, argument);
        } else if (has_initial || may_omit || (is_taken && is_plain(scope, field_type))) {
            VEC_PUSH(scope->arena, &fields, default_of_field(scope, field, location));
        } else {
            return NULL;
        }
    }
    if (used < arguments.count)
        return NULL;
    for (uint32_t i = 0; i < fields.count; i++) {
        Id field =
            symbols_member_reference(scope->symbols, type, check_fields_of(scope, type).items[i]);
        fields.items[i] =
            check_convert(scope, fields.items[i], symbols_type(scope->symbols, field));
    }
    return expr_op(scope, IR_CONSTRUCT, type, location, fields);
}

// A field of another module that only that module can give a value, or 0.
static Id hidden_field(Scope *scope, Id type)
{
    bool is_foreign = ir_kind(scope->pool, type) == TYPE_STRUCT &&
                      ir_decl_of(scope->pool, type)->module >= FIRST_LOADED_MODULE;
    IR_FOR_EACH (field, is_foreign ? check_fields_of(scope, type) : (Ids){0}) {
        if (!check_is_visible(scope, field) &&
            !symbols_decl(scope->symbols, field, PART_VALUE)->value)
            return field;
    }
    return 0;
}

static bool is_user_constructed(Scope *scope, Id type)
{
    return ir_kind(scope->pool, type) == TYPE_STRUCT &&
           ir_decl_of(scope->pool, type)->module != MODULE_BUILTIN &&
           declares_constructor(scope, type);
}

static bool needs_arguments(Scope *scope, Id type)
{
    return is_user_constructed(scope, type) && !symbols_default_constructor(scope->symbols, type) &&
           !has_defaulted_constructor(scope, type);
}

// A field that needs a value, has no initial one, and comes after those that have items; or 0.
static Id omitted_field(Scope *scope, Id type, Exprs items)
{
    Pool *pool = scope->pool;
    Ids fields = check_fields_of(scope, type);
    if (!pool->builtins || items.count >= fields.count ||
        (items.count && items.items[0]->type == type) ||
        ir_decl_of(pool, type)->module == MODULE_BUILTIN || declares_constructor(scope, type))
        return 0;
    uint32_t position = 0;
    bool follows_initial = false;
    IR_FOR_EACH (field, fields) {
        const Decl *decl = symbols_decl(scope->symbols, field, PART_SIGNATURE);
        follows_initial |= symbols_decl(scope->symbols, field, PART_VALUE)->value != 0;
        if (takes_argument(scope, field) && position++ >= items.count && !decl->value &&
            (ir_kind_is_opaque(ir_kind(pool, decl->type)) ||
             (!follows_initial && needs_arguments(scope, ir_innermost_element(pool, decl->type)))))
            return field;
    }
    return 0;
}

// A generic type that is not known to be a number, so that only its constructors make it.
static bool is_open_struct(Scope *scope, Id type)
{
    NodeKind kind = ir_kind(scope->pool, type);
    return (kind == TYPE_PARAMETER || kind == TYPE_ASSOCIATED) && !check_number_class(scope, type);
}

Expr *check_list(Scope *scope, Expr *list, Id type)
{
    Pool *pool = scope->pool;
    Exprs items = list->operands;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ERROR)
        return expr_error(scope);
    if (!items.count && ir_is_unsized_array(pool, type))
        type = ir_array_type(pool, ir_element_type(pool, type, 0), 0);
    Expr *called = (kind == TYPE_STRUCT || (items.count && is_open_struct(scope, type))) &&
                           !(items.count == 1 && items.items[0]->type == type)
                       ? call_constructor(scope, type, items, list->location, true)
                       : NULL;
    if (called)
        return called;
    items = components_with_lists_sized(scope, type, items);
    if (!items.count && is_user_constructed(scope, type))
        called = call_constructor(scope, type, items, list->location, false);
    else if (items.count && ir_kind_is_shaped(kind))
        called = components_spread(scope, type, items, list->location);
    if (called)
        return called;
    if (hidden_field(scope, type) && !(items.count == 1 && items.items[0]->type == type))
        return check_error(
            scope, list->location, E_BAD_INITIALIZER,
            "a list cannot initialize '%s' here, as '%s' is not visible and has no initial value",
            ir_describe(pool, type), ir_describe(pool, hidden_field(scope, type)));
    if (!items.count && ir_kind_is_opaque(kind) && kind != TYPE_HANDLE && pool->builtins)
        return check_error(scope, list->location, E_BAD_INITIALIZER, "'%s' has no default value",
                           ir_describe(pool, type));
    Id omitted = omitted_field(scope, type, items);
    if (omitted)
        return check_error(scope, list->location, E_BAD_INITIALIZER,
                           "this list needs an item of type '%s', which has no default value",
                           ir_describe(pool, ir_decl(pool, omitted)->type));
    if (!items.count)
        return kind == TYPE_ARRAY ? default_of_elements(scope, type, list->location)
                                  : expr_default(scope, type, list->location);
    if (kind == TYPE_TUPLE)
        return check_construction(scope, type, items, list->location);
    if (items.count == 1 &&
        (items.items[0]->type == type || (!is_aggregate(scope, type) && kind != TYPE_STRUCT)))
        return check_convert(scope, items.items[0], type);
    if (!is_aggregate(scope, type))
        return check_construction(scope, type, items, list->location);
    called = kind == TYPE_STRUCT ? construct_from_fields(scope, type, items, list->location) : NULL;
    return called ? called : take_all(scope, items, type, list->location);
}

static Expr *construct_by_rule(Scope *scope, Id type, Exprs arguments, Location location)
{
    NodeKind kind = ir_kind(scope->pool, type);
    Expr *value = arguments.count == 1 && (arguments.items[0]->type || kind != TYPE_STRUCT)
                      ? check_cast(scope, arguments.items[0], type)
                      : NULL;
    // A cast to a variable's own type leaves it a variable.
    if (value && value->is_assignable && value != arguments.items[0])
        return expr_new(scope, EXPR_SEQUENCE, type, location, EXPRS(value));
    if (value || (kind == TYPE_STRUCT && declares_constructor(scope, type)))
        return value;
    if (!arguments.count)
        return expr_default(scope, type, location);
    if (ir_kind_is_shaped(kind)) {
        arguments = components_with_lists_sized(scope, type, arguments);
        if (exprs_have_error(arguments))
            return expr_error(scope);
        value = components_join(scope, type, arguments, location);
        // A matrix takes one row alone, and the others are zero.
        if (kind == TYPE_MATRIX && !value && arguments.count == 1 &&
            expr_type_kind(scope, arguments.items[0]) == TYPE_VECTOR &&
            conversion_cost(scope, arguments.items[0], ir_element_type(scope->pool, type, 0)) <
                COST_LENIENT)
            return take_all(scope, arguments, type, location);
        return value ? value : components_spread(scope, type, arguments, location);
    }
    if (kind == TYPE_ARRAY)
        return take_all(scope, arguments, type, location);
    if (kind != TYPE_STRUCT)
        return NULL;
    value = construct_from_fields(scope, type, arguments, location);
    // The fields of a base struct may come one by one.
    Ids fields = check_fields_of(scope, type);
    return !value && fields.count && !ir_decl(scope->pool, fields.items[0])->name
               ? take_all(scope, arguments, type, location)
               : value;
}

Expr *check_construction(Scope *scope, Id type, Exprs arguments, Location location)
{
    Pool *pool = scope->pool;
    if (ir_has(pool, type, NODE_HAS_ERROR) || exprs_have_error(arguments))
        return expr_error(scope);
    NodeKind kind = ir_kind(pool, type);
    // An extension may add a constructor for what would otherwise be cut down.
    bool truncates = ir_kind_is_scalar(kind) && arguments.count == 1 &&
                     ir_kind_is_shaped(expr_type_kind(scope, arguments.items[0])) &&
                     ir_element_count(pool, arguments.items[0]->type) > 1;
    bool is_declared_first = kind == TYPE_STRUCT || truncates || is_open_struct(scope, type);
    Expr *value =
        is_declared_first ? call_constructor(scope, type, arguments, location, true) : NULL;
    value = value ? value : construct_by_rule(scope, type, arguments, location);
    value = value ? value : call_constructor(scope, type, arguments, location, false);
    return value ? value
                 : check_error(scope, location, E_OVERLOAD,
                               "'%s' cannot be made from these arguments", ir_describe(pool, type));
}

Expr *check_cast_syntax(Scope *scope, Id type, Expr *value, Location location)
{
    NodeKind kind = ir_kind(scope->pool, type);
    if (value->kind == EXPR_LIST)
        return check_list(scope, value, type);
    if (kind == TYPE_VOID)
        return expr_new(scope, EXPR_SEQUENCE, type, location, EXPRS(value));
    // `(S)0` is HLSL's way to write a struct of zeros.
    if (value->kind == EXPR_CONSTANT && value->id == ir_int(scope->pool, 0) &&
        (kind == TYPE_STRUCT || kind == TYPE_ARRAY || kind == TYPE_PARAMETER) &&
        !is_user_constructed(scope, type))
        return expr_default(scope, type, location);

    return check_construction(scope, type, EXPRS(value), location);
}
