// The state of the SPIR-V back end, and what its files offer each other.
//
// A type has a logical form, for values and private memory, and one laid-out form for each packing
// that a buffer gives it. Loads and stores convert between them. A vector of one is a scalar. A
// matrix that SPIR-V lacks (not of floats, or with one row or column) is an array of its rows. A
// pointer to device memory is a 64-bit integer until it is
// dereferenced.
#pragma once

#include "emit/emit.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

// In the order of the file.
typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_IMPORTED_FUNCTIONS,
    SECTION_FUNCTIONS,
    SECTION_COUNT,
    SECTION_CODE = SECTION_COUNT, // the current function's, which follows its variables
} Section;

// An emitted value. The rest matters for an address or a buffer: the memory that it is in.
typedef struct Emitted {
    SpvId id;
    SpvStorageClass storage;
    IrPacking packing;   // RULE_DEFAULT for the logical form
    bool is_non_uniform; // it comes from `NonUniformResourceIndex`
    bool is_pointer;     // a pointer that is not a number: see pointers.c
    bool is_heap;        // a descriptor heap, as an array of one type
    SpvId block;         // the type at the address, if that is a block
    SpvId index;         // of a pointer, in the array at `source`
    SpvId source;        // the address that a texture is loaded from, or that a variable stands for
} Emitted;

// An execution mode for each entry point that reaches a function. The first word is left for it.
typedef struct RequestedMode {
    Id function;
    SpvOp op;
    uint32_t *words;
    uint32_t count;
} RequestedMode;

typedef struct Debug {
    SpvId set, void_type;
    SpvId unit, expression; // the compilation unit, and the empty expression
    SpvId function;
    Map sources, types, functions, variables;
    // Where the last line was given
    Location location;
    SpvId label;
} Debug;

typedef struct Spirv {
    Pool *pool;
    Arena *arena;
    IrProgram *program;
    const SpirvOptions *options;
    WordVec sections[SECTION_COUNT + 1];
    SpvId next_id;
    Map declared; // by a hash of the instruction
    Map types, constants, globals, constant_arrays;
    WordVec private_constants; // variables that every entry point lists
    bool uses_pointers, uses_texture_handles;
    SpvId heaps[2]; // of resources and of samplers
    Map heap_types; // of a descriptor's type, its array; of a descriptor's address, its type
    SpvId math_import;
    struct {
        Id type;
        SpvId id;
    } recent_types[32]; // answers of spirv_type
    WordVec choices;    // each a count, then capabilities of which one is needed
    VEC(RequestedMode) requested_modes;
    Debug debug;
    // The current function
    Id function;
    IrBody body;
    Emitted *values;
    Location location;
    SpvId label;
} Spirv;

#define LOGICAL ((IrPacking){RULE_DEFAULT, false})

// --- module.c

static inline SpvId spirv_new_id(Spirv *spirv)
{
    return spirv->next_id++;
}

// Leaves out a decoration or an execution mode that is there already.
void spirv_put(Spirv *spirv, Section section, SpvOp op, Ids operands);
// With a string after `before`.
void spirv_put_string(Spirv *spirv, Section section, SpvOp op, Ids before, const char *string,
                      Ids after);
// An instruction of the current function that has a type and a result.
SpvId spirv_op(Spirv *spirv, SpvOp op, SpvId type, Ids operands);
// A type (with no `type`) or a constant, declared once.
SpvId spirv_declare(Spirv *spirv, SpvOp op, SpvId type, Ids operands);
// The same, for what the caller knows to be new.
SpvId spirv_declare_new(Spirv *spirv, SpvOp op, SpvId type, Ids operands);
// True the first time that it is asked about these words.
bool spirv_is_first(Spirv *spirv, Ids words);
SpvId spirv_import(Spirv *spirv, const char *name);
void spirv_name(Spirv *spirv, SpvId id, Id name);
Bytes spirv_assemble(Spirv *spirv, Arena *output);
_Noreturn void spirv_unsupported(Spirv *spirv, const char *what, Id type);

#define SPIRV_OP(spirv, op, type, ...) spirv_op(spirv, op, type, IDS(__VA_ARGS__))
#define SPIRV_PUT(spirv, section, op, ...) spirv_put(spirv, section, op, IDS(__VA_ARGS__))
#define SPIRV_DECORATE(spirv, ...) SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpDecorate, __VA_ARGS__)

