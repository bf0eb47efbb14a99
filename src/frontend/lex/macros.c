// Expands macros.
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

static void push_tokens(Preprocessor *preprocessor, TokenVec tokens, Macro *macro, bool is_fence)
{
    const Token *end = tokens.count ? tokens.items + tokens.count : tokens.items;
    VEC_PUSH(preprocessor->lasting, &preprocessor->expansions,
             {tokens.items, end, macro, is_fence});
    if (macro)
        macro->is_expanding = true;
}

bool preprocessor_is_expanding(Preprocessor *preprocessor)
{
    for (; preprocessor->expansions.count; preprocessor->expansions.count--) {
        const Expansion *top = &VEC_LAST(&preprocessor->expansions);
        if (top->at != top->end || top->is_fence)
            return true;
        if (top->macro)
            top->macro->is_expanding = false;
    }
    return false;
}

static inline Token read_unexpanded(Preprocessor *preprocessor)
{
    if (preprocessor->expansions.count &&
        VEC_LAST(&preprocessor->expansions).at != VEC_LAST(&preprocessor->expansions).end)
        return *VEC_LAST(&preprocessor->expansions).at++;
    if (!preprocessor_is_expanding(preprocessor))
        return preprocessor_read_file(preprocessor);
    Expansion *top = &VEC_LAST(&preprocessor->expansions);
    return top->at != top->end ? *top->at++ : (Token){0};
}

static bool read_arguments(Preprocessor *preprocessor, const Macro *macro, Token name,
                           Arguments *arguments)
{
    Pool *pool = preprocessor->pool;
    uint32_t wanted = macro->parameters.count;
    arguments->capacity = wanted + 1;
    arguments->items = arena_take(preprocessor->arena, arguments->capacity * sizeof(Argument));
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

// Long spellings count as several tokens.
static void charge(Preprocessor *preprocessor, size_t count, Location location)
{
    preprocessor->expanded_count += count;
    if (preprocessor->expanded_count > MAX_EXPANDED_TOKENS)
        ir_fatal(preprocessor->pool, location, E_LIMIT, "macros expand to more than %d tokens",
                 MAX_EXPANDED_TOKENS);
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
        charge(preprocessor, ir_length(preprocessor->pool, token->text) / 8, location);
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
    charge(preprocessor, joined.count / 8, left.location);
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
    VEC_RESERVE(preprocessor->arena, &output, macro->body.count + 4 * arguments->count);
    const Token *end = macro->body.items + macro->body.count;
    bool has_left_side = false;
    for (const Token *at = macro->body.items; at < end; at++) {
        if (at->kind != TOKEN_NAME && at->word != WORD_HASH && at->word != WORD_HASH_HASH) {
            VEC_PUSH(preprocessor->arena, &output, *at);
            VEC_LAST(&output).location = name.location;
            preprocessor->expanded_count += 2;
            has_left_side = true;
            continue;
        }
        bool follows_paste = at->word == WORD_HASH_HASH;
        at += follows_paste;
        Token token = *at;
        token.location = name.location;
        TokenVec piece = {&token, 1, 0};
        uint8_t space = at->flags & TOKEN_FOLLOWS_SPACE;
        if (at->word == WORD_HASH && macro->is_function)
            token = string_token(preprocessor,
                                 arguments->items[macro_parameter_index(macro, ++at)].written,
                                 name.location);
        else if (macro_parameter_index(macro, at) >= 0)
            piece =
                argument_tokens(preprocessor, &arguments->items[macro_parameter_index(macro, at)],
                                follows_paste || (at + 1 < end && at[1].word == WORD_HASH_HASH));
        charge(preprocessor, piece.count + 1, name.location);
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
    charge(preprocessor, 0, name.location);
    if (output.count)
        output.items[0].flags =
            (output.items[0].flags & TOKEN_IS_FINAL) | (name.flags & TOKEN_FOLLOWS_SPACE);
    return output;
}

// Returns false if the name is not a use of the macro after all.
__attribute__((noinline)) static bool start_expansion(Preprocessor *preprocessor, Macro *macro,
                                                      Token name)
{
    preprocessor_complete(preprocessor, macro);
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
    const char *digits = number > 1 ? string_format(preprocessor->arena, "%u", number)
                         : number   ? "1"
                                    : "0";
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
        Macro *macro = preprocessor_find(preprocessor, token.text);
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
    bool has_work = false;
    for (uint32_t i = 0; i < tokens.count && !has_work; i++)
        has_work = tokens.items[i].kind == TOKEN_NAME &&
                   (is_condition || tokens.items[i].word ||
                    preprocessor_find(preprocessor, tokens.items[i].text));
    if (!has_work)
        return tokens;
    VEC_RESERVE(preprocessor->arena, &output, tokens.count);
    if (++preprocessor->argument_depth > MAX_ARGUMENT_DEPTH)
        ir_fatal(preprocessor->pool, tokens.items[0].location, E_LIMIT,
                 "macros are used in the arguments of macros more than %d deep",
                 MAX_ARGUMENT_DEPTH);
    charge(preprocessor, preprocessor->argument_depth > 1 ? tokens.count : 0,
           tokens.items[0].location);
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
