// Chooses among overloads, and infers the generic arguments of each.
#include "frontend/check/overloads.h"
#include "frontend/check/checker.h"
#include "frontend/check/resolutions.h"
#include "frontend/dynamic/dynamic.h"

Expr *expr_overloads(Scope *scope, Candidates candidates, Location location)
{
    Expr *overloads = expr_with_id(scope, EXPR_OVERLOADS, 0, 0, location);
    overloads->candidates = candidates;
    return overloads;
}

// A mismatch here is reported as one of conversion, so the first binding stands.
static Id join_bindings(void *context, Id bound, Id other)
{
    Scope *scope = context;
    Id joined =
        ir_kind_is_type(ir_kind(scope->pool, bound)) ? check_join_types(scope, bound, other) : 0;
    return joined ? joined : bound;
}

static Id keep_binding(void *context, Id bound, Id other)
{
    Scope *scope = context;
    bool takes_integers = ir_kind_is_type(ir_kind(scope->pool, bound)) &&
                          check_number_class(scope, bound) >= NUMBER_ARITHMETIC &&
                          !ir_kind_is_integer(ir_scalar_kind(scope->pool, bound));
    return takes_integers ? bound : join_bindings(context, bound, other);
}

static void infer_from_argument(Scope *scope, Inference *inference, Id pattern, Id type)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    NodeKind wanted = ir_kind(pool, pattern);
    NodeKind found = ir_kind(pool, type);
    if (!type || !ir_has(pool, pattern, NODE_HAS_PARAMETER))
        return;
    if (ir_kind_is_shaped(wanted) && !ir_kind_is_shaped(found)) {
        symbols_unify(symbols, inference, ir_scalar_of(pool, pattern), type);
    } else if (wanted >= TYPE_VECTOR && wanted <= TYPE_ARRAY && wanted == found) {
        for (uint32_t i = 1; i < ir_items(pool, pattern).count; i++)
            symbols_unify(symbols, inference, ir_operand(pool, pattern, i),
                          ir_operand(pool, type, i));
    } else if (wanted == TYPE_INTERFACE && check_closure_function(scope, type) &&
               ir_operand(pool, pattern, 0) == symbols_builtin(symbols, WORD_IFunc) &&
               !symbols_unify_with_supertype(symbols, inference, pattern, type,
                                             scope->environment)) {
        // A lambda's result may convert, so a scalar is a vector of one.
        Id result = symbols_type(symbols, check_closure_function(scope, type));
        if (ir_kind(pool, ir_operand(pool, pattern, 1)) == TYPE_VECTOR &&
            !ir_kind_is_shaped(ir_kind(pool, result)))
            result = ir_vector_type(pool, result, 1);
        infer_from_argument(scope, inference, ir_operand(pool, pattern, 1), result);
    } else if (!symbols_unify(symbols, inference, pattern, type) &&
               ir_kind_is_declared_type(wanted)) {
        if (found == TYPE_CONSTANT_BUFFER || found == TYPE_PARAMETER_BLOCK)
            infer_from_argument(scope, inference, pattern, ir_pointee(pool, type));
        else
            symbols_unify_with_supertype(symbols, inference, pattern, type, scope->environment);
    }
}

// `sin(1)` binds T to int; the nearest scalar that meets the constraint takes its place.
static bool widen_argument(Scope *scope, Match *match, Inference *inference)
{
    static const NodeKind scalars[] = {TYPE_INT32, TYPE_UINT32, TYPE_FLOAT};
    Pool *pool = scope->pool;
    Id broken = match->broken_constraint;
    Id type = ir_operand(pool, broken, 0);
    if (!ir_kind_is_scalar(ir_scalar_kind(pool, type)) ||
        ir_kind_is_float(ir_scalar_kind(pool, type)))
        return false;
    for (uint32_t at = inference->first; at < inference->count; at++) {
        for (size_t i = 0; i < COUNT_OF(scalars) && inference->arguments[at] == type; i++) {
            Id wider = ir_with_scalar(pool, type, scope_basic_type(scope, scalars[i]));
            if (symbols_is_subtype(scope->symbols, wider, ir_operand(pool, broken, 1), 0)) {
                inference->arguments[at] = wider;
                match->widening_cost += conversion_cost_of_type(scope, type, wider);
                return true;
            }
        }
    }
    return false;
}

