// Cuts source text into tokens. A backslash before a line break joins the lines anywhere.
#include "frontend/lex/lexer.h"

#include <string.h>

enum { MAX_RAW_DELIMITER = 16 };

void lexer_start(Lexer *lexer, Pool *pool, Id file, Bytes text, LexerState state)
{
    *lexer = (Lexer){
        .pool = pool,
        .at = text.data,
        .end = text.data + text.size,
        .line_start = text.data,
        .keys_end = text.data + (text.size > SPELLING_SIZE + 1 ? text.size - SPELLING_SIZE - 1 : 0),
        .file = file,
        .line = 1,
        .state = state,
        .flags = state == LEXER_IN_TEXT ? TOKEN_STARTS_LINE : 0};
}

enum { IN_NAME = 1, MAY_BE_BLANK = 2, ENDS_OPERATOR = 4 };

// ENDS_OPERATOR is for the commonest characters that no punctuation can go on with.
static const uint8_t classes[256] = {['0' ... '9'] = IN_NAME,
                                     ['A' ... 'Z'] = IN_NAME | ENDS_OPERATOR,
                                     ['a' ... 'z'] = IN_NAME | ENDS_OPERATOR,
                                     ['_'] = IN_NAME | ENDS_OPERATOR,
                                     [0x80 ... 0xC1] = IN_NAME,
                                     [0xC2] = IN_NAME | MAY_BE_BLANK,
                                     [0xC3 ... 0xEE] = IN_NAME,
                                     [0xEF] = IN_NAME | MAY_BE_BLANK,
                                     [0xF0 ... 0xFF] = IN_NAME,
                                     ['('] = ENDS_OPERATOR,
                                     ['\\'] = MAY_BE_BLANK,
                                     ['\0'] = MAY_BE_BLANK,
                                     ['\t' ... '\r'] = MAY_BE_BLANK,
                                     [' '] = MAY_BE_BLANK | ENDS_OPERATOR,
                                     ['/'] = MAY_BE_BLANK};

static inline bool is_in(char character, unsigned class)
{
    return classes[(unsigned char)character] & class;
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline size_t line_break_length(const char *at)
{
    return *at == '\n' ? 1 : (*at == '\r' ? 1 + (at[1] == '\n') : 0);
}

static inline bool is_join(const char *at)
{
    return *at == '\\' && line_break_length(at + 1);
}

static inline void start_line(Lexer *lexer, const char *at)
{
    lexer->at = lexer->line_start = at;
    lexer->line++;
}

// The next character, after any joins of lines.
static inline char peek(Lexer *lexer)
{
    while (is_join(lexer->at))
        start_line(lexer, lexer->at + 1 + line_break_length(lexer->at + 1));
    return *lexer->at;
}

static bool is_at_break(Lexer *lexer)
{
    return peek(lexer) == '\n' || *lexer->at == '\r' || lexer->at == lexer->end;
}

static inline Location place_of(const Lexer *lexer, const char *at)
{
    size_t column = (size_t)(at - lexer->line_start) + 1;
    return (Location){lexer->file, column < IR_MAX_COLUMN ? (uint32_t)column : IR_MAX_COLUMN,
                      lexer->line < IR_MAX_LINE ? lexer->line : IR_MAX_LINE};
}

// Tokens are made as two halves in registers: reading back a struct that was written a member at a
// time stalls the processor.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(Token) == 16,
               "the layout of a Token");
enum { FLAGS_SHIFT = 8, COLUMN_SHIFT = 32, LINE_SHIFT = 42 };

static inline uint64_t token_head(unsigned kind, unsigned word, Id text)
{
    return kind | word << 16 | (uint64_t)text << 32;
}

// The second half, without the column.
static inline uint64_t token_line(const Lexer *lexer)
{
    return lexer->file | place_of(lexer, lexer->line_start).line * (UINT64_C(1) << LINE_SHIFT);
}

