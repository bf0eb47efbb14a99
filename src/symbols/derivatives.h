// Questions about differentiation, and the autodiff tables that answer them.
//
// The tables are entries of a module's index, so they are decoded one at a time:
//   - the witnesses of IDifferentiable and IDifferentiablePtrType;
//   - under a function and a DerivativeKind, (that function, its derivative), as references that
//     share their generic parameters;
//   - under a field and `DerivativeMember`, the name of the field that holds its derivative.
//
// `fwd_diff(f)` and `bwd_diff(f)` are functions without a body that the checker declares. Their
// one attribute, `__derivative`, is read with `symbols_derivative_of`.
#pragma once

#include "symbols/symbols.h"

// What is done with the tables:
//
//   is_final_codegen_link  use_autodiff
//   false                  either        all are made, and kept whole in the image
//   true                   false         only a witness that the code names is resolved
//   true                   true          those of what is differentiated are decoded
static inline bool symbols_reads_autodiff_tables(const Symbols *symbols)
{
    return !symbols->is_final_codegen_link || symbols->use_autodiff;
}

static inline bool symbols_is_only_output(uint32_t modifiers)
{
    return (modifiers & (MODIFIER_IN | MODIFIER_OUT)) == MODIFIER_OUT;
}

// Whether the opcode's derivative is zero wherever it has one.
static inline bool symbols_is_flat(IrOp op)
{
    return (op >= IR_FLOOR && op <= IR_ROUND) || op == IR_STEP || op == IR_BIT_CAST;
}

typedef enum DerivativeKind {
    DERIVATIVE_FORWARD,
    DERIVATIVE_BACKWARD,
    DERIVATIVE_SUBSTITUTE, // not a derivative, but the function to differentiate instead
    DERIVATIVE_KIND_COUNT
} DerivativeKind;

// How a type takes part in differentiation.
typedef enum Role { ROLE_NONE, ROLE_VALUE, ROLE_POINTER } Role;

// A signature is a list of NODE_FIELDs: the result, `this` if there is one, then the parameters.
// MODIFIER_NO_DIFF marks each that has no derivative.
typedef struct DerivativeOf {
    DerivativeKind kind;
    Id primal; // 0 if the function is not one that the checker declared
    Id signature;
} DerivativeOf;

Role symbols_role(Symbols *symbols, Id type, Id environment);
// A member of the role's interface, for that type.
Id symbols_role_requirement(Symbols *symbols, Id type, Role role, Word name);
Id symbols_differential(Symbols *symbols, Id type, Role role);
Id symbols_pair_type(Symbols *symbols, Id type, Role role);
// A record or an array of them, which only the signature of an instance has.
static inline bool symbols_is_linked(const Pool *pool, Id type)
{
    return ir_kind(pool, ir_innermost_element(pool, type)) == TYPE_RECORD;
}
// For such a type, which no code can name: gives it a differential and a pair.
void symbols_add_record_pair(Symbols *symbols, Id record, Id differential, Id pair);
// What a `Differential` is without a witness, or 0. `T.Differential.Differential` is
// `T.Differential`, and that of an interface may hold any differential.
Id symbols_known_differential(Symbols *symbols, Id reference);

Id symbols_signature(Symbols *symbols, Id function, Id environment);
// In the environment that the symbols have now.
Role symbols_field_role(Symbols *symbols, const IrField *field);
Id symbols_derivative_signature(Symbols *symbols, Id signature, DerivativeKind kind);
// The definition of a function that is only declared, or 0. Tables are about definitions.
Id symbols_later_definition(Symbols *symbols, Id function);
// An attribute of a function, or of the property or subscript that it is an accessor of.
bool symbols_function_is(Symbols *symbols, Id function, Word attribute);
// Whether its attributes ask for derivatives to be made from its body.
bool symbols_is_marked_differentiable(Symbols *symbols, Id function);

// Whether its attributes say that its derivatives are zero, whatever its body does.
bool symbols_has_zero_derivative(Symbols *symbols, Id function);

void symbols_add_derivative(Symbols *symbols, DerivativeKind kind, Id primal, Id derivative);
// The entries of a function.
Ids symbols_derivatives(Symbols *symbols, Id function, DerivativeKind kind);

#define ANY_VIEWER UINT32_MAX

typedef struct FoundDerivative {
    Id reference;           // with its arguments put in, or 0
    bool depends_on_viewer; // another module than the function's own gives one
} FoundDerivative;

// The derivative for a call in the module `viewer`: the one that it gives itself, else one that it
// imports, else that of the function's own module. Abandons the link if two imports give one.
FoundDerivative symbols_find_derivative(Symbols *symbols, Id reference, DerivativeKind kind,
                                        uint32_t viewer, Location use);
// Whether importing a module makes the one of that number visible.
bool symbols_import_offers(Symbols *symbols, const Module *import, uint32_t number);
// The name of the field of the differential type that holds a field's derivative.
Id symbols_derivative_member(Symbols *symbols, Id field);

Id symbols_derivative_attribute(Symbols *symbols, DerivativeOf of);
DerivativeOf symbols_derivative_of(Symbols *symbols, Id reference);
