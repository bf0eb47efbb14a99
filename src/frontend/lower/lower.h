// Lowers checked expressions to generic IR. Statements are checked and lowered in one walk.
//
// In generic IR, a callee or a global is a reference, and types still mention generic parameters.
// A function's parameters are `this`, if it has one, then those declared; `out`, `inout` and
// `__ref` ones, and the `this` of a mutating function, are addresses.
#pragma once

#include "frontend/check/checker.h"

// A statement that `break` can leave.
typedef struct JumpTarget {
    Id label;
    Value construct;
    IrOp continue_op; // how `continue` gets on, or IR_NOP if it is not a loop
    Value continue_construct;
    uint32_t deferred_count;
    bool catches; // it is no target of `break`, but of errors
    Id caught_type;
    Value caught; // the variable that takes the error, or 0 if any type is caught
} JumpTarget;

typedef struct Deferred {
    const Statement *statement;
    uint32_t local_count; // the locals that it can see
} Deferred;

// A function that is being lowered.
struct Body {
    IrBuilder builder;
    ArenaMark code_mark;
    Id function;
    Expr *self;   // null in a static function
    Expr *result; // `__return_val`, where the result cannot be copied
    Exprs parameters;
    Locals locals;
    Map variable_names;      // for debug information
    struct Closure *closure; // if it is a lambda
    VEC(JumpTarget) targets;
    VEC(Deferred) deferred;
    uint32_t defer_depth;     // inside a deferred statement, from which nothing may jump out
    WordVec switch_variables; // made before a switch, for the variables that its cases share
};

// Frees the expressions made since the mark, once they are lowered, so that the next ones find
// their memory in the cache. A lambda keeps some, for its captures.
static inline void lower_forget_exprs(Scope *scope, ArenaMark mark)
{
    if (!scope->body->closure)
        arena_release(scope->arena, mark);
}

// values.c
// 0 for a value of type void.
Value lower_value(Scope *scope, Expr *expr);
// The address of a place; of a copy, if it has none.
Value lower_address(Scope *scope, Expr *expr);
void lower_effects(Scope *scope, Expr *expr);

// functions.c
void lower_begin_function(Scope *scope, Body *body, Id function);
// `value` may be null.
void lower_return(Scope *scope, Expr *value, Location location);
// The finished body.
Id lower_end_function(Scope *scope);
void lower_function(Checker *checker, Id function);
// The body of a function without parameters that returns the value.
Id lower_computation(Scope *scope, Expr *value);
Expr *lower_variable_expr(Scope *scope, Value address, bool is_assignable, Location location);

// variants.c
// Starts a function with calls to its definitions for single targets. Each call returns.
void lower_variants(Scope *scope);
// Gives a prototype a body of only those calls, if it has such definitions and no other.
void lower_variants_alone(Checker *checker, Id prototype);

// debug_values.c: both do nothing unless the options ask for the names of variables.
void lower_name_variable(Scope *scope, Id name, Location location, const Expr *meaning);
IrBody lower_add_debug_values(Scope *scope);

// statements.c
void lower_statement(Scope *scope, const Statement *statement);
// Runs the deferred statements above the first `kept`, newest first.
void lower_deferred(Scope *scope, uint32_t kept);

typedef struct BlockMark {
    uint32_t local_count, block_start, deferred_count;
} BlockMark;

BlockMark lower_enter_block(Scope *scope);
// Runs what the block deferred, and forgets its names.
void lower_leave_block(Scope *scope, BlockMark mark);
void lower_in_block(Scope *scope, const Statement *statement);

// errors.c
Expr *check_try(Scope *scope, const Syntax *syntax);
// Follows the call of a function that throws.
void lower_error_test(Scope *scope, const Expr *call, Id callee);
void lower_throw(Scope *scope, const Statement *statement);
void lower_catch(Scope *scope, const Statement *statement);

// locals.c
void lower_local_variable(Scope *scope, const Declarator *declarator, bool is_in_switch);
void lower_local_type(Scope *scope, Id decl, Location location);
// Forgets the locals above the first `kept`.
void lower_forget_locals(Scope *scope, uint32_t kept);
