// Checks each part of a declaration, when it is first needed.
#include "frontend/check/declarations.h"
#include "frontend/check/resolutions.h"

static DeclSyntax *syntax_of(const Checker *checker, Id decl)
{
    return unit_syntax(&checker->unit, decl);
}

// Each constraint may rely on those before it.
static void check_constraints(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    VEC_FOR_EACH (syntax, &syntax_of(checker, id)->constraints) {
        Scope scope;
        scope_open_header(&scope, checker, id);
        Id subject = check_type(&scope, syntax->subject);
        Id other = check_type(&scope, syntax->other);
        if (syntax->kind == CONSTRAINT_EQUALS && !ir_has(pool, subject, NODE_HAS_PARAMETER)) {
            Id concrete = subject;
            subject = other;
            other = concrete;
        }
        ir_decl(pool, id)->constraints =
            ir_list_append(pool, ir_decl(pool, id)->constraints,
                           ir_intern(pool, NODE_CONSTRAINT, syntax->kind, IDS(subject, other)));
        scope_close(&scope);
    }
}

static Id check_parameter(Scope *scope, const Declarator *declarator, Id implied_type)
{
    IrField field = {.name = declarator->name,
                     .modifiers = declarator->modifiers & MODIFIERS_OF_FIELDS,
                     .attributes = check_attributes(scope, &declarator->attributes)};
    field.type = declarator->type ? check_parameter_type(scope, declarator) : implied_type;
    field.modifiers |= check_alias_modifiers(scope, field.type);
    if (declarator->type && !(field.modifiers & MODIFIERS_OF_ORDER) &&
        scope->matrix_order != MODIFIERS_OF_ORDER)
        field.modifiers |= scope->matrix_order;
    if (declarator->type && declarator->type->kind == SYNTAX_FUNCTION_TYPE)
        field.attributes = ir_list_append(
            scope->pool, field.attributes,
            ir_intern(scope->pool, NODE_ATTRIBUTE, 0, IDS(ir_name(scope->pool, WORD_functype))));
    if (field.modifiers & MODIFIER_GROUPSHARED)
        field.modifiers |= MODIFIER_REF;
    if (ir_kind(scope->pool, field.type) == TYPE_VOID)
        check_error(scope, declarator->location, E_BAD_DECLARATION, "a parameter cannot be 'void'");
    if (declarator->initializer)
        field.initial =
            check_initial(scope->checker, scope->owner, declarator->initializer, field.type);
    return ir_make_field(scope->pool, field);
}

static void check_accessor_signature(Scope *scope, Decl *decl, const DeclSyntax *syntax)
{
    Pool *pool = scope->pool;
    const Decl *storage = symbols_decl(scope->symbols, decl->parent, PART_SIGNATURE);
    Word word = ir_word(pool, decl->name);
    decl->parameters = storage->parameters;
    decl->type = word == WORD_ref ? ir_address_type(pool, storage->type) : storage->type;
    if (word != WORD_set)
        return;
    Declarator implied = {.name = ir_name(pool, WORD_newValue)};
    Id value = check_parameter(
        scope, syntax->parameters.count ? syntax->parameters.items : &implied, storage->type);
    if (ir_field(pool, value)->type != storage->type)
        check_error(scope, decl->location, E_TYPE_MISMATCH, "the new value must be of type '%s'",
                    ir_describe(pool, storage->type));
    decl->parameters = ir_list_append(pool, decl->parameters, value);
    decl->type = scope_basic_type(scope, TYPE_VOID);
}

static void check_function_signature(Scope *scope, Decl *decl, const DeclSyntax *syntax)
{
    WordVec parameters = {0};
    VEC_FOR_EACH (parameter, &syntax->parameters)
        VEC_PUSH(scope->arena, &parameters, check_parameter(scope, parameter, 0));
    decl->parameters = ir_list(scope->pool, IDS_OF(parameters));
    if (decl->kind == DECL_CONSTRUCTOR)
        decl->type = check_this_type(scope->symbols, decl->parent);
    else if (syntax->declarator.type)
        decl->type = check_type(scope, syntax->declarator.type);
    if (!decl->type && decl->kind == DECL_CONSTRUCTOR)
        check_error(scope, decl->location, E_BAD_DECLARATION, "a constructor must be in a type");
    if (!decl->type)
        decl->type = scope_basic_type(scope, TYPE_VOID);
}

