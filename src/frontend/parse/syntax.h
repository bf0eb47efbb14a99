// What the parser makes. Declarations go straight into the pool; the syntax that is still to be
// checked hangs beside them. A body stays a range of tokens until it is checked.
#pragma once

#include "frontend/lex/lexer.h"

// Types and expressions have one syntax.
typedef enum SyntaxKind {
    SYNTAX_ERROR,
    SYNTAX_NODE,          // id: a literal, a type or a declaration that the parser knows
    SYNTAX_NAME,          // id; `word` is WORD_SCOPE for `::name`
    SYNTAX_KEYWORD,       // word: this, This, none, nullptr
    SYNTAX_MEMBER,        // left, id; word: `.`, `::` or `->`
    SYNTAX_GENERIC,       // left<items>
    SYNTAX_CALL,          // left(items)
    SYNTAX_INDEX,         // left[items]
    SYNTAX_POINTER,       // left*
    SYNTAX_PREFIX,        // word left; also sizeof, no_diff and the like
    SYNTAX_POSTFIX,       // left word
    SYNTAX_BINARY,        // left word right; also assignments, `is` and `as`
    SYNTAX_CONDITIONAL,   // items
    SYNTAX_CAST,          // (left)right
    SYNTAX_ASSEMBLY,      // see assembly/assembly.h
    SYNTAX_LIST,          // {items}
    SYNTAX_TUPLE,         // (items)
    SYNTAX_LAMBDA,        // id: its `operator()`; left: the result, unless the body is a block
    SYNTAX_FUNCTION_TYPE, // functype (items) -> left
} SyntaxKind;

typedef struct Syntax Syntax;
typedef VEC(Syntax *) SyntaxVec;

struct Syntax {
    uint16_t kind, word;
    Id id;
    Location location;
    Syntax *left, *right;
    SyntaxVec items;
};

// Also a semantic, a `register`, and a modifier that has no Modifier bit. In the name, `::` is `_`.
typedef struct AttributeSyntax {
    Id name;
    Location location;
    SyntaxVec arguments;
    bool is_bracketed;
    WordVec path; // the parts of a name that has `::`
} AttributeSyntax;

typedef VEC(AttributeSyntax) AttributeVec;

// A variable, a parameter, or the same parts of any other declaration.
typedef struct Declarator {
    Id name;
    Location location;
    uint32_t modifiers;
    AttributeVec attributes;
    Syntax *type; // null to infer it
    Syntax *initializer;
} Declarator;

typedef struct ConstraintSyntax {
    ConstraintKind kind;
    Syntax *subject, *other;
} ConstraintSyntax;

typedef struct Locals Locals;

typedef struct DeclSyntax {
    Declarator declarator;
    VEC(Declarator) parameters;
    SyntaxVec bases;
    VEC(ConstraintSyntax) constraints;
    WordVec children;
    const Token *body;    // its `{`, or null
    uint32_t body_length; // in tokens; 0 if it is not known
    uint32_t file_block;  // which `__file_decl` it is in, or 0
    Locals *locals;       // for a declaration inside a body, the names around it
} DeclSyntax;

// A guess at how many variables a function has.
static inline uint32_t syntax_expected_locals(const DeclSyntax *function)
{
    return function->parameters.count + function->body_length / 20;
}

typedef enum StatementKind {
    STATEMENT_BLOCK,         // children, in a scope of their own
    STATEMENT_SEQUENCE,      // children, in the scope around them
    STATEMENT_EXPRESSION,    // value
    STATEMENT_VARIABLE,      // variable
    STATEMENT_DECLARATION,   // id: a type or an alias
    STATEMENT_IF,            // value, body, other; id names what `if (let ...)` unwraps
    STATEMENT_FOR,           // other (the start), value, step, body; also `while`
    STATEMENT_DO,            // body, value
    STATEMENT_SWITCH,        // value, children
    STATEMENT_TARGET_SWITCH, // id: the keyword; children
    STATEMENT_CASE,          // value, or null for the default
    STATEMENT_BREAK,         // id: a label, or 0
    STATEMENT_CONTINUE,
    STATEMENT_RETURN, // value or null
    STATEMENT_DISCARD,
    STATEMENT_DEFER,       // body
    STATEMENT_TARGET_TEXT, // id: `__intrinsic_asm` or a `__require...`; value: a list
    STATEMENT_THROW,       // value
    STATEMENT_CATCH,       // body; other handles its errors, in `variable` unless that is null
    STATEMENT_REPEAT,      // `$for`: id, from value or 0, up to step, body
} StatementKind;

typedef struct Statement Statement;

struct Statement {
    StatementKind kind;
    Id id, label;
    Location location;
    AttributeVec attributes;
    Syntax *value, *step;
    Statement *body, *other;
    Declarator *variable;
    VEC(Statement *) children;
};

typedef struct UsingSyntax {
    Id scope;
    Syntax *name;
} UsingSyntax;
