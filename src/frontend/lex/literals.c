// Reads the values and types of number, string and character literals.
#include "frontend/lex/lexer.h"

#include "base/os.h"

#include <fenv.h>
#include <float.h>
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

static double parse_rounding(const char *digits, int direction)
{
    const char *end;
    int usual = fegetround();
    fesetround(direction);
    double value = os_parse_real(digits, &end);
    fesetround(usual);
    return value;
}

// A double that the narrower type rounds as it would the digits. Hexadecimal ones are cut off.
static double before_narrowing(const char *digits, double nearest, NodeKind type)
{
    bool is_hexadecimal = digits[0] == '0' && (digits[1] | 32) == 'x';
    if (!isfinite(nearest) ||
        (!is_hexadecimal && (type == TYPE_DOUBLE || strlen(digits) < DBL_DIG)))
        return nearest;
    double below = parse_rounding(digits, FE_DOWNWARD);
    if (is_hexadecimal) {
        enum { HALF_MANT_DIG = 11 };
        int precision =
            type == TYPE_HALF ? HALF_MANT_DIG : (type == TYPE_FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG);
        int exponent;
        double fraction = frexp(below, &exponent);
        return ldexp(trunc(ldexp(fraction, precision)), exponent - precision);
    }
    uint64_t bits;
    memcpy(&bits, &below, sizeof bits);
    return bits & 1 ? below : parse_rounding(digits, FE_UPWARD);
}

// Digits with a dot and perhaps an `f`, few enough that they and the power of ten are exact, so
// that one division rounds as strtod does.
static bool read_short_real(const char *at, double *value)
{
    uint64_t digits = 0;
    uint64_t scale = 1;
    bool has_dot = false;
    for (const char *start = at; at - start < DBL_DIG - 1; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = digits * 10 + (uint64_t)(*at - '0');
            scale *= has_dot ? 10 : 1;
        } else if (*at == '.' && !has_dot) {
            has_dot = true;
        } else {
            *value = (double)(int64_t)digits / (double)(int64_t)scale;
            return has_dot && !at[(*at | 32) == 'f'];
        }
    }
    return false;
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
    number.real = before_narrowing(ir_chars(pool, token.text), number.real, number.type);
    double rounded =
        ir_float_value(pool, ir_float(pool, ir_basic_type(pool, number.type), number.real));
    if (isinf(rounded) && !strchr(ir_chars(pool, token.text), '#'))
        ir_warning(pool, token.location, W_LITERAL_TOO_LARGE,
                   "this number is too large for its type");
    else if (rounded == 0 && number.real != 0)
        ir_warning(pool, token.location, W_LITERAL_TOO_SMALL,
                   "this number is so small that it becomes 0");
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
        bool has_size = longs || is_pointer_sized;
        if (letter == 'u' && !is_unsigned) {
            is_unsigned = true;
        } else if (letter == 'l' && !has_size) {
            longs = 1 + (suffix[1] == *suffix);
            suffix += longs - 1;
        } else if (letter == 'z' && !has_size) {
            is_pointer_sized = true;
        } else {
            report_suffix(pool, token);
            break;
        }
    }
    if (is_pointer_sized)
        return is_unsigned || (is_decimal && value > INT64_MAX) ? TYPE_UINTPTR : TYPE_INTPTR;
    if (longs < 2 && !is_unsigned && value <= INT32_MAX)
        return TYPE_INT32;
    if (longs < 2 && (is_unsigned || !is_decimal) && value <= UINT32_MAX)
        return TYPE_UINT32;
    return is_unsigned || value > INT64_MAX ? TYPE_UINT64 : TYPE_INT64;
}

static NumberLiteral read_number(Pool *pool, Token token)
{
    const char *at = ir_chars(pool, token.text);
    NumberLiteral number = {.type = TYPE_FLOAT};
    if (read_short_real(at, &number.real))
        return number;
    unsigned base = 10;
    if (at[0] == '0' && ((at[1] | 32) == 'x' || (at[1] | 32) == 'b')) {
        base = (at[1] | 32) == 'x' ? 16 : 2;
        at += 2;
    }
    if (strpbrk(at, base == 16 ? ".pP#" : ".eEfFhH#"))
        return read_real(pool, token);
    if (base == 10 && at[0] == '0' && at[1] >= '0' && at[1] <= '9') {
        ir_warning(pool, token.location, W_OCTAL_LITERAL, "a leading 0 makes this number octal");
        base = 8;
    }
    number.real = 0;
    bool overflows = false;
    for (; digit_value(*at) < base; at += 1 + (at[1] == '_')) {
        overflows |= __builtin_mul_overflow(number.integer, base, &number.integer);
        overflows |= __builtin_add_overflow(number.integer, digit_value(*at), &number.integer);
    }
    if (overflows)
        ir_error(pool, token.location, E_BAD_LITERAL, "this number does not fit in 64 bits");
    number.type = integer_type(pool, token, number.integer, at, base == 10);
    return number;
}

