// Checks that what was decoded from a file has the form that the compiler takes for granted.
//
// Checksums catch accidents; these catch a file that has been made to pass them. Each looks at one
// node, whose operands have been checked already. Whether the types of instructions agree is known
// only once generics are gone: see ir/typing.h.
#pragma once

#include "ir/typing.h"
#include "serialize/image.h"

// What is to be interned.
bool checks_node(Pool *pool, NodeKind kind, unsigned aux, Ids operands);
// A generic argument, as it is decoded and again as it is put in place of a parameter.
bool checks_argument(const Pool *pool, bool wants_type, Id argument);
// The fields that a declaration has from the start.
bool checks_decl(const Pool *pool, Id decl);
bool checks_decl_part(const Pool *pool, Id decl, DeclPart part);
// Its signature and that of its parent must have been decoded.
bool checks_accessor(const Pool *pool, const Decl *accessor);
// The items of an entry of the index.
bool checks_entry(const Pool *pool, Id owner, Id key, Id items);
// The image remembers which of its records have passed, so later links pay less.
bool checks_body(Pool *pool, const IrBody *body, const Image *image, uint32_t record);

static inline bool checks_is_callable(DeclKind kind)
{
    return kind == DECL_FUNCTION || kind == DECL_CONSTRUCTOR || kind == DECL_ACCESSOR;
}

// --- forms.c
//
// A form is a string with a letter for each operand:
//
//     s string   t type          a type or address type   g type or value      n namespace
//     v value    i integer       x text                   u list of strings    o anything
//     d declaration              p that or a namespace    r function's reference
//     R variable's reference     f field                  A attribute          c constraint
//     k integer, maybe known later      e value or function's reference
//     b body     L an instruction that opens a construct  0 nothing
//
// `?` before a letter also allows nothing, and `[` makes it a list. The operands after a `|` may be
// left out, and a `*` lets the letter before it repeat.

// With a body, a value may also be one of its instructions.
bool forms_match(const Pool *pool, const IrBody *body, const char *form, Ids operands);
bool forms_match_first(const Pool *pool, const char *form, Id node);

static inline const char *forms_after_first(const char *form)
{
    return form + 1 + (*form == '?' || *form == '[');
}
