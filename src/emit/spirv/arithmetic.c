// Maps the arithmetic opcodes to SPIR-V.
#include "emit/spirv/spirv.h"

enum { EXTENDED = 0x8000, MAX_OPERANDS = 3 };
enum { FOR_FLOAT, FOR_SIGNED, FOR_UNSIGNED, FOR_BOOL };

#define GLSL(name) (EXTENDED | GLSLstd450##name)

// By the class of the first operand's scalar.
static const uint16_t instructions[IR_OP_COUNT][4] = {
    [IR_ADD] = {SpvOpFAdd, SpvOpIAdd, SpvOpIAdd, SpvOpLogicalOr},
    [IR_SUBTRACT] = {SpvOpFSub, SpvOpISub, SpvOpISub, SpvOpLogicalNotEqual},
    [IR_MULTIPLY] = {SpvOpFMul, SpvOpIMul, SpvOpIMul, SpvOpLogicalAnd},
    [IR_DIVIDE] = {SpvOpFDiv, SpvOpSDiv, SpvOpUDiv},
    [IR_REMAINDER] = {SpvOpFRem, SpvOpSRem, SpvOpUMod},
    [IR_NEGATE] = {SpvOpFNegate, SpvOpSNegate, SpvOpSNegate},
    [IR_AND] = {0, SpvOpBitwiseAnd, SpvOpBitwiseAnd, SpvOpLogicalAnd},
    [IR_OR] = {0, SpvOpBitwiseOr, SpvOpBitwiseOr, SpvOpLogicalOr},
    [IR_XOR] = {0, SpvOpBitwiseXor, SpvOpBitwiseXor, SpvOpLogicalNotEqual},
    [IR_NOT] = {0, SpvOpNot, SpvOpNot, SpvOpLogicalNot},
    [IR_SHIFT_LEFT] = {0, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical},
    [IR_SHIFT_RIGHT] = {0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical},
    [IR_EQUAL] = {SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual},
    [IR_NOT_EQUAL] = {SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual},
    [IR_LESS] = {SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan},
    [IR_LESS_EQUAL] = {SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual},
    [IR_GREATER] = {SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan},
    [IR_GREATER_EQUAL] = {SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual,
                          SpvOpUGreaterThanEqual},
    [IR_MIN] = {GLSL(FMin), GLSL(SMin), GLSL(UMin), SpvOpLogicalAnd},
    [IR_MAX] = {GLSL(FMax), GLSL(SMax), GLSL(UMax), SpvOpLogicalOr},
    [IR_ABS] = {GLSL(FAbs), GLSL(SAbs), GLSL(SAbs)},
    [IR_POW] = {GLSL(Pow)},
    [IR_ATAN2] = {GLSL(Atan2)},
    [IR_FMA] = {GLSL(Fma)},
    [IR_FLOOR] = {GLSL(Floor)},
    [IR_CEIL] = {GLSL(Ceil)},
    [IR_TRUNC] = {GLSL(Trunc)},
    [IR_ROUND] = {GLSL(RoundEven)},
    [IR_SQRT] = {GLSL(Sqrt)},
    [IR_RSQRT] = {GLSL(InverseSqrt)},
    [IR_EXP] = {GLSL(Exp)},
    [IR_EXP2] = {GLSL(Exp2)},
    [IR_LOG] = {GLSL(Log)},
    [IR_LOG2] = {GLSL(Log2)},
    [IR_SIN] = {GLSL(Sin)},
    [IR_COS] = {GLSL(Cos)},
    [IR_TAN] = {GLSL(Tan)},
    [IR_ASIN] = {GLSL(Asin)},
    [IR_ACOS] = {GLSL(Acos)},
    [IR_ATAN] = {GLSL(Atan)},
    [IR_SINH] = {GLSL(Sinh)},
    [IR_COSH] = {GLSL(Cosh)},
    [IR_TANH] = {GLSL(Tanh)},
    [IR_IS_NAN] = {SpvOpIsNan},
    [IR_IS_INFINITE] = {SpvOpIsInf},
    [IR_CLAMP] = {GLSL(FClamp)},
    [IR_LERP] = {GLSL(FMix)},
    [IR_STEP] = {GLSL(Step)},
    [IR_SMOOTHSTEP] = {GLSL(SmoothStep)},
    [IR_FRAC] = {GLSL(Fract)},
    [IR_LENGTH] = {GLSL(Length)},
    [IR_DISTANCE] = {GLSL(Distance)},
    [IR_NORMALIZE] = {GLSL(Normalize)},
    [IR_CROSS] = {GLSL(Cross)},
    [IR_REFLECT] = {GLSL(Reflect)},
    [IR_REFRACT] = {GLSL(Refract)},
    [IR_DOT] = {SpvOpDot},
    [IR_ANY] = {0, 0, 0, SpvOpAny},
    [IR_ALL] = {0, 0, 0, SpvOpAll},
};

