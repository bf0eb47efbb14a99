// Declares global and local variables, with their decorations.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

static bool is_buffer(NodeKind kind)
{
    return kind >= TYPE_CONSTANT_BUFFER && kind <= TYPE_BUFFER;
}

static Emitted memory_of(const Spirv *spirv, const IrVariable *variable)
{
    static const SpvStorageClass classes[] = {
        [STORAGE_PRIVATE] = SpvStorageClassPrivate,
        [STORAGE_GROUP_SHARED] = SpvStorageClassWorkgroup,
        [STORAGE_INPUT] = SpvStorageClassInput,
        [STORAGE_OUTPUT] = SpvStorageClassOutput,
        [STORAGE_DESCRIPTOR] = SpvStorageClassUniformConstant,
        [STORAGE_PUSH_CONSTANT] = SpvStorageClassPushConstant,
        [STORAGE_SHADER_RECORD] = SpvStorageClassShaderRecordBufferKHR,
        [STORAGE_SPECIALIZATION] = SpvStorageClassMax,
    };
    const Pool *pool = spirv->pool;
    Emitted memory = {.storage = classes[variable->storage]};
    Id element = ir_innermost_element(pool, ir_pointee(pool, variable->type));
    if (!is_buffer(ir_kind(pool, element)))
        return memory;
    if (variable->storage == STORAGE_DESCRIPTOR)
        memory.storage = ir_kind(pool, element) == TYPE_BUFFER ? SpvStorageClassStorageBuffer
                                                               : SpvStorageClassUniform;
    memory.packing = ir_buffer_packing(&spirv->program->layouts, element,
                                       variable->storage != STORAGE_DESCRIPTOR);
    return memory;
}

SpvId spirv_stored_type(Spirv *spirv, Id type, IrPacking packing)
{
    Pool *pool = spirv->pool;
    if (!ir_kind_is_opaque(ir_kind(pool, ir_innermost_element(pool, type))))
        return spirv_packed_type(spirv, type, packing);
    if (ir_kind(pool, type) != TYPE_ARRAY)
        return is_buffer(ir_kind(pool, type)) ? spirv_block_type(spirv, type, packing)
                                              : spirv_type(spirv, type);
    SpvId element = spirv_stored_type(spirv, ir_element_type(pool, type, 0), packing);
    int64_t count = ir_element_count(pool, type);
    if (ir_kind(pool, ir_element_type(pool, type, 0)) == TYPE_ARRAY)
        spirv_unsupported(spirv, "the nested resource array", type);
    if (count > 0)
        return spirv_declare(spirv, SpvOpTypeArray, 0,
                             IDS(element, spirv_uint(spirv, (uint32_t)count)));
    spirv_require(spirv, SpvCapabilityRuntimeDescriptorArray);
    spirv_require_extension(spirv, "SPV_EXT_descriptor_indexing");
    return spirv_declare(spirv, SpvOpTypeRuntimeArray, 0, IDS(element));
}

static void declare_specialization_constant(Spirv *spirv, const IrVariable *variable, SpvId id)
{
    Pool *pool = spirv->pool;
    Id type = ir_pointee(pool, variable->type);
    if (!ir_kind_is_scalar(ir_kind(pool, type)))
        ir_fatal(pool, spirv->location, E_BAD_DECLARATION,
                 "the specialization constant '%s' must be a scalar",
                 ir_chars(pool, variable->name));
    uint32_t words[] = {spirv_type(spirv, type), id, 0, 0};
    uint32_t count =
        2 +
        spirv_literal(pool, variable->initial ? variable->initial : ir_zero(pool, type), words + 2)
            .count;
    if (ir_kind(pool, type) == TYPE_BOOL)
        spirv_put(spirv, SECTION_GLOBALS, words[2] ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                  (Ids){words, 2});
    else
        spirv_put(spirv, SECTION_GLOBALS, SpvOpSpecConstant, (Ids){words, count});
    SPIRV_DECORATE(spirv, id, SpvDecorationSpecId, (uint32_t)variable->binding);
}

