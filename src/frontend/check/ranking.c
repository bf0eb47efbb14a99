// Decides which of two overloads that fit a call is the better.
#include "frontend/check/overloads.h"

// How many of the parameters have a type that is more than a bare generic parameter.
static int specificity(const Pool *pool, const Decl *decl)
{
    int count = 0;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        count += ir_kind(pool, ir_field(pool, parameter)->type) != TYPE_PARAMETER;
    return count;
}

static bool is_unconstrained(const Pool *pool, const Decl *decl, Id generic)
{
    return ir_is_decl(pool, generic, DECL_TYPE_PARAMETER) &&
           !symbols_mentions(pool, decl->constraints, generic);
}

// How many supertypes the constraints promise: more means a narrower overload.
static int constraint_weight(Scope *scope, const Decl *decl)
{
    int weight = 0;
    IR_FOR_EACH (constraint, ir_items(scope->pool, decl->constraints))
        weight +=
            1 +
            (int)symbols_facets(scope->symbols, ir_operand(scope->pool, constraint, 1), 0).count;
    return weight;
}

// What is in no extension wins, from however far. An extension of one type is more specific than
// one of a generic type, or of any type.
static int extension_generality(Scope *scope, const Decl *member)
{
    if (!ir_is_decl(scope->pool, member->parent, DECL_EXTENSION))
        return -2;
    const Decl *extension = ir_decl(scope->pool, member->parent);
    if (!extension->generics)
        return -1;
    return ir_kind(scope->pool, extension->type) == TYPE_PARAMETER ? INT32_MAX
                                                                   : (int)extension->generic_count;
}

static void add_interfaces(Scope *scope, Id type, WordVec *decls, Map *seen)
{
    const Pool *pool = scope->pool;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_CONJUNCTION || kind == NODE_LIST) {
        IR_FOR_EACH (part, ir_items(pool, type))
            add_interfaces(scope, part, decls, seen);
    } else if (kind == TYPE_INTERFACE && !map_get(seen, type)) {
        map_put(scope->arena, seen, type, 1);
        VEC_PUSH(scope->arena, decls, ir_operand(pool, type, 0));
    }
}

static bool is_of_base(Scope *scope, Id type, Id facet)
{
    Id base = check_base_struct(scope, type);
    IR_FOR_EACH (inherited,
                 base ? symbols_facets(scope->symbols, base, scope->environment) : (Ids){0}) {
        if (ir_operand(scope->pool, inherited, 0) == ir_operand(scope->pool, facet, 0))
            return true;
    }
    return false;
}

// Such as `__BuiltinIntegerType` and `__EnumType`.
static bool is_marker(const Pool *pool, Id interface_decl)
{
    return ir_chars(pool, ir_decl(pool, interface_decl)->name)[0] == '_';
}

// How many interfaces lie between one that is declared for the type and this one. In slangc, a
// number conforms to each marker directly, and an enum to the builtin interfaces through its
// marker.
static unsigned conformance_depth(Scope *scope, Id type, Id interface_decl)
{
    Pool *pool = scope->pool;
    WordVec decls = {0};
    Map seen = {0};
    add_interfaces(scope, ir_kind(pool, type) == TYPE_OPENED ? ir_operand(pool, type, 0) : type,
                   &decls, &seen);
    if (ir_kind(pool, type) == TYPE_ASSOCIATED)
        add_interfaces(scope, ir_decl_of(pool, type)->bases, &decls, &seen);
    IR_FOR_EACH (constraint, ir_items(pool, scope->environment)) {
        if (ir_operand(pool, constraint, 0) == type)
            add_interfaces(scope, ir_operand(pool, constraint, 1), &decls, &seen);
    }
    IR_FOR_EACH (facet, symbols_facets(scope->symbols, type, scope->environment)) {
        const Decl *container = ir_decl_of(pool, ir_operand(pool, facet, 0));
        if (container->kind != DECL_INTERFACE && !is_of_base(scope, type, facet))
            add_interfaces(scope, container->bases, &decls, &seen);
        else if (container->kind == DECL_INTERFACE && ir_kind_is_scalar(ir_kind(pool, type)) &&
                 is_marker(pool, ir_operand(pool, ir_operand(pool, facet, 0), 0)))
            add_interfaces(scope, symbols_facet_interface(scope->symbols, facet), &decls, &seen);
    }
    for (uint32_t at = 0, depth = 0; at < decls.count; depth++) {
        for (uint32_t end = decls.count; at < end; at++) {
            if (decls.items[at] == interface_decl)
                return depth + (ir_kind(pool, type) == TYPE_ENUM &&
                                ir_is_builtin(pool, interface_decl) &&
                                !is_marker(pool, interface_decl));
            add_interfaces(scope, symbols_decl(scope->symbols, decls.items[at], PART_BASES)->bases,
                           &decls, &seen);
        }
    }
    // slangc does not pass a conformance on to a struct's heirs.
    return check_base_struct(scope, type) ? COST_LENIENT / COST_INHERITED_CONFORMANCE : 0;
}