static Id type_for_inference(Scope *scope, Expr *argument)
{
    if (argument->kind == EXPR_OVERLOADS)
        return check_function_interface(scope, argument);
    // A list that is the argument for an array tells its size.
    if (argument->kind == EXPR_LIST && !argument->is_gathered && argument->operands.count &&
        argument->operands.items[0]->type)
        return ir_array_type(scope->pool, argument->operands.items[0]->type,
                             argument->operands.count);
    return argument->is_gathered ? check_pack_type_of(scope, argument->operands) : argument->type;
}

static void infer_reference(Scope *scope, Match *match, Ids given, Ids parameters, Exprs arguments)
{
    Pool *pool = scope->pool;
    Id id = ir_operand(pool, match->candidate->reference, 0);
    const Decl *decl = ir_decl(pool, id);
    Ids generics = ir_items(pool, decl->generics);
    Inference inference = {ARENA_ARRAY(scope->arena, Id, decl->generic_count), 0,
                           decl->generic_count, join_bindings, scope};
    IR_FOR_EACH (outer, ir_arguments(pool, match->candidate->reference))
        inference.arguments[inference.first++] = outer;
    for (uint32_t i = 0; i < given.count; i++) {
        Id argument = check_generic_argument(scope, generics.items[i], given.items[i]);
        if (!argument)
            return;
        inference.arguments[inference.first++] = argument;
    }
    for (int literals = 0; literals <= 1; literals++, inference.join = keep_binding) {
        for (uint32_t i = 0; i < arguments.count; i++) {
            bool is_vague =
                expr_is_int_constant(scope, arguments.items[i]) ||
                (arguments.items[i]->kind == EXPR_LIST && !arguments.items[i]->is_gathered);
            bool is_sizing = arguments.items[i]->kind != EXPR_LIST ||
                             arguments.items[i]->is_gathered ||
                             ir_kind(pool, ir_field(pool, parameters.items[i])->type) == TYPE_ARRAY;
            if (is_vague == literals && is_sizing)
                infer_from_argument(scope, &inference, ir_field(pool, parameters.items[i])->type,
                                    type_for_inference(scope, arguments.items[i]));
        }
    }
    // A scalar is a vector of one, if nothing says otherwise.
    for (uint32_t i = 0; i < arguments.count; i++) {
        Id pattern = ir_field(pool, parameters.items[i])->type;
        if (ir_kind(pool, pattern) == TYPE_VECTOR &&
            !ir_kind_is_shaped(expr_type_kind(scope, arguments.items[i])))
            symbols_unify(scope->symbols, &inference, ir_operand(pool, pattern, 2),
                          ir_int(pool, 1));
    }
    if (ids_contain((Ids){inference.arguments, inference.count}, 0))
        symbols_infer_from_constraints(scope->symbols, &inference, id, scope->environment);
    for (uint32_t tries = 0; tries <= generics.count; tries++) {
        Id reference = check_complete_arguments(scope, id, inference.arguments);
        match->broken_constraint = reference ? check_broken_constraint(scope, reference) : 0;
        if (!match->broken_constraint)
            match->reference = reference;
        if (!match->broken_constraint || !widen_argument(scope, match, &inference))
            return;
    }
}

static unsigned argument_cost(Scope *scope, const IrField *parameter, Id type, Expr *argument)
{
    unsigned cost = conversion_cost(scope, argument, type);
    if (cost && !argument->is_gathered && parameter->modifiers & (MODIFIER_OUT | MODIFIER_REF)) {
        if (ir_kind(scope->pool, type) == TYPE_STRUCT && argument->type &&
            symbols_is_subtype(scope->symbols, argument->type, type, scope->environment))
            return cost;
        // What is written must convert back.
        bool is_same_shape =
            argument->type &&
            ir_with_scalar(scope->pool, argument->type, ir_scalar_of(scope->pool, type)) == type;
        NodeKind from = ir_scalar_kind(scope->pool, argument->type);
        NodeKind to = ir_scalar_kind(scope->pool, type);
        bool is_lossless = ir_kind_is_integer(from) && ir_kind_is_integer(to) &&
                           ir_scalar_bits(from) == ir_scalar_bits(to);
        if (!is_same_shape || !is_lossless || parameter->modifiers & MODIFIER_REF)
            return COST_IMPOSSIBLE;
        cost += COST_WRITTEN_BACK;
    }
    return cost >= COST_EXPLICIT ? COST_IMPOSSIBLE : cost;
}

