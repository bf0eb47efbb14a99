// The spellings that only inline SPIR-V and the SPIR-V back end need.
#pragma once

// clang-format off
#define IR_ASSEMBLY_NAMES(X) X(vk_spirv_instruction) X(__stored_as) X(DescriptorHandle) X(__descriptor) \
    X(__execution_mode) X(__requirement) X(__target_intrinsic)
// clang-format on
