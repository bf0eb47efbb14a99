// Records the tokens of a file, so that other compilations need not lex it.
//
// A recording is a header, the tokens, where each spelling starts, and the spellings. A token's
// text is a builtin node, or else the pool's base plus the number of a spelling.
#include "frontend/frontend.h"
#include "frontend/lex/lexer.h"

#include <string.h>

typedef struct RecordingHeader {
    uint32_t token_count, spelling_count;
} RecordingHeader;

Bytes frontend_record_tokens(Pool *pool, Bytes text)
{
    Arena *arena = &pool->arena;
    Lexer lexer;
    lexer_start(&lexer, pool, 0, text, LEXER_IN_TEXT);
    Spellings known = spellings_new(arena, text.size);
    lexer.spellings = &known;
    Text recording = {.arena = arena};
    Text spellings = {.arena = arena};
    RecordingHeader header = {0};
    Map numbers = {0};
    WordVec starts = {0};
    VEC_RESERVE(arena, &recording, text.size * 4);
    text_append(&recording, &header, sizeof header);
    for (Token token = {TOKEN_NAME}; token.kind != TOKEN_END; header.token_count++) {
        token = lexer_scan(&lexer);
        if (!ir_is_builtin(pool, token.text)) {
            uint32_t *number = map_place(arena, &numbers, token.text);
            if (!*number) {
                *number = numbers.count;
                VEC_PUSH(arena, &starts, spellings.count);
                text_append(&spellings, ir_chars(pool, token.text), ir_length(pool, token.text));
            }
            token.text = pool->base + *number - 1;
        }
        VEC_RESERVE(arena, &recording, sizeof token);
        memcpy(recording.items + recording.count, &token, sizeof token);
        recording.count += sizeof token;
    }
    header.spelling_count = starts.count;
    memcpy(recording.items, &header, sizeof header);
    VEC_PUSH(arena, &starts, spellings.count);
    text_append(&recording, starts.items, starts.count * sizeof *starts.items);
    text_append(&recording, spellings.items, spellings.count);
    return text_bytes(&recording);
}

void lexer_start_replay(Lexer *lexer, Bytes recording)
{
    const RecordingHeader *header = (const void *)recording.data;
    lexer->recorded = (const Token *)(header + 1);
    lexer->spelling_starts = (const uint32_t *)(lexer->recorded + header->token_count);
    lexer->characters = (const char *)(lexer->spelling_starts + header->spelling_count + 1);
    lexer->interned = ARENA_ARRAY(&lexer->pool->arena, Id, header->spelling_count);
}

Token lexer_replay(Lexer *lexer)
{
    Token token = *lexer->recorded;
    lexer->recorded += token.kind != TOKEN_END;
    lexer->line = token.location.line + lexer->line_shift;
    token.location.file = lexer->file;
    token.location.line = lexer->line < IR_MAX_LINE ? lexer->line : IR_MAX_LINE;
    if (ir_is_builtin(lexer->pool, token.text))
        return token;
    uint32_t number = token.text - lexer->pool->base;
    const uint32_t *start = &lexer->spelling_starts[number];
    if (!lexer->interned[number])
        lexer->interned[number] =
            ir_string(lexer->pool, lexer->characters + start[0], start[1] - start[0]);
    token.text = lexer->interned[number];
    return token;
}

Token lexer_skip_to_directive(Lexer *lexer)
{
    while (lexer->recorded && lexer->recorded->kind != TOKEN_END &&
           lexer->recorded->kind != TOKEN_DIRECTIVE)
        lexer->recorded++;
    lexer->is_skipping = true;
    Token token;
    while ((token = lexer_next(lexer)).kind != TOKEN_END && token.kind != TOKEN_DIRECTIVE) {
        if (token.flags & TOKEN_STARTS_LINE)
            lexer_skip_plain_text(lexer);
    }
    lexer->is_skipping = false;
    return token;
}
