// Reads files and obeys their directives.
#include "frontend/lex/preprocessor.h"

#include <strings.h>

enum { MAX_INCLUDE_DEPTH = 200 };

static Lexer *current_lexer(Preprocessor *preprocessor)
{
    return &VEC_LAST(&preprocessor->files).lexer;
}

static bool is_skipping(const Preprocessor *preprocessor)
{
    return preprocessor->conditionals.count && !VEC_LAST(&preprocessor->conditionals).is_active;
}

static void check_end(Pool *pool, Token end)
{
    if (end.flags & TOKEN_IS_IN_COMMENT)
        ir_fatal(pool, end.location, E_UNTERMINATED, "this comment has no end");
}

TokenVec preprocessor_read_line(Preprocessor *preprocessor, Lexer *lexer)
{
    enum { USUAL_LENGTH = 12 };
    TokenVec tokens = {arena_take(preprocessor->arena, USUAL_LENGTH * sizeof(Token)), 0,
                       USUAL_LENGTH};
    while (!lexer_accept_line_end(lexer)) {
        Token *end =
            lexer_scan_known(lexer, tokens.items + tokens.count, tokens.items + tokens.capacity);
        tokens.count = (uint32_t)(end - tokens.items);
        if (lexer_accept_line_end(lexer))
            break;
        Token token = lexer_next(lexer);
        check_end(preprocessor->pool, token);
        if (token.kind == TOKEN_END || token.kind == TOKEN_LINE_END)
            break;
        VEC_PUSH(preprocessor->arena, &tokens, token);
    }
    return tokens;
}

static TokenVec read_line(Preprocessor *preprocessor)
{
    return preprocessor_read_line(preprocessor, current_lexer(preprocessor));
}

static void open_file(Preprocessor *preprocessor, const SourceFile *source)
{
    Pool *pool = preprocessor->pool;
    OpenFile file = {.source = *source,
                     .outer_conditional_count = preprocessor->conditionals.count};
    lexer_start(&file.lexer, pool, ir_c_string(pool, source->path), source->text, LEXER_IN_TEXT);
    if (source->tokens.size)
        lexer_start_replay(&file.lexer, source->tokens);
    else
        preprocessor->opened_size += source->text.size;
    if (spellings_count_for(preprocessor->opened_size) > preprocessor->spellings.count)
        preprocessor->spellings = spellings_new(preprocessor->lasting, preprocessor->opened_size);
    file.lexer.spellings = &preprocessor->spellings;
    VEC_PUSH(preprocessor->lasting, &preprocessor->files, file);
    preprocessor_mark_warnings(preprocessor);
}

static Token read_macro_name(Preprocessor *preprocessor, TokenVec line, Location location)
{
    if (!line.count || line.items[0].kind != TOKEN_NAME) {
        ir_error(preprocessor->pool, location, E_BAD_DIRECTIVE, "expected the name of a macro");
        return (Token){.text = ir_name(preprocessor->pool, WORD_HASH)};
    }
    if (line.count > 1)
        ir_error(preprocessor->pool, location, E_TOKENS_AFTER_DIRECTIVE,
                 "there is more text after the macro's name");
    return line.items[0];
}

static void begin_conditional(Preprocessor *preprocessor, Token directive)
{
    TokenVec line = read_line(preprocessor);
    Conditional conditional = {.location = directive.location, .was_taken = true};
    if (!is_skipping(preprocessor)) {
        conditional.was_taken = conditional.is_active =
            directive.word == WORD_if
                ? preprocessor_evaluate(preprocessor, line, directive.location)
                : !preprocessor_is_defined(
                      preprocessor, read_macro_name(preprocessor, line, directive.location)) ==
                      (directive.word == WORD_ifndef);
    }
    OpenFile *file = &VEC_LAST(&preprocessor->files);
    if (!file->has_started && directive.word == WORD_ifndef && line.count == 1)
        file->guard = line.items[0].text;
    VEC_PUSH(preprocessor->lasting, &preprocessor->conditionals, conditional);
}

