// Removes what has no effect and is not used: values, carried values, whole constructs, calls, and
// the stores to variables that nothing reads.
#include "finallink/opt/nesting.h"
#include "finallink/opt/opt.h"
#include "ir/program.h"

#include <string.h>

// Each sweep can fold more, which leaves more unused. Later ones find next to nothing.
enum { MAX_SWEEPS = 4 };

typedef struct Sweeper {
    Pool *pool;
    const IrBody *body;
    Nesting *nesting; // `next` also lists the stores to each variable
    bool *is_live;
    Replacements replacements;
    uint32_t *first_positions; // for each opener, where its part of `new_positions` starts
    WordVec new_positions;     // for each carried value: 0 if it is dead
    WordVec results;
    WordVec pending; // live instructions that the backward scan has passed
    uint32_t scanned_from;
    bool has_loops;
    unsigned useful_flags;
} Sweeper;

bool opt_is_pure_call(const Pool *pool, const IrBody *body, uint32_t index)
{
    if (body->instructions[index].op != IR_CALL)
        return false;
    Value callee = ir_operands(body, index).items[0];
    return !ir_is_local(callee) && ir_kind(pool, callee) == NODE_FUNCTION &&
           ir_function(pool, callee)->is_pure;
}

// The local variable that an instruction stores to, or 0.
static Value stored_variable(const IrBody *body, uint32_t index)
{
    if (body->instructions[index].op != IR_STORE)
        return 0;
    Value root = ir_address_root(body, ir_operands(body, index).items[0]);
    return ir_op_of(body, root) == IR_VARIABLE ? root : 0;
}

// A loop that reads what another thread can write may be waiting for it.
static bool reads_shared_memory(const Pool *pool, const IrBody *body, uint32_t index)
{
    IrOp op = body->instructions[index].op;
    if (op != IR_LOAD)
        return op == IR_LOAD_BYTES;
    Value address = ir_operands(body, index).items[0];
    return !ir_is_whole_variable(body, ir_address_root(body, address)) &&
           !ir_is_immutable(pool, body, address);
}

bool opt_is_pure(const Pool *pool, const IrBody *body)
{
    bool has_loop = false;
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (ir_op_is(op, OP_PURE))
            continue;
        has_loop |= op == IR_LOOP;
        if (op == IR_DISCARD || (has_loop && reads_shared_memory(pool, body, i)) ||
            (ir_op_is(op, OP_EFFECT) && op != IR_PARAMETER && !stored_variable(body, i) &&
             !opt_is_pure_call(pool, body, i)))
            return false;
    }
    return true;
}

static inline void mark_instruction(Sweeper *sweeper, uint32_t index)
{
    if (sweeper->is_live[index])
        return;
    sweeper->is_live[index] = true;
    if (index >= sweeper->scanned_from)
        VEC_PUSH(&sweeper->pool->scratch, &sweeper->pending, index);
}

static inline void mark(Sweeper *sweeper, Value value)
{
    value = opt_replaced(sweeper->replacements, value);
    if (ir_is_local(value))
        mark_instruction(sweeper, ir_index(value));
}

static bool is_replaced(const Sweeper *sweeper, uint32_t index)
{
    return sweeper->replacements.values && sweeper->replacements.values[index];
}

static void add_to_list(Sweeper *sweeper, Value head, uint32_t index)
{
    sweeper->nesting[index].next = sweeper->nesting[ir_index(head)].next;
    sweeper->nesting[ir_index(head)].next = index;
}

static void survey_opener(Sweeper *sweeper, uint32_t index)
{
    const Instruction *opener = &sweeper->body->instructions[index];
    Arena *scratch = &sweeper->pool->scratch;
    sweeper->has_loops |= opener->op == IR_LOOP;
    if (opener->op == IR_IF && opener->count > 1)
        sweeper->useful_flags |= OPT_MAKES_SELECTS;
    sweeper->first_positions[index] = sweeper->new_positions.count;
    for (uint32_t i = 1; i < opener->count; i++)
        VEC_PUSH(scratch, &sweeper->new_positions, 0);
}

