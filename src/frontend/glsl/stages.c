// The layouts of GLSL's stages, such as `layout(triangles) in;`, and the variables that depend on
// them, such as `gl_in`.
#include "frontend/glsl/glsl.h"
#include "frontend/glsl/syntax.h"
#include "ir/program.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum {
    HULL = 1 << STAGE_HULL,
    DOMAIN = 1 << STAGE_DOMAIN,
    GEOMETRY = 1 << STAGE_GEOMETRY,
    FRAGMENT = 1 << STAGE_FRAGMENT,
    MESH = 1 << STAGE_MESH,
};
enum { IN, OUT };
enum { MAX_PATCH_VERTICES = 32 };

typedef struct StageQualifier {
    char name[24];
    uint8_t direction;
    bool takes_value;
    uint16_t stages;
    int32_t mode;
    uint32_t vertex_count; // of an input primitive
    Word attribute;        // Slang's, where the link insists on it
    char argument[12];     // of that attribute, unless it is the value
} StageQualifier;

static const StageQualifier qualifiers[] = {
    {"points", IN, false, GEOMETRY, SpvExecutionModeInputPoints, 1},
    {"lines", IN, false, GEOMETRY, SpvExecutionModeInputLines, 2},
    {"triangles", IN, false, GEOMETRY | DOMAIN, SpvExecutionModeTriangles, 3},
    {"lines_adjacency", IN, false, GEOMETRY, SpvExecutionModeInputLinesAdjacency, 4},
    {"triangles_adjacency", IN, false, GEOMETRY, SpvExecutionModeInputTrianglesAdjacency, 6},
    {"invocations", IN, true, GEOMETRY, SpvExecutionModeInvocations},
    {"quads", IN, false, DOMAIN, SpvExecutionModeQuads},
    {"isolines", IN, false, DOMAIN, SpvExecutionModeIsolines},
    {"equal_spacing", IN, false, DOMAIN, SpvExecutionModeSpacingEqual},
    {"fractional_even_spacing", IN, false, DOMAIN, SpvExecutionModeSpacingFractionalEven},
    {"fractional_odd_spacing", IN, false, DOMAIN, SpvExecutionModeSpacingFractionalOdd},
    {"cw", IN, false, DOMAIN, SpvExecutionModeVertexOrderCw},
    {"ccw", IN, false, DOMAIN, SpvExecutionModeVertexOrderCcw},
    {"point_mode", IN, false, DOMAIN, SpvExecutionModePointMode},
    {"origin_upper_left", IN, false, FRAGMENT, SpvExecutionModeOriginUpperLeft},
    {"vertices", OUT, true, HULL, SpvExecutionModeOutputVertices, 0, WORD_outputcontrolpoints},
    {"max_vertices", OUT, true, GEOMETRY | MESH, SpvExecutionModeOutputVertices, 0,
     WORD_maxvertexcount},
    {"max_primitives", OUT, true, MESH, SpvExecutionModeOutputPrimitivesEXT},
    {"line_strip", OUT, false, GEOMETRY, SpvExecutionModeOutputLineStrip},
    {"triangle_strip", OUT, false, GEOMETRY, SpvExecutionModeOutputTriangleStrip},
    {"points", OUT, false, GEOMETRY | MESH, SpvExecutionModeOutputPoints, 0, WORD_outputtopology,
     "point"},
    {"lines", OUT, false, MESH, SpvExecutionModeOutputLinesEXT, 0, WORD_outputtopology, "line"},
    {"triangles", OUT, false, MESH, SpvExecutionModeOutputTrianglesEXT, 0, WORD_outputtopology,
     "triangle"},
    {"depth_any", OUT, false, FRAGMENT, SpvExecutionModeDepthReplacing},
    {"depth_greater", OUT, false, FRAGMENT, SpvExecutionModeDepthGreater},
    {"depth_less", OUT, false, FRAGMENT, SpvExecutionModeDepthLess},
    {"depth_unchanged", OUT, false, FRAGMENT, SpvExecutionModeDepthUnchanged},
};

static const char layout_prefix[] = "layout_";

#define FOR_EACH_QUALIFIER(item) \
    for (const StageQualifier *item = qualifiers; item < qualifiers + COUNT_OF(qualifiers); item++)

bool glsl_is_stage_qualifier(const char *name, bool has_value)
{
    FOR_EACH_QUALIFIER(qualifier)
    {
        if (qualifier->takes_value == has_value && strcmp(qualifier->name, name) == 0)
            return true;
    }
    return false;
}

static Syntax *number_syntax(Parser *parser, int64_t number, Location location)
{
    return parser_node_syntax(parser, ir_int(parser->pool, number), location);
}

