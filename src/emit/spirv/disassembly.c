// Prints finished SPIR-V in the syntax of spirv-as, by the grammar that shc was built with. What
// that lacks is printed as `!word`, which assembles to the same bytes.
#include "emit/spirv/binary.h"

#include "base/map.h"
#include "ir/spirv/grammar.h"

#include <inttypes.h>
#include <math.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

enum { RESULT_WIDTH = 15, MAX_KIND_LENGTH = 64 };
// With its width in bits, these say how a number is written.
enum { IS_SIGNED = 1 << 8, IS_FLOAT = 1 << 9 };

typedef struct Printer {
    Text text;
    Map numbers; // the ID of a type of number, or of a value of one, to how it is written
    uint32_t math_set;
    const uint32_t *instruction, *at, *end;
} Printer;

static void print_operands(Printer *printer, const char *kinds);

static void print_rest(Printer *printer)
{
    while (printer->at < printer->end)
        text_format(&printer->text, " !0x%" PRIx32, *printer->at++);
}

static void print_string(Printer *printer)
{
    const char *chars = (const char *)printer->at;
    size_t length = strnlen(chars, (size_t)(printer->end - printer->at) * sizeof(uint32_t));
    text_add(&printer->text, " \"");
    for (size_t i = 0; i < length; i++) {
        if (chars[i] == '"' || chars[i] == '\\')
            text_add_char(&printer->text, '\\');
        text_add_char(&printer->text, chars[i]);
    }
    text_add_char(&printer->text, '"');
    printer->at += length / sizeof(uint32_t) + 1;
}

// Of the type of the instruction's first operand.
static void print_number(Printer *printer)
{
    uint32_t form = map_get(&printer->numbers, printer->instruction[1]);
    bool is_wide = (uint8_t)form == 64 && printer->at + 1 < printer->end;
    uint64_t bits = printer->at[0] | (is_wide ? (uint64_t)printer->at[1] << 32 : 0);
    float single;
    double value;
    memcpy(&single, &bits, sizeof single);
    memcpy(&value, &bits, sizeof value);
    value = is_wide ? value : single;
    if (form & IS_FLOAT && ((uint8_t)form < 32 || !isfinite(value))) {
        print_rest(printer);
        return;
    }
    if (form & IS_FLOAT)
        text_format(&printer->text, " %.*g", is_wide ? 17 : 9, value);
    else if (form & IS_SIGNED)
        text_format(&printer->text, " %" PRId64, is_wide ? (int64_t)bits : (int32_t)bits);
    else
        text_format(&printer->text, " %" PRIu64, bits);
    printer->at += 1 + is_wide;
}

static void print_enumerant(Printer *printer, const char *kind)
{
    uint32_t word = *printer->at;
    const SpirvEntry *first = spirv_enumerant_numbered(kind, word);
    if (!first && word)
        first = spirv_enumerant_numbered(kind, word & -word);
    bool is_mask = first && first->flags & SPIRV_IS_BIT;
    const SpirvEntry *parts[32] = {first};
    uint32_t count = 1;
    bool is_known = first && (is_mask || first->value == word);
    for (uint32_t rest = is_mask ? word & (word - 1) : 0; rest; rest &= rest - 1) {
        parts[count] = spirv_enumerant_numbered(kind, rest & -rest);
        is_known &= parts[count++] != NULL;
    }
    if (!is_known) {
        print_rest(printer);
        return;
    }
    printer->at++;
    for (uint32_t i = 0; i < count; i++)
        text_format(&printer->text, "%c%s", i ? '|' : ' ',
                    spirv_text + parts[i]->name + strlen(kind));
    for (uint32_t i = 0; i < count; i++)
        print_operands(printer, spirv_text + parts[i]->operands);
}

static void print_operand(Printer *printer, const char *kind)
{
    bool is_extended = strcmp(kind, "LiteralExtInstInteger") == 0;
    if (strcmp(kind, "%result") == 0) {
        printer->at++;
    } else if (kind[0] == '%' || strcmp(kind, "PairIdRefIdRef") == 0) {
        text_format(&printer->text, " %%%" PRIu32, *printer->at++);
    } else if (strcmp(kind, "LiteralString") == 0) {
        print_string(printer);
    } else if (strcmp(kind, "LiteralContextDependentNumber") == 0) {
        print_number(printer);
    } else if (strcmp(kind, "PairLiteralIntegerIdRef") == 0) {
        print_number(printer);
        print_operands(printer, "%");
    } else if (strcmp(kind, "LiteralSpecConstantOpInteger") == 0) {
        print_enumerant(printer, "Op");
    } else if (is_extended && printer->at[-1] == printer->math_set) {
        print_enumerant(printer, "GLSLstd450");
    } else if (string_starts_with(kind, "Literal")) {
        text_format(&printer->text, " %" PRIu32, *printer->at++);
    } else {
        print_enumerant(printer, kind);
    }
}

static void print_operands(Printer *printer, const char *kinds)
{
    // The operation of a specialization constant has no type or result of its own.
    static const char results[] = "%type %result ";
    if (printer->at > printer->instruction + 1 && string_starts_with(kinds, results))
        kinds += strlen(results);
    while (*kinds && printer->at < printer->end) {
        char kind[MAX_KIND_LENGTH] = "";
        size_t length = strcspn(kinds, " ?*");
        memcpy(kind, kinds, length < sizeof kind ? length : 0);
        print_operand(printer, kind);
        if (kinds[length] != '*')
            kinds += length + strspn(kinds + length, " ?");
    }
}

static void note_result(Printer *printer, SpvOp op, uint32_t result, bool has_type)
{
    const uint32_t *words = printer->instruction;
    uint32_t form = has_type ? map_get(&printer->numbers, words[1]) : 0;
    if (op == SpvOpTypeInt || op == SpvOpTypeFloat)
        form = words[2] | (op == SpvOpTypeFloat ? IS_FLOAT : words[3] * IS_SIGNED);
    if (form)
        map_put(printer->text.arena, &printer->numbers, result, form);
    if (op == SpvOpExtInstImport && strcmp((const char *)&words[2], "GLSL.std.450") == 0)
        printer->math_set = result;
}

static void print_instruction(Printer *printer, const uint32_t *words)
{
    SpvOp op = (SpvOp)(*words & SpvOpCodeMask);
    const SpirvEntry *entry = spirv_instruction_numbered(op);
    const char *kinds = entry ? spirv_text + entry->operands : "";
    printer->instruction = words;
    printer->at = words + (entry != NULL);
    printer->end = words + (*words >> SpvWordCountShift);
    const char *start = "";
    if (strstr(kinds, "%result")) {
        bool has_type = string_starts_with(kinds, "%type");
        note_result(printer, op, words[1 + has_type], has_type);
        start = string_format(printer->text.arena, "%%%" PRIu32 " = ", words[1 + has_type]);
    }
    text_format(&printer->text, "%*s%s", RESULT_WIDTH, start,
                entry ? spirv_text + entry->name : "");
    print_operands(printer, kinds);
    print_rest(printer);
    text_add_char(&printer->text, '\n');
}

Bytes spirv_disassemble(Arena *arena, Bytes code)
{
    Printer printer = {.text.arena = arena};
    uint32_t version = ((const uint32_t *)code.data)[1];
    text_format(&printer.text, "; SPIR-V\n; Version: %" PRIu32 ".%" PRIu32 "\n", version >> 16,
                version >> 8 & 0xFF);
    for (const uint32_t *at = spirv_first_instruction(code); at;
         at = spirv_next_instruction(code, at))
        print_instruction(&printer, at);
    return text_bytes(&printer.text);
}
