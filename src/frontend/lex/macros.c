// Defines and expands macros.
#include "frontend/lex/preprocessor.h"

#include <string.h>

// Nested macros can double their output at each level.
enum { MAX_EXPANDED_TOKENS = 1 << 24 };
// Each level of uses inside arguments copies all that is within it.
enum { MAX_ARGUMENT_DEPTH = 256 };

typedef struct Argument {
    TokenVec written, expanded;
    bool is_expanded;
} Argument;

typedef VEC(Argument) Arguments;

enum { NO_MACRO = 1 };

// The first lookup of a name is the one that the command line decides.
static Macro *find_macro(Preprocessor *preprocessor, Id name)
{
    uint32_t number = map_get(&preprocessor->macro_numbers, name);
    if (!number) {
        if (preprocessor->job->looked_up && preprocessor->files.count)
            map_put(&preprocessor->pool->arena, preprocessor->job->looked_up, name, 1);
        number = map_get(&preprocessor->given_numbers, name);
        number = number ? number : NO_MACRO;
        map_put(preprocessor->arena, &preprocessor->macro_numbers, name, number);
    }
    return preprocessor->macros.items[number - 1];
}

void preprocessor_undefine(Preprocessor *preprocessor, Id name)
{
    map_put(preprocessor->arena, &preprocessor->macro_numbers, name, NO_MACRO);
}

bool preprocessor_is_defined(Preprocessor *preprocessor, Token name)
{
    return name.word == WORD___LINE__ || name.word == WORD___FILE__ ||
           (name.text && find_macro(preprocessor, name.text));
}

TokenVec preprocessor_lex(Preprocessor *preprocessor, const char *text, Location location)
{
    Lexer lexer;
    TokenVec tokens = {0};
    lexer_start(&lexer, preprocessor->pool, location.file, (Bytes){text, strlen(text)});
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        token.location = location;
        token.flags &= ~TOKEN_STARTS_LINE;
        VEC_PUSH(preprocessor->arena, &tokens, token);
    }
    return tokens;
}

// Returns the position after the `)`, or 0 if the list is malformed.
static uint32_t read_parameters(Preprocessor *preprocessor, Macro *macro, TokenVec tokens)
{
    uint32_t at = 2;
    while (at < tokens.count && tokens.items[at].word != WORD_RIGHT_PAREN) {
        if (macro->is_variadic || (at > 2 && tokens.items[at++].word != WORD_COMMA) ||
            at == tokens.count)
            return 0;
        Id name = tokens.items[at].kind == TOKEN_NAME ? tokens.items[at++].text : 0;
        macro->is_variadic = at < tokens.count && tokens.items[at].word == WORD_ELLIPSIS;
        at += macro->is_variadic;
        if ((!name && !macro->is_variadic) || ids_contain(IDS_OF(macro->parameters), name))
            return 0;
        VEC_PUSH(preprocessor->arena, &macro->parameters,
                 name ? name : ir_c_string(preprocessor->pool, "__VA_ARGS__"));
    }
    return at < tokens.count ? at + 1 : 0;
}

static int parameter_index(const Macro *macro, const Token *token)
{
    for (uint32_t i = 0; i < macro->parameters.count && token->kind == TOKEN_NAME; i++) {
        if (macro->parameters.items[i] == token->text)
            return (int)i;
    }
    return -1;
}

static const char *body_fault(const Macro *macro)
{
    const TokenVec *body = &macro->body;
    if (body->count &&
        (body->items[0].word == WORD_HASH_HASH || VEC_LAST(body).word == WORD_HASH_HASH))
        return "'##' needs a token on each side";
    for (uint32_t i = 0; i < body->count && macro->is_function; i++) {
        if (body->items[i].word == WORD_HASH &&
            (i + 1 == body->count || parameter_index(macro, &body->items[i + 1]) < 0))
            return "'#' must be followed by a parameter of the macro";
    }
    return NULL;
}

static bool are_same(const Macro *first, const Macro *second)
{
    bool same = first->body.count == second->body.count &&
                first->parameters.count == second->parameters.count;
    for (uint32_t i = 0; same && i < first->body.count; i++)
        same = first->body.items[i].text == second->body.items[i].text;
    return same;
}