static inline Token join_halves(uint64_t head, uint64_t line, size_t column)
{
    const uint64_t halves[] = {
        head, line | (uint64_t)(column < IR_MAX_COLUMN ? column : IR_MAX_COLUMN) << COLUMN_SHIFT};
    Token token;
    memcpy(&token, halves, sizeof token);
    return token;
}

static inline Token make_token(const Lexer *lexer, const char *at, uint64_t head, unsigned flags)
{
    return join_halves(head | flags << FLAGS_SHIFT, token_line(lexer),
                       (size_t)(at - lexer->line_start) + 1);
}

static void skip_block_comment(Lexer *lexer)
{
    Location start = place_of(lexer, lexer->at);
    for (lexer->at += 2; (lexer->at += strcspn(lexer->at, "*\r\n")) < lexer->end;) {
        if (line_break_length(lexer->at)) {
            start_line(lexer, lexer->at + line_break_length(lexer->at));
        } else if (*lexer->at++ == '*' && peek(lexer) == '/') {
            lexer->at++;
            return;
        }
    }
    lexer->open_comment = start;
}

// Stops at the line break that ends a directive.
static void skip_blanks(Lexer *lexer)
{
    for (;; lexer->flags |= TOKEN_FOLLOWS_SPACE) {
        char character = peek(lexer);
        const char *at = lexer->at;
        if (at == lexer->end)
            return;
        if (character == ' ' || character == '\t' || character == '\f' || character == '\v') {
            while (*++at == ' ') {
            }
            lexer->at = at;
        } else if (line_break_length(at) && lexer->state < LEXER_AT_DIRECTIVE) {
            start_line(lexer, at + line_break_length(at));
            lexer->flags |= lexer->state == LEXER_IN_TEXT ? TOKEN_STARTS_LINE : 0;
        } else if (character == '/' && at[1] == '/') {
            while (!is_at_break(lexer))
                lexer->at += 1 + strcspn(lexer->at + 1, "\r\n\\");
        } else if (character == '/' && at[1] == '*') {
            skip_block_comment(lexer);
        } else if (character == '\xC2' && at[1] == '\xA0') {
            lexer->at += 2; // a no-break space, left by pasting
        } else if (character == '\xEF' && strncmp(at, "\xEF\xBB\xBF", 3) == 0) {
            lexer->at += 3; // a byte order mark, left by joining files
        } else {
            return;
        }
    }
}

// The functions named end_of_ know nothing of joined lines, and stop at one.

static const char *end_of_quoted(const char *at, const char *end, uint8_t *kind)
{
    char quote = *at;
    for (at++; at < end && !line_break_length(at) && !is_join(at); at++) {
        if (*at == quote) {
            *kind = quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
            return at + 1;
        }
        at += *at == '\\' && at + 1 < end && !is_join(at + 1);
    }
    *kind = TOKEN_INVALID;
    return at;
}

// In `1.xxx`, `1u.toInt()` and `0..5` the dot is not part of the number.
static bool dot_belongs_to_number(const char *dot, bool is_hexadecimal)
{
    if (is_digit(dot[1]))
        return true;
    bool follows_digit =
        is_digit(dot[-1]) || (is_hexadecimal && ((dot[-1] | 32) <= 'f' || (dot[-1] | 32) == 'x'));
    return follows_digit && dot[1] != '.' && dot[1] != 'x' && dot[1] != 'r';
}

static inline const char *end_of_number(const char *at)
{
    bool is_hexadecimal = at[0] == '0' && (at[1] | 32) == 'x';
    for (bool has_dot = false;; at++) {
        while (is_in(*at, IN_NAME))
            at++;
        if (*at == '.' && !has_dot && dot_belongs_to_number(at, is_hexadecimal))
            has_dot = true;
        else if (!((*at == '+' || *at == '-') && (at[-1] | 32) == (is_hexadecimal ? 'p' : 'e')) &&
                 !(*at == '#' && strncmp(at, "#INF", 4) == 0))
            return at;
    }
}

