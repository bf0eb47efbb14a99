// Sizes and offsets of linked types in memory. Opaque values take no space, but
// under the rules of CUDA and the CPU.
#pragma once

#include "ir/types.h"

// stdlib's layout types give these numbers to the buffer types.
typedef enum IrRule {
    RULE_DEFAULT, // in a buffer type: what the options say for that kind of buffer
    RULE_STD140,
    RULE_STD430,
    RULE_SCALAR,
    RULE_C,        // scalar, with structs padded at the end
    RULE_DIRECT3D, // of constant buffers
    // In these two, a resource is data: a handle, or a pointer and a count.
    RULE_CPU,
    RULE_CUDA, // vectors of 2 and 4 are aligned to their size, up to 16 bytes
} IrRule;

// The rule in a buffer type may carry the order of its matrices.
enum { RULE_MASK = 15, RULE_ROW_MAJOR = 16, RULE_COLUMN_MAJOR = 32 };

// Whether the type is bound as a storage buffer: a structured one, or a block such as a `tbuffer`.
// Its third argument is then an IrAccess.
static inline bool ir_is_storage_buffer(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_BUFFER ||
           (ir_kind(pool, type) == TYPE_CONSTANT_BUFFER && ir_arguments(pool, type).count > 2);
}

typedef struct IrPacking {
    IrRule rule;
    bool is_row_major; // as the source means it; SPIR-V's words are the other way round
} IrPacking;

typedef struct IrExtent {
    uint32_t size, alignment;
} IrExtent;

typedef struct IrRecordLayout {
    IrExtent extent;
    const uint32_t *offsets;
    const uint32_t *positions; // of each field, among those that hold data
} IrRecordLayout;

typedef struct IrLayouts {
    Pool *pool;
    bool is_row_major; // of matrices that do not say
    IrRule constant_buffer_rule, storage_buffer_rule;
    IrRule host_rule;     // RULE_CPU or RULE_CUDA, which then holds for all memory; else 0
    bool has_type_params; // see ir_is_type_param
    Map known;            // record and rule, to 1 + an index into `records`
    VEC(IrRecordLayout) records;
    Map empty_records; // those known to hold no data
} IrLayouts;

IrExtent ir_extent(IrLayouts *layouts, Id type, IrPacking packing);
// Between the elements of an array or a buffer of that type.
uint32_t ir_stride(IrLayouts *layouts, Id element, IrPacking packing);
// Between the rows of a row-major matrix, or the columns of a column-major one.
uint32_t ir_matrix_stride(IrLayouts *layouts, Id matrix, IrPacking packing);
IrRecordLayout ir_record_layout(IrLayouts *layouts, Id record, IrRule rule);
IrPacking ir_field_packing(const IrLayouts *layouts, const IrField *field, IrRule rule);
// Of what a buffer, a constant buffer or a pointer holds. A push constant is laid out like storage,
// except by Direct3D's rule.
IrPacking ir_buffer_packing(const IrLayouts *layouts, Id buffer, bool is_push_constant);
// Whether the type has any part that is not opaque or empty.
bool ir_has_data(IrLayouts *layouts, Id type);
