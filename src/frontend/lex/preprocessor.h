// The preprocessor: directives (directives.c, pragmas.c), macros (macros.c), `#if` (conditions.c).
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
} OpenFile;

typedef struct Conditional {
    Location location;
    bool is_active, was_taken, has_else;
} Conditional;

typedef struct Preprocessor {
    Pool *pool;
    Arena *arena;
    const FrontendJob *job;
    Map macro_numbers; // of each name looked up: 1 + an index into `macros`, whose first is null
    VEC(Macro *) macros;
    Map given_numbers; // the same for the macros of the command line
    VEC(Expansion) expansions;
    VEC(OpenFile) files;
    VEC(Conditional) conditionals;
    Map included_once; // by identity
    Dialect *dialect;
    const WarningRule *warning_rules;
    VEC(const WarningRule *) pushed_warning_rules;
    uint64_t expanded_count;
    uint32_t argument_depth;
} Preprocessor;

// The next token of the files, after directives and without macro expansion.
Token preprocessor_read_file(Preprocessor *preprocessor);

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
// `tokens` is what follows `#define`.
void preprocessor_define(Preprocessor *preprocessor, TokenVec tokens, Location location);
// The next token, with macros expanded.
Token preprocessor_read(Preprocessor *preprocessor);
// Expands the macros in some tokens by themselves. In a condition, `defined` is evaluated too.
TokenVec preprocessor_expand(Preprocessor *preprocessor, TokenVec tokens, bool is_condition);
// Lexes text that the preprocessor made up.
TokenVec preprocessor_lex(Preprocessor *preprocessor, const char *text, Location location);

bool preprocessor_evaluate(Preprocessor *preprocessor, TokenVec tokens, Location location);