static const char *end_of_punctuation(const char *at, uint8_t *kind)
{
    char first = *at++;
    *kind = TOKEN_PUNCTUATION;
    switch (first) {
    case '.':
        return at + (*at == '.' ? 1 + (at[1] == '.') : 0);
    case '<':
        at += *at == '<';
        return at + (*at == '=');
    case '-':
    case '=':
        return at + (*at == '>' || *at == '=' || *at == first);
    case '+':
    case '&':
    case '|':
        return at + (*at == first || *at == '=');
    case '*':
    case '/':
    case '%':
    case '^':
    case '!':
    case '>':
        return at + (*at == '=');
    case ':':
    case '#':
    case '$':
        return at + (*at == first);
    default:
        *kind = first && strchr("()[]{};,?~@", first) ? TOKEN_PUNCTUATION : TOKEN_INVALID;
        return at;
    }
}

static inline __attribute__((always_inline)) const char *
end_of_token(const char *at, const char *end, uint8_t *kind)
{
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        *kind = TOKEN_NUMBER;
        return end_of_number(at);
    }
    if (!is_in(*at, IN_NAME))
        return *at == '"' || *at == '\'' ? end_of_quoted(at, end, kind)
                                         : end_of_punctuation(at, kind);
    *kind = TOKEN_NAME;
    while (is_in(*++at, IN_NAME)) {
    }
    return at;
}

static void spell(Lexer *lexer, Token *token, const char *characters, size_t length)
{
    token->text = ir_string(lexer->pool, characters, length);
    token->word = ir_word(lexer->pool, token->text);
}

// Takes the token from `start` to `end`.
static inline Token take_token(Lexer *lexer, const char *start, const char *end, unsigned kind,
                               unsigned flags)
{
    lexer->at = end;
    if (lexer->is_skipping && lexer->state != LEXER_AT_DIRECTIVE)
        return make_token(lexer, start, kind, flags);
    Id text = ir_string(lexer->pool, start, (size_t)(end - start));
    return make_token(lexer, start, token_head(kind, ir_word(lexer->pool, text), text), flags);
}

// Copies that many characters, or as many as the line has left, without its joins.
static Text take_joined(Lexer *lexer, size_t count)
{
    Text joined = {.arena = &lexer->pool->scratch};
    while (joined.count < count && !is_at_break(lexer))
        text_add_char(&joined, *lexer->at++);
    return joined;
}

static void lex_joined(Lexer *lexer, Token *token)
{
    enum { LOOKAHEAD = 4 };
    size_t length = 0;
    for (size_t window = 16; !length; window *= 2) {
        Lexer ahead = *lexer;
        Text joined = take_joined(&ahead, window);
        const char *start = text_string(&joined);
        length = (size_t)(end_of_token(start, start + joined.count, &token->kind) - start);
        length = length + LOOKAHEAD > window ? 0 : length;
    }
    spell(lexer, token, take_joined(lexer, length).items, length);
}

static void lex_raw_string(Lexer *lexer, Token *token)
{
    Text spelling = {.arena = &lexer->pool->scratch};
    const char *delimiter = lexer->at + 2;
    size_t length = 0;
    while (length <= MAX_RAW_DELIMITER && !strchr("( \r\n", delimiter[length]))
        length++;
    token->kind = TOKEN_INVALID;
    text_add_char(&spelling, *lexer->at++);
    while (delimiter[length] == '(' && length <= MAX_RAW_DELIMITER && lexer->at < lexer->end &&
           token->kind == TOKEN_INVALID) {
        const char *at = lexer->at;
        if (*at == ')' && strncmp(at + 1, delimiter, length) == 0 && at[length + 1] == '"') {
            text_append(&spelling, at, length + 2);
            lexer->at += length + 2;
            token->kind = TOKEN_STRING;
        } else if (line_break_length(at)) {
            text_add_char(&spelling, '\n');
            start_line(lexer, at + line_break_length(at));
        } else {
            text_add_char(&spelling, *lexer->at++);
        }
    }
    spell(lexer, token, spelling.items, spelling.count);
}

