// The columns of the opcode table that are needed at run time.
#include "ir/opcodes.h"

#include <string.h>

const unsigned short ir_op_flags[IR_OP_COUNT] = {
#define X(opcode, name, flags, fold) (flags) | (IR_##opcode >= IR_SPIRV ? OP_RARE : 0),
    IR_OPCODES(X)
#undef X
};

static const char op_names[][28] = {
#define X(opcode, name, flags, fold) #name,
    IR_OPCODES(X)
#undef X
};

const char *ir_op_name(IrOp op)
{
    return op_names[op];
}

IrOp ir_op_named(const char *name)
{
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        if (op_names[op][0] == name[0] && strcmp(op_names[op], name) == 0)
            return op;
    }
    return IR_NOP;
}
