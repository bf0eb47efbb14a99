// Byte strings, and a buffer that builds them in an arena.
#pragma once

#include "base/arena.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct Bytes {
    const char *data;
    size_t size;
} Bytes;

// Start with `(Text){.arena = ...}`. The contents are always followed by a zero byte.
typedef struct Text {
    Arena *arena;
    char *items;
    uint32_t count, capacity;
} Text;

typedef VEC(const char *) Strings;

void text_append(Text *text, const void *bytes, size_t size);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char character);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments);
// Adds a JSON string literal.
void text_add_json(Text *text, const char *string);
const char *text_string(const Text *text);
Bytes text_bytes(const Text *text);

const char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
bool string_ends_with(const char *string, const char *suffix);
bool string_starts_with(const char *string, const char *prefix);
const char *string_copy(Arena *arena, const char *string);
Bytes bytes_copy(Arena *arena, Bytes bytes);
bool bytes_equal(Bytes first, Bytes second);
void strings_sort(Strings *strings);
