// Evaluates operations whose operands are constants.
#include "ir/constants.h"

#include <math.h>
#include <string.h>

enum { MAX_COMPONENTS = 4, MAX_ARITY = 3 };

static double reciprocal_sqrt(double value)
{
    return 1 / sqrt(value);
}

static double (*const math_functions[IR_OP_COUNT])(double) = {
#define X(opcode, name, flags, fold) fold,
    IR_OPCODES(X)
#undef X
};

static bool compare(IrOp op, bool less, bool equal, bool greater)
{
    switch (op) {
    case IR_EQUAL:
        return equal;
    case IR_NOT_EQUAL:
        return !equal;
    case IR_LESS:
        return less;
    case IR_LESS_EQUAL:
        return less || equal;
    case IR_GREATER:
        return greater;
    default:
        return greater || equal;
    }
}

static Id fold_floats(Pool *pool, IrOp op, Id type, Ids operands)
{
    double a = ir_float_value(pool, operands.items[0]);
    double b = ir_float_value(pool, operands.items[operands.count > 1]);
    double c = ir_float_value(pool, operands.items[operands.count - 1]);
    switch (op) {
    case IR_FMA:
        return ir_float(pool, type, fma(a, b, c));
    case IR_CLAMP:
        return ir_float(pool, type, fmin(fmax(a, b), c));
    case IR_SATURATE:
        return ir_float(pool, type, fmin(fmax(a, 0), 1));
    case IR_LERP:
        return ir_float(pool, type, a * (1 - c) + b * c);
    case IR_STEP:
        return ir_float(pool, type, b < a ? 0 : 1);
    case IR_FRAC:
        return ir_float(pool, type, a - floor(a));
    case IR_ADD:
        return ir_float(pool, type, a + b);
    case IR_SUBTRACT:
        return ir_float(pool, type, a - b);
    case IR_MULTIPLY:
        return ir_float(pool, type, a * b);
    case IR_DIVIDE:
        return ir_float(pool, type, a / b);
    case IR_REMAINDER:
        return ir_float(pool, type, fmod(a, b));
    case IR_NEGATE:
        return ir_float(pool, type, -a);
    case IR_MIN:
        return ir_float(pool, type, fmin(a, b));
    case IR_MAX:
        return ir_float(pool, type, fmax(a, b));
    case IR_ABS:
        return ir_float(pool, type, fabs(a));
    case IR_POW:
        return ir_float(pool, type, pow(a, b));
    case IR_ATAN2:
        return ir_float(pool, type, atan2(a, b));
    case IR_IS_NAN:
        return ir_bool(pool, isnan(a));
    case IR_IS_INFINITE:
        return ir_bool(pool, isinf(a));
    default:
        if (math_functions[op])
            return ir_float(pool, type, math_functions[op](a));
        return ir_op_is_comparison(op) ? ir_bool(pool, compare(op, (a < b), a == b, (a > b))) : 0;
    }
}

