// The spellings that only checking declarations and statements needs.
#pragma once

// clang-format off
#define IR_DECLARATIONS_NAMES(X) \
    X(__has_feature) X(constexpr) X(Range) X(NumThreads) X(Shader) X(gl_binding) X(__Thrown) \
    X(__intrinsic_op) X(__AttributeUsage) X(deprecated) X(RemovedSince) X(NoDiscard) \
    X(require) X(type_param) X(__generic_value_param)
// clang-format on
