// What the final link gives the back ends: entry points, and the concrete functions and global
// variables that their code names. Back ends find those by following operands.
#pragma once

#include "ir/body.h"
#include "ir/parameters.h"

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
// By the extension of a GLSL file, such as `.frag`; else STAGE_NONE.
IrStage ir_stage_of_path(const char *path);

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
    // What one stage hands to another
    STORAGE_RAY_PAYLOAD,
    STORAGE_INCOMING_RAY_PAYLOAD,
    STORAGE_CALLABLE_DATA,
    STORAGE_INCOMING_CALLABLE_DATA,
    STORAGE_HIT_ATTRIBUTES,
    STORAGE_HIT_OBJECT_ATTRIBUTES,
    STORAGE_TASK_PAYLOAD,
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
    int32_t location_count;
    int32_t built_in; // a SPIR-V BuiltIn
} IrVariable;

typedef struct IrFunction {
    uint32_t header[2];
    Id source; // the reference that it is an instance of, or 0
    Id name;
    Id result; // void if it has none
    Id attributes;
    Id body; // 0 while it is being made
    uint32_t must_inline;
    uint32_t is_pure; // a call whose result is unused may be dropped
} IrFunction;

static inline IrVariable *ir_variable(const Pool *pool, Id variable)
{
    IR_EXPECT(ir_kind(pool, variable) == NODE_VARIABLE);
    return (IrVariable *)ir_node(pool, variable);
}

static inline IrFunction *ir_function(const Pool *pool, Id function)
{
    IR_EXPECT(ir_kind(pool, function) == NODE_FUNCTION);
    return (IrFunction *)ir_node(pool, function);
}

Id ir_new_variable(Pool *pool, IrStorage storage, Id stored_type, Id name);
Id ir_new_function(Pool *pool, Id name, Id result);

typedef struct IrMode {
    uint32_t mode;   // a SPIR-V execution mode
    int32_t operand; // or IR_UNSET
} IrMode;

// SPIR-V's numbers for modes that older headers lack.
enum {
    MODE_MAXIMALLY_RECONVERGES = 6023,
    MODE_QUAD_DERIVATIVES = 5088,
    MODE_REQUIRE_FULL_QUADS = 5089,
    MODE_64_BIT_INDEXING = 5427,
};

typedef struct IrEntryPoint {
    Id function; // takes and returns nothing; has the attributes of the user's function
    Id name;
    IrStage stage;
    VEC(IrMode) modes; // all but the group size
    uint32_t scope;    // for CUDA and the CPU: the `entry_point` of its parameters
} IrEntryPoint;

static inline bool ir_stage_has_groups(IrStage stage)
{
    return stage == STAGE_COMPUTE || stage == STAGE_MESH || stage == STAGE_AMPLIFICATION;
}

static inline bool ir_stage_traces_rays(IrStage stage)
{
    return stage >= STAGE_RAY_GENERATION && stage <= STAGE_CALLABLE;
}

// Does nothing if the entry point has that mode.
void ir_add_mode(Pool *pool, IrEntryPoint *entry_point, uint32_t mode, int32_t operand);

typedef struct IrHashedString {
    Id string;
    int32_t hash;
} IrHashedString;

// The `built_in` of an array of descriptors that is a heap of SPV_EXT_descriptor_heap.
enum { IR_SAMPLER_HEAP = 5122, IR_RESOURCE_HEAP = 5123 };

static inline bool ir_is_heap(const IrVariable *variable)
{
    return variable->storage == STORAGE_DESCRIPTOR && variable->built_in != IR_UNSET;
}

typedef struct IrHeapStrides {
    int32_t resources, samplers; // in bytes; 0 for the size of the descriptor
    bool is_unified;             // that size is the same for images and buffers
} IrHeapStrides;

typedef struct IrProgram {
    Pool *pool;
    VEC(IrEntryPoint) entry_points;
    VEC(IrEntryPoint)
    exports; // other functions that a host calls; they have no stage, and may give a result
    VEC(IrParameter) parameters;      // the globals, then those of each entry point
    WordVec specialization_constants; // all that are declared, used or not
    WordVec type_params; // the declarations of those that parameters hold, and that have no type
    WordVec descriptors; // all, with push constants and shader records
    bool keeps_unused_descriptors;
    VEC(IrHashedString) hashed_strings; // one for each `getStringHash` that is reached
    int32_t bindless_set;
    IrHeapStrides heap_strides;
    bool infers_formats;
    bool has_ordered_resources;    // a descriptor is rasterizer-ordered
    bool has_portable_hit_objects; // those of SPV_EXT_shader_invocation_reorder
    Map built_ins;                 // see ir_built_in_variable
    IrLayouts layouts;
} IrProgram;

// The program's one input or output of that type for a SPIR-V BuiltIn. While the entry point
// added last is a fragment shader it is another, since that stage decorates it differently.
Id ir_built_in_variable(IrProgram *program, IrStorage storage, uint32_t built_in, Id type);

// Appends the functions that `root` reaches, callees first, and the variables that they name.
// `seen` holds what to leave out, and gains what is appended.
void ir_collect_reached(Pool *pool, Id root, Map *seen, WordVec *functions, WordVec *variables);
