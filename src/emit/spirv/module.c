// Appends instructions to the sections of a module, and joins them.
#include "emit/spirv/spirv.h"

#include "base/hash.h"
#include "ir/print.h"

#include <string.h>

enum { MAX_INSTRUCTION_WORDS = 0xFFFF, MAX_NAME_LENGTH = 1024 };

// The zeroed operands of a new instruction.
static inline uint32_t *start_instruction(Spirv *spirv, Section section, SpvOp op,
                                          size_t operand_count)
{
    if (operand_count >= MAX_INSTRUCTION_WORDS)
        ir_fatal(spirv->pool, spirv->location, E_LIMIT, "SPIR-V cannot hold a value of %zu parts",
                 operand_count);
    WordVec *words = &spirv->sections[section];
    VEC_RESERVE(spirv->arena, words, operand_count + 1);
    uint32_t *start = words->items + words->count;
    words->count += (uint32_t)operand_count + 1;
    *start = (uint32_t)(operand_count + 1) << SpvWordCountShift | op;
    return start + 1;
}

static uint32_t *copy_words(uint32_t *to, Ids words)
{
    IR_FOR_EACH (word, words)
        *to++ = word;
    return to;
}

static uint64_t key_of(SpvOp op, SpvId type, const void *bytes, size_t size)
{
    return hash_bytes_seeded(bytes, size, map_pair(op, type) * 0x9E3779B97F4A7C15u) | 1;
}

static bool is_first(Spirv *spirv, SpvOp op, Ids words)
{
    uint64_t key = key_of(op, 0, words.items, words.count * sizeof(uint32_t));
    uint32_t *is_known = map_place(spirv->arena, &spirv->declared, key);
    bool is_new = !*is_known;
    *is_known = true;
    return is_new;
}

void spirv_put(Spirv *spirv, Section section, SpvOp op, Ids operands)
{
    if ((op == SpvOpDecorate || section == SECTION_MODES) && !is_first(spirv, op, operands))
        return;
    copy_words(start_instruction(spirv, section, op, operands.count), operands);
}

void spirv_put_string(Spirv *spirv, Section section, SpvOp op, Ids before, const char *string,
                      Ids after)
{
    size_t length = strlen(string);
    size_t words = length / 4 + 1;
    uint32_t *at = copy_words(
        start_instruction(spirv, section, op, before.count + words + after.count), before);
    at[words - 1] = 0;
    memcpy(at, string, length + 1);
    copy_words(at + words, after);
}

static inline SpvId put_result(Spirv *spirv, Section section, SpvOp op, SpvId type, Ids operands)
{
    uint32_t *at = start_instruction(spirv, section, op, operands.count + 1 + (type != 0));
    if (type)
        *at++ = type;
    *at = spirv_new_id(spirv);
    copy_words(at + 1, operands);
    return *at;
}

SpvId spirv_op(Spirv *spirv, SpvOp op, SpvId type, Ids operands)
{
    return put_result(spirv, SECTION_CODE, op, type, operands);
}

SpvId spirv_declare(Spirv *spirv, SpvOp op, SpvId type, Ids operands)
{
    uint64_t key = key_of(op, type, operands.items, operands.count * sizeof(uint32_t));
    SpvId *id = map_place(spirv->arena, &spirv->declared, key);
    return *id ? *id : (*id = spirv_declare_new(spirv, op, type, operands));
}

SpvId spirv_declare_new(Spirv *spirv, SpvOp op, SpvId type, Ids operands)
{
    return put_result(spirv, SECTION_GLOBALS, op, type, operands);
}

bool spirv_is_first(Spirv *spirv, Ids words)
{
    return is_first(spirv, SpvOpNop, words);
}

SpvId spirv_import(Spirv *spirv, const char *name)
{
    uint64_t key = key_of(SpvOpExtInstImport, 0, name, strlen(name));
    SpvId id = map_get(&spirv->declared, key);
    if (!id) {
        id = spirv_new_id(spirv);
        if (strncmp(name, "NonSemantic.", strlen("NonSemantic.")) == 0)
            spirv_require_extension(spirv, "SPV_KHR_non_semantic_info");
        spirv_put_string(spirv, SECTION_IMPORTS, SpvOpExtInstImport, IDS(id), name, (Ids){0});
        map_put(spirv->arena, &spirv->declared, key, id);
    }
    return id;
}

void spirv_name(Spirv *spirv, SpvId id, Id name)
{
    if (name && ir_length(spirv->pool, name) <= MAX_NAME_LENGTH)
        spirv_put_string(spirv, SECTION_NAMES, SpvOpName, IDS(id), ir_chars(spirv->pool, name),
                         (Ids){0});
}

Bytes spirv_assemble(Spirv *spirv, Arena *output)
{
    if (spirv->uses_texture_handles)
        SPIRV_PUT(spirv, SECTION_MEMORY_MODEL, SpvOpSamplerImageAddressingModeNV, 64);
    spirv_debug_program(spirv);
    spirv_settle_requirements(spirv);
    Ids header =
        IDS(SpvMagicNumber, 1 << 16 | spirv->options->minor_version << 8, 0, spirv->next_id, 0);
    size_t count = header.count;
    for (Section section = 0; section < SECTION_COUNT; section++)
        count += spirv->sections[section].count;
    uint32_t *words = arena_take(output, count * sizeof(uint32_t));
    uint32_t *at = copy_words(words, header);
    for (const WordVec *section = spirv->sections; section < spirv->sections + SECTION_COUNT;
         section++) {
        if (section->count)
            memcpy(at, section->items, section->count * sizeof(uint32_t));
        at += section->count;
    }
    return (Bytes){(const char *)words, count * sizeof(uint32_t)};
}

void spirv_unsupported(Spirv *spirv, const char *what, Id type)
{
    ir_fatal(spirv->pool, spirv->location, E_UNSUPPORTED, "%s '%s' is not implemented for SPIR-V",
             what, ir_describe(spirv->pool, type));
}
