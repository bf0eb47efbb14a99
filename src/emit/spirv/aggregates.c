// Emits the instructions that build aggregates and take them apart.
#include "emit/spirv/spirv.h"

SpvId spirv_extract(Spirv *spirv, Id type, SpvId aggregate, uint32_t index)
{
    if (spirv_is_single_vector(spirv->pool, type))
        return aggregate;
    return SPIRV_OP(spirv, SpvOpCompositeExtract,
                    spirv_type(spirv, ir_element_type(spirv->pool, type, index)), aggregate, index);
}

static SpvId construct_in_variable(Spirv *spirv, Id type, Ids elements)
{
    Emitted variable = {spirv_local_variable(spirv, type), SpvStorageClassFunction, LOGICAL};
    for (uint32_t i = 0; i < elements.count; i++) {
        Emitted member = spirv_chain(spirv, variable, ir_element_type(spirv->pool, type, i),
                                     spirv_uint(spirv, i));
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpStore, member.id, elements.items[i]);
    }
    return SPIRV_OP(spirv, SpvOpLoad, spirv_type(spirv, type), variable.id);
}

SpvId spirv_construct(Spirv *spirv, Id type, Ids elements)
{
    if (!elements.count)
        return spirv_declare(spirv, SpvOpConstantNull, spirv_type(spirv, type), elements);
    if (spirv_is_single_vector(spirv->pool, type))
        return elements.items[0];
    if (spirv->options->splits_aggregates && spirv_is_struct_or_array(spirv->pool, type))
        return construct_in_variable(spirv, type, elements);
    return spirv_op(spirv, SpvOpCompositeConstruct, spirv_type(spirv, type), elements);
}

static SpvId splat(Spirv *spirv, Id type, SpvId scalar)
{
    Pool *pool = spirv->pool;
    if (!ir_kind_is_shaped(ir_kind(pool, type)))
        return scalar;
    SpvId element = splat(spirv, ir_element_type(pool, type, 0), scalar);
    SpvId elements[] = {element, element, element, element};
    return spirv_construct(spirv, type, (Ids){elements, (uint32_t)ir_element_count(pool, type)});
}

// Only memory can be indexed at run time. A constant gets one private variable for all its uses.
static Emitted spill(Spirv *spirv, Value aggregate, bool is_written)
{
    Id type = spirv_type_of(spirv, aggregate);
    SpvId value = spirv_value(spirv, aggregate);
    if (ir_is_local(aggregate) || is_written || ir_kind(spirv->pool, aggregate) == NODE_UNDEFINED) {
        SpvId variable = spirv_local_variable(spirv, type);
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpStore, variable, value);
        return (Emitted){variable, SpvStorageClassFunction, LOGICAL};
    }
    SpvId variable = map_get(&spirv->constant_arrays, aggregate);
    if (!variable) {
        SpvId pointer = spirv_pointer_type(spirv, SpvStorageClassPrivate, spirv_type(spirv, type));
        variable = spirv_new_id(spirv);
        SPIRV_PUT(spirv, SECTION_GLOBALS, SpvOpVariable, pointer, variable, SpvStorageClassPrivate,
                  value);
        map_put(spirv->arena, &spirv->constant_arrays, aggregate, variable);
        VEC_PUSH(spirv->arena, &spirv->private_constants, variable);
    }
    return (Emitted){variable, SpvStorageClassPrivate, LOGICAL};
}

static SpvId element_address(Spirv *spirv, Emitted variable, Id element, Value index)
{
    return SPIRV_OP(spirv, SpvOpAccessChain,
                    spirv_pointer_type(spirv, variable.storage, spirv_type(spirv, element)),
                    variable.id, spirv_value(spirv, index));
}

static SpvId emit_fixed_extract(Spirv *spirv, Id element, Value extract)
{
    uint32_t words[1 + SPIRV_MAX_PATH];
    uint32_t count;
    Value aggregate = spirv_extract_path(spirv, extract, words + 1, &count);
    words[SPIRV_MAX_PATH - count] = spirv_value(spirv, aggregate);
    return spirv_op(spirv, SpvOpCompositeExtract, spirv_type(spirv, element),
                    (Ids){words + SPIRV_MAX_PATH - count, count + 1});
}

Value spirv_bounded_index(Spirv *spirv, Id aggregate, Value index)
{
    Pool *pool = spirv->pool;
    bool is_outside = ir_is_integer(pool, index) && (uint64_t)ir_integer_value(pool, index) >=
                                                        (uint64_t)ir_element_count(pool, aggregate);
    return is_outside ? ir_int(pool, 0) : index;
}

static SpvId emit_extract(Spirv *spirv, Id element, Value aggregate, Value index)
{
    Pool *pool = spirv->pool;
    Id type = spirv_type_of(spirv, aggregate);
    if (spirv_is_single_vector(pool, type))
        return spirv_value(spirv, aggregate);
    index = spirv_bounded_index(spirv, type, index);
    if (ir_kind(pool, type) == TYPE_VECTOR)
        return SPIRV_OP(spirv, SpvOpVectorExtractDynamic, spirv_type(spirv, element),
                        spirv_value(spirv, aggregate), spirv_value(spirv, index));
    return SPIRV_OP(spirv, SpvOpLoad, spirv_type(spirv, element),
                    element_address(spirv, spill(spirv, aggregate, false), element, index));
}

