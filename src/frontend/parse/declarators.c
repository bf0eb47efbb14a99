// Parses what surrounds a declared name: attributes, modifiers, dimensions and semantics.
#include "frontend/parse/declarations.h"

#include <string.h>

const AttributeSyntax *syntax_attribute(const Pool *pool, const AttributeVec *attributes, Word name)
{
    VEC_FOR_EACH (attribute, attributes) {
        if (attribute->name == ir_name(pool, name))
            return attribute;
    }
    return NULL;
}

static uint32_t modifier_bits(Word word)
{
    static const uint32_t bits[WORD_COUNT] = {
        [WORD_in] = MODIFIER_IN,
        [WORD_out] = MODIFIER_OUT,
        [WORD_inout] = MODIFIER_IN | MODIFIER_OUT,
        [WORD___ref] = MODIFIER_REF,
        [WORD___constref] = MODIFIER_CONSTREF,
        [WORD_const] = MODIFIER_CONST,
        [WORD_static] = MODIFIER_STATIC,
        [WORD_uniform] = MODIFIER_UNIFORM,
        [WORD_extern] = MODIFIER_EXTERN,
        [WORD_export] = MODIFIER_EXPORT,
        [WORD_public] = MODIFIER_PUBLIC,
        [WORD_internal] = MODIFIER_INTERNAL,
        [WORD_private] = MODIFIER_PRIVATE,
        [WORD___exported] = MODIFIER_EXPORTED,
        [WORD_groupshared] = MODIFIER_GROUPSHARED,
        [WORD_no_diff] = MODIFIER_NO_DIFF,
        [WORD_row_major] = MODIFIER_ROW_MAJOR,
        [WORD_column_major] = MODIFIER_COLUMN_MAJOR,
        [WORD_override] = MODIFIER_OVERRIDE,
        [WORD_deprecated] = MODIFIER_DEPRECATED,
        [WORD_RemovedSince] = MODIFIER_DEPRECATED,
        [WORD_mutating] = MODIFIER_MUTATING,
        [WORD_ForceInline] = MODIFIER_INLINE,
        [WORD___unsafeForceInlineEarly] = MODIFIER_INLINE,
    };
    return bits[word];
}

static bool is_glsl_modifier(Word word)
{
    return word >= WORD_buffer && word <= WORD_taskPayloadSharedEXT;
}

static bool names_global_type(const Parser *parser, Id name)
{
    Ids found = symbols_find(parser->unit->symbols, parser->pool->known->root_namespace, name);
    return found.count && ir_decl(parser->pool, found.items[0])->kind <= DECL_ALIAS;
}

// Modifiers are not reserved: `sample` or `point` is one only where a declaration goes on after it.
bool parser_is_at_modifier(const Parser *parser)
{
    Word word = parser->at->word;
    if ((word < WORD_in || word > WORD___postfix) && word != WORD_line && word != WORD_constexpr &&
        !(parser->unit->is_glsl && is_glsl_modifier(word)))
        return false;
    const Token *next = parser->at + 1;
    if ((word >= WORD_in && word <= WORD_override) || word == WORD_constexpr)
        return next->kind == TOKEN_NAME || next->word == WORD_SCOPE ||
               (next->word == WORD_LEFT_BRACKET && word >= WORD_static);
    return next->kind == TOKEN_NAME && next->word != WORD_is && next->word != WORD_as &&
           next[1].word != WORD_SEMICOLON && next[1].word != WORD_ASSIGN &&
           (next[1].kind == TOKEN_NAME || !names_global_type(parser, parser->at->text));
}

static void parse_attribute_arguments(Parser *parser, AttributeSyntax *attribute)
{
    if (!parser_accept(parser, WORD_LEFT_PAREN))
        return;
    while (parser_continues(parser, WORD_RIGHT_PAREN)) {
        VEC_PUSH(parser->arena, &attribute->arguments, parse_argument(parser));
        if (!parser_at(parser, WORD_RIGHT_PAREN))
            parser_expect(parser, WORD_COMMA);
    }
}

