// Finds the instructions that carry a derivative from an input to an output. A variable counts as
// one value, whatever is stored in it and when.
#include "base/graph.h"
#include "finallink/autodiff/autodiff.h"

typedef struct Analysis {
    Activity activity;
    DerivativeKind kind;
    Graph flows;
    WordVec inputs, outputs;
} Analysis;

static bool has_tangent(const Activity *activity, Id type)
{
    return autodiff_tangent(activity->autodiff, type)->role == ROLE_VALUE;
}

// 1 + the index of the value or the variable that holds an operand's derivative, or 0.
static uint32_t holder_of(const Activity *activity, Value value)
{
    if (!ir_is_local(value))
        return 0;
    uint32_t root = activity->roots[ir_index(value)];
    return root || !has_tangent(activity, activity_type(activity, value)) ? root
                                                                          : ir_index(value) + 1;
}

static void connect(Analysis *analysis, uint32_t from, uint32_t to)
{
    if (from && to)
        graph_connect(&analysis->flows, from - 1, to - 1);
}

static void connect_call(Analysis *analysis, uint32_t index, const Routine *callee, Ids arguments)
{
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const Slot *slot = &callee->parameters[i];
        uint32_t holder =
            slot->role == ROLE_VALUE ? holder_of(&analysis->activity, arguments.items[i]) : 0;
        if (!symbols_is_only_output(slot->modifiers))
            connect(analysis, holder, index + 1);
        if (slot_is_written(slot))
            connect(analysis, index + 1, holder);
    }
    const Mode *mode = &callee->modes[analysis->kind];
    if (mode->custom || mode->reaches_custom) {
        VEC_PUSH(analysis->flows.arena, &analysis->inputs, index);
        VEC_PUSH(analysis->flows.arena, &analysis->outputs, index);
    }
}

// Whether an operand of an instruction on aggregates has a place in the tangent.
static bool is_tracked_part(const Activity *activity, uint32_t index, uint32_t operand)
{
    Autodiff *autodiff = activity->autodiff;
    const Instruction *instruction = &activity->body.instructions[index];
    Ids operands = ir_operands(&activity->body, index);
    switch (instruction->op) {
    case IR_CONSTRUCT:
        return autodiff_tangent_index(autodiff, instruction->type, ir_int(autodiff->pool, operand));
    case IR_EXTRACT:
        return autodiff_tangent_index(autodiff, activity_type(activity, operands.items[0]),
                                      operands.items[1]);
    case IR_INSERT:
        return !operand || autodiff_tangent_index(autodiff, instruction->type, operands.items[1]);
    case IR_DETACH:
        return operand;
    default:
        return !symbols_is_flat(instruction->op);
    }
}

static void connect_operands(Analysis *analysis, uint32_t index)
{
    const Activity *activity = &analysis->activity;
    const Instruction *instruction = &activity->body.instructions[index];
    Ids operands = ir_operands(&activity->body, index);
    for (uint32_t i = 0; i < operands.count; i++) {
        Value operand = operands.items[i];
        uint32_t holder = holder_of(activity, operand);
        bool is_address = holder && activity->roots[ir_index(operand)];
        if (is_address && instruction->op != IR_LOAD) {
            connect(analysis, holder, index + 1);
            connect(analysis, index + 1, holder);
        } else if (holder && has_tangent(activity, instruction->type) &&
                   is_tracked_part(activity, index, i)) {
            connect(analysis, holder, index + 1);
        }
    }
}

static void visit_parameter(Analysis *analysis, uint32_t index, const Slot *slot)
{
    Activity *activity = &analysis->activity;
    if (slot_is_address(slot) && has_tangent(activity, slot->type) &&
        (slot->role || !(slot->modifiers & MODIFIER_REF)))
        activity->roots[index] = index + 1;
    if (slot->role != ROLE_VALUE)
        return;
    VEC_PUSH(analysis->flows.arena, &analysis->inputs, index);
    if (slot_is_written(slot))
        VEC_PUSH(analysis->flows.arena, &analysis->outputs, index);
}

static void visit(Analysis *analysis, const Routine *routine, uint32_t index)
{
    Activity *activity = &analysis->activity;
    Autodiff *autodiff = activity->autodiff;
    const Instruction *instruction = &activity->body.instructions[index];
    Ids operands = ir_operands(&activity->body, index);
    uint32_t first = operands.count ? holder_of(activity, operands.items[0]) : 0;
    const Routine *callee =
        instruction->op == IR_CALL ? autodiff_callee(autodiff, operands.items[0]) : NULL;
    if (instruction->op == IR_PARAMETER) {
        if (index < routine->parameter_count)
            visit_parameter(analysis, index, &routine->parameters[index]);
    } else if (instruction->op == IR_VARIABLE) {
        bool is_tracked = has_tangent(activity, ir_pointee(autodiff->pool, instruction->type));
        activity->roots[index] = is_tracked ? index + 1 : 0;
    } else if (instruction->op == IR_MEMBER) {
        Id aggregate = ir_pointee(autodiff->pool, activity_type(activity, operands.items[0]));
        if (first && autodiff_tangent_index(autodiff, aggregate, operands.items[1]))
            activity->roots[index] = first;
    } else if (instruction->op == IR_STORE) {
        connect(analysis, holder_of(activity, operands.items[1]), first);
    } else if (instruction->op == IR_RETURN) {
        if (first && routine->result.role == ROLE_VALUE)
            VEC_PUSH(analysis->flows.arena, &analysis->outputs, first - 1);
    } else if (!callee) {
        connect_operands(analysis, index);
    } else if (operands.items[0] == callee->stub) {
        connect_call(analysis, index, callee, ids_from(operands, 1));
    }
}

Activity autodiff_find_activity(Autodiff *autodiff, const Routine *routine, IrBody body,
                                DerivativeKind kind)
{
    Arena *arena = &autodiff->pool->scratch;
    Analysis analysis = {{autodiff, body, ARENA_ARRAY(arena, bool, body.count),
                          ARENA_ARRAY(arena, uint32_t, body.count)},
                         kind,
                         {arena, body.count}};
    Activity *activity = &analysis.activity;
    for (uint32_t i = 0; i < body.count; i++)
        visit(&analysis, routine, i);
    const bool *is_varied = graph_reach(&analysis.flows, analysis.inputs, false);
    const bool *is_useful = graph_reach(&analysis.flows, analysis.outputs, true);
    // An address is as active as its variable, and a store as its address.
    for (uint32_t i = 0; i < body.count; i++) {
        uint32_t holder = activity->roots[i] ? activity->roots[i] - 1 : i;
        activity->is_active[i] = body.instructions[i].op == IR_STORE
                                     ? activity_has(activity, ir_operands(&body, i).items[0])
                                     : is_varied[holder] && is_useful[holder];
    }
    return *activity;
}
