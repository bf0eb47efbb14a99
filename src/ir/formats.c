// The formats of storage images.
#include "ir/parameters.h"

#include <string.h>

typedef struct Format {
    char name[16], other_name[12];
    uint8_t scalar, length; // of the element type that implies it, if one does
} Format;

// In the order of SPIR-V's numbers.
static const Format formats[] = {
    {"unknown"},
    {"rgba32f"},
    {"rgba16f", "", TYPE_HALF, 4},
    {"r32f"},
    {"rgba8"},
    {"rgba8_snorm", "rgba8snorm"},
    {"rg32f"},
    {"rg16f", "", TYPE_HALF, 2},
    {"r11f_g11f_b10f", "r11g11b10f"},
    {"r16f", "", TYPE_HALF, 1},
    {"rgba16"},
    {"rgb10_a2", "rgb10a2"},
    {"rg16"},
    {"rg8"},
    {"r16"},
    {"r8"},
    {"rgba16_snorm", "rgba16snorm"},
    {"rg16_snorm", "rg16snorm"},
    {"rg8_snorm", "rg8snorm"},
    {"r16_snorm", "r16snorm"},
    {"r8_snorm", "r8snorm"},
    {"rgba32i", "", TYPE_INT32, 4},
    {"rgba16i", "", TYPE_INT16, 4},
    {"rgba8i", "", TYPE_INT8, 4},
    {"r32i", "", TYPE_INT32, 1},
    {"rg32i", "", TYPE_INT32, 2},
    {"rg16i", "", TYPE_INT16, 2},
    {"rg8i", "", TYPE_INT8, 2},
    {"r16i", "", TYPE_INT16, 1},
    {"r8i", "", TYPE_INT8, 1},
    {"rgba32ui", "", TYPE_UINT32, 4},
    {"rgba16ui", "", TYPE_UINT16, 4},
    {"rgba8ui", "", TYPE_UINT8, 4},
    {"r32ui", "", TYPE_UINT32, 1},
    {"rgb10_a2ui", "rgb10a2ui"},
    {"rg32ui", "", TYPE_UINT32, 2},
    {"rg16ui", "", TYPE_UINT16, 2},
    {"rg8ui", "", TYPE_UINT8, 2},
    {"r16ui", "", TYPE_UINT16, 1},
    {"r8ui", "", TYPE_UINT8, 1},
    {"r64ui", "", TYPE_UINT64, 1},
    {"r64i", "", TYPE_INT64, 1},
};

uint32_t ir_format_named(const char *name)
{
    for (uint32_t i = 0; i < COUNT_OF(formats) && name[0]; i++) {
        if (strcmp(formats[i].name, name) == 0 || strcmp(formats[i].other_name, name) == 0)
            return i;
    }
    return 0;
}

const char *ir_format_name(uint32_t format)
{
    return formats[format < COUNT_OF(formats) ? format : 0].name;
}

// GLSL's `layout(rgba8)` arrives as the attribute `vk_rgba8`.
static uint32_t format_of_qualifiers(const Pool *pool, Id attributes)
{
    IR_FOR_EACH (attribute, ir_items(pool, attributes)) {
        const char *name = ir_chars(pool, ir_operand(pool, attribute, 0));
        if (strncmp(name, "vk_", 3) == 0 && ir_format_named(name + 3))
            return ir_format_named(name + 3);
    }
    return 0;
}

const char *ir_stated_format(const Pool *pool, Id attributes)
{
    Id stated = ir_find_attribute(pool, attributes, WORD_format);
    stated = stated ? stated : ir_find_attribute(pool, attributes, WORD_vk_image_format);
    return ir_chars(pool, ir_attribute_string(pool, stated, 0));
}

uint32_t ir_texture_format(const Pool *pool, Id texture, Id attributes, bool infers)
{
    const char *stated = ir_stated_format(pool, attributes);
    if (stated[0])
        return ir_format_named(stated);
    IrTexture parts = ir_texture(pool, texture);
    uint32_t format = parts.format ? parts.format : format_of_qualifiers(pool, attributes);
    int64_t length =
        ir_kind(pool, parts.element) == TYPE_VECTOR ? ir_element_count(pool, parts.element) : 1;
    for (uint32_t i = 0; i < COUNT_OF(formats) && infers && !format; i++) {
        if (formats[i].scalar == ir_scalar_kind(pool, parts.element) && formats[i].length == length)
            format = i;
    }
    return format;
}
