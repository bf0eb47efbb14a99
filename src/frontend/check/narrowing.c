// Keeps lookups short where one name has very many overloads, or one type very many facets.
#include "frontend/check/checker.h"

#include <stdlib.h>

enum { FEW = 16, MAX_SORTED_POSITION = 8 };

static Id decl_of(const Pool *pool, Id function)
{
    return ir_kind(pool, function) == NODE_DECL ? function : ir_operand(pool, function, 0);
}

// The declaration of an interface that a generic parameter must conform to, if only one argument
// decides that parameter. Otherwise 0.
static Id required_interface(const Pool *pool, Id function, Id type)
{
    const Decl *decl = ir_decl(pool, function);
    uint32_t use_count = 0;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        use_count += symbols_mentions(pool, ir_field(pool, parameter)->type, type);
    if (use_count != 1 || ir_decl_of(pool, type)->parent != function)
        return 0;
    IR_FOR_EACH (constraint, ir_items(pool, decl->constraints)) {
        Id interface = ir_operand(pool, constraint, 1);
        if (ir_node(pool, constraint)->aux == CONSTRAINT_CONFORMS &&
            ir_operand(pool, constraint, 0) == type && ir_kind(pool, interface) == TYPE_INTERFACE &&
            ir_decl_of(pool, interface)->module != MODULE_BUILTIN)
            return ir_operand(pool, interface, 0);
    }
    return 0;
}

// The struct or enum that a function's argument must be or derive from, or only its declaration if
// the parameter's type is generic; or the declaration of an interface that it must conform to. 0 if
// others may do.
static Id required_type(Scope *scope, Id function, uint32_t position)
{
    Pool *pool = scope->pool;
    function = decl_of(pool, function);
    if (!ir_is_decl(pool, function, DECL_FUNCTION) && !ir_is_decl(pool, function, DECL_CONSTRUCTOR))
        return 0;
    Ids parameters =
        ir_items(pool, symbols_decl(scope->symbols, function, PART_SIGNATURE)->parameters);
    Id type = 0;
    for (uint32_t i = 0; i <= position; i++) {
        if (i == parameters.count ||
            symbols_is_pack(pool, ir_field(pool, parameters.items[i])->type))
            return 0;
        type = ir_field(pool, parameters.items[i])->type;
    }
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_PARAMETER)
        return required_interface(pool, function, type);
    if (kind == TYPE_INTERFACE && ir_decl_of(pool, type)->module != MODULE_BUILTIN)
        return ir_operand(pool, type, 0);
    if ((kind != TYPE_STRUCT && kind != TYPE_ENUM) || ir_has(pool, type, NODE_HAS_LATE_VALUE) ||
        ir_decl_of(pool, type)->module == MODULE_BUILTIN)
        return 0;
    Candidates constructors = {0};
    lookup_constructors(scope, type, (Exprs){0}, &constructors);
    VEC_FOR_EACH (constructor, &constructors) {
        if (symbols_attribute(scope->symbols, ir_operand(pool, constructor->reference, 0),
                              WORD___implicit_conversion))
            return 0;
    }
    return ir_has(pool, type, NODE_HAS_PARAMETER) ? ir_operand(pool, type, 0) : type;
}

static void add_bucket(Scope *scope, Id set, Id type, WordVec *narrowed)
{
    const Checker *checker = scope->checker;
    for (uint32_t at = map_get(&checker->buckets, map_pair(set, type)); at;
         at = checker->bucket_links.items[at - 1])
        VEC_PUSH(scope->arena, narrowed, checker->bucket_links.items[at - 2]);
}

static void add_to_bucket(Checker *checker, uint64_t key, uint32_t item)
{
    Arena *arena = &checker->pool->arena;
    VEC_PUSH(arena, &checker->bucket_links, item);
    VEC_PUSH(arena, &checker->bucket_links, map_get(&checker->buckets, key));
    map_put(arena, &checker->buckets, key, checker->bucket_links.count);
}

static int compare_positions(const void *first, const void *second)
{
    return (int)(*(const uint32_t *)first - *(const uint32_t *)second);
}

// The items at those positions, once each and in their order. It uses up `positions`.
static Ids pick_in_order(Ids all, WordVec *positions)
{
    if (positions->count > 1)
        qsort(positions->items, positions->count, sizeof(uint32_t), compare_positions);
    uint32_t count = 0;
    uint32_t last = UINT32_MAX;
    VEC_FOR_EACH (position, positions) {
        if (*position == last)
            continue;
        last = *position;
        positions->items[count++] = all.items[last];
    }
    return (Ids){positions->items, count};
}

