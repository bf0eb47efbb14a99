// Decides which extensions apply to a type. A library may have hundreds for all types, so a long
// list is indexed by what each asks of the type.
#include "symbols/facet_search.h"

enum { MAX_KEYED_OPERANDS = 32, NO_KEY = 1 };

struct ExtensionIndex {
    Map lasts;                    // by key: 1 + the position of the last extension that has it
    uint32_t *earlier;            // by position: the same for the one before
    uint32_t conforming_operands; // a bit for each that some key asks an interface of
};

// Whether only types of the same declaration can match it.
static bool is_rigid(const Node *pattern)
{
    return ir_kind_is_declared_type(pattern->kind) && pattern->kind != TYPE_ASSOCIATED;
}

// Whether the arguments of `type` have the shapes that those of `pattern` ask for.
static bool may_match(const Pool *pool, const Node *pattern, const Node *type)
{
    for (uint32_t i = 1; i < pattern->count && i < type->count; i++) {
        const Node *wanted = ir_node(pool, pattern->operands[i]);
        const Node *found = ir_node(pool, type->operands[i]);
        if ((wanted->flags | found->flags) & NODE_HAS_LATE_VALUE || wanted == found)
            continue;
        if (!(wanted->flags & NODE_HAS_PARAMETER) ||
            (is_rigid(wanted) &&
             (wanted->kind != found->kind || wanted->operands[0] != found->operands[0])))
            return false;
    }
    return true;
}

static Ids known_facets(FacetSearch *search, Id type)
{
    return type == search->type ? IDS_OF(search->facets)
                                : symbols_facets(search->symbols, type, search->environment);
}

static bool may_conform(FacetSearch *search, Id type, Id interface)
{
    const Pool *pool = search->symbols->pool;
    const Node *wanted = ir_node(pool, interface);
    if (symbols_is_pack(pool, type))
        return true;
    IR_FOR_EACH (facet, known_facets(search, type)) {
        const Node *container = ir_node(pool, ir_operand(pool, facet, 0));
        if (container->operands[0] == wanted->operands[0] && may_match(pool, wanted, container))
            return true;
    }
    return false;
}

static Ids constraints_of(Symbols *symbols, Id extension)
{
    return ir_items(symbols->pool, symbols_decl(symbols, extension, PART_CONSTRAINTS)->constraints);
}

// The interface, if the constraint is that a generic parameter conforms to one; else 0.
static Id plain_interface(const Pool *pool, Id listed)
{
    const Node *constraint = ir_node(pool, listed);
    bool is_plain = constraint->aux == CONSTRAINT_CONFORMS &&
                    ir_kind(pool, constraint->operands[0]) == TYPE_PARAMETER &&
                    ir_kind(pool, constraint->operands[1]) == TYPE_INTERFACE;
    return is_plain ? constraint->operands[1] : 0;
}

// Tests the plain conformances of the bound parameters, before anything that needs other searches.
static bool may_meet_constraints(FacetSearch *search, Id extension, Ids arguments)
{
    const Pool *pool = search->symbols->pool;
    IR_FOR_EACH (constraint, constraints_of(search->symbols, extension)) {
        Id interface = plain_interface(pool, constraint);
        Id type =
            interface ? arguments.items[ir_node(pool, ir_operand(pool, constraint, 0))->aux] : 0;
        if (type && !may_conform(search, type, interface))
            return false;
    }
    return true;
}

static Id apply_extension(FacetSearch *search, Id extension)
{
    Symbols *symbols = search->symbols;
    Pool *pool = symbols->pool;
    const Decl *decl = symbols_decl(symbols, extension, PART_SIGNATURE);
    if (!decl->generic_count)
        return decl->type == search->type ? ir_reference(pool, extension, (Ids){0}) : 0;
    ArenaMark mark = arena_mark(&pool->scratch);
    Inference inference = {.arguments = ARENA_ARRAY(&pool->scratch, Id, decl->generic_count),
                           .count = decl->generic_count};
    Ids arguments = {inference.arguments, inference.count};
    bool matches = symbols_unify(symbols, &inference, decl->type, search->type);
    matches = matches && may_meet_constraints(search, extension, arguments);
    if (matches && ids_contain(arguments, 0))
        symbols_infer_from_constraints(symbols, &inference, extension, search->environment);
    IR_FOR_EACH (parameter, ir_items(pool, matches ? decl->generics : 0)) {
        Id *argument = &inference.arguments[ir_decl(pool, parameter)->index];
        *argument = *argument ? *argument : symbols_decl(symbols, parameter, PART_VALUE)->value;
    }
    Id reference =
        matches && !ids_contain(arguments, 0) ? ir_reference(pool, extension, arguments) : 0;
    arena_release(&pool->scratch, mark);
    if (!reference || symbols_substitute(symbols, decl->type, reference) != search->type)
        return 0;
    return symbols_broken_constraint(symbols, reference, search->environment) ? 0 : reference;
}

