// Lets differentiation see the instances that are made for particular boxes.
//
// The tangent of a box has a part for each differentiable type that the box may hold. Code cannot
// name it, so only generated derivatives can pass it.
#include "finallink/autodiff/autodiff.h"
#include "finallink/dynamic/internal.h"

bool dynamic_has_private_tangent(Link *link, Id record)
{
    Pool *pool = link->pool;
    if (!ir_has(pool, record, NODE_HAS_OPENED))
        return false;
    Id source = ir_record(pool, record)->source;
    bool is_declared =
        !map_get(&link->dynamic.bases, record) && !ir_has(pool, source, NODE_HAS_OPENED);
    return box_of(link, record) ||
           (!is_declared && symbols_role(link->symbols, source, 0) == ROLE_VALUE);
}

// Whether each field that holds boxes and has a derivative can be given in a declared pair.
static bool can_convert_pairs(Link *link, Id signature)
{
    IR_FOR_EACH (id, ir_items(link->pool, signature)) {
        const IrField *field = ir_field(link->pool, id);
        if (is_dynamic(link->pool, link_concrete(link, field->type)) &&
            symbols_field_role(link->symbols, field) && !autodiff_is_paired_box(link, field))
            return false;
    }
    return autodiff_boxed_primal(link, signature);
}

static bool has_code(Link *link, const Routine *given)
{
    return !given->primal && symbols_decl_of(link->symbols, given->reference, PART_BODY)->body;
}

// A written derivative takes a box as a plain input, or else through a bridge.
static bool has_instances(Link *link, const Routine *routine)
{
    if (routine->primal)
        return false;
    bool is_plain = !is_dynamic(link->pool, routine->result.type);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        const Slot *slot = &routine->parameters[i];
        is_plain &= !is_dynamic(link->pool, slot->type) || (!slot->role && !slot_is_address(slot));
    }
    for (DerivativeKind kind = 0; kind < (int)MODE_COUNT; kind++) {
        const Routine *custom = routine->modes[kind].custom;
        if (custom && (!has_code(link, custom) ||
                       (!is_plain && !can_convert_pairs(link, routine->signature))))
            return false;
    }
    const Routine *substitute = routine->substitute;
    return !substitute ||
           (has_code(link, substitute) &&
            (is_plain || (can_convert_pairs(link, routine->signature) && !substitute->substitute &&
                          has_instances(link, substitute))));
}

bool derivatives_allow_instance(Link *link, Id reference)
{
    return has_instances(link, autodiff_routine_of(link, reference));
}

// The signature with the instance's types in place of those that have boxes.
static Id signature_of_instance(Pool *pool, Id signature, const IrFunction *instance)
{
    IrBody body = ir_body(pool, instance->body);
    Ids fields = ir_items(pool, signature);
    Id result = 0;
    for (uint32_t i = 0; i < fields.count; i++) {
        IrField field = *ir_field(pool, fields.items[i]);
        Id type = i ? body.instructions[i - 1].type : instance->result;
        if (is_dynamic(pool, type))
            field.type = i && ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
        result = ir_list_append(pool, result, ir_make_field(pool, field));
    }
    return result;
}

static void inherit_role(Link *link, Slot *slot, Role declared)
{
    if (is_dynamic(link->pool, slot->type))
        slot->role = autodiff_tangent(link->autodiff, slot->type)->role ? declared : ROLE_NONE;
}

static void inherit_roles(Link *link, Routine *instance, Id signature)
{
    Ids fields = ir_items(link->pool, signature);
    for (uint32_t i = 0; i < fields.count; i++)
        inherit_role(link, i ? &instance->parameters[i - 1] : &instance->result,
                     symbols_field_role(link->symbols, ir_field(link->pool, fields.items[i])));
}

// A function and its derivative take the same boxes in the same order, if they are plain inputs.
// Given the arguments of one, gives the result and parameter types of the other, or nothing.
static Ids matching_types(Link *link, Id signature, Ids types)
{
    Pool *pool = link->pool;
    WordVec result = {0};
    uint32_t next = 0;
    IR_FOR_EACH (id, ir_items(pool, signature)) {
        const IrField *field = ir_field(pool, id);
        Id type = link_concrete(link, field->type);
        bool is_address = result.count && field->modifiers & MODIFIERS_BY_ADDRESS;
        if (is_dynamic(pool, type)) {
            while (next < types.count && !is_dynamic(pool, types.items[next]))
                next++;
            if (!result.count || is_address || next == types.count ||
                symbols_field_role(link->symbols, field))
                return (Ids){0};
            type = types.items[next++];
        }
        VEC_PUSH(&pool->scratch, &result, is_address ? ir_address_type(pool, type) : type);
    }
    return IDS_OF(result);
}

// The same for the primal of a derivative whose arguments have boxes in pairs.
static Ids unpaired_types(Link *link, DerivativeOf of, Ids types)
{
    Pool *pool = link->pool;
    Ids fields = ir_items(pool, of.signature);
    WordVec result = {0};
    uint32_t next = 0;
    VEC_PUSH(&pool->scratch, &result, link_concrete(link, ir_field(pool, fields.items[0])->type));
    IR_FOR_EACH (id, ids_from(fields, 1)) {
        const IrField *field = ir_field(pool, id);
        Id type = link_concrete(link, field->type);
        bool is_output = symbols_is_only_output(field->modifiers);
        bool is_given = of.kind == DERIVATIVE_FORWARD || !is_output ||
                        symbols_field_role(link->symbols, field) == ROLE_VALUE;
        ir_require_sound(pool, !is_given || next < types.count);
        Id given = is_given ? types.items[next++] : 0;
        given = ir_kind(pool, given) == TYPE_ADDRESS ? ir_pointee(pool, given) : given;
        if (is_dynamic(pool, type) && is_output)
            type = emptied(link, type);
        else if (is_dynamic(pool, type))
            type = autodiff_is_paired_box(link, field) ? ir_element_type(pool, given, PAIR_PRIMAL)
                                                       : given;
        VEC_PUSH(&pool->scratch, &result,
                 field->modifiers & MODIFIERS_BY_ADDRESS ? ir_address_type(pool, type) : type);
    }
    return IDS_OF(result);
}

