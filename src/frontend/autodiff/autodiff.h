// The front end's part in differentiation. It fills the tables of symbols/derivatives.h, and checks
// the code that may be differentiated; the derivatives themselves are made by the final link.
#pragma once

#include "frontend/lower/lower.h"
#include "symbols/derivatives.h"

// --- differentials.c

// What satisfies a requirement of IDifferentiable or IDifferentiablePtrType, if the compiler can
// make it up. `offered` is what the type declares for it, or 0.
Id autodiff_satisfy(Scope *scope, Id container, Id requirement, Id offered);

// --- operators.c

// `fwd_diff(f)`, `bwd_diff(f)` or `no_diff value`.
Expr *autodiff_check_operator(Scope *scope, const Syntax *syntax);
// `f.fwd_diff` or `f.bwd_diff`. Null for any other member.
Expr *autodiff_check_member(Scope *scope, Expr *base, Id name, Location location);
// The derivative of a function as a method, whose `this` has no derivative, or as a static
// function.
Id autodiff_declare_derivative(Checker *checker, Id function, DerivativeKind kind, bool is_method);
// The derivatives of all the functions that an expression may mean.
Expr *autodiff_derivative_overloads(Scope *scope, const Expr *functions, DerivativeKind kind);
// Whether code here may take that derivative of the function.
bool autodiff_is_differentiable(Scope *scope, Id function, DerivativeKind kind);

// Whether a module's declarations are visible here, or with `must_export`, to importers too.
bool autodiff_imports(Scope *scope, uint32_t module, bool must_export);
// Whether a custom derivative or a substitute is visible here.
bool autodiff_has_given_derivative(Scope *scope, Id function);
// For a builtin function that is one opcode. A call that stays one, if the program gives the
// function a derivative of its own; else null.
Expr *autodiff_call_replaced(Scope *scope, Id reference, Exprs operands, Location location);

// --- loops.c

// Records a loop's `[MaxIters]`, just before the loop.
void autodiff_lower_loop_bound(Scope *scope, const Statement *loop);
// Reports the loops of the scope's function that lack a bound.
void autodiff_check_loops(Scope *scope);

// --- tables.c

// An argument that is only there to pick an overload.
static inline bool autodiff_is_stand_in(const Expr *argument)
{
    return argument->kind == EXPR_COMPUTED && !argument->id && argument->is_assignable;
}

// Enters what the attributes of a declaration say. Runs before any body is checked.
void autodiff_check_attributes(Checker *checker, Id decl);

// --- rules.c

// Whether that derivative of one of the module's functions is made from its body.
bool autodiff_uses_body(Symbols *symbols, Id function, DerivativeKind kind);
// Checks all that may be differentiated. Runs after every body is lowered.
void autodiff_check_module(Checker *checker);

// --- losses.c

// Reports where the body of the scope's function drops a derivative without saying so.
void autodiff_check_losses(Scope *scope, DerivativeKind kind);
// For the operands of a `construct`. A field without a derivative must drop it even if reading the
// field folds to the operand.
void autodiff_detach_fields(Scope *scope, Id type, Value *fields, uint32_t count);
