// What the files that parse declarations share.
#pragma once

#include "frontend/parse/parser.h"

// What precedes a declaration's keyword or type.
typedef struct Prefix {
    Declarator declarator;
    const Token *generics; // the `<` of `__generic<...>`
} Prefix;

static inline Declarator *declarator_of(const Parser *parser, Id decl)
{
    return &unit_syntax(parser->unit, decl)->declarator;
}

// functions.c
// Each starts after its keyword or its result type.
void parse_function(Parser *parser, DeclKind kind, Prefix prefix);
void parse_property(Parser *parser, Prefix prefix);
void parse_subscript(Parser *parser, Prefix prefix);

// declarations.c
// Adds a declaration to the pool, to the index and to its parent.
Id parser_declare(Parser *parser, DeclKind kind, Prefix prefix);
// The same, with the name and the generic parameters that come next.
Id parser_declare_named(Parser *parser, DeclKind kind, Prefix prefix);
// `{ declarations }`
void parse_members(Parser *parser, Id owner);

// declarators.c
void parser_treat_constexpr_as_const(Parser *parser, Declarator *variable);

// layouts.c
// `layout(...)`, as attributes.
void parse_layout(Parser *parser, Declarator *declarator);
// Returns false if the parser is not at one of GLSL's own declarations.
bool parse_glsl_declaration(Parser *parser, Prefix *prefix);

// intrinsics.c
void parser_bind_intrinsic(Parser *parser, Id decl, const Declarator *declarator);
// The arguments of `__intrinsic_asm` and its like, as a list, and the `;`.
Syntax *parse_target_directive(Parser *parser, bool has_parentheses);

// blocks.c
// What follows `cbuffer` or `tbuffer`.
void parse_buffer_block(Parser *parser, Prefix prefix, Word keyword);
// `Name { ... } instance;` after `uniform`, `buffer`, `in` or `out`.
void parse_interface_block(Parser *parser, Prefix prefix);
