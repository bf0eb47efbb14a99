// Emits functions, and turns their constructs into blocks with merge instructions and phis.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

// The edges that lead to one block, with what each carries: a label, then the values.
typedef struct Join {
    SpvId label;
    WordVec edges;
} Join;

typedef struct Construct {
    uint32_t opener;
    uint32_t carried_count;
    Join merge;
    Join next; // an `if`'s else, a loop's continue target, or a switch's next case
    SpvId header;
    bool is_divided;
    WordVec
        header_phis; // of a loop: where in the code each phi awaits its back edge, and its position
    SpvId *case_labels;
} Construct;

typedef struct Flow {
    Spirv *spirv;
    Elision *elisions;
    VEC(Construct) open;
    Join joined; // what the current `result`s read
    uint32_t joined_count;
    bool is_in_header;
} Flow;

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

SpvId spirv_value(Spirv *spirv, Value value)
{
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

static void start_block(Spirv *spirv, SpvId label)
{
    spirv->label = label;
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpLabel, label);
}

static SpvId chosen_value(Spirv *spirv, Value value)
{
    Pool *pool = spirv->pool;
    Id type = spirv_type_of(spirv, value);
    if (ir_has(pool, type, NODE_HAS_OPAQUE))
        ir_fatal(pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "which '%s' is used must be known when linking", ir_describe(pool, type));
    return spirv_value(spirv, value);
}

static void add_edge(Spirv *spirv, Join *join, SpvId from, Ids carried)
{
    Arena *scratch = &spirv->pool->scratch;
    VEC_PUSH(scratch, &join->edges, from);
    IR_FOR_EACH (value, carried)
        VEC_PUSH(scratch, &join->edges, chosen_value(spirv, value));
}

static void branch(Spirv *spirv, Join *join, Ids carried)
{
    add_edge(spirv, join, spirv->label, carried);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpBranch, join->label);
}

static void enter_join(Flow *flow, const Construct *construct, Join join)
{
    start_block(flow->spirv, join.label);
    flow->joined = join;
    flow->joined_count = construct->carried_count;
}

static SpvId emit_result(Flow *flow, Id type, uint32_t position)
{
    Spirv *spirv = flow->spirv;
    Arena *scratch = &spirv->pool->scratch;
    const WordVec *edges = &flow->joined.edges;
    WordVec operands = {0};
    for (uint32_t at = 0; at < edges->count; at += flow->joined_count + 1) {
        VEC_PUSH(scratch, &operands, edges->items[at + 1 + position]);
        VEC_PUSH(scratch, &operands, edges->items[at]);
    }
    if (!flow->is_in_header && operands.count == 2)
        return operands.items[0];
    for (int i = 0; i < 2 && flow->is_in_header; i++)
        VEC_PUSH(scratch, &operands, 0);
    SpvId phi = spirv_op(spirv, SpvOpPhi, spirv_type(spirv, type), IDS_OF(operands));
    if (flow->is_in_header) {
        VEC_PUSH(scratch, &VEC_LAST(&flow->open).header_phis,
                 spirv->sections[SECTION_CODE].count - 2);
        VEC_PUSH(scratch, &VEC_LAST(&flow->open).header_phis, position);
    }
    return phi;
}

// The phis of a loop's header come before its merge instruction.
static void finish_header(Flow *flow)
{
    static const SpvLoopControlMask controls[] = {[LOOP_UNROLL] = SpvLoopControlUnrollMask,
                                                  [LOOP_DONT_UNROLL] = SpvLoopControlDontUnrollMask,
                                                  [LOOP_FORCE_UNROLL] = SpvLoopControlUnrollMask};
    Spirv *spirv = flow->spirv;
    const Construct *loop = &VEC_LAST(&flow->open);
    int64_t hint = ir_integer_value(spirv->pool, ir_operands(&spirv->body, loop->opener).items[0]);
    SpvId body = spirv_new_id(spirv);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpLoopMerge, loop->merge.label, loop->next.label,
              controls[hint]);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpBranch, body);
    start_block(spirv, body);
    flow->is_in_header = false;
}

static void emit_repeat(Spirv *spirv, const Construct *loop, Ids carried)
{
    Join header = {.label = loop->header};
    branch(spirv, &header, carried);
    for (uint32_t i = 0; i < loop->header_phis.count; i += 2) {
        uint32_t *pair = &spirv->sections[SECTION_CODE].items[loop->header_phis.items[i]];
        pair[0] = header.edges.items[1 + loop->header_phis.items[i + 1]];
        pair[1] = spirv->label;
    }
}