static void continue_conditional(Preprocessor *preprocessor, Token directive)
{
    Pool *pool = preprocessor->pool;
    TokenVec line = read_line(preprocessor);
    if (preprocessor->conditionals.count ==
        VEC_LAST(&preprocessor->files).outer_conditional_count) {
        ir_error(pool, directive.location, E_CONDITIONAL_NESTING, "'#%s' has no '#if'",
                 ir_chars(pool, directive.text));
        return;
    }
    Conditional *conditional = &VEC_LAST(&preprocessor->conditionals);
    if (directive.word == WORD_endif) {
        preprocessor->conditionals.count--;
        return;
    }
    OpenFile *file = &VEC_LAST(&preprocessor->files);
    if (preprocessor->conditionals.count == file->outer_conditional_count + 1)
        file->guard = 0;
    if (conditional->has_else)
        ir_error(pool, directive.location, E_CONDITIONAL_NESTING, "'#%s' follows '#else'",
                 ir_chars(pool, directive.text));
    conditional->has_else = directive.word == WORD_else;
    conditional->is_active =
        !conditional->was_taken &&
        (conditional->has_else || preprocessor_evaluate(preprocessor, line, directive.location));
    conditional->was_taken |= conditional->is_active;
}

// A file name has no escapes. Null if the line is not one.
static const char *read_file_name(Preprocessor *preprocessor, TokenVec line)
{
    const Pool *pool = preprocessor->pool;
    if (line.count && line.items[0].kind == TOKEN_STRING)
        return arena_string(preprocessor->arena, ir_chars(pool, line.items[0].text) + 1,
                            ir_length(pool, line.items[0].text) - 2);
    if (line.count < 3 || line.items[0].word != WORD_LESS || VEC_LAST(&line).word != WORD_GREATER)
        return NULL;
    Text name = {.arena = preprocessor->arena};
    for (uint32_t i = 1; i + 1 < line.count; i++) {
        text_add(&name, i > 1 && line.items[i].flags & TOKEN_FOLLOWS_SPACE ? " " : "");
        text_add(&name, ir_chars(pool, line.items[i].text));
    }
    return name.items;
}

SourceFile preprocessor_find_include(Preprocessor *preprocessor, TokenVec line, Location location,
                                     const char **name)
{
    if (line.count && line.items[0].kind == TOKEN_NAME)
        line = preprocessor_expand(preprocessor, line, false);
    *name = read_file_name(preprocessor, line);
    if (!*name)
        ir_fatal(preprocessor->pool, location, E_BAD_DIRECTIVE, "expected \"file\" or <file>");
    const FrontendHost *host = &preprocessor->job->host;
    SourceFile file;
    IncludeKind kind =
        line.count && line.items[0].kind == TOKEN_STRING ? INCLUDE_QUOTED : INCLUDE_ANGLED;
    return host->open_include(host->context, *name, kind,
                              VEC_LAST(&preprocessor->files).source.path, &file)
               ? file
               : (SourceFile){0};
}

static void include(Preprocessor *preprocessor, Location location)
{
    Pool *pool = preprocessor->pool;
    const char *name;
    SourceFile file =
        preprocessor_find_include(preprocessor, read_line(preprocessor), location, &name);
    if (!file.path)
        ir_fatal(pool, location, E_INCLUDE_FAILED, "cannot find the included file '%s'", name);
    Id guard = map_get(&preprocessor->guards, ir_c_string(pool, file.identity));
    if (guard == GUARDED_BY_PRAGMA || (guard && preprocessor_find(preprocessor, guard)))
        return;
    if (preprocessor->files.count > MAX_INCLUDE_DEPTH)
        ir_fatal(pool, location, E_LIMIT,
                 "includes nest more than %d deep; does '%s' include itself?", MAX_INCLUDE_DEPTH,
                 name);
    open_file(preprocessor, &file);
}

static void set_line(Preprocessor *preprocessor, Location location)
{
    Pool *pool = preprocessor->pool;
    TokenVec line = preprocessor_expand(preprocessor, read_line(preprocessor), false);
    Lexer *lexer = current_lexer(preprocessor);
    if (!line.count || line.items[0].word == WORD_default) {
        const SourceFile *source = &VEC_LAST(&preprocessor->files).source;
        lexer->file = ir_c_string(pool, source->path);
        lexer->line -= lexer->line_shift;
        lexer->line_shift = 0;
        return;
    }
    if (line.items[0].kind != TOKEN_NUMBER) {
        ir_error(pool, location, E_BAD_DIRECTIVE, "expected a line number after '#line'");
        return;
    }
    uint32_t number = (uint32_t)literal_number(pool, line.items[0]).integer - 1;
    lexer->line_shift += number - lexer->line;
    lexer->line = number;
    if (line.count > 1 && line.items[1].kind == TOKEN_STRING) {
        Text name = {.arena = preprocessor->arena};
        literal_add_characters(pool, line.items[1], &name);
        lexer->file = ir_c_string(pool, text_string(&name));
    }
}

