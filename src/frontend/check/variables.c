// Checks the types and initial values of variables, fields and enum cases.
#include "frontend/check/declarations.h"
#include "frontend/rules/rules.h"

Expr *check_declarator(Scope *scope, const Declarator *declarator, Id *type)
{
    Pool *pool = scope->pool;
    Expr *value = NULL;
    uint32_t order = declarator->modifiers & MODIFIERS_OF_ORDER;
    if (!*type && declarator->type) {
        *type = check_type(scope, declarator->type);
        order = order ? order : scope->matrix_order;
    }
    if (declarator->initializer) {
        value = check_argument(scope, declarator->initializer);
        bool gives_type =
            !*type || (ir_is_unsized_array(pool, *type) && value->type &&
                       ir_kind(pool, value->type) == TYPE_ARRAY &&
                       ir_operand(pool, value->type, 1) == ir_operand(pool, *type, 1));
        if (!gives_type && value->kind == EXPR_LIST && ir_is_unsized_array(pool, *type))
            value = check_list(scope, value, *type);
        else
            value = gives_type ? expr_as_value(scope, value) : rules_convert(scope, value, *type);
        order = *type ? order : check_order_of_value(scope, value);
        if (!*type || ir_is_unsized_array(pool, *type))
            *type = value->type;
    } else if (!*type) {
        *type = check_error(scope, declarator->location, E_BAD_DECLARATION,
                            "a variable needs a type or an initial value")
                    ->type;
    }
    if (ir_kind(pool, *type) == TYPE_VOID && (declarator->type || !scope->body))
        *type = check_error(scope, declarator->location, E_BAD_DECLARATION,
                            "a variable cannot be 'void'")
                    ->type;
    scope->matrix_order = order;
    return value;
}

// A constant, or a reference to a new function that computes the value.
static Id initial_of(Scope *scope, Expr *value)
{
    if (value->kind == EXPR_CONSTANT || value->kind == EXPR_ERROR)
        return value->kind == EXPR_CONSTANT ? value->id : ir_undefined(scope->pool, value->type);
    Id function =
        check_new_function(scope->checker, scope->owner, ir_name(scope->pool, WORD___default),
                           value->location, MODIFIER_STATIC | MODIFIER_INLINE);
    ir_decl(scope->pool, function)->type = value->type;
    ir_decl(scope->pool, function)->body = lower_computation(scope, value);
    return symbols_own_reference(scope->symbols, function);
}

Id check_initial(Checker *checker, Id parent, const Syntax *syntax, Id type)
{
    Scope scope;
    scope_open(&scope, checker, parent);
    Id initial = initial_of(&scope, check_as(&scope, syntax, type));
    scope_close(&scope);
    return initial;
}

static void settle_variable(Checker *checker, Id id)
{
    Decl *decl = ir_decl(checker->pool, id);
    Scope scope;
    scope_open(&scope, checker, id);
    Id type = decl->type;
    Expr *value = check_declarator(&scope, &unit_syntax(&checker->unit, id)->declarator, &type);
    decl->type = type;
    if (!value && decl->kind == DECL_VARIABLE && decl->modifiers & MODIFIER_STATIC &&
        !(decl->modifiers & (MODIFIER_CONST | MODIFIER_GROUPSHARED)) &&
        check_initializes_itself(&scope, type))
        value = expr_default(&scope, type, decl->location);
    if (value && decl->kind == DECL_FIELD)
        decl->value = initial_of(&scope, value);
    else if (value && value->kind == EXPR_CONSTANT)
        decl->value = value->id;
    else if (value && value->kind != EXPR_ERROR)
        decl->body = lower_computation(&scope, value);
    decl->parts_done |= 1 << PART_VALUE;
    scope_close(&scope);
}

// The type can wait for nothing but itself, unless it comes from the initializer.
void check_variable_type(Checker *checker, Id id)
{
    Decl *decl = ir_decl(checker->pool, id);
    const Declarator *declarator = &unit_syntax(&checker->unit, id)->declarator;
    if (declarator->type) {
        Scope scope;
        scope_open(&scope, checker, id);
        uint32_t order = declarator->modifiers & MODIFIERS_OF_ORDER;
        decl->modifiers &= ~order;
        decl->type = check_type(&scope, declarator->type);
        if (order && ir_kind(checker->pool, decl->type) == TYPE_ARRAY)
            ir_warning(
                checker->pool, decl->location, W_IGNORED_ORDER,
                "a matrix order has no effect on an array; put it in a 'typedef' of the element");
        else if (order)
            decl->modifiers = (decl->modifiers & ~MODIFIERS_OF_ORDER) | order;
        decl->modifiers |= check_alias_modifiers(&scope, decl->type);
        scope_close(&scope);
    }
    if (!decl->type || (declarator->initializer && ir_is_unsized_array(checker->pool, decl->type)))
        settle_variable(checker, id);
}