static void decorate_variable(Spirv *spirv, const IrVariable *variable, SpvId id)
{
    const Pool *pool = spirv->pool;
    bool is_descriptor = variable->storage == STORAGE_DESCRIPTOR;
    const struct {
        SpvDecoration decoration;
        int32_t value;
    } numbers[] = {
        {SpvDecorationDescriptorSet, variable->set},
        {SpvDecorationBinding, variable->binding},
        {SpvDecorationLocation, variable->location},
        {is_descriptor ? SpvDecorationInputAttachmentIndex : SpvDecorationIndex, variable->index},
        {SpvDecorationBuiltIn, variable->built_in}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i].value != IR_UNSET)
            SPIRV_DECORATE(spirv, id, numbers[i].decoration, (uint32_t)numbers[i].value);
    }
    if (variable->built_in == SpvBuiltInBaseVertex || variable->built_in == SpvBuiltInBaseInstance)
        spirv_require(spirv, SpvCapabilityDrawParameters);
    Id element = ir_innermost_element(pool, ir_pointee(pool, variable->type));
    if (ir_kind(pool, element) == TYPE_BUFFER &&
        ir_integer_argument(pool, element, 2) == ACCESS_READ)
        SPIRV_DECORATE(spirv, id, SpvDecorationNonWritable);
    if (is_descriptor && (ir_find_attribute(pool, variable->attributes, WORD_globallycoherent) ||
                          ir_find_attribute(pool, variable->attributes, WORD_coherent)))
        SPIRV_DECORATE(spirv, id, SpvDecorationCoherent);
}

Emitted spirv_global(Spirv *spirv, Id id)
{
    Pool *pool = spirv->pool;
    const IrVariable *variable = ir_variable(pool, id);
    Emitted global = memory_of(spirv, variable);
    global.id = map_get(&spirv->globals, id);
    if (global.id)
        return global;
    global.id = spirv_new_id(spirv);
    map_put(spirv->arena, &spirv->globals, id, global.id);
    spirv_name(spirv, global.id, variable->name);
    if (variable->storage == STORAGE_SPECIALIZATION) {
        declare_specialization_constant(spirv, variable, global.id);
        return global;
    }
    if (variable->storage <= STORAGE_OUTPUT && ir_has(pool, variable->type, NODE_HAS_OPAQUE))
        spirv_unsupported(spirv, "keeping a resource in the static variable", id);
    SpvId type = spirv_stored_type(spirv, ir_pointee(pool, variable->type), global.packing);
    uint32_t operands[] = {spirv_pointer_type(spirv, global.storage, type), global.id,
                           global.storage,
                           variable->initial ? spirv_constant(spirv, variable->initial) : 0};
    spirv_put(spirv, SECTION_GLOBALS, SpvOpVariable, (Ids){operands, variable->initial ? 4 : 3});
    decorate_variable(spirv, variable, global.id);
    return global;
}

SpvId spirv_local_variable(Spirv *spirv, Id type)
{
    SpvId pointer = spirv_pointer_type(spirv, SpvStorageClassFunction, spirv_type(spirv, type));
    SpvId id = spirv_new_id(spirv);
    SPIRV_PUT(spirv, SECTION_FUNCTIONS, SpvOpVariable, pointer, id, SpvStorageClassFunction);
    return id;
}

void spirv_decorate_varying(Spirv *spirv, Id id, IrStage stage)
{
    static const struct {
        Word modifier;
        SpvDecoration decoration;
    } modes[] = {{WORD_nointerpolation, SpvDecorationFlat},
                 {WORD_flat, SpvDecorationFlat},
                 {WORD_noperspective, SpvDecorationNoPerspective},
                 {WORD_centroid, SpvDecorationCentroid},
                 {WORD_sample, SpvDecorationSample}};
    Pool *pool = spirv->pool;
    const IrVariable *variable = ir_variable(pool, id);
    bool is_input = variable->storage == STORAGE_INPUT;
    if (stage == STAGE_FRAGMENT ? !is_input : variable->storage != STORAGE_OUTPUT)
        return;
    SpvId target = spirv_global(spirv, id).id;
    NodeKind scalar =
        ir_scalar_kind(pool, ir_innermost_element(pool, ir_pointee(pool, variable->type)));
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        bool is_forced = is_input && !i && (ir_kind_is_integer(scalar) || scalar == TYPE_DOUBLE);
        if (!is_forced && !ir_find_attribute(pool, variable->attributes, modes[i].modifier))
            continue;
        if (spirv_is_first(spirv, IDS(SpvOpDecorate, target, modes[i].decoration)))
            SPIRV_DECORATE(spirv, target, modes[i].decoration);
        if (modes[i].decoration == SpvDecorationSample)
            spirv_require(spirv, SpvCapabilitySampleRateShading);
    }
}
