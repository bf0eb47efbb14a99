// Parses `layout(...)`, and the declarations that only GLSL has. Each qualifier becomes the
// attribute that means the same.
#include "frontend/glsl/syntax.h"
#include "ir/parameters.h"

#include <string.h>

typedef struct Qualifier {
    const char *name;
    const char *attribute;
    bool takes_value;
} Qualifier;

static const Qualifier qualifiers[] = {
    {"binding", "vk_binding", true},
    {"set", "set", true},
    {"location", "vk_location", true},
    {"index", "vk_index", true},
    {"offset", "vk_offset", true},
    {"constant_id", "vk_constant_id", true},
    {"input_attachment_index", "vk_input_attachment_index", true},
    {"local_size_x", "local_size_x", true},
    {"local_size_y", "local_size_y", true},
    {"local_size_z", "local_size_z", true},
    {"local_size_x_id", "local_size_x_id", true},
    {"local_size_y_id", "local_size_y_id", true},
    {"local_size_z_id", "local_size_z_id", true},
    {"push_constant", "vk_push_constant", false},
    {"shaderRecordEXT", "vk_shader_record", false},
    {"shaderRecordNV", "vk_shader_record", false},
    {"std140", "vk_std140", false},
    {"std430", "vk_std430", false},
    {"scalar", "vk_scalar", false},
    {"early_fragment_tests", "earlydepthstencil", false},
    {"derivative_group_quadsNV", "DerivativeGroupQuad", false},
    {"derivative_group_linearNV", "DerivativeGroupLinear", false},
};

AttributeSyntax glsl_attribute(Pool *pool, const char *name, Location location, Syntax *argument)
{
    AttributeSyntax attribute = {.name = ir_c_string(pool, name), .location = location};
    if (argument)
        VEC_PUSH(&pool->arena, &attribute.arguments, argument);
    return attribute;
}

static void parse_qualifier(Parser *parser, AttributeVec *attributes)
{
    Pool *pool = parser->pool;
    Location location = parser->at->location;
    Id name = parser_expect_name(parser);
    const char *spelling = ir_chars(pool, name);
    Syntax *value = parser_accept(parser, WORD_ASSIGN) ? parse_argument(parser) : NULL;
    const Qualifier *qualifier = qualifiers;
    while (qualifier < qualifiers + COUNT_OF(qualifiers) && strcmp(qualifier->name, spelling) != 0)
        qualifier++;
    bool is_known = qualifier < qualifiers + COUNT_OF(qualifiers);
    if (is_known && qualifier->takes_value == (value != NULL))
        VEC_PUSH(parser->arena, attributes,
                 glsl_attribute(parser->pool, qualifier->attribute, location, value));
    else if (glsl_is_stage_qualifier(spelling, value != NULL))
        VEC_PUSH(parser->arena, attributes,
                 glsl_attribute(pool, string_format(parser->arena, "layout_%s", spelling), location,
                                value));
    else if (!value && ir_format_named(spelling))
        VEC_PUSH(parser->arena, attributes,
                 glsl_attribute(parser->pool, "format", location,
                                parser_node_syntax(parser, ir_text(pool, name), location)));
    else if (!parser->has_failed)
        ir_error(pool, location, E_BAD_MODIFIER,
                 is_known ? (value ? "'%s' takes no value" : "'%s' needs '=' and a value")
                          : "'%s' is not a known layout qualifier",
                 spelling);
}

void parse_layout(Parser *parser, Declarator *declarator)
{
    AttributeVec *attributes = &declarator->attributes;
    parser->at += 2;
    while (parser_continues(parser, WORD_RIGHT_PAREN)) {
        parse_qualifier(parser, attributes);
        if (!parser_at(parser, WORD_RIGHT_PAREN))
            parser_expect(parser, WORD_COMMA);
    }
    const AttributeSyntax *set = syntax_attribute(parser->pool, attributes, WORD_set);
    AttributeSyntax *binding =
        (AttributeSyntax *)syntax_attribute(parser->pool, attributes, WORD_vk_binding);
    if (set && set->arguments.count && binding && binding->arguments.count == 1)
        VEC_PUSH(parser->arena, &binding->arguments, set->arguments.items[0]);
}

// `local_size_x_id = 3` declares a specialization constant, unless an earlier one has that number.
static Syntax *size_by_constant(Parser *parser, Syntax *number, Syntax *initial)
{
    Pool *pool = parser->pool;
    VEC_FOR_EACH (decl, &pool->decls) {
        const AttributeSyntax *other = syntax_attribute(
            pool, &unit_syntax(parser->unit, *decl)->declarator.attributes, WORD_vk_constant_id);
        if (other && other->arguments.count && number->id &&
            other->arguments.items[0]->id == number->id)
            return parser_node_syntax(parser, *decl, number->location);
    }
    Declarator constant = {
        .name = ir_c_string(pool, string_format(parser->arena, "local_size_%u", pool->decls.count)),
        .location = number->location,
        .modifiers = MODIFIER_CONST,
        .type = parser_node_syntax(parser, ir_basic_type(pool, TYPE_INT32), number->location),
        .initializer = initial};
    VEC_PUSH(parser->arena, &constant.attributes,
             glsl_attribute(parser->pool, "vk_constant_id", number->location, number));
    return parser_node_syntax(parser,
                              unit_new_decl(parser->unit, DECL_VARIABLE, parser->scope, constant),
                              number->location);
}

