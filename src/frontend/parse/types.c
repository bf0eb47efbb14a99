// Parses types, and scans over them where a type and an expression start alike.
#include "frontend/parse/parser.h"

// Long comparisons would otherwise be scanned once for each `<`.
enum { MAX_SCANNED_TOKENS = 20000, MAX_GENERIC_DEPTH = 1000 };

const Token *parser_skip_generic_arguments(const Parser *parser, const Token *open)
{
    uint32_t depth = 0;
    for (const Token *at = open; at->kind != TOKEN_END && at < open + MAX_SCANNED_TOKENS; at++) {
        switch (at->word) {
        case WORD_LESS:
            if (++depth > MAX_GENERIC_DEPTH && at[-2].word == WORD_LESS)
                ir_fatal(parser->pool, at->location, E_LIMIT,
                         "generic arguments nest more than %d deep", MAX_GENERIC_DEPTH);
            break;
        case WORD_GREATER:
            if (!--depth)
                return at + 1;
            break;
        case WORD_LEFT_PAREN:
        case WORD_LEFT_BRACKET:
            at = parser_skip_brackets(at) - 1;
            break;
        case WORD_RIGHT_PAREN:
        case WORD_RIGHT_BRACKET:
        case WORD_LEFT_BRACE:
        case WORD_RIGHT_BRACE:
        case WORD_SEMICOLON:
        case WORD_ASSIGN:
            return NULL;
        default:
            // A variable can be an argument only by way of one of its type's members.
            if (at->kind == TOKEN_NAME && at[1].word != WORD_DOT && at[-1].word != WORD_DOT &&
                at[-1].word != WORD_SCOPE &&
                map_get(&parser->local_meanings, at->text) == MEANS_VARIABLE)
                return NULL;
        }
    }
    return NULL;
}

const Token *parser_skip_type(const Parser *parser, const Token *at)
{
    if (at->word >= WORD___first && at->word <= WORD___packBranch && at[1].word == WORD_LEFT_PAREN)
        return parser_skip_brackets(at + 1);
    at += at->word == WORD_SCOPE;
    while (at && at->kind == TOKEN_NAME) {
        at = at[1].word == WORD_LESS ? parser_skip_generic_arguments(parser, at + 1) : at + 1;
        if (at && (at->word == WORD_DOT || at->word == WORD_SCOPE)) {
            at++;
            continue;
        }
        while (at && (at->word == WORD_LEFT_BRACKET || at->word == WORD_STAR))
            at = at->word == WORD_STAR ? at + 1 : parser_skip_brackets(at);
        return at;
    }
    return NULL;
}

Syntax *parse_generic_arguments(Parser *parser, Syntax *generic)
{
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_GENERIC, generic->location, generic);
    parser_expect(parser, WORD_LESS);

    while (parser_continues(parser, WORD_GREATER)) {
        if (syntax->items.count)
            parser_expect(parser, WORD_COMMA);
        VEC_PUSH(parser->arena, &syntax->items, parse_generic_argument(parser));
    }
    return syntax;
}

static Syntax *parse_named_type(Parser *parser)
{
    Location location = parser->at->location;
    Syntax *type = parser_new_syntax(parser, SYNTAX_NAME, location, NULL);
    type->word = parser_accept(parser, WORD_SCOPE) ? WORD_SCOPE : 0;
    if (parser->at->kind != TOKEN_NAME)
        parser_fail(parser, "a type");
    if (parser_at(parser, WORD_This))
        *type = (Syntax){.kind = SYNTAX_KEYWORD, .word = WORD_This, .location = location};
    for (Syntax *name = type;; name = type) {
        name->id = parser_expect_name(parser);
        if (parser_at(parser, WORD_LESS))
            type = parse_generic_arguments(parser, type);
        if (!parser_at(parser, WORD_DOT) && !parser_at(parser, WORD_SCOPE))
            return type;
        type = parser_new_syntax(parser, SYNTAX_MEMBER, parser->at->location, type);
        type->word = parser_next(parser)->word;
    }
}