static void set_language(Preprocessor *preprocessor, Location location)
{
    Pool *pool = preprocessor->pool;
    TokenVec line = read_line(preprocessor);
    const char *language = line.count > 1 ? ir_chars(pool, line.items[0].text) : "slang";
    const char *version = line.count ? ir_chars(pool, VEC_LAST(&line).text) : "";
    if (strcasecmp(language, "glsl") == 0)
        preprocessor->dialect->is_glsl = true;
    else if (strcasecmp(language, "slang") != 0)
        ir_error(pool, location, E_BAD_DIRECTIVE, "'%s' is not a known language", language);
    else if (!frontend_language_version(version, &preprocessor->dialect->version))
        ir_error(pool, location, E_BAD_DIRECTIVE, "'%s' is not a version of the language", version);
}

static void set_glsl_version(Preprocessor *preprocessor, Location location)
{
    TokenVec line = read_line(preprocessor);
    if (!line.count || line.items[0].kind != TOKEN_NUMBER)
        ir_error(preprocessor->pool, location, E_BAD_DIRECTIVE,
                 "expected a number after '#version'");
    preprocessor->dialect->is_glsl = true;
}

static const char *read_message(Preprocessor *preprocessor)
{
    TokenVec line = read_line(preprocessor);
    return line.count ? ir_chars(preprocessor->pool, line.items[0].text) : "";
}

__attribute__((noinline)) static void obey_active_directive(Preprocessor *preprocessor,
                                                            Token directive)
{
    Pool *pool = preprocessor->pool;
    Location location = directive.location;
    switch (directive.word) {
    case WORD_define:
        preprocessor_define(preprocessor, current_lexer(preprocessor), location);
        break;
    case WORD_undef:
        preprocessor_undefine(
            preprocessor, read_macro_name(preprocessor, read_line(preprocessor), location).text);
        break;
    case WORD_include:
        include(preprocessor, location);
        break;
    case WORD_line:
        set_line(preprocessor, location);
        break;
    case WORD_pragma:
        preprocessor_obey_pragma(preprocessor, read_line(preprocessor), location);
        break;
    case WORD_error:
        ir_error(pool, location, E_USER_ERROR, "#error: %s", read_message(preprocessor));
        break;
    case WORD_warning:
        ir_warning(pool, location, W_USER_WARNING, "#warning: %s", read_message(preprocessor));
        break;
    case WORD_language:
    case WORD_lang:
        set_language(preprocessor, location);
        break;
    case WORD_version:
        set_glsl_version(preprocessor, location);
        break;
    case WORD_extension:
        read_line(preprocessor);
        break;
    default:
        ir_error(pool, location, E_BAD_DIRECTIVE, "'#%s' is not a directive",
                 ir_chars(pool, directive.text));
        read_line(preprocessor);
    }
}

// The guard holds only if nothing else stands outside the file's conditionals.
static inline void note_contents(const Preprocessor *preprocessor, OpenFile *file)
{
    if (preprocessor->conditionals.count == file->outer_conditional_count)
        file->guard = 0;
}

__attribute__((noinline)) static void obey_directive(Preprocessor *preprocessor)
{
    uint32_t file = preprocessor->files.count - 1;
    Token directive = lexer_next(current_lexer(preprocessor));
    Word word = directive.word;
    ArenaMark mark = arena_mark(preprocessor->arena);
    if (word == WORD_if || word == WORD_ifdef || word == WORD_ifndef)
        begin_conditional(preprocessor, directive);
    else if (word == WORD_elif || word == WORD_else || word == WORD_endif)
        continue_conditional(preprocessor, directive);
    else if (!is_skipping(preprocessor) && directive.kind != TOKEN_LINE_END)
        obey_active_directive(preprocessor, directive);
    arena_release(preprocessor->arena, mark);
    preprocessor->files.items[file].has_started = true;
}

static void close_file(Preprocessor *preprocessor)
{
    const OpenFile *file = &preprocessor->files.items[--preprocessor->files.count];
    uint32_t *guard = map_place(preprocessor->lasting, &preprocessor->guards,
                                ir_c_string(preprocessor->pool, file->source.identity));
    *guard = *guard ? *guard : file->guard;
    preprocessor_mark_warnings(preprocessor);
}

