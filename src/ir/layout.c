// The layout rules.
#include "ir/layout.h"

#include <stdlib.h>
#include <string.h>

enum { REGISTER_SIZE = 16 };

static uint64_t align_up(uint64_t offset, uint32_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static uint32_t checked_size(const IrLayouts *layouts, uint64_t size)
{
    if (size > UINT32_MAX)
        ir_fatal(layouts->pool, (Location){0}, E_LIMIT, "a type is larger than 4 GiB");
    return (uint32_t)size;
}

static bool aligns_to_registers(IrRule rule)
{
    return rule == RULE_STD140 || rule == RULE_DIRECT3D;
}

static bool is_host_rule(IrRule rule)
{
    return rule >= RULE_CPU;
}

// A vector of halves is made of pairs.
static IrExtent cuda_vector_extent(NodeKind scalar, uint32_t size, uint32_t count)
{
    if (scalar == TYPE_HALF && count > 1)
        return (IrExtent){size * (count + count % 2), 2 * size};
    uint32_t alignment = count == 3 ? size : size * count;
    return (IrExtent){size * count, alignment < REGISTER_SIZE ? alignment : REGISTER_SIZE};
}

static IrExtent vector_extent(NodeKind scalar, uint32_t count, IrRule rule)
{
    bool is_byte = scalar == TYPE_BOOL && (rule == RULE_C || is_host_rule(rule));
    uint32_t size = is_byte ? 1 : ir_scalar_bits(scalar) / 8;
    if (rule == RULE_CUDA)
        return cuda_vector_extent(scalar, size, count);
    bool is_aligned = rule == RULE_STD140 || rule == RULE_STD430;
    return (IrExtent){size * count, is_aligned ? size * (count == 3 ? 4 : count) : size};
}

// The stride of an array, as its `size`, and the array's alignment.
static IrExtent as_element(const IrLayouts *layouts, IrExtent element, IrRule rule)
{
    if (aligns_to_registers(rule) && element.alignment < REGISTER_SIZE)
        element.alignment = REGISTER_SIZE;
    return (IrExtent){checked_size(layouts, align_up(element.size, element.alignment)),
                      element.alignment};
}

static IrExtent array_extent(const IrLayouts *layouts, IrExtent element, int64_t count, IrRule rule)
{
    IrExtent spaced = as_element(layouts, element, rule);
    uint64_t size = count > 0 ? (uint64_t)count * spaced.size : 0;
    if (size && (rule == RULE_DIRECT3D || rule == RULE_SCALAR))
        size -= spaced.size - element.size;
    // slangc does not round up the start of an unsized array.
    return (IrExtent){checked_size(layouts, size),
                      count < 0 ? element.alignment : spaced.alignment};
}

// As in slangc, a matrix that SPIR-V lacks is an array of its rows, whatever order is asked for.
static bool is_always_row_major(const Pool *pool, Id type)
{
    type = ir_innermost_element(pool, type);
    return ir_kind(pool, type) == TYPE_MATRIX &&
           (!ir_kind_is_float(ir_scalar_kind(pool, type)) ||
            ir_integer_argument(pool, type, 1) == 1 || ir_integer_argument(pool, type, 2) == 1);
}

// A buffer or an unsized array is a pointer and a count. To `sizeof`, as in slangc, each is the two
// words of a descriptor's handle.
static IrExtent handle_extent(const Pool *pool, Id type, IrRule rule)
{
    if (!is_host_rule(rule))
        return (IrExtent){8, 4};
    NodeKind kind = ir_kind(pool, type);
    bool is_pair = kind == TYPE_BUFFER || kind == TYPE_ARRAY ||
                   (kind == TYPE_TEXTURE && rule == RULE_CPU && ir_texture(pool, type).is_combined);
    return (IrExtent){is_pair ? 16 : 8, 8};
}

static IrExtent matrix_line(const Pool *pool, Id matrix, IrPacking packing)
{
    int64_t length = ir_integer_argument(pool, matrix, packing.is_row_major ? 2 : 1);
    return vector_extent(ir_scalar_kind(pool, matrix), (uint32_t)length, packing.rule);
}

IrExtent ir_extent(IrLayouts *layouts, Id type, IrPacking packing)
{
    Pool *pool = layouts->pool;
    NodeKind kind = ir_kind(pool, type);
    if (layouts->host_rule && (ir_kind_is_opaque(kind) || kind == TYPE_STRING ||
                               (kind == TYPE_ARRAY && ir_element_count(pool, type) < 0)))
        return handle_extent(pool, type, packing.rule);
    switch (kind) {
    case TYPE_VECTOR: {
        Id element = ir_scalar_of(pool, type); // which may be a vector too
        int64_t width = ir_kind(pool, element) == TYPE_VECTOR ? ir_element_count(pool, element) : 1;
        return vector_extent(ir_scalar_kind(pool, element),
                             (uint32_t)(width * ir_element_count(pool, type)), packing.rule);
    }
    case TYPE_MATRIX:
        return array_extent(layouts, matrix_line(pool, type, packing),
                            ir_integer_argument(pool, type, packing.is_row_major ? 1 : 2),
                            packing.rule);
    case TYPE_ARRAY:
        return array_extent(layouts, ir_extent(layouts, ir_element_type(pool, type, 0), packing),
                            ir_element_count(pool, type), packing.rule);
    case TYPE_RECORD:
        return ir_record_layout(layouts, type, packing.rule).extent;
    case TYPE_ATOMIC:
        return ir_extent(layouts, ir_operand(pool, type, 1), packing);
    default:
        if (!ir_kind_is_scalar(kind) && kind != TYPE_POINTER)
            return (IrExtent){0, 1};
        return vector_extent(kind, 1, packing.rule);
    }
}

uint32_t ir_stride(IrLayouts *layouts, Id element, IrPacking packing)
{
    return as_element(layouts, ir_extent(layouts, element, packing), packing.rule).size;
}

uint32_t ir_matrix_stride(IrLayouts *layouts, Id matrix, IrPacking packing)
{
    return as_element(layouts, matrix_line(layouts->pool, matrix, packing), packing.rule).size;
}

IrPacking ir_field_packing(const IrLayouts *layouts, const IrField *field, IrRule rule)
{
    if (!layouts->host_rule && is_always_row_major(layouts->pool, field->type))
        return (IrPacking){rule, true};
    if (field->modifiers & MODIFIERS_OF_ORDER)
        return (IrPacking){rule, field->modifiers & MODIFIER_ROW_MAJOR};
    return (IrPacking){rule, layouts->is_row_major};
}

// From `packoffset(c2.y)`.
static int64_t packed_offset(Pool *pool, const IrField *field, int64_t otherwise)
{
    static const char components[] = "xyzw";
    Id stated = ir_find_attribute(pool, field->attributes, WORD_packoffset);
    if (!stated)
        return otherwise;
    const char *name = ir_chars(pool, ir_attribute_string(pool, stated, 0));
    const char *component = ir_chars(pool, ir_attribute_string(pool, stated, 1));
    char *end = NULL;
    unsigned long index = name[0] == 'c' ? strtoul(name + 1, &end, 10) : 0;
    const char *lane = strchr(components, component[0] ? component[0] : 'x');
    if (!end || *end || index > UINT16_MAX || !lane)
        ir_fatal(pool, (Location){0}, E_BAD_DECLARATION,
                 "the 'packoffset' of '%s' must be like 'c2' or 'c2.y'",
                 ir_chars(pool, field->name));
    return (int64_t)index * REGISTER_SIZE + (lane - components) * 4;
}

static uint64_t place_field(Pool *pool, const IrField *field, IrExtent extent, uint64_t end,
                            IrRule rule)
{
    uint64_t offset = align_up(end, extent.alignment);
    if (is_host_rule(rule))
        return offset;
    if (rule == RULE_DIRECT3D && offset % REGISTER_SIZE + extent.size > REGISTER_SIZE)
        offset = align_up(offset, REGISTER_SIZE);
    Id stated = ir_find_attribute(pool, field->attributes, WORD_vk_offset);
    return (uint64_t)ir_attribute_integer(pool, stated, 0,
                                          packed_offset(pool, field, (int64_t)offset));
}

IrRecordLayout ir_record_layout(IrLayouts *layouts, Id record, IrRule rule)
{
    Pool *pool = layouts->pool;
    uint32_t known = map_get(&layouts->known, map_pair(record, rule));
    if (known)
        return layouts->records.items[known - 1];
    uint32_t count = (uint32_t)ir_element_count(pool, record);
    uint32_t *offsets = ARENA_ARRAY(&pool->arena, uint32_t, count);
    uint32_t *positions = ARENA_ARRAY(&pool->arena, uint32_t, count + 1);
    IrExtent whole = {0, aligns_to_registers(rule) ? REGISTER_SIZE : 1};
    uint32_t end = 0; // of the last field, which a stated offset may have moved back
    for (uint32_t i = 0; i < count; i++) {
        const IrField *field = ir_record_field(pool, record, i);
        offsets[i] = whole.size;
        positions[i + 1] = positions[i] + ir_has_data(layouts, field->type);
        if (positions[i + 1] == positions[i])
            continue;
        IrExtent extent = ir_extent(layouts, field->type, ir_field_packing(layouts, field, rule));
        offsets[i] = checked_size(layouts, place_field(pool, field, extent, end, rule));
        end = checked_size(layouts, (uint64_t)offsets[i] + extent.size);
        if (end > whole.size)
            whole.size = end;
        if (extent.alignment > whole.alignment)
            whole.alignment = extent.alignment;
    }
    if (rule != RULE_SCALAR && rule != RULE_DIRECT3D)
        whole.size = checked_size(layouts, align_up(whole.size, whole.alignment));
    VEC_PUSH(&pool->arena, &layouts->records, {whole, offsets, positions});
    map_put(&pool->arena, &layouts->known, map_pair(record, rule), layouts->records.count);
    return VEC_LAST(&layouts->records);
}

IrPacking ir_buffer_packing(const IrLayouts *layouts, Id buffer, bool is_push_constant)
{
    const Pool *pool = layouts->pool;
    NodeKind kind = ir_kind(pool, buffer);
    uint32_t position = kind == TYPE_POINTER ? 3 : 1;
    int64_t stated = position < ir_arguments(pool, buffer).count
                         ? ir_integer_argument(pool, buffer, position)
                         : RULE_DEFAULT;
    IrRule rule = layouts->host_rule ? layouts->host_rule : (IrRule)(stated & RULE_MASK);
    if (!rule && kind == TYPE_POINTER)
        rule = layouts->storage_buffer_rule == RULE_C ? RULE_C : RULE_SCALAR;
    else if (!rule)
        rule = ir_is_storage_buffer(pool, buffer) ||
                       (is_push_constant && layouts->constant_buffer_rule != RULE_DIRECT3D)
                   ? layouts->storage_buffer_rule
                   : layouts->constant_buffer_rule;
    return (IrPacking){
        rule, stated & RULE_ROW_MAJOR ||
                  (!layouts->host_rule && is_always_row_major(pool, ir_pointee(pool, buffer))) ||
                  (layouts->is_row_major && !(stated & RULE_COLUMN_MAJOR))};
}

bool ir_has_data(IrLayouts *layouts, Id type)
{
    Pool *pool = layouts->pool;
    for (; ir_kind(pool, type) == TYPE_ARRAY; type = ir_element_type(pool, type, 0)) {
        if (!ir_element_count(pool, type))
            return false;
        if (layouts->host_rule && ir_element_count(pool, type) < 0)
            return true;
    }
    if (ir_kind(pool, type) != TYPE_RECORD)
        return ir_extent(layouts, type, (IrPacking){RULE_SCALAR, true}).size;
    if (map_get(&layouts->empty_records, type))
        return false;
    IR_FOR_EACH (field, ir_items(pool, ir_record(pool, type)->fields)) {
        if (ir_has_data(layouts, ir_field(pool, field)->type))
            return true;
    }
    // A record that is still being made has no fields yet.
    if (ir_record(pool, type)->fields)
        map_put(&pool->arena, &layouts->empty_records, type, 1);
    return false;
}
