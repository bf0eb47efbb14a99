// Cuts source text into tokens, interning each spelling.
#pragma once

#include "ir/constants.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_PUNCTUATION, // `>>` is two tokens, since it may close two argument lists
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_INVALID, // an error only if it survives preprocessing
} TokenKind;

typedef enum TokenFlag {
    TOKEN_STARTS_LINE = 1,
    TOKEN_FOLLOWS_SPACE = 2,
    TOKEN_IS_FINAL = 4, // a macro's name, met inside that macro
} TokenFlag;

typedef struct Token {
    uint8_t kind, flags;
    uint16_t word; // of a name or of punctuation
    Id text;
    Location location;
} Token;

typedef VEC(Token) TokenVec;

// How many tokens the parser may read from any position.
enum { TOKEN_LOOKAHEAD = 4 };

typedef struct Lexer {
    Pool *pool;
    const char *at, *end, *line_start;
    Id file;
    uint32_t line;
    bool has_skipped; // blanks before the next token
    Text spelling;
} Lexer;

// The text must be followed by a zero byte.
void lexer_start(Lexer *lexer, Pool *pool, Id file, Bytes text);
Token lexer_next(Lexer *lexer);
// Whether only blanks and comments are left on this line.
bool lexer_is_at_line_end(Lexer *lexer);
// The rest of the line as it is written, without blanks around it.
Id lexer_rest_of_line(Lexer *lexer);

// The values of literals (literals.c). They report what is malformed.
typedef struct NumberLiteral {
    NodeKind type;
    uint64_t integer;
    double real;
} NumberLiteral;

NumberLiteral literal_number(Pool *pool, Token token);
// After a minus sign, the lowest value of a signed type if the token spells that; otherwise 0.
Id literal_lowest(Pool *pool, Token token);
uint32_t literal_character(Pool *pool, Token token);
// Appends the characters of a string or character literal.
void literal_add_characters(Pool *pool, Token token, Text *characters);
