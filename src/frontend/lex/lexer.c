// Cuts source text into tokens. A backslash before a line break joins the lines anywhere.
#include "frontend/lex/lexer.h"

#include <string.h>

enum { MAX_RAW_DELIMITER = 16 };

void lexer_start(Lexer *lexer, Pool *pool, Id file, Bytes text)
{
    *lexer = (Lexer){.pool = pool,
                     .at = text.data,
                     .end = text.data + text.size,
                     .line_start = text.data,
                     .file = file,
                     .line = 1,
                     .spelling.arena = &pool->arena};
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool is_name_character(char character)
{
    return ((character | 32) >= 'a' && (character | 32) <= 'z') || is_digit(character) ||
           character == '_' || character & 0x80;
}

static inline size_t line_break_length(const char *at)
{
    return *at == '\n' ? 1 : (*at == '\r' ? 1 + (at[1] == '\n') : 0);
}

static void start_line(Lexer *lexer, const char *at)
{
    lexer->at = lexer->line_start = at;
    lexer->line++;
}

// The next character, after any joins of lines.
static inline char peek(Lexer *lexer)
{
    while (*lexer->at == '\\' && line_break_length(lexer->at + 1))
        start_line(lexer, lexer->at + 1 + line_break_length(lexer->at + 1));
    return *lexer->at;
}

static bool is_at_break(Lexer *lexer)
{
    return peek(lexer) == '\n' || *lexer->at == '\r' || lexer->at == lexer->end;
}

static void take(Lexer *lexer)
{
    VEC_PUSH(lexer->spelling.arena, &lexer->spelling, *lexer->at++);
}

static bool take_if(Lexer *lexer, char wanted)
{
    if (peek(lexer) != wanted)
        return false;
    take(lexer);
    return true;
}

static Location here(const Lexer *lexer)
{
    size_t column = (size_t)(lexer->at - lexer->line_start) + 1;
    return (Location){lexer->file, column < IR_MAX_COLUMN ? (uint32_t)column : IR_MAX_COLUMN,
                      lexer->line < IR_MAX_LINE ? lexer->line : IR_MAX_LINE};
}

static void skip_block_comment(Lexer *lexer)
{
    Location start = here(lexer);
    for (lexer->at += 2; lexer->at < lexer->end;) {
        if (line_break_length(lexer->at)) {
            start_line(lexer, lexer->at + line_break_length(lexer->at));
        } else if (*lexer->at++ == '*' && peek(lexer) == '/') {
            lexer->at++;
            return;
        }
    }
    ir_error(lexer->pool, start, E_UNTERMINATED, "this comment has no end");
}

// Stops at a line break. Returns whether anything was skipped.
static inline bool skip_blanks(Lexer *lexer)
{
    for (bool has_skipped = false;; has_skipped = true) {
        char character = peek(lexer);
        if (character == ' ' || character == '\t' || character == '\f' || character == '\v') {
            do
                lexer->at++;
            while (*lexer->at == ' ');
        } else if (character == '/' && lexer->at[1] == '/') {
            while (!is_at_break(lexer))
                lexer->at += 1 + strcspn(lexer->at + 1, "\r\n\\");
        } else if (character == '/' && lexer->at[1] == '*') {
            skip_block_comment(lexer);
        } else if (character == '\xC2' && lexer->at[1] == '\xA0') {
            lexer->at += 2; // a no-break space, left by pasting
        } else if (character == '\xEF' && strncmp(lexer->at, "\xEF\xBB\xBF", 3) == 0) {
            lexer->at += 3; // a byte order mark, left by joining files
        } else {
            return has_skipped;
        }
    }
}

bool lexer_is_at_line_end(Lexer *lexer)
{
    lexer->has_skipped |= skip_blanks(lexer);
    return is_at_break(lexer);
}

Id lexer_rest_of_line(Lexer *lexer)
{
    Text *text = &lexer->spelling;
    skip_blanks(lexer);
    for (text->count = 0; !is_at_break(lexer);)
        take(lexer);
    while (text->count && (VEC_LAST(text) == ' ' || VEC_LAST(text) == '\t'))
        text->count--;
    return ir_string(lexer->pool, text_string(text), text->count);
}

static TokenKind lex_quoted(Lexer *lexer, char quote)
{
    for (take(lexer); !is_at_break(lexer); take(lexer)) {
        if (take_if(lexer, quote))
            return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        if (take_if(lexer, '\\') && is_at_break(lexer))
            break;
    }
    return TOKEN_INVALID;
}

static TokenKind lex_raw_string(Lexer *lexer)
{
    const char *delimiter = lexer->at + 2;
    size_t length = strcspn(delimiter, "( \r\n");
    if (delimiter[length] != '(' || length > MAX_RAW_DELIMITER) {
        take(lexer);
        return TOKEN_INVALID;
    }
    while (lexer->at < lexer->end) {
        const char *at = lexer->at;
        if (*at == ')' && strncmp(at + 1, delimiter, length) == 0 && at[length + 1] == '"') {
            text_append(&lexer->spelling, at, length + 2);
            lexer->at += length + 2;
            return TOKEN_STRING;
        }
        if (line_break_length(at)) {
            text_add_char(&lexer->spelling, '\n');
            start_line(lexer, at + line_break_length(at));
        } else {
            take(lexer);
        }
    }
    return TOKEN_INVALID;
}

// In `1.xxx` and `0..5` the dot is not part of the number.
static bool dot_belongs_to_number(const char *dot, bool is_hexadecimal)
{
    if (dot[1] == '.' || !is_name_character(dot[1]) || is_digit(dot[1]) || is_hexadecimal)
        return dot[1] != '.';
    return dot[1] != 'x' && dot[1] != 'r';
}

static void lex_number(Lexer *lexer)
{
    bool is_hexadecimal = lexer->at[0] == '0' && (lexer->at[1] | 32) == 'x';
    for (bool has_dot = false;; take(lexer)) {
        char character = peek(lexer);
        char last = lexer->spelling.count ? VEC_LAST(&lexer->spelling) : '\0';
        if (character == '.' && !has_dot && dot_belongs_to_number(lexer->at, is_hexadecimal))
            has_dot = true;
        else if (!is_name_character(character) &&
                 !((character == '+' || character == '-') &&
                   (last | 32) == (is_hexadecimal ? 'p' : 'e')) &&
                 !(character == '#' && strncmp(lexer->at, "#INF", 4) == 0))
            return;
    }
}

static TokenKind lex_punctuation(Lexer *lexer)
{
    char first = *lexer->at;
    take(lexer);
    switch (first) {
    case '.':
        if (take_if(lexer, '.'))
            take_if(lexer, '.');
        break;
    case '<':
        take_if(lexer, '<');
        take_if(lexer, '=');
        break;
    case '-':
    case '=':
        (void)(take_if(lexer, '>') || take_if(lexer, '=') || take_if(lexer, first));
        break;
    case '+':
    case '&':
    case '|':
        (void)(take_if(lexer, first) || take_if(lexer, '='));
        break;
    case '*':
    case '/':
    case '%':
    case '^':
    case '!':
    case '>':
        take_if(lexer, '=');
        break;
    case ':':
    case '#':
    case '$':
        take_if(lexer, first);
        break;
    default:
        return first && strchr("()[]{};,?~@", first) ? TOKEN_PUNCTUATION : TOKEN_INVALID;
    }
    return TOKEN_PUNCTUATION;
}

static TokenKind lex_spelling(Lexer *lexer)
{
    char first = *lexer->at;
    if (is_digit(first) || (first == '.' && is_digit(lexer->at[1]))) {
        lex_number(lexer);
        return TOKEN_NUMBER;
    }
    if (first == 'R' && lexer->at[1] == '"')
        return lex_raw_string(lexer);
    if (first == '"' || first == '\'')
        return lex_quoted(lexer, first);
    if (!is_name_character(first))
        return lex_punctuation(lexer);
    while (is_name_character(peek(lexer)))
        take(lexer);
    return TOKEN_NAME;
}

// The commonest tokens need no interning.
static inline Word single_character_word(char character)
{
    static const uint8_t words[128] = {
        ['('] = WORD_LEFT_PAREN,    [')'] = WORD_RIGHT_PAREN, ['['] = WORD_LEFT_BRACKET,
        [']'] = WORD_RIGHT_BRACKET, ['{'] = WORD_LEFT_BRACE,  ['}'] = WORD_RIGHT_BRACE,
        [';'] = WORD_SEMICOLON,     [','] = WORD_COMMA};
    return character & 0x80 ? WORD_UNKNOWN : words[(int)character];
}

Token lexer_next(Lexer *lexer)
{
    Token token = {.flags = lexer->at == lexer->line_start ? TOKEN_STARTS_LINE : 0};
    token.flags |= lexer->has_skipped ? TOKEN_FOLLOWS_SPACE : 0;
    lexer->has_skipped = false;
    for (;; token.flags = TOKEN_STARTS_LINE | TOKEN_FOLLOWS_SPACE) {
        token.flags |= skip_blanks(lexer) ? TOKEN_FOLLOWS_SPACE : 0;
        if (!line_break_length(lexer->at))
            break;
        start_line(lexer, lexer->at + line_break_length(lexer->at));
    }
    token.location = here(lexer);
    if (lexer->at == lexer->end)
        return token;
    const char *start = lexer->at;
    token.word = single_character_word(*start);
    if (token.word) {
        lexer->at++;
        token.kind = TOKEN_PUNCTUATION;
        token.text = ir_name(lexer->pool, token.word);
        return token;
    }
    const char *end = start;
    while (is_name_character(*end))
        end++;
    if (end > start && !is_digit(*start) && *end != '\\' && *end != '"') {
        lexer->at = end;
        token.kind = TOKEN_NAME;
        token.text = ir_string(lexer->pool, start, (size_t)(end - start));
    } else {
        lexer->spelling.count = 0;
        token.kind = lex_spelling(lexer);
        token.text = ir_string(lexer->pool, lexer->spelling.items, lexer->spelling.count);
    }
    token.word = ir_word(lexer->pool, token.text);
    return token;
}
