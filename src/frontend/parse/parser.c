// The parser's small steps: expecting tokens, failing, and making nodes.
#include "frontend/parse/parser.h"

static void stop(Parser *parser)
{
    static const Token ends[1 + TOKEN_LOOKAHEAD] = {0};
    parser->has_failed = true;
    parser->at = ends + 1;
}

void parser_recover(Parser *parser, const Token *start)
{
    if (!parser->has_failed)
        return;
    const Token *at = start;
    for (int depth = 0; at->kind != TOKEN_END; at++) {
        Word word = at->word;
        if (word == WORD_RIGHT_BRACE && at != start)
            break;
        if (word == WORD_LEFT_BRACE)
            at = parser_skip_brackets(at) - 1;
        depth += (word == WORD_LEFT_PAREN) - (word == WORD_RIGHT_PAREN);
        bool ends = word == WORD_LEFT_BRACE || word == WORD_RIGHT_BRACE ||
                    (word == WORD_SEMICOLON && depth <= 0);
        Word next = at[1].word;
        if (ends && next != WORD_else && next != WORD_catch && next != WORD_RIGHT_PAREN &&
            next != WORD_COMMA && !(start->word == WORD_do && next == WORD_while)) {
            at++;
            break;
        }
    }
    stop(parser);
    if (at->kind == TOKEN_END)
        return;
    parser->at = at;
    parser->has_failed = false;
    parser->has_recovered = true;
}

void parser_fail(Parser *parser, const char *what)
{
    const Token *token = parser->at;
    if (!parser->has_failed && token->kind == TOKEN_END)
        ir_error(parser->pool, token->location, E_SYNTAX, "expected %s, but the file ends", what);
    else if (!parser->has_failed)
        ir_error(parser->pool, token->location, E_SYNTAX, "expected %s, but found '%s'", what,
                 ir_chars(parser->pool, token->text));
    stop(parser);
}

void parser_unsupported(Parser *parser, const char *what)
{
    if (!parser->has_failed)
        ir_error(parser->pool, parser->at->location, E_UNSUPPORTED, "%s is not implemented", what);
    stop(parser);
}

void parser_fail_to_find(Parser *parser, Word word)
{
    parser_fail(parser, string_format(parser->arena, "'%s'",
                                      ir_chars(parser->pool, ir_name(parser->pool, word))));
}

Id parser_expect_name(Parser *parser)
{
    if (parser->at->kind == TOKEN_NAME)
        return parser_next(parser)->text;
    parser_fail(parser, "a name");
    return ir_name(parser->pool, WORD_QUESTION);
}

const Token *parser_skip_brackets(const Token *open)
{
    Word opening = open->word;
    Word closing = opening + 1;
    for (uint32_t depth = 0; open->kind != TOKEN_END; open++) {
        depth += open->word == opening;
        if (open->word == closing && !--depth)
            return open + 1;
    }
    return open;
}

Syntax *parser_node_syntax(Parser *parser, Id node, Location location)
{
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_NODE, location, NULL);
    syntax->id = node;
    return syntax;
}

NameMeaning parser_meaning(Parser *parser, const Syntax *name)
{
    const Syntax *first = name;
    while (first->kind == SYNTAX_MEMBER || first->kind == SYNTAX_GENERIC)
        first = first->left;
    if (first->kind != SYNTAX_NAME)
        return MEANS_UNKNOWN;
    NameMeaning local = map_get(&parser->local_meanings, first->id);
    if (local)
        return first == name ? local : MEANS_UNKNOWN;
    Locals *locals = ir_kind(parser->pool, parser->scope) == NODE_DECL
                         ? unit_syntax(parser->unit, parser->scope)->locals
                         : NULL;
    return parser->unit->meaning_of(parser->unit, parser->scope, locals, name);
}

void parser_declare_local(Parser *parser, Id name, NameMeaning meaning)
{
    if (!name)
        return;
    uint32_t *place = map_place(parser->arena, &parser->local_meanings, name);
    VEC_PUSH(parser->arena, &parser->shadowed, {name, *place});
    *place = meaning;
}

// An address would change a requirement's signature, and that of a derivative.
static bool takes_this_by_constref(const Pool *pool, Id parent, const Declarator *declarator)
{
    bool takes = false;
    VEC_FOR_EACH (attribute, &declarator->attributes) {
        Word word = ir_word(pool, attribute->name);
        if (word >= WORD_Differentiable && word <= WORD_PrimalSubstituteOf)
            return false;
        takes |= word == WORD_constref;
    }
    return takes && !(declarator->modifiers & (MODIFIER_STATIC | MODIFIER_MUTATING)) &&
           !ir_is_decl(pool, parent, DECL_INTERFACE) &&
           !ir_is_decl(pool, ir_parent(pool, parent), DECL_INTERFACE);
}

Id unit_new_decl(Unit *unit, DeclKind kind, Id parent, Declarator declarator)
{
    Pool *pool = unit->pool;
    Id id = ir_allocate(pool, NODE_DECL, sizeof(Decl));
    Decl *decl = ir_decl(pool, id);
    decl->kind = kind;
    decl->name = declarator.name;
    decl->parent = parent;
    decl->location = declarator.location;
    decl->modifiers = declarator.modifiers;
    if ((kind == DECL_FUNCTION || kind == DECL_ACCESSOR) &&
        takes_this_by_constref(pool, parent, &declarator))
        decl->modifiers |= MODIFIER_REF | MODIFIER_CONSTREF;
    if (kind >= DECL_FUNCTION && decl->modifiers & MODIFIER_REF)
        decl->modifiers |= MODIFIER_MUTATING | MODIFIER_INLINE; // `[__ref]` is about `this`
    decl->module = pool->builtins ? MODULE_OWN : MODULE_BUILTIN;
    decl->origin = unit->syntax.count;
    DeclSyntax *syntax = ARENA_NEW(&pool->arena, DeclSyntax);
    syntax->declarator = declarator;
    syntax->file_block = unit->file_block;
    if (ir_kind(pool, parent) == NODE_DECL) {
        const Decl *outer = ir_decl(pool, parent);
        decl->generic_count = outer->generic_count + (outer->kind == DECL_INTERFACE);
        syntax->locals = unit_syntax(unit, parent)->locals;
        syntax->file_block = unit_syntax(unit, parent)->file_block;
    }
    unit->uses_access_control |= declarator.modifiers & MODIFIERS_OF_VISIBILITY;
    VEC_PUSH(&pool->arena, &unit->syntax, syntax);
    VEC_PUSH(&pool->arena, &pool->decls, id);
    return id;
}

void unit_add_generic_parameter(Unit *unit, Id owner, Id parameter)
{
    enum { MAX_GENERIC_PARAMETERS = 4096 };
    Decl *decl = ir_decl(unit->pool, owner);
    if (decl->generic_count >= MAX_GENERIC_PARAMETERS)
        ir_fatal(unit->pool, decl->location, E_LIMIT,
                 "more than %d generic parameters are in scope", MAX_GENERIC_PARAMETERS);
    ir_decl(unit->pool, parameter)->index = decl->generic_count++;
    ir_decl(unit->pool, parameter)->generic_count = 0;
    decl->generics = ir_list_append(unit->pool, decl->generics, parameter);
}
