// Lets code call a generated derivative with pairs of interface values.
#include "finallink/autodiff/autodiff.h"
#include "finallink/dynamic/internal.h"

// An argument that the derivative gets a copy of, and writes.
typedef struct Output {
    const Slot *slot;
    bool is_paired;
    Value copy, address;
} Output;

typedef struct Adapter {
    Link *link;
    IrBuilder builder;
    const Routine *derivative;
    Id *types; // of the parameters
    uint32_t taken_count;
    WordVec passed;
    VEC(Output) outputs;
    bool has_widened; // one of the types, so the code is void
} Adapter;

static void pass_seed(Adapter *adapter, const Slot *slot, const IrField *field)
{
    if (symbols_field_role(adapter->link->symbols, field) != ROLE_VALUE)
        return;
    Value seed = IR_LOCAL | adapter->taken_count++;
    if (slot->role)
        VEC_PUSH(adapter->builder.arena, &adapter->passed,
                 autodiff_to_tangent(adapter->link, &adapter->builder, slot->type, seed));
}

static void pass_argument(Adapter *adapter, const Slot *slot, const IrField *field)
{
    Link *link = adapter->link;
    IrBuilder *builder = &adapter->builder;
    const Slot *wanted = &adapter->derivative->parameters[adapter->passed.count];
    Value given = IR_LOCAL | adapter->taken_count++;
    Value value = given;
    if (is_dynamic(link->pool, slot->type)) {
        bool is_paired = autodiff_is_paired_box(link, field);
        bool is_backward = adapter->derivative->kind == DERIVATIVE_BACKWARD;
        if (symbols_is_only_output(slot->modifiers))
            value = ir_zero(link->pool, wanted->type);
        else if (is_paired)
            value = autodiff_to_private_pair(link, builder, slot, autodiff_value_at(builder, given),
                                             wanted->type);
        else
            value = coerce_value(link, builder, autodiff_value_at(builder, given), slot->type);
        value = slot_is_address(wanted) ? ir_emit_temporary(builder, value) : value;
        if (is_backward ? is_paired : slot_is_written(slot))
            VEC_PUSH(builder->arena, &adapter->outputs, {slot, is_paired, value, given});
    }
    VEC_PUSH(builder->arena, &adapter->passed, value);
}

static void write_back(Adapter *adapter, const Output *output)
{
    Link *link = adapter->link;
    IrBuilder *builder = &adapter->builder;
    Id type = ir_pointee(link->pool, ir_value_type(builder, output->address));
    Value value = autodiff_value_at(builder, output->copy);
    if (output->is_paired)
        value = autodiff_to_declared_pair(link, builder, output->slot, value, 0, type);
    if (covers(link, type, ir_value_type(builder, value))) {
        ir_emit_store(builder, output->address, coerce_value(link, builder, value, type));
        return;
    }
    adapter->types[ir_index(output->address)] =
        ir_address_type(link->pool, join_types(link, IDS(type, ir_value_type(builder, value))));
    adapter->has_widened = true;
}

// Returns the result.
static Value call_derivative(Adapter *adapter, Ids fields, Id function)
{
    Link *link = adapter->link;
    IrBuilder *builder = &adapter->builder;
    const Routine *primal = adapter->derivative->primal;
    bool is_backward = adapter->derivative->kind == DERIVATIVE_BACKWARD;
    for (uint32_t i = 0; i < primal->parameter_count; i++) {
        const Slot *slot = &primal->parameters[i];
        const IrField *field = ir_field(link->pool, fields.items[i + 1]);
        if (is_backward && symbols_is_only_output(slot->modifiers))
            pass_seed(adapter, slot, field);
        else
            pass_argument(adapter, slot, field);
    }
    const IrField *returned = ir_field(link->pool, fields.items[0]);
    if (is_backward)
        pass_seed(adapter, &primal->result, returned);
    Value result = link_emit_call(link, builder, function, IDS_OF(adapter->passed));
    VEC_FOR_EACH (output, &adapter->outputs)
        write_back(adapter, output);
    if (is_backward || !autodiff_is_paired_box(link, returned))
        return result;
    return autodiff_to_declared_pair(
        link, builder, &primal->result, result, 0,
        link_concrete(link, symbols_pair_type(link->symbols, returned->type, ROLE_VALUE)));
}

Id autodiff_adapt_to_boxes(Link *link, Routine *derivative, Id signature, Ids types, Location use)
{
    Pool *pool = link->pool;
    Id function = autodiff_linked(link->autodiff, derivative, use);
    ArenaMark mark = arena_mark(&pool->scratch);
    Adapter adapter = {.types = arena_copy(&pool->scratch, types.items, types.count * sizeof(Id))};
    IrBuilder *builder = &adapter.builder;
    Value result;
    do {
        adapter = (Adapter){.link = link, .derivative = derivative, .types = adapter.types};
        autodiff_start_builder(builder, pool, 16);
        builder->location = use;
        for (uint32_t i = 0; i < types.count; i++)
            ir_emit_bare(builder, IR_PARAMETER, adapter.types[i]);
        result = call_derivative(&adapter, ir_items(pool, signature), function);
    } while (adapter.has_widened);
    ir_emit(builder, IR_RETURN, 0, (Ids){&result, result != 0});
    Id id =
        ir_new_function(pool, ir_function(pool, function)->name,
                        result ? ir_value_type(builder, result) : ir_basic_type(pool, TYPE_VOID));
    ir_function(pool, id)->must_inline = true;
    link_finish_function(link, id, builder->body);
    arena_release(&pool->scratch, mark);
    return id;
}
