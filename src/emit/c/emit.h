// The back end for C, C++ and CUDA.
#pragma once

#include "ir/program.h"
#include "ir/targets.h"

typedef struct COptions {
    IrTarget language; // C, C++ or CUDA
    bool writes_lines; // as `#line`
} COptions;

// The result lives in the program's pool, and ends in a zero byte. Abandons the link on errors.
Bytes emit_c(IrProgram *program, const COptions *options);
// Whether the code has `__intrinsic_asm` or `__requirePrelude` in it.
bool c_has_target_text(IrProgram *program);