void preprocessor_define(Preprocessor *preprocessor, TokenVec tokens, Location location)
{
    Pool *pool = preprocessor->pool;
    if (!tokens.count || tokens.items[0].kind != TOKEN_NAME) {
        ir_error(pool, location, E_BAD_MACRO, "expected the name of a macro");
        return;
    }
    Macro *macro = ARENA_NEW(preprocessor->arena, Macro);
    macro->name = tokens.items[0].text;
    macro->is_function = tokens.count > 1 && tokens.items[1].word == WORD_LEFT_PAREN &&
                         !(tokens.items[1].flags & TOKEN_FOLLOWS_SPACE);
    uint32_t start = macro->is_function ? read_parameters(preprocessor, macro, tokens) : 1;
    macro->body = (TokenVec){tokens.items + start, tokens.count - start, 0};
    const char *fault = start ? body_fault(macro) : "the macro's parameter list is malformed";
    if (fault) {
        ir_error(pool, location, E_BAD_MACRO, "%s", fault);
        return;
    }
    const Macro *old = find_macro(preprocessor, macro->name);
    if (old && location.file && !are_same(old, macro))
        ir_warning(pool, location, W_MACRO_REDEFINED, "the macro '%s' is redefined",
                   ir_chars(pool, macro->name));
    VEC_PUSH(preprocessor->arena, &preprocessor->macros, macro);
    map_put(preprocessor->arena, &preprocessor->macro_numbers, macro->name,
            preprocessor->macros.count);
}

static void predefine(Preprocessor *preprocessor, const char *name, const char *value)
{
    const char *line = string_format(preprocessor->arena, "%s %s", name, value);
    preprocessor_define(preprocessor, preprocessor_lex(preprocessor, line, (Location){0}),
                        (Location){0});
}

void preprocessor_predefine(Preprocessor *preprocessor, const SourceFile *file)
{
    SourceLanguage language = frontend_source_language(preprocessor->job->options, file->path);
    VEC_PUSH(preprocessor->arena, &preprocessor->macros, NULL);
    predefine(preprocessor, "__SLANG_COMPILER__", "1");
    predefine(preprocessor, "__SLANG__", language == LANGUAGE_SLANG ? "1" : "0");
    predefine(preprocessor, "__HLSL__", language == LANGUAGE_HLSL ? "1" : "0");
    predefine(preprocessor, "__HLSL_VERSION", "2018");
    VEC_FOR_EACH (macro, &preprocessor->job->options->macros)
        predefine(preprocessor, macro->name, macro->value);
    preprocessor->given_numbers = preprocessor->macro_numbers;
    preprocessor->macro_numbers = (Map){0};
}

static void push_tokens(Preprocessor *preprocessor, TokenVec tokens, Macro *macro, bool is_fence)
{
    const Token *end = tokens.count ? tokens.items + tokens.count : tokens.items;
    VEC_PUSH(preprocessor->arena, &preprocessor->expansions, {tokens.items, end, macro, is_fence});
    if (macro)
        macro->is_expanding = true;
}

static Token read_unexpanded(Preprocessor *preprocessor)
{
    while (preprocessor->expansions.count) {
        Expansion *top = &VEC_LAST(&preprocessor->expansions);
        if (top->at != top->end)
            return *top->at++;
        if (top->is_fence)
            return (Token){0};
        if (top->macro)
            top->macro->is_expanding = false;
        preprocessor->expansions.count--;
    }
    return preprocessor_read_file(preprocessor);
}

static bool read_arguments(Preprocessor *preprocessor, const Macro *macro, Token name,
                           Arguments *arguments)
{
    Pool *pool = preprocessor->pool;
    uint32_t wanted = macro->parameters.count;
    VEC_PUSH(preprocessor->arena, arguments, {0});
    for (uint32_t depth = 0;;) {
        Token token = read_unexpanded(preprocessor);
        if (token.kind == TOKEN_END) {
            ir_error(pool, name.location, E_MACRO_ARGUMENTS, "the arguments of '%s' have no end",
                     ir_chars(pool, name.text));
            return false;
        }
        if (token.word == WORD_RIGHT_PAREN && !depth--)
            break;
        depth += token.word == WORD_LEFT_PAREN;
        if (token.word == WORD_COMMA && !depth &&
            !(macro->is_variadic && arguments->count == wanted))
            VEC_PUSH(preprocessor->arena, arguments, {0});
        else
            VEC_PUSH(preprocessor->arena, &VEC_LAST(arguments).written, token);
    }
    if (macro->is_variadic && arguments->count + 1 == wanted)
        VEC_PUSH(preprocessor->arena, arguments, {0});
    if (arguments->count == wanted ||
        (!wanted && arguments->count == 1 && !arguments->items[0].written.count))
        return true;
    ir_error(pool, name.location, E_MACRO_ARGUMENTS, "the macro '%s' takes %u arguments, not %u",
             ir_chars(pool, name.text), wanted, arguments->count);
    return false;
}

