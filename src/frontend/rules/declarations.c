// Where each kind of declaration and each modifier may stand.
#include "frontend/check/declarations.h"
#include "frontend/rules/rules.h"

#define KIND(name) (1u << DECL_##name)

static Site site_of(const Decl *decl)
{
    static const Site sites[DECL_KIND_COUNT] = {
        [DECL_STRUCT] = SITE_STRUCT,       [DECL_ENUM] = SITE_ENUM,
        [DECL_INTERFACE] = SITE_INTERFACE, [DECL_ALIAS] = SITE_ALIAS,
        [DECL_VARIABLE] = SITE_GLOBAL,     [DECL_FIELD] = SITE_FIELD,
        [DECL_FUNCTION] = SITE_FUNCTION,   [DECL_CONSTRUCTOR] = SITE_FUNCTION,
        [DECL_PROPERTY] = SITE_FUNCTION,   [DECL_SUBSCRIPT] = SITE_FUNCTION,
        [DECL_ACCESSOR] = SITE_FUNCTION};
    return sites[decl->kind] ? sites[decl->kind] : SITE_OTHER;
}

static void check_nesting(Scope *scope, const Decl *decl)
{
    static const char *const names[DECL_KIND_COUNT] = {[DECL_STRUCT] = "a struct",
                                                       [DECL_ENUM] = "an enum",
                                                       [DECL_INTERFACE] = "an interface",
                                                       [DECL_EXTENSION] = "an extension",
                                                       [DECL_ALIAS] = "an alias",
                                                       [DECL_ASSOCIATED_TYPE] =
                                                           "an associated type",
                                                       [DECL_CONSTRUCTOR] = "a constructor",
                                                       [DECL_SUBSCRIPT] = "a subscript",
                                                       [DECL_NAMESPACE] = "a namespace"};
    unsigned refused = KIND(ASSOCIATED_TYPE) | KIND(CONSTRUCTOR) | KIND(SUBSCRIPT);
    if (ir_is_decl(scope->pool, decl->parent, DECL_INTERFACE))
        refused = KIND(STRUCT) | KIND(ENUM) | KIND(INTERFACE) | KIND(EXTENSION) | KIND(ALIAS) |
                  KIND(NAMESPACE);
    else if (ir_kind(scope->pool, decl->parent) == NODE_DECL)
        refused = KIND(INTERFACE) | KIND(EXTENSION) | KIND(ASSOCIATED_TYPE) | KIND(NAMESPACE);
    if (decl->generics &&
        (decl->kind == DECL_VARIABLE || decl->kind == DECL_FIELD || decl->kind == DECL_PROPERTY))
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "a variable or a property cannot be generic");
    if (refused >> decl->kind & 1)
        check_error(scope, decl->location, E_BAD_NESTING, "%s cannot be declared here",
                    names[decl->kind]);
}

static void check_block_binding(Scope *scope, const Declarator *declarator, Id type, Id attributes)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, type) == TYPE_PARAMETER_BLOCK &&
        ir_attribute_integer(pool, ir_find_attribute(pool, attributes, WORD_vk_binding), 0, 0))
        check_error(scope,
                    syntax_attribute(pool, &declarator->attributes, WORD_vk_binding)->location,
                    E_BAD_BINDING, "a parameter block takes a whole set, so its binding must be 0");
}

static void check_parameters(Scope *scope, const Decl *decl, const DeclSyntax *syntax)
{
    Ids fields = ir_items(scope->pool, decl->parameters);
    bool has_default = false;
    for (uint32_t i = 0; i < syntax->parameters.count && i < fields.count; i++) {
        const Declarator *parameter = &syntax->parameters.items[i];
        Id type = ir_field(scope->pool, fields.items[i])->type;
        rules_check_modifiers(scope, parameter, SITE_PARAMETER);
        if (!(parameter->modifiers & (MODIFIER_REF | MODIFIER_CONSTREF)) ||
            ir_kind(scope->pool, type) != TYPE_STRUCT)
            rules_check_storage(scope, type, SITE_PARAMETER, parameter->location);
        check_block_binding(scope, parameter, type,
                            ir_field(scope->pool, fields.items[i])->attributes);
        for (uint32_t earlier = 0; !syntax->body && parameter->name && earlier < i; earlier++) {
            if (syntax->parameters.items[earlier].name == parameter->name)
                check_error(scope, parameter->location, E_REDECLARATION, "'%s' is already declared",
                            ir_chars(scope->pool, parameter->name));
        }
        if (has_default && !parameter->initializer && !ir_has(scope->pool, type, NODE_HAS_PACK))
            check_error(scope, parameter->location, E_BAD_DECLARATION,
                        "this parameter needs a default value, since the one before it has one");
        has_default = parameter->initializer;
        if (has_default && parameter->modifiers & MODIFIER_OUT)
            check_error(scope, parameter->location, E_BAD_DECLARATION,
                        "an 'out' or 'inout' parameter cannot have a default value");
    }
}

