// Replaces exits by a variable that says which one is being taken, and guards the code that the
// exit would have skipped. Control can then be retraced backwards one construct at a time.
#include "finallink/autodiff/autodiff.h"

// An exit's code is 0 for none, 1 for `return`, and otherwise tells its target and its kind. Exits
// to outer targets have lower codes.
enum { CODE_RETURN = 1 };

typedef struct Flattener {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    uint32_t *ends;
    uint32_t *farthest; // for each region's head, the lowest code of an exit in it that is not idle
    bool *is_leading;   // for a `break`: it is that of a leading test, and stays as it is
    Value leaving, result;
    Id boolean, integer;
} Flattener;

static uint32_t break_code(uint32_t opener)
{
    return opener * 2 + 2;
}

// For `continue` and `fallthrough`.
static uint32_t next_code(uint32_t opener)
{
    return opener * 2 + 3;
}

static IrOp op_at(const Flattener *flattener, uint32_t index)
{
    return flattener->copier.source.instructions[index].op;
}

// 0 if the exit only goes where control goes anyway at the end of a region of `opener`.
static uint32_t exit_code(const Flattener *flattener, uint32_t index, Value opener)
{
    IrOp op = op_at(flattener, index);
    if (op == IR_RETURN)
        return opener ? CODE_RETURN : 0;
    if (!ir_op_is_jump(op) || flattener->is_leading[index])
        return 0;
    Value target = ir_operands(&flattener->copier.source, index).items[0];
    IrOp target_op = op_at(flattener, ir_index(target));
    if (target == opener && (op != IR_BREAK || target_op == IR_IF || target_op == IR_BLOCK))
        return 0;
    return op == IR_BREAK ? break_code(ir_index(target)) : next_code(ir_index(target));
}

static void find_farthest(Flattener *flattener)
{
    const IrBody *body = &flattener->copier.source;
    WordVec openers = {0};
    WordVec heads = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = op_at(flattener, i);
        uint32_t code = UINT32_MAX;
        uint32_t test =
            op == IR_LOOP ? autodiff_leading_test(flattener->pool, body, flattener->ends, i) : 0;
        for (uint32_t head = test; test && op_at(flattener, head) != IR_END;
             head = flattener->ends[head]) {
            uint32_t exit = flattener->ends[head] - 1;
            flattener->is_leading[exit] = ir_operands(body, exit).items[0] == (IR_LOCAL | i);
        }
        if (ir_op_opens_construct(op))
            VEC_PUSH(&flattener->pool->scratch, &openers, i);
        else if (ir_op_is(op, OP_STRUCTURE) && heads.count)
            code = flattener->farthest[heads.items[--heads.count]];
        else if (openers.count && exit_code(flattener, i, IR_LOCAL | VEC_LAST(&openers)))
            code = exit_code(flattener, i, IR_LOCAL | VEC_LAST(&openers));
        if (heads.count && code < flattener->farthest[VEC_LAST(&heads)])
            flattener->farthest[VEC_LAST(&heads)] = code;
        openers.count -= op == IR_END;
        if (ir_op_is(op, OP_STRUCTURE) && op != IR_END) {
            VEC_PUSH(&flattener->pool->scratch, &heads, i);
            flattener->farthest[i] = UINT32_MAX;
        }
    }
}

// Whether an exit in the region that starts after `head` may leave the whole construct behind.
static bool region_escapes(const Flattener *flattener, uint32_t head, uint32_t opener)
{
    return flattener->farthest[head] < break_code(opener);
}

static bool escapes(const Flattener *flattener, uint32_t opener)
{
    bool does = false;
    for (uint32_t head = opener; op_at(flattener, head) != IR_END; head = flattener->ends[head])
        does |= region_escapes(flattener, head, opener);
    return does;
}

static Value is_leaving_by(Flattener *flattener, uint32_t code)
{
    IrBuilder *builder = &flattener->builder;
    return IR_EMIT(builder, IR_EQUAL, flattener->boolean, ir_emit_load(builder, flattener->leaving),
                   ir_int(flattener->pool, code));
}

static void arrive(Flattener *flattener, uint32_t code)
{
    IrBuilder *builder = &flattener->builder;
    Value has_arrived = is_leaving_by(flattener, code);
    ir_emit_store(builder, flattener->leaving,
                  IR_EMIT(builder, IR_SELECT, flattener->integer, has_arrived,
                          ir_int(flattener->pool, 0), ir_emit_load(builder, flattener->leaving)));
}