// --- requirements.c

// Also requires the capability's extension.
void spirv_require(Spirv *spirv, SpvCapability capability);
// The first is chosen if, in the end, the module has none of them.
void spirv_require_any(Spirv *spirv, Ids capabilities);
void spirv_require_extension(Spirv *spirv, const char *name);
// For the entry points that reach the current function.
void spirv_request_mode(Spirv *spirv, SpvOp op, Ids operands);
// Requests the modes that an instruction of the current function needs.
void spirv_note_instruction(Spirv *spirv, SpvOp op);
bool spirv_has_mode(const Spirv *spirv, SpvId function, SpvExecutionMode mode);
void spirv_settle_requirements(Spirv *spirv);

// --- linkage.c, annotations.c, interlocks.c, hit_objects.c

void spirv_add_linkage(Spirv *spirv, SpvId function, Id name, SpvLinkageType type);
// The callee of a `call_imported` with that type and those operands.
SpvId spirv_imported_function(Spirv *spirv, Id type, Ids operands);
// Adds what `-fspv-reflect` asks for to the variables of an entry point.
void spirv_annotate_variables(Spirv *spirv, Ids variables);
// These two rewrite the finished sections.
void spirv_order_fragments(Spirv *spirv, const IrEntryPoint *entry_point);
void spirv_translate_hit_objects(Spirv *spirv);

// --- heaps.c, aborts.c

SpvId spirv_heap(Spirv *spirv, int32_t built_in);
Emitted spirv_heap_element(Spirv *spirv, Emitted heap, Id type, SpvId index);
// The address of a texel, or 0 if the image at that address is not in a heap.
SpvId spirv_heap_texel(Spirv *spirv, SpvId image, SpvId place, SpvId sample);
// Rewrites the finished functions.
void spirv_recombine_textures(Spirv *spirv);
void spirv_emit_abort(Spirv *spirv, Value format, Value arguments);

// --- images.c

// The vector of four that image instructions take and give for an element type.
Id spirv_sampled_type(Spirv *spirv, Id element);
SpvId spirv_widen_texel(Spirv *spirv, Id element, SpvId value);
SpvId spirv_narrow_texel(Spirv *spirv, Id element, SpvId value);
SpvId spirv_image_type(Spirv *spirv, Id texture);
// The same, with the sampler of a combined texture.
SpvId spirv_texture_type(Spirv *spirv, Id texture);
SpvId spirv_handle_type(Spirv *spirv, Id handle);
SpvId spirv_image_of(Spirv *spirv, Id type, Emitted texture);
// The address of a texel, for atomic instructions.
Emitted spirv_emit_texel(Spirv *spirv, Id scalar, Ids operands);
// Decorates the value, if it is not uniform.
void spirv_mark_non_uniform(Spirv *spirv, Emitted value);

// --- debug.c: each does what the debug level asks for

// Follows the signature of the current function.
void spirv_debug_function(Spirv *spirv, uint32_t parameter_count);
// Says where the next instructions come from.
void spirv_debug_line(Spirv *spirv);
void spirv_debug_value(Spirv *spirv, Ids operands);
// Describes the entry points and the global variables.
void spirv_debug_program(Spirv *spirv);

// --- assembly.c, interpolation.c

SpvId spirv_interpolate(Spirv *spirv, Value value, Ids how);
Emitted spirv_emit_assembly(Spirv *spirv, Ids operands);

// --- types.c

SpvId spirv_type(Spirv *spirv, Id type);
SpvId spirv_packed_type(Spirv *spirv, Id type, IrPacking packing);
SpvId spirv_pointer_type(Spirv *spirv, SpvStorageClass storage, SpvId pointee);
// The block that a constant buffer or a structured buffer is. Its only member is the contents,
// unless those are a record.
SpvId spirv_block_type(Spirv *spirv, Id buffer, IrPacking packing);
bool spirv_is_native_matrix(const Pool *pool, Id type);
bool spirv_is_struct_or_array(const Pool *pool, Id type);
// The struct in which a function returns that type, or 0 if it returns it as it is.
SpvId spirv_result_wrapper(Spirv *spirv, Id type);
// Whether it is a record whose last field is an unsized array.
bool spirv_ends_unsized(const Pool *pool, Id type);
// The integers that a bool, or a vector of them, is in memory.
Id spirv_stored_bool(Spirv *spirv, Id type, IrPacking packing);
bool spirv_is_single_vector(const Pool *pool, Id type);
// Laid-out records leave out the fields that hold no data.
uint32_t spirv_member_index(Spirv *spirv, Id record, uint32_t field, IrPacking packing);

