// The memos of overload resolution.
#pragma once

#include "frontend/check/checker.h"

typedef struct Resolution {
    Id reference; // 0 if none is known
    uint32_t candidate;
} Resolution;

// All that a resolution depends on, or 0 if it is not worth remembering.
Id resolutions_key(Scope *scope, const Expr *overloads, Exprs arguments);
Resolution resolutions_find(Scope *scope, Id key);
void resolutions_add(Scope *scope, Id key, Resolution resolution);
// Lists an extension in the module's index, if it may change how builtin calls resolve.
void resolutions_note_extension(Checker *checker, Id extension);
