// Finds the regions of a body, and puts the values that they carry into variables. The passes that
// follow then have only loads and stores to differentiate.
#include "finallink/autodiff/autodiff.h"

uint32_t *autodiff_region_ends(Pool *pool, const IrBody *body)
{
    uint32_t *ends = ARENA_ARRAY(&pool->scratch, uint32_t, body->count);
    WordVec open = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (!ir_op_is(op, OP_STRUCTURE))
            continue;
        if (!ir_op_opens_construct(op) && open.count)
            ends[open.items[--open.count]] = i;
        if (op != IR_END)
            VEC_PUSH(&pool->scratch, &open, i);
    }
    return ends;
}

uint32_t autodiff_construct_end(const IrBody *body, const uint32_t *ends, uint32_t opener)
{
    uint32_t end = opener;
    while (body->instructions[end].op != IR_END)
        end = ends[end];
    return end;
}

static bool only_leaves(const Pool *pool, const IrBody *body, uint32_t head, uint32_t loop)
{
    uint32_t at = head + 1;
    for (; body->instructions[at].op == IR_STORE; at++) {
        NodeKind kind =
            ir_scalar_kind(pool, ir_type_of(pool, body, ir_operands(body, at).items[1]));
        if (!ir_kind_is_scalar(kind) || ir_kind_is_float(kind))
            return false;
    }
    return body->instructions[at].op == IR_BREAK &&
           ir_operands(body, at).items[0] == (IR_LOCAL | loop);
}

static bool is_empty(const IrBody *body, uint32_t head, uint32_t opener)
{
    return body->instructions[head + 1].op == IR_BREAK &&
           ir_operands(body, head + 1).items[0] == (IR_LOCAL | opener);
}

uint32_t autodiff_leading_test(const Pool *pool, const IrBody *body, const uint32_t *ends,
                               uint32_t loop)
{
    uint32_t test = loop + 1;
    for (IrOp op; op = body->instructions[test].op,
                  ir_op_is(op, OP_PURE) || op == IR_LOAD || op == IR_DETACH || op == IR_LOOP_BOUND;)
        test++;
    if (body->instructions[test].op != IR_IF)
        return 0;
    bool is_test = (only_leaves(pool, body, test, loop) && is_empty(body, ends[test], test)) ||
                   (is_empty(body, test, test) && only_leaves(pool, body, ends[test], loop));
    return is_test ? test : 0;
}

// A loop whose counters follow from the number of its iteration.
typedef struct CountedLoop {
    const Stride *strides;
    Value iteration;
} CountedLoop;

typedef struct Demoter {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    uint32_t *ends;
    Value **variables; // for each opener, one for each carried value
    // A `continuing` sees the results of its loop, but not the loads that they become, so those go
    // through variables too. Flattening leaves no `continuing`, and what comes first stays in
    // sight.
    WordVec *spilled; // for each loop
    Value *spills;    // for each such value
    WordVec open;
    uint32_t joined;
    uint32_t *joins;      // for each `result`, the join that it follows
    uint32_t *last_joins; // for each opener, the one whose results its variables hold now
    bool counts_loops;
    int64_t promised;    // the bound of the next loop, or -1
    CountedLoop counted; // the last that was opened
} Demoter;

static void find_spills(Demoter *demoter, const IrBody *body)
{
    Arena *arena = &demoter->pool->scratch;
    for (uint32_t loop = 0; loop < body->count; loop++) {
        uint32_t continuing = body->instructions[loop].op == IR_LOOP ? demoter->ends[loop] : 0;
        uint32_t first = loop;
        while (continuing && demoter->counts_loops &&
               !ir_op_is(body->instructions[first + 1].op, OP_STRUCTURE))
            first++;
        for (uint32_t i = continuing; continuing && i < demoter->ends[continuing]; i++) {
            IR_FOR_EACH (operand, ir_operands(body, i)) {
                uint32_t index = ir_index(operand);
                if (ir_is_local(operand) && index > first && index < continuing &&
                    !ids_contain(IDS_OF(demoter->spilled[loop]), index))
                    VEC_PUSH(arena, &demoter->spilled[loop], index);
            }
        }
    }
}

// Whether a loop's variable has that value already.
static bool holds(const Demoter *demoter, uint32_t opener, uint32_t position, Value source)
{
    const IrBody *body = &demoter->copier.source;
    return ir_op_of(body, source) == IR_RESULT && demoter->last_joins[opener] &&
           demoter->joins[ir_index(source)] == demoter->last_joins[opener] &&
           ir_operands(body, ir_index(source)).items[0] == ir_int(demoter->pool, position);
}

static void store_carried(Demoter *demoter, uint32_t opener)
{
    Ids operands = demoter->copier.operands;
    Ids sources = ir_operands(&demoter->copier.source, demoter->copier.index);
    for (uint32_t i = 1; i < operands.count; i++) {
        Value value = operands.items[i];
        bool is_undefined = !ir_is_local(value) && ir_kind(demoter->pool, value) == NODE_UNDEFINED;
        if (!is_undefined && !holds(demoter, opener, i - 1, sources.items[i]))
            ir_emit_store(&demoter->builder, demoter->variables[opener][i - 1], value);
    }
}

