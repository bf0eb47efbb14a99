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
// The fields that a declaration has from the start.
bool checks_decl(const Pool *pool, Id decl);
bool checks_decl_part(const Pool *pool, Id decl, DeclPart part);
// The items of an entry of the index. Which entry it is tells what they must be.
bool checks_entry(const Pool *pool, Id owner, Id key, Id items);
// The image remembers which of its records have passed, so later links pay less.
bool checks_body(Pool *pool, const IrBody *body, const Image *image, uint32_t record);

// --- forms.c
//
// A form is a string with a letter for each operand:
//
//     s string   t type          a type or address type   g type or value      n namespace
//     v value    i integer       x text                   u list of strings    o anything
//     d declaration              p that or a namespace    r function's reference
//     R variable's reference     f field                  A attribute          c constraint
//     k constant e that or a function's reference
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

// The first letter is for the instruction's type.
const char *forms_of_op(IrOp op);