// What slangc adds for the generic arguments themselves.
static unsigned generic_cost(Scope *scope, const Match *match)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, match->reference);
    unsigned cost = match->widening_cost;
    IR_FOR_EACH (generic, ir_items(pool, decl->generics))
        cost += is_unconstrained(pool, decl, generic) ? COST_UNCONSTRAINED_TYPE : 0;
    IR_FOR_EACH (listed, ir_items(pool, decl->generics ? decl->constraints : 0)) {
        Id constraint = symbols_substitute(scope->symbols, listed, match->reference);
        WordVec interfaces = {0};
        if (ir_node(pool, constraint)->aux == CONSTRAINT_CONFORMS)
            add_interfaces(scope, ir_operand(pool, constraint, 1), &interfaces, &(Map){0});
        VEC_FOR_EACH (interface, &interfaces)
            cost += COST_INHERITED_CONFORMANCE *
                    conformance_depth(scope, ir_operand(pool, constraint, 0), *interface);
    }
    return cost;
}

// A requirement loses to a member. An extension of any type loses to both,
// unless it adds a conformance.
static int indirectness(Scope *scope, const Match *match)
{
    const Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, match->reference);
    if (symbols_interface_of(scope->symbols, ir_operand(pool, match->reference, 0)))
        return 1;
    if (decl->module == MODULE_BUILTIN || extension_generality(scope, decl) != INT32_MAX ||
        ir_decl(pool, decl->parent)->bases)
        return 0;
    return 2;
}

// What decides between two overloads, in order.
typedef enum Preference {
    PREFER_CHEAP,
    PREFER_DIRECT,
    PREFER_HIGH_RANK,

    PREFER_NOT_GENERIC,
    PREFER_NO_EXTENSION,
    PREFER_NEAR,
    PREFER_SPECIFIC,
    PREFER_CONSTRAINED,
    PREFER_FEW_PARAMETERS,
    PREFER_USUAL_TYPES,
    PREFER_DEFINED,
    PREFERENCE_COUNT,
} Preference;

// Less is better.
static int64_t preference(Scope *scope, const Match *match, Preference which)
{
    Pool *pool = scope->pool;
    Id id = ir_operand(pool, match->reference, 0);
    const Decl *decl = ir_decl(pool, id);
    int64_t generic_count = ir_items(pool, decl->generics).count;
    bool is_builtin = decl->module == MODULE_BUILTIN;
    switch (which) {
    case PREFER_CHEAP:
        return (match->cost + generic_cost(scope, match)) / COST_UNIT;
    case PREFER_DIRECT:
        return indirectness(scope, match);
    case PREFER_HIGH_RANK:
        return -ir_attribute_integer(pool, symbols_attribute(scope->symbols, id, WORD_OverloadRank),
                                     0, 0);
    case PREFER_NOT_GENERIC:
        return generic_count != 0;

    case PREFER_NO_EXTENSION:
        return extension_generality(scope, decl);
    case PREFER_NEAR:
        return match->candidate->distance;
    case PREFER_SPECIFIC:
        // In slangc, fewer generic parameters win. The builtin library does not rely on that.
        return generic_count ? (is_builtin ? 0 : generic_count << 16) - specificity(pool, decl) : 0;
    case PREFER_CONSTRAINED:
        return generic_count * 1000 - constraint_weight(scope, decl);
    case PREFER_FEW_PARAMETERS:
        return is_builtin || generic_count ? ir_items(pool, decl->parameters).count : 0;
    case PREFER_USUAL_TYPES:
        return match->cost;
    default:
        return !(decl->modifiers & MODIFIER_HAS_BODY);
    }
}

