// Joins what variables hold at the ends of constructs, in time that follows the writes.
#include "frontend/autodiff/contents.h"

typedef struct Merged {
    uint32_t variable, node;
    uint32_t exit_count, last_exit; // of those on whose way it is written
} Merged;

typedef struct Join {
    VEC(Merged) merged;
    Map numbers; // 1 + a variable, to 1 + an index
    uint32_t exit_count;
} Join;

struct ContentsFrame {
    uint32_t log_start;
    Join breaks, next, repeats;
};

void contents_set(VariableContents *contents, uint32_t variable, uint32_t node)
{
    VEC_PUSH(contents->graph->arena, &contents->log, {variable, contents->nodes[variable]});
    contents->nodes[variable] = node;
}

static void merge(VariableContents *contents, Join *join, uint32_t variable)
{
    Graph *graph = contents->graph;
    uint32_t *number = map_place(graph->arena, &join->numbers, variable + 1);
    if (!*number) {
        VEC_PUSH(graph->arena, &join->merged, {variable, graph->node_count++});
        *number = join->merged.count;
    }
    Merged *merged = &join->merged.items[*number - 1];
    if (merged->last_exit == join->exit_count)
        return;
    merged->last_exit = join->exit_count;
    merged->exit_count++;
    graph_connect(graph, contents->nodes[variable], merged->node);
}

static void leave(VariableContents *contents, const ContentsFrame *frame, Join *join)
{
    join->exit_count++;
    for (uint32_t i = frame->log_start; i < contents->log.count; i++) {
        // A loop's start has only the variables from outside it.
        uint32_t variable = contents->log.items[i].variable;
        if (join != &frame->repeats || map_get(&join->numbers, variable + 1))
            merge(contents, join, variable);
    }
}

static void arrive(VariableContents *contents, const ContentsFrame *frame, const Join *join)
{
    while (contents->log.count > frame->log_start) {
        Overwritten old = contents->log.items[--contents->log.count];
        contents->nodes[old.variable] = old.node;
    }
    VEC_FOR_EACH (merged, &join->merged) {
        if (merged->exit_count < join->exit_count)
            graph_connect(contents->graph, contents->nodes[merged->variable], merged->node);
        contents_set(contents, merged->variable, merged->node);
    }
}

// What a loop may write is joined at its start, before the writes are met.
static void enter_loop(VariableContents *contents, ContentsFrame *frame, uint32_t loop)
{
    const IrBody *body = contents->body;
    frame->repeats.exit_count = 1;
    for (uint32_t i = loop + 1, depth = 1; depth; i++) {
        IrOp op = body->instructions[i].op;
        depth += ir_op_opens_construct(op) - (op == IR_END);
        IR_FOR_EACH (operand, op == IR_STORE || op == IR_CALL ? ir_operands(body, i) : (Ids){0}) {
            Value root = ir_address_root(body, operand);
            if (ir_is_whole_variable(body, root) && ir_index(root) < loop)
                merge(contents, &frame->repeats, ir_index(root));
        }
    }
    arrive(contents, frame, &frame->repeats);
    frame->log_start = contents->log.count;
}

void contents_follow(VariableContents *contents, uint32_t index)
{
    Arena *arena = contents->graph->arena;
    IrOp op = contents->body->instructions[index].op;
    if (ir_op_opens_construct(op)) {
        map_put(arena, &contents->frames, index + 1, contents->open.count);
        VEC_PUSH(arena, &contents->open, ARENA_NEW(arena, ContentsFrame));
        VEC_LAST(&contents->open)->log_start = contents->log.count;
    }
    if (!contents->open.count)
        return;
    ContentsFrame *frame = VEC_LAST(&contents->open);
    if (op == IR_LOOP) {
        enter_loop(contents, frame, index);
    } else if (ir_op_is_jump(op)) {
        uint32_t opener = ir_index(ir_operands(contents->body, index).items[0]);
        frame = contents->open.items[map_get(&contents->frames, opener + 1)];
        leave(contents, frame,
              op == IR_BREAK ? &frame->breaks : (op == IR_REPEAT ? &frame->repeats : &frame->next));
    } else if (op == IR_END) {
        arrive(contents, frame, &frame->breaks);
        contents->open.count--;
    } else if (ir_op_is(op, OP_STRUCTURE) && !ir_op_opens_construct(op)) {
        frame->next.exit_count += op == IR_CASE; // the switch itself leads there too
        arrive(contents, frame, &frame->next);
        frame->next = (Join){0};
    }
}