static void check_field(Scope *scope, const Decl *decl, const Declarator *declarator)
{
    Pool *pool = scope->pool;
    const AttributeVec *outer =
        &unit_syntax(&scope->checker->unit, decl->parent)->declarator.attributes;
    if (symbols_is_pack(pool, decl->type))
        check_error(scope, decl->location, E_BAD_TYPE, "a field cannot be a pack; use a 'Tuple'");
    if (ir_is_decl(pool, decl->parent, DECL_EXTENSION) && decl->modifiers & MODIFIER_EXTERN) {
        Candidates found = {0};
        lookup_member(scope, check_this_type(scope->symbols, decl->parent), NULL, decl->name,
                      &found);
        if (found.count == 1)
            check_error(scope, decl->location, E_BAD_DECLARATION,
                        "the extended type has no field '%s'", ir_chars(pool, decl->name));
        else if (!ir_decl(pool, decl->parent)->bases && !declarator->attributes.count)
            check_error(scope, decl->location, E_BAD_DECLARATION,
                        "an 'extern' field only gives attributes, such as '[DerivativeMember]', to "
                        "a field");
    }
    if (syntax_attribute(pool, outer, WORD_raypayload) &&
        !syntax_attribute(pool, &declarator->attributes, WORD_read) &&
        !syntax_attribute(pool, &declarator->attributes, WORD_write))
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "a field of a '[raypayload]' needs ': read(...)' or ': write(...)'");
}

static void check_storage_class(Scope *scope, const Decl *decl, const Declarator *declarator)
{
    Pool *pool = scope->pool;
    const char *fault = NULL;
    if (decl->modifiers & MODIFIER_GROUPSHARED && declarator->initializer)
        fault = "is 'groupshared', so it cannot have an initial value";
    else if (declarator->modifiers & (MODIFIER_EXTERN | MODIFIER_EXPORT) &&
             !(declarator->modifiers & MODIFIER_STATIC) !=
                 !(declarator->modifiers & MODIFIER_CONST) &&
             !syntax_attribute(pool, &declarator->attributes, WORD___global) &&
             !check_is_specialization_constant(scope->checker, scope->owner))
        fault = "is settled when linking, so it must be both 'static' and 'const', or neither";
    else if (syntax_attribute(pool, &declarator->attributes, WORD_vk_push_constant) &&
             check_is_specialization_constant(scope->checker, scope->owner))
        fault = "cannot be both a push constant and a specialization constant";
    else if (!(declarator->modifiers & MODIFIER_STATIC))
        return;
    else if (decl->modifiers & MODIFIER_UNIFORM ||
             syntax_attribute(pool, &declarator->attributes, WORD_vk_push_constant))
        fault = "is set by the host, so it cannot be 'static'";
    else if (ir_is_decl(pool, decl->parent, DECL_INTERFACE) &&
             ir_kind_is_float(ir_scalar_kind(pool, decl->type)))
        fault = "is a requirement, so it must be an integer or a bool";
    if (fault)
        check_error(scope, decl->location, E_BAD_DECLARATION, "'%s' %s", ir_chars(pool, decl->name),
                    fault);
}

static bool precedes(Location first, Location second)
{
    return first.line < second.line || (first.line == second.line && first.column < second.column);
}

