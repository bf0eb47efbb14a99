// The state of the walk over generic code, and the parts of it that have files of their own.
#pragma once

#include "finallink/link.h"

// An `expand` that is being repeated.
typedef struct Expansion {
    uint32_t start, count, index;
    WordVec elements;
} Expansion;

struct Specializer {
    Link *link;
    Id reference;
    bool is_for_autodiff;
    IrCopier copier;
    VEC(Expansion) expansions;
};

// --- values.c

// A substituted constant, or the code that computes it.
Value link_materialize(Link *link, IrBuilder *builder, Id node);
// The address of a global.
Value link_reach_global(Link *link, IrBuilder *builder, Id reference);
// The value at an address inside a constant global, or 0.
Value link_read_constant(IrBuilder *builder, Value address);

// --- soundness.c: each abandons the link if the current instruction, from a file, breaks its rule.

// A callee may not have given what its call says.
void link_require_operands(const Specializer *specializer);
void link_require_sound(const Specializer *specializer, Id type, Ids operands);
// In dynamic/soundness.c: the body must take the boxes that this instance is for.
void soundness_require_instance(const Flow *flow, Id generic_body);

// --- packs.c

// The current instruction, which makes, takes apart or expands a pack.
Value link_specialize_pack_op(Specializer *specializer, Id type, Ids operands);
