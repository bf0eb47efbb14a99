// Prints constructs and their exits. The values that a construct carries are variables.
#include "emit/c/flow.h"

#include <assert.h>

static IrOp op_at(const CFlow *flow, uint32_t index)
{
    return flow->printer->body.instructions[index].op;
}

// The divider or end that a jump goes to; for a `repeat`, the opener.
static uint32_t arrival_of(const CFlow *flow, IrOp op, uint32_t opener, uint32_t region)
{
    if (op == IR_REPEAT)
        return opener;
    return op == IR_BREAK ? flow->facts[opener].end : flow->facts[region].next;
}

typedef struct Surveyed {
    uint32_t opener, region;
    uint32_t outermost; // 1 + the first opener that an exit inside it names; 0 for a return
} Surveyed;

static void count_uses(CFlow *flow, uint32_t index)
{
    Printer *printer = flow->printer;
    IR_FOR_EACH (operand, ir_operands(&printer->body, index)) {
        if (ir_is_local(operand)) {
            flow->facts[ir_index(operand)].use_count++;
            flow->facts[ir_index(operand)].last_user = index;
        } else if (ir_kind(printer->pool, operand) == NODE_VARIABLE &&
                   ir_variable(printer->pool, operand)->storage == STORAGE_INPUT) {
            printer->location = printer->body.locations[index];
            c_declare_built_in(printer, operand);
        }
    }
}

static void survey(CFlow *flow)
{
    Printer *printer = flow->printer;
    Arena *scratch = &printer->pool->scratch;
    CFacts *facts = flow->facts;
    VEC(Surveyed) open = {0};
    VEC_PUSH(scratch, &open, {0});
    for (uint32_t i = 0, epoch = 0; i < printer->body.count; i++) {
        IrOp op = op_at(flow, i);
        facts[i].epoch = epoch;
        if (op == IR_DEBUG_VALUE || op == IR_STATIC_ASSERT)
            continue;
        count_uses(flow, i);
        epoch += ir_op_is(op, OP_EFFECT | OP_STRUCTURE | OP_EXIT) || op == IR_SPIRV_VALUE;
        Surveyed *inner = &VEC_LAST(&open);
        if (ir_op_opens_construct(op)) {
            VEC_PUSH(scratch, &open, {i, i, UINT32_MAX});
        } else if (ir_op_is(op, OP_EXIT)) {
            uint32_t target =
                ir_op_is_jump(op) ? 1 + ir_index(ir_operands(&printer->body, i).items[0]) : 0;
            inner->outermost = target < inner->outermost ? target : inner->outermost;
            if (op == IR_CONTINUE && target != inner->opener + 1)
                facts[target - 1].is_continued = true;
        } else if (ir_op_is(op, OP_STRUCTURE)) {
            facts[inner->region].next = i;
            inner->region = i;
        } else if (c_uses_lanes(printer, i)) {
            flow->last_wave = i + 1;
        }
        if (op != IR_END)
            continue;
        facts[inner->opener].end = i;
        facts[inner->opener].has_waves = flow->last_wave > inner->opener;
        facts[inner->opener].is_escaped = inner->outermost <= inner->opener;
        if (inner->outermost < inner[-1].outermost)
            inner[-1].outermost = inner->outermost;
        open.count--;
    }
}

static Id result_type(const Printer *printer)
{
    return ir_result_type(printer->pool, ir_function(printer->pool, printer->function)->result);
}

void c_start_flow(CFlow *flow, Printer *printer)
{
    *flow = (CFlow){printer, ARENA_ARRAY(&printer->pool->scratch, CFacts, printer->body.count)};
    survey(flow);
    if (flow->last_wave)
        c_line(printer, "unsigned leaving = 0;");
    if (flow->last_wave && result_type(printer))
        c_line(printer, "%t returned;", result_type(printer));
}

// The index of the `result` after the one at `index`, or after a join; 0 if there is none.
static uint32_t next_result(const CFlow *flow, uint32_t index)
{
    const IrBody *body = &flow->printer->body;
    for (index++; index < body->count && op_at(flow, index) == IR_NOP;)
        index++;
    return index < body->count && op_at(flow, index) == IR_RESULT ? index : 0;
}

static Value carried_to(const Printer *printer, uint32_t result, Ids carried)
{
    return carried
        .items[ir_integer_value(printer->pool, ir_operands(&printer->body, result).items[0])];
}

