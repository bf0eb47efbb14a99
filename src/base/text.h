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

void text_append(Text *text, const void *bytes, size_t size);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char character);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments);
const char *text_string(const Text *text);
Bytes text_bytes(const Text *text);

const char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
bool string_ends_with(const char *string, const char *suffix);
