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

// What a table with an entry for each instruction has for the value; `otherwise` for a node. The
// table must have an entry. It takes no branch, since operands are of both sorts at random.
static inline uint32_t ir_look_up(const uint32_t *table, Value value, uint32_t otherwise)
{
    uint32_t mask = (uint32_t)((int32_t)value >> 31);
    return (table[ir_index(value) & mask] & mask) | (otherwise & ~mask);
}

enum { IR_INLINE_OPERANDS = 2, IR_MAX_OPERANDS = (1 << 24) - 1 };

typedef struct Instruction {
    uint32_t op : 8, count : 24;
    Id type;                            // 0 if it gives no value
    Value operands[IR_INLINE_OPERANDS]; // 0 if unused; for more, the first is an offset into the
                                        // overflow
} Instruction;

// A view of a body, in a pool or in a builder.
typedef struct IrBody {
    const Instruction *instructions;
    const Location *locations;
    const Value *overflow;
    uint32_t count, overflow_count;
    uint32_t flags; // at least the IrOpFlags of all its instructions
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

// The address that a chain of `member` instructions starts from.
static inline Value ir_address_root(const IrBody *body, Value address)
{
    while (ir_op_of(body, address) == IR_MEMBER)
        address = body->instructions[ir_index(address)].operands[0];
    return address;
}

// A body in a pool. The instructions are followed by the locations, then the overflow.
typedef struct StoredBody {
    uint32_t header[2];
    uint32_t count, overflow_count, flags;
    uint32_t capacity, overflow_capacity;
    Id globals; // see ir_named_globals; 0 until it is asked
    Instruction instructions[];
} StoredBody;

static inline IrBody ir_body(const Pool *pool, Id id)
{
    IR_EXPECT(ir_kind(pool, id) == NODE_BODY);
    const StoredBody *stored = (const StoredBody *)ir_node(pool, id);
    const Location *locations = (const Location *)(stored->instructions + stored->capacity);
    return (IrBody){stored->instructions,
                    locations,
                    (const Value *)(locations + stored->capacity),
                    stored->count,
                    stored->overflow_count,
                    stored->flags};
}

// A body of that size, for the caller to fill in.
Id ir_new_body(Pool *pool, uint32_t count, uint32_t overflow_count);
// Copies a body into the pool.
Id ir_store_body(Pool *pool, const IrBody *body);
// The same, but over an older body if that has room. No other view of the older may be in use.
Id ir_replace_body(Pool *pool, Id older, const IrBody *body);
// The functions and variables that a linked body names, in order. Some may be there twice.
Ids ir_named_globals(Pool *pool, Id body);

// Appends to a body that has room.
Value ir_add_instruction(IrBody *body, IrOp op, Id type, Ids operands, Location location);

// For a pass that only leaves instructions out: appends one of `from` to `to`, which must have
// room. `values` has what each earlier instruction became.
static inline Value ir_move_instruction(IrBody *to, const IrBody *from, uint32_t index,
                                        const Value *values)
{
    Instruction instruction = from->instructions[index];
    if (instruction.count > IR_INLINE_OPERANDS) {
        const Value *operands = from->overflow + instruction.operands[0];
        Value *moved = (Value *)to->overflow + to->overflow_count;
        instruction.operands[0] = to->overflow_count;
        to->overflow_count += instruction.count;
        for (uint32_t i = 0; i < instruction.count; i++)
            moved[i] = ir_look_up(values, operands[i], operands[i]);
    } else {
        for (uint32_t i = 0; i < IR_INLINE_OPERANDS; i++)
            instruction.operands[i] =
                ir_look_up(values, instruction.operands[i], instruction.operands[i]);
    }
    to->flags |= ir_op_flags[instruction.op];
    ((Instruction *)to->instructions)[to->count] = instruction;
    ((Location *)to->locations)[to->count] = from->locations[index];
    return IR_LOCAL | to->count++;
}

// Returns null if the body keeps the rules above, and otherwise the first that it breaks.
const char *ir_validate(Pool *pool, const IrBody *body);
