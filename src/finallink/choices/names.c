// Reads `Layered<Gold, Glass>`, `materials.Quality.high` and `{1, 2}`.
#include "finallink/choices/names.h"
#include "ir/print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void names_fail(const NameReader *reader, const char *format, ...)
{
    static const char *const options[] = {"-const", "-type", "-specialize", "-conformance"};
    const Choice *choice = reader->choice;
    Pool *pool = reader->symbols->pool;
    Text text = {.arena = &pool->arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    const char *name = choice ? choice->name : NULL;
    ir_fatal(pool, (Location){0}, E_BAD_OPTION, "in '%s %s%s%s': %s",
             choice ? options[choice->kind] : "-entry", name ? name : "", name ? "=" : "",
             choice ? choice->value : reader->entry_point, text_string(&text));
}

// Quotes count as space, since slangc takes them off.
static char peek(NameReader *reader)
{
    reader->at += strspn(reader->at, " \t\"");
    return *reader->at;
}

bool names_accept(NameReader *reader, char character)
{
    bool is_there = peek(reader) == character;
    reader->at += is_there;
    return is_there;
}

static void expect(NameReader *reader, char character)
{
    if (!names_accept(reader, character))
        names_fail(reader, "expected '%c' at '%s'", character, reader->at);
}

void names_expect_end(NameReader *reader)
{
    if (peek(reader))
        names_fail(reader, "unexpected '%s'", reader->at);
}

static bool starts_name(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || (unsigned char)character >= 0x80;
}

static Id read_name(NameReader *reader)
{
    if (!starts_name(peek(reader)))
        names_fail(reader, "expected a name at '%s'", reader->at);
    const char *start = reader->at;
    while (starts_name(*reader->at) || (*reader->at >= '0' && *reader->at <= '9'))
        reader->at++;
    return ir_string(reader->symbols->pool, start, (size_t)(reader->at - start));
}

static bool accept_separator(NameReader *reader)
{
    bool is_scope = peek(reader) == ':' && reader->at[1] == ':';
    reader->at += is_scope ? 2 : 0;
    return is_scope || names_accept(reader, '.');
}

// Stops at the first part that is not a namespace.
Ids names_read_decls(NameReader *reader)
{
    Symbols *symbols = reader->symbols;
    Pool *pool = symbols->pool;
    for (Id owner = pool->known->root_namespace;;) {
        Id name = read_name(reader);
        Ids found = symbols_find(symbols, owner, name);
        if (!found.count)
            names_fail(reader, "the program declares no '%s'", ir_chars(pool, name));
        if (!ir_is_decl(pool, found.items[0], DECL_NAMESPACE) || !accept_separator(reader))
            return found;
        owner = symbols_decl(symbols, found.items[0], PART_VALUE)->value;
    }
}

// The user's declarations hide builtin ones, and definitions hide `extern` ones.
static int rank(const Decl *decl)
{
    return decl->module == MODULE_BUILTIN ? 0 : (decl->modifiers & MODIFIER_EXTERN ? 1 : 2);
}

static Id pick(NameReader *reader, Ids decls)
{
    const Pool *pool = reader->symbols->pool;
    Id best = 0;
    bool is_ambiguous = false;
    IR_FOR_EACH (id, decls) {
        int order = best ? rank(ir_decl(pool, id)) - rank(ir_decl(pool, best)) : 1;
        if (order >= 0)
            is_ambiguous = order == 0 && rank(ir_decl(pool, id)) == 2;
        best = order > 0 ? id : best;
    }
    if (is_ambiguous)
        names_fail(reader, "'%s' is declared more than once",
                   ir_chars(pool, ir_decl(pool, best)->name));
    return best;
}

Id names_read_argument(NameReader *reader, Id parameter)
{
    const Decl *decl = symbols_decl(reader->symbols, parameter, PART_SIGNATURE);
    return decl->kind == DECL_TYPE_PARAMETER ? names_read_type(reader)
                                             : names_read_constant(reader, decl->type);
}

Id names_complete(NameReader *reader, Id id, WordVec *arguments)
{
    Symbols *symbols = reader->symbols;
    Pool *pool = symbols->pool;
    IR_FOR_EACH (parameter, ir_items(pool, ir_decl(pool, id)->generics)) {
        if (ir_decl(pool, parameter)->index < arguments->count)
            continue;
        Id value = symbols_decl(symbols, parameter, PART_VALUE)->value;
        if (!value)
            names_fail(reader, "'%s' needs an argument for '%s'",
                       ir_chars(pool, ir_decl(pool, id)->name),
                       ir_chars(pool, ir_decl(pool, parameter)->name));
        VEC_PUSH(
            &pool->arena, arguments,
            symbols_substitute(symbols, value,
                               ir_intern_after(pool, NODE_REFERENCE, 0, id, IDS_OF(*arguments))));
    }
    Id reference = ir_reference(pool, id, IDS_OF(*arguments));
    Id broken = symbols_broken_constraint(symbols, reference, 0);
    if (broken)
        names_fail(reader, "'%s' does not %s '%s'", ir_describe(pool, ir_operand(pool, broken, 0)),
                   ir_node(pool, broken)->aux == CONSTRAINT_EQUALS ? "equal" : "conform to",
                   ir_describe(pool, ir_operand(pool, broken, 1)));
    return reference;
}

static Id read_pack(NameReader *reader, Id parameter)
{
    Pool *pool = reader->symbols->pool;
    WordVec items = {0};
    do
        VEC_PUSH(&pool->arena, &items, names_read_argument(reader, parameter));
    while (names_accept(reader, ','));
    return ir_intern(pool, TYPE_PACK, 0, IDS_OF(items));
}

// A type, or the reference to anything else.
static Id read_instance(NameReader *reader, Id id, Ids outer)
{
    Symbols *symbols = reader->symbols;
    Pool *pool = symbols->pool;
    const Decl *decl = ir_decl(pool, id);
    WordVec arguments = {0};
    IR_FOR_EACH (argument, outer)
        VEC_PUSH(&pool->arena, &arguments, argument);
    if (names_accept(reader, '<')) {
        Ids parameters = ir_items(pool, decl->generics);
        do {
            if (!parameters.count)
                names_fail(reader, "'%s' has too many arguments", ir_chars(pool, decl->name));
            Id parameter = parameters.items[0];
            VEC_PUSH(&pool->arena, &arguments,
                     ir_decl(pool, parameter)->modifiers & MODIFIER_PACK
                         ? read_pack(reader, parameter)
                         : names_read_argument(reader, parameter));
            parameters = ids_from(parameters, 1);
        } while (names_accept(reader, ','));
        expect(reader, '>');
    }
    Id reference = names_complete(reader, id, &arguments);
    return decl->kind == DECL_ALIAS ? symbols_type(symbols, reference)
                                    : symbols_substitute(symbols, reference, 0);
}

static Id read_member(NameReader *reader, Id type)
{
    Symbols *symbols = reader->symbols;
    Pool *pool = symbols->pool;
    Id name = read_name(reader);
    IR_FOR_EACH (facet, symbols_facets(symbols, type, 0)) {
        Id container = ir_operand(pool, facet, 0);
        IR_FOR_EACH (member, symbols_members(symbols, ir_operand(pool, container, 0), name))
            return read_instance(reader, member, ir_arguments(pool, container));
    }
    names_fail(reader, "'%s' has no member '%s'", ir_describe(pool, type), ir_chars(pool, name));
}

static Id read_path(NameReader *reader)
{
    Pool *pool = reader->symbols->pool;
    ir_descend(pool, (Location){0});
    Id id = read_instance(reader, pick(reader, names_read_decls(reader)), (Ids){0});
    while (ir_kind_is_type(ir_kind(pool, id)) && accept_separator(reader))
        id = read_member(reader, id);
    ir_ascend(pool);
    return id;
}

Id names_read_type(NameReader *reader)
{
    Pool *pool = reader->symbols->pool;
    Id type = read_path(reader);
    if (!ir_kind_is_type(ir_kind(pool, type)))
        names_fail(reader, "'%s' is not a type", ir_describe(pool, type));
    if (!names_accept(reader, '['))
        return type;
    Id length = names_read_constant(reader, ir_basic_type(pool, TYPE_INT32));
    expect(reader, ']');
    return ir_magic_type(pool, TYPE_ARRAY, IDS(type, length));
}

static _Noreturn void refuse_value(const NameReader *reader, const char *text, Id type)
{
    names_fail(reader, "'%.*s' is not a value of type '%s'", (int)strcspn(text, ",>}]"), text,
               ir_describe(reader->symbols->pool, type));
}

static Id read_integer(NameReader *reader, Id type)
{
    Pool *pool = reader->symbols->pool;
    const char *start = reader->at;
    bool is_negative = *start == '-';
    char *end;
    errno = 0;
    int64_t value = is_negative ? strtoll(start, &end, 0) : (int64_t)strtoull(start, &end, 0);
    Id constant = ir_integer(pool, type, value);
    bool is_signed = ir_kind_is_signed(ir_kind(pool, type));
    reader->at = end + strspn(end, "uUlL");
    if (errno || end == start || *reader->at == '.' || starts_name(*reader->at) ||
        ir_integer_value(pool, constant) != value ||
        (value && is_negative != (is_signed && value < 0)))
        refuse_value(reader, start, type);
    return constant;
}

static Id read_float(NameReader *reader, Id type)
{
    char *end;
    double value = strtod(reader->at, &end);
    if (end == reader->at)
        refuse_value(reader, reader->at, type);
    reader->at = end + strspn(end, "fFhHlL");
    return ir_float(reader->symbols->pool, type, value);
}

static Id read_named_constant(NameReader *reader, Id type)
{
    Symbols *symbols = reader->symbols;
    Pool *pool = symbols->pool;
    const char *start = reader->at;
    Id name = read_name(reader);
    Word word = ir_word(pool, name);
    Id value = 0;
    Ids cases = ir_kind(pool, type) == TYPE_ENUM
                    ? symbols_members(symbols, ir_operand(pool, type, 0), name)
                    : (Ids){0};
    if (word == WORD_true || word == WORD_false) {
        value = ir_bool(pool, word == WORD_true);
    } else {
        reader->at = cases.count ? reader->at : start;
        Id reference = cases.count ? symbols_member_reference(symbols, type, cases.items[0])
                                   : read_path(reader);
        const Decl *decl = ir_decl_of(pool, reference);
        if (decl->kind == DECL_ENUM_CASE ||
            (decl->kind == DECL_VARIABLE && decl->modifiers & MODIFIER_CONST))
            value = symbols_constant(symbols, reference);
    }
    if (!value || ir_operand(pool, value, 0) != type)
        refuse_value(reader, start, type);
    return value;
}

static Id read_list(NameReader *reader, Id type)
{
    Pool *pool = reader->symbols->pool;
    WordVec elements = {0};
    do
        VEC_PUSH(&pool->arena, &elements,
                 names_read_constant(reader, ir_element_type(pool, type, 0)));
    while (names_accept(reader, ','));
    expect(reader, '}');
    if (elements.count != ir_element_count(pool, type))
        names_fail(reader, "'%s' does not have %u elements", ir_describe(pool, type),
                   elements.count);
    return ir_fold_or_defer(pool, IR_CONSTRUCT, type, IDS_OF(elements));
}

Id names_read_constant(NameReader *reader, Id type)
{
    Pool *pool = reader->symbols->pool;
    NodeKind kind = ir_kind(pool, type);
    if (starts_name(peek(reader)))
        return read_named_constant(reader, type);
    if (ir_kind_is_float(kind))
        return read_float(reader, type);
    if (ir_kind_is_scalar(kind))
        return read_integer(reader, type);
    if (kind == TYPE_ENUM)
        return ir_integer(
            pool, type,
            ir_integer_value(pool, read_integer(reader, symbols_type(reader->symbols, type))));
    if ((!ir_kind_is_shaped(kind) && kind != TYPE_ARRAY) || !names_accept(reader, '{'))
        refuse_value(reader, reader->at, type);
    return read_list(reader, type);
}
