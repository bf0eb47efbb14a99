// The spellings that only the builtin library needs.
#pragma once

// clang-format off
#define IR_BUILTIN_NAMES(X) X(__layout_rule) X(__aliased)
// clang-format on
