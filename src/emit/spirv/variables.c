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
        [STORAGE_RAY_PAYLOAD] = SpvStorageClassRayPayloadKHR,
        [STORAGE_INCOMING_RAY_PAYLOAD] = SpvStorageClassIncomingRayPayloadKHR,
        [STORAGE_CALLABLE_DATA] = SpvStorageClassCallableDataKHR,
        [STORAGE_INCOMING_CALLABLE_DATA] = SpvStorageClassIncomingCallableDataKHR,
        [STORAGE_HIT_ATTRIBUTES] = SpvStorageClassHitAttributeKHR,
        [STORAGE_HIT_OBJECT_ATTRIBUTES] = SpvStorageClassHitObjectAttributeNV,
        [STORAGE_TASK_PAYLOAD] = SpvStorageClassTaskPayloadWorkgroupEXT,
    };
    const Pool *pool = spirv->pool;
    Emitted memory = {.storage = classes[variable->storage]};
    Id element = ir_innermost_element(pool, ir_pointee(pool, variable->type));
    if (!is_buffer(ir_kind(pool, element)))
        return memory;
    if (variable->storage == STORAGE_DESCRIPTOR)
        memory.storage = ir_is_storage_buffer(pool, element) ? SpvStorageClassStorageBuffer
                                                             : SpvStorageClassUniform;
    memory.packing = ir_buffer_packing(&spirv->program->layouts, element,
                                       variable->storage == STORAGE_PUSH_CONSTANT);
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
    if (count > 0)
        return spirv_declare(spirv, SpvOpTypeArray, 0,
                             IDS(element, spirv_uint(spirv, (uint32_t)count)));
    spirv_require(spirv, SpvCapabilityRuntimeDescriptorArray);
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
    Id element = ir_innermost_element(pool, ir_pointee(pool, variable->type));
    if (ir_is_storage_buffer(pool, element) && ir_integer_argument(pool, element, 2) == ACCESS_READ)
        SPIRV_DECORATE(spirv, id, SpvDecorationNonWritable);
    static const struct {
        Word attribute;
        SpvDecoration decoration;
    } qualifiers[] = {
        {WORD_globallycoherent, SpvDecorationCoherent}, {WORD_coherent, SpvDecorationCoherent},
        {WORD_volatile, SpvDecorationVolatile},         {WORD_restrict, SpvDecorationRestrict},
        {WORD_readonly, SpvDecorationNonWritable},      {WORD_writeonly, SpvDecorationNonReadable},
        {WORD___aliased, SpvDecorationAliased}};
    bool is_memory =
        ir_is_storage_buffer(pool, element) || ir_register_class(pool, element) == RESOURCE_U;
    for (size_t i = 0; is_descriptor && is_memory && i < COUNT_OF(qualifiers); i++) {
        if (ir_find_attribute(pool, variable->attributes, qualifiers[i].attribute))
            SPIRV_DECORATE(spirv, id, qualifiers[i].decoration);
    }
    if (is_descriptor && ir_is_ordered_resource(pool, element))
        SPIRV_DECORATE(spirv, id, SpvDecorationCoherent);
    if (ir_kind(pool, element) == TYPE_TEXTURE && ir_texture(pool, element).access == ACCESS_WRITE)
        SPIRV_DECORATE(spirv, id, SpvDecorationNonReadable);
}

Emitted spirv_global(Spirv *spirv, Id id)
{
    Pool *pool = spirv->pool;
    const IrVariable *variable = ir_variable(pool, id);
    Emitted global = memory_of(spirv, variable);
    global.is_heap = ir_is_heap(variable);
    global.id =
        global.is_heap ? spirv_heap(spirv, variable->built_in) : map_get(&spirv->globals, id);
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
