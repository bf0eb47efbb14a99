// Tells the parser whether a name is a type, a function or a constant.
#include "frontend/check/lookup.h"

static NameMeaning meaning_of_decl(const Decl *decl)
{
    if (decl->kind <= DECL_TYPE_PARAMETER)
        return MEANS_TYPE;
    return decl->kind == DECL_FUNCTION ? MEANS_FUNCTION : MEANS_CONSTANT;
}

// Works on half-parsed modules too, so it reads only the index and checks nothing.
static Id find_declared(Symbols *symbols, Id owner, const Syntax *name)
{
    const Pool *pool = symbols->pool;
    if (name->kind == SYNTAX_GENERIC)
        return find_declared(symbols, owner, name->left);
    bool is_member = name->kind == SYNTAX_MEMBER;
    if (is_member)
        owner = find_declared(symbols, owner, name->left);
    if (ir_is_decl(pool, owner, DECL_NAMESPACE))
        owner = symbols_decl(symbols, owner, PART_VALUE)->value;
    for (; owner; owner = is_member ? 0 : ir_parent(pool, owner)) {
        Id parameter =
            ir_kind(pool, owner) == NODE_DECL ? lookup_generic_parameter(pool, owner, name->id) : 0;
        Ids found = symbols_find(symbols, owner, name->id);
        if (parameter || found.count)
            return parameter ? parameter : found.items[found.count - 1];
    }
    return 0;
}

NameMeaning check_meaning_of(Unit *unit, Id owner, Locals *locals, const Syntax *name)
{
    const Local *local = name->kind == SYNTAX_NAME ? lookup_local(locals, name->id) : NULL;
    if (local)
        return local->meaning->type ? MEANS_CONSTANT : MEANS_TYPE;
    Id decl = find_declared(unit->symbols, owner, name);
    Checker *checker = unit->symbols->source.context;
    if (decl || !checker->has_all_extensions)
        return decl ? meaning_of_decl(ir_decl(unit->pool, decl)) : MEANS_UNKNOWN;
    Scope scope;
    scope_open(&scope, checker, owner);
    scope.is_quiet = true;
    bool is_type = check_expr(&scope, name)->kind == EXPR_TYPE;
    scope_close(&scope);
    return is_type ? MEANS_TYPE : MEANS_UNKNOWN;
}
