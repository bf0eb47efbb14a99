// Interface values in the final link.
//
// A value of interface type, or of a type that depends on an opened one, is linked as a "box": a
// record that can hold one of a known set of types. Each value has its own set. The sets follow
// the code as it is specialized, into fields, elements, parameters and results, so a function has
// an instance for each choice of sets, and a box of one type is that type and nothing more.
//
// Memory that the host or other functions see holds an interface's "stored box", which has
// slangc's layout and is what `link_concrete` gives.
#pragma once

#include "finallink/finallink.h"
#include "ir/builder.h"

typedef struct Link Link;
typedef struct Specializer Specializer;
typedef struct Box Box;
typedef struct FlowSlot FlowSlot;

// What is known of an interface's stored box.
typedef struct StoredInterface {
    WordVec types; // those that code stores in it
    uint32_t word_count;
} StoredInterface;

// Outlives an attempt to link: learning more of a stored box means starting again.
typedef struct StoredInterfaces {
    Map numbers; // an interface, to 1 + an index into `known`
    VEC(StoredInterface *) known;
    uint32_t attempt_count;
    uint32_t output_size, warning_count, error_count; // of the diagnostics before an attempt
} StoredInterfaces;

typedef struct LinkDynamic {
    StoredInterfaces *stored;
    bool is_in_use; // instructions on plain types may need this folder too
    bool has_learnt;
    VEC(Box *) boxes;
    Map box_numbers;  // a record, to 1 + an index into `boxes`
    Map alternatives; // a box's record and a type, to 1 + an index into its alternatives
    Map tags, records, bases, joins, covered, emptied, packers; // memos
    // The first error that a later attempt may not have.
    const char *fault;
    DiagnosticCode fault_code;
    Location fault_location;
} LinkDynamic;

// The sets of one function that is being specialized. Set the first five members.
typedef struct Flow {
    Link *link;
    Specializer *specializer;
    IrCopier *copier;
    Id reference;
    bool is_for_autodiff;
    Map slot_numbers; // an instruction and a type, to 1 + an index into `slots`
    VEC(FlowSlot *) slots;
    WordVec kept; // opened types whose values are kept in variables
    uint32_t pass_count;
    // Of one pass
    Map variables; // to 1 + an index into `slots`
    Map opened;    // an opened type, to the value that was last opened
    FlowSlot *result;
    bool has_declared_kept;
    bool is_stale; // a set has grown after its use
} Flow;

// --- stored.c

void dynamic_begin_attempt(Link *link, StoredInterfaces *stored);
void dynamic_add_stored_type(Link *link, Id interface, Id type);
// After all code is reached. Reports what waited for that, unless the link must start again.
bool dynamic_needs_another_attempt(Link *link);

// --- boxes.c

// Whether `link_concrete` must leave the type to `dynamic_concrete`.
bool dynamic_is_boxed(const Pool *pool, Id type);
Id dynamic_concrete(Link *link, Id type);

// --- pointers.c

// The linked type of a struct that is an `Optional` of a pointer; else 0.
Id dynamic_optional_pointer(Link *link, Id type);

// --- values.c

// An aggregate shaped like `type`, whose boxes, if it has any, are those of the parts.
Value dynamic_construct(Link *link, IrBuilder *builder, Id type, Ids parts);

// --- derivatives.c

// Whether the record's tangent is just a tuple of those of its fields, since it involves boxes.
bool dynamic_has_private_tangent(Link *link, Id record);

// --- flow.c

// Specializes the copier's instruction and gives it its value, if it involves a box.
bool dynamic_take_instruction(Flow *flow, Id type);
// After a pass over the body: whether its code must be thrown away for that of another.
bool dynamic_needs_another_pass(Flow *flow);
