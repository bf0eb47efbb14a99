// The state of reflection, and what its files offer each other.
#pragma once

#include "emit/reflection/json.h"
#include "emit/reflection/reflection.h"

// A part of the text.
typedef struct Span {
    uint32_t start, end;
} Span;

typedef struct Reflector {
    Pool *pool;
    IrProgram *program;
    AttributeSource source;
    Json json;
    IrStage stage; // of the entry point being described
    Map written;   // a type without fields and its place, to 1 + an index into `spans`
    VEC(Span) spans;
    Map closed;   // the records that are known to leave no type open
    IrUsage open; // what the parameters of this scope have left open so far
} Reflector;

// A type where it is used. One without a rule has no data in memory.
typedef struct Placed {
    Id type;
    IrPacking packing;
    IrCounting counting;
    const IrVarying *varying; // or null
    IrResource direction;     // what `varying` or a payload takes; else RESOURCE_SLOT
    bool is_anonymous;        // the struct of a `cbuffer`
    IrResource
        also; // what a specialization constant or an `inout` varying takes too; else RESOURCE_SLOT
} Placed;

// A variable or a field: what it takes, and from where.
typedef struct Extent {
    IrUsage usage;
    IrPlaces places;
    uint32_t offset;
    int32_t nested_set;  // of a block among the fields of a struct
    int32_t blend_index; // of an output
    int32_t is_used;     // IR_UNSET to leave that out
} Extent;

// Whether it takes a location, or is the payload of a mesh shader.
static inline bool reflect_is_staged(Placed placed)
{
    return placed.varying ? placed.varying->location_count > 0 : placed.direction == RESOURCE_INPUT;
}

// --- program.c

// 0 if a specialization constant gives it.
uint32_t reflect_group_size(const Pool *pool, const IrEntryPoint *entry_point, uint32_t axis);

// --- places.c

bool reflect_has_data(Reflector *reflector, Placed placed);
int64_t reflect_payload_count(Pool *pool, Id type);
// `type` is that of the varying, or an array of it for each vertex.
int64_t reflect_location_count(const Pool *pool, Id type, const IrVarying *varying);
// Adds the values in a type whose own types are left open: interfaces and `type_param`s.
void reflect_add_open_usage(Reflector *reflector, IrUsage *usage, Id type);
IrUsage reflect_usage(Reflector *reflector, Placed placed);
// Of a vector or an array; else 0.
uint32_t reflect_element_stride(Reflector *reflector, Placed placed);
// Adds `binding` or `bindings`, unless nothing is taken.
void reflect_bindings(Reflector *reflector, Placed placed, const Extent *extent);
void reflect_sizes(Reflector *reflector, Placed placed);

// --- annotations.c

void reflect_user_attributes(Reflector *reflector, Id attributes);
void reflect_semantic(Reflector *reflector, const IrVarying *varying);
// Adds nothing unless the field is a texture.
void reflect_format(Reflector *reflector, const IrField *field);

// --- types.c

void reflect_type(Reflector *reflector, const char *key, Placed placed);