// An extension's key is one thing that it asks of a type: a node or a declaration, paired with the
// operand that must be or have it. Operand 0 is the type itself.
static uint64_t key_of(Symbols *symbols, Id extension, ExtensionIndex *index)
{
    const Pool *pool = symbols->pool;
    Id pattern = symbols_decl(symbols, extension, PART_SIGNATURE)->type;
    Ids parts = ir_kind(pool, pattern) == TYPE_PARAMETER ? IDS(pattern) : ir_items(pool, pattern);
    parts.count = parts.count < MAX_KEYED_OPERANDS ? parts.count : MAX_KEYED_OPERANDS;
    uint64_t key = 0;
    for (uint32_t i = 1; i < parts.count; i++) {
        const Node *part = ir_node(pool, parts.items[i]);
        if (part->flags & NODE_HAS_LATE_VALUE)
            continue;
        if (!(part->flags & NODE_HAS_PARAMETER))
            return map_pair(parts.items[i], i);
        if (is_rigid(part))
            key = map_pair(part->operands[0], i);
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        if (ir_kind(pool, parts.items[i]) != TYPE_PARAMETER)
            continue;
        IR_FOR_EACH (constraint, constraints_of(symbols, extension)) {
            Id interface = plain_interface(pool, constraint);
            if (interface && ir_operand(pool, constraint, 0) == parts.items[i]) {
                index->conforming_operands |= 1u << i;
                return map_pair(ir_operand(pool, interface, 0), i);
            }
        }
    }
    return key;
}

// Null while one of the extensions is still being checked.
static const ExtensionIndex *index_of(Symbols *symbols, Ids extensions)
{
    Pool *pool = symbols->pool;
    Id list = ir_id_of_items(pool, extensions);
    uint32_t number = map_get(&symbols->extension_index_numbers, list);
    if (number)
        return symbols->extension_indexes.items[number - 1];
    uint32_t incomplete_count = symbols->incomplete_count;
    ExtensionIndex index = {0};
    IR_FOR_EACH (extension, extensions)
        key_of(symbols, extension, &index);
    if (incomplete_count != symbols->incomplete_count)
        return NULL;
    index.earlier = ARENA_ARRAY(&pool->arena, uint32_t, extensions.count);
    for (uint32_t i = 0; i < extensions.count; i++) {
        uint64_t key = key_of(symbols, extensions.items[i], &index);
        uint32_t *last = map_place(&pool->arena, &index.lasts, key ? key : NO_KEY);
        index.earlier[i] = *last;
        *last = i + 1;
    }
    VEC_PUSH(&pool->arena, &symbols->extension_indexes,
             arena_copy(&pool->arena, &index, sizeof index));
    map_put(&pool->arena, &symbols->extension_index_numbers, list,
            symbols->extension_indexes.count);
    return VEC_LAST(&symbols->extension_indexes);
}

static void admit(ExtensionWalk *walk, uint64_t key)
{
    const ExtensionIndex *index = walk->index;
    for (uint32_t at = map_get(&index->lasts, key); at; at = index->earlier[at - 1])
        walk->admitted[(at - 1) / 64] |= 1ull << (at - 1) % 64;
}

static void admit_for_facets(const Pool *pool, ExtensionWalk *walk, Ids facets, uint32_t operand)
{
    IR_FOR_EACH (facet, facets)
        admit(walk, map_pair(ir_operand(pool, ir_operand(pool, facet, 0), 0), operand));
}

ExtensionWalk facets_walk_extensions(FacetSearch *search, Id owner)
{
    enum { FEW = 12 };
    Symbols *symbols = search->symbols;
    Pool *pool = symbols->pool;
    ExtensionWalk walk = {symbols_find(symbols, owner, symbols_extensions_key(symbols))};
    if (walk.extensions.count <= FEW || symbols_is_pack(pool, search->type))
        return walk;
    bool is_for_all = owner == symbols_summary(symbols);
    Ids parts = is_for_all ? (Ids){0} : ir_items(pool, search->type);
    IR_FOR_EACH (part, parts) {
        if (ir_has(pool, part, NODE_HAS_LATE_VALUE) || symbols_is_pack(pool, part))
            return walk;
    }
    walk.index = index_of(symbols, walk.extensions);
    if (!walk.index)
        return walk;
    walk.admitted = ARENA_ARRAY(&pool->arena, uint64_t, walk.extensions.count / 64 + 1);
    admit(&walk, NO_KEY);
    for (uint32_t i = 1; i < parts.count && i < MAX_KEYED_OPERANDS; i++) {
        admit(&walk, map_pair(parts.items[i], i));
        if (ir_kind_is_declared_type(ir_kind(pool, parts.items[i])))
            admit(&walk, map_pair(ir_operand(pool, parts.items[i], 0), i));
        if (walk.index->conforming_operands >> i & 1)
            admit_for_facets(pool, &walk, known_facets(search, parts.items[i]), i);
    }
    return walk;
}

// The first position from there on whose extension is admitted, or one past the end.
static uint32_t next_admitted(const ExtensionWalk *walk, uint32_t at)
{
    for (; walk->index && at < walk->extensions.count; at = (at | 63) + 1) {
        uint64_t rest = walk->admitted[at / 64] >> at % 64;
        if (rest)
            return at + (uint32_t)__builtin_ctzll(rest);
    }
    return at;
}

Id facets_next_extension(FacetSearch *search, ExtensionWalk *walk)
{
    Symbols *symbols = search->symbols;
    const Pool *pool = symbols->pool;
    if (walk->index && walk->index->conforming_operands & 1)
        admit_for_facets(pool, walk, ids_from(IDS_OF(search->facets), walk->facet_count), 0);
    walk->facet_count = search->facets.count;
    while ((walk->position = next_admitted(walk, walk->position)) < walk->extensions.count) {
        Id extension = walk->extensions.items[walk->position++];
        if (map_get(&search->containers, extension))
            continue;
        const Node *pattern = ir_node(pool, symbols_decl(symbols, extension, PART_SIGNATURE)->type);
        if (pattern->kind != TYPE_PARAMETER &&
            !may_match(pool, pattern, ir_node(pool, search->type)))
            continue;
        Id reference = apply_extension(search, extension);
        if (reference)
            return reference;
    }
    return 0;
}
