// Parses the declarations that have code: functions, properties and subscripts.
#include "frontend/parse/declarations.h"

#include <string.h>

static void skip_body(Parser *parser, Id function)
{
    if (!parser_at(parser, WORD_LEFT_BRACE)) {
        if (parser_at(parser, WORD_SEMICOLON) && parser->at[1].word == WORD_LEFT_BRACE) {
            ir_error(parser->pool, parser->at->location, E_SYNTAX,
                     "this ';' parts the function from its body");
            parser->at = parser_skip_brackets(parser->at + 1);
            return;
        }
        parser_expect(parser, WORD_SEMICOLON);
        return;
    }
    DeclSyntax *syntax = unit_syntax(parser->unit, function);
    syntax->body = parser->at;
    ir_decl(parser->pool, function)->modifiers |= MODIFIER_HAS_BODY;
    parser->at = parser_skip_brackets(parser->at);
    syntax->body_length = (uint32_t)(parser->at - syntax->body);
}

static void parse_throws(Parser *parser, Id function)
{
    if (!parser_accept(parser, WORD_throws))
        return;
    AttributeSyntax attribute = {.name = parser->at[-1].text, .location = parser->at->location};
    VEC_PUSH(parser->arena, &attribute.arguments, parse_type(parser));
    VEC_PUSH(parser->arena, &declarator_of(parser, function)->attributes, attribute);
    ir_decl(parser->pool, function)->modifiers |= MODIFIER_THROWS;
}

static void parse_signature(Parser *parser, Id function)
{
    Id outer = parser->scope;
    parser->scope = function;
    parse_generic_parameters(parser, function);
    parse_parameters(parser, function);
    parse_throws(parser, function);
    Declarator *declarator = declarator_of(parser, function);
    if (parser_accept(parser, WORD_ARROW)) {
        parse_modifiers(parser, declarator);
        declarator->type = parse_type(parser);
        parse_throws(parser, function);
    }
    parse_annotations(parser, declarator);
    parse_where_clauses(parser, function);
    parser->scope = outer;
}

static const AttributeSyntax *target_attribute(const Parser *parser, const Declarator *declarator)
{
    VEC_FOR_EACH (attribute, &declarator->attributes) {
        if (!attribute->is_bracketed &&
            strcmp(ir_chars(parser->pool, attribute->name), "__specialized_for_target") == 0)
            return attribute;
    }
    return NULL;
}

// Reads the signature again, for a function whose name no code can spell.
static Id declare_variant(Parser *parser, Id prototype, Prefix prefix,
                          const AttributeSyntax *attribute)
{
    Pool *pool = parser->pool;
    const Syntax *target = attribute->arguments.count ? attribute->arguments.items[0] : NULL;
    const char *label =
        target && target->kind == SYNTAX_NAME ? ir_chars(pool, target->id) : "default";
    prefix.declarator.name =
        ir_c_string(pool, string_format(parser->arena, "%s for %s",
                                        ir_chars(pool, prefix.declarator.name), label));
    prefix.declarator.attributes.capacity = prefix.declarator.attributes.count;
    Id definition = parser_declare(parser, DECL_FUNCTION, prefix);
    parse_signature(parser, definition);
    VEC_PUSH(&pool->arena, &parser->unit->variants, {prototype, definition, target});
    return definition;
}

void parse_function(Parser *parser, DeclKind kind, Prefix prefix)
{
    bool is_enclosed = parser_accept(parser, WORD_LEFT_PAREN);
    prefix.declarator.location = parser->at->location;
    prefix.declarator.name = parser_accept(parser, WORD_operator) ? parse_operator_name(parser)
                                                                  : parser_expect_name(parser);
    if (is_enclosed)
        parser_expect(parser, WORD_RIGHT_PAREN);
    const Token *signature = parser->at;
    Id function = parser_declare(parser, kind, prefix);
    parse_signature(parser, function);
    const AttributeSyntax *attribute = target_attribute(parser, &prefix.declarator);
    if (attribute && kind == DECL_FUNCTION && !parser->has_failed &&
        parser_at(parser, WORD_LEFT_BRACE)) {
        parser->at = signature;
        function = declare_variant(parser, function, prefix, attribute);
    }
    skip_body(parser, function);
}

static void parse_accessors(Parser *parser, Id owner)
{
    Id outer = parser->scope;
    parser->scope = owner;
    bool has_list = !parser_accept(parser, WORD_SEMICOLON);
    if (has_list)
        parser_expect(parser, WORD_LEFT_BRACE);
    while (has_list && parser_continues(parser, WORD_RIGHT_BRACE)) {
        Prefix prefix = {0};
        parse_modifiers(parser, &prefix.declarator);
        Word word = parser->at->word;
        if (word != WORD_get && word != WORD_set && word != WORD_ref)
            parser_fail(parser, "'get', 'set' or 'ref'");
        if (word != WORD_get &&
            !syntax_attribute(parser->pool, &prefix.declarator.attributes, WORD_nonmutating))
            prefix.declarator.modifiers |= MODIFIER_MUTATING;
        prefix.declarator.modifiers |= ir_decl(parser->pool, owner)->modifiers & MODIFIER_STATIC;
        Id accessor = parser_declare_named(parser, DECL_ACCESSOR, prefix);
        if (parser_at(parser, WORD_LEFT_PAREN))
            parse_parameters(parser, accessor);
        parse_where_clauses(parser, accessor);
        skip_body(parser, accessor);
        parser_accept(parser, WORD_SEMICOLON);
    }
    if (!unit_syntax(parser->unit, owner)->children.count)
        parser_declare(
            parser, DECL_ACCESSOR,
            (Prefix){.declarator = {.name = ir_name(parser->pool, WORD_get),
                                    .location = ir_decl(parser->pool, owner)->location}});
    parser->scope = outer;
}

void parse_property(Parser *parser, Prefix prefix)
{
    bool is_modern = parser_second(parser)->word == WORD_COLON;
    prefix.declarator.type = is_modern ? NULL : parse_type(parser);
    Id property = parser_declare_named(parser, DECL_PROPERTY, prefix);
    if (is_modern && parser_accept(parser, WORD_COLON))
        declarator_of(parser, property)->type = parse_type(parser);
    declarator_of(parser, property)->type =
        parse_array_dimensions(parser, declarator_of(parser, property)->type);
    parse_accessors(parser, property);
}

void parse_subscript(Parser *parser, Prefix prefix)
{
    prefix.declarator.name = ir_name(parser->pool, WORD___subscript);
    Id subscript = parser_declare(parser, DECL_SUBSCRIPT, prefix);
    parse_signature(parser, subscript);
    parse_accessors(parser, subscript);
}
