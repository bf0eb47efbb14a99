// What a compilation or a link read from its modules, and whether it would read the same again.
//
// The loader is the only way into an image. So a result stays valid, whatever else is edited,
// while each symbol that it decoded keeps its content hash and each lookup that missed still does.
// Source locations are not covered.
#pragma once

#include "serialize/loader.h"

Bytes trace_write(const Loader *loader, Arena *arena);
// The loader must have the same modules, in the same order, though perhaps edited. Returns the
// first for which the trace no longer holds, or null.
const Module *trace_find_change(Loader *loader, Bytes trace);

// Appends the modules of which the trace has read something. The loader is as for the above.
void trace_list_used(const Loader *loader, Bytes trace, Arena *arena, WordVec *numbers);

// An image also lists the declarations of other modules that it was compiled against. Returns the
// first module in which one of those has changed, or null; `module` itself if it is damaged.
const Module *trace_find_incompatible(Loader *loader, const Module *module);
