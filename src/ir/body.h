// The code of a function: structured SSA in one flat array.
//
// A construct is an opener (`if`, `loop`, `switch`, `block`), its regions and an `end`:
//
//     if c ... else ... end          both regions are always there
//     loop ... continuing ... end    the first ends in `continue`, the second in `repeat`
//     switch v case ... case ... end exactly one case is the default
//     block ... end
//
// Every region ends in an exit, except that a `continuing` that nothing reaches is empty. An `if`
// is the target only of the breaks that end its own two regions. A value is visible from its
// instruction to the end of its region; those of a loop's header also in its `continuing`.
//
// A construct carries a fixed list of values. The opener gives their values on entry (for `if` and
// `block`, only their number), and every exit that targets it gives new ones. They are read by the
// `result` instructions that directly follow a join: `loop`, `continuing`, `case` or `end`.
#pragma once

#include "ir/constants.h"

// An operand: a node of the pool, or with IR_LOCAL set, an earlier instruction. 0 is no value.
typedef uint32_t Value;

#define IR_LOCAL 0x80000000u

static inline bool ir_is_local(Value value)
{
    return value & IR_LOCAL;
}

static inline uint32_t ir_index(Value value)
{
    return value & ~IR_LOCAL;
}

enum { IR_INLINE_OPERANDS = 2, IR_MAX_OPERANDS = (1 << 24) - 1 };

typedef struct Instruction {
    uint32_t op : 8, count : 24;
    Id type;                            // 0 if it gives no value
    Value operands[IR_INLINE_OPERANDS]; // for more, the first is an offset into the overflow
} Instruction;

// A view of a body, in a pool or in a builder.
typedef struct IrBody {
    const Instruction *instructions;
    const Location *locations;
    const Value *overflow;
    uint32_t count, overflow_count;
} IrBody;

static inline Ids ir_operands(const IrBody *body, uint32_t index)
{
    const Instruction *instruction = &body->instructions[index];
    return (Ids){instruction->count <= IR_INLINE_OPERANDS
                     ? instruction->operands
                     : body->overflow + instruction->operands[0],
                 instruction->count};
}

static inline Id ir_type_of(const Pool *pool, const IrBody *body, Value value)
{
    return ir_is_local(value) ? body->instructions[ir_index(value)].type
                              : ir_operand(pool, value, 0);
}

// An instruction that gives void has no type.
static inline Id ir_result_type(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_VOID ? 0 : type;
}

// IR_NOP for a node.
static inline IrOp ir_op_of(const IrBody *body, Value value)
{
    return ir_is_local(value) ? (IrOp)body->instructions[ir_index(value)].op : IR_NOP;
}

static inline bool ir_is_whole_variable(const IrBody *body, Value address)
{
    return ir_op_of(body, address) == IR_VARIABLE || ir_op_of(body, address) == IR_PARAMETER;
}

static inline bool ir_is_integer(const Pool *pool, Value value)
{
    return !ir_is_local(value) && ir_kind(pool, value) == NODE_INTEGER;
}

// Copies a body into the pool.
Id ir_store_body(Pool *pool, const IrBody *body);
IrBody ir_body(const Pool *pool, Id stored);
// The address that a chain of `member` instructions starts from.
Value ir_address_root(const IrBody *body, Value address);

// Returns null if the body keeps the rules above, and otherwise the first that it breaks.
const char *ir_validate(Pool *pool, const IrBody *body);
