// Where Direct3D and Metal bind a program's descriptors.
#pragma once

#include "ir/program.h"

typedef struct IrRegister {
    Id variable; // a descriptor, or push constants
    int32_t space;
    int32_t index;   // among those of its class
    int32_t sampler; // the index of the sampler that a combined texture has too
} IrRegister;

typedef VEC(IrRegister) IrRegisters;
