// A JSON writer whose text is in an arena, so that an abandoned link leaves nothing behind.
#include "emit/reflection/json.h"

#include <math.h>
#include <string.h>

// Room for the punctuation of an item, and for a key or a number.
enum { INDENT = 2, ITEM_SIZE = 96 };

// Where `size` more bytes, and an item, can be written.
static char *reserve(Json *json, size_t size)
{
    VEC_RESERVE(json->text.arena, &json->text, size + (size_t)json->depth * INDENT + ITEM_SIZE);
    return json->text.items + json->text.count;
}

static void commit(Json *json, const char *end)
{
    json->text.count = (uint32_t)(end - json->text.items);
}

static char *put_line(const Json *json, char *at)
{
    size_t width = (size_t)json->depth * INDENT;
    *at++ = '\n';
    memset(at, ' ', width);
    return at + width;
}

static char *start_item(Json *json, const char *key, size_t size)
{
    char *at = reserve(json, size);
    if (json->has_item)
        *at++ = ',';
    if (json->depth && !json->flat_depth)
        at = put_line(json, at);
    else if (json->has_item)
        *at++ = ' ';
    json->has_item = true;
    if (!key)
        return at;
    *at++ = '"';
    while (*key)
        *at++ = *key++;
    *at++ = '"';
    *at++ = ':';
    *at++ = ' ';
    return at;
}

void json_open(Json *json, const char *key, char bracket)
{
    char *at = start_item(json, key, 0);
    *at++ = bracket;
    commit(json, at);
    json->depth++;
    json->has_item = false;
}

void json_open_flat(Json *json, const char *key, char bracket)
{
    json_open(json, key, bracket);
    if (!json->flat_depth)
        json->flat_depth = json->depth;
}

void json_close(Json *json, char bracket)
{
    char *at = reserve(json, 0);
    json->depth--;
    if (json->has_item && !json->flat_depth)
        at = put_line(json, at);
    if (json->depth < json->flat_depth)
        json->flat_depth = 0;
    *at++ = bracket;
    commit(json, at);
    json->has_item = true;
}

void json_add_string(Json *json, const char *key, const char *value)
{
    size_t length = 0;
    while ((unsigned char)value[length] >= ' ' && value[length] != '"' && value[length] != '\\')
        length++;
    char *at = start_item(json, key, length);
    if (value[length]) {
        commit(json, at);
        text_add_json(&json->text, value);
        return;
    }
    *at++ = '"';
    at = mempcpy(at, value, length);
    *at++ = '"';
    commit(json, at);
}

static void put_integer(Json *json, char *at, int64_t value)
{
    char digits[20];
    int count = 0;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[count++] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *at++ = '-';
    while (count)
        *at++ = digits[--count];
    commit(json, at);
}

void json_add_integer(Json *json, const char *key, int64_t value)
{
    put_integer(json, start_item(json, key, 0), value);
}

void json_add_named_integer(Json *json, const char *key, int64_t value)
{
    json_add_string(json, NULL, key);
    text_add(&json->text, ": ");
    put_integer(json, reserve(json, 0), value);
}

void json_add_float(Json *json, const char *key, double value)
{
    commit(json, start_item(json, key, 0));
    if (isfinite(value))
        text_format(&json->text, "%.9g", value);
    else
        text_add(&json->text, "null");
}

void json_add_flag(Json *json, const char *key, bool is_set)
{
    if (!is_set)
        return;
    commit(json, start_item(json, key, 0));
    text_add(&json->text, "true");
}

void json_add_again(Json *json, const char *key, uint32_t start, uint32_t end)
{
    char *at = start_item(json, key, end - start);
    commit(json, mempcpy(at, json->text.items + start, end - start));
}

Bytes json_finish(Json *json)
{
    text_add_char(&json->text, '\n');
    return text_bytes(&json->text);
}
