// The identities of arithmetic. None changes a result, except for the sign of a zero where the
// builder is told to ignore it.
#include "ir/builder.h"

#include <math.h>

// The number that is in every component of a constant, or 0.
static Id uniform_number(const Pool *pool, Value value)
{
    if (ir_is_local(value))
        return 0;
    NodeKind kind = ir_kind(pool, value);
    if (kind != NODE_COMPOSITE)
        return kind == NODE_INTEGER || kind == NODE_FLOAT ? value : 0;
    Ids elements = ir_arguments(pool, value);
    IR_FOR_EACH (element, elements) {
        if (element != elements.items[0])
            return 0;
    }
    return elements.count ? uniform_number(pool, elements.items[0]) : 0;
}

static Value with_float(const IrBuilder *builder, IrOp op, Value value, double number)
{
    if (op == IR_MULTIPLY || op == IR_DIVIDE)
        return number == 1 ? value : 0;
    bool keeps_sign = op == (signbit(number) ? IR_ADD : IR_SUBTRACT);
    return (op == IR_ADD || op == IR_SUBTRACT) && number == 0 &&
                   (keeps_sign || builder->ignores_signed_zero)
               ? value
               : 0;
}

// `(x op a) op b` is `x op (a op b)`.
static Value regroup(IrBuilder *builder, IrOp op, Id type, Value value, Id constant)
{
    if (ir_op_of(&builder->body, value) != op || ir_is_local(ir_operand_of(builder, value, 1)))
        return 0;
    Id folded = ir_fold(builder->pool, op, type, IDS(ir_operand_of(builder, value, 1), constant));
    return folded ? IR_EMIT(builder, op, type, ir_operand_of(builder, value, 0), folded) : 0;
}

// Comparing a choice between two constants with a third repeats the choice.
static Value compare_choice(IrBuilder *builder, IrOp op, Id type, Value value, Id constant)
{
    Pool *pool = builder->pool;
    if (ir_op_of(&builder->body, value) != IR_SELECT || !ir_is_integer(pool, constant))
        return 0;
    Value yes = ir_operand_of(builder, value, 1);
    Value no = ir_operand_of(builder, value, 2);
    if (!ir_is_integer(pool, yes) || !ir_is_integer(pool, no))
        return 0;
    return IR_EMIT(builder, IR_SELECT, type, ir_operand_of(builder, value, 0),
                   IR_EMIT(builder, op, type, yes, constant),
                   IR_EMIT(builder, op, type, no, constant));
}

static Value with_integer(IrBuilder *builder, IrOp op, Id type, Value value, Id constant, Id scalar)
{
    Pool *pool = builder->pool;
    int64_t number = ir_integer_value(pool, scalar);
    bool is_bool = ir_kind(pool, ir_operand(pool, scalar, 0)) == TYPE_BOOL;
    bool is_true = number && is_bool;
    switch (op) {
    case IR_ADD:
        return number == 0 ? value : regroup(builder, op, type, value, constant);
    case IR_SUBTRACT:
    case IR_XOR:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return number == 0 ? value : 0;
    case IR_OR:
        return number == 0 ? value : (is_true ? constant : 0);
    case IR_AND:
        return number == 0 ? constant : (is_true ? value : 0);
    case IR_MULTIPLY:
        if (number == 0 || number == 1)
            return number ? value : constant;
        return regroup(builder, op, type, value, constant);
    case IR_DIVIDE:
        return number == 1 ? value : 0;
    case IR_EQUAL:
    case IR_NOT_EQUAL:
        if (is_bool)
            return is_true == (op == IR_EQUAL) ? value : IR_EMIT(builder, IR_NOT, type, value);
        return compare_choice(builder, op, type, value, constant);
    default:
        return 0;
    }
}

static Value simplify_binary(IrBuilder *builder, IrOp op, Id type, Value left, Value right)
{
    Pool *pool = builder->pool;
    bool commutes = op == IR_ADD || op == IR_MULTIPLY || (op >= IR_AND && op <= IR_XOR) ||
                    op == IR_EQUAL || op == IR_NOT_EQUAL;
    if (commutes && !ir_is_local(left) && ir_is_local(right))
        return IR_EMIT(builder, op, type, right, left);
    if (left == right && (op == IR_AND || op == IR_OR))
        return left;
    Id scalar = uniform_number(pool, right);
    if (!scalar)
        return 0;
    return ir_kind(pool, scalar) == NODE_FLOAT
               ? with_float(builder, op, left, ir_float_value(pool, scalar))
               : with_integer(builder, op, type, left, right, scalar);
}

static Value simplify_not(IrBuilder *builder, Id type, Value value)
{
    static const IrOp opposites[] = {IR_NOT_EQUAL, IR_EQUAL,      IR_GREATER_EQUAL,
                                     IR_GREATER,   IR_LESS_EQUAL, IR_LESS};
    IrOp op = ir_op_of(&builder->body, value);
    if (!ir_op_is_comparison(op))
        return op == IR_NOT ? ir_operand_of(builder, value, 0) : 0;
    Value left = ir_operand_of(builder, value, 0);
    return ir_kind_is_integer(ir_scalar_kind(builder->pool, ir_value_type(builder, left)))
               ? IR_EMIT(builder, opposites[op - IR_EQUAL], type, left,
                         ir_operand_of(builder, value, 1))
               : 0;
}

static Value simplify_conversion(IrBuilder *builder, Id type, Value value)
{
    const Pool *pool = builder->pool;
    if (ir_value_type(builder, value) == type)
        return value;
    if (ir_op_of(&builder->body, value) != IR_CONVERT ||
        ir_value_type(builder, ir_operand_of(builder, value, 0)) != type)
        return 0;
    // A way there and back through an integer that is wide enough loses nothing.
    NodeKind kind = ir_scalar_kind(pool, type);
    NodeKind middle = ir_scalar_kind(pool, ir_value_type(builder, value));
    bool is_exact = ir_kind_is_integer(middle) &&
                    (kind == TYPE_BOOL ||
                     (ir_kind_is_integer(kind) && ir_scalar_bits(middle) >= ir_scalar_bits(kind)));
    return is_exact ? ir_operand_of(builder, value, 0) : 0;
}

Value ir_simplify_arithmetic(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    Value first = operands.items[0];
    if (operands.count == 2)
        return simplify_binary(builder, op, type, first, operands.items[1]);
    if (op == IR_CONVERT)
        return simplify_conversion(builder, type, first);
    if (op == IR_NOT)
        return simplify_not(builder, type, first);
    return op == IR_NEGATE && ir_op_of(&builder->body, first) == op
               ? ir_operand_of(builder, first, 0)
               : 0;
}
