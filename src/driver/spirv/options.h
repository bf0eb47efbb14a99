// The options that decide which files are made of the code of a link.
#pragma once

#include <stdbool.h>

// How code is written as C source.
typedef enum EmbedStyle {
    EMBED_NONE,
    EMBED_DEFAULT,
    EMBED_TEXT,
    EMBED_BINARY_TEXT,
    EMBED_U8,
    EMBED_U16,
    EMBED_U32,
    EMBED_U64,
} EmbedStyle;

// Whether C and CUDA have `#line`.
typedef enum LineDirectives { LINES_WITH_DEBUG_INFO, LINES_NEVER, LINES_ALWAYS } LineDirectives;

typedef struct FileOptions {
    LineDirectives line_directives;
    EmbedStyle embed_style;
    const char *embed_name; // or null
    bool separates_debug_info;
    const char *debug_path; // or null
    bool embeds_code;       // a module file holds the SPIR-V of its functions
} FileOptions;
