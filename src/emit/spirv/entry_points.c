// Emits a whole program: its functions, then each entry point with its interface and modes.
#include "emit/spirv/spirv.h"

enum { CAPABILITY_QUAD_CONTROL = 5087, CAPABILITY_64_BIT_INDEXING = 5426 };

static const struct {
    SpvExecutionModel model;
    SpvCapability capability;
} stages[STAGE_COUNT] = {
    [STAGE_VERTEX] = {SpvExecutionModelVertex, SpvCapabilityShader},
    [STAGE_HULL] = {SpvExecutionModelTessellationControl, SpvCapabilityTessellation},
    [STAGE_DOMAIN] = {SpvExecutionModelTessellationEvaluation, SpvCapabilityTessellation},
    [STAGE_GEOMETRY] = {SpvExecutionModelGeometry, SpvCapabilityGeometry},
    [STAGE_FRAGMENT] = {SpvExecutionModelFragment, SpvCapabilityShader},
    [STAGE_COMPUTE] = {SpvExecutionModelGLCompute, SpvCapabilityShader},
    [STAGE_RAY_GENERATION] = {SpvExecutionModelRayGenerationKHR, SpvCapabilityRayTracingKHR},
    [STAGE_INTERSECTION] = {SpvExecutionModelIntersectionKHR, SpvCapabilityRayTracingKHR},
    [STAGE_ANY_HIT] = {SpvExecutionModelAnyHitKHR, SpvCapabilityRayTracingKHR},
    [STAGE_CLOSEST_HIT] = {SpvExecutionModelClosestHitKHR, SpvCapabilityRayTracingKHR},
    [STAGE_MISS] = {SpvExecutionModelMissKHR, SpvCapabilityRayTracingKHR},
    [STAGE_CALLABLE] = {SpvExecutionModelCallableKHR, SpvCapabilityRayTracingKHR},
    [STAGE_MESH] = {SpvExecutionModelMeshEXT, SpvCapabilityMeshShadingEXT},
    [STAGE_AMPLIFICATION] = {SpvExecutionModelTaskEXT, SpvCapabilityMeshShadingEXT},
};

static void emit_group_size(Spirv *spirv, SpvId function, Id attribute)
{
    Pool *pool = spirv->pool;
    uint32_t sizes[] = {function, SpvExecutionModeLocalSize, 1, 1, 1};
    Ids given = attribute ? ir_arguments(pool, attribute) : (Ids){0};
    bool is_specialized = false;
    IR_FOR_EACH (size, given)
        is_specialized |= ir_kind(pool, size) == NODE_VARIABLE;
    for (uint32_t i = 0; i < 3; i++) {
        sizes[2 + i] = (uint32_t)ir_attribute_integer(pool, attribute, i, 1);
        if (is_specialized)
            sizes[2 + i] = i < given.count && ir_kind(pool, given.items[i]) == NODE_VARIABLE
                               ? spirv_global(spirv, given.items[i]).id
                               : spirv_uint(spirv, sizes[2 + i]);
    }
    sizes[1] = is_specialized ? SpvExecutionModeLocalSizeId : SpvExecutionModeLocalSize;
    spirv_put(spirv, SECTION_MODES, is_specialized ? SpvOpExecutionModeId : SpvOpExecutionMode,
              (Ids){sizes, COUNT_OF(sizes)});
}

static void emit_mode(Spirv *spirv, SpvId function, IrMode mode)
{
    // An extension is named where older grammars cannot tell it from the capability.
    static const struct {
        uint32_t mode, capability;
        char extension[32];
    } needs[] = {
        {MODE_MAXIMALLY_RECONVERGES, SpvCapabilityShader, "SPV_KHR_maximal_reconvergence"},
        {MODE_QUAD_DERIVATIVES, CAPABILITY_QUAD_CONTROL, "SPV_KHR_quad_control"},
        {MODE_REQUIRE_FULL_QUADS, CAPABILITY_QUAD_CONTROL, "SPV_KHR_quad_control"},
        {MODE_64_BIT_INDEXING, CAPABILITY_64_BIT_INDEXING, "SPV_EXT_shader_64bit_indexing"},
        {SpvExecutionModeDerivativeGroupQuadsNV, SpvCapabilityComputeDerivativeGroupQuadsNV},
        {SpvExecutionModeDerivativeGroupLinearNV, SpvCapabilityComputeDerivativeGroupLinearNV},
        {SpvExecutionModeStencilRefReplacingEXT, SpvCapabilityStencilExportEXT},
        {SpvExecutionModeDenormPreserve, SpvCapabilityDenormPreserve},
        {SpvExecutionModeDenormFlushToZero, SpvCapabilityDenormFlushToZero},
    };
    uint32_t operands[] = {function, mode.mode, (uint32_t)mode.operand};
    spirv_put(spirv, SECTION_MODES, SpvOpExecutionMode,
              (Ids){operands, mode.operand == IR_UNSET ? 2 : 3});
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].mode != mode.mode)
            continue;
        spirv_require(spirv, (SpvCapability)needs[i].capability);
        if (needs[i].extension[0])
            spirv_require_extension(spirv, needs[i].extension);
    }
}

