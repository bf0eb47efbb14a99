// Prints constants. An array is a table at the top of the file.
#include "base/os.h"
#include "emit/c/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// A longer constant is a table too. The largest is in bytes.
enum { MAX_REPEATED_LENGTH = 256, MAX_CONSTANT_SIZE = 16 << 20 };

static const char *integer_text(Printer *printer, Id constant)
{
    Pool *pool = printer->pool;
    Id type = ir_operand(pool, constant, 0);
    NodeKind kind = ir_kind(pool, type);
    int64_t value = ir_integer_value(pool, constant);
    if (kind == TYPE_BOOL)
        return value ? "true" : "false";
    if (kind == TYPE_UINT32)
        return c_text(printer, "%uu", (uint32_t)value);
    // The least number is not the negation of a literal of its type.
    if (kind == TYPE_INT32 && value == INT32_MIN)
        return "-2147483647 - 1";
    if (ir_kind_is_integer(kind) && ir_scalar_bits(kind) <= 32) {
        const char *digits = c_text(printer, value < 0 ? "-%u" : "%u", (uint32_t)imaxabs(value));
        return kind == TYPE_INT32 ? digits : c_text(printer, "(%t)%s", type, digits);
    }
    if (ir_kind_is_signed(kind) && value != INT64_MIN)
        return string_format(printer->arena, "%" PRId64 "ll", value);
    const char *digits = string_format(printer->arena, "%" PRIu64 "ull", (uint64_t)value);
    return kind == TYPE_UINT64 ? digits : c_text(printer, "(%t)%s", type, digits);
}

// The host program's locale may have put another mark in place of the point.
static const char *decimal_text(Printer *printer, double value, int precision)
{
    char printed[48];
    snprintf(printed, sizeof printed, "%.*g", precision, value);
    size_t whole = strspn(printed, "-0123456789");
    const char *rest = printed + whole + strcspn(printed + whole, "0123456789e");
    bool has_fraction = rest != printed + whole;
    return c_text(printer, has_fraction ? "%s.%s" : "%s.0%s",
                  arena_string(printer->arena, printed, whole), rest);
}

static const char *float_text(Printer *printer, double value, bool is_single)
{
    const char *suffix = is_single ? "f" : "";
    const char *sign = signbit(value) ? "-" : "";
    if (isinf(value))
        return c_text(printer, printer->is_cuda ? "(%s1.0%s / 0.0%s)" : "%s(%s)INFINITY", sign,
                      printer->is_cuda ? suffix : (is_single ? "float" : "double"), suffix);
    if (fabs(value) < 1e6 && value == trunc(value))
        return c_text(printer, "%s%u.0%s", sign, (uint32_t)fabs(value), suffix);
    const char *digits = decimal_text(printer, value, is_single ? 6 : 15);
    const char *end;
    double parsed = os_parse_real(digits, &end);
    if ((is_single ? (float)parsed : parsed) != value)
        digits = decimal_text(printer, value, is_single ? 9 : 17);
    return c_text(printer, "%s%s", digits, suffix);
}

// Its bits may be all that it is for.
static const char *nan_text(Printer *printer, Id constant)
{
    Id type = ir_operand(printer->pool, constant, 0);
    bool is_single = ir_kind(printer->pool, type) == TYPE_FLOAT;
    uint64_t bits = ir_constant_bits(printer->pool, constant);
    uint64_t quiet = (uint64_t)1 << (is_single ? 22 : 51);
    if (printer->is_cuda)
        return string_format(printer->arena, "__builtin_bit_cast(%s, 0x%" PRIX64 "%s)",
                             c_type(printer, type), bits, is_single ? "u" : "ull");
    return string_format(printer->arena, "%s__builtin_nan%s%s(\"0x%" PRIX64 "\")",
                         bits >> (is_single ? 31 : 63) ? "-" : "", bits & quiet ? "" : "s",
                         is_single ? "f" : "", bits & (quiet - 1));
}

static const char *elements_text(Printer *printer, Id constant, bool is_transposed)
{
    Pool *pool = printer->pool;
    Id type = ir_operand(pool, constant, 0);
    NodeKind kind = ir_kind(pool, type);
    Ids elements = ir_arguments(pool, constant);
    Text *buffer = &printer->buffer;
    uint32_t start = buffer->count;
    text_add(buffer, "");
    for (uint32_t i = 0; i < elements.count; i++) {
        if (!c_has_data(printer, ir_operand(pool, elements.items[i], 0)))
            continue;
        if (kind == TYPE_RECORD)
            is_transposed = c_is_field_transposed(printer, ir_record_field(pool, type, i));
        const char *element = c_initializer(printer, elements.items[i], is_transposed);
        if (buffer->count > start)
            text_add(buffer, kind == TYPE_ARRAY && i % 8 == 0 ? ",\n    " : ", ");
        text_add(buffer, element);
    }
    return c_text(printer, kind == TYPE_ARRAY || kind == TYPE_MATRIX ? "{{%s}}" : "{%s}",
                  c_take(printer, start));
}

