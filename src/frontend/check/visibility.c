// Decides which declarations and conformances a scope may see.
#include "frontend/check/lookup.h"

static void make_visible(Checker *checker, const Module *module)
{
    uint32_t number = loader_add(&checker->symbols->loader, module);
    if (map_get(&checker->visible_modules, number))
        return;
    map_put(&checker->pool->arena, &checker->visible_modules, number, 1);
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        if (module->image.imports.items[i].is_exported)
            make_visible(checker, module->imports[i]);
    }
}

bool lookup_is_imported(Checker *checker, uint32_t module)
{
    const ModuleSummary *summary = checker->unit.summary;
    while (checker->visible_import_count < summary->imports.count)
        make_visible(checker, summary->imports.items[checker->visible_import_count++].module);
    return module < FIRST_LOADED_MODULE || map_get(&checker->visible_modules, module);
}

// The declaration of the type that a container gives members to.
static Id subject_decl(Symbols *symbols, Id container)
{
    if (!ir_is_decl(symbols->pool, container, DECL_EXTENSION))
        return container;
    // There is none while that type is checked, or if it is in error.
    Ids parts =
        ir_items(symbols->pool, symbols_type(symbols, symbols_own_reference(symbols, container)));
    return parts.count ? parts.items[0] : container;
}

bool check_is_visible(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    if (!(decl->modifiers & MODIFIER_PRIVATE))
        return decl->modifiers & MODIFIER_PUBLIC || decl->module < FIRST_LOADED_MODULE;
    for (Id owner = scope->owner; owner; owner = ir_parent(pool, owner)) {
        if (owner == decl->parent ||
            (lookup_is_container(pool, owner) &&
             subject_decl(scope->symbols, owner) == subject_decl(scope->symbols, decl->parent)))
            return true;
    }
    return false;
}

void check_keep_visible(Scope *scope, Candidates *candidates)
{
    uint32_t count = 0;
    VEC_FOR_EACH (candidate, candidates) {
        if (check_is_visible(scope, ir_operand(scope->pool, candidate->reference, 0)))
            candidates->items[count++] = *candidate;
    }
    candidates->count = count;
}

bool check_sees_conformance(Scope *scope, Id type, Id interface)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, type) < TYPE_STRUCT || ir_kind(pool, interface) != TYPE_INTERFACE ||
        ir_is_builtin(pool, interface))
        return true;
    bool is_hidden = false;
    Ids facets = symbols_facets(scope->symbols, type, scope->environment);
    IR_FOR_EACH (facet, facets) {
        Id origin = ir_operand(pool, facet, 1);
        is_hidden |= origin && ir_decl_of(pool, origin)->kind == DECL_EXTENSION &&
                     !lookup_is_imported(scope->checker, ir_decl_of(pool, origin)->module) &&
                     symbols_facet_interface(scope->symbols, facet) == interface;
    }
    // Only the first extension that declares it is the origin.
    IR_FOR_EACH (facet, is_hidden ? facets : (Ids){0}) {
        Id container = ir_operand(pool, facet, 0);
        const Decl *decl = ir_decl_of(pool, container);
        bool is_seen =
            decl->kind == DECL_EXTENSION && lookup_is_imported(scope->checker, decl->module);
        IR_FOR_EACH (base, ir_items(pool, is_seen ? decl->bases : 0))
            is_hidden &= !symbols_is_subtype(scope->symbols,
                                             symbols_substitute(scope->symbols, base, container),
                                             interface, scope->environment);
    }
    return !is_hidden;
}