static void emit_modes(Spirv *spirv, const IrEntryPoint *entry_point, SpvId function)
{
    Pool *pool = spirv->pool;
    Id attributes = ir_function(pool, entry_point->function)->attributes;
    if (ir_stage_has_groups(entry_point->stage))
        emit_group_size(spirv, function, ir_find_attribute(pool, attributes, WORD_numthreads));
    VEC_FOR_EACH (mode, &entry_point->modes)
        emit_mode(spirv, function, *mode);
    for (int i = 0; i < (int)COUNT_OF(spirv->options->denormals); i++) {
        if (spirv->options->denormals[i])
            emit_mode(spirv, function,
                      (IrMode){spirv->options->denormals[i] == DENORMALS_PRESERVED
                                   ? SpvExecutionModeDenormPreserve
                                   : SpvExecutionModeDenormFlushToZero,
                               16 << i});
    }
}

static SpvCapability capability_of(const Spirv *spirv, SpvBuiltIn built_in, IrStage stage)
{
    bool is_layered_by_geometry = stage == STAGE_GEOMETRY || stage == STAGE_FRAGMENT;
    switch (built_in) {
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
        return SpvCapabilityDrawParameters;
    case SpvBuiltInClipDistance:
        return SpvCapabilityClipDistance;
    case SpvBuiltInCullDistance:
        return SpvCapabilityCullDistance;
    case SpvBuiltInSampleId:
    case SpvBuiltInSamplePosition:
        return SpvCapabilitySampleRateShading;
    case SpvBuiltInViewIndex:
        return SpvCapabilityMultiView;
    case SpvBuiltInDeviceIndex:
        return SpvCapabilityDeviceGroup;
    case SpvBuiltInPrimitiveId:
        return stage == STAGE_FRAGMENT ? SpvCapabilityGeometry : SpvCapabilityShader;
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
        if (spirv->options->minor_version >= 5)
            return built_in == SpvBuiltInLayer ? SpvCapabilityShaderLayer
                                               : SpvCapabilityShaderViewportIndex;
        if (!is_layered_by_geometry)
            return SpvCapabilityShaderViewportIndexLayerEXT;
        return built_in == SpvBuiltInLayer ? SpvCapabilityGeometry : SpvCapabilityMultiViewport;
    case SpvBuiltInShadingRateKHR:
    case SpvBuiltInPrimitiveShadingRateKHR:
        return SpvCapabilityFragmentShadingRateKHR;
    case SpvBuiltInFullyCoveredEXT:
        return SpvCapabilityFragmentFullyCoveredEXT;
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR:
        return SpvCapabilityFragmentBarycentricKHR;
    case SpvBuiltInFragSizeEXT:
    case SpvBuiltInFragInvocationCountEXT:
        return SpvCapabilityFragmentDensityEXT;
    case SpvBuiltInFragStencilRefEXT:
        return SpvCapabilityStencilExportEXT;
    default:
        return SpvCapabilityShader;
    }
}

static void decorate_interpolation(Spirv *spirv, const IrVariable *variable, SpvId target)
{
    static const struct {
        Word modifier;
        SpvDecoration decoration;
        SpvCapability capability;
    } modes[] = {{WORD_nointerpolation, SpvDecorationFlat, SpvCapabilityShader},
                 {WORD_flat, SpvDecorationFlat, SpvCapabilityShader},
                 {WORD_noperspective, SpvDecorationNoPerspective, SpvCapabilityShader},
                 {WORD_centroid, SpvDecorationCentroid, SpvCapabilityShader},
                 {WORD_sample, SpvDecorationSample, SpvCapabilitySampleRateShading}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        bool is_implied = variable->built_in == SpvBuiltInBaryCoordNoPerspKHR &&
                          modes[i].modifier == WORD_noperspective;
        if (!is_implied &&
            ir_find_attribute(spirv->pool, variable->attributes, modes[i].modifier)) {
            SPIRV_DECORATE(spirv, target, modes[i].decoration);
            spirv_require(spirv, modes[i].capability);
        }
    }
}

