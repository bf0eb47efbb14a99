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

typedef struct Demoter {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    uint32_t *ends;
    Value **variables; // for each opener, one for each carried value
    // A `continuing` sees the values of its loop's header, which may not stay so. They go through
    // variables too.
    WordVec *spilled; // for each loop
    Value *spills;    // for each such value
    WordVec open;
    uint32_t joined;
    Id bound; // of the next loop
} Demoter;

static void find_spills(Demoter *demoter, const IrBody *body)
{
    Arena *arena = &demoter->pool->scratch;
    for (uint32_t loop = 0; loop < body->count; loop++) {
        uint32_t continuing = body->instructions[loop].op == IR_LOOP ? demoter->ends[loop] : 0;
        for (uint32_t i = continuing; continuing && i < demoter->ends[continuing]; i++) {
            IR_FOR_EACH (operand, ir_operands(body, i)) {
                uint32_t index = ir_index(operand);
                if (ir_is_local(operand) && index > loop && index < continuing &&
                    !ids_contain(IDS_OF(demoter->spilled[loop]), index))
                    VEC_PUSH(arena, &demoter->spilled[loop], index);
            }
        }
    }
}

static void store_carried(Demoter *demoter, uint32_t opener)
{
    Ids operands = demoter->copier.operands;
    for (uint32_t i = 1; i < operands.count; i++) {
        Value value = operands.items[i];
        if (ir_is_local(value) || ir_kind(demoter->pool, value) != NODE_UNDEFINED)
            ir_emit_store(&demoter->builder, demoter->variables[opener][i - 1], value);
    }
}

static void open_construct(Demoter *demoter, bool finds_bounds)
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
    if (copier->op == IR_LOOP) {
        int64_t count =
            finds_bounds && !demoter->bound
                ? autodiff_count_iterations(demoter->pool, &copier->source, demoter->ends, opener)
                : -1;
        if (count >= 0 || demoter->bound)
            IR_EMIT(builder, IR_LOOP_BOUND, 0,
                    count >= 0 ? ir_int(demoter->pool, count) : demoter->bound);
    }
    VEC_PUSH(builder->arena, &demoter->open, opener);
}

static void copy_structure(Demoter *demoter, bool finds_bounds)
{
    IrCopier *copier = &demoter->copier;
    if (ir_op_opens_construct(copier->op)) {
        open_construct(demoter, finds_bounds);
        copier->operands.count = 1;
    }
    demoter->joined = VEC_LAST(&demoter->open);
    demoter->open.count -= copier->op == IR_END;
    demoter->bound = 0;
    ir_copier_keep(copier);
    VEC_FOR_EACH (value, &demoter->spilled[demoter->joined]) {
        if (copier->op == IR_CONTINUING)
            copier->values[*value] = ir_emit_load(&demoter->builder, demoter->spills[*value]);
    }
}

IrBody autodiff_demote(Pool *pool, IrBody body, bool finds_bounds)
{
    Arena *arena = &pool->scratch;
    Demoter demoter = {.pool = pool,
                       .ends = autodiff_region_ends(pool, &body),
                       .variables = ARENA_ARRAY(arena, Value *, body.count),
                       .spilled = ARENA_ARRAY(arena, WordVec, body.count),
                       .spills = ARENA_ARRAY(arena, Value, body.count)};
    IrCopier *copier = &demoter.copier;
    IrBuilder *builder = &demoter.builder;
    find_spills(&demoter, &body);
    ir_builder_start(builder, pool, arena, body.count);
    for (ir_copier_start(copier, builder, &body); ir_copier_next(copier);) {
        if (ir_op_is(copier->op, OP_STRUCTURE)) {
            copy_structure(&demoter, finds_bounds);
        } else if (copier->op == IR_LOOP_BOUND) {
            Id bound = copier->operands.items[0];
            demoter.bound = ir_integer_value(pool, bound) < 0 ? 0 : bound;
        } else if (copier->op == IR_RESULT) {
            int64_t position = ir_integer_value(pool, copier->operands.items[0]);
            ir_copier_set(copier,
                          ir_emit_load(builder, demoter.variables[demoter.joined][position]));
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
