// The steps of optimizing a whole program, which this folder's files offer each other.
#pragma once

#include "finallink/link.h"

// SPIR-V allows no more.
enum { OPT_MAX_PARAMETERS = 255 };

static inline uint32_t opt_parameter_count(const IrBody *body)
{
    uint32_t count = 0;
    while (body->instructions[count].op == IR_PARAMETER)
        count++;
    return count;
}

static inline IrBody opt_body_of(const Pool *pool, Id function)
{
    return ir_body(pool, ir_function(pool, function)->body);
}

// --- pipeline.c

// A series of passes over one function. After each, the code goes into the function, so that the
// next can use the same scratch memory again.
typedef struct Stages {
    Link *link;
    Id function;
    bool stores; // if not, the code stays in scratch memory and the function is left alone
    ArenaMark mark;
} Stages;

static inline Stages opt_start_stages(Link *link, Id function)
{
    return (Stages){link, function, true, arena_mark(&link->pool->scratch)};
}

IrBody opt_end_stage(const Stages *stages, const char *pass, IrBody body);
// The passes within one function, for code that calls have been copied into.
IrBody opt_run_passes(const Stages *stages, IrBody body);
void opt_store_function(Link *link, Id function, IrBody body);
// A function with the name and origin of another, and no body yet.
Id opt_new_variant(Pool *pool, Id function, Id result);

// --- inlining.c

// Takes the program's functions, callees first.
void opt_inline_calls(Link *link, Ids functions);

// --- outputs.c

bool opt_gives_resources(const Pool *pool, Id function);
// Moves the work of such a function into one that gives only data, if it can. What is left must be
// inlined either way.
void opt_split_off_worker(Link *link, Id function);

// --- arguments.c

void opt_specialize_calls(Link *link);

// --- splice.c

// Copies a function in, and gives its result.
Value opt_inline_call(Link *link, IrBuilder *builder, Id function, Ids arguments);
