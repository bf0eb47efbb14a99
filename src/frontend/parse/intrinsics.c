// Binds declarations to the types and opcodes of the compiler, and to targets.
#include "frontend/parse/declarations.h"
#include "ir/capabilities/sets.h"

// `__magic(kind)` and `__intrinsic(opcode)` tie the builtin library to the compiler.
static void bind_intrinsic(Parser *parser, Id id, const Declarator *declarator)
{
    Pool *pool = parser->pool;
    Decl *decl = ir_decl(pool, id);
    bool is_type = decl->kind == DECL_STRUCT;
    const AttributeSyntax *attribute = syntax_attribute(parser->pool, &declarator->attributes,
                                                        is_type ? WORD___magic : WORD___intrinsic);
    if (!attribute)
        return;
    const char *name =
        attribute->arguments.count && attribute->arguments.items[0]->kind == SYNTAX_NAME
            ? ir_chars(pool, attribute->arguments.items[0]->id)
            : "";
    decl->intrinsic = is_type ? (uint16_t)ir_kind_named(name) : (uint16_t)ir_op_named(name);
    if (!decl->intrinsic || !pool->own_known)
        ir_fatal(pool, attribute->location, E_BAD_DECLARATION, "'%s' is not available here", name);
    if (is_type) {
        pool->own_known->decls[decl->intrinsic] = id;
        pool->own_known->types[decl->intrinsic] = ir_reference(pool, id, (Ids){0});
    }
}

// So that the link, and the modules that use it, need not read the attributes of what has none.
static void mark_target_use(Parser *parser, Id id, const Declarator *declarator)
{
    Pool *pool = parser->pool;
    Decl *decl = ir_decl(pool, id);
    if (decl->kind == DECL_FIELD || decl->kind == DECL_VARIABLE)
        return;
    if (syntax_attribute(pool, &declarator->attributes, WORD_require) ||
        (pool->own_known && decl->kind == DECL_FUNCTION && requirement_of_builtin(pool, id).count))
        decl->modifiers |= MODIFIER_REQUIRES;
    if (pool->own_known && decl->kind == DECL_ACCESSOR)
        decl->modifiers |= ir_decl(pool, decl->parent)->modifiers & MODIFIER_REQUIRES;
    if (syntax_attribute(pool, &declarator->attributes, WORD___target_intrinsic) ||
        syntax_attribute(pool, &declarator->attributes, WORD___intrinsic_op))
        decl->modifiers |= MODIFIER_TARGET_DEFINED;
}

void parser_bind_intrinsic(Parser *parser, Id decl, const Declarator *declarator)
{
    bind_intrinsic(parser, decl, declarator);
    mark_target_use(parser, decl, declarator);
}

Syntax *parse_target_directive(Parser *parser, bool has_parentheses)
{
    Syntax *list = parser_new_syntax(parser, SYNTAX_LIST, parser->at->location, NULL);
    if (has_parentheses)
        parser_expect(parser, WORD_LEFT_PAREN);
    do
        VEC_PUSH(parser->arena, &list->items, parse_argument(parser));
    while (parser_accept(parser, WORD_COMMA));
    if (has_parentheses)
        parser_expect(parser, WORD_RIGHT_PAREN);
    parser_expect(parser, WORD_SEMICOLON);
    return list;
}