static void add_escaped(Text *text, const char *characters)
{
    for (; *characters; characters++) {
        if (*characters == '"' || *characters == '\\')
            text_add_char(text, '\\');
        text_add_char(text, *characters);
    }
}

static Token string_token(Preprocessor *preprocessor, TokenVec tokens, Location location)
{
    Text text = {.arena = preprocessor->arena};
    text_add_char(&text, '"');
    VEC_FOR_EACH (token, &tokens) {
        if (token != tokens.items && token->flags & TOKEN_FOLLOWS_SPACE)
            text_add_char(&text, ' ');
        add_escaped(&text, ir_chars(preprocessor->pool, token->text));
    }
    text_add_char(&text, '"');
    return (Token){.kind = TOKEN_STRING,
                   .text = ir_string(preprocessor->pool, text.items, text.count),
                   .location = location};
}

static void paste(Preprocessor *preprocessor, TokenVec *output, Token right)
{
    const Pool *pool = preprocessor->pool;
    Token left = output->items[--output->count];
    Text joined = {.arena = preprocessor->arena};
    text_add(&joined, ir_chars(pool, left.text));
    text_add(&joined, ir_chars(pool, right.text));
    TokenVec tokens = preprocessor_lex(preprocessor, joined.items, left.location);
    VEC_FOR_EACH (token, &tokens) {
        token->flags |= token == tokens.items ? left.flags & TOKEN_FOLLOWS_SPACE : 0;
        VEC_PUSH(preprocessor->arena, output, *token);
    }
}

static TokenVec argument_tokens(Preprocessor *preprocessor, Argument *argument, bool is_pasted)
{
    if (is_pasted)
        return argument->written;
    if (!argument->is_expanded)
        argument->expanded = preprocessor_expand(preprocessor, argument->written, false);
    argument->is_expanded = true;
    return argument->expanded;
}

static TokenVec replace(Preprocessor *preprocessor, const Macro *macro, Token name,
                        Arguments *arguments)
{
    TokenVec output = {0};
    VEC_RESERVE(preprocessor->arena, &output, macro->body.count);
    const Token *end = macro->body.items + macro->body.count;
    bool has_left_side = false;
    for (const Token *at = macro->body.items; at < end; at++) {
        bool follows_paste = at->word == WORD_HASH_HASH;
        at += follows_paste;
        Token token = *at;
        token.location = name.location;
        TokenVec piece = {&token, 1, 0};
        uint8_t space = at->flags & TOKEN_FOLLOWS_SPACE;
        if (at->word == WORD_HASH && macro->is_function)
            token =
                string_token(preprocessor, arguments->items[parameter_index(macro, ++at)].written,
                             name.location);
        else if (parameter_index(macro, at) >= 0)
            piece =
                argument_tokens(preprocessor, &arguments->items[parameter_index(macro, at)],
                                follows_paste || (at + 1 < end && at[1].word == WORD_HASH_HASH));
        preprocessor->expanded_count += piece.count + 1;
        if (preprocessor->expanded_count > MAX_EXPANDED_TOKENS)
            ir_fatal(preprocessor->pool, name.location, E_LIMIT,
                     "macros expand to more than %d tokens", MAX_EXPANDED_TOKENS);
        for (uint32_t i = 0; i < piece.count; i++) {
            Token next = piece.items[i];
            next.flags = i ? next.flags : (next.flags & ~TOKEN_FOLLOWS_SPACE) | space;
            if (!i && follows_paste && has_left_side && output.count)
                paste(preprocessor, &output, next);
            else
                VEC_PUSH(preprocessor->arena, &output, next);
        }
        has_left_side = piece.count || (follows_paste && has_left_side);
    }
    if (output.count)
        output.items[0].flags =
            (output.items[0].flags & TOKEN_IS_FINAL) | (name.flags & TOKEN_FOLLOWS_SPACE);
    return output;
}

