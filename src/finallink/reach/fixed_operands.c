// Some operands of inline SPIR-V cannot vary: the offset of a sample must be a constant, and what
// is interpolated must be an input. This finds the loops and calls that stand in the way.
#include "finallink/link.h"
#include "ir/spirv/assembly.h"

typedef enum Demand { DEMAND_INPUT = 1, DEMAND_CONSTANT = 2 } Demand;

static void find_demands(Pool *pool, const IrBody *body, uint32_t index, uint8_t **demands)
{
    Ids operands = ir_operands(body, index);
    uint32_t count;
    const AssemblyPart *parts = assembly_parts(pool, operands.items[0], &count);
    uint32_t opcode = 0;
    bool is_first_value = false;
    for (uint32_t i = 0; i < count; i++) {
        AssemblyPart part = parts[i];
        if (part.kind == ASSEMBLY_INSTRUCTION) {
            opcode = part.value;
            is_first_value = true;
        }
        Demand demand = 0;
        if (part.kind == ASSEMBLY_VALUE && is_first_value && opcode == ASSEMBLY_INTERPOLATE)
            demand = DEMAND_INPUT;
        else if (part.kind == ASSEMBLY_IMMEDIATE || part.kind == ASSEMBLY_MASK ||
                 (part.kind == ASSEMBLY_OFFSET && !assembly_is_gather(opcode)))
            demand = DEMAND_CONSTANT;
        is_first_value &= part.kind != ASSEMBLY_VALUE;
        if (!demand || part.value >= operands.count || !ir_is_local(operands.items[part.value]))
            continue;
        if (!*demands)
            *demands = ARENA_ARRAY(&pool->scratch, uint8_t, body->count);
        (*demands)[ir_index(operands.items[part.value])] |= demand;
    }
}

static void force_unrolling(Pool *pool, const IrBody *body, uint32_t result, uint8_t *demands)
{
    uint32_t join = result;
    while (join && (body->instructions[join].op == IR_RESULT || !body->instructions[join].op))
        join--;
    if (body->instructions[join].op != IR_LOOP)
        return;
    Ids operands = ir_operands(body, join);
    *(Value *)operands.items = ir_int(pool, LOOP_FORCE_UNROLL);
    Value start = operands.items[1 + ir_integer_value(pool, ir_operands(body, result).items[0])];
    if (ir_is_local(start))
        demands[ir_index(start)] |= DEMAND_CONSTANT;
}

bool link_fix_operands(Pool *pool, const IrBody *body)
{
    uint8_t *demands = NULL;
    bool needs_arguments = false;
    for (uint32_t i = body->flags & OP_RARE ? body->count : 0; i--;) {
        IrOp op = body->instructions[i].op;
        if (op == IR_SPIRV || op == IR_SPIRV_VALUE)
            find_demands(pool, body, i, &demands);
        if (!demands || !demands[i])
            continue;
        needs_arguments |= op == IR_PARAMETER;
        if (op == IR_RESULT && demands[i] & DEMAND_CONSTANT)
            force_unrolling(pool, body, i, demands);
        IR_FOR_EACH (operand, ir_op_is(op, OP_PURE) ? ir_operands(body, i) : (Ids){0}) {
            if (ir_is_local(operand))
                demands[ir_index(operand)] |= demands[i];
        }
    }
    return needs_arguments;
}
