// The state of one backward derivative, and what adjoints.c offers backward.c.
#pragma once

#include "finallink/autodiff/tape.h"

// What has been added to the adjoint of a value so far.
typedef struct Adjoint {
    Value sum;      // of what its own region gave it whole, or 0
    Value variable; // for the rest; of a variable, the adjoint of what that holds
    bool needs_variable, is_variable_used;
} Adjoint;

typedef struct Backward {
    Autodiff *autodiff;
    Pool *pool;
    Activity activity;
    Tape tape;
    IrBuilder builder;
    Adjoint *adjoints;
    uint32_t *work_before; // how many instructions before each one have something to do
    Rule rule;             // at the instruction that is being reversed
} Backward;

Backward *backward_open(Autodiff *autodiff, Routine *primal, bool is_split);
Value backward_zero(Backward *backward, Id type);
Value backward_adjoint_variable(Backward *backward, Value value);
void backward_add_adjoint(Backward *backward, Value value, Value added);
// 0 if nothing was added.
Value backward_total_adjoint(Backward *backward, uint32_t index);
// Declares the adjoint variables of a region, and lists what there is to reverse in it.
WordVec backward_open_region(Backward *backward, uint32_t from, uint32_t to);
void backward_reverse_steps(Backward *backward, WordVec steps);