static SpvId emit_insert(Spirv *spirv, Id type, Value aggregate, Value index, Value element)
{
    Pool *pool = spirv->pool;
    SpvId value = spirv_value(spirv, element);
    if (spirv_is_single_vector(pool, type))
        return value;
    index = spirv_bounded_index(spirv, type, index);
    if (spirv_is_fixed_index(spirv, aggregate, index))
        return SPIRV_OP(spirv, SpvOpCompositeInsert, spirv_type(spirv, type), value,
                        spirv_value(spirv, aggregate), (uint32_t)ir_integer_value(pool, index));
    Emitted variable = spill(spirv, aggregate, true);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpStore,
              element_address(spirv, variable, spirv_type_of(spirv, element), index), value);
    return SPIRV_OP(spirv, SpvOpLoad, spirv_type(spirv, type), variable.id);
}

static SpvId emit_swizzle(Spirv *spirv, Id type, Ids operands)
{
    SpvId vector = spirv_value(spirv, operands.items[0]);
    if (spirv_is_single_vector(spirv->pool, spirv_type_of(spirv, operands.items[0])))
        return splat(spirv, type, vector);
    uint32_t words[6] = {vector, vector};
    for (uint32_t i = 1; i < operands.count; i++)
        words[i + 1] = (uint32_t)ir_integer_value(spirv->pool, operands.items[i]);
    return spirv_op(spirv, SpvOpVectorShuffle, spirv_type(spirv, type),
                    (Ids){words, operands.count + 1});
}

static SpvId select_between(Spirv *spirv, Id type, Id condition_type, SpvId condition, SpvId first,
                            SpvId second)
{
    Pool *pool = spirv->pool;
    NodeKind kind = ir_kind(pool, type);
    bool is_single = ir_kind(pool, condition_type) == TYPE_BOOL;
    if (kind == TYPE_VECTOR && is_single)
        condition = splat(spirv, ir_with_scalar(pool, type, condition_type), condition);
    if (kind == TYPE_VECTOR || ir_element_count(pool, type) < 0 ||
        (is_single && spirv->options->minor_version >= 4))
        return SPIRV_OP(spirv, SpvOpSelect, spirv_type(spirv, type), condition, first, second);
    WordVec parts = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        SpvId part = is_single ? condition : spirv_extract(spirv, condition_type, condition, i);
        SpvId if_true = spirv_extract(spirv, type, first, i);
        VEC_PUSH(
            spirv->arena, &parts,
            select_between(spirv, ir_element_type(pool, type, i),
                           is_single ? condition_type : ir_element_type(pool, condition_type, i),
                           part, if_true, spirv_extract(spirv, type, second, i)));
    }
    return spirv_construct(spirv, type, IDS_OF(parts));
}

static SpvId emit_bit_cast(Spirv *spirv, Id type, Id from, SpvId value)
{
    Pool *pool = spirv->pool;
    if (spirv_type(spirv, type) == spirv_type(spirv, from))
        return value;
    IrLayouts *layouts = &spirv->program->layouts;
    IrPacking packing = {RULE_SCALAR, true};
    IR_FOR_EACH (side, IDS(type, from)) {
        NodeKind scalar = ir_scalar_kind(pool, side);
        if (ir_kind(pool, side) == TYPE_MATRIX || scalar == TYPE_BOOL ||
            (!ir_kind_is_scalar(scalar) && scalar != TYPE_POINTER) ||
            ir_extent(layouts, type, packing).size != ir_extent(layouts, from, packing).size)
            spirv_unsupported(spirv, "a bit cast with", side);
    }
    return SPIRV_OP(spirv, SpvOpBitcast, spirv_type(spirv, type), value);
}

SpvId spirv_emit_aggregate(Spirv *spirv, uint32_t index)
{
    IrOp op = spirv->body.instructions[index].op;
    Id type = spirv->body.instructions[index].type;
    Ids operands = ir_operands(&spirv->body, index);
    Value parts[4];
    if (op == IR_CONSTRUCT)
        operands = spirv_constituents(spirv, type, operands, parts);
    const Value *at = operands.items;
    if (ir_has(spirv->pool, op == IR_EXTRACT ? spirv_type_of(spirv, at[0]) : type, NODE_HAS_OPAQUE))
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "which resource is used here must be known when linking");
    if (spirv_is_fixed_extract(spirv, IR_LOCAL | index))
        return emit_fixed_extract(spirv, type, IR_LOCAL | index);
    if (op == IR_EXTRACT)
        return emit_extract(spirv, type, at[0], at[1]);
    if (op == IR_INSERT)
        return emit_insert(spirv, type, at[0], at[1], at[2]);
    if (op == IR_SWIZZLE)
        return emit_swizzle(spirv, type, operands);
    SpvId *values = arena_take(&spirv->pool->scratch, operands.count * sizeof(SpvId));
    for (uint32_t i = 0; i < operands.count; i++) {
        // A string has no value, and neither has what holds one: see spirv_emitted.
        if (ir_kind(spirv->pool, spirv_type_of(spirv, at[i])) == TYPE_STRING)
            return 0;
        values[i] = spirv_value(spirv, at[i]);
    }
    if (op == IR_CONSTRUCT)
        return spirv_construct(spirv, type, (Ids){values, operands.count});
    if (op == IR_SPLAT)
        return splat(spirv, type, values[0]);
    if (op == IR_BIT_CAST)
        return emit_bit_cast(spirv, type, spirv_type_of(spirv, at[0]), values[0]);
    return select_between(spirv, type, spirv_type_of(spirv, at[0]), values[0], values[1],
                          values[2]);
}