static Id check_tag_type(Scope *scope, const DeclSyntax *syntax)
{
    Id tag = scope_basic_type(scope, TYPE_INT32);
    VEC_FOR_EACH (base, &syntax->bases) {
        Id type = check_type(scope, *base);
        NodeKind kind = ir_kind(scope->pool, type);
        if ((ir_kind_is_integer(kind) || kind == TYPE_BOOL) && base == syntax->bases.items)
            tag = type;
        else if (!ir_kind_is_interface(ir_kind(scope->pool, type)) && kind != TYPE_ERROR)
            check_error(scope, (*base)->location, E_BAD_BASE,
                        "an enum has one tag type, an integer, which comes before its interfaces");
    }
    return tag;
}

static void check_signature(Checker *checker, Id id)
{
    Decl *decl = ir_decl(checker->pool, id);
    const DeclSyntax *syntax = syntax_of(checker, id);
    if (decl->kind == DECL_VARIABLE || decl->kind == DECL_FIELD) {
        check_variable_type(checker, id);
        return;
    }
    Scope scope;
    bool is_parameter = decl->kind == DECL_VALUE_PARAMETER;
    // A generic parameter's type cannot wait for the constraints, which mention the parameter.
    scope_open(&scope, checker, is_parameter ? ir_parent(checker->pool, decl->parent) : id);
    scope.is_header = decl->kind <= DECL_EXTENSION;
    if (decl->kind == DECL_ENUM)
        decl->type = check_tag_type(&scope, syntax);
    else if (decl->kind == DECL_ENUM_CASE)
        decl->type = symbols_own_reference(checker->symbols, decl->parent);
    else if (decl->kind == DECL_ACCESSOR)
        check_accessor_signature(&scope, decl, syntax);
    else if (decl->kind >= DECL_FUNCTION && decl->kind != DECL_NAMESPACE)
        check_function_signature(&scope, decl, syntax);
    else if (syntax->declarator.type)
        decl->type = check_type(&scope, syntax->declarator.type);
    else if (is_parameter)
        decl->type = scope_basic_type(&scope, TYPE_INT32);
    if (decl->kind != DECL_ACCESSOR && syntax->declarator.type)
        decl->modifiers |= check_alias_modifiers(&scope, decl->type);
    scope_close(&scope);
}

static bool inherits_from(Checker *checker, Id type, Id decl)
{
    Pool *pool = checker->pool;
    if (!ir_kind_is_declared_type(ir_kind(pool, type)))
        return false;
    bool does = ir_operand(pool, type, 0) == decl;
    IR_FOR_EACH (base, ir_items(pool, symbols_decl_of(checker->symbols, type, PART_BASES)->bases))
        does = does || inherits_from(checker, base, decl);
    return does;
}

// A cycle shows as a part that is needed while it is being checked, so most bases need no search.
static bool is_cyclic_base(Checker *checker, Id base, Id decl, uint32_t incomplete_count)
{
    if (ir_kind_is_declared_type(ir_kind(checker->pool, base)))
        symbols_decl_of(checker->symbols, base, PART_BASES);
    return incomplete_count != checker->symbols->incomplete_count &&
           inherits_from(checker, base, decl);
}

// A struct lists the members of all its ancestors, so a chain costs the square of its length.
enum { MAX_ANCESTORS = 256 };

static bool has_too_many_ancestors(const Pool *pool, Id base)
{
    uint32_t count = 0;
    for (; ir_kind(pool, base) == TYPE_STRUCT && count <= MAX_ANCESTORS; count++) {
        Ids bases = ir_items(pool, ir_decl_of(pool, base)->bases);
        base = bases.count ? bases.items[0] : 0;
    }
    return count > MAX_ANCESTORS;
}

