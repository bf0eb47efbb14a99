// Samples and measures CUDA's texture objects, which have their sampler in them. This is PTX, since
// CUDA's own functions have no offsets, no fetch by position and no sizes.
#include "base/hash.h"
#include "emit/c/printer.h"

#include <spirv/unified1/spirv.h>

static uint32_t width_of(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_VECTOR ? (uint32_t)ir_element_count(pool, type) : 1;
}

static CValue component(Printer *printer, CValue value, uint32_t index)
{
    return ir_kind(printer->pool, value.type) == TYPE_VECTOR ? c_element(printer, value, index)
                                                             : value;
}

Id c_sampled_type(Printer *printer, Id element)
{
    NodeKind kind = ir_scalar_kind(printer->pool, element);
    if (ir_scalar_bits(kind) < 64)
        kind = ir_kind_is_float(kind) ? TYPE_FLOAT
                                      : (ir_kind_is_signed(kind) ? TYPE_INT32 : TYPE_UINT32);
    return ir_vector_type(printer->pool, c_basic_type(printer, kind), 4);
}

CValue c_resize(Printer *printer, Id type, CValue value)
{
    Pool *pool = printer->pool;
    uint32_t had = width_of(pool, value.type);
    uint32_t count = width_of(pool, type);
    Id scalar = ir_scalar_of(pool, type);
    if (ir_with_scalar(pool, value.type, scalar) == type)
        return c_convert(printer, type, value);
    value = had > 1 && count > 1 ? c_stable(printer, value) : value;
    CValue parts[4];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i < had ? c_convert(printer, scalar, component(printer, value, i))
                           : c_constant(printer, ir_zero(pool, scalar));
    return type == scalar ? parts[0] : c_construct(printer, type, (CValues){parts, count});
}

// An `asm` statement that is being put together. Its first operands are its results.
typedef struct Statement {
    Printer *printer;
    Text text, inputs;
    uint32_t operand_count;
} Statement;

static void add_input(Statement *statement, CValue value)
{
    NodeKind kind = ir_kind(statement->printer->pool, value.type);
    const char *constraint = kind == TYPE_TEXTURE ? "l" : (kind == TYPE_FLOAT ? "f" : "r");
    c_add(statement->printer, &statement->text, "%%%u", statement->operand_count++);
    c_add(statement->printer, &statement->inputs, "%s\"%s\"(%v)",
          statement->inputs.count ? ", " : "", constraint, value);
}

// PTX has no vectors of three, and takes the layer first, as an integer.
static void add_vector(Statement *statement, CValue vector, bool has_layer)
{
    Printer *printer = statement->printer;
    uint32_t count = width_of(printer->pool, vector.type);
    text_add(&statement->text, ", {");
    for (uint32_t i = 0; i < (count == 3 ? 4 : count); i++) {
        CValue part =
            component(printer, vector, ((i < count ? i : count - 1) + count - has_layer) % count);
        if (has_layer && !i && ir_kind(printer->pool, part.type) == TYPE_FLOAT)
            part =
                c_postfix(printer, c_basic_type(printer, TYPE_UINT32), "__float2uint_rn(%v)", part);
        text_add(&statement->text, i ? ", " : "");
        add_input(statement, part);
    }
    text_add_char(&statement->text, '}');
}

static const char *ptx_type(NodeKind kind)
{
    return kind == TYPE_FLOAT ? "f32" : (kind == TYPE_INT32 ? "s32" : "u32");
}

// The operands are the texture, the place, and what the mode takes after it.
static CValue read_texture(Printer *printer, const char *mode, Id result, CValues operands,
                           bool has_level)
{
    static const char shapes[][8] = {"1d", "2d", "3d", "cube", "", "1d"};
    Pool *pool = printer->pool;
    CHelper helper;
    if (!c_begin_helper(printer, &helper, "read", hash_of_string(mode), result, operands))
        return c_call(printer, helper.name, result, operands);
    IrTexture texture = ir_texture(pool, operands.items[0].type);
    NodeKind scalar = ir_scalar_kind(pool, result);
    if (ir_scalar_bits(scalar) != 32)
        c_unsupported(printer, "a texture of 64-bit numbers");
    Statement statement = {printer, {.arena = printer->arena}, {.arena = printer->arena}, 4};
    c_add(printer, &statement.text, "%s.%s%s.v4.%s.%s {%%0, %%1, %%2, %%3}, [", mode,
          texture.is_array ? "a" : "", shapes[texture.shape], ptx_type(scalar),
          ir_scalar_kind(pool, operands.items[1].type) == TYPE_FLOAT ? "f32" : "s32");
    add_input(&statement, helper.parameters[0]);
    add_vector(&statement, helper.parameters[1], texture.is_array);
    text_add_char(&statement.text, ']');
    if (has_level) {
        text_add(&statement.text, ", ");
        add_input(&statement, helper.parameters[2]);
    }
    for (uint32_t i = 2 + has_level; i < operands.count; i++)
        add_vector(&statement, helper.parameters[i], false);
    CValue texel = c_declare(printer, result);
    const char *output = scalar == TYPE_FLOAT ? "\"=f\"" : "\"=r\"";
    c_line(printer, "asm(\"%s;\"", text_string(&statement.text));
    c_line(printer, "    : %s(%v.x), %s(%v.y), %s(%v.z), %s(%v.w) : %s);", output, texel, output,
           texel, output, texel, output, texel, text_string(&statement.inputs));
    c_end_helper(printer, &helper, texel);
    return c_call(printer, helper.name, result, operands);
}