static void check_variable(Scope *scope, const Decl *decl, const Declarator *declarator)
{
    Pool *pool = scope->pool;
    const uint32_t constant = MODIFIER_STATIC | MODIFIER_CONST;
    bool is_constant = (decl->modifiers & constant) == constant;
    const char *name = ir_chars(pool, decl->name);
    bool is_private = decl->kind == DECL_VARIABLE && declarator->modifiers & MODIFIER_STATIC &&
                      !(decl->modifiers & MODIFIER_EXTERN);
    rules_check_storage(scope, decl->type, is_private ? SITE_LOCAL : site_of(decl), decl->location);
    check_storage_class(scope, decl, declarator);
    const AttributeSyntax *location =
        syntax_attribute(pool, &declarator->attributes, WORD_vk_location);
    if (location && location->is_bracketed && decl->kind == DECL_VARIABLE &&
        ir_kind_is_opaque(ir_kind(pool, ir_innermost_element(pool, decl->type))))
        check_error(scope, location->location, E_BAD_ATTRIBUTE,
                    "'%s' is a resource, which takes 'vk::binding' and not 'vk::location'", name);
    if (ir_kind(pool, decl->type) == TYPE_PARAMETER_BLOCK)
        check_block_binding(
            scope, declarator, decl->type,
            symbols_decl(scope->symbols, scope->owner, PART_ATTRIBUTES)->attributes);
    if (decl->kind == DECL_FIELD)
        check_field(scope, decl, declarator);
    else if (is_constant && declarator->type &&
             precedes(declarator->type->location, declarator->location) &&
             !(declarator->modifiers & (MODIFIER_STATIC | MODIFIER_EXTERN | MODIFIER_EXPORT)) &&
             decl->parent == pool->known->root_namespace &&
             ir_kind_is_scalar(ir_kind(pool, decl->type)) && !scope->checker->unit.is_glsl)
        check_error(
            scope, decl->location, E_BAD_DECLARATION,
            "make '%s' 'static const' if it is a constant, or 'uniform' if the host sets it", name);
    if (check_is_specialization_constant(scope->checker, scope->owner)) {
        NodeKind kind = ir_kind(pool, decl->type);
        if (decl->modifiers & MODIFIER_STATIC ||
            !(ir_kind_is_scalar(kind) || kind == TYPE_ENUM || kind == TYPE_ERROR))
            check_error(scope, decl->location, E_BAD_DECLARATION,
                        "a specialization constant must be a scalar or an enum, and not 'static'");
    } else if (!ir_is_decl(pool, decl->parent, DECL_INTERFACE)) {
        if (is_constant && !declarator->initializer && !(decl->modifiers & MODIFIER_EXTERN))
            check_error(scope, decl->location, E_BAD_INITIALIZER, "the constant '%s' needs a value",
                        name);
    } else if (decl->kind == DECL_VARIABLE && (!is_constant || declarator->initializer)) {
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "an interface can require '%s' only as 'static const', without a value", name);
    }
}

static void check_storage_declaration(Scope *scope, Id id, const DeclSyntax *syntax)
{
    const Decl *decl = ir_decl(scope->pool, id);
    if (!syntax->declarator.type)
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "a subscript needs '->' and the type of its elements");
    else if (ir_kind(scope->pool, decl->type) == TYPE_VOID && decl->kind == DECL_PROPERTY)
        check_error(scope, decl->location, E_BAD_DECLARATION, "a property cannot be 'void'");
    Id with_body = 0;
    bool lacks_body = false;
    VEC_FOR_EACH (accessor, &syntax->children) {
        bool has_body = ir_decl(scope->pool, *accessor)->modifiers & MODIFIER_HAS_BODY;
        with_body = has_body && !with_body ? *accessor : with_body;
        lacks_body |= !has_body;
        const DeclSyntax *own = unit_syntax(&scope->checker->unit, *accessor);
        bool is_setter = ir_word(scope->pool, own->declarator.name) == WORD_set;
        if (own->parameters.count > is_setter)
            check_error(scope, own->declarator.location, E_BAD_DECLARATION,
                        "only 'set' has a parameter, and only one");
    }
    if (with_body && lacks_body && ir_is_decl(scope->pool, decl->parent, DECL_INTERFACE))
        check_error(scope, ir_decl(scope->pool, with_body)->location, E_BAD_DECLARATION,
                    "either all accessors have a default implementation, or none");
}

