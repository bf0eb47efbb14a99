// Writes indented JSON as it goes. A `key` is null inside an array and at the top.
#pragma once

#include "base/text.h"

// Set `text.arena`.
typedef struct Json {
    Text text;
    uint32_t depth;
    bool has_item; // the innermost object or array has one
} Json;

// `bracket` is `{` or `[`, and then `}` or `]`.
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);
void json_add_string(Json *json, const char *key, const char *value);
void json_add_integer(Json *json, const char *key, int64_t value);
// What is not finite becomes null.
void json_add_float(Json *json, const char *key, double value);
// Adds `true`, or nothing.
void json_add_flag(Json *json, const char *key, bool is_set);
