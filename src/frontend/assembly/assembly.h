// `spirv_asm { ... }`: an expression made of SPIR-V instructions.
#pragma once

#include "frontend/check/checker.h"

// The `word` of the syntax of an operand. The `items` of a block are its instructions; an
// instruction has its opcode in `id`, `left: right =` if it is written so, and operands in `items`.
typedef enum OperandForm {
    OPERAND_WORD,      // id: an enumerant, `result` or `glsl450`
    OPERAND_NAME,      // %id
    OPERAND_LITERAL,   // id: a constant
    OPERAND_VALUE,     // $left
    OPERAND_TYPE,      // $$left
    OPERAND_ADDRESS,   // &left
    OPERAND_IMMEDIATE, // !left
    OPERAND_FUNCTION,  // id(left), or `builtin(right:left)`
    OPERAND_MASK,      // items, between `|`
} OperandForm;

// The parser is at `spirv_asm`.
Syntax *parse_assembly(Parser *parser);
Expr *check_assembly(Scope *scope, const Syntax *block);
