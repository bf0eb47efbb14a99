// What a host program must know of a linked program's parameters: the resources that each takes,
// and where they are. The final link binds from this, and reflection prints it.
#pragma once

#include "ir/layout.h"

// What a parameter can take a numbered range of. X(RESOURCE, its name in reflection)
// clang-format off
#define IR_RESOURCES(X) \
    X(SLOT, "descriptorTableSlot") \
    /* Descriptors of one register class, when that class is shifted */ \
    X(B, "constantBuffer") X(S, "samplerState") X(T, "shaderResource") X(U, "unorderedAccess") \
    X(SET, "subElementRegisterSpace") \
    X(PUSH_CONSTANT, "pushConstantBuffer") X(SHADER_RECORD, "shaderRecord") \
    X(ATTACHMENT, "inputAttachmentIndex") X(SPECIALIZATION, "specializationConstant") \
    X(INPUT, "varyingInput") X(OUTPUT, "varyingOutput") \
    X(RAY_PAYLOAD, "rayPayload") X(HIT_ATTRIBUTES, "hitAttributes") \
    X(CALLABLE_PAYLOAD, "callablePayload") \
    /* Only reflection counts these: values of a `type_param`, and of an interface */ \
    X(GENERIC, "generic") X(OPEN_TYPE, "existentialTypeParam") X(OPEN_VALUE, "existentialObjectParam")

typedef enum IrResource {
#define X(resource, name) RESOURCE_##resource,
    IR_RESOURCES(X)
#undef X
    RESOURCE_COUNT
} IrResource;
// clang-format on

// The letters of the register classes, from RESOURCE_B on.
#define IR_REGISTER_CLASSES "bstu"

typedef struct IrUsage {
    int32_t counts[RESOURCE_COUNT];
    uint8_t order[RESOURCE_COUNT]; // those with a count, by first appearance
    uint8_t kind_count;
} IrUsage;

// How the resources of a type are counted.
typedef struct IrCounting {
    IrResource container; // what a constant buffer takes, unless it is inside something
    unsigned shifted;     // a bit for each register class that is counted apart
} IrCounting;

void ir_add_usage(IrUsage *usage, IrResource resource, int64_t count);
// Of one kind, in one parameter. Counting stops past it.
enum { IR_MAX_RESOURCES = 1 << 16 };

bool ir_exceeds_limit(const IrUsage *usage);
IrUsage ir_usage(IrLayouts *layouts, Id type, IrCounting counting);
// What a constant buffer or a parameter block takes itself, without what it holds.
IrUsage ir_container_usage(IrLayouts *layouts, Id container, IrCounting counting);
// How the parts of a struct, a constant buffer or a parameter block are counted.
IrCounting ir_inner_counting(const Pool *pool, Id type, IrCounting counting);
// The register class of an opaque type; RESOURCE_SLOT if it has no single one.
IrResource ir_register_class(const Pool *pool, Id type);
// What the descriptor of an opaque type, or of a constant buffer's data, is counted as.
IrResource ir_descriptor_resource(const Pool *pool, Id type, IrCounting counting);

static inline bool ir_is_container(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_CONSTANT_BUFFER ||
           ir_kind(pool, type) == TYPE_PARAMETER_BLOCK;
}

// Whether the type, or the element of an array, is a rasterizer-ordered texture or buffer.
bool ir_is_ordered_resource(const Pool *pool, Id type);
// Whether the type is the builtin library's struct of that name.
bool ir_is_builtin_record(const Pool *pool, Id type, const char *name);

// Whether a linked type is a `type_param` that has been given no type. It holds nothing.
bool ir_is_type_param(const Pool *pool, Id type);

// The first of each resource, and the set of each that is a descriptor.
typedef struct IrPlaces {
    int32_t first[RESOURCE_COUNT];
    int32_t sets[RESOURCE_U + 1];
} IrPlaces;

// Varying data of one direction, as a tree whose leaves are scalars, vectors, matrices and arrays
// of numbers.
typedef struct IrVarying {
    IrField field;
    const char *semantic; // without its index; or null
    int32_t semantic_index;
    int32_t location, location_count; // from the location of what it is part of
    struct IrVarying *parts;          // one for each field or element; null for a leaf
    // Of a leaf
    Id variable;
    Id origin;             // a variable that is subtracted from it, or 0
    int32_t first_element; // clip distances share one array
    bool is_per_vertex, is_transposed, negates_y, inverts_w;
    bool is_for_all_vertices; // it is declared in each vertex, but the stage has one
} IrVarying;

// What `register(b2, space5)` says of a parameter block. The block still takes a free set, which is
// where it is if the space is 0.
typedef struct IrBlockPlace {
    bool is_stated;
    int32_t set, first_binding;
} IrBlockPlace;

typedef struct IrParameter {
    IrField field; // the type of a push constant or a shader record is a constant buffer
    Location location;
    uint32_t entry_point; // 0 for a global; else 1 + the index of the entry point that takes it
    bool is_result;
    Id variable; // as declared, for a uniform one
    IrCounting counting;
    IrUsage usage;
    IrPlaces places;
    IrBlockPlace block;
    IrPlaces scope;    // what reflection counts `places` from
    Id buffer;         // the variable that holds the loose data of its scope, or 0
    uint32_t position; // among the fields of that buffer
    uint32_t first_descriptor, descriptor_end; // its part of the program's `descriptors`
    const IrVarying *input, *output;
    IrResource payload; // what it is, if another stage hands it over; else RESOURCE_SLOT
} IrParameter;

// Image formats are SPIR-V's numbers, where 0 is unknown.

// 0 if no format has that name, in either GLSL's or DXC's spelling.
uint32_t ir_format_named(const char *name);
const char *ir_format_name(uint32_t format);
// The name in `[format]` or `[vk::image_format]`; empty if there is none.
const char *ir_stated_format(const Pool *pool, Id attributes);
// What `[format]` states, or else what the element of a texture implies.
uint32_t ir_texture_format(const Pool *pool, Id texture, Id attributes, bool infers);