// Returns false if the name is not a use of the macro after all.
static bool start_expansion(Preprocessor *preprocessor, Macro *macro, Token name)
{
    Arguments arguments = {0};
    if (macro->is_function) {
        Token next = read_unexpanded(preprocessor);
        if (next.word != WORD_LEFT_PAREN) {
            Token *unread = arena_copy(preprocessor->arena, &next, sizeof next);
            push_tokens(preprocessor, (TokenVec){unread, next.kind != TOKEN_END, 0}, NULL, false);
            return false;
        }
        if (!read_arguments(preprocessor, macro, name, &arguments))
            return true;
    }
    push_tokens(preprocessor, replace(preprocessor, macro, name, &arguments), macro, false);
    return true;
}

static Token number_token(Preprocessor *preprocessor, uint32_t number, Location location)
{
    const char *digits = string_format(preprocessor->arena, "%u", number);
    return (Token){.kind = TOKEN_NUMBER,
                   .text = ir_c_string(preprocessor->pool, digits),
                   .location = location};
}

Token preprocessor_read(Preprocessor *preprocessor)
{
    for (;;) {
        Token token = read_unexpanded(preprocessor);
        if (token.kind != TOKEN_NAME || token.flags & TOKEN_IS_FINAL)
            return token;
        Macro *macro = find_macro(preprocessor, token.text);
        if (!macro && token.word == WORD___LINE__)
            return number_token(preprocessor, token.location.line, token.location);
        if (!macro && token.word == WORD___FILE__)
            return string_token(preprocessor,
                                (TokenVec){&(Token){.text = token.location.file}, 1, 0},
                                token.location);
        if (macro && macro->is_expanding)
            token.flags |= TOKEN_IS_FINAL;
        if (!macro || macro->is_expanding || !start_expansion(preprocessor, macro, token))
            return token;
    }
}

static Token read_defined(Preprocessor *preprocessor, Location location)
{
    Token name = read_unexpanded(preprocessor);
    bool has_parentheses = name.word == WORD_LEFT_PAREN;
    if (has_parentheses)
        name = read_unexpanded(preprocessor);
    if (name.kind != TOKEN_NAME ||
        (has_parentheses && read_unexpanded(preprocessor).word != WORD_RIGHT_PAREN))
        ir_error(preprocessor->pool, location, E_PREPROCESSOR_EXPRESSION,
                 "'defined' takes the name of a macro");
    return number_token(preprocessor, preprocessor_is_defined(preprocessor, name), location);
}

// `__has_include(file)` or `__has_feature(name)`
static Token read_query(Preprocessor *preprocessor, Token query)
{
    Pool *pool = preprocessor->pool;
    TokenVec operand = {0};
    Token token = read_unexpanded(preprocessor);
    if (token.word == WORD_LEFT_PAREN) {
        while ((token = read_unexpanded(preprocessor)).kind && token.word != WORD_RIGHT_PAREN)
            VEC_PUSH(preprocessor->arena, &operand, token);
    }
    if (token.word != WORD_RIGHT_PAREN || !operand.count)
        ir_fatal(pool, query.location, E_PREPROCESSOR_EXPRESSION, "'%s' takes one argument",
                 ir_chars(pool, query.text));
    const char *name = ir_chars(pool, operand.items[0].text);
    bool has =
        query.word == WORD___has_include
            ? preprocessor_find_include(preprocessor, operand, query.location, &name).path != NULL
            : strcmp(name, "hlsl_vk_buffer_pointer") == 0;
    return number_token(preprocessor, has, query.location);
}

TokenVec preprocessor_expand(Preprocessor *preprocessor, TokenVec tokens, bool is_condition)
{
    TokenVec output = {0};
    if (!tokens.count)
        return output;
    if (++preprocessor->argument_depth > MAX_ARGUMENT_DEPTH)
        ir_fatal(preprocessor->pool, tokens.items[0].location, E_LIMIT,
                 "macros are used in the arguments of macros more than %d deep",
                 MAX_ARGUMENT_DEPTH);
    push_tokens(preprocessor, tokens, NULL, true);
    for (Token token; (token = preprocessor_read(preprocessor)).kind != TOKEN_END;) {
        if (is_condition && token.word == WORD_defined)
            token = read_defined(preprocessor, token.location);
        else if (is_condition &&
                 (token.word == WORD___has_include || token.word == WORD___has_feature))
            token = read_query(preprocessor, token);
        VEC_PUSH(preprocessor->arena, &output, token);
    }
    preprocessor->expansions.count--;
    preprocessor->argument_depth--;
    return output;
}
