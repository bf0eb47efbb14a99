// Appending to text buffers.
#include "base/text.h"

#include <stdio.h>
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
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        return;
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
