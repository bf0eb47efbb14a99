// Unrolls `[ForceUnroll]` loops by copying their body until the builder finds that control cannot
// get back to the start. The loop becomes a block, and so does each iteration.
#include "finallink/opt/opt.h"

typedef struct Unrolling {
    uint32_t opener;
    uint32_t depth; // of the constructs open in the source, itself included
    uint32_t iteration_count;
    uint32_t decided_count; // the builder's, when this iteration began
    Value iteration;        // the block that `continue` leaves
} Unrolling;

typedef struct Unroller {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    VEC(Unrolling) open;
    uint32_t depth;
    bool *is_refused; // for each loop
    bool has_unrolled, has_refused;
} Unroller;

bool opt_is_forced_loop(const Pool *pool, const IrBody *body, uint32_t index)
{
    return body->instructions[index].op == IR_LOOP &&
           ir_integer_value(pool, ir_operands(body, index).items[0]) == LOOP_FORCE_UNROLL;
}

// The current instruction gives the carried values: it is the loop's opener or its `repeat`.
static void begin_iteration(Unroller *unroller, Unrolling *loop)
{
    IrCopier *copier = &unroller->copier;
    const IrBody *source = &copier->source;
    copier->buffer.items[0] = ir_int(unroller->pool, 0);
    loop->iteration = ir_emit(&unroller->builder, IR_BLOCK, 0, copier->operands);
    loop->decided_count = unroller->builder.decided_count;
    uint32_t at = loop->opener + 1;
    for (; source->instructions[at].op == IR_RESULT; at++) {
        int64_t position = ir_integer_value(unroller->pool, ir_operands(source, at).items[0]);
        copier->values[at] = copier->operands.items[position + 1];
    }
    copier->next = at;
}

static void begin_loop(Unroller *unroller)
{
    IrCopier *copier = &unroller->copier;
    VEC_PUSH(&unroller->pool->scratch, &unroller->open, {copier->index, unroller->depth});
    copier->buffer.items[0] = ir_int(unroller->pool, 0);
    copier->op = IR_BLOCK;
    ir_copier_keep(copier);
    begin_iteration(unroller, &VEC_LAST(&unroller->open));
    unroller->has_unrolled = true;
}

// An iteration in which no branch was decided is a pattern for all that follow.
static bool may_end(const Unroller *unroller, const Unrolling *loop)
{
    return unroller->builder.decided_count != loop->decided_count &&
           loop->iteration_count < OPT_MAX_ITERATIONS &&
           unroller->builder.body.count < unroller->copier.source.count + OPT_MAX_GROWTH;
}

static void redirect_continue(Unroller *unroller)
{
    IrCopier *copier = &unroller->copier;
    uint32_t target = ir_index(ir_operands(&copier->source, copier->index).items[0]);
    VEC_FOR_EACH (loop, &unroller->open) {
        if (loop->opener == target) {
            copier->op = IR_BREAK;
            copier->buffer.items[0] = loop->iteration;
        }
    }
}

// After a refusal the copy is of no use, but it goes on so as to find the other such loops.
static void end_iteration(Unroller *unroller, Unrolling *loop)
{
    loop->iteration_count++;
    if (may_end(unroller, loop)) {
        begin_iteration(unroller, loop);
        return;
    }
    unroller->has_refused = unroller->is_refused[loop->opener] = true;
    ir_emit(&unroller->builder, IR_BREAK, 0, unroller->copier.operands);
}

static void copy_instruction(Unroller *unroller)
{
    IrCopier *copier = &unroller->copier;
    IrOp op = copier->op;
    unroller->depth += ir_op_opens_construct(op);
    Unrolling *loop = unroller->open.count && VEC_LAST(&unroller->open).depth == unroller->depth
                          ? &VEC_LAST(&unroller->open)
                          : NULL;
    if (!unroller->builder.is_dead && !unroller->is_refused[copier->index] &&
        opt_is_forced_loop(unroller->pool, &copier->source, copier->index)) {
        begin_loop(unroller);
        return;
    }
    if (loop && op == IR_REPEAT) {
        end_iteration(unroller, loop);
        return;
    }
    if (op == IR_CONTINUE)
        redirect_continue(unroller);
    if (loop && op == IR_CONTINUING)
        copier->op = IR_END;
    unroller->open.count -= loop && op == IR_END;
    unroller->depth -= op == IR_END;
    ir_copier_keep(copier);
}

bool opt_has_forced_loop(const Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; body->flags & OP_LOOPS && i < body->count; i++) {
        if (opt_is_forced_loop(pool, body, i))
            return true;
    }
    return false;
}

// Returns whether it unrolled any loop.
static bool unroll_known_loops(Pool *pool, IrBody *body)
{
    if (!opt_has_forced_loop(pool, body))
        return false;
    bool *is_refused = ARENA_ARRAY(&pool->scratch, bool, body->count);
    for (;;) {
        ArenaMark mark = arena_mark(&pool->scratch);
        Unroller unroller = {.pool = pool, .is_refused = is_refused};
        ir_builder_start(&unroller.builder, pool, &pool->scratch, body->count);
        for (ir_copier_start(&unroller.copier, &unroller.builder, body);
             ir_copier_next(&unroller.copier);)
            copy_instruction(&unroller);
        if (!unroller.has_refused) {
            *body = unroller.builder.body;
            return unroller.has_unrolled;
        }
        arena_release(&pool->scratch, mark);
    }
}

// Promoting the arrays of one loop can make the bound of another known.
IrBody opt_unroll_loops(Pool *pool, IrBody body)
{
    while (unroll_known_loops(pool, &body))
        body =
            opt_remove_dead_code(pool, opt_promote_variables(pool, opt_legalize_exits(pool, body)));
    return body;
}
