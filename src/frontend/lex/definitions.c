// Defines macros. Most are never used, so a definition that cannot have a fault is read only when
// it is.
#include "frontend/lex/preprocessor.h"

#include <string.h>

static uint32_t *number_of(Preprocessor *preprocessor, Id name)
{
    enum { STEP = 64 };
    // What is defined before any file is read goes apart.
    if (!preprocessor->files.count)
        return map_place(preprocessor->lasting, &preprocessor->given_numbers, name);
    if (name < preprocessor->first_new)
        return map_place(preprocessor->lasting, &preprocessor->old_numbers, name);
    WordVec *numbers = &preprocessor->new_numbers;
    uint32_t index = preprocessor_new_index(preprocessor, name);
    if (index >= numbers->count) {
        uint32_t added = index - numbers->count + STEP;
        VEC_RESERVE(preprocessor->lasting, numbers, added);
        memset(numbers->items + numbers->count, 0, added * sizeof *numbers->items);
        numbers->count += added;
    }
    return &numbers->items[index];
}

// The first lookup of a name is the one that the command line decides.
Macro *preprocessor_find_new(Preprocessor *preprocessor, Id name)
{
    if (preprocessor->job->looked_up && preprocessor->files.count)
        VEC_PUSH(preprocessor->lasting, preprocessor->job->looked_up,
                 ir_string_hash(preprocessor->pool, name));
    uint32_t number = map_get(&preprocessor->given_numbers, name);
    number = number ? number : NO_MACRO;
    *number_of(preprocessor, name) = number;
    return preprocessor->macros.items[number - 1];
}

void preprocessor_undefine(Preprocessor *preprocessor, Id name)
{
    *number_of(preprocessor, name) = NO_MACRO;
}

bool preprocessor_is_defined(Preprocessor *preprocessor, Token name)
{
    return name.word == WORD___LINE__ || name.word == WORD___FILE__ ||
           (name.text && preprocessor_find(preprocessor, name.text));
}

TokenVec preprocessor_lex(Preprocessor *preprocessor, const char *text, Location location)
{
    Lexer lexer;
    lexer_start(&lexer, preprocessor->pool, location.file, (Bytes){text, strlen(text)},
                LEXER_IN_FRAGMENT);
    TokenVec tokens = preprocessor_read_line(preprocessor, &lexer);
    VEC_FOR_EACH (token, &tokens)
        token->location = location;
    return tokens;
}

