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

// A written derivative can take a box only as a plain input: it could not name its tangent.
static bool has_instances(Link *link, const Routine *routine)
{
    if (routine->primal)
        return false;
    const Routine *given[] = {routine->substitute, routine->modes[DERIVATIVE_FORWARD].custom,
                              routine->modes[DERIVATIVE_BACKWARD].custom};
    bool is_plain = !is_dynamic(link->pool, routine->result.type);
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        const Slot *slot = &routine->parameters[i];
        is_plain &= !is_dynamic(link->pool, slot->type) || (!slot->role && !slot_is_address(slot));
    }
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        if (given[i] && (!is_plain || given[i]->primal ||
                         !symbols_decl_of(link->symbols, given[i]->reference, PART_BODY)->body))
            return false;
    }
    return true;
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

// A function and its derivative take the same boxes in the same order, if they are inputs. Given
// the arguments of one, gives the result and parameter types of the other, or nothing. A box with a
// derivative comes in a pair.
static Ids matching_types(Link *link, Id signature, Ids types)
{
    Pool *pool = link->pool;
    WordVec result = {0};
    uint32_t next = 0;
    IR_FOR_EACH (id, ir_items(pool, signature)) {
        const IrField *field = ir_field(pool, id);
        Id type = link_concrete(link, field->type);
        bool is_address = result.count && field->modifiers & MODIFIERS_BY_ADDRESS;
        bool is_paired = autodiff_has_boxed_differential(link, field);
        if (is_dynamic(pool, type) && (result.count || !is_paired)) {
            while (next < types.count && !is_dynamic(pool, types.items[next]))
                next++;
            if (!result.count || is_address || next == types.count ||
                (!is_paired && symbols_field_role(link->symbols, field)))
                return (Ids){0};
            type = types.items[next++];
            type = is_paired && ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
            type = is_paired ? ir_element_type(pool, type, PAIR_PRIMAL) : type;
        }
        VEC_PUSH(&pool->scratch, &result, is_address ? ir_address_type(pool, type) : type);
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
    routine->substitute = given_instance(link, declared->substitute, routine, use);
    for (DerivativeKind kind = 0; kind < (int)MODE_COUNT; kind++)
        routine->modes[kind].custom =
            given_instance(link, declared->modes[kind].custom, routine, use);
    inherit_roles(link, routine, declared->signature);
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
    Ids signature = primal && has_instances(link, primal)
                        ? matching_types(link, of.signature, types)
                        : (Ids){0};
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
    IR_FOR_EACH (field, ir_items(pool, of.signature)) {
        if (autodiff_has_boxed_differential(link, ir_field(pool, field)))
            return autodiff_adapt_to_boxes(link, derivative, of.signature, types, use);
    }
    return autodiff_linked(autodiff, derivative, use);
}
