// The first half of a backward derivative: it runs the primal code, and keeps the values that the
// second half will ask for. Those are learnt by generating both halves once and dropping them.
#pragma once

#include "finallink/autodiff/autodiff.h"

typedef struct TapedLoop {
    uint32_t capacity; // its bound, and one more for the pass that only leaves; 0 if unbounded
    Value counter;
    Value position; // of the current iteration, among those of all the loops around it too
} TapedLoop;

typedef struct Tape {
    Autodiff *autodiff;
    IrBody body; // flattened
    const uint32_t *ends;
    uint32_t *regions;     // for each instruction, 1 + the head of its region, or 0 at the top
    uint32_t *loops;       // for each, 1 + the innermost loop around it, or 0
    uint32_t *last_writes; // for each variable, the last instruction that may write to it
    TapedLoop *taped_loops;
    bool *is_kept; // for a loop: its number of iterations is
    // The rest is new for each generation.
    IrBuilder *builder;
    IrCopier copier;
    Value *stores;   // the variable that keeps each value
    Value *restored; // while the region of the second half that has it is open
    WordVec restored_order;
} Tape;

void tape_open(Tape *tape, Autodiff *autodiff, IrBody body);
// Emits the first half. `parameters` are the primal's. Calls with a custom derivative are left out
// if `skips_calls`.
void tape_record(Tape *tape, IrBuilder *builder, const Value *parameters, bool skips_calls);
// The value that an instruction had, at this place in the second half.
Value tape_restore(Tape *tape, Value value);
// Forgets what was restored after the first `kept` values.
void tape_forget(Tape *tape, uint32_t kept);
// Opens a loop that goes back through the iterations of another. The caller ends it.
void tape_open_reverse_loop(Tape *tape, uint32_t loop);