NumberLiteral literal_number(Pool *pool, Token token)
{
    enum { DIGITS_OF_ANY_INT = 9 };
    const char *at = ir_chars(pool, token.text);
    uint64_t value = 0;
    size_t length = 0;
    for (; length < DIGITS_OF_ANY_INT && at[length] >= '0' && at[length] <= '9'; length++)
        value = value * 10 + (uint64_t)(at[length] - '0');
    if (at[length] || (at[0] == '0' && length > 1))
        return read_number(pool, token);
    return (NumberLiteral){TYPE_INT32, value, 0};
}

Id literal_lowest(Pool *pool, Token token)
{
    static const struct {
        const char *spelling;
        NodeKind type;
    } lowest[] = {{"2147483648", TYPE_INT32},
                  {"2147483648l", TYPE_INT32},
                  {"9223372036854775808", TYPE_INT64},
                  {"9223372036854775808l", TYPE_INT64},
                  {"9223372036854775808ll", TYPE_INT64},
                  {"9223372036854775808z", TYPE_INTPTR}};
    for (size_t i = 0;
         token.kind == TOKEN_NUMBER && ir_length(pool, token.text) >= strlen(lowest[0].spelling) &&
         i < COUNT_OF(lowest);
         i++) {
        if (strcasecmp(lowest[i].spelling, ir_chars(pool, token.text)) == 0)
            return ir_integer(pool, ir_basic_type(pool, lowest[i].type),
                              lowest[i].type == TYPE_INT32 ? INT32_MIN : INT64_MIN);
    }
    return 0;
}

enum { MAX_CODE_POINT = 0x10FFFF };

typedef struct Escaped {
    uint32_t value;
    bool is_code_point, is_malformed;
} Escaped;

// `*cursor` is after the backslash, and moves past the escape.
static Escaped read_escape(const char **cursor)
{
    static const char letters[] = "abfnrtv";
    const char *at = *cursor;
    char kind = *at;
    Escaped escaped = {.is_code_point = kind == 'u' || kind == 'U'};
    bool is_hexadecimal = escaped.is_code_point || kind == 'x';
    if (!is_hexadecimal && digit_value(kind) >= 8) {
        const char *letter = memchr(letters, kind, sizeof letters - 1);
        escaped.value = (unsigned char)(letter ? "\a\b\f\n\r\t\v"[letter - letters] : kind);
        *cursor = at + 1;
        return escaped;
    }
    unsigned base = is_hexadecimal ? 16 : 8;
    bool has_braces = is_hexadecimal && *++at == '{';
    at += has_braces;
    unsigned wanted = escaped.is_code_point && !has_braces ? (kind == 'u' ? 4 : 8) : 0;
    unsigned most = is_hexadecimal ? wanted : 3;
    unsigned count = 0;
    for (; digit_value(*at) < base && (!most || count < most); count++, at++) {
        escaped.is_malformed |= escaped.value > UINT32_MAX / base;
        escaped.value = escaped.value * base + digit_value(*at);
    }
    escaped.is_malformed |= !count || count < wanted || (has_braces && *at != '}');
    *cursor = at + (has_braces && *at == '}');
    return escaped;
}

static void add_code_point(Text *characters, uint32_t value)
{
    int trailing = (value >= 0x80) + (value >= 0x800) + (value >= 0x10000);
    text_add_char(characters, (char)((trailing ? 0xFF80 >> trailing : 0) | value >> 6 * trailing));
    while (trailing--)
        text_add_char(characters, (char)(0x80 | (value >> 6 * trailing & 0x3F)));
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
        if (*at++ != '\\') {
            text_add_char(characters, at[-1]);
            continue;
        }
        Escaped escaped = read_escape(&at);
        if (escaped.is_malformed ||
            escaped.value > (escaped.is_code_point ? MAX_CODE_POINT : UINT8_MAX))
            ir_error(pool, token.location, E_BAD_LITERAL, "this string has an invalid escape");
        else if (escaped.is_code_point)
            add_code_point(characters, escaped.value);
        else
            text_add_char(characters, (char)escaped.value);
    }
}

uint32_t literal_character(Pool *pool, Token token)
{
    const char *at = ir_chars(pool, token.text) + 1;
    const char *end = at + ir_length(pool, token.text) - 2;
    Escaped character = {.value = (unsigned char)*at++};
    if (character.value == '\\') {
        character = read_escape(&at);
    } else if (character.value >= 0xC0) {
        character.value &= 0x3Fu >> (end - at < 3 ? end - at : 3);
        while ((*at & 0xC0) == 0x80)
            character.value = character.value << 6 | (*at++ & 0x3F);
    }
    if (character.is_malformed || at != end)
        ir_error(pool, token.location, E_BAD_LITERAL,
                 "a character literal holds exactly one character");
    return character.value;
}
