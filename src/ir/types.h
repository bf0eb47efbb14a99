// Builds types and takes them apart.
#pragma once

#include "ir/decl.h"

enum { IR_UNSIZED = -1 };
// `AddressSpace.GroupShared` in the builtin library.
enum { IR_GROUP_SHARED_SPACE = 1 };

// A struct after linking: no generics, no methods, only data.
typedef struct IrRecord {
    uint8_t kind, flags;
    uint16_t aux;
    uint32_t count;
    Id source; // the type that it stands for
    Id name;
    Id fields;      // NODE_FIELDs
    Id target_text; // a list of the operands that name it in the target: see target_text.h
} IrRecord;

// The values below are the generic arguments that stdlib gives the opaque types.
typedef enum IrAccess { ACCESS_READ, ACCESS_READ_WRITE, ACCESS_ORDERED, ACCESS_WRITE } IrAccess;

typedef enum IrShape {
    SHAPE_1D,
    SHAPE_2D,
    SHAPE_3D,
    SHAPE_CUBE,
    SHAPE_BUFFER = 5,
    SHAPE_SUBPASS
} IrShape;

typedef enum IrHandleKind {
    HANDLE_ACCELERATION_STRUCTURE,
    HANDLE_RAY_QUERY,
    HANDLE_HIT_OBJECT
} IrHandleKind;

typedef struct IrTexture {
    Id element;
    IrShape shape;
    bool is_array, is_multisampled;
    IrAccess access;
    bool is_shadow, is_combined;
    uint32_t format; // a SPIR-V image format, or 0
} IrTexture;

static inline bool ir_kind_is_type(NodeKind kind)
{
    return kind >= TYPE_ERROR;
}

static inline bool ir_kind_is_declared_type(NodeKind kind)
{
    return kind >= TYPE_STRUCT;
}

static inline bool ir_kind_is_interface(NodeKind kind)
{
    return kind == TYPE_INTERFACE || kind == TYPE_CONJUNCTION;
}

static inline bool ir_kind_is_scalar(NodeKind kind)
{
    return kind >= TYPE_BOOL && kind <= TYPE_DOUBLE;
}

static inline bool ir_kind_is_integer(NodeKind kind)
{
    return kind >= TYPE_INT8 && kind <= TYPE_UINTPTR;
}

static inline bool ir_kind_is_signed(NodeKind kind)
{
    return kind >= TYPE_INT8 && kind <= TYPE_INTPTR;
}

static inline bool ir_kind_is_float(NodeKind kind)
{
    return kind >= TYPE_HALF && kind <= TYPE_DOUBLE;
}

static inline bool ir_kind_is_opaque(NodeKind kind)
{
    return kind >= TYPE_CONSTANT_BUFFER;
}

// Which operand of such a type is its layout, or 0.
static inline uint32_t ir_layout_operand(NodeKind kind)
{
    return kind == TYPE_POINTER ? 4 : (kind == TYPE_BUFFER || kind == TYPE_CONSTANT_BUFFER ? 2 : 0);
}

static inline bool ir_kind_is_shaped(NodeKind kind)
{
    return kind == TYPE_VECTOR || kind == TYPE_MATRIX;
}

// A type without generic arguments: a scalar, void or the string type.
static inline Id ir_basic_type(const Pool *pool, NodeKind kind)
{
    return pool->known->types[kind];
}

static inline const IrRecord *ir_record(const Pool *pool, Id type)
{
    IR_EXPECT(ir_kind(pool, type) == TYPE_RECORD);
    return (const IrRecord *)ir_node(pool, type);
}

// A bool counts as 32 bits, which is what it takes in memory.
unsigned ir_scalar_bits(NodeKind kind);

Id ir_magic_type(Pool *pool, NodeKind kind, Ids arguments);
Id ir_vector_type(Pool *pool, Id element, uint32_t count);
Id ir_array_type(Pool *pool, Id element, int64_t count);
Id ir_make_address_type(Pool *pool, Id stored);

static inline Id ir_address_type(Pool *pool, Id stored)
{
    uint32_t slot = stored % COUNT_OF(pool->recent_addresses);
    return pool->recent_addresses[slot].stored == ~stored ? pool->recent_addresses[slot].address
                                                          : ir_make_address_type(pool, stored);
}

// What an address, a pointer or a buffer holds.
static inline Id ir_pointee(const Pool *pool, Id type)
{
    return ir_operand(pool, type, ir_kind(pool, type) == TYPE_ADDRESS ? 0 : 1);
}

// The record is usable as a pointee at once, and in other ways once it has its fields.
Id ir_new_record(Pool *pool, Id source, Id name);
void ir_set_record_fields(Pool *pool, Id record, Ids fields);
// Structs that each hold two of the last are short to write, and many passes visit every field.
// The total has those of inner structs, for an array only once.
void ir_check_field_total(Pool *pool, Location location, uint32_t total);

static inline const IrField *ir_record_field(const Pool *pool, Id record, uint32_t index)
{
    return ir_field(pool, ir_operand(pool, ir_record(pool, record)->fields, index));
}

// The element of a vector or a matrix; any other type itself.
static inline Id ir_scalar_of(const Pool *pool, Id type)
{
    return ir_kind_is_shaped(ir_kind(pool, type)) ? ir_operand(pool, type, 1) : type;
}

static inline NodeKind ir_scalar_kind(const Pool *pool, Id type)
{
    return ir_kind(pool, ir_scalar_of(pool, type));
}

// The same shape with another scalar.
Id ir_with_scalar(Pool *pool, Id type, Id scalar);

// Sign-extended if the type is signed.
static inline int64_t ir_integer_value(const Pool *pool, Id constant)
{
    IR_EXPECT(ir_kind(pool, constant) == NODE_INTEGER || ir_kind(pool, constant) == NODE_FLOAT);
    const Id *operands = ir_node(pool, constant)->operands;
    return (int64_t)((uint64_t)operands[2] << 32 | operands[1]);
}

// The value of an integer generic argument.
static inline int64_t ir_integer_argument(const Pool *pool, Id type, uint32_t index)
{
    Id argument = ir_operand(pool, type, index + 1);
    return ir_kind(pool, argument) == NODE_INTEGER ? ir_integer_value(pool, argument) : -1;
}

// Of a vector, a matrix (its rows), an array or a record. Negative if unsized or not yet known.
static inline int64_t ir_element_count(const Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    if (kind >= TYPE_VECTOR && kind <= TYPE_ARRAY)
        return ir_integer_argument(pool, type, 1);
    return kind == TYPE_RECORD ? (int64_t)ir_items(pool, ir_record(pool, type)->fields).count : -1;
}

// The index matters only for a record.
Id ir_element_type(Pool *pool, Id type, uint32_t index);
// What is left under all array dimensions.
static inline Id ir_innermost_element(const Pool *pool, Id type)
{
    while (ir_kind(pool, type) == TYPE_ARRAY)
        type = ir_operand(pool, type, 1);
    return type;
}

IrTexture ir_texture(const Pool *pool, Id type);
