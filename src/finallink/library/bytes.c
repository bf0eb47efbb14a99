// Takes values apart into their scalars and puts them together, by the offset of each in memory.
#include "finallink/link.h"

// The code for a value grows with its size.
enum { MAX_REPACKED_SIZE = 1 << 20, WORD_SIZE = 4 };

typedef struct Piece {
    Value value;
    uint32_t offset, size;
} Piece;

// Where the scalars are kept: in a buffer, or without one, in `pieces`.
typedef struct Memory {
    Link *link;
    Pool *pool;
    IrBuilder *builder;
    Value buffer, offset;
    uint32_t alignment;
    Piece *pieces; // for each byte, the scalar that covers it
    uint32_t size;
    bool ignores_order; // every matrix lies row after row
} Memory;

static Id unsigned_type(const Pool *pool, uint32_t size)
{
    return ir_basic_type(pool, TYPE_UINT8 + __builtin_ctz(size));
}

static Value uint_constant(const Memory *memory, uint32_t value)
{
    return ir_integer(memory->pool, ir_basic_type(memory->pool, TYPE_UINT32), value);
}

static uint32_t size_of_scalar(const Pool *pool, Id type)
{
    return ir_scalar_bits(ir_kind(pool, type)) / 8;
}

static Value change_type(Memory *memory, IrOp op, Id type, Value value)
{
    return ir_value_type(memory->builder, value) == type
               ? value
               : IR_EMIT(memory->builder, op, type, value);
}

static Value combine(Memory *memory, IrOp op, Value left, Value right)
{
    return IR_EMIT(memory->builder, op, ir_value_type(memory->builder, left), left, right);
}

static Value view_as(Memory *memory, Id element, IrRule rule)
{
    Pool *pool = memory->pool;
    const Node *type = ir_node(pool, ir_value_type(memory->builder, memory->buffer));
    Id *operands = arena_copy(&pool->arena, type->operands, type->count * sizeof(Id));
    operands[1] = element;
    operands[ir_layout_operand(TYPE_BUFFER)] = ir_int(pool, rule);
    return link_emit_library_op(memory->link, memory->builder, IR_BUFFER_VIEW,
                                ir_intern(pool, TYPE_BUFFER, 0, (Ids){operands, type->count}),
                                IDS(memory->buffer));
}

// The buffer as an array of integers of that size, at the one that is `offset` bytes further on.
static Value address_in_buffer(Memory *memory, uint32_t size, uint32_t offset)
{
    Pool *pool = memory->pool;
    Id element = unsigned_type(pool, size);
    Value buffer = size == WORD_SIZE ? memory->buffer : view_as(memory, element, RULE_STD430);
    Value index = combine(memory, IR_SHIFT_RIGHT, memory->offset,
                          uint_constant(memory, (uint32_t)__builtin_ctz(size)));
    index = offset ? combine(memory, IR_ADD, index, uint_constant(memory, offset / size)) : index;
    return IR_EMIT(memory->builder, IR_BUFFER_ELEMENT, ir_address_type(pool, element), buffer,
                   index);
}

// A vector or a 64-bit number that is known to be aligned is one element of an array of its like,
// which a device moves at once. The stride of that array, or 0.
static uint32_t whole_stride(Memory *memory, Id type, uint32_t offset)
{
    Pool *pool = memory->pool;
    NodeKind scalar = ir_scalar_kind(pool, type);
    bool is_constant = memory->buffer && ir_is_integer(pool, memory->offset);
    if (!(is_constant || memory->alignment) || memory->link->options->target != IR_TARGET_SPIRV ||
        !ir_kind_is_scalar(scalar) || scalar == TYPE_BOOL || ir_kind(pool, type) == TYPE_MATRIX ||
        (ir_element_count(pool, type) < 2 && ir_scalar_bits(scalar) < 64))
        return 0;
    IrLayouts *layouts = &memory->link->program->layouts;
    IrPacking packing = {layouts->storage_buffer_rule, true};
    uint32_t stride = ir_stride(layouts, type, packing);
    uint64_t start = is_constant ? (uint32_t)ir_integer_value(pool, memory->offset) : 0;
    return (start + offset) % stride == 0 && (is_constant || memory->alignment % stride == 0)
               ? stride
               : 0;
}

