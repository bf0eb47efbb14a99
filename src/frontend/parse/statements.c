// Parses function bodies.
#include "frontend/parse/declarations.h"

enum { MAX_CATCHES = 256 };

static Statement *parse_statement(Parser *parser);

static Statement *new_statement(Parser *parser, StatementKind kind)
{
    Statement *statement = ARENA_NEW(parser->arena, Statement);
    statement->kind = kind;
    statement->location = parser->at->location;
    return statement;
}

static void leave_scope(Parser *parser, uint32_t shadowed_count)
{
    while (parser->shadowed.count > shadowed_count) {
        ShadowedName old = parser->shadowed.items[--parser->shadowed.count];
        map_put(parser->arena, &parser->local_meanings, old.name, old.meaning);
    }
}

static Statement *parse_block(Parser *parser, Statement *block)
{
    uint32_t shadowed_count = parser->shadowed.count;
    parser_expect(parser, WORD_LEFT_BRACE);
    while (parser_continues(parser, WORD_RIGHT_BRACE)) {
        const Token *start = parser->at;
        VEC_PUSH(parser->arena, &block->children, parse_statement(parser));
        if (parser->has_failed)
            parser_recover(parser, start);
    }
    if (block != parser->outermost)
        leave_scope(parser, shadowed_count);
    return block;
}

// `is` and `as` can name variables too.
static bool is_type_test(const Token *token)
{
    Word next = token[1].word;
    return (token->word == WORD_is || token->word == WORD_as) && next != WORD_ASSIGN &&
           next != WORD_SEMICOLON && next != WORD_COMMA && next != WORD_LEFT_BRACKET;
}

static bool is_at_declaration(Parser *parser)
{
    const Token *start = parser->at;
    if (start->kind == TOKEN_NAME && !start->word && start[1].word == WORD_ASSIGN)
        return false;
    if (start->word == WORD_no_diff && (start[1].word < WORD_in || start[1].word > WORD_override))
        start++; // it starts expressions too
    else if (parser_is_at_modifier(parser) || parser_is_at_type_declaration(parser) ||
             start->word == WORD_unsigned)
        return true;
    const Token *after = parser_skip_type(parser, start);
    if (!after || after->kind != TOKEN_NAME || is_type_test(after) || start->word == WORD_try ||
        start->word == WORD_expand)
        return false;
    return after[-1].word != WORD_STAR || start->kind != TOKEN_NAME ||
           parser_meaning(parser, &(Syntax){.kind = SYNTAX_NAME, .id = start->text}) <= MEANS_TYPE;
}

static void parse_local_variables(Parser *parser, Statement *sequence, Declarator start)
{
    bool is_modern = !start.type && (parser_at(parser, WORD_var) || parser_at(parser, WORD_let));
    if (is_modern)
        start.modifiers |= parser_next(parser)->word == WORD_let ? MODIFIER_CONST : 0;
    else if (!start.type)
        start.type = parse_type(parser);
    if (parser_at(parser, WORD_const))
        parse_modifiers(parser, &start);
    parser_treat_constexpr_as_const(parser, &start);
    do {
        Location location = parser->at->location;
        Declarator *variable = arena_copy(parser->arena, &start, sizeof start);
        if (is_modern)
            parse_modern_declarator(parser, variable);
        else
            parse_declarator(parser, variable);
        parser_declare_local(parser, variable->name,
                             variable->modifiers & MODIFIER_CONST ? MEANS_CONSTANT
                                                                  : MEANS_VARIABLE);
        // One variable alone needs no sequence.
        Statement *statement = sequence;
        if (sequence->children.count || sequence->attributes.count ||
            parser_at(parser, WORD_COMMA)) {
            statement = new_statement(parser, STATEMENT_VARIABLE);
            statement->location = location;
            VEC_PUSH(parser->arena, &sequence->children, statement);
        }
        statement->kind = STATEMENT_VARIABLE;
        statement->variable = variable;
    } while (parser_accept(parser, WORD_COMMA));
    parser_expect(parser, WORD_SEMICOLON);
}

static void parse_simple_statement(Parser *parser, Statement *statement)
{
    if (!is_at_declaration(parser)) {
        statement->kind = STATEMENT_EXPRESSION;
        statement->value = parse_expression(parser);
        parser_expect(parser, WORD_SEMICOLON);
        return;
    }
    Declarator start = {.attributes = statement->attributes};
    parse_modifiers(parser, &start);
    if (parser_is_at_type_declaration(parser)) {
        Statement *type = new_statement(parser, STATEMENT_DECLARATION);
        Declarator lasting = {.modifiers = start.modifiers};
        type->id = parse_type_declaration(parser, lasting);
        VEC_PUSH(parser->arena, &statement->children, type);
        if (!parser_is_at_trailing_variable(parser))
            return;
        unit_syntax(parser->unit, type->id)->declarator.modifiers = 0; // they are the variable's
        start.type = parser_node_syntax(parser, type->id, type->location);
    }
    parse_local_variables(parser, statement, start);
}