static void survey_effect(Sweeper *sweeper, uint32_t index)
{
    Value variable = stored_variable(sweeper->body, index);
    if (is_replaced(sweeper, index))
        return;
    if (variable)
        add_to_list(sweeper, variable, index);
    else if (!opt_is_pure_call(sweeper->pool, sweeper->body, index))
        mark_instruction(sweeper, index);
}

static bool is_zero(const Pool *pool, Value value)
{
    while (!ir_is_local(value) && ir_kind(pool, value) == NODE_COMPOSITE)
        value = ir_operand(pool, value, 1);
    return !ir_is_local(value) && ir_kind(pool, value) == NODE_FLOAT &&
           ir_float_value(pool, value) == 0;
}

static void survey(Sweeper *sweeper)
{
    const IrBody copy = *sweeper->body;
    const IrBody *body = &copy;
    Nesting *nesting = sweeper->nesting;
    uint32_t around = 0;
    uint32_t loop_depth = 0;
    Nesting joined = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        nesting[i] = (Nesting){around, 0};
        if (ir_op_is(op, OP_PURE)) {
            if (op == IR_ADD && is_zero(sweeper->pool, body->instructions[i].operands[1]))
                sweeper->useful_flags |= OPT_IGNORES_SIGNED_ZERO;
            continue;
        }
        if (ir_op_opens_construct(op)) {
            survey_opener(sweeper, i);
            loop_depth += op == IR_LOOP;
            around = i + 1;
        } else if (ir_op_is_jump(op)) {
            add_to_list(sweeper, ir_operands(body, i).items[0], i);
        } else if (ir_op_is(op, OP_EFFECT | OP_EXIT)) {
            survey_effect(sweeper, i);
        } else if (op == IR_RESULT) {
            nesting[i] = joined;
            VEC_PUSH(&sweeper->pool->scratch, &sweeper->results, i);
        } else if (loop_depth && reads_shared_memory(sweeper->pool, sweeper->body, i)) {
            mark_instruction(sweeper, around - 1);
        }
        if (ir_op_is(op, OP_STRUCTURE))
            joined = (Nesting){around, i};
        if (op != IR_END)
            continue;
        if (body->instructions[i + 1].op == IR_UNREACHABLE) // it may never end
            mark_instruction(sweeper, around - 1);
        loop_depth -= body->instructions[around - 1].op == IR_LOOP;
        around = nesting[around - 1].construct;
    }
}

static uint32_t *new_positions_of(const Sweeper *sweeper, uint32_t opener)
{
    return sweeper->new_positions.items + sweeper->first_positions[opener];
}

static void mark_carried(Sweeper *sweeper, uint32_t opener, uint32_t position)
{
    uint32_t *slot = new_positions_of(sweeper, opener) + position;
    if (*slot)
        return;
    *slot = 1;
    IrOp op = sweeper->body->instructions[opener].op;
    if (op == IR_LOOP || op == IR_SWITCH)
        mark(sweeper, ir_operands(sweeper->body, opener).items[position + 1]);
    for (uint32_t exit = sweeper->nesting[opener].next; exit; exit = sweeper->nesting[exit].next)
        mark(sweeper, ir_operands(sweeper->body, exit).items[position + 1]);
}

static void mark_needs(Sweeper *sweeper, uint32_t index)
{
    IrOp op = sweeper->body->instructions[index].op;
    Ids operands = ir_operands(sweeper->body, index);
    Nesting nesting = sweeper->nesting[index];
    if (nesting.construct)
        mark_instruction(sweeper, nesting.construct - 1);
    if (op == IR_RESULT) {
        mark_carried(sweeper, nesting.construct - 1,
                     (uint32_t)ir_integer_value(sweeper->pool, operands.items[0]));
        return;
    }
    if (op == IR_VARIABLE || ir_op_opens_construct(op)) {
        for (uint32_t at = nesting.next; at; at = sweeper->nesting[at].next) {
            // An exit that is directly in its construct needs nothing more.
            if (op != IR_VARIABLE && sweeper->nesting[at].construct == index + 1)
                sweeper->is_live[at] = true;
            else
                mark_instruction(sweeper, at);
        }
    }
    if (ir_op_opens_construct(op) || ir_op_is_jump(op))
        operands.count = 1;
    for (uint32_t i = 0; i < operands.count; i++)
        mark(sweeper, operands.items[i]);
}

