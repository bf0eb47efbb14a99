// Follows which lanes of a wave are together: see flow.h.
#include "emit/c/flow.h"

static void enter_region(CFlow *flow, const CConstruct *construct, const char *test)
{
    c_line(flow->printer, "lanes = __ballot_sync(%v, %s);", construct->lanes, test);
    c_line(flow->printer, "if (%s) {", test);
}

void c_open_voting(CFlow *flow, CConstruct *construct)
{
    Printer *printer = flow->printer;
    if (construct->op == IR_IF) {
        construct->head = c_copy(printer, construct->head);
        enter_region(flow, construct, construct->head.text);
    } else if (construct->op == IR_SWITCH) {
        construct->head = c_copy(printer, construct->head);
        construct->entered = c_copy(printer, c_integer(printer, TYPE_BOOL, false));
    } else {
        if (construct->op == IR_LOOP)
            construct->entered = c_copy(printer, c_name_value(construct->lanes.type, "lanes"));
        c_line(printer, "{");
    }
}

static void add_label_tests(CFlow *flow, const CConstruct *construct, uint32_t index, Text *test)
{
    Printer *printer = flow->printer;
    IR_FOR_EACH (label, ir_operands(&printer->body, index))
        c_add(printer, test, " || %v == %p", construct->head, c_constant(printer, label));
}

// The cases are tested in order, so that lanes which fall into one join those that it selects.
static void enter_case(CFlow *flow, const CConstruct *construct, uint32_t index)
{
    Printer *printer = flow->printer;
    const CFacts *facts = &flow->facts[construct->opener];
    Text test = {.arena = printer->arena};
    if (printer->body.instructions[index].count) {
        add_label_tests(flow, construct, index, &test);
    } else {
        text_add(&test, " || !(false");
        for (uint32_t other = facts->next; other != facts->end; other = flow->facts[other].next)
            add_label_tests(flow, construct, other, &test);
        text_add_char(&test, ')');
    }
    c_line(printer, "%v = %v%s;", construct->entered, construct->entered, text_string(&test));
    enter_region(flow, construct, c_text(printer, "%v && !leaving", construct->entered));
}

// No instruction has the number 0 here, since that is for not leaving.
static void arrive(CFlow *flow, uint32_t arrival)
{
    if (flow->facts[arrival].is_awaited)
        c_line(flow->printer, "if (leaving == %u) leaving = 0;", arrival + 1);
}

static void vote_in_loop(CFlow *flow, CConstruct *loop)
{
    Printer *printer = flow->printer;
    if (loop->has_leavers) {
        c_line(printer, "%v = __ballot_sync(%v, !leaving);", loop->entered, loop->entered);
        c_line(printer, "if (leaving) break;");
    }
    c_line(printer, "lanes = %v;", loop->entered);
    loop->has_leavers = false;
}

void c_divide_voting(CFlow *flow, CConstruct *construct, uint32_t index)
{
    Printer *printer = flow->printer;
    IrOp op = printer->body.instructions[index].op;
    if (construct->op != IR_SWITCH || construct->region != construct->opener)
        c_line(printer, "}");
    c_print_label(flow, index);
    if (op != IR_END || construct->op == IR_LOOP)
        arrive(flow, op == IR_END ? construct->opener : index);
    if (construct->op == IR_LOOP) {
        vote_in_loop(flow, construct);
        c_line(printer, op == IR_END ? "}" : "{");
    } else if (op == IR_ELSE) {
        enter_region(flow, construct, c_text(printer, "!%v", construct->head));
    } else if (op == IR_CASE) {
        enter_case(flow, construct, index);
    }
}

// To the next vote of a construct that counts lanes.
static void skip_to_vote(CFlow *flow, CConstruct *construct)
{
    const CFacts *facts = &flow->facts[construct->opener];
    c_print_goto(flow, facts->has_waves ? flow->facts[construct->region].next : facts->end);
}

void c_vote_after(CFlow *flow, const CConstruct *construct)
{
    Printer *printer = flow->printer;
    const CFacts *facts = &flow->facts[construct->opener];
    const char *lanes = facts->has_waves ? construct->lanes.text : "lanes";
    arrive(flow, facts->end);
    if (!facts->is_escaped) {
        c_line(printer, "lanes = %s;", lanes);
        return;
    }
    c_line(printer, "lanes = __ballot_sync(%s, !leaving);", lanes);
    c_line(printer, "if (leaving) {");
    if (flow->open.count) {
        VEC_LAST(&flow->open).has_leavers = true;
        skip_to_vote(flow, &VEC_LAST(&flow->open));
    } else {
        Id result = ir_function(printer->pool, printer->function)->result;
        c_line(printer, ir_result_type(printer->pool, result) ? "return returned;" : "return;");
    }
    c_line(printer, "}");
}

bool c_leave_by_votes(CFlow *flow, const CConstruct *target, IrOp op, uint32_t arrival)
{
    CConstruct *inner = &VEC_LAST(&flow->open);
    CConstruct *voter = inner;
    while (!voter->counts_lanes && voter != target)
        voter--;
    bool has_waves = flow->facts[voter->opener].has_waves;
    if (voter == target && !has_waves)
        return false;
    bool goes_on =
        voter == target && (op != IR_BREAK || voter->op == IR_IF || voter->op == IR_BLOCK);
    if (!goes_on) {
        c_line(flow->printer, "leaving = %u;", arrival + 1);
        voter->has_leavers = true;
        if (target)
            flow->facts[arrival].is_awaited = true;
    }
    if (voter != inner || !has_waves)
        skip_to_vote(flow, voter);
    return true;
}
