// Reads a manifest and lists its permutations.
#include "driver/commands/manifest.h"

#include <jansson.h>
#include <string.h>

enum { MAX_PERMUTATIONS = 1 << 22 };

static const struct {
    const char *key, *option;
} axis_kinds[AXIS_KIND_COUNT] = {
    {"defines", "-D"}, {"entry", "-entry"}, {"types", "-type"}, {"constants", "-const"}};

typedef struct Reader {
    Run *run;
    Manifest *manifest;
    const char *path, *place;
    uint64_t combination_count; // excluded ones too
} Reader;

static bool complain(const Reader *reader, const char *key, const char *complaint)
{
    diagnostics_error(reader->run->diagnostics, E_BAD_OPTION, "%s: %s\"%s\" %s", reader->path,
                      reader->place, key, complaint);
    return false;
}

static bool has_only(const Reader *reader, json_t *object, const char *keys)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        if (!strstr(keys, string_format(reader->run->arena, " %s ", key)))
            return complain(
                reader, key,
                string_format(reader->run->arena, "is not a key; the keys are:%s", keys));
    }
    return true;
}

static bool read_string(const Reader *reader, json_t *object, const char *key, const char **string)
{
    json_t *value = json_object_get(object, key);
    if (!value && *string)
        return true;
    if (!json_is_string(value) || !json_string_length(value))
        return complain(reader, key, "must be a path");
    *string = string_copy(reader->run->arena, json_string_value(value));
    return true;
}

static bool read_flags(const Reader *reader, json_t *object, Strings *flags)
{
    json_t *list = json_object_get(object, "flags");
    bool is_valid = !list || json_is_array(list);
    for (size_t i = 0; is_valid && i < json_array_size(list); i++) {
        const char *flag = json_string_value(json_array_get(list, i));
        is_valid = flag;
        if (flag)
            VEC_PUSH(reader->run->arena, flags, string_copy(reader->run->arena, flag));
    }
    return is_valid || complain(reader, "flags", "must be a list of strings");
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
    if (json_is_string(value)) {
        Text json = {.arena = arena};
        text_add_json(&json, json_string_value(value));
        return (AxisValue){string_copy(arena, json_string_value(value)), json.items};
    }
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

// One value stands for a list of one.
static bool read_axis(const Reader *reader, Axis *axis, json_t *values)
{
    Arena *arena = reader->run->arena;
    size_t count = json_is_array(values) ? json_array_size(values) : 1;
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(arena, &axis->values,
                 value_of(arena, axis->kind,
                          json_is_array(values) ? json_array_get(values, i) : values));
        if (!VEC_LAST(&axis->values).json)
            return complain(reader, axis->name,
                            axis->kind == AXIS_ENTRY || axis->kind == AXIS_TYPE
                                ? "must be a list of names"
                                : "must be a list of numbers, booleans or strings");
    }
    return count || complain(reader, axis->name, "has no values");
}

static bool add_axis(const Reader *reader, Shader *shader, AxisKind kind, const char *name,
                     json_t *values)
{
    VEC_PUSH(reader->run->arena, &shader->axes, {kind, string_copy(reader->run->arena, name)});
    return read_axis(reader, &VEC_LAST(&shader->axes), values);
}

static bool read_axes(const Reader *reader, json_t *object, Shader *shader)
{
    for (AxisKind kind = 0; kind < AXIS_KIND_COUNT; kind++) {
        json_t *group = json_object_get(object, axis_kinds[kind].key);
        if (kind == AXIS_ENTRY) {
            json_t *several = json_object_get(object, "entries");
            if (group && several)
                return complain(reader, "entries", "cannot stand beside \"entry\"");
            if ((group || several) &&
                !add_axis(reader, shader, kind, "entry", group ? group : several))
                return false;
            continue;
        }
        if (group && !json_is_object(group))
            return complain(reader, axis_kinds[kind].key, "must be an object");
        const char *name;
        json_t *values;
        json_object_foreach(group, name, values)
        {
            if (!add_axis(reader, shader, kind, name, values))
                return false;
        }
    }
    return true;
}

