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

static const char *find_command_option(const Options *options)
{
    if (options->thread_count || options->cache_capacity)
        return options->thread_count ? "-j" : "-cache-size";
    if (options->watches || options->shard)
        return options->watches ? "--watch" : "--shard";
    const RemoteOptions *remote = &options->remote;
    return remote->url || remote->timeout || remote->writes ? "an option of the shared cache"
                                                            : driver_find_file_option(options);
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
        if (flag[0] == '-' && flag[1] && flag[2] == ' ')
            return complain(item_of(reader, i),
                            "has an option and its value; make them two strings");
        VEC_PUSH(arena, flags, string_copy(arena, flag));
    }
    Options options;
    Diagnostics diagnostics = {.output.arena = arena};
    options_start(&options);
    options_add(&options, &diagnostics, *flags, "");
    VEC_FOR_EACH (path, &options.inputs)
        reader.manifest->has_fixed_paths |= **path == '/';
    VEC_FOR_EACH (path, &options.search_paths)
        reader.manifest->has_fixed_paths |= **path == '/';
    const char *refused = find_command_option(&options);
    if (!diagnostics.error_count)
        return !refused ||
               complain(reader, string_format(arena,
                                              "cannot have %s: they are for one permutation and "
                                              "one target, and cannot ask for files",
                                              refused));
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

static uint64_t value_key(const AxisValue *value)
{
    return value->text ? hash_of_string(value->text) : 2;
}

// A value that is given twice counts once.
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
        if (!map_get(&axis->numbers, value_key(&value))) {
            VEC_PUSH(arena, &axis->values, value);
            map_put(arena, &axis->numbers, value_key(&value), axis->values.count);
        }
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

typedef struct Exclusions {
    const Shader *shader;

    bool *is_excluded; // for each combination
} Exclusions;

static bool read_rule_part(Reader reader, const Axis *axis, WordVec *indices)
{
    Axis named = {axis->kind, axis->name};
    if (!read_values(reader, &named))
        return false;
    VEC_FOR_EACH (value, &named.values) {
        uint32_t number = map_get(&axis->numbers, value_key(value));
        if (!number)
            return complain(reader, string_format(reader.run->arena, "has no value %s to exclude",
                                                  value->json));
        VEC_PUSH(reader.run->arena, indices, number - 1);
    }
    return true;
}

// A rule has, for each axis, the indices of the values that it names, or none for all of them.
static void exclude(const Exclusions *exclusions, const WordVec *rule, uint32_t first_axis,
                    uint32_t combination)
{
    const Shader *shader = exclusions->shader;
    while (first_axis < shader->axes.count && shader->axes.items[first_axis].values.count == 1)
        first_axis++;
    if (first_axis == shader->axes.count) {
        exclusions->is_excluded[combination] = true;
        return;
    }
    const Axis *axis = &shader->axes.items[first_axis];
    WordVec named = rule[first_axis];
    for (uint32_t i = 0; i < (named.count ? named.count : axis->values.count); i++)
        exclude(exclusions, rule, first_axis + 1,
                combination + (named.count ? named.items[i] : i) * axis->stride);
}

static bool apply_rule(Reader reader, const Exclusions *exclusions)
{
    const Shader *shader = exclusions->shader;
    WordVec *rule = ARENA_ARRAY(reader.run->arena, WordVec, shader->axes.count);
    if (!json_object_size(reader.value))
        return complain(reader, "must be an object with keys");
    const char *name;
    json_t *values;
    json_object_foreach(reader.value, name, values)
    {
        uint32_t i = 0;
        while (i < shader->axes.count && strcmp(shader->axes.items[i].name, name) != 0)
            i++;
        Reader part = member_of(reader, name);
        if (i == shader->axes.count)
            return complain(part, "is not a macro, constant or type of this shader");
        if (!read_rule_part(part, &shader->axes.items[i], &rule[i]))
            return false;
    }
    exclude(exclusions, rule, 0, 0);
    return true;
}

// Null after an error.
static const bool *read_exclusions(Reader reader, const Shader *shader, uint32_t count)
{
    Arena *arena = reader.run->arena;
    Exclusions exclusions = {shader, ARENA_ARRAY(arena, bool, count)};
    for (size_t i = 0; reader.value && i < item_count(reader); i++) {
        if (!apply_rule(item_of(reader, i), &exclusions))
            return NULL;
    }
    return exclusions.is_excluded;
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
    const bool *is_excluded =
        read_exclusions(member_of(reader, "exclude"), shader, (uint32_t)count);
    for (uint32_t combination = 0; is_excluded && combination < count; combination++) {
        if (!is_excluded[combination])
            VEC_PUSH(arena, &reader.manifest->permutations,
                     {reader.manifest->shaders.count, combination});
    }
    return is_excluded;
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
    reader.manifest->has_fixed_paths |= shader.file[0] == '/';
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