// 0 if the value must be moved in parts.
static Value whole_address(Memory *memory, Id type, uint32_t offset)
{
    uint32_t stride = whole_stride(memory, type, offset);
    if (!stride)
        return 0;
    Value start = offset ? combine(memory, IR_ADD, memory->offset, uint_constant(memory, offset))
                         : memory->offset;
    Value index = combine(memory, IR_DIVIDE, start, uint_constant(memory, stride));
    return IR_EMIT(memory->builder, IR_BUFFER_ELEMENT, ir_address_type(memory->pool, type),
                   view_as(memory, type, RULE_DEFAULT), index);
}

static Id word_pair_type(Pool *pool)
{
    return ir_vector_type(pool, unsigned_type(pool, WORD_SIZE), 2);
}

static Value read_buffer(Memory *memory, uint32_t size, uint32_t offset)
{
    if (size <= WORD_SIZE)
        return ir_emit_load(memory->builder, address_in_buffer(memory, size, offset));
    Value low = read_buffer(memory, WORD_SIZE, offset);
    Value high = read_buffer(memory, WORD_SIZE, offset + WORD_SIZE);
    return IR_EMIT(memory->builder, IR_CONSTRUCT, word_pair_type(memory->pool), low, high);
}

static void write_buffer(Memory *memory, Value value, uint32_t size, uint32_t offset)
{
    if (size <= WORD_SIZE) {
        value = change_type(memory, IR_BIT_CAST, unsigned_type(memory->pool, size), value);
        ir_emit_store(memory->builder, address_in_buffer(memory, size, offset), value);
        return;
    }
    value = change_type(memory, IR_BIT_CAST, word_pair_type(memory->pool), value);
    for (uint32_t i = 0; i < 2; i++)
        write_buffer(memory, ir_emit_element(memory->builder, value, i), WORD_SIZE,
                     offset + i * WORD_SIZE);
}

static Value read_pieces(Memory *memory, uint32_t size, uint32_t offset)
{
    Id type = unsigned_type(memory->pool, size);
    Value bits = 0;
    for (uint32_t at = offset; at < offset + size && at < memory->size;) {
        Piece piece = memory->pieces[at];
        if (!piece.value) {
            at++;
            continue;
        }
        if (piece.offset == offset && piece.size == size)
            return piece.value;
        Value part =
            change_type(memory, IR_BIT_CAST, unsigned_type(memory->pool, piece.size), piece.value);
        if (at > piece.offset)
            part = combine(memory, IR_SHIFT_RIGHT, part,
                           uint_constant(memory, 8 * (at - piece.offset)));
        part = change_type(memory, IR_CONVERT, type, part);
        if (at > offset)
            part = combine(memory, IR_SHIFT_LEFT, part, uint_constant(memory, 8 * (at - offset)));
        bits = bits ? combine(memory, IR_OR, bits, part) : part;
        at = piece.offset + piece.size;
    }
    return bits ? bits : ir_zero(memory->pool, type);
}

static Value read_scalar(Memory *memory, Id type, uint32_t offset)
{
    uint32_t size = size_of_scalar(memory->pool, type);
    Value bits =
        memory->buffer ? read_buffer(memory, size, offset) : read_pieces(memory, size, offset);
    if (ir_kind(memory->pool, type) != TYPE_BOOL)
        return change_type(memory, IR_BIT_CAST, type, bits);
    return change_type(memory, IR_CONVERT, type,
                       change_type(memory, IR_BIT_CAST, unsigned_type(memory->pool, size), bits));
}

static void write_scalar(Memory *memory, Value value, uint32_t offset)
{
    Id type = ir_value_type(memory->builder, value);
    uint32_t size = size_of_scalar(memory->pool, type);
    if (ir_kind(memory->pool, type) == TYPE_BOOL)
        value = change_type(memory, IR_CONVERT, unsigned_type(memory->pool, size), value);
    if (memory->buffer)
        write_buffer(memory, value, size, offset);
    for (uint32_t i = 0; memory->pieces && i < size; i++)
        memory->pieces[offset + i] = (Piece){value, offset, size};
}

