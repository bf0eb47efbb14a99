// Obeys `#pragma once` and `#pragma warning`.
#include "frontend/lex/preprocessor.h"

#include <string.h>

static void mark_line(Preprocessor *preprocessor, uint32_t lines_ahead, const WarningRule *rules)
{
    const Lexer *lexer = &VEC_LAST(&preprocessor->files).lexer;
    SourcePlace place = {ir_chars(preprocessor->pool, lexer->file), lexer->line + lines_ahead, 0};
    diagnostics_set_rules(preprocessor->pool->diagnostics, place, rules);
}

void preprocessor_mark_warnings(Preprocessor *preprocessor)
{
    mark_line(preprocessor, 0, preprocessor->warning_rules);
}

static bool is_spelled(const Preprocessor *preprocessor, const Token *token, const char *spelling)
{
    return strcmp(ir_chars(preprocessor->pool, token->text), spelling) == 0;
}

// One `action : numbers`. Returns what follows it, or null if it is malformed.
static const Token *read_rules(Preprocessor *preprocessor, const Token *at,
                               const WarningRule **rules)
{
    static const char *const actions[] = {[WARNING_DEFAULT] = "default",
                                          [WARNING_DISABLED] = "disable",
                                          [WARNING_AS_ERROR] = "error"};
    bool is_suppression = is_spelled(preprocessor, at, "suppress");
    WarningAction action = is_suppression ? WARNING_DISABLED : WARNING_DEFAULT;
    bool is_known = is_suppression || is_spelled(preprocessor, at, "once");
    for (size_t i = 0; i < COUNT_OF(actions) && !is_known; i++) {
        is_known = is_spelled(preprocessor, at, actions[i]);
        action = (WarningAction)i;
    }
    if (!is_known || at[1].word != WORD_COLON)
        return NULL;
    Diagnostics *diagnostics = preprocessor->pool->diagnostics;
    for (at += 2; at->kind == TOKEN_NUMBER; at += 1 + (at[1].word == WORD_COMMA)) {
        uint32_t code = (uint32_t)literal_number(preprocessor->pool, *at).integer;
        *rules = diagnostics_add_rule(diagnostics, *rules, code, action);
        if (!is_suppression)
            preprocessor->warning_rules =
                diagnostics_add_rule(diagnostics, preprocessor->warning_rules, code, action);
    }
    return at + (at->word == WORD_SEMICOLON);
}

static void obey_warning(Preprocessor *preprocessor, TokenVec line, Location location)
{
    bool is_enclosed = line.count > 3 && line.items[1].word == WORD_LEFT_PAREN &&
                       VEC_LAST(&line).word == WORD_RIGHT_PAREN;
    const Token *at = is_enclosed ? line.items + 2 : NULL;
    // `suppress` holds for one line only.
    const WarningRule *next_line = preprocessor->warning_rules;
    if (at && is_spelled(preprocessor, at, "push")) {
        VEC_PUSH(preprocessor->lasting, &preprocessor->pushed_warning_rules, next_line);
    } else if (at && is_spelled(preprocessor, at, "pop")) {
        if (preprocessor->pushed_warning_rules.count)
            next_line = preprocessor->warning_rules =
                preprocessor->pushed_warning_rules
                    .items[--preprocessor->pushed_warning_rules.count];
        else
            ir_warning(preprocessor->pool, location, W_BAD_PRAGMA, "this 'pop' has no 'push'");
    } else {
        while (at && at->word != WORD_RIGHT_PAREN)
            at = read_rules(preprocessor, at, &next_line);
    }
    if (!at)
        ir_warning(preprocessor->pool, location, W_BAD_PRAGMA, "this malformed pragma is ignored");
    mark_line(preprocessor, 1, next_line);
    mark_line(preprocessor, 2, preprocessor->warning_rules);
}

void preprocessor_obey_pragma(Preprocessor *preprocessor, TokenVec line, Location location)
{
    Pool *pool = preprocessor->pool;
    if (!line.count)
        return;
    if (line.items[0].word == WORD_once)
        map_put(preprocessor->lasting, &preprocessor->guards,
                ir_c_string(pool, VEC_LAST(&preprocessor->files).source.identity),
                GUARDED_BY_PRAGMA);
    else if (line.items[0].word == WORD_warning)
        obey_warning(preprocessor, line, location);
    else
        ir_warning(pool, location, W_UNKNOWN_PRAGMA, "the unknown pragma '%s' is ignored",
                   ir_chars(pool, line.items[0].text));
}
