// Parses expressions, by precedence climbing.
#include "frontend/assembly/assembly.h"
#include "frontend/lex/operators.h"
#include "frontend/parse/parser.h"

static inline Syntax *parse_binary(Parser *parser, Precedence lowest);
static Syntax *parse_unary(Parser *parser);
static Id literal_value(Parser *parser);

static Syntax *parse_with_greater(Parser *parser, Precedence lowest, bool stops_at_greater)
{
    bool outer = parser->stops_at_greater;
    parser->stops_at_greater = stops_at_greater;
    Syntax *syntax = parse_binary(parser, lowest);
    parser->stops_at_greater = outer;
    return syntax;
}

Syntax *parse_expression(Parser *parser)
{
    return parse_with_greater(parser, PRECEDENCE_COMMA, false);
}

Syntax *parse_argument(Parser *parser)
{
    // Tables have thousands of these.
    const Token *token = parser->at;
    if (token->kind == TOKEN_NUMBER && token[1].word == WORD_COMMA)
        return parser_node_syntax(parser, literal_value(parser), token->location);
    return parse_with_greater(parser, PRECEDENCE_ASSIGNMENT, false);
}

Syntax *parse_generic_argument(Parser *parser)
{
    if (parser_is_at_modifier(parser) || parser_at(parser, WORD_unsigned) ||
        parser_at(parser, WORD_functype))
        return parse_type(parser);
    ir_descend(parser->pool, parser->at->location);
    Syntax *argument = parse_with_greater(parser, PRECEDENCE_CONDITIONAL, true);
    ir_ascend(parser->pool);
    return argument;
}

static void parse_items(Parser *parser, SyntaxVec *items, Word closing)
{
    ir_descend(parser->pool, parser->at->location);
    if (!items->capacity)
        *items = (SyntaxVec){arena_take(parser->arena, 3 * sizeof(Syntax *)), 0, 3};
    while (parser_continues(parser, closing)) {
        VEC_PUSH(parser->arena, items, parse_argument(parser));
        if (!parser_at(parser, closing))
            parser_expect(parser, WORD_COMMA);
    }
    ir_ascend(parser->pool);
}

static inline RecentNumber *slot_of_number(const Parser *parser, const Token *token)
{
    return &parser->unit->recent_numbers[token->text % COUNT_OF(parser->unit->recent_numbers)];
}

static inline Id recent_number(const Parser *parser, const Token *token)
{
    const RecentNumber *slot = slot_of_number(parser, token);
    return slot->text == token->text ? slot->value : 0;
}

static Id number_value(Parser *parser, const Token *token)
{
    Pool *pool = parser->pool;
    Id value = recent_number(parser, token);
    if (value)
        return value;
    uint32_t reported = pool->diagnostics->report_count;
    NumberLiteral number = literal_number(pool, *token);
    Id type = ir_basic_type(pool, number.type);
    value = ir_kind_is_float(number.type) ? ir_float(pool, type, number.real)
                                          : ir_integer(pool, type, (int64_t)number.integer);
    if (reported == pool->diagnostics->report_count)
        *slot_of_number(parser, token) = (RecentNumber){token->text, value};
    return value;
}

static Id literal_value(Parser *parser)
{
    Pool *pool = parser->pool;
    Text characters = {.arena = parser->arena};
    if (parser->at->kind == TOKEN_NUMBER)
        return number_value(parser, parser_next(parser));
    if (parser->at->kind == TOKEN_CHARACTER)
        return ir_integer(pool, ir_basic_type(pool, TYPE_UINT32),
                          literal_character(pool, *parser_next(parser)));
    while (parser->at->kind == TOKEN_STRING)
        literal_add_characters(pool, *parser_next(parser), &characters);
    return ir_text(pool, ir_string(pool, text_string(&characters), characters.count));
}

