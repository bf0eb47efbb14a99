// Declares the types of images and other opaque values, and converts between elements and the
// texels that images hold.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

Id spirv_sampled_type(Spirv *spirv, Id element)
{
    Pool *pool = spirv->pool;
    NodeKind kind = ir_scalar_kind(pool, element);
    if (!ir_kind_is_scalar(kind) || ir_kind(pool, element) == TYPE_MATRIX)
        ir_fatal(pool, spirv->location, E_TYPE_MISMATCH,
                 "a texture holds scalars or vectors, not '%s'", ir_describe(pool, element));
    if (ir_kind_is_float(kind))
        kind = TYPE_FLOAT;
    else if (ir_scalar_bits(kind) < 64)
        kind = ir_kind_is_signed(kind) ? TYPE_INT32 : TYPE_UINT32;
    return ir_vector_type(pool, ir_basic_type(pool, kind), 4);
}

static uint32_t component_count(const Pool *pool, Id element)
{
    return ir_kind(pool, element) == TYPE_VECTOR ? (uint32_t)ir_element_count(pool, element) : 1;
}

SpvId spirv_widen_texel(Spirv *spirv, Id element, SpvId value)
{
    Pool *pool = spirv->pool;
    Id texel = spirv_sampled_type(spirv, element);
    Id scalar = ir_scalar_of(pool, texel);
    uint32_t count = component_count(pool, element);
    value = spirv_componentwise(spirv, IR_CONVERT, ir_with_scalar(pool, element, scalar),
                                IDS(element), IDS(value));
    if (count == 4)
        return value;
    // As in slangc, a scalar goes to every channel that the image has.
    SpvId rest = count == 1 ? value : spirv_constant(spirv, ir_zero(pool, scalar));
    return spirv_construct(spirv, texel, (Ids){(SpvId[]){value, rest, rest, rest}, 5 - count});
}

SpvId spirv_narrow_texel(Spirv *spirv, Id element, SpvId value)
{
    Pool *pool = spirv->pool;
    Id texel = spirv_sampled_type(spirv, element);
    Id wide = ir_with_scalar(pool, element, ir_scalar_of(pool, texel));
    uint32_t count = component_count(pool, element);
    uint32_t shuffle[] = {value, value, 0, 1, 2};
    if (count == 1)
        value = spirv_extract(spirv, texel, value, 0);
    else if (count < 4)
        value =
            spirv_op(spirv, SpvOpVectorShuffle, spirv_type(spirv, wide), (Ids){shuffle, 2 + count});
    return spirv_componentwise(spirv, IR_CONVERT, element, IDS(wide), IDS(value));
}

