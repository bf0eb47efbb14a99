// The operations of the builtin library that depend on how types lie in memory.
#pragma once

#include "finallink/finallink.h"
#include "ir/builder.h"

typedef struct Link Link;

typedef struct LinkLibrary {
    Map buffer_views; // a variable and a buffer type, to its alias of that type
    Map byte_bool_records;
    bool has_late_ops;
} LinkLibrary;

// --- bytes.c. Values lie in the natural layout: each scalar is aligned to its own size.

// The bytes of a value as another type. Bytes that the value lacks are zero.
Value link_reinterpret(Link *link, IrBuilder *builder, Id type, Value value);
// The same, but it reports a difference in size, and matrices always lie row after row.
Value link_bit_cast(Link *link, IrBuilder *builder, Id type, Value value);

// The buffer holds words, and the offset counts bytes.
typedef struct BytePlace {
    Value buffer, offset;
    uint32_t alignment; // of the offset, as the code promises it; or 0
} BytePlace;

Value link_load_bytes(Link *link, IrBuilder *builder, Id type, BytePlace place);
void link_store_bytes(Link *link, IrBuilder *builder, Value value, BytePlace place);

// --- operations.c

static inline bool link_is_library_op(IrOp op)
{
    return op == IR_BIT_CAST || op == IR_BUFFER_LENGTH ||
           (op >= IR_REINTERPRET && op <= IR_STRING_HASH);
}

// Emits such an instruction, or what it comes to. The type is concrete.
Value link_emit_library_op(Link *link, IrBuilder *builder, IrOp op, Id type, Ids operands);
// Settles those that had to wait until parameters were bound.
void link_finish_library_ops(Link *link, Id function);

// --- sizes.c

// Where a node has a layout or a texture's shape among its operands, its concrete form has an
// IrRule or an IrShape.
void link_replace_layout_type(Link *link, const Node *node, Id *operands);
// The value of `size_of` or `align_of`, given concrete operands.
uint32_t link_measure(Link *link, IrOp op, Ids operands);
Id link_transposed_type(Pool *pool, Id matrix);
// Whether a linked type is an `Optional`.
bool link_is_optional(const Pool *pool, Id type);