// The argument that tells the most overloads apart.
static uint32_t best_position(Scope *scope, Ids all)
{
    uint32_t best = 0;
    uint32_t best_count = 0;
    for (uint32_t position = 0; position < MAX_SORTED_POSITION && best_count < all.count;
         position++) {
        Map seen = {0};
        IR_FOR_EACH (function, all) {
            Id type = required_type(scope, function, position);
            if (type)
                map_put(scope->arena, &seen, type, 1);
        }
        best = seen.count > best_count ? position : best;
        best_count = seen.count > best_count ? seen.count : best_count;
    }
    return best;
}

// The key of all overloads that need an interface.
static Id any_interface(const Pool *pool)
{
    return ir_name(pool, WORD_interface);
}

// Adds the overloads that need an interface which the type may conform to.
static void add_conformed(Scope *scope, Id set, Id type, WordVec *positions)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    if (!map_get(&scope->checker->buckets, map_pair(set, any_interface(pool))))
        return;
    uint32_t incomplete_count = symbols->incomplete_count;
    bool is_plain =
        ir_kind(pool, type) == TYPE_STRUCT && ir_decl_of(pool, type)->module != MODULE_BUILTIN;
    Ids facets = is_plain ? symbols_facets(symbols, type, scope->environment) : (Ids){0};
    if (!is_plain || incomplete_count != symbols->incomplete_count || symbols->searches) {
        add_bucket(scope, set, any_interface(pool), positions);
        return;
    }
    IR_FOR_EACH (facet, facets) {
        Id interface = symbols_facet_interface(symbols, facet);
        if (interface)
            add_bucket(scope, set, ir_operand(pool, interface, 0), positions);
    }
}

// Lists the overloads by the type that they need at one position, and returns that.
static uint32_t index_overloads(Scope *scope, Id set, Ids all)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    uint32_t known = map_get(&checker->buckets, map_pair(set, set));
    if (known)
        return known - 1;
    Scope plain = *scope;
    plain.arguments.count = 0;
    uint32_t position = best_position(&plain, all);
    for (uint32_t i = all.count; i--;) {
        Id type = required_type(&plain, all.items[i], position);
        add_to_bucket(checker, map_pair(set, type), i);
        if (ir_is_decl(pool, type, DECL_INTERFACE))
            add_to_bucket(checker, map_pair(set, any_interface(pool)), i);
    }
    map_put(&pool->arena, &checker->buckets, map_pair(set, set), position + 1);
    return position;
}

// A scalar, a vector, a matrix, or an array of them with a known size.
static bool is_made_of_numbers(const Pool *pool, Id type)
{
    for (; ir_kind(pool, type) == TYPE_ARRAY; type = ir_operand(pool, type, 1)) {
        if (ir_element_count(pool, type) < 0)
            return false;
    }
    return ir_kind_is_scalar(ir_scalar_kind(pool, type)) &&
           !ir_has(pool, type, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE);
}

// The list of a function's parameter types, if only arguments of just those types fit it at no
// cost, and nothing else can keep it from being called. Otherwise 0.
static Id exact_signature(Scope *scope, Id function)
{
    Pool *pool = scope->pool;
    function = decl_of(pool, function);
    if (!ir_is_decl(pool, function, DECL_FUNCTION) && !ir_is_decl(pool, function, DECL_CONSTRUCTOR))
        return 0;
    const Decl *decl = symbols_decl(scope->symbols, function, PART_SIGNATURE);
    if (decl->generic_count || scope->checker->unit.file_block_count)
        return 0;
    WordVec types = {0};
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        const IrField *field = ir_field(pool, parameter);
        if (field->initial || !is_made_of_numbers(pool, field->type))
            return 0;
        VEC_PUSH(scope->arena, &types, field->type);
    }
    return ir_list(pool, IDS_OF(types));
}

static bool can_call(Scope *scope, Id function)
{
    uint32_t module = ir_decl(scope->pool, function)->module;
    return (module < FIRST_LOADED_MODULE || map_get(&scope->checker->visible_modules, module)) &&
           check_is_visible(scope, function);
}

// Numbers convert to one another, so the overloads for them can be narrowed only where one fits
// exactly. The result is empty if none does.
static Ids exact_overloads(Scope *scope, Id set, Ids all)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    WordVec types = {0};
    VEC_FOR_EACH (argument, &scope->arguments) {
        if (!is_made_of_numbers(pool, (*argument)->type))
            return (Ids){0};
        VEC_PUSH(scope->arena, &types, (*argument)->type);
    }
    Id exact_set = ir_list(pool, IDS(set));
    if (!map_get(&checker->buckets, map_pair(exact_set, set))) {
        for (uint32_t i = all.count; i--;)
            add_to_bucket(checker, map_pair(exact_set, exact_signature(scope, all.items[i])), i);
        map_put(&pool->arena, &checker->buckets, map_pair(exact_set, set), 1);
    }
    WordVec narrowed = {0};
    add_bucket(scope, exact_set, ir_list(pool, IDS_OF(types)), &narrowed);
    bool can_call_one = false;
    VEC_FOR_EACH (position, &narrowed)
        can_call_one |= can_call(scope, decl_of(pool, all.items[*position]));
    if (!can_call_one)
        return (Ids){0};
    add_bucket(scope, exact_set, 0, &narrowed);
    return pick_in_order(all, &narrowed);
}

