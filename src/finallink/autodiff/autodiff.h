// Makes derivatives from specialized code.
//
// A routine is a function as differentiation sees it. Its source keeps every call, as a call to a
// stub, and the marks `detach`, `no_diff` and `loop_bound`. A derivative is one more routine whose
// source is generated, so it can be differentiated again:
//
//     source -> prepare -> forward ------------> source of the derivative -> link
//                       -> flatten -> backward -^
#pragma once

#include "finallink/link.h"
#include "ir/typing.h"
#include "symbols/derivatives.h"

enum { MODE_COUNT = DERIVATIVE_BACKWARD + 1 };

typedef enum PairPart { PAIR_PRIMAL, PAIR_DIFFERENTIAL } PairPart;

// A parameter or the result of a routine.
typedef struct Slot {
    Id type; // concrete, and not an address even if it is passed as one; 0 for no result
    uint32_t modifiers;
    Role role;
    bool is_linked; // the signature has a record, not the type that this stands for
} Slot;

// What is known about a routine for one kind of derivative.
typedef struct Mode {
    struct Routine *custom, *derivative;
    Id prepared;
    bool reaches_custom; // its derivative may do something even where no argument varies
} Mode;

// A backward derivative in two halves, for a routine that must not run twice. Each takes last the
// address of the context, a record of the values that the first keeps for the second.
typedef struct Halves {
    Id context; // 0 if nothing is kept; then there is no recorder, nor such a parameter
    struct Routine *recorder; // takes the primal's parameters, then the companions of its pointers
    struct Routine *retracer; // takes those of the whole derivative
} Halves;

typedef struct Routine {
    Id stub, plain_stub; // callees: a call to the second passes no derivative on
    Id reference;        // the function that it is, or that it is derived from
    Id signature;
    Slot result, *parameters;
    uint32_t parameter_count;
    struct Routine *primal; // if it is generated, what it is that kind of derivative of
    DerivativeKind kind;
    struct Routine *wrapped; // if it only calls that one, under the roles of another signature
    const struct Routine *bridged; // if it is a bridge, the primal as it is declared
    struct Routine *substitute;
    bool has_differentiable_body;
    bool has_zero_derivative; // `[TreatAsDifferentiable]`
    bool is_open;             // its source is being read, so to meet it again is recursion
    bool is_viewed;           // which custom derivatives it has depends on the calling module
    bool has_policy;          // the next two are decided
    bool runs_once;           // a backward derivative calls its halves
    bool is_recomputed;       // a backward derivative calls it again rather than keep its result
    Mode modes[MODE_COUNT];
    Halves halves;
    Id source, linked;
} Routine;

// What the derivative of a concrete type looks like.
typedef struct Tangent {
    Role role;
    Id type;
    int32_t *fields; // of a record: for each field, its index in the tangent, or -1
    Id zero, add;    // `dzero` and `dadd`, if the program has written them
    bool has_plain_zero;
} Tangent;

typedef struct Autodiff {
    Link *link;
    Pool *pool;
    Symbols *symbols;
    VEC(Routine *) routines;
    VEC(Tangent *) tangents;
    Map routine_numbers; // by reference or stub, or by viewer and reference
    Map instances; // the key of an instance for particular boxes and a stub, to the stub of that
    Map tangent_numbers;
    Map private_pairs; // the pairs of records that no code can name
    Map effects;       // of linked functions
    uint32_t viewer;   // the module whose code is being read
} Autodiff;

static inline bool slot_is_address(const Slot *slot)
{
    return slot->modifiers & MODIFIERS_BY_ADDRESS;
}

static inline bool slot_is_written(const Slot *slot)
{
    return slot->modifiers & (MODIFIER_OUT | MODIFIER_REF);
}

static inline bool routine_gives_companion(const Routine *routine)
{
    return routine->result.role == ROLE_POINTER && routine->modes[DERIVATIVE_FORWARD].custom;
}

static inline bool autodiff_is_pack(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_RECORD &&
           ir_kind(pool, ir_record(pool, type)->source) == TYPE_PACK;
}

// What an address holds; any other value itself.
static inline Value autodiff_value_at(IrBuilder *builder, Value value)
{
    return ir_kind(builder->pool, ir_value_type(builder, value)) == TYPE_ADDRESS
               ? ir_emit_load(builder, value)
               : value;
}

// --- routines.c

