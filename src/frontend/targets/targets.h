// What source code uses to be specific to a target or a stage.
#pragma once

#include "frontend/lower/statements.h"
#include "ir/capabilities/sets.h"

// `__target_switch` and `__stage_switch`; the statement's `id` is its keyword.
void targets_lower_switch(Scope *scope, const Statement *statement);
// The name of a case, which is `default` for null. Reports one that names no target, or no stage.
Id targets_check_label(Scope *scope, const Syntax *label, bool is_stage);
// `__intrinsic_asm`, `__requirePrelude` and `__requireCapability`; the statement's `id` is its
// keyword, and its `value` is a list of the arguments.
void targets_lower_directive(Scope *scope, const Statement *statement);
// All of the capabilities that the names stand for. Reports unknown ones, and then gives nothing.
Requirement targets_check_names(Pool *pool, const SyntaxVec *names, Location location);
// For a function or a struct with MODIFIER_TARGET_DEFINED.
void targets_check_intrinsics(Checker *checker, Id decl);

// Infers what the functions of a module need (inference.c).
typedef struct Survey {
    Checker *checker;
    Pool *pool;
    Map numbers; // of declarations and namespaces, to 1 + an index into `found`
    VEC(Requirement) found;
} Survey;

// What a declaration's own `[require]`s say, together with those around it.
Requirement survey_declared(Survey *survey, Id decl);
// What using a function or a type needs.
Requirement survey_needs(Survey *survey, Id decl);
// Reports, at `decl`, a place where what it `had` does not cover what is `needed`.
bool survey_check_covers(Survey *survey, Id decl, Requirement had, Requirement needed,
                         const char *what);