// Where there are no derivatives, the implicit level is 0.
static CValue sample(Printer *printer, const CInstruction *instruction)
{
    static const char gathers[][8] = {"tld4.r", "tld4.g", "tld4.b", "tld4.a"};
    bool is_gather = instruction->opcode == SpvOpImageGather;
    uint32_t next = 2 + is_gather;
    uint32_t mask =
        next < instruction->operands.count ? c_literal(printer, instruction, next++) : 0;
    if (mask &
        ~(uint32_t)(SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask))
        c_unsupported(printer, "clamping the level of a sample");
    CValue operands[5] = {c_operand(printer, instruction, 0), c_operand(printer, instruction, 1)};
    uint32_t count = 2;
    for (; next < instruction->operands.count && count < 4; next++)
        operands[count++] = c_operand(printer, instruction, next);
    if (instruction->offset.text)
        operands[count++] = instruction->offset;
    bool has_level = mask & (SpvImageOperandsBiasMask | SpvImageOperandsLodMask);
    const char *mode = has_level ? "tex.level" : (mask ? "tex.grad" : "tex");
    return read_texture(printer, is_gather ? gathers[c_literal(printer, instruction, 2) % 4] : mode,
                        instruction->result, (CValues){operands, count}, has_level);
}

static CValue query(Printer *printer, const char *property, CValue texture)
{
    bool is_surface = ir_texture(printer->pool, texture.type).access != ACCESS_READ;
    COperation operation = {property,
                            "\nunsigned number;\nasm(\"@0.$N.b32 %0, [%1];\" : \"=r\"(number) : "
                            "\"l\"(a));\nreturn number;",
                            {is_surface ? "suq" : "txq"}};
    return c_apply(printer, operation, c_basic_type(printer, TYPE_UINT32), CVALUES(texture));
}

static CValue size_of(Printer *printer, const CInstruction *instruction)
{
    static const char properties[][8] = {"width", "height", "depth"};
    CValue texture = c_stable(printer, c_operand(printer, instruction, 0));
    CValue level = instruction->operands.count > 1
                       ? c_stable(printer, c_operand(printer, instruction, 1))
                       : (CValue){0};
    Id word = c_basic_type(printer, TYPE_UINT32);
    uint32_t count = width_of(printer->pool, instruction->result);
    CValue parts[4];
    for (uint32_t i = 0; i < count; i++) {
        bool is_layers = i == count - 1 && ir_texture(printer->pool, texture.type).is_array;
        parts[i] = query(printer, is_layers ? "array_size" : properties[i % 3], texture);
        if (level.text && !is_layers)
            parts[i] = c_postfix(printer, word, "max(%v >> (%p & 31), 1u)", parts[i], level);
    }
    return c_resize(
        printer, instruction->result,
        c_construct(printer, ir_vector_type(printer->pool, word, count), (CValues){parts, count}));
}

static bool is_known(uint32_t opcode)
{
    return opcode == SpvOpSampledImage || opcode == SpvOpImageSampleImplicitLod ||
           opcode == SpvOpImageSampleExplicitLod || opcode == SpvOpImageFetch ||
           opcode == SpvOpImageGather || (opcode >= SpvOpImageRead && opcode <= SpvOpImage) ||
           opcode == SpvOpImageQuerySizeLod || opcode == SpvOpImageQuerySize ||
           opcode == SpvOpImageQueryLevels;
}

bool c_image_instruction(Printer *printer, const CInstruction *instruction, CValue *result)
{
    if (!is_known(instruction->opcode))
        return false;
    CValue texture = c_operand(printer, instruction, 0);
    if (!printer->is_cuda || ir_kind(printer->pool, texture.type) != TYPE_TEXTURE)
        c_unsupported(printer, "using a texture or a typed buffer");
    IrTexture parts = ir_texture(printer->pool, texture.type);
    if (parts.is_multisampled || parts.shape == SHAPE_SUBPASS)
        c_unsupported(printer, "a multisampled texture or a subpass input");
    switch (instruction->opcode) {
    case SpvOpSampledImage:
    case SpvOpImage:
        *result = texture;
        break;
    case SpvOpImageRead:
        *result = c_read_surface(printer, instruction->result, texture,
                                 c_operand(printer, instruction, 1));
        break;
    case SpvOpImageWrite:
        c_write_surface(printer, texture, c_operand(printer, instruction, 1),
                        c_operand(printer, instruction, 2));
        break;
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQuerySize:
        *result = size_of(printer, instruction);
        break;
    case SpvOpImageQueryLevels:
        *result = query(printer, "num_mipmap_levels", texture);
        break;
    default:
        *result = sample(printer, instruction);
    }
    return true;
}
