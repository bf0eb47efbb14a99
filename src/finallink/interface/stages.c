// Turns the attributes of an entry point into execution modes, and checks the rules of its stage.
#include "finallink/link.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#define IN(stage) (1 << STAGE_##stage)

enum { TESSELLATING = IN(HULL) | IN(DOMAIN), GROUPS = IN(COMPUTE) | IN(MESH) | IN(AMPLIFICATION) };
enum { NO_MODE = -1 };

typedef struct ModeRule {
    Word attribute;
    uint32_t stages;
    int32_t mode;
    char choice[20]; // the attribute's argument, if it is a string; "#" if it is the mode's operand
} ModeRule;

static const ModeRule rules[] = {
    {WORD_earlydepthstencil, IN(FRAGMENT), SpvExecutionModeEarlyFragmentTests},
    {WORD_RequireFullQuads, IN(FRAGMENT), MODE_REQUIRE_FULL_QUADS},
    {WORD_QuadDerivatives, IN(FRAGMENT), MODE_QUAD_DERIVATIVES},
    {WORD_MaximallyReconverges, UINT32_MAX, MODE_MAXIMALLY_RECONVERGES},
    {WORD_Shader64BitIndexing, UINT32_MAX, MODE_64_BIT_INDEXING},
    {WORD_DerivativeGroupQuad, GROUPS, SpvExecutionModeDerivativeGroupQuadsNV},
    {WORD_DerivativeGroupLinear, GROUPS, SpvExecutionModeDerivativeGroupLinearNV},
    {WORD_maxvertexcount, IN(GEOMETRY), SpvExecutionModeOutputVertices, "#"},
    {WORD_instance, IN(GEOMETRY), SpvExecutionModeInvocations, "#"},
    {WORD_outputcontrolpoints, IN(HULL), SpvExecutionModeOutputVertices, "#"},
    {WORD_domain, TESSELLATING, SpvExecutionModeTriangles, "tri"},
    {WORD_domain, TESSELLATING, SpvExecutionModeQuads, "quad"},
    {WORD_domain, TESSELLATING, SpvExecutionModeIsolines, "isoline"},
    {WORD_partitioning, TESSELLATING, SpvExecutionModeSpacingEqual, "integer"},
    {WORD_partitioning, TESSELLATING, SpvExecutionModeSpacingFractionalEven, "fractional_even"},
    {WORD_partitioning, TESSELLATING, SpvExecutionModeSpacingFractionalOdd, "fractional_odd"},
    {WORD_outputtopology, TESSELLATING, SpvExecutionModePointMode, "point"},
    {WORD_outputtopology, TESSELLATING, NO_MODE, "line"},
    {WORD_outputtopology, TESSELLATING, SpvExecutionModeVertexOrderCw, "triangle_cw"},
    {WORD_outputtopology, TESSELLATING, SpvExecutionModeVertexOrderCcw, "triangle_ccw"},
    {WORD_outputtopology, IN(MESH), SpvExecutionModeOutputPoints, "point"},
    {WORD_outputtopology, IN(MESH), SpvExecutionModeOutputLinesEXT, "line"},
    {WORD_outputtopology, IN(MESH), SpvExecutionModeOutputTrianglesEXT, "triangle"},
};

static void apply_attribute(Pool *pool, IrEntryPoint *entry_point, Id attribute, Location location)
{
    Id name = ir_operand(pool, attribute, 0);
    const char *choice = ir_chars(pool, ir_attribute_string(pool, attribute, 0));
    int64_t number = ir_attribute_integer(pool, attribute, 0, 0);
    // GLSL's layouts name the mode, its operand and the stages that can have it.
    bool applies = ir_word(pool, name) == WORD___execution_mode;
    if (applies && ir_attribute_integer(pool, attribute, 2, 0) >> entry_point->stage & 1) {
        ir_add_mode(pool, entry_point, (uint32_t)number,
                    (int32_t)ir_attribute_integer(pool, attribute, 1, IR_UNSET));
        return;
    }
    for (const ModeRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (rule->attribute != ir_word(pool, name) || !(rule->stages >> entry_point->stage & 1))
            continue;
        applies = true;
        bool is_counted = rule->choice[0] == '#';
        if (is_counted ? number < 1 || number > UINT16_MAX : strcmp(rule->choice, choice) != 0)
            continue;
        if (rule->mode != NO_MODE)
            ir_add_mode(pool, entry_point, (uint32_t)rule->mode,
                        is_counted ? (int32_t)number : IR_UNSET);
        return;
    }
    if (applies)
        ir_fatal(pool, location, E_BAD_ENTRY_POINT, "a %s shader cannot have this '%s'",
                 ir_stage_name(entry_point->stage), ir_chars(pool, name));
}

