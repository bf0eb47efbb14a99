// The passes over linked code. Each reads a body and returns another in scratch memory, or the
// same.
#pragma once

#include "ir/builder.h"

IrBody opt_legalize_exits(Pool *pool, IrBody body);
IrBody opt_split_opaque_variables(Pool *pool, IrBody body);
IrBody opt_promote_variables(Pool *pool, IrBody body);
IrBody opt_remove_dead_code(Pool *pool, IrBody body);