static void emit_switch(Spirv *spirv, Construct *construct, SpvId selector)
{
    Arena *scratch = &spirv->pool->scratch;
    const IrBody *body = &spirv->body;
    WordVec operands = {0};
    WordVec labels = {0};
    VEC_PUSH(scratch, &operands, selector);
    VEC_PUSH(scratch, &operands, 0);
    for (uint32_t i = construct->opener + 1, depth = 1; depth; i++) {
        IrOp op = body->instructions[i].op;
        depth += ir_op_opens_construct(op) - (op == IR_END);
        if (op != IR_CASE || depth != 1)
            continue;
        VEC_PUSH(scratch, &labels, spirv_new_id(spirv));
        if (!body->instructions[i].count)
            operands.items[1] = VEC_LAST(&labels);
        IR_FOR_EACH (constant, ir_operands(body, i)) {
            uint32_t words[2];
            IR_FOR_EACH (word, spirv_literal(spirv->pool, constant, words))
                VEC_PUSH(scratch, &operands, word);
            VEC_PUSH(scratch, &operands, VEC_LAST(&labels));
        }
    }
    VEC_PUSH(scratch, &labels, 0);
    construct->case_labels = labels.items;
    construct->next.label = *construct->case_labels++;
    spirv_put(spirv, SECTION_CODE, SpvOpSwitch, IDS_OF(operands));
}

// If the region that starts there is only a jump which a conditional branch can make, its target.
static Join *direct_target(Flow *flow, uint32_t start)
{
    const IrBody *body = &flow->spirv->body;
    IrOp op = body->instructions[start].op;
    if (op != IR_BREAK && op != IR_CONTINUE)
        return NULL;
    uint32_t opener = ir_index(ir_operands(body, start).items[0]);
    Construct *target = &VEC_LAST(&flow->open);
    if (target->opener == opener)
        return &target->merge;
    while (body->instructions[target->opener].op == IR_IF)
        target--;
    if (target->opener != opener || body->instructions[opener].op != IR_LOOP || target->is_divided)
        return NULL;
    return op == IR_BREAK ? &target->merge : &target->next;
}

static void emit_if(Flow *flow, SpvId condition, SpvId first)
{
    Spirv *spirv = flow->spirv;
    Construct *construct = &VEC_LAST(&flow->open);
    uint32_t divider = flow->elisions[construct->opener].divider;
    uint32_t starts[] = {construct->opener + 1, divider + 1};
    Join *targets[] = {direct_target(flow, starts[0]), direct_target(flow, starts[1])};
    SpvId labels[] = {first, construct->next.label};
    // A test that only leaves a loop, or goes on, is not a construct.
    bool is_test = targets[0] && targets[1] &&
                   (targets[0] == &construct->merge) != (targets[1] == &construct->merge);
    for (int i = 0; i < 2; i++) {
        if (!is_test && (targets[i] != &construct->merge || labels[0] != first))
            continue;
        labels[i] = targets[i]->label;
        add_edge(spirv, targets[i], spirv->label,
                 ids_from(ir_operands(&spirv->body, starts[i]), 1));
        flow->elisions[starts[i]].is_elided = true;
        flow->elisions[divider].is_elided = i == 1;
    }
    if (!is_test)
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpSelectionMerge, construct->merge.label,
                  SpvSelectionControlMaskNone);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpBranchConditional, condition, labels[0], labels[1]);
    if (labels[0] == first)
        start_block(spirv, first);
}

static void open_construct(Flow *flow, uint32_t index, IrOp op, Ids operands)
{
    Spirv *spirv = flow->spirv;
    Construct construct = {
        .opener = index, .carried_count = operands.count - 1, .header = spirv->label};
    construct.merge.label = spirv_new_id(spirv);
    construct.next.label = spirv_new_id(spirv);
    SpvId first = spirv_new_id(spirv);
    SpvId head = op == IR_LOOP ? 0 : spirv_value(spirv, operands.items[0]);
    if (op == IR_SWITCH &&
        ir_kind(spirv->pool, spirv_type_of(spirv, operands.items[0])) == TYPE_BOOL)
        head = spirv_componentwise(spirv, IR_CONVERT, ir_basic_type(spirv->pool, TYPE_UINT32),
                                   IDS(ir_basic_type(spirv->pool, TYPE_BOOL)), IDS(head));
    if (op == IR_SWITCH || op == IR_BLOCK)
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpSelectionMerge, construct.merge.label,
                  SpvSelectionControlMaskNone);
    if (op == IR_LOOP) {
        Join header = {.label = construct.header = first};
        branch(spirv, &header, ids_from(operands, 1));
        enter_join(flow, &construct, header);
        flow->is_in_header = true;
    } else if (op == IR_SWITCH) {
        emit_switch(spirv, &construct, head);
    } else if (op == IR_BLOCK) {
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpSwitch, head, first);
        start_block(spirv, first);
    }
    VEC_PUSH(&spirv->pool->scratch, &flow->open, construct);
    if (op == IR_IF)
        emit_if(flow, head, first);
}