static void check_bases(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Decl *decl = ir_decl(pool, id);
    if (!syntax_of(checker, id)->bases.count && decl->kind != DECL_ENUM)
        return;
    Scope scope;
    uint32_t incomplete_count = checker->symbols->incomplete_count;
    scope_open_header(&scope, checker, id);
    VEC_FOR_EACH (syntax, &syntax_of(checker, id)->bases) {
        Id base = check_type(&scope, *syntax);
        bool is_base_struct =
            ir_kind(pool, base) == TYPE_STRUCT && decl->kind == DECL_STRUCT && !decl->bases;
        if (ir_has(pool, base, NODE_HAS_ERROR) ||
            (decl->kind == DECL_ENUM && !ir_kind_is_interface(ir_kind(pool, base))))
            continue;
        if (!ir_kind_is_interface(ir_kind(pool, base)) && !is_base_struct)
            check_error(&scope, (*syntax)->location, E_BAD_BASE, "'%s' cannot be a base here",
                        ir_describe(pool, base));
        else if (is_cyclic_base(checker, base, id, incomplete_count))
            check_error(&scope, (*syntax)->location, E_CYCLIC_DECLARATION,
                        "'%s' inherits from itself", ir_chars(pool, decl->name));
        else if (has_too_many_ancestors(pool, base))
            ir_fatal(pool, (*syntax)->location, E_LIMIT,
                     "structs derive from one another more than %d deep", MAX_ANCESTORS);
        else
            decl->bases = ir_list_append(pool, decl->bases, base);
    }
    if (decl->kind == DECL_ENUM)
        decl->bases = ir_list_append(
            pool, decl->bases,
            ir_reference(pool, symbols_builtin(checker->symbols, WORD___EnumType), (Ids){0}));
    scope_close(&scope);
}

static Id new_checked_decl(Checker *checker, DeclKind kind, Id parent, Declarator declarator)
{
    declarator.modifiers |= MODIFIER_SYNTHESIZED;
    Id id = unit_new_decl(&checker->unit, kind, parent, declarator);
    Decl *decl = ir_decl(checker->pool, id);
    decl->parts_done = UINT8_MAX;
    decl->modifiers |= MODIFIER_PUBLIC;
    return id;
}

Id check_new_function(Checker *checker, Id parent, Id name, Location location, uint32_t modifiers)
{
    return new_checked_decl(checker, DECL_FUNCTION, parent,
                            (Declarator){.name = name,
                                         .location = location,
                                         .modifiers = modifiers | MODIFIER_HAS_BODY});
}

Id check_new_variable(Checker *checker, DeclKind kind, Id parent, Declarator declarator, Id type)
{
    Id id = new_checked_decl(checker, kind, parent, declarator);
    ir_decl(checker->pool, id)->type = type;
    return id;
}

static void check_members(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Decl *decl = ir_decl(pool, id);
    WordVec members = {0};
    Ids bases = ir_items(pool, decl->kind == DECL_STRUCT
                                   ? symbols_decl(checker->symbols, id, PART_BASES)->bases
                                   : 0);
    if (bases.count && ir_kind(pool, bases.items[0]) == TYPE_STRUCT)
        VEC_PUSH(&pool->arena, &members,
                 check_new_variable(checker, DECL_FIELD, id,
                                    (Declarator){.location = decl->location}, bases.items[0]));
    BitStorage bits = {0};
    VEC_FOR_EACH (child, &syntax_of(checker, id)->children) {
        Decl *member = ir_decl(pool, *child);
        bool is_bit_field = check_is_bit_field(checker, *child);
        if (is_bit_field && decl->kind == DECL_STRUCT)
            check_place_bit_field(checker, *child, &bits, &members);
        else if (member->kind == DECL_FIELD)
            bits = (BitStorage){.count = bits.count};
        // An extension may redeclare a field as `extern`, to give it attributes.
        if ((member->kind == DECL_FIELD || is_bit_field) && decl->kind != DECL_STRUCT &&
            !(member->modifiers & MODIFIER_EXTERN))
            ir_error(pool, member->location, E_BAD_DECLARATION, "only a struct can have fields");
        else if (member->kind == DECL_FIELD)
            member->index = members.count;
        bool is_listed =
            decl->kind == DECL_STRUCT ? member->kind == DECL_FIELD : decl->kind != DECL_EXTENSION;
        if (is_listed)
            VEC_PUSH(&pool->arena, &members, *child);
    }
    decl->members = ir_list(pool, IDS_OF(members));
}

static void check_default_argument(Checker *checker, Decl *decl, const Syntax *initializer, Id id)
{
    Scope scope;
    scope_open_header(&scope, checker, decl->parent);
    decl->value = decl->kind == DECL_TYPE_PARAMETER
                      ? check_type(&scope, initializer)
                      : check_constant(&scope, initializer,
                                       symbols_decl(checker->symbols, id, PART_SIGNATURE)->type);
    if (scope.matrix_order)
        check_refuse_order(&scope, initializer->location);
    scope_close(&scope);
}

