// Prints the inline SPIR-V that the builtin library is written in, so that the library need not be
// written again for C. Only instructions that mean something there are known.
#include "ir/spirv/assembly.h"

#include "emit/c/printer.h"
#include "ir/spirv/grammar.h"

#include <string.h>

typedef struct Block {
    Printer *printer;
    Ids quoted;
    const AssemblyPart *parts;
    uint32_t part_count;
    CValue *names;
    // The current instruction
    CInstruction instruction;
    VEC(CValue) operands;
    CValue *defined;
} Block;

static _Noreturn void refuse(Printer *printer, uint32_t opcode)
{
    const char *name = "this instruction";
    for (uint32_t i = 0; i < spirv_entry_count; i++) {
        if (spirv_entries[i].value == opcode &&
            string_starts_with(spirv_text + spirv_entries[i].name, "Op") &&
            !string_starts_with(spirv_text + spirv_entries[i].name, "Opacity"))
            name = spirv_text + spirv_entries[i].name;
    }
    c_unsupported(printer, c_text(printer, "a function that needs SPIR-V's %s", name));
}

CValue c_operand(Printer *printer, const CInstruction *instruction, uint32_t index)
{
    if (index >= instruction->operands.count)
        refuse(printer, instruction->opcode);
    return instruction->operands.items[index];
}

uint32_t c_literal(Printer *printer, const CInstruction *instruction, uint32_t index)
{
    Id constant = c_operand(printer, instruction, index).constant;
    if (!ir_is_integer(printer->pool, constant))
        refuse(printer, instruction->opcode);
    return (uint32_t)ir_integer_value(printer->pool, constant);
}

static void add_operand(Block *block, CValue value)
{
    VEC_PUSH(&block->printer->pool->scratch, &block->operands, value);
}

static void add_type(Block *block, Id type)
{
    if (!block->defined)
        block->instruction.result = type;
    else if (block->instruction.opcode != ASSEMBLY_TRUNCATE)
        refuse(block->printer, block->instruction.opcode);
}

static void add_quoted(Block *block, AssemblyKind kind, Value quoted)
{
    Printer *printer = block->printer;
    Pool *pool = printer->pool;
    Id type = ir_type_of(pool, &printer->body, quoted);
    if (kind == ASSEMBLY_TYPE || kind == ASSEMBLY_IMAGE_TYPE ||
        kind == ASSEMBLY_SAMPLED_IMAGE_TYPE) {
        add_type(block, type);
        return;
    }
    if (kind == ASSEMBLY_SAMPLED_TYPE) {
        add_type(block, c_sampled_type(printer, type));
        return;
    }
    CValue value = c_value(printer, quoted);
    if (kind == ASSEMBLY_OFFSET) {
        block->instruction.offset = value;
    } else if (kind == ASSEMBLY_SPREAD) {
        value = c_stable(printer, value);
        for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
            add_operand(block, c_element(printer, value, i));
    } else if (kind == ASSEMBLY_IMPORT) {
        block->instruction.set = ir_kind(pool, value.constant) == NODE_TEXT
                                     ? ir_chars(pool, ir_operand(pool, quoted, 1))
                                     : "";
    } else if (kind == ASSEMBLY_MASK && block->operands.count) {
        block->instruction.operands = CVALUES(VEC_LAST(&block->operands), value);
        VEC_LAST(&block->operands) = c_integer(printer, TYPE_UINT32,
                                               c_literal(printer, &block->instruction, 0) |
                                                   c_literal(printer, &block->instruction, 1));
    } else {
        add_operand(block, value);
    }
}

static void add_part(Block *block, AssemblyPart part)
{
    Printer *printer = block->printer;
    bool is_name = part.kind == ASSEMBLY_NAME || part.kind == ASSEMBLY_DEFINITION;
    if (is_name ? part.value > block->part_count
                : part.kind >= ASSEMBLY_VALUE && part.value >= block->quoted.count)
        refuse(printer, block->instruction.opcode);
    switch (part.kind) {
    case ASSEMBLY_LITERAL:
    case ASSEMBLY_UINT:
        add_operand(block, c_integer(printer, TYPE_UINT32, part.value));
        break;
    case ASSEMBLY_NAME:
        if (block->names[part.value].text)
            add_operand(block, block->names[part.value]);
        else
            add_type(block, 0);
        break;
    case ASSEMBLY_DEFINITION:
        block->defined = &block->names[part.value];
        break;
    case ASSEMBLY_GLSL450:
        block->instruction.set = "GLSL.std.450";
        break;
    case ASSEMBLY_DEBUG_PRINTF:
        block->instruction.set = "NonSemantic.DebugPrintf";
        break;
    case ASSEMBLY_VOID:
    case ASSEMBLY_ENTRY_POINT:
        break;
    default:
        add_quoted(block, part.kind, block->quoted.items[part.value]);
    }
}

