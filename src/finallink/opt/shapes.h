// A shape is what is known when linking about a value that cannot cross a call or a join: how it is
// put together from shader parameters, with a hole for each piece of plain data, such as an index.
// Shapes are interned nodes whose first operand is their type.
#pragma once

#include "ir/builder.h"
#include "ir/layout.h"

typedef struct ShapeReader {
    Pool *pool;
    const IrBody *body;
    IrLayouts *layouts;     // if given, large values in immutable memory are not holes
    WordVec holes;          // their values, in order, in scratch memory
    bool has_fixed_objects; // the variables of hit objects come first, like parameters
    uint32_t depth, budget;
} ShapeReader;

// 0 if the value has none: it is not known where a resource in it comes from.
Id opt_shape_of(ShapeReader *reader, Value value);
// Appends the type of each hole to an array in scratch memory.
void opt_collect_holes(Pool *pool, Id shape, WordVec *types);
// Takes values from `*holes` on, and advances it. `arguments` are those of the function in which
// the shape was read; null if that is the one being built.
Value opt_emit_shape(IrBuilder *builder, Id shape, const Value **holes, const Value *arguments);

// --- objects.c

bool opt_is_hit_object_variable(const Pool *pool, const Instruction *instruction);
// The indices of those, in scratch memory. Reports a hit object that would be overwritten.
Ids opt_find_hit_objects(Pool *pool, const IrBody *body);
