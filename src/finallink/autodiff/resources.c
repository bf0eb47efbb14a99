// SPIR-V cannot keep a resource for each iteration of a loop. So a backward derivative must see
// where each one comes from, and keeps only the numbers that choose it.
#include "finallink/autodiff/autodiff.h"
#include "finallink/opt/steps.h"

// Whether copying it in would lose nothing, as no derivative passes through a call to it.
static bool gives_plain_resources(Autodiff *autodiff, const Routine *callee)
{
    const Pool *pool = autodiff->pool;
    bool gives = ir_has(pool, callee->result.type, NODE_HAS_OPAQUE);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const Slot *slot = &callee->parameters[i];
        if (slot_is_address(slot) && !symbols_is_only_output(slot->modifiers) &&
            autodiff_tangent(autodiff, slot->type)->role)
            return false;
        gives |= slot_is_written(slot) && ir_has(pool, slot->type, NODE_HAS_OPAQUE);
    }
    return gives && (callee->primal ||
                     symbols_decl_of(autodiff->symbols, callee->reference, PART_BODY)->body);
}

// The linked function that an instruction calls, if that returns or writes a resource; else 0.
static Id giver_at(Autodiff *autodiff, const IrBody *body, uint32_t index)
{
    if (body->instructions[index].op != IR_CALL)
        return 0;
    Id function = ir_operands(body, index).items[0];
    Routine *callee = autodiff_callee(autodiff, function);
    if (callee && function == callee->plain_stub && gives_plain_resources(autodiff, callee))
        function = autodiff_linked(autodiff, callee, body->locations[index]);
    return ir_function(autodiff->pool, function)->body &&
                   opt_gives_resources(autodiff->pool, function)
               ? function
               : 0;
}

static Value copy_giver_in(Autodiff *autodiff, IrCopier *copier, Id function)
{
    for (uint32_t i = 1; i < copier->operands.count; i++) {
        Value *argument = &copier->buffer.items[i];
        Id type = ir_value_type(copier->builder, *argument);
        if (autodiff_tangent(autodiff, type)->role)
            *argument = IR_EMIT(copier->builder, IR_DETACH, type, *argument);
    }
    return opt_inline_call(autodiff->link, copier->builder, function,
                           ids_from(copier->operands, 1));
}

IrBody autodiff_trace_resources(Autodiff *autodiff, IrBody body)
{
    for (uint32_t i = 0; i < body.count;) {
        if (!giver_at(autodiff, &body, i++))
            continue;
        IrBuilder builder;
        IrCopier copier;
        ir_builder_start(&builder, autodiff->pool, &autodiff->pool->scratch, body.count);
        for (ir_copier_start(&copier, &builder, &body); ir_copier_next(&copier);) {
            Id function = giver_at(autodiff, &body, copier.index);
            if (function)
                ir_copier_set(&copier, copy_giver_in(autodiff, &copier, function));
            else
                ir_copier_keep(&copier);
        }
        body = builder.body;
        i = 0;
    }
    return body;
}

IrBody autodiff_number_resources(Autodiff *autodiff, IrBody body)
{
    bool needs_numbers = body.flags & OP_LOOPS && !autodiff->link->program->layouts.host_rule;
    for (uint32_t i = 0; needs_numbers && i < body.count; i++) {
        const Instruction *instruction = &body.instructions[i];
        if (instruction->op == IR_RESULT &&
            ir_has(autodiff->pool, instruction->type, NODE_HAS_OPAQUE))
            return opt_branch_on_resources(autodiff->pool, body);
    }
    return body;
}