static void declare_results(CFlow *flow, uint32_t join)
{
    Printer *printer = flow->printer;
    for (uint32_t i = next_result(flow, join); i; i = next_result(flow, i)) {
        printer->values[i] = c_declare(printer, printer->body.instructions[i].type);
        printer->values[i].reads_carried = op_at(flow, join) == IR_LOOP;
    }
}

static void carry(CFlow *flow, uint32_t join, Ids carried)
{
    Printer *printer = flow->printer;
    Pool *pool = printer->pool;
    // All are read before any is written.
    CValue *values = arena_take(&pool->scratch, carried.count * sizeof(CValue));
    WordVec changed = {0};
    for (uint32_t i = next_result(flow, join); i; i = next_result(flow, i)) {
        Value value = carried_to(printer, i, carried);
        if (value == (IR_LOCAL | i) ||
            (!ir_is_local(value) && ir_kind(pool, value) == NODE_UNDEFINED &&
             ir_kind(pool, printer->values[i].type) == TYPE_ARRAY))
            continue;
        CValue *given = &values[changed.count];
        *given = c_value(printer, value);
        if (changed.count && given->reads_carried && op_at(flow, join) == IR_LOOP)
            *given = c_copy(printer, *given);
        VEC_PUSH(&pool->scratch, &changed, i);
    }
    for (uint32_t i = 0; i < changed.count; i++)
        c_line(printer, "%v = %v;", c_as_operand(printer, printer->values[changed.items[i]]),
               c_as_operand(printer, values[i]));
}

void c_print_label(CFlow *flow, uint32_t index)
{
    if (flow->facts[index].has_label)
        c_line(flow->printer, "%s_%u:;", op_at(flow, index) == IR_END ? "end" : "next", index);
}

// Whether the first region of an `if` does nothing.
static bool skips_first_region(const CFlow *flow, uint32_t opener)
{
    const CFacts *facts = &flow->facts[opener];
    return facts->next == opener + 2 && op_at(flow, opener + 1) == IR_BREAK &&
           ir_operands(&flow->printer->body, opener + 1).items[0] == (IR_LOCAL | opener) &&
           !next_result(flow, facts->end);
}

static void open_plain(CFlow *flow, const CConstruct *construct)
{
    Printer *printer = flow->printer;
    switch (construct->op) {
    case IR_IF:
        c_line(printer, skips_first_region(flow, construct->opener) ? "if (!%p) {" : "if (%v) {",
               construct->head);
        break;
    case IR_SWITCH:
        c_line(printer, "switch (%v) {", construct->head);
        break;
    case IR_BLOCK:
        c_line(printer, "{");
        break;
    default:
        if (flow->facts[construct->opener].is_continued)
            c_line(printer, "{");
    }
}

static void start_loop(CFlow *flow, uint32_t opener, Ids operands)
{
    Printer *printer = flow->printer;
    int64_t hint = ir_integer_value(printer->pool, operands.items[0]);
    if (printer->is_cuda && hint != LOOP_PLAIN)
        c_line(printer, hint == LOOP_DONT_UNROLL ? "#pragma unroll 1" : "#pragma unroll");
    c_line(printer, "for (;;) {");
    declare_results(flow, flow->facts[opener].next);
}

static void open_construct(CFlow *flow, uint32_t index, Ids operands)
{
    Printer *printer = flow->printer;
    const CFacts *facts = &flow->facts[index];
    CConstruct construct = {.opener = index, .region = index, .op = op_at(flow, index)};
    bool precedes_waves = flow->open.count ? flow->facts[VEC_LAST(&flow->open).opener].has_waves
                                           : index < flow->last_wave;
    construct.counts_lanes = facts->has_waves || (facts->is_escaped && precedes_waves);
    if (construct.op == IR_IF || construct.op == IR_SWITCH)
        construct.head = c_value(printer, operands.items[0]);
    declare_results(flow, facts->end);
    for (uint32_t join = construct.op == IR_SWITCH ? facts->next : index;
         join != facts->end &&
         (construct.op == IR_SWITCH || (construct.op == IR_LOOP && join == index));
         join = flow->facts[join].next) {
        declare_results(flow, join);
        carry(flow, join, ids_from(operands, 1));
    }
    if (facts->has_waves)
        construct.lanes =
            c_copy(printer, c_name_value(c_basic_type(printer, TYPE_UINT32), "lanes"));
    if (construct.op == IR_LOOP)
        start_loop(flow, index, operands);
    if (facts->has_waves)
        c_open_voting(flow, &construct);
    else
        open_plain(flow, &construct);
    VEC_PUSH(&printer->pool->scratch, &flow->open, construct);
}

