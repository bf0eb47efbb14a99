// Appends instructions to a body. It folds constants, merges equal values, leaves out the side of
// an `if` that is never taken, and drops what follows an exit, so a pass only has to copy.
#pragma once

#include "ir/body.h"

// What the exits to one join carry: for each value, the one they agree on, or 0.
typedef struct IrIncoming {
    Value *values;
    uint32_t exit_count;
} IrIncoming;

typedef struct IrFrame {
    Value opener; // 0 if the whole construct is dead
    IrOp op;
    bool is_elided;         // an `if` whose condition is known
    bool takes_else;        // if elided
    bool is_known_switch;   // it is built as a block
    uint32_t cases_to_skip; // of a known switch, counting the one that is taken
    bool is_divided;        // past its `else`, its `continuing` or its first `case`
    uint32_t carried_count;
    uint32_t numbered_count; // when it was opened
    IrIncoming breaks, next; // `next`: the continues, or the fallthrough
} IrFrame;

typedef struct IrNumbered {
    Value value;
    uint32_t hash;
    uint32_t previous; // 1 + the index of the entry before it in its bucket
} IrNumbered;

// The pure instructions in scope, as a stack that is also a hash table.
typedef struct IrNumbering {
    VEC(IrNumbered) entries;
    uint32_t *buckets;
    uint32_t bucket_count;
} IrNumbering;

typedef struct IrBuilder {
    Pool *pool;
    Arena *arena;
    IrBody body;
    uint32_t capacity;
    WordVec overflow;
    VEC(IrFrame) frames;
    const Value *joined; // for each `result` of the last join, its value if that is known
    Location location;   // given to each new instruction
    bool is_dead;        // control cannot get here: nothing is appended
    bool checks_types;   // see typing.h
    bool makes_selects; // of small `if`s. Code that is yet to be differentiated needs its branches.
    bool ignores_signed_zero;
    bool keeps_structure;   // it gets that of a sound body, and only follows its scopes
    uint32_t decided_count; // of the branches whose condition was known
    uint32_t folded_count;  // of the simplifications that can leave earlier values unused
    IrNumbering numbering;
} IrBuilder;

// The body lives in the arena.
void ir_builder_start(IrBuilder *builder, Pool *pool, Arena *arena, uint32_t expected_count);

// Appends any instruction. At `else`, `continuing`, `case` and `end`, a region that control can
// still leave gets its natural exit, which works only for constructs that carry nothing.
Value ir_emit(IrBuilder *builder, IrOp op, Id type, Ids operands);

#define IR_EMIT(builder, op, type, ...) ir_emit(builder, op, type, IDS(__VA_ARGS__))

static inline Value ir_emit_bare(IrBuilder *builder, IrOp op, Id type)
{
    return ir_emit(builder, op, type, (Ids){0});
}

static inline Id ir_value_type(const IrBuilder *builder, Value value)
{
    return ir_type_of(builder->pool, &builder->body, value);
}

// The value must be an instruction.
static inline Value ir_operand_of(const IrBuilder *builder, Value value, uint32_t index)
{
    return ir_operands(&builder->body, ir_index(value)).items[index];
}

Value ir_emit_variable(IrBuilder *builder, Id stored_type);
// A new variable that holds the value.
Value ir_emit_temporary(IrBuilder *builder, Value value);
Value ir_emit_load(IrBuilder *builder, Value address);
void ir_emit_store(IrBuilder *builder, Value address, Value value);
// These three need an aggregate whose element types can be seen: not a struct before linking.
Value ir_emit_member(IrBuilder *builder, Value address, Value index);
Value ir_emit_extract(IrBuilder *builder, Value aggregate, Value index);
Value ir_emit_element(IrBuilder *builder, Value aggregate, uint32_t index);
Value ir_emit_block(IrBuilder *builder);
// A loop that counts a variable up to `end`. The first gives the count in each iteration.
Value ir_open_counted_loop(IrBuilder *builder, Value counter, int64_t end);
void ir_close_counted_loop(IrBuilder *builder, Value counter);

// Opens a switch that is known to take the case at that position.
Value ir_emit_known_switch(IrBuilder *builder, uint32_t position, Ids operands);

