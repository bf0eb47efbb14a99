// Counts the iterations of a loop whose test depends only on counters that start from constants.
#include "finallink/autodiff/autodiff.h"

enum { MAX_COUNTED_ITERATIONS = 1 << 16, MAX_EXPRESSION_DEPTH = 6, MAX_FOLDED_OPERANDS = 3 };

typedef struct Counter {
    Pool *pool;
    const IrBody *body;
    uint32_t loop, continuing;
    Id *state;        // each carried value at the top of the iteration, or 0 if it is not known
    Value *continued; // what all `continue`s carry, or 0 where they differ
} Counter;

// The join that a `result` belongs to.
static uint32_t join_of(const IrBody *body, uint32_t result)
{
    while (!ir_op_is(body->instructions[result].op, OP_STRUCTURE))
        result--;
    return result;
}

static Id evaluate(const Counter *counter, Value value, int depth)
{
    Pool *pool = counter->pool;
    if (!ir_is_local(value))
        return value && ir_is_literal(pool, value) && ir_kind(pool, value) != NODE_UNDEFINED ? value
                                                                                             : 0;
    const Instruction *instruction = &counter->body->instructions[ir_index(value)];
    Ids operands = ir_operands(counter->body, ir_index(value));
    if (depth == MAX_EXPRESSION_DEPTH || operands.count > MAX_FOLDED_OPERANDS)
        return 0;
    if (instruction->op == IR_RESULT) {
        uint32_t join = join_of(counter->body, ir_index(value));
        int64_t position = ir_integer_value(pool, operands.items[0]);
        if (join == counter->continuing)
            return evaluate(counter, counter->continued[position], depth + 1);
        return join == counter->loop ? counter->state[position] : 0;
    }
    Id constants[MAX_FOLDED_OPERANDS];
    for (uint32_t i = 0; i < operands.count; i++) {
        constants[i] = evaluate(counter, operands.items[i], depth + 1);
        if (!constants[i])
            return 0;
    }
    return ir_op_is(instruction->op, OP_PURE) && operands.count
               ? ir_fold(pool, instruction->op, instruction->type, (Ids){constants, operands.count})
               : 0;
}

static bool is_jump(const Counter *counter, uint32_t index, IrOp op)
{
    return counter->body->instructions[index].op == op &&
           ir_operands(counter->body, index).items[0] == (IR_LOCAL | counter->loop);
}

static void merge_continues(Counter *counter)
{
    bool is_first = true;
    for (uint32_t i = counter->loop; i < counter->continuing; i++) {
        if (!is_jump(counter, i, IR_CONTINUE))
            continue;
        Ids values = ids_from(ir_operands(counter->body, i), 1);
        for (uint32_t j = 0; j < values.count; j++)
            counter->continued[j] =
                is_first || counter->continued[j] == values.items[j] ? values.items[j] : 0;
        is_first = false;
    }
}

// The `if` that every iteration starts with, if one of its sides leaves the loop; else 0.
static uint32_t find_test(const Counter *counter, const uint32_t *ends, Id *leaves_on)
{
    const IrBody *body = counter->body;
    uint32_t test = counter->loop + 1;
    while (!ir_op_is(body->instructions[test].op, OP_STRUCTURE))
        test++;
    if (body->instructions[test].op != IR_IF)
        return 0;
    bool leaves_if_true = is_jump(counter, test + 1, IR_BREAK);
    *leaves_on = ir_bool(counter->pool, leaves_if_true);
    return leaves_if_true || is_jump(counter, ends[test] + 1, IR_BREAK) ? test : 0;
}

int64_t autodiff_count_iterations(Pool *pool, const IrBody *body, const uint32_t *ends,
                                  uint32_t loop)
{
    Ids initial = ids_from(ir_operands(body, loop), 1);
    Counter counter = {pool,
                       body,
                       loop,
                       ends[loop],
                       ARENA_ARRAY(&pool->scratch, Id, initial.count + 1),
                       ARENA_ARRAY(&pool->scratch, Value, initial.count + 1)};
    uint32_t repeat = ends[counter.continuing] - 1;
    if (!is_jump(&counter, repeat, IR_REPEAT))
        return 1;
    Id leaves_on = 0;
    uint32_t test = find_test(&counter, ends, &leaves_on);
    merge_continues(&counter);
    Id *next = ARENA_ARRAY(&pool->scratch, Id, initial.count + 1);
    for (uint32_t i = 0; i < initial.count; i++)
        counter.state[i] =
            ir_is_local(initial.items[i]) ? 0 : evaluate(&counter, initial.items[i], 0);
    for (int64_t count = 0; test && count <= MAX_COUNTED_ITERATIONS; count++) {
        Id condition = evaluate(&counter, ir_operands(body, test).items[0], 0);
        if (!condition || condition == leaves_on)
            return condition ? count : -1;
        for (uint32_t i = 0; i < initial.count; i++)
            next[i] = counter.state[i]
                          ? evaluate(&counter, ir_operands(body, repeat).items[i + 1], 0)
                          : 0;
        Id *old = counter.state;
        counter.state = next;
        next = old;
    }
    return -1;
}
