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

static TokenVec read_line(Preprocessor *preprocessor)
{
    TokenVec tokens = {0};
    Lexer *lexer = current_lexer(preprocessor);
    while (!lexer_is_at_line_end(lexer))
        VEC_PUSH(preprocessor->arena, &tokens, lexer_next(lexer));
    return tokens;
}

static void open_file(Preprocessor *preprocessor, const SourceFile *source)
{
    Pool *pool = preprocessor->pool;
    OpenFile file = {.source = *source,
                     .outer_conditional_count = preprocessor->conditionals.count};
    lexer_start(&file.lexer, pool, ir_c_string(pool, source->path), source->text);
    VEC_PUSH(preprocessor->arena, &preprocessor->files, file);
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
    VEC_PUSH(preprocessor->arena, &preprocessor->conditionals, conditional);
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
    if (map_get(&preprocessor->included_once, ir_c_string(pool, file.identity)))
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
        lexer->line = 1;
        for (const char *at = source->text.data; at < lexer->at; at++)
            lexer->line += *at == '\n';
        return;
    }
    if (line.items[0].kind != TOKEN_NUMBER) {
        ir_error(pool, location, E_BAD_DIRECTIVE, "expected a line number after '#line'");
        return;
    }
    lexer->line = (uint32_t)literal_number(pool, line.items[0]).integer - 1;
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

static void obey_active_directive(Preprocessor *preprocessor, Token directive)
{
    Pool *pool = preprocessor->pool;
    Location location = directive.location;
    switch (directive.word) {
    case WORD_define:
        preprocessor_define(preprocessor, read_line(preprocessor), location);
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
        ir_error(pool, location, E_USER_ERROR, "#error: %s",
                 ir_chars(pool, lexer_rest_of_line(current_lexer(preprocessor))));
        break;
    case WORD_warning:
        ir_warning(pool, location, W_USER_WARNING, "#warning: %s",
                   ir_chars(pool, lexer_rest_of_line(current_lexer(preprocessor))));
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

static void obey_directive(Preprocessor *preprocessor)
{
    if (lexer_is_at_line_end(current_lexer(preprocessor)))
        return;
    Token directive = lexer_next(current_lexer(preprocessor));
    Word word = directive.word;
    if (word == WORD_if || word == WORD_ifdef || word == WORD_ifndef)
        begin_conditional(preprocessor, directive);
    else if (word == WORD_elif || word == WORD_else || word == WORD_endif)
        continue_conditional(preprocessor, directive);
    else if (!is_skipping(preprocessor))
        obey_active_directive(preprocessor, directive);
}

Token preprocessor_read_file(Preprocessor *preprocessor)
{
    for (;;) {
        Token token = lexer_next(current_lexer(preprocessor));
        if (token.word == WORD_HASH && token.flags & TOKEN_STARTS_LINE) {
            obey_directive(preprocessor);
        } else if (token.kind == TOKEN_END) {
            if (preprocessor->conditionals.count >
                VEC_LAST(&preprocessor->files).outer_conditional_count)
                ir_fatal(preprocessor->pool, VEC_LAST(&preprocessor->conditionals).location,
                         E_CONDITIONAL_NESTING, "this conditional has no '#endif'");
            if (preprocessor->files.count == 1)
                return token;
            preprocessor->files.count--;
            preprocessor_mark_warnings(preprocessor);
        } else if (!is_skipping(preprocessor)) {
            return token;
        }
    }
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
    Preprocessor preprocessor = {
        .pool = pool, .arena = &pool->scratch, .job = job, .dialect = dialect};
    preprocessor_predefine(&preprocessor, file);
    open_file(&preprocessor, file);
    TokenVec tokens = {0};
    VEC_RESERVE(&pool->arena, &tokens, file->text.size / 3 + 1);
    do {
        VEC_PUSH(&pool->arena, &tokens, preprocessor_read(&preprocessor));
        if (VEC_LAST(&tokens).kind == TOKEN_INVALID)
            report_invalid(pool, VEC_LAST(&tokens));
    } while (VEC_LAST(&tokens).kind != TOKEN_END);
    for (int i = 1; i < TOKEN_LOOKAHEAD; i++)
        VEC_PUSH(&pool->arena, &tokens, VEC_LAST(&tokens));
    arena_release(&pool->scratch, mark);
    return tokens;
}
