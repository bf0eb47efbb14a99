// Maps the arithmetic opcodes to C. None of this is undefined for any operands: integers wrap, a
// shift takes the low bits of its count, and a division by zero gives all ones.
#include "emit/c/printer.h"

static const char *code_for_any(IrOp op)
{
    switch (op) {
    case IR_EQUAL:
        return "$0 == $1";
    case IR_NOT_EQUAL:
        return "$0 != $1";
    case IR_LESS:
        return "$0 < $1";
    case IR_LESS_EQUAL:
        return "$0 <= $1";
    case IR_GREATER:
        return "$0 > $1";
    case IR_GREATER_EQUAL:
        return "$0 >= $1";
    case IR_ADD:
        return "$0 + $1";
    case IR_SUBTRACT:
        return "$0 - $1";
    case IR_MULTIPLY:
        return "$0 * $1";
    case IR_DIVIDE:
        return "$0 / $1";
    case IR_REMAINDER:
        return "$0 % $1";
    case IR_NEGATE:
        return "-$0";
    case IR_AND:
        return "$0 & $1";
    case IR_OR:
        return "$0 | $1";
    case IR_XOR:
        return "$0 ^ $1";
    case IR_NOT:
        return "~$0";
    case IR_SHIFT_LEFT:
        return "$0 << $1";
    case IR_SHIFT_RIGHT:
        return "$0 >> $1";
    default:
        return NULL;
    }
}

static const char *code_for_bools(IrOp op)
{
    switch (op) {
    case IR_ADD:
    case IR_OR:
    case IR_MAX:
        return "$0 || $1";
    case IR_MULTIPLY:
    case IR_AND:
    case IR_MIN:
        return "$0 && $1";
    case IR_SUBTRACT:
    case IR_XOR:
        return "$0 != $1";
    case IR_NOT:
        return "!$0";
    default:
        return ir_op_is_comparison(op) ? code_for_any(op) : NULL;
    }
}

static const char *code_for_floats(IrOp op, bool is_cuda)
{
    switch (op) {
    case IR_REMAINDER:
        return "fmod$f($0, $1)";
    case IR_MIN:
    case IR_MAX:
        return "f$N$f($0, $1)";
    case IR_ABS:
        return "fabs$f($0)";
    case IR_POW:
    case IR_ATAN2:
        return "$N$f($0, $1)";
    case IR_FMA:
        return "fma$f($0, $1, $2)";
    case IR_CLAMP:
        return "fmin$f(fmax$f($0, $1), $2)";
    case IR_SATURATE:
        return "fmin$f(fmax$f($0, 0.0$f), 1.0$f)";
    case IR_LERP:
        return "\nreturn a * (1 - c) + b * c;";
    case IR_STEP:
        return "\nreturn b < a ? 0 : 1;";
    case IR_SMOOTHSTEP:
        return "\n$T t = fmin$f(fmax$f((c - a) / (b - a), 0.0$f), 1.0$f);"
               "\nreturn t * t * (3 - 2 * t);";
    case IR_FRAC:
        return "\nreturn a - floor$f(a);";
    case IR_IS_NAN:
        return "\nreturn a != a;";
    case IR_IS_INFINITE:
        return "\nreturn a == a && a - a != 0;";
    case IR_ROUND:
        return "rint$f($0)";
    case IR_RSQRT:
        return is_cuda ? "rsqrt$f($0)" : "1 / sqrt$f($0)";
    default:
        if (op >= IR_FLOOR && op <= IR_TANH)
            return "$N$f($0)";
        return op <= IR_NEGATE || ir_op_is_comparison(op) ? code_for_any(op) : NULL;
    }
}

// The device has these for halves. Computing them in floats gives the same values.
static const char *code_for_cuda_halves(IrOp op)
{
#define OF_TWO(instruction) \
    "\nasm(\"" instruction ".f16 %0, %1, %2;\" : \"=h\"(a.bits) : \"h\"(a.bits), \"h\"(b.bits));" \
    "\nreturn a;"
    switch (op) {
    case IR_ADD:
        return OF_TWO("add.rn");
    case IR_SUBTRACT:
        return OF_TWO("sub.rn");
    case IR_MULTIPLY:
        return OF_TWO("mul.rn");
    default:
        return NULL;
    }
}

