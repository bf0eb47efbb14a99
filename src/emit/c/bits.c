// The instructions of inline SPIR-V that count, move and pack bits.
#include "emit/c/printer.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

static COperation operation_for(uint32_t opcode, bool is_cuda)
{
    switch (opcode) {
    case SpvOpBitCount:
        return (COperation){"count_bits",
                            is_cuda ? "($R)__popc($0)" : "($R)__builtin_popcount($0)"};
    case SpvOpBitReverse:
        return (COperation){"reverse_bits",
                            is_cuda
                                ? "($R)__brev($0)"
                                : "\nunsigned bits = 0;"
                                  "\nfor (int i = 0; i < 32; i++) bits = bits << 1 | (a >> i & 1);"
                                  "\nreturn ($R)bits;"};
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return (COperation){
            "extract_bits",
            "\nreturn c ? ($T)(($U)a << (($B - b - c) & ($B - 1))) >> (($B - c) & ($B - 1)) : 0;"};
    case SpvOpBitFieldInsert:
        return (COperation){"insert_bits",
                            "\n$U mask = d ? ~($U)0 >> (($B - d) & ($B - 1)) << (c & ($B - 1)) : 0;"
                            "\nreturn ($T)((a & ~mask) | (($U)b << (c & ($B - 1)) & mask));"};
    case SpvOpUDot:
    case SpvOpSDot:
        return (COperation){
            "dot_bytes",
            "\n$R sum = 0;"
            "\nfor (int i = 0; i < 32; i += 8) sum += (@0 char)(a >> i) * (@0 char)(b >> i);"
            "\nreturn sum;",
            {opcode == SpvOpSDot ? "signed" : "unsigned"}};
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return (COperation){"multiply_high",
                            "\nreturn ($T)((@0 long long)a * b >> 32);",
                            {opcode == SpvOpSMulExtended ? "signed" : "unsigned"}};
    default:
        return (COperation){0};
    }
}

static COperation extended_operation_for(uint32_t opcode, bool is_cuda)
{
    switch (opcode) {
    case GLSLstd450FindILsb:
        return (COperation){
            "lowest_bit", "($R)(@0((int)$0) - 1)", {is_cuda ? "__ffs" : "__builtin_ffs"}};
    case GLSLstd450FindUMsb:
        return (COperation){"highest_bit",
                            "\nreturn ($R)(a ? 31 - @0(a) : -1);",
                            {is_cuda ? "__clz" : "__builtin_clz"}};
    case GLSLstd450Ldexp:
        return (COperation){"ldexp", "ldexp$f($0, $1)"};
    default:
        return (COperation){0};
    }
}

static CValue split_float(Printer *printer, CValue value, CValue exponent)
{
    COperation power = {"exponent",
                        "\nint exponent = 0;\nfrexp$f(a, &exponent);\nreturn exponent;"};
    COperation fraction = {"fraction", "\nint exponent;\nreturn frexp$f(a, &exponent);"};
    value = c_stable(printer, value);
    c_store(printer, exponent,
            c_apply(printer, power, ir_pointee(printer->pool, exponent.type), CVALUES(value)));
    return c_apply(printer, fraction, value.type, CVALUES(value));
}

CValue c_normalize(Printer *printer, Id type, CValue value)
{
    Pool *pool = printer->pool;
    bool packs = ir_kind_is_integer(ir_scalar_kind(pool, type));
    NodeKind integer = ir_scalar_kind(pool, packs ? type : value.type);
    bool is_signed = ir_kind_is_signed(integer);
    const char *most =
        c_text(printer, "%u.0f", UINT32_MAX >> (32 - ir_scalar_bits(integer) + is_signed));
    COperation pack = {"to_norm",
                       "\nreturn ($R)rintf(fminf(fmaxf(a, @1), 1.0f) * @0);",
                       {most, is_signed ? "-1.0f" : "0.0f"}};
    COperation unpack = {"from_norm", "\nreturn fmaxf((float)a / @0, -1.0f);", {most}};
    return c_apply(printer, packs ? pack : unpack, type, CVALUES(value));
}

// What a word is packed from; 0 if the instruction neither packs nor unpacks.
static Id packed_type(Printer *printer, uint32_t opcode)
{
    static const struct {
        uint32_t pack, unpack;
        NodeKind scalar;
    } packings[] = {{GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, TYPE_HALF},
                    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, TYPE_INT16},
                    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, TYPE_UINT16},
                    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, TYPE_INT8},
                    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, TYPE_UINT8}};
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        if (opcode == packings[i].pack || opcode == packings[i].unpack)
            return ir_vector_type(printer->pool, c_basic_type(printer, packings[i].scalar),
                                  32 / ir_scalar_bits(packings[i].scalar));
    }
    return 0;
}

static CValue repack(Printer *printer, Id result, Id packed, CValue value)
{
    bool has_halves = ir_scalar_kind(printer->pool, packed) == TYPE_HALF;
    CValue (*convert)(Printer *, Id, CValue) = has_halves ? c_convert : c_normalize;
    return ir_kind(printer->pool, result) == TYPE_VECTOR
               ? convert(printer, result, c_bit_cast(printer, packed, value))
               : c_bit_cast(printer, result, convert(printer, packed, value));
}

static bool extended_instruction(Printer *printer, const CInstruction *instruction, CValue *result)
{
    uint32_t opcode = c_literal(printer, instruction, 0);
    CValue first = c_operand(printer, instruction, 1);
    COperation operation = extended_operation_for(opcode, printer->is_cuda);
    if (opcode == GLSLstd450Ldexp)
        *result = c_apply(printer, operation, instruction->result,
                          CVALUES(first, c_operand(printer, instruction, 2)));
    else if (operation.code)
        *result = c_apply(printer, operation, instruction->result, CVALUES(first));
    else if (opcode == GLSLstd450Frexp)
        *result = split_float(printer, first, c_operand(printer, instruction, 2));
    else if (opcode == GLSLstd450MatrixInverse)
        *result = c_inverse(printer, first);
    else if (packed_type(printer, opcode))
        *result = repack(printer, instruction->result, packed_type(printer, opcode), first);
    return result->text;
}

bool c_bit_instruction(Printer *printer, const CInstruction *instruction, CValue *result)
{
    uint32_t opcode = instruction->opcode;
    if (opcode == SpvOpExtInst)
        return extended_instruction(printer, instruction, result);
    // The pair that an extended product gives stands for its high half, which is all that is used.
    if (opcode == SpvOpCompositeExtract &&
        c_operand(printer, instruction, 0).type == instruction->result &&
        c_literal(printer, instruction, 1) == 1) {
        *result = instruction->operands.items[0];
        return true;
    }
    COperation operation = operation_for(opcode, printer->is_cuda);
    if (!operation.code)
        return false;
    CValue first = c_operand(printer, instruction, 0);
    CValues operands = instruction->operands;
    operands.count -= opcode == SpvOpUDot || opcode == SpvOpSDot;
    *result = c_apply(printer, operation, instruction->result ? instruction->result : first.type,
                      operands);
    return true;
}
