// Whether the types of an instruction of a linked function agree.
//
// The compiler's own code keeps these rules by construction. Code from a file is held to them as it
// is specialized, since passes and back ends rely on them.
#pragma once

#include "ir/body.h"

// --- signatures.c
//
// Each gives a letter for the instruction's type, then one for each operand. The operands after a
// `|` may be left out, and a `*` lets the letter before it repeat.

// As a module stores it: see serialize/checks.h.
const char *ir_op_form(IrOp op);
// As it is linked:
//
//     0 none     ? anything      o anything but none      = the instruction's type
//     a address  v any other     n number, vector or matrix        - never linked
//     s scalar   b bool          i integer                k constant integer
//     V vector   M matrix        R record                 P pointer
//     O opaque   T texture       B buffer    W buffer of words     C constant buffer or block
const char *ir_op_types(IrOp op);

// --- typing.c

// The body may be null if no operand is an instruction.
bool ir_is_well_typed(Pool *pool, const IrBody *body, IrOp op, Id type, Ids operands);
// Whether a value, or what is at an address, has an element at that index. With 0, any type has.
bool ir_has_part(const Pool *pool, const IrBody *body, Value whole, bool is_address, Value index);
// Whether a constant of that kind, with these operands, fits its type as far as that is known.
bool ir_fits_type(Pool *pool, NodeKind kind, Ids operands);
// Whether the callee's parameters have the types of the arguments, which are values of `body`.
bool ir_takes_arguments(const Pool *pool, Id callee_body, const IrBody *body, Ids arguments);
// Whether every `return` of the body gives a value of that type, which may be void.
bool ir_returns(const Pool *pool, const IrBody *body, Id type);
// Abandons the link if code from a file is involved and `holds` is false.
void ir_require_sound(Pool *pool, bool holds);
// The same for `ir_fits_type`. Returns the node, which need not be a constant.
Id ir_require_fit(Pool *pool, Id node);