// For each axis, which of its values the rule names; null if it does not name the axis.
typedef const bool **Rule;

static bool read_rule_part(const Reader *reader, const Axis *axis, json_t *values,
                           const bool **part)
{
    Axis named = {axis->kind, axis->name};
    if (!read_axis(reader, &named, values))
        return false;
    bool *is_named = ARENA_ARRAY(reader->run->arena, bool, axis->values.count);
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
            return complain(
                reader, axis->name,
                string_format(reader->run->arena, "has no value %s to exclude", value->json));
    }
    return true;
}

static Rule read_rule(const Reader *reader, const Shader *shader, json_t *object)
{
    Rule rule = ARENA_ARRAY(reader->run->arena, const bool *, shader->axes.count);
    bool is_valid = json_object_size(object) ||
                    complain(reader, "exclude", "must be a list of objects with keys");
    const char *name;
    json_t *values;
    json_object_foreach(object, name, values)
    {
        uint32_t i = 0;
        while (i < shader->axes.count && strcmp(shader->axes.items[i].name, name) != 0)
            i++;
        is_valid =
            is_valid &&
            (i < shader->axes.count
                 ? read_rule_part(reader, &shader->axes.items[i], values, &rule[i])
                 : complain(reader, name,
                            "is excluded, but is not a macro, constant or type of this shader"));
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

static bool list_permutations(Reader *reader, Shader *shader, json_t *exclusions)
{
    Arena *arena = reader->run->arena;
    uint64_t count = 1;
    shader->setting_stride = 1;
    for (uint32_t i = shader->axes.count; i-- && count <= MAX_PERMUTATIONS;) {
        Axis *axis = &shader->axes.items[i];
        axis->stride = (uint32_t)count;
        count *= axis->values.count;
        shader->setting_stride =
            axis->kind == AXIS_CONSTANT ? (uint32_t)count : shader->setting_stride;
    }
    reader->combination_count += count;
    if (reader->combination_count > MAX_PERMUTATIONS)
        return complain(reader, shader->file,
                        string_format(arena, "takes the manifest past its limit of %d permutations",
                                      MAX_PERMUTATIONS));
    if (exclusions && !json_is_array(exclusions))
        return complain(reader, "exclude", "must be a list of objects with keys");
    VEC(Rule) rules = {0};
    for (size_t i = 0; i < json_array_size(exclusions); i++) {
        VEC_PUSH(arena, &rules, read_rule(reader, shader, json_array_get(exclusions, i)));
        if (!VEC_LAST(&rules))
            return false;
    }
    for (uint32_t combination = 0; combination < count; combination++) {
        bool is_excluded = false;
        VEC_FOR_EACH (rule, &rules)
            is_excluded = is_excluded || excludes(*rule, shader, combination);
        if (!is_excluded)
            VEC_PUSH(arena, &reader->manifest->permutations,
                     {reader->manifest->shaders.count, combination});
    }
    return true;
}

static bool read_root(Reader *reader, json_t *root)
{
    Arena *arena = reader->run->arena;
    Manifest *manifest = reader->manifest;
    json_t *shaders = json_object_get(root, "shaders");
    if (!json_is_array(shaders))
        return complain(reader, "shaders", "must be a list");
    if (!has_only(reader, root, " flags output shaders ") ||
        !read_flags(reader, root, &manifest->flags) ||
        !read_string(reader, root, "output", &manifest->output))
        return false;
    manifest->output = path_join(arena, manifest->directory, manifest->output);
    for (size_t i = 0; i < json_array_size(shaders); i++) {
        json_t *object = json_array_get(shaders, i);
        Shader shader = {0};
        reader->place = string_format(arena, "in shaders[%zu], ", i);
        if (!has_only(reader, object,
                      " file entry entries flags defines constants types exclude ") ||
            !read_string(reader, object, "file", &shader.file) ||
            !read_flags(reader, object, &shader.flags) || !read_axes(reader, object, &shader) ||
            !list_permutations(reader, &shader, json_object_get(object, "exclude")))
            return false;
        VEC_PUSH(arena, &manifest->shaders, shader);
    }
    return true;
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
    json_error_t error;
    json_t *root = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        diagnostics_error(run->diagnostics, E_BAD_OPTION, "%s:%d:%d: %s", path, error.line,
                          error.column, error.text);
    bool succeeded = root && read_root(&(Reader){run, manifest, path, "", 0}, root);
    json_decref(root);
    return succeeded;
}

static const char *argument_of(Arena *arena, const Axis *axis, const AxisValue *value)
{
    return axis->kind == AXIS_ENTRY ? value->text
                                    : string_format(arena, "%s=%s", axis->name, value->text);
}

static void apply_axes(Run *run, const Shader *shader, uint32_t combination, bool are_entries)
{
    VEC_FOR_EACH (axis, &shader->axes) {
        const AxisValue *value = manifest_value(axis, combination);
        if (value->text && (axis->kind == AXIS_ENTRY) == are_entries)
            DRIVER_ADD_ARGUMENTS(run, axis_kinds[axis->kind].option,
                                 argument_of(run->arena, axis, value));
    }
}

void manifest_apply(Run *run, const Command *command, const Manifest *manifest,
                    Permutation permutation)
{
    const Shader *shader = &manifest->shaders.items[permutation.shader];
    Options *options = &run->options;
    batch_inherit_options(run, command);
    VEC_PUSH(run->arena, &options->inputs,
             path_join(run->arena, manifest->directory, shader->file));
    // Flags such as -stage are for the entry point before them.
    apply_axes(run, shader, permutation.combination, true);
    options_add(options, run->diagnostics, manifest->flags, manifest->directory);
    uint32_t target_count = options->targets.count;
    options_add(options, run->diagnostics, shader->flags, manifest->directory);
    if (options->targets.count > target_count) {
        options->targets.items += target_count;
        options->targets.capacity = options->targets.count -= target_count;
    }
    apply_axes(run, shader, permutation.combination, false);
}

const char *manifest_describe(Arena *arena, const Manifest *manifest, Permutation permutation)
{
    const Shader *shader = &manifest->shaders.items[permutation.shader];
    Text text = {.arena = arena};
    text_add(&text, shader->file);
    VEC_FOR_EACH (axis, &shader->axes) {
        const AxisValue *value = manifest_value(axis, permutation.combination);
        if (value->text)
            text_format(&text, " %s %s", axis_kinds[axis->kind].option,
                        argument_of(arena, axis, value));
    }
    return text_string(&text);
}

void manifest_add_json(Text *text, const Manifest *manifest, Permutation permutation)
{
    const Shader *shader = &manifest->shaders.items[permutation.shader];
    text_add(text, "\"source\": ");
    text_add_json(text, shader->file);
    text_add(text, ", \"flags\": [");
    VEC_FOR_EACH (flag, &shader->flags) {
        text_add(text, flag > shader->flags.items ? ", " : "");
        text_add_json(text, *flag);
    }
    text_add(text, "]");
    for (AxisKind kind = 0; kind < AXIS_KIND_COUNT; kind++) {
        text_add(text, ", ");
        text_add_json(text, axis_kinds[kind].key);
        text_add(text, kind == AXIS_ENTRY ? ": " : ": {");
        uint32_t start = text->count;
        VEC_FOR_EACH (axis, &shader->axes) {
            if (axis->kind != kind)
                continue;
            if (kind != AXIS_ENTRY) {
                text_add(text, text->count > start ? ", " : "");
                text_add_json(text, axis->name);
                text_add(text, ": ");
            }
            text_add(text, manifest_value(axis, permutation.combination)->json);
        }
        text_add(text, kind != AXIS_ENTRY ? "}" : text->count > start ? "" : "null");
    }
}
