// The spellings that only inline SPIR-V needs.
#pragma once

// clang-format off
#define IR_ASSEMBLY_NAMES(X)
// clang-format on
