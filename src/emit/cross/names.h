// The names in what SPIRV-Cross reads and writes.
#pragma once

#include "base/text.h"
#include "ir/targets.h"

// A copy of the SPIR-V in which each name ends in `_` and the number, as in slangc's text. So none
// is a keyword of the language, or a name in another part of the same file. Strings are escaped.
Bytes cross_number_names(Arena *arena, Bytes spirv, uint32_t part);
// Of a name, a string, or one other character.
size_t cross_token_length(const char *text);
// Appends one entry point's HLSL or Metal, under that name. What SPIRV-Cross has named itself gets
// the number of the part too, unless that is 0.
void cross_append_part(Text *file, const char *text, IrTarget language, const char *entry_point,
                       uint32_t part);
