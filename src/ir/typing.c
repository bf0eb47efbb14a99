// The typing rules of instructions.
#include "ir/typing.h"

typedef struct Typing {
    Pool *pool;
    const IrBody *body;
    Id type;
    Ids operands;
} Typing;

void ir_require_sound(Pool *pool, bool holds)
{
    if (!holds && pool->suspect)
        ir_report_damage(pool, pool->suspect);
}

static Id type_at(const Typing *typing, uint32_t index)
{
    return ir_type_of(typing->pool, typing->body, typing->operands.items[index]);
}

static NodeKind kind_at(const Typing *typing, uint32_t index)
{
    return ir_kind(typing->pool, type_at(typing, index));
}

static bool is_numeric(const Pool *pool, Id type)
{
    return ir_kind_is_scalar(ir_scalar_kind(pool, type));
}

static bool have_one_shape(const Pool *pool, Id first, Id second)
{
    NodeKind kind = ir_kind(pool, first);
    if (!is_numeric(pool, first) || !is_numeric(pool, second))
        return false;
    if (!ir_kind_is_shaped(kind))
        return !ir_kind_is_shaped(ir_kind(pool, second));
    return kind == ir_kind(pool, second) &&
           ir_element_count(pool, first) == ir_element_count(pool, second) &&
           (kind == TYPE_VECTOR ||
            ir_integer_argument(pool, first, 2) == ir_integer_argument(pool, second, 2));
}

static bool all_have(const Typing *typing, uint32_t first, uint32_t end, Id type)
{
    while (first < end && type_at(typing, first) == type)
        first++;
    return first == end;
}

static bool is_aggregate(NodeKind kind)
{
    return kind == TYPE_RECORD || kind == TYPE_ARRAY || ir_kind_is_shaped(kind);
}

// A constant index past the end of an array is the program's mistake, not damage.
static bool selects(const Typing *typing, Id aggregate, Id element)
{
    Pool *pool = typing->pool;
    Value index = typing->operands.items[1];
    if (ir_kind(pool, aggregate) != TYPE_RECORD)
        return is_aggregate(ir_kind(pool, aggregate)) && ir_kind_is_scalar(kind_at(typing, 1)) &&
               ir_element_type(pool, aggregate, 0) == element;
    uint64_t position =
        ir_is_integer(pool, index) ? (uint64_t)ir_integer_value(pool, index) : UINT64_MAX;
    return position < (uint64_t)ir_element_count(pool, aggregate) &&
           ir_element_type(pool, aggregate, (uint32_t)position) == element;
}

static bool constructs(const Typing *typing)
{
    Pool *pool = typing->pool;
    int64_t count = ir_element_count(pool, typing->type);
    NodeKind kind = ir_kind(pool, typing->type);
    if (!is_aggregate(kind) || (count >= 0 && count != typing->operands.count))
        return false;
    if (kind != TYPE_RECORD)
        return all_have(typing, 0, typing->operands.count, ir_element_type(pool, typing->type, 0));
    for (uint32_t i = 0; i < count; i++) {
        if (type_at(typing, i) != ir_element_type(pool, typing->type, i))
            return false;
    }
    return true;
}

static bool swizzles(const Typing *typing)
{
    Pool *pool = typing->pool;
    Id source = type_at(typing, 0);
    IR_FOR_EACH (index, ids_from(typing->operands, 1)) {
        if ((uint64_t)ir_integer_value(pool, index) >= (uint64_t)ir_element_count(pool, source))
            return false;
    }
    return ir_kind(pool, source) == TYPE_VECTOR && ir_kind(pool, typing->type) == TYPE_VECTOR &&
           ir_element_count(pool, typing->type) == typing->operands.count - 1 &&
           ir_scalar_of(pool, source) == ir_scalar_of(pool, typing->type);
}

// What the address of that type holds, or 0.
static Id stored_at(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : 0;
}

static bool is_access(const Typing *typing, IrOp op)
{
    Pool *pool = typing->pool;
    Id first = type_at(typing, 0);
    NodeKind kind = ir_kind(pool, first);
    Id stored = stored_at(pool, typing->type);
    switch (op) {
    case IR_LOAD:
        return kind == TYPE_ADDRESS && ir_pointee(pool, first) == typing->type;
    case IR_STORE:
        return kind == TYPE_ADDRESS && ir_pointee(pool, first) == type_at(typing, 1);
    case IR_MEMBER:
        return selects(typing, stored_at(pool, first), stored);
    case IR_BUFFER_CONTENTS:
        return (kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK) &&
               ir_pointee(pool, first) == stored;
    case IR_BUFFER_ELEMENT:
        return kind == TYPE_BUFFER && ir_pointee(pool, first) == stored &&
               ir_kind_is_scalar(kind_at(typing, 1));
    case IR_BUFFER_LENGTH:
        return (kind == TYPE_BUFFER || kind == TYPE_ARRAY) &&
               ir_kind_is_integer(ir_kind(pool, typing->type));
    case IR_DEREFERENCE:
        return kind == TYPE_POINTER && ir_pointee(pool, first) == stored;
    case IR_ADDRESS_OF:
        return kind == TYPE_ADDRESS && ir_kind(pool, typing->type) == TYPE_POINTER;
    default:
        return kind == TYPE_POINTER && first == typing->type &&
               ir_kind_is_scalar(kind_at(typing, 1));
    }
}

