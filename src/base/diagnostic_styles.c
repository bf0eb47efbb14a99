// Rewrites plain diagnostics with a terminal's colours, or as JSON.
#include "base/diagnostics.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *opening, *color;
} severities[] = {{"error", "error[E", "\033[1;31m"},
                  {"warning", "warning[E", "\033[1;35m"},
                  {"note", "note: ", "\033[1;36m"}};

static const char bold[] = "\033[1m", green[] = "\033[1;32m", reset[] = "\033[0m";

// The parts of `place: label: message`, and of the two lines that may follow.
typedef struct Parts {
    Bytes place, label, message, source, caret;
    size_t severity;
} Parts;

static Bytes take_line(const char **at)
{
    Bytes line = {*at, strcspn(*at, "\n")};
    *at += line.size + ((*at)[line.size] != '\0');
    return line;
}

static bool is_caret(Bytes line)
{
    return line.size && strspn(line.data, " \t") == line.size - 1 &&
           line.data[line.size - 1] == '^';
}

static Parts split_heading(Bytes line)
{
    const char *end = line.data + line.size;
    for (const char *at = line.data; at < end; at++) {
        bool may_start = at == line.data || (at > line.data + 2 && at[-1] == ' ' && at[-2] == ':');
        for (size_t i = 0; may_start && i < COUNT_OF(severities); i++) {
            const char *colon = strncmp(at, severities[i].opening, strlen(severities[i].opening))
                                    ? NULL
                                    : memchr(at, ':', (size_t)(end - at));
            if (colon && colon + 2 <= end)
                return (Parts){.place = {line.data, (size_t)(at - line.data)},
                               .label = {at, (size_t)(colon + 2 - at)},
                               .message = {colon + 2, (size_t)(end - colon - 2)},
                               .severity = i};
        }
    }
    return (Parts){.message = line, .severity = COUNT_OF(severities) - 1};
}

static Parts take_diagnostic(const char **at)
{
    Parts parts = split_heading(take_line(at));
    const char *after = *at;
    Bytes source = take_line(&after);
    Bytes caret = take_line(&after);
    if (parts.place.size && is_caret(caret)) {
        parts.source = source;
        parts.caret = caret;
        *at = after;
    }
    return parts;
}

static void add_colored(Text *output, const char *color, Bytes text)
{
    if (text.size)
        text_format(output, "%s%.*s%s", color, (int)text.size, text.data, reset);
}

static void write_colored(Text *output, const Parts *parts)
{
    add_colored(output, bold, parts->place);
    add_colored(output, severities[parts->severity].color, parts->label);
    add_colored(output, parts->label.size ? bold : "", parts->message);
    if (parts->caret.size) {
        text_format(output, "\n%.*s\n", (int)parts->source.size, parts->source.data);
        add_colored(output, green, parts->caret);
    }
}

// Takes `:number` off the end.
static json_t *take_number(Bytes *place)
{
    while (place->size && place->data[--place->size] != ':')
        continue;
    return json_integer(strtol(place->data + place->size + 1, NULL, 10));
}

static int append_json(const char *bytes, size_t size, void *output)
{
    text_append(output, bytes, size);
    return 0;
}

// A string that is not UTF-8 is left out.
static void write_json(Text *output, const Parts *parts)
{
    json_t *object = json_object();
    json_object_set_new(object, "severity", json_string(severities[parts->severity].name));
    const char *code = parts->label.size ? memchr(parts->label.data, '[', parts->label.size) : NULL;
    if (code)
        json_object_set_new(object, "code", json_integer(strtol(code + 2, NULL, 10)));
    json_object_set_new(object, "message", json_stringn(parts->message.data, parts->message.size));
    if (parts->place.size) {
        Bytes path = {parts->place.data, parts->place.size - 2};
        json_t *column = take_number(&path);
        json_t *line = take_number(&path);
        json_object_set_new(object, "file", json_stringn(path.data, path.size));
        json_object_set_new(object, "line", line);
        json_object_set_new(object, "column", column);
    }
    json_dump_callback(object, append_json, output, JSON_COMPACT);
    json_decref(object);
}

void diagnostics_render(Text *output, const char *plain, DiagnosticStyle style)
{
    if (style == STYLE_PLAIN)
        text_add(output, plain);
    while (style != STYLE_PLAIN && *plain) {
        Parts parts = take_diagnostic(&plain);
        (style == STYLE_JSON ? write_json : write_colored)(output, &parts);
        text_add_char(output, '\n');
    }
}
