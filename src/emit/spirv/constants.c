// Declares constants, and expressions of specialization constants.
#include "emit/spirv/spirv.h"

static SpvId declare_expression(Spirv *spirv, Id expression)
{
    Pool *pool = spirv->pool;
    IrOp op = ir_node(pool, expression)->aux;
    Id type = ir_operand(pool, expression, 0);
    Ids operands = ir_arguments(pool, expression);
    if (op == IR_LOAD)
        return spirv_global(spirv, operands.items[0]).id;
    Id first = operands.count ? ir_operand(pool, operands.items[0], 0) : 0;
    uint32_t words[4] = {spirv_specialization_opcode(pool, op, type, first)};
    if (!words[0] || operands.count >= COUNT_OF(words))
        ir_fatal(pool, spirv->location, E_NOT_CONSTANT,
                 "SPIR-V cannot apply this '%s' to a specialization constant", ir_op_name(op));
    for (uint32_t i = 0; i < operands.count; i++)
        words[i + 1] = spirv_constant(spirv, operands.items[i]);
    uint32_t count = operands.count + 1;
    if (op == IR_CONVERT && words[0] == SpvOpIAdd)
        words[count++] = spirv_uint(spirv, 0);
    if (op == IR_CONVERT && words[0] == SpvOpSelect) {
        words[count++] = spirv_constant(spirv, ir_integer(pool, type, 1));
        words[count++] = spirv_constant(spirv, ir_integer(pool, type, 0));
    }
    return spirv_declare(spirv, SpvOpSpecConstantOp, spirv_type(spirv, type), (Ids){words, count});
}

static __attribute__((noinline)) SpvId declare_constant(Spirv *spirv, Id constant)
{
    Pool *pool = spirv->pool;
    Id type = ir_operand(pool, constant, 0);
    NodeKind kind = ir_kind(pool, constant);
    if (kind == NODE_EXPRESSION)
        return declare_expression(spirv, constant);
    if (kind == NODE_TEXT) {
        SpvId id = spirv_new_id(spirv);
        spirv_put_string(spirv, SECTION_STRINGS, SpvOpString, IDS(id),
                         ir_chars(pool, ir_operand(pool, constant, 1)), (Ids){0});
        return id;
    }
    SpvId type_id = spirv_type(spirv, type);
    if (kind == NODE_UNDEFINED)
        return spirv_declare(spirv, SpvOpUndef, type_id, (Ids){0});
    if (kind == NODE_ZERO || (kind == NODE_COMPOSITE && !ir_arguments(pool, constant).count))
        return spirv_declare(spirv, SpvOpConstantNull, type_id, (Ids){0});
    if (kind == NODE_COMPOSITE) {
        uint32_t few[4];
        WordVec elements = {few, 0, COUNT_OF(few)};
        IR_FOR_EACH (element, ir_arguments(pool, constant)) {
            bool is_undefined = ir_kind(pool, element) == NODE_UNDEFINED;
            VEC_PUSH(spirv->arena, &elements,
                     is_undefined
                         ? spirv_declare(spirv, SpvOpConstantNull,
                                         spirv_type(spirv, ir_operand(pool, element, 0)), (Ids){0})
                         : spirv_constant(spirv, element));
        }
        return elements.count == 1 && spirv_is_single_vector(pool, type)
                   ? elements.items[0]
                   : spirv_declare_new(spirv, SpvOpConstantComposite, type_id, IDS_OF(elements));
    }
    uint32_t words[2];
    Ids literal = spirv_literal(pool, constant, words);
    if (ir_kind(pool, type) == TYPE_BOOL)
        return spirv_declare(spirv, words[0] ? SpvOpConstantTrue : SpvOpConstantFalse, type_id,
                             (Ids){0});
    return spirv_declare_new(spirv, SpvOpConstant, type_id, literal);
}

Ids spirv_literal(const Pool *pool, Id constant, uint32_t words[2])
{
    uint64_t bits = ir_kind(pool, constant) == NODE_INTEGER
                        ? (uint64_t)ir_integer_value(pool, constant)
                        : ir_constant_bits(pool, constant);
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
    return (Ids){words, ir_scalar_bits(ir_kind(pool, ir_operand(pool, constant, 0))) == 64 ? 2 : 1};
}

SpvId spirv_constant(Spirv *spirv, Id constant)
{
    SpvId id = map_get(&spirv->constants, constant);
    if (!id) {
        if (!spirv->constants.capacity)
            map_reserve(spirv->arena, &spirv->constants, spirv->pool->interned.count / 4);
        ir_descend(spirv->pool, spirv->location);
        id = declare_constant(spirv, constant);
        ir_ascend(spirv->pool);
        map_put(spirv->arena, &spirv->constants, constant, id);
    }
    return id;
}

SpvId spirv_uint(Spirv *spirv, uint32_t value)
{
    return spirv_constant(spirv,
                          ir_integer(spirv->pool, ir_basic_type(spirv->pool, TYPE_UINT32), value));
}
