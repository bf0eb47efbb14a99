// Infers the generic arguments of a call. What slangc would not infer is a last resort.
#include "frontend/check/overloads.h"

// Added for an explicit generic value of another type: that counts before any argument does.
enum { COST_OF_GENERIC_VALUE = COST_LENIENT / 2 };

// The state of one inference.
typedef struct Binder {
    Scope *scope;
    Match *match;
    Ids parameters;
    uint32_t position; // of the argument at hand
    bool is_at_literals;
} Binder;

static bool is_builtin_call(const Binder *binder)
{
    return ir_decl_of(binder->scope->pool, binder->match->candidate->reference)->module ==
           MODULE_BUILTIN;
}

// What it costs that the type at hand, or else the one bound so far, is that of an `out` argument.
static unsigned writing_cost(const Binder *binder, bool is_at_hand)
{
    const Pool *pool = binder->scope->pool;
    Id pattern =
        ir_scalar_of(pool, ir_field(pool, binder->parameters.items[binder->position])->type);
    for (uint32_t i = 0; i < binder->parameters.count; i++) {
        const IrField *parameter = ir_field(pool, binder->parameters.items[i]);
        bool counts =
            is_at_hand ? i == binder->position
                       : i < binder->position || (i > binder->position && binder->is_at_literals);
        if (counts && parameter->modifiers & (MODIFIER_OUT | MODIFIER_REF) &&
            ir_scalar_of(pool, parameter->type) == pattern)
            return COST_WRITTEN_BACK;
    }
    return COST_NONE;
}

// As slangc joins scalars and vectors, or 0. A tie, as of a bool and a float, goes to the vector,
// or else to the first.
static Id join_numbers(const Binder *binder, Id bound, Id other)
{
    Scope *scope = binder->scope;
    Pool *pool = scope->pool;
    Id left = ir_scalar_of(pool, bound);
    Id right = ir_scalar_of(pool, other);
    bool is_one_shape = ir_with_scalar(pool, bound, right) == other;
    if (!ir_kind_is_scalar(ir_kind(pool, left)) || !ir_kind_is_scalar(ir_kind(pool, right)) ||
        ir_kind(pool, bound) == TYPE_MATRIX || ir_kind(pool, other) == TYPE_MATRIX ||
        (left != bound && right != other && !is_one_shape))
        return 0;
    unsigned to_right = conversion_cost_of_type(scope, left, right) +
                        (is_one_shape || left == bound ? writing_cost(binder, false) : 0);
    unsigned to_left = conversion_cost_of_type(scope, right, left) +
                       (is_one_shape || right == other ? writing_cost(binder, true) : 0);
    bool is_right_first = left == bound && right != other;
    return ir_with_scalar(pool, is_right_first ? other : bound,
                          to_left / COST_UNIT + is_right_first > to_right / COST_UNIT ? right
                                                                                      : left);
}

// A mismatch here is reported as one of conversion, so the first binding stands.
static Id join_bindings(void *context, Id bound, Id other)
{
    Binder *binder = context;
    Scope *scope = binder->scope;
    Pool *pool = scope->pool;
    bool is_type = ir_kind_is_type(ir_kind(pool, bound));
    Id joined = is_type ? join_numbers(binder, bound, other) : 0;
    if (joined)
        return joined;
    if (!is_builtin_call(binder))
        binder->match->is_lenient = true;
    if (!is_type ||
        (binder->is_at_literals && check_number_class(scope, bound) >= NUMBER_ARITHMETIC &&
         !ir_kind_is_integer(ir_scalar_kind(pool, bound))))
        return bound;
    joined = check_join_types(scope, bound, other);
    return joined ? joined : bound;
}

static void infer_from_argument(Scope *scope, Inference *inference, Id pattern, Id type)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    NodeKind wanted = ir_kind(pool, pattern);
    NodeKind found = ir_kind(pool, type);
    if (!type || !ir_has(pool, pattern, NODE_HAS_PARAMETER))
        return;
    if (check_is_block(found) && ir_kind_is_shaped(wanted)) {
        infer_from_argument(scope, inference, pattern, ir_pointee(pool, type));
    } else if (ir_kind_is_shaped(wanted) && !ir_kind_is_shaped(found)) {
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
        if (check_is_block(found))
            infer_from_argument(scope, inference, pattern, ir_pointee(pool, type));
        else
            symbols_unify_with_supertype(symbols, inference, pattern, type, scope->environment);
    }
}

