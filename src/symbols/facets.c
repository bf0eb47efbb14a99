// Finds everything that gives a type members: its declaration, extensions, bases and interfaces.
#include "symbols/facet_search.h"

Id symbols_environment(Symbols *symbols, Id id)
{
    Pool *pool = symbols->pool;
    if (ir_kind(pool, id) != NODE_DECL)
        return 0;
    const Decl *decl = ir_decl(pool, id);
    if (!decl->generic_count && decl->kind != DECL_INTERFACE)
        return 0;
    Id environment = map_get(&symbols->environments, id);
    if (environment)
        return environment;
    uint32_t incomplete_count = symbols->incomplete_count;
    environment = symbols_environment(symbols, decl->parent);
    IR_FOR_EACH (constraint,
                 ir_items(pool, symbols_decl(symbols, id, PART_CONSTRAINTS)->constraints))
        environment = ir_list_append(pool, environment, constraint);
    if (decl->kind == DECL_INTERFACE) {
        Id own = ir_intern(
            pool, NODE_CONSTRAINT, CONSTRAINT_CONFORMS,
            IDS(symbols_decl(symbols, id, PART_VALUE)->value, symbols_own_reference(symbols, id)));
        environment = ir_list_append(pool, environment, own);
    }
    if (incomplete_count == symbols->incomplete_count)
        map_put(&pool->arena, &symbols->environments, id, environment);
    return environment;
}

static bool add_facet(FacetSearch *search, Id container, Id origin)
{
    Pool *pool = search->symbols->pool;
    if (map_get(&search->containers, container))
        return false;
    map_put(&pool->arena, &search->containers, container, 1);
    map_put(&pool->arena, &search->containers, ir_operand(pool, container, 0), 1);
    VEC_PUSH(&pool->arena, &search->facets, ir_intern(pool, NODE_FACET, 0, IDS(container, origin)));
    return true;
}

static void add_base(FacetSearch *search, Id base, Id origin);

static void add_bases_of(FacetSearch *search, Id container, Id origin)
{
    Symbols *symbols = search->symbols;
    const Decl *decl = symbols_decl_of(symbols, container, PART_BASES);
    ir_descend(symbols->pool, decl->location);
    IR_FOR_EACH (base, ir_items(symbols->pool, decl->bases))
        add_base(search, symbols_substitute(symbols, base, container), origin);
    ir_ascend(symbols->pool);
}

static void add_base(FacetSearch *search, Id base, Id origin)
{
    Pool *pool = search->symbols->pool;
    if (ir_kind(pool, base) == TYPE_CONJUNCTION) {
        IR_FOR_EACH (part, ir_items(pool, base))
            add_base(search, part, origin);
    } else if (ir_kind(pool, base) == TYPE_INTERFACE) {
        Ids with_this = ir_items(pool, ir_list_append(pool, base, search->type));
        Id container = ir_intern(pool, NODE_REFERENCE, 0, with_this);
        if (add_facet(search, container, origin))
            add_bases_of(search, container, origin);
    } else if (base && base != search->type) {
        // What a base struct conforms to, its heirs conform to with their own witnesses.
        IR_FOR_EACH (facet, symbols_facets(search->symbols, base, search->environment)) {
            Id interface = symbols_facet_interface(search->symbols, facet);
            if (interface)
                add_base(search, interface, origin);
            else
                add_facet(search, ir_operand(pool, facet, 0), 0);
        }
    }
}

// Returns whether a conformance was added, which may make more extensions apply.
static bool add_extensions(FacetSearch *search, Id owner)
{
    bool has_conformed = false;
    ExtensionWalk walk = facets_walk_extensions(search, owner);
    for (Id reference; (reference = facets_next_extension(search, &walk));) {
        add_facet(search, reference, 0);
        uint32_t count = search->facets.count;
        add_bases_of(search, reference, reference);
        has_conformed |= search->facets.count > count;
        if (search->facets.count > count)
            search->provisional = (Map){0};
    }
    return has_conformed;
}

Id symbols_associated_constraints(Symbols *symbols, Id type, Id environment)
{
    Pool *pool = symbols->pool;
    Id constraints = symbols_substitute(
        symbols, symbols_decl_of(symbols, type, PART_CONSTRAINTS)->constraints, type);
    // A `__constraint` on an inherited type is carried by a hidden one in the derived interface.
    IR_FOR_EACH (carrier,
                 symbols_find(symbols, ir_name(pool, WORD_AT), ir_name(pool, WORD___constraint))) {
        IR_FOR_EACH (facet,
                     symbols_facets(symbols, symbols_conformer(symbols, type), environment)) {
            Id container = ir_operand(pool, facet, 0);
            if (ir_operand(pool, container, 0) != ir_decl(pool, carrier)->parent)
                continue;
            IR_FOR_EACH (
                constraint,
                ir_items(pool, symbols_decl(symbols, carrier, PART_CONSTRAINTS)->constraints))
                constraints = ir_list_append(pool, constraints,
                                             symbols_substitute(symbols, constraint, container));
        }
    }
    return constraints;
}

static void add_constraints(FacetSearch *search, Id constraints)
{
    Symbols *symbols = search->symbols;
    IR_FOR_EACH (listed, ir_items(symbols->pool, constraints)) {
        const Node *constraint = ir_node(symbols->pool, listed);
        if (constraint->operands[0] == symbols_pack_of(symbols->pool, search->type) &&
            (constraint->aux == CONSTRAINT_CONFORMS || constraint->aux == CONSTRAINT_EQUALS))
            add_base(search, constraint->operands[1], 0);
    }
}

