// Builds references and fields, and reads attributes.
#include "ir/decl.h"

#include "ir/constants.h"

Id ir_make_field(Pool *pool, IrField field)
{
    return ir_intern(pool, NODE_FIELD, field.modifiers,
                     IDS(field.name, field.type, field.initial, field.attributes));
}

Id ir_find_attribute(const Pool *pool, Id attributes, Word name)
{
    IR_FOR_EACH (attribute, ir_items(pool, attributes)) {
        if (ir_operand(pool, attribute, 0) == ir_name(pool, name))
            return attribute;
    }
    return 0;
}

static Id argument_of(const Pool *pool, Id attribute, uint32_t index)
{
    return index + 1 < ir_items(pool, attribute).count ? ir_operand(pool, attribute, index + 1) : 0;
}

int64_t ir_attribute_integer(const Pool *pool, Id attribute, uint32_t index, int64_t otherwise)
{
    Id argument = argument_of(pool, attribute, index);
    return ir_kind(pool, argument) == NODE_INTEGER ? ir_integer_value(pool, argument) : otherwise;
}

Id ir_attribute_string(const Pool *pool, Id attribute, uint32_t index)
{
    Id argument = argument_of(pool, attribute, index);
    if (ir_kind(pool, argument) == NODE_TEXT)
        return ir_operand(pool, argument, 1);
    return ir_kind(pool, argument) == NODE_STRING ? argument : 0;
}

NodeKind ir_reference_kind(const Decl *decl)
{
    switch (decl->kind) {
    case DECL_STRUCT:
        return decl->intrinsic ? decl->intrinsic : TYPE_STRUCT;
    case DECL_ENUM:
        return TYPE_ENUM;
    case DECL_INTERFACE:
        return TYPE_INTERFACE;
    case DECL_ASSOCIATED_TYPE:
        return TYPE_ASSOCIATED;
    default:
        return NODE_REFERENCE;
    }
}

Id ir_reference(Pool *pool, Id decl, Ids arguments)
{
    return ir_intern_after(pool, ir_reference_kind(ir_decl(pool, decl)), 0, decl, arguments);
}