typedef struct Place {
    uint32_t offset;
    uint32_t step; // between the components of a row of a column-major matrix, or 0
    IrPacking packing;
} Place;

static Place place_of_element(Memory *memory, Id type, Place whole, uint32_t index)
{
    Pool *pool = memory->pool;
    IrLayouts *layouts = &memory->link->program->layouts;
    Place part = {whole.offset, 0, whole.packing};
    if (ir_kind(pool, type) == TYPE_RECORD) {
        part.offset += ir_record_layout(layouts, type, whole.packing.rule).offsets[index];
        if (!memory->ignores_order)
            part.packing =
                ir_field_packing(layouts, ir_record_field(pool, type, index), whole.packing.rule);
    } else if (ir_kind(pool, type) == TYPE_MATRIX && !whole.packing.is_row_major &&
               (!memory->buffer || ir_kind_is_float(ir_scalar_kind(pool, type)))) {
        Id scalar = ir_scalar_of(pool, type);
        Id column = ir_vector_type(pool, scalar, (uint32_t)ir_element_count(pool, type));
        part.offset += index * size_of_scalar(pool, scalar);
        part.step = ir_stride(layouts, column, whole.packing);
    } else {
        Id element = ir_element_type(pool, type, 0);
        part.offset +=
            index * (whole.step ? whole.step : ir_stride(layouts, element, whole.packing));
    }
    return part;
}

static bool is_scalar_or_pointer(const Pool *pool, Id type)
{
    return ir_kind_is_scalar(ir_kind(pool, type)) || ir_kind(pool, type) == TYPE_POINTER;
}

static uint32_t count_elements(const Memory *memory, Id type)
{
    int64_t count = ir_element_count(memory->pool, type);
    if (count < 0)
        ir_fatal(memory->pool, memory->builder->location, E_TYPE_MISMATCH,
                 "'%s' cannot be treated as bytes", ir_describe(memory->pool, type));
    return (uint32_t)count;
}

// If a matrix lies in columns that can be moved whole, the type that has those as its rows; else 0.
static Id by_whole_columns(Memory *memory, Id type, Place place)
{
    Pool *pool = memory->pool;
    if (ir_kind(pool, type) != TYPE_MATRIX || place.packing.is_row_major ||
        !ir_kind_is_float(ir_scalar_kind(pool, type)) || ir_element_count(pool, type) < 2 ||
        ir_integer_argument(pool, type, 2) < 2)
        return 0;
    Id transposed = link_transposed_type(pool, type);
    return whole_stride(memory, ir_element_type(pool, transposed, 0), place.offset) ? transposed
                                                                                    : 0;
}

static Value read_value(Memory *memory, Id type, Place place)
{
    Pool *pool = memory->pool;
    Value address = place.step ? 0 : whole_address(memory, type, place.offset);
    if (address)
        return ir_emit_load(memory->builder, address);
    Id transposed = by_whole_columns(memory, type, place);
    if (transposed) {
        place.packing.is_row_major = true;
        return IR_EMIT(memory->builder, IR_TRANSPOSE, type, read_value(memory, transposed, place));
    }
    if (is_scalar_or_pointer(pool, type))
        return read_scalar(memory, type, place.offset);
    uint32_t count = count_elements(memory, type);
    if (!ir_has_data(&memory->link->program->layouts, type) && !ir_has(pool, type, NODE_HAS_OPAQUE))
        return ir_zero(pool, type);
    Value *elements = arena_take(memory->builder->arena, count * sizeof(Value));
    for (uint32_t i = 0; i < count; i++)
        elements[i] = read_value(memory, ir_element_type(pool, type, i),
                                 place_of_element(memory, type, place, i));
    return ir_emit(memory->builder, IR_CONSTRUCT, type, (Ids){elements, count});
}

