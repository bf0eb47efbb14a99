// Lets a generated derivative call a custom one that takes pairs of interface values. A bridge has
// the signature that a generated derivative would have, and stands in for the custom one.
#include "finallink/autodiff/autodiff.h"
#include "finallink/dynamic/internal.h"

// One argument of the custom derivative.
typedef struct Crossing {
    const Slot *slot; // of the primal
    bool is_paired;
    Value given; // the bridge's parameter, or 0 for a seed
} Crossing;

typedef struct Bridger {
    Link *link;
    IrBuilder builder;
    const Routine *bridge, *custom;
    const Value *next; // of the bridge's parameters
    Value *outputs;    // of the primal: by parameter, then its result
    WordVec passed;
    VEC(Crossing) crossings;
} Bridger;

static const IrField *declared_field(const Bridger *bridger, uint32_t index)
{
    const Pool *pool = bridger->link->pool;
    return ir_field(pool, ir_operand(pool, bridger->bridge->bridged->signature, index));
}

static _Noreturn void refuse(const Bridger *bridger, const char *why)
{
    Pool *pool = bridger->link->pool;
    ir_fatal(pool, bridger->builder.location, E_UNSUPPORTED,
             "a custom derivative of '%s' is not implemented, as %s",
             ir_describe(pool, bridger->bridge->bridged->reference), why);
}

// The type of an output's seed is that of the differential of what the output holds.
static Value *run_primal(Bridger *bridger, const Value *parameters)
{
    Link *link = bridger->link;
    IrBuilder *builder = &bridger->builder;
    const Routine *primal = bridger->bridge->primal;
    uint32_t count = primal->parameter_count;
    Value *values = ARENA_ARRAY(builder->arena, Value, count + 1);
    bool gives_boxes = autodiff_is_paired_box(link, declared_field(bridger, 0));
    for (uint32_t i = 0; i < count; i++)
        gives_boxes |= slot_is_written(&primal->parameters[i]) &&
                       autodiff_is_paired_box(link, declared_field(bridger, i + 1));
    if (!gives_boxes)
        return values;
    Id function = link_function(link, primal->reference, builder->location);
    if (autodiff_has_effects(link->autodiff, function))
        refuse(bridger, "it gives an interface value, and uses memory that can change");
    for (uint32_t i = 0; i < count; i++) {
        const Slot *slot = &primal->parameters[i];
        bool is_output = symbols_is_only_output(slot->modifiers);
        values[i] =
            is_output ? ir_zero(link->pool, slot->type) : autodiff_value_at(builder, *parameters);
        parameters += !is_output || slot->role == ROLE_VALUE;
        if (!is_output && slot->role)
            values[i] =
                autodiff_pair_part(link->autodiff, builder, slot->type, values[i], PAIR_PRIMAL);
        values[i] = slot_is_address(slot) ? ir_emit_temporary(builder, values[i]) : values[i];
    }
    values[count] = link_emit_call(link, builder, function, (Ids){values, count});
    for (uint32_t i = 0; i < count; i++)
        values[i] = autodiff_value_at(builder, values[i]);
    return values;
}

static void cross(Bridger *bridger, Value value, Crossing crossing)
{
    IrBuilder *builder = &bridger->builder;
    const Slot *wanted = &bridger->custom->parameters[bridger->passed.count];
    if (!slot_is_address(wanted))
        value = autodiff_value_at(builder, value);
    else if (ir_kind(builder->pool, ir_value_type(builder, value)) != TYPE_ADDRESS)
        value = ir_emit_temporary(builder, value);
    VEC_PUSH(builder->arena, &bridger->passed, value);
    VEC_PUSH(builder->arena, &bridger->crossings, crossing);
}

static void pass_seed(Bridger *bridger, const Slot *slot, const IrField *field, Value output)
{
    Link *link = bridger->link;
    if (symbols_field_role(link->symbols, field) != ROLE_VALUE)
        return;
    Value seed = slot->role ? *bridger->next++ : 0;
    if (autodiff_is_paired_box(link, field))
        seed = autodiff_from_tangent(link, &bridger->builder, output, seed,
                                     bridger->custom->parameters[bridger->passed.count].type);
    cross(bridger, seed, (Crossing){slot});
}