// Puts autodiff in use, if it is not yet.
Routine *autodiff_routine_of(Link *link, Id reference);
// The same for the function that a `fwd_diff` or a `bwd_diff` is taken of.
Routine *autodiff_primal_of(Link *link, Id derivative);
Routine *autodiff_new_routine(Autodiff *autodiff, Id reference, Id signature);
// The signature of a generated derivative.
Id autodiff_derived_signature(Autodiff *autodiff, const Routine *routine, DerivativeKind kind);
// The routine that an operand is a stub of, or null.
Routine *autodiff_callee(const Autodiff *autodiff, Value operand);
// A routine that is no instance for particular boxes takes stored ones, which have no tangents.
void autodiff_refuse_stored_pairs(Autodiff *autodiff, const Routine *routine, Location use);
// The custom derivative, or else the generated one.
Routine *autodiff_derivative(Autodiff *autodiff, Routine *routine, DerivativeKind kind);

// --- sources.c

Id autodiff_source(Autodiff *autodiff, Routine *routine);
const Halves *autodiff_halves(Autodiff *autodiff, Routine *routine);
Id autodiff_linked(Autodiff *autodiff, Routine *routine, Location use);
// Emits a `parameter` for each of the routine's.
Value *autodiff_emit_parameters(IrBuilder *builder, const Routine *routine);
Value autodiff_emit_call(IrBuilder *builder, const Routine *routine, Id stub, Ids arguments);
// Reports recursion if the routine is open, and otherwise opens it.
void autodiff_open(Autodiff *autodiff, Routine *routine, Location use);
void autodiff_close(Autodiff *autodiff, Routine *routine);

// --- soundness.c. These abandon the link if a damaged file is the cause.

// Its parameters, its returns and its calls must have the types of the slots.
void autodiff_require_sound_source(Autodiff *autodiff, const Routine *routine, const IrBody *body);
// Its slots must have tangents, and its substitute and that custom derivative must suit it.
void autodiff_require_sound_routine(Autodiff *autodiff, const Routine *routine,
                                    DerivativeKind kind);

static inline void autodiff_start_builder(IrBuilder *builder, Pool *pool, uint32_t expected_count)
{
    ir_builder_start(builder, pool, &pool->scratch, expected_count);
    builder->checks_types = pool->suspect;
}

// --- tangents.c

const Tangent *autodiff_tangent(Autodiff *autodiff, Id type);
// The index in the tangent of an aggregate's element, or 0 if that has no derivative.
Value autodiff_tangent_index(Autodiff *autodiff, Id aggregate, Value index);
// These take the primal type, and work on its tangents.
Value autodiff_zero(Autodiff *autodiff, IrBuilder *builder, Id type);
Value autodiff_add(Autodiff *autodiff, IrBuilder *builder, Id type, Value left, Value right);

// --- pairs.c

// Generated code does not track whether the differential of an `Optional` has a value: it has one
// where the primal has.
Value autodiff_with_presence(IrBuilder *builder, Value primal, Value differential);
Value autodiff_make_pair(Autodiff *autodiff, IrBuilder *builder, Id pair, Value primal,
                         Value differential);
// `type` is that of the primal.
Value autodiff_pair_part(Autodiff *autodiff, IrBuilder *builder, Id type, Value pair,
                         PairPart part);
// Writes to the pair at an address, which holds that primal.
void autodiff_store_differential(Autodiff *autodiff, IrBuilder *builder, Value address,
                                 Value primal, Value differential);

// --- box_tangents.c. A "private" pair is that of a slot with boxes; without a role, it is only the
// primal.

// For a field of a declared signature: whether it is differentiable, and is or holds an interface
// value.
bool autodiff_is_paired_box(Link *link, const IrField *field);
// The first type in a declared signature whose differential is or holds an interface value, or 0.
Id autodiff_boxed_primal(Link *link, Id signature);
// `type` is that of the primal.
Value autodiff_to_tangent(Link *link, IrBuilder *builder, Id type, Value differential);
// The result is shaped like `declared`, with the boxes that it needs. No tangent stands for zero.
Value autodiff_from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent,
                            Id declared);
Value autodiff_to_private_pair(Link *link, IrBuilder *builder, const Slot *slot, Value declared,
                               Id type);
// The tangent is that of `subject`, or if that is 0, of the pair's own primal.
Value autodiff_to_declared_pair(Link *link, IrBuilder *builder, const Slot *slot, Value pair,
                                Value subject, Id declared);

// --- adapters.c

// A function that hands arguments of those types to a derivative whose primal is declared with that
// signature. Where it writes more to an address than that covers, its parameter has a wider type.
Id autodiff_adapt_to_boxes(Link *link, Routine *derivative, Id signature, Ids types, Location use);

// --- bridges.c

// What an instance for particular boxes has in place of the declared routine's custom derivative.
Routine *autodiff_new_bridge(Autodiff *autodiff, const Routine *declared, Routine *instance,
                             DerivativeKind kind);
IrBody autodiff_bridge_source(Autodiff *autodiff, const Routine *bridge);

// --- pointers.c

