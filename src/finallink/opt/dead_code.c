// Removes what has no effect and is not used: values, carried values, and whole `if`s.
#include "finallink/opt/opt.h"

typedef struct Facts {
    uint32_t construct; // 1 + the opener of the construct around it; for a result, of its own
    uint32_t next_exit; // a list through each opener and the exits that target it
    uint32_t positions; // of an opener: where its carried values start in `new_positions`
    bool is_live;
} Facts;

typedef struct Sweeper {
    Pool *pool;
    const IrBody *body;
    Facts *facts;
    WordVec new_positions; // for each carried value: 0 if it is dead
    WordVec pending;
} Sweeper;

static void mark(Sweeper *sweeper, Value value)
{
    if (!ir_is_local(value) || sweeper->facts[ir_index(value)].is_live)
        return;
    sweeper->facts[ir_index(value)].is_live = true;
    VEC_PUSH(&sweeper->pool->scratch, &sweeper->pending, ir_index(value));
}

static void survey(Sweeper *sweeper)
{
    const IrBody *body = sweeper->body;
    uint32_t around = 0;
    uint32_t joined = 0;
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        Facts *facts = &sweeper->facts[i];
        facts->construct = op == IR_RESULT ? joined : around;
        bool is_root = op == IR_LOOP || ir_op_is(op, OP_EFFECT | OP_EXIT);
        if (ir_op_opens_construct(op)) {
            around = i + 1;
            facts->positions = sweeper->new_positions.count;
            for (uint32_t j = 1; j < body->instructions[i].count; j++)
                VEC_PUSH(&sweeper->pool->scratch, &sweeper->new_positions, 0);
        } else if (ir_op_is_jump(op)) {
            uint32_t target = ir_index(ir_operands(body, i).items[0]);
            facts->next_exit = sweeper->facts[target].next_exit;
            sweeper->facts[target].next_exit = i;
            is_root = target + 1 != around;
        }
        joined = ir_op_is(op, OP_STRUCTURE) ? around : joined;
        around = op == IR_END ? sweeper->facts[around - 1].construct : around;
        if (is_root)
            mark(sweeper, IR_LOCAL | i);
    }
}

static void mark_carried(Sweeper *sweeper, uint32_t opener, uint32_t position)
{
    uint32_t *slot = &sweeper->new_positions.items[sweeper->facts[opener].positions + position];
    if (*slot)
        return;
    *slot = 1;
    IrOp op = sweeper->body->instructions[opener].op;
    if (op == IR_LOOP || op == IR_SWITCH)
        mark(sweeper, ir_operands(sweeper->body, opener).items[position + 1]);
    for (uint32_t exit = sweeper->facts[opener].next_exit; exit;
         exit = sweeper->facts[exit].next_exit)
        mark(sweeper, ir_operands(sweeper->body, exit).items[position + 1]);
}

static void propagate(Sweeper *sweeper)
{
    while (sweeper->pending.count) {
        uint32_t index = sweeper->pending.items[--sweeper->pending.count];
        IrOp op = sweeper->body->instructions[index].op;
        Ids operands = ir_operands(sweeper->body, index);
        uint32_t construct = sweeper->facts[index].construct;
        if (construct)
            mark(sweeper, IR_LOCAL | (construct - 1));
        if (op == IR_RESULT)
            mark_carried(sweeper, construct - 1,
                         (uint32_t)ir_integer_value(sweeper->pool, operands.items[0]));
        if (ir_op_opens_construct(op) || ir_op_is_jump(op))
            operands.count = 1;
        IR_FOR_EACH (operand, operands)
            mark(sweeper, operand);
    }
}

static void drop_dead_carried(Sweeper *sweeper, IrCopier *copier, uint32_t opener)
{
    Ids written = ir_operands(sweeper->body, copier->index);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < written.count; i++) {
        uint32_t *slot = &sweeper->new_positions.items[sweeper->facts[opener].positions + i - 1];
        if (!*slot)
            continue;
        *slot = kept;
        bool is_placeholder = copier->op == IR_IF || copier->op == IR_BLOCK;
        copier->buffer.items[kept++] =
            is_placeholder ? ir_undefined(sweeper->pool, ir_type_of(sweeper->pool, sweeper->body,
                                                                    written.items[i]))
                           : copier->operands.items[i];
    }
    copier->operands.count = kept;
}

static bool is_kept(const Sweeper *sweeper, uint32_t index)
{
    IrOp op = sweeper->body->instructions[index].op;
    const Facts *facts = &sweeper->facts[index];
    bool follows_construct =
        ir_op_is_jump(op) || (ir_op_is(op, OP_STRUCTURE) && !ir_op_opens_construct(op));
    return follows_construct ? sweeper->facts[facts->construct - 1].is_live : facts->is_live;
}

IrBody opt_remove_dead_code(Pool *pool, IrBody body)
{
    Sweeper sweeper = {
        .pool = pool, .body = &body, .facts = ARENA_ARRAY(&pool->scratch, Facts, body.count)};
    survey(&sweeper);
    propagate(&sweeper);
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next(&copier);) {
        if (!is_kept(&sweeper, copier.index))
            continue;
        if (ir_op_opens_construct(copier.op)) {
            drop_dead_carried(&sweeper, &copier, copier.index);
        } else if (ir_op_is_jump(copier.op)) {
            drop_dead_carried(&sweeper, &copier,
                              ir_index(ir_operands(&body, copier.index).items[0]));
        } else if (copier.op == IR_RESULT) {
            uint32_t first = sweeper.facts[sweeper.facts[copier.index].construct - 1].positions;
            copier.buffer.items[0] = ir_int(
                pool, sweeper.new_positions
                              .items[first + ir_integer_value(pool, copier.operands.items[0])] -
                          1);
        }
        ir_copier_keep(&copier);
    }
    return builder.body;
}