static void start_case(CFlow *flow, const CConstruct *construct, uint32_t index)
{
    Printer *printer = flow->printer;
    if (construct->region != construct->opener)
        c_line(printer, "}");
    Ids labels = ir_operands(&printer->body, index);
    IR_FOR_EACH (label, labels)
        c_line(printer, "case %v:", c_constant(printer, label));
    if (!labels.count)
        c_line(printer, "default:");
    c_print_label(flow, index);
    c_line(printer, "{");
}

static void divide_plain(CFlow *flow, CConstruct *construct, uint32_t index)
{
    Printer *printer = flow->printer;
    Text *text = &printer->code.text;
    switch (op_at(flow, index)) {
    case IR_ELSE:
        if (skips_first_region(flow, construct->opener))
            break;
        construct->before_else = text->count;
        c_line(printer, "} else {");
        construct->after_else = text->count;
        break;
    case IR_CASE:
        start_case(flow, construct, index);
        break;
    case IR_CONTINUING:
        if (flow->facts[construct->opener].is_continued)
            c_line(printer, "}");
        c_print_label(flow, index);
        break;
    default:
        if (construct->after_else == text->count)
            text->count = construct->before_else;
        if (construct->op == IR_SWITCH)
            c_line(printer, "}");
        c_line(printer, "}");
        c_print_label(flow, index);
    }
}

static void divide_construct(CFlow *flow, uint32_t index)
{
    assert(flow->open.count);
    CConstruct *construct = &VEC_LAST(&flow->open);
    if (flow->facts[construct->opener].has_waves)
        c_divide_voting(flow, construct, index);
    else
        divide_plain(flow, construct, index);
    construct->region = index;
    if (op_at(flow, index) != IR_END)
        return;
    flow->open.count--;
    if (construct->counts_lanes)
        c_vote_after(flow, construct);
}

void c_print_goto(CFlow *flow, uint32_t arrival)
{
    flow->facts[arrival].has_label = true;
    c_line(flow->printer, "goto %s_%u;", op_at(flow, arrival) == IR_END ? "end" : "next", arrival);
}

static void print_jump(CFlow *flow, uint32_t index, Ids operands)
{
    Printer *printer = flow->printer;
    IrOp op = op_at(flow, index);
    assert(flow->open.count);
    CConstruct *inner = &VEC_LAST(&flow->open);
    CConstruct *target = inner;
    bool passes_loop = false;
    bool passes_switch = false;
    for (; target->opener != ir_index(operands.items[0]); target--) {
        passes_loop |= target->op == IR_LOOP;
        passes_switch |= target->op == IR_SWITCH;
    }
    uint32_t arrival = arrival_of(flow, op, target->opener, target->region);
    carry(flow, arrival, ids_from(operands, 1));
    if (c_leave_by_votes(flow, target, op, arrival))
        return;
    bool can_break = target->op == IR_LOOP || target->op == IR_SWITCH;
    if (op == IR_BREAK && can_break && !passes_loop && !passes_switch)
        c_line(printer, "break;");
    else if (op == IR_REPEAT && target != inner && !passes_loop)
        c_line(printer, "continue;");
    else if (op == IR_REPEAT && target != inner)
        c_unsupported(printer, "repeating a loop from inside another");
    else if (target != inner)
        c_print_goto(flow, arrival);
}

// Code that should not be reached returns too, since C would let it do anything.
static void print_return(CFlow *flow, uint32_t index, Ids operands)
{
    Printer *printer = flow->printer;
    Id type = result_type(printer);
    if (op_at(flow, index) == IR_DISCARD)
        c_unsupported(printer, "'discard'");
    CValue value = {0};
    if (type)
        value = c_value(printer, operands.count ? operands.items[0] : ir_zero(printer->pool, type));
    bool passes_vote = flow->open.count && flow->open.items[0].counts_lanes;
    if (passes_vote && type)
        c_line(printer, "returned = %v;", value);
    if (passes_vote)
        c_leave_by_votes(flow, NULL, IR_RETURN, printer->body.count);
    else if (type)
        c_line(printer, "return %v;", c_as_operand(printer, value));
    else if (flow->open.count)
        c_line(printer, "return;");
}

void c_print_flow(CFlow *flow, uint32_t index)
{
    IrOp op = op_at(flow, index);
    Ids operands = ir_operands(&flow->printer->body, index);
    if (ir_op_opens_construct(op))
        open_construct(flow, index, operands);
    else if (ir_op_is(op, OP_STRUCTURE))
        divide_construct(flow, index);
    else if (ir_op_is_jump(op))
        print_jump(flow, index, operands);
    else
        print_return(flow, index, operands);
}
