// The binary operators, for the parser, the checker and `#if` alike.
#pragma once

#include "frontend/lex/lexer.h"

typedef enum Precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_COMMA,
    PRECEDENCE_ASSIGNMENT,
    PRECEDENCE_CONDITIONAL,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_EQUALITY,
    PRECEDENCE_RELATION,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
} Precedence;

typedef struct BinaryOperator {
    uint8_t precedence;
    uint8_t op;     // the IrOp for builtin operands
    uint16_t plain; // of a compound assignment, the operator without `=`
} BinaryOperator;

extern const BinaryOperator binary_operators[WORD_CALL];

static inline BinaryOperator binary_operator(Word word)
{
    return binary_operators[word < WORD_CALL ? word : WORD_UNKNOWN];
}

// The operator that starts at `token`, joining `>` with what follows. `next` may be null.
static inline Word operator_at(const Token *token, const Token *next, uint32_t *token_count)
{
    bool is_joined = token->word == WORD_GREATER && next && !(next->flags & TOKEN_FOLLOWS_SPACE) &&
                     (next->word == WORD_GREATER || next->word == WORD_GREATER_EQUAL);
    *token_count = 1 + is_joined;
    if (!is_joined)
        return token->word;
    return next->word == WORD_GREATER ? WORD_SHIFT_RIGHT : WORD_SHIFT_RIGHT_ASSIGN;
}
