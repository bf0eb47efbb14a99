// The program's interface to its host: entry points, varyings and the bindings of parameters.
//
// Until they are resolved, code names parameters and varyings as they were declared, each as one
// variable. Resolving replaces those by the descriptors, locations and built-ins of their parts.
#pragma once

#include "finallink/finallink.h"
#include "ir/builder.h"

typedef struct Link Link;

// Where the opaque parts of a parameter are bound. It has the shape of the parameter's type, with
// arrays left out: those are flattened into the one dimension of the variables at the leaves.
typedef struct Binding {
    Id variable;           // of an opaque value, or of the data of a constant buffer; or 0
    struct Binding *parts; // one for each field, or one for what a constant buffer holds
} Binding;

typedef struct BoundParameter {
    const Binding *binding;
    Id buffer; // the variable of the constant buffer that has its data, or 0
    uint32_t field;
    bool is_buffer; // the declared type is what a constant buffer holds, as for a push constant
} BoundParameter;

// The most indices that lead from the variable of a leaf to a scalar.
enum { MAX_LEAF_DEPTH = 3 };

// One declared input or output of a stage.
typedef struct VaryingRoot {
    IrVarying tree; // of one vertex
    IrStorage storage;
    Location location, function_location;
    uint32_t entry_point;
    int64_t vertex_count; // 0 unless each leaf is an array, with an element for each vertex
    Word rate;            // `patch`, `perprimitiveEXT`, `indices` or none
    bool is_global;
} VaryingRoot;

typedef struct GlobalVarying {
    Id variable;
    uint32_t parameter; // its index in the program
} GlobalVarying;

typedef struct LinkInterface {
    Map bound_numbers; // a parameter's variable, to 1 + an index into `bound`
    VEC(BoundParameter) bound;
    Map root_numbers; // a declared variable, or a buffer that stands for it, to 1 + an index
    VEC(VaryingRoot *) roots;
    Map built_ins;                      // entry point, direction and BuiltIn, to its variable
    VEC(GlobalVarying) global_varyings; // those of the program's own modules
    Id group_size;     // the static that `WorkgroupSize()` reads, once it is reached
    bool is_declaring; // the parameters
    bool has_global_varyings;
    bool has_asked_stage; // some instance depends on it
} LinkInterface;

// --- parameters.c

// Where a global variable lives, by its modifiers and attributes.
IrStorage link_storage_of(Link *link, const Decl *decl, Id attributes);
void link_declare_parameters(Link *link);
// For an `extern` struct that has no definition: an error, unless it is a `type_param` that only
// parameters hold.
void link_leave_type_open(Link *link, Id type);
// Adds one that is bound like a global, to the entry point that was added last.
void link_declare_uniform(Link *link, Id variable, Location location);
// Reports the parameters in use that keep resources in a structured buffer.
void link_check_buffer_elements(Link *link);
IrField link_field_of(const Pool *pool, Id variable);

// --- entry_points.c, signatures.c, stages.c, mesh_outputs.c

void link_add_entry_points(Link *link, const LinkJob *job);
// Emits the initializers of the statics that a function uses, each after those that it needs.
// `seen` starts empty.
void link_initialize_statics(Link *link, IrBuilder *builder, Id function, Map *seen);

// The function of that name, as seen from another; or 0.
Id link_find_function_near(Link *link, Id decl, const char *name);
// Emits the call of the last entry point's function, with all that moves its data.
void link_call_entry_point(Link *link, IrBuilder *builder, Id reference);
// Whether the field is a patch, a stream or an output of a mesh shader.
bool link_is_stage_type(const Pool *pool, const IrField *field);
// Checks the attributes of the last entry point, and turns them into execution modes.
void link_add_stage_modes(Link *link, Location location);
// For an input of a geometry shader that has `count` vertices.
void link_add_input_primitive(Pool *pool, IrEntryPoint *entry_point, const IrField *field,
                              int64_t count, Location location);
// Adds the modes that a stage needs and that neither its attributes nor its varyings gave.
void link_add_default_modes(Pool *pool, IrEntryPoint *entry_point);
// Reports where the code reached so far reads the outputs of a mesh shader.
void link_check_mesh_outputs(Link *link);

// --- linkage.c

// Abandons the link, with no error, if the function cannot be compiled apart from its callers.
void link_add_exported_function(Link *link, Id decl);
// Emits the call, if the function's code is to come from another SPIR-V module.
bool link_call_imported(Link *link, IrBuilder *builder, Id reference, Ids arguments, Value *value);

static inline bool link_may_import(const InterfaceOptions *options)
{
    return options->embedded.has || options->allows_undefined_functions;
}

// --- task_payload.c

void link_share_task_payload(Link *link);

// --- bindings.c, resolve.c

void link_bind_parameters(Link *link);
// A bindless array is bound when it is first asked about.
BoundParameter link_bound_parameter(Link *link, Id variable);
// Replaces a function's uses of parameters by uses of the variables that they are bound to.
void link_resolve_parameters(Link *link, Id function);

// --- varyings.c, system_values.c, varying_access.c

// Declares varying data, for which `variable` then stands in code.
VaryingRoot *link_declare_varying(Link *link, Id variable, const IrField *field, VaryingRoot root);
// Gives locations and variables to all varying data of the program.
void link_place_varyings(Link *link);
// Whether a field, or any inside it, has a semantic that starts with `SV_`.
bool link_has_system_value(const Pool *pool, const IrField *field);
// Checks a leaf's semantic. True if it is a built-in, and so takes no location.
bool link_check_system_value(Link *link, const VaryingRoot *root, IrVarying *leaf,
                             Location location);
// Gives a leaf that is a built-in its variable.
void link_place_system_value(Link *link, const VaryingRoot *root, IrVarying *leaf);
// A variable for one leaf, or for that leaf of every vertex.
Id link_new_varying_variable(Link *link, const VaryingRoot *root, const IrVarying *leaf, Id type);
// Gives a leaf of a fragment shader's input one element for each vertex of the triangle.
void link_keep_per_vertex(Pool *pool, IrVarying *leaf);
// The variable that can stand for a declared varying as it is, or 0.
Id link_plain_varying(const Link *link, Id variable);
// Checks an `attribute_at_vertex`. Each must be prepared before its body is resolved.
void link_prepare_vertex_read(Link *link, const IrBody *body, uint32_t index);
// Replaces the uses of declared varyings by uses of their leaves. The result is in scratch memory.
IrBody link_resolve_varyings(Link *link, IrBody body);
