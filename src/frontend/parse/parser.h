// A recursive-descent parser that never backtracks: where the grammar is ambiguous it scans ahead,
// and asks what a name means.
#pragma once

#include "frontend/frontend.h"
#include "frontend/parse/syntax.h"

#include <assert.h>

typedef enum NameMeaning {
    MEANS_UNKNOWN,
    MEANS_TYPE,
    MEANS_FUNCTION,
    MEANS_CONSTANT,
    MEANS_VARIABLE
} NameMeaning;

// A file that `__include` has named.
typedef struct ModulePart {
    SourceFile file;
    Location included_at;
} ModulePart;

// The constant that a spelling stands for, if reading it reports nothing.
typedef struct RecentNumber {
    Id text, value;
} RecentNumber;

// A function marked `__specialized_for_target`. Calls see only the prototype.
typedef struct TargetVariant {
    Id prototype, definition;
    const Syntax *target; // null for the default
} TargetVariant;

// What the files of one module have in common.
typedef struct Unit {
    Symbols *symbols;
    Pool *pool;
    const FrontendJob *job;
    ModuleSummary *summary;
    VEC(DeclSyntax *) syntax; // by a declaration's `origin`
    VEC(UsingSyntax) usings;
    VEC(TargetVariant) variants;
    VEC(ModulePart) parts;
    WordVec part_starts;                   // for each part, the number of declarations before it
    Map parsed_files;                      // by identity
    uint32_t file_block, file_block_count; // the `__file_decl` being parsed, and how many there are
    uint32_t language_version;
    bool uses_access_control, is_glsl;
    bool is_public;                // `public module`: so is all in it that does not say otherwise
    bool is_glsl_source;           // and does not just import `glsl`
    AttributeVec entry_attributes; // from GLSL's `layout(...) in;`
    AttributeVec module_attributes;
    RecentNumber recent_numbers[127];
    Map contents;    // what each struct holds: see rules/storage.c
    Map definitions; // functions with bodies, by a summary of their signatures
    // What a name, or a chain of them, means in a scope. Reports nothing.
    NameMeaning (*meaning_of)(struct Unit *unit, Id scope, Locals *locals, const Syntax *name);
} Unit;

static inline DeclSyntax *unit_syntax(const Unit *unit, Id decl)
{
    assert(ir_decl(unit->pool, decl)->module == MODULE_OWN || !unit->pool->builtins);
    return unit->syntax.items[ir_decl(unit->pool, decl)->origin];
}

// Whether two declarations of the module are in different `__file_decl` blocks.
static inline bool unit_keeps_apart(const Unit *unit, Id first, Id second)
{
    uint32_t one = unit_syntax(unit, first)->file_block;
    uint32_t other = unit_syntax(unit, second)->file_block;
    return one && other && one != other;
}

// Adds a declaration to the pool, but not to the index.
Id unit_new_decl(Unit *unit, DeclKind kind, Id parent, Declarator declarator);
void unit_add_generic_parameter(Unit *unit, Id owner, Id parameter);
// Preprocesses a file and parses its declarations. Imports are loaded as they are met.
void parse_file(Unit *unit, const SourceFile *file);
// After the primary files, in the order in which they were named.
void parse_parts(Unit *unit);
// Parses a function's body into the arena. Null after a syntax error.
Statement *parse_body(Unit *unit, Id function, Arena *arena);

// The rest is shared by the parser's own files.

typedef struct ShadowedName {
    Id name;
    uint32_t meaning;
} ShadowedName;

typedef struct Parser {
    Unit *unit;
    Pool *pool;
    Arena *arena;
    const Token *at;
    Id scope;                   // the enclosing declaration or namespace
    bool stops_at_greater;      // inside generic arguments
    bool has_failed;            // `at` then rests on a TOKEN_END, so every loop ends
    bool has_recovered;         // from an earlier failure
    const Statement *outermost; // the body, after which no name matters
    Map local_meanings;
    VEC(ShadowedName) shadowed;
} Parser;

static inline bool parser_at(const Parser *parser, Word word)
{
    return parser->at->word == word;
}

static inline const Token *parser_next(Parser *parser)
{
    return parser->at->kind == TOKEN_END ? parser->at : parser->at++;
}

