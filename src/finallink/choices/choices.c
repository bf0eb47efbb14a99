// Applies -const, -type, -conformance and -specialize.
#include "finallink/choices/names.h"
#include "finallink/link.h"

static NameReader reader_of(Link *link, const Choice *choice, const char *text)
{
    return (NameReader){link->symbols, text, choice};
}

static bool can_be_chosen(const Decl *decl, ChoiceKind kind)
{
    if (!(decl->modifiers & MODIFIER_EXTERN) || decl->generic_count)
        return false;
    return kind == CHOICE_TYPE ? decl->kind == DECL_STRUCT
                               : decl->kind == DECL_VARIABLE && decl->modifiers & MODIFIER_CONST;
}

static Ids targets_of(Link *link, const Choice *choice)
{
    Pool *pool = link->pool;
    NameReader reader = reader_of(link, choice, choice->name);
    WordVec targets = {0};
    IR_FOR_EACH (decl, names_read_decls(&reader)) {
        if (can_be_chosen(ir_decl(pool, decl), choice->kind))
            VEC_PUSH(&pool->arena, &targets, decl);
    }
    if (!targets.count)
        names_fail(&reader, "'%s' is not an 'extern' %s", choice->name,
                   choice->kind == CHOICE_TYPE ? "struct" : "constant");
    names_expect_end(&reader);
    return IDS_OF(targets);
}

// One choice may name another, in any order, so each is read when it is first asked for.
static Id read_choice(void *context, Id decl)
{
    Link *link = context;
    Pool *pool = link->pool;
    uint32_t number = map_get(&link->choices.numbers, decl);
    if (!number)
        return 0;
    const Choice *choice = &link->options->choices.items[number - 1];
    NameReader reader = reader_of(link, choice, choice->value);
    Id value = map_get(&link->choices.values, decl);
    if (value == decl)
        names_fail(&reader, "'%s' depends on itself", choice->name);
    if (value)
        return value;
    map_put(&pool->arena, &link->choices.values, decl, decl);
    value = choice->kind == CHOICE_TYPE
                ? names_read_type(&reader)
                : names_read_constant(
                      &reader, symbols_type(link->symbols, ir_reference(pool, decl, (Ids){0})));
    names_expect_end(&reader);
    map_put(&pool->arena, &link->choices.values, decl, value);
    return value;
}

static void check_conformer(NameReader *reader, Id type, Id interface)
{
    Pool *pool = reader->symbols->pool;
    if (!ir_kind_is_interface(ir_kind(pool, interface)))
        names_fail(reader, "'%s' is not an interface", ir_describe(pool, interface));
    if (ir_kind_is_interface(ir_kind(pool, type)) ||
        !symbols_is_subtype(reader->symbols, type, interface, 0))
        names_fail(reader, "'%s' does not conform to '%s'", ir_describe(pool, type),
                   ir_describe(pool, interface));
}

static Conformance read_conformance(Link *link, const Choice *choice)
{
    Pool *pool = link->pool;
    NameReader reader = reader_of(link, choice, choice->value);
    Conformance conformance = {.type = names_read_type(&reader), .id = -1};
    if (!names_accept(&reader, ':'))
        names_fail(&reader, "expected TYPE:INTERFACE or TYPE:INTERFACE=ID");
    conformance.interface = names_read_type(&reader);
    if (names_accept(&reader, '='))
        conformance.id =
            ir_integer_value(pool, names_read_constant(&reader, ir_basic_type(pool, TYPE_UINT32)));
    names_expect_end(&reader);
    check_conformer(&reader, conformance.type, conformance.interface);
    return conformance;
}

void link_apply_choices(Link *link)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    const Choices *choices = &link->options->choices;
    symbols->choices = (SymbolChoices){link, read_choice};
    for (uint32_t i = 0; i < choices->count; i++) {
        IR_FOR_EACH (decl, choices->items[i].name ? targets_of(link, &choices->items[i]) : (Ids){0})
            map_put(&pool->arena, &link->choices.numbers, decl, i + 1);
    }
    // A faulty choice is reported whether or not the code needs it.
    VEC_FOR_EACH (choice, choices) {
        if (choice->kind == CHOICE_CONFORMANCE)
            VEC_PUSH(&pool->arena, &link->choices.conformances, read_conformance(link, choice));
        IR_FOR_EACH (decl, choice->name ? targets_of(link, choice) : (Ids){0}) {
            if (choice->kind == CHOICE_TYPE)
                symbols_choose(symbols, ir_reference(pool, decl, (Ids){0}));
            else
                read_choice(link, decl);
        }
    }
}

// The interface of the first parameter from `*next` on that has one, or 0.
static Id next_interface(Link *link, Id reference, uint32_t *next)
{
    Pool *pool = link->pool;
    Ids parameters =
        ir_items(pool, symbols_decl_of(link->symbols, reference, PART_SIGNATURE)->parameters);
    while (*next < parameters.count) {
        Id type = symbols_substitute(link->symbols,
                                     ir_field(pool, parameters.items[(*next)++])->type, reference);
        NodeKind kind = ir_kind(pool, type);
        if (kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK || kind == TYPE_BUFFER)
            type = ir_pointee(pool, type);
        type = ir_innermost_element(pool, type);
        if (ir_kind_is_interface(ir_kind(pool, type)))
            return type;
    }
    return 0;
}

Id link_entry_point_reference(Link *link, Id id, uint32_t request)
{
    Pool *pool = link->pool;
    const Decl *decl = ir_decl(pool, id);
    Ids generics = ir_items(pool, decl->generics);
    if (!decl->generic_count && !link->options->choices.count)
        return ir_reference(pool, id, (Ids){0});
    VEC(NameReader) readers = {0};
    VEC_FOR_EACH (choice, &link->options->choices) {
        if (choice->kind == CHOICE_ARGUMENT && choice->entry_point == request)
            VEC_PUSH(&pool->arena, &readers, reader_of(link, choice, choice->value));
    }
    WordVec arguments = {0};
    for (uint32_t i = 0; i < generics.count; i++) {
        if (i < readers.count) {
            VEC_PUSH(&pool->arena, &arguments,
                     names_read_argument(&readers.items[i], generics.items[i]));
            names_expect_end(&readers.items[i]);
        } else if (!symbols_decl(link->symbols, generics.items[i], PART_VALUE)->value) {
            ir_fatal(pool, decl->location, E_NO_ENTRY_POINT,
                     "the entry point '%s' needs an argument for '%s'; give it with -specialize",
                     ir_chars(pool, decl->name),
                     ir_chars(pool, ir_decl(pool, generics.items[i])->name));
        }
    }
    NameReader whole = {link->symbols, "", NULL, ir_chars(pool, decl->name)};
    Id reference = names_complete(&whole, id, &arguments);
    for (uint32_t i = generics.count, next = 0; i < readers.count; i++) {
        NameReader *reader = &readers.items[i];
        Id interface = next_interface(link, reference, &next);
        if (!interface)
            names_fail(reader, "'%s' takes no more arguments", ir_chars(pool, decl->name));
        Id type = names_read_type(reader);
        names_expect_end(reader);
        check_conformer(reader, type, interface);
        dynamic_add_stored_type(link, interface, type);
    }
    return reference;
}
