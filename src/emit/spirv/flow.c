// Turns constructs into blocks with merge instructions and phis.
#include "emit/spirv/flow.h"

#include "ir/print.h"

#include <assert.h>
#include <string.h>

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

SpvId spirv_emit_result(Flow *flow, Id type, uint32_t position)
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
    Construct *loop = &VEC_LAST(&flow->open);
    int64_t hint = ir_integer_value(spirv->pool, ir_operands(&spirv->body, loop->opener).items[0]);
    loop->body = spirv_new_id(spirv);
    loop->merge_position = spirv->sections[SECTION_CODE].count;
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpLoopMerge, loop->merge.label, loop->next.label,
              controls[hint]);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpBranch, loop->body);
    start_block(spirv, loop->body);
    flow->is_in_header = false;
}

// `if (false) break;`
static void emit_idle_break(Flow *flow)
{
    Spirv *spirv = flow->spirv;
    Construct *construct = &VEC_LAST(&flow->open);
    SpvId rest = spirv_new_id(spirv);
    SpvId leaving = spirv_new_id(spirv);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpSelectionMerge, rest, SpvSelectionControlMaskNone);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpBranchConditional,
              spirv_constant(spirv, ir_bool(spirv->pool, false)), leaving, rest);
    start_block(spirv, leaving);
    branch(spirv, &construct->merge, ids_from(ir_operands(&spirv->body, construct->opener), 1));
    start_block(spirv, rest);
    flow->owes_idle_break = false;
}

void spirv_start_region(Flow *flow)
{
    if (flow->is_in_header)
        finish_header(flow);
    else
        emit_idle_break(flow);
}

// Makes the current block, the loop's first, a part of its header. Otherwise SPIRV-Cross, which
// MoltenVK and many engines use, would lose the values that the block's test carries out.
static void join_with_header(Spirv *spirv, const Construct *loop)
{
    enum { MERGE_WORDS = 4, BRANCH_AND_LABEL_WORDS = 4 };
    WordVec *code = &spirv->sections[SECTION_CODE];
    uint32_t *at = code->items + loop->merge_position;
    uint32_t merge[MERGE_WORDS];
    memcpy(merge, at, sizeof merge);
    code->count -= BRANCH_AND_LABEL_WORDS;
    uint32_t count = code->count - loop->merge_position - MERGE_WORDS;
    memmove(at, at + MERGE_WORDS + BRANCH_AND_LABEL_WORDS, count * sizeof *at);
    memcpy(at + count, merge, sizeof merge);
    spirv->label = loop->header;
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
    uint32_t break_count = 0;
    uint32_t first_breaking = 0; // counted from 1
    uint32_t last_breaking = 0;
    for (uint32_t i = construct->opener + 1, depth = 1; depth; i++) {
        IrOp op = body->instructions[i].op;
        depth += ir_op_opens_construct(op) - (op == IR_END);
        if (op == IR_BREAK && ir_index(ir_operands(body, i).items[0]) == construct->opener) {
            last_breaking = labels.count;
            first_breaking = break_count++ ? first_breaking : last_breaking;
        }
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
    // Where all breaks are in one case, SPIRV-Cross declares there what the code after them needs.
    if (break_count > 1 && first_breaking == last_breaking && labels.count > 1)
        construct->idle_case = labels.items[first_breaking == 1];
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
    if (is_test && construct[-1].body == spirv->label)
        join_with_header(spirv, construct - 1);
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
    assert(flow->open.items);
    Construct *construct = &VEC_LAST(&flow->open);
    Ids initial = ids_from(ir_operands(&spirv->body, construct->opener), 1);
    if (op == IR_CASE)
        add_edge(spirv, &construct->next, construct->header, initial);
    construct->is_divided = true;
    enter_join(flow, construct, op == IR_END ? construct->merge : construct->next);
    if (op == IR_CONTINUING && !construct->next.edges.count)
        emit_repeat(spirv, construct, initial);
    flow->owes_idle_break = spirv->label == construct->idle_case;
    if (op == IR_CASE)
        construct->next = (Join){.label = *construct->case_labels++};
    flow->open.count -= op == IR_END;
}

static void emit_exit(Flow *flow, IrOp op, Ids operands)
{
    Spirv *spirv = flow->spirv;
    if (op == IR_RETURN && operands.count) {
        SpvId value = spirv_value(spirv, operands.items[0]);
        SpvId wrapper = spirv_result_wrapper(spirv, spirv_type_of(spirv, operands.items[0]));
        value = wrapper ? SPIRV_OP(spirv, SpvOpCompositeConstruct, wrapper, value) : value;
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpReturnValue, value);
    } else if (!ir_op_is_jump(op)) {
        spirv_put(spirv, SECTION_CODE,
                  op == IR_RETURN ? SpvOpReturn : (op == IR_DISCARD ? SpvOpKill : SpvOpUnreachable),
                  (Ids){0});
    } else {
        assert(flow->open.items);
        Construct *target = &VEC_LAST(&flow->open);
        while (target->opener != ir_index(operands.items[0]))
            target--;
        if (op == IR_REPEAT)
            emit_repeat(spirv, target, ids_from(operands, 1));
        else
            branch(spirv, op == IR_BREAK ? &target->merge : &target->next, ids_from(operands, 1));
    }
}

void spirv_emit_flow(Flow *flow, uint32_t index)
{
    IrOp op = flow->spirv->body.instructions[index].op;
    Ids operands = ir_operands(&flow->spirv->body, index);
    if (ir_op_opens_construct(op))
        open_construct(flow, index, op, operands);
    else if (ir_op_is(op, OP_STRUCTURE))
        divide_construct(flow, op);
    else
        emit_exit(flow, op, operands);
}
