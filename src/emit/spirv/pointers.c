// Emits the operations on pointers. One to device memory is a number. One to any other memory is
// the address that it was taken from, and so cannot be stored, chosen or compared.
#include "emit/spirv/spirv.h"

// What a pointer of that type finds in memory.
static Id stored_pointee(Spirv *spirv, Id pointer)
{
    Pool *pool = spirv->pool;
    Id pointee = ir_pointee(pool, pointer);
    if (ir_kind(pool, pointee) == TYPE_TEXTURE || ir_kind(pool, pointee) == TYPE_SAMPLER)
        return ir_basic_type(pool, TYPE_UINT64);
    if (ir_has(pool, pointee, NODE_HAS_OPAQUE))
        spirv_unsupported(spirv, "a pointer to the resources in", pointee);
    return pointee;
}

SpvId spirv_load_handle(Spirv *spirv, Emitted address, Id type)
{
    Pool *pool = spirv->pool;
    SpvOp op = SpvOpConvertUToSamplerNV;
    if (ir_kind(pool, type) == TYPE_TEXTURE)
        op = ir_texture(pool, type).is_combined ? SpvOpConvertUToSampledImageNV
                                                : SpvOpConvertUToImageNV;
    spirv->uses_texture_handles = true;
    spirv_require(spirv, SpvCapabilityBindlessTextureNV);
    SpvId handle = SPIRV_OP(spirv, SpvOpLoad, spirv_type(spirv, ir_basic_type(pool, TYPE_UINT64)),
                            address.id, SpvMemoryAccessAlignedMask, sizeof(uint64_t));
    return SPIRV_OP(spirv, op, spirv_type(spirv, type), handle);
}

static Emitted emit_dereference(Spirv *spirv, Value pointer)
{
    Pool *pool = spirv->pool;
    Id type = spirv_type_of(spirv, pointer);
    Emitted address = spirv_emitted(spirv, pointer);
    if (address.is_pointer) {
        address.is_pointer = false;
        return address;
    }
    Id pointee = stored_pointee(spirv, type);
    SpvId number = address.id;
    address = (Emitted){.storage = SpvStorageClassPhysicalStorageBuffer,
                        .packing = ir_buffer_packing(&spirv->program->layouts, type, false)};
    // A matrix gets its layout from the struct around it, and an unsized array must end one.
    bool is_wrapped = ir_kind(pool, ir_innermost_element(pool, pointee)) == TYPE_MATRIX ||
                      (ir_kind(pool, pointee) == TYPE_ARRAY && ir_element_count(pool, pointee) < 0);
    SpvId stored = is_wrapped || spirv_ends_unsized(pool, pointee)
                       ? spirv_block_type(spirv, type, address.packing)
                       : spirv_packed_type(spirv, pointee, address.packing);
    spirv->uses_pointers = true;
    address.id = SPIRV_OP(spirv, SpvOpConvertUToPtr,
                          spirv_pointer_type(spirv, address.storage, stored), number);
    return is_wrapped ? spirv_chain(spirv, address, pointee, spirv_uint(spirv, 0)) : address;
}

static SpvId converted(Spirv *spirv, Value value, Id type)
{
    return spirv_componentwise(spirv, IR_CONVERT, type, IDS(spirv_type_of(spirv, value)),
                               IDS(spirv_value(spirv, value)));
}

// Moves along the array that the pointer was taken from.
static Emitted emit_element_offset(Spirv *spirv, Id type, Emitted pointer, Value count)
{
    Pool *pool = spirv->pool;
    Id number = ir_basic_type(pool, TYPE_INT32);
    if (ir_is_integer(pool, count) && !ir_integer_value(pool, count))
        return pointer;
    if (!pointer.source)
        spirv_unsupported(spirv, "moving outside a variable with", type);
    SpvId index = SPIRV_OP(spirv, SpvOpIAdd, spirv_type(spirv, number), pointer.index,
                           converted(spirv, count, number));
    pointer.id = pointer.source;
    pointer = spirv_chain(spirv, pointer, ir_pointee(pool, type), index);
    pointer.index = index;
    return pointer;
}

static Emitted emit_offset(Spirv *spirv, Id type, Value pointer, Value count)
{
    Pool *pool = spirv->pool;
    IrLayouts *layouts = &spirv->program->layouts;
    Emitted base = spirv_emitted(spirv, pointer);
    if (base.is_pointer)
        return emit_element_offset(spirv, type, base, count);
    Id wide = ir_basic_type(pool, TYPE_INT64);
    uint32_t stride =
        ir_stride(layouts, stored_pointee(spirv, type), ir_buffer_packing(layouts, type, false));
    SpvId steps = converted(spirv, count, wide);
    SpvId bytes = SPIRV_OP(spirv, SpvOpIMul, spirv_type(spirv, wide), steps,
                           spirv_constant(spirv, ir_integer(pool, wide, stride)));
    return (Emitted){.id = SPIRV_OP(spirv, SpvOpIAdd, spirv_type(spirv, type), base.id, bytes)};
}

static Emitted emit_address_of(Spirv *spirv, Id type, Value address)
{
    Pool *pool = spirv->pool;
    Emitted pointer = spirv_emitted(spirv, address);
    if (pointer.storage == SpvStorageClassPhysicalStorageBuffer)
        return (Emitted){
            .id = SPIRV_OP(spirv, SpvOpConvertPtrToU, spirv_type(spirv, type), pointer.id)};
    pointer.is_pointer = true;
    pointer.source = 0;
    if (ir_op_of(&spirv->body, address) != IR_MEMBER)
        return pointer;
    const Value *member = ir_operands(&spirv->body, ir_index(address)).items;
    if (ir_kind(pool, ir_pointee(pool, spirv_type_of(spirv, member[0]))) == TYPE_ARRAY) {
        pointer.source = spirv_value(spirv, member[0]);
        pointer.index = converted(spirv, member[1], ir_basic_type(pool, TYPE_INT32));
    }
    return pointer;
}

Emitted spirv_emit_pointer(Spirv *spirv, IrOp op, Id type, Ids operands)
{
    Value first = operands.items[0];
    if (op == IR_DEREFERENCE)
        return emit_dereference(spirv, first);
    if (op == IR_OFFSET)
        return emit_offset(spirv, type, first, operands.items[1]);
    if (op == IR_ADDRESS_OF)
        return emit_address_of(spirv, type, first);
    Emitted pointer = spirv_emitted(spirv, first);
    if (pointer.is_pointer &&
        ir_pointee(spirv->pool, type) != ir_pointee(spirv->pool, spirv_type_of(spirv, first)))
        spirv_unsupported(spirv, "casting a pointer to a variable to", type);
    return pointer;
}
