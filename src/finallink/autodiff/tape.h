// The first half of a backward derivative: it runs the primal code, and keeps the values that the
// second half will ask for. Those are learnt by generating it once and dropping it.
#pragma once

#include "finallink/autodiff/autodiff.h"

typedef struct TapedLoop {
    uint32_t capacity; // the most passes that are retraced; 0 if unbounded
    uint32_t test_end; // of its leading test, after which a pass counts; or 0
    uint32_t break_count;
    bool is_counted; // its capacity is no mere promise
    Value counter, iteration;
    Value position; // of the current iteration, among those of all the loops around it too
} TapedLoop;

// Where an entry is kept.
typedef struct Kept {
    Id type;          // 0 if it is not
    uint32_t store;   // an index into the tape's `store_types`
    uint32_t element; // 1 + its index there, if it shares an array with others
} Kept;

typedef struct Tape {
    Autodiff *autodiff;
    IrBody body; // flattened
    const uint32_t *ends;
    uint32_t *regions;     // for each instruction, 1 + the head of its region, or 0 at the top
    uint32_t *loops;       // for each, 1 + the innermost loop around it, or 0
    uint32_t *depths;      // for each, how many constructs are around it
    uint32_t *last_writes; // for each variable, the last instruction that may write to it
    TapedLoop *taped_loops;
    bool is_split; // the halves are functions of their own
    // Each instruction has two entries: its value, which for a loop is its number of iterations,
    // and for a call, the callee's context.
    Kept *entries;
    WordVec store_types; // of the variables, or of the fields of the context; none until settled
    Id context;
    // The rest is new for each generation.
    IrBuilder *builder;
    IrCopier copier;
    const Value *parameters;
    Value *stores;   // the address of each of `store_types`
    Value *restored; // while the region of the second half that has it is open
    WordVec restored_order;
} Tape;

// --- tape.c

void tape_open(Tape *tape, Autodiff *autodiff, IrBody body, bool is_split);
// Makes room for what the second half has asked for, and returns whether that is anything. A split
// tape names its context after the function.
bool tape_settle(Tape *tape, Id function_name);
// Begins a function. `parameters` are the primal's, and `context` is an address or 0.
void tape_start(Tape *tape, IrBuilder *builder, const Value *parameters, Value context);
// Emits the first half, and gives the primal's result. Calls with a custom derivative are left out
// if `skips_calls`.
Value tape_record(Tape *tape, bool skips_calls);
// The kept value of an instruction, in the current iteration of the second half.
Value tape_read_kept(Tape *tape, uint32_t index, Id type);
// The address of what the recorder of that call has kept.
Value tape_restore_context(Tape *tape, uint32_t call);
// Opens a loop that goes back through the iterations of another. The caller ends it.
void tape_open_reverse_loop(Tape *tape, uint32_t loop);

// --- restore.c

// The value that an instruction had, at this place in the second half.
Value tape_restore(Tape *tape, Value value);
// Forgets what was restored after the first `kept` values.
void tape_forget(Tape *tape, uint32_t kept);