Token preprocessor_read_file(Preprocessor *preprocessor)
{
    for (;;) {
        OpenFile *file = &VEC_LAST(&preprocessor->files);
        Token token = preprocessor->has_unread    ? preprocessor->unread
                      : is_skipping(preprocessor) ? lexer_skip_to_directive(&file->lexer)
                                                  : lexer_next(&file->lexer);
        preprocessor->has_unread = false;
        if (token.kind != TOKEN_END)
            note_contents(preprocessor, file);
        if (token.kind == TOKEN_DIRECTIVE) {
            obey_directive(preprocessor);
            continue;
        }
        file->has_started = true;
        if (token.kind != TOKEN_END)
            return token;
        check_end(preprocessor->pool, token);
        if (preprocessor->conditionals.count > file->outer_conditional_count)
            ir_fatal(preprocessor->pool, VEC_LAST(&preprocessor->conditionals).location,
                     E_CONDITIONAL_NESTING, "this conditional has no '#endif'");
        if (preprocessor->files.count == 1)
            return token;
        close_file(preprocessor);
    }
}

// Copies tokens of the current file for as long as they need nothing done.
static void copy_plain_tokens(Preprocessor *preprocessor, TokenVec *tokens)
{
    OpenFile *file = &VEC_LAST(&preprocessor->files);
    Token *at = tokens->items + tokens->count;
    const Token *end = tokens->items + tokens->capacity;
    for (; (at = lexer_scan_plain(&file->lexer, at, end)) < end; at++) {
        Token token = lexer_next(&file->lexer);
        if (token.kind == TOKEN_NAME ? token.word == WORD___LINE__ || token.word == WORD___FILE__ ||
                                           preprocessor_find(preprocessor, token.text)
                                     : token.kind == TOKEN_END || token.kind >= TOKEN_INVALID) {
            preprocessor->unread = token;
            preprocessor->has_unread = true;
            break;
        }
        *at = token;
        if (file->lexer.last)
            file->lexer.last->is_plain = true;
    }
    if (at > tokens->items + tokens->count) {
        note_contents(preprocessor, file);
        file->has_started = true;
    }
    tokens->count = (uint32_t)(at - tokens->items);
}

// The same for the tokens of the innermost expansion, up to a name.
static void copy_expanded_tokens(Preprocessor *preprocessor, TokenVec *tokens)
{
    Expansion *top = &VEC_LAST(&preprocessor->expansions);
    for (; top->at < top->end && top->at->kind > TOKEN_NAME && top->at->kind < TOKEN_INVALID;
         top->at++)
        VEC_PUSH(&preprocessor->pool->arena, tokens, *top->at);
}

static void report_invalid(Pool *pool, Token token)
{
    const char *text = ir_chars(pool, token.text);
    if (text[0] == '"' || text[0] == '\'' || text[0] == 'R')
        ir_fatal(pool, token.location, E_UNTERMINATED, "this literal has no closing quote");
    ir_fatal(pool, token.location, E_ILLEGAL_CHARACTER,
             "the character 0x%02X is not allowed here%s", (unsigned char)text[0],
             text[0] ? "" : "; is this UTF-16 without a byte order mark?");
}

TokenVec preprocess(Pool *pool, const FrontendJob *job, const SourceFile *file, Dialect *dialect)
{
    ArenaMark mark = arena_mark(&pool->scratch);
    Preprocessor preprocessor = {.pool = pool,
                                 .arena = &pool->scratch,
                                 .lasting = &pool->arena,
                                 .job = job,
                                 .first_new = pool->base + pool->word_count,
                                 .dialect = dialect};
    preprocessor_predefine(&preprocessor, file);
    open_file(&preprocessor, file);
    TokenVec tokens = {0};
    VEC_RESERVE(&pool->arena, &tokens, file->text.size / 3 + 1);
    do {
        if (!preprocessor_is_expanding(&preprocessor)) {
            arena_release(&pool->scratch, mark);
            copy_plain_tokens(&preprocessor, &tokens);
        } else {
            copy_expanded_tokens(&preprocessor, &tokens);
        }
        VEC_PUSH(&pool->arena, &tokens, preprocessor_read(&preprocessor));
        if (VEC_LAST(&tokens).kind == TOKEN_INVALID)
            report_invalid(pool, VEC_LAST(&tokens));
    } while (VEC_LAST(&tokens).kind != TOKEN_END);
    for (int i = 1; i < TOKEN_LOOKAHEAD; i++)
        VEC_PUSH(&pool->arena, &tokens, VEC_LAST(&tokens));
    arena_release(&pool->scratch, mark);
    arena_shorten(&pool->arena, tokens.items, tokens.count * sizeof(Token));
    tokens.capacity = tokens.count;
    if (job->last_tokens)
        *job->last_tokens = tokens.items;
    return tokens;
}
