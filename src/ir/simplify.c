// The identities that the builder applies to each pure instruction other than arithmetic.
#include "ir/builder.h"

// Above this, rebuilding an aggregate costs more than inserting into it.
enum { MAX_REBUILT_ELEMENTS = 16, MAX_SKIPPED_INSERTS = 64, MAX_COMPONENTS = 4 };

static Ids operands_of(const IrBuilder *builder, Value value)
{
    return ir_operands(&builder->body, ir_index(value));
}

// A part of a struct or an array that cannot change is read by itself.
static __attribute__((noinline)) Value load_member(IrBuilder *builder, Id type, Value whole,
                                                   Value index)
{
    Pool *pool = builder->pool;
    Value address = operands_of(builder, whole).items[0];
    NodeKind kind = ir_kind(pool, ir_value_type(builder, whole));
    if ((kind != TYPE_RECORD && kind != TYPE_ARRAY) ||
        !ir_is_immutable(pool, &builder->body, address))
        return 0;
    return IR_EMIT(builder, IR_LOAD, type,
                   IR_EMIT(builder, IR_MEMBER, ir_address_type(pool, type), address, index));
}

static __attribute__((noinline)) Value extract_from_parts(IrBuilder *builder, Id type,
                                                          Value aggregate, Value index)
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
        return IR_EMIT(builder, IR_SPLAT, type, parts.items[0]);
    if (op == IR_SWIZZLE && position + 1 < parts.count)
        return IR_EMIT(builder, IR_EXTRACT, type, parts.items[0], parts.items[position + 1]);
    return inner != aggregate && op != IR_INSERT ? IR_EMIT(builder, IR_EXTRACT, type, inner, index)
                                                 : 0;
}

