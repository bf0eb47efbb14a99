// What means something else in a module that is GLSL, or that imports `glsl`. Its library is the
// builtin namespace `__glsl`.
#pragma once

#include "frontend/check/checker.h"

Id glsl_namespace(Pool *pool);
// Null where the operator has its usual meaning.
Expr *glsl_binary(Scope *scope, Word word, Expr *left, Expr *right, Location location);
// Whether `*` is the product of linear algebra.
bool glsl_is_product(const Scope *scope, const Expr *left, const Expr *right);
// Null where a call has its usual meaning.
Expr *glsl_call(Scope *scope, Expr *callee, Exprs arguments, Location location);
// A function marked `[__by_location(qualifier)]` is given the variable that its last argument
// numbers.
void glsl_resolve_location(Scope *scope, const Expr *overloads, Exprs arguments);
// Gives a function what `layout(...) in;` said, in case it is an entry point.
void glsl_add_entry_attributes(Checker *checker, Id decl);
// Reports the loads in a checked body from what is `writeonly`.
void glsl_check_reads(Checker *checker, Id decl);
// In GLSL source, a global without a storage qualifier is `static` unless it is a resource.
void glsl_classify_global(Checker *checker, Id decl);
