// Makes a checked module complete, and writes its image. Everything is kept, used or not: a later
// link may need any function, witness or derivative when the source is gone.
#pragma once

#include "serialize/writer.h"
#include "symbols/symbols.h"

typedef struct PrelinkOptions {
    bool validates_ir;
} PrelinkOptions;

// Runs the checks that work on IR. Abandons the compilation on errors.
void prelink_check(Symbols *symbols, PrelinkOptions options);
// Warns about one declaration that has a body.
void prelink_check_initialization(Pool *pool, const Decl *decl);
// Checks, then returns the image, which lives in `arena`.
Bytes prelink_module(Symbols *symbols, const ModuleSummary *summary, PrelinkOptions options,
                     Arena *arena);
// Replaces a body, once nothing is left to check in it.
Id prelink_remove_locals(Pool *pool, Id body);