// Whether the right operand is a constant for which C's own operator is defined.
static bool is_safe_constant(const Pool *pool, IrOp op, CValues operands)
{
    Id right = operands.count > 1 ? operands.items[1].constant : 0;
    if (!ir_is_integer(pool, right))
        return false;
    int64_t value = ir_integer_value(pool, right);
    return op == IR_DIVIDE || op == IR_REMAINDER
               ? value > 0
               : value >= 0 && value < ir_scalar_bits(ir_kind(pool, operands.items[0].type));
}

static const char *code_for_integers(Printer *printer, IrOp op, NodeKind kind, CValues operands)
{
    bool is_signed = ir_kind_is_signed(kind);
    bool is_wide = ir_scalar_bits(kind) >= 32; // C computes in the type itself
    bool wraps = is_wide && !is_signed;
    bool is_safe = is_wide && is_safe_constant(printer->pool, op, operands);
    switch (op) {
    case IR_ADD:
        return wraps ? NULL : "\nreturn ($T)(($U)a + ($U)b);";
    case IR_SUBTRACT:
        return wraps ? NULL : "\nreturn ($T)(($U)a - ($U)b);";
    case IR_MULTIPLY:
        return wraps ? NULL : "\nreturn ($T)(($U)a * ($U)b);";
    case IR_NEGATE:
        return wraps ? NULL : "\nreturn ($T)-($U)a;";
    case IR_DIVIDE:
        if (is_safe)
            return NULL;
        return is_signed ? "\nreturn ($T)(b == 0 ? -1 : b == -1 ? ($T)-($U)a : a / b);"
                         : "\nreturn ($T)(b ? a / b : ($T)-1);";
    case IR_REMAINDER:
        if (is_safe)
            return NULL;
        return is_signed ? "\nreturn ($T)(b == 0 ? -1 : b == -1 ? 0 : a % b);"
                         : "\nreturn ($T)(b ? a % b : ($T)-1);";
    case IR_SHIFT_LEFT:
        return is_safe && wraps ? NULL : "\nreturn ($T)(($U)a << (b & ($B - 1)));";
    case IR_SHIFT_RIGHT:
        return is_safe ? NULL : "\nreturn ($T)(a >> (b & ($B - 1)));";
    case IR_MIN:
        return "\nreturn a < b ? a : b;";
    case IR_MAX:
        return "\nreturn a > b ? a : b;";
    case IR_ABS:
        return is_signed ? "\nreturn a < 0 ? ($T)-($U)a : a;" : "\nreturn ($T)-a < a ? ($T)-a : a;";
    default:
        return !is_wide && op >= IR_AND && op <= IR_NOT
                   ? c_text(printer, "($T)(%s)", code_for_any(op))
                   : NULL;
    }
}

static COperation operation_for(Printer *printer, IrOp op, CValues operands)
{
    NodeKind kind = ir_scalar_kind(printer->pool, operands.items[0].type);
    COperation operation = {ir_op_name(op)};
    if (kind == TYPE_HALF && printer->is_cuda)
        operation.code = code_for_cuda_halves(op);
    operation.takes_halves = operation.code;
    if (kind == TYPE_BOOL) {
        operation.code = code_for_bools(op);
    } else if (ir_kind_is_integer(kind)) {
        operation.code = code_for_integers(printer, op, kind, operands);
        operation.code = operation.code ? operation.code : code_for_any(op);
    } else if (ir_kind_is_float(kind) && !operation.code) {
        operation.code = code_for_floats(op, printer->is_cuda);
    } else if (kind == TYPE_POINTER && ir_op_is_comparison(op)) {
        operation.code = code_for_any(op);
    }
    if (!operation.code)
        c_unsupported(printer, c_text(printer, "'%s' of '%s'", ir_op_name(op),
                                      ir_describe(printer->pool, operands.items[0].type)));
    return operation;
}

CValue c_arithmetic(Printer *printer, IrOp op, Id result, CValues operands)
{
    return c_apply(printer, operation_for(printer, op, operands), result, operands);
}

const char *c_combiner(Printer *printer, IrOp op, Id type)
{
    CValue any = {.type = type};
    return c_helper(printer, operation_for(printer, op, CVALUES(any, any)), type, IDS(type, type));
}

