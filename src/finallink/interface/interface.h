// The program's interface to its host: entry points, varyings and the bindings of parameters.
#pragma once

#include "finallink/finallink.h"
#include "ir/builder.h"

typedef struct Link Link;

// A shader parameter, in the order in which bindings are given out.
typedef struct LinkParameter {
    Id variable;
    Location location;
    uint32_t entry_point; // 0 for a global; else 1 + the index of the entry point that takes it
} LinkParameter;

// Where the opaque parts of a parameter are bound. It has the shape of the parameter's type, with
// arrays left out: those become dimensions of the variables at the leaves.
typedef struct Binding {
    Id variable;           // of an opaque value, or of the data of a constant buffer; or 0
    struct Binding *parts; // one for each field, or one for what a constant buffer holds
} Binding;

// A parameter is a field of the implicit constant buffer of its scope.
typedef struct BoundParameter {
    const Binding *binding;
    Id buffer; // the variable of that constant buffer, or 0 if it holds no data
    uint32_t field;
} BoundParameter;

typedef struct LinkInterface {
    VEC(LinkParameter) parameters;
    Map bound_numbers; // a parameter's variable, to 1 + an index into `bound`
    VEC(BoundParameter) bound;
} LinkInterface;

void link_declare_parameters(Link *link);
void link_add_entry_points(Link *link, const LinkJob *job);
void link_bind_parameters(Link *link);
// Replaces a function's uses of parameters by uses of the variables that they are bound to.
void link_resolve_parameters(Link *link, Id function);

// One direction of one entry point's varying data.
typedef struct Varyings {
    Link *link;
    IrBuilder *builder;
    IrEntryPoint *entry_point;
    IrStorage storage;
    Location location;
    int32_t next_location;
    Map built_ins;
} Varyings;

Value varyings_read(Varyings *varyings, const IrField *field);
void varyings_write(Varyings *varyings, const IrField *field, Value value);
