// The spellings that only differentiation needs.
#pragma once

// clang-format off
#define IR_AUTODIFF_NAMES(X)
// clang-format on
