// The `SV_` semantics, and the SPIR-V built-ins that they stand for.
#include "finallink/link.h"

#include <spirv/unified1/spirv.h>
#include <strings.h>

// Sets of stages
enum {
    VS = 1 << STAGE_VERTEX,
    HS = 1 << STAGE_HULL,
    DS = 1 << STAGE_DOMAIN,
    GS = 1 << STAGE_GEOMETRY,
    PS = 1 << STAGE_FRAGMENT,
    MS = 1 << STAGE_MESH,
    AS = 1 << STAGE_AMPLIFICATION,
    GROUPS = 1 << STAGE_COMPUTE | MS | AS,
    HITS = 1 << STAGE_INTERSECTION | 1 << STAGE_ANY_HIT | 1 << STAGE_CLOSEST_HIT,
    PLACING = VS | HS | DS | GS | MS, // these write vertices
    PLACED = HS | DS | GS | PS,       // and these read them
    ALL = (1 << STAGE_COUNT) - 1,
};

// Lengths that are not those of a vector
enum { AS_DECLARED = 0, ARRAY_OF = 16 };

typedef struct SystemValue {
    char name[24]; // after `SV_`
    SpvBuiltIn built_in;
    NodeKind scalar;
    uint32_t length;
    uint32_t readers, writers;
    SpvBuiltIn origin; // subtracted, since Direct3D counts from the start of the draw; or 0
    SpvExecutionMode mode;
} SystemValue;

static const SystemValue system_values[] = {
    {"Position", SpvBuiltInPosition, TYPE_FLOAT, 4, PLACED, PLACING},
    {"DispatchThreadID", SpvBuiltInGlobalInvocationId, TYPE_UINT32, 3, GROUPS},
    {"GroupID", SpvBuiltInWorkgroupId, TYPE_UINT32, 3, GROUPS},
    {"GroupThreadID", SpvBuiltInLocalInvocationId, TYPE_UINT32, 3, GROUPS},
    {"GroupIndex", SpvBuiltInLocalInvocationIndex, TYPE_UINT32, 1, GROUPS},
    {"VertexID", SpvBuiltInVertexIndex, TYPE_UINT32, 1, VS, 0, SpvBuiltInBaseVertex},
    {"InstanceID", SpvBuiltInInstanceIndex, TYPE_UINT32, 1, VS, 0, SpvBuiltInBaseInstance},
    {"VulkanVertexID", SpvBuiltInVertexIndex, TYPE_UINT32, 1, VS},
    {"VulkanInstanceID", SpvBuiltInInstanceIndex, TYPE_UINT32, 1, VS},
    {"StartVertexLocation", SpvBuiltInBaseVertex, TYPE_UINT32, 1, VS},
    {"StartInstanceLocation", SpvBuiltInBaseInstance, TYPE_UINT32, 1, VS},
    {"DrawIndex", SpvBuiltInDrawIndex, TYPE_UINT32, 1, VS | MS | AS},
    {"DeviceIndex", SpvBuiltInDeviceIndex, TYPE_UINT32, 1, ALL},
    {"ViewID", SpvBuiltInViewIndex, TYPE_UINT32, 1, PLACING | PS | AS},
    {"PointSize", SpvBuiltInPointSize, TYPE_FLOAT, 1, HS | DS | GS, PLACING},
    {"ClipDistance", SpvBuiltInClipDistance, TYPE_FLOAT, AS_DECLARED, PLACED, PLACING},
    {"CullDistance", SpvBuiltInCullDistance, TYPE_FLOAT, AS_DECLARED, PLACED, PLACING},
    {"PrimitiveID", SpvBuiltInPrimitiveId, TYPE_UINT32, 1, PLACED | HITS, GS | MS},
    {"RenderTargetArrayIndex", SpvBuiltInLayer, TYPE_UINT32, 1, PS, VS | DS | GS | MS},
    {"ViewportArrayIndex", SpvBuiltInViewportIndex, TYPE_UINT32, 1, PS, VS | DS | GS | MS},
    {"ShadingRate", SpvBuiltInPrimitiveShadingRateKHR, TYPE_UINT32, 1, PS, VS | GS | MS},
    {"CullPrimitive", SpvBuiltInCullPrimitiveEXT, TYPE_BOOL, 1, 0, MS},
    {"GSInstanceID", SpvBuiltInInvocationId, TYPE_UINT32, 1, GS},
    {"OutputControlPointID", SpvBuiltInInvocationId, TYPE_UINT32, 1, HS},
    {"DomainLocation", SpvBuiltInTessCoord, TYPE_FLOAT, 3, DS},
    {"TessFactor", SpvBuiltInTessLevelOuter, TYPE_FLOAT, ARRAY_OF + 4, DS, HS},
    {"InsideTessFactor", SpvBuiltInTessLevelInner, TYPE_FLOAT, ARRAY_OF + 2, DS, HS},
    {"PointCoord", SpvBuiltInPointCoord, TYPE_FLOAT, 2, PS},
    {"IsFrontFace", SpvBuiltInFrontFacing, TYPE_BOOL, 1, PS},
    {"SampleIndex", SpvBuiltInSampleId, TYPE_UINT32, 1, PS},
    {"VulkanSamplePosition", SpvBuiltInSamplePosition, TYPE_FLOAT, 2, PS},
    {"Coverage", SpvBuiltInSampleMask, TYPE_UINT32, ARRAY_OF + 1, PS, PS},
    {"InnerCoverage", SpvBuiltInFullyCoveredEXT, TYPE_BOOL, 1, PS},
    {"Barycentrics", SpvBuiltInBaryCoordKHR, TYPE_FLOAT, 3, PS},
    {"FragSize", SpvBuiltInFragSizeEXT, TYPE_UINT32, 2, PS},
    {"FragInvocationCount", SpvBuiltInFragInvocationCountEXT, TYPE_UINT32, 1, PS},
    {"Depth", SpvBuiltInFragDepth, TYPE_FLOAT, 1, 0, PS},
    {"DepthGreaterEqual", SpvBuiltInFragDepth, TYPE_FLOAT, 1, 0, PS, 0,
     SpvExecutionModeDepthGreater},
    {"DepthLessEqual", SpvBuiltInFragDepth, TYPE_FLOAT, 1, 0, PS, 0, SpvExecutionModeDepthLess},
    {"StencilRef", SpvBuiltInFragStencilRefEXT, TYPE_UINT32, 1, 0, PS, 0,
     SpvExecutionModeStencilRefReplacingEXT},
};