static Syntax *text_syntax(Parser *parser, const char *text, Location location)
{
    return parser_node_syntax(parser, ir_text(parser->pool, ir_c_string(parser->pool, text)),
                              location);
}

// The mode's attribute has the mode, its operand and its stages.
void glsl_add_layout(Parser *parser, const AttributeSyntax *attribute, bool is_output)
{
    Pool *pool = parser->pool;
    AttributeVec *all = &parser->unit->entry_attributes;
    Location location = attribute->location;
    const char *name = ir_chars(pool, attribute->name);
    if (attribute->is_bracketed || !string_starts_with(name, layout_prefix)) {
        VEC_PUSH(parser->arena, all, *attribute);
        return;
    }
    name += sizeof layout_prefix - 1;
    FOR_EACH_QUALIFIER(qualifier)
    {
        if (qualifier->direction != is_output || strcmp(qualifier->name, name) != 0)
            continue;
        Syntax *value = qualifier->takes_value ? attribute->arguments.items[0]
                                               : number_syntax(parser, IR_UNSET, location);
        AttributeSyntax mode = glsl_attribute(pool, "__execution_mode", location,
                                              number_syntax(parser, qualifier->mode, location));
        VEC_PUSH(parser->arena, &mode.arguments, value);
        VEC_PUSH(parser->arena, &mode.arguments,
                 number_syntax(parser, qualifier->stages, location));
        VEC_PUSH(parser->arena, all, mode);
        if (qualifier->attribute)
            VEC_PUSH(parser->arena, all,
                     glsl_attribute(pool, ir_chars(pool, ir_name(pool, qualifier->attribute)),
                                    location,
                                    qualifier->takes_value
                                        ? value
                                        : text_syntax(parser, qualifier->argument, location)));
        return;
    }
    ir_error(pool, location, E_BAD_MODIFIER, "'%s' is not a layout of %s", name,
             is_output ? "outputs" : "inputs");
}

// Gives a variable or a field that GLSL knows by name the semantic that means the same.
static bool add_semantic(Parser *parser, Declarator *declarator)
{
    static const char names[][2][28] = {{"gl_Position", "SV_Position"},
                                        {"gl_PointSize", "SV_PointSize"},
                                        {"gl_ClipDistance", "SV_ClipDistance"},
                                        {"gl_CullDistance", "SV_CullDistance"},
                                        {"gl_TessLevelOuter", "SV_TessFactor"},
                                        {"gl_TessLevelInner", "SV_InsideTessFactor"},
                                        {"gl_PrimitiveID", "SV_PrimitiveID"},
                                        {"gl_CullPrimitiveEXT", "SV_CullPrimitive"},
                                        {"gl_Layer", "SV_RenderTargetArrayIndex"},
                                        {"gl_ViewportIndex", "SV_ViewportArrayIndex"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i][0], ir_chars(parser->pool, declarator->name)) != 0)
            continue;
        AttributeVec attributes = {0}; // the old ones may be shared
        VEC_FOR_EACH (attribute, &declarator->attributes)
            VEC_PUSH(parser->arena, &attributes, *attribute);
        VEC_PUSH(parser->arena, &attributes,
                 glsl_attribute(parser->pool, "__semantic", declarator->location,
                                text_syntax(parser, names[i][1], declarator->location)));
        declarator->attributes = attributes;
        return true;
    }
    return false;
}

static bool is_unsized(const Syntax *type)
{
    return type && type->kind == SYNTAX_INDEX && !type->items.count;
}

// A variable that adds nothing, or that only the library can provide, stays the library's.
static void redeclare(Parser *parser, Declarator variable)
{
    VEC_FOR_EACH (attribute, &variable.attributes) {
        if (string_starts_with(ir_chars(parser->pool, attribute->name), layout_prefix))
            glsl_add_layout(parser, attribute, variable.modifiers & MODIFIER_OUT);
    }
    bool adds = variable.type->kind == SYNTAX_INDEX ||
                syntax_attribute(parser->pool, &variable.attributes, WORD_invariant);
    if (adds && !is_unsized(variable.type) && add_semantic(parser, &variable))
        parser_declare(parser, DECL_VARIABLE, (Prefix){variable});
}

static void parse_redeclared_variable(Parser *parser, Declarator variable)
{
    parse_modifiers(parser, &variable);
    variable.type = parse_type(parser);
    parse_declarator(parser, &variable);
    parser_expect(parser, WORD_SEMICOLON);
    if (!parser->has_failed)
        redeclare(parser, variable);
}