static bool starts_operand(const Token *token)
{
    if (token->kind == TOKEN_NAME)
        return token->word != WORD_is && token->word != WORD_as;
    return (token->kind != TOKEN_PUNCTUATION && token->kind != TOKEN_END) ||
           token->word == WORD_BANG || token->word == WORD_TILDE || token->word == WORD_LEFT_BRACE;
}

static bool may_start_operand(const Token *token)
{
    Word word = token->word;
    return word == WORD_LEFT_PAREN || word == WORD_MINUS || word == WORD_PLUS ||
           word == WORD_STAR || word == WORD_AMPERSAND || word == WORD_PLUS_PLUS ||
           word == WORD_MINUS_MINUS || word == WORD_SCOPE;
}

static bool is_cast(Parser *parser, const Syntax *inside)
{
    bool is_named = inside->kind == SYNTAX_NAME || inside->kind == SYNTAX_MEMBER;
    bool is_surely_type = inside->kind == SYNTAX_GENERIC || inside->kind == SYNTAX_POINTER ||
                          (inside->kind == SYNTAX_KEYWORD && inside->word == WORD_This);
    if (starts_operand(parser->at))
        return is_named || is_surely_type || inside->kind == SYNTAX_INDEX;
    return may_start_operand(parser->at) &&
           (is_surely_type || (is_named && parser_meaning(parser, inside) == MEANS_TYPE));
}

static bool is_at_lambda(const Parser *parser)
{
    const Token *first = parser->at + 1;
    const Token *after = first->word == WORD_RIGHT_PAREN ? first : parser_skip_type(parser, first);
    bool may_be =
        after && (after == first || after->kind == TOKEN_NAME || after->word == WORD_COLON);
    return may_be && parser_skip_brackets(parser->at)->word == WORD_FAT_ARROW;
}

// A lambda is a struct of its captures, with an `operator()`.
static Syntax *parse_lambda(Parser *parser)
{
    Pool *pool = parser->pool;
    Declarator declarator = {.name = ir_name(pool, WORD_FAT_ARROW),
                             .location = parser->at->location,
                             .modifiers = MODIFIER_PUBLIC | MODIFIER_HAS_BODY};
    bool uses_access_control = parser->unit->uses_access_control;
    Id closure = unit_new_decl(parser->unit, DECL_STRUCT, parser->scope, declarator);
    declarator.name = ir_name(pool, WORD_CALL);
    Syntax *lambda = parser_new_syntax(parser, SYNTAX_LAMBDA, declarator.location, NULL);
    lambda->id = unit_new_decl(parser->unit, DECL_FUNCTION, closure, declarator);
    parser->unit->uses_access_control = uses_access_control;
    parse_parameters(parser, lambda->id);
    parser_expect(parser, WORD_FAT_ARROW);
    if (parser_at(parser, WORD_LEFT_BRACE)) {
        unit_syntax(parser->unit, lambda->id)->body = parser->at;
        parser->at = parser_skip_brackets(parser->at);
    } else {
        lambda->left = parse_argument(parser);
    }
    // Nothing is left for the usual checks: the lambda is checked where it stands.
    ir_decl(pool, closure)->parts_done = ir_decl(pool, lambda->id)->parts_done = UINT8_MAX;
    return lambda;
}

static Syntax *parse_tuple(Parser *parser, Syntax *first, Location location)
{
    Syntax *tuple = parser_new_syntax(parser, SYNTAX_TUPLE, location, NULL);
    if (first)
        VEC_PUSH(parser->arena, &tuple->items, first);
    parse_items(parser, &tuple->items, WORD_RIGHT_PAREN);
    return tuple;
}

