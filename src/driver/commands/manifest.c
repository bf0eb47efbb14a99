// Reads a manifest and lists its permutations.
#include "driver/commands/manifest.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

const AxisNames manifest_axis_names[AXIS_KIND_COUNT] = {
    {"defines", "-D"}, {"entry", "-entry"}, {"types", "-type"}, {"constants", "-const"}};

// At one value of the manifest.
typedef struct Reader {
    Run *run;
    Manifest *manifest;
    const char *path;
    uint64_t *combination_count; // excluded ones too
    json_t *value;               // null if it is absent
    const char *place;           // as a JSON path
} Reader;

static Reader member_of(Reader reader, const char *key)
{
    reader.value = json_object_get(reader.value, key);
    reader.place = string_format(reader.run->arena, "%s.%s", reader.place, key);
    return reader;
}

// One value stands for a list of one.
static size_t item_count(Reader reader)
{
    return json_is_array(reader.value) ? json_array_size(reader.value) : 1;
}

static Reader item_of(Reader reader, size_t index)
{
    if (json_is_array(reader.value)) {
        reader.value = json_array_get(reader.value, index);
        reader.place = string_format(reader.run->arena, "%s[%zu]", reader.place, index);
    }
    return reader;
}

static bool complain(Reader reader, const char *complaint)
{
    diagnostics_error(reader.run->diagnostics, E_BAD_OPTION, "%s: %s %s", reader.path, reader.place,
                      complaint);
    return false;
}

static bool has_only(Reader reader, const char *keys)
{
    if (!json_is_object(reader.value))
        return complain(reader, "must be an object");
    const char *key;
    json_t *value;
    json_object_foreach(reader.value, key, value)
    {
        if (strchr(key, ' ') || !strstr(keys, string_format(reader.run->arena, " %s ", key)))
            return complain(member_of(reader, key),
                            string_format(reader.run->arena, "is not a key; the keys are:%.*s",
                                          (int)strlen(keys) - 1, keys));
    }
    return true;
}

static bool read_path(Reader reader, const char **path)
{
    if (!reader.value && *path)
        return true;
    if (!json_string_length(reader.value))
        return complain(reader, reader.value ? "must be a path" : "is missing");
    *path = string_copy(reader.run->arena, json_string_value(reader.value));
    return true;
}

static bool read_flags(Reader reader, Strings *flags)
{
    Arena *arena = reader.run->arena;
    if (reader.value && !json_is_array(reader.value))
        return complain(reader, "must be a list of strings");
    for (size_t i = 0; i < json_array_size(reader.value); i++) {
        const char *flag = json_string_value(json_array_get(reader.value, i));
        if (!flag)
            return complain(item_of(reader, i), "must be a string");
        VEC_PUSH(arena, flags, string_copy(arena, flag));
    }
    Options options;
    Diagnostics diagnostics = {.output.arena = arena};
    options_start(&options);
    options_add(&options, &diagnostics, *flags, "");
    if (!diagnostics.error_count)
        return true;
    const char *message = strchr(diagnostics.output.items, ' ') + 1;
    return complain(
        reader, string_format(arena, "has a mistake: %.*s", (int)strcspn(message, "\n"), message));
}

static const char *json_text(Arena *arena, const char *string)
{
    Text json = {.arena = arena};
    text_add_json(&json, string);
    return json.items;
}

// The fewest digits that give the number back.
static const char *real_text(Arena *arena, json_t *value)
{
    char digits[64] = "";
    for (int precision = 15; precision <= 17; precision++) {
        digits[json_dumpb(value, digits, sizeof digits - 1,
                          JSON_ENCODE_ANY | JSON_REAL_PRECISION(precision))] = 0;
        if (os_parse_real(digits, NULL) == json_real_value(value))
            break;
    }
    return string_copy(arena, digits);
}

// Has no JSON if the axis cannot take it.
static AxisValue value_of(Arena *arena, AxisKind kind, json_t *value)
{
    if (json_is_string(value))
        return (AxisValue){string_copy(arena, json_string_value(value)),
                           json_text(arena, json_string_value(value))};
    if (kind == AXIS_ENTRY || kind == AXIS_TYPE || json_is_array(value) || json_is_object(value))
        return (AxisValue){0};
    if (json_is_null(value))
        return (AxisValue){NULL, kind == AXIS_DEFINE ? "null" : NULL};
    if (json_is_boolean(value)) {
        const char *json = json_is_true(value) ? "true" : "false";
        return (AxisValue){kind == AXIS_CONSTANT ? json : json_is_true(value) ? "1" : "0", json};
    }
    const char *digits = json_is_real(value)
                             ? real_text(arena, value)
                             : string_format(arena, "%lld", json_integer_value(value));
    return (AxisValue){digits, digits};
}

