// Exports a function, and imports those that other SPIR-V modules define.
#include "emit/spirv/spirv.h"

void spirv_add_linkage(Spirv *spirv, SpvId function, Id name, SpvLinkageType type)
{
    spirv_require(spirv, SpvCapabilityLinkage);
    spirv_put_string(spirv, SECTION_DECORATIONS, SpvOpDecorate,
                     IDS(function, SpvDecorationLinkageAttributes), ir_chars(spirv->pool, name),
                     IDS(type));
}

// `operands` are those of the call.
static SpvId declare_import(Spirv *spirv, SpvId result, Ids operands)
{
    SpvId *types = arena_take(spirv->arena, operands.count * sizeof(SpvId));
    types[0] = result;
    for (uint32_t i = 1; i < operands.count; i++)
        types[i] = spirv_type(spirv, spirv_type_of(spirv, operands.items[i]));
    SpvId id = spirv_new_id(spirv);
    SPIRV_PUT(spirv, SECTION_IMPORTED_FUNCTIONS, SpvOpFunction, result, id,
              SpvFunctionControlMaskNone,
              spirv_declare(spirv, SpvOpTypeFunction, 0, (Ids){types, operands.count}));
    for (uint32_t i = 1; i < operands.count; i++)
        SPIRV_PUT(spirv, SECTION_IMPORTED_FUNCTIONS, SpvOpFunctionParameter, types[i],
                  spirv_new_id(spirv));
    spirv_put(spirv, SECTION_IMPORTED_FUNCTIONS, SpvOpFunctionEnd, (Ids){0});
    spirv_add_linkage(spirv, id, ir_operand(spirv->pool, operands.items[0], 1),
                      SpvLinkageTypeImport);
    return id;
}

SpvId spirv_imported_function(Spirv *spirv, Id type, Ids operands)
{
    SpvId id = map_get(&spirv->globals, operands.items[0]);
    if (!id) {
        id = declare_import(spirv, spirv_type(spirv, type), operands);
        map_put(spirv->arena, &spirv->globals, operands.items[0], id);
    }
    return id;
}
