// The spellings that only checking declarations and statements needs.
#pragma once

// clang-format off
#define IR_DECLARATIONS_NAMES(X) \
    X(__has_feature) X(constexpr) X(Range) X(NumThreads) X(Shader) X(gl_binding) X(__Thrown) \
    X(__intrinsic_op) X(__AttributeUsage) X(deprecated) X(RemovedSince) X(NoDiscard) \
    X(require) X(type_param) X(__generic_value_param) X(__glsl) X(__by_location) X(precision) \
    X(vk_std140) X(vk_std430) X(vk_scalar) X(raypayload) X(read) X(write) X(__constraint) X(COM) X(CudaKernel) X(CUDAKernel) \
    X(CudaDeviceExport) X(CUDADeviceExport) X(DllExport) \
    X(__requireCapability) X(__requirePrelude) X(__requireTargetExtension) \
    X(SPV_EXT_demote_to_helper_invocation) \
    /* GLSL's modifiers */ \
    X(buffer) X(invariant) X(rayPayloadEXT) X(callableDataEXT) X(hitObjectAttributeNV) \
    X(hitAttributeEXT) X(rayPayloadInEXT) X(callableDataInEXT) X(taskPayloadSharedEXT)
// clang-format on
