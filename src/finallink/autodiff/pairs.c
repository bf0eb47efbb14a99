// Makes differential pairs and takes them apart. The pair of a pack is a pack of pairs.
#include "finallink/autodiff/autodiff.h"

Value autodiff_with_presence(IrBuilder *builder, Value primal, Value differential)
{
    enum { HAS_VALUE_FIELD = 1 };
    if (!link_is_optional(builder->pool, ir_value_type(builder, primal)) ||
        !link_is_optional(builder->pool, ir_value_type(builder, differential)))
        return differential;
    return IR_EMIT(builder, IR_INSERT, ir_value_type(builder, differential), differential,
                   ir_int(builder->pool, HAS_VALUE_FIELD),
                   ir_emit_element(builder, primal, HAS_VALUE_FIELD));
}

Value autodiff_make_pair(Autodiff *autodiff, IrBuilder *builder, Id pair, Value primal,
                         Value differential)
{
    Pool *pool = autodiff->pool;
    Id type = ir_value_type(builder, primal);
    if (!autodiff_is_pack(pool, pair))
        return IR_EMIT(builder, IR_CONSTRUCT, pair, primal,
                       autodiff_with_presence(builder, primal, differential));
    WordVec elements = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        Value element = ir_emit_element(builder, primal, i);
        Id wanted = ir_element_type(pool, pair, i);
        if (wanted != ir_value_type(builder, element)) {
            Value index = autodiff_tangent_index(autodiff, type, ir_int(pool, i));
            element = autodiff_make_pair(autodiff, builder, wanted, element,
                                         ir_emit_extract(builder, differential, index));
        }
        VEC_PUSH(builder->arena, &elements, element);
    }
    return ir_emit(builder, IR_CONSTRUCT, pair, IDS_OF(elements));
}

Value autodiff_pair_part(Autodiff *autodiff, IrBuilder *builder, Id type, Value pair, PairPart part)
{
    Pool *pool = autodiff->pool;
    if (!autodiff_is_pack(pool, ir_value_type(builder, pair)))
        return ir_emit_element(builder, pair, part);
    WordVec elements = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        Value element = ir_emit_element(builder, pair, i);
        Id plain = ir_element_type(pool, type, i);
        if (plain != ir_value_type(builder, element))
            VEC_PUSH(builder->arena, &elements, ir_emit_element(builder, element, part));
        else if (part == PAIR_PRIMAL)
            VEC_PUSH(builder->arena, &elements, element);
        else if (autodiff_tangent_index(autodiff, type, ir_int(pool, i)))
            VEC_PUSH(builder->arena, &elements, autodiff_zero(autodiff, builder, plain));
    }
    return ir_emit(builder, IR_CONSTRUCT,
                   part == PAIR_PRIMAL ? type : autodiff_tangent(autodiff, type)->type,
                   IDS_OF(elements));
}

void autodiff_store_differential(Autodiff *autodiff, IrBuilder *builder, Value address,
                                 Value primal, Value differential)
{
    Pool *pool = autodiff->pool;
    Id pair = ir_pointee(pool, ir_value_type(builder, address));
    if (autodiff_is_pack(pool, pair))
        ir_emit_store(builder, address,
                      autodiff_make_pair(autodiff, builder, pair, primal, differential));
    else
        ir_emit_store(builder, ir_emit_member(builder, address, ir_int(pool, PAIR_DIFFERENTIAL)),
                      autodiff_with_presence(builder, primal, differential));
}
