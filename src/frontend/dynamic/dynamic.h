// The checker's rules for interface values, `is` and `as`, and `Optional`.
#pragma once

#include "frontend/check/checker.h"

// --- opening.c

// An interface value as a value of the type inside it, which is a TYPE_OPENED. A place stays a
// place. Any other expression comes back unchanged.
Expr *check_open(Scope *scope, Expr *value);
// Opens the arguments that are passed for a generic parameter that is inferred.
Exprs check_open_arguments(Scope *scope, const Expr *overloads, Exprs arguments);
// A static member needs no instance, but that of an opened value needs the value to be evaluated.
Expr *check_static_use(Scope *scope, Expr *base, Expr *member);

// From Slang 2026 on, `{}` cannot make an interface value. Reports it and returns false if it
// would.
bool check_may_default(Scope *scope, Id type, Location location);

// --- type_tests.c

// `left is Type` and `left as Type`.
Expr *check_type_test(Scope *scope, Expr *left, const Syntax *syntax);
// Adds the conformances that hold where the condition is true, and returns the environment to
// give to `check_set_environment` afterwards.
Id check_assume(Scope *scope, const Expr *condition);
void check_set_environment(Scope *scope, Id environment);

// --- optional.c

Id check_optional_type(Scope *scope, Id held);
// The T of an `Optional<T>`, or 0.
Id check_optional_content(Scope *scope, Id type);
Expr *expr_none(Scope *scope, Location location);
// `condition ? Optional(held) : none`
Expr *expr_optional_if(Scope *scope, Expr *condition, Expr *held);
// Of a conversion to an `Optional` or a `Conditional`; COST_IMPOSSIBLE for any other.
unsigned optional_conversion_cost(Scope *scope, Id from, Id to);
Expr *check_optional_conversion(Scope *scope, Expr *value, Id to);
