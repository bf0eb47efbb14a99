// The state of one link, and the steps that its files offer each other.
#pragma once

#include "finallink/choices/choices.h"
#include "finallink/dynamic/dynamic.h"
#include "finallink/finallink.h"
#include "finallink/host/host.h"
#include "finallink/interface/interface.h"
#include "finallink/library/library.h"
#include "finallink/opt/opt.h"
#include "ir/print.h"

struct Link {
    Pool *pool;
    Symbols *symbols;
    const LinkOptions *options;
    IrProgram *program;
    Map concrete; // substituted types and constants, to their linked form
    Map type_depths;
    Map field_totals;
    Map records_without_objects;
    Map instances;    // references to functions and variables
    Map initializers; // static variables, to the function that computes their first value
    Map builtins_reached;
    Id entry_point;    // the declaration of the one being reached
    Location location; // of the code being reached, for diagnostics about types

    LinkLibrary library;
    LinkInterface interface;
    LinkChoices choices;
    LinkDynamic dynamic;
    struct Autodiff *autodiff; // null until a derivative is reached
};

// --- reach/concrete.c

// A type or a constant without generic parameters, as the back ends see it: structs are records
// and enums are their tags.
Id link_concrete_detail(Link *link, Id node);

static inline Id link_concrete(Link *link, Id node)
{
    return ir_node(link->pool, node)->flags ? link_concrete_detail(link, node) : node;
}

// The same for the type of a value, which generic code may make void: that is an empty record.
Id link_value_type(Link *link, Id type);
// The number that a linked value must be. `what` names it in the error.
int64_t link_integer(Link *link, Value value, const char *what);
// A declaration's attributes, with the arguments of the reference put in.
Id link_attributes(Link *link, Id reference);

// --- reach/instances.c

// The instance for a reference with concrete arguments. It is finished, as are all that it calls.
Id link_function(Link *link, Id reference, Location use);
Id link_global(Link *link, Id reference, Location use);

// --- opt/pipeline.c

// Runs the passes that every function needs, stores the result as its body, and decides whether it
// must be inlined. Other calls stay calls until the whole program is optimized.
void link_finish_function(Link *link, Id function, IrBody body);
// Inlines, optimizes, and leaves no opaque value crossing a call. No instance is made after it.
void link_optimize_program(Link *link);

// --- opt/long_copies.c

// For finished code, with its parameters resolved.
void link_loop_over_copies(Link *link, Id function);

// --- reach/specialize.c

// Copies generic code with the arguments of a reference put in. The result is in scratch memory.
IrBody link_specialize(Link *link, Id generic_body, Id reference);
// The same for code that is to be differentiated, which keeps its marks and all its calls.
IrBody link_specialize_for_autodiff(Link *link, Id generic_body, Id reference);
// The steps of that walk, for the instructions that involve interface values.
Id link_substitute(Specializer *specializer, Id node);
Value link_specialize_instruction(Specializer *specializer, Id type, Ids operands);

// --- reach/values.c

// What `{}` makes of a type that is substituted, but not yet concrete.
Value link_default_value(Link *link, IrBuilder *builder, Id type, bool calls_constructor);

// --- reach/atomic_formats.c

void link_give_atomic_formats(Link *link, Ids functions);

// --- reach/fixed_operands.c

// Marks the loops that inline SPIR-V needs unrolled. Returns whether it needs the body inlined.
bool link_fix_operands(Pool *pool, const IrBody *body);

// --- reach/targets.c

// Whether the generated code's target has that capability.
bool link_target_is(const Link *link, const char *name);
// For the declaration of the entry point that was added last.
void link_check_capabilities(Link *link, Id entry_point);
// IR_TARGET_IS, and the opcodes from IR_TARGET_CASE to IR_TARGET_TEXT.
Value link_emit_target_op(Link *link, IrBuilder *builder, IrOp op, Id type, Ids operands);
// What `__target_intrinsic` says for the target, or null.
const char *link_intrinsic_text(Link *link, Id reference);
// A struct's `target_text`, or 0.
Id link_target_type(Link *link, Id type);
Ids link_concrete_arguments(Link *link, Id reference);

// --- reach/plain_data.c

// Whether a linked type holds only numbers, and few enough to be shown as one value.
bool link_is_plain_data(Link *link, Id type);

// --- reach/assembly.c

// The instance of a function that `[vk::spirv_instruction]` or `__target_intrinsic` defines, or 0.
Id link_instruction_function(Link *link, Id reference);

// --- autodiff/routines.c

// The instance of `fwd_diff(f)` or `bwd_diff(f)`. 0 for any other function.
Id link_derivative_function(Link *link, Id reference, Location use);
// Emits a call in code that is to be differentiated.
Value link_keep_call(Link *link, IrBuilder *builder, Id reference, Ids arguments);

// --- reach/calls.c

// Calls an instance, or copies it in.
Value link_emit_call(Link *link, IrBuilder *builder, Id function, Ids arguments);
// Appends the current instruction of linked code that is being copied into another function.
void link_keep_instruction(Link *link, IrCopier *copier);
// Calls what a reference comes to: a function, a witness or an opcode.
Value link_emit_reference_call(Link *link, IrBuilder *builder, Id reference, Ids arguments);