static AttributeSyntax parse_attribute(Parser *parser)
{
    Pool *pool = parser->pool;
    parser_accept(parser, WORD_SCOPE);
    AttributeSyntax attribute = {.location = parser->at->location};
    attribute.name = parser_expect_name(parser);
    while (parser_accept(parser, WORD_SCOPE)) {
        if (!attribute.path.count)
            VEC_PUSH(parser->arena, &attribute.path, attribute.name);
        VEC_PUSH(parser->arena, &attribute.path, parser_expect_name(parser));
        attribute.name =
            ir_c_string(pool, string_format(parser->arena, "%s_%s", ir_chars(pool, attribute.name),
                                            ir_chars(pool, VEC_LAST(&attribute.path))));
    }
    Word word = ir_word(pool, attribute.name);
    if (word == WORD_NumThreads || word == WORD_Shader)
        attribute.name = ir_name(pool, word == WORD_Shader ? WORD_shader : WORD_numthreads);
    else if (word == WORD_gl_binding)
        attribute.name = ir_name(pool, WORD_vk_binding);
    parse_attribute_arguments(parser, &attribute);
    return attribute;
}

void parse_attributes(Parser *parser, AttributeVec *attributes)
{
    while (parser_accept(parser, WORD_LEFT_BRACKET)) {
        bool is_doubled = parser_accept(parser, WORD_LEFT_BRACKET);
        while (parser_continues(parser, WORD_RIGHT_BRACKET)) {
            VEC_PUSH(parser->arena, attributes, parse_attribute(parser));
            VEC_LAST(attributes).is_bracketed = true;
            parser_accept(parser, WORD_COMMA);
        }
        if (is_doubled)
            parser_expect(parser, WORD_RIGHT_BRACKET);
    }
}

// These are attributes without brackets.
static bool is_at_bare_attribute(const Parser *parser)
{
    static const char *const names[] = {"intrinsic",        "magic",
                                        "intrinsic_op",     "implicit_conversion",
                                        "target_intrinsic", "specialized_for_target",
                                        "glsl_extension",   "glsl_version",
                                        "spirv_version",    "wgsl_extension",
                                        "cuda_sm_version"};
    const char *spelling = ir_chars(parser->pool, parser->at->text);
    for (size_t i = 0; spelling[0] == '_' && spelling[1] == '_' && i < COUNT_OF(names); i++) {
        if (strcmp(spelling + 2, names[i]) == 0)
            return true;
    }
    return false;
}

static void add_modifier(Parser *parser, Declarator *declarator, const Token *token)
{
    uint32_t bits = modifier_bits(token->word);
    uint32_t rivals = bits & MODIFIERS_OF_VISIBILITY
                          ? MODIFIERS_OF_VISIBILITY
                          : bits & (MODIFIER_IN | MODIFIER_OUT | MODIFIER_STATIC |
                                    MODIFIER_UNIFORM | MODIFIER_CONST | MODIFIERS_OF_ORDER);
    const AttributeSyntax *earlier =
        bits ? NULL : syntax_attribute(parser->pool, &declarator->attributes, token->word);
    if (declarator->modifiers & rivals ||
        (earlier && !earlier->is_bracketed && !parser->unit->is_glsl))
        ir_error(parser->pool, token->location, E_BAD_MODIFIER,
                 "'%s' repeats or contradicts an earlier modifier",
                 ir_chars(parser->pool, token->text));
    declarator->modifiers |= bits;
    if (!bits)
        VEC_PUSH(parser->arena, &declarator->attributes,
                 {.name = token->text, .location = token->location});
}

void parse_modifiers(Parser *parser, Declarator *declarator)
{
    for (;;) {
        const Token *token = parser->at;
        if (token->word == WORD_LEFT_BRACKET) {
            parse_attributes(parser, &declarator->attributes);
        } else if (token->word == WORD_layout && token[1].word == WORD_LEFT_PAREN) {
            parse_layout(parser, declarator);
        } else if (is_at_bare_attribute(parser)) {
            VEC_PUSH(parser->arena, &declarator->attributes, parse_attribute(parser));
        } else if (parser_is_at_modifier(parser)) {
            add_modifier(parser, declarator, parser_next(parser));
        } else {
            break;
        }
    }
    VEC_FOR_EACH (attribute, &declarator->attributes)
        declarator->modifiers |= modifier_bits(ir_word(parser->pool, attribute->name));
}

