// Settles how each call of a routine is differentiated: by a derivative of the callee, as part of
// the caller, or not at all.
#include "finallink/autodiff/autodiff.h"

typedef struct Preparer {
    Autodiff *autodiff;
    Routine *routine;
    DerivativeKind kind;
    IrBuilder builder;
    bool passes_pointers;
} Preparer;

static Value copy_source(Preparer *preparer, Routine *routine, Ids arguments);

// What holds a resource can only go in, and only the instance of a box has a pair type.
static bool can_cross_call(Autodiff *autodiff, const Slot *slot, bool is_result)
{
    const Pool *pool = autodiff->pool;
    if (!slot->type)
        return true;
    bool is_output = is_result || slot_is_address(slot);
    Role role = autodiff_tangent(autodiff, slot->type)->role;
    if (ir_has(pool, slot->type, NODE_HAS_OPAQUE) && (is_output || role == ROLE_VALUE))
        return false;
    if (ir_has(pool, slot->type, NODE_HAS_OPENED) && !slot->is_linked && (role || slot->role))
        return false;
    return !(is_output && role == ROLE_POINTER) && !autodiff_is_pack(pool, slot->type) &&
           ir_kind(pool, slot->type) != TYPE_ADDRESS &&
           !(slot->modifiers & (MODIFIER_REF | MODIFIER_CONSTREF));
}

static bool is_copied_in(Autodiff *autodiff, const Routine *caller, const Routine *callee)
{
    const Decl *decl = ir_decl_of(autodiff->pool, callee->reference);
    bool is_copied = callee == caller->wrapped || callee->wrapped ||
                     decl->module == MODULE_BUILTIN || decl->modifiers & MODIFIER_SYNTHESIZED ||
                     !can_cross_call(autodiff, &callee->result, true);
    for (uint32_t i = 0; i < callee->parameter_count && !is_copied; i++)
        is_copied = !can_cross_call(autodiff, &callee->parameters[i], false);
    return is_copied;
}

// A whole backward derivative runs its primal again, which must then give the same.
static bool must_run_once(Autodiff *autodiff, Routine *callee, Location use)
{
    Id function = ir_operand(autodiff->pool, callee->reference, 0);
    if (symbols_function_is(autodiff->symbols, function, WORD_PreferRecompute))
        return false;
    return symbols_function_is(autodiff->symbols, function, WORD_PreferCheckpoint) ||
           autodiff_has_effects(autodiff, autodiff_linked(autodiff, callee, use));
}

static bool is_recomputed(Autodiff *autodiff, Routine *callee, Location use)
{
    Id function = ir_operand(autodiff->pool, callee->reference, 0);
    bool may = callee->result.type &&
               !symbols_function_is(autodiff->symbols, function, WORD_PreferCheckpoint);
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        may &= !slot_is_address(&callee->parameters[i]);
    if (!may || ir_decl(autodiff->pool, function)->intrinsic)
        return may;
    Id linked = autodiff_linked(autodiff, callee, use);
    return !autodiff_has_effects(autodiff, linked) &&
           (symbols_function_is(autodiff->symbols, function, WORD_PreferRecompute) ||
            autodiff_is_cheap(autodiff, linked));
}

static bool takes_pointers(const Routine *routine)
{
    bool does = false;
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        does |= routine->parameters[i].role == ROLE_POINTER;
    return does;
}

static Value detached(Preparer *preparer, const Slot *slot, Value value)
{
    bool is_cut =
        slot->type && !slot->role && autodiff_tangent(preparer->autodiff, slot->type)->role;
    return is_cut ? IR_EMIT(&preparer->builder, IR_DETACH, slot->type, value) : value;
}

// Copies a callee in. No derivative crosses a parameter or a result that has no role.
static Value copy_in(Preparer *preparer, Routine *callee, Ids arguments)
{
    IrBuilder *builder = &preparer->builder;
    Value *passed = arena_copy(builder->arena, arguments.items, arguments.count * sizeof(Value));
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Slot *slot = &callee->parameters[i];
        if (!slot_is_address(slot))
            passed[i] = detached(preparer, slot, passed[i]);
        else if (!slot->role && !(slot->modifiers & MODIFIER_REF) &&
                 autodiff_tangent(preparer->autodiff, slot->type)->role)
            passed[i] = ir_emit_temporary(
                builder, detached(preparer, slot, ir_emit_load(builder, passed[i])));
    }
    Value result = copy_source(preparer, callee, (Ids){passed, arguments.count});
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Slot *slot = &callee->parameters[i];
        if (!slot_is_written(slot) || passed[i] == arguments.items[i])
            continue;
        Value value = ir_emit_load(builder, passed[i]);
        Value before = ir_emit_load(builder, arguments.items[i]);
        ir_emit_store(builder, arguments.items[i],
                      symbols_is_only_output(slot->modifiers)
                          ? detached(preparer, slot, value)
                          : IR_EMIT(builder, IR_DETACH, slot->type, value, before));
    }
    return detached(preparer, &callee->result, result);
}

