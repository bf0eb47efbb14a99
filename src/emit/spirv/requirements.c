// Collects the capabilities, extensions and execution modes that the code needs.
#include "emit/spirv/spirv.h"

#include "ir/spirv/grammar.h"

void spirv_require_extension(Spirv *spirv, const char *name)
{
    if (spirv_is_first(spirv, IDS(SpvOpExtension, ir_c_string(spirv->pool, name))))
        spirv_put_string(spirv, SECTION_EXTENSIONS, SpvOpExtension, (Ids){0}, name, (Ids){0});
}

static bool has_capability(const Spirv *spirv, uint32_t capability)
{
    const WordVec *words = &spirv->sections[SECTION_CAPABILITIES];
    for (uint32_t i = 1; i < words->count; i += 2) {
        if (words->items[i] == capability)
            return true;
    }
    return false;
}

void spirv_require(Spirv *spirv, SpvCapability capability)
{
    if (has_capability(spirv, capability))
        return;
    SPIRV_PUT(spirv, SECTION_CAPABILITIES, SpvOpCapability, capability);
    const char *extension = spirv_extension_of(capability, spirv->options->minor_version);
    if (extension)
        spirv_require_extension(spirv, extension);
}

void spirv_require_any(Spirv *spirv, Ids capabilities)
{
    if (capabilities.count == 1)
        spirv_require(spirv, capabilities.items[0]);
    if (capabilities.count <= 1)
        return;
    VEC_PUSH(spirv->arena, &spirv->choices, capabilities.count);
    IR_FOR_EACH (capability, capabilities)
        VEC_PUSH(spirv->arena, &spirv->choices, capability);
}

