// What choosing an overload shares with explaining the choice.
#pragma once

#include "frontend/check/checker.h"

// How one candidate fits a call.
typedef struct Match {
    const Candidate *candidate;
    Id reference;           // 0 unless its generic arguments are known and meet its constraints
    unsigned cost;          // of converting the arguments
    unsigned widening_cost; // of making generic arguments fit their parameters
    Id broken_constraint;
    bool has_wrong_count;
    bool is_lenient;      // slangc would not infer its generic arguments
    uint32_t tried_count; // of the arguments; if one does not fit, it is the last
    const Expr *last_argument;
} Match;

// overloads.c
Match overloads_try(Scope *scope, const Candidate *candidate, Ids given, Exprs arguments);

// generic_arguments.c. Gives the match its reference, or the constraint that it breaks.
void overloads_infer(Scope *scope, Match *match, Ids given, Ids parameters, Exprs arguments);

// ranking.c. Negative if the first is better, 0 if neither is.
int64_t overloads_compare(Scope *scope, const Match *first, const Match *second);

// candidates.c
void overloads_note_candidate(Scope *scope, const Match *match);
Expr *overloads_report_no_match(Scope *scope, const Expr *overloads, Match last, Exprs arguments,
                                Location location);
