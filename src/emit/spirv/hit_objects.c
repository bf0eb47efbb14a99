// Turns SPV_NV_shader_invocation_reorder, which the builtin library is written in, into its
// successor, SPV_EXT_shader_invocation_reorder. Older headers lack that, so its numbers are here.
#include "emit/spirv/spirv.h"

#include <string.h>

enum { CAPABILITY_REORDER = 5388, STORAGE_CLASS_ATTRIBUTES = 5411 };

#define HIT(name, number) \
    { \
        SpvOpHitObject##name##NV, number \
    }

// clang-format off
static const struct {
    uint16_t before, after;
} opcodes[] = {
    {SpvOpTypeHitObjectNV, 5313}, {SpvOpReorderThreadWithHintNV, 5314},
    {SpvOpReorderThreadWithHitObjectNV, 5315},
    HIT(RecordMiss, 5305), HIT(RecordMissMotion, 5306), HIT(TraceRay, 5316),
    HIT(TraceRayMotion, 5317), HIT(RecordEmpty, 5318), HIT(ExecuteShader, 5319),
    HIT(GetCurrentTime, 5320), HIT(GetAttributes, 5321), HIT(GetHitKind, 5322),
    HIT(GetPrimitiveIndex, 5323), HIT(GetGeometryIndex, 5324), HIT(GetInstanceId, 5325),
    HIT(GetInstanceCustomIndex, 5326), HIT(GetObjectRayOrigin, 5327),
    HIT(GetObjectRayDirection, 5328), HIT(GetWorldRayDirection, 5329),
    HIT(GetWorldRayOrigin, 5330), HIT(GetObjectToWorld, 5331), HIT(GetWorldToObject, 5332),
    HIT(GetRayTMax, 5333), HIT(GetRayTMin, 5347), HIT(GetShaderBindingTableRecordIndex, 5348),
    HIT(GetShaderRecordBufferHandle, 5349), HIT(IsEmpty, 5350), HIT(IsHit, 5351), HIT(IsMiss, 5352)};
// clang-format on

static SpvOp successor_of(Spirv *spirv, SpvOp op)
{
    if (op < SpvOpHitObjectRecordHitMotionNV || op > SpvOpTypeHitObjectNV)
        return op;
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        if (opcodes[i].before == op)
            return (SpvOp)opcodes[i].after;
    }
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