static bool mentions_instance(Checker *checker, Id structure, const Syntax *syntax)
{
    Pool *pool = checker->pool;
    bool mentions = false;
    for (; syntax && !mentions; syntax = syntax->left) {
        mentions = syntax->kind == SYNTAX_KEYWORD && syntax->word == WORD_this;
        IR_FOR_EACH (member, syntax->kind == SYNTAX_NAME
                                 ? symbols_members(checker->symbols, structure, syntax->id)
                                 : (Ids){0}) {
            DeclKind kind = ir_decl(pool, member)->kind;
            mentions |=
                kind == DECL_FIELD || (kind >= DECL_FUNCTION && check_has_this(pool, member));
        }
        mentions |= mentions_instance(checker, structure, syntax->right);
        VEC_FOR_EACH (item, &syntax->items)
            mentions |= mentions_instance(checker, structure, *item);
    }
    return mentions;
}

// Only a constructor that the struct declares has an instance for the initializers of fields.
static bool needs_instance(Checker *checker, Id id)
{
    const Decl *decl = ir_decl(checker->pool, id);
    const Declarator *declarator = &unit_syntax(&checker->unit, id)->declarator;
    return decl->kind == DECL_FIELD && declarator->initializer && declarator->type &&
           mentions_instance(checker, decl->parent, declarator->initializer) &&
           symbols_members(checker->symbols, decl->parent, ir_name(checker->pool, WORD___init))
               .count;
}

void check_initialize_fields(Scope *scope)
{
    Checker *checker = scope->checker;
    Id structure = ir_decl(scope->pool, scope->owner)->parent;
    Locals *locals = scope->locals;
    scope->locals = unit_syntax(&checker->unit, structure)->locals;
    IR_FOR_EACH (field, ir_items(scope->pool,
                                 symbols_decl(scope->symbols, structure, PART_MEMBERS)->members)) {
        if (!needs_instance(checker, field))
            continue;
        const Decl *decl = symbols_decl(scope->symbols, field, PART_SIGNATURE);
        Expr *value =
            check_argument(scope, unit_syntax(&checker->unit, field)->declarator.initializer);
        lower_effects(
            scope,
            check_assignment(scope, expr_element(scope, scope->body->self, decl->index, decl->type),
                             value, decl->location));
    }
    scope->locals = locals;
}

void check_variable_value(Checker *checker, Id id)
{
    const Decl *decl = symbols_decl(checker->symbols, id, PART_SIGNATURE);
    if (!(decl->parts_done >> PART_VALUE & 1) && !needs_instance(checker, id))
        settle_variable(checker, id);
}

void check_enum_case_value(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Symbols *symbols = checker->symbols;
    Decl *decl = ir_decl(pool, id);
    const Syntax *initializer = unit_syntax(&checker->unit, id)->declarator.initializer;
    Id tag = symbols_decl(symbols, decl->parent, PART_SIGNATURE)->type;
    bool is_flags = symbols_attribute(symbols, decl->parent, WORD_Flags);
    int64_t value = is_flags;
    if (initializer) {
        Scope scope;
        scope_open(&scope, checker, decl->parent);
        Id constant = check_constant(&scope, initializer, tag);
        if (constant && !ir_is_integer(pool, constant))
            check_error(&scope, initializer->location, E_NOT_CONSTANT,
                        "an enum case must be known before linking");
        value = constant && ir_is_integer(pool, constant) ? ir_integer_value(pool, constant) : 0;
        scope_close(&scope);
    } else if (decl->index) {
        // Cases are settled in order, so that a long enum does not recurse.
        const Id *cases = unit_syntax(&checker->unit, decl->parent)->children.items;
        uint32_t first = decl->index - 1;
        while (first && !ir_decl(pool, cases[first])->value)
            first--;
        Id previous = 0;
        for (; first < decl->index; first++)
            previous = symbols_decl(symbols, cases[first], PART_VALUE)->value;
        if (!previous)
            ir_error(pool, decl->location, E_CYCLIC_DECLARATION, "'%s' depends on itself",
                     ir_chars(pool, decl->name));
        uint64_t bits = previous ? (uint64_t)ir_integer_value(pool, previous) : 0;
        value = (int64_t)(is_flags && bits ? bits << 1 : bits + 1);
    }
    decl->value = ir_integer(pool, symbols_own_reference(symbols, decl->parent),
                             ir_integer_value(pool, ir_integer(pool, tag, value)));
}

bool check_is_shader_parameter(Checker *checker, Id id)
{
    const Decl *decl = ir_decl(checker->pool, id);
    return decl->kind == DECL_VARIABLE &&
           !(decl->modifiers & (MODIFIER_STATIC | MODIFIER_GROUPSHARED));
}

bool check_is_specialization_constant(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    bool is_own = ir_decl(pool, id)->module < FIRST_LOADED_MODULE && !ir_is_builtin(pool, id);
    static const Word names[] = {WORD_vk_constant_id, WORD_SpecializationConstant,
                                 WORD_vk_specialization_constant};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        // The module's own are asked about before their attributes can be checked.
        if (is_own ? syntax_attribute(pool, &unit_syntax(&checker->unit, id)->declarator.attributes,
                                      names[i]) != NULL
                   : symbols_attribute(checker->symbols, id, names[i]) != 0)
            return true;
    }
    return false;
}
