// Parses generic parameters and `where` clauses.
#include "frontend/parse/parser.h"

static void add_constraint(Parser *parser, Id owner, ConstraintSyntax constraint)
{
    VEC_PUSH(parser->arena, &unit_syntax(parser->unit, owner)->constraints, constraint);
}

static void parse_generic_parameter(Parser *parser, Id owner)
{
    Declarator declarator = {0};
    bool is_value = parser_accept(parser, WORD_let);
    if (parser_accept(parser, WORD_each))
        declarator.modifiers = MODIFIER_PACK;
    if (!is_value && !parser_accept(parser, WORD_typename) &&
        parser_second(parser)->kind == TOKEN_NAME) {
        is_value = true;
        declarator.type = parse_type(parser);
    }
    declarator.location = parser->at->location;
    declarator.name = parser_expect_name(parser);
    Syntax *annotation = parser_accept(parser, WORD_COLON) ? parse_type(parser) : NULL;
    if (is_value && annotation)
        declarator.type = annotation;
    if (parser_accept(parser, WORD_ASSIGN))
        declarator.initializer = parse_generic_argument(parser);
    Id parameter = unit_new_decl(
        parser->unit, is_value ? DECL_VALUE_PARAMETER : DECL_TYPE_PARAMETER, owner, declarator);
    unit_add_generic_parameter(parser->unit, owner, parameter);
    if (!is_value && annotation) {
        Syntax *subject = parser_node_syntax(
            parser, symbols_parameter(parser->unit->symbols, parameter), declarator.location);
        add_constraint(parser, owner, (ConstraintSyntax){CONSTRAINT_CONFORMS, subject, annotation});
    }
}

void parse_generic_parameters(Parser *parser, Id owner)
{
    if (!parser_accept(parser, WORD_LESS))
        return;
    while (parser_continues(parser, WORD_GREATER)) {
        parse_generic_parameter(parser, owner);
        if (!parser_at(parser, WORD_GREATER))
            parser_expect(parser, WORD_COMMA);
    }
}

// Both are equalities of values, each wrapped in a pack so that it checks as a type.
static void parse_pack_constraint(Parser *parser, Id owner)
{
    Location location = parser->at->location;
    Syntax *sides[] = {parse_keyword_function(parser), NULL};
    bool is_own = false;
    IR_FOR_EACH (parameter, ir_items(parser->pool, ir_decl(parser->pool, owner)->generics))
        is_own |= ir_decl(parser->pool, parameter)->name == sides[0]->left->id;
    if (!is_own && !parser->has_failed)
        ir_error(parser->pool, location, E_BAD_CONSTRAINT,
                 "this constraint must name a pack of the same declaration");
    if (sides[0]->word == WORD_nonempty) {
        sides[1] = parser_node_syntax(parser, ir_bool(parser->pool, true), location);
    } else {
        parser_expect(parser, WORD_EQUAL_EQUAL);
        sides[1] = parse_generic_argument(parser);
    }
    for (int i = 0; i < 2; i++) {
        sides[i] = parser_new_syntax(parser, SYNTAX_PREFIX, location, sides[i]);
        sides[i]->word = WORD_where;
    }
    add_constraint(parser, owner, (ConstraintSyntax){CONSTRAINT_EQUALS, sides[0], sides[1]});
}

void parse_where_clauses(Parser *parser, Id owner)
{
    while (parser_accept(parser, WORD_where)) {
        if ((parser_at(parser, WORD_nonempty) || parser_at(parser, WORD_countof)) &&
            parser->at[1].word == WORD_LEFT_PAREN) {
            parse_pack_constraint(parser, owner);
            continue;
        }
        if (parser->at->text == ir_c_string(parser->pool, "__hasDiffTypeInfo")) {
            Syntax *interface = parser_new_syntax(parser, SYNTAX_NAME, parser->at->location, NULL);
            interface->id = ir_name(parser->pool, WORD_IDifferentiable);
            add_constraint(parser, owner,
                           (ConstraintSyntax){CONSTRAINT_CONFORMS,
                                              parse_keyword_function(parser)->left, interface});
            continue;
        }
        bool is_optional = parser_accept(parser, WORD_optional);
        ConstraintSyntax constraint = {is_optional ? CONSTRAINT_OPTIONAL : CONSTRAINT_CONFORMS,
                                       parse_type(parser), NULL};
        if (parser_accept(parser, WORD_EQUAL_EQUAL)) {
            constraint.kind = is_optional ? CONSTRAINT_OPTIONAL : CONSTRAINT_EQUALS;
        } else if (parser_at(parser, WORD_LEFT_PAREN)) {
            parser_next(parser);
            constraint.other = parse_type(parser);
            parser_expect(parser, WORD_RIGHT_PAREN);
            constraint.kind =
                parser_accept(parser, WORD_implicit) ? CONSTRAINT_CONVERTS : CONSTRAINT_CASTS;
            add_constraint(parser, owner, constraint);
            continue;
        } else {
            parser_expect(parser, WORD_COLON);
        }
        do {
            constraint.other = parse_type(parser);
            add_constraint(parser, owner, constraint);
        } while (parser_accept(parser, WORD_COMMA));
    }
}
