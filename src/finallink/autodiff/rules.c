// The derivative of each opcode that computes with numbers, for both modes.
#include "finallink/autodiff/autodiff.h"

#define LN_2 0.69314718055994530942
// Below these, the slopes of `sqrt` and `pow` are held finite, as slangc's are.
#define SQRT_FLOOR 1e-7
#define POW_FLOOR 1e-6

static const Instruction *instruction_of(const Rule *rule)
{
    return &rule->activity->body.instructions[rule->index];
}

static Value operand_of(const Rule *rule, uint32_t operand)
{
    return rule->primal(rule->context,
                        ir_operands(&rule->activity->body, rule->index).items[operand]);
}

static Value result_of(const Rule *rule)
{
    return rule->primal(rule->context, IR_LOCAL | rule->index);
}

static Id operand_type(const Rule *rule, uint32_t operand)
{
    return activity_type(rule->activity,
                         ir_operands(&rule->activity->body, rule->index).items[operand]);
}

static Value number(const Rule *rule, double value)
{
    Pool *pool = rule->builder->pool;
    Id type = instruction_of(rule)->type;
    return IR_EMIT(rule->builder, IR_SPLAT, type, ir_float(pool, ir_scalar_of(pool, type), value));
}

static Value unary(const Rule *rule, IrOp op, Value value)
{
    return IR_EMIT(rule->builder, op, ir_value_type(rule->builder, value), value);
}

static Value binary(const Rule *rule, IrOp op, Value left, Value right)
{
    Pool *pool = rule->builder->pool;
    Id type = ir_value_type(rule->builder, left);
    if (ir_op_is_comparison(op))
        type = ir_with_scalar(pool, type, ir_basic_type(pool, TYPE_BOOL));
    return IR_EMIT(rule->builder, op, type, left, right);
}

static Value times(const Rule *rule, Value left, Value right)
{
    return binary(rule, IR_MULTIPLY, left, right);
}

static Value square(const Rule *rule, Value value)
{
    return times(rule, value, value);
}

static Value choose(const Rule *rule, Value condition, Value if_true, Value if_false)
{
    return IR_EMIT(rule->builder, IR_SELECT, ir_value_type(rule->builder, if_true), condition,
                   if_true, if_false);
}

// The slope of a function of one operand, or 0.
static Value slope(const Rule *rule, IrOp op)
{
    if (op == IR_EXP || op == IR_EXP2)
        return op == IR_EXP ? result_of(rule) : times(rule, result_of(rule), number(rule, LN_2));
    Value one = number(rule, 1);
    if (op == IR_TAN || op == IR_TANH)
        return binary(rule, op == IR_TAN ? IR_ADD : IR_SUBTRACT, one,
                      square(rule, result_of(rule)));
    Value x = operand_of(rule, 0);
    Value zero = number(rule, 0);
    switch (op) {
    case IR_ABS:
        return choose(rule, binary(rule, IR_GREATER, x, zero), one,
                      choose(rule, binary(rule, IR_LESS, x, zero), number(rule, -1), zero));
    case IR_SQRT:
        return times(rule, number(rule, 0.5),
                     unary(rule, IR_RSQRT, binary(rule, IR_MAX, x, number(rule, SQRT_FLOOR))));
    case IR_RSQRT:
        return binary(rule, IR_DIVIDE, times(rule, number(rule, -0.5), result_of(rule)), x);
    case IR_LOG:
    case IR_LOG2:
        return binary(rule, IR_DIVIDE, op == IR_LOG ? one : number(rule, 1 / LN_2), x);
    case IR_SIN:
        return unary(rule, IR_COS, x);
    case IR_COS:
        return unary(rule, IR_NEGATE, unary(rule, IR_SIN, x));
    case IR_ASIN:
    case IR_ACOS:
        return times(rule, number(rule, op == IR_ASIN ? 1 : -1),
                     unary(rule, IR_RSQRT, binary(rule, IR_SUBTRACT, one, square(rule, x))));
    case IR_ATAN:
        return binary(rule, IR_DIVIDE, one, binary(rule, IR_ADD, one, square(rule, x)));
    case IR_SINH:
    case IR_COSH:
        return unary(rule, op == IR_SINH ? IR_COSH : IR_SINH, x);
    default:
        return 0;
    }
}

// Where the two are equal, each gets half.
static Value extremum_rule(const Rule *rule, IrOp op, uint32_t operand, Value seed)
{
    Value own = operand_of(rule, operand);
    Value other = operand_of(rule, 1 - operand);
    Value tied = choose(rule, binary(rule, IR_EQUAL, own, other),
                        times(rule, seed, number(rule, 0.5)), number(rule, 0));
    return choose(rule, binary(rule, op == IR_MAX ? IR_GREATER : IR_LESS, own, other), seed, tied);
}

static Value power_rule(const Rule *rule, uint32_t operand, Value seed)
{
    Value base = operand_of(rule, 0);
    Value exponent = operand_of(rule, 1);
    Value is_tiny = binary(rule, IR_LESS, base, number(rule, POW_FLOOR));
    base = choose(rule, is_tiny, number(rule, 1), base);
    Value factor = operand ? unary(rule, IR_LOG, base) : binary(rule, IR_DIVIDE, exponent, base);
    factor = times(rule, factor, binary(rule, IR_POW, base, exponent));
    return choose(rule, is_tiny, number(rule, 0), times(rule, seed, factor));
}

static Value angle_rule(const Rule *rule, uint32_t operand, Value seed)
{
    Value y = operand_of(rule, 0);
    Value x = operand_of(rule, 1);
    Value norm = binary(rule, IR_ADD, square(rule, x), square(rule, y));
    return binary(rule, IR_DIVIDE, times(rule, seed, operand ? unary(rule, IR_NEGATE, y) : x),
                  norm);
}

