// Parses the instructions of a `spirv_asm` block.
#include "frontend/assembly/assembly.h"

#include <string.h>

static Syntax *new_part(Parser *parser, OperandForm form)
{
    Syntax *part = parser_new_syntax(parser, SYNTAX_ASSEMBLY, parser->at->location, NULL);
    part->word = form;
    return part;
}

static Syntax *parse_enclosed(Parser *parser, Syntax *(*parse)(Parser *))
{
    parser_expect(parser, WORD_LEFT_PAREN);
    Syntax *inside = parse(parser);
    parser_expect(parser, WORD_RIGHT_PAREN);
    return inside;
}

static Id parse_literal(Parser *parser)
{
    Pool *pool = parser->pool;
    if (parser->at->kind == TOKEN_STRING) {
        Text characters = {.arena = parser->arena};
        literal_add_characters(pool, *parser_next(parser), &characters);
        return ir_text(pool, ir_string(pool, text_string(&characters), characters.count));
    }
    bool is_negative = parser_accept(parser, WORD_MINUS);
    if (parser->at->kind != TOKEN_NUMBER) {
        parser_fail(parser, "a SPIR-V operand");
        return ir_int(pool, 0);
    }
    NumberLiteral number = literal_number(pool, *parser_next(parser));
    Id type = ir_basic_type(pool, number.type);
    return ir_kind_is_float(number.type)
               ? ir_float(pool, type, is_negative ? -number.real : number.real)
               : ir_integer(pool, type, (int64_t)(is_negative ? -number.integer : number.integer));
}

// `(expression)`, a literal, or a name with its members and elements.
static Syntax *parse_quoted(Parser *parser)
{
    if (parser_at(parser, WORD_LEFT_PAREN))
        return parse_enclosed(parser, parse_expression);
    Location location = parser->at->location;
    if (parser->at->kind == TOKEN_NUMBER || parser->at->kind == TOKEN_STRING)
        return parser_node_syntax(parser, parse_literal(parser), location);
    Word word = parser->at->word;
    if (word == WORD_true || word == WORD_false)
        return parser_node_syntax(
            parser, ir_bool(parser->pool, parser_next(parser)->word == WORD_true), location);
    Syntax *quoted =
        parser_new_syntax(parser, word == WORD_this ? SYNTAX_KEYWORD : SYNTAX_NAME, location, NULL);
    quoted->word = word == WORD_this ? WORD_this : 0;
    quoted->id = parser_expect_name(parser);
    for (uint32_t depth = 0;; depth++) {
        word = parser->at->word;
        if (word != WORD_DOT && word != WORD_SCOPE && word != WORD_LEFT_BRACKET) {
            parser->pool->depth -= depth;
            return quoted;
        }
        ir_descend(parser->pool, parser_next(parser)->location);
        quoted = parser_new_syntax(parser, word == WORD_LEFT_BRACKET ? SYNTAX_INDEX : SYNTAX_MEMBER,
                                   parser->at->location, quoted);
        if (word == WORD_LEFT_BRACKET) {
            VEC_PUSH(parser->arena, &quoted->items, parse_expression(parser));
            parser_expect(parser, WORD_RIGHT_BRACKET);
        } else {
            quoted->word = word;
            quoted->id = parser_expect_name(parser);
        }
    }
}

static void parse_function_operand(Parser *parser, Syntax *operand)
{
    operand->word = OPERAND_FUNCTION;
    if (strcmp(ir_chars(parser->pool, operand->id), "builtin") != 0) {
        operand->left = parse_enclosed(parser, parse_expression);
        return;
    }
    parser_next(parser);
    operand->right = new_part(parser, OPERAND_WORD);
    operand->right->id = parser_expect_name(parser);
    parser_expect(parser, WORD_COLON);
    operand->left = parse_type(parser);
    parser_expect(parser, WORD_RIGHT_PAREN);
}

static Syntax *parse_single_operand(Parser *parser)
{
    Syntax *operand = new_part(parser, OPERAND_WORD);
    Word word = parser->at->word;
    if (parser_accept(parser, WORD_PERCENT)) {
        operand->word = OPERAND_NAME;
        operand->id = parser->at->kind == TOKEN_NUMBER ? parser_next(parser)->text
                                                       : parser_expect_name(parser);
    } else if (parser_accept(parser, WORD_DOLLAR_DOLLAR)) {
        operand->word = OPERAND_TYPE;
        operand->left = parse_type(parser);
    } else if (word == WORD_DOLLAR || word == WORD_AMPERSAND || word == WORD_BANG) {
        parser_next(parser);
        operand->word = word == WORD_DOLLAR
                            ? OPERAND_VALUE
                            : (word == WORD_BANG ? OPERAND_IMMEDIATE : OPERAND_ADDRESS);
        operand->left = parse_quoted(parser);
    } else if (parser->at->kind == TOKEN_NAME) {
        operand->id = parser_next(parser)->text;
        if (parser_at(parser, WORD_LEFT_PAREN))
            parse_function_operand(parser, operand);
    } else {
        operand->word = OPERAND_LITERAL;
        operand->id = parse_literal(parser);
    }
    return operand;
}

static Syntax *parse_operand(Parser *parser)
{
    Syntax *first = parse_single_operand(parser);
    if (!parser_at(parser, WORD_PIPE))
        return first;
    Syntax *mask = new_part(parser, OPERAND_MASK);
    VEC_PUSH(parser->arena, &mask->items, first);
    while (parser_accept(parser, WORD_PIPE))
        VEC_PUSH(parser->arena, &mask->items, parse_single_operand(parser));
    return mask;
}

static bool is_at_instruction_end(const Parser *parser)
{
    return parser->at->kind == TOKEN_END || parser_at(parser, WORD_SEMICOLON) ||
           parser_at(parser, WORD_RIGHT_BRACE);
}

static Syntax *parse_instruction(Parser *parser)
{
    Syntax *instruction = new_part(parser, OPERAND_WORD);
    Word second = parser_second(parser)->word;
    if (parser_at(parser, WORD_PERCENT) || second == WORD_COLON || second == WORD_ASSIGN) {
        instruction->left = parse_single_operand(parser);
        if (parser_accept(parser, WORD_COLON))
            instruction->right = parse_single_operand(parser);
        parser_expect(parser, WORD_ASSIGN);
    }
    instruction->location = parser->at->location;
    if (parser->at->kind != TOKEN_NAME && parser->at->kind != TOKEN_NUMBER)
        parser_fail(parser, "a SPIR-V opcode");
    instruction->id = parser_next(parser)->text;
    while (!is_at_instruction_end(parser))
        VEC_PUSH(parser->arena, &instruction->items, parse_operand(parser));
    return instruction;
}

Syntax *parse_assembly(Parser *parser)
{
    Syntax *block = new_part(parser, OPERAND_WORD);
    parser_next(parser);
    parser_expect(parser, WORD_LEFT_BRACE);
    while (parser_continues(parser, WORD_RIGHT_BRACE)) {
        if (!parser_accept(parser, WORD_SEMICOLON))
            VEC_PUSH(parser->arena, &block->items, parse_instruction(parser));
    }
    return block;
}