static int class_of(NodeKind scalar)
{
    if (scalar == TYPE_BOOL)
        return FOR_BOOL;
    return ir_kind_is_float(scalar) ? FOR_FLOAT
                                    : (ir_kind_is_signed(scalar) ? FOR_SIGNED : FOR_UNSIGNED);
}

SpvOp spirv_specialization_opcode(const Pool *pool, IrOp op, Id type, Id operand_type)
{
    NodeKind from = ir_kind(pool, operand_type);
    NodeKind to = ir_kind(pool, type);
    if (!ir_kind_is_scalar(from) || !ir_kind_is_scalar(to) || ir_kind_is_float(from) ||
        ir_kind_is_float(to))
        return 0;
    if (op == IR_SELECT || (op == IR_CONVERT && from == TYPE_BOOL))
        return SpvOpSelect;
    if (op == IR_CONVERT && to != TYPE_BOOL)
        return ir_scalar_bits(from) == ir_scalar_bits(to) ? SpvOpIAdd : SpvOpSConvert;
    return op >= IR_ADD && op <= IR_GREATER_EQUAL ? instructions[op][class_of(from)] : 0;
}

// Keeps the driver from fusing the operation with another, if the options say so.
static SpvId exactly(Spirv *spirv, Id type, SpvId result)
{
    if (spirv->options->is_precise && ir_kind_is_float(ir_scalar_kind(spirv->pool, type)))
        SPIRV_DECORATE(spirv, result, SpvDecorationNoContraction);
    return result;
}

static SpvId number(Spirv *spirv, Id type, int value)
{
    Pool *pool = spirv->pool;
    Id scalar = ir_fold(pool, IR_CONVERT, ir_scalar_of(pool, type), IDS(ir_int(pool, value)));
    return spirv_constant(spirv, ir_fold(pool, IR_SPLAT, type, IDS(scalar)));
}

static SpvId convert_integer(Spirv *spirv, Id type, Id from, SpvId value)
{
    Pool *pool = spirv->pool;
    NodeKind source = ir_scalar_kind(pool, from);
    NodeKind target = ir_scalar_kind(pool, type);
    if (ir_scalar_bits(source) == ir_scalar_bits(target))
        return SPIRV_OP(spirv, SpvOpBitcast, spirv_type(spirv, type), value);
    if (ir_kind_is_signed(source) || !ir_kind_is_signed(target))
        return SPIRV_OP(spirv, ir_kind_is_signed(source) ? SpvOpSConvert : SpvOpUConvert,
                        spirv_type(spirv, type), value);
    // Extending with zeros can give only an unsigned type.
    Id as_unsigned =
        ir_with_scalar(pool, type, ir_basic_type(pool, target + TYPE_UINT8 - TYPE_INT8));
    return convert_integer(spirv, type, as_unsigned,
                           convert_integer(spirv, as_unsigned, from, value));
}

