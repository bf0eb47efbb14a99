// The state of the printer for C, C++ and CUDA, and what its files offer each other.
//
// Each instruction becomes the text of an expression. One that is used once, before anything is
// written, goes into its user's text; any other gets a variable. All text lives in the pool.
//
// Users' names end in `_`, which no keyword, macro, helper or variable of the printer's does.
#pragma once

#include "emit/c/emit.h"
#include "ir/print.h"

// An expression, without side effects unless it is named or stated at once.
typedef struct CValue {
    const char *text;         // of an address: the place itself
    const char *pointer;      // of an address that is `*pointer`; or null
    const struct CValue *row; // of an address: which row it is of the transposed matrix in `text`
    Id column_type;           // of that matrix
    Id type;
    Id constant;        // its node, if it has one
    uint8_t format;     // of a writable texture: see surfaces.c
    bool is_postfix;    // it needs no parentheses as an operand
    bool is_stable;     // it costs nothing, and stays the same while it is in scope
    bool reads_carried; // it names a variable that a loop's next turn changes
    bool is_transposed; // of an address: its matrices lie column after column
    bool may_alias;     // of an address or a buffer: the memory may also be used as another type
    bool is_read_only;  // of an address in device memory that no thread writes
} CValue;

typedef struct CValues {
    const CValue *items;
    uint32_t count;
} CValues;

#define CVALUES(...) \
    ((CValues){(const CValue[]){__VA_ARGS__}, \
               sizeof((const CValue[]){__VA_ARGS__}) / sizeof(CValue)})

// The statements of a function or a helper.
typedef struct CCode {
    Text text;
    uint32_t depth, variable_count;
} CCode;

// What a function takes beyond its own parameters. The last is for barriers on the CPU.
typedef enum CNeed { C_NEEDS_CONTEXT = 1, C_NEEDS_LANES = 2, C_NEEDS_FIBERS = 4 } CNeed;

typedef struct Printer {
    Pool *pool;
    Arena *arena;
    IrProgram *program;
    const COptions *options;
    bool is_cuda, is_cpp; // CUDA is also C++
    Text buffer;          // a stack of the texts being put together
    CCode code;
    // Sections of the file
    Text preludes, context_fields, globals, helpers;
    bool has_context, has_dispatch, uses_printf;
    bool has_runner[2];            // without barriers, and with
    uint32_t line_start, line_end; // of the last `#line` in the code
    Map surface_formats; // the type of a writable texture, to the `format` of its parameters
    Map taken;           // the hash of a name, to the last number that made it unique
    Map named;           // a node, or the key of a field or a helper, to 1 + an index
    Strings names;
    WordVec types; // those that need a definition
    Map needs;     // of each function
    Map seen;      // preludes

    // The function being printed
    const IrEntryPoint *entry_point; // the last
    Id function;
    IrBody body;
    CValue *values;
    Location location;
} Printer;

// --- text.c

// These take %s, %u, %t for a type, %v for a CValue, and %p for one that is an operand.
const char *c_text(Printer *printer, const char *format, ...);
void c_add(Printer *printer, Text *text, const char *format, ...);
// A `{` at the end of the line indents those after it, up to a `}` at the start of one.
void c_line(Printer *printer, const char *format, ...);
CValue c_expression(Printer *printer, Id type, const char *format, ...);
// The same, for text that needs no parentheses.
CValue c_postfix(Printer *printer, Id type, const char *format, ...);
// What was added to the buffer since it had that length.
const char *c_take(Printer *printer, uint32_t start);
// Separated by commas. An address is a pointer.
const char *c_list(Printer *printer, CValues values);
const char *c_string_literal(Printer *printer, const char *chars, uint32_t length);
_Noreturn void c_unsupported(Printer *printer, const char *what);

static inline CValue c_name_value(Id type, const char *name)
{
    return (CValue){.text = name, .type = type, .is_postfix = true, .is_stable = true};
}

static inline Id c_basic_type(const Printer *printer, NodeKind kind)
{
    return ir_basic_type(printer->pool, kind);
}

// --- names.c

