// What may derive from or conform to what, beyond meeting the requirements.
#include <string.h>

#include "frontend/rules/rules.h"
#include "symbols/derivatives.h"

static bool is_marked(Scope *scope, Id type, const char *name)
{
    Pool *pool = scope->pool;
    IR_FOR_EACH (
        attribute,
        ir_items(pool, symbols_decl_of(scope->symbols, type, PART_ATTRIBUTES)->attributes)) {
        if (strcmp(ir_chars(pool, ir_operand(pool, attribute, 0)), name) == 0)
            return true;
    }
    return false;
}

static bool is_dyn(Scope *scope, Id type)
{
    return ir_kind(scope->pool, type) == TYPE_INTERFACE &&
           symbols_attribute(scope->symbols, ir_operand(scope->pool, type, 0), WORD_dyn);
}

static void check_base_struct_rules(Scope *scope, const Decl *decl, Id base)
{
    Pool *pool = scope->pool;
    if (is_marked(scope, base, "class") !=
        is_marked(scope, symbols_own_reference(scope->symbols, scope->owner), "class"))
        check_error(scope, decl->location, E_BAD_BASE,
                    "a class and a struct cannot inherit from each other");
    else if (scope->checker->unit.language_version >= 2026)
        check_error(scope, decl->location, E_BAD_BASE,
                    "in this version of the language, a struct can inherit only from interfaces");
    else if (ir_decl_of(pool, base)->module >= FIRST_LOADED_MODULE &&
             !is_marked(scope, base, "open"))
        check_error(
            scope, decl->location, E_BAD_BASE,
            "'%s' is of another module and not '[open]', so nothing here can inherit from it",
            ir_describe(pool, base));
    else
        ir_warning(pool, decl->location, W_STRUCT_INHERITANCE,
                   "Slang 2026 removes inheritance from structs; a field does the same");
}

// The compiler relies on knowing all builtin scalars.
static bool is_sealed(Scope *scope, Id interface)
{
    const Decl *decl = ir_decl_of(scope->pool, interface);
    if (decl->module == MODULE_BUILTIN)
        return string_starts_with(ir_chars(scope->pool, decl->name), "__Builtin");
    return decl->module != MODULE_OWN && is_marked(scope, interface, "sealed");
}

static void check_dyn_conformer(Scope *scope, Id id, Id interface)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    if (scope->checker->unit.language_version >= 2026 &&
        (decl->kind == DECL_EXTENSION || decl->generic_count))
        check_error(scope, decl->location, E_BAD_BASE,
                    "%s cannot conform to the 'dyn' interface '%s'",
                    decl->kind == DECL_EXTENSION ? "an extension" : "a generic type",
                    ir_describe(pool, interface));
    IR_FOR_EACH (member, check_fields_of(scope, symbols_own_reference(scope->symbols, id))) {
        const Decl *field = symbols_decl(scope->symbols, member, PART_SIGNATURE);
        if (!rules_is_plain_data(scope, field->type))
            check_error(scope, field->location, E_BAD_TYPE,
                        "a type that conforms to the 'dyn' interface '%s' cannot hold '%s'",
                        ir_describe(pool, interface), ir_describe(pool, field->type));
    }
}

static void check_dyn_interface(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = symbols_decl(scope->symbols, id, PART_MEMBERS);
    if (decl->generics)
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "a 'dyn' interface cannot be generic");
    IR_FOR_EACH (base, ir_items(pool, decl->bases)) {
        if (!is_dyn(scope, base))
            check_error(scope, decl->location, E_BAD_BASE,
                        "a 'dyn' interface cannot inherit from '%s', which is not 'dyn'",
                        ir_describe(pool, base));
    }
    IR_FOR_EACH (requirement, ir_items(pool, decl->members)) {
        const Decl *member = ir_decl(pool, requirement);
        const char *fault = NULL;
        if (member->kind == DECL_ASSOCIATED_TYPE)
            fault = "an associated type";
        else if (member->generics)
            fault = "a generic method";
        else if (member->modifiers & MODIFIER_MUTATING)
            fault = "a mutating method";
        else if (symbols_is_marked_differentiable(scope->symbols, requirement))
            fault = "a differentiable method";
        if (fault)
            check_error(scope, member->location, E_BAD_DECLARATION,
                        "a 'dyn' interface cannot have %s", fault);
    }
}

void rules_check_bases(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    if (decl->kind == DECL_INTERFACE && scope->checker->unit.language_version >= 2026 &&
        symbols_attribute(scope->symbols, id, WORD_dyn))
        check_dyn_interface(scope, id);
    IR_FOR_EACH (base, ir_items(pool, decl->bases)) {
        if (ir_kind(pool, base) == TYPE_STRUCT)
            check_base_struct_rules(scope, decl, base);
        else if (ir_kind(pool, base) == TYPE_INTERFACE && is_sealed(scope, base))
            check_error(scope, decl->location, E_BAD_BASE,
                        "'%s' is sealed, so only its own module can conform to it",
                        ir_describe(pool, base));
        else if (decl->modifiers & MODIFIER_WRAPPER &&
                 !symbols_is_subtype(scope->symbols, decl->type, base, scope->environment))
            check_report_constraint(
                scope, decl->location,
                ir_intern(pool, NODE_CONSTRAINT, CONSTRAINT_CONFORMS, IDS(decl->type, base)));
        else if (decl->kind != DECL_INTERFACE && is_dyn(scope, base))
            check_dyn_conformer(scope, id, base);
    }
}

static uint32_t needed_count(const Pool *pool, const Decl *function)
{
    uint32_t count = 0;
    IR_FOR_EACH (parameter, ir_items(pool, function->parameters))
        count += !ir_field(pool, parameter)->initial;
    return count;
}

void rules_check_override(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    Candidates found = {0};
    if (ir_kind(pool, decl->parent) == NODE_DECL)
        lookup_member(scope, check_this_type(scope->symbols, decl->parent), NULL, decl->name,
                      &found);
    VEC_FOR_EACH (candidate, &found) {
        const Decl *other = symbols_decl_of(scope->symbols, candidate->reference, PART_SIGNATURE);
        // An override may have more parameters, if they have defaults.
        if (other->parent != decl->parent &&
            needed_count(pool, decl) <= ir_items(pool, other->parameters).count)
            return;
    }
    // An extension may make it meet a requirement for only some arguments.
    if (!decl->generic_count)
        check_error(scope, decl->location, E_BAD_OVERRIDE,
                    "'%s' is marked 'override', but no interface of its type has such a member",
                    ir_chars(pool, decl->name));
}