static SpvId convert(Spirv *spirv, Id type, Id from, SpvId value)
{
    int source = class_of(ir_scalar_kind(spirv->pool, from));
    int target = class_of(ir_scalar_kind(spirv->pool, type));
    SpvId result = spirv_type(spirv, type);
    if (result == spirv_type(spirv, from))
        return value;
    if (source == FOR_BOOL)
        return SPIRV_OP(spirv, SpvOpSelect, result, value, number(spirv, type, 1),
                        number(spirv, type, 0));
    if (target == FOR_BOOL)
        return SPIRV_OP(spirv, instructions[IR_NOT_EQUAL][source], result, value,
                        number(spirv, from, 0));
    if (source == FOR_FLOAT)
        return SPIRV_OP(spirv,
                        target == FOR_FLOAT
                            ? SpvOpFConvert
                            : (target == FOR_SIGNED ? SpvOpConvertFToS : SpvOpConvertFToU),
                        result, value);
    if (target == FOR_FLOAT)
        return SPIRV_OP(spirv, source == FOR_SIGNED ? SpvOpConvertSToF : SpvOpConvertUToF, result,
                        value);
    return convert_integer(spirv, type, from, value);
}

static SpvId apply_to_rows(Spirv *spirv, IrOp op, Id type, Ids types, Ids operands)
{
    Pool *pool = spirv->pool;
    SpvId rows[4];
    uint32_t count = (uint32_t)ir_element_count(pool, type);
    for (uint32_t row = 0; row < count; row++) {
        Id row_types[MAX_OPERANDS] = {0};
        SpvId parts[MAX_OPERANDS] = {0};
        for (uint32_t i = 0; i < operands.count; i++) {
            row_types[i] = ir_element_type(pool, types.items[i], 0);
            parts[i] = spirv_extract(spirv, types.items[i], operands.items[i], row);
        }
        rows[row] =
            spirv_componentwise(spirv, op, ir_element_type(pool, type, 0),
                                (Ids){row_types, operands.count}, (Ids){parts, operands.count});
    }
    return spirv_construct(spirv, type, (Ids){rows, count});
}

// Vulkan has these only up to 32 bits.
static bool lacks_doubles(IrOp op)
{
    return op == IR_POW || op == IR_ATAN2 || (op >= IR_EXP && op <= IR_TANH);
}

static SpvId apply_in_floats(Spirv *spirv, IrOp op, Id type, Ids operands)
{
    Id narrow = ir_with_scalar(spirv->pool, type, ir_basic_type(spirv->pool, TYPE_FLOAT));
    SpvId narrowed[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < operands.count; i++)
        narrowed[i] = convert(spirv, narrow, type, operands.items[i]);
    return convert(
        spirv, type, narrow,
        spirv_componentwise(spirv, op, narrow, IDS(narrow), (Ids){narrowed, operands.count}));
}

SpvId spirv_componentwise(Spirv *spirv, IrOp op, Id type, Ids types, Ids operands)
{
    Pool *pool = spirv->pool;
    if (ir_kind(pool, type) == TYPE_MATRIX)
        return apply_to_rows(spirv, op, type, types, operands);
    if (op == IR_SATURATE)
        return spirv_componentwise(
            spirv, IR_CLAMP, type, IDS(type, type, type),
            IDS(operands.items[0], number(spirv, type, 0), number(spirv, type, 1)));
    if (op == IR_CONVERT)
        return convert(spirv, type, types.items[0], operands.items[0]);
    NodeKind scalar = ir_scalar_kind(pool, types.items[0]);
    if (scalar == TYPE_DOUBLE && lacks_doubles(op))
        return apply_in_floats(spirv, op, type, operands);
    unsigned instruction = ir_kind_is_scalar(scalar) ? instructions[op][class_of(scalar)] : 0;
    if (!instruction)
        spirv_unsupported(spirv, string_format(spirv->arena, "'%s' of", ir_op_name(op)),
                          types.items[0]);
    if (!(instruction & EXTENDED))
        return exactly(spirv, type,
                       spirv_op(spirv, instruction, spirv_type(spirv, type), operands));
    if (!spirv->math_import)
        spirv->math_import = spirv_import(spirv, "GLSL.std.450");
    uint32_t words[2 + MAX_OPERANDS] = {spirv->math_import, instruction & ~EXTENDED};
    for (uint32_t i = 0; i < operands.count; i++)
        words[i + 2] = operands.items[i];
    return spirv_op(spirv, SpvOpExtInst, spirv_type(spirv, type), (Ids){words, operands.count + 2});
}

