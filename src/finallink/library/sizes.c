// Layout and shape types as numbers, and what `sizeof` and `alignof` come to.
#include "finallink/link.h"

#include "ir/resource_names.h"

static uint32_t rule_of(Link *link, Id layout)
{
    Pool *pool = link->pool;
    if (ir_kind(pool, layout) != TYPE_STRUCT || ir_decl_of(pool, layout)->module != MODULE_BUILTIN)
        return RULE_DEFAULT;
    Id stated = symbols_attribute(link->symbols, ir_operand(pool, layout, 0), WORD___layout_rule);
    uint32_t rule = (uint32_t)ir_attribute_integer(pool, stated, 0, RULE_DEFAULT);
    IR_FOR_EACH (inner, ir_arguments(pool, layout))
        rule |= rule_of(link, inner);
    return rule;
}

void link_replace_layout_type(Link *link, const Node *node, Id *operands)
{
    if (node->kind == TYPE_TEXTURE) {
        operands[2] = ir_int(link->pool, ir_shape_of(link->pool, operands[2]));
        return;
    }
    bool is_size =
        node->kind == NODE_EXPRESSION && (node->aux == IR_SIZE_OF || node->aux == IR_ALIGN_OF);
    uint32_t at = is_size ? 2 : ir_layout_operand(node->kind);
    if (!at || at >= node->count || ir_kind(link->pool, operands[at]) == NODE_INTEGER)
        return;
    operands[at] = ir_int(link->pool, rule_of(link, operands[at]));
}

Id link_transposed_type(Pool *pool, Id matrix)
{
    return ir_magic_type(
        pool, TYPE_MATRIX,
        IDS(ir_operand(pool, matrix, 1), ir_operand(pool, matrix, 3), ir_operand(pool, matrix, 2)));
}

bool link_is_optional(const Pool *pool, Id type)
{
    Id source = ir_kind(pool, type) == TYPE_RECORD ? ir_record(pool, type)->source : 0;
    return ir_builtin_struct_name(pool, source) == WORD_Optional;
}

// To `sizeof`, a bool is one byte under the rules that come from C.
static Id with_bools_as_bytes(Link *link, Id type)
{
    Pool *pool = link->pool;
    if (ir_scalar_kind(pool, type) == TYPE_BOOL)
        return ir_with_scalar(pool, type, ir_basic_type(pool, TYPE_UINT8));
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return ir_array_type(pool, with_bools_as_bytes(link, ir_element_type(pool, type, 0)),
                             ir_element_count(pool, type));
    if (ir_kind(pool, type) != TYPE_RECORD)
        return type;
    Id record = map_get(&link->library.byte_bool_records, type);
    if (record)
        return record;
    WordVec fields = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        IrField field = *ir_record_field(pool, type, i);
        field.type = with_bools_as_bytes(link, field.type);
        VEC_PUSH(&pool->arena, &fields, ir_make_field(pool, field));
    }
    // It also counts the flag of an `Optional` before the value.
    bool is_reversed = link_is_optional(pool, type) && fields.count == 2;
    record = ir_new_record(pool, 0, ir_record(pool, type)->name);
    ir_set_record_fields(pool, record,
                         is_reversed ? IDS(fields.items[1], fields.items[0]) : IDS_OF(fields));
    map_put(&pool->arena, &link->library.byte_bool_records, type, record);
    return record;
}

// Up to the end of the last scalar.
static uint32_t unpadded_size(IrLayouts *layouts, Id type, IrPacking packing)
{
    Pool *pool = layouts->pool;
    uint32_t size = ir_extent(layouts, type, packing).size;
    NodeKind kind = ir_kind(pool, type);
    if (size && kind == TYPE_MATRIX) {
        uint32_t stride = ir_matrix_stride(layouts, type, packing);
        uint32_t packed = ir_extent(layouts, type, (IrPacking){RULE_SCALAR, true}).size;
        return size - stride + packed / (size / stride);
    }
    if (size && kind == TYPE_ARRAY) {
        Id element = ir_element_type(pool, type, 0);
        return size - ir_stride(layouts, element, packing) +
               unpadded_size(layouts, element, packing);
    }
    if (!size || kind != TYPE_RECORD)
        return size;
    uint32_t last = (uint32_t)ir_element_count(pool, type) - 1;
    const IrField *field = ir_record_field(pool, type, last);
    return ir_record_layout(layouts, type, packing.rule).offsets[last] +
           unpadded_size(layouts, field->type, ir_field_packing(layouts, field, packing.rule));
}

uint32_t link_measure(Link *link, IrOp op, Ids operands)
{
    IrLayouts *layouts = &link->program->layouts;
    Id type = operands.items[0];
    IrRule rule = operands.count > 1
                      ? (IrRule)(ir_integer_value(link->pool, operands.items[1]) & RULE_MASK)
                      : RULE_SCALAR;
    if (rule == RULE_SCALAR || rule == RULE_C)
        type = with_bools_as_bytes(link, type);
    IrPacking packing = {rule ? rule : RULE_SCALAR, layouts->is_row_major};
    if (op == IR_ALIGN_OF)
        return ir_extent(layouts, type, packing).alignment;
    return rule == RULE_STD430 ? unpadded_size(layouts, type, packing)
                               : ir_extent(layouts, type, packing).size;
}
