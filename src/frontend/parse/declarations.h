// What the files that parse declarations share.
#pragma once

#include "frontend/parse/parser.h"

// What precedes a declaration's keyword or type.
typedef struct Prefix {
    Declarator declarator;
    const Token *generics; // the `<` of `__generic<...>`
} Prefix;

// declarations.c
// Adds a declaration to the pool, to the index and to its parent.
Id parser_declare(Parser *parser, DeclKind kind, Prefix prefix);
// `{ declarations }`
void parse_members(Parser *parser, Id owner);

// declarators.c
void parser_treat_constexpr_as_const(Parser *parser, Declarator *variable);

// intrinsics.c
void parser_bind_intrinsic(Parser *parser, Id decl, const Declarator *declarator);

// blocks.c
// What follows `cbuffer` or `tbuffer`.
void parse_buffer_block(Parser *parser, Prefix prefix, Word keyword);
