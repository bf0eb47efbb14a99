// Textures, samplers and the like in what SPIRV-Cross writes.
#pragma once

#include "base/text.h"
#include "ir/targets.h"

// When it gives each result a variable, it gives one to these too. GLSL forbids that, and the
// others then lose a combined texture's sampler and the mark on an index that differs between
// threads. This puts each such value where it is used.
const char *cross_inline_handles(Arena *arena, Bytes spirv, const char *text, IrTarget language);