// Without a branch: a node marks the spare entry before the first.
static inline void mark_earlier(bool *is_live, Value value)
{
    (is_live - 1)[(ir_index(value) + 1) & (uint32_t)((int32_t)value >> 31)] = true;
}

// Operands come first, so one scan from the end settles all but what exits and stores add.
static void propagate(Sweeper *sweeper)
{
    const IrBody body = *sweeper->body;
    const Value *replacements = sweeper->replacements.values;
    bool *is_live = sweeper->is_live;
    for (uint32_t i = body.count; i--;) {
        if (!is_live[i])
            continue;
        const Instruction *instruction = &body.instructions[i];
        // Whatever uses one of these is in the same construct, or carries it out.
        bool is_simple = ir_op_is(instruction->op, OP_PURE);
        if (!is_simple && replacements && replacements[i]) {
            is_live[i] = false;
            mark_earlier(is_live, replacements[i]);
        } else if (!is_simple && instruction->op != IR_LOAD) {
            sweeper->scanned_from = i;
            mark_needs(sweeper, i);
            while (sweeper->pending.count)
                mark_needs(sweeper, sweeper->pending.items[--sweeper->pending.count]);
        } else if (instruction->count <= IR_INLINE_OPERANDS) {
            mark_earlier(is_live, instruction->operands[0]);
            mark_earlier(is_live, instruction->operands[1]);
        } else {
            IR_FOR_EACH (operand, ir_operands(&body, i))
                mark_earlier(is_live, operand);
        }
    }
}