static Value call_with_derivative(Preparer *preparer, Routine *callee, Ids arguments)
{
    IrBuilder *builder = &preparer->builder;
    Mode *mode = &callee->modes[preparer->kind];
    Autodiff *autodiff = preparer->autodiff;
    if (!mode->custom) {
        autodiff->link->location = builder->location;
        autodiff_prepare(autodiff, callee, preparer->kind);
    }
    if (preparer->kind == DERIVATIVE_BACKWARD && !callee->has_policy) {
        callee->runs_once = !mode->custom && must_run_once(autodiff, callee, builder->location);
        callee->is_recomputed = is_recomputed(autodiff, callee, builder->location);
        callee->has_policy = true;
    }
    preparer->routine->modes[preparer->kind].reaches_custom |= mode->custom || mode->reaches_custom;
    WordVec operands = {0};
    IR_FOR_EACH (argument, arguments)
        VEC_PUSH(builder->arena, &operands, argument);
    bool has_more = preparer->kind == DERIVATIVE_BACKWARD || takes_pointers(callee);
    preparer->passes_pointers |= takes_pointers(callee);
    for (uint32_t i = 0; has_more && i < arguments.count; i++) {
        const Slot *slot = &callee->parameters[i];
        Value value = arguments.items[i];
        if (symbols_is_only_output(slot->modifiers))
            value = ir_undefined(builder->pool, slot->type);
        else if (slot_is_address(slot))
            value = ir_emit_load(builder, value);
        VEC_PUSH(builder->arena, &operands, value);
    }
    return autodiff_emit_call(builder, callee, callee->stub, IDS_OF(operands));
}

// An `inout` argument keeps its derivative, unless the callee promises one that is zero.
static Value call_without_derivative(Preparer *preparer, const Routine *callee, Ids arguments)
{
    IrBuilder *builder = &preparer->builder;
    Value result = autodiff_emit_call(builder, callee, callee->plain_stub, arguments);
    bool is_zero = callee->has_zero_derivative || callee->modes[DERIVATIVE_BACKWARD].custom;
    for (uint32_t i = 0; is_zero && i < arguments.count; i++) {
        const Slot *slot = &callee->parameters[i];
        if (slot->role == ROLE_VALUE && slot_is_written(slot))
            ir_emit_store(
                builder, arguments.items[i],
                IR_EMIT(builder, IR_DETACH, slot->type, ir_emit_load(builder, arguments.items[i])));
    }
    return result;
}

static Value prepare_call(Preparer *preparer, Routine *callee, Ids arguments)
{
    Pool *pool = preparer->autodiff->pool;
    IrBuilder *builder = &preparer->builder;
    autodiff_require_sound_routine(preparer->autodiff, callee,
                                   routine_gives_companion(callee) ? DERIVATIVE_FORWARD
                                                                   : preparer->kind);
    if (callee->bridged)
        ir_fatal(pool, builder->location, E_UNSUPPORTED,
                 "differentiating '%s' is not implemented, as it has pairs of interface values",
                 ir_describe(pool, callee->reference));
    if (routine_gives_companion(callee)) {
        preparer->passes_pointers = true;
        return autodiff_emit_call(builder, callee, callee->stub, arguments);
    }
    if (callee->substitute || callee->has_differentiable_body)
        autodiff_refuse_stored_pairs(preparer->autodiff, callee, builder->location);
    if (callee->substitute && !callee->modes[preparer->kind].custom) {
        callee = callee->substitute;
        autodiff_require_sound_routine(preparer->autodiff, callee, preparer->kind);
    }
    if (callee->modes[preparer->kind].custom)
        return call_with_derivative(preparer, callee, arguments);
    if (callee->has_differentiable_body)
        return is_copied_in(preparer->autodiff, preparer->routine, callee)
                   ? copy_in(preparer, callee, arguments)
                   : call_with_derivative(preparer, callee, arguments);
    if (callee->modes[DERIVATIVE_FORWARD].custom)
        ir_fatal(pool, builder->location, E_NOT_DIFFERENTIABLE,
                 "'%s' has a forward derivative, but no backward one",
                 ir_describe(pool, callee->reference));
    return call_without_derivative(preparer, callee, arguments);
}

