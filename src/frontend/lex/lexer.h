// Cuts source text into tokens, interning each spelling.
#pragma once

#include "frontend/lex/spellings.h"
#include "ir/constants.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_PUNCTUATION, // `>>` is two tokens, since it may close two argument lists
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_INVALID, // an error only if it survives preprocessing
    // Only the preprocessor sees these.
    TOKEN_DIRECTIVE, // a `#` that starts a line
    TOKEN_MESSAGE,   // the rest of an `#error` or `#warning` line, as it is written
    TOKEN_LINE_END,  // of a directive
} TokenKind;

typedef enum TokenFlag {
    TOKEN_STARTS_LINE = 1,
    TOKEN_FOLLOWS_SPACE = 2,
    TOKEN_IS_FINAL = 4,      // a macro's name, met inside that macro
    TOKEN_IS_IN_COMMENT = 8, // the end of a file, placed at the comment that has no end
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

typedef enum LexerState {
    LEXER_IN_TEXT,
    LEXER_IN_FRAGMENT, // which has no directives
    LEXER_AT_DIRECTIVE,
    LEXER_AT_MESSAGE,
    LEXER_IN_DIRECTIVE,
} LexerState;

// The tokens of a file depend on nothing but its text, so they can be recorded and replayed.
typedef struct Lexer {
    Pool *pool;
    const char *at, *end, *line_start;
    const char *keys_end; // from here on, too little can be read for a spelling's key
    Id file;
    uint32_t line, line_shift; // `#line` has added the shift
    LexerState state;
    uint8_t flags;    // of the next token
    bool is_skipping; // most tokens then get no text
    Location open_comment;
    const Spellings *spellings; // may be null
    SpellingSlot *last;         // of the last token since lexer_scan_plain that has a slot
    // While it replays
    const Token *recorded;
    const uint32_t *spelling_starts;
    const char *characters;
    Id *interned;
} Lexer;

// The text must be followed by a zero byte or a line break.
void lexer_start(Lexer *lexer, Pool *pool, Id file, Bytes text, LexerState state);
Token lexer_scan(Lexer *lexer);
// Scans for as long as there is room and the spellings are marked as plain. Returns the end of the
// tokens. The lexer must have a table of spellings.
Token *lexer_scan_plain(Lexer *lexer, Token *tokens, const Token *end);
// The same for any spellings that are in the table, within a directive's line or a fragment.
Token *lexer_scan_known(Lexer *lexer, Token *tokens, const Token *end);

// Takes the end of a directive's line, if that comes at once.
static inline bool lexer_accept_line_end(Lexer *lexer)
{
    if (lexer->recorded || lexer->state != LEXER_IN_DIRECTIVE || *lexer->at != '\n')
        return false;
    lexer->state = LEXER_IN_TEXT;
    lexer->flags = 0;
    return true;
}

// Takes the rest of a directive's line unread, with its end, if it has no `#`, comment or joined
// line.
bool lexer_take_plain_line(Lexer *lexer, Bytes *text);

// After a token, passes the rest of its line, if that has no comment, literal or joined line.
void lexer_skip_plain_text(Lexer *lexer);

// recordings.c

// Makes a lexer that has just started read what frontend_record_tokens gave for its text.
void lexer_start_replay(Lexer *lexer, Bytes recording);
Token lexer_replay(Lexer *lexer);
// Returns the next TOKEN_DIRECTIVE or the end, and interns nothing on the way.
Token lexer_skip_to_directive(Lexer *lexer);

static inline Token lexer_next(Lexer *lexer)
{
    return lexer->recorded ? lexer_replay(lexer) : lexer_scan(lexer);
}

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