Value ir_simplify_extract(IrBuilder *builder, Id type, Value aggregate, Value index)
{
    IrOp op = ir_op_of(&builder->body, aggregate);
    if (op == IR_LOAD)
        return load_member(builder, type, aggregate, index);
    return op >= IR_CONSTRUCT && op <= IR_SPLAT
               ? extract_from_parts(builder, type, aggregate, index)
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

// The aggregate that a value was taken from, and its index there; or 0.
static Value source_of(const IrBuilder *builder, Value element, Value *index)
{
    if (ir_op_of(&builder->body, element) != IR_EXTRACT)
        return 0;
    *index = operands_of(builder, element).items[1];
    return ir_is_integer(builder->pool, *index) ? operands_of(builder, element).items[0] : 0;
}

// An aggregate built from the elements of one other is that other, or a swizzle of it.
static Value simplify_construct(IrBuilder *builder, Id type, Ids elements)
{
    Pool *pool = builder->pool;
    bool is_vector = ir_kind(pool, type) == TYPE_VECTOR && elements.count <= MAX_COMPONENTS;
    bool is_in_order = true;
    Value swizzle[1 + MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < elements.count; i++) {
        Value index = 0;
        Value whole = source_of(builder, elements.items[i], &index);
        if (!whole || (i && whole != swizzle[0]))
            return 0;
        swizzle[0] = whole;
        is_in_order &= ir_integer_value(pool, index) == i;
        if (is_vector)
            swizzle[i + 1] = ir_int(pool, ir_integer_value(pool, index));
    }
    Id source_type = ir_value_type(builder, swizzle[0]);
    if (is_in_order && source_type == type)
        return swizzle[0];
    return is_vector && elements.count > 1 && ir_kind(pool, source_type) == TYPE_VECTOR &&
                   ir_element_count(pool, source_type) > 1
               ? ir_emit(builder, IR_SWIZZLE, type, (Ids){swizzle, elements.count + 1})
               : 0;
}

static Value simplify_swizzle(IrBuilder *builder, Id type, Ids operands)
{
    Pool *pool = builder->pool;
    Value vector = operands.items[0];
    IrOp op = ir_op_of(&builder->body, vector);
    if (op == IR_SPLAT)
        return IR_EMIT(builder, IR_SPLAT, type, operands_of(builder, vector).items[0]);
    bool is_identity = ir_value_type(builder, vector) == type;
    bool merges = (op == IR_SWIZZLE || op == IR_CONSTRUCT) && operands.count <= 1 + MAX_COMPONENTS;
    Value picked[1 + MAX_COMPONENTS] = {merges ? operands_of(builder, vector).items[0] : 0};
    for (uint32_t i = 1; i < operands.count; i++) {
        int64_t position = ir_integer_value(pool, operands.items[i]);
        is_identity &= position == i - 1;
        position += op == IR_SWIZZLE;
        merges = merges && position < operands_of(builder, vector).count;
        if (merges)
            picked[i] = operands_of(builder, vector).items[position];
    }
    if (is_identity)
        return vector;
    if (!merges)
        return 0;
    return ir_emit(builder, op, type, ids_from((Ids){picked, operands.count}, op == IR_CONSTRUCT));
}

static Value simplify_select(IrBuilder *builder, Id type, Value condition, Value yes, Value no)
{
    Pool *pool = builder->pool;
    if (ir_is_integer(pool, condition))
        return ir_integer_value(pool, condition) ? yes : no;
    if (yes == no || (!ir_is_local(no) && ir_kind(pool, no) == NODE_UNDEFINED))
        return yes;
    if (!ir_is_local(yes) && ir_kind(pool, yes) == NODE_UNDEFINED)
        return no;
    if (ir_op_of(&builder->body, condition) == IR_NOT)
        return IR_EMIT(builder, IR_SELECT, type, operands_of(builder, condition).items[0], no, yes);
    if (ir_kind(pool, type) != TYPE_BOOL)
        return 0;
    if (yes == condition || yes == ir_bool(pool, true))
        return IR_EMIT(builder, IR_OR, type, condition, no);
    if (no == condition || no == ir_bool(pool, false))
        return IR_EMIT(builder, IR_AND, type, condition, yes);
    return 0;
}

static Value add_offsets(IrBuilder *builder, Id type, Value moved, Value count)
{
    Id number = ir_basic_type(builder->pool, TYPE_INT32);
    Value start = ir_operand_of(builder, moved, 0);
    Value before = IR_EMIT(builder, IR_CONVERT, number, ir_operand_of(builder, moved, 1));
    Value sum =
        IR_EMIT(builder, IR_ADD, number, before, IR_EMIT(builder, IR_CONVERT, number, count));
    return IR_EMIT(builder, IR_OFFSET, type, start, sum);
}

Value ir_simplify(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    uint32_t constant_count = 0;
    while (constant_count < operands.count && !ir_is_local(operands.items[constant_count]))
        constant_count++;
    Id folded = constant_count < operands.count ? 0 : ir_fold(builder->pool, op, type, operands);
    if (folded)
        return folded;
    Value first = operands.items[0];
    switch (op) {
    case IR_BIT_CAST:
        // A pointer into group memory must never be a number on the way.
        if (ir_op_of(&builder->body, first) == IR_ADDRESS_OF &&
            ir_kind(builder->pool, type) == TYPE_POINTER &&
            ir_has(builder->pool, type, NODE_HAS_OPAQUE) &&
            ir_pointee(builder->pool, type) ==
                ir_pointee(builder->pool, ir_value_type(builder, first)))
            return IR_EMIT(builder, IR_ADDRESS_OF, type, operands_of(builder, first).items[0]);
        // Until code is finished, a float that goes through its bits must still lose its
        // derivative.
        if (ir_op_of(&builder->body, first) == op &&
            ir_value_type(builder, operands_of(builder, first).items[0]) == type &&
            (builder->makes_selects || !ir_kind_is_float(ir_scalar_kind(builder->pool, type))))
            return operands_of(builder, first).items[0];
        return ir_value_type(builder, first) == type ? first : 0;
    case IR_SPLAT:
        return ir_value_type(builder, first) == type ? first : 0;
    case IR_EXTRACT:
        return ir_simplify_extract(builder, type, first, operands.items[1]);
    case IR_INSERT:
        return simplify_insert(builder, type, operands);
    case IR_CONSTRUCT:
        return simplify_construct(builder, type, operands);
    case IR_SWIZZLE:
        return simplify_swizzle(builder, type, operands);
    case IR_SELECT:
        return simplify_select(builder, type, first, operands.items[1], operands.items[2]);
    case IR_OFFSET: // so that a loop gives a pointer into group memory no new shape
        if (!ir_has(builder->pool, type, NODE_HAS_OPAQUE) ||
            ir_op_of(&builder->body, first) != IR_OFFSET)
            return 0;
        return add_offsets(builder, type, first, operands.items[1]);
    case IR_ADDRESS_OF:
        return ir_op_of(&builder->body, first) == IR_DEREFERENCE
                   ? IR_EMIT(builder, IR_BIT_CAST, type, operands_of(builder, first).items[0])
                   : 0;
    default:
        return ir_op_is(op, OP_COMPONENTWISE) ? ir_simplify_arithmetic(builder, op, type, operands)
                                              : 0;
    }
}
