// Emits functions, and hands each instruction to the file for its group.
#include "emit/spirv/flow.h"

#include "ir/print.h"

#include <string.h>

Emitted spirv_emitted(Spirv *spirv, Value value)
{
    if (ir_is_local(value) && !spirv->values[ir_index(value)].id)
        ir_fatal(spirv->pool, spirv->location, E_NOT_CONSTANT,
                 "which string is used here must be known when linking");
    if (ir_is_local(value))
        return spirv->values[ir_index(value)];
    if (ir_kind(spirv->pool, value) == NODE_VARIABLE)
        return spirv_global(spirv, value);
    if (ir_has(spirv->pool, value, NODE_HAS_OPAQUE) ||
        ir_kind(spirv->pool, ir_operand(spirv->pool, value, 0)) == TYPE_ADDRESS)
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "a '%s' is used here before it is given a value",
                 ir_describe(spirv->pool, ir_operand(spirv->pool, value, 0)));
    return (Emitted){.id = spirv_constant(spirv, value)};
}

SpvId spirv_other_value(Spirv *spirv, Value value)
{
    if (!ir_is_local(value) && ir_is_literal(spirv->pool, value) &&
        !ir_node(spirv->pool, value)->flags && ir_kind(spirv->pool, value) != NODE_UNDEFINED)
        return spirv_constant(spirv, value);
    Emitted emitted = spirv_emitted(spirv, value);
    if (emitted.is_pointer)
        spirv_unsupported(spirv, "storing, choosing or comparing the address of a variable as",
                          spirv_type_of(spirv, value));
    return emitted.id;
}

SpvId spirv_function_id(Spirv *spirv, Id function)
{
    SpvId id = map_get(&spirv->globals, function);
    if (!id) {
        id = spirv_new_id(spirv);
        map_put(spirv->arena, &spirv->globals, function, id);
    }
    return id;
}

static SpvId emit_call(Spirv *spirv, Id type, Ids operands)
{
    SpvId *ids = arena_take(&spirv->pool->scratch, operands.count * sizeof(SpvId));
    ids[0] = ir_kind(spirv->pool, operands.items[0]) == NODE_TEXT
                 ? spirv_imported_function(spirv, type, operands)
                 : spirv_function_id(spirv, operands.items[0]);
    for (uint32_t i = 1; i < operands.count; i++)
        ids[i] = spirv_value(spirv, operands.items[i]);
    SpvId result = spirv_type(spirv, type);
    SpvId wrapper = spirv_result_wrapper(spirv, type);
    SpvId value =
        spirv_op(spirv, SpvOpFunctionCall, wrapper ? wrapper : result, (Ids){ids, operands.count});
    return wrapper ? SPIRV_OP(spirv, SpvOpCompositeExtract, result, value, 0) : value;
}

static void emit_demote(Spirv *spirv)
{
    spirv_require(spirv, SpvCapabilityDemoteToHelperInvocation);
    spirv_put(spirv, SECTION_CODE, SpvOpDemoteToHelperInvocation, (Ids){0});
}

static Emitted emit_non_uniform(Spirv *spirv, Id type, Value operand)
{
    Emitted value = spirv_emitted(spirv, operand);
    value.is_non_uniform = true;
    if (!ir_has(spirv->pool, type, NODE_HAS_OPAQUE))
        value.id = SPIRV_OP(spirv, SpvOpCopyObject, spirv_type(spirv, type), value.id);
    spirv_mark_non_uniform(spirv, value);
    return value;
}

// What is computed from an index that differs between threads differs too.
static bool inherits_non_uniformity(const Spirv *spirv, uint32_t index)
{
    bool inherits = false;
    if (ir_op_is(spirv->body.instructions[index].op, OP_PURE)) {
        IR_FOR_EACH (operand, ir_operands(&spirv->body, index))
            inherits |= ir_is_local(operand) && spirv->values[ir_index(operand)].is_non_uniform;
    }
    return inherits;
}

