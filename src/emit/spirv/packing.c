// Converts values between their logical and their laid-out forms.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

// Longer arrays are converted by one instruction, which some older drivers get wrong.
enum { MAX_CONVERTED_ELEMENTS = 64 };

static bool has_same_shape(Spirv *spirv, Id type)
{
    Pool *pool = spirv->pool;
    type = ir_innermost_element(pool, type);
    bool has =
        ir_scalar_kind(pool, type) != TYPE_BOOL && ir_has_data(&spirv->program->layouts, type);
    for (uint32_t i = 0;
         has && ir_kind(pool, type) == TYPE_RECORD && i < ir_element_count(pool, type); i++)
        has = has_same_shape(spirv, ir_element_type(pool, type, i));
    return has;
}

static SpvId repack_elements(Spirv *spirv, Id type, SpvId value, IrPacking packing,
                             bool is_to_memory)
{
    Pool *pool = spirv->pool;
    IrLayouts *layouts = &spirv->program->layouts;
    bool is_record = ir_kind(pool, type) == TYPE_RECORD;
    WordVec parts = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        Id element = ir_element_type(pool, type, i);
        if (is_record && !ir_has_data(layouts, element)) {
            if (!is_to_memory)
                VEC_PUSH(spirv->arena, &parts, spirv_constant(spirv, ir_undefined(pool, element)));
            continue;
        }
        IrPacking inner =
            is_record ? ir_field_packing(layouts, ir_record_field(pool, type, i), packing.rule)
                      : packing;
        IrPacking from = is_to_memory ? LOGICAL : inner;
        SpvId part = SPIRV_OP(spirv, SpvOpCompositeExtract, spirv_packed_type(spirv, element, from),
                              value, is_record ? spirv_member_index(spirv, type, i, from) : i);
        VEC_PUSH(spirv->arena, &parts, spirv_repack(spirv, element, part, inner, is_to_memory));
    }
    SpvId result = spirv_packed_type(spirv, type, is_to_memory ? packing : LOGICAL);
    return parts.count ? spirv_op(spirv, SpvOpCompositeConstruct, result, IDS_OF(parts))
                       : spirv_declare(spirv, SpvOpUndef, result, (Ids){0});
}

SpvId spirv_repack(Spirv *spirv, Id type, SpvId value, IrPacking packing, bool is_to_memory)
{
    Pool *pool = spirv->pool;
    if (!packing.rule || spirv_packed_type(spirv, type, packing) == spirv_type(spirv, type))
        return value;
    if (ir_kind(pool, type) == TYPE_BOOL || ir_kind(pool, type) == TYPE_VECTOR) {
        Id stored = spirv_stored_bool(spirv, type, packing);
        return spirv_componentwise(spirv, IR_CONVERT, is_to_memory ? stored : type,
                                   IDS(is_to_memory ? type : stored), IDS(value));
    }
    int64_t count = ir_element_count(pool, type);
    if (count < 0)
        ir_fatal(pool, spirv->location, E_BAD_ARRAY_SIZE,
                 "'%s' has no size, so it cannot be copied", ir_describe(pool, type));
    if (count > MAX_CONVERTED_ELEMENTS && spirv->options->minor_version >= 4 &&
        has_same_shape(spirv, type))
        return SPIRV_OP(spirv, SpvOpCopyLogical,
                        spirv_packed_type(spirv, type, is_to_memory ? packing : LOGICAL), value);
    return repack_elements(spirv, type, value, packing, is_to_memory);
}
