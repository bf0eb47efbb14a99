// Emits addresses, loads and stores.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

Emitted spirv_chain(Spirv *spirv, Emitted base, Id type, SpvId index)
{
    if (base.is_heap)
        return spirv_heap_element(spirv, base, type, index);
    SpvId pointer =
        spirv_pointer_type(spirv, base.storage, spirv_stored_type(spirv, type, base.packing));
    base.id = SPIRV_OP(spirv, SpvOpAccessChain, pointer, base.id, index);
    base.block = 0;
    spirv_mark_non_uniform(spirv, base);
    return base;
}

// A constant index may lie outside a buffer, where the code is guarded, but may not be negative.
static SpvId index_of(Spirv *spirv, Value index)
{
    Pool *pool = spirv->pool;
    return ir_is_integer(pool, index) && ir_integer_value(pool, index) < 0
               ? spirv_uint(spirv, INT32_MAX)
               : spirv_value(spirv, index);
}

static Emitted field_address(Spirv *spirv, Emitted base, Id record, uint32_t field)
{
    Pool *pool = spirv->pool;
    Id type = ir_element_type(pool, record, field);
    if (base.packing.rule && !ir_has_data(&spirv->program->layouts, type))
        return (Emitted){spirv_local_variable(spirv, type), SpvStorageClassFunction, LOGICAL};
    SpvId position = spirv_uint(spirv, spirv_member_index(spirv, record, field, base.packing));
    if (base.packing.rule)
        base.packing = ir_field_packing(&spirv->program->layouts,
                                        ir_record_field(pool, record, field), base.packing.rule);
    return spirv_chain(spirv, base, type, position);
}

static Emitted emit_member(Spirv *spirv, Value address, Value index, Id element)
{
    Pool *pool = spirv->pool;
    Emitted base = spirv_emitted(spirv, address);
    Id type = ir_pointee(pool, spirv_type_of(spirv, address));
    if (spirv_is_single_vector(pool, type))
        return base;
    if (base.storage == SpvStorageClassFunction || base.storage == SpvStorageClassPrivate)
        index = spirv_bounded_index(spirv, type, index);
    base.is_non_uniform |=
        ir_has(pool, type, NODE_HAS_OPAQUE) && spirv_emitted(spirv, index).is_non_uniform;
    return ir_kind(pool, type) == TYPE_RECORD
               ? field_address(spirv, base, type, (uint32_t)ir_integer_value(pool, index))
               : spirv_chain(spirv, base, element, index_of(spirv, index));
}

// How many parts of a value are copied one by one, or 0 if it is copied whole.
static int64_t copied_part_count(const Spirv *spirv, Emitted address, Id type)
{
    const Pool *pool = spirv->pool;
    if (!spirv->options->splits_aggregates || !address.packing.rule)
        return 0;
    return spirv_is_struct_or_array(pool, type) && ir_element_count(pool, type) > 0
               ? ir_element_count(pool, type)
               : 0;
}

static Emitted part_address(Spirv *spirv, Emitted base, Id type, uint32_t index)
{
    return ir_kind(spirv->pool, type) == TYPE_RECORD
               ? field_address(spirv, base, type, index)
               : spirv_chain(spirv, base, ir_element_type(spirv->pool, type, index),
                             spirv_uint(spirv, index));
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

static SpvId load(Spirv *spirv, Emitted address, Id type)
{
    WordVec parts = {0};
    for (uint32_t i = 0; i < copied_part_count(spirv, address, type); i++)
        VEC_PUSH(spirv->arena, &parts,
                 load(spirv, part_address(spirv, address, type, i),
                      ir_element_type(spirv->pool, type, i)));
    if (parts.count)
        return spirv_construct(spirv, type, IDS_OF(parts));
    SpvId stored = address.block ? address.block : spirv_packed_type(spirv, type, address.packing);
    uint32_t operands[3] = {address.id};
    SpvId value =
        spirv_op(spirv, SpvOpLoad, stored, with_alignment(spirv, operands, 1, address, type));
    return spirv_repack(spirv, type, value, address.packing, false);
}

static void store(Spirv *spirv, Emitted address, Id type, SpvId value)
{
    int64_t part_count = copied_part_count(spirv, address, type);
    for (uint32_t i = 0; i < part_count; i++) {
        Id part = ir_element_type(spirv->pool, type, i);
        SpvId element = SPIRV_OP(spirv, SpvOpCompositeExtract, spirv_type(spirv, part), value, i);
        store(spirv, part_address(spirv, address, type, i), part, element);
    }
    if (part_count)
        return;
    uint32_t operands[4] = {address.id, spirv_repack(spirv, type, value, address.packing, true)};
    spirv_put(spirv, SECTION_CODE, SpvOpStore, with_alignment(spirv, operands, 2, address, type));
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
    if (ir_kind_is_opaque(kind) && address.storage == SpvStorageClassPhysicalStorageBuffer)
        return (Emitted){.id = spirv_load_handle(spirv, address, type)};
    SpvId value = load(spirv, address, type);
    if (!ir_kind_is_opaque(kind))
        return (Emitted){.id = value};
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
    store(spirv, address, type, spirv_value(spirv, value));
}

static Emitted buffer_of(Spirv *spirv, Value buffer)
{
    Emitted emitted = spirv_emitted(spirv, buffer);
    if (!emitted.packing.rule)
        ir_fatal(spirv->pool, spirv->location, E_DYNAMIC_RESOURCE,
                 "which buffer is used here must be known when linking");
    return emitted;
}

static Emitted emit_contents(Spirv *spirv, Value buffer, Id contents)
{
    Emitted address = buffer_of(spirv, buffer);
    if (ir_kind(spirv->pool, contents) != TYPE_RECORD)
        return spirv_chain(spirv, address, contents, spirv_uint(spirv, 0));
    address.block = spirv_block_type(spirv, spirv_type_of(spirv, buffer), address.packing);
    return address;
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
        return emit_contents(spirv, first, pointee);
    case IR_BUFFER_ELEMENT: {
        Emitted element = buffer_of(spirv, first);
        SpvId pointer = spirv_pointer_type(spirv, element.storage,
                                           spirv_packed_type(spirv, pointee, element.packing));
        element.id = SPIRV_OP(spirv, SpvOpAccessChain, pointer, element.id, spirv_uint(spirv, 0),
                              index_of(spirv, operands.items[1]));
        spirv_mark_non_uniform(spirv, element);
        return element;
    }
    case IR_BUFFER_LENGTH:
        return (Emitted){.id = SPIRV_OP(spirv, SpvOpArrayLength, spirv_type(spirv, type),
                                        buffer_of(spirv, first).id, 0)};
    default:
        return spirv_emit_pointer(spirv, op, type, operands);
    }
}
