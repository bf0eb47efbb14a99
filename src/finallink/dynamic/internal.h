// What the files of this folder offer each other. A "source" type is one that is substituted but
// not linked; the other types here are linked ones.
#pragma once

#include "finallink/link.h"
#include "ir/typing.h"

typedef struct Alternative {
    Id source, type;
    uint32_t label; // its tag; in a stored box, the ID that the host knows
    uint32_t field; // of the box, or PACKED
} Alternative;

#define PACKED UINT32_MAX

// A stored box is {uint2, uint2 with the ID first, words}. Any other has a tag if it has several
// alternatives, then a field for each that is not packed, then the words that the rest share.
struct Box {
    Id record;
    Id interface; // of a stored box
    VEC(Alternative) alternatives;
    Id words;
    uint32_t words_field;
};

enum { STORED_ID_FIELD = 1, STORED_WORDS_FIELD = 2 };

// --- boxes.c

// Null if the type is no box.
const Box *box_of(const Link *link, Id type);
const Alternative *box_alternative(const Link *link, const Box *box, Id source);
Box *box_new(Link *link, Id source, Id name);
void box_add(Link *link, Box *box, Alternative alternative);
Id box_field(Pool *pool, const char *name, Id type);
Id box_words(Link *link, uint32_t count);
uint32_t box_word_count(Link *link, Id type);
Id box_of_one(Link *link, Id source, Id type);
// Whether the type, or what an address of that type holds, may have a box among its parts.
bool is_dynamic(const Pool *pool, Id type);
// A record or an array with other types of fields; an array takes only the first.
Id with_parts(Link *link, Id aggregate, Ids parts);
Id with_part(Link *link, Id aggregate, Value index, Id part);
// The same shape, with boxes that can hold nothing.
Id emptied(Link *link, Id type);
// Each entry is a list: a type, then the indices that lead to the part that must cover it. The
// first `depth` indices have been followed.
Id join_at_paths(Link *link, Id type, Ids entries, uint32_t depth);
// The smallest type that covers them all.
Id join_types(Link *link, Ids types);
bool covers(Link *link, Id type, Id other);

// --- stored.c

Id stored_box(Link *link, Id interface);

// For a box of several types that code branches on.
void check_declared_size(Link *link, const Box *box, Id interface);
void defer_fault(Link *link, Location location, DiagnosticCode code, const char *message);

// --- values.c

// Emits code for each alternative of a box in turn:
//
//     for (Cases cases = cases_of(link, builder, value); cases_next(&cases);)
typedef struct Cases {
    IrBuilder *builder;
    const Box *box;
    Value opener;
    uint32_t next;
    Alternative current;
} Cases;

Cases cases_of(Link *link, IrBuilder *builder, Value value);
bool cases_next(Cases *cases);
// A box of just that type.
Value wrap_value(Link *link, IrBuilder *builder, Id source, Value value);
// Undefined if the box holds another type.
Value unwrap_value(Link *link, IrBuilder *builder, Value value, Id source);
Value test_value(Link *link, IrBuilder *builder, Value value, Id source);
Value assemble_value(Link *link, IrBuilder *builder, Id type, Ids id_and_bytes);
// The type covers the value's, or is one that `link_concrete` gave.
Value coerce_value(Link *link, IrBuilder *builder, Value value, Id type);

// Empties the boxes that a default value has, which hold nothing whatever their type says.
Value loosen_value(Link *link, IrBuilder *builder, Value value);

// --- pointers.c

// An element of an aggregate, or a field of the `Optional` that a pointer stands for.
Value part_of_value(IrBuilder *builder, Value value, uint32_t index);
// As `dynamic_take_instruction`, for those on the fields of such an `Optional`.
bool take_optional_pointer(Flow *flow, Id type);

// --- slots.c

