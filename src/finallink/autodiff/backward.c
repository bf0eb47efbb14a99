// Makes the functions of a backward derivative: a whole one, or a recorder and a retracer.
#include "finallink/autodiff/backward.h"

// How a parameter of the primal is passed to the derivative.
typedef struct Passing {
    Value pair;   // an address, for the adjoint to be written to
    Value primal; // what that holds
    Value seed;   // the adjoint of what the primal code leaves in the parameter
} Passing;

// Returns what the primal code sees as the parameter.
static Value enter_parameter(Backward *backward, const Slot *slot, const Value **next,
                             Passing *passing, Value **next_companion)
{
    Autodiff *autodiff = backward->autodiff;
    IrBuilder *builder = &backward->builder;
    if (symbols_is_only_output(slot->modifiers)) {
        passing->seed = slot->role == ROLE_VALUE ? *(*next)++ : 0;
        return ir_emit_variable(builder, slot->type);
    }
    Value value = *(*next)++;
    bool is_reference = slot->modifiers & (MODIFIER_REF | MODIFIER_CONSTREF);
    if (slot->role == ROLE_VALUE) {
        passing->pair = value;
        Value pair = ir_emit_load(builder, value);
        if (slot_is_written(slot))
            passing->seed =
                autodiff_pair_part(autodiff, builder, slot->type, pair, PAIR_DIFFERENTIAL);
        value = passing->primal =
            autodiff_pair_part(autodiff, builder, slot->type, pair, PAIR_PRIMAL);
    } else if (slot->role) {
        Value pair = is_reference ? ir_emit_load(builder, value) : value;
        *(*next_companion)++ = ir_emit_element(builder, pair, PAIR_DIFFERENTIAL);
        value = ir_emit_element(builder, pair, PAIR_PRIMAL);
    } else if (is_reference) {
        return value;
    }
    return slot_is_address(slot) ? ir_emit_temporary(builder, value) : value;
}

// Emits a whole derivative, or if the tape is split, its second half.
static void generate(Backward *backward, const Routine *derivative)
{
    const Routine *primal = derivative->primal;
    const IrBody *body = &backward->activity.body;
    IrBuilder *builder = &backward->builder;
    Tape *tape = &backward->tape;
    Arena *arena = &backward->pool->scratch;
    uint32_t count = primal->parameter_count;
    Value *entered = ARENA_ARRAY(arena, Value, 2 * (size_t)count + 1);
    Value *next_companion = entered + count;
    Passing *passings = ARENA_ARRAY(arena, Passing, count + 1);
    for (uint32_t i = 0; i < body->count; i++)
        backward->adjoints[i] = (Adjoint){.needs_variable = backward->adjoints[i].needs_variable};
    autodiff_start_builder(builder, backward->pool, body->count * 3);
    const Value *parameters = autodiff_emit_parameters(builder, derivative);
    const Value *next = parameters;
    for (uint32_t i = 0; i < count; i++)
        entered[i] =
            enter_parameter(backward, &primal->parameters[i], &next, &passings[i], &next_companion);
    tape_start(tape, builder, entered,
               tape->context ? parameters[derivative->parameter_count - 1] : 0);
    if (!tape->is_split)
        tape_record(tape, primal->wrapped && primal->wrapped->modes[DERIVATIVE_BACKWARD].custom);
    if (builder->is_dead)
        return;

    WordVec steps = backward_open_region(backward, 0, body->count);
    for (uint32_t i = 0; i < count; i++) {
        if (passings[i].seed)
            ir_emit_store(builder, backward_adjoint_variable(backward, IR_LOCAL | i),
                          passings[i].seed);
    }
    Ids returned = ir_operands(body, body->count - 1);
    backward->rule.index = body->count - 1;
    if (primal->result.role == ROLE_VALUE && returned.count)
        backward_add_adjoint(backward, returned.items[0], *next);
    backward_reverse_steps(backward, steps);
    for (uint32_t i = 0; i < count; i++) {
        if (!passings[i].pair)
            continue;
        Value adjoint = backward_total_adjoint(backward, i);
        autodiff_store_differential(
            backward->autodiff, builder, passings[i].pair, passings[i].primal,
            adjoint ? adjoint : backward_zero(backward, primal->parameters[i].type));
    }
    ir_emit_bare(builder, IR_RETURN, 0);
}

IrBody autodiff_backward(Autodiff *autodiff, const Routine *derivative)
{
    Backward *backward = backward_open(autodiff, derivative->primal, false);
    generate(backward, derivative);
    if (tape_settle(&backward->tape, 0))
        generate(backward, derivative);
    return backward->builder.body;
}

static Id with_parameter(Pool *pool, Id signature, Id type, uint32_t modifiers)
{
    IrField field = {.type = type, .modifiers = modifiers | MODIFIER_NO_DIFF};
    return ir_list_append(pool, signature, ir_make_field(pool, field));
}

static Routine *new_half(Autodiff *autodiff, Routine *primal, Id signature, Id context)
{
    Id all = context
                 ? with_parameter(autodiff->pool, signature, context, MODIFIER_IN | MODIFIER_OUT)
                 : signature;
    Routine *half = autodiff_new_routine(autodiff, primal->reference, all);
    half->primal = primal;
    half->kind = DERIVATIVE_BACKWARD;
    return half;
}

static Routine *make_recorder(Backward *backward, Routine *primal)
{
    Pool *pool = backward->pool;
    IrBuilder *builder = &backward->builder;
    Tape *tape = &backward->tape;
    const IrBody *body = &tape->body;
    Id signature = primal->signature;
    for (uint32_t i = primal->parameter_count; body->instructions[i].op == IR_PARAMETER; i++)
        signature = with_parameter(pool, signature, body->instructions[i].type, 0);
    Routine *recorder = new_half(backward->autodiff, primal, signature, tape->context);
    autodiff_start_builder(builder, pool, body->count * 2);
    const Value *parameters = autodiff_emit_parameters(builder, recorder);
    tape_start(tape, builder, parameters, parameters[recorder->parameter_count - 1]);
    Value result = tape_record(tape, false);
    if (!result && primal->result.type)
        result = ir_undefined(pool, primal->result.type);
    ir_emit(builder, IR_RETURN, 0, (Ids){&result, result != 0});
    recorder->source = ir_store_body(pool, &builder->body);
    return recorder;
}

Halves autodiff_backward_halves(Autodiff *autodiff, Routine *routine)
{
    Pool *pool = autodiff->pool;
    Backward *backward = backward_open(autodiff, routine, true);
    Id signature = autodiff_derived_signature(autodiff, routine, DERIVATIVE_BACKWARD);
    Halves halves = {.retracer = new_half(autodiff, routine, signature, 0)};
    generate(backward, halves.retracer);
    if (tape_settle(&backward->tape, ir_decl_of(pool, routine->reference)->name)) {
        halves.context = backward->tape.context;
        halves.recorder = make_recorder(backward, routine);
        halves.retracer = new_half(autodiff, routine, signature, halves.context);
        generate(backward, halves.retracer);
    }
    halves.retracer->source = ir_store_body(pool, &backward->builder.body);
    return halves;
}