// Adds a parameter for the companion of each differentiable pointer, after all others, and gives
// calls the companions of their arguments. The body must carry no values.
IrBody autodiff_add_companions(Autodiff *autodiff, const Routine *routine, IrBody body);

// --- prepare.c

// The source with its small callees copied in, and with variables in place of carried values. For
// the backward mode, each loop with a known bound directly follows its `loop_bound`, and a call to
// differentiate has one more operand for each argument: its value on entry. In both modes, that of
// a differentiable pointer is its companion.
IrBody autodiff_prepare(Autodiff *autodiff, Routine *routine, DerivativeKind kind);

// --- resources.c

// Copies in the calls that return or write a resource.
IrBody autodiff_trace_resources(Autodiff *autodiff, IrBody body);
// Makes constructs carry numbers in place of resources, where the target needs that.
IrBody autodiff_number_resources(Autodiff *autodiff, IrBody body);

// --- effects.c

// Whether a second call with the same arguments could differ from the first, or be noticed.
bool autodiff_has_effects(Autodiff *autodiff, Id linked_function);
// Whether it is so short and plain that calling it again costs less than keeping its result.
bool autodiff_is_cheap(Autodiff *autodiff, Id linked_function);
// Whether nothing can write to an address outside the function.
bool autodiff_is_constant_memory(const Pool *pool, const IrBody *body, Value address);

// --- regions.c

// For each opener or divider, the index of the construct's next divider or its `end`.
uint32_t *autodiff_region_ends(Pool *pool, const IrBody *body);
uint32_t autodiff_construct_end(const IrBody *body, const uint32_t *ends, uint32_t opener);
// The `if` that a loop starts with, if it only decides whether to leave, and nothing with a
// derivative is stored on the way out; else 0. The last pass through such a loop needs no
// retracing.
uint32_t autodiff_leading_test(const Pool *pool, const IrBody *body, const uint32_t *ends,
                               uint32_t loop);
// Replaces carried values by variables. If `counts_loops`, the result is only for flattening, and
// has two kinds of `loop_bound`:
//   - directly before a loop, its bound, and whether its first test is known to leave just then;
//   - first in a loop and without operands, the number of the iteration, which counters follow
//   from.
IrBody autodiff_demote(Pool *pool, IrBody body, bool counts_loops);

// --- bounds.c

// An integer to which each iteration adds the same amount, or from which it subtracts that.
typedef struct Stride {
    IrOp op; // IR_NOP for any other carried value
    Value amount;
} Stride;

typedef struct LoopCount {
    int64_t bound;         // of the times that it runs its body, or -1
    bool is_exact;         // its first test leaves after just so many
    const Stride *strides; // for each carried value
} LoopCount;

// `promised` is the loop's `[MaxIters]`, or -1.
LoopCount autodiff_count_loop(Pool *pool, const IrBody *body, const uint32_t *ends, uint32_t loop,
                              int64_t promised);

// --- flatten.c

// Leaves only `if`s that are left at their ends, loops that are left by their leading test or their
// last `if`, and one `return`. The body must carry no values.
IrBody autodiff_flatten(Pool *pool, IrBody body);

// --- activity.c

// An instruction is active if it depends on an input's derivative and bears on an output's.
typedef struct Activity {
    Autodiff *autodiff;
    IrBody body;
    bool *is_active;
    uint32_t *roots; // for an address that has a tangent, 1 + the index of its variable
} Activity;

Activity autodiff_find_activity(Autodiff *autodiff, const Routine *routine, IrBody body,
                                DerivativeKind kind);

static inline bool activity_has(const Activity *activity, Value value)
{
    return ir_is_local(value) && activity->is_active[ir_index(value)];
}

static inline Id activity_type(const Activity *activity, Value value)
{
    return ir_type_of(activity->autodiff->pool, &activity->body, value);
}

// --- rules.c

// One instruction of a prepared body, and the way to its operands in the code being emitted.
typedef struct Rule {
    const Activity *activity;
    IrBuilder *builder;
    Value (*primal)(void *context, Value value);
    void *context;

    uint32_t index;
} Rule;

// What the tangent of an operand adds to that of the result; if `is_transposed`, what the adjoint
// of the result adds to that of the operand. Abandons the link if the opcode has no derivative.
Value autodiff_apply_rule(const Rule *rule, uint32_t operand, Value seed, bool is_transposed);

// --- forward.c, backward.c. The result is in scratch memory.

IrBody autodiff_forward(Autodiff *autodiff, const Routine *derivative);
IrBody autodiff_backward(Autodiff *autodiff, const Routine *derivative);
// Makes the halves, with their sources.
Halves autodiff_backward_halves(Autodiff *autodiff, Routine *routine);