// --- constants.c

SpvId spirv_constant(Spirv *spirv, Id constant);
// The words of a scalar constant.
Ids spirv_literal(const Pool *pool, Id constant, uint32_t words[2]);
SpvId spirv_uint(Spirv *spirv, uint32_t value);

// --- variables.c

Emitted spirv_global(Spirv *spirv, Id variable);
// The type of what is at an address, which may be descriptors.
SpvId spirv_stored_type(Spirv *spirv, Id type, IrPacking packing);
SpvId spirv_local_variable(Spirv *spirv, Id type);

// --- packing.c

SpvId spirv_repack(Spirv *spirv, Id type, SpvId value, IrPacking packing, bool is_to_memory);

// --- memory.c, pointers.c, aggregates.c, arithmetic.c: each emits the opcodes of one group

Emitted spirv_emit_memory(Spirv *spirv, IrOp op, Id type, Ids operands);
// The address of an element or a member, of that type.
Emitted spirv_chain(Spirv *spirv, Emitted base, Id type, SpvId index);
// A texture or a sampler in device memory, where it is a handle of 64 bits.
SpvId spirv_load_handle(Spirv *spirv, Emitted address, Id type);
// Also a cast from one pointer type to another.
Emitted spirv_emit_pointer(Spirv *spirv, IrOp op, Id type, Ids operands);
// A constant that is out of range becomes 0. It is seldom run, but compilers of text refuse it.
Value spirv_bounded_index(Spirv *spirv, Id aggregate, Value index);
SpvId spirv_emit_aggregate(Spirv *spirv, uint32_t index);
SpvId spirv_emit_arithmetic(Spirv *spirv, IrOp op, Id type, Ids operands);
// An operation on each component. The operands are SPIR-V IDs of the given IR types.
SpvId spirv_componentwise(Spirv *spirv, IrOp op, Id type, Ids types, Ids operands);
SpvId spirv_extract(Spirv *spirv, Id aggregate_type, SpvId aggregate, uint32_t index);
SpvId spirv_construct(Spirv *spirv, Id type, Ids elements);
// What does that operation on specialization constants, or 0.
SpvOp spirv_specialization_opcode(const Pool *pool, IrOp op, Id type, Id operand_type);

// --- elision.c

enum { SPIRV_MAX_PATH = 8 };

typedef struct Elision {
    uint32_t divider; // of an `if`, its `else`
    bool is_needed, is_elided;
} Elision;

// One for each instruction of the current function, in scratch memory.
Elision *spirv_find_elisions(Spirv *spirv);
bool spirv_is_fixed_index(const Spirv *spirv, Value aggregate, Value index);
bool spirv_is_fixed_extract(const Spirv *spirv, Value value);
// Follows nested fixed extracts to their aggregate. Fills the last `count` of SPIRV_MAX_PATH
// indices.
Value spirv_extract_path(const Spirv *spirv, Value extract, uint32_t *indices, uint32_t *count);
// The operands of a `construct`, with whole vectors in place of their components.
Ids spirv_constituents(const Spirv *spirv, Id type, Ids elements, Value parts[4]);
// Whether a product is of a vector or a matrix and a scalar, which then are the parts.
bool spirv_is_scaling(const Spirv *spirv, Id type, Ids factors, Value parts[2]);

// --- functions.c

Emitted spirv_emitted(Spirv *spirv, Value value);
SpvId spirv_other_value(Spirv *spirv, Value value);

static inline SpvId spirv_value(Spirv *spirv, Value value)
{
    const Emitted *local = ir_is_local(value) ? &spirv->values[ir_index(value)] : NULL;
    return local && local->id && !local->is_pointer ? local->id : spirv_other_value(spirv, value);
}

SpvId spirv_function_id(Spirv *spirv, Id function);
// Makes room for about as much code as these need.
void spirv_reserve_code(Spirv *spirv, Ids functions);
void spirv_emit_function(Spirv *spirv, Id function);

static inline Id spirv_type_of(const Spirv *spirv, Value value)
{
    return ir_type_of(spirv->pool, &spirv->body, value);
}
