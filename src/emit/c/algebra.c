// Defines the helpers that work on whole vectors and matrices.
#include "emit/c/printer.h"

#include <assert.h>

static uint32_t count_of(const Printer *printer, CValue value)
{
    return (uint32_t)ir_element_count(printer->pool, value.type);
}

static Id scalar_of(const Printer *printer, CValue value)
{
    return ir_scalar_of(printer->pool, value.type);
}

// One of the two may be a scalar.
static CValue combine(Printer *printer, IrOp op, CValue left, CValue right)
{
    Id type = ir_kind_is_shaped(ir_kind(printer->pool, left.type)) ? left.type : right.type;
    return c_arithmetic(printer, op, type, CVALUES(left, right));
}

static CValue times(Printer *printer, CValue left, CValue right)
{
    return combine(printer, IR_MULTIPLY, left, right);
}

static CValue minus(Printer *printer, CValue left, CValue right)
{
    return combine(printer, IR_SUBTRACT, left, right);
}

static CValue of_scalar(Printer *printer, IrOp op, CValue value)
{
    return c_arithmetic(printer, op, value.type, CVALUES(value));
}

static CValue number(Printer *printer, CValue like, double value)
{
    return c_constant(printer, ir_float(printer->pool, scalar_of(printer, like), value));
}

// Each element of the left, which is a vector, times that of the right, summed.
static CValue weighted_sum(Printer *printer, CValue left, CValue right)
{
    if (ir_kind(printer->pool, left.type) != TYPE_VECTOR)
        return times(printer, left, right);
    CValue sum = {0};
    for (uint32_t i = 0; i < count_of(printer, left); i++) {
        CValue term = times(printer, c_element(printer, right, i), c_element(printer, left, i));
        sum = i ? combine(printer, IR_ADD, sum, term) : term;
    }
    return sum;
}

static CValue dot(Printer *printer, CValue left, CValue right)
{
    return c_algebra(printer, IR_DOT, scalar_of(printer, left), CVALUES(left, right));
}

static CValue multiply_matrices(Printer *printer, Id result, CValue left, CValue right)
{
    Pool *pool = printer->pool;
    if (ir_kind(pool, left.type) == TYPE_VECTOR)
        return weighted_sum(printer, left, right);
    CValue rows[4];
    for (uint32_t i = 0; i < count_of(printer, left); i++) {
        CValue row = c_element(printer, left, i);
        rows[i] = ir_kind(pool, right.type) == TYPE_VECTOR
                      ? dot(printer, row, right)
                      : c_algebra(printer, IR_MATRIX_MULTIPLY, ir_element_type(pool, result, 0),
                                  CVALUES(row, right));
    }
    return c_construct(printer, result, (CValues){rows, count_of(printer, left)});
}

static CValue cross(Printer *printer, CValue left, CValue right)
{
    CValue parts[3];
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t next = (i + 1) % 3;
        uint32_t last = (i + 2) % 3;
        CValue first =
            times(printer, c_element(printer, left, next), c_element(printer, right, last));
        parts[i] =
            minus(printer, first,
                  times(printer, c_element(printer, left, last), c_element(printer, right, next)));
    }
    return c_construct(printer, left.type, (CValues){parts, 3});
}

static CValue refract(Printer *printer, CValue incident, CValue normal, CValue eta)
{
    CValue one = number(printer, eta, 1);
    CValue cosine = c_copy(printer, dot(printer, normal, incident));
    CValue sine_squared = minus(printer, one, times(printer, cosine, cosine));
    CValue k = c_copy(printer,
                      minus(printer, one, times(printer, times(printer, eta, eta), sine_squared)));
    CValue is_reflected = c_arithmetic(printer, IR_LESS, c_basic_type(printer, TYPE_BOOL),
                                       CVALUES(k, number(printer, eta, 0)));
    c_line(printer, "if (%v) return %v;", is_reflected,
           c_constant(printer, ir_zero(printer->pool, incident.type)));
    CValue scale = times(printer, eta, cosine);
    scale = combine(printer, IR_ADD, scale, of_scalar(printer, IR_SQRT, k));
    CValue along = times(printer, incident, eta);
    return minus(printer, along, times(printer, normal, scale));
}

static CValue reduce_bools(Printer *printer, IrOp op, CValue vector)
{
    CValue result = c_element(printer, vector, 0);
    for (uint32_t i = 1; i < count_of(printer, vector); i++)
        result = combine(printer, op, result, c_element(printer, vector, i));
    return result;
}

static CValue entry(Printer *printer, CValue matrix, uint32_t row, uint32_t column)
{
    return c_element(printer, c_element(printer, matrix, row), column);
}

static CValue transpose_array(Printer *printer, Id result, CValue array)
{
    CValue copy = c_declare(printer, result);
    CValue element =
        c_postfix(printer, ir_element_type(printer->pool, array.type, 0), "%v.items[i]", array);
    c_line(printer, "for (int i = 0; i < %u; i++) %v.items[i] = %v;", count_of(printer, array),
           copy, c_transpose(printer, element));
    return copy;
}

