// Decides conformances, and finds what satisfies a requirement.
#include "ir/print.h"
#include "symbols/derivatives.h"

#include <string.h>

static bool is_abstract(const Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    return ir_has(pool, type, NODE_HAS_PARAMETER) &&
           (kind == TYPE_ASSOCIATED || !ir_kind_is_declared_type(kind));
}

// Skips to the first facet of a declaration. A long list is indexed in the memo of facets.
static Ids facets_from(Symbols *symbols, Ids facets, Id decl)
{
    enum { FEW_FACETS = 48 };
    Pool *pool = symbols->pool;
    if (facets.count <= FEW_FACETS || symbols->searches)
        return facets;
    Id list = ir_id_of_items(pool, facets);
    if (!map_get(&symbols->facets, map_pair(list, list))) {
        for (uint32_t i = facets.count; i--;)
            map_put(&pool->arena, &symbols->facets,
                    map_pair(list, ir_operand(pool, ir_operand(pool, facets.items[i], 0), 0)),
                    i + 1);
        map_put(&pool->arena, &symbols->facets, map_pair(list, list), 1);
    }
    uint32_t number = map_get(&symbols->facets, map_pair(list, decl));
    return ids_from(facets, number ? number - 1 : facets.count);
}

// The facet of a type whose container is, or stands for, `super`.
static Id find_facet(Symbols *symbols, Id type, Id super, Id environment)
{
    Pool *pool = symbols->pool;
    Ids wanted = ir_items(pool, super);
    IR_FOR_EACH (
        facet, facets_from(symbols, symbols_facets(symbols, type, environment), wanted.items[0])) {
        Ids container = ir_items(pool, ir_operand(pool, facet, 0));
        if (container.items[0] == wanted.items[0] &&
            memcmp(container.items, wanted.items, wanted.count * sizeof(Id)) == 0)
            return facet;
    }
    return 0;
}

Id symbols_nearly_promised(Symbols *symbols, Id type, Id interface_decl, Id environment)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (listed, ir_items(pool, environment)) {
        const Node *constraint = ir_node(pool, listed);
        Id promised = constraint->operands[1];
        if (constraint->aux != CONSTRAINT_CONFORMS || constraint->operands[0] != type ||
            ir_kind(pool, promised) != TYPE_INTERFACE)
            continue;
        if (ir_operand(pool, promised, 0) == interface_decl)
            return ir_arguments(pool, promised).count ? 0 : promised;
        IR_FOR_EACH (base, ir_items(pool, symbols_decl_of(symbols, promised, PART_BASES)->bases)) {
            if (ir_kind(pool, base) == TYPE_INTERFACE &&
                ir_operand(pool, base, 0) == interface_decl)
                return ir_arguments(pool, base).count ? 0 : base;
        }
    }
    return 0;
}

bool symbols_is_subtype(Symbols *symbols, Id type, Id super, Id environment)
{
    Pool *pool = symbols->pool;
    if (type == super || ir_has(pool, type, NODE_HAS_ERROR) || ir_has(pool, super, NODE_HAS_ERROR))
        return true;
    if (ir_kind(pool, type) == TYPE_PACK_QUERY && ir_node(pool, type)->aux == PACK_REPEAT)
        return symbols_is_subtype(symbols, ir_operand(pool, type, 1), super, environment);
    if (ir_kind(pool, type) == TYPE_EXPAND)
        return symbols_is_subtype(symbols, ir_operand(pool, type, 0), super, environment);
    if (ir_kind(pool, type) == TYPE_PACK) {
        IR_FOR_EACH (item, ir_items(pool, type)) {
            if (!symbols_is_subtype(symbols, item, super, environment))
                return false;
        }
        return true;
    }
    if (ir_kind(pool, super) == TYPE_INTERFACE && ir_kind(pool, type) == TYPE_PARAMETER &&
        symbols_nearly_promised(symbols, type, ir_operand(pool, super, 0), environment))
        return true;
    if (ir_kind(pool, super) != TYPE_CONJUNCTION)
        return ir_kind_is_declared_type(ir_kind(pool, super)) &&
               find_facet(symbols, type, super, environment);
    IR_FOR_EACH (part, ir_items(pool, super)) {
        if (!symbols_is_subtype(symbols, type, part, environment))
            return false;
    }
    return true;
}

// The other side of an equality that has the type on one side, or 0.
static Id apply_equalities(Symbols *symbols, Id type, Id constraints)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (listed, ir_items(pool, constraints)) {
        if (ir_node(pool, listed)->aux != CONSTRAINT_EQUALS)
            continue;
        Ids sides = ir_items(pool, listed);
        bool is_reversed = !is_abstract(pool, sides.items[0]);
        if (sides.items[is_reversed] == symbols_pack_of(pool, type))
            return sides.items[!is_reversed];
    }
    return 0;
}