// Whether no shader can write there, so that a load gives the same value wherever it is.
bool ir_is_immutable(const Pool *pool, const IrBody *body, Value address);

// Keeps the numbering in step with an instruction that opens, divides or closes a construct.
void ir_follow_scope(IrBuilder *builder, IrOp op);
// A simpler value equal to the instruction, or 0.
Value ir_simplify(IrBuilder *builder, IrOp op, Id type, Ids operands);
Value ir_simplify_extract(IrBuilder *builder, Id type, Value aggregate, Value index);
Value ir_simplify_arithmetic(IrBuilder *builder, IrOp op, Id type, Ids operands);

// Copies one body into a builder, with the loop left to the pass:
//
//     while (ir_copier_next(&copier))
//         ir_copier_set(&copier, ir_emit(builder, copier.op, copier.type, copier.operands));
//
// Dead instructions are skipped, but not those that open, divide or close constructs.
typedef struct IrCopier {
    IrBuilder *builder;
    IrBody source;
    Value *values; // the copy of each instruction of the source
    uint32_t next;
    // The current instruction. The pass may change its operands, which are already the copies.
    uint32_t index;
    IrOp op;
    Id type;
    Ids operands;
    WordVec buffer;
} IrCopier;

void ir_copier_start(IrCopier *copier, IrBuilder *builder, const IrBody *source);

// The copy of an operand of the source.
static inline Value ir_copy_of(const IrCopier *copier, Value value)
{
    return ir_look_up(copier->values, value, value);
}

// Makes that instruction the current one.
static inline __attribute__((always_inline)) void ir_copier_visit(IrCopier *copier, uint32_t index)
{
    const Instruction *instruction = &copier->source.instructions[index];
    uint32_t count = instruction->count;
    if (count <= IR_INLINE_OPERANDS) {
        Value first = ir_copy_of(copier, instruction->operands[0]);
        Value second = ir_copy_of(copier, instruction->operands[1]);
        copier->buffer.items[0] = first;
        copier->buffer.items[1] = second;
    } else {
        VEC_RESERVE(copier->builder->arena, &copier->buffer, count);
        const Value *operands = copier->source.overflow + instruction->operands[0];
        for (uint32_t i = 0; i < count; i++)
            copier->buffer.items[i] = ir_copy_of(copier, operands[i]);
    }
    copier->index = index;
    copier->op = instruction->op;
    copier->type = instruction->type;
    copier->operands = (Ids){copier->buffer.items, count};
    copier->builder->location = copier->source.locations[index];
}

static inline bool ir_copier_next(IrCopier *copier)
{
    for (uint32_t index = copier->next; index < copier->source.count; index++) {
        IrOp op = copier->source.instructions[index].op;
        if (op != IR_NOP && (!copier->builder->is_dead || ir_op_is(op, OP_STRUCTURE))) {
            copier->next = index + 1;
            ir_copier_visit(copier, index);
            return true;
        }
    }
    return false;
}

static inline void ir_copier_set(IrCopier *copier, Value value)
{
    copier->values[copier->index] = value;
}

// An instruction is settled if it is pure, on numbers, and its operands are what they were. These
// copy a run of them from `next` on without simplifying them again. They are then not merged with
// later ones, either.

// Only arithmetic that needs nothing put in.
void ir_copier_keep_concrete(IrCopier *copier);
// Leaves out the pure instructions that are not live.
void ir_copier_keep_live(IrCopier *copier, const bool *is_live);

// As ir_copier_next, but it copies the settled instructions on its way.
bool ir_copier_next_unsettled(IrCopier *copier);

// For a builder that `keeps_structure`: stops only at the marked instructions, and at those with an
// operand that is not what it was.
bool ir_copier_next_marked(IrCopier *copier, const bool *is_marked);

// Appends the current instruction as it stands.
Value ir_copier_keep_switch(IrCopier *copier);

static inline Value ir_copier_keep(IrCopier *copier)
{
    Value value = copier->op == IR_SWITCH && !copier->builder->keeps_structure

                      ? ir_copier_keep_switch(copier)
                      : ir_emit(copier->builder, copier->op, copier->type, copier->operands);
    ir_copier_set(copier, value);
    return value;
}