static void bound_loop(Demoter *demoter, uint32_t loop)
{
    Pool *pool = demoter->pool;
    LoopCount count = {.bound = demoter->promised};
    if (demoter->counts_loops)
        count = autodiff_count_loop(pool, &demoter->copier.source, demoter->ends, loop,
                                    demoter->promised);
    if (count.bound >= 0)
        IR_EMIT(&demoter->builder, IR_LOOP_BOUND, 0, ir_int(pool, count.bound),
                ir_bool(pool, count.is_exact));
    demoter->counted.strides = count.strides;
}

static Value read_carried(Demoter *demoter, uint32_t join)
{
    IrCopier *copier = &demoter->copier;
    IrBuilder *builder = &demoter->builder;
    int64_t position = ir_integer_value(demoter->pool, copier->operands.items[0]);
    bool is_counted = demoter->counts_loops && copier->source.instructions[join].op == IR_LOOP;
    Stride stride = is_counted ? demoter->counted.strides[position] : (Stride){0};
    demoter->joins[copier->index] = join;
    if (!stride.op)
        return ir_emit_load(builder, demoter->variables[demoter->joined][position]);
    Value iteration = IR_EMIT(builder, IR_CONVERT, copier->type, demoter->counted.iteration);
    Value initial = ir_copy_of(copier, ir_operands(&copier->source, join).items[position + 1]);
    return IR_EMIT(
        builder, stride.op, copier->type, initial,
        IR_EMIT(builder, IR_MULTIPLY, copier->type, iteration, ir_copy_of(copier, stride.amount)));
}

static void open_construct(Demoter *demoter)
{
    IrCopier *copier = &demoter->copier;
    IrBuilder *builder = &demoter->builder;
    uint32_t opener = copier->index;
    demoter->variables[opener] = ARENA_ARRAY(builder->arena, Value, copier->operands.count);
    for (uint32_t i = 1; i < copier->operands.count; i++)
        demoter->variables[opener][i - 1] =
            ir_emit_variable(builder, ir_value_type(builder, copier->operands.items[i]));
    VEC_FOR_EACH (value, &demoter->spilled[opener])
        demoter->spills[*value] =
            ir_emit_variable(builder, copier->source.instructions[*value].type);
    if (copier->op == IR_LOOP || copier->op == IR_SWITCH)
        store_carried(demoter, opener);
    if (copier->op == IR_LOOP)
        bound_loop(demoter, opener);
    VEC_PUSH(builder->arena, &demoter->open, opener);
}

static void copy_structure(Demoter *demoter)
{
    IrCopier *copier = &demoter->copier;
    if (ir_op_opens_construct(copier->op)) {
        open_construct(demoter);
        copier->operands.count = 1;
    }
    demoter->joined = VEC_LAST(&demoter->open);
    demoter->open.count -= copier->op == IR_END;
    demoter->promised = -1;
    if (copier->op == IR_LOOP || copier->op == IR_CONTINUING)
        demoter->last_joins[demoter->joined] = copier->index;
    ir_copier_keep(copier);
    if (copier->op == IR_LOOP && demoter->counts_loops)
        demoter->counted.iteration = ir_emit_bare(&demoter->builder, IR_LOOP_BOUND,
                                                  ir_basic_type(demoter->pool, TYPE_INT32));
    VEC_FOR_EACH (value, &demoter->spilled[demoter->joined]) {
        if (copier->op == IR_CONTINUING)
            copier->values[*value] = ir_emit_load(&demoter->builder, demoter->spills[*value]);
    }
}

IrBody autodiff_demote(Pool *pool, IrBody body, bool counts_loops)
{
    Arena *arena = &pool->scratch;
    Demoter demoter = {.pool = pool,
                       .ends = autodiff_region_ends(pool, &body),
                       .variables = ARENA_ARRAY(arena, Value *, body.count),
                       .spilled = ARENA_ARRAY(arena, WordVec, body.count),
                       .spills = ARENA_ARRAY(arena, Value, body.count),
                       .joins = ARENA_ARRAY(arena, uint32_t, body.count),
                       .last_joins = ARENA_ARRAY(arena, uint32_t, body.count),
                       .counts_loops = counts_loops,
                       .promised = -1};
    IrCopier *copier = &demoter.copier;
    IrBuilder *builder = &demoter.builder;
    find_spills(&demoter, &body);
    ir_builder_start(builder, pool, arena, body.count);
    uint32_t join = 0;
    for (ir_copier_start(copier, builder, &body); ir_copier_next(copier);) {
        if (ir_op_is(copier->op, OP_STRUCTURE)) {
            join = copier->index;
            copy_structure(&demoter);
        } else if (copier->op == IR_LOOP_BOUND) {
            demoter.promised = ir_integer_value(pool, copier->operands.items[0]);
        } else if (copier->op == IR_RESULT) {
            ir_copier_set(copier, read_carried(&demoter, join));
        } else {
            if (ir_op_is_jump(copier->op)) {
                store_carried(&demoter, ir_index(ir_operands(&body, copier->index).items[0]));
                copier->operands.count = 1;
            }
            ir_copier_keep(copier);
        }
        if (demoter.spills[copier->index])
            ir_emit_store(builder, demoter.spills[copier->index], copier->values[copier->index]);
    }
    return builder->body;
}