// `T[2][3]` is an array of two, so later dimensions go inside.
Syntax *parse_array_dimensions(Parser *parser, Syntax *element)
{
    Syntax *outermost = element;
    for (Syntax **inner = &outermost; parser_at(parser, WORD_LEFT_BRACKET);
         inner = &(*inner)->left) {
        *inner = parser_new_syntax(parser, SYNTAX_INDEX, parser_next(parser)->location, element);
        if (!parser_at(parser, WORD_RIGHT_BRACKET))
            VEC_PUSH(parser->arena, &(*inner)->items, parse_expression(parser));
        parser_expect(parser, WORD_RIGHT_BRACKET);
    }
    return outermost;
}

static Syntax *parse_function_type(Parser *parser)
{
    Syntax *type =
        parser_new_syntax(parser, SYNTAX_FUNCTION_TYPE, parser_next(parser)->location, NULL);
    for (parser_expect(parser, WORD_LEFT_PAREN); parser_continues(parser, WORD_RIGHT_PAREN);) {
        if (type->items.count)
            parser_expect(parser, WORD_COMMA);
        VEC_PUSH(parser->arena, &type->items, parse_type(parser));
    }
    parser_expect(parser, WORD_ARROW);
    type->left = parse_type(parser);
    return type;
}

void parser_refuse_const_type(Parser *parser)
{
    ir_error(parser->pool, parser->at->location, E_BAD_MODIFIER,
             "'const' belongs to a variable, and cannot be part of a type");
}

static Syntax *parse_simple_type(Parser *parser)
{
    Location location = parser->at->location;
    Word word = parser->at->word;
    if (word == WORD_functype)
        return parse_function_type(parser);
    if (parser_is_at_keyword_function(parser))
        return parse_keyword_function(parser);
    if ((word == WORD_each || word == WORD_expand) && parser->at[1].word != WORD_COMMA) {
        parser_next(parser);
        Syntax *prefix = parser_new_syntax(parser, SYNTAX_PREFIX, location, parse_type(parser));
        prefix->word = word;
        return prefix;
    }
    while (parser_is_at_modifier(parser)) {
        if (parser_at(parser, WORD_const) && parser->at[-1].word != WORD_LEFT_PAREN)
            parser_refuse_const_type(parser);
        word = parser_next(parser)->word;
        if (word != WORD_row_major && word != WORD_column_major)
            continue;
        Syntax *ordered =
            parser_new_syntax(parser, SYNTAX_PREFIX, location, parse_simple_type(parser));
        ordered->word = word;
        return ordered;
    }
    if (parser_accept(parser, WORD_unsigned)) {
        if (parser->at->text == ir_c_string(parser->pool, "int"))
            parser_next(parser);
        return parser_node_syntax(parser, ir_basic_type(parser->pool, TYPE_UINT32), location);
    }
    if (!parser_accept(parser, WORD_LEFT_PAREN))
        return parse_named_type(parser);
    Syntax *type = parse_type(parser);
    parser_expect(parser, WORD_RIGHT_PAREN);
    if (!parser_at(parser, WORD_DOT) && !parser_at(parser, WORD_SCOPE))
        return type;
    type = parser_new_syntax(parser, SYNTAX_MEMBER, parser_next(parser)->location, type);
    type->id = parser_expect_name(parser);
    return type;
}

Syntax *parse_type(Parser *parser)
{
    ir_descend(parser->pool, parser->at->location);
    Syntax *type = parse_simple_type(parser);
    for (;;) {
        Location location = parser->at->location;
        if (parser_at(parser, WORD_LEFT_BRACKET)) {
            type = parser_new_syntax(parser, SYNTAX_INDEX, parser_next(parser)->location, type);
            if (!parser_at(parser, WORD_RIGHT_BRACKET))
                VEC_PUSH(parser->arena, &type->items, parse_expression(parser));
            parser_expect(parser, WORD_RIGHT_BRACKET);
        } else if (parser_accept(parser, WORD_STAR)) {
            type = parser_new_syntax(parser, SYNTAX_POINTER, location, type);
        } else if (parser_accept(parser, WORD_AMPERSAND)) {
            type = parser_new_syntax(parser, SYNTAX_BINARY, location, type);
            type->word = WORD_AMPERSAND;
            type->right = parse_type(parser);
        } else {
            ir_ascend(parser->pool);
            return type;
        }
    }
}