static void finish_construct(Flattener *flattener, uint32_t opener)
{
    if (escapes(flattener, opener))
        arrive(flattener, break_code(opener));
    else
        ir_emit_store(&flattener->builder, flattener->leaving, ir_int(flattener->pool, 0));
}

static Value copied_operand(const Flattener *flattener, uint32_t index)
{
    return ir_copy_of(&flattener->copier, ir_operands(&flattener->copier.source, index).items[0]);
}

static void flatten_region(Flattener *flattener, uint32_t from, uint32_t to, Value opener);

static void flatten_after(Flattener *flattener, uint32_t head, uint32_t opener)
{
    flatten_region(flattener, head + 1, flattener->ends[head], IR_LOCAL | opener);
}

static bool always_leaves(const Flattener *flattener, uint32_t head, uint32_t opener)
{
    return exit_code(flattener, flattener->ends[head] - 1, IR_LOCAL | opener);
}

// Returns whether the `if` is left open, since only one side goes on to what follows it.
static bool flatten_if(Flattener *flattener, uint32_t opener)
{
    IrBuilder *builder = &flattener->builder;
    uint32_t first = opener;
    uint32_t second = flattener->ends[opener];
    Value condition = copied_operand(flattener, opener);
    if (always_leaves(flattener, second, opener) && !region_escapes(flattener, first, opener)) {
        first = second;
        second = opener;
        condition = IR_EMIT(builder, IR_NOT, flattener->boolean, condition);
    }
    IR_EMIT(builder, IR_IF, 0, condition);
    flatten_after(flattener, first, opener);
    ir_emit_bare(builder, IR_ELSE, 0);
    flatten_after(flattener, second, opener);
    if (always_leaves(flattener, first, opener) && !region_escapes(flattener, second, opener))
        return true;
    ir_emit_bare(builder, IR_END, 0);
    return false;
}

static bool is_left_by_flag(const Flattener *flattener, uint32_t loop)
{
    return flattener->farthest[loop] < next_code(loop) ||
           flattener->farthest[flattener->ends[loop]] < next_code(loop);
}

static void flatten_loop(Flattener *flattener, uint32_t opener)
{
    IrBuilder *builder = &flattener->builder;
    bool is_kept_rolled =
        copied_operand(flattener, opener) == ir_int(builder->pool, LOOP_DONT_UNROLL);
    Value loop = IR_EMIT(builder, IR_LOOP, 0,
                         ir_int(builder->pool, is_kept_rolled ? LOOP_DONT_UNROLL : LOOP_PLAIN));
    uint32_t continuing = flattener->ends[opener];
    flattener->copier.values[opener] = loop;
    flatten_after(flattener, opener, opener);
    if (!is_left_by_flag(flattener, opener)) {
        if (flattener->farthest[opener] == next_code(opener))
            ir_emit_store(builder, flattener->leaving, ir_int(builder->pool, 0));
        flatten_after(flattener, continuing, opener);
        ir_emit_bare(builder, IR_END, 0);
        return;
    }
    arrive(flattener, next_code(opener));
    IR_EMIT(builder, IR_IF, 0, is_leaving_by(flattener, 0));
    flatten_after(flattener, continuing, opener);
    ir_emit_bare(builder, IR_ELSE, 0);
    IR_EMIT(builder, IR_BREAK, 0, loop);
    ir_emit_bare(builder, IR_END, 0);
    ir_emit_bare(builder, IR_END, 0);
}

static Value matches(Flattener *flattener, Value selector, uint32_t label, Value otherwise)
{
    IrBuilder *builder = &flattener->builder;
    Value does = otherwise;
    IR_FOR_EACH (constant, ir_operands(&flattener->copier.source, label))
        does = IR_EMIT(builder, IR_OR, flattener->boolean, does,
                       IR_EMIT(builder, IR_EQUAL, flattener->boolean, selector, constant));
    return does;
}

static void flatten_switch(Flattener *flattener, uint32_t opener)
{
    IrBuilder *builder = &flattener->builder;
    const uint32_t *ends = flattener->ends;
    Value selector = copied_operand(flattener, opener);
    Value is_listed = ir_bool(builder->pool, false);
    Value has_entered = is_listed;
    for (uint32_t label = ends[opener]; op_at(flattener, label) != IR_END; label = ends[label])
        is_listed = matches(flattener, selector, label, is_listed);
    for (uint32_t label = ends[opener]; op_at(flattener, label) != IR_END; label = ends[label]) {
        has_entered = flattener->copier.source.instructions[label].count
                          ? matches(flattener, selector, label, has_entered)
                          : IR_EMIT(builder, IR_OR, flattener->boolean, has_entered,
                                    IR_EMIT(builder, IR_NOT, flattener->boolean, is_listed));
        IR_EMIT(
            builder, IR_IF, 0,
            IR_EMIT(builder, IR_AND, flattener->boolean, has_entered, is_leaving_by(flattener, 0)));
        flatten_after(flattener, label, opener);
        arrive(flattener, next_code(opener));
        ir_emit_bare(builder, IR_END, 0);
    }
}

