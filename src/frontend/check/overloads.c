// Chooses among overloads.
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
        overloads_infer(scope, &match, given, parameters, arguments);
    } else {
        match.broken_constraint = check_broken_constraint(scope, candidate->reference);
        match.reference = match.broken_constraint ? 0 : candidate->reference;
    }
    if (!match.reference)
        return match;
    match.cost = match.is_lenient ? COST_LENIENT : COST_NONE;
    for (uint32_t i = 0; i < arguments.count && match.cost < COST_IMPOSSIBLE; i++) {
        const IrField *parameter = ir_field(pool, parameters.items[i]);
        match.last_argument = arguments.items[match.tried_count++];
        match.cost += argument_cost(
            scope, parameter, symbols_substitute(scope->symbols, parameter->type, match.reference),
            arguments.items[i]);
    }
    return match;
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
        int64_t order = best.reference ? overloads_compare(scope, last, &best) : -1;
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
