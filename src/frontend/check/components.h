// Makes vectors and matrices from their components.
#pragma once

#include "frontend/check/checker.h"

// Appends the scalars of a vector or a matrix, or any other value itself.
void components_add(Scope *scope, Expr *value, Exprs *components);
// `float4(v.xy, 0, 1)`: the components of all arguments, in order. Null if they do not add up.
Expr *components_join(Scope *scope, Id type, Exprs arguments, Location location);
// The constructors that spread a scalar: over all elements, over a row of a matrix, or before
// Slang 2026 over the half of a 4-vector that a 2-vector leaves. Null if the values are not such.
Expr *components_spread(Scope *scope, Id type, Exprs values, Location location);
// `float4({1, 2}, z, w)`: lists become the vectors that the other values leave room for.
Exprs components_with_lists_sized(Scope *scope, Id type, Exprs values);
