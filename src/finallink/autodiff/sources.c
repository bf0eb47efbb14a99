// Makes the source of each routine, and links the generated ones.
#include "finallink/autodiff/autodiff.h"

Value *autodiff_emit_parameters(IrBuilder *builder, const Routine *routine)
{
    Value *values = ARENA_ARRAY(builder->arena, Value, routine->parameter_count + 1);
    builder->location = ir_decl_of(builder->pool, routine->reference)->location;
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        const Slot *slot = &routine->parameters[i];
        Id type = slot_is_address(slot) ? ir_address_type(builder->pool, slot->type) : slot->type;
        values[i] = ir_emit_bare(builder, IR_PARAMETER, type);
    }
    return values;
}

Value autodiff_emit_call(IrBuilder *builder, const Routine *routine, Id stub, Ids arguments)
{
    Value *operands = arena_take(builder->arena, (arguments.count + 1) * sizeof(Value));
    operands[0] = stub;
    for (uint32_t i = 0; i < arguments.count; i++)
        operands[i + 1] = arguments.items[i];
    return ir_emit(builder, IR_CALL, routine->result.type, (Ids){operands, arguments.count + 1});
}

static void apply_no_diff_marks(Autodiff *autodiff, IrBody *body)
{
    Value *last_callee = NULL;
    for (uint32_t i = 0; i < body->count; i++) {
        Instruction *instruction = (Instruction *)&body->instructions[i];
        if (instruction->op == IR_CALL)
            last_callee = (Value *)ir_operands(body, i).items;
        if (instruction->op != IR_NO_DIFF)
            continue;
        const Routine *callee = last_callee ? autodiff_callee(autodiff, *last_callee) : NULL;
        if (callee && !instruction->count)
            *last_callee = callee->plain_stub;
        last_callee = NULL;
        *instruction = (Instruction){.op = IR_NOP};
    }
}

// A body that hands its parameters to the wrapped routine, or to a function without Slang code.
static IrBody forwarding_body(Autodiff *autodiff, const Routine *routine)
{
    IrBuilder builder;
    autodiff_start_builder(&builder, autodiff->pool, 8);
    Ids arguments = {autodiff_emit_parameters(&builder, routine), routine->parameter_count};
    const Routine *wrapped = routine->wrapped;
    Value result =
        wrapped ? autodiff_emit_call(&builder, wrapped, wrapped->stub, arguments)
                : link_emit_reference_call(autodiff->link, &builder, routine->reference, arguments);
    ir_emit(&builder, IR_RETURN, 0, (Ids){&result, routine->result.type != 0});
    return builder.body;
}

static IrBody make_source(Autodiff *autodiff, const Routine *routine)
{
    if (routine->bridged)
        return autodiff_bridge_source(autodiff, routine);
    if (routine->primal)
        return routine->kind == DERIVATIVE_FORWARD ? autodiff_forward(autodiff, routine)
                                                   : autodiff_backward(autodiff, routine);
    Id generic = symbols_decl_of(autodiff->symbols, routine->reference, PART_BODY)->body;
    if (routine->wrapped || !generic)
        return forwarding_body(autodiff, routine);
    uint32_t outer = autodiff->viewer;
    autodiff->viewer = ir_decl_of(autodiff->pool, routine->reference)->module;
    IrBody body = link_specialize_for_autodiff(autodiff->link, generic, routine->reference);
    autodiff->viewer = outer;
    apply_no_diff_marks(autodiff, &body);
    return body;
}

// Each nested routine keeps several large frames on the stack.
enum { FRAMES_PER_ROUTINE = 4 };

void autodiff_open(Autodiff *autodiff, Routine *routine, Location use)
{
    if (routine->is_open)
        ir_fatal(autodiff->pool, use, E_RECURSION,
                 "'%s' is recursive, which the target does not allow",
                 ir_describe(autodiff->pool, routine->reference));
    routine->is_open = true;
    for (int i = 0; i < FRAMES_PER_ROUTINE; i++)
        ir_descend(autodiff->pool, use);
}

void autodiff_close(Autodiff *autodiff, Routine *routine)
{
    routine->is_open = false;
    autodiff->pool->depth -= FRAMES_PER_ROUTINE;
}

Id autodiff_source(Autodiff *autodiff, Routine *routine)
{
    Pool *pool = autodiff->pool;
    if (routine->source)
        return routine->source;
    Location use = autodiff->link->location;
    ArenaMark mark = arena_mark(&pool->scratch);
    autodiff_open(autodiff, routine, use);
    IrBody body = make_source(autodiff, routine);
    autodiff_require_sound_source(autodiff, routine, &body);
    routine->source = ir_store_body(pool, &body);
    autodiff_close(autodiff, routine);
    arena_release(&pool->scratch, mark);
    autodiff->link->location = use;
    return routine->source;
}

const Halves *autodiff_halves(Autodiff *autodiff, Routine *routine)
{
    if (routine->halves.retracer)
        return &routine->halves;
    Arena *scratch = &autodiff->pool->scratch;
    ArenaMark mark = arena_mark(scratch);
    autodiff_open(autodiff, routine, autodiff->link->location);
    routine->halves = autodiff_backward_halves(autodiff, routine);
    autodiff_close(autodiff, routine);
    arena_release(scratch, mark);
    return &routine->halves;
}

static IrBody without_stubs(Autodiff *autodiff, IrBody source)
{
    Link *link = autodiff->link;
    IrBuilder builder;
    IrCopier copier;
    autodiff_start_builder(&builder, link->pool, source.count);
    for (ir_copier_start(&copier, &builder, &source); ir_copier_next(&copier);) {
        Value first = copier.operands.count ? copier.operands.items[0] : 0;
        Routine *callee = copier.op == IR_CALL ? autodiff_callee(autodiff, first) : NULL;
        if (callee && callee->primal)
            ir_copier_set(&copier,
                          link_emit_call(link, &builder,
                                         autodiff_linked(autodiff, callee, builder.location),
                                         ids_from(copier.operands, 1)));
        else if (callee)
            ir_copier_set(&copier, link_emit_reference_call(link, &builder, callee->reference,
                                                            ids_from(copier.operands, 1)));
        else if (copier.op == IR_DETACH)
            ir_copier_set(&copier, first);
        else if (copier.op != IR_LOOP_BOUND && copier.op != IR_NO_DIFF)
            link_keep_instruction(link, &copier);
    }
    return builder.body;
}

static const char *prefix_of(const Routine *derivative)
{
    if (derivative == derivative->primal->halves.recorder)
        return "record";
    return derivative->kind == DERIVATIVE_FORWARD ? "fwd" : "bwd";
}

Id autodiff_linked(Autodiff *autodiff, Routine *routine, Location use)
{
    Pool *pool = autodiff->pool;
    if (!routine->primal)
        return link_function(autodiff->link, routine->reference, use);
    if (routine->linked)
        return routine->linked;
    autodiff->link->location = use;
    IrBody source = ir_body(pool, autodiff_source(autodiff, routine));
    const IrFunction *stub = ir_function(pool, routine->stub);
    const char *name =
        string_format(&pool->arena, "%s_%s", prefix_of(routine), ir_chars(pool, stub->name));
    Id function = ir_new_function(pool, ir_c_string(pool, name), stub->result);
    ir_function(pool, function)->source = routine->reference;
    ArenaMark mark = arena_mark(&pool->scratch);
    autodiff_open(autodiff, routine, use);
    link_finish_function(autodiff->link, function, without_stubs(autodiff, source));
    autodiff_close(autodiff, routine);
    arena_release(&pool->scratch, mark);
    routine->linked = function;
    return function;
}