static bool is_arithmetic(const Typing *typing, IrOp op)
{
    Pool *pool = typing->pool;
    Id first = type_at(typing, 0);
    if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT)
        return first == typing->type && have_one_shape(pool, first, type_at(typing, 1));
    if (!all_have(typing, 1, typing->operands.count, first))
        return false;
    if (ir_op_is_comparison(op) || op == IR_IS_NAN || op == IR_IS_INFINITE)
        return have_one_shape(pool, first, typing->type) &&
               ir_scalar_kind(pool, typing->type) == TYPE_BOOL;
    if (op == IR_CONVERT)
        return have_one_shape(pool, first, typing->type);
    return first == typing->type && is_numeric(pool, first);
}

// Columns of a matrix, or components of a vector.
static int64_t width_of(const Pool *pool, Id type)
{
    return ir_integer_argument(pool, type, ir_kind(pool, type) == TYPE_MATRIX ? 2 : 1);
}

static bool multiplies(const Typing *typing)
{
    const Pool *pool = typing->pool;
    Id left = type_at(typing, 0);
    Id right = type_at(typing, 1);
    Id scalar = ir_scalar_of(pool, typing->type);
    bool are_matrices[] = {kind_at(typing, 0) == TYPE_MATRIX, kind_at(typing, 1) == TYPE_MATRIX};
    return ir_kind_is_shaped(kind_at(typing, 0)) && ir_kind_is_shaped(kind_at(typing, 1)) &&
           (are_matrices[0] || are_matrices[1]) && ir_scalar_of(pool, left) == scalar &&
           ir_scalar_of(pool, right) == scalar &&
           width_of(pool, left) == ir_element_count(pool, right) &&
           ir_kind(pool, typing->type) ==
               (are_matrices[0] && are_matrices[1] ? TYPE_MATRIX : TYPE_VECTOR) &&
           ir_element_count(pool, typing->type) ==
               (are_matrices[0] ? ir_element_count(pool, left) : width_of(pool, right)) &&
           (!are_matrices[1] || width_of(pool, typing->type) == width_of(pool, right));
}

static bool is_algebra(const Typing *typing, IrOp op)
{
    Pool *pool = typing->pool;
    Id first = type_at(typing, 0);
    Id scalar = ir_scalar_of(pool, first);
    if (op == IR_MATRIX_MULTIPLY)
        return multiplies(typing);
    if (op == IR_TRANSPOSE)
        return kind_at(typing, 0) == TYPE_MATRIX &&
               typing->type == ir_magic_type(pool, TYPE_MATRIX,
                                             IDS(scalar, ir_operand(pool, first, 3),
                                                 ir_operand(pool, first, 2)));
    bool reduces =
        op == IR_LENGTH || op == IR_DISTANCE || op == IR_DOT || op == IR_ANY || op == IR_ALL;
    return kind_at(typing, 0) != TYPE_MATRIX && is_numeric(pool, first) &&
           typing->type == (reduces ? scalar : first) &&
           all_have(typing, 1, typing->operands.count - (op == IR_REFRACT), first) &&
           (op != IR_REFRACT || type_at(typing, 2) == scalar) &&
           (op != IR_CROSS || ir_element_count(pool, first) == 3);
}

bool ir_takes_arguments(const Pool *pool, Id callee_body, const IrBody *body, Ids arguments)
{
    IrBody callee = ir_body(pool, callee_body);
    uint32_t count = 0;
    for (; callee.instructions[count].op == IR_PARAMETER; count++) {
        if (count == arguments.count ||
            callee.instructions[count].type != ir_type_of(pool, body, arguments.items[count]))
            return false;
    }
    return count == arguments.count;
}

bool ir_returns(const Pool *pool, const IrBody *body, Id type)
{
    for (uint32_t i = 0; i < body->count; i++) {
        const Instruction *exit = &body->instructions[i];
        if (exit->op == IR_RETURN && (exit->count ? ir_type_of(pool, body, exit->operands[0])
                                                  : 0) != ir_result_type(pool, type))
            return false;
    }
    return true;
}

