// Makes every exit one that SPIR-V can express. A break can leave only the innermost loop, or the
// innermost switch or block. Any other exit sets a flag, and is taken one construct at a time.
#include "finallink/opt/opt.h"

typedef struct Exit {
    IrOp op;
    Value target; // in the source
} Exit;

typedef struct Construct {
    IrOp op;
    uint32_t opener;
    VEC(Exit) pending; // exits that are on their way when it ends
} Construct;

typedef struct Legalizer {
    IrCopier copier;
    VEC(Construct) open;
    Value flag;
    bool *is_far_target; // for each opener
    Value **saved;       // for each far target, a variable for each value that it carries
} Legalizer;

// The innermost construct that an exit must leave first, or null if it can be taken at once.
static Construct *first_obstacle(const Legalizer *legalizer, Value target)
{
    bool is_to_loop = ir_op_of(&legalizer->copier.source, target) == IR_LOOP;
    for (Construct *construct = &VEC_LAST(&legalizer->open); construct->opener != ir_index(target);
         construct--) {
        if (construct->op == IR_LOOP || (construct->op != IR_IF && !is_to_loop))
            return construct;
    }
    return NULL;
}

static Id exit_code(Pool *pool, Exit exit)
{
    return ir_int(pool, (ir_index(exit.target) + 1) * 2 + (exit.op == IR_CONTINUE));
}

static void leave_toward(Legalizer *legalizer, Construct *obstacle, Exit exit)
{
    IrBuilder *builder = legalizer->copier.builder;
    bool is_known = false;
    VEC_FOR_EACH (pending, &obstacle->pending)
        is_known |= pending->op == exit.op && pending->target == exit.target;
    if (!is_known)
        VEC_PUSH(builder->arena, &obstacle->pending, exit);
    // What the obstacle carries will not be used.
    const IrBody *source = &legalizer->copier.source;
    Ids carried = ir_operands(source, obstacle->opener);
    Value *operands = arena_take(builder->arena, carried.count * sizeof(Value));
    operands[0] = legalizer->copier.values[obstacle->opener];
    for (uint32_t i = 1; i < carried.count; i++)
        operands[i] =
            ir_undefined(builder->pool, ir_type_of(builder->pool, source, carried.items[i]));
    ir_emit(builder, IR_BREAK, 0, (Ids){operands, carried.count});
}

static void add_saved_values(Legalizer *legalizer)
{
    IrCopier *copier = &legalizer->copier;
    IrBuilder *builder = copier->builder;
    Value *saved = arena_take(builder->arena, copier->operands.count * sizeof(Value));
    for (uint32_t i = 1; i < copier->operands.count; i++)
        saved[i] = ir_emit_variable(builder, ir_value_type(builder, copier->operands.items[i]));
    legalizer->saved[copier->index] = saved;
}

static void take_exit(Legalizer *legalizer, Exit exit)
{
    IrBuilder *builder = legalizer->copier.builder;
    uint32_t opener = ir_index(exit.target);
    uint32_t count = legalizer->copier.source.instructions[opener].count;
    Value *operands = arena_take(builder->arena, count * sizeof(Value));
    operands[0] = legalizer->copier.values[opener];
    for (uint32_t i = 1; i < count; i++)
        operands[i] = ir_emit_load(builder, legalizer->saved[opener][i]);
    ir_emit_store(builder, legalizer->flag, ir_int(builder->pool, 0));
    ir_emit(builder, exit.op, 0, (Ids){operands, count});
}

static void start_exit(Legalizer *legalizer, Construct *obstacle, Exit exit)
{
    IrBuilder *builder = legalizer->copier.builder;
    Ids operands = legalizer->copier.operands;
    for (uint32_t i = 1; i < operands.count; i++)
        ir_emit_store(builder, legalizer->saved[ir_index(exit.target)][i], operands.items[i]);
    ir_emit_store(builder, legalizer->flag, exit_code(builder->pool, exit));
    leave_toward(legalizer, obstacle, exit);
}

static void resume_exits(Legalizer *legalizer, const Construct *ended)
{
    IrBuilder *builder = legalizer->copier.builder;
    Pool *pool = builder->pool;
    VEC_FOR_EACH (exit, &ended->pending) {
        IR_EMIT(builder, IR_IF, 0,
                IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL),
                        ir_emit_load(builder, legalizer->flag), exit_code(pool, *exit)));
        Construct *obstacle = first_obstacle(legalizer, exit->target);
        if (obstacle)
            leave_toward(legalizer, obstacle, *exit);
        else
            take_exit(legalizer, *exit);
        ir_emit_bare(builder, IR_END, 0);
    }
}

static void find_far_targets(Legalizer *legalizer, Arena *arena)
{
    const IrBody *body = &legalizer->copier.source;
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (ir_op_opens_construct(op))
            VEC_PUSH(arena, &legalizer->open, {.op = op, .opener = i});
        legalizer->open.count -= op == IR_END;
        Value target = ir_op_is_jump(op) ? ir_operands(body, i).items[0] : 0;
        if (!target || !first_obstacle(legalizer, target))
            continue;
        if (!legalizer->is_far_target)
            legalizer->is_far_target = ARENA_ARRAY(arena, bool, body->count);
        legalizer->is_far_target[ir_index(target)] = true;
    }
}

IrBody opt_legalize_exits(Pool *pool, IrBody body)
{
    if (!(body.flags & OP_IS_LEFT))
        return body;
    Legalizer legalizer = {.copier.source = body};
    VEC_PUSH(&pool->scratch, &legalizer.open, {.op = IR_NOP}); // the function itself
    find_far_targets(&legalizer, &pool->scratch);
    if (!legalizer.is_far_target)
        return body;
    legalizer.saved = ARENA_ARRAY(&pool->scratch, Value *, body.count);
    IrBuilder builder;
    IrCopier *copier = &legalizer.copier;
    Construct ended = {0};
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(copier, &builder, &body); ir_copier_next(copier);) {
        if (!legalizer.flag && copier->op != IR_PARAMETER)
            legalizer.flag = ir_emit_temporary(&builder, ir_int(pool, 0));
        if (copier->op != IR_RESULT) {
            resume_exits(&legalizer, &ended);
            ended.pending.count = 0;
        }
        Exit exit = {copier->op,
                     ir_op_is_jump(copier->op) ? ir_operands(&body, copier->index).items[0] : 0};
        Construct *obstacle = exit.target ? first_obstacle(&legalizer, exit.target) : NULL;
        if (obstacle) {
            start_exit(&legalizer, obstacle, exit);
            continue;
        }
        if (legalizer.is_far_target[copier->index] && !builder.is_dead)
            add_saved_values(&legalizer);
        ir_copier_keep(copier);
        if (ir_op_opens_construct(copier->op))
            VEC_PUSH(&pool->scratch, &legalizer.open, {.op = copier->op, .opener = copier->index});
        else if (copier->op == IR_END)
            ended = legalizer.open.items[--legalizer.open.count];
    }
    return builder.body;
}
