// Prints `printf`. Each conversion is written again for the value that it gets, so that no format
// can make C's function read or write anything else.
#include "emit/c/printer.h"

#include <string.h>

typedef struct Formatter {
    Printer *printer;
    Text format, arguments;
} Formatter;

static _Noreturn void refuse(const Formatter *formatter, const char *why)
{
    ir_fatal(formatter->printer->pool, formatter->printer->location, E_TYPE_MISMATCH,
             "the format of this 'printf' %s", why);
}

// `start` is the `%` with its flags, width and precision.
static void add_value(Formatter *formatter, Bytes start, char conversion, CValue value)
{
    Printer *printer = formatter->printer;
    Pool *pool = printer->pool;
    NodeKind kind = ir_kind(pool, value.type);
    if (ir_kind_is_shaped(kind)) {
        value = c_stable(printer, value);
        for (uint32_t i = 0; i < ir_element_count(pool, value.type); i++) {
            text_add(&formatter->format, i ? ", " : "");
            add_value(formatter, start, conversion, c_element(printer, value, i));
        }
        return;
    }
    if (conversion == 's' ? kind != TYPE_STRING : !ir_kind_is_scalar(kind) && kind != TYPE_POINTER)
        refuse(formatter, "does not suit its values");
    if (kind == TYPE_POINTER)
        value = c_bit_cast(printer, c_basic_type(printer, TYPE_UINT64), value);
    text_append(&formatter->format, start.data, start.size);
    if (strchr("aAeEfFgG", conversion)) {
        value = c_convert(printer, c_basic_type(printer, TYPE_DOUBLE), value);
    } else if (conversion != 's') {
        bool is_wide = conversion != 'c' && ir_scalar_bits(kind) == 64;
        NodeKind wanted = (strchr("dic", conversion) ? TYPE_INT32 : TYPE_UINT32) + is_wide;
        value = c_convert(printer, c_basic_type(printer, wanted), value);
        text_add(&formatter->format, is_wide ? "ll" : "");
    }
    text_add_char(&formatter->format, (char)(conversion == 'p' ? 'x' : conversion));
    c_add(printer, &formatter->arguments, ", %v", value);
}

void c_printf(Printer *printer, const CInstruction *instruction)
{
    static const char digits[] = "0123456789";
    Pool *pool = printer->pool;
    Formatter formatter = {printer, {.arena = printer->arena}, {.arena = printer->arena}};
    Id format = c_operand(printer, instruction, 1).constant;
    if (ir_kind(pool, format) != NODE_TEXT)
        refuse(&formatter, "must be known when linking");
    uint32_t next = 2;
    for (const char *at = ir_chars(pool, ir_operand(pool, format, 1)); *at; at++) {
        if (*at != '%' || at[1] == '%') {
            text_append(&formatter.format, at, 1 + (*at == '%'));
            at += *at == '%';
            continue;
        }
        Bytes start = {at, 1 + strspn(at + 1, "-+ #0")};
        start.size += strspn(at + start.size, digits);
        if (at[start.size] == '.')
            start.size += 1 + strspn(at + start.size + 1, digits);
        // The sizes, and Vulkan's `v3`, say only what the value's type does.
        at += start.size;
        at += strspn(at, "v234hljzt");
        if (!*at || !strchr("diuoxXcpsaAeEfFgG", *at))
            refuse(&formatter, "has an unknown conversion");
        if (next == instruction->operands.count)
            refuse(&formatter, "needs more values");
        add_value(&formatter, start, *at, c_operand(printer, instruction, next++));
    }
    printer->uses_printf = true;
    c_line(printer, "printf(%s%s);",
           c_string_literal(printer, text_string(&formatter.format), formatter.format.count),
           text_string(&formatter.arguments));
}