static void check_group_size(Pool *pool, Id attributes, Location location)
{
    Id size = ir_find_attribute(pool, attributes, WORD_numthreads);
    int64_t x = ir_attribute_integer(pool, size, 0, size ? 4 : 1);
    int64_t y = ir_attribute_integer(pool, size, 1, size ? 4 : 1);
    int64_t z = ir_attribute_integer(pool, size, 2, 1);
    if (ir_find_attribute(pool, attributes, WORD_DerivativeGroupQuad) &&
        ir_find_attribute(pool, attributes, WORD_DerivativeGroupLinear))
        ir_error(pool, location, E_BAD_ENTRY_POINT,
                 "derivatives cannot be both in quads and linear");
    if (ir_find_attribute(pool, attributes, WORD_DerivativeGroupQuad) && (x % 2 || y % 2))
        ir_error(pool, location, E_BAD_ENTRY_POINT,
                 "derivatives in quads need a group of even width and height");
    if (ir_find_attribute(pool, attributes, WORD_DerivativeGroupLinear) &&
        x % 4 * (y % 4) * (z % 4) % 4)
        ir_error(pool, location, E_BAD_ENTRY_POINT,
                 "linear derivatives need a group whose size is a multiple of 4");
}

void link_add_stage_modes(Link *link, Location location)
{
    static const Word required[STAGE_COUNT] = {[STAGE_HULL] = WORD_outputcontrolpoints,
                                               [STAGE_GEOMETRY] = WORD_maxvertexcount,
                                               [STAGE_MESH] = WORD_outputtopology};
    Pool *pool = link->pool;
    IrEntryPoint *entry_point = &VEC_LAST(&link->program->entry_points);
    IrStage stage = entry_point->stage;
    Id attributes = ir_function(pool, entry_point->function)->attributes;
    if (required[stage] && !ir_find_attribute(pool, attributes, required[stage]))
        ir_fatal(pool, location, E_BAD_ENTRY_POINT, "a %s shader needs the attribute '%s'",
                 ir_stage_name(stage), ir_chars(pool, ir_name(pool, required[stage])));
    IR_FOR_EACH (attribute, ir_items(pool, attributes))
        apply_attribute(pool, entry_point, attribute, location);
    if (stage == STAGE_FRAGMENT)
        ir_add_mode(pool, entry_point, SpvExecutionModeOriginUpperLeft, IR_UNSET);
    if (ir_stage_has_groups(stage))
        check_group_size(pool, attributes, location);
}

static const struct {
    Word modifier;
    int32_t count;
    SpvExecutionMode mode;
} primitives[] = {{WORD_point, 1, SpvExecutionModeInputPoints},
                  {WORD_line, 2, SpvExecutionModeInputLines},
                  {WORD_triangle, 3, SpvExecutionModeTriangles},
                  {WORD_lineadj, 4, SpvExecutionModeInputLinesAdjacency},
                  {WORD_triangleadj, 6, SpvExecutionModeInputTrianglesAdjacency}};

// 0 if the geometry shader has no input primitive yet.
static int64_t input_vertex_count(const IrEntryPoint *entry_point)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        VEC_FOR_EACH (mode, &entry_point->modes) {
            if (mode->mode == primitives[i].mode)
                return primitives[i].count;
        }
    }
    return 0;
}

void link_add_input_primitive(Pool *pool, IrEntryPoint *entry_point, const IrField *field,
                              int64_t count, Location location)
{
    bool is_other = false;
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (primitives[i].count != count)
            is_other |= ir_find_attribute(pool, field->attributes, primitives[i].modifier) != 0;
        else if (!input_vertex_count(entry_point))
            ir_add_mode(pool, entry_point, primitives[i].mode, IR_UNSET);
    }
    if (is_other || count <= 0 || input_vertex_count(entry_point) != count)
        ir_fatal(pool, location, E_BAD_ENTRY_POINT,
                 "the length of '%s' is not that of the input primitive",
                 ir_chars(pool, field->name));
}

void link_add_default_modes(Pool *pool, IrEntryPoint *entry_point)
{
    if (entry_point->stage != STAGE_GEOMETRY)
        return;
    if (!input_vertex_count(entry_point))
        ir_add_mode(pool, entry_point, SpvExecutionModeTriangles, IR_UNSET);
    bool has_stream = false;
    VEC_FOR_EACH (mode, &entry_point->modes)
        has_stream |= mode->mode >= SpvExecutionModeOutputPoints &&
                      mode->mode <= SpvExecutionModeOutputTriangleStrip;
    if (!has_stream)
        ir_add_mode(pool, entry_point, SpvExecutionModeOutputTriangleStrip, IR_UNSET);
    ir_add_mode(pool, entry_point, SpvExecutionModeInvocations, 1);
}