Id symbols_canonical(Symbols *symbols, Id type, Id environment)
{
    Pool *pool = symbols->pool;
    const Node *node = ir_node(pool, type);
    if (!(node->flags & NODE_HAS_PARAMETER))
        return type;
    if (node->kind == TYPE_PACK_QUERY && node->aux == PACK_REPEAT)
        return symbols_canonical(symbols, node->operands[1], environment);
    Id equal = apply_equalities(symbols, type, environment);
    for (Id outer = type; !equal && ir_kind(pool, outer) == TYPE_ASSOCIATED;
         outer = symbols_conformer(symbols, outer))
        equal = apply_equalities(symbols, type,
                                 symbols_associated_constraints(symbols, outer, environment));
    if (equal || (!ir_kind_is_declared_type(node->kind) && node->kind != TYPE_PACK))
        return equal ? equal : type;
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *operands = arena_copy(&pool->scratch, node->operands, node->count * sizeof(Id));
    for (uint32_t i = 0; i < node->count; i++)
        operands[i] = symbols_canonical(symbols, operands[i], environment);
    type = symbols_resolve(symbols, ir_intern(pool, node->kind, 0, (Ids){operands, node->count}));
    arena_release(&pool->scratch, mark);
    return type;
}

Id symbols_conformer(Symbols *symbols, Id requirement)
{
    Id interface = symbols_interface_of(symbols, ir_operand(symbols->pool, requirement, 0));
    return interface ? ir_operand(symbols->pool, requirement,
                                  1 + ir_decl(symbols->pool, interface)->generic_count)
                     : 0;
}

static bool are_equal(Symbols *symbols, Id subject, Id other, Id environment)
{
    Pool *pool = symbols->pool;
    if (ir_kind(pool, subject) == TYPE_PACK && !symbols_is_pack(pool, other)) {
        IR_FOR_EACH (item, ir_items(pool, subject)) {
            if (!are_equal(symbols, item, other, environment))
                return false;
        }
        return true;
    }
    if (ir_kind(pool, subject) == TYPE_EXPAND && !symbols_is_pack(pool, other))
        subject = ir_operand(pool, subject, 0);
    return subject == other || ir_has(pool, subject, NODE_HAS_ERROR) ||
           symbols_canonical(symbols, subject, environment) ==
               symbols_canonical(symbols, other, environment);
}

Id symbols_broken_constraint(Symbols *symbols, Id reference, Id environment)
{
    Pool *pool = symbols->pool;
    Id constraints = symbols_decl_of(symbols, reference, PART_CONSTRAINTS)->constraints;
    IR_FOR_EACH (listed, ir_items(pool, constraints)) {
        Id constraint = symbols_substitute(symbols, listed, reference);
        Id subject = ir_operand(pool, constraint, 0);
        Id other = ir_operand(pool, constraint, 1);
        ConstraintKind kind = ir_node(pool, constraint)->aux;
        if (kind == CONSTRAINT_CONFORMS &&
            !symbols_is_subtype(symbols, subject, other, environment))
            return constraint;
        if (kind == CONSTRAINT_EQUALS && !are_equal(symbols, subject, other, environment))
            return constraint;
    }
    return 0;
}

void symbols_infer_from_constraints(Symbols *symbols, Inference *inference, Id decl, Id environment)
{
    Pool *pool = symbols->pool;
    Ids arguments = {inference->arguments, inference->count};
    IR_FOR_EACH (constraint,
                 ir_items(pool, symbols_decl(symbols, decl, PART_CONSTRAINTS)->constraints)) {
        const Node *subject = ir_node(pool, ir_operand(pool, constraint, 0));
        if (subject->kind == TYPE_PARAMETER && !arguments.items[subject->aux])
            continue;
        Id partial = ir_intern_after(pool, NODE_REFERENCE, 0, decl, arguments);
        Id type = symbols_substitute(symbols, ir_operand(pool, constraint, 0), partial);
        Id pattern = ir_operand(pool, constraint, 1);
        if (ir_node(pool, constraint)->aux == CONSTRAINT_EQUALS)
            symbols_unify(symbols, inference, pattern, type);
        else if (ir_kind(pool, pattern) == TYPE_INTERFACE)
            symbols_unify_with_supertype(symbols, inference, pattern, type, environment);
    }
}

bool symbols_unify_with_supertype(Symbols *symbols, Inference *inference, Id pattern, Id type,
                                  Id environment)
{
    Pool *pool = symbols->pool;
    if (!ir_has(pool, pattern, NODE_HAS_PARAMETER))
        return true;
    IR_FOR_EACH (facet, symbols_facets(symbols, type, environment)) {
        Id container = ir_operand(pool, facet, 0);
        if (ir_operand(pool, container, 0) != ir_operand(pool, pattern, 0))
            continue;
        Id interface = symbols_facet_interface(symbols, facet);
        if (symbols_unify(symbols, inference, pattern, interface ? interface : container))
            return true;
    }
    return false;
}

