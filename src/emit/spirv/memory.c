// Emits addresses, loads and stores, and converts between laid-out and logical values.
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

static SpvId repack(Spirv *spirv, Id type, SpvId value, IrPacking packing, bool is_to_memory);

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
        VEC_PUSH(spirv->arena, &parts, repack(spirv, element, part, inner, is_to_memory));
    }
    SpvId result = spirv_packed_type(spirv, type, is_to_memory ? packing : LOGICAL);
    return parts.count ? spirv_op(spirv, SpvOpCompositeConstruct, result, IDS_OF(parts))
                       : spirv_declare(spirv, SpvOpUndef, result, (Ids){0});
}

static SpvId repack(Spirv *spirv, Id type, SpvId value, IrPacking packing, bool is_to_memory)
{
    Pool *pool = spirv->pool;
    if (!packing.rule || spirv_packed_type(spirv, type, packing) == spirv_type(spirv, type))
        return value;
    if (ir_kind(pool, type) == TYPE_BOOL || ir_kind(pool, type) == TYPE_VECTOR) {
        Id stored = ir_with_scalar(pool, type, ir_basic_type(pool, TYPE_UINT32));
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

static Emitted chain(Spirv *spirv, Emitted base, Id type, SpvId index)
{
    SpvId pointer =
        spirv_pointer_type(spirv, base.storage, spirv_stored_type(spirv, type, base.packing));
    base.id = SPIRV_OP(spirv, SpvOpAccessChain, pointer, base.id, index);
    spirv_mark_non_uniform(spirv, base);
    return base;
}

static Emitted emit_member(Spirv *spirv, Value address, Value index, Id element)
{
    Pool *pool = spirv->pool;
    Emitted base = spirv_emitted(spirv, address);
    Id type = ir_pointee(pool, spirv_type_of(spirv, address));
    if (spirv_is_single_vector(pool, type))
        return base;
    base.is_non_uniform |=
        ir_has(pool, type, NODE_HAS_OPAQUE) && spirv_emitted(spirv, index).is_non_uniform;
    if (ir_kind(pool, type) != TYPE_RECORD)
        return chain(spirv, base, element, spirv_value(spirv, index));
    uint32_t field = (uint32_t)ir_integer_value(pool, index);
    if (base.packing.rule && !ir_has_data(&spirv->program->layouts, element))
        return (Emitted){spirv_local_variable(spirv, element), SpvStorageClassFunction, LOGICAL};
    SpvId position = spirv_uint(spirv, spirv_member_index(spirv, type, field, base.packing));
    if (base.packing.rule)
        base.packing = ir_field_packing(&spirv->program->layouts,
                                        ir_record_field(pool, type, field), base.packing.rule);
    return chain(spirv, base, element, position);
}

// A pointer's target is known to be aligned only as its scalars are.
static Ids with_alignment(Spirv *spirv, uint32_t *operands, uint32_t count, Emitted address,
                          Id type)
{
    if (address.storage != SpvStorageClassPhysicalStorageBuffer)
        return (Ids){operands, count};
    operands[count] = SpvMemoryAccessAlignedMask;
    operands[count + 1] = ir_extent(&spirv->program->layouts, type, address.packing).alignment;
    return (Ids){operands, count + 2};
}

static bool is_block(Spirv *spirv, Value address)
{
    return ir_op_of(&spirv->body, address) == IR_BUFFER_CONTENTS &&
           ir_kind(spirv->pool, ir_pointee(spirv->pool, spirv_type_of(spirv, address))) ==
               TYPE_RECORD;
}

// Ray queries and hit objects cannot be copied. Their value is the variable that holds them.
static bool lives_in_variable(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_HANDLE &&
           ir_integer_argument(pool, type, 0) != HANDLE_ACCELERATION_STRUCTURE;
}

// Makes a variable another name for the one that holds the value.
static void alias_variable(Spirv *spirv, Value to, Value value)
{
    SpvId source = spirv_value(spirv, value);
    Emitted *variable =
        ir_op_of(&spirv->body, to) == IR_VARIABLE ? &spirv->values[ir_index(to)] : NULL;
    if (!variable || (variable->id != source && variable->source))
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "a ray query or a hit object cannot replace another");
    variable->id = variable->source = source;
}

static Emitted emit_load(Spirv *spirv, Value from, Id type)
{
    Pool *pool = spirv->pool;
    Emitted address = spirv_emitted(spirv, from);
    NodeKind kind = ir_kind(pool, type);
    // A specialization constant has no memory, and a buffer is used where it is.
    if (address.storage == SpvStorageClassMax || lives_in_variable(pool, type) ||
        (kind >= TYPE_CONSTANT_BUFFER && kind <= TYPE_BUFFER))
        return address;
    SpvId stored =
        is_block(spirv, from)
            ? spirv_block_type(
                  spirv, spirv_type_of(spirv, ir_operands(&spirv->body, ir_index(from)).items[0]),
                  address.packing)
            : spirv_packed_type(spirv, type, address.packing);
    uint32_t operands[3] = {address.id};
    SpvId value =
        spirv_op(spirv, SpvOpLoad, stored, with_alignment(spirv, operands, 1, address, type));
    if (!ir_kind_is_opaque(kind))
        return (Emitted){.id = repack(spirv, type, value, address.packing, false)};
    Emitted loaded = {.id = value, .is_non_uniform = address.is_non_uniform, .source = address.id};
    spirv_mark_non_uniform(spirv, loaded);
    return loaded;
}

static void emit_store(Spirv *spirv, Value to, Value value)
{
    Id type = spirv_type_of(spirv, value);
    Emitted address = spirv_emitted(spirv, to);
    if (!ir_is_local(value) && ir_kind(spirv->pool, value) == NODE_UNDEFINED)
        return;
    if (lives_in_variable(spirv->pool, type)) {
        alias_variable(spirv, to, value);
        return;
    }
    if (ir_has(spirv->pool, type, NODE_HAS_OPAQUE))
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "a '%s' cannot be kept in memory", ir_describe(spirv->pool, type));
    uint32_t operands[4] = {address.id,
                            repack(spirv, type, spirv_value(spirv, value), address.packing, true)};
    spirv_put(spirv, SECTION_CODE, SpvOpStore, with_alignment(spirv, operands, 2, address, type));
}

