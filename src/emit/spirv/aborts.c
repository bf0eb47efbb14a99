// Emits `abort`, for SPV_KHR_abort. Its message is a struct with scalar layout: the format as an
// array of words, then the arguments. Older headers lack the extension, so its numbers are here.
#include "emit/spirv/spirv.h"

#include "ir/print.h"

#include <string.h>

enum { CAPABILITY_ABORT = 5120, OP_ABORT = 5121, WORD_SIZE = 4 };

typedef struct Message {
    WordVec types, values, offsets;
    uint32_t size;
} Message;

static void add_member(Spirv *spirv, Message *message, Id type, SpvId stored, SpvId value)
{
    IrExtent extent = ir_extent(&spirv->program->layouts, type, (IrPacking){RULE_SCALAR, true});
    uint32_t offset = (message->size + extent.alignment - 1) / extent.alignment * extent.alignment;
    VEC_PUSH(spirv->arena, &message->types, stored);
    VEC_PUSH(spirv->arena, &message->values, value);
    VEC_PUSH(spirv->arena, &message->offsets, offset);
    message->size = offset + extent.size;
}

static void add_format(Spirv *spirv, Message *message, Value format)
{
    Pool *pool = spirv->pool;
    if (ir_is_local(format) || ir_kind(pool, format) != NODE_TEXT)
        ir_fatal(pool, spirv->location, E_NOT_CONSTANT, "the format of 'abort' must be a constant");
    const char *text = ir_chars(pool, ir_operand(pool, format, 1));
    size_t length = strlen(text);
    WordVec words = {0};
    for (size_t at = 0; at <= length; at += WORD_SIZE) {
        uint32_t word = 0;
        memcpy(&word, text + at, length - at < WORD_SIZE ? length - at : WORD_SIZE);
        VEC_PUSH(spirv->arena, &words, spirv_uint(spirv, word));
    }
    Id type = ir_array_type(pool, ir_basic_type(pool, TYPE_UINT32), words.count);
    SpvId stored = spirv_packed_type(spirv, type, (IrPacking){RULE_SCALAR, true});
    add_member(spirv, message, type, stored,
               spirv_declare(spirv, SpvOpConstantComposite, stored, IDS_OF(words)));
}

static void add_argument(Spirv *spirv, Message *message, Value pack, uint32_t index)
{
    Pool *pool = spirv->pool;
    Id pack_type = spirv_type_of(spirv, pack);
    Id type = ir_element_type(pool, pack_type, index);
    if (!ir_kind_is_scalar(ir_kind(pool, type)) && ir_kind(pool, type) != TYPE_VECTOR)
        ir_fatal(pool, spirv->location, E_TYPE_MISMATCH,
                 "'abort' takes scalars and vectors, not '%s'", ir_describe(pool, type));
    SpvId value = spirv_extract(spirv, pack_type, spirv_value(spirv, pack), index);
    if (ir_scalar_kind(pool, type) == TYPE_BOOL) {
        Id number = ir_with_scalar(pool, type, ir_basic_type(pool, TYPE_UINT32));
        value = spirv_componentwise(spirv, IR_CONVERT, number, IDS(type), IDS(value));
        type = number;
    }
    add_member(spirv, message, type, spirv_type(spirv, type), value);
}

void spirv_emit_abort(Spirv *spirv, Value format, Value arguments)
{
    Message message = {0};
    add_format(spirv, &message, format);
    for (uint32_t i = 0; i < ir_element_count(spirv->pool, spirv_type_of(spirv, arguments)); i++)
        add_argument(spirv, &message, arguments, i);
    SpvId type = spirv_declare_new(spirv, SpvOpTypeStruct, 0, IDS_OF(message.types));
    for (uint32_t i = 0; i < message.offsets.count; i++)
        SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpMemberDecorate, type, i, SpvDecorationOffset,
                  message.offsets.items[i]);
    spirv_require(spirv, (SpvCapability)CAPABILITY_ABORT);
    spirv_require_extension(spirv, "SPV_KHR_abort");
    SpvId value = spirv_op(spirv, SpvOpCompositeConstruct, type, IDS_OF(message.values));
    SPIRV_PUT(spirv, SECTION_CODE, (SpvOp)OP_ABORT, type, value);
    spirv->label = spirv_new_id(spirv);
    SPIRV_PUT(spirv, SECTION_CODE, SpvOpLabel, spirv->label);
}
