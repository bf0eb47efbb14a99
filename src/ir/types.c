// Builds types and takes them apart.
#include "ir/types.h"

#include "ir/constants.h"
#include "ir/resource_names.h"

unsigned ir_scalar_bits(NodeKind kind)
{
    switch (kind) {
    case TYPE_INT8:
    case TYPE_UINT8:
        return 8;
    case TYPE_INT16:
    case TYPE_UINT16:
    case TYPE_HALF:
        return 16;
    case TYPE_BOOL:
    case TYPE_INT32:
    case TYPE_UINT32:
    case TYPE_FLOAT:
        return 32;
    default:
        return 64;
    }
}

Id ir_magic_type(Pool *pool, NodeKind kind, Ids arguments)
{
    return ir_intern_after(pool, kind, 0, pool->known->decls[kind], arguments);
}

Id ir_vector_type(Pool *pool, Id element, uint32_t count)
{
    Id decl = pool->known->decls[TYPE_VECTOR];
    return ir_intern(pool, TYPE_VECTOR, 0, IDS(decl, element, ir_int(pool, count)));
}

Id ir_array_type(Pool *pool, Id element, int64_t count)
{
    return ir_magic_type(pool, TYPE_ARRAY, IDS(element, ir_int(pool, count)));
}

Id ir_make_address_type(Pool *pool, Id stored)
{
    Id address = ir_intern(pool, TYPE_ADDRESS, 0, IDS(stored));
    uint32_t slot = stored % COUNT_OF(pool->recent_addresses);
    pool->recent_addresses[slot].stored = ~stored;
    return pool->recent_addresses[slot].address = address;
}

Id ir_new_record(Pool *pool, Id source, Id name)
{
    Id type = ir_allocate(pool, TYPE_RECORD, sizeof(IrRecord));
    IrRecord *record = (IrRecord *)ir_record(pool, type);
    record->source = source;
    record->name = name;
    return type;
}

void ir_set_record_fields(Pool *pool, Id type, Ids fields)
{
    IrRecord *record = (IrRecord *)ir_record(pool, type);
    record->fields = ir_list(pool, fields);
    IR_FOR_EACH (field, fields)
        record->flags |= ir_node(pool, ir_field(pool, field)->type)->flags;
}

void ir_check_field_total(Pool *pool, Location location, uint32_t total)
{
    enum { MAX_FIELD_TOTAL = 1 << 18 };
    if (total > MAX_FIELD_TOTAL)
        ir_fatal(pool, location, E_LIMIT,
                 "a struct has more than %d fields, with those of the structs in it",
                 MAX_FIELD_TOTAL);
}

Id ir_with_scalar(Pool *pool, Id type, Id scalar)
{
    const Node *node = ir_node(pool, type);
    if (!ir_kind_is_shaped(node->kind))
        return scalar;
    if (node->operands[1] == scalar)
        return type;
    Id operands[] = {node->operands[0], scalar, node->operands[2], node->operands[node->count - 1]};
    return ir_intern(pool, node->kind, 0, (Ids){operands, node->count});
}

Id ir_element_type(Pool *pool, Id type, uint32_t index)
{
    const Node *node = ir_node(pool, type);
    IR_EXPECT(node->kind == TYPE_RECORD || (node->kind >= TYPE_VECTOR && node->kind <= TYPE_ARRAY));
    if (node->kind == TYPE_RECORD)
        return ir_record_field(pool, type, index)->type;
    if (node->kind == TYPE_MATRIX)
        return ir_magic_type(pool, TYPE_VECTOR, IDS(node->operands[1], node->operands[3]));
    return node->operands[1];
}

IrTexture ir_texture(const Pool *pool, Id type)
{
    return (IrTexture){.element = ir_operand(pool, type, 1),
                       .shape = (IrShape)ir_shape_of(pool, ir_operand(pool, type, 2)),
                       .is_array = ir_integer_argument(pool, type, 2),
                       .is_multisampled = ir_integer_argument(pool, type, 3),
                       .access = (IrAccess)ir_integer_argument(pool, type, 5),
                       .is_shadow = ir_integer_argument(pool, type, 6),
                       .is_combined = ir_integer_argument(pool, type, 7),
                       .format = (uint32_t)ir_integer_argument(pool, type, 8)};
}