static bool is_system_semantic(const char *semantic)
{
    return semantic && strncasecmp(semantic, "SV_", 3) == 0;
}

bool link_has_system_value(const Pool *pool, const IrField *field)
{
    Id semantic = ir_find_attribute(pool, field->attributes, WORD___semantic);
    const char *name = ir_chars(pool, ir_attribute_string(pool, semantic, 0));
    // These two only repeat what the parameter of a ray-tracing stage is anyway.
    bool has = is_system_semantic(name) && strcasecmp(name, "SV_RayPayload") != 0 &&
               strcasecmp(name, "SV_IntersectionAttributes") != 0;
    if (ir_kind(pool, field->type) == TYPE_RECORD) {
        IR_FOR_EACH (part, ir_items(pool, ir_record(pool, field->type)->fields))
            has |= link_has_system_value(pool, ir_field(pool, part));
    }
    return has;
}

static const SystemValue *find_system_value(const IrVarying *leaf)
{
    for (size_t i = 0; i < COUNT_OF(system_values); i++) {
        if (strcasecmp(system_values[i].name, leaf->semantic + 3) == 0)
            return &system_values[i];
    }
    return NULL;
}

static IrEntryPoint *entry_point_of(const Link *link, const VaryingRoot *root)
{
    return &link->program->entry_points.items[root->entry_point];
}

// The BuiltIn of a leaf that has no semantic but needs one, or IR_UNSET.
static int64_t stated_built_in(const Pool *pool, const VaryingRoot *root, const IrVarying *leaf)
{
    if (root->rate != WORD_indices)
        return ir_attribute_integer(
            pool, ir_find_attribute(pool, leaf->field.attributes, WORD___built_in), 0, IR_UNSET);
    int64_t count = ir_element_count(pool, leaf->field.type);
    return SpvBuiltInPrimitivePointIndicesEXT + (count > 0 ? count - 1 : 0);
}