// The name that a key was given, or null.
const char *c_find_name(const Printer *printer, uint64_t key);
const char *c_remember_name(Printer *printer, uint64_t key, const char *name);
// A name that nothing else in the file has.
const char *c_unique_name(Printer *printer, const char *wanted);
// An identifier like the user's, unique among those of the scope, which is a record or 0.
const char *c_user_name(Printer *printer, Id scope, Id name);
const char *c_field_name(Printer *printer, Id record, uint32_t index);
// The name that the host looks a function or a variable up by. Warns if it cannot be the user's.
const char *c_exported_name(Printer *printer, Id name, bool is_variable, Location location);

// --- types.c

const char *c_type(Printer *printer, Id type);
// The same as part of an identifier.
const char *c_type_label(Printer *printer, Id type);
// A matrix that lies column after column is stored as its transpose.
Id c_stored_type(Printer *printer, Id type, bool is_transposed);
bool c_is_field_transposed(Printer *printer, const IrField *field);
// Of what a buffer or a pointer holds.
bool c_is_pointee_transposed(Printer *printer, Id type);
bool c_has_data(Printer *printer, Id type);
IrExtent c_extent(Printer *printer, Id type);
Id c_unsigned_type(const Printer *printer, uint32_t bits);
void c_define_types(Printer *printer, Text *text);

static inline bool c_is_raw_buffer(const Pool *pool, Id type)
{
    return ir_arguments(pool, type).count > 3;
}

// --- constants.c

CValue c_constant(Printer *printer, Id constant);
CValue c_integer(Printer *printer, NodeKind kind, int64_t value);
// The constant as what follows the `=` of a static variable.
const char *c_initializer(Printer *printer, Id constant, bool is_transposed);

// --- operations.c

// An operation on scalars. Its code is an expression that uses each operand once, or a helper's
// lines, each after a newline. There `$0` is an operand, `$T` the type of the first or of what it
// points to,
// `$R` that of the result, `$U` the unsigned type that T is computed in, `$B` the bits of U, `$N`
// the name, `$f` the suffix of libm's function for T, and `@0` one of `uses`.
typedef struct COperation {
    const char *name, *code;
    const char *uses[2];
    bool is_whole;     // it takes vectors and matrices as they are
    bool takes_halves; // else they are computed as floats
} COperation;

// Applies it to each component. A scalar operand serves for all of them.
CValue c_apply(Printer *printer, COperation operation, Id result, CValues operands);
// The name of a function that does the same to operands of those types.
const char *c_helper(Printer *printer, COperation operation, Id result, Ids types);

enum { C_MAX_HELPER_OPERANDS = 8 };

// A helper whose statements the caller prints, between c_begin_helper and c_end_helper.
typedef struct CHelper {
    const char *name;
    Id result;
    CValue parameters[C_MAX_HELPER_OPERANDS];
    CCode outer;
} CHelper;

// False if there is one already with that name, variant and signature.
bool c_begin_helper(Printer *printer, CHelper *helper, const char *name, uint64_t variant,
                    Id result, CValues operands);
// Returns the value from it, unless that has no text.
void c_end_helper(Printer *printer, CHelper *helper, CValue value);
CValue c_call(Printer *printer, const char *name, Id result, CValues operands);
// Notes in a new value what it has from an operand.
CValue c_derived(CValue value, CValues operands);
// The type may be an address. The caller declares it.
CValue c_new_variable(Printer *printer, Id type);
// Declares one with no value yet.
CValue c_declare(Printer *printer, Id type);
// Puts the value in a new variable.
CValue c_copy(Printer *printer, CValue value);
// The same, unless it is stable.
CValue c_stable(Printer *printer, CValue value);

// --- arithmetic.c

CValue c_arithmetic(Printer *printer, IrOp op, Id result, CValues operands);
// The name of a function that combines two values of the type.
const char *c_combiner(Printer *printer, IrOp op, Id type);
CValue c_convert(Printer *printer, Id type, CValue value);
CValue c_bit_cast(Printer *printer, Id type, CValue value);

// --- algebra.c

CValue c_algebra(Printer *printer, IrOp op, Id result, CValues operands);
// Of a matrix, or of each in an array.
CValue c_transpose(Printer *printer, CValue value);
CValue c_inverse(Printer *printer, CValue matrix);

// --- aggregates.c

CValue c_construct(Printer *printer, Id type, CValues elements);
CValue c_element(Printer *printer, CValue aggregate, uint32_t index);
CValue c_aggregate(Printer *printer, IrOp op, Id type, CValues operands);

