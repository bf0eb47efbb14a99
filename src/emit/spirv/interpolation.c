// Evaluates a fragment input at another place. SPIR-V wants the input's address, so this repeats
// the instructions that made the value from inputs.
#include "emit/spirv/spirv.h"

// `how` is a GLSL.std.450 instruction, then its operand if it has one.
SpvId spirv_interpolate(Spirv *spirv, Value value, Ids how)
{
    Pool *pool = spirv->pool;
    IrOp op = ir_op_of(&spirv->body, value);
    Id type = spirv_type_of(spirv, value);
    Ids operands = op ? ir_operands(&spirv->body, ir_index(value)) : (Ids){0};
    if (op == IR_LOAD && spirv_emitted(spirv, operands.items[0]).storage == SpvStorageClassInput &&
        ir_scalar_kind(pool, type) == TYPE_FLOAT && ir_kind(pool, type) != TYPE_MATRIX) {
        uint32_t words[] = {spirv_import(spirv, "GLSL.std.450"), how.items[0],
                            spirv_value(spirv, operands.items[0]), how.items[how.count - 1]};
        spirv_require(spirv, SpvCapabilityInterpolationFunction);
        return spirv_op(spirv, SpvOpExtInst, spirv_type(spirv, type), (Ids){words, 2 + how.count});
    }
    bool is_part = op == IR_SWIZZLE || (op == IR_EXTRACT && ir_is_integer(pool, operands.items[1]));
    if (!is_part && (op != IR_CONSTRUCT || operands.count > 4))
        ir_fatal(pool, spirv->location, E_BAD_VARYING,
                 "only a 'float' input of the entry point, or a vector of them, can be evaluated");
    SpvId parts[4] = {0};
    ir_descend(pool, spirv->location);
    SpvId whole = is_part ? spirv_interpolate(spirv, operands.items[0], how) : 0;
    for (uint32_t i = is_part; i < operands.count; i++)
        parts[i - is_part] =
            is_part ? spirv_extract(spirv, spirv_type_of(spirv, operands.items[0]), whole,
                                    (uint32_t)ir_integer_value(pool, operands.items[i]))
                    : spirv_interpolate(spirv, operands.items[i], how);
    ir_ascend(pool);
    return op == IR_EXTRACT ? parts[0]
                            : spirv_construct(spirv, type, (Ids){parts, operands.count - is_part});
}
