// Prints the instructions that build aggregates and take them apart.
#include "emit/c/printer.h"

CValue c_construct(Printer *printer, Id type, CValues elements)
{
    Pool *pool = printer->pool;
    NodeKind kind = ir_kind(pool, type);
    if (!c_has_data(printer, type) || !elements.count)
        return c_constant(printer, ir_zero(pool, type));
    CValues stored = elements;
    if (kind == TYPE_RECORD) {
        CValue *fields = arena_take(&pool->scratch, elements.count * sizeof(CValue));
        stored = (CValues){fields, 0};
        for (uint32_t i = 0; i < elements.count; i++) {
            const IrField *field = ir_record_field(pool, type, i);
            if (c_has_data(printer, field->type))
                fields[stored.count++] = c_is_field_transposed(printer, field)
                                             ? c_transpose(printer, elements.items[i])
                                             : elements.items[i];
        }
    }
    const char *list = c_list(printer, stored);
    if (kind == TYPE_ARRAY || kind == TYPE_MATRIX)
        list = c_text(printer, "{%s}", list);
    return c_derived(c_postfix(printer, type, printer->is_cpp ? "%t{%s}" : "(%t){%s}", type, list),
                     elements);
}

static CValue pick_component(Printer *printer, CValue vector, CValue index)
{
    Pool *pool = printer->pool;
    Id scalar = ir_scalar_of(pool, vector.type);
    CHelper helper;
    if (c_begin_helper(printer, &helper, "component", 0, scalar, CVALUES(vector, index))) {
        for (uint32_t i = 1; i < ir_element_count(pool, vector.type); i++)
            c_line(printer, "if (b == %u) return %v;", i,
                   c_element(printer, helper.parameters[0], i));
        c_end_helper(printer, &helper, c_element(printer, helper.parameters[0], 0));
    }
    return c_call(printer, helper.name, scalar, CVALUES(vector, index));
}

static CValue extract(Printer *printer, CValue aggregate, CValue index)
{
    Pool *pool = printer->pool;
    NodeKind kind = ir_kind(pool, aggregate.type);
    bool is_known =
        ir_is_integer(pool, index.constant) && (uint64_t)ir_integer_value(pool, index.constant) <
                                                   (uint64_t)ir_element_count(pool, aggregate.type);
    if (kind == TYPE_VECTOR && !is_known)
        return pick_component(printer, aggregate, index);

    CValue member = c_member(printer, c_place_of(printer, aggregate), index);
    CValue element = c_load(printer, member);
    element.is_stable |= member.is_stable && !member.is_transposed;
    return element;
}

CValue c_element(Printer *printer, CValue aggregate, uint32_t index)
{
    return extract(printer, aggregate, c_integer(printer, TYPE_INT32, index));
}

static CValue insert(Printer *printer, CValue aggregate, CValue index, CValue element)
{
    CValue copy = c_copy(printer, aggregate);
    c_store(printer, c_member(printer, c_place_of(printer, copy), index), element);
    return copy;
}

static CValue swizzle(Printer *printer, Id type, CValues operands)
{
    CValue vector = c_stable(printer, operands.items[0]);
    CValue parts[4] = {0};
    for (uint32_t i = 1; i < operands.count; i++)
        parts[i - 1] = extract(printer, vector, operands.items[i]);
    return c_construct(printer, type, (CValues){parts, operands.count - 1});
}

CValue c_aggregate(Printer *printer, IrOp op, Id type, CValues operands)
{
    Pool *pool = printer->pool;
    const CValue *at = operands.items;
    switch (op) {
    case IR_CONSTRUCT:
        return c_construct(printer, type, operands);
    case IR_EXTRACT:
        return extract(printer, at[0], at[1]);
    case IR_INSERT:
        return insert(printer, at[0], at[1], at[2]);
    case IR_SWIZZLE:
        return swizzle(printer, type, operands);
    case IR_SPLAT:
        return c_apply(printer,
                       (COperation){c_text(printer, "splat_%s", c_type_label(printer, type)), "$0",
                                    .takes_halves = true},
                       type, operands);
    default: {
        bool is_address = ir_kind(pool, type) == TYPE_ADDRESS;
        COperation select = {"select", "$0 ? $1 : $2",
                             .is_whole = ir_kind(pool, at[0].type) == TYPE_BOOL};
        CValue chosen = c_apply(printer, select, type, operands);
        // NVRTC 13.0 can crash on a choice of structs inside an initializer list.
        if (printer->is_cuda && select.is_whole && ir_element_count(pool, type) > 0 && !is_address)
            return c_copy(printer, chosen);
        return is_address ? c_dereference(printer, ir_pointee(pool, type), chosen) : chosen;
    }
    }
}
