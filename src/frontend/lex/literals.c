// Reads the values and types of number, string and character literals.
#include "frontend/lex/lexer.h"

#include "base/os.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static unsigned digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    character |= 32;
    return character >= 'a' && character <= 'f' ? (unsigned)(character - 'a' + 10) : 16;
}

static void report_suffix(Pool *pool, Token token)
{
    ir_error(pool, token.location, E_BAD_LITERAL, "'%s' is not a valid number",
             ir_chars(pool, token.text));
}

static NumberLiteral read_real(Pool *pool, Token token)
{
    NumberLiteral number = {.type = TYPE_FLOAT};
    const char *suffix;
    number.real = os_parse_real(ir_chars(pool, token.text), &suffix);
    if (strncmp(suffix, "#INF", 4) == 0) {
        number.real = INFINITY;
        suffix += 4;
    }
    if (!strcasecmp(suffix, "h") || !strcasecmp(suffix, "hf") || !strcasecmp(suffix, "fh"))
        number.type = TYPE_HALF;
    else if (!strcasecmp(suffix, "l") || !strcasecmp(suffix, "lf") || !strcasecmp(suffix, "fl"))
        number.type = TYPE_DOUBLE;
    else if (*suffix && strcasecmp(suffix, "f") != 0)
        report_suffix(pool, token);
    return number;
}

// The first type that holds the value, among those that the suffix allows.
static NodeKind integer_type(Pool *pool, Token token, uint64_t value, const char *suffix,
                             bool is_decimal)
{
    unsigned longs = 0;
    bool is_unsigned = false;
    bool is_pointer_sized = false;
    for (; *suffix; suffix++) {
        char letter = (char)(*suffix | 32);
        if (letter == 'u' && !is_unsigned) {
            is_unsigned = true;
        } else if (letter == 'l' && longs < 2) {
            longs++;
        } else if (letter == 'z' && !is_pointer_sized) {
            is_pointer_sized = true;
        } else {
            report_suffix(pool, token);
            break;
        }
    }
    if (is_pointer_sized)
        return is_unsigned || value > INT64_MAX ? TYPE_UINTPTR : TYPE_INTPTR;
    if (longs < 2 && !is_unsigned && value <= INT32_MAX)
        return TYPE_INT32;
    if (longs < 2 && (is_unsigned || !is_decimal) && value <= UINT32_MAX)
        return TYPE_UINT32;
    return is_unsigned || value > INT64_MAX ? TYPE_UINT64 : TYPE_INT64;
}

NumberLiteral literal_number(Pool *pool, Token token)
{
    const char *at = ir_chars(pool, token.text);
    unsigned base = 10;
    if (at[0] == '0' && ((at[1] | 32) == 'x' || (at[1] | 32) == 'b')) {
        base = (at[1] | 32) == 'x' ? 16 : 2;
        at += 2;
    }
    if (strpbrk(at, base == 16 ? ".pP" : ".eEfFhH"))
        return read_real(pool, token);
    if (base == 10 && at[0] == '0' && at[1] >= '0' && at[1] <= '9')
        base = 8;
    NumberLiteral number = {0};
    bool overflows = false;
    for (; digit_value(*at) < base; at++) {
        overflows |= __builtin_mul_overflow(number.integer, base, &number.integer);
        overflows |= __builtin_add_overflow(number.integer, digit_value(*at), &number.integer);
    }
    if (overflows)
        ir_error(pool, token.location, E_BAD_LITERAL, "this number does not fit in 64 bits");
    number.type = integer_type(pool, token, number.integer, at, base == 10);
    return number;
}

static const char *add_escape(const char *at, Text *characters)
{
    static const char letters[] = "abfnrtv";
    const char *letter = strchr(letters, *at);
    unsigned base = *at == 'x' ? 16 : 8;
    if (*at != 'x' && digit_value(*at) >= 8) {
        text_add_char(characters, (char)(letter ? "\a\b\f\n\r\t\v"[letter - letters] : *at));
        return at + 1;
    }
    unsigned value = 0;
    at += base == 16;
    for (int count = 0; digit_value(*at) < base && (base == 16 || count < 3); count++)
        value = value * base + digit_value(*at++);
    text_add_char(characters, (char)value);
    return at;
}

void literal_add_characters(Pool *pool, Token token, Text *characters)
{
    const char *at = ir_chars(pool, token.text);
    const char *end = at + ir_length(pool, token.text) - 1;
    if (*at == 'R') {
        size_t opening = strcspn(at, "(") + 1;
        text_append(characters, at + opening, (size_t)(end - at) - opening - (opening - 2));
        return;
    }
    for (at++; at < end;) {
        if (*at == '\\')
            at = add_escape(at + 1, characters);
        else
            text_add_char(characters, *at++);
    }
}
