// Inline SPIR-V in the IR. The first operand of a `spirv` instruction is a text constant that holds
// its parts; the others are the values that the parts quote. A type is quoted as an undefined
// value.
#pragma once

#include "ir/constants.h"

#include <spirv/unified1/spirv.h>

// Numbers are stored in module files: only append.
typedef enum AssemblyKind {
    ASSEMBLY_INSTRUCTION, // an opcode; the parts up to the next instruction are its operands
    ASSEMBLY_DECLARATION, // the same, for a type or a constant
    ASSEMBLY_LITERAL,     // a word
    ASSEMBLY_UINT,        // a number, which stands for a constant
    ASSEMBLY_NAME,        // the number of an ID of this block; 0 is its result
    ASSEMBLY_DEFINITION,  // the same, where the instruction defines it
    ASSEMBLY_GLSL450,
    ASSEMBLY_DEBUG_PRINTF,
    ASSEMBLY_ENTRY_POINT, // each that reaches the block
    ASSEMBLY_VOID,        // the type
    // These have the index of a quoted value.
    ASSEMBLY_VALUE,
    ASSEMBLY_TYPE,
    ASSEMBLY_IMMEDIATE,          // an integer constant as a word
    ASSEMBLY_MASK,               // the same, added to the word before it
    ASSEMBLY_SAMPLED_TYPE,       // the four components that an image of that element gives
    ASSEMBLY_TEXEL,              // the value, widened to its sampled type
    ASSEMBLY_IMAGE_TYPE,         // of a texture
    ASSEMBLY_SAMPLED_IMAGE_TYPE, // of a texture
    ASSEMBLY_IMAGE,              // a texture, without its sampler if it is combined
    ASSEMBLY_IMPORT,             // the instruction set that a string names
    ASSEMBLY_OFFSET,             // an image operand, which also sets its bit in their mask
    ASSEMBLY_SPREAD,             // each element of a pack
} AssemblyKind;

// Opcodes that SPIR-V does not have.
enum {
    ASSEMBLY_TRUNCATE = 0x10000, // type, result, sampled type, value: the inverse of a texel
    ASSEMBLY_NEEDS,              // capabilities, of which the module must have one
    ASSEMBLY_INTERPOLATE, // type, result, an input's value, a GLSL.std.450 instruction, its operand
};

typedef struct AssemblyPart {
    uint32_t kind, value;
} AssemblyPart;

typedef VEC(AssemblyPart) AssemblyParts;

static inline Id assembly_text(Pool *pool, const AssemblyPart *parts, uint32_t count)
{
    return ir_text(pool, ir_string(pool, (const char *)parts, count * sizeof(AssemblyPart)));
}

static inline const AssemblyPart *assembly_parts(const Pool *pool, Id text, uint32_t *count)
{
    Id string = ir_operand(pool, text, 1);
    *count = ir_length(pool, string) / sizeof(AssemblyPart);
    return (const AssemblyPart *)ir_chars(pool, string);
}

// Only these take an offset that is not a constant.
static inline bool assembly_is_gather(uint32_t opcode)
{
    return opcode == SpvOpImageGather || opcode == SpvOpImageDrefGather ||
           opcode == SpvOpImageSparseGather || opcode == SpvOpImageSparseDrefGather;
}