static SpvId column_of(Spirv *spirv, Id type, SpvId matrix, uint32_t column)
{
    Pool *pool = spirv->pool;
    Id row = ir_element_type(pool, type, 0);
    uint32_t count = (uint32_t)ir_element_count(pool, type);
    SpvId parts[4];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = spirv_extract(spirv, row, spirv_extract(spirv, type, matrix, i), column);
    return spirv_construct(spirv, ir_vector_type(pool, ir_scalar_of(pool, type), count),
                           (Ids){parts, count});
}

static SpvId transpose(Spirv *spirv, Id result, Id type, SpvId matrix)
{
    if (spirv_is_native_matrix(spirv->pool, type))
        return SPIRV_OP(spirv, SpvOpTranspose, spirv_type(spirv, result), matrix);
    SpvId columns[4];
    uint32_t count = (uint32_t)ir_element_count(spirv->pool, result);
    for (uint32_t i = 0; i < count; i++)
        columns[i] = column_of(spirv, type, matrix, i);
    return spirv_construct(spirv, result, (Ids){columns, count});
}

// A vector counts as a single row on the left, and as a single column on the right.
static SpvId factor_at(Spirv *spirv, Id type, SpvId factor, uint32_t row, uint32_t column)
{
    if (ir_kind(spirv->pool, type) == TYPE_VECTOR)
        return spirv_extract(spirv, type, factor, row + column);
    return spirv_extract(spirv, ir_element_type(spirv->pool, type, 0),
                         spirv_extract(spirv, type, factor, row), column);
}

// SPIR-V has no matrices with one row or one column.
static SpvId multiply_by_elements(Spirv *spirv, Id type, Ids types, Ids operands)
{
    Pool *pool = spirv->pool;
    Id left = types.items[0];
    Id right = types.items[1];
    Id scalar = ir_scalar_of(pool, type);
    uint32_t row_count =
        ir_kind(pool, left) == TYPE_MATRIX ? (uint32_t)ir_element_count(pool, left) : 1;
    uint32_t column_count =
        ir_kind(pool, right) == TYPE_MATRIX ? (uint32_t)ir_integer_argument(pool, right, 2) : 1;
    SpvId sums[16];
    for (uint32_t at = 0; at < row_count * column_count; at++) {
        for (uint32_t i = 0; i < ir_element_count(pool, right); i++) {
            SpvId first = factor_at(spirv, left, operands.items[0], at / column_count, i);
            SpvId second = factor_at(spirv, right, operands.items[1], i, at % column_count);
            SpvId term = spirv_componentwise(spirv, IR_MULTIPLY, scalar, IDS(scalar, scalar),
                                             IDS(first, second));
            sums[at] = i ? spirv_componentwise(spirv, IR_ADD, scalar, IDS(scalar, scalar),
                                               IDS(sums[at], term))
                         : term;
        }
    }
    if (ir_kind(pool, type) == TYPE_VECTOR)
        return spirv_construct(spirv, type, (Ids){sums, row_count * column_count});
    SpvId rows[4];
    for (uint32_t i = 0; i < row_count; i++)
        rows[i] = spirv_construct(spirv, ir_element_type(pool, type, 0),
                                  (Ids){sums + (size_t)i * column_count, column_count});
    return spirv_construct(spirv, type, (Ids){rows, row_count});
}