Id symbols_interface_of(const Symbols *symbols, Id id)
{
    const Pool *pool = symbols->pool;
    const Decl *decl = ir_decl(pool, id);
    Id parent = decl->kind == DECL_ACCESSOR ? ir_decl(pool, decl->parent)->parent : decl->parent;
    bool can_be_required = decl->kind != DECL_ALIAS && decl->kind != DECL_STRUCT &&
                           !(decl->modifiers & MODIFIER_SYNTHESIZED);
    return can_be_required && ir_is_decl(pool, parent, DECL_INTERFACE) ? parent : 0;
}

static Id find_entry(Symbols *symbols, Id origin, Id interface, Id requirement)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (entry, symbols_members(symbols, ir_operand(pool, origin, 0), requirement)) {
        if (symbols_substitute(symbols, ir_operand(pool, entry, 0), origin) == interface)
            return ir_operand(pool, entry, 1);
    }
    return 0;
}

// Has the checker work out a witness of the module's own, for each way that the container conforms.
static void request_entry(Symbols *symbols, Id container, Id interface_decl, Id requirement)
{
    const Decl *decl = ir_decl(symbols->pool, container);
    if (decl->module >= FIRST_LOADED_MODULE || ir_is_builtin(symbols->pool, container))
        return;
    symbols->source.check_witness(symbols->source.context, container, interface_decl, requirement);
}

// Modules that cannot see each other may each conform a type to an interface, and code does not
// say which it means. `entry` is the interface, the requirement and the origin's witness.
static void check_no_rival(Symbols *symbols, Id type, Id origin, Ids entry)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (facet, symbols_facets(symbols, type, 0)) {
        Id container = ir_operand(pool, facet, 0);
        const Decl *decl = ir_decl_of(pool, container);
        if (decl->kind != DECL_EXTENSION || decl->module == MODULE_BUILTIN ||
            decl->module == ir_decl_of(pool, origin)->module)
            continue;
        Id rival = find_entry(symbols, container, entry.items[0], entry.items[1]);
        if (!rival || symbols_substitute(symbols, rival, container) == entry.items[2])
            continue;
        ir_error(pool, decl->location, E_REDECLARATION, "'%s' conforms to '%s' in two ways",
                 ir_describe(pool, type), ir_describe(pool, entry.items[0]));
        ir_note(pool, ir_decl_of(pool, origin)->location, "the other is here");
        ir_abandon(pool);
    }
}

static Id look_up_witness(Symbols *symbols, Id reference, Id interface_decl)
{
    Pool *pool = symbols->pool;
    Id requirement = ir_operand(pool, reference, 0);
    Ids arguments = ir_arguments(pool, reference);
    uint32_t this_index = ir_decl(pool, interface_decl)->generic_count;
    Id type = arguments.items[this_index];
    Id known = symbols_known_differential(symbols, reference);
    if (known)
        return known;
    if (!type || ir_kind(pool, type) == TYPE_ERROR)
        return reference;
    Id interface = ir_reference(pool, interface_decl, (Ids){arguments.items, this_index});
    Id facet = find_facet(symbols, type, interface, symbols->environment);
    Id origin = facet ? ir_operand(pool, facet, 1) : 0;
    if (!origin || symbols_awaits_choice(symbols, origin))
        return reference;
    Id witness = find_entry(symbols, origin, interface, requirement);
    if (!witness) {
        request_entry(symbols, ir_operand(pool, origin, 0), interface_decl, requirement);
        witness = find_entry(symbols, origin, interface, requirement);
    }
    if (!witness) {
        symbols->incomplete_count++;
        return reference;
    }
    symbols->witness_count++;
    symbols->autodiff_witness_count +=
        interface_decl == symbols_builtin(symbols, WORD_IDifferentiable) ||
        interface_decl == symbols_builtin(symbols, WORD_IDifferentiablePtrType);
    witness = symbols_substitute(symbols, witness, origin);
    if (symbols->is_final_codegen_link)
        check_no_rival(symbols, type, origin, IDS(interface, requirement, witness));
    if (ir_kind(pool, witness) != NODE_REFERENCE)
        return witness;
    IR_FOR_EACH (own, ids_from(arguments, this_index + 1))
        witness = ir_list_append(pool, witness, own);
    witness = ir_intern(pool, NODE_REFERENCE, 0, ir_items(pool, witness));
    return witness == reference ? witness : symbols_resolve(symbols, witness);
}

Id symbols_resolve(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    NodeKind kind = ir_kind(pool, reference);
    Id interface = kind == NODE_REFERENCE || kind == TYPE_ASSOCIATED
                       ? symbols_interface_of(symbols, ir_operand(pool, reference, 0))
                       : 0;
    if (!interface)
        return reference;
    Id witness = map_get(&symbols->witnesses, reference);
    if (witness)
        return witness;
    uint32_t incomplete_count = symbols->incomplete_count;
    ir_descend(pool, ir_decl_of(pool, reference)->location);
    witness = look_up_witness(symbols, reference, interface);
    ir_ascend(pool);
    // Another environment may know more about a generic type.
    if (incomplete_count == symbols->incomplete_count &&
        (witness != reference || !ir_has(pool, reference, NODE_HAS_PARAMETER)))
        map_put(&pool->arena, &symbols->witnesses, reference, witness);
    return witness;
}