static bool suits(const Pool *pool, const SystemValue *system, Id type)
{
    bool is_array = ir_kind(pool, type) == TYPE_ARRAY;
    Id element = is_array ? ir_operand(pool, type, 1) : type;
    NodeKind scalar = ir_scalar_kind(pool, element);
    bool wants_array = system->length == AS_DECLARED || system->length > ARRAY_OF;
    if (ir_kind(pool, element) == TYPE_MATRIX || !ir_kind_is_scalar(scalar) ||
        (is_array && (!wants_array || !ir_kind_is_scalar(ir_kind(pool, element)))))
        return false;
    if (system->length == AS_DECLARED && ir_kind(pool, type) == TYPE_VECTOR)
        return false;
    if (system->scalar == TYPE_FLOAT)
        return ir_kind_is_float(scalar);
    if (system->built_in == SpvBuiltInFullyCoveredEXT)
        return !ir_kind_is_float(scalar);
    return system->scalar == TYPE_BOOL ? scalar == TYPE_BOOL : ir_kind_is_integer(scalar);
}

// Between stages that take arrays of vertices, a built-in is either in those arrays or beside them.
static void check_rate(Link *link, const VaryingRoot *root, IrVarying *leaf, SpvBuiltIn built_in,
                       Location location)
{
    bool is_input = root->storage == STORAGE_INPUT;
    if (!((is_input ? HS | DS | GS : HS) >> entry_point_of(link, root)->stage & 1))
        return;
    bool is_of_vertex = built_in == SpvBuiltInPosition || built_in == SpvBuiltInPointSize ||
                        built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance;
    if (is_of_vertex && !root->vertex_count)
        ir_fatal(link->pool, location, E_BAD_SEMANTIC,
                 "'%s' belongs to a vertex, not to a whole patch or primitive", leaf->semantic);
    leaf->is_for_all_vertices = !is_of_vertex && root->vertex_count;
    if (leaf->is_for_all_vertices && !is_input)
        ir_fatal(link->pool, location, E_BAD_SEMANTIC,
                 "'%s' belongs to a whole patch, not to a control point", leaf->semantic);
}

bool link_check_system_value(Link *link, const VaryingRoot *root, IrVarying *leaf,
                             Location location)
{
    Pool *pool = link->pool;
    IrStage stage = entry_point_of(link, root)->stage;
    if (stated_built_in(pool, root, leaf) != IR_UNSET)
        return true;
    if (!is_system_semantic(leaf->semantic) || strcasecmp(leaf->semantic, "SV_Target") == 0)
        return false;
    const SystemValue *system = find_system_value(leaf);
    bool is_input = root->storage == STORAGE_INPUT;
    if (!system)
        ir_fatal(pool, location, E_BAD_VARYING, "there is no system value '%s'", leaf->semantic);
    bool is_allowed = (is_input ? system->readers : system->writers) >> stage & 1;
    // The instance can be passed on to later stages, as ordinary data.
    if (!is_allowed && system->origin == SpvBuiltInBaseInstance && (PLACING | PS) >> stage & 1)
        return false;
    if (!is_allowed)
        ir_fatal(pool, location, E_BAD_SEMANTIC, "'%s' cannot be an %s of a %s shader",
                 leaf->semantic, is_input ? "input" : "output", ir_stage_name(stage));
    if (!suits(pool, system, leaf->field.type))
        ir_fatal(pool, location, E_SYSTEM_VALUE_TYPE, "'%s' cannot have the type '%s'",
                 leaf->semantic, ir_describe(pool, leaf->field.type));
    check_rate(link, root, leaf, system->built_in, location);
    return true;
}

static uint64_t built_in_key(const VaryingRoot *root, SpvBuiltIn built_in)
{
    return map_pair(root->entry_point + 1, built_in << 1 | (root->storage == STORAGE_OUTPUT));
}

static Id built_in_variable(Link *link, const VaryingRoot *root, const IrVarying *leaf,
                            SpvBuiltIn built_in, Id type)
{
    Id variable = map_get(&link->interface.built_ins, built_in_key(root, built_in));
    if (variable)
        return variable;
    // Stages decorate their inputs differently, so only a sole stage shares the program's.
    if (link->program->entry_points.count == 1 && root->storage == STORAGE_INPUT &&
        !root->vertex_count && ir_kind(link->pool, type) != TYPE_ARRAY)
        variable = ir_built_in_variable(link->program, root->storage, built_in, type);
    else
        variable = link_new_varying_variable(link, root, leaf, type);
    ir_variable(link->pool, variable)->built_in = (int32_t)built_in;
    ir_variable(link->pool, variable)->name =
        leaf->semantic ? ir_c_string(link->pool, leaf->semantic) : leaf->field.name;
    map_put(&link->pool->arena, &link->interface.built_ins, built_in_key(root, built_in), variable);
    return variable;
}