// `sin(1)` binds T to int; the nearest scalar that meets the constraint takes its place.
static bool widen_argument(Scope *scope, Match *match, Inference *inference, Id reference)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    Id broken = match->broken_constraint;
    Id type = ir_operand(pool, broken, 0);
    NodeKind kind = ir_scalar_kind(pool, type);
    if (!ir_kind_is_scalar(kind) || ir_kind_is_float(kind))
        return false;
    NodeKind scalars[] = {TYPE_INT32, TYPE_UINT32, TYPE_FLOAT};
    if (kind >= TYPE_UINT8) {
        scalars[0] = TYPE_UINT32;
        scalars[1] =
            kind == TYPE_UINT8 ? TYPE_INT16 : (kind == TYPE_UINT16 ? TYPE_INT32 : TYPE_INT64);
    }
    IR_FOR_EACH (listed, ir_items(pool, decl->constraints)) {
        const Node *subject = ir_node(pool, ir_operand(pool, listed, 0));
        if (subject->kind != TYPE_PARAMETER || subject->aux < inference->first ||
            symbols_substitute(scope->symbols, listed, reference) != broken)
            continue;
        for (size_t i = 0; i < COUNT_OF(scalars); i++) {
            Id wider = ir_with_scalar(pool, type, scope_basic_type(scope, scalars[i]));
            if (!symbols_is_subtype(scope->symbols, wider, ir_operand(pool, broken, 1), 0))
                continue;
            unsigned cost = conversion_cost_of_type(scope, type, wider);
            inference->arguments[subject->aux] = wider;
            match->widening_cost += cost;
            if (cost >= COST_NARROWING ||
                (decl->module != MODULE_BUILTIN && ir_kind_is_shaped(ir_kind(pool, type))))
                match->is_lenient = true;
            return true;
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

// Whether slangc learns nothing from a scalar that fills a parameter: a matrix, or a vector if the
// scalar is no plain number.
static bool only_fills(const Binder *binder, Id pattern, const Expr *argument)
{
    NodeKind wanted = ir_kind(binder->scope->pool, pattern);
    NodeKind found = expr_type_kind(binder->scope, argument);
    if (!ir_kind_is_shaped(wanted) || ir_kind_is_shaped(found) || check_is_block(found) ||
        !argument->type)
        return false;
    return wanted == TYPE_MATRIX || (!ir_kind_is_scalar(found) && !is_builtin_call(binder));
}

// Where a parameter that this call infers is bound, or null if the node is no such parameter.
static Id *binding_of(const Pool *pool, const Inference *inference, Id pattern)
{
    const Node *node = ir_node(pool, pattern);
    bool is_inferred = (node->kind == TYPE_PARAMETER || node->kind == NODE_VALUE_PARAMETER) &&
                       node->aux >= inference->first && node->aux < inference->count;
    return is_inferred ? &inference->arguments[node->aux] : NULL;
}

static Id keep_binding(void *context, Id bound, Id other)
{
    (void)context;
    (void)other;
    return bound;
}

// If nothing says otherwise, a scalar is a vector of one, and has the type of a matrix's elements.
static void infer_from_scalars(Binder *binder, Inference *inference, Exprs arguments)
{
    Scope *scope = binder->scope;
    Pool *pool = scope->pool;
    inference->join = keep_binding;
    for (uint32_t i = 0; i < arguments.count; i++) {
        Id pattern = ir_field(pool, binder->parameters.items[i])->type;
        const Expr *argument = arguments.items[i];
        if (!ir_kind_is_shaped(ir_kind(pool, pattern)) ||
            ir_kind_is_shaped(expr_type_kind(scope, argument)))
            continue;
        bool is_ignored = only_fills(binder, pattern, argument);
        if (ir_kind(pool, pattern) == TYPE_VECTOR) {
            const Id *count = binding_of(pool, inference, ir_operand(pool, pattern, 2));
            binder->match->is_lenient |=
                (is_ignored || argument->kind == EXPR_LIST) && count && !*count;
            symbols_unify(scope->symbols, inference, ir_operand(pool, pattern, 2), ir_int(pool, 1));
        }
        Id *element = is_ignored ? binding_of(pool, inference, ir_scalar_of(pool, pattern)) : NULL;
        if (element && !*element) {
            *element = argument->type;
            binder->match->is_lenient = true;
        } else if (element && is_builtin_call(binder) &&
                   ir_kind_is_float(expr_type_kind(scope, argument)) &&
                   ir_kind_is_integer(ir_kind(pool, *element))) {
            // slangc has an overload for floats, and only that takes a float for a matrix.
            *element = scope_basic_type(scope, TYPE_FLOAT);
        }
    }
}

static bool is_inferred_from_list(const Pool *pool, const Inference *inference, Id pattern)
{
    bool is = binding_of(pool, inference, pattern);
    IR_FOR_EACH (part,
                 ir_kind(pool, pattern) == TYPE_ARRAY ? ir_arguments(pool, pattern) : (Ids){0}) {
        const Id *bound = binding_of(pool, inference, part);
        is |= bound && !*bound;
    }
    return is;
}

// Lists come last. So do integer constants beside a value of a generic type, which take that type.
static void infer_from_arguments(Binder *binder, Inference *inference, Exprs arguments)
{
    Scope *scope = binder->scope;
    Pool *pool = scope->pool;
    bool has_generic_argument = false;
    for (uint32_t i = 0; scope->environment && i < arguments.count; i++)
        has_generic_argument |=
            ir_has(pool, arguments.items[i]->type, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE);
    bool has_vague = false;
    for (int vague = 0; vague <= has_vague; vague++) {
        binder->is_at_literals = vague;
        for (uint32_t i = 0; i < arguments.count; i++) {
            Expr *argument = arguments.items[i];
            bool is_list = argument->kind == EXPR_LIST && !argument->is_gathered;
            bool is_vague =
                is_list || (has_generic_argument && expr_is_int_constant(scope, argument));
            has_vague |= is_vague;
            if (is_vague != vague)
                continue;
            Id pattern = ir_field(pool, binder->parameters.items[i])->type;
            binder->position = i;
            inference->join = is_list ? keep_binding : join_bindings;
            binder->match->is_lenient |= is_list && is_inferred_from_list(pool, inference, pattern);
            if (is_list ? ir_kind(pool, pattern) == TYPE_ARRAY
                        : !only_fills(binder, pattern, argument))
                infer_from_argument(scope, inference, pattern, type_for_inference(scope, argument));
        }
    }
}

void overloads_infer(Scope *scope, Match *match, Ids given, Ids parameters, Exprs arguments)
{
    Pool *pool = scope->pool;
    Id id = ir_operand(pool, match->candidate->reference, 0);
    const Decl *decl = ir_decl(pool, id);
    Ids generics = ir_items(pool, decl->generics);
    Binder binder = {.scope = scope, .match = match, .parameters = parameters};
    Inference inference = {ARENA_ARRAY(scope->arena, Id, decl->generic_count), 0,
                           decl->generic_count, join_bindings, &binder};
    IR_FOR_EACH (outer, ir_arguments(pool, match->candidate->reference))
        inference.arguments[inference.first++] = outer;
    for (uint32_t i = 0; i < given.count; i++) {
        Id argument = check_generic_argument(scope, generics.items[i], given.items[i]);
        if (!argument)
            return;
        inference.arguments[inference.first++] = argument;
        if (argument != given.items[i] && !ir_kind_is_type(ir_kind(pool, argument)))
            match->widening_cost +=
                COST_OF_GENERIC_VALUE + conversion_cost_of_type(scope,
                                                                ir_operand(pool, given.items[i], 0),
                                                                ir_operand(pool, argument, 0));
    }
    infer_from_arguments(&binder, &inference, arguments);
    infer_from_scalars(&binder, &inference, arguments);
    if (ids_contain((Ids){inference.arguments, inference.count}, 0))
        symbols_infer_from_constraints(scope->symbols, &inference, id, scope->environment);
    for (uint32_t tries = 0; tries <= generics.count; tries++) {
        Id reference = check_complete_arguments(scope, id, inference.arguments);
        match->broken_constraint = reference ? check_broken_constraint(scope, reference) : 0;
        if (!match->broken_constraint)
            match->reference = reference;
        if (!match->broken_constraint || !widen_argument(scope, match, &inference, reference))
            return;
    }
}