// --- memory.c

// The place that a pointer, or a name, stands for.
CValue c_dereference(Printer *printer, Id pointee, CValue pointer);
CValue c_place_of(Printer *printer, CValue value);
// An address as a pointer, and any other value as it is.
CValue c_as_operand(Printer *printer, CValue value);
CValue c_member(Printer *printer, CValue address, CValue index);
CValue c_load(Printer *printer, CValue address);
void c_store(Printer *printer, CValue address, CValue value);
CValue c_memory(Printer *printer, IrOp op, Id type, CValues operands);

// --- variables.c

// Whether code reaches the variable through the context of its thread.
bool c_is_in_context(const Printer *printer, Id variable);
CValue c_variable(Printer *printer, Id variable);
// Computes a built-in at the top of the function, unless that is done.
void c_declare_built_in(Printer *printer, Id variable);
// The record of the global parameters (0) or of those of an entry point (its scope); or 0.
Id c_parameter_record(const Printer *printer, uint32_t scope);
// Starts an entry point with its thread's context, and gives the static variables their values.
void c_start_context(Printer *printer);

// --- functions.c

CValue c_value(Printer *printer, Value value);
// The operands are those of `__intrinsic_asm`, or of a type that the target has.
const char *c_target_text(Printer *printer, Ids operands);
// Callees come first.
void c_find_needs(Printer *printer, Id function);
// Whether the instruction works across the lanes of a wave, or calls something that does.
bool c_uses_lanes(const Printer *printer, uint32_t index);
void c_begin_function(Printer *printer, Id function);
// Prints the statements after the first line, and the brace that ends them.
void c_finish_function(Printer *printer);
void c_print_function(Printer *printer, Id function);

// --- entry_points.c

void c_print_entry_point(Printer *printer, const IrEntryPoint *entry_point, const char *name);
// For a uniform parameter that is one of C's, as opposed to a field.
CValue c_parameter_place(Printer *printer, const IrParameter *parameter);

// --- groups.c

void c_add_dispatch_types(Printer *printer, Text *text);
// The name of the function that calls another for each thread of a group.
const char *c_group_runner(Printer *printer, bool has_barriers);
void c_wait_for_group(Printer *printer);

// --- assembly.c

// One instruction of inline SPIR-V. Its literals and enumerants are integer constants here.
typedef struct CInstruction {
    uint32_t opcode;
    Id result; // or 0
    CValues operands;
    const char *set; // of an extended instruction
    CValue offset;   // of an image instruction, if it has text
} CInstruction;

CValue c_assembly(Printer *printer, bool has_result, Ids operands);
// Its CNeeds.
uint32_t c_assembly_needs(const Printer *printer, Id text);
// These report an instruction that lacks the operand.
CValue c_operand(Printer *printer, const CInstruction *instruction, uint32_t index);
uint32_t c_literal(Printer *printer, const CInstruction *instruction, uint32_t index);

// --- The groups of such instructions. Each is false for one that is not its own.

bool c_bit_instruction(Printer *printer, const CInstruction *instruction, CValue *result);
bool c_atomic_instruction(Printer *printer, const CInstruction *instruction, CValue *result);
bool c_wave_instruction(Printer *printer, const CInstruction *instruction, CValue *result);
bool c_image_instruction(Printer *printer, const CInstruction *instruction, CValue *result);

// --- bits.c

// Converts floats to the normalized integers of the type, or such integers to floats.
CValue c_normalize(Printer *printer, Id type, CValue value);

// --- waves.c

bool c_is_wave_opcode(uint32_t opcode);
CValue c_lane_index(Printer *printer);

// --- textures.c, surfaces.c

// The four wide components that a texture with that element gives.
Id c_sampled_type(Printer *printer, Id element);
// Converts a scalar or a vector to another, dropping components or adding zeros.
CValue c_resize(Printer *printer, Id type, CValue value);
// The `format` of the address of a field.
uint8_t c_field_format(Printer *printer, const IrField *field);
CValue c_read_surface(Printer *printer, Id result, CValue surface, CValue place);
void c_write_surface(Printer *printer, CValue surface, CValue place, CValue texel);

// --- printf.c

void c_printf(Printer *printer, const CInstruction *instruction);