static void write_value(Memory *memory, Value value, Place place)
{
    Id type = ir_value_type(memory->builder, value);
    Value address = place.step ? 0 : whole_address(memory, type, place.offset);
    if (address) {
        ir_emit_store(memory->builder, address, value);
        return;
    }
    Id transposed = by_whole_columns(memory, type, place);
    if (transposed) {
        place.packing.is_row_major = true;
        write_value(memory, IR_EMIT(memory->builder, IR_TRANSPOSE, transposed, value), place);
        return;
    }
    if (is_scalar_or_pointer(memory->pool, type)) {
        write_scalar(memory, value, place.offset);
        return;
    }
    uint32_t count = count_elements(memory, type);
    if (!ir_has_data(&memory->link->program->layouts, type) &&
        !ir_has(memory->pool, type, NODE_HAS_OPAQUE))
        return;
    for (uint32_t i = 0; i < count; i++)
        write_value(memory, ir_emit_element(memory->builder, value, i),
                    place_of_element(memory, type, place, i));
}

static uint32_t checked_size(Link *link, const IrBuilder *builder, Id type)
{
    uint32_t size = ir_extent(&link->program->layouts, type, (IrPacking){RULE_SCALAR, true}).size;
    if (size > MAX_REPACKED_SIZE)
        ir_fatal(link->pool, builder->location, E_LIMIT,
                 "'%s' is larger than 1 MiB, the most that can be treated as bytes",
                 ir_describe(link->pool, type));
    return size;
}

static Place start_of(const Memory *memory)
{
    const Link *link = memory->link;
    bool is_std430 = memory->buffer && link->options->interface.uses_std430_for_bytes;
    return (Place){.packing = {is_std430 ? RULE_STD430 : RULE_SCALAR,
                               memory->ignores_order || link->program->layouts.is_row_major}};
}

static Value repack(Link *link, IrBuilder *builder, Id type, Value value, bool ignores_order)
{
    Memory memory = {link, link->pool, builder, .ignores_order = ignores_order};
    Place start = start_of(&memory);
    checked_size(link, builder, type);
    memory.size = checked_size(link, builder, ir_value_type(builder, value));
    memory.pieces = ARENA_ARRAY(builder->arena, Piece, memory.size);
    write_value(&memory, value, start);
    return read_value(&memory, type, start);
}

Value link_reinterpret(Link *link, IrBuilder *builder, Id type, Value value)
{
    return ir_value_type(builder, value) == type ? value
                                                 : repack(link, builder, type, value, false);
}

// Whether one instruction of a target can cast it.
static bool is_plain(const Pool *pool, Id type)
{
    Id scalar = ir_kind(pool, type) == TYPE_VECTOR ? ir_scalar_of(pool, type) : type;
    return is_scalar_or_pointer(pool, scalar) && ir_kind(pool, scalar) != TYPE_BOOL;
}

Value link_bit_cast(Link *link, IrBuilder *builder, Id type, Value value)
{
    Pool *pool = link->pool;
    Id from = ir_value_type(builder, value);
    if (from == type)
        return value;
    uint32_t from_size = checked_size(link, builder, from);
    uint32_t size = checked_size(link, builder, type);
    if (size != from_size)
        ir_fatal(pool, builder->location, E_TYPE_MISMATCH,
                 "the %u bytes of '%s' cannot be cast to the %u of '%s'", from_size,
                 ir_describe(pool, from), size, ir_describe(pool, type));
    IrLayouts *layouts = &link->program->layouts;
    Id handle = ir_kind_is_opaque(ir_kind(pool, from)) ? from : type;
    bool has_handle =
        layouts->host_rule && ir_kind_is_opaque(ir_kind(pool, handle)) &&
        ir_extent(layouts, handle, (IrPacking){layouts->host_rule, true}).size == size;
    return has_handle || (is_plain(pool, from) && is_plain(pool, type))
               ? IR_EMIT(builder, IR_BIT_CAST, type, value)
               : repack(link, builder, type, value, true);
}

Value link_load_bytes(Link *link, IrBuilder *builder, Id type, BytePlace place)
{
    Memory memory = {link, link->pool, builder, place.buffer, place.offset, place.alignment};
    checked_size(link, builder, type);
    return read_value(&memory, type, start_of(&memory));
}

void link_store_bytes(Link *link, IrBuilder *builder, Value value, BytePlace place)
{
    Memory memory = {link, link->pool, builder, place.buffer, place.offset, place.alignment};
    checked_size(link, builder, ir_value_type(builder, value));
    write_value(&memory, value, start_of(&memory));
}