// SPIR-V's matrices are the transposes of the source's, so the factors change places.
static SpvId multiply_matrices(Spirv *spirv, Id type, Ids types, Ids operands)
{
    Pool *pool = spirv->pool;
    IR_FOR_EACH (factor, types) {
        if (ir_kind(pool, factor) == TYPE_MATRIX && !spirv_is_native_matrix(pool, factor))
            return multiply_by_elements(spirv, type, types, operands);
    }
    SpvOp op = SpvOpMatrixTimesMatrix;
    if (ir_kind(pool, types.items[0]) == TYPE_VECTOR)
        op = SpvOpMatrixTimesVector;
    else if (ir_kind(pool, types.items[1]) == TYPE_VECTOR)
        op = SpvOpVectorTimesMatrix;
    return exactly(
        spirv, type,
        SPIRV_OP(spirv, op, spirv_type(spirv, type), operands.items[1], operands.items[0]));
}

static __attribute__((noinline)) SpvId emit_any_arithmetic(Spirv *spirv, IrOp op, Id type,
                                                           Ids operands)
{
    Value parts[2];
    if (op == IR_MULTIPLY && spirv_is_scaling(spirv, type, operands, parts)) {
        bool is_vector = ir_kind(spirv->pool, type) == TYPE_VECTOR;
        SpvId scaled = spirv_value(spirv, parts[0]);
        SpvId factor = spirv_value(spirv, parts[1]);
        return exactly(spirv, type,
                       SPIRV_OP(spirv, is_vector ? SpvOpVectorTimesScalar : SpvOpMatrixTimesScalar,
                                spirv_type(spirv, type), scaled, factor));
    }
    Id types[MAX_OPERANDS] = {0};
    SpvId values[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < operands.count; i++) {
        types[i] = spirv_type_of(spirv, operands.items[i]);
        values[i] = spirv_value(spirv, operands.items[i]);
    }
    // SPIRV-Cross would reinterpret a count of another width.
    if ((op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) &&
        ir_scalar_bits(ir_scalar_kind(spirv->pool, types[1])) !=
            ir_scalar_bits(ir_scalar_kind(spirv->pool, type))) {
        values[1] = spirv_componentwise(spirv, IR_CONVERT, type, IDS(types[1]), IDS(values[1]));
        types[1] = type;
    }
    if (op == IR_MATRIX_MULTIPLY)
        return multiply_matrices(spirv, type, (Ids){types, 2}, (Ids){values, 2});
    if (op == IR_TRANSPOSE)
        return transpose(spirv, type, types[0], values[0]);
    if (op >= IR_DOT && spirv_is_single_vector(spirv->pool, types[0])) {
        if (op != IR_DOT)
            return values[0];
        op = IR_MULTIPLY;
    }
    return spirv_componentwise(spirv, op, type, (Ids){types, operands.count},
                               (Ids){values, operands.count});
}

// Most of it is `+ - * /` on floats, which needs nothing but the table.
SpvId spirv_emit_arithmetic(Spirv *spirv, IrOp op, Id type, Ids operands)
{
    const Pool *pool = spirv->pool;
    NodeKind kind = ir_kind(pool, type);
    if (op < IR_ADD || op > IR_DIVIDE ||
        (kind != TYPE_FLOAT &&
         (kind != TYPE_VECTOR || op == IR_MULTIPLY || ir_scalar_kind(pool, type) != TYPE_FLOAT)))
        return emit_any_arithmetic(spirv, op, type, operands);
    SpvId left = spirv_value(spirv, operands.items[0]);
    SpvId right = spirv_value(spirv, operands.items[1]);
    return exactly(
        spirv, type,
        SPIRV_OP(spirv, instructions[op][FOR_FLOAT], spirv_type(spirv, type), left, right));
}
