// Builds constants in their one canonical form.
#include "ir/constants.h"

#include <math.h>
#include <string.h>

static Id intern_scalar(Pool *pool, NodeKind kind, Id type, uint64_t bits)
{
    return ir_intern(pool, kind, 0, IDS(type, (uint32_t)bits, (uint32_t)(bits >> 32)));
}

Id ir_integer(Pool *pool, Id type, int64_t value)
{
    NodeKind kind = ir_kind(pool, type);
    unsigned unused_bits = 64 - ir_scalar_bits(kind);
    uint64_t shifted = (uint64_t)value << unused_bits;
    if (kind == TYPE_BOOL)
        value = value != 0;
    else if (ir_kind_is_signed(kind))
        value = (int64_t)shifted >> unused_bits;
    else
        value = (int64_t)(shifted >> unused_bits);
    return intern_scalar(pool, NODE_INTEGER, type, (uint64_t)value);
}

enum { HALF_FRACTION_BITS = 10, HALF_MIN_EXPONENT = -14, HALF_INFINITY = 0x7C00 };

static int half_exponent(double value)
{
    return value != 0 && ilogb(value) > HALF_MIN_EXPONENT ? ilogb(value) : HALF_MIN_EXPONENT;
}

static double round_to_half(double value)
{
    if (!isfinite(value))
        return value;
    int scale = HALF_FRACTION_BITS - half_exponent(value);
    value = ldexp(nearbyint(ldexp(value, scale)), -scale);
    return fabs(value) > 65504 ? copysign(INFINITY, value) : value;
}

static uint64_t half_bits(double value)
{
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return sign | HALF_INFINITY | (isnan(value) ? 0x200 : 0);
    // The significand's leading one carries into the exponent field.
    int exponent = half_exponent(value);
    return sign | (((uint64_t)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) +
                   (uint64_t)ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
}

Id ir_float(Pool *pool, Id type, double value)
{
    if (ir_kind(pool, type) == TYPE_FLOAT)
        value = (float)value;
    else if (ir_kind(pool, type) == TYPE_HALF)
        value = round_to_half(value);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return intern_scalar(pool, NODE_FLOAT, type, bits);
}

Id ir_make_int(Pool *pool, int64_t value)
{
    bool is_small = value >= 0 && value < IR_SMALL_INTEGER_COUNT;

    Id constant = ir_integer(pool, ir_basic_type(pool, TYPE_INT32), value);
    if (is_small && pool->own_known)
        pool->own_known->integers[value] = constant;
    return constant;
}

Id ir_bool(Pool *pool, bool value)
{
    return ir_integer(pool, ir_basic_type(pool, TYPE_BOOL), value);
}

Id ir_text(Pool *pool, Id string)
{
    return ir_intern(pool, NODE_TEXT, 0, IDS(ir_basic_type(pool, TYPE_STRING), string));
}

Id ir_undefined(Pool *pool, Id type)
{
    return ir_intern(pool, NODE_UNDEFINED, 0, IDS(type));
}

Id ir_zero(Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    if (ir_kind_is_float(kind))
        return ir_float(pool, type, 0);
    if (ir_kind_is_scalar(kind) || kind == TYPE_ENUM)
        return ir_integer(pool, type, 0);
    if (ir_kind_is_opaque(kind))
        return ir_undefined(pool, type);
    Id splat = ir_kind_is_shaped(kind)
                   ? ir_fold(pool, IR_SPLAT, type, IDS(ir_zero(pool, ir_scalar_of(pool, type))))
                   : 0;
    return splat ? splat : ir_intern(pool, NODE_ZERO, 0, IDS(type));
}

double ir_float_value(const Pool *pool, Id constant)
{
    int64_t bits = ir_integer_value(pool, constant);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t ir_constant_bits(const Pool *pool, Id constant)
{
    NodeKind kind = ir_kind(pool, ir_operand(pool, constant, 0));
    if (kind == TYPE_HALF)
        return half_bits(ir_float_value(pool, constant));
    if (kind == TYPE_FLOAT) {
        float single = (float)ir_float_value(pool, constant);
        uint32_t bits;
        memcpy(&bits, &single, sizeof bits);
        return bits;
    }
    return (uint64_t)ir_integer_value(pool, constant) & UINT64_MAX >> (64 - ir_scalar_bits(kind));
}