// The token after the next.
static inline const Token *parser_second(const Parser *parser)
{
    return parser->at->kind == TOKEN_END ? parser->at : parser->at + 1;
}

static inline bool parser_accept(Parser *parser, Word word)
{
    return parser_at(parser, word) && parser->at++;
}

// "expected <what>"
void parser_fail(Parser *parser, const char *what);
void parser_unsupported(Parser *parser, const char *what);
// After a failure, goes on behind the declaration or statement that began at `start`.
void parser_recover(Parser *parser, const Token *start);
void parser_fail_to_find(Parser *parser, Word word);

static inline void parser_expect(Parser *parser, Word word)
{
    if (!parser_accept(parser, word))
        parser_fail_to_find(parser, word);
}

// Whether a list goes on. Takes the closing token if it does not.
static inline bool parser_continues(Parser *parser, Word closing)
{
    if (parser->at->kind != TOKEN_END && !(closing && parser_at(parser, closing)))
        return true;
    if (closing)
        parser_expect(parser, closing);
    return false;
}

Id parser_expect_name(Parser *parser);
// The token after the bracket that matches the one at `open`.
const Token *parser_skip_brackets(const Token *open);

static inline Syntax *parser_new_syntax(Parser *parser, SyntaxKind kind, Location location,
                                        Syntax *left)
{
    Syntax *syntax = arena_take(parser->arena, sizeof *syntax);
    *syntax = (Syntax){.kind = kind, .location = location, .left = left};
    return syntax;
}

Syntax *parser_node_syntax(Parser *parser, Id node, Location location);
NameMeaning parser_meaning(Parser *parser, const Syntax *name);
void parser_declare_local(Parser *parser, Id name, NameMeaning meaning);

// expressions.c
Syntax *parse_expression(Parser *parser);
// An expression that stops at a comma.
Syntax *parse_argument(Parser *parser);
Syntax *parse_generic_argument(Parser *parser);
// `sizeof(...)`, `__first(...)` and the like.
Syntax *parse_keyword_function(Parser *parser);
bool parser_is_at_keyword_function(const Parser *parser);
// What follows `operator`.
Id parse_operator_name(Parser *parser);

// types.c
Syntax *parse_type(Parser *parser);
void parser_refuse_const_type(Parser *parser);
Syntax *parse_array_dimensions(Parser *parser, Syntax *element);
Syntax *parse_generic_arguments(Parser *parser, Syntax *generic);
// The token after the `>` that matches the `<` at `open`, or null if these cannot be arguments.
const Token *parser_skip_generic_arguments(const Parser *parser, const Token *open);
// The token after a type that starts at `start`, or null.
const Token *parser_skip_type(const Parser *parser, const Token *start);

// declarators.c
// The first attribute of that name, or null.
const AttributeSyntax *syntax_attribute(const Pool *pool, const AttributeVec *attributes,
                                        Word name);
bool parser_is_at_modifier(const Parser *parser);
void parse_attributes(Parser *parser, AttributeVec *attributes);
void parse_modifiers(Parser *parser, Declarator *declarator);
// The token after the `< string name = "x"; >` of HLSL's effects, if that starts here; else null.
const Token *parser_skip_effect_annotation(const Token *at);
// Semantics, registers and bit widths.
void parse_annotations(Parser *parser, Declarator *declarator);
// What follows the type in `T *name[2] : SEMANTIC = value`.
void parse_declarator(Parser *parser, Declarator *declarator);
// What follows `var` or `let`.
void parse_modern_declarator(Parser *parser, Declarator *declarator);
Declarator parse_parameter(Parser *parser);
void parse_parameters(Parser *parser, Id function);

// generics.c
void parse_generic_parameters(Parser *parser, Id owner);
void parse_where_clauses(Parser *parser, Id owner);

// declarations.c
bool parser_is_at_type_declaration(const Parser *parser);
// A struct, an enum, an interface or an alias. Returns the declaration.
Id parse_type_declaration(Parser *parser, Declarator start);
bool parser_is_at_trailing_variable(const Parser *parser);
// What follows `using`.
void parse_using(Parser *parser);
void parse_declarations(Parser *parser, Word closing);

// modules.c. Returns false if the parser is not at `import`, `module` or the like.
bool parse_module_declaration(Parser *parser, uint32_t modifiers);