static Syntax *parse_condition(Parser *parser)
{
    parser_expect(parser, WORD_LEFT_PAREN);
    Syntax *condition = parse_expression(parser);
    parser_expect(parser, WORD_RIGHT_PAREN);
    return condition;
}

static Syntax *parse_optional_expression(Parser *parser, Word closing)
{
    Syntax *value = parser_at(parser, closing) ? NULL : parse_expression(parser);
    parser_expect(parser, closing);
    return value;
}

static void parse_for(Parser *parser, Statement *statement)
{
    uint32_t shadowed_count = parser->shadowed.count;
    parser_expect(parser, WORD_LEFT_PAREN);
    if (!parser_accept(parser, WORD_SEMICOLON)) {
        statement->other = new_statement(parser, STATEMENT_SEQUENCE);
        parse_simple_statement(parser, statement->other);
    }
    statement->value = parse_optional_expression(parser, WORD_SEMICOLON);
    statement->step = parse_optional_expression(parser, WORD_RIGHT_PAREN);
    statement->body = parse_statement(parser);
    leave_scope(parser, shadowed_count);
}

// Each `catch` encloses those before it.
static StatementKind parse_catches(Parser *parser, Statement *statement)
{
    for (uint32_t count = 1; parser_accept(parser, WORD_catch); count++) {
        if (count > MAX_CATCHES)
            ir_fatal(parser->pool, statement->location, E_LIMIT,
                     "a 'do' can have at most %d 'catch' clauses", MAX_CATCHES);
        if (statement->other)
            statement->body = arena_copy(parser->arena, statement, sizeof *statement);
        statement->kind = STATEMENT_CATCH;
        statement->variable = NULL;
        uint32_t shadowed_count = parser->shadowed.count;
        if (parser_accept(parser, WORD_LEFT_PAREN)) {
            statement->variable = ARENA_NEW(parser->arena, Declarator);
            *statement->variable = parse_parameter(parser);
            parser_declare_local(parser, statement->variable->name, MEANS_VARIABLE);
            parser_expect(parser, WORD_RIGHT_PAREN);
        }
        statement->other = parse_statement(parser);
        leave_scope(parser, shadowed_count);
    }
    return STATEMENT_CATCH;
}

// What follows the `$` of `$for (i in Range(first, end))`.
static void parse_repeat(Parser *parser, Statement *statement)
{
    uint32_t shadowed_count = parser->shadowed.count;
    parser_expect(parser, WORD_for);
    parser_expect(parser, WORD_LEFT_PAREN);
    statement->id = parser_expect_name(parser);
    parser_expect(parser, WORD_in);
    parser_expect(parser, WORD_Range);
    parser_expect(parser, WORD_LEFT_PAREN);
    statement->step = parse_argument(parser);
    if (parser_accept(parser, WORD_COMMA)) {
        statement->value = statement->step;
        statement->step = parse_argument(parser);
    }
    parser_expect(parser, WORD_RIGHT_PAREN);
    parser_expect(parser, WORD_RIGHT_PAREN);
    parser_declare_local(parser, statement->id, MEANS_CONSTANT);
    statement->body = parse_statement(parser);
    leave_scope(parser, shadowed_count);
}

// The statement that a condition controls.
static Statement *parse_controlled(Parser *parser)
{
    if (parser_at(parser, WORD_SEMICOLON))
        ir_warning(parser->pool, parser->at->location, W_EMPTY_STATEMENT,
                   "this ';' is the whole body; write '{}' if that is meant");
    return parse_statement(parser);
}

// A chain of `else if` takes no stack.
static void parse_if(Parser *parser, Statement *statement)
{
    for (;; statement = statement->other) {
        uint32_t shadowed_count = parser->shadowed.count;
        parser_expect(parser, WORD_LEFT_PAREN);
        if (parser_at(parser, WORD_let) && parser->at[1].kind == TOKEN_NAME) {
            statement->id = parser->at[1].text;
            parser->at += 2;
            parser_expect(parser, WORD_ASSIGN);
        }
        statement->value = parse_expression(parser);
        parser_expect(parser, WORD_RIGHT_PAREN);
        parser_declare_local(parser, statement->id, MEANS_VARIABLE);
        statement->body = parse_controlled(parser);
        leave_scope(parser, shadowed_count);
        if (!parser_accept(parser, WORD_else))
            return;
        if (!parser_at(parser, WORD_if))
            break;
        statement->other = new_statement(parser, STATEMENT_IF);
        parser_next(parser);
    }
    statement->other = parse_statement(parser);
}