static Emitted emit_dereference(Spirv *spirv, Value pointer)
{
    Pool *pool = spirv->pool;
    Id type = spirv_type_of(spirv, pointer);
    Id pointee = ir_pointee(pool, type);
    Emitted address = {0, SpvStorageClassPhysicalStorageBuffer,
                       ir_buffer_packing(&spirv->program->layouts, type, false)};
    // A matrix gets its layout from the struct around it.
    bool is_wrapped = ir_kind(pool, ir_innermost_element(pool, pointee)) == TYPE_MATRIX;
    SpvId stored = is_wrapped ? spirv_block_type(spirv, type, address.packing)
                              : spirv_packed_type(spirv, pointee, address.packing);
    spirv->uses_pointers = true;
    address.id =
        SPIRV_OP(spirv, SpvOpConvertUToPtr, spirv_pointer_type(spirv, address.storage, stored),
                 spirv_value(spirv, pointer));
    return is_wrapped ? chain(spirv, address, pointee, spirv_uint(spirv, 0)) : address;
}

static SpvId emit_offset(Spirv *spirv, Id type, Value pointer, Value count)
{
    Pool *pool = spirv->pool;
    IrLayouts *layouts = &spirv->program->layouts;
    Id wide = ir_basic_type(pool, TYPE_INT64);
    uint32_t stride =
        ir_stride(layouts, ir_pointee(pool, type), ir_buffer_packing(layouts, type, false));
    SpvId steps = spirv_componentwise(spirv, IR_CONVERT, wide, IDS(spirv_type_of(spirv, count)),
                                      IDS(spirv_value(spirv, count)));
    SpvId bytes = SPIRV_OP(spirv, SpvOpIMul, spirv_type(spirv, wide), steps,
                           spirv_constant(spirv, ir_integer(pool, wide, stride)));
    return SPIRV_OP(spirv, SpvOpIAdd, spirv_type(spirv, type), spirv_value(spirv, pointer), bytes);
}

static Emitted buffer_of(Spirv *spirv, Value buffer)
{
    if (ir_op_of(&spirv->body, buffer) != IR_LOAD)
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "which buffer is used here must be known when linking");
    return spirv_emitted(spirv, buffer);
}

Emitted spirv_emit_memory(Spirv *spirv, IrOp op, Id type, Ids operands)
{
    Pool *pool = spirv->pool;
    Id pointee = ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : 0;
    Value first = operands.count ? operands.items[0] : 0;
    switch (op) {
    case IR_VARIABLE:
        return (Emitted){spirv_local_variable(spirv, pointee), SpvStorageClassFunction, LOGICAL};
    case IR_LOAD:
        return emit_load(spirv, first, type);
    case IR_STORE:
        emit_store(spirv, first, operands.items[1]);
        return (Emitted){0};
    case IR_MEMBER:
        return emit_member(spirv, first, operands.items[1], pointee);
    case IR_BUFFER_CONTENTS:
        return ir_kind(pool, pointee) == TYPE_RECORD
                   ? buffer_of(spirv, first)
                   : chain(spirv, buffer_of(spirv, first), pointee, spirv_uint(spirv, 0));
    case IR_BUFFER_ELEMENT: {
        Emitted element = buffer_of(spirv, first);
        SpvId pointer = spirv_pointer_type(spirv, element.storage,
                                           spirv_packed_type(spirv, pointee, element.packing));
        element.id = SPIRV_OP(spirv, SpvOpAccessChain, pointer, element.id, spirv_uint(spirv, 0),
                              spirv_value(spirv, operands.items[1]));
        spirv_mark_non_uniform(spirv, element);
        return element;
    }
    case IR_BUFFER_LENGTH:
        return (Emitted){.id = SPIRV_OP(spirv, SpvOpArrayLength, spirv_type(spirv, type),
                                        buffer_of(spirv, first).id, 0)};
    case IR_DEREFERENCE:
        return emit_dereference(spirv, first);
    case IR_OFFSET:
        return (Emitted){.id = emit_offset(spirv, type, first, operands.items[1])};
    default:
        if (spirv_emitted(spirv, first).storage != SpvStorageClassPhysicalStorageBuffer)
            spirv_unsupported(spirv, "taking the address of a variable as", type);
        return (Emitted){.id = SPIRV_OP(spirv, SpvOpConvertPtrToU, spirv_type(spirv, type),
                                        spirv_value(spirv, first))};
    }
}
