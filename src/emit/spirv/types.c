// Declares types, in their logical and laid-out forms.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

bool spirv_is_native_matrix(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_MATRIX && ir_kind_is_float(ir_scalar_kind(pool, type)) &&
           ir_integer_argument(pool, type, 1) > 1 && ir_integer_argument(pool, type, 2) > 1;
}

bool spirv_is_struct_or_array(const Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    return kind == TYPE_RECORD || kind == TYPE_ARRAY ||
           (kind == TYPE_MATRIX && !spirv_is_native_matrix(pool, type));
}

SpvId spirv_result_wrapper(Spirv *spirv, Id type)
{
    if (!spirv->options->wraps_returned_arrays || !spirv_is_struct_or_array(spirv->pool, type) ||
        ir_kind(spirv->pool, type) == TYPE_RECORD)
        return 0;
    return spirv_declare(spirv, SpvOpTypeStruct, 0, IDS(spirv_type(spirv, type)));
}

bool spirv_ends_unsized(const Pool *pool, Id type)
{
    int64_t count = ir_kind(pool, type) == TYPE_RECORD ? ir_element_count(pool, type) : 0;
    Id last = count ? ir_record_field(pool, type, (uint32_t)count - 1)->type : 0;
    return ir_kind(pool, last) == TYPE_ARRAY && ir_element_count(pool, last) < 0;
}

Id spirv_stored_bool(Spirv *spirv, Id type, IrPacking packing)
{
    Pool *pool = spirv->pool;
    bool is_byte = ir_extent(&spirv->program->layouts, ir_scalar_of(pool, type), packing).size == 1;
    return ir_with_scalar(pool, type, ir_basic_type(pool, is_byte ? TYPE_UINT8 : TYPE_UINT32));
}

bool spirv_is_single_vector(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_VECTOR && ir_element_count(pool, type) == 1;
}

SpvId spirv_pointer_type(Spirv *spirv, SpvStorageClass storage, SpvId pointee)
{
    return spirv_declare(spirv, SpvOpTypePointer, 0, IDS(storage, pointee));
}

static SpvId scalar_type(Spirv *spirv, NodeKind kind, bool is_packed)
{
    unsigned bits = ir_scalar_bits(kind);
    if (is_packed && bits == 16)
        spirv_require(spirv, SpvCapabilityUniformAndStorageBuffer16BitAccess);
    if (is_packed && bits == 8)
        spirv_require(spirv, SpvCapabilityUniformAndStorageBuffer8BitAccess);
    if (ir_kind_is_float(kind)) {
        if (bits != 32)
            spirv_require(spirv, bits == 16 ? SpvCapabilityFloat16 : SpvCapabilityFloat64);
        return spirv_declare(spirv, SpvOpTypeFloat, 0, IDS(bits));
    }
    if (bits != 32)
        spirv_require(spirv, bits == 8 ? SpvCapabilityInt8
                                       : (bits == 16 ? SpvCapabilityInt16 : SpvCapabilityInt64));
    return spirv_declare(spirv, SpvOpTypeInt, 0, IDS(bits, ir_kind_is_signed(kind)));
}

static SpvId array_type(Spirv *spirv, SpvId element, SpvId length, uint32_t stride)
{
    SpvId id = spirv_new_id(spirv);
    if (length)
        SPIRV_PUT(spirv, SECTION_GLOBALS, SpvOpTypeArray, id, element, length);
    else
        SPIRV_PUT(spirv, SECTION_GLOBALS, SpvOpTypeRuntimeArray, id, element);
    if (stride)
        SPIRV_DECORATE(spirv, id, SpvDecorationArrayStride, stride);
    return id;
}