// Many builtins are in extensions that are members in slangc, so that must not count against them.
static bool extends_only_here(const Pool *pool, const Match *match, const Match *other)
{
    const Decl *decl = ir_decl_of(pool, match->reference);
    return decl->module == MODULE_BUILTIN && ir_is_decl(pool, decl->parent, DECL_EXTENSION) &&
           !ir_is_decl(pool, ir_decl_of(pool, other->reference)->parent, DECL_EXTENSION);
}

// Between two members of which one is generic, slangc looks only at where they are declared: the
// more specific container wins, and within one, the later member.
static int64_t compare_generic_members(Scope *scope, const Match *first, const Match *second)
{
    const Pool *pool = scope->pool;
    const Decl *one = ir_decl_of(pool, first->reference);
    const Decl *other = ir_decl_of(pool, second->reference);
    if ((!one->generics && !other->generics) || !pool->builtins || one->module == MODULE_BUILTIN ||
        other->module == MODULE_BUILTIN || ir_kind(pool, one->parent) != NODE_DECL ||
        ir_kind(pool, other->parent) != NODE_DECL ||
        check_are_peers(scope, first->reference, second->reference))
        return 0;
    if (one->parent == other->parent)
        return (int64_t)other->origin - one->origin;
    int64_t difference =
        (int64_t)extension_generality(scope, one) - extension_generality(scope, other);
    return difference ? difference
                      : (int64_t)first->candidate->distance - second->candidate->distance;
}

// An inherited method is only as near as its struct is, so a function beside that struct is nearer.
static bool hides_inherited(const Scope *scope, const Match *function, const Match *method)
{
    const Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, function->reference);
    Id base = ir_decl_of(pool, method->reference)->parent;
    if (decl->module != MODULE_OWN || ir_kind(pool, decl->parent) != NODE_NAMESPACE ||
        !ir_is_decl(pool, base, DECL_STRUCT))
        return false;
    Id self = 0;
    for (Id owner = scope->owner; owner && owner != base; owner = ir_parent(pool, owner)) {
        self = ir_is_decl(pool, owner, DECL_STRUCT) ? owner : self;
        if (owner == decl->parent || owner == ir_parent(pool, base))
            return self && owner == decl->parent;
    }
    return false;
}

int64_t overloads_compare(Scope *scope, const Match *first, const Match *second)
{
    const Pool *pool = scope->pool;
    // Among builtins, whose signatures are not slangc's, conversions alone count, and in full.
    bool are_builtin = ir_decl_of(pool, first->reference)->module == MODULE_BUILTIN &&
                       ir_decl_of(pool, second->reference)->module == MODULE_BUILTIN;
    int64_t difference = are_builtin ? (int64_t)first->cost - second->cost
                                     : preference(scope, first, PREFER_CHEAP) -
                                           preference(scope, second, PREFER_CHEAP);
    for (Preference which = PREFER_DIRECT; which < PREFERENCE_COUNT && !difference; which++) {
        if (which == PREFER_HIGH_RANK &&
            (difference = compare_generic_members(scope, first, second)))
            break;
        if (which == PREFER_NEAR && (difference = hides_inherited(scope, second, first) -
                                                  hides_inherited(scope, first, second)))
            break;
        if (which == PREFER_NO_EXTENSION &&
            (extends_only_here(pool, first, second) || extends_only_here(pool, second, first)))
            continue;
        if (which != PREFER_NEAR || !check_are_peers(scope, first->reference, second->reference))
            difference = preference(scope, first, which) - preference(scope, second, which);
    }
    return difference;
}
