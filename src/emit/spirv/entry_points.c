// Emits a whole program: its functions, then each entry point with its interface and modes.
#include "emit/spirv/spirv.h"

static const SpvExecutionModel models[STAGE_COUNT] = {
    [STAGE_VERTEX] = SpvExecutionModelVertex,
    [STAGE_FRAGMENT] = SpvExecutionModelFragment,
    [STAGE_COMPUTE] = SpvExecutionModelGLCompute,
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

static void emit_modes(Spirv *spirv, const IrEntryPoint *entry_point, SpvId function)
{
    Pool *pool = spirv->pool;
    Id attributes = ir_function(pool, entry_point->function)->attributes;
    if (entry_point->stage == STAGE_COMPUTE)
        emit_group_size(spirv, function, ir_find_attribute(pool, attributes, WORD_numthreads));
    if (entry_point->stage == STAGE_FRAGMENT) {
        SPIRV_PUT(spirv, SECTION_MODES, SpvOpExecutionMode, function,
                  SpvExecutionModeOriginUpperLeft);
        if (ir_find_attribute(pool, attributes, WORD_earlydepthstencil))
            SPIRV_PUT(spirv, SECTION_MODES, SpvOpExecutionMode, function,
                      SpvExecutionModeEarlyFragmentTests);
    }
    VEC_FOR_EACH (mode, &entry_point->modes)
        SPIRV_PUT(spirv, SECTION_MODES, SpvOpExecutionMode, function, *mode);
}

static void emit_entry_point(Spirv *spirv, const IrEntryPoint *entry_point)
{
    Pool *pool = spirv->pool;
    WordVec functions = {0};
    WordVec variables = {0};
    WordVec interface = {0};
    ir_collect_reached(pool, entry_point->function, &(Map){0}, &functions, &variables);
    // Before version 1.4, the interface lists only inputs and outputs.
    bool lists_all = spirv->options->minor_version >= 4;
    VEC_FOR_EACH (variable, &variables) {
        IrStorage storage = ir_variable(pool, *variable)->storage;
        spirv_decorate_varying(spirv, *variable, entry_point->stage);
        if (storage == STORAGE_INPUT || storage == STORAGE_OUTPUT ||
            (lists_all && storage != STORAGE_SPECIALIZATION))
            VEC_PUSH(spirv->arena, &interface, spirv_global(spirv, *variable).id);
    }
    for (uint32_t i = 0; lists_all && i < spirv->private_constants.count; i++)
        VEC_PUSH(spirv->arena, &interface, spirv->private_constants.items[i]);
    SpvId function = spirv_function_id(spirv, entry_point->function);
    spirv_put_string(spirv, SECTION_ENTRY_POINTS, SpvOpEntryPoint,
                     IDS(models[entry_point->stage], function), ir_chars(pool, entry_point->name),
                     IDS_OF(interface));
    emit_modes(spirv, entry_point, function);
}

Bytes emit_spirv(IrProgram *program, const SpirvOptions *options)
{
    Pool *pool = program->pool;
    Spirv spirv = {
        .pool = pool, .arena = &pool->arena, .program = program, .options = options, .next_id = 1};
    spirv_require(&spirv, SpvCapabilityShader);
    Map seen = {0};
    WordVec functions = {0};
    WordVec variables = {0};
    VEC_FOR_EACH (entry_point, &program->entry_points)
        ir_collect_reached(pool, entry_point->function, &seen, &functions, &variables);
    VEC_FOR_EACH (function, &functions)
        spirv_emit_function(&spirv, *function);
    VEC_FOR_EACH (constant, &program->specialization_constants)
        spirv_global(&spirv, *constant);
    VEC_FOR_EACH (entry_point, &program->entry_points)
        emit_entry_point(&spirv, entry_point);
    if (spirv.uses_pointers) {
        spirv_require(&spirv, SpvCapabilityPhysicalStorageBufferAddresses);
        spirv_require_extension(&spirv, "SPV_KHR_physical_storage_buffer");
    }
    SPIRV_PUT(&spirv, SECTION_MEMORY_MODEL, SpvOpMemoryModel,
              spirv.uses_pointers ? SpvAddressingModelPhysicalStorageBuffer64
                                  : SpvAddressingModelLogical,
              SpvMemoryModelGLSL450);
    return spirv_assemble(&spirv);
}