// Decorates a fragment input or a vertex output, now that the stage is known.
static void decorate_varying(Spirv *spirv, Id id, IrStage stage)
{
    Pool *pool = spirv->pool;
    const IrVariable *variable = ir_variable(pool, id);
    bool is_input = variable->storage == STORAGE_INPUT;
    if (!is_input && variable->storage != STORAGE_OUTPUT)
        return;
    SpvId target = spirv_global(spirv, id).id;
    NodeKind scalar =
        ir_scalar_kind(pool, ir_innermost_element(pool, ir_pointee(pool, variable->type)));
    bool is_built_in = variable->built_in != IR_UNSET;
    if (is_built_in)
        spirv_require(spirv, capability_of(spirv, (SpvBuiltIn)variable->built_in, stage));
    if (ir_scalar_bits(scalar) == 16)
        spirv_require(spirv, SpvCapabilityStorageInputOutput16);
    bool is_level = variable->built_in == SpvBuiltInTessLevelOuter ||
                    variable->built_in == SpvBuiltInTessLevelInner;
    if (is_level || (!is_built_in && ir_find_attribute(pool, variable->attributes, WORD_patch)))
        SPIRV_DECORATE(spirv, target, SpvDecorationPatch);
    if (ir_find_attribute(pool, variable->attributes, WORD_perprimitiveEXT)) {
        SPIRV_DECORATE(spirv, target, SpvDecorationPerPrimitiveEXT);
        spirv_require(spirv, SpvCapabilityMeshShadingEXT);
    }
    if (!is_input && ir_find_attribute(pool, variable->attributes, WORD_invariant))
        SPIRV_DECORATE(spirv, target, SpvDecorationInvariant);
    bool is_fragment_input = stage == STAGE_FRAGMENT && is_input;
    if (is_fragment_input && ir_find_attribute(pool, variable->attributes, WORD_pervertex)) {
        SPIRV_DECORATE(spirv, target, SpvDecorationPerVertexKHR);
        spirv_require(spirv, SpvCapabilityFragmentBarycentricKHR);
    } else if (is_fragment_input || (stage != STAGE_FRAGMENT && !is_input && !is_built_in)) {
        decorate_interpolation(spirv, variable, target);
    }
    if (is_fragment_input &&
        (ir_kind_is_integer(scalar) || scalar == TYPE_DOUBLE || scalar == TYPE_POINTER))
        SPIRV_DECORATE(spirv, target, SpvDecorationFlat);
}

static bool suits_stage(const IrVariable *variable, IrStage stage)
{
    if (variable->storage == STORAGE_SHADER_RECORD)
        return ir_stage_traces_rays(stage);
    if (variable->storage == STORAGE_GROUP_SHARED)
        return ir_stage_has_groups(stage);
    if (variable->location == IR_UNSET)
        return true;
    if (stage == STAGE_MESH)
        return variable->storage == STORAGE_OUTPUT;
    return !ir_stage_has_groups(stage) && !ir_stage_traces_rays(stage);
}

// Vulkan allows an entry point one variable at each location, and one of some storage classes.
static void check_variables(Spirv *spirv, const IrEntryPoint *entry_point, Ids variables)
{
    enum {
        SOLE = 1 << STORAGE_PUSH_CONSTANT | 1 << STORAGE_SHADER_RECORD |
               1 << STORAGE_INCOMING_RAY_PAYLOAD | 1 << STORAGE_INCOMING_CALLABLE_DATA |
               1 << STORAGE_HIT_ATTRIBUTES | 1 << STORAGE_TASK_PAYLOAD
    };
    Pool *pool = spirv->pool;
    Location location = ir_body(pool, ir_function(pool, entry_point->function)->body).locations[0];
    Map taken = {0};
    IR_FOR_EACH (id, variables) {
        const IrVariable *variable = ir_variable(pool, id);
        const char *name = ir_chars(pool, variable->name);
        if (!suits_stage(variable, entry_point->stage))
            ir_fatal(pool, location, E_BAD_ENTRY_POINT, "a %s shader has no place for '%s'",
                     ir_stage_name(entry_point->stage), name);
        bool is_sole = SOLE >> variable->storage & 1;
        for (int32_t i = 0; i < (is_sole ? 1 : variable->location_count); i++) {
            uint64_t key = map_pair(variable->storage << 1 | (variable->index > 0),
                                    (uint32_t)(variable->location + i));
            Id other = map_get(&taken, key);
            if (other)
                ir_fatal(pool, location, E_BAD_ENTRY_POINT,
                         "an entry point cannot use both '%s' and '%s': %s",
                         ir_chars(pool, ir_variable(pool, other)->name), name,
                         is_sole ? "it can have only one block of that kind"
                                 : "they have one location");
            map_put(spirv->arena, &taken, key, id);
        }
    }
}

