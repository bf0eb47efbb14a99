// Puts text together.
#include "emit/c/printer.h"

#include <string.h>

// Deeper lines are not indented further, so that the text grows no faster than the code.
enum { MAX_INDENTATION = 16, INDENT = 4 };

static void add_number(Text *text, uint32_t number)
{
    char digits[10];
    char *first = digits + sizeof digits;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_append(text, first, (size_t)(digits + sizeof digits - first));
}

static void add_value(Text *text, CValue value, bool is_operand)
{
    bool has_parentheses = is_operand && !value.is_postfix;
    if (has_parentheses)
        text_add_char(text, '(');
    text_add(text, value.text);
    if (has_parentheses)
        text_add_char(text, ')');
}

static void add_list(Printer *printer, Text *text, const char *format, va_list arguments)
{
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        text_append(text, format, (size_t)(mark - format));
        switch (mark[1]) {
        case 's':
            text_add(text, va_arg(arguments, const char *));
            break;
        case 'u':
            add_number(text, va_arg(arguments, uint32_t));
            break;
        case 't':
            text_add(text, c_type(printer, va_arg(arguments, Id)));
            break;
        case '%':
            text_add_char(text, '%');
            break;
        default:
            add_value(text, va_arg(arguments, CValue), mark[1] == 'p');
        }
    }
    text_add(text, format);
}

#define ADD_ARGUMENTS(printer, text, format) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        add_list(printer, text, format, arguments); \
        va_end(arguments); \
    } while (0)

const char *c_take(Printer *printer, uint32_t start)
{
    Text *buffer = &printer->buffer;
    const char *text = arena_string(printer->arena, buffer->items + start, buffer->count - start);
    buffer->count = start;
    return text;
}

void c_add(Printer *printer, Text *text, const char *format, ...)
{
    ADD_ARGUMENTS(printer, text, format);
}

const char *c_text(Printer *printer, const char *format, ...)
{
    uint32_t start = printer->buffer.count;
    ADD_ARGUMENTS(printer, &printer->buffer, format);
    return c_take(printer, start);
}

CValue c_expression(Printer *printer, Id type, const char *format, ...)
{
    uint32_t start = printer->buffer.count;
    ADD_ARGUMENTS(printer, &printer->buffer, format);
    return (CValue){.text = c_take(printer, start), .type = type};
}

CValue c_postfix(Printer *printer, Id type, const char *format, ...)
{
    uint32_t start = printer->buffer.count;
    ADD_ARGUMENTS(printer, &printer->buffer, format);
    return (CValue){.text = c_take(printer, start), .type = type, .is_postfix = true};
}

void c_line(Printer *printer, const char *format, ...)
{
    CCode *code = &printer->code;
    code->depth -= format[0] == '}';
    uint32_t width = INDENT * (code->depth < MAX_INDENTATION ? code->depth : MAX_INDENTATION);
    VEC_RESERVE(printer->arena, &code->text, width + 1);
    memset(code->text.items + code->text.count, ' ', width);
    code->text.count += width;
    ADD_ARGUMENTS(printer, &code->text, format);
    text_add_char(&code->text, '\n');
    code->depth += format[strlen(format) - 1] == '{';
}

const char *c_list(Printer *printer, CValues values)
{
    uint32_t start = printer->buffer.count;
    text_add(&printer->buffer, "");
    for (uint32_t i = 0; i < values.count; i++)
        c_add(printer, &printer->buffer, i ? ", %v" : "%v", c_as_operand(printer, values.items[i]));
    return c_take(printer, start);
}

// A `?` is escaped because of trigraphs.
const char *c_string_literal(Printer *printer, const char *chars, uint32_t length)
{
    Text *buffer = &printer->buffer;
    uint32_t start = buffer->count;
    text_add_char(buffer, '"');
    for (uint32_t i = 0; i < length; i++) {
        unsigned char character = (unsigned char)chars[i];
        if (character == '\n')
            text_add(buffer, "\\n");
        else if (character < ' ' || character > '~')
            c_add(printer, buffer, "\\%u%u%u", character >> 6, character >> 3 & 7, character & 7);
        else if (character == '"' || character == '\\' || character == '?')
            text_append(buffer, (char[]){'\\', (char)character}, 2);
        else
            text_add_char(buffer, (char)character);
    }
    text_add_char(buffer, '"');
    return c_take(printer, start);
}

void c_unsupported(Printer *printer, const char *what)
{
    ir_fatal(printer->pool, printer->location, E_UNSUPPORTED, "%s is not implemented for %s", what,
             printer->is_cuda ? "CUDA" : "the CPU");
}
