// The preprocessor: directives (directives.c, pragmas.c), macros (definitions.c, macros.c) and
// `#if` (conditions.c).
#pragma once

#include "frontend/frontend.h"
#include "frontend/lex/lexer.h"

// Returns all the tokens of a file and of what it includes. They live in the pool's arena, and end
// in TOKEN_LOOKAHEAD of TOKEN_END. `#language` and `#version` change the dialect.
TokenVec preprocess(Pool *pool, const FrontendJob *job, const SourceFile *file, Dialect *dialect);

// The rest is shared by the preprocessor's own files.

typedef struct Macro {
    Id name;
    bool is_function, is_variadic;
    bool is_expanding;
    WordVec parameters;
    TokenVec body;
    bool has_slack; // a spelling's key can be read anywhere in `unread`
    Bytes unread;   // if it has data, the parameters and the body are yet to be read from this
} Macro;

// Tokens to read before going back to the file.
typedef struct Expansion {
    const Token *at, *end;
    Macro *macro;  // being expanded, or null
    bool is_fence; // reading stops at its end, and does not go on to what is beneath
} Expansion;

typedef struct OpenFile {
    Lexer lexer;
    SourceFile source;
    uint32_t outer_conditional_count;
    // While all of the file so far is one `#ifndef` of this name, with no other branch.
    Id guard;
    bool has_started;
} OpenFile;

typedef struct Conditional {
    Location location;
    bool is_active, was_taken, has_else;
} Conditional;

enum { GUARDED_BY_PRAGMA = 1, NO_MACRO = 1 };

typedef struct Preprocessor {
    Pool *pool;
    Arena *arena;   // for one directive, or one use of a macro with all that it leads to
    Arena *lasting; // for the rest
    const FrontendJob *job;
    // Of each name looked up: 1 + an index into `macros`, whose first is null. The names that are
    // new in this file are in an array, since it tends to use them in the order in which they were
    // made.
    WordVec new_numbers;
    Map old_numbers;
    Id first_new;
    VEC(Macro *) macros;
    Map given_numbers; // the same for the macros of the command line
    VEC(Expansion) expansions;
    VEC(OpenFile) files;
    VEC(Conditional) conditionals;
    Map guards;   // a file's identity, to the name of the macro that empties it, or to
                  // GUARDED_BY_PRAGMA
    Token unread; // taken from the current file but not yet handled
    bool has_unread;
    Spellings spellings;
    size_t opened_size;
    Dialect *dialect;
    const WarningRule *warning_rules;
    VEC(const WarningRule *) pushed_warning_rules;
    uint64_t expanded_count;
    uint32_t argument_depth;
} Preprocessor;

// The next token of the files, after directives and without macro expansion.
Token preprocessor_read_file(Preprocessor *preprocessor);

// The tokens up to the end of the line, or of a fragment.
TokenVec preprocessor_read_line(Preprocessor *preprocessor, Lexer *lexer);

// The file that an `#include` line names. Null `path` if there is none.
SourceFile preprocessor_find_include(Preprocessor *preprocessor, TokenVec line, Location location,
                                     const char **name);

void preprocessor_obey_pragma(Preprocessor *preprocessor, TokenVec line, Location location);
// Makes the warning pragmas that are in force hold from here on in the current file.
void preprocessor_mark_warnings(Preprocessor *preprocessor);

// Defines the compiler's macros and those of the command line.
void preprocessor_predefine(Preprocessor *preprocessor, const SourceFile *file);
void preprocessor_undefine(Preprocessor *preprocessor, Id name);
bool preprocessor_is_defined(Preprocessor *preprocessor, Token name);
// Reads what follows `#define`.
void preprocessor_define(Preprocessor *preprocessor, Lexer *lexer, Location location);
// For a name that has not been looked up.
Macro *preprocessor_find_new(Preprocessor *preprocessor, Id name);
// Its parameters and body are there only after this.
void preprocessor_complete(Preprocessor *preprocessor, Macro *macro);

// Different for each string, since none is shorter than the divisor.
static inline uint32_t preprocessor_new_index(const Preprocessor *preprocessor, Id name)
{
    return (name - preprocessor->first_new) / (sizeof(Node) / sizeof(Id) + IR_STRING_CHARS + 1);
}

static inline Macro *preprocessor_find(Preprocessor *preprocessor, Id name)
{
    uint32_t index = preprocessor_new_index(preprocessor, name);
    uint32_t number = name < preprocessor->first_new ? map_get(&preprocessor->old_numbers, name)
                      : index < preprocessor->new_numbers.count
                          ? preprocessor->new_numbers.items[index]
                          : 0;
    return number ? preprocessor->macros.items[number - 1]
                  : preprocessor_find_new(preprocessor, name);
}

static inline int macro_parameter_index(const Macro *macro, const Token *token)
{
    for (uint32_t i = 0; i < macro->parameters.count; i++) {
        if (macro->parameters.items[i] == token->text)
            return (int)i;
    }
    return -1;
}

// Whether the next token would come from a macro.
bool preprocessor_is_expanding(Preprocessor *preprocessor);
// The next token, with macros expanded.
Token preprocessor_read(Preprocessor *preprocessor);
// Expands the macros in some tokens by themselves. In a condition, `defined` is evaluated too.
TokenVec preprocessor_expand(Preprocessor *preprocessor, TokenVec tokens, bool is_condition);
// Lexes text that the preprocessor made up.
TokenVec preprocessor_lex(Preprocessor *preprocessor, const char *text, Location location);

bool preprocessor_evaluate(Preprocessor *preprocessor, TokenVec tokens, Location location);