// Returns the position after the `)`, or 0 if the list is malformed.
static uint32_t read_parameters(Preprocessor *preprocessor, Macro *macro, TokenVec tokens)
{
    uint32_t at = 1;
    while (at < tokens.count && tokens.items[at].word != WORD_RIGHT_PAREN) {
        if (macro->is_variadic || (at > 1 && tokens.items[at++].word != WORD_COMMA) ||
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

static const char *body_fault(const Macro *macro)
{
    const TokenVec *body = &macro->body;
    if (body->count &&
        (body->items[0].word == WORD_HASH_HASH || VEC_LAST(body).word == WORD_HASH_HASH))
        return "'##' needs a token on each side";
    for (uint32_t i = 0; i < body->count && macro->is_function; i++) {
        if (body->items[i].word == WORD_HASH &&
            (i + 1 == body->count || macro_parameter_index(macro, &body->items[i + 1]) < 0))
            return "'#' must be followed by a parameter of the macro";
    }
    return NULL;
}

// Returns null, or what is wrong.
static const char *read_definition(Preprocessor *preprocessor, Macro *macro, Lexer *lexer)
{
    TokenVec tokens = preprocessor_read_line(preprocessor, lexer);
    macro->is_function = tokens.count && tokens.items[0].word == WORD_LEFT_PAREN &&
                         !(tokens.items[0].flags & TOKEN_FOLLOWS_SPACE);
    uint32_t start = macro->is_function ? read_parameters(preprocessor, macro, tokens) : 0;
    WordVec *parameters = &macro->parameters;
    parameters->items =
        arena_copy(preprocessor->lasting, parameters->items, parameters->count * sizeof(Id));
    uint32_t count = tokens.count - start;
    macro->body = (TokenVec){arena_copy(preprocessor->lasting, count ? tokens.items + start : NULL,
                                        count * sizeof(Token)),
                             count, 0};
    return macro->is_function && !start ? "the macro's parameter list is malformed"
                                        : body_fault(macro);
}

void preprocessor_complete(Preprocessor *preprocessor, Macro *macro)
{
    if (!macro->unread.data)
        return;
    Lexer lexer;
    lexer_start(&lexer, preprocessor->pool, 0, macro->unread, LEXER_IN_FRAGMENT);
    lexer.spellings = macro->has_slack ? &preprocessor->spellings : NULL;
    lexer.keys_end = lexer.end;
    macro->unread = (Bytes){0};
    read_definition(preprocessor, macro, &lexer);
}

// Whether it has no parameters, or only plain names that start with different characters.
static bool has_sound_parameters(const char *at)
{
    uint64_t firsts = 0;
    for (bool is_more = *at == '('; is_more; is_more = *at == ',') {
        at += 1 + (at[1] == ' ');
        unsigned letter = (unsigned char)(*at | 32) - 'a';
        if (letter >= 26 || firsts >> letter & 1)
            return false;
        firsts |= 1ull << letter;
        while ((unsigned)((*at | 32) - 'a') < 26 || (*at >= '0' && *at <= '9') || *at == '_')
            at++;
    }
    return !firsts || *at == ')';
}

static bool are_same(Preprocessor *preprocessor, Macro *first, Macro *second)
{
    preprocessor_complete(preprocessor, first);
    preprocessor_complete(preprocessor, second);
    bool same = first->body.count == second->body.count &&
                first->parameters.count == second->parameters.count;
    for (uint32_t i = 0; same && i < first->body.count; i++)
        same = first->body.items[i].text == second->body.items[i].text;
    return same;
}

static void add_macro(Preprocessor *preprocessor, Macro *macro, Location location)
{
    bool was_met = *number_of(preprocessor, macro->name);
    Macro *old = preprocessor_find(preprocessor, macro->name);
    if (old && location.file && !are_same(preprocessor, old, macro))
        ir_warning(preprocessor->pool, location, W_MACRO_REDEFINED, "the macro '%s' is redefined",
                   ir_chars(preprocessor->pool, macro->name));
    // Only a name that has been met can be marked as plain.
    if (preprocessor->spellings.count && was_met)
        spelling_forget(preprocessor->spellings, preprocessor->pool, macro->name);
    VEC_PUSH(preprocessor->lasting, &preprocessor->macros, macro);
    *number_of(preprocessor, macro->name) = preprocessor->macros.count;
}

void preprocessor_define(Preprocessor *preprocessor, Lexer *lexer, Location location)
{
    Token name = lexer_next(lexer);
    if (name.kind != TOKEN_NAME) {
        ir_error(preprocessor->pool, location, E_BAD_MACRO, "expected the name of a macro");
        if (name.kind != TOKEN_LINE_END)
            preprocessor_read_line(preprocessor, lexer);
        return;
    }
    Macro *macro = ARENA_NEW(preprocessor->lasting, Macro);
    macro->name = name.text;
    bool is_put_off = lexer->state == LEXER_IN_DIRECTIVE && has_sound_parameters(lexer->at) &&
                      lexer_take_plain_line(lexer, &macro->unread);
    macro->has_slack = is_put_off && lexer->spellings && lexer->at < lexer->keys_end;
    const char *fault = is_put_off ? NULL : read_definition(preprocessor, macro, lexer);
    if (fault)
        ir_error(preprocessor->pool, location, E_BAD_MACRO, "%s", fault);
    else
        add_macro(preprocessor, macro, location);
}

static void define_built_in(Preprocessor *preprocessor, const char *name, const char *value)
{
    Macro macro = {ir_c_string(preprocessor->pool, name), .unread = {value, strlen(value)}};
    add_macro(preprocessor, arena_copy(preprocessor->lasting, &macro, sizeof macro), (Location){0});
}

void preprocessor_predefine(Preprocessor *preprocessor, const SourceFile *file)
{
    SourceLanguage language = frontend_source_language(preprocessor->job->options, file->path);
    VEC_PUSH(preprocessor->lasting, &preprocessor->macros, NULL);
    define_built_in(preprocessor, "__SLANG_COMPILER__", " 1");
    define_built_in(preprocessor, "__SLANG__", language == LANGUAGE_SLANG ? " 1" : " 0");
    define_built_in(preprocessor, "__HLSL__", language == LANGUAGE_HLSL ? " 1" : " 0");
    define_built_in(preprocessor, "__HLSL_VERSION", " 2018");
    VEC_FOR_EACH (macro, &preprocessor->job->options->macros) {
        Text line = {.arena = preprocessor->arena};
        text_add(&line, macro->name);
        text_add(&line, " ");
        text_add(&line, macro->value);
        Lexer lexer;
        lexer_start(&lexer, preprocessor->pool, 0, text_bytes(&line), LEXER_IN_FRAGMENT);
        preprocessor_define(preprocessor, &lexer, (Location){0});
    }
}
