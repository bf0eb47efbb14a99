// Reads shapes from code, and turns them back into code. A shape is a NODE_EXPRESSION of the opcode
// that makes the value, or a constant. A hole is a `nop`, and an opaque `parameter` has its index.
#include "finallink/opt/shapes.h"

// A callee reads a larger value from where it is, and only the members that it needs.
enum { MAX_PASSED_BYTES = 128 };
enum { MAX_SHAPE_DEPTH = 256, MAX_SHAPE_SIZE = 1 << 14 };

static Id hole(Pool *pool, Id type)
{
    return ir_intern(pool, NODE_EXPRESSION, IR_NOP, IDS(type));
}

static Value first_operand(const IrBody *body, Value value)
{
    return ir_operands(body, ir_index(value)).items[0];
}

static bool is_non_uniform(const IrBody *body, Value value)
{
    while (ir_op_of(body, value) == IR_CONVERT)
        value = first_operand(body, value);
    return ir_op_of(body, value) == IR_NON_UNIFORM;
}

static bool is_large_constant(const ShapeReader *reader, Value value, Id type)
{
    NodeKind kind = ir_kind(reader->pool, type);
    return reader->layouts && (kind == TYPE_RECORD || kind == TYPE_ARRAY) &&
           ir_op_of(reader->body, value) == IR_LOAD &&
           ir_is_immutable(reader->pool, reader->body, first_operand(reader->body, value)) &&
           ir_extent(reader->layouts, type, (IrPacking){RULE_SCALAR, true}).size > MAX_PASSED_BYTES;
}

static bool is_hole(const ShapeReader *reader, Value value, Id type)
{
    const Pool *pool = reader->pool;
    const IrBody *body = reader->body;
    if (ir_has(pool, type, NODE_HAS_OPAQUE))
        return false;
    if (ir_kind(pool, type) == TYPE_ADDRESS)
        return ir_is_whole_variable(body, value);
    if (ir_op_of(body, value) == IR_EXTRACT)
        return !ir_has(pool, ir_type_of(pool, body, first_operand(body, value)), NODE_HAS_OPAQUE);
    return !is_non_uniform(body, value) && !is_large_constant(reader, value, type);
}

static bool is_fixed_object(const ShapeReader *reader, Value value)
{
    return reader->has_fixed_objects && ir_is_local(value) &&
           opt_is_hit_object_variable(reader->pool, &reader->body->instructions[ir_index(value)]);
}

static bool can_repeat(const ShapeReader *reader, Value value)
{
    IrOp op = ir_op_of(reader->body, value);
    if (op == IR_LOAD)
        return is_fixed_object(reader, first_operand(reader->body, value)) ||
               ir_is_immutable(reader->pool, reader->body, first_operand(reader->body, value));
    return ir_op_is(op, OP_PURE) || op == IR_NON_UNIFORM || op == IR_SPIRV_VALUE;
}

// Constant indices, and the data beside a resource, are no reason for another shape.
static bool takes_any_data(const ShapeReader *reader, IrOp op, Ids operands)
{
    const Pool *pool = reader->pool;
    if (op != IR_MEMBER)
        return op == IR_CONSTRUCT || op == IR_BUFFER_ELEMENT || op == IR_OFFSET;
    return ir_kind(pool, ir_pointee(pool, ir_type_of(pool, reader->body, operands.items[0]))) ==
           TYPE_ARRAY;
}

static Id read_shape(ShapeReader *reader, Value value);

static Id read_instruction(ShapeReader *reader, Value value, Id type)
{
    Pool *pool = reader->pool;
    IrOp op = ir_op_of(reader->body, value);
    if ((op == IR_PARAMETER && ir_kind(pool, type) != TYPE_ADDRESS) ||
        is_fixed_object(reader, value))
        return ir_intern(pool, NODE_EXPRESSION, IR_PARAMETER,
                         IDS(type, ir_int(pool, ir_index(value))));
    if (!can_repeat(reader, value))
        return 0;
    Ids operands = ir_operands(reader->body, ir_index(value));
    Id *shapes = arena_take(&pool->scratch, operands.count * sizeof(Id));
    for (uint32_t i = 0; i < operands.count; i++) {
        Value operand = operands.items[i];
        bool is_fixed = !ir_is_local(operand) && !takes_any_data(reader, op, operands);
        shapes[i] = is_fixed ? operand : read_shape(reader, operand);
        if (!shapes[i])
            return 0;
    }
    return ir_intern_after(pool, NODE_EXPRESSION, op, type, (Ids){shapes, operands.count});
}

static Id read_shape(ShapeReader *reader, Value value)
{
    Pool *pool = reader->pool;
    Id type = ir_type_of(pool, reader->body, value);
    if (reader->depth == MAX_SHAPE_DEPTH || !reader->budget--)
        return 0;
    if (is_hole(reader, value, type)) {
        VEC_PUSH(&pool->scratch, &reader->holes, value);
        return hole(pool, type);
    }
    if (!ir_is_local(value))
        return value;
    reader->depth++;
    Id shape = read_instruction(reader, value, type);
    reader->depth--;
    return shape;
}

Id opt_shape_of(ShapeReader *reader, Value value)
{
    reader->budget = MAX_SHAPE_SIZE;
    return read_shape(reader, value);
}

void opt_collect_holes(Pool *pool, Id shape, WordVec *types)
{
    if (ir_kind(pool, shape) != NODE_EXPRESSION)
        return;
    if (ir_node(pool, shape)->aux == IR_NOP)
        VEC_PUSH(&pool->scratch, types, ir_operand(pool, shape, 0));
    IR_FOR_EACH (part, ir_arguments(pool, shape))
        opt_collect_holes(pool, part, types);
}

Value opt_emit_shape(IrBuilder *builder, Id shape, const Value **holes, const Value *arguments)
{
    Pool *pool = builder->pool;
    if (ir_kind(pool, shape) != NODE_EXPRESSION)
        return shape;
    IrOp op = ir_node(pool, shape)->aux;
    Ids parts = ir_arguments(pool, shape);
    if (op == IR_NOP)
        return *(*holes)++;
    if (op == IR_PARAMETER) {
        uint32_t index = (uint32_t)ir_integer_value(pool, parts.items[0]);
        return arguments ? arguments[index] : IR_LOCAL | index;
    }
    Value *operands = arena_take(builder->arena, parts.count * sizeof(Value));
    for (uint32_t i = 0; i < parts.count; i++)
        operands[i] = opt_emit_shape(builder, parts.items[i], holes, arguments);
    return ir_emit(builder, op, ir_operand(pool, shape, 0), (Ids){operands, parts.count});
}
