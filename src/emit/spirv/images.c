// Declares image types, and converts between elements and the texels that images hold.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

#include <string.h>

// By SpvImageFormat.
static const char format_names[][16] = {
    "unknown",        "rgba32f",     "rgba16f",    "r32f",
    "rgba8",          "rgba8_snorm", "rg32f",      "rg16f",
    "r11f_g11f_b10f", "r16f",        "rgba16",     "rgb10_a2",
    "rg16",           "rg8",         "r16",        "r8",
    "rgba16_snorm",   "rg16_snorm",  "rg8_snorm",  "r16_snorm",
    "r8_snorm",       "rgba32i",     "rgba16i",    "rgba8i",
    "r32i",           "rg32i",       "rg16i",      "rg8i",
    "r16i",           "r8i",         "rgba32ui",   "rgba16ui",
    "rgba8ui",        "r32ui",       "rgb10_a2ui", "rg32ui",
    "rg16ui",         "rg8ui",       "r16ui",      "r8ui",
    "r64ui",          "r64i",
};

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
    SpvId zero = spirv_constant(spirv, ir_zero(pool, scalar));
    SpvId parts[] = {spirv_componentwise(spirv, IR_CONVERT, ir_with_scalar(pool, element, scalar),
                                         IDS(element), IDS(value)),
                     zero, zero, zero};
    uint32_t count = component_count(pool, element);
    return count == 4 ? parts[0] : spirv_construct(spirv, texel, (Ids){parts, 5 - count});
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

static void require_for_image(Spirv *spirv, IrTexture texture, SpvImageFormat format)
{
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

SpvId spirv_image_type(Spirv *spirv, Id type, SpvImageFormat format)
{
    Pool *pool = spirv->pool;
    IrTexture texture = ir_texture(pool, type);
    Id scalar = ir_scalar_of(pool, spirv_sampled_type(spirv, texture.element));
    format = format ? format : texture.format;
    require_for_image(spirv, texture, format);
    if (ir_scalar_bits(ir_kind(pool, scalar)) == 64)
        spirv_require(spirv, SpvCapabilityInt64ImageEXT);
    bool is_sampled = texture.access == ACCESS_READ && texture.shape != SHAPE_SUBPASS;
    return spirv_declare(spirv, SpvOpTypeImage, 0,
                         IDS(spirv_type(spirv, scalar), texture.shape, texture.is_shadow ? 1 : 2,
                             texture.is_array, texture.is_multisampled, is_sampled ? 1 : 2,
                             format));
}

SpvId spirv_texture_type(Spirv *spirv, Id type, SpvImageFormat format)
{
    SpvId image = spirv_image_type(spirv, type, format);
    return ir_texture(spirv->pool, type).is_combined
               ? spirv_declare(spirv, SpvOpTypeSampledImage, 0, IDS(image))
               : image;
}

SpvId spirv_image_of(Spirv *spirv, Id type, Emitted texture)
{
    if (!ir_texture(spirv->pool, type).is_combined)
        return texture.id;
    texture.id =
        SPIRV_OP(spirv, SpvOpImage, spirv_image_type(spirv, type, texture.format), texture.id);
    spirv_mark_non_uniform(spirv, texture);
    return texture.id;
}

SpvImageFormat spirv_image_format(Spirv *spirv, const IrVariable *variable)
{
    Pool *pool = spirv->pool;
    Id attribute = ir_find_attribute(pool, variable->attributes, WORD_format);
    if (!attribute)
        attribute = ir_find_attribute(pool, variable->attributes, WORD_vk_image_format);
    if (!attribute)
        return SpvImageFormatUnknown;
    const char *name = ir_chars(pool, ir_attribute_string(pool, attribute, 0));
    for (size_t i = 0; i < COUNT_OF(format_names); i++) {
        if (strcmp(format_names[i], name) == 0)
            return (SpvImageFormat)i;
    }
    return SpvImageFormatUnknown;
}

void spirv_mark_non_uniform(Spirv *spirv, Emitted value)
{
    if (!value.is_non_uniform)
        return;
    spirv_require(spirv, SpvCapabilityShaderNonUniform);
    SPIRV_DECORATE(spirv, value.id, SpvDecorationNonUniform);
}