void parser_treat_constexpr_as_const(Parser *parser, Declarator *variable)
{
    if (syntax_attribute(parser->pool, &variable->attributes, WORD_constexpr))
        variable->modifiers |= MODIFIER_CONST;
}

static AttributeSyntax parse_annotation(Parser *parser)
{
    Pool *pool = parser->pool;
    AttributeSyntax attribute = {.location = parser->at->location};
    if (parser->at->kind != TOKEN_NAME) {
        attribute.name = ir_name(pool, WORD___bit_width);
        VEC_PUSH(parser->arena, &attribute.arguments, parse_generic_argument(parser));
    } else if (parser->at[1].word == WORD_LEFT_PAREN) {
        attribute.name = parser_next(parser)->text;
        for (parser_next(parser); parser_continues(parser, WORD_RIGHT_PAREN);) {
            const Token *token = parser_next(parser);
            if (token->kind != TOKEN_PUNCTUATION)
                VEC_PUSH(parser->arena, &attribute.arguments,
                         parser_node_syntax(parser, ir_text(pool, token->text), token->location));
        }
    } else {
        attribute.name = ir_name(pool, WORD___semantic);
        VEC_PUSH(parser->arena, &attribute.arguments,
                 parser_node_syntax(parser, ir_text(pool, parser_next(parser)->text),
                                    attribute.location));
    }
    return attribute;
}

// No list of generic parameters has a `;` before its first `>`.
const Token *parser_skip_effect_annotation(const Token *at)
{
    if (at->word != WORD_LESS)
        return NULL;
    while (at->kind != TOKEN_END && at->word != WORD_GREATER && at->word != WORD_LEFT_BRACE)
        at++;
    return at->word == WORD_GREATER && at[-1].word == WORD_SEMICOLON ? at + 1 : NULL;
}

void parse_annotations(Parser *parser, Declarator *declarator)
{
    // Declarators of one statement start out sharing their attributes.
    declarator->attributes.capacity = declarator->attributes.count;
    while (parser_accept(parser, WORD_COLON))
        VEC_PUSH(parser->arena, &declarator->attributes, parse_annotation(parser));
    const Token *after = parser_skip_effect_annotation(parser->at);
    parser->at = after ? after : parser->at;
}

static void parse_initializer(Parser *parser, Declarator *declarator)
{
    parse_annotations(parser, declarator);
    if (parser_accept(parser, WORD_ASSIGN))
        declarator->initializer = parse_argument(parser);
}

static void parse_declared_name(Parser *parser, Declarator *declarator);

// In `int (*rows)[2]`, what follows the parentheses applies to the type first.
static void parse_enclosed_name(Parser *parser, Declarator *declarator)
{
    const Token *open = parser->at;
    ir_descend(parser->pool, open->location);
    parser->at = parser_skip_brackets(open);
    declarator->type = parse_array_dimensions(parser, declarator->type);
    const Token *end = parser->at;
    if (!parser->has_failed) {
        parser->at = open + 1;
        parse_declared_name(parser, declarator);
        parser_expect(parser, WORD_RIGHT_PAREN);
    }
    parser->at = parser->has_failed ? parser->at : end;
    ir_ascend(parser->pool);
}

static void parse_declared_name(Parser *parser, Declarator *declarator)
{
    while (parser_at(parser, WORD_STAR))
        declarator->type = parser_new_syntax(parser, SYNTAX_POINTER, parser_next(parser)->location,
                                             declarator->type);
    if (parser_at(parser, WORD_LEFT_PAREN)) {
        parse_enclosed_name(parser, declarator);
        return;
    }
    if (declarator->type && declarator->type->kind == SYNTAX_POINTER &&
        declarator->modifiers & MODIFIER_CONST && !(declarator->modifiers & MODIFIER_STATIC))
        ir_error(parser->pool, declarator->type->location, E_BAD_MODIFIER,
                 "there are no 'const' pointers; use 'Ptr<T, Access.Read>'");
    declarator->location = parser->at->location;
    declarator->name = parser_at(parser, WORD_COLON) && parser->at[1].kind == TOKEN_NUMBER
                           ? 0
                           : parser_expect_name(parser);
    declarator->type = parse_array_dimensions(parser, declarator->type);
}

