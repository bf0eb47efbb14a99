// Holds code from a file to the signatures that differentiation goes by. See ir/typing.h.
#include "finallink/autodiff/autodiff.h"

static bool fits(Pool *pool, const Slot *slot, Id type)
{
    if (slot_is_address(slot) != (ir_kind(pool, type) == TYPE_ADDRESS))
        return false;
    return !slot->type || slot->type == (slot_is_address(slot) ? ir_pointee(pool, type) : type);
}

static bool takes(Pool *pool, const Routine *callee, const IrBody *body, Ids arguments)
{
    bool does = arguments.count == callee->parameter_count;
    for (uint32_t i = 0; does && i < arguments.count; i++)
        does = fits(pool, &callee->parameters[i], ir_type_of(pool, body, arguments.items[i]));
    return does;
}

void autodiff_require_sound_source(Autodiff *autodiff, const Routine *routine, const IrBody *body)
{
    Pool *pool = autodiff->pool;
    if (!pool->suspect)
        return;
    ir_require_sound(pool, body->count > routine->parameter_count &&
                               ir_returns(pool, body, ir_function(pool, routine->stub)->result));
    for (uint32_t i = 0; i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        Ids operands = ir_operands(body, i);
        const Routine *callee =
            instruction->op == IR_CALL ? autodiff_callee(autodiff, operands.items[0]) : NULL;
        ir_require_sound(pool, instruction->op == IR_PARAMETER
                                   ? i < routine->parameter_count &&
                                         fits(pool, &routine->parameters[i], instruction->type)
                                   : i >= routine->parameter_count);
        ir_require_sound(pool, !callee || takes(pool, callee, body, ids_from(operands, 1)));
    }
}

// A method's derivative may take `this` without a pair.
static bool has_signature_of(const Routine *given, const Routine *wanted, const Routine *primal)
{
    bool has = given->parameter_count == wanted->parameter_count &&
               given->result.type == wanted->result.type;
    for (uint32_t i = 0; has && i < given->parameter_count; i++) {
        const Slot *slot = &given->parameters[i];
        has = slot->type == wanted->parameters[i].type
                  ? slot_is_address(slot) == slot_is_address(&wanted->parameters[i]) ||
                        !slot->role || !i
                  : !i && primal->parameter_count && slot->type == primal->parameters[0].type;
    }
    return has;
}

void autodiff_require_sound_routine(Autodiff *autodiff, const Routine *routine, DerivativeKind kind)
{
    Pool *pool = autodiff->pool;
    if (!pool->suspect)
        return;
    for (uint32_t i = 0; i <= routine->parameter_count; i++) {
        const Slot *slot = i ? &routine->parameters[i - 1] : &routine->result;
        ir_require_sound(pool, slot->role != ROLE_VALUE ||
                                   ir_has(pool, slot->type, NODE_HAS_OPENED) ||
                                   autodiff_tangent(autodiff, slot->type)->role == ROLE_VALUE);
    }
    if (routine->substitute)
        ir_require_sound(pool, has_signature_of(routine->substitute, routine, routine));
    const Routine *custom = routine->modes[kind].custom;
    if (custom)
        ir_require_sound(pool, has_signature_of(custom,
                                                autodiff_new_routine(autodiff, routine->reference,
                                                                     autodiff_derived_signature(
                                                                         autodiff, routine, kind)),
                                                routine));
}