static void decorate_member(Spirv *spirv, SpvId id, uint32_t index, Id type, IrPacking packing,
                            uint32_t offset)
{
    SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpMemberDecorate, id, index, SpvDecorationOffset,
              offset);
    type = ir_innermost_element(spirv->pool, type);
    if (!spirv_is_native_matrix(spirv->pool, type))
        return;
    // The source's rows are SPIR-V's columns.
    SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpMemberDecorate, id, index,
              packing.is_row_major ? SpvDecorationColMajor : SpvDecorationRowMajor);
    SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpMemberDecorate, id, index, SpvDecorationMatrixStride,
              ir_matrix_stride(&spirv->program->layouts, type, packing));
}

uint32_t spirv_member_index(Spirv *spirv, Id record, uint32_t field, IrPacking packing)
{
    return packing.rule
               ? ir_record_layout(&spirv->program->layouts, record, packing.rule).positions[field]
               : field;
}

static SpvId member_type(Spirv *spirv, Id type, IrPacking packing)
{
    if (!packing.rule && ir_has(spirv->pool, type, NODE_HAS_OPAQUE))
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "which '%s' is used here must be known when linking",
                 ir_describe(spirv->pool, type));
    return spirv_packed_type(spirv, type, packing);
}

static SpvId record_type(Spirv *spirv, Id type, IrRule rule)
{
    Pool *pool = spirv->pool;
    IrLayouts *layouts = &spirv->program->layouts;
    SpvId id = spirv_new_id(spirv);
    WordVec operands = {0};
    VEC_PUSH(spirv->arena, &operands, id);
    spirv_name(spirv, id, ir_record(pool, type)->name);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        const IrField *field = ir_record_field(pool, type, i);
        if (rule && !ir_has_data(layouts, field->type))
            continue;
        IrPacking packing = rule ? ir_field_packing(layouts, field, rule) : LOGICAL;
        uint32_t index = operands.count - 1;
        VEC_PUSH(spirv->arena, &operands, member_type(spirv, field->type, packing));
        if (rule)
            decorate_member(spirv, id, index, field->type, packing,
                            ir_record_layout(layouts, type, rule).offsets[i]);
        if (field->name)
            spirv_put_string(spirv, SECTION_NAMES, SpvOpMemberName, IDS(id, index),
                             ir_chars(pool, field->name), (Ids){0});
    }
    // Some drivers cannot take a value of a struct without members.
    if (!rule && operands.count == 1)
        VEC_PUSH(spirv->arena, &operands, scalar_type(spirv, TYPE_UINT32, false));
    spirv_put(spirv, SECTION_GLOBALS, SpvOpTypeStruct, IDS_OF(operands));
    return id;
}

static uint64_t type_key(Id type, IrPacking packing, bool is_block)
{
    return map_pair(type, packing.rule << 2 | packing.is_row_major << 1 | is_block);
}

SpvId spirv_block_type(Spirv *spirv, Id buffer, IrPacking packing)
{
    Pool *pool = spirv->pool;
    SpvId id = map_get(&spirv->types, type_key(buffer, packing, true));
    if (id)
        return id;
    Id contents = ir_pointee(pool, buffer);
    if (ir_kind(pool, buffer) == TYPE_BUFFER) {
        if (ir_has(pool, contents, NODE_HAS_OPAQUE))
            ir_fatal(pool, spirv->location, E_DYNAMIC_RESOURCE,
                     "a buffer cannot hold the resources in '%s'", ir_describe(pool, contents));
        contents = ir_array_type(pool, contents, IR_UNSIZED);
    }
    if (ir_kind(pool, contents) == TYPE_RECORD) {
        id = record_type(spirv, contents, packing.rule);
    } else {
        SpvId member = spirv_packed_type(spirv, contents, packing);
        id = spirv_new_id(spirv);
        SPIRV_PUT(spirv, SECTION_GLOBALS, SpvOpTypeStruct, id, member);
        decorate_member(spirv, id, 0, contents, packing, 0);
    }
    SPIRV_DECORATE(spirv, id, SpvDecorationBlock);
    map_put(spirv->arena, &spirv->types, type_key(buffer, packing, true), id);
    return id;
}