static void check_function(Scope *scope, Id id, const DeclSyntax *syntax)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    if (ir_kind(pool, decl->type) == TYPE_VOID &&
        syntax_attribute(pool, &syntax->declarator.attributes, WORD_NoDiscard))
        check_error(scope, decl->location, E_BAD_ATTRIBUTE,
                    "a 'void' function has no result for '[NoDiscard]' to keep");
    if (decl->kind == DECL_CONSTRUCTOR && !decl->parameters &&
        ir_is_decl(pool, decl->parent, DECL_EXTENSION))
        check_error(scope, decl->location, E_BAD_NESTING,
                    "an extension cannot add a constructor without parameters");
    if (decl->modifiers & MODIFIER_OVERRIDE && !syntax->body &&
        ir_is_decl(pool, decl->parent, DECL_INTERFACE))
        check_error(scope, decl->location, E_BAD_OVERRIDE,
                    "a requirement without a body cannot be an 'override'");
    else if (decl->modifiers & MODIFIER_OVERRIDE)
        rules_check_override(scope, id);
    if (decl->kind == DECL_CONSTRUCTOR && syntax->body &&
        ir_is_decl(pool, decl->parent, DECL_INTERFACE))
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "a constructor that an interface requires cannot have a body");
    if (decl->kind == DECL_FUNCTION && !syntax->body)
        check_prototypes_agree(scope->checker, id);
    if (decl->kind == DECL_CONSTRUCTOR && syntax->declarator.type)
        check_error(scope, decl->location, E_BAD_DECLARATION, "a constructor has no result type");
    const Decl *definition = decl->kind == DECL_FUNCTION &&
                                     symbols_decl(scope->symbols, id, PART_VALUE)->value &&
                                     !decl->generic_count
                                 ? ir_decl(pool, decl->value)
                                 : decl;
    if (definition->type != decl->type && !ir_has(pool, definition->type, NODE_HAS_ERROR))
        check_error(scope, definition->location, E_REDECLARATION,
                    "'%s' is also declared to return '%s'", ir_chars(pool, decl->name),
                    ir_describe(pool, decl->type));
}

void rules_check_decl(Checker *checker, Id id)
{
    const Decl *decl = ir_decl(checker->pool, id);
    const DeclSyntax *syntax = unit_syntax(&checker->unit, id);
    if (!checker->pool->builtins || decl->kind == DECL_TYPE_PARAMETER ||
        decl->kind == DECL_VALUE_PARAMETER)
        return;
    Scope scope;
    scope_open(&scope, checker, id);
    check_nesting(&scope, decl);
    rules_check_modifiers(&scope, &syntax->declarator,
                          check_is_bit_field(checker, id) ? SITE_FIELD : site_of(decl));
    rules_check_visibility(&scope, id);
    rules_check_host_decl(&scope, id);
    if (decl->kind <= DECL_EXTENSION)
        rules_check_bases(&scope, id);
    if (decl->kind == DECL_STRUCT) {
        rules_check_fields(&scope, id);
    } else if (decl->kind == DECL_VARIABLE || decl->kind == DECL_FIELD) {
        check_variable(&scope, decl, &syntax->declarator);
    } else if (decl->kind == DECL_PROPERTY || decl->kind == DECL_SUBSCRIPT) {
        check_storage_declaration(&scope, id, syntax);
    } else if (decl->kind == DECL_FUNCTION || decl->kind == DECL_CONSTRUCTOR) {
        check_function(&scope, id, syntax);
    }
    if (decl->kind != DECL_ACCESSOR)
        check_parameters(&scope, decl, syntax);
    scope_close(&scope);
}

void rules_check_local(Scope *scope, const Declarator *variable, Id type)
{
    if (!scope->pool->builtins)
        return;
    rules_check_modifiers(scope, variable, SITE_LOCAL);
    if (syntax_attribute(scope->pool, &variable->attributes, WORD___semantic))
        check_error(scope, variable->location, E_BAD_MODIFIER,
                    "a local variable cannot have a semantic");
    if (ir_kind(scope->pool, type) == TYPE_POINTER &&
        syntax_attribute(scope->pool, &variable->attributes, WORD_constexpr))
        check_error(scope, variable->location, E_BAD_MODIFIER, "a pointer cannot be 'constexpr'");
    if (variable->type && symbols_is_pack(scope->pool, type))
        check_error(scope, variable->location, E_BAD_TYPE,
                    "a variable cannot be a pack; use a 'Tuple'");
    rules_check_storage(scope, type, SITE_LOCAL, variable->location);
}
