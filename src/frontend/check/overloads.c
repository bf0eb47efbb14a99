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