static void lex_message(Lexer *lexer, Token *token)
{
    Text text = take_joined(lexer, SIZE_MAX);
    while (text.count && (VEC_LAST(&text) == ' ' || VEC_LAST(&text) == '\t'))
        text.count--;
    token->kind = TOKEN_MESSAGE;
    spell(lexer, token, text_string(&text), text.count);
    lexer->state = LEXER_IN_DIRECTIVE;
}

static Token lex_end(Lexer *lexer, Token token)
{
    if (lexer->state >= LEXER_AT_DIRECTIVE) {
        token.kind = TOKEN_LINE_END;
        lexer->state = LEXER_IN_TEXT;
    } else if (lexer->open_comment.line) {
        token.flags |= TOKEN_IS_IN_COMMENT;
        token.location = lexer->open_comment;
        lexer->open_comment = (Location){0};
    }
    return token;
}

static inline void name_directive(Lexer *lexer, Word word)
{
    lexer->state =
        word == WORD_error || word == WORD_warning ? LEXER_AT_MESSAGE : LEXER_IN_DIRECTIVE;
}

// Whatever comes next. lexer_scan only has shorter ways to the commonest tokens.
__attribute__((noinline)) static Token lex_any(Lexer *lexer)
{
    skip_blanks(lexer);
    const char *start = lexer->at;
    Token token = {.flags = lexer->flags, .location = place_of(lexer, start)};
    lexer->flags = 0;
    if (lexer->state != LEXER_AT_MESSAGE && (start == lexer->end || line_break_length(start)))
        return lex_end(lexer, token);
    ArenaMark mark = arena_mark(&lexer->pool->scratch);
    const char *end;
    if (lexer->state == LEXER_AT_MESSAGE)
        lex_message(lexer, &token);
    else if (start[0] == 'R' && start[1] == '"')
        lex_raw_string(lexer, &token);
    else if (is_join(end = end_of_token(start, lexer->end, &token.kind)) ||
             (*start == '#' && lexer->is_skipping))
        lex_joined(lexer, &token);
    else
        token = take_token(lexer, start, end, token.kind, token.flags);
    arena_release(&lexer->pool->scratch, mark);
    if (lexer->state == LEXER_AT_DIRECTIVE)
        name_directive(lexer, token.word);
    if (token.word == WORD_HASH && token.flags & TOKEN_STARTS_LINE) {
        token.kind = TOKEN_DIRECTIVE;
        lexer->state = LEXER_AT_DIRECTIVE;
    }
    return token;
}

// Whether the same key gives the same token wherever it is.
static bool is_decided_by_key(Token token, const char *start, size_t length)
{
    if (!token.text || length >= SPELLING_SIZE || *start & 0x80)
        return false;
    char last = (char)(start[length - 1] | 32);
    if (token.kind == TOKEN_NUMBER)
        return *start != '.' && last != 'e' && last != 'p';
    return token.kind == TOKEN_NAME ||
           (token.kind == TOKEN_PUNCTUATION && (length == 1 || (last != '<' && last != '.')));
}

// Punctuation of one character, which needs no table. Those from WORD_DOT on may start longer ones.
static inline Word single_character_word(const char *at)
{
    static const uint8_t words[256] = {
        ['('] = WORD_LEFT_PAREN,    [')'] = WORD_RIGHT_PAREN, ['['] = WORD_LEFT_BRACKET,
        [']'] = WORD_RIGHT_BRACKET, ['{'] = WORD_LEFT_BRACE,  ['}'] = WORD_RIGHT_BRACE,
        [';'] = WORD_SEMICOLON,     [','] = WORD_COMMA,       ['.'] = WORD_DOT,
        ['='] = WORD_ASSIGN,        ['+'] = WORD_PLUS,        ['-'] = WORD_MINUS,
        ['*'] = WORD_STAR,          ['<'] = WORD_LESS,        ['>'] = WORD_GREATER};
    Word word = words[(unsigned char)*at];
    return word >= WORD_DOT && !is_in(at[1], ENDS_OPERATOR) ? WORD_UNKNOWN : word;
}

