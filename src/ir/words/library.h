// The spellings that only the builtin library needs.
#pragma once

// clang-format off
#define IR_BUILTIN_NAMES(X) X(__layout_rule) X(__aliased) X(__opcode) X(__unimplemented) X(IBufferDataLayout) X(__RowMajor) X(__ColumnMajor)
// clang-format on
