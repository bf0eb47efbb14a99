// Decides which extensions apply to a type. A library may have hundreds that are tried on every
// type, so the cheapest tests come first.
#include "symbols/facet_search.h"

// Whether the arguments of `type` have the shapes that those of `pattern` ask for.
static bool may_match(const Pool *pool, const Node *pattern, const Node *type)
{
    for (uint32_t i = 1; i < pattern->count && i < type->count; i++) {
        const Node *wanted = ir_node(pool, pattern->operands[i]);
        const Node *found = ir_node(pool, type->operands[i]);
        if ((wanted->flags | found->flags) & NODE_HAS_LATE_VALUE || wanted == found)
            continue;
        if (!(wanted->flags & NODE_HAS_PARAMETER) ||
            (ir_kind_is_declared_type(wanted->kind) &&
             (wanted->kind != found->kind || wanted->operands[0] != found->operands[0])))
            return false;
    }
    return true;
}

typedef enum Fit { LACKS_INTERFACE, HAS_OTHER_ARGUMENTS, MAY_CONFORM } Fit;

static Fit fit_of(FacetSearch *search, Id type, Id interface)
{
    const Pool *pool = search->symbols->pool;
    const Node *wanted = ir_node(pool, interface);
    if (symbols_is_pack(pool, type))
        return MAY_CONFORM;
    Fit fit = LACKS_INTERFACE;
    IR_FOR_EACH (facet, type == search->type
                            ? IDS_OF(search->facets)
                            : symbols_facets(search->symbols, type, search->environment)) {
        const Node *container = ir_node(pool, ir_operand(pool, facet, 0));
        if (container->operands[0] != wanted->operands[0])
            continue;
        if (may_match(pool, wanted, container))
            return MAY_CONFORM;
        fit = HAS_OTHER_ARGUMENTS;
    }
    return fit;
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

static ExtensionGate find_gate(Symbols *symbols, Id extension, Id pattern)
{
    const Pool *pool = symbols->pool;
    uint32_t incomplete_count = symbols->incomplete_count;
    Ids constraints = constraints_of(symbols, extension);
    Ids parts = ir_kind(pool, pattern) == TYPE_PARAMETER ? IDS(pattern) : ir_items(pool, pattern);
    ExtensionGate gate = {0};
    for (uint32_t i = 0; i < parts.count && !gate.interface; i++) {
        IR_FOR_EACH (constraint, constraints) {
            Id interface = plain_interface(pool, constraint);
            if (interface && !gate.interface && ir_operand(pool, constraint, 0) == parts.items[i])
                gate = (ExtensionGate){interface, map_pair(ir_operand(pool, interface, 0), i)};
        }
    }
    if (incomplete_count == symbols->incomplete_count) {
        VEC_PUSH(&symbols->pool->arena, &symbols->gates, gate);
        map_put(&symbols->pool->arena, &symbols->gate_numbers, extension, symbols->gates.count);
    }
    return gate;
}

static Fit fit_of_gate(FacetSearch *search, ExtensionGate gate)
{
    Ids parts = ir_items(search->symbols->pool, search->type);
    uint32_t operand = (uint32_t)gate.question;
    if (!gate.interface || (operand && operand >= parts.count))
        return MAY_CONFORM;
    return fit_of(search, operand ? parts.items[operand] : search->type, gate.interface);
}

// Tests the plain conformances of the bound parameters, before anything that needs other searches.
static bool may_meet_constraints(FacetSearch *search, Id extension, Ids arguments)
{
    const Pool *pool = search->symbols->pool;
    IR_FOR_EACH (constraint, constraints_of(search->symbols, extension)) {
        Id interface = plain_interface(pool, constraint);
        Id type =
            interface ? arguments.items[ir_node(pool, ir_operand(pool, constraint, 0))->aux] : 0;
        if (type && fit_of(search, type, interface) != MAY_CONFORM)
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

Id facets_next_extension(FacetSearch *search, Ids *untried)
{
    Symbols *symbols = search->symbols;
    const Pool *pool = symbols->pool;
    // Extensions that ask the same mostly stand together.
    uint64_t refused = UINT64_MAX;
    for (uint32_t i = 0; i < untried->count; i++) {
        Id extension = untried->items[i];
        uint32_t number = map_get(&symbols->gate_numbers, extension);
        if (number && symbols->gates.items[number - 1].question == refused)
            continue;
        const Decl *decl = symbols_decl(symbols, extension, PART_SIGNATURE);
        const Node *pattern = ir_node(pool, decl->type);
        if ((pattern->kind != TYPE_PARAMETER &&
             !may_match(pool, pattern, ir_node(pool, search->type))) ||
            map_get(&search->containers, extension))
            continue;
        ExtensionGate gate = number                ? symbols->gates.items[number - 1]
                             : decl->generic_count ? find_gate(symbols, extension, decl->type)
                                                   : (ExtensionGate){0};
        Fit fit = fit_of_gate(search, gate);
        refused = fit == LACKS_INTERFACE ? gate.question : refused;
        Id reference = fit == MAY_CONFORM ? apply_extension(search, extension) : 0;
        if (reference) {
            *untried = ids_from(*untried, i + 1);
            return reference;
        }
    }
    return 0;
}