static void check_value_part(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Decl *decl = ir_decl(pool, id);
    const Syntax *initializer = syntax_of(checker, id)->declarator.initializer;
    if (decl->kind == DECL_INTERFACE) {
        Declarator declarator = {.name = ir_name(pool, WORD_This), .location = decl->location};
        Id parameter = new_checked_decl(checker, DECL_TYPE_PARAMETER, id, declarator);
        ir_decl(pool, parameter)->index = decl->generic_count;
        decl->value = symbols_parameter(checker->symbols, parameter);
    } else if (decl->kind == DECL_VARIABLE || decl->kind == DECL_FIELD) {
        check_variable_value(checker, id);
    } else if (decl->kind == DECL_ENUM_CASE) {
        check_enum_case_value(checker, id);
    } else if (initializer &&
               (decl->kind == DECL_TYPE_PARAMETER || decl->kind == DECL_VALUE_PARAMETER)) {
        check_default_argument(checker, decl, initializer, id);
    } else if (decl->kind == DECL_FUNCTION && !(decl->modifiers & MODIFIER_HAS_BODY) &&
               !decl->intrinsic) {
        decl->value = check_find_definition(checker, id);
    }
}

static void check_attribute_part(Checker *checker, Id id)
{
    const AttributeVec *attributes = &syntax_of(checker, id)->declarator.attributes;
    if (!attributes->count)
        return;
    Decl *decl = ir_decl(checker->pool, id);
    Scope scope;
    scope_open(&scope, checker, id);
    decl->attributes = check_attributes(&scope, attributes);
    scope_close(&scope);
}

void check_part(void *context, Id id, DeclPart part)
{
    Checker *checker = context;
    switch (part) {
    case PART_CONSTRAINTS:
        check_constraints(checker, id);
        break;
    case PART_SIGNATURE:
        check_signature(checker, id);
        break;
    case PART_BASES:
        check_bases(checker, id);
        break;
    case PART_MEMBERS:
        check_members(checker, id);
        break;
    case PART_VALUE:
        check_value_part(checker, id);
        break;
    case PART_ATTRIBUTES:
        check_attribute_part(checker, id);
        break;
    default:
        if (syntax_of(checker, id)->body)
            lower_function(checker, id);
        else if (ir_is_decl(checker->pool, id, DECL_ACCESSOR) &&
                 check_is_bit_field(checker, ir_parent(checker->pool, id)))
            check_bit_field_accessor(checker, id);
        else if (checker->unit.variants.count)
            lower_variants_alone(checker, id);
    }
}

void check_whole_decl(Checker *checker, Id id)
{
    for (DeclPart part = 0; part < PART_COUNT; part++)
        symbols_decl(checker->symbols, id, part);
    check_uniqueness(checker, id);
}

void check_register_extension(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Symbols *symbols = checker->symbols;
    Id type = symbols_decl(symbols, id, PART_SIGNATURE)->type;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ERROR)
        return;
    if (kind == TYPE_INTERFACE || (kind != TYPE_PARAMETER && !ir_kind_is_declared_type(kind))) {
        ir_error(pool, ir_decl(pool, id)->location, E_BAD_DECLARATION, "'%s' cannot be extended",
                 ir_describe(pool, type));
        return;
    }
    symbols_add(symbols,
                kind == TYPE_PARAMETER ? symbols_summary(symbols) : ir_operand(pool, type, 0),
                symbols_extensions_key(symbols), id);
    resolutions_note_extension(checker, id);
    symbols_forget_types(symbols);
}

void check_usings(Checker *checker)
{
    Pool *pool = checker->pool;
    while (checker->checked_using_count < checker->unit.usings.count) {
        UsingSyntax using = checker->unit.usings.items[checker->checked_using_count++];
        Scope scope;
        scope_open(&scope, checker, using.scope);
        Expr *used = check_expr(&scope, using.name);
        if (used->kind == EXPR_NAMESPACE)
            symbols_add(checker->symbols, ir_name(pool, WORD_AT), ir_name(pool, WORD_using),
                        ir_list(pool, IDS(using.scope, used->id)));
        else if (used->kind != EXPR_ERROR)
            check_error(&scope, used->location, E_EXPECTED_TYPE, "expected a namespace");
        scope_close(&scope);
    }
}
