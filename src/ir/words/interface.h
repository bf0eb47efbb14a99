// The spellings that only bindings, varyings and stages needs.
#pragma once

// clang-format off
#define IR_INTERFACE_NAMES(X)
// clang-format on
