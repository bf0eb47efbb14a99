// What the final link gives the back ends: entry points, and the concrete functions and global
// variables that their code names. Back ends find those by following operands.
#pragma once

#include "ir/body.h"
#include "ir/layout.h"

// X(STAGE, name, profile prefix)
#define IR_STAGES(X) \
    X(VERTEX, "vertex", "vs") \
    X(HULL, "hull", "hs") \
    X(DOMAIN, "domain", "ds") \
    X(GEOMETRY, "geometry", "gs") \
    X(FRAGMENT, "fragment", "ps") \
    X(COMPUTE, "compute", "cs") \
    X(RAY_GENERATION, "raygeneration", "") \
    X(INTERSECTION, "intersection", "") \
    X(ANY_HIT, "anyhit", "") \
    X(CLOSEST_HIT, "closesthit", "") \
    X(MISS, "miss", "") \
    X(CALLABLE, "callable", "") \
    X(MESH, "mesh", "ms") \
    X(AMPLIFICATION, "amplification", "as")

typedef enum IrStage {
    STAGE_NONE,
#define X(stage, name, prefix) STAGE_##stage,
    IR_STAGES(X)
#undef X
        STAGE_COUNT
} IrStage;

const char *ir_stage_name(IrStage stage);
// By name or by profile prefix. STAGE_NONE if there is no such stage.
IrStage ir_stage_named(const char *name);

typedef enum IrStorage {
    STORAGE_PARAMETER, // a shader parameter as declared; none is left after binding
    STORAGE_PRIVATE,
    STORAGE_GROUP_SHARED,
    STORAGE_INPUT,
    STORAGE_OUTPUT,
    STORAGE_DESCRIPTOR,    // one opaque value, or an array of them
    STORAGE_PUSH_CONSTANT, // a constant buffer
    STORAGE_SHADER_RECORD, // a constant buffer
    STORAGE_SPECIALIZATION,
} IrStorage;

enum { IR_UNSET = -1 };

// A global variable. As an operand, it is its address.
typedef struct IrVariable {
    uint32_t header[2];
    Id type; // an address
    Id name;
    Id attributes;
    Id initial; // a constant, or 0
    IrStorage storage;
    uint32_t modifiers;
    int32_t set, binding;    // `binding` is also the ID of a specialization constant
    int32_t location, index; // `index` is for dual-source blending, or an input attachment
    int32_t built_in;        // a SPIR-V BuiltIn
} IrVariable;

typedef struct IrFunction {
    uint32_t header[2];
    Id source; // the reference that it is an instance of, or 0
    Id name;
    Id result; // void if it has none
    Id attributes;
    Id body; // 0 while it is being made
    uint32_t must_inline;
} IrFunction;

static inline IrVariable *ir_variable(const Pool *pool, Id variable)
{
    return (IrVariable *)ir_node(pool, variable);
}

static inline IrFunction *ir_function(const Pool *pool, Id function)
{
    return (IrFunction *)ir_node(pool, function);
}

Id ir_new_variable(Pool *pool, IrStorage storage, Id stored_type, Id name);
Id ir_new_function(Pool *pool, Id name, Id result);

typedef struct IrEntryPoint {
    Id function; // takes and returns nothing; has the attributes of the user's function
    Id name;
    IrStage stage;
    WordVec modes; // SPIR-V execution modes that its system values need
} IrEntryPoint;

typedef struct IrProgram {
    Pool *pool;
    VEC(IrEntryPoint) entry_points;
    WordVec specialization_constants; // all that are declared, used or not
    IrLayouts layouts;
} IrProgram;

// Appends the functions that `root` reaches, callees first, and the variables that they name.
// `seen` holds what to leave out, and gains what is appended.
void ir_collect_reached(Pool *pool, Id root, Map *seen, WordVec *functions, WordVec *variables);
