// The preprocessor: directives (directives.c), macros (macros.c) and `#if` (conditions.c).
#pragma once

#include "frontend/frontend.h"
#include "frontend/lex/lexer.h"

// Returns all the tokens of a file and of what it includes, ending in TOKEN_END. They live in the
// pool's arena. A `#language` directive sets `language_version`.
TokenVec preprocess(Pool *pool, const FrontendJob *job, const SourceFile *file,
                    uint32_t *language_version);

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
    Map macro_numbers; // name to 1 + an index into `macros`; 0 once undefined
    VEC(Macro *) macros;
    VEC(Expansion) expansions;
    VEC(OpenFile) files;
    VEC(Conditional) conditionals;
    Map included_once; // by identity
    uint32_t *language_version;
    uint64_t expanded_count;
} Preprocessor;

// The next token of the files, after directives and without macro expansion.
Token preprocessor_read_file(Preprocessor *preprocessor);

Macro *preprocessor_macro(const Preprocessor *preprocessor, Id name);
// `tokens` is what follows `#define`.
void preprocessor_define(Preprocessor *preprocessor, TokenVec tokens, Location location);
// The next token, with macros expanded.
Token preprocessor_read(Preprocessor *preprocessor);
// Expands the macros in some tokens by themselves. In a condition, `defined` is evaluated too.
TokenVec preprocessor_expand(Preprocessor *preprocessor, TokenVec tokens, bool is_condition);
// Lexes text that the preprocessor made up.
TokenVec preprocessor_lex(Preprocessor *preprocessor, const char *text, Location location);

bool preprocessor_evaluate(Preprocessor *preprocessor, TokenVec tokens, Location location);