void parse_declarator(Parser *parser, Declarator *declarator)
{
    parse_declared_name(parser, declarator);
    parse_initializer(parser, declarator);
}

void parse_modern_declarator(Parser *parser, Declarator *declarator)
{
    declarator->location = parser->at->location;
    declarator->name = parser_expect_name(parser);
    if (parser_accept(parser, WORD_COLON)) {
        parse_modifiers(parser, declarator);
        declarator->type = parse_type(parser);
    }
    parse_initializer(parser, declarator);
}

// `out vertices T name[N]` is an `OutputVertices<T, N>`.
static void translate_mesh_output(Parser *parser, Declarator *parameter)
{
    static const char *const types[] = {"OutputVertices", "OutputIndices", "OutputPrimitives"};
    Syntax *array = parameter->type;
    for (Word word = WORD_vertices; word <= WORD_primitives; word++) {
        if (array->kind != SYNTAX_INDEX || !array->items.count ||
            !syntax_attribute(parser->pool, &parameter->attributes, word))
            continue;
        Syntax *name = parser_new_syntax(parser, SYNTAX_NAME, array->location, NULL);
        name->id = ir_c_string(parser->pool, types[word - WORD_vertices]);
        parameter->type = parser_new_syntax(parser, SYNTAX_GENERIC, array->location, name);
        VEC_PUSH(parser->arena, &parameter->type->items, array->left);
        VEC_PUSH(parser->arena, &parameter->type->items, array->items.items[0]);
        parameter->modifiers &= ~(MODIFIER_IN | MODIFIER_OUT);
    }
}

Declarator parse_parameter(Parser *parser)
{
    Declarator parameter = {.location = parser->at->location};
    parse_modifiers(parser, &parameter);
    if (parser->at->kind == TOKEN_NAME && parser->at[1].word == WORD_COLON) {
        parse_modern_declarator(parser, &parameter);
        if (!(parameter.modifiers & (MODIFIERS_BY_ADDRESS | MODIFIER_IN)))
            parameter.modifiers |= MODIFIER_CONST;
        return parameter;
    }
    // A setter knows the type of its new value.
    bool is_in_storage = ir_is_decl(parser->pool, parser->scope, DECL_PROPERTY) ||
                         ir_is_decl(parser->pool, parser->scope, DECL_SUBSCRIPT);
    if (is_in_storage && parser->at[1].word == WORD_RIGHT_PAREN &&
        parser->at[-1].word == WORD_LEFT_PAREN && parser->at[-2].word == WORD_set) {
        parameter.name = parser_expect_name(parser);
        return parameter;
    }
    parameter.type = parse_type(parser);
    if (parser_at(parser, WORD_const))
        parse_modifiers(parser, &parameter);
    if (parser->at->kind == TOKEN_NAME || parser_at(parser, WORD_LEFT_PAREN))
        parse_declarator(parser, &parameter);
    else
        parse_initializer(parser, &parameter);
    translate_mesh_output(parser, &parameter);
    return parameter;
}

void parse_parameters(Parser *parser, Id function)
{
    DeclSyntax *syntax = unit_syntax(parser->unit, function);
    parser_expect(parser, WORD_LEFT_PAREN);
    if (parser->at->text == ir_decl(parser->pool, parser->pool->known->decls[TYPE_VOID])->name &&
        parser->at[1].word == WORD_RIGHT_PAREN)
        parser_next(parser);
    while (parser_continues(parser, WORD_RIGHT_PAREN)) {
        VEC_PUSH(parser->arena, &syntax->parameters, parse_parameter(parser));
        if (!parser_at(parser, WORD_RIGHT_PAREN))
            parser_expect(parser, WORD_COMMA);
    }
}