static bool read_values(Reader reader, Axis *axis)
{
    Arena *arena = reader.run->arena;
    for (size_t i = 0; i < item_count(reader); i++) {
        Reader item = item_of(reader, i);
        AxisValue value = value_of(arena, axis->kind, item.value);
        if (!value.json)
            return complain(item, axis->kind == AXIS_ENTRY || axis->kind == AXIS_TYPE
                                      ? "must be a name"
                                      : "must be a number, a boolean or a string");
        if (value.text && !value.text[0] && axis->kind != AXIS_DEFINE)
            return complain(item, "is empty");
        if (value.text)
            value.argument = axis->kind == AXIS_ENTRY
                                 ? value.text
                                 : string_format(arena, "%s=%s", axis->name, value.text);
        VEC_PUSH(arena, &axis->values, value);
    }
    return axis->values.count || complain(reader, "has no values");
}

static bool add_axis(Reader reader, Shader *shader, AxisKind kind, const char *name)
{
    Arena *arena = reader.run->arena;
    if (!name[0] || strchr(name, '='))
        return complain(reader, "has a key that is not a name");
    VEC_PUSH(arena, &shader->axes, {kind, string_copy(arena, name), json_text(arena, name)});
    return read_values(reader, &VEC_LAST(&shader->axes));
}

static bool read_entries(Reader reader, Shader *shader)
{
    Reader one = member_of(reader, "entry");
    Reader several = member_of(reader, "entries");
    if (one.value && several.value)
        return complain(several, "cannot stand beside \"entry\"");
    return (!one.value && !several.value) ||
           add_axis(one.value ? one : several, shader, AXIS_ENTRY, "entry");
}

static bool read_group(Reader group, Shader *shader, AxisKind kind)
{
    if (group.value && !json_is_object(group.value))
        return complain(group, "must be an object");
    const char *name;
    json_t *values;
    json_object_foreach(group.value, name, values)
    {
        if (!add_axis(member_of(group, name), shader, kind, name))
            return false;
    }
    return true;
}

// For each axis, which of its values the rule names; null if it does not name the axis.
typedef const bool **Rule;

static bool read_rule_part(Reader reader, const Axis *axis, const bool **part)
{
    Axis named = {axis->kind, axis->name};
    if (!read_values(reader, &named))
        return false;
    bool *is_named = ARENA_ARRAY(reader.run->arena, bool, axis->values.count);
    *part = is_named;
    VEC_FOR_EACH (value, &named.values) {
        bool is_known = false;
        for (uint32_t i = 0; i < axis->values.count; i++) {
            const char *text = axis->values.items[i].text;
            bool is_same =
                text && value->text ? strcmp(text, value->text) == 0 : text == value->text;
            is_named[i] |= is_same;
            is_known |= is_same;
        }
        if (!is_known)
            return complain(reader, string_format(reader.run->arena, "has no value %s to exclude",
                                                  value->json));
    }
    return true;
}

static Rule read_rule(Reader reader, const Shader *shader)
{
    Rule rule = ARENA_ARRAY(reader.run->arena, const bool *, shader->axes.count);
    bool is_valid =
        json_object_size(reader.value) || complain(reader, "must be an object with keys");
    const char *name;
    json_t *values;
    json_object_foreach(reader.value, name, values)
    {
        uint32_t i = 0;
        while (i < shader->axes.count && strcmp(shader->axes.items[i].name, name) != 0)
            i++;
        Reader part = member_of(reader, name);
        is_valid =
            is_valid && (i < shader->axes.count
                             ? read_rule_part(part, &shader->axes.items[i], &rule[i])
                             : complain(part, "is not a macro, constant or type of this shader"));
    }
    return is_valid ? rule : NULL;
}

static bool excludes(Rule rule, const Shader *shader, uint32_t combination)
{
    for (uint32_t i = 0; i < shader->axes.count; i++) {
        const Axis *axis = &shader->axes.items[i];
        if (rule[i] && !rule[i][manifest_value(axis, combination) - axis->values.items])
            return false;
    }
    return true;
}