Match overloads_try(Scope *scope, const Candidate *candidate, Ids given, Exprs arguments)
{
    Pool *pool = scope->pool;
    Match match = {.candidate = candidate, .cost = COST_IMPOSSIBLE, .has_wrong_count = true};
    if (ir_decl_of(pool, candidate->reference)->kind < DECL_FUNCTION)
        return match;
    const Decl *decl = symbols_decl_of(scope->symbols, candidate->reference, PART_SIGNATURE);
    Ids parameters = ir_items(pool, decl->parameters);
    given = check_gather_generic_packs(scope, ir_operand(pool, candidate->reference, 0), given);
    arguments = check_gather_packs(scope, candidate->reference, arguments, (Location){0});
    if (arguments.count > parameters.count || given.count > ir_items(pool, decl->generics).count ||
        (arguments.count < parameters.count &&
         !ir_field(pool, parameters.items[arguments.count])->initial))
        return match;
    match.has_wrong_count = false;
    if (decl->generics) {
        infer_reference(scope, &match, given, parameters, arguments);
    } else {
        match.broken_constraint = check_broken_constraint(scope, candidate->reference);
        match.reference = match.broken_constraint ? 0 : candidate->reference;
    }
    if (!match.reference)
        return match;
    match.cost = 0;
    for (uint32_t i = 0; i < arguments.count && match.cost < COST_IMPOSSIBLE; i++) {
        const IrField *parameter = ir_field(pool, parameters.items[i]);
        match.last_argument = arguments.items[match.tried_count++];
        match.cost += argument_cost(
            scope, parameter, symbols_substitute(scope->symbols, parameter->type, match.reference),
            arguments.items[i]);
    }
    return match;
}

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

static bool inherits_conformance(Scope *scope, Id type, Id interface)
{
    IR_FOR_EACH (facet, symbols_facets(scope->symbols, type, scope->environment)) {
        Id other = symbols_facet_interface(scope->symbols, facet);
        if (other && other != interface &&
            symbols_is_subtype(scope->symbols, other, interface, scope->environment))
            return true;
    }
    return false;
}

// What slangc adds for the generic arguments themselves. Its numbers conform to each `__Builtin`
// interface directly.
static unsigned generic_cost(Scope *scope, const Match *match)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, match->reference);
    unsigned cost = match->widening_cost;
    IR_FOR_EACH (generic, ir_items(pool, decl->generics))
        cost += is_unconstrained(pool, decl, generic) ? COST_UNCONSTRAINED_TYPE : 0;
    IR_FOR_EACH (listed, ir_items(pool, decl->generics ? decl->constraints : 0)) {
        Id constraint = symbols_substitute(scope->symbols, listed, match->reference);
        Id interface = ir_operand(pool, constraint, 1);
        if (ir_node(pool, constraint)->aux == CONSTRAINT_CONFORMS &&
            ir_kind(pool, interface) == TYPE_INTERFACE &&
            ir_chars(pool, ir_decl_of(pool, interface)->name)[0] != '_' &&
            inherits_conformance(scope, ir_operand(pool, constraint, 0), interface))
            cost += COST_INHERITED_CONFORMANCE;
    }
    return cost;
}

// A requirement loses to a member. For a generic type, an extension of any type loses to both,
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
    Id extended =
        symbols_substitute(scope->symbols, ir_decl(pool, decl->parent)->type, match->reference);
    return ir_kind(pool, extended) == TYPE_PARAMETER || ir_kind(pool, extended) == TYPE_ASSOCIATED
               ? 2
               : 0;
}

enum { PREFERENCE_COUNT = 11, PREFERENCE_BY_EXTENSION = 4, PREFERENCE_BY_DISTANCE = 5 };