static void emit_entry_point(Spirv *spirv, const IrEntryPoint *entry_point)
{
    Pool *pool = spirv->pool;
    WordVec functions = {0};
    WordVec variables = {0};
    WordVec interface = {0};
    Map reached = {0};
    ir_collect_reached(pool, entry_point->function, &reached, &functions, &variables);
    check_variables(spirv, entry_point, IDS_OF(variables));
    spirv_require(spirv, stages[entry_point->stage].capability);
    VEC_FOR_EACH (variable, &spirv->program->descriptors) {
        // An entry point can have only one block of push constants.
        if (spirv->program->keeps_unused_descriptors && !map_get(&reached, *variable) &&
            ir_variable(pool, *variable)->storage == STORAGE_DESCRIPTOR)
            VEC_PUSH(spirv->arena, &variables, *variable);
    }
    // Before version 1.4, the interface lists only inputs and outputs.
    bool lists_all = spirv->options->minor_version >= 4;
    VEC_FOR_EACH (variable, &variables) {
        IrStorage storage = ir_variable(pool, *variable)->storage;
        decorate_varying(spirv, *variable, entry_point->stage);
        if (storage == STORAGE_INPUT || storage == STORAGE_OUTPUT ||
            (lists_all && storage != STORAGE_SPECIALIZATION &&
             !ir_is_heap(ir_variable(pool, *variable))))
            VEC_PUSH(spirv->arena, &interface, spirv_global(spirv, *variable).id);
    }
    for (uint32_t i = 0; lists_all && i < spirv->private_constants.count; i++)
        VEC_PUSH(spirv->arena, &interface, spirv->private_constants.items[i]);
    if (spirv->options->reflects)
        spirv_annotate_variables(spirv, IDS_OF(variables));
    SpvId function = spirv_function_id(spirv, entry_point->function);
    spirv_put_string(spirv, SECTION_ENTRY_POINTS, SpvOpEntryPoint,
                     IDS(stages[entry_point->stage].model, function),
                     ir_chars(pool, entry_point->name), IDS_OF(interface));
    emit_modes(spirv, entry_point, function);
}

// The linker cannot give modes or variables to the entry points that call the function.
static void export_function(Spirv *spirv, const IrEntryPoint *exported)
{
    if (spirv->requested_modes.count || spirv->private_constants.count)
        ir_abandon(spirv->pool);
    spirv_add_linkage(spirv, spirv_function_id(spirv, exported->function), exported->name,
                      SpvLinkageTypeExport);
}

// The extensions for mesh shading and ray tracing need SPIR-V 1.4.
static SpirvOptions options_for(const IrProgram *program, SpirvOptions options)
{
    VEC_FOR_EACH (entry_point, &program->entry_points) {
        if (entry_point->stage >= STAGE_RAY_GENERATION && options.minor_version < 4)
            options.minor_version = 4;
    }
    return options;
}

Bytes emit_spirv(IrProgram *program, const SpirvOptions *requested, Arena *output)
{
    Pool *pool = program->pool;
    SpirvOptions options = options_for(program, *requested);
    Spirv spirv = {
        .pool = pool, .arena = &pool->arena, .program = program, .options = &options, .next_id = 1};
    spirv_require(&spirv, SpvCapabilityShader);
    Map seen = {0};
    WordVec functions = {0};
    WordVec variables = {0};
    VEC_FOR_EACH (entry_point, &program->entry_points)
        ir_collect_reached(pool, entry_point->function, &seen, &functions, &variables);
    spirv_reserve_code(&spirv, IDS_OF(functions));
    VEC_FOR_EACH (function, &functions)
        spirv_emit_function(&spirv, *function);
    VEC_FOR_EACH (constant, &program->specialization_constants)
        spirv_global(&spirv, *constant);
    VEC_FOR_EACH (entry_point, &program->entry_points)
        (entry_point->stage ? emit_entry_point : export_function)(&spirv, entry_point);
    if (spirv.uses_pointers) {
        spirv_require(&spirv, SpvCapabilityPhysicalStorageBufferAddresses);
        spirv_require_extension(&spirv, "SPV_KHR_physical_storage_buffer");
    }
    SPIRV_PUT(&spirv, SECTION_MEMORY_MODEL, SpvOpMemoryModel,
              spirv.uses_pointers ? SpvAddressingModelPhysicalStorageBuffer64
                                  : SpvAddressingModelLogical,
              SpvMemoryModelGLSL450);
    return spirv_assemble(&spirv, output);
}