static Syntax *parse_parenthesized(Parser *parser, bool *is_whole)
{
    Location location = parser->at->location;
    if (is_at_lambda(parser)) {
        *is_whole = true;
        return parse_lambda(parser);
    }
    parser_next(parser);
    bool has_tuples = parser->unit->language_version >= 2026;
    if (has_tuples && parser_at(parser, WORD_RIGHT_PAREN))
        return parse_tuple(parser, NULL, location);
    bool is_type = (parser_is_at_modifier(parser) && !parser_at(parser, WORD_no_diff)) ||
                   parser_at(parser, WORD_unsigned);
    Syntax *inside = is_type ? parse_type(parser)
                             : (has_tuples ? parse_argument(parser) : parse_expression(parser));
    if (parser_accept(parser, WORD_COMMA))
        return parse_tuple(parser, inside, location);
    parser_expect(parser, WORD_RIGHT_PAREN);
    if (!is_type && !is_cast(parser, inside))
        return inside;
    Syntax *cast = parser_new_syntax(parser, SYNTAX_CAST, location, inside);
    cast->right = parse_unary(parser);
    *is_whole = true;
    return cast;
}

Id parse_operator_name(Parser *parser)
{
    if (parser_accept(parser, WORD_LEFT_PAREN)) {
        parser_expect(parser, WORD_RIGHT_PAREN);
        return ir_name(parser->pool, WORD_CALL);
    }
    if (parser->at->kind != TOKEN_PUNCTUATION || parser_at(parser, WORD_DOT) ||
        parser_at(parser, WORD_SCOPE))
        parser_fail(parser, "an operator");
    uint32_t length;
    Word word = operator_at(parser->at, parser_second(parser), &length);
    while (length--)
        parser_next(parser);
    if (word == WORD_QUESTION)
        parser_accept(parser, WORD_COLON);
    return ir_name(parser->pool, word ? word : WORD_QUESTION);
}

static Id parse_name(Parser *parser)
{
    return parser_accept(parser, WORD_operator) ? parse_operator_name(parser)
                                                : parser_expect_name(parser);
}

static Syntax *parse_primary(Parser *parser, bool *is_whole)
{
    const Token *token = parser->at;
    if (token->kind >= TOKEN_NUMBER)
        return parser_node_syntax(parser, literal_value(parser), token->location);
    if (token->word == WORD_LEFT_PAREN)
        return parse_parenthesized(parser, is_whole);
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_NAME, token->location, NULL);
    switch (token->word) {
    case WORD_LEFT_BRACE:
        syntax->kind = SYNTAX_LIST;
        parser_next(parser);
        parse_items(parser, &syntax->items, WORD_RIGHT_BRACE);
        return syntax;
    case WORD_true:
    case WORD_false:
        syntax->kind = SYNTAX_NODE;
        syntax->id = ir_bool(parser->pool, parser_next(parser)->word == WORD_true);
        return syntax;
    case WORD_this:
    case WORD_This:
    case WORD_none:
    case WORD_nullptr:
        syntax->kind = SYNTAX_KEYWORD;
        syntax->word = parser_next(parser)->word;
        return syntax;
    case WORD_spirv_asm:
        return parse_assembly(parser);
    default:
        syntax->word = parser_accept(parser, WORD_SCOPE) ? WORD_SCOPE : 0;
        if (parser->at->kind != TOKEN_NAME)
            parser_fail(parser, "an expression");
        syntax->id = parse_name(parser);
        return syntax;
    }
}

static bool is_at_generic_arguments(Parser *parser, const Syntax *left)
{
    if (left->kind != SYNTAX_NAME && left->kind != SYNTAX_MEMBER)
        return false;
    const Token *after = parser_skip_generic_arguments(parser, parser->at);
    if (!after)
        return false;
    NameMeaning meaning = left->kind == SYNTAX_NAME ? parser_meaning(parser, left) : MEANS_UNKNOWN;
    if (meaning)
        return meaning == MEANS_TYPE || meaning == MEANS_FUNCTION;
    for (const Token *at = parser->at; at < after; at++) {
        if (at->word == WORD_AND_AND || at->word == WORD_OR_OR || at->word == WORD_QUESTION)
            return false;
    }
    return after->kind == TOKEN_PUNCTUATION && !starts_operand(after) &&
           (!may_start_operand(after) || after->word == WORD_LEFT_PAREN ||
            after->word == WORD_SCOPE) &&
           (after->word != WORD_GREATER || parser->stops_at_greater);
}