// `layout(...) in;` or `out;` gives attributes to the module's entry points.
static void add_entry_attributes(Parser *parser, const AttributeVec *attributes, bool is_output)
{
    Location location = parser->at->location;
    Syntax *sizes[3] = {0};
    Syntax *numbers[3] = {0};
    bool has_size = false;
    VEC_FOR_EACH (attribute, attributes) {
        static const char prefix[] = "local_size_";
        const char *name = ir_chars(parser->pool, attribute->name);
        if (attribute->is_bracketed || strncmp(name, prefix, sizeof prefix - 1) != 0) {
            glsl_add_layout(parser, attribute, is_output);
            continue;
        }
        const char *axis = name + sizeof prefix - 1;
        (axis[1] ? numbers : sizes)[*axis - 'x'] = attribute->arguments.items[0];
        has_size = true;
    }
    if (!has_size)
        return;
    AttributeSyntax threads = glsl_attribute(parser->pool, "numthreads", location, NULL);
    // As in slangc, a size that is only numbered is 0 until the host gives it.
    for (int i = 0; i < 3; i++) {
        Syntax *size =
            sizes[i] ? sizes[i]
                     : parser_node_syntax(parser, ir_int(parser->pool, !numbers[i]), location);
        VEC_PUSH(parser->arena, &threads.arguments,
                 numbers[i] ? size_by_constant(parser, numbers[i], size) : size);
    }
    VEC_PUSH(parser->arena, &parser->unit->entry_attributes, threads);
}

// What rays carry are static variables. The library's functions copy outgoing ones.
static void translate_storage(Parser *parser, Declarator *declarator)
{
    Pool *pool = parser->pool;
    VEC_FOR_EACH (attribute, &declarator->attributes) {
        Word word = ir_word(pool, attribute->name);
        if (word == WORD_shared)
            declarator->modifiers |= MODIFIER_GROUPSHARED;
        else if (word == WORD_taskPayloadSharedEXT)
            parser_unsupported(
                parser, string_format(parser->arena, "'%s'", ir_chars(pool, attribute->name)));
        else if (word >= WORD_rayPayloadEXT && word <= WORD_callableDataInEXT)
            declarator->modifiers |= MODIFIER_STATIC;
        if (word == WORD_hitAttributeEXT)
            attribute->name = ir_c_string(pool, "__vulkanHitAttributes");
    }
}

// The qualifiers that are not among the parser's modifiers, and other vendors' names for those.
static void parse_rare_qualifier(Parser *parser, Declarator *declarator)
{
    static const struct {
        char spelling[24];
        Word meaning;
    } rare[] = {{"patch", WORD_patch},
                {"perprimitiveEXT", WORD_perprimitiveEXT},
                {"rayPayloadNV", WORD_rayPayloadEXT},
                {"rayPayloadInNV", WORD_rayPayloadInEXT},
                {"callableDataNV", WORD_callableDataEXT},
                {"callableDataInNV", WORD_callableDataInEXT},
                {"hitAttributeNV", WORD_hitAttributeEXT},
                {"hitObjectAttributeEXT", WORD_hitObjectAttributeNV}};
    const Token *at = parser->at;
    if (at->kind != TOKEN_NAME || at[1].kind != TOKEN_NAME || at[2].kind != TOKEN_NAME)
        return;
    for (size_t i = 0; i < COUNT_OF(rare); i++) {
        if (strcmp(rare[i].spelling, ir_chars(parser->pool, at->text)) != 0)
            continue;
        VEC_PUSH(parser->arena, &declarator->attributes,
                 {ir_name(parser->pool, rare[i].meaning), at->location});
        parser->at++;
        parse_modifiers(parser, declarator);
    }
}

bool parse_glsl_declaration(Parser *parser, Prefix *prefix)
{
    parse_rare_qualifier(parser, &prefix->declarator);
    const Token *at = parser->at;
    Declarator *declarator = &prefix->declarator;
    if (at->word == WORD_precision && at[1].word >= WORD_highp && at[1].word <= WORD_lowp &&
        at[2].kind == TOKEN_NAME) {
        parser->at += 3;
        parser_expect(parser, WORD_SEMICOLON);
        return true;
    }
    if ((at->word == WORD_in || at->word == WORD_out) && at[1].word == WORD_SEMICOLON) {
        add_entry_attributes(parser, &declarator->attributes, at->word == WORD_out);
        parser->at += 2;
        return true;
    }
    if (glsl_parse_redeclaration(parser, *prefix) || glsl_parse_counters(parser, *prefix))
        return true;
    bool is_interface = declarator->modifiers & (MODIFIER_UNIFORM | MODIFIER_IN | MODIFIER_OUT) ||
                        syntax_attribute(parser->pool, &declarator->attributes, WORD_buffer);
    if (is_interface && at->kind == TOKEN_NAME && at[1].word == WORD_LEFT_BRACE &&
        !parser_is_at_type_declaration(parser)) {
        parse_interface_block(parser, *prefix);
        return true;
    }
    translate_storage(parser, declarator);
    return false;
}