// The tie-breakers, in order. Less is better.
static int64_t preference(Scope *scope, const Match *match, int which)
{
    Pool *pool = scope->pool;
    Id id = ir_operand(pool, match->reference, 0);
    const Decl *decl = ir_decl(pool, id);
    switch (which) {
    case 0:
        return (match->cost + generic_cost(scope, match)) / COST_UNIT;
    case 1:
        return indirectness(scope, match);
    case 2:
        return -ir_attribute_integer(pool, symbols_attribute(scope->symbols, id, WORD_OverloadRank),
                                     0, 0);
    case 3:
        return decl->generics != 0;
    case PREFERENCE_BY_EXTENSION:
        return extension_generality(scope, decl);
    case PREFERENCE_BY_DISTANCE:
        return match->candidate->distance;
    case 6:
        if (!decl->generics)
            return 0;
        // In slangc, fewer generic parameters win. The builtin library's overloads do not rely on
        // that.
        return (decl->module == MODULE_BUILTIN
                    ? 0
                    : (int64_t)ir_items(pool, decl->generics).count << 16) -
               specificity(pool, decl);
    case 7:
        return ir_items(pool, decl->generics).count * 1000 - constraint_weight(scope, decl);
    case 8:
        return decl->module == MODULE_BUILTIN || decl->generics
                   ? ir_items(pool, decl->parameters).count
                   : 0;
    case 9:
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

// Negative if the first is better, 0 if neither is.
static int64_t compare_matches(Scope *scope, const Match *first, const Match *second)
{
    const Pool *pool = scope->pool;
    // Among builtins, whose signatures are not slangc's, conversions alone count, and in full.
    bool are_builtin = ir_decl_of(pool, first->reference)->module == MODULE_BUILTIN &&
                       ir_decl_of(pool, second->reference)->module == MODULE_BUILTIN;
    int64_t difference = are_builtin ? (int64_t)first->cost - second->cost
                                     : preference(scope, first, 0) - preference(scope, second, 0);
    for (int which = 1; which < PREFERENCE_COUNT && !difference; which++) {
        if (which == PREFERENCE_BY_EXTENSION &&
            (extends_only_here(pool, first, second) || extends_only_here(pool, second, first)))
            continue;
        if (which != PREFERENCE_BY_DISTANCE ||
            !check_are_peers(scope, first->reference, second->reference))
            difference = preference(scope, first, which) - preference(scope, second, which);
    }
    return difference;
}

// `rival` is one that fits as well as the best, if that makes the call ambiguous.
static Match find_best(Scope *scope, const Expr *overloads, Exprs arguments, Match *last,
                       Match *rival)
{
    Pool *pool = scope->pool;
    Match best = *last = *rival = (Match){.cost = COST_IMPOSSIBLE};
    VEC_FOR_EACH (candidate, &overloads->candidates) {
        *last = overloads_try(scope, candidate, ir_items(pool, overloads->id), arguments);
        if (last->cost >= COST_IMPOSSIBLE || last->reference == best.reference)
            continue;
        int64_t order = best.reference ? compare_matches(scope, last, &best) : -1;
        const Decl *decl = ir_decl_of(pool, last->reference);
        if (order < 0) {
            best = *last;
            rival->reference = 0;
        } else if (!order && decl->module != MODULE_BUILTIN &&
                   (decl->modifiers & MODIFIER_HAS_BODY ||
                    check_are_peers(scope, last->reference, best.reference))) {
            *rival = *last;
        }
    }
    return best;
}

Id check_best_overload(Scope *scope, Candidates candidates, Exprs arguments, unsigned *cost)
{
    Match last;
    Match rival;
    Match best = find_best(scope, expr_overloads(scope, candidates, (Location){0}), arguments,
                           &last, &rival);
    *cost = best.cost;
    return best.reference;
}

Expr *check_overloaded_call(Scope *scope, const Expr *overloads, Exprs arguments, Location location,
                            bool is_optional)
{
    Pool *pool = scope->pool;
    const Candidate *candidates = overloads->candidates.items;
    arguments = check_open_arguments(scope, overloads, arguments);
    Id key = resolutions_key(scope, overloads, arguments);
    Resolution known = key ? resolutions_find(scope, key) : (Resolution){0};
    if (known.reference)
        return expr_call(scope, known.reference, candidates[known.candidate].base, arguments,
                         location);
    Match last;
    Match rival;
    Match best = find_best(scope, overloads, arguments, &last, &rival);
    if (!best.reference)
        return is_optional ? NULL
                           : overloads_report_no_match(scope, overloads, last, arguments, location);
    if (rival.reference) {
        check_error(scope, location, E_OVERLOAD, "this call to '%s' is ambiguous",
                    ir_describe(pool, best.reference));
        overloads_note_candidate(scope, &best);
        overloads_note_candidate(scope, &rival);
        return expr_error(scope);
    }
    if (key)
        resolutions_add(scope, key,
                        (Resolution){best.reference, (uint32_t)(best.candidate - candidates)});
    return expr_call(scope, best.reference, best.candidate->base, arguments, location);
}
