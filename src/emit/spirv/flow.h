// The control flow of the function that is being emitted.
#pragma once

#include "emit/spirv/spirv.h"

// The edges that lead to one block, with what each carries: a label, then the values.
typedef struct Join {
    SpvId label;
    WordVec edges;
} Join;

typedef struct Construct {
    uint32_t opener;
    uint32_t carried_count;
    Join merge;
    Join next; // an `if`'s else, a loop's continue target, or a switch's next case
    SpvId header;
    bool is_divided;
    SpvId *case_labels;
    SpvId idle_case; // the label of the case that gets a break which is never taken, or 0
    // Of a loop
    SpvId body;              // the block after its header
    uint32_t merge_position; // in the code
    WordVec header_phis;     // where in the code each phi awaits its back edge, and its position
} Construct;

typedef struct Flow {
    Spirv *spirv;
    Elision *elisions;
    VEC(Construct) open;
    Join joined; // what the current `result`s read
    uint32_t joined_count;
    bool is_in_header, owes_idle_break;
} Flow;

// The phi, or the one value, that a `result` instruction reads.
SpvId spirv_emit_result(Flow *flow, Id type, uint32_t position);
// Comes before the first instruction that is not a `result`, if the flow is in a header or owes a
// break.
void spirv_start_region(Flow *flow);
// An instruction that opens, divides or closes a construct, or an exit.
void spirv_emit_flow(Flow *flow, uint32_t index);
