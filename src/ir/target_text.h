// Expressions and types that are written in the target's language: `__intrinsic_asm` and
// `__target_intrinsic`.
//
// The operands are a text constant and the values that it quotes, as `$1;`, `$T1;` (the type),
// `$S1;` (its scalar) and `$N1;` (its count). A type is quoted as an undefined value.
#pragma once

#include "ir/body.h"

// What a user's text can name. A generic or an extra argument may be a type.
typedef struct TargetTextSource {
    const char *text;
    Id result; // 0 in the text of a type
    Ids arguments, generics, extras;
    Location location;
} TargetTextSource;

// The operands for a user's text, in the arena. Reports what the text gets wrong.
Ids target_text_operands(Pool *pool, Arena *arena, const TargetTextSource *source);

// Reads the operands piece by piece.
typedef struct TargetText {
    enum { PIECE_CHARS, PIECE_VALUE, PIECE_TYPE } kind;
    const char *chars;
    uint32_t length;
    Value item; // the value or the type
    Pool *pool;
    const IrBody *body;
    Ids operands;
    const char *rest;
} TargetText;

// The body may be null if no operand is an instruction.
TargetText target_text_start(Pool *pool, const IrBody *body, Ids operands);
bool target_text_next(TargetText *text);