static void drop_dead_carried(Sweeper *sweeper, IrCopier *copier, uint32_t opener)
{
    Ids written = ir_operands(sweeper->body, copier->index);
    uint32_t *slot = written.count > 1 ? new_positions_of(sweeper, opener) : NULL;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < written.count; i++, slot++) {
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

static inline bool is_kept(const Sweeper *sweeper, uint32_t index)
{
    if (sweeper->is_live[index])
        return true;
    IrOp op = sweeper->body->instructions[index].op;
    bool follows_construct = ir_op_is(op, OP_STRUCTURE) && !ir_op_opens_construct(op);
    return follows_construct && sweeper->is_live[sweeper->nesting[index].construct - 1];
}

static bool has_dead_code(const Sweeper *sweeper)
{
    const bool *end = sweeper->is_live + sweeper->body->count;
    for (const bool *at = sweeper->is_live; (at = memchr(at, false, (size_t)(end - at))); at++) {
        uint32_t index = (uint32_t)(at - sweeper->is_live);
        if (sweeper->body->instructions[index].op != IR_NOP && !is_kept(sweeper, index))
            return true;
    }
    return ids_contain(IDS_OF(sweeper->new_positions), 0);
}

static void renumber_carried(Sweeper *sweeper, IrCopier *copier)
{
    uint32_t index = copier->index;
    if (ir_op_opens_construct(copier->op)) {
        drop_dead_carried(sweeper, copier, index);
    } else if (ir_op_is_jump(copier->op)) {
        drop_dead_carried(sweeper, copier, ir_index(ir_operands(sweeper->body, index).items[0]));
    } else if (copier->op == IR_RESULT) {
        const uint32_t *positions =
            new_positions_of(sweeper, sweeper->nesting[index].construct - 1);
        copier->buffer.items[0] =
            ir_int(sweeper->pool,
                   positions[ir_integer_value(sweeper->pool, copier->operands.items[0])] - 1);
    }
}

static void copy_and_fold(Sweeper *sweeper, IrCopier *copier)
{
    const IrBody *source = &copier->source;
    while (copier->next < source->count) {
        if (ir_op_is(source->instructions[copier->next].op, OP_PURE))
            ir_copier_keep_live(copier, sweeper->is_live); // an exit follows
        uint32_t i = copier->next++;
        if (is_replaced(sweeper, i)) {
            copier->values[i] = ir_copy_of(copier, sweeper->replacements.values[i]);
        } else if (is_kept(sweeper, i) && (!copier->builder->is_dead ||
                                           ir_op_is(source->instructions[i].op, OP_STRUCTURE))) {
            ir_copier_visit(copier, i);
            renumber_carried(sweeper, copier);
            ir_copier_keep(copier);
        }
    }
}

// Where no operand changes, nothing new can fold.
static IrBody live_part(Sweeper *sweeper)
{
    const IrBody *body = sweeper->body;
    Arena *scratch = &sweeper->pool->scratch;
    IrBody kept = {arena_take(scratch, body->count * sizeof(Instruction)),
                   arena_take(scratch, body->count * sizeof(Location)),
                   arena_take(scratch, body->overflow_count * sizeof(Value))};
    IrBuilder unused = {.arena = scratch};
    IrCopier copier;
    ir_copier_start(&copier, &unused, body);
    const IrBody source = *body;
    Value *values = copier.values;
    for (uint32_t i = 0; i < source.count; i++) {
        if (!is_kept(sweeper, i))
            continue;
        IrOp op = source.instructions[i].op;
        if (op > IR_FALLTHROUGH || (op != IR_RESULT && source.instructions[i].count < 2)) {
            values[i] = ir_move_instruction(&kept, &source, i, values);
            continue;
        }
        ir_copier_visit(&copier, i);
        renumber_carried(sweeper, &copier);
        IrBody grown = kept; // so that `kept` can stay in registers
        values[i] = ir_add_instruction(&grown, op, copier.type, copier.operands, unused.location);
        kept = grown;
    }
    return kept;
}

// Returns whether the new body may be worth another sweep.
static bool sweep(Pool *pool, IrBody *body, unsigned flags, bool is_first)
{
    Arena *scratch = &pool->scratch;
    Sweeper sweeper = {.pool = pool,
                       .body = body,
                       .nesting = arena_take(scratch, body->count * sizeof(Nesting)),
                       .is_live = ARENA_ARRAY(scratch, bool, body->count + 1) + 1,
                       .scanned_from = body->count};

    sweeper.first_positions = arena_take(scratch, body->count * sizeof(uint32_t));
    if (is_first && flags & OPT_FORWARDS_STORES && body->flags & OP_ACCESSES)
        opt_forward_stores(pool, body, &sweeper.replacements);
    survey(&sweeper);
    if (sweeper.has_loops)
        opt_find_trivial_results(pool, body, sweeper.nesting, IDS_OF(sweeper.results),
                                 &sweeper.replacements);
    propagate(&sweeper);
    bool folds = sweeper.replacements.values || (is_first && flags & sweeper.useful_flags);
    if (!folds) {
        *body = has_dead_code(&sweeper) ? live_part(&sweeper) : *body;
        return false;
    }
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, scratch, body->count);
    builder.makes_selects = flags & OPT_MAKES_SELECTS;
    builder.ignores_signed_zero = flags & OPT_IGNORES_SIGNED_ZERO;
    ir_copier_start(&copier, &builder, body);
    copy_and_fold(&sweeper, &copier);
    *body = builder.body;
    return builder.folded_count;
}

IrBody opt_simplify(Pool *pool, IrBody body, unsigned flags)
{
    for (int count = 0; count < MAX_SWEEPS && sweep(pool, &body, flags, !count);)
        count++;
    return body;
}

IrBody opt_remove_dead_code(Pool *pool, IrBody body)
{
    return opt_simplify(pool, body, 0);
}
