// What the driver can ask of preprocessed source: text that compiles to the same program, and its
// imports.
#include "frontend/lex/preprocessor.h"

static void write_tokens(const Pool *pool, const Token *token, Text *output)
{
    for (const Token *last = NULL; token->kind != TOKEN_END; last = token++) {
        bool is_joined =
            last && last->word == WORD_GREATER && !(token->flags & TOKEN_FOLLOWS_SPACE);
        if (last && !is_joined)
            text_add_char(output, token->flags & TOKEN_STARTS_LINE ? '\n' : ' ');
        text_append(output, ir_chars(pool, token->text), ir_length(pool, token->text));
    }
    text_add_char(output, '\n');
}

void frontend_preprocess(Symbols *symbols, const FrontendJob *job, Text *output)
{
    Pool *pool = symbols->pool;
    uint32_t error_count = pool->diagnostics->error_count;
    for (uint32_t i = 0; i < job->file_count; i++) {
        Dialect dialect = {0};
        write_tokens(pool, preprocess(pool, job, &job->files[i], &dialect).items, output);
    }
    if (pool->diagnostics->error_count > error_count)
        ir_abandon(pool);
}

Strings frontend_list_imports(const Pool *pool, const Token *tokens, Arena *arena)
{
    Strings names = {0};
    for (const Token *at = tokens; at->kind != TOKEN_END; at++) {
        if (at->word != WORD_import || at[1].kind != TOKEN_NAME)
            continue;
        Text name = {.arena = arena};
        for (at++; at[1].word == WORD_DOT && at[2].kind == TOKEN_NAME; at += 2)
            text_format(&name, "%s/", ir_chars(pool, at->text));
        text_add(&name, ir_chars(pool, at->text));
        if (at[1].word == WORD_SEMICOLON)
            VEC_PUSH(arena, &names, name.items);
    }
    return names;
}