static bool is_all_builtin(const Pool *pool, Ids all)
{
    IR_FOR_EACH (function, all) {
        if (!ir_is_builtin(pool, decl_of(pool, function)))
            return false;
    }
    return true;
}

Ids narrow_overloads(Scope *scope, Ids all)
{
    Pool *pool = scope->pool;
    if (all.count <= FEW || !scope->arguments.count || !scope->checker->has_all_extensions ||
        is_all_builtin(pool, all))
        return all;
    Id set = ir_id_of_items(pool, all);
    Ids exact = exact_overloads(scope, set, all);
    if (exact.count)
        return exact;
    uint32_t position = index_overloads(scope, set, all);
    Id type = position < scope->arguments.count ? scope->arguments.items[position]->type : 0;
    if (!type || ir_has(pool, type, NODE_HAS_LATE_VALUE) ||
        (scope->environment && ir_has(pool, type, NODE_HAS_PARAMETER)) ||
        !ir_kind_is_declared_type(ir_kind(pool, type)) || ir_kind_is_opaque(ir_kind(pool, type)))
        return all;
    WordVec narrowed = {0};
    add_bucket(scope, set, 0, &narrowed);
    add_conformed(scope, set, type, &narrowed);
    for (; type; type = check_base_struct(scope, type)) {
        add_bucket(scope, set, type, &narrowed);
        add_bucket(scope, set, ir_operand(pool, type, 0), &narrowed);
    }
    // One that does not fit still lets the error name the function.
    return narrowed.count ? pick_in_order(all, &narrowed) : (Ids){all.items, 1};
}

static bool is_own_container(const Pool *pool, Id facet)
{
    DeclKind kind = ir_decl_of(pool, ir_operand(pool, facet, 0))->kind;
    return kind != DECL_EXTENSION && kind != DECL_INTERFACE;
}

// Lists the positions of the facets by their declarations; the type's own are under 0.
static Id index_facets(Scope *scope, Ids facets)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    Id set = ir_id_of_items(pool, facets);
    for (uint32_t i = map_get(&checker->buckets, map_pair(set, set)) ? 0 : facets.count; i--;) {
        Id decl = ir_operand(pool, ir_operand(pool, facets.items[i], 0), 0);
        uint64_t key = map_pair(set, is_own_container(pool, facets.items[i]) ? 0 : decl);
        add_to_bucket(checker, key, i);
    }
    map_put(&pool->arena, &checker->buckets, map_pair(set, set), 1);
    return set;
}

Ids narrow_containers(Scope *scope, Id type, Id name)
{
    Pool *pool = scope->pool;
    Ids added = symbols_added_members(scope->symbols, name);
    WordVec containers = {0};
    NodeKind kind = ir_kind(pool, type);
    bool is_this =
        kind == TYPE_PARAMETER && ir_word(pool, ir_decl_of(pool, type)->name) == WORD_This;
    if (!added.count &&
        (is_this || (kind >= TYPE_STRUCT && kind != TYPE_ASSOCIATED && kind != TYPE_INTERFACE))) {
        for (; type && !is_this; type = check_base_struct(scope, type))
            VEC_PUSH(scope->arena, &containers, type);
        return IDS_OF(containers);
    }
    Id promised =
        added.count == 1 && kind == TYPE_PARAMETER
            ? symbols_nearly_promised(scope->symbols, type, ir_decl(pool, added.items[0])->parent,
                                      scope->environment)
            : 0;
    if (promised) {
        VEC_PUSH(scope->arena, &containers,
                 ir_intern(pool, NODE_REFERENCE, 0, IDS(ir_operand(pool, promised, 0), type)));
        return IDS_OF(containers);
    }
    uint32_t incomplete_count = scope->symbols->incomplete_count;
    Ids facets = symbols_facets(scope->symbols, type, scope->environment);
    bool is_settled =
        incomplete_count == scope->symbols->incomplete_count && !scope->symbols->searches;
    if (!is_settled || facets.count <= 4 * FEW || facets.count <= added.count * 4) {
        IR_FOR_EACH (facet, facets)
            VEC_PUSH(scope->arena, &containers, ir_operand(pool, facet, 0));
        return IDS_OF(containers);
    }
    Id set = index_facets(scope, facets);
    WordVec positions = {0};
    add_bucket(scope, set, 0, &positions);
    IR_FOR_EACH (member, added)
        add_bucket(scope, set, ir_decl(pool, member)->parent, &positions);
    IR_FOR_EACH (facet, pick_in_order(facets, &positions))
        VEC_PUSH(scope->arena, &containers, ir_operand(pool, facet, 0));
    return IDS_OF(containers);
}