// A quick test that leaves out the commonest tokens after an operand.
static inline bool may_be_postfix(const Token *token)
{
    Word word = token->word;
    return word != WORD_SEMICOLON && word != WORD_RIGHT_PAREN && word != WORD_COMMA &&
           word != WORD_ASSIGN && word != WORD_PLUS && word != WORD_RIGHT_BRACKET &&
           (word != WORD_STAR || token[1].kind == TOKEN_PUNCTUATION);
}

static __attribute__((noinline)) Syntax *parse_postfix(Parser *parser, Syntax *left)
{
    while (may_be_postfix(parser->at)) {
        const Token *token = parser->at;
        switch (token->word) {
        case WORD_LEFT_PAREN:
        case WORD_LEFT_BRACKET:
            left = parser_new_syntax(parser,
                                     token->word == WORD_LEFT_PAREN ? SYNTAX_CALL : SYNTAX_INDEX,
                                     parser_next(parser)->location, left);
            parse_items(parser, &left->items, token->word + 1);
            break;
        case WORD_DOT:
        case WORD_SCOPE:
        case WORD_ARROW:
            left = parser_new_syntax(parser, SYNTAX_MEMBER, token[1].location, left);
            left->word = parser_next(parser)->word;
            left->id = parse_name(parser);
            break;
        case WORD_PLUS_PLUS:
        case WORD_MINUS_MINUS:
            left = parser_new_syntax(parser, SYNTAX_POSTFIX, token->location, left);
            left->word = parser_next(parser)->word;
            break;
        case WORD_STAR: {
            const Token *after = token;
            while (after->word == WORD_STAR)
                after++;
            if (after->word != WORD_RIGHT_PAREN && after->word != WORD_GREATER &&
                after->word != WORD_COMMA)
                return left;
            left = parser_new_syntax(parser, SYNTAX_POINTER, parser_next(parser)->location, left);
            break;
        }
        case WORD_LESS:
            if (!is_at_generic_arguments(parser, left))
                return left;
            left = parse_generic_arguments(parser, left);
            break;
        default:
            return left;
        }
    }
    return left;
}

static bool is_at_prefix(const Parser *parser)
{
    const Token *next = parser_second(parser);
    switch (parser->at->word) {
    case WORD_PLUS:
    case WORD_MINUS:
    case WORD_BANG:
    case WORD_TILDE:
    case WORD_STAR:
    case WORD_AMPERSAND:
    case WORD_PLUS_PLUS:
    case WORD_MINUS_MINUS:
    case WORD_no_diff:
    case WORD_try:
        return true;
    case WORD_each:
    case WORD_expand:
        return next->kind == TOKEN_NAME || next->word == WORD_LEFT_PAREN;
    default:
        return false;
    }
}

bool parser_is_at_keyword_function(const Parser *parser)
{
    Word word = parser->at->word;
    return (word == WORD_sizeof || word == WORD_alignof || word == WORD_countof ||
            (word >= WORD___first && word <= WORD___packBranch) ||
            (word >= WORD_fwd_diff && word <= WORD___bwd_diff)) &&
           parser->at[1].word == WORD_LEFT_PAREN;
}

Syntax *parse_keyword_function(Parser *parser)
{
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_PREFIX, parser->at->location, NULL);
    syntax->word = parser_next(parser)->word;
    parser_expect(parser, WORD_LEFT_PAREN);
    syntax->left = parse_argument(parser);
    while (parser_accept(parser, WORD_COMMA))
        VEC_PUSH(parser->arena, &syntax->items, parse_argument(parser));
    parser_expect(parser, WORD_RIGHT_PAREN);
    return syntax;
}

