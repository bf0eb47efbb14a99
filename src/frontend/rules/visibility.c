// A declaration cannot be more visible than what encloses it, or than the types that it shows.
#include "frontend/rules/rules.h"

// Higher is more hidden.
static uint32_t secrecy(const Decl *decl)
{
    return decl->modifiers & MODIFIERS_OF_VISIBILITY;
}

// A type among those that make up `type` that is more hidden than `limit`, or 0.
static Id find_hidden(Scope *scope, Id type, uint32_t limit, Map *seen)
{
    Pool *pool = scope->pool;
    NodeKind kind = ir_kind(pool, type);
    if (ir_is_builtin(pool, type) || !ir_kind_is_declared_type(kind) || kind == TYPE_ASSOCIATED ||
        map_get(seen, type))
        return 0;
    map_put(scope->arena, seen, type, 1);
    Id hidden = secrecy(ir_decl_of(pool, type)) > limit ? type : 0;
    IR_FOR_EACH (argument, ir_arguments(pool, type))
        hidden = hidden ? hidden : find_hidden(scope, argument, limit, seen);
    return hidden;
}

static void check_signature(Scope *scope, const Decl *decl)
{
    Pool *pool = scope->pool;
    Map seen = {0};
    Id hidden =
        decl->kind == DECL_CONSTRUCTOR ? 0 : find_hidden(scope, decl->type, secrecy(decl), &seen);
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        hidden = hidden ? hidden
                        : find_hidden(scope, ir_field(pool, parameter)->type, secrecy(decl), &seen);
    if (hidden)
        check_error(scope, decl->location, E_BAD_VISIBILITY,
                    "'%s' is more visible than the type '%s'", ir_chars(pool, decl->name),
                    ir_describe(pool, hidden));
}

void rules_check_visibility(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    uint32_t written = unit_syntax(&scope->checker->unit, id)->declarator.modifiers;
    const Decl *parent =
        ir_kind(pool, decl->parent) == NODE_DECL ? ir_decl(pool, decl->parent) : NULL;
    const char *name = ir_chars(pool, decl->name);
    if (written & MODIFIER_PRIVATE && (!parent || parent->kind == DECL_INTERFACE))
        check_error(scope, decl->location, E_BAD_VISIBILITY,
                    "'%s' cannot be private, as it is not a member of a struct", name);
    else if (!(written & (MODIFIER_PUBLIC | MODIFIER_INTERNAL)))
        return;
    else if (written & MODIFIER_PUBLIC && parent && parent->kind <= DECL_INTERFACE &&
             secrecy(parent) > secrecy(decl))
        check_error(scope, decl->location, E_BAD_VISIBILITY,
                    "'%s' cannot be more visible than '%s'", name, ir_chars(pool, parent->name));
    else if (decl->kind == DECL_ALIAS ||
             (decl->kind >= DECL_VARIABLE && decl->kind <= DECL_SUBSCRIPT))
        check_signature(scope, decl);
}