// `gl_PerVertex { ... } gl_in[];`, or the same without a name.
static void parse_redeclared_block(Parser *parser, Declarator block)
{
    Id name = parser_next(parser)->text;
    if (parser_skip_brackets(parser->at)->kind != TOKEN_NAME) {
        for (parser_next(parser); parser_continues(parser, WORD_RIGHT_BRACE);)
            parse_redeclared_variable(parser, (Declarator){.modifiers = block.modifiers});
        return;
    }
    Id type = unit_new_decl(parser->unit, DECL_STRUCT, parser->scope,
                            (Declarator){name, block.location, MODIFIER_HAS_BODY});
    parse_members(parser, type);
    VEC_FOR_EACH (child, &unit_syntax(parser->unit, type)->children) {
        Declarator *field = declarator_of(parser, *child);
        if (is_unsized(field->type))
            VEC_PUSH(parser->arena, &field->type->items, number_syntax(parser, 1, field->location));
        if (!add_semantic(parser, field))
            ir_error(parser->pool, field->location, E_BAD_DECLARATION, "'%s' has no such member",
                     ir_chars(parser->pool, name));
    }
    block.type = parser_node_syntax(parser, type, block.location);
    parse_declarator(parser, &block);
    parser_expect(parser, WORD_SEMICOLON);
    parser_declare(parser, DECL_VARIABLE, (Prefix){block});
}

static bool is_reserved(const Parser *parser, const Token *token)
{
    return token->kind == TOKEN_NAME &&
           string_starts_with(ir_chars(parser->pool, token->text), "gl_");
}

static Syntax *name_syntax(Parser *parser, const char *name, Location location)
{
    Syntax *syntax = parser_new_syntax(parser, SYNTAX_NAME, location, NULL);
    syntax->id = ir_c_string(parser->pool, name);
    return syntax;
}

bool glsl_parse_redeclaration(Parser *parser, Prefix prefix)
{
    const Token *at = parser->at;
    Declarator variable = prefix.declarator;
    if (at->kind != TOKEN_NAME || ir_kind(parser->pool, parser->scope) == NODE_DECL)
        return false;
    if (at->word == WORD_invariant && is_reserved(parser, at + 1) &&
        strcmp(ir_chars(parser->pool, at[1].text), "gl_Position") == 0) {
        parser->at += 2;
        variable = (Declarator){at[1].text, at[1].location, MODIFIER_OUT,
                                .type = name_syntax(parser, "float4", at->location)};
        VEC_PUSH(parser->arena, &variable.attributes, {.name = at->text, .location = at->location});
        parser_expect(parser, WORD_SEMICOLON);
        redeclare(parser, variable);
        return true;
    }
    if (!(variable.modifiers & (MODIFIER_IN | MODIFIER_OUT)))
        return false;
    if (is_reserved(parser, at) && at[1].word == WORD_LEFT_BRACE)
        parse_redeclared_block(parser, variable);
    else if (is_reserved(parser, at + 1) && at[2].word != WORD_COLON)
        parse_redeclared_variable(parser, variable);
    else
        return false;
    return true;
}

// What the layouts of a module say. A length is null if there are no such arrays.
typedef struct Lengths {
    uint32_t stages; // that the layouts allow
    Syntax *inputs, *outputs, *primitives;
} Lengths;

static Lengths lengths_of(Parser *parser)
{
    Pool *pool = parser->pool;
    Lengths lengths = {~0u};
    uint32_t vertex_count = 0;
    VEC_FOR_EACH (attribute, &parser->unit->entry_attributes) {
        if (attribute->is_bracketed || ir_word(pool, attribute->name) != WORD___execution_mode)
            continue;
        Syntax *const *arguments = attribute->arguments.items;
        int64_t mode = ir_integer_value(pool, arguments[0]->id);
        lengths.stages &= (uint32_t)ir_integer_value(pool, arguments[2]->id);
        FOR_EACH_QUALIFIER(qualifier)
        vertex_count |= qualifier->mode == mode ? qualifier->vertex_count : 0;
        lengths.outputs = mode == SpvExecutionModeOutputVertices ? arguments[1] : lengths.outputs;
        if (mode == SpvExecutionModeOutputPrimitivesEXT)
            lengths.primitives = arguments[1];
    }
    // Only a geometry shader's other layouts tell its `triangles` from those of a patch.
    lengths.stages = lengths.stages == (GEOMETRY | DOMAIN) ? DOMAIN : lengths.stages;
    if (lengths.stages == HULL || lengths.stages == DOMAIN)
        vertex_count = MAX_PATCH_VERTICES;
    lengths.inputs = vertex_count ? number_syntax(parser, vertex_count, (Location){0}) : NULL;
    lengths.outputs = lengths.stages & GEOMETRY ? NULL : lengths.outputs;
    return lengths;
}