static inline Token leave_to_any(Lexer *lexer, const char *at, unsigned flags)
{
    lexer->at = at;
    lexer->flags = (uint8_t)flags;
    return lex_any(lexer);
}

// A token that is written in one piece, and is not in its slot.
__attribute__((noinline)) static Token lex_new(Lexer *lexer, const char *start, unsigned flags,
                                               size_t key_length, SpellingSlot *slot)
{
    uint8_t kind = TOKEN_NAME;
    const char *end = start + key_length;
    if (!is_in(*start, IN_NAME) || is_digit(*start) || is_in(*end, IN_NAME))
        end = end_of_token(start, lexer->end, &kind);
    if (*end == '\\' || *end == '"')
        return leave_to_any(lexer, start, flags);
    Token token = take_token(lexer, start, end, kind, flags);
    if (end == start + key_length && is_decided_by_key(token, start, key_length)) {
        *slot = (SpellingSlot){spelling_key(start, key_length),
                               token_head(kind, token.word, token.text)};
        lexer->last = slot;
    }
    if (lexer->state == LEXER_AT_DIRECTIVE)
        name_directive(lexer, token.word);
    return token;
}

static inline bool may_be_blank(const char *at)
{
    return is_in(*at, MAY_BE_BLANK) && (*at != '/' || at[1] == '/' || at[1] == '*');
}

// What is neither blank nor punctuation of one character.
__attribute__((noinline)) static Token lex_spelled(Lexer *lexer, const char *at, unsigned flags)
{
    if (!lexer->spellings || at >= lexer->keys_end)
        return leave_to_any(lexer, at, flags);
    size_t length = spelling_key_length(at);
    SpellingKey key = spelling_key(at, length);
    SpellingSlot *slot = spelling_slot(*lexer->spellings, key);
    if (!spelling_matches(slot, key, at[length]))
        return lex_new(lexer, at, flags, length, slot);
    lexer->at = at + length;
    lexer->last = slot;
    Token token = make_token(lexer, at, slot->head, flags);
    if (lexer->state == LEXER_AT_DIRECTIVE)
        name_directive(lexer, token.word);
    return token;
}

__attribute__((noinline)) static Token lex_after_comments(Lexer *lexer, const char *at,
                                                          unsigned flags)
{
    lexer->at = at;
    lexer->flags = (uint8_t)flags;
    skip_blanks(lexer);
    return may_be_blank(lexer->at) ? lex_any(lexer) : lexer_scan(lexer);
}

static inline Token take_word(Lexer *lexer, const char *at, unsigned kind, unsigned flags,
                              Word word)
{
    lexer->at = at + 1;
    return make_token(lexer, at, token_head(kind, word, ir_name(lexer->pool, word)), flags);
}

Token lexer_scan(Lexer *lexer)
{
    const char *at = lexer->at;
    unsigned flags = lexer->flags;
    if (lexer->state == LEXER_AT_MESSAGE)
        return lex_any(lexer);
    lexer->flags = 0;
    for (;; flags |= TOKEN_FOLLOWS_SPACE, at++) {
        if (*at == ' ' || *at == '\t')
            continue;
        if (*at != '\n' && (*at != '\r' || at[1] != '\n'))
            break;
        if (lexer->state == LEXER_IN_DIRECTIVE) {
            lexer->at = at;
            lexer->state = LEXER_IN_TEXT;
            return make_token(lexer, at, TOKEN_LINE_END, flags);
        }
        if (lexer->state != LEXER_IN_TEXT)
            break;
        at += *at == '\r';
        start_line(lexer, at + 1);
        flags |= TOKEN_STARTS_LINE;
    }
    Word word = single_character_word(at);
    if (word && lexer->state != LEXER_AT_DIRECTIVE)
        return take_word(lexer, at, TOKEN_PUNCTUATION, flags, word);
    if (may_be_blank(at))
        return lex_after_comments(lexer, at, flags);
    if (*at != '#')
        return lex_spelled(lexer, at, flags);
    if (!(flags & TOKEN_STARTS_LINE) || at[1] == '#' || at[1] == '\\')
        return leave_to_any(lexer, at, flags);
    lexer->state = LEXER_AT_DIRECTIVE;
    return take_word(lexer, at, TOKEN_DIRECTIVE, flags, WORD_HASH);
}

