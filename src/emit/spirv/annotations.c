// The decorations that tools read to recover HLSL's view of a shader's interface.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

static void decorate(Spirv *spirv, Id variable, SpvDecoration decoration, const char *text)
{
    spirv_require_extension(spirv, "SPV_GOOGLE_hlsl_functionality1");
    spirv_put_string(spirv, SECTION_DECORATIONS, SpvOpDecorateString,
                     IDS(spirv_global(spirv, variable).id, decoration), text, (Ids){0});
}

static const char *texture_type_name(Arena *arena, IrTexture texture, const char *access)
{
    static const char shapes[][8] = {"1d", "2d", "3d", "cube"};
    if (texture.shape == SHAPE_SUBPASS)
        return texture.is_multisampled ? "subpassinputms" : "subpassinput";
    if (texture.shape == SHAPE_BUFFER)
        return string_format(arena, "%sbuffer", access);
    return string_format(arena, "%s%s%s%s%s", access, texture.is_combined ? "sampler" : "texture",
                         shapes[texture.shape], texture.is_multisampled ? "ms" : "",
                         texture.is_array ? "array" : "");
}

// As DXC spells it.
static const char *user_type_name(Spirv *spirv, Id type)
{
    static const char accesses[][20] = {"", "rw", "rasterizerordered", "w"};
    Pool *pool = spirv->pool;
    switch (ir_kind(pool, type)) {
    case TYPE_TEXTURE:
        return texture_type_name(spirv->arena, ir_texture(pool, type),
                                 accesses[ir_texture(pool, type).access]);
    case TYPE_SAMPLER:
        return ir_integer_argument(pool, type, 0) ? "samplercomparisonstate" : "samplerstate";
    case TYPE_HANDLE:
        return "raytracingaccelerationstructure";
    case TYPE_BUFFER:
        if (ir_arguments(pool, type).count > 3)
            return string_format(spirv->arena, "%sbyteaddressbuffer",
                                 accesses[ir_integer_argument(pool, type, 2)]);
        return string_format(spirv->arena, "%sstructuredbuffer:<%s>",
                             accesses[ir_integer_argument(pool, type, 2)],
                             ir_describe(pool, ir_pointee(pool, type)));
    default:
        return string_format(spirv->arena, "%cbuffer:<%s>",
                             ir_is_storage_buffer(pool, type) ? 't' : 'c',
                             ir_describe(pool, ir_pointee(pool, type)));
    }
}

static void annotate_varying(Spirv *spirv, const IrVarying *varying, const Map *used)
{
    for (uint32_t i = 0; varying->parts && i < ir_element_count(spirv->pool, varying->field.type);
         i++)
        annotate_varying(spirv, &varying->parts[i], used);
    if (!varying->variable || !varying->semantic || !map_get(used, varying->variable) ||
        !spirv_is_first(spirv, IDS(SpvDecorationUserSemantic, varying->variable)))
        return;
    decorate(spirv, varying->variable, SpvDecorationUserSemantic,
             varying->semantic_index
                 ? string_format(spirv->arena, "%s%d", varying->semantic, varying->semantic_index)
                 : varying->semantic);
}

// The counter of an append or consume buffer is the descriptor after its elements.
static void link_counters(Spirv *spirv, const Map *used)
{
    Pool *pool = spirv->pool;
    const Id *descriptors = spirv->program->descriptors.items;
    for (uint32_t i = 1; i < spirv->program->descriptors.count; i++) {
        const IrVariable *counter = ir_variable(pool, descriptors[i]);
        if (string_ends_with(ir_chars(pool, counter->name), ".counter") &&
            map_get(used, descriptors[i - 1]) && map_get(used, descriptors[i]) &&
            spirv_is_first(spirv, IDS(SpvDecorationCounterBuffer, descriptors[i])))
            SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpDecorateId,
                      spirv_global(spirv, descriptors[i - 1]).id, SpvDecorationCounterBuffer,
                      spirv_global(spirv, descriptors[i]).id);
    }
}

void spirv_annotate_variables(Spirv *spirv, Ids variables)
{
    Pool *pool = spirv->pool;
    Map used = {0};
    IR_FOR_EACH (id, variables) {
        const IrVariable *variable = ir_variable(pool, id);
        map_put(spirv->arena, &used, id, 1);
        if (variable->storage != STORAGE_DESCRIPTOR || ir_is_heap(variable) ||
            !spirv_is_first(spirv, IDS(SpvDecorationUserTypeGOOGLE, id)))
            continue;
        spirv_require_extension(spirv, "SPV_GOOGLE_user_type");
        decorate(
            spirv, id, SpvDecorationUserTypeGOOGLE,
            user_type_name(spirv, ir_innermost_element(pool, ir_pointee(pool, variable->type))));
    }
    VEC_FOR_EACH (parameter, &spirv->program->parameters) {
        if (parameter->input)
            annotate_varying(spirv, parameter->input, &used);
        if (parameter->output)
            annotate_varying(spirv, parameter->output, &used);
    }
    link_counters(spirv, &used);
}
