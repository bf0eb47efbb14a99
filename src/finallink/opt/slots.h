// How the local variables of a body divide into parts that are promoted, or kept, one by one.
#pragma once

#include "ir/builder.h"

typedef enum SlotKind {
    SLOT_VALUE,  // becomes an SSA value
    SLOT_MEMORY, // stays a variable
    SLOT_SPLIT,  // exists only as its parts
} SlotKind;

// A variable, or a field or an element of another slot. Slot 0 is none.
typedef struct Slot {
    Id type;
    uint32_t variable; // the instruction that declares the whole
    uint32_t parent, first_part, part_count;
    uint32_t owner; // itself, or the slot around it that is not split
    uint32_t store_count;
    SlotKind kind;
    bool is_indexed;     // it is read at an index that is not known
    bool is_snapshot;    // the whole is given a value that is loaded from immutable memory
    Value value;         // for the promoter: the current value, or the address of its memory
    uint32_t last_write; // likewise
} Slot;

typedef struct SlotUse {
    uint32_t slot : 31;
    uint32_t is_inside : 1; // the address is that of something within the slot
} SlotUse;

typedef struct Slots {
    VEC(Slot) all;
    SlotUse *uses; // for each instruction that gives an address in a variable
} Slots;

// Returns whether any variable can be promoted or split.
bool opt_find_slots(Pool *pool, const IrBody *body, Slots *slots);