bool ir_is_well_typed(Pool *pool, const IrBody *body, IrOp op, Id type, Ids operands)
{
    const Typing *typing = &(Typing){pool, body, type, operands};
    if (ir_op_arity(op) && operands.count != ir_op_arity(op))
        return false;
    if (ir_op_is(op, OP_COMPONENTWISE))
        return is_arithmetic(typing, op);
    switch (op) {
    case IR_IF:
        return kind_at(typing, 0) == TYPE_BOOL;
    case IR_STATIC_ASSERT:
        return operands.count >= 2;
    case IR_SWITCH:
        return ir_kind_is_scalar(kind_at(typing, 0));
    case IR_CASE:
        IR_FOR_EACH (label, operands) {
            if (!ir_is_integer(pool, label))
                return false;
        }
        return true;
    case IR_VARIABLE:
        return stored_at(pool, type);
    case IR_LOAD:
    case IR_STORE:
    case IR_MEMBER:
    case IR_BUFFER_CONTENTS:
    case IR_BUFFER_ELEMENT:
    case IR_BUFFER_LENGTH:
    case IR_DEREFERENCE:
    case IR_ADDRESS_OF:
    case IR_OFFSET:
        return is_access(typing, op);
    case IR_CONSTRUCT:
        return constructs(typing);
    case IR_EXTRACT:
        return selects(typing, type_at(typing, 0), type);
    case IR_INSERT:
        return type_at(typing, 0) == type && selects(typing, type, type_at(typing, 2));
    case IR_SWIZZLE:
        return swizzles(typing);
    case IR_SPLAT:
        return is_numeric(pool, type) && type_at(typing, 0) == ir_scalar_of(pool, type);
    case IR_SELECT:
        return all_have(typing, 1, 3, type) &&
               ir_scalar_kind(pool, type_at(typing, 0)) == TYPE_BOOL &&
               (kind_at(typing, 0) == TYPE_BOOL || have_one_shape(pool, type_at(typing, 0), type));
    case IR_LENGTH:
    case IR_DISTANCE:
    case IR_NORMALIZE:
    case IR_CROSS:
    case IR_REFLECT:
    case IR_REFRACT:
    case IR_DOT:
    case IR_MATRIX_MULTIPLY:
    case IR_TRANSPOSE:
    case IR_ANY:
    case IR_ALL:
        return is_algebra(typing, op);
    case IR_ASSEMBLE:
        return operands.count == 1 || operands.count == 2;
    case IR_LOAD_BYTES:
    case IR_STORE_BYTES:
    case IR_BUFFER_STRIDE:
        return operands.count >= (op == IR_STORE_BYTES ? 3 : 1u + (op == IR_LOAD_BYTES)) &&
               kind_at(typing, 0) == TYPE_BUFFER;
    case IR_BUFFER_VIEW:
        return ir_kind_is_opaque(kind_at(typing, 0)) && ir_kind_is_opaque(ir_kind(pool, type));
    case IR_TEXEL:
        return operands.count >= 2 && kind_at(typing, 0) == TYPE_TEXTURE && stored_at(pool, type);
    case IR_NON_UNIFORM:
        return type_at(typing, 0) == type;
    default:
        return true;
    }
}

uint32_t ir_op_arity(IrOp op)
{
    switch (op) {
    case IR_INSERT:
    case IR_SELECT:
    case IR_FMA:
    case IR_CLAMP:
    case IR_LERP:
    case IR_SMOOTHSTEP:
    case IR_REFRACT:
        return 3;
    case IR_STORE:
    case IR_MEMBER:
    case IR_BUFFER_ELEMENT:
    case IR_OFFSET:
    case IR_EXTRACT:
    case IR_POW:
    case IR_ATAN2:
    case IR_STEP:
    case IR_DISTANCE:
    case IR_CROSS:
    case IR_REFLECT:
    case IR_DOT:
    case IR_MATRIX_MULTIPLY:
    case IR_ATTRIBUTE_AT_VERTEX:
    case IR_INPUT_ADDRESS:
        return 2;
    case IR_LOAD:
    case IR_BUFFER_CONTENTS:
    case IR_BUFFER_LENGTH:
    case IR_DEREFERENCE:
    case IR_ADDRESS_OF:
    case IR_SPLAT:
    case IR_BIT_CAST:
    case IR_REINTERPRET:
    case IR_BUFFER_STRIDE:
    case IR_BUFFER_VIEW:
    case IR_STRING_HASH:
    case IR_WRAP:
    case IR_OPEN:
    case IR_UNWRAP:
    case IR_NEGATE:
    case IR_NOT:
    case IR_LENGTH:
    case IR_NORMALIZE:
    case IR_TRANSPOSE:
    case IR_ANY:
    case IR_ALL:
    case IR_NON_UNIFORM:
        return 1;
    default:
        return op >= IR_ADD && op <= IR_MAX ? 2 : ir_op_is(op, OP_COMPONENTWISE);
    }
}
