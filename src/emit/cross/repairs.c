// Finds what SPIRV-Cross would mistranslate, and rewrites or refuses it.
#include "emit/cross/repairs.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

// The header only has an inline definition.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAXIMALLY_RECONVERGES = 6023 };

// Of a numeric type, and of each value of it.
typedef struct Shape {
    uint8_t bits, count;
    bool is_float, is_signed;
    bool is_struct, is_pointee, is_value; // the last: of a struct that is more than a pointee
    bool is_block, has_row_major, has_column_major; // of the matrices anywhere inside
} Shape;

typedef struct Repairer {
    Arena *arena;
    IrTarget language;
    CrossRepairs repairs;
    WordVec words;
    Shape *shapes;
    WordVec declarations; // to go before the first type
    uint32_t bound;       // which is the ID of the instruction set that is added
} Repairer;

#define ADD_INSTRUCTION(repairer, words, op, ...) \
    add_instruction(repairer, words, op, (const uint32_t[]){__VA_ARGS__}, \
                    COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static void add_instruction(Repairer *repairer, WordVec *words, SpvOp op, const uint32_t *operands,
                            uint32_t count)
{
    VEC_PUSH(repairer->arena, words, (count + 1) << SpvWordCountShift | op);
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(repairer->arena, words, operands[i]);
}

static uint32_t new_id(Repairer *repairer)
{
    return repairer->words.items[BOUND_WORD]++;
}

static Shape shape_of(const Repairer *repairer, uint32_t id)
{
    return id < repairer->bound ? repairer->shapes[id] : (Shape){0};
}

static bool is_wave_operation(uint32_t op)
{
    return op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap;
}

static void need_extension(Repairer *repairer, const char *name)
{
    VEC_FOR_EACH (other, &repairer->repairs.extensions) {
        if (strcmp(*other, name) == 0)
            return;
    }
    if (repairer->language == IR_TARGET_GLSL)
        VEC_PUSH(repairer->arena, &repairer->repairs.extensions, name);
}

static void note_declaration(Repairer *repairer, uint32_t op, const uint32_t *at)
{
    if (op == SpvOpCapability && at[1] == SpvCapabilityInt64Atomics)
        need_extension(repairer, "GL_EXT_shader_atomic_int64");
    if (op == SpvOpCapability && (at[1] == SpvCapabilityAtomicFloat16AddEXT ||
                                  at[1] == SpvCapabilityAtomicFloat16MinMaxEXT ||
                                  at[1] == SpvCapabilityAtomicFloat32MinMaxEXT ||
                                  at[1] == SpvCapabilityAtomicFloat64MinMaxEXT))
        need_extension(repairer, "GL_EXT_shader_atomic_float2");
    if (op == SpvOpExecutionMode && at[2] == MAXIMALLY_RECONVERGES) {
        need_extension(repairer, "GL_EXT_maximal_reconvergence");
        repairer->repairs.reconverges = true;
    }
    if (op == SpvOpDecorate && at[2] == SpvDecorationBlock)
        repairer->shapes[at[1]].is_block = true;
    if (op == SpvOpMemberDecorate) {
        repairer->shapes[at[1]].has_row_major |= at[3] == SpvDecorationRowMajor;
        repairer->shapes[at[1]].has_column_major |= at[3] == SpvDecorationColMajor;
    }
    if (op == SpvOpTypeInt || op == SpvOpTypeFloat) {
        repairer->shapes[at[1]] =
            (Shape){(uint8_t)at[2], 1, op == SpvOpTypeFloat, op == SpvOpTypeInt && at[3]};
        repairer->repairs.has_16_bit_types |= at[2] == 16;
    } else if (op == SpvOpTypeVector) {
        repairer->shapes[at[1]] = shape_of(repairer, at[2]);
        repairer->shapes[at[1]].count = (uint8_t)at[3];
    }
}

static void note_aggregate(Repairer *repairer, uint32_t op, const uint32_t *at, uint32_t length)
{
    bool is_pointer = op == SpvOpTypePointer;
    if (op != SpvOpTypeStruct && op != SpvOpTypeArray && op != SpvOpTypeRuntimeArray && !is_pointer)
        return;
    Shape *whole = &repairer->shapes[at[1]];
    whole->is_struct = op == SpvOpTypeStruct;
    for (uint32_t i = 2 + is_pointer; i < length && at[i] < repairer->bound; i++) {
        Shape *part = &repairer->shapes[at[i]];
        bool is_pointee = is_pointer && at[2] == SpvStorageClassPhysicalStorageBuffer;
        part->is_pointee |= is_pointee;
        part->is_value |= !is_pointee;
        whole->has_row_major |= !is_pointer && part->has_row_major;
        whole->has_column_major |= !is_pointer && part->has_column_major;
    }
    // Only the members of a block can state an order, which holds for all that is inside them.
    if (repairer->language == IR_TARGET_GLSL && whole->is_struct && !whole->is_block &&
        whole->has_row_major && whole->has_column_major)
        repairer->repairs.fault = "a struct in a buffer cannot hold matrices of both orders";
}

// In GLSL, the struct that a pointer leads to must be a block, and so cannot be anything else.
static void make_blocks(Repairer *repairer)
{
    for (uint32_t id = 0; id < repairer->bound; id++) {
        Shape shape = repairer->shapes[id];
        if (!shape.is_struct || !shape.is_pointee)
            continue;
        if (shape.is_value)
            repairer->repairs.fault = "it cannot reach a struct by a pointer if the struct is "
                                      "inside another, or is copied whole";
        ADD_INSTRUCTION(repairer, &repairer->declarations, SpvOpDecorate, id, SpvDecorationBlock);
        // It gets a name that no other block has.
        uint32_t operands[6] = {id};
        const char *name = string_format(repairer->arena, "Pointer%u", id);
        memcpy(operands + 1, name, strlen(name) + 1);
        add_instruction(repairer, &repairer->declarations, SpvOpName, operands, COUNT_OF(operands));
    }
}

static void insert_declarations(Repairer *repairer, uint32_t position)
{
    WordVec *words = &repairer->words;
    uint32_t count = repairer->declarations.count;
    if (!count)
        return;
    VEC_RESERVE(repairer->arena, words, count);
    uint32_t *at = words->items + position;
    memmove(at + count, at, (words->count - position) * sizeof *at);
    memcpy(at, repairer->declarations.items, count * sizeof *at);
    words->count += count;
}

static void note_narrow_and_wide(Repairer *repairer, uint32_t op, const uint32_t *at)
{
    if ((op == SpvOpAtomicExchange && shape_of(repairer, at[1]).bits == 16) ||
        (op == SpvOpAtomicStore && shape_of(repairer, at[4]).bits == 16))
        need_extension(repairer, "GL_EXT_shader_atomic_float2");
    if (op == SpvOpAtomicLoad && shape_of(repairer, at[1]).bits == 16)
        repairer->repairs.fault = "it has no atomic load of 16 bits";
    if (op == SpvOpTypeImage && shape_of(repairer, at[2]).bits == 64)
        repairer->repairs.fault = "it has no images of 64 bits";
}

static void note_value(Repairer *repairer, uint32_t op, const uint32_t *at, uint32_t length)
{
    Shape shape = shape_of(repairer, at[1]);
    for (uint32_t i = 3; i < length && is_wave_operation(op); i++) {
        Shape operand = shape_of(repairer, at[i]);
        if (operand.bits && operand.bits != 32 && !(operand.is_float && operand.bits == 64))
            need_extension(repairer,
                           string_format(repairer->arena,
                                         "GL_EXT_shader_subgroup_extended_types_%s%d",
                                         operand.is_float ? "float" : "int", operand.bits));
    }
    shape.is_struct = false;
    repairer->shapes[at[2]] = shape;
    if (at[1] < repairer->bound)
        repairer->shapes[at[1]].is_value = true;
}

static uint32_t cast_to_unsigned(Repairer *repairer, uint32_t value, Shape shape)
{
    uint32_t type = new_id(repairer);
    ADD_INSTRUCTION(repairer, &repairer->declarations, SpvOpTypeInt, type, shape.bits, 0);
    if (shape.count > 1) {
        uint32_t scalar = type;
        type = new_id(repairer);
        ADD_INSTRUCTION(repairer, &repairer->declarations, SpvOpTypeVector, type, scalar,
                        shape.count);
    }
    uint32_t result = new_id(repairer);
    ADD_INSTRUCTION(repairer, &repairer->words, SpvOpBitcast, type, result, value);
    return result;
}

// SPIRV-Cross splits and joins only what is unsigned, and in GLSL a double's halves only by a call.
// Returns whether it has put other instructions in its place.
static bool repair_bit_cast(Repairer *repairer, const uint32_t *at)
{
    Shape to = shape_of(repairer, at[1]);
    Shape from = shape_of(repairer, at[3]);
    if (to.count == from.count || !to.count || !from.count || repairer->language == IR_TARGET_METAL)
        return false;
    Shape whole = to.count < from.count ? to : from;
    Shape parts = to.count < from.count ? from : to;
    if (whole.count > 1 || (parts.is_float && whole.bits == 64) ||
        (repairer->language == IR_TARGET_HLSL &&
         (parts.count != 2 || whole.is_float || parts.is_float != (parts.bits == 16)))) {
        repairer->repairs.fault = "it cannot split or join the bits of these types";
        return false;
    }
    if (whole.is_float && parts.bits == 32 && !parts.is_signed) {
        ADD_INSTRUCTION(repairer, &repairer->words, SpvOpExtInst, at[1], at[2], repairer->bound,
                        to.is_float ? GLSLstd450PackDouble2x32 : GLSLstd450UnpackDouble2x32, at[3]);
        return true;
    }
    uint32_t value = at[3];
    if (from.is_signed || (from.is_float && from.count == 1))
        value = cast_to_unsigned(repairer, value, from);
    if (to.is_signed || (to.is_float && to.count == 1))
        value = cast_to_unsigned(repairer, value, to);
    ADD_INSTRUCTION(repairer, &repairer->words, SpvOpBitcast, at[1], at[2], value);
    return true;
}

static void import_mathematics(Repairer *repairer)
{
    uint32_t operands[5] = {new_id(repairer)};
    memcpy(operands + 1, "GLSL.std.450", sizeof "GLSL.std.450");
    add_instruction(repairer, &repairer->words, SpvOpExtInstImport, operands, COUNT_OF(operands));
}

CrossRepairs cross_repair(Arena *arena, Bytes spirv, IrTarget language)
{
    const uint32_t *start = (const uint32_t *)spirv.data;
    Repairer repairer = {arena, language, .shapes = ARENA_ARRAY(arena, Shape, start[BOUND_WORD]),
                         .bound = start[BOUND_WORD]};
    uint32_t first_type = 0;
    uint32_t length;
    for (const uint32_t *at = start; at < start + spirv.size / sizeof *at; at += length) {
        length = at == start ? HEADER_WORDS : *at >> SpvWordCountShift;
        uint32_t op = at == start ? SpvOpNop : *at & SpvOpCodeMask;
        bool has_result;
        bool has_type;
        SpvHasResultAndType(op, &has_result, &has_type);
        if (has_type && length > 2 && at[2] < repairer.bound)
            note_value(&repairer, op, at, length);
        else if (length > 1 && (op == SpvOpCapability || (length > 2 && at[1] < repairer.bound)))
            note_declaration(&repairer, op, at);
        if (!has_type && length > 2 && at[1] < repairer.bound)
            note_aggregate(&repairer, op, at, length);
        if (language == IR_TARGET_GLSL)
            note_narrow_and_wide(&repairer, op, at);
        if (!first_type && op >= SpvOpTypeVoid && op <= SpvOpTypeForwardPointer)
            first_type = repairer.words.count;
        if (op == SpvOpString && language == IR_TARGET_METAL)
            repairer.repairs.fault = "it has no 'printf'";
        if (op == SpvOpMemoryModel)
            import_mathematics(&repairer);
        bool is_replaced = op == SpvOpBitcast && length == 4 && repair_bit_cast(&repairer, at);
        for (uint32_t i = 0; i < length && !is_replaced; i++)
            VEC_PUSH(arena, &repairer.words, at[i]);
    }
    if (language == IR_TARGET_GLSL)
        make_blocks(&repairer);
    insert_declarations(&repairer, first_type);
    repairer.repairs.spirv =
        (Bytes){(const char *)repairer.words.items, repairer.words.count * sizeof *start};
    return repairer.repairs;
}
