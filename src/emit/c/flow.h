// The constructs of the function being printed.
//
// On CUDA, a wave operation must be told which lanes take part. So in a function that has one, the
// variable `lanes` follows the constructs: all lanes that enter one vote before each of its regions
// and after its end. A lane that exits sets `leaving`, and skips to each next vote until it
// arrives.
#pragma once

#include "emit/c/printer.h"

// What is known of an instruction before it is printed.
typedef struct CFacts {
    uint32_t use_count, last_user;
    uint32_t epoch; // how many instructions before it may write, or change where control is
    // Of those that open or divide a construct
    uint32_t next;     // the divider or the end after it
    uint32_t end;      // of an opener
    bool is_continued; // of a loop: from somewhere other than the end of its first region
    bool is_awaited;   // as a value of `leaving`
    bool has_label;    // some `goto` names it
    bool has_waves;    // of an opener: something inside it works across lanes
    bool is_escaped;   // of an opener: an exit inside it goes further out
} CFacts;

typedef struct CConstruct {
    uint32_t opener;
    uint32_t region; // the opener or divider that starts the current one
    IrOp op;
    bool counts_lanes; // they vote after its end
    bool has_leavers;  // since the last vote
    CValue head;       // its condition or selector
    CValue lanes, entered;
    uint32_t before_else, after_else; // lengths of the text
} CConstruct;

typedef struct CFlow {
    Printer *printer;
    CFacts *facts;
    VEC(CConstruct) open;
    uint32_t last_wave; // 1 + the index of the last instruction that works across lanes, or 0
} CFlow;

// --- flow.c

// Fills in the facts, and declares what the whole function needs.
void c_start_flow(CFlow *flow, Printer *printer);
void c_print_flow(CFlow *flow, uint32_t index);
void c_print_goto(CFlow *flow, uint32_t arrival);
void c_print_label(CFlow *flow, uint32_t arrival);

// --- lanes.c: the same steps, for a construct whose regions work across lanes

void c_open_voting(CFlow *flow, CConstruct *construct);
void c_divide_voting(CFlow *flow, CConstruct *construct, uint32_t index);
// After the end of a construct that counts lanes.
void c_vote_after(CFlow *flow, const CConstruct *construct);
// Prints an exit that must pass a vote, and returns whether it is one. A return has no target, and
// its arrival is past the last instruction.
bool c_leave_by_votes(CFlow *flow, const CConstruct *target, IrOp op, uint32_t arrival);