static const char *code_to_widen_half(const Printer *printer)
{
    if (printer->is_cuda)
        return "\nfloat value;"
               "\nasm(\"cvt.f32.f16 %0, %1;\" : \"=f\"(value) : \"h\"(a.bits));"
               "\nreturn value;";
    return "\nunsigned size = a.bits & 0x7FFFu, bits = (size << 13) + 0x38000000u;"
           "\nfloat value;"
           "\nif (size >= 0x7C00u) bits |= 0x7F800000u;"
           "\nmemcpy(&value, &bits, sizeof value);"
           "\nif (size < 0x400u) value = (float)size / 16777216.0f;"
           "\nreturn a.bits >> 15 ? -value : value;";
}

static const char *code_to_narrow_float(const Printer *printer)
{
    if (printer->is_cuda)
        return "\n$R value;"
               "\nasm(\"cvt.rn.f16.f32 %0, %1;\" : \"=h\"(value.bits) : \"f\"(a));"
               "\nreturn value;";
    return "\nunsigned bits;"
           "\nmemcpy(&bits, &a, sizeof bits);"
           "\nunsigned size = bits & 0x7FFFFFFFu;"
           "\nif (size > 0x7F800000u) size = 0x7E00u;"
           "\nelse if (size >= 0x477FF000u) size = 0x7C00u;"
           "\nelse if (size < 0x38800000u) size = (unsigned)rintf(fabsf(a) * 16777216.0f);"
           "\nelse size = (size - 0x37FFF001u + (size >> 13 & 1)) >> 13;"
           "\n$R value = {(unsigned short)((bits >> 16 & 0x8000u) | size)};"
           "\nreturn value;";
}

// Out of range, a device gives the nearest integer that the type has.
static const char *code_to_truncate(Printer *printer, NodeKind kind)
{
    unsigned bits = ir_scalar_bits(kind);
    bool is_signed = ir_kind_is_signed(kind);
    uint64_t most = UINT64_MAX >> (64 - bits + is_signed);
    CValue high = c_integer(printer, kind, (int64_t)most);
    CValue low = c_integer(printer, kind, is_signed ? (int64_t)~most : 0);
    return c_text(printer, "\nreturn a >= ($T)%p ? %p : a > ($T)%p ? ($R)a : a == a ? %p : 0;",
                  high, high, low, low);
}

CValue c_convert(Printer *printer, Id type, CValue value)
{
    Pool *pool = printer->pool;
    if (value.type == type)
        return value;
    NodeKind from = ir_scalar_kind(pool, value.type);
    NodeKind to = ir_scalar_kind(pool, type);
    Id singles = ir_with_scalar(pool, type, c_basic_type(printer, TYPE_FLOAT));
    if ((from == TYPE_HALF || to == TYPE_HALF) && from != TYPE_FLOAT && to != TYPE_FLOAT)
        return c_convert(printer, type, c_convert(printer, singles, value));
    COperation operation = {
        c_text(printer, "%s_from", c_type_label(printer, ir_scalar_of(pool, type))),
        to == TYPE_BOOL ? "$0 != 0" : "($R)$0", .takes_halves = true};
    if (from == TYPE_HALF)
        operation.code = code_to_widen_half(printer);
    else if (to == TYPE_HALF)
        operation.code = code_to_narrow_float(printer);
    else if (ir_kind_is_float(from) && ir_kind_is_integer(to) && !printer->is_cuda)
        operation.code = code_to_truncate(printer, to);
    return c_apply(printer, operation, type, CVALUES(value));
}

CValue c_bit_cast(Printer *printer, Id type, CValue value)
{
    Pool *pool = printer->pool;
    NodeKind from = ir_kind(pool, value.type);
    NodeKind to = ir_kind(pool, type);
    if (value.type == type)
        return value;
    COperation operation = {c_text(printer, "as_%s", c_type_label(printer, type)), "($R)$0",
                            .is_whole = true};
    // One of the two may end in padding.
    if ((from != TYPE_POINTER && !ir_kind_is_integer(from)) ||
        (to != TYPE_POINTER && !ir_kind_is_integer(to)))
        operation.code = c_extent(printer, type).size <= c_extent(printer, value.type).size
                             ? "\n$R value;\nmemcpy(&value, &a, sizeof value);\nreturn value;"
                             : "\n$R value;\nmemcpy(&value, &a, sizeof a);\nreturn value;";
    return c_apply(printer, operation, type, CVALUES(value));
}
