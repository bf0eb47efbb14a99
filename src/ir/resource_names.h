// The names that users know resource types by. stdlib declares them as aliases of a few generic
// types.
#pragma once

#include "ir/types.h"

// The IrShape that a texture's argument stands for, linked or not. Negative if it is none.
int64_t ir_shape_of(const Pool *pool, Id argument);
// Appends the name of a texture, a sampler or a handle, without a texture's element. False for any
// other type, and for one that is still generic.
bool ir_add_resource_name(Text *text, const Pool *pool, Id type);