static void divide_construct(Flow *flow, IrOp op)
{
    Spirv *spirv = flow->spirv;
    Construct *construct = &VEC_LAST(&flow->open);
    Ids initial = ids_from(ir_operands(&spirv->body, construct->opener), 1);
    if (op == IR_CASE)
        add_edge(spirv, &construct->next, construct->header, initial);
    construct->is_divided = true;
    enter_join(flow, construct, op == IR_END ? construct->merge : construct->next);
    if (op == IR_CONTINUING && !construct->next.edges.count)
        emit_repeat(spirv, construct, initial);
    if (op == IR_CASE)
        construct->next = (Join){.label = *construct->case_labels++};
    flow->open.count -= op == IR_END;
}

static void emit_exit(Flow *flow, IrOp op, Ids operands)
{
    Spirv *spirv = flow->spirv;
    if (op == IR_RETURN && operands.count) {
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpReturnValue, spirv_value(spirv, operands.items[0]));
    } else if (!ir_op_is_jump(op)) {
        spirv_put(spirv, SECTION_CODE,
                  op == IR_RETURN ? SpvOpReturn : (op == IR_DISCARD ? SpvOpKill : SpvOpUnreachable),
                  (Ids){0});
    } else {
        Construct *target = &VEC_LAST(&flow->open);
        while (target->opener != ir_index(operands.items[0]))
            target--;
        if (op == IR_REPEAT)
            emit_repeat(spirv, target, ids_from(operands, 1));
        else
            branch(spirv, op == IR_BREAK ? &target->merge : &target->next, ids_from(operands, 1));
    }
}

static SpvId emit_call(Spirv *spirv, Id type, Ids operands)
{
    SpvId *ids = arena_take(&spirv->pool->scratch, operands.count * sizeof(SpvId));
    ids[0] = spirv_function_id(spirv, operands.items[0]);
    for (uint32_t i = 1; i < operands.count; i++)
        ids[i] = spirv_value(spirv, operands.items[i]);
    return spirv_op(spirv, SpvOpFunctionCall, spirv_type(spirv, type), (Ids){ids, operands.count});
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
            .id = emit_result(flow, type,
                              (uint32_t)ir_integer_value(spirv->pool, operands.items[0]))};
    if (flow->is_in_header && op != IR_NOP)
        finish_header(flow);
    if (spirv->options->debug_level && op != IR_NOP &&
        (!ir_op_is(op, OP_STRUCTURE) || ir_op_opens_construct(op)))
        spirv_debug_line(spirv);
    if (op == IR_SPIRV || op == IR_SPIRV_VALUE)
        return spirv_emit_assembly(spirv, operands);
    if (op == IR_TEXEL)
        return spirv_emit_texel(spirv, ir_pointee(spirv->pool, type), operands);
    if (op == IR_NON_UNIFORM)
        return emit_non_uniform(spirv, type, operands.items[0]);
    if (op == IR_CALL)
        return (Emitted){.id = emit_call(spirv, type, operands)};
    if (op >= IR_VARIABLE && op <= IR_OFFSET)
        return spirv_emit_memory(spirv, op, type, operands);
    if (op == IR_BIT_CAST && ir_kind(spirv->pool, type) == TYPE_POINTER &&
        ir_kind(spirv->pool, spirv_type_of(spirv, operands.items[0])) == TYPE_POINTER)
        return spirv_emit_pointer(spirv, op, type, operands);
    if (op >= IR_CONSTRUCT && op <= IR_BIT_CAST && op != IR_CONVERT)
        return (Emitted){.id = spirv_emit_aggregate(spirv, index)};
    if (op == IR_CONVERT || (op >= IR_ADD && op <= IR_ALL))
        return (Emitted){.id = spirv_emit_arithmetic(spirv, op, type, operands)};
    if (ir_op_opens_construct(op))
        open_construct(flow, index, op, operands);
    else if (ir_op_is(op, OP_STRUCTURE))
        divide_construct(flow, op);
    else if (ir_op_is(op, OP_EXIT))
        emit_exit(flow, op, operands);
    else if (op == IR_DEMOTE)
        emit_demote(spirv);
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
    VEC_PUSH(&pool->scratch, &types, spirv_type(spirv, ir_function(pool, function)->result));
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
    for (uint32_t i = parameter_count; i < spirv->body.count; i++) {
        spirv->location = spirv->body.locations[i];
        if (!flow.elisions[i].is_elided)
            spirv->values[i] = emit_instruction(&flow, i);
        spirv->values[i].is_non_uniform |= inherits_non_uniformity(spirv, i);
    }
    spirv_put(spirv, SECTION_CODE, SpvOpFunctionEnd, (Ids){0});
    WordVec *code = &spirv->sections[SECTION_CODE];
    WordVec *functions = &spirv->sections[SECTION_FUNCTIONS];
    VEC_RESERVE(spirv->arena, functions, code->count);
    VEC_FOR_EACH (word, code)
        functions->items[functions->count++] = *word;
    code->count = 0;
    arena_release(&pool->scratch, mark);
}