// An element or a part of a pack conforms as the pack does, and a branch as both its sides do.
static void add_query_facets(FacetSearch *search)
{
    Symbols *symbols = search->symbols;
    const Node *query = ir_node(symbols->pool, search->type);
    bool is_branch = query->aux == PACK_BRANCH;
    IR_FOR_EACH (facet, symbols_facets(symbols, query->operands[is_branch], search->environment)) {
        Id interface = symbols_facet_interface(symbols, facet);
        if (interface && (!is_branch || symbols_is_subtype(symbols, query->operands[2], interface,
                                                           search->environment)))
            add_base(search, interface, 0);
    }
}

static void gather(FacetSearch *search)
{
    Symbols *symbols = search->symbols;
    Pool *pool = symbols->pool;
    Id type = search->type;
    NodeKind kind = ir_kind(pool, type);
    bool is_concrete = false;
    if (kind == TYPE_EACH && ir_kind(pool, ir_operand(pool, type, 0)) == TYPE_PACK_QUERY) {
        IR_FOR_EACH (facet, symbols_facets(symbols, ir_operand(pool, type, 0), search->environment))
            add_base(search, symbols_facet_interface(symbols, facet), 0);
    }
    if (ir_kind_is_interface(kind) || kind == TYPE_OPENED) {
        add_base(search, kind == TYPE_OPENED ? ir_operand(pool, type, 0) : type, 0);
    } else if (kind == TYPE_ASSOCIATED) {
        add_bases_of(search, type, 0);
        for (Id outer = type; ir_kind(pool, outer) == TYPE_ASSOCIATED;
             outer = symbols_conformer(symbols, outer))
            add_constraints(search,
                            symbols_associated_constraints(symbols, outer, search->environment));
    } else if (kind == TYPE_PACK_QUERY) {
        add_query_facets(search);
    } else if (ir_kind_is_declared_type(kind)) {
        is_concrete = true;
        add_facet(search, type, 0);
        add_bases_of(search, type, type);
    }
    add_constraints(search, search->environment);
    for (bool is_growing = kind != TYPE_ERROR; is_growing;) {
        if (is_concrete)
            add_extensions(search, ir_operand(pool, type, 0));
        is_growing = add_extensions(search, symbols_summary(symbols));
    }
}

// Members of the type and its extensions hide the requirements that they satisfy.
static Id interfaces_last(Symbols *symbols, Ids facets)
{
    Pool *pool = symbols->pool;
    ArenaMark mark = arena_mark(&pool->scratch);
    WordVec sorted = {0};
    for (int is_interface = 0; is_interface <= 1; is_interface++) {
        IR_FOR_EACH (facet, facets) {
            const Decl *container = ir_decl_of(pool, ir_operand(pool, facet, 0));
            if ((container->kind == DECL_INTERFACE) == is_interface)
                VEC_PUSH(&pool->scratch, &sorted, facet);
        }
    }
    Id list = ir_intern(pool, NODE_LIST, 0, IDS_OF(sorted));
    arena_release(&pool->scratch, mark);
    return list;
}

Ids symbols_facets(Symbols *symbols, Id type, Id environment)
{
    Pool *pool = symbols->pool;
    if (!ir_has(pool, type, NODE_HAS_PARAMETER))
        environment = 0;
    Id list = map_get(&symbols->facets, map_pair(type, environment));
    if (list)
        return ir_items(pool, list);
    list = ir_is_builtin(pool, type) ? symbols_stored_facets(symbols, type) : 0;
    if (list) {
        map_put(&pool->arena, &symbols->facets, map_pair(type, environment), list);
        return ir_items(pool, list);
    }
    for (FacetSearch *search = symbols->searches; search; search = search->outer) {
        if (search->type == type && search->environment == environment) {
            symbols->incomplete_count += search != symbols->searches;
            return IDS_OF(search->facets);
        }
    }
    // What rests on an unfinished search is kept only until that search has found something more.
    FacetSearch *outermost = symbols->searches;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    list = outermost ? map_get(&outermost->provisional, map_pair(type, environment)) : 0;
    if (list) {
        symbols->incomplete_count++;
        return ir_items(pool, list);
    }
    uint32_t incomplete_count = symbols->incomplete_count;
    FacetSearch search = {symbols, type, environment, .outer = symbols->searches};
    symbols->searches = &search;
    ir_descend(pool, (Location){0});
    gather(&search);
    ir_ascend(pool);
    symbols->searches = search.outer;
    list = interfaces_last(symbols, IDS_OF(search.facets));
    if (incomplete_count == symbols->incomplete_count)
        map_put(&pool->arena, &symbols->facets, map_pair(type, environment), list);
    else if (outermost)
        map_put(&pool->arena, &outermost->provisional, map_pair(type, environment), list);
    return ir_items(pool, list);
}

Id symbols_facet_interface(Symbols *symbols, Id facet)
{
    Pool *pool = symbols->pool;
    Ids container = ir_items(pool, ir_operand(pool, facet, 0));
    if (!ir_is_decl(pool, container.items[0], DECL_INTERFACE))
        return 0;
    return ir_intern(pool, TYPE_INTERFACE, 0, (Ids){container.items, container.count - 1});
}