// Returns whether an `if` is left open around the rest of the region.
static bool flatten_construct(Flattener *flattener, uint32_t opener, bool is_last)
{
    IrOp op = op_at(flattener, opener);
    if (op == IR_IF && flatten_if(flattener, opener))
        return true;
    if (op == IR_LOOP)
        flatten_loop(flattener, opener);
    else if (op == IR_SWITCH)
        flatten_switch(flattener, opener);
    else if (op == IR_BLOCK)
        flatten_after(flattener, opener, opener);
    if (op != IR_IF && (op != IR_LOOP || is_left_by_flag(flattener, opener)))
        finish_construct(flattener, opener);
    if (is_last || !escapes(flattener, opener))
        return false;
    IR_EMIT(&flattener->builder, IR_IF, 0, is_leaving_by(flattener, 0));
    return true;
}

static void flatten_instruction(Flattener *flattener, uint32_t index, Value opener)
{
    IrBuilder *builder = &flattener->builder;
    IrOp op = op_at(flattener, index);
    uint32_t code = exit_code(flattener, index, opener);
    if (op == IR_RETURN && flattener->result)
        ir_emit_store(builder, flattener->result, copied_operand(flattener, index));
    if (code)
        ir_emit_store(builder, flattener->leaving, ir_int(flattener->pool, code));
    if (builder->is_dead || op == IR_NOP ||
        (ir_op_is(op, OP_EXIT) && op != IR_DISCARD && !flattener->is_leading[index]))
        return;
    flattener->copier.next = index;
    ir_copier_next(&flattener->copier);
    ir_copier_keep(&flattener->copier);
}

static void flatten_region(Flattener *flattener, uint32_t from, uint32_t to, Value opener)
{
    const IrBody *body = &flattener->copier.source;
    uint32_t guard_count = 0;
    ir_descend(flattener->pool, flattener->builder.location);
    for (uint32_t i = from; i < to && !flattener->builder.is_dead; i++) {
        flattener->builder.location = body->locations[i];
        if (!ir_op_opens_construct(op_at(flattener, i))) {
            flatten_instruction(flattener, i, opener);
            continue;
        }
        uint32_t end = autodiff_construct_end(body, flattener->ends, i);
        IrOp after = op_at(flattener, end + 1);
        bool is_last = after == IR_UNREACHABLE ||
                       (ir_op_is_jump(after) && !exit_code(flattener, end + 1, opener));
        guard_count += flatten_construct(flattener, i, is_last);
        i = end;
    }
    while (guard_count--)
        ir_emit_bare(&flattener->builder, IR_END, 0);
    ir_ascend(flattener->pool);
}

static Id returned_type(const Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; i < body->count; i++) {
        if (body->instructions[i].op == IR_RETURN && body->instructions[i].count)
            return ir_type_of(pool, body, ir_operands(body, i).items[0]);
    }
    return 0;
}

IrBody autodiff_flatten(Pool *pool, IrBody body)
{
    Flattener flattener = {.pool = pool,
                           .ends = autodiff_region_ends(pool, &body),
                           .farthest = ARENA_ARRAY(&pool->scratch, uint32_t, body.count),
                           .is_leading = ARENA_ARRAY(&pool->scratch, bool, body.count),
                           .boolean = ir_basic_type(pool, TYPE_BOOL),
                           .integer = ir_basic_type(pool, TYPE_INT32)};
    IrBuilder *builder = &flattener.builder;
    ir_builder_start(builder, pool, &pool->scratch, body.count);
    ir_copier_start(&flattener.copier, builder, &body);
    find_farthest(&flattener);
    uint32_t first = 0;
    for (; body.instructions[first].op == IR_PARAMETER; first++)
        flatten_instruction(&flattener, first, 0);
    Id type = returned_type(pool, &body);
    flattener.leaving = ir_emit_temporary(builder, ir_int(pool, 0));
    flattener.result = type ? ir_emit_variable(builder, type) : 0;
    flatten_region(&flattener, first, body.count, 0);
    Value result = type ? ir_emit_load(builder, flattener.result) : 0;
    ir_emit(builder, IR_RETURN, 0, (Ids){&result, result != 0});
    return builder->body;
}