// A variable, a result or a carried value, whose type grows to cover all that is put into it.
struct FlowSlot {
    uint32_t number;
    Id declared, type;
    WordVec
        pending; // what it has yet to be joined with: lists of a type, then the path of its part
    Value variable;
    bool is_used; // in this pass
    bool is_fixed;
};

// Made on first use, with empty boxes shaped like `type`. `key` tells those of one owner apart.
FlowSlot *slot_for(Flow *flow, uint32_t owner, Id key, Id type);
Id slot_type(Flow *flow, FlowSlot *slot);
// The value as the slot holds it.
Value slot_admit(Flow *flow, FlowSlot *slot, Value value);
// Emits the IR_VARIABLE or IR_PARAMETER that is the slot's address.
Value slot_declare(Flow *flow, FlowSlot *slot, IrOp op);
// A variable of the current instruction.
Value flow_variable(Flow *flow, Id key, Id type);
// The address with the type that its variable has now. Other values come back unchanged.
Value flow_address(Flow *flow, Value address);
void flow_store(Flow *flow, Value address, Value value);
// Gives the variable behind an address stored boxes.
void flow_fix(Flow *flow, Value address);

// --- flow.c

// An instruction with its source types.
typedef struct Operation {
    IrOp op;
    Id type;
    uint32_t count;
    Value *operands;
    Id *sources; // the type of each operand; for a type or a reference, itself
} Operation;

// As opposed to a type or a reference.
bool flow_is_value(const Pool *pool, Value operand);
Id flow_type_of(const Flow *flow, Value value);
bool flow_has_boxes(const Flow *flow, Value operand);
// The walk's own way with an instruction, which knows only stored boxes.
Value flow_emit_plain(Flow *flow, const Operation *operation);
// One that needs no dispatch.
Value flow_emit(Flow *flow, const Operation *operation);

// --- soundness.c: each abandons the link if code from a file breaks its rule.

// The value must have the shape of that source type, unless that is void.
void soundness_require_value(const Flow *flow, Value value, Id source);
void soundness_require_operands(const Flow *flow, const Operation *operation);
void soundness_require_parts(Link *link, const IrBuilder *builder, Id aggregate, Ids parts);
// For one that needs no dispatch.
void soundness_require_operation(const Flow *flow, const Operation *operation);

// --- calls.c

// An instance for particular boxes has one more generic argument: a list of its declared result and
// the types of its parameters. Other instances take and give stored boxes.
Id instance_key(Pool *pool, Id reference, Ids signature);
// That list, for the function that is being specialized; or nothing.
Ids instance_signature(const Flow *flow);
// Whether the callee can have an instance for particular boxes.
bool calls_have_instances(Flow *flow, Id reference);
// An instance may store more into a parameter than the caller's variable covers. It then gets a
// wider copy.
Ids calls_widen_arguments(Link *link, IrBuilder *builder, Id function, Ids arguments);
Value calls_emit(Flow *flow, const Operation *call);
Value calls_emit_parameter(Flow *flow, Id declared);
void calls_emit_return(Flow *flow, Value value, Id declared);
// Gives the function the result that its last pass has found.
void calls_finish_instance(Flow *flow);
// An interface given as a generic argument makes calls whose `This` is no one type. Those on a
// value open it, and `dzero` becomes a constant.
void calls_open_receiver(Flow *flow, Operation *call);

// --- derivatives.c

// Whether code that is differentiated can call an instance for particular boxes.
bool derivatives_allow_instance(Link *link, Id reference);
Value derivatives_keep_call(Link *link, IrBuilder *builder, Id reference, Id key, Ids arguments);
// The instance of `fwd_diff(f)` or `bwd_diff(f)` for arguments of those types, or 0.
Id derivatives_instance(Link *link, Id reference, Ids types, Location use);

// --- dispatch.c

// Emits the operation for each type that its opened types may be.
Value dispatch_operation(Flow *flow, const Operation *operation);
void dispatch_note_opening(Flow *flow, Id opened, Value value);
void dispatch_declare_kept(Flow *flow);