static Value quotient_rule(const Rule *rule, IrOp op, uint32_t operand, Value seed)
{
    if (!operand)
        return op == IR_DIVIDE ? binary(rule, IR_DIVIDE, seed, operand_of(rule, 1)) : seed;
    Value divisor = operand_of(rule, 1);
    Value quotient = binary(rule, IR_DIVIDE, operand_of(rule, 0), divisor);
    Value factor = op == IR_DIVIDE ? binary(rule, IR_DIVIDE, quotient, divisor)
                                   : unary(rule, IR_TRUNC, quotient);
    return unary(rule, IR_NEGATE, times(rule, seed, factor));
}

// These scale each component by itself, so they are their own transposes. 0 for any other opcode.
static Value componentwise_rule(const Rule *rule, IrOp op, uint32_t operand, Value seed)
{
    switch (op) {
    case IR_ADD:
        return seed;
    case IR_SUBTRACT:
    case IR_NEGATE:
        return operand || op == IR_NEGATE ? unary(rule, IR_NEGATE, seed) : seed;
    case IR_MULTIPLY:
    case IR_FMA:
        return operand == 2 ? seed : times(rule, seed, operand_of(rule, 1 - operand));
    case IR_DIVIDE:
    case IR_REMAINDER:
        return quotient_rule(rule, op, operand, seed);
    case IR_MIN:
    case IR_MAX:
        return extremum_rule(rule, op, operand, seed);
    case IR_POW:
        return power_rule(rule, operand, seed);
    case IR_ATAN2:
        return angle_rule(rule, operand, seed);
    default: {
        Value factor = ir_op_is(op, OP_COMPONENTWISE) ? slope(rule, op) : 0;
        return factor ? times(rule, seed, factor) : 0;
    }
    }
}

static Value sum_parts(const Rule *rule, Value whole, Id type)
{
    IrBuilder *builder = rule->builder;
    Id whole_type = ir_value_type(builder, whole);
    if (whole_type == type)
        return whole;
    Value sum = ir_emit_element(builder, whole, 0);
    for (uint32_t i = 1; i < ir_element_count(builder->pool, whole_type); i++)
        sum = binary(rule, IR_ADD, sum, ir_emit_element(builder, whole, i));
    return sum_parts(rule, sum, type);
}

static Value scaled(const Rule *rule, Value vector, Value scalar)
{
    return times(rule, vector,
                 IR_EMIT(rule->builder, IR_SPLAT, ir_value_type(rule->builder, vector), scalar));
}

static Value outer_product(const Rule *rule, Id type, Value column, Value row)
{
    Value rows[4];
    uint32_t count = (uint32_t)ir_element_count(rule->builder->pool, type);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = scaled(rule, row, ir_emit_element(rule->builder, column, i));
    return ir_emit(rule->builder, IR_CONSTRUCT, type, (Ids){rows, count});
}

static Value transposed(const Rule *rule, Value matrix)
{
    Pool *pool = rule->builder->pool;
    Ids shape = ir_arguments(pool, ir_value_type(rule->builder, matrix));
    Id type = ir_magic_type(pool, TYPE_MATRIX, IDS(shape.items[0], shape.items[2], shape.items[1]));
    return IR_EMIT(rule->builder, IR_TRANSPOSE, type, matrix);
}

static Value transposed_product_rule(const Rule *rule, uint32_t operand, Value seed)
{
    IrBuilder *builder = rule->builder;
    Id type = operand_type(rule, operand);
    Value other = operand_of(rule, 1 - operand);
    if (instruction_of(rule)->op == IR_DOT)
        return scaled(rule, other, seed);
    if (ir_kind(builder->pool, ir_value_type(builder, other)) == TYPE_VECTOR)
        return operand ? outer_product(rule, type, other, seed)
                       : outer_product(rule, type, seed, other);
    bool is_seed_first = operand;
    if (ir_kind(builder->pool, type) == TYPE_MATRIX) {
        other = transposed(rule, other);
        is_seed_first = !operand;
    }
    return IR_EMIT(builder, IR_MATRIX_MULTIPLY, type, is_seed_first ? seed : other,
                   is_seed_first ? other : seed);
}

Value autodiff_apply_rule(const Rule *rule, uint32_t operand, Value seed, bool is_transposed)
{
    IrBuilder *builder = rule->builder;
    IrOp op = instruction_of(rule)->op;
    Id type = is_transposed ? operand_type(rule, operand) : instruction_of(rule)->type;
    Value part = 0;
    if (op == IR_SPLAT && is_transposed)
        part = sum_parts(rule, seed, type);
    else if (op == IR_SPLAT || op == IR_CONVERT || op == IR_TRANSPOSE || op == IR_NON_UNIFORM)
        part = IR_EMIT(builder, op, type, seed);
    else if ((op == IR_DOT || op == IR_MATRIX_MULTIPLY) && is_transposed)
        part = transposed_product_rule(rule, operand, seed);
    else if (op == IR_DOT || op == IR_MATRIX_MULTIPLY)
        part = IR_EMIT(builder, op, type, operand ? operand_of(rule, 0) : seed,
                       operand ? seed : operand_of(rule, 1));
    else if (seed)
        part = componentwise_rule(rule, op, operand, seed);
    if (!part)
        ir_fatal(builder->pool, builder->location, E_NOT_DIFFERENTIABLE,
                 "this operation is not differentiable; use 'no_diff' to drop the derivative");
    return part;
}