static void pass_argument(Bridger *bridger, uint32_t index)
{
    Link *link = bridger->link;
    IrBuilder *builder = &bridger->builder;
    const Slot *slot = &bridger->bridge->primal->parameters[index];
    const Slot *declared = &bridger->bridge->bridged->parameters[index];
    Id wanted = bridger->custom->parameters[bridger->passed.count].type;
    if (declared->role && wanted == declared->type)
        refuse(bridger, "it takes 'this' without a pair, and interface values");
    Crossing crossing = {slot, autodiff_is_paired_box(link, declared_field(bridger, index + 1)),
                         *bridger->next++};
    Value value = crossing.given;
    if (is_dynamic(link->pool, slot->type) && symbols_is_only_output(slot->modifiers))
        value = ir_zero(link->pool, emptied(link, wanted));
    else if (crossing.is_paired)
        value = autodiff_to_declared_pair(link, builder, slot, autodiff_value_at(builder, value),
                                          bridger->outputs[index], wanted);
    cross(bridger, value, crossing);
}

// As the bridge gives it.
static Value taken_back(Bridger *bridger, Crossing crossing, Value value, Id type)
{
    return crossing.is_paired ? autodiff_to_private_pair(bridger->link, &bridger->builder,
                                                         crossing.slot, value, type)
                              : coerce_value(bridger->link, &bridger->builder, value, type);
}

static Value call_custom(Bridger *bridger)
{
    Link *link = bridger->link;
    Pool *pool = link->pool;
    IrBuilder *builder = &bridger->builder;
    const Routine *custom = bridger->custom;
    WordVec types = {0};
    VEC_PUSH(builder->arena, &types, ir_function(pool, custom->stub)->result);
    VEC_FOR_EACH (value, &bridger->passed)
        VEC_PUSH(builder->arena, &types, ir_value_type(builder, *value));
    Id function = link_function(link, instance_key(pool, custom->reference, IDS_OF(types)),
                                builder->location);
    Ids passed = calls_widen_arguments(link, builder, function, IDS_OF(bridger->passed));
    Value result = link_emit_call(link, builder, function, passed);
    for (uint32_t i = 0; i < passed.count; i++) {
        Crossing crossing = bridger->crossings.items[i];
        Id address = crossing.given ? ir_value_type(builder, crossing.given) : 0;
        if (ir_kind(pool, address) == TYPE_ADDRESS && passed.items[i] != crossing.given &&
            slot_is_written(&custom->parameters[i]))
            ir_emit_store(builder, crossing.given,
                          taken_back(bridger, crossing, ir_emit_load(builder, passed.items[i]),
                                     ir_pointee(pool, address)));
    }
    return result;
}

IrBody autodiff_bridge_source(Autodiff *autodiff, const Routine *bridge)
{
    Link *link = autodiff->link;
    const Routine *primal = bridge->primal;
    bool is_backward = bridge->kind == DERIVATIVE_BACKWARD;
    Bridger bridger = {link, .bridge = bridge,
                       .custom = bridge->bridged->modes[bridge->kind].custom};
    IrBuilder *builder = &bridger.builder;
    autodiff_start_builder(builder, link->pool, 16);
    bridger.next = autodiff_emit_parameters(builder, bridge);
    bridger.outputs = is_backward ? run_primal(&bridger, bridger.next)
                                  : ARENA_ARRAY(builder->arena, Value, primal->parameter_count + 1);
    for (uint32_t i = 0; i < primal->parameter_count; i++) {
        const Slot *slot = &primal->parameters[i];
        if (is_backward && symbols_is_only_output(slot->modifiers))
            pass_seed(&bridger, slot, declared_field(&bridger, i + 1), bridger.outputs[i]);
        else
            pass_argument(&bridger, i);
    }
    const IrField *returned = declared_field(&bridger, 0);
    if (is_backward)
        pass_seed(&bridger, &primal->result, returned, bridger.outputs[primal->parameter_count]);
    Value result = call_custom(&bridger);
    if (bridge->result.type)
        result = taken_back(&bridger,
                            (Crossing){&primal->result, autodiff_is_paired_box(link, returned)},
                            result, bridge->result.type);
    ir_emit(builder, IR_RETURN, 0, (Ids){&result, bridge->result.type != 0});
    return builder->body;
}

Routine *autodiff_new_bridge(Autodiff *autodiff, const Routine *declared, Routine *instance,
                             DerivativeKind kind)
{
    Routine *bridge = autodiff_new_routine(autodiff, declared->modes[kind].custom->reference,
                                           autodiff_derived_signature(autodiff, instance, kind));
    bridge->primal = instance;
    bridge->kind = kind;
    bridge->bridged = declared;
    return bridge;
}
