// The names that users know resource types by. stdlib declares them as aliases of a few generic
// types.
#pragma once

#include "ir/types.h"

// Appends the name of a texture, a sampler or a handle, without a texture's element. False for any
// other type, and for one that is still generic.
bool ir_add_resource_name(Text *text, const Pool *pool, Id type);
