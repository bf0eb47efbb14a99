// Whether the types of an instruction of a linked function agree.
//
// The compiler's own code keeps these rules by construction. Code from a file is held to them as it
// is specialized, since passes and back ends rely on them.
#pragma once

#include "ir/body.h"

// The body may be null if no operand is an instruction.
bool ir_is_well_typed(Pool *pool, const IrBody *body, IrOp op, Id type, Ids operands);
// Whether the callee's parameters have the types of the arguments, which are values of `body`.
bool ir_takes_arguments(const Pool *pool, Id callee_body, const IrBody *body, Ids arguments);
// Whether every `return` of the body gives a value of that type, which may be void.
bool ir_returns(const Pool *pool, const IrBody *body, Id type);
// How many operands it has, if that is fixed and all are values; else 0.
uint32_t ir_op_arity(IrOp op);
// Abandons the link if code from a file is involved and `holds` is false.
void ir_require_sound(Pool *pool, bool holds);