// All the clip distances of a stage are one array, which grows by each that is declared.
static void place_distances(Link *link, const VaryingRoot *root, IrVarying *leaf,
                            SpvBuiltIn built_in)
{
    Pool *pool = link->pool;
    Id scalar = ir_basic_type(pool, TYPE_FLOAT);
    leaf->variable = built_in_variable(link, root, leaf, built_in, ir_array_type(pool, scalar, 0));
    IrVariable *variable = ir_variable(pool, leaf->variable);
    Id type = ir_pointee(pool, variable->type);
    int64_t count = ir_element_count(pool, leaf->field.type);
    leaf->first_element =
        (int32_t)ir_element_count(pool, root->vertex_count ? ir_operand(pool, type, 1) : type);
    type = ir_array_type(pool, scalar, leaf->first_element + (count > 0 ? count : 1));
    variable->type = ir_address_type(
        pool, root->vertex_count ? ir_array_type(pool, type, root->vertex_count) : type);
}

static SpvBuiltIn built_in_of(const Pool *pool, const SystemValue *system, const IrVarying *leaf,
                              IrStage stage)
{
    if (stage == STAGE_FRAGMENT && system->built_in == SpvBuiltInPosition)
        return SpvBuiltInFragCoord;
    if (stage == STAGE_FRAGMENT && system->built_in == SpvBuiltInPrimitiveShadingRateKHR)
        return SpvBuiltInShadingRateKHR;
    if (system->built_in == SpvBuiltInBaryCoordKHR &&
        ir_find_attribute(pool, leaf->field.attributes, WORD_noperspective))
        return SpvBuiltInBaryCoordNoPerspKHR;
    return system->built_in;
}

static Id type_of(Pool *pool, const SystemValue *system)
{
    Id scalar = ir_basic_type(pool, system->scalar);
    if (system->length > ARRAY_OF)
        return ir_array_type(pool, scalar, system->length - ARRAY_OF);
    return system->length > 1 ? ir_vector_type(pool, scalar, system->length) : scalar;
}

void link_place_system_value(Link *link, const VaryingRoot *root, IrVarying *leaf)
{
    Pool *pool = link->pool;
    IrEntryPoint *entry_point = entry_point_of(link, root);
    const InterfaceOptions *options = &link->options->interface;
    int64_t stated = stated_built_in(pool, root, leaf);
    if (stated != IR_UNSET) {
        leaf->variable = built_in_variable(link, root, leaf, (SpvBuiltIn)stated, leaf->field.type);
        return;
    }
    const SystemValue *system = find_system_value(leaf);
    SpvBuiltIn built_in = built_in_of(pool, system, leaf, entry_point->stage);
    if (system->length == AS_DECLARED) {
        place_distances(link, root, leaf, built_in);
        return;
    }
    if (built_in == SpvBuiltInFragDepth) {
        if (map_get(&link->interface.built_ins, built_in_key(root, built_in)))
            ir_error(pool, root->location, E_BAD_VARYING,
                     "a shader can have only one depth output");
        ir_add_mode(pool, entry_point, SpvExecutionModeDepthReplacing, IR_UNSET);
    }
    if (system->mode)
        ir_add_mode(pool, entry_point, system->mode, IR_UNSET);
    Id type = type_of(pool, system);
    leaf->variable = built_in_variable(link, root, leaf, built_in, type);
    // HLSL and Metal count from the start of the draw themselves.
    if (system->origin && link->options->target != IR_TARGET_HLSL &&
        link->options->target != IR_TARGET_METAL)
        leaf->origin = built_in_variable(link, root, leaf, system->origin, type);
    leaf->inverts_w = options->inverts_position_w && built_in == SpvBuiltInFragCoord;
    leaf->negates_y = options->negates_position_y && built_in == SpvBuiltInPosition &&
                      root->storage == STORAGE_OUTPUT && entry_point->stage != STAGE_HULL;
}
