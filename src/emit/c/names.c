// Chooses identifiers, such that no name of the user's can mean something else to C.
#include "base/hash.h"
#include "emit/c/printer.h"

#include <string.h>

enum { MAX_STEM_LENGTH = 64 };

const char *c_find_name(const Printer *printer, uint64_t key)
{
    uint32_t number = map_get(&printer->named, key);
    return number ? printer->names.items[number - 1] : NULL;
}

const char *c_remember_name(Printer *printer, uint64_t key, const char *name)
{
    VEC_PUSH(printer->arena, &printer->names, name);
    map_put(printer->arena, &printer->named, key, printer->names.count);
    return name;
}

static uint64_t key_of(Id scope, const char *name)
{
    return hash_combine(scope, hash_of_string(name));
}

static const char *take_name(Printer *printer, Id scope, const char *stem, const char *end)
{
    const char *name = c_text(printer, "%s%s", stem, end);
    uint64_t first = key_of(scope, name);
    uint32_t number = map_get(&printer->taken, first);
    while (map_get(&printer->taken, key_of(scope, name)))
        name = c_text(printer, "%s_%u%s", stem, ++number, end);
    map_put(printer->arena, &printer->taken, key_of(scope, name), 1);
    if (number)
        map_put(printer->arena, &printer->taken, first, number);
    return name;
}

const char *c_unique_name(Printer *printer, const char *wanted)
{
    size_t length = strnlen(wanted, MAX_STEM_LENGTH);
    while (wanted[length - 1] == '_')
        length--;
    return take_name(printer, 0, arena_string(printer->arena, wanted, length), "");
}

static bool is_letter(char character)
{
    return (character | 32) >= 'a' && (character | 32) <= 'z';
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

// C reserves names that start with `_`, and C++ those that have two in a row.
const char *c_user_name(Printer *printer, Id scope, Id name)
{
    char stem[MAX_STEM_LENGTH + 2];
    size_t length = 0;
    for (const char *at = ir_chars(printer->pool, name); *at && length < MAX_STEM_LENGTH; at++) {
        if (!length && is_digit(*at))
            stem[length++] = 'n';
        if (is_letter(*at) || is_digit(*at))
            stem[length++] = *at;
        else if (length && stem[length - 1] != '_')
            stem[length++] = '_';
    }
    length -= length && stem[length - 1] == '_';
    stem[length] = 0;
    return take_name(printer, scope, length ? stem : (name ? "unnamed" : "base"), "_");
}

// In C++, a field cannot have the name of a type that its struct mentions.
static void reserve_type_name(Printer *printer, Id record, Id type)
{
    if (!c_has_data(printer, type))
        return;
    const char *name = c_type(printer, type);
    map_put(printer->arena, &printer->taken,
            key_of(record, arena_string(printer->arena, name, strcspn(name, "*"))), 1);
}

const char *c_field_name(Printer *printer, Id record, uint32_t index)
{
    if (!c_find_name(printer, map_pair(record, 0))) {
        Ids fields = ir_items(printer->pool, ir_record(printer->pool, record)->fields);
        IR_FOR_EACH (field, fields)
            reserve_type_name(printer, record, ir_field(printer->pool, field)->type);
        for (uint32_t i = 0; i < fields.count; i++)
            c_remember_name(
                printer, map_pair(record, i),
                c_user_name(printer, record, ir_field(printer->pool, fields.items[i])->name));
    }
    return c_find_name(printer, map_pair(record, index));
}

// What C, C++, their libraries, CUDA or the printer's own code has a meaning for.
static bool is_reserved(Printer *printer, const char *name)
{
    static const char words[] =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl "
        "concept const consteval constexpr constinit const_cast continue co_await co_return "
        "co_yield decltype default delete do double dynamic_cast else enum explicit export extern "
        "false float for friend goto if inline int long mutable namespace new noexcept not not_eq "
        "nullptr operator or or_eq private protected public register reinterpret_cast requires "
        "restrict return short signed sizeof static static_assert static_cast struct switch "
        "template this thread_local throw true try typedef typeid typename typeof union unsigned "
        "using virtual void volatile wchar_t while xor xor_eq linux unix std main size_t memcpy "
        "memset malloc free abort printf index min max abs threadIdx blockIdx blockDim gridDim "
        "warpSize clock SLANG_globalParams Context Thread Fiber run_group run_fibers start_fiber "
        "wait_for_group running_fiber ";
    static const char mathematics[] =
        " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 "
        "expm1 fabs fdim floor fma fmax fmin fmod frexp gamma hypot j0 j1 jn ldexp lgamma log "
        "log10 log1p log2 logb modf nan nearbyint norm pow remainder rint round rsqrt sin sinh "
        "sqrt tan tanh tgamma trunc y0 y1 yn ";
    const char *word = c_text(printer, " %s ", name);
    const char *stem =
        string_ends_with(name, "f")
            ? c_text(printer, " %s ", arena_string(printer->arena, name, strlen(name) - 1))
            : word;
    return strstr(words, word) || strstr(mathematics, word) || strstr(mathematics, stem);
}

// Whether a local variable of the printer's would hide it.
static bool is_local_name(Printer *printer, const char *name)
{
    return (name[0] == 'v' && name[1] && !name[1 + strspn(name + 1, "0123456789")]) ||
           strstr(" context own_context lanes leaving returned params thread ",
                  c_text(printer, " %s ", name));
}

const char *c_exported_name(Printer *printer, Id name, bool is_variable, Location location)
{
    const char *wanted = ir_chars(printer->pool, name);
    bool is_identifier = !is_digit(wanted[0]);
    for (const char *at = wanted; *at; at++)
        is_identifier &= is_letter(*at) || is_digit(*at) || *at == '_';
    const char *given;
    if (!is_identifier)
        given = c_user_name(printer, 0, name);
    else
        given = take_name(
            printer, 0, wanted,
            is_reserved(printer, wanted) || (is_variable && is_local_name(printer, wanted)) ? "_0"
                                                                                            : "");
    if (strcmp(given, wanted) != 0)
        ir_warning(printer->pool, location, W_RENAMED, "'%s' is exported as '%s'", wanted, given);
    return given;
}
