// Parses blocks of shader parameters. Each is a struct and a variable that holds it. If the
// variable has no name of its own, its fields are in scope where it is.
#include "frontend/parse/declarations.h"

#include <string.h>

static Id parse_contents(Parser *parser, const Declarator *block)
{
    Declarator contents = {.name = block->name,
                           .location = block->location,
                           .modifiers =
                               (block->modifiers & MODIFIERS_OF_VISIBILITY) | MODIFIER_HAS_BODY};
    Id type = unit_new_decl(parser->unit, DECL_STRUCT, parser->scope, contents);
    parse_members(parser, type);
    return type;
}

static Syntax *library_name(Parser *parser, const char *name, Location location)
{
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_NAME, location, NULL);
    syntax->id = ir_c_string(parser->pool, name);
    syntax->word = WORD_SCOPE;
    return syntax;
}

static const char *layout_name(const Pool *pool, const AttributeVec *attributes)
{
    if (syntax_attribute(pool, attributes, WORD_vk_scalar))
        return "ScalarDataLayout";
    if (syntax_attribute(pool, attributes, WORD_vk_std430))
        return "Std430DataLayout";
    return syntax_attribute(pool, attributes, WORD_vk_std140) ? "Std140DataLayout"
                                                              : "DefaultDataLayout";
}

static Syntax *buffer_type(Parser *parser, const char *name, Id contents, const Declarator *block)
{
    Location location = block->location;
    Syntax *type =
        parser_new_syntax(parser, SYNTAX_GENERIC, location, library_name(parser, name, location));
    VEC_PUSH(parser->arena, &type->items, parser_node_syntax(parser, contents, location));
    VEC_PUSH(parser->arena, &type->items,
             library_name(parser, layout_name(parser->pool, &block->attributes), location));
    return type;
}

static void declare_variable(Parser *parser, Declarator variable, Id contents, bool has_name)
{
    if (has_name) {
        parse_declarator(parser, &variable);
        parser_expect(parser, WORD_SEMICOLON);
        parser_declare(parser, DECL_VARIABLE, (Prefix){.declarator = variable});
        return;
    }
    variable.modifiers |= MODIFIER_TRANSPARENT;
    Id id = unit_new_decl(parser->unit, DECL_VARIABLE, parser->scope, variable);
    VEC_FOR_EACH (member, &unit_syntax(parser->unit, contents)->children) {
        const Decl *decl = ir_decl(parser->pool, *member);
        if (decl->name)
            symbols_add(parser->unit->symbols, parser->scope, decl->name,
                        decl->kind == DECL_FIELD || decl->kind == DECL_PROPERTY ? id : *member);
    }
}

void parse_buffer_block(Parser *parser, Prefix prefix, Word keyword)
{
    Declarator *variable = &prefix.declarator;
    variable->location = parser->at->location;
    variable->name = parser_expect_name(parser);
    parse_annotations(parser, variable);
    Id contents = parse_contents(parser, variable);
    VEC_PUSH(parser->arena, &unit_syntax(parser->unit, contents)->declarator.attributes,
             {.name = ir_name(parser->pool, keyword)});
    variable->type = buffer_type(
        parser, keyword == WORD_cbuffer ? "ConstantBuffer" : "TextureBuffer", contents, variable);
    declare_variable(parser, *variable, contents, parser_is_at_trailing_variable(parser));
}

void parse_interface_block(Parser *parser, Prefix prefix)
{
    Pool *pool = parser->pool;
    Declarator *variable = &prefix.declarator;
    variable->name = parser_next(parser)->text;
    if (strcmp(ir_chars(pool, variable->name), "gl_PerVertex") == 0) {
        parser->at = parser_skip_brackets(parser->at); // the library declares its members
        if (!parser_at(parser, WORD_SEMICOLON))
            parser_unsupported(parser, "an array of 'gl_PerVertex'");
        return;
    }
    Id contents = parse_contents(parser, variable);
    bool is_storage = syntax_attribute(pool, &variable->attributes, WORD_buffer);
    if (variable->modifiers & (MODIFIER_IN | MODIFIER_OUT))
        variable->type = parser_node_syntax(parser, contents, variable->location);
    else
        variable->type = buffer_type(
            parser, is_storage ? "GLSLShaderStorageBuffer" : "ConstantBuffer", contents, variable);
    if (is_storage && syntax_attribute(pool, &variable->attributes, WORD_readonly))
        VEC_PUSH(parser->arena, &variable->type->items,
                 parser_node_syntax(parser, ir_int(pool, ACCESS_READ), variable->location));
    declare_variable(parser, *variable, contents,
                     parser->at->kind == TOKEN_NAME &&
                         parser_second(parser)->kind == TOKEN_PUNCTUATION &&
                         parser_second(parser)->word != WORD_LEFT_PAREN &&
                         parser_second(parser)->word != WORD_LESS);
}