static void require_for_image(Spirv *spirv, IrTexture texture)
{
    SpvImageFormat format = texture.format;
    bool is_storage = texture.access != ACCESS_READ;
    if (texture.shape == SHAPE_1D)
        spirv_require(spirv, is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (texture.shape == SHAPE_BUFFER)
        spirv_require(spirv, is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    if (texture.shape == SHAPE_CUBE && texture.is_array)
        spirv_require(spirv,
                      is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    if (texture.shape == SHAPE_SUBPASS)
        spirv_require(spirv, SpvCapabilityInputAttachment);
    if (is_storage && texture.is_multisampled)
        spirv_require(spirv, SpvCapabilityStorageImageMultisample);
    if (is_storage && texture.is_multisampled && texture.is_array)
        spirv_require(spirv, SpvCapabilityImageMSArray);
    if (is_storage && !format && texture.access != ACCESS_WRITE)
        spirv_require(spirv, SpvCapabilityStorageImageReadWithoutFormat);
    if (is_storage && !format)
        spirv_require(spirv, SpvCapabilityStorageImageWriteWithoutFormat);
    bool is_basic = format <= SpvImageFormatRgba8Snorm ||
                    (format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) ||
                    (format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
    if (!is_basic && format < SpvImageFormatR64ui)
        spirv_require(spirv, SpvCapabilityStorageImageExtendedFormats);
}

SpvId spirv_image_type(Spirv *spirv, Id type)
{
    Pool *pool = spirv->pool;
    IrTexture texture = ir_texture(pool, type);
    Id scalar = ir_scalar_of(pool, spirv_sampled_type(spirv, texture.element));
    require_for_image(spirv, texture);
    if (ir_scalar_bits(ir_kind(pool, scalar)) == 64)
        spirv_require(spirv, SpvCapabilityInt64ImageEXT);
    bool is_sampled = texture.access == ACCESS_READ && texture.shape != SHAPE_SUBPASS;
    return spirv_declare(spirv, SpvOpTypeImage, 0,
                         IDS(spirv_type(spirv, scalar), texture.shape, texture.is_shadow ? 1 : 2,
                             texture.is_array, texture.is_multisampled, is_sampled ? 1 : 2,
                             texture.format));
}

SpvId spirv_texture_type(Spirv *spirv, Id type)
{
    SpvId image = spirv_image_type(spirv, type);
    IrTexture texture = ir_texture(spirv->pool, type);
    if (texture.is_combined && texture.access != ACCESS_READ)
        ir_fatal(spirv->pool, spirv->location, E_TYPE_MISMATCH,
                 "in Vulkan, a texture that can be written cannot be combined with a sampler");
    return texture.is_combined ? spirv_declare(spirv, SpvOpTypeSampledImage, 0, IDS(image)) : image;
}

SpvId spirv_image_of(Spirv *spirv, Id type, Emitted texture)
{
    if (!ir_texture(spirv->pool, type).is_combined)
        return texture.id;
    texture.id = SPIRV_OP(spirv, SpvOpImage, spirv_image_type(spirv, type), texture.id);
    spirv_mark_non_uniform(spirv, texture);
    return texture.id;
}

SpvId spirv_handle_type(Spirv *spirv, Id handle)
{
    switch (ir_integer_argument(spirv->pool, handle, 0)) {
    case HANDLE_ACCELERATION_STRUCTURE:
        spirv_require_any(spirv, IDS(SpvCapabilityRayQueryKHR, SpvCapabilityRayTracingKHR));
        return spirv_declare(spirv, SpvOpTypeAccelerationStructureKHR, 0, (Ids){0});
    case HANDLE_RAY_QUERY:
        spirv_require(spirv, SpvCapabilityRayQueryKHR);
        return spirv_declare(spirv, SpvOpTypeRayQueryKHR, 0, (Ids){0});
    default:
        spirv_require(spirv, SpvCapabilityShaderInvocationReorderNV);
        return spirv_declare(spirv, SpvOpTypeHitObjectNV, 0, (Ids){0});
    }
}

Emitted spirv_emit_texel(Spirv *spirv, Id scalar, Ids operands)
{
    Pool *pool = spirv->pool;
    Id type = spirv_type_of(spirv, operands.items[0]);
    IrTexture texture = ir_texture(pool, type);
    Emitted image = spirv_emitted(spirv, operands.items[0]);
    bool has_atomic_format =
        texture.format == SpvImageFormatR32f || texture.format == SpvImageFormatR32i ||
        texture.format == SpvImageFormatR32ui || texture.format >= SpvImageFormatR64ui;
    if (!image.source || !has_atomic_format || texture.is_combined ||
        scalar != ir_scalar_of(pool, spirv_sampled_type(spirv, texture.element)))
        ir_fatal(pool, spirv->location, E_TYPE_MISMATCH,
                 "a texel has an address only if its format is one number of 32 or 64 bits");
    Emitted texel = {.storage = SpvStorageClassImage, .is_non_uniform = image.is_non_uniform};
    SpvId pointer = spirv_pointer_type(spirv, texel.storage, spirv_type(spirv, scalar));
    SpvId sample =
        operands.count > 2 ? spirv_value(spirv, operands.items[2]) : spirv_uint(spirv, 0);
    SpvId place = spirv_value(spirv, operands.items[1]);
    texel.id = spirv_heap_texel(spirv, image.source, place, sample);
    if (!texel.id)
        texel.id = SPIRV_OP(spirv, SpvOpImageTexelPointer, pointer, image.source, place, sample);
    spirv_mark_non_uniform(spirv, texel);
    return texel;
}

void spirv_mark_non_uniform(Spirv *spirv, Emitted value)
{
    if (!value.is_non_uniform)
        return;
    spirv_require(spirv, SpvCapabilityShaderNonUniform);
    SPIRV_DECORATE(spirv, value.id, SpvDecorationNonUniform);
}
