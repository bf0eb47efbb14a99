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
    bool applies = false;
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
    if (stage == STAGE_GEOMETRY)
        ir_add_mode(pool, entry_point, SpvExecutionModeInvocations, 1);
    if (ir_stage_has_groups(stage))
        check_group_size(pool, attributes, location);
}

// Whether an address in code that is not yet linked is inside an output of a mesh shader.
static bool is_mesh_output(Link *link, const Decl *decl, const IrBody *body, Value address)
{
    Pool *pool = link->pool;
    Value root = ir_address_root(body, address);
    Ids parameters = ir_items(pool, decl->parameters);
    if (ir_op_of(body, root) == IR_CALL) {
        Id callee = ir_operands(body, ir_index(root)).items[0];
        return ir_kind(pool, callee) == NODE_REFERENCE &&
               symbols_attribute(link->symbols, ir_operand(pool, callee, 0), WORD___write_only);
    }
    if (ir_op_of(body, root) != IR_PARAMETER || ir_index(root) >= parameters.count)
        return false;
    Id attributes = ir_field(pool, parameters.items[ir_index(root)])->attributes;
    return ir_find_attribute(pool, attributes, WORD_vertices) ||
           ir_find_attribute(pool, attributes, WORD_indices) ||
           ir_find_attribute(pool, attributes, WORD_primitives);
}

// Whether a call reads what its operand at `position` addresses.
static bool reads_argument(Link *link, Ids operands, uint32_t position)
{
    Pool *pool = link->pool;
    if (!position || ir_kind(pool, operands.items[0]) != NODE_REFERENCE)
        return false;
    Ids parameters = ir_items(
        pool, symbols_decl_of(link->symbols, operands.items[0], PART_SIGNATURE)->parameters);
    uint32_t from_end = operands.count - position;
    return from_end > parameters.count ||
           (ir_field(pool, parameters.items[parameters.count - from_end])->modifiers &
            (MODIFIER_IN | MODIFIER_OUT)) != MODIFIER_OUT;
}

static void check_mesh_function(Link *link, const Decl *decl)
{
    IrBody body = ir_body(link->pool, decl->body);
    for (uint32_t i = 0; i < body.count; i++) {
        IrOp op = body.instructions[i].op;
        Ids operands = ir_operands(&body, i);
        for (uint32_t k = 0; k < operands.count && (op == IR_LOAD || op == IR_CALL); k++) {
            if (is_mesh_output(link, decl, &body, operands.items[k]) &&
                (op == IR_LOAD || reads_argument(link, operands, k)))
                ir_error(link->pool, body.locations[i], E_BAD_VARYING,
                         "the outputs of a mesh shader cannot be read");
        }
    }
}

// Inlining loses the difference between a read and the copy of an `out` argument, so this looks at
// the source of every instance.
void link_check_mesh_outputs(Link *link)
{
    Pool *pool = link->pool;
    Map checked = {0};
    for (uint32_t i = 0; i < link->instances.capacity; i++) {
        Id instance = link->instances.slots[i].value;
        Id source =
            ir_kind(pool, instance) == NODE_FUNCTION ? ir_function(pool, instance)->source : 0;
        if (ir_kind(pool, source) != NODE_REFERENCE ||
            map_get(&checked, ir_operand(pool, source, 0)))
            continue;
        map_put(&pool->arena, &checked, ir_operand(pool, source, 0), 1);
        const Decl *decl = symbols_decl_of(link->symbols, source, PART_SIGNATURE);
        if (decl->body && decl->module != MODULE_BUILTIN)
            check_mesh_function(link, decl);
    }
}