// Takes the tokens that need no search of the pool: those of one line, or else the plain ones.
static inline __attribute__((always_inline)) Token *scan_run(Lexer *lexer, Token *tokens,
                                                             const Token *end, bool is_line)
{
    const Spellings spellings = *lexer->spellings;
    const Id *names = lexer->pool->known->words;
    const char *at = lexer->at;
    const char *last = lexer->keys_end;
    uint64_t line = token_line(lexer);
    uint64_t flags = (uint64_t)lexer->flags << FLAGS_SHIFT;
    while (tokens < end && at < last) {
        if (*at == ' ') {
            flags |= TOKEN_FOLLOWS_SPACE << FLAGS_SHIFT;
            at++;
        }
        size_t length = 1;
        Word word = single_character_word(at);
        uint64_t head;
        if (word) {
            head = token_head(TOKEN_PUNCTUATION, word, names[word]);
        } else if ((uint8_t)*at > ' ') {
            length = spelling_key_length(at);
            SpellingKey key = spelling_key(at, length);
            const SpellingSlot *slot = spelling_slot(spellings, key);
            if (!spelling_matches(slot, key, at[length]) || (!is_line && !slot->is_plain))
                break;
            head = slot->head;
        } else if (is_line) {
            break;
        } else {
            if (line_break_length(at)) {
                start_line(lexer, at += line_break_length(at));
                line = token_line(lexer);
                flags |= TOKEN_STARTS_LINE << FLAGS_SHIFT;
            } else if (*at != ' ' && *at != '\t') {
                break;
            }
            flags |= TOKEN_FOLLOWS_SPACE << FLAGS_SHIFT;
            while (at < last && memcmp(at, "    ", 4) == 0)
                at += 4;
            while (*at == ' ' || *at == '\t')
                at++;
            continue;
        }
        *tokens++ = join_halves(head | flags, line, (size_t)(at - lexer->line_start) + 1);
        at += length;
        flags = 0;
    }
    lexer->at = at;
    lexer->flags = (uint8_t)(flags >> FLAGS_SHIFT);
    return tokens;
}

Token *lexer_scan_plain(Lexer *lexer, Token *tokens, const Token *end)
{
    lexer->last = NULL;
    return lexer->recorded || lexer->state != LEXER_IN_TEXT ? tokens
                                                            : scan_run(lexer, tokens, end, false);
}

Token *lexer_scan_known(Lexer *lexer, Token *tokens, const Token *end)
{
    bool may = lexer->state == LEXER_IN_DIRECTIVE || lexer->state == LEXER_IN_FRAGMENT;
    return may && lexer->spellings && !lexer->recorded ? scan_run(lexer, tokens, end, true)
                                                       : tokens;
}

void lexer_skip_plain_text(Lexer *lexer)
{
    if (lexer->state != LEXER_IN_TEXT)
        return;
    const char *end = lexer->at + strcspn(lexer->at, "\r\n\\/\"'");
    if (line_break_length(end))
        lexer->at = end;
}

bool lexer_take_plain_line(Lexer *lexer, Bytes *text)
{
    if (lexer->recorded)
        return false;
    const char *end = lexer->at + strcspn(lexer->at, "\r\n\\#/\"'");
    if (!line_break_length(end))
        return false;
    *text = (Bytes){lexer->at, (size_t)(end - lexer->at)};
    lexer->at = end;
    lexer->state = LEXER_IN_TEXT;
    return true;
}
