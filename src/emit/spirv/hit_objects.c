// Turns SPV_NV_shader_invocation_reorder, which the builtin library is written in, into its
// successor, SPV_EXT_shader_invocation_reorder.
#include "emit/spirv/spirv.h"

#include "ir/spirv/grammar.h"

#include <string.h>

enum { CAPABILITY_REORDER = 5388, STORAGE_CLASS_ATTRIBUTES = 5411 };

static SpvOp successor_of(Spirv *spirv, SpvOp op)
{
    if (op < SpvOpHitObjectRecordHitMotionNV || op > SpvOpTypeHitObjectNV)
        return op;
    const char *name = spirv_text + spirv_instruction_numbered(op)->name;
    const SpirvEntry *successor = spirv_entry_named(
        string_format(spirv->arena, "%.*sEXT", (int)(strlen(name) - strlen("NV")), name));
    if (successor)
        return (SpvOp)successor->value;
    ir_fatal(spirv->pool, (Location){0}, E_UNSUPPORTED,
             "an instruction on hit objects needs '-capability spvShaderInvocationReorderNV'");
}

// The two extensions' names take as many words.
static void translate_operands(SpvOp op, uint32_t *operands)
{
    static const char name[] = "SPV_EXT_shader_invocation_reorder";
    uint32_t *storage = op == SpvOpVariable ? &operands[2] : &operands[1];
    if (op == SpvOpCapability && operands[0] == SpvCapabilityShaderInvocationReorderNV)
        operands[0] = CAPABILITY_REORDER;
    else if (op == SpvOpExtension &&
             strcmp((const char *)operands, "SPV_NV_shader_invocation_reorder") == 0)
        memcpy(operands, name, sizeof name);
    else if ((op == SpvOpVariable || op == SpvOpTypePointer) &&
             *storage == SpvStorageClassHitObjectAttributeNV)
        *storage = STORAGE_CLASS_ATTRIBUTES;
}

void spirv_translate_hit_objects(Spirv *spirv)
{
    SpvId no_flags = spirv_uint(spirv, 0);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        WordVec before = spirv->sections[section];
        WordVec *after = &spirv->sections[section];
        *after = (WordVec){0};
        for (uint32_t at = 0; at < before.count; at += before.items[at] >> SpvWordCountShift) {
            SpvOp op = (SpvOp)(before.items[at] & SpvOpCodeMask);
            uint32_t length = before.items[at] >> SpvWordCountShift;
            bool takes_flags =
                op == SpvOpHitObjectRecordMissNV || op == SpvOpHitObjectRecordMissMotionNV;
            translate_operands(op, &before.items[at + 1]);
            VEC_PUSH(spirv->arena, after,
                     (length + takes_flags) << SpvWordCountShift | successor_of(spirv, op));
            for (uint32_t i = 1; i < length; i++) {
                VEC_PUSH(spirv->arena, after, before.items[at + i]);
                if (takes_flags && i == 1)
                    VEC_PUSH(spirv->arena, after, no_flags);
            }
        }
    }
}
