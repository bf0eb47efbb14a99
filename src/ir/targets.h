// The languages that code can be specific to.
#pragma once

#include <stdbool.h>

// Numbers are stored in module files: only append.
typedef enum IrTarget {
    IR_TARGET_SPIRV,
    IR_TARGET_CPP,
    IR_TARGET_C,
    IR_TARGET_CUDA,
    IR_TARGET_GLSL,
    IR_TARGET_HLSL,
    IR_TARGET_METAL,
    IR_TARGET_WGSL,
    IR_TARGET_LLVM,
    IR_TARGET_SLANGVM,
    IR_TARGET_COUNT
} IrTarget;

// The others are SPIR-V, or are translated from it.
static inline bool ir_target_is_c_family(IrTarget target)
{
    return target >= IR_TARGET_CPP && target <= IR_TARGET_CUDA;
}

const char *ir_target_name(IrTarget target);
