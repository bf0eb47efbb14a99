// Appending to text buffers.
#include "base/text.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(Text *text, const void *bytes, size_t size)
{
    VEC_RESERVE(text->arena, text, size + 1);
    if (size)
        memcpy(text->items + text->count, bytes, size);
    text->count += (uint32_t)size;
    text->items[text->count] = 0;
}

void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_add_char(Text *text, char character)
{
    text_append(text, &character, 1);
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    char small[256];
    int length = vsnprintf(small, sizeof small, format, measured);
    va_end(measured);
    if (length < 0)
        return;
    if ((size_t)length < sizeof small) {
        text_append(text, small, (size_t)length);
        return;
    }
    VEC_RESERVE(text->arena, text, (size_t)length + 1);
    vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
    text->count += (uint32_t)length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

static bool is_utf8(const Arena *arena, const char *string)
{
    errno = 0;
    json_t *value = json_string(string);
    if (!value && errno == ENOMEM)
        longjmp(arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    bool is_valid = value;
    json_decref(value);
    return is_valid;
}

// JSON has no way to hold bytes that are not UTF-8, so each is written as a character.
void text_add_json(Text *text, const char *string)
{
    bool is_checked = false;
    bool is_valid = true;
    text_add_char(text, '"');
    for (const char *at = string; *at; at++) {
        unsigned byte = (unsigned char)*at;
        if (byte > 0x7F && !is_checked) {
            is_checked = true;
            is_valid = is_utf8(text->arena, at);
        }
        if (byte == '"' || byte == '\\')
            text_add_char(text, '\\');
        if (byte < ' ' || (byte > 0x7F && !is_valid))
            text_format(text, "\\u%04x", byte);
        else
            text_add_char(text, *at);
    }
    text_add_char(text, '"');
}

const char *text_string(const Text *text)
{
    return text->items ? text->items : "";
}

Bytes text_bytes(const Text *text)
{
    return (Bytes){text_string(text), text->count};
}

const char *string_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *string_copy(Arena *arena, const char *string)
{
    return arena_string(arena, string, strlen(string));
}

Bytes bytes_copy(Arena *arena, Bytes bytes)
{
    return (Bytes){arena_string(arena, bytes.data, bytes.size), bytes.size};
}

bool bytes_equal(Bytes first, Bytes second)
{
    return first.size == second.size &&
           (!first.size || memcmp(first.data, second.data, first.size) == 0);
}

static int compare_strings(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void strings_sort(Strings *strings)
{
    if (strings->count)
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}