static SpvId sequence_type(Spirv *spirv, Id type, IrPacking packing)
{
    Pool *pool = spirv->pool;
    Id element = ir_element_type(pool, type, 0);
    SpvId element_id = spirv_packed_type(spirv, element, packing);
    int64_t count = ir_element_count(pool, type);
    if (ir_kind(pool, type) == TYPE_VECTOR)
        return count == 1
                   ? element_id
                   : spirv_declare(spirv, SpvOpTypeVector, 0, IDS(element_id, (uint32_t)count));
    if (spirv_is_native_matrix(pool, type))
        return spirv_declare(spirv, SpvOpTypeMatrix, 0, IDS(element_id, (uint32_t)count));
    uint32_t stride = packing.rule ? ir_stride(&spirv->program->layouts, element, packing) : 0;
    // SPIR-V has no empty arrays.
    SpvId length = count < 0 ? 0 : spirv_uint(spirv, count ? (uint32_t)count : 1);
    if (!ir_is_integer(pool, ir_operand(pool, type, 2))) {
        if (packing.rule)
            spirv_unsupported(spirv, "a buffer that holds", type);
        length = spirv_constant(spirv, ir_operand(pool, type, 2));
    }
    return array_type(spirv, element_id, length, packing.rule && !stride ? 4 : stride);
}

static SpvId declare_type(Spirv *spirv, Id type, IrPacking packing)
{
    Pool *pool = spirv->pool;
    NodeKind kind = ir_kind(pool, type);
    switch (kind) {
    case TYPE_VOID:
        return spirv_declare(spirv, SpvOpTypeVoid, 0, (Ids){0});
    case TYPE_VECTOR:
    case TYPE_MATRIX:
    case TYPE_ARRAY:
        return sequence_type(spirv, type, packing);
    case TYPE_RECORD:
        return record_type(spirv, type, packing.rule);
    case TYPE_ADDRESS:
        return spirv_pointer_type(spirv, SpvStorageClassFunction,
                                  spirv_type(spirv, ir_pointee(pool, type)));
    case TYPE_ATOMIC:
        return spirv_packed_type(spirv, ir_operand(pool, type, 1), packing);
    case TYPE_BOOL:
        return packing.rule
                   ? spirv_packed_type(spirv, spirv_stored_bool(spirv, type, packing), packing)
                   : spirv_declare(spirv, SpvOpTypeBool, 0, (Ids){0});
    case TYPE_TEXTURE:
        return spirv_texture_type(spirv, type);
    case TYPE_HANDLE:
        return spirv_handle_type(spirv, type);
    case TYPE_SAMPLER:
        return spirv_declare(spirv, SpvOpTypeSampler, 0, (Ids){0});
    default:
        if (!ir_kind_is_scalar(kind) && kind != TYPE_POINTER)
            spirv_unsupported(spirv, "a value of type", type);
        return scalar_type(spirv, kind, packing.rule);
    }
}

SpvId spirv_packed_type(Spirv *spirv, Id type, IrPacking packing)
{
    // The fields of a record have their own matrix order.
    packing.is_row_major &=
        ir_kind(spirv->pool, ir_innermost_element(spirv->pool, type)) == TYPE_MATRIX;
    SpvId id = map_get(&spirv->types, type_key(type, packing, false));
    if (!id) {
        id = declare_type(spirv, type, packing);
        map_put(spirv->arena, &spirv->types, type_key(type, packing, false), id);
    }
    return id;
}

SpvId spirv_type(Spirv *spirv, Id type)
{
    type = type ? type : ir_basic_type(spirv->pool, TYPE_VOID);
    size_t at = type % COUNT_OF(spirv->recent_types);
    if (spirv->recent_types[at].type != type) {
        spirv->recent_types[at].id = spirv_packed_type(spirv, type, LOGICAL);
        spirv->recent_types[at].type = type;
    }
    return spirv->recent_types[at].id;
}
