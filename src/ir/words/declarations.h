// The spellings that only checking declarations and statements needs.
#pragma once

// clang-format off
#define IR_DECLARATIONS_NAMES(X)
// clang-format on