static void copy_instruction(Preparer *preparer, IrCopier *copier)
{
    if (copier->op == IR_ABORT && preparer->kind == DERIVATIVE_BACKWARD)
        ir_fatal(preparer->autodiff->pool, preparer->builder.location, E_NOT_DIFFERENTIABLE,
                 "'abort' cannot be in a function that is differentiated backwards");
    Value first = copier->op == IR_CALL ? copier->operands.items[0] : 0;
    Routine *callee = first ? autodiff_callee(preparer->autodiff, first) : NULL;
    if (callee && first == callee->stub)
        ir_copier_set(copier, prepare_call(preparer, callee, ids_from(copier->operands, 1)));
    else if (copier->op != IR_NO_DIFF)
        ir_copier_keep(copier);
}

static bool returns_once(const IrBody *body)
{
    uint32_t first = 0;
    while (first < body->count && body->instructions[first].op != IR_RETURN)
        first++;
    return first + 1 >= body->count;
}

static Value copy_source(Preparer *preparer, Routine *routine, Ids arguments)
{
    Autodiff *autodiff = preparer->autodiff;
    Pool *pool = autodiff->pool;
    IrBuilder *builder = &preparer->builder;
    Location site = autodiff->link->location = builder->location;
    IrBody body = ir_body(pool, autodiff_source(autodiff, routine));
    bool is_builtin = ir_decl_of(pool, routine->reference)->module == MODULE_BUILTIN;
    Id type = routine->result.type;
    Value variable = type && !returns_once(&body) ? ir_emit_variable(builder, type) : 0;
    Value block = returns_once(&body) ? 0 : ir_emit_block(builder);
    Value result = type ? ir_undefined(pool, type) : 0;
    autodiff_open(autodiff, routine, site);
    IrCopier copier;
    for (ir_copier_start(&copier, builder, &body); ir_copier_next(&copier);) {
        builder->location = is_builtin || routine->wrapped ? site : builder->location;
        if (copier.op == IR_PARAMETER) {
            ir_copier_set(&copier, arguments.items[copier.index]);
        } else if (copier.op != IR_RETURN) {
            copy_instruction(preparer, &copier);
        } else {
            result = type ? copier.operands.items[0] : 0;
            if (variable)
                ir_emit_store(builder, variable, result);
            if (block)
                IR_EMIT(builder, IR_BREAK, 0, block);
        }
    }
    autodiff_close(autodiff, routine);
    builder->location = site;
    if (block)
        ir_emit_bare(builder, IR_END, 0);
    return variable ? ir_emit_load(builder, variable) : result;
}

IrBody autodiff_prepare(Autodiff *autodiff, Routine *routine, DerivativeKind kind)
{
    Pool *pool = autodiff->pool;
    Mode *mode = &routine->modes[kind];
    if (mode->prepared)
        return ir_body(pool, mode->prepared);
    autodiff_require_sound_routine(autodiff, routine, kind);
    ArenaMark mark = arena_mark(&pool->scratch);
    Preparer *preparer = ARENA_NEW(&pool->scratch, Preparer);
    IrBuilder *builder = &preparer->builder;
    *preparer = (Preparer){.autodiff = autodiff, .routine = routine, .kind = kind};
    autodiff_start_builder(builder, pool, 64);
    Ids parameters = {autodiff_emit_parameters(builder, routine), routine->parameter_count};
    builder->location = autodiff->link->location;
    Value result = copy_source(preparer, routine, parameters);
    ir_emit(builder, IR_RETURN, 0, (Ids){&result, result != 0});
    IrBody body = builder->body;
    if (preparer->passes_pointers || takes_pointers(routine))
        body = autodiff_add_companions(autodiff, routine, autodiff_demote(pool, body, false));
    if (kind == DERIVATIVE_BACKWARD)
        body = autodiff_trace_resources(autodiff, body);
    body = opt_promote_variables(pool, opt_legalize_exits(pool, body));
    body = opt_unroll_loops(pool, opt_remove_dead_code(pool, body));
    if (kind == DERIVATIVE_BACKWARD)
        body = autodiff_number_resources(autodiff, body);
    body = autodiff_demote(pool, body, kind == DERIVATIVE_BACKWARD);
    mode->prepared = ir_store_body(pool, &body);
    arena_release(&pool->scratch, mark);
    return ir_body(pool, mode->prepared);
}
