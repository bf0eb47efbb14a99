// Reads the names, types and constants of choices, without the front end. A fault ends the link.
#pragma once

#include "finallink/choices/options.h"
#include "symbols/symbols.h"

typedef struct NameReader {
    Symbols *symbols;
    const char *at;
    // For diagnostics: what is being read, or else the entry point whose arguments are checked
    const Choice *choice;
    const char *entry_point;
} NameReader;

_Noreturn void names_fail(const NameReader *reader, const char *format, ...) PRINTF_LIKE(2);
bool names_accept(NameReader *reader, char character);
void names_expect_end(NameReader *reader);
// All the declarations that a name such as `a.b` or `a::b` has.
Ids names_read_decls(NameReader *reader);
Id names_read_type(NameReader *reader);
Id names_read_constant(NameReader *reader, Id type);
// A type or a constant, as the generic parameter needs.
Id names_read_argument(NameReader *reader, Id parameter);
// Adds the default arguments to those given, and checks the constraints.
Id names_complete(NameReader *reader, Id decl, WordVec *arguments);