static CValue read_clock(Printer *printer, const CInstruction *instruction)
{
    if (!printer->is_cuda)
        refuse(printer, instruction->opcode);
    const char *code = c_literal(printer, instruction, 0) == SpvScopeDevice
                           ? "\n$R time;\nasm volatile(\"mov.u64 %0, %%globaltimer;\" : "
                             "\"=l\"(time));\nreturn time;"
                           : "\nreturn clock64();";
    return c_bit_cast(printer, instruction->result,
                      c_apply(printer, (COperation){"read_clock", code},
                              c_basic_type(printer, TYPE_UINT64), (CValues){0}));
}

static bool is_in_set(const CInstruction *instruction, const char *set)
{
    return instruction->opcode == SpvOpExtInst && instruction->set &&
           strcmp(instruction->set, set) == 0;
}

static CValue translate(Printer *printer, const CInstruction *instruction)
{
    CValue result = {0};
    switch (instruction->opcode) {
    case SpvOpLoad:
        if (ir_kind(printer->pool, c_operand(printer, instruction, 0).type) != TYPE_ADDRESS)
            break;
        return c_load(printer, instruction->operands.items[0]);
    case SpvOpReadClockKHR:
        return read_clock(printer, instruction);
    case ASSEMBLY_TRUNCATE:
        return c_resize(printer, instruction->result, c_operand(printer, instruction, 0));
    default:
        break;
    }
    if (is_in_set(instruction, "NonSemantic.DebugPrintf"))
        c_printf(printer, instruction);
    else if (is_in_set(instruction, "NonSemantic.DebugBreak"))
        c_line(printer, printer->is_cuda ? "__brkpt();" : "__builtin_trap();");
    else if ((instruction->opcode == SpvOpExtInst && !is_in_set(instruction, "GLSL.std.450")) ||
             !(c_bit_instruction(printer, instruction, &result) ||
               c_atomic_instruction(printer, instruction, &result) ||
               c_wave_instruction(printer, instruction, &result) ||
               c_image_instruction(printer, instruction, &result)))
        refuse(printer, instruction->opcode);
    return result;
}

// What only tells Vulkan about the module.
static bool is_ignored(AssemblyPart head)
{
    return head.kind != ASSEMBLY_INSTRUCTION || head.value == SpvOpCapability ||
           head.value == SpvOpExtension || head.value == ASSEMBLY_NEEDS || head.value == SpvOpNop ||
           head.value == SpvOpExecutionMode || head.value == SpvOpDecorate;
}

CValue c_assembly(Printer *printer, bool has_result, Ids operands)
{
    Pool *pool = printer->pool;
    Block block = {printer, operands};
    block.parts = assembly_parts(pool, operands.items[0], &block.part_count);
    block.names = ARENA_ARRAY(&pool->scratch, CValue, block.part_count + 1);
    for (uint32_t at = 0; at < block.part_count; at++) {
        if (is_ignored(block.parts[at]))
            continue;
        block.instruction = (CInstruction){block.parts[at].value};
        block.operands.count = 0;
        block.defined = NULL;
        while (at + 1 < block.part_count && block.parts[at + 1].kind > ASSEMBLY_DECLARATION)
            add_part(&block, block.parts[++at]);
        block.instruction.operands = (CValues){block.operands.items, block.operands.count};
        CValue value = translate(printer, &block.instruction);
        if (value.text && block.defined)
            *block.defined = c_stable(printer, value);
        else if (value.text)
            c_line(printer, "%v;", value);
    }
    if (has_result && !block.names[0].text)
        c_unsupported(printer, "this inline SPIR-V");
    return block.names[0];
}

uint32_t c_assembly_needs(const Printer *printer, Id text)
{
    uint32_t count;
    const AssemblyPart *parts = assembly_parts(printer->pool, text, &count);
    uint32_t needs = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (parts[i].kind != ASSEMBLY_INSTRUCTION)
            continue;
        bool is_barrier = parts[i].value == SpvOpControlBarrier;
        if (c_is_wave_opcode(parts[i].value) ||
            (is_barrier && parts[i + 1].value == SpvScopeSubgroup))
            needs |= printer->is_cuda ? C_NEEDS_LANES : 0;
        else if (is_barrier && !printer->is_cuda)
            needs |= C_NEEDS_FIBERS;
    }
    return needs;
}
