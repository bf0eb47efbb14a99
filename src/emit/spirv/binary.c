// Walks the instructions of finished SPIR-V.
#include "emit/spirv/binary.h"

#include "base/hash.h"

#include <inttypes.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

static SpvOp op_of(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static uint32_t length_of(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

// The instruction at that word, or null if no whole one is there.
static const uint32_t *instruction_at(Bytes code, size_t at)
{
    const uint32_t *words = (const uint32_t *)code.data;
    size_t count = code.size / sizeof *words;
    return at < count && length_of(&words[at]) && length_of(&words[at]) <= count - at ? &words[at]
                                                                                      : NULL;
}

const uint32_t *spirv_next_instruction(Bytes code, const uint32_t *instruction)
{
    return instruction_at(code, (size_t)(instruction - (const uint32_t *)code.data) +
                                    length_of(instruction));
}

const uint32_t *spirv_first_instruction(Bytes code)
{
    return instruction_at(code, HEADER_WORDS);
}

void spirv_list_imports(Arena *arena, Bytes code, Strings *names)
{
    for (const uint32_t *at = spirv_first_instruction(code); at;
         at = spirv_next_instruction(code, at)) {
        uint32_t length = length_of(at);
        if (op_of(at) == SpvOpFunction)
            return;
        if (op_of(at) == SpvOpDecorate && length > 4 && at[2] == SpvDecorationLinkageAttributes &&
            at[length - 1] == SpvLinkageTypeImport)
            VEC_PUSH(arena, names, (const char *)&at[3]);
    }
}

uint32_t *spirv_addressing_model(Bytes code)
{
    for (const uint32_t *at = spirv_first_instruction(code); at;
         at = spirv_next_instruction(code, at)) {
        if (op_of(at) == SpvOpMemoryModel && length_of(at) > 1)
            return (uint32_t *)&at[1];
    }
    return NULL;
}

// Literals can look like IDs, which may keep a constant. Only extended instructions take strings.
enum { IN_ANY_WORD = 1, IN_EXTENDED_OPERAND = 2 };

typedef struct Splitter {
    Bytes code;
    SpvId set, void_type, uint_type;
    uint8_t *uses; // for each ID, which words of the stripped code have its number
    Text debug, stripped;
} Splitter;

static bool is_debug_only(const Splitter *splitter, const uint32_t *at)
{
    SpvOp op = op_of(at);
    return (op >= SpvOpSourceContinued && op <= SpvOpLine && op != SpvOpString) ||
           op == SpvOpNoLine || op == SpvOpModuleProcessed ||
           (op == SpvOpExtInst && at[3] == splitter->set);
}

// The result of a string or a constant, which stays only if something names it; else 0.
static SpvId optional_result(const uint32_t *at)
{
    return op_of(at) == SpvOpString ? at[1] : (op_of(at) == SpvOpConstant ? at[2] : 0);
}

static void survey(Splitter *splitter, SpvId bound)
{
    Bytes code = splitter->code;
    for (const uint32_t *at = spirv_first_instruction(code); at;
         at = spirv_next_instruction(code, at)) {
        if (op_of(at) == SpvOpExtInstImport &&
            strcmp((const char *)&at[2], "NonSemantic.Shader.DebugInfo.100") == 0)
            splitter->set = at[1];
        else if (op_of(at) == SpvOpTypeVoid)
            splitter->void_type = at[1];
        else if (op_of(at) == SpvOpTypeInt && at[2] == 32 && !at[3])
            splitter->uint_type = at[1];
        if (is_debug_only(splitter, at) || optional_result(at))
            continue;
        for (uint32_t i = 1; i < length_of(at); i++)
            splitter->uses[at[i] < bound ? at[i] : 0] |=
                IN_ANY_WORD | (op_of(at) == SpvOpExtInst && i > 4 ? IN_EXTENDED_OPERAND : 0);
    }
}

static void add_to_both(Splitter *splitter, const uint32_t *words, size_t count)
{
    text_append(&splitter->debug, words, count * sizeof *words);
    text_append(&splitter->stripped, words, count * sizeof *words);
}

static void add_identifier_string(Splitter *splitter, SpvId id)
{
    enum { DIGITS = 32, LENGTH = 3 + DIGITS / 4 };
    Hash128 hash = hash_bytes_128(splitter->code.data, splitter->code.size);
    uint32_t words[LENGTH] = {LENGTH << SpvWordCountShift | SpvOpString, id};
    memcpy(&words[2],
           string_format(splitter->debug.arena, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low),
           DIGITS);
    add_to_both(splitter, words, LENGTH);
}

// The two IDs after that of the string are for its flags and itself.
static void add_identifier(Splitter *splitter, SpvId string)
{
    const uint32_t flags[] = {4 << SpvWordCountShift | SpvOpConstant, splitter->uint_type,
                              string + 1, 0};
    const uint32_t identifier[] = {7 << SpvWordCountShift | SpvOpExtInst,
                                   splitter->void_type,
                                   string + 2,
                                   splitter->set,
                                   NonSemanticShaderDebugInfo100DebugBuildIdentifier,
                                   string,
                                   string + 1};
    add_to_both(splitter, flags, COUNT_OF(flags));
    add_to_both(splitter, identifier, COUNT_OF(identifier));
}

bool spirv_separate_debug_info(Arena *arena, Bytes code, SpirvHalves *halves)
{
    uint32_t header[HEADER_WORDS];
    memcpy(header, code.data, sizeof header);
    SpvId string = header[BOUND_WORD];
    Splitter splitter = {.code = code,
                         .uses = ARENA_ARRAY(arena, uint8_t, string),
                         .debug.arena = arena,
                         .stripped.arena = arena};
    survey(&splitter, string);
    if (!splitter.set || !splitter.void_type || !splitter.uint_type)
        return false;
    header[BOUND_WORD] += 3;
    add_to_both(&splitter, header, HEADER_WORDS);
    bool has_string = false;
    bool has_identifier = false;
    for (const uint32_t *at = spirv_first_instruction(code); at;
         at = spirv_next_instruction(code, at)) {
        if (op_of(at) == SpvOpString && !has_string)
            add_identifier_string(&splitter, string);
        if (op_of(at) == SpvOpFunction && !has_identifier)
            add_identifier(&splitter, string);
        has_string |= op_of(at) == SpvOpString;
        has_identifier |= op_of(at) == SpvOpFunction;
        if (is_debug_only(&splitter, at) ||
            (optional_result(at) &&
             !(splitter.uses[optional_result(at)] &
               (op_of(at) == SpvOpString ? IN_EXTENDED_OPERAND : IN_ANY_WORD))))
            text_append(&splitter.debug, at, length_of(at) * sizeof *at);
        else
            add_to_both(&splitter, at, length_of(at));
    }
    *halves = (SpirvHalves){text_bytes(&splitter.debug), text_bytes(&splitter.stripped)};
    return true;
}
