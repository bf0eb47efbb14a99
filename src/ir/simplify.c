// The identities that the builder applies to each pure instruction.
#include "ir/builder.h"

// Above this, rebuilding an aggregate costs more than inserting into it.
enum { MAX_REBUILT_ELEMENTS = 16, MAX_SKIPPED_INSERTS = 64 };

static Ids operands_of(const IrBuilder *builder, Value value)
{
    return ir_operands(&builder->body, ir_index(value));
}

static Value simplify_extract(IrBuilder *builder, Id type, Value aggregate, Value index)
{
    Pool *pool = builder->pool;
    if (!ir_is_integer(pool, index))
        return 0;
    uint64_t position = (uint64_t)ir_integer_value(pool, index);
    Value inner = aggregate;
    for (int i = 0; i < MAX_SKIPPED_INSERTS && ir_op_of(&builder->body, inner) == IR_INSERT; i++) {
        Ids insert = operands_of(builder, inner);
        if (!ir_is_integer(pool, insert.items[1]))
            return 0;
        if ((uint64_t)ir_integer_value(pool, insert.items[1]) == position)
            return insert.items[2];
        inner = insert.items[0];
    }
    IrOp op = ir_op_of(&builder->body, inner);
    Ids parts = op == IR_NOP ? (Ids){0} : operands_of(builder, inner);
    if (op == IR_CONSTRUCT && position < parts.count)
        return parts.items[position];
    if (op == IR_SPLAT)
        return ir_emit(builder, IR_SPLAT, type, parts);
    if (op == IR_SWIZZLE && position + 1 < parts.count)
        return IR_EMIT(builder, IR_EXTRACT, type, parts.items[0], parts.items[position + 1]);
    return inner != aggregate && op != IR_INSERT ? IR_EMIT(builder, IR_EXTRACT, type, inner, index)
                                                 : 0;
}

static Value simplify_insert(IrBuilder *builder, Id type, Ids operands)
{
    Pool *pool = builder->pool;
    Value aggregate = operands.items[0];
    int64_t count = ir_element_count(pool, type);
    bool has_parts = ir_is_local(aggregate) ? ir_op_of(&builder->body, aggregate) == IR_CONSTRUCT
                                            : ir_is_literal(pool, aggregate);
    if (!has_parts || count < 1 || count > MAX_REBUILT_ELEMENTS ||
        !ir_is_integer(pool, operands.items[1]))
        return 0;
    Value elements[MAX_REBUILT_ELEMENTS];
    for (uint32_t i = 0; i < count; i++)
        elements[i] = i == ir_integer_value(pool, operands.items[1])
                          ? operands.items[2]
                          : ir_emit_element(builder, aggregate, i);
    return ir_emit(builder, IR_CONSTRUCT, type, (Ids){elements, (uint32_t)count});
}

// An aggregate built from all the elements of another, in order, is that other.
static Value simplify_construct(IrBuilder *builder, Id type, Ids elements)
{
    Value whole = 0;
    for (uint32_t i = 0; i < elements.count; i++) {
        if (ir_op_of(&builder->body, elements.items[i]) != IR_EXTRACT)
            return 0;
        Ids extract = operands_of(builder, elements.items[i]);
        if ((whole && extract.items[0] != whole) || extract.items[1] != ir_int(builder->pool, i))
            return 0;
        whole = extract.items[0];
    }
    return ir_value_type(builder, whole) == type ? whole : 0;
}

static Value simplify_swizzle(IrBuilder *builder, Id type, Ids operands)
{
    for (uint32_t i = 1; i < operands.count; i++) {
        if (operands.items[i] != ir_int(builder->pool, i - 1))
            return 0;
    }
    return ir_value_type(builder, operands.items[0]) == type ? operands.items[0] : 0;
}

// `value op constant`, for integers and bools.
static Value simplify_with_integer(IrBuilder *builder, IrOp op, Value value, Id constant)
{
    Pool *pool = builder->pool;
    int64_t number = ir_integer_value(pool, constant);
    bool is_true = number && ir_kind(pool, ir_operand(pool, constant, 0)) == TYPE_BOOL;
    switch (op) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_XOR:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return number == 0 ? value : 0;
    case IR_OR:
        return number == 0 ? value : (is_true ? constant : 0);
    case IR_AND:
        return number == 0 ? constant : (is_true ? value : 0);
    case IR_MULTIPLY:
        return number == 0 ? constant : (number == 1 ? value : 0);
    case IR_DIVIDE:
        return number == 1 ? value : 0;
    default:
        return 0;
    }
}

static Value simplify_binary(IrBuilder *builder, IrOp op, Value left, Value right)
{
    bool commutes = op == IR_ADD || op == IR_MULTIPLY || (op >= IR_AND && op <= IR_XOR);
    if (ir_is_integer(builder->pool, right))
        return simplify_with_integer(builder, op, left, right);
    if (commutes && ir_is_integer(builder->pool, left))
        return simplify_with_integer(builder, op, right, left);
    return 0;
}

Value ir_simplify(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    Value any_local = 0;
    IR_FOR_EACH (operand, operands)
        any_local |= operand & IR_LOCAL;
    Id folded = any_local ? 0 : ir_fold(builder->pool, op, type, operands);
    if (folded)
        return folded;
    Value first = operands.items[0];
    switch (op) {
    case IR_CONVERT:
    case IR_BIT_CAST:
    case IR_SPLAT:
        return ir_value_type(builder, first) == type ? first : 0;
    case IR_EXTRACT:
        return simplify_extract(builder, type, first, operands.items[1]);
    case IR_INSERT:
        return simplify_insert(builder, type, operands);
    case IR_CONSTRUCT:
        return simplify_construct(builder, type, operands);
    case IR_SWIZZLE:
        return simplify_swizzle(builder, type, operands);
    case IR_SELECT:
        if (ir_is_integer(builder->pool, first))
            return operands.items[ir_integer_value(builder->pool, first) ? 1 : 2];
        return operands.items[1] == operands.items[2] ? operands.items[1] : 0;
    case IR_NOT:
    case IR_NEGATE:
        return ir_op_of(&builder->body, first) == op ? operands_of(builder, first).items[0] : 0;
    case IR_ADDRESS_OF:
        return ir_op_of(&builder->body, first) == IR_DEREFERENCE
                   ? IR_EMIT(builder, IR_BIT_CAST, type, operands_of(builder, first).items[0])
                   : 0;
    default:
        return operands.count == 2 ? simplify_binary(builder, op, first, operands.items[1]) : 0;
    }
}