static uint64_t divide(IrOp op, bool is_signed, uint64_t a, uint64_t b)
{
    if (!is_signed)
        return op == IR_DIVIDE ? a / b : a % b;
    if ((int64_t)b == -1) // the one quotient that can overflow
        return op == IR_DIVIDE ? 0 - a : 0;
    return (uint64_t)(op == IR_DIVIDE ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

static uint64_t compute(IrOp op, NodeKind kind, uint64_t a, uint64_t b)
{
    bool is_signed = ir_kind_is_signed(kind) || kind == TYPE_ENUM;
    bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;
    unsigned shift = b & (ir_scalar_bits(kind) == 64 ? 63 : 31);
    switch (op) {
    case IR_ADD:
        return a + b;
    case IR_SUBTRACT:
        return a - b;
    case IR_MULTIPLY:
        return a * b;
    case IR_DIVIDE:
    case IR_REMAINDER:
        return divide(op, is_signed, a, b);
    case IR_NEGATE:
        return 0 - a;
    case IR_AND:
        return a & b;
    case IR_OR:
        return a | b;
    case IR_XOR:
        return a ^ b;
    case IR_NOT:
        return kind == TYPE_BOOL ? !a : ~a;
    case IR_SHIFT_LEFT:
        return a << shift;
    case IR_SHIFT_RIGHT:
        return is_signed ? (uint64_t)((int64_t)a >> shift) : a >> shift;
    case IR_MIN:
        return less ? a : b;
    case IR_MAX:
        return less ? b : a;
    case IR_ABS:
        return a >> (ir_scalar_bits(kind) - 1) & 1 ? 0 - a : a; // as in slangc, even if unsigned
    default:
        return compare(op, less, a == b, !less && a != b);
    }
}

bool ir_fold_integers(IrOp op, NodeKind kind, int64_t left, int64_t right, int64_t *result)
{
    if (op < IR_ADD || op > IR_ABS || ((op == IR_DIVIDE || op == IR_REMAINDER) && !right))
        return false;
    *result = (int64_t)compute(op, kind, (uint64_t)left, (uint64_t)right);
    return true;
}

static Id fold_integers(Pool *pool, IrOp op, Id type, Ids operands)
{
    int64_t result;
    if (!ir_fold_integers(op, ir_kind(pool, ir_operand(pool, operands.items[0], 0)),
                          ir_integer_value(pool, operands.items[0]),
                          ir_integer_value(pool, operands.items[operands.count > 1]), &result))
        return 0;
    return ir_integer(pool, type, result);
}

static Id fold_conversion(Pool *pool, Id type, Id value)
{
    NodeKind to = ir_kind(pool, type);
    if (!ir_kind_is_scalar(to) && to != TYPE_ENUM)
        return 0;
    if (ir_kind(pool, value) == NODE_INTEGER) {
        int64_t integer = ir_integer_value(pool, value);
        NodeKind from = ir_kind(pool, ir_operand(pool, value, 0));
        if (!ir_kind_is_float(to))
            return ir_integer(pool, type, integer);
        bool is_signed = ir_kind_is_signed(from) || from == TYPE_ENUM;
        return ir_float(pool, type, is_signed ? (double)integer : (double)(uint64_t)integer);
    }
    double number = ir_float_value(pool, value);
    if (ir_kind_is_float(to))
        return ir_float(pool, type, number);
    if (to == TYPE_BOOL)
        return ir_bool(pool, number != 0);
    if (!(number >= -0x1p63 && number < 0x1p64))
        return 0;
    return ir_integer(pool, type, number < 0 ? (int64_t)number : (int64_t)(uint64_t)number);
}

static Id fold_bit_cast(Pool *pool, Id type, Id value)
{
    NodeKind to = ir_kind(pool, type);
    NodeKind from = ir_kind(pool, ir_operand(pool, value, 0));
    if (!ir_kind_is_scalar(to) || !ir_kind_is_scalar(from) ||
        ir_scalar_bits(to) != ir_scalar_bits(from))
        return 0;
    uint64_t bits = ir_constant_bits(pool, value);
    if (ir_kind_is_integer(to))
        return ir_integer(pool, type, (int64_t)bits);
    if (to != TYPE_FLOAT)
        return 0;
    uint32_t word = (uint32_t)bits;
    float single;
    memcpy(&single, &word, sizeof single);
    // A NaN may change its bits on the way through a double.
    return isnan(single) ? 0 : ir_float(pool, type, single);
}

static Id fold_extract(Pool *pool, Id type, Id aggregate, int64_t index)
{
    const Node *node = ir_node(pool, aggregate);
    if (node->kind == NODE_UNDEFINED)
        return ir_undefined(pool, type);
    if (node->kind == NODE_ZERO)
        return ir_zero(pool, type);
    bool is_present = node->kind == NODE_COMPOSITE && index >= 0 && index + 1 < node->count;
    return is_present ? node->operands[index + 1] : 0;
}

static Id make_composite(Pool *pool, Id type, Ids elements)
{
    return ids_contain(elements, 0) ? 0 : ir_intern_after(pool, NODE_COMPOSITE, 0, type, elements);
}

// Splats, swizzles and componentwise operations that give a vector or a matrix.
static Id fold_components(Pool *pool, IrOp op, Id type, Ids operands)
{
    int64_t count = ir_element_count(pool, type);
    if (count < 1 || count > MAX_COMPONENTS || (op != IR_SWIZZLE && operands.count > MAX_ARITY))
        return 0;
    Id element = ir_element_type(pool, type, 0);
    Id results[MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++) {
        if (op == IR_SWIZZLE || op == IR_SPLAT) {
            results[i] = op == IR_SPLAT ? ir_fold(pool, op, element, operands)
                                        : ir_fold(pool, IR_EXTRACT, element,
                                                  IDS(operands.items[0], operands.items[i + 1]));
            continue;
        }
        Id parts[MAX_ARITY];
        for (uint32_t j = 0; j < operands.count; j++) {
            if (ir_kind(pool, operands.items[j]) != NODE_COMPOSITE ||
                ir_arguments(pool, operands.items[j]).count != count)
                return 0;
            parts[j] = ir_operand(pool, operands.items[j], i + 1);
        }
        results[i] = ir_fold(pool, op, element, (Ids){parts, operands.count});
    }
    return make_composite(pool, type, (Ids){results, (uint32_t)count});
}

static Id fold_scalars(Pool *pool, IrOp op, Id type, Ids operands)
{
    NodeKind kind = ir_kind(pool, operands.items[0]);
    IR_FOR_EACH (operand, operands) {
        if (ir_kind(pool, operand) != kind || (kind != NODE_INTEGER && kind != NODE_FLOAT))
            return 0;
    }
    if (op == IR_CONVERT)
        return fold_conversion(pool, type, operands.items[0]);
    if (op == IR_BIT_CAST)
        return fold_bit_cast(pool, type, operands.items[0]);
    return kind == NODE_FLOAT ? fold_floats(pool, op, type, operands)
                              : fold_integers(pool, op, type, operands);
}

// Combines the components of a vector, from the first on.
static Id fold_reduction(Pool *pool, IrOp op, Id type, Id vector)
{
    if (!vector || ir_kind(pool, vector) != NODE_COMPOSITE)
        return 0;
    Ids components = ir_arguments(pool, vector);
    Id result = components.count ? components.items[0] : 0;
    for (uint32_t i = 1; i < components.count && result; i++)
        result = ir_fold(pool, op, type, IDS(result, components.items[i]));
    return result;
}

static Id fold_length(Pool *pool, Id vector)
{
    Id scalar = ir_scalar_of(pool, ir_operand(pool, vector, 0));
    return ir_fold(pool, IR_SQRT, scalar, IDS(ir_fold(pool, IR_DOT, scalar, IDS(vector, vector))));
}

Id ir_fold(Pool *pool, IrOp op, Id type, Ids operands)
{
    if (ir_has(pool, type, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE | NODE_HAS_ERROR))
        return 0;
    IR_FOR_EACH (operand, operands) {
        if (!ir_is_literal(pool, operand))
            return 0;
    }
    if (op == IR_CONSTRUCT)
        return make_composite(pool, type, operands);
    if (!operands.count)
        return 0;
    Id first = operands.items[0];
    if (op == IR_EXTRACT && ir_kind(pool, operands.items[1]) == NODE_INTEGER)
        return fold_extract(pool, type, first, ir_integer_value(pool, operands.items[1]));
    if (op == IR_SELECT && ir_kind(pool, first) == NODE_INTEGER)
        return operands.items[ir_integer_value(pool, first) ? 1 : 2];
    if (op == IR_ANY || op == IR_ALL)
        return fold_reduction(pool, op == IR_ANY ? IR_OR : IR_AND, type, first);
    if (op == IR_LENGTH)
        return fold_length(pool, first);
    if (op == IR_NORMALIZE)
        return ir_fold(pool, IR_DIVIDE, type,
                       IDS(first, ir_fold(pool, IR_SPLAT, type, IDS(fold_length(pool, first)))));
    if (op == IR_DOT)
        return fold_reduction(pool, IR_ADD, type,
                              ir_fold(pool, IR_MULTIPLY, ir_operand(pool, first, 0), operands));
    bool is_componentwise = ir_op_is(op, OP_COMPONENTWISE);
    if (ir_kind_is_shaped(ir_kind(pool, type))) {
        bool applies = is_componentwise || op == IR_SELECT || op == IR_SPLAT || op == IR_SWIZZLE;
        return applies ? fold_components(pool, op, type, operands) : 0;
    }
    if (op == IR_SPLAT)
        return first;
    return is_componentwise || op == IR_BIT_CAST ? fold_scalars(pool, op, type, operands) : 0;
}

// In a constant expression, a shift by the width or more leaves no bits, so `(1u << 32) - 1` is a
// full mask. Code takes the low bits of the count, as the hardware does.
static Id fold_long_shift(Pool *pool, IrOp op, Id type, Ids operands)
{
    NodeKind kind = ir_kind(pool, type);
    if (!ir_kind_is_integer(kind) || ir_kind(pool, operands.items[0]) != NODE_INTEGER ||
        ir_kind(pool, operands.items[1]) != NODE_INTEGER ||
        (uint64_t)ir_integer_value(pool, operands.items[1]) < ir_scalar_bits(kind))
        return 0;
    bool keeps_sign = op == IR_SHIFT_RIGHT && ir_kind_is_signed(kind) &&
                      ir_integer_value(pool, operands.items[0]) < 0;
    return ir_integer(pool, type, keeps_sign ? -1 : 0);
}

Id ir_fold_or_defer(Pool *pool, IrOp op, Id type, Ids operands)
{
    if (op == IR_CONVERT && ir_operand(pool, operands.items[0], 0) == type)
        return operands.items[0];
    Id folded =
        op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT ? fold_long_shift(pool, op, type, operands) : 0;
    folded = folded ? folded : ir_fold(pool, op, type, operands);
    return folded ? folded : ir_intern_after(pool, NODE_EXPRESSION, op, type, operands);
}
