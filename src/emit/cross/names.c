// Keeps names from meeting keywords, or the names of another entry point in the same file.
#include "emit/cross/names.h"

#include "base/hash.h"
#include "base/map.h"
#include "emit/spirv/binary.h"

#include <ctype.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

enum { HEADER_WORDS = 5, MAX_NAME_LENGTH = 900, MAX_STRING_LENGTH = 4 * (UINT16_MAX - 8) };

// SPIRV-Cross puts a string between quotes as it is.
static const char *escaped(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    for (const char *at = string; *at && text.count < MAX_STRING_LENGTH; at++) {
        if (*at == '\n')
            text_add(&text, "\\n");
        else if ((unsigned char)*at < ' ')
            text_format(&text, "\\%03o", *at);
        else
            text_format(&text, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
    return text_string(&text);
}

static Map find_structs(Arena *arena, Bytes spirv)
{
    Map structs = {0};
    for (const uint32_t *at = spirv_first_instruction(spirv); at;
         at = spirv_next_instruction(spirv, at)) {
        if ((*at & SpvOpCodeMask) == SpvOpTypeStruct)
            map_put(arena, &structs, at[1], 1);
    }
    return structs;
}

Bytes cross_number_names(Arena *arena, Bytes spirv, uint32_t part)
{
    const uint32_t *words = (const uint32_t *)spirv.data;
    WordVec copy = {0};
    Map structs = find_structs(arena, spirv);
    Map struct_names = {0};
    for (size_t at = 0, length; at < spirv.size / sizeof *words; at += length) {
        length = at ? words[at] >> SpvWordCountShift : HEADER_WORDS;
        uint32_t op = at ? words[at] & SpvOpCodeMask : SpvOpNop;
        size_t kept =
            op == SpvOpName || op == SpvOpString ? 2 : (op == SpvOpMemberName ? 3 : length);
        uint32_t start = copy.count;
        for (size_t i = 0; i < kept; i++)
            VEC_PUSH(arena, &copy, words[at + i]);
        if (kept == length)
            continue;
        const char *name = (const char *)&words[at + kept];
        // SPIRV-Cross would take two structs of one name and shape for the same.
        if (op == SpvOpName && map_get(&structs, words[at + 1]) &&
            (*map_place(arena, &struct_names, hash_of_string(name) | 1))++)
            name = string_format(arena, "%.*s_%u", MAX_NAME_LENGTH, name, words[at + 1]);
        name = op == SpvOpString ? escaped(arena, name)
                                 : string_format(arena, "%.*s_%u", MAX_NAME_LENGTH, name, part);
        for (size_t i = 0, size = strlen(name); i <= size; i += sizeof *words) {
            VEC_PUSH(arena, &copy, 0);
            memcpy(&VEC_LAST(&copy), name + i, size - i < sizeof *words ? size - i : sizeof *words);
        }
        copy.items[start] = (copy.count - start) << SpvWordCountShift | op;
    }
    return (Bytes){(const char *)copy.items, copy.count * sizeof *words};
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

size_t cross_token_length(const char *text)
{
    size_t length = 1;
    while (is_in_name(*text) && is_in_name(text[length]))
        length++;
    if (*text != '"')
        return length;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

static inline bool is_spelled(Bytes name, const char *spelling)
{
    return name.size == strlen(spelling) && memcmp(name.data, spelling, name.size) == 0;
}

static bool is_entry_body(Bytes name)
{
    return is_spelled(name, "vert_main") || is_spelled(name, "frag_main") ||
           is_spelled(name, "comp_main");
}

static bool is_generated(Bytes name, IrTarget language)
{
    static const char *const prefixes[] = {"spv", "SPIRV_Cross_", "gl_", "main0_"};
    static const char *const helpers[] = {"mod", "radians", "degrees"};
    bool is = name.data[0] == '_' && isdigit((unsigned char)name.data[1]);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        is |= string_starts_with(name.data, prefixes[i]);
    for (size_t i = 0; i < (language == IR_TARGET_METAL ? COUNT_OF(helpers) : 1); i++)
        is |= is_spelled(name, helpers[i]);
    return is;
}

void cross_append_part(Text *file, const char *text, IrTarget language, const char *entry_point,
                       uint32_t part)
{
    bool is_metal = language == IR_TARGET_METAL;
    if (is_metal && strcmp(entry_point, "main") == 0)
        entry_point = "main_0";
    for (Bytes name = {text}; *name.data; name.data += name.size) {
        name.size = cross_token_length(name.data);
        bool is_printf = is_spelled(name, "debugPrintfEXT");
        bool is_main = is_metal ? is_spelled(name, "main0") : is_spelled(name, "main");
        if (!is_printf && !is_main && !is_entry_body(name) &&
            !(part && is_generated(name, language)))
            continue;
        text_append(file, text, (size_t)(name.data - text));
        text = name.data + name.size;
        if (is_printf || is_main)
            text_add(file, is_printf ? "printf" : entry_point);
        else
            text_format(file, "%.*s_p%u", (int)name.size, name.data, part);
    }
    text_add(file, text);
}
