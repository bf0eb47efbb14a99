// The passes over linked code. Each reads a body and returns another in scratch memory, or the
// same.
#pragma once

#include "ir/builder.h"

// What only finished code allows: not that which is yet to be differentiated.
typedef enum OptFlag {
    OPT_FORWARDS_STORES = 1,
    OPT_MAKES_SELECTS = 2,
    OPT_IGNORES_SIGNED_ZERO = 4,
} OptFlag;

// Above this, the registers cost more than the memory traffic saves.
enum { OPT_MAX_PROMOTED_ELEMENTS = 32 };
// The limits of unrolling: for one loop, and in instructions for one function.
enum { OPT_MAX_ITERATIONS = 1 << 14, OPT_MAX_GROWTH = 1 << 21 };

IrBody opt_legalize_exits(Pool *pool, IrBody body);
IrBody opt_promote_variables(Pool *pool, IrBody body);
IrBody opt_remove_dead_code(Pool *pool, IrBody body);
// Removes dead code, and does what the OptFlags allow on the way.
IrBody opt_simplify(Pool *pool, IrBody body, unsigned flags);
// Loads only the members that are used.
IrBody opt_narrow_loads(Pool *pool, IrBody body);
// Unrolls the `[ForceUnroll]` loops that end at a known iteration, and leaves the others. The body
// must be promoted and have legal exits, and so is the result.
IrBody opt_unroll_loops(Pool *pool, IrBody body);
bool opt_has_forced_loop(const Pool *pool, const IrBody *body);
bool opt_is_forced_loop(const Pool *pool, const IrBody *body, uint32_t index);
// Turns a choice between resources into a choice between the instructions that use them.
IrBody opt_branch_on_resources(Pool *pool, IrBody body);
// Turns the static variables that none of an entry point's callees use into locals.
IrBody opt_localize_statics(Pool *pool, Id stored, bool only_opaque);

bool opt_is_pure_call(const Pool *pool, const IrBody *body, uint32_t index);
// Whether the code does nothing but compute its result.
bool opt_is_pure(const Pool *pool, const IrBody *body);
