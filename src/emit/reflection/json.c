// A JSON writer whose text is in an arena, so that an abandoned link leaves nothing behind.
#include "emit/reflection/json.h"

#include <inttypes.h>
#include <math.h>

enum { INDENT = 4 };

static void start_line(Json *json)
{
    text_format(&json->text, "\n%*s", (int)(json->depth * INDENT), "");
}

static void add_quoted(Json *json, const char *value)
{
    text_add_char(&json->text, '"');
    for (; *value; value++) {
        if ((unsigned char)*value < ' ')
            text_format(&json->text, "\\u%04x", *value);
        else if (*value == '"' || *value == '\\')
            text_format(&json->text, "\\%c", *value);
        else
            text_add_char(&json->text, *value);
    }
    text_add_char(&json->text, '"');
}

static void start_item(Json *json, const char *key)
{
    if (json->has_item)
        text_add_char(&json->text, ',');
    if (json->depth)
        start_line(json);
    if (key) {
        add_quoted(json, key);
        text_add(&json->text, ": ");
    }
    json->has_item = true;
}

void json_open(Json *json, const char *key, char bracket)
{
    start_item(json, key);
    text_add_char(&json->text, bracket);
    json->depth++;
    json->has_item = false;
}

void json_close(Json *json, char bracket)
{
    json->depth--;
    if (json->has_item)
        start_line(json);
    text_add_char(&json->text, bracket);
    json->has_item = true;
}

void json_add_string(Json *json, const char *key, const char *value)
{
    start_item(json, key);
    add_quoted(json, value);
}

void json_add_integer(Json *json, const char *key, int64_t value)
{
    start_item(json, key);
    text_format(&json->text, "%" PRId64, value);
}

void json_add_float(Json *json, const char *key, double value)
{
    start_item(json, key);
    if (isfinite(value))
        text_format(&json->text, "%.9g", value);
    else
        text_add(&json->text, "null");
}

void json_add_flag(Json *json, const char *key, bool is_set)
{
    if (!is_set)
        return;
    start_item(json, key);
    text_add(&json->text, "true");
}
