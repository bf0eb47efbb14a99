// Replaces the variables that hold handles by their values.
#include "emit/cross/handles.h"

#include "emit/cross/names.h"
#include "emit/spirv/binary.h"

#include <ctype.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { BOUND_WORD = 3 };

// What is known of an ID.
typedef struct Handle {
    bool is_type, is_value, is_non_uniform;
    const char *text; // once its definition has been read
} Handle;

typedef struct Rewriter {
    Arena *arena;
    IrTarget language;
    Handle *handles;
    uint32_t bound;
} Rewriter;

// Returns whether there are any.
static bool find_handles(Handle *handles, Bytes spirv)
{
    bool has_any = false;
    for (const uint32_t *at = spirv_first_instruction(spirv); at;
         at = spirv_next_instruction(spirv, at)) {
        SpvOp op = *at & SpvOpCodeMask;
        if (op == SpvOpDecorate && at[2] == SpvDecorationNonUniform)
            handles[at[1]].is_non_uniform = true;
        else if (op == SpvOpTypeImage || op == SpvOpTypeSampler || op == SpvOpTypeSampledImage ||
                 op == SpvOpTypeAccelerationStructureKHR)
            handles[at[1]].is_type = true;
        else if (op == SpvOpLoad || op == SpvOpSampledImage || op == SpvOpCopyObject ||
                 op == SpvOpConvertUToAccelerationStructureKHR)
            has_any |= handles[at[2]].is_value = handles[at[1]].is_type;
    }
    return has_any;
}

// The handle that a name such as `_12` stands for, or null. `rest` follows the number.
static Handle *handle_named(const Rewriter *rewriter, const char *name, char **rest)
{
    if (name[0] != '_' || !isdigit((unsigned char)name[1]))
        return NULL;
    unsigned long id = strtoul(name + 1, rest, 10);
    return id < rewriter->bound && rewriter->handles[id].is_value ? &rewriter->handles[id] : NULL;
}

// The sampler of a combined texture has the texture's name, between a prefix and a suffix.
static void add_token(const Rewriter *rewriter, Text *output, const char *token, size_t length)
{
    size_t prefix = rewriter->language == IR_TARGET_HLSL && token[0] == '_' && token[1] == '_';
    char *suffix = NULL;
    const Handle *handle = handle_named(rewriter, token + prefix, &suffix);
    bool is_use = handle && handle->text &&
                  (suffix == token + length || string_starts_with(suffix, "_sampler") ||
                   string_starts_with(suffix, "Smplr"));
    if (!is_use) {
        text_append(output, token, length);
        return;
    }
    size_t name_length = strcspn(handle->text, "[");
    text_append(output, token, prefix);
    text_append(output, handle->text, name_length);
    text_append(output, suffix, (size_t)(token + length - suffix));
    text_add(output, handle->text + name_length);
}

static const char *marked_non_uniform(const Rewriter *rewriter, const char *value)
{
    const char *mark =
        rewriter->language == IR_TARGET_GLSL ? "nonuniformEXT" : "NonUniformResourceIndex";
    int open = (int)strcspn(value, "[(");
    int end = (int)strlen(value) - 1;
    if (value[open] == '[')
        return string_format(rewriter->arena, "%.*s[%s(%.*s)]", open, value, mark, end - open - 1,
                             value + open + 1);
    return value[open] ? string_format(rewriter->arena, "%s(%s)", mark, value) : value;
}

// Reads ` = value` up to its `;`, and returns that.
static const char *define(const Rewriter *rewriter, Handle *handle, const char *at)
{
    Text value = {.arena = rewriter->arena};
    at += strlen(" = ");
    for (size_t length; *at && *at != ';'; at += length) {
        length = cross_token_length(at);
        add_token(rewriter, &value, at, length);
    }
    bool is_marked = handle->is_non_uniform && rewriter->language != IR_TARGET_METAL;
    handle->text =
        is_marked ? marked_non_uniform(rewriter, text_string(&value)) : text_string(&value);
    return at;
}

const char *cross_inline_handles(Arena *arena, Bytes spirv, const char *text, IrTarget language)
{
    uint32_t bound = ((const uint32_t *)spirv.data)[BOUND_WORD];
    Rewriter rewriter = {arena, language, ARENA_ARRAY(arena, Handle, bound), bound};
    if (!find_handles(rewriter.handles, spirv))
        return text;
    Text output = {.arena = arena};
    VEC_RESERVE(arena, &output, strlen(text) + 1);
    uint32_t line_start = 0;
    for (size_t length; *text; text += length) {
        length = cross_token_length(text);
        char *rest = NULL;
        Handle *handle = handle_named(&rewriter, text, &rest);
        if (handle && (*rest == ';' || string_starts_with(rest, " = "))) {
            text = *rest == ';' ? rest : define(&rewriter, handle, rest);
            length = strspn(text, ";\n");
            output.count = line_start;
            continue;
        }
        add_token(&rewriter, &output, text, length);
        line_start = *text == '\n' ? output.count : line_start;
    }
    return text_string(&output);
}
