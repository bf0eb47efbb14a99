// Writes indented JSON as it goes. A `key` is null inside an array and at the top, and is written
// as it stands.
#pragma once

#include "base/text.h"

// Set `text.arena`. The text has no final zero until `json_finish`.
typedef struct Json {
    Text text;
    uint32_t depth;
    uint32_t flat_depth; // of the object or array that is being written on one line, or 0
    bool has_item;       // the innermost object or array has one
} Json;

// `bracket` is `{` or `[`, and then `}` or `]`.
void json_open(Json *json, const char *key, char bracket);
// The same, for one that is written on one line.
void json_open_flat(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);
void json_add_string(Json *json, const char *key, const char *value);
void json_add_integer(Json *json, const char *key, int64_t value);
// The key may be any text.
void json_add_named_integer(Json *json, const char *key, int64_t value);
// What is not finite becomes null.
void json_add_float(Json *json, const char *key, double value);
// Adds `true`, or nothing.
void json_add_flag(Json *json, const char *key, bool is_set);
// Adds a value that the text already has from `start` to `end`.
void json_add_again(Json *json, const char *key, uint32_t start, uint32_t end);
Bytes json_finish(Json *json);
