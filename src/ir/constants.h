// Builds constants, and evaluates operations on them.
#pragma once

#include "ir/opcodes.h"
#include "ir/types.h"

// Wraps the value to the type's width. The type may be bool or an enum.
Id ir_integer(Pool *pool, Id type, int64_t value);
// Rounds the value to the type's precision.
Id ir_float(Pool *pool, Id type, double value);
Id ir_make_int(Pool *pool, int64_t value);

static inline Id ir_int(Pool *pool, int64_t value)
{
    Id known = (uint64_t)value < IR_SMALL_INTEGER_COUNT ? pool->known->integers[value] : 0;
    return known ? known : ir_make_int(pool, value);
}

Id ir_bool(Pool *pool, bool value);
Id ir_text(Pool *pool, Id string);
Id ir_undefined(Pool *pool, Id type);
// The type must be concrete.
Id ir_zero(Pool *pool, Id type);

double ir_float_value(const Pool *pool, Id constant);
// A scalar constant as it is laid out in memory.
uint64_t ir_constant_bits(const Pool *pool, Id constant);

// Whether the node is a value that is fully known.
static inline bool ir_is_literal(const Pool *pool, Id id)
{
    const Node *node = ir_node(pool, id);
    return node->kind >= NODE_INTEGER && node->kind <= NODE_TEXT &&
           !(node->flags & (NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE));
}

static inline bool ir_is_unsized_array(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_ARRAY && ir_is_literal(pool, ir_operand(pool, type, 2)) &&
           ir_element_count(pool, type) == IR_UNSIZED;
}

// The result of an operation on nodes, or 0 if it cannot be known now.
Id ir_fold(Pool *pool, IrOp op, Id type, Ids operands);
// The same, but what cannot be known now becomes a NODE_EXPRESSION.
Id ir_fold_or_defer(Pool *pool, IrOp op, Id type, Ids operands);
// The same on plain numbers of one kind, before wrapping. False if there is no result.
bool ir_fold_integers(IrOp op, NodeKind kind, int64_t left, int64_t right, int64_t *result);
