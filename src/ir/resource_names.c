// Spells resource types for diagnostics.
#include "ir/resource_names.h"

#include "ir/constants.h"

#include <string.h>

static const char shapes[][8] = {
    [SHAPE_1D] = "1D",     [SHAPE_2D] = "2D",         [SHAPE_3D] = "3D",
    [SHAPE_CUBE] = "Cube", [SHAPE_BUFFER] = "Buffer", [SHAPE_SUBPASS] = "Subpass"};

int64_t ir_shape_of(const Pool *pool, Id argument)
{
    static const char prefix[] = "__Shape";
    if (ir_kind(pool, argument) == NODE_INTEGER)
        return ir_integer_value(pool, argument);
    if (ir_kind(pool, argument) != TYPE_STRUCT ||
        ir_decl_of(pool, argument)->module != MODULE_BUILTIN)
        return -1;
    const char *name = ir_chars(pool, ir_decl_of(pool, argument)->name);
    for (size_t i = 0; i < COUNT_OF(shapes) && string_starts_with(name, prefix); i++) {
        if (strcmp(name + strlen(prefix), shapes[i]) == 0)
            return (int64_t)i;
    }
    return -1;
}

static bool add_texture_name(Text *text, const Pool *pool, Id type)
{
    static const char accesses[][18] = {"", "RW", "RasterizerOrdered", "W"};
    IR_FOR_EACH (argument, ids_from(ir_arguments(pool, type), 2)) {
        if (ir_kind(pool, argument) != NODE_INTEGER)
            return false;
    }
    IrTexture texture = ir_texture(pool, type);
    if ((size_t)texture.access >= COUNT_OF(accesses) || (size_t)texture.shape >= COUNT_OF(shapes))
        return false;
    const char *kind = texture.is_shadow ? "DepthTexture" : "Texture";
    if (texture.is_combined)
        kind = "Sampler";
    else if (texture.shape >= SHAPE_BUFFER)
        kind = texture.shape == SHAPE_BUFFER ? "Buffer" : "SubpassInput";
    text_format(text, "%s%s%s%s%s%s", accesses[texture.access], kind,
                texture.shape < SHAPE_BUFFER ? shapes[texture.shape] : "",
                texture.is_multisampled ? "MS" : "", texture.is_array ? "Array" : "",
                texture.is_combined && texture.is_shadow ? "Shadow" : "");
    return true;
}

bool ir_add_resource_name(Text *text, const Pool *pool, Id type)
{
    static const char samplers[][32] = {"SamplerState", "SamplerComparisonState"};
    static const char handles[][32] = {"RaytracingAccelerationStructure", "RayQuery", "HitObject",
                                       "__DynamicResource<General>", "__DynamicResource<Sampler>"};
    NodeKind kind = ir_kind(pool, type);
    if (kind != TYPE_SAMPLER && kind != TYPE_HANDLE)
        return kind == TYPE_TEXTURE && add_texture_name(text, pool, type);
    uint64_t which = (uint64_t)ir_integer_argument(pool, type, 0);
    if (which >= (kind == TYPE_SAMPLER ? COUNT_OF(samplers) : COUNT_OF(handles)))
        return false;
    text_add(text, kind == TYPE_SAMPLER ? samplers[which] : handles[which]);
    return true;
}
