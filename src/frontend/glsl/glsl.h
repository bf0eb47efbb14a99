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
// The call, if an argument is an image with memory qualifiers, which the callee must keep. Else
// null.
Expr *glsl_check_images(Scope *scope, const Expr *overloads, Exprs arguments, Location location);
// Gives a function what `layout(...) in;` and `out;` said, in case it is an entry point, and a
// varying array the length that they imply.
void glsl_add_entry_attributes(Checker *checker, Id decl);
// Reports the loads in a checked body from what is `writeonly`.
void glsl_check_reads(Checker *checker, Id decl);
// In GLSL source, a global without a storage qualifier is `static` unless it is a resource.
void glsl_classify_global(Checker *checker, Id decl);