// The keyword has been taken. Returns the kind of statement.
static StatementKind parse_keyword_statement(Parser *parser, Statement *statement, Word keyword)
{
    switch (keyword) {
    case WORD_if:
        parse_if(parser, statement);
        return STATEMENT_IF;
    case WORD_for:
        parse_for(parser, statement);
        return STATEMENT_FOR;
    case WORD_while:
        statement->value = parse_condition(parser);
        statement->body = parse_statement(parser);
        return STATEMENT_FOR;
    case WORD_do:
        statement->body = parse_statement(parser);
        if (parser_at(parser, WORD_catch))
            return parse_catches(parser, statement);
        parser_expect(parser, WORD_while);
        statement->value = parse_condition(parser);
        parser_expect(parser, WORD_SEMICOLON);
        return STATEMENT_DO;
    case WORD_switch:
        statement->value = parse_condition(parser);
        parse_block(parser, statement);
        return STATEMENT_SWITCH;
    case WORD___target_switch:
    case WORD___stage_switch:
        statement->id = ir_name(parser->pool, keyword);
        parse_block(parser, statement);
        return STATEMENT_TARGET_SWITCH;
    case WORD_case:
    case WORD_default:
        statement->value = keyword == WORD_case ? parse_expression(parser) : NULL;
        parser_expect(parser, WORD_COLON);
        return STATEMENT_CASE;
    case WORD_break:
        statement->id = parser->at->kind == TOKEN_NAME ? parser_next(parser)->text : 0;
        parser_expect(parser, WORD_SEMICOLON);
        return STATEMENT_BREAK;
    case WORD_continue:
    case WORD_discard:
        parser_expect(parser, WORD_SEMICOLON);
        return keyword == WORD_continue ? STATEMENT_CONTINUE : STATEMENT_DISCARD;
    case WORD_return:
        statement->value = parse_optional_expression(parser, WORD_SEMICOLON);
        return STATEMENT_RETURN;
    case WORD_defer:
        statement->body = parse_statement(parser);
        return STATEMENT_DEFER;
    case WORD_throw:
        statement->value = parse_expression(parser);
        parser_expect(parser, WORD_SEMICOLON);
        return STATEMENT_THROW;
    case WORD_DOLLAR:
        parse_repeat(parser, statement);
        return STATEMENT_REPEAT;
    case WORD_using:
        parse_using(parser);
        return STATEMENT_SEQUENCE;
    case WORD___requireCapability:
    case WORD___requirePrelude:
    case WORD___requireTargetExtension:
    case WORD___intrinsic_asm:
        statement->id = ir_name(parser->pool, keyword);
        statement->value = parse_target_directive(parser, keyword != WORD___intrinsic_asm);
        return STATEMENT_TARGET_TEXT;
    default:
        parser->at--;
        parser_fail(parser, "a statement");
        return STATEMENT_SEQUENCE;
    }
}

static bool starts_keyword_statement(Word word)
{
    return (word >= WORD_if && word <= WORD_throw) || word == WORD_using ||
           (word >= WORD___requireCapability && word <= WORD___requireTargetExtension) ||
           word == WORD_DOLLAR || (word >= WORD___target_switch && word <= WORD___intrinsic_asm);
}

static Statement *parse_statement(Parser *parser)
{
    ir_descend(parser->pool, parser->at->location);
    Statement *statement = new_statement(parser, STATEMENT_SEQUENCE);
    if (parser_at(parser, WORD_LEFT_BRACKET))
        parse_attributes(parser, &statement->attributes);
    if (parser->at->kind == TOKEN_NAME && parser->at[1].word == WORD_COLON &&
        !parser_at(parser, WORD_default)) {
        statement->label = parser_next(parser)->text;
        parser_next(parser);
        parse_attributes(parser, &statement->attributes);
    }
    statement->location = parser->at->location;
    if (parser_at(parser, WORD_LEFT_BRACE))
        parse_block(parser, statement)->kind = STATEMENT_BLOCK;
    else if (starts_keyword_statement(parser->at->word))
        statement->kind = parse_keyword_statement(parser, statement, parser_next(parser)->word);
    else if (!parser_accept(parser, WORD_SEMICOLON))
        parse_simple_statement(parser, statement);
    ir_ascend(parser->pool);
    return statement;
}

Statement *parse_body(Unit *unit, Id function, Arena *arena)
{
    Pool *pool = unit->pool;
    Parser parser = {.unit = unit,
                     .pool = pool,
                     .arena = arena,
                     .at = unit_syntax(unit, function)->body,
                     .scope = function};
    map_reserve(arena, &parser.local_meanings, syntax_expected_locals(unit_syntax(unit, function)));
    IR_FOR_EACH (parameter, ir_items(pool, ir_decl(pool, function)->parameters))
        parser_declare_local(&parser, ir_field(pool, parameter)->name, MEANS_VARIABLE);
    Statement *body = new_statement(&parser, STATEMENT_BLOCK);
    parser.outermost = body;
    parse_block(&parser, body);
    return parser.has_failed || parser.has_recovered ? NULL : body;
}