static CValue transpose(Printer *printer, Id result, CValue matrix)
{
    Pool *pool = printer->pool;
    if (ir_kind(pool, result) == TYPE_ARRAY && ir_element_count(pool, result) < 0)
        c_unsupported(printer, "copying an unsized array of column-major matrices");
    if (ir_kind(pool, result) == TYPE_ARRAY)
        return transpose_array(printer, result, matrix);
    CValue lines[4];
    uint32_t count = (uint32_t)ir_element_count(pool, result);
    for (uint32_t column = 0; column < count; column++) {
        CValue parts[4];
        for (uint32_t row = 0; row < count_of(printer, matrix); row++)
            parts[row] = entry(printer, matrix, row, column);
        lines[column] = c_construct(printer, ir_element_type(pool, result, 0),
                                    (CValues){parts, count_of(printer, matrix)});
    }
    return c_construct(printer, result, (CValues){lines, count});
}

static CValue compute(Printer *printer, IrOp op, Id result, const CValue *at)
{
    switch (op) {
    case IR_DOT:
        return weighted_sum(printer, at[1], at[0]);
    case IR_LENGTH:
        return of_scalar(printer, IR_SQRT, dot(printer, at[0], at[0]));
    case IR_DISTANCE:
        return c_algebra(printer, IR_LENGTH, result, CVALUES(minus(printer, at[0], at[1])));
    case IR_NORMALIZE:
        return times(printer, at[0], of_scalar(printer, IR_RSQRT, dot(printer, at[0], at[0])));
    case IR_CROSS:
        return cross(printer, at[0], at[1]);
    case IR_REFLECT: {
        CValue scale = times(printer, number(printer, at[0], 2), dot(printer, at[1], at[0]));
        return minus(printer, at[0], times(printer, at[1], scale));
    }
    case IR_REFRACT:
        return refract(printer, at[0], at[1], at[2]);
    case IR_MATRIX_MULTIPLY:
        return multiply_matrices(printer, result, at[0], at[1]);
    case IR_TRANSPOSE:
        return transpose(printer, result, at[0]);
    default:
        return reduce_bools(printer, op == IR_ANY ? IR_OR : IR_AND, at[0]);
    }
}

CValue c_algebra(Printer *printer, IrOp op, Id result, CValues operands)
{
    CHelper helper;
    if (c_begin_helper(printer, &helper, ir_op_name(op), 0, result, operands))
        c_end_helper(printer, &helper, compute(printer, op, result, helper.parameters));
    return c_call(printer, helper.name, result, operands);
}

CValue c_transpose(Printer *printer, CValue value)
{
    return c_algebra(printer, IR_TRANSPOSE, c_stored_type(printer, value.type, true),
                     CVALUES(value));
}

// The determinant of the rows and columns whose bits are set.
static CValue minor_of(Printer *printer, CValue matrix, unsigned rows, unsigned columns)
{
    if (!rows)
        return number(printer, matrix, 1);
    CValue sum = {0};
    uint32_t position = 0;
    for (unsigned left = columns; left; left &= left - 1, position++) {
        uint32_t column = (uint32_t)__builtin_ctz(left);
        CValue term = entry(printer, matrix, (uint32_t)__builtin_ctz(rows), column);
        if (rows & (rows - 1))
            term = times(printer, term,
                         minor_of(printer, matrix, rows & (rows - 1), columns & ~(1u << column)));
        sum = position ? combine(printer, position % 2 ? IR_SUBTRACT : IR_ADD, sum, term) : term;
    }
    return sum;
}

static CValue invert(Printer *printer, CValue matrix)
{
    uint32_t count = count_of(printer, matrix);
    assert(count <= 4);
    unsigned all = (1u << count) - 1;
    CValue determinant = c_copy(printer, minor_of(printer, matrix, all, all));
    CValue rows[4];
    for (uint32_t i = 0; i < count; i++) {
        CValue parts[4];
        for (uint32_t j = 0; j < count; j++) {
            parts[j] = minor_of(printer, matrix, all & ~(1u << j), all & ~(1u << i));
            parts[j] =
                c_copy(printer, (i + j) % 2 ? of_scalar(printer, IR_NEGATE, parts[j]) : parts[j]);
        }
        rows[i] = c_construct(printer, ir_element_type(printer->pool, matrix.type, 0),
                              (CValues){parts, count});
    }
    return combine(printer, IR_DIVIDE, c_construct(printer, matrix.type, (CValues){rows, count}),
                   determinant);
}

CValue c_inverse(Printer *printer, CValue matrix)
{
    CHelper helper;
    if (c_begin_helper(printer, &helper, "inverse", 0, matrix.type, CVALUES(matrix)))
        c_end_helper(printer, &helper, invert(printer, helper.parameters[0]));
    return c_call(printer, helper.name, matrix.type, CVALUES(matrix));
}
