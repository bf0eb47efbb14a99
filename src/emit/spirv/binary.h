// Reads and rewrites finished SPIR-V. Code must be aligned to 4 bytes.
#pragma once

#include "base/text.h"

// These give null if no whole instruction is there.
const uint32_t *spirv_first_instruction(Bytes code);
const uint32_t *spirv_next_instruction(Bytes code, const uint32_t *instruction);

typedef struct SpirvHalves {
    Bytes debug, stripped;
} SpirvHalves;

// Both halves get one DebugBuildIdentifier, and have the same IDs. False if the code has no
// NonSemantic.Shader.DebugInfo.100.
bool spirv_separate_debug_info(Arena *arena, Bytes code, SpirvHalves *halves);
// Appends the linkage names of the functions that the code imports. They point into it.
void spirv_list_imports(Arena *arena, Bytes code, Strings *names);
// The operand of OpMemoryModel that says how memory is addressed, or null.
uint32_t *spirv_addressing_model(Bytes code);