static Id transposed(Printer *printer, Id matrix)
{
    Pool *pool = printer->pool;
    Id type = c_stored_type(printer, ir_operand(pool, matrix, 0), true);
    Id line_type = ir_element_type(pool, type, 0);
    Ids rows = ir_arguments(pool, matrix);
    Id lines[4];
    uint32_t count = (uint32_t)ir_element_count(pool, type);
    for (uint32_t column = 0; column < count; column++) {
        Id scalars[4];
        for (uint32_t row = 0; row < rows.count; row++)
            scalars[row] = ir_fold(pool, IR_EXTRACT, ir_scalar_of(pool, type),
                                   IDS(rows.items[row], ir_int(pool, column)));
        lines[column] =
            ir_intern_after(pool, NODE_COMPOSITE, 0, line_type, (Ids){scalars, rows.count});
    }
    return ir_intern_after(pool, NODE_COMPOSITE, 0, type, (Ids){lines, count});
}

static bool is_struct(Printer *printer, Id type)
{
    NodeKind kind = ir_kind(printer->pool, type);
    if (kind == TYPE_ATOMIC)
        return is_struct(printer, ir_operand(printer->pool, type, 1));
    return kind == TYPE_HALF || kind == TYPE_RECORD || kind == TYPE_ARRAY ||
           ir_kind_is_shaped(kind) || c_extent(printer, type).size > sizeof(uint64_t);
}

const char *c_initializer(Printer *printer, Id constant, bool is_transposed)
{
    Pool *pool = printer->pool;
    Id type = ir_operand(pool, constant, 0);
    switch (ir_kind(pool, constant)) {
    case NODE_INTEGER:
        return integer_text(printer, constant);
    case NODE_FLOAT:
        if (ir_kind(pool, type) == TYPE_HALF)
            return string_format(printer->arena, "{0x%04X /* %g */}",
                                 (unsigned)ir_constant_bits(pool, constant),
                                 ir_float_value(pool, constant));
        if (isnan(ir_float_value(pool, constant)))
            return nan_text(printer, constant);
        return float_text(printer, ir_float_value(pool, constant),
                          ir_kind(pool, type) == TYPE_FLOAT);
    case NODE_TEXT:
        return c_string_literal(printer, ir_chars(pool, ir_operand(pool, constant, 1)),
                                ir_length(pool, ir_operand(pool, constant, 1)));
    case NODE_COMPOSITE:
        if (!c_has_data(printer, type))
            break;
        if (c_extent(printer, type).size > MAX_CONSTANT_SIZE)
            ir_fatal(pool, printer->location, E_LIMIT, "a constant is larger than %d MiB",
                     MAX_CONSTANT_SIZE >> 20);
        if (is_transposed && ir_kind(pool, type) == TYPE_MATRIX)
            return elements_text(printer, transposed(printer, constant), false);
        return elements_text(printer, constant, is_transposed);
    case NODE_ZERO:
    case NODE_UNDEFINED:
        break;
    default:
        c_unsupported(printer, c_text(printer, "the constant '%s'", ir_describe(pool, constant)));
    }
    if (!is_struct(printer, type))
        return c_text(printer, "(%t)0", type);
    return printer->is_cpp ? "{}" : "{0}";
}

static const char *constant_text(Printer *printer, Id constant)
{
    Pool *pool = printer->pool;
    Id type = ir_operand(pool, constant, 0);
    const char *text = c_initializer(printer, constant, false);
    if (ir_kind(pool, constant) == NODE_COMPOSITE &&
        (ir_kind(pool, type) == TYPE_ARRAY || strlen(text) > MAX_REPEATED_LENGTH)) {
        const char *name = c_unique_name(printer, "table");
        c_add(printer, &printer->globals, "static %sconst %t %s = %s;\n",
              printer->is_cuda ? "__device__ " : "", type, name, text);
        return name;
    }
    return text[0] == '{' ? c_text(printer, printer->is_cpp ? "%t%s" : "(%t)%s", type, text) : text;
}

CValue c_constant(Printer *printer, Id constant)
{
    Pool *pool = printer->pool;
    Id type = ir_operand(pool, constant, 0);
    if (ir_kind(pool, type) == TYPE_ADDRESS)
        return c_dereference(printer, ir_pointee(pool, type),
                             c_expression(printer, 0, "(%t)0", type));
    const char *text = c_find_name(printer, constant);
    text = text ? text : c_remember_name(printer, constant, constant_text(printer, constant));
    CValue value = c_name_value(type, text);
    value.constant = constant;
    value.is_postfix = text[0] != '-' && (text[0] != '(' || string_ends_with(text, "}"));
    return value;
}

CValue c_integer(Printer *printer, NodeKind kind, int64_t value)
{
    return c_constant(printer, ir_integer(printer->pool, c_basic_type(printer, kind), value));
}
