// Analyses of a body that the removal of dead code builds on.
#pragma once

#include "ir/body.h"

typedef struct Nesting {
    uint32_t construct; // 1 + the opener of the construct around it; for a result, of its own
    uint32_t next;      // a list through each opener and its exits; for a result, its join
} Nesting;

// For each instruction, 0 or an earlier value in scope that can replace it. A store that nothing
// can see is its own replacement. The array is null while there are none.
typedef struct Replacements {
    Value *values;
} Replacements;

static inline Value opt_replaced(Replacements replacements, Value value)
{
    while (replacements.values && ir_is_local(value) && replacements.values[ir_index(value)])
        value = replacements.values[ir_index(value)];
    return value;
}

static inline void opt_replace(Pool *pool, const IrBody *body, Replacements *replacements,
                               uint32_t index, Value value)
{
    if (!replacements->values)
        replacements->values = ARENA_ARRAY(&pool->scratch, Value, body->count);
    replacements->values[index] = value;
}

// Finds the results, among those listed, that are the same value on every way to their join.
void opt_find_trivial_results(Pool *pool, const IrBody *body, const Nesting *nesting, Ids results,
                              Replacements *replacements);
// Finds the loads of a thread's own memory whose value is at hand, and the needless stores.
void opt_forward_stores(Pool *pool, const IrBody *body, Replacements *replacements);