static void give_length(Parser *parser, const Lengths *lengths, Declarator *variable)
{
    Syntax *length = variable->modifiers & MODIFIER_IN ? lengths->inputs : lengths->outputs;
    if (length && syntax_attribute(parser->pool, &variable->attributes, WORD_perprimitiveEXT))
        length = lengths->primitives;
    if (length && variable->modifiers & (MODIFIER_IN | MODIFIER_OUT) && is_unsized(variable->type))
        VEC_PUSH(parser->arena, &variable->type->items, length);
}

static void declare_implied(Parser *parser, const Lengths *lengths, Location location)
{
    enum { BY_VERTEX, BY_PRIMITIVE };
    static const struct {
        char name[32], type[16];
        uint32_t stages, direction, length;
        SpvBuiltIn built_in;
    } implied[] = {
        {"gl_in", "__PerVertex", HULL | DOMAIN | GEOMETRY, MODIFIER_IN},
        {"gl_out", "__PerVertex", HULL, MODIFIER_OUT},
        {"gl_TessLevelOuter", "float", HULL, MODIFIER_OUT, 4},
        {"gl_TessLevelInner", "float", HULL, MODIFIER_OUT, 2},
        {"gl_TessLevelOuter", "float", DOMAIN, MODIFIER_IN, 4},
        {"gl_TessLevelInner", "float", DOMAIN, MODIFIER_IN, 2},
        {"gl_MeshVerticesEXT", "__PerVertex", MESH, MODIFIER_OUT},
        {"gl_MeshPrimitivesEXT", "__PerPrimitive", MESH, MODIFIER_OUT, BY_PRIMITIVE},
        {"gl_PrimitivePointIndicesEXT", "uint", MESH, MODIFIER_OUT, BY_PRIMITIVE,
         SpvBuiltInPrimitivePointIndicesEXT},
        {"gl_PrimitiveLineIndicesEXT", "uint2", MESH, MODIFIER_OUT, BY_PRIMITIVE,
         SpvBuiltInPrimitiveLineIndicesEXT},
        {"gl_PrimitiveTriangleIndicesEXT", "uint3", MESH, MODIFIER_OUT, BY_PRIMITIVE,
         SpvBuiltInPrimitiveTriangleIndicesEXT},
    };
    Pool *pool = parser->pool;
    for (size_t i = 0; i < COUNT_OF(implied); i++) {
        Declarator variable = {ir_c_string(pool, implied[i].name), location,
                               implied[i].direction | MODIFIER_INTERNAL};
        if (lengths->stages & ~implied[i].stages ||
            symbols_find_in(parser->unit->symbols, MODULE_OWN, parser->scope, variable.name).count)
            continue;
        variable.type = parser_new_syntax(parser, SYNTAX_INDEX, location,
                                          name_syntax(parser, implied[i].type, location));
        if (implied[i].length > BY_PRIMITIVE)
            VEC_PUSH(parser->arena, &variable.type->items,
                     number_syntax(parser, implied[i].length, location));
        if (implied[i].length)
            VEC_PUSH(parser->arena, &variable.attributes,
                     {ir_name(pool,
                              implied[i].length > BY_PRIMITIVE ? WORD_patch : WORD_perprimitiveEXT),
                      location});
        give_length(parser, lengths, &variable);
        if (implied[i].built_in)
            variable.attributes.items[0] = glsl_attribute(
                pool, "__built_in", location, number_syntax(parser, implied[i].built_in, location));
        add_semantic(parser, &variable);
        if (!is_unsized(variable.type))
            parser_declare(parser, DECL_VARIABLE, (Prefix){variable});
    }
}

void glsl_add_entry_attributes(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Unit *unit = &checker->unit;
    const Decl *decl = ir_decl(pool, id);
    Declarator *declarator = &unit_syntax(unit, id)->declarator;
    Parser parser = {unit, pool, &pool->arena, .scope = pool->known->root_namespace};
    if (decl->kind == DECL_VARIABLE && is_unsized(declarator->type)) {
        Lengths lengths = lengths_of(&parser);
        give_length(&parser, &lengths, declarator);
    }
    if (id == pool->decls.items[0]) {
        Lengths lengths = lengths_of(&parser);
        if (lengths.stages)
            declare_implied(&parser, &lengths, unit->entry_attributes.items[0].location);
    }
    if (decl->kind != DECL_FUNCTION || ir_kind(pool, decl->parent) != NODE_NAMESPACE)
        return;
    VEC_FOR_EACH (attribute, &unit->entry_attributes) {
        Word name = ir_word(pool, attribute->name);
        if (name == WORD___execution_mode || !syntax_attribute(pool, &declarator->attributes, name))
            VEC_PUSH(&pool->arena, &declarator->attributes, *attribute);
    }
}