static Routine *routine_of_instance(Link *link, const Routine *declared, Id key, Location use);

static Routine *given_instance(Link *link, const Routine *given, const Routine *primal,
                               Location use)
{
    if (!given)
        return NULL;
    WordVec types = {0};
    for (uint32_t i = 0; i < primal->parameter_count; i++)
        VEC_PUSH(&link->pool->scratch, &types, primal->parameters[i].type);
    Id key = instance_key(link->pool, given->reference,
                          matching_types(link, given->signature, IDS_OF(types)));
    return routine_of_instance(link, given, key, use);
}

// It takes the primal's place in code that is already made, so its boxes must be the same.
static Routine *substitute_instance(Link *link, const Routine *given, const Routine *primal,
                                    Location use)
{
    Pool *pool = link->pool;
    Ids parts = ir_items(pool, primal->reference);
    Id key = instance_key(pool, given->reference, ir_items(pool, parts.items[parts.count - 1]));
    Routine *substitute = routine_of_instance(link, given, key, use);
    bool is_same = substitute->result.type == primal->result.type;
    for (uint32_t i = 0; i < primal->parameter_count; i++)
        is_same &= substitute->parameters[i].type == primal->parameters[i].type;
    if (!is_same)
        ir_fatal(pool, use, E_UNSUPPORTED,
                 "a substitute whose interface values have other types is not implemented, and "
                 "'%s' is one",
                 ir_describe(pool, given->reference));
    return substitute;
}

static Routine *routine_of_instance(Link *link, const Routine *declared, Id key, Location use)
{
    Pool *pool = link->pool;
    Autodiff *autodiff = link->autodiff;
    uint64_t pair = map_pair(key, declared->stub);
    Id stub = map_get(&autodiff->instances, pair);
    Routine *routine = stub ? autodiff_callee(autodiff, stub) : NULL;
    if (routine)
        return routine;
    const IrFunction *instance = ir_function(pool, link_function(link, key, use));
    routine = autodiff_new_routine(autodiff, key,
                                   signature_of_instance(pool, declared->signature, instance));
    map_put(&pool->arena, &autodiff->instances, pair, routine->stub);
    routine->has_differentiable_body = declared->has_differentiable_body;
    routine->has_zero_derivative = declared->has_zero_derivative;
    bool has_pairs = autodiff_boxed_primal(link, declared->signature);
    for (DerivativeKind kind = 0; has_pairs && kind < (int)MODE_COUNT; kind++)
        autodiff_require_sound_routine(autodiff, declared, kind);
    routine->substitute = declared->substitute && has_pairs
                              ? substitute_instance(link, declared->substitute, routine, use)
                              : given_instance(link, declared->substitute, routine, use);
    inherit_roles(link, routine, declared->signature);
    for (DerivativeKind kind = 0; kind < (int)MODE_COUNT; kind++) {
        const Routine *custom = declared->modes[kind].custom;
        routine->modes[kind].custom = custom && has_pairs
                                          ? autodiff_new_bridge(autodiff, declared, routine, kind)
                                          : given_instance(link, custom, routine, use);
    }
    return routine;
}

Value derivatives_keep_call(Link *link, IrBuilder *builder, Id reference, Id key, Ids arguments)
{
    const Routine *routine =
        routine_of_instance(link, autodiff_routine_of(link, reference), key, builder->location);
    return autodiff_emit_call(builder, routine, routine->stub, arguments);
}

Id derivatives_instance(Link *link, Id reference, Ids types, Location use)
{
    Pool *pool = link->pool;
    DerivativeOf of = symbols_derivative_of(link->symbols, reference);
    const Routine *primal = of.primal ? autodiff_primal_of(link, reference) : NULL;
    if (!primal || !has_instances(link, primal))
        return 0;
    bool has_pairs = can_convert_pairs(link, of.signature);
    Ids signature =
        has_pairs ? unpaired_types(link, of, types) : matching_types(link, of.signature, types);
    if (!signature.count || !symbols_decl_of(link->symbols, primal->reference, PART_BODY)->body)
        return 0;
    Autodiff *autodiff = link->autodiff;
    Id key = instance_key(pool, reference, signature);
    Routine *wrapper = autodiff_callee(autodiff, key);
    if (!wrapper) {
        Id primal_key = instance_key(pool, primal->reference, signature);
        Routine *wrapped = routine_of_instance(link, primal, primal_key, use);
        const IrFunction *instance = ir_function(pool, link_function(link, primal_key, use));
        wrapper = autodiff_new_routine(autodiff, primal_key,
                                       signature_of_instance(pool, of.signature, instance));
        wrapper->wrapped = wrapped;
        inherit_roles(link, wrapper, of.signature);
        map_put(&pool->arena, &autodiff->routine_numbers, key, autodiff->routines.count);
    }
    Routine *derivative = autodiff_derivative(autodiff, wrapper, of.kind);
    return has_pairs ? autodiff_adapt_to_boxes(link, derivative, of.signature, types, use)
                     : autodiff_linked(autodiff, derivative, use);
}
