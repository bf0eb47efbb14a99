// Binds a linked program again, by the rules of HLSL or of Metal.
#pragma once

#include "ir/registers.h"
#include "ir/targets.h"

// One for each of the program's descriptors. If `blocks_take_spaces`, each parameter block gets a
// register space to itself.
IrRegisters link_assign_registers(const IrProgram *program, IrTarget target,
                                  bool blocks_take_spaces);