void spirv_request_mode(Spirv *spirv, SpvOp op, Ids operands)
{
    uint32_t *words = arena_take(spirv->arena, (operands.count + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < operands.count; i++)
        words[i + 1] = operands.items[i];
    VEC_PUSH(spirv->arena, &spirv->requested_modes,
             {spirv->function, op, words, operands.count + 1});
}

void spirv_note_instruction(Spirv *spirv, SpvOp op)
{
    bool takes_derivatives =
        (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) || op == SpvOpImageQueryLod ||
        (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageSampleProjDrefImplicitLod &&
         (op - SpvOpImageSampleImplicitLod) % 2 == 0) ||
        op == SpvOpImageSparseSampleImplicitLod || op == SpvOpImageSparseSampleDrefImplicitLod;
    spirv->uses_texture_handles |=
        op >= SpvOpConvertUToImageNV && op <= SpvOpConvertSampledImageToUNV;
    if (takes_derivatives && spirv_is_first(spirv, IDS(SpvOpDPdx, spirv->function)))
        spirv_request_mode(spirv, SpvOpDPdx, (Ids){0});
    if ((op == SpvOpControlBarrier || op == SpvOpMemoryBarrier) &&
        spirv_is_first(spirv, IDS(SpvOpControlBarrier, spirv->function)))
        spirv_request_mode(spirv, SpvOpControlBarrier, (Ids){0});
}

bool spirv_has_mode(const Spirv *spirv, SpvId function, SpvExecutionMode mode)
{
    const WordVec *words = &spirv->sections[SECTION_MODES];
    for (uint32_t i = 0; i < words->count; i += words->items[i] >> SpvWordCountShift) {
        if (words->items[i + 1] == function && words->items[i + 2] == mode)
            return true;
    }
    return false;
}

// Outside fragment shaders, threads must be grouped in fours before they have derivatives.
static void enable_derivatives(Spirv *spirv, const IrEntryPoint *entry_point, SpvId function)
{
    IrStage stage = entry_point->stage;
    if (stage == STAGE_FRAGMENT ||
        spirv_has_mode(spirv, function, SpvExecutionModeDerivativeGroupLinearNV))
        return;
    if (stage != STAGE_COMPUTE && stage != STAGE_MESH && stage != STAGE_AMPLIFICATION)
        ir_fatal(spirv->pool, (Location){0}, E_BAD_DECLARATION,
                 "'%s' takes a derivative or samples without a level, which a %s shader cannot",
                 ir_chars(spirv->pool, entry_point->name), ir_stage_name(stage));
    const IrFunction *source = ir_function(spirv->pool, entry_point->function);
    Id size = ir_find_attribute(spirv->pool, source->attributes, WORD_numthreads);
    if (ir_attribute_integer(spirv->pool, size, 0, size ? 2 : 1) % 2 ||
        ir_attribute_integer(spirv->pool, size, 1, 2) % 2)
        ir_fatal(spirv->pool, ir_body(spirv->pool, source->body).locations[0], E_BAD_ENTRY_POINT,
                 "derivatives need a group of even width and height, or '[DerivativeGroupLinear]'");
    spirv_require(spirv, SpvCapabilityComputeDerivativeGroupQuadsNV);
    SPIRV_PUT(spirv, SECTION_MODES, SpvOpExecutionMode, function,
              SpvExecutionModeDerivativeGroupQuadsNV);
}

static void check_barriers(Spirv *spirv, const IrEntryPoint *entry_point, Id function)
{
    if (ir_stage_has_groups(entry_point->stage) || entry_point->stage == STAGE_HULL)
        return;
    const WordVec *words = &spirv->sections[SECTION_FUNCTIONS];
    SpvId current = 0;
    for (uint32_t i = 0; i < words->count; i += words->items[i] >> SpvWordCountShift) {
        SpvOp op = (SpvOp)(words->items[i] & SpvOpCodeMask);
        current = op == SpvOpFunction ? words->items[i + 2] : current;
        if ((op == SpvOpControlBarrier || op == SpvOpMemoryBarrier) &&
            current == spirv_function_id(spirv, function) &&
            words->items[i + 1] == spirv_uint(spirv, SpvScopeWorkgroup))
            ir_fatal(spirv->pool,
                     ir_body(spirv->pool, ir_function(spirv->pool, entry_point->function)->body)
                         .locations[0],
                     E_BAD_ENTRY_POINT,
                     "this uses a barrier for a group of threads, which a %s shader does not have",
                     ir_stage_name(entry_point->stage));
    }
}

static void add_requested_modes(Spirv *spirv, const IrEntryPoint *entry_point)
{
    Map reached = {0};
    ir_collect_reached(spirv->pool, entry_point->function, &reached, &(WordVec){0}, &(WordVec){0});
    SpvId function = spirv_function_id(spirv, entry_point->function);
    VEC_FOR_EACH (mode, &spirv->requested_modes) {
        if (!map_get(&reached, mode->function))
            continue;
        mode->words[0] = function;
        if (mode->op == SpvOpDPdx)
            enable_derivatives(spirv, entry_point, function);
        else if (mode->op == SpvOpControlBarrier)
            check_barriers(spirv, entry_point, mode->function);
        else
            spirv_put(spirv, SECTION_MODES, mode->op, (Ids){mode->words, mode->count});
    }
}

void spirv_settle_requirements(Spirv *spirv)
{
    VEC_FOR_EACH (entry_point, &spirv->program->entry_points) {
        if (spirv->requested_modes.count)
            add_requested_modes(spirv, entry_point);
        spirv_order_fragments(spirv, entry_point);
    }
    for (uint32_t at = 0; at < spirv->choices.count; at += spirv->choices.items[at] + 1) {
        Ids choice = {spirv->choices.items + at + 1, spirv->choices.items[at]};
        bool is_met = false;
        IR_FOR_EACH (capability, choice)
            is_met |= has_capability(spirv, capability);
        if (!is_met)
            spirv_require(spirv, choice.items[0]);
    }
    if (spirv->heaps[0] && spirv->heaps[1])
        spirv_recombine_textures(spirv);
    if (spirv->program->has_portable_hit_objects &&
        has_capability(spirv, SpvCapabilityShaderInvocationReorderNV))
        spirv_translate_hit_objects(spirv);
}
