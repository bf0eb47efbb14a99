// Vulkan has no atomic counters, so those of one binding become the words of a storage buffer. Each
// counter is a constant that holds the buffer and its own index.
#include "frontend/glsl/syntax.h"
#include "ir/body.h"

#include <string.h>

enum { COUNTER_SIZE = 4 };

// Negative if the qualifier is absent.
static int64_t stated_number(Parser *parser, const Declarator *counter, Word name, uint32_t index)
{
    const AttributeSyntax *attribute = syntax_attribute(parser->pool, &counter->attributes, name);
    if (!attribute || index >= attribute->arguments.count)
        return -1;
    const Syntax *number = attribute->arguments.items[index];
    if (number->kind == SYNTAX_NODE && ir_is_integer(parser->pool, number->id))
        return ir_integer_value(parser->pool, number->id);
    ir_error(parser->pool, number->location, E_NOT_CONSTANT,
             "the layout of an atomic counter must be written in plain numbers");
    return 0;
}

static Syntax *sized_type(Parser *parser, const char *name, Syntax *length)
{
    Syntax *generic = parser_new_syntax(parser, SYNTAX_NAME, length->location, NULL);
    generic->id = ir_c_string(parser->pool, name);
    Syntax *type = parser_new_syntax(parser, SYNTAX_GENERIC, length->location, generic);
    VEC_PUSH(parser->arena, &type->items, length);
    return type;
}

static Id buffer_of(Parser *parser, const Declarator *counter, int64_t binding)
{
    Pool *pool = parser->pool;
    int64_t set = stated_number(parser, counter, WORD_vk_binding, 1);
    Id name = ir_c_string(pool, string_format(parser->arena, "__counters_%d_%d",
                                              set < 0 ? 0 : (int)set, (int)binding));
    Ids found = symbols_find_in(parser->unit->symbols, MODULE_OWN, parser->scope, name);
    if (found.count)
        return found.items[0];
    Location location = counter->location;
    Syntax *length = parser_node_syntax(parser, ir_int(pool, 1), location);
    Declarator buffer = {name, location, MODIFIER_UNIFORM | MODIFIER_CONST,
                         .type = sized_type(parser, "__CounterBuffer", length)};
    VEC_PUSH(parser->arena, &buffer.attributes,
             *syntax_attribute(pool, &counter->attributes, WORD_vk_binding));
    return parser_declare(parser, DECL_VARIABLE, (Prefix){buffer});
}

static void declare_counter(Parser *parser, Declarator counter, Id buffer, int64_t offset)
{
    Pool *pool = parser->pool;
    // The buffer's children are its counters. One without an offset follows the last.
    WordVec *counters = &unit_syntax(parser->unit, buffer)->children;
    int64_t index = offset / COUNTER_SIZE;
    if (offset < 0 && counters->count)
        index = 1 + ir_integer_value(
                        pool,
                        declarator_of(parser, VEC_LAST(counters))->initializer->items.items[1]->id);
    counter.modifiers =
        (counter.modifiers & MODIFIERS_OF_VISIBILITY) | MODIFIER_STATIC | MODIFIER_CONST;
    counter.attributes = (AttributeVec){0};
    // The buffer and its counters share the syntax of its length, which grows.
    Syntax *length = declarator_of(parser, buffer)->type->items.items[0];
    if (index >= ir_integer_value(pool, length->id))
        length->id = ir_int(pool, index + 1);
    counter.type = sized_type(parser, "__Counter", length);
    counter.initializer = parser_new_syntax(parser, SYNTAX_LIST, counter.location, NULL);
    IR_FOR_EACH (part, IDS(buffer, ir_int(pool, index)))
        VEC_PUSH(parser->arena, &counter.initializer->items,
                 parser_node_syntax(parser, part, counter.location));
    Id id = parser_declare(parser, DECL_VARIABLE, (Prefix){counter});
    VEC_PUSH(parser->arena, counters, id);
}

bool glsl_parse_counters(Parser *parser, Prefix prefix)
{
    Pool *pool = parser->pool;
    Declarator counter = prefix.declarator;
    if (!(counter.modifiers & MODIFIER_UNIFORM) || parser->at->kind != TOKEN_NAME ||
        strcmp(ir_chars(pool, parser->at->text), "atomic_uint") != 0)
        return false;
    int64_t binding = stated_number(parser, &counter, WORD_vk_binding, 0);
    int64_t offset = stated_number(parser, &counter, WORD_vk_offset, 0);
    if (binding < 0)
        ir_fatal(pool, counter.location, E_BAD_BINDING, "an atomic counter needs a 'binding'");
    if (offset > 0 && offset % COUNTER_SIZE)
        ir_error(pool, counter.location, E_BAD_BINDING,
                 "the offset of an atomic counter must be a multiple of %d", COUNTER_SIZE);
    Id buffer = buffer_of(parser, &counter, binding);
    parser_next(parser);
    do {
        counter.location = parser->at->location;
        counter.name = parser_expect_name(parser);
        if (parser_at(parser, WORD_LEFT_BRACKET))
            parser_unsupported(parser, "an array of atomic counters");
        declare_counter(parser, counter, buffer, offset);
        offset = -1;
    } while (parser_accept(parser, WORD_COMMA));
    parser_expect(parser, WORD_SEMICOLON);
    return true;
}