static bool list_permutations(Reader reader, Shader *shader)
{
    Arena *arena = reader.run->arena;
    uint64_t count = 1;
    shader->setting_stride = 1;
    for (uint32_t i = shader->axes.count; i-- && count <= MAX_PERMUTATIONS;) {
        Axis *axis = &shader->axes.items[i];
        axis->stride = (uint32_t)count;
        count *= axis->values.count;
        shader->setting_stride =
            axis->kind == AXIS_CONSTANT ? (uint32_t)count : shader->setting_stride;
    }
    *reader.combination_count += count;
    if (*reader.combination_count > MAX_PERMUTATIONS)
        return complain(reader,
                        string_format(arena, "takes the manifest past its limit of %d permutations",
                                      MAX_PERMUTATIONS));
    Reader exclusions = member_of(reader, "exclude");
    VEC(Rule) rules = {0};
    for (size_t i = 0; exclusions.value && i < item_count(exclusions); i++) {
        VEC_PUSH(arena, &rules, read_rule(item_of(exclusions, i), shader));
        if (!VEC_LAST(&rules))
            return false;
    }
    for (uint32_t combination = 0; combination < count; combination++) {
        bool is_excluded = false;
        VEC_FOR_EACH (rule, &rules)
            is_excluded = is_excluded || excludes(*rule, shader, combination);
        if (!is_excluded)
            VEC_PUSH(arena, &reader.manifest->permutations,
                     {reader.manifest->shaders.count, combination});
    }
    return true;
}

static bool read_shader(Reader reader)
{
    Arena *arena = reader.run->arena;
    Shader shader = {0};
    bool is_valid =
        has_only(reader, " file entry entries flags defines constants types exclude ") &&
        read_path(member_of(reader, "file"), &shader.file) &&
        read_flags(member_of(reader, "flags"), &shader.flags);
    for (AxisKind kind = 0; kind < AXIS_KIND_COUNT && is_valid; kind++)
        is_valid = kind == AXIS_ENTRY ? read_entries(reader, &shader)
                                      : read_group(member_of(reader, manifest_axis_names[kind].key),
                                                   &shader, kind);
    if (!is_valid || !list_permutations(reader, &shader))
        return false;
    Text json = {.arena = arena};
    text_format(&json, "\"source\": %s, \"flags\": [", json_text(arena, shader.file));
    VEC_FOR_EACH (flag, &shader.flags)
        text_format(&json, "%s%s", flag > shader.flags.items ? ", " : "", json_text(arena, *flag));
    text_add(&json, "]");
    shader.json = json.items;
    VEC_PUSH(arena, &reader.manifest->shaders, shader);
    return true;
}

static bool read_root(Reader reader)
{
    Manifest *manifest = reader.manifest;
    Reader shaders = member_of(reader, "shaders");
    if (!has_only(reader, " flags output shaders ") ||
        !read_flags(member_of(reader, "flags"), &manifest->flags) ||
        !read_path(member_of(reader, "output"), &manifest->output))
        return false;
    if (!json_is_array(shaders.value))
        return complain(shaders, shaders.value ? "must be a list" : "is missing");
    manifest->output = path_join(reader.run->arena, manifest->directory, manifest->output);
    for (size_t i = 0; i < item_count(shaders); i++) {
        if (!read_shader(item_of(shaders, i)))
            return false;
    }
    return true;
}

void command_free_json(void *json)
{
    json_decref(json);
}

bool manifest_read(Run *run, const char *path, Manifest *manifest)
{
    *manifest = (Manifest){.directory = path_directory(run->arena, path), .output = "out"};
    // Through the session, so that --watch sees it change.
    driver_file(run, path);
    Bytes text;
    const char *fault = os_read_file(run->arena, path, &text);
    fault = fault ? fault : os_decode_text(run->arena, text, &text);
    if (fault) {
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot read '%s': %s", path,
                          fault);
        return false;
    }
    manifest->hash = hash_bytes_128(text.data, text.size);
    Deferred *deferred = driver_defer(run, command_free_json);
    json_error_t error;
    errno = 0;
    json_t *root = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    deferred->resource = root;
    // Jansson takes a failed allocation for a mistake in the text, or drops characters.
    if (errno == ENOMEM)
        longjmp(run->arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    if (!root)
        diagnostics_error(run->diagnostics, E_BAD_OPTION, "%s:%d:%d: %s", path, error.line,
                          error.column, error.text);
    return root && read_root((Reader){run, manifest, path, &(uint64_t){0}, root, "$"});
}