static Emitted emit_instruction(Flow *flow, uint32_t index)
{
    Spirv *spirv = flow->spirv;
    IrOp op = spirv->body.instructions[index].op;
    Id type = spirv->body.instructions[index].type;
    Ids operands = ir_operands(&spirv->body, index);
    if (op == IR_RESULT)
        return (Emitted){
            .id = spirv_emit_result(flow, type,
                                    (uint32_t)ir_integer_value(spirv->pool, operands.items[0]))};
    if ((flow->is_in_header || flow->owes_idle_break) && op != IR_NOP)
        spirv_start_region(flow);
    if (spirv->options->debug_level && op != IR_NOP &&
        (!ir_op_is(op, OP_STRUCTURE) || ir_op_opens_construct(op)))
        spirv_debug_line(spirv);
    if (op == IR_CONVERT || (op >= IR_ADD && op <= IR_ALL))
        return (Emitted){.id = spirv_emit_arithmetic(spirv, op, type, operands)};
    if (op == IR_SPIRV || op == IR_SPIRV_VALUE)
        return spirv_emit_assembly(spirv, operands);
    if (op == IR_TEXEL)
        return spirv_emit_texel(spirv, ir_pointee(spirv->pool, type), operands);
    if (op == IR_NON_UNIFORM)
        return emit_non_uniform(spirv, type, operands.items[0]);
    if (op == IR_CALL || op == IR_CALL_IMPORTED)
        return (Emitted){.id = emit_call(spirv, type, operands)};
    if (op >= IR_VARIABLE && op <= IR_OFFSET)
        return spirv_emit_memory(spirv, op, type, operands);
    if (op == IR_BIT_CAST && ir_kind(spirv->pool, type) == TYPE_POINTER &&
        ir_kind(spirv->pool, spirv_type_of(spirv, operands.items[0])) == TYPE_POINTER)
        return spirv_emit_pointer(spirv, op, type, operands);
    if (op >= IR_CONSTRUCT && op <= IR_BIT_CAST)
        return (Emitted){.id = spirv_emit_aggregate(spirv, index)};
    if (ir_op_is(op, OP_STRUCTURE | OP_EXIT))
        spirv_emit_flow(flow, index);
    else if (op == IR_DEMOTE)
        emit_demote(spirv);
    else if (op == IR_ABORT)
        spirv_emit_abort(spirv, operands.items[0], operands.items[1]);
    else if (op == IR_DEBUG_VALUE)
        spirv_debug_value(spirv, operands);
    else if (op != IR_NOP && op != IR_STATIC_ASSERT)
        ir_fatal(spirv->pool, spirv->location, E_UNSUPPORTED, "'%s' is not implemented for SPIR-V",
                 ir_op_name(op));
    return (Emitted){0};
}

// Returns the number of parameters.
static uint32_t emit_signature(Spirv *spirv, Id function)
{
    Pool *pool = spirv->pool;
    const Instruction *instructions = spirv->body.instructions;
    WordVec types = {0};
    Id result = ir_function(pool, function)->result;
    SpvId wrapper = spirv_result_wrapper(spirv, result);
    VEC_PUSH(&pool->scratch, &types, wrapper ? wrapper : spirv_type(spirv, result));
    for (uint32_t i = 0; instructions[i].op == IR_PARAMETER; i++)
        VEC_PUSH(&pool->scratch, &types, spirv_type(spirv, instructions[i].type));
    SpvId id = spirv_function_id(spirv, function);
    spirv_name(spirv, id, ir_function(pool, function)->name);
    SPIRV_PUT(spirv, SECTION_FUNCTIONS, SpvOpFunction, types.items[0], id,
              SpvFunctionControlMaskNone,
              spirv_declare(spirv, SpvOpTypeFunction, 0, IDS_OF(types)));
    for (uint32_t i = 1; i < types.count; i++) {
        spirv->values[i - 1] = (Emitted){spirv_new_id(spirv), SpvStorageClassFunction, LOGICAL};
        SPIRV_PUT(spirv, SECTION_FUNCTIONS, SpvOpFunctionParameter, types.items[i],
                  spirv->values[i - 1].id);
    }
    spirv->label = spirv_new_id(spirv);
    SPIRV_PUT(spirv, SECTION_FUNCTIONS, SpvOpLabel, spirv->label);
    return types.count - 1;
}

void spirv_reserve_code(Spirv *spirv, Ids functions)
{
    size_t total = 0;
    size_t largest = 0;
    IR_FOR_EACH (function, functions) {
        IrBody body = ir_body(spirv->pool, ir_function(spirv->pool, function)->body);
        size_t size = body.count * 5ull + body.overflow_count + 16;
        total += size;
        largest = size > largest ? size : largest;
    }
    VEC_RESERVE(spirv->arena, &spirv->sections[SECTION_FUNCTIONS], total);
    VEC_RESERVE(spirv->arena, &spirv->sections[SECTION_CODE], largest);
}

void spirv_emit_function(Spirv *spirv, Id function)
{
    Pool *pool = spirv->pool;
    ArenaMark mark = arena_mark(&pool->scratch);
    spirv->function = function;
    spirv->body = ir_body(pool, ir_function(pool, function)->body);
    spirv->values = ARENA_ARRAY(&pool->scratch, Emitted, spirv->body.count);
    spirv->location = spirv->body.locations[0];
    Flow flow = {.spirv = spirv, .elisions = spirv_find_elisions(spirv)};
    uint32_t parameter_count = emit_signature(spirv, function);
    spirv_debug_function(spirv, parameter_count);

    bool has_non_uniform = false;
    for (uint32_t i = parameter_count; i < spirv->body.count; i++) {
        spirv->location = spirv->body.locations[i];
        if (!flow.elisions[i].is_elided)
            spirv->values[i] = emit_instruction(&flow, i);
        has_non_uniform |= spirv->values[i].is_non_uniform;
        if (has_non_uniform)
            spirv->values[i].is_non_uniform |= inherits_non_uniformity(spirv, i);
    }
    spirv_put(spirv, SECTION_CODE, SpvOpFunctionEnd, (Ids){0});
    WordVec *code = &spirv->sections[SECTION_CODE];
    WordVec *functions = &spirv->sections[SECTION_FUNCTIONS];
    VEC_RESERVE(spirv->arena, functions, code->count);
    memcpy(functions->items + functions->count, code->items, code->count * sizeof(uint32_t));
    functions->count += code->count;
    code->count = 0;
    arena_release(&pool->scratch, mark);
}