static __attribute__((noinline)) Syntax *parse_any_unary(Parser *parser)
{
    ir_descend(parser->pool, parser->at->location);
    Syntax *syntax;
    bool is_whole = is_at_prefix(parser);
    Id lowest = parser_at(parser, WORD_MINUS) ? literal_lowest(parser->pool, parser->at[1]) : 0;
    if (lowest) {
        syntax = parser_node_syntax(parser, lowest, parser->at->location);
        parser->at += 2;
    } else if (is_whole) {
        syntax = parser_new_syntax(parser, SYNTAX_PREFIX, parser->at->location, NULL);
        syntax->word = parser_next(parser)->word;
        syntax->left = syntax->word == WORD_expand ? parse_binary(parser, PRECEDENCE_ASSIGNMENT)
                                                   : parse_unary(parser);
    } else if (parser_is_at_keyword_function(parser)) {
        syntax = parse_keyword_function(parser);
    } else {
        syntax = parse_primary(parser, &is_whole);
    }
    syntax = is_whole ? syntax : parse_postfix(parser, syntax);
    ir_ascend(parser->pool);
    return syntax;
}

static Syntax *parse_unary(Parser *parser)
{
    const Token *token = parser->at;
    bool is_name = token->kind == TOKEN_NAME && !token->word;
    Id number = token->kind == TOKEN_NUMBER ? recent_number(parser, token) : 0;
    if (!is_name && !number)
        return parse_any_unary(parser);
    Syntax *syntax =
        parser_new_syntax(parser, is_name ? SYNTAX_NAME : SYNTAX_NODE, token->location, NULL);
    syntax->id = is_name ? token->text : number;
    parser->at++;
    return may_be_postfix(token + 1) ? parse_postfix(parser, syntax) : syntax;
}

static Syntax *parse_conditional(Parser *parser, Syntax *condition, Location location)
{
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_CONDITIONAL, location, NULL);
    VEC_PUSH(parser->arena, &syntax->items, condition);
    VEC_PUSH(parser->arena, &syntax->items, parse_expression(parser));
    parser_expect(parser, WORD_COLON);
    VEC_PUSH(parser->arena, &syntax->items, parse_binary(parser, PRECEDENCE_ASSIGNMENT));
    return syntax;
}

// A quick test that leaves out most of what cannot continue an operand at that precedence.
static inline bool may_be_infix(const Token *token, Precedence lowest)
{
    return token->kind == TOKEN_NAME || binary_operator(token->word).precedence >= lowest ||
           token->word == WORD_GREATER;
}

static __attribute__((noinline)) Syntax *parse_infixes(Parser *parser, Syntax *left,
                                                       Precedence lowest)
{
    ir_descend(parser->pool, parser->at->location);
    while (parser->at->kind != TOKEN_END &&
           !(parser->stops_at_greater && parser_at(parser, WORD_GREATER))) {
        uint32_t length;
        Location location = parser->at->location;
        Word word = operator_at(parser->at, parser->at + 1, &length);
        bool takes_type = word == WORD_is || word == WORD_as;
        Precedence precedence = takes_type ? PRECEDENCE_RELATION : binary_operator(word).precedence;
        if (precedence < lowest)
            break;
        parser->at += length;
        if (word == WORD_QUESTION) {
            left = parse_conditional(parser, left, location);
            continue;
        }
        left = parser_new_syntax(parser, SYNTAX_BINARY, location, left);
        left->word = word;
        left->right =
            takes_type ? parse_type(parser)
                       : parse_binary(parser, precedence + (precedence != PRECEDENCE_ASSIGNMENT));
    }
    ir_ascend(parser->pool);
    return left;
}

static inline Syntax *parse_binary(Parser *parser, Precedence lowest)
{
    Syntax *left = parse_unary(parser);
    return may_be_infix(parser->at, lowest) ? parse_infixes(parser, left, lowest) : left;
}
