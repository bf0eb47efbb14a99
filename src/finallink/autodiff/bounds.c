// Finds a loop's counters, and counts its iterations if its test depends only on those that start
// from constants.
#include "finallink/autodiff/autodiff.h"

// Counting a loop that has a bound already only saves some work at run time.
enum { MAX_RECOUNTED_ITERATIONS = 256 };
enum { MAX_COUNTED_ITERATIONS = 1 << 20, MAX_EXPRESSION_DEPTH = 6, MAX_FOLDED_OPERANDS = 3 };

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

static bool always_leaves(const Counter *counter, uint32_t head, uint32_t end)
{
    for (uint32_t i = head; i < end; i++) {
        if (is_jump(counter, i, IR_CONTINUE))
            return false;
    }
    return is_jump(counter, end - 1, IR_BREAK);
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
    bool leaves_if_true = always_leaves(counter, test, ends[test]);
    *leaves_on = ir_bool(counter->pool, leaves_if_true);
    return leaves_if_true || always_leaves(counter, ends[test], ends[ends[test]]) ? test : 0;
}

static int64_t count_iterations(Counter *counter, const uint32_t *ends, Ids initial, Ids repeated,
                                int64_t limit)
{
    Arena *arena = &counter->pool->scratch;
    Id leaves_on = 0;
    uint32_t test = find_test(counter, ends, &leaves_on);
    Id *next = ARENA_ARRAY(arena, Id, initial.count + 1);
    counter->state = ARENA_ARRAY(arena, Id, initial.count + 1);
    for (uint32_t i = 0; i < initial.count; i++)
        counter->state[i] =
            ir_is_local(initial.items[i]) ? 0 : evaluate(counter, initial.items[i], 0);
    for (int64_t count = 0; test && count <= limit; count++) {
        Id condition = evaluate(counter, ir_operands(counter->body, test).items[0], 0);
        if (!condition || condition == leaves_on)
            return condition ? count : -1;
        for (uint32_t i = 0; i < initial.count; i++)
            next[i] = counter->state[i] ? evaluate(counter, repeated.items[i], 0) : 0;
        Id *old = counter->state;
        counter->state = next;
        next = old;
    }
    return -1;
}

// The position of a value among those that are carried to that join, or -1.
static int64_t position_at(const Counter *counter, Value value, uint32_t join)
{
    if (ir_op_of(counter->body, value) != IR_RESULT ||
        join_of(counter->body, ir_index(value)) != join)
        return -1;
    return ir_integer_value(counter->pool, ir_operands(counter->body, ir_index(value)).items[0]);
}

static Value before_continuing(const Counter *counter, Value value)
{
    int64_t position = position_at(counter, value, counter->continuing);
    return position < 0 ? value : counter->continued[position];
}

static Stride stride_of(const Counter *counter, uint32_t position, Value repeated)
{
    const IrBody *body = counter->body;
    if (!ir_kind_is_integer(ir_kind(counter->pool, ir_type_of(counter->pool, body, repeated))))
        return (Stride){0};
    Value next = before_continuing(counter, repeated);
    IrOp op = ir_op_of(body, next);
    if (op != IR_ADD && op != IR_SUBTRACT)
        return (Stride){0};
    Ids operands = ir_operands(body, ir_index(next));
    for (uint32_t i = 0; i <= (op == IR_ADD); i++) {
        Value amount = operands.items[1 - i];
        if (position_at(counter, before_continuing(counter, operands.items[i]), counter->loop) ==
                position &&
            (!ir_is_local(amount) || ir_index(amount) < counter->loop))
            return (Stride){op, amount};
    }
    return (Stride){0};
}

LoopCount autodiff_count_loop(Pool *pool, const IrBody *body, const uint32_t *ends, uint32_t loop,
                              int64_t promised)
{
    Ids initial = ids_from(ir_operands(body, loop), 1);
    Stride *strides = ARENA_ARRAY(&pool->scratch, Stride, initial.count + 1);
    Counter counter = {pool,       body, loop,
                       ends[loop], NULL, ARENA_ARRAY(&pool->scratch, Value, initial.count + 1)};
    uint32_t repeat = ends[counter.continuing] - 1;
    if (!is_jump(&counter, repeat, IR_REPEAT))
        return (LoopCount){1, false, strides};
    Ids repeated = ids_from(ir_operands(body, repeat), 1);
    merge_continues(&counter);
    for (uint32_t i = 0; i < initial.count; i++)
        strides[i] = stride_of(&counter, i, repeated.items[i]);
    int64_t limit = promised < 0 ? MAX_COUNTED_ITERATIONS : promised;
    if (promised > MAX_RECOUNTED_ITERATIONS)
        limit = 0;
    int64_t count = count_iterations(&counter, ends, initial, repeated, limit);
    return (LoopCount){count < 0 ? promised : count, count >= 0, strides};
}
