// Turns a permutation of a manifest into options, a name or JSON.
#include "driver/commands/manifest.h"

#include <string.h>

static void undefine(Options *options, const char *name)
{
    uint32_t kept = 0;
    VEC_FOR_EACH (macro, &options->frontend.macros) {
        if (strcmp(macro->name, name) != 0)
            options->frontend.macros.items[kept++] = *macro;
    }
    options->frontend.macros.count = kept;
}

static void apply_axes(Run *run, const Shader *shader, uint32_t combination, bool are_entries)
{
    VEC_FOR_EACH (axis, &shader->axes) {
        const AxisValue *value = manifest_value(axis, combination);
        if (axis->kind == AXIS_DEFINE && !are_entries)
            undefine(&run->options, axis->name);
        if (value->text && (axis->kind == AXIS_ENTRY) == are_entries)
            DRIVER_ADD_ARGUMENTS(run, manifest_axis_names[axis->kind].option, value->argument);
    }
}

// If any target came after that many, it replaces them.
static void replace_targets(Options *options, uint32_t count)
{
    if (options->targets.count > count) {
        options->targets.items += count;
        options->targets.capacity = options->targets.count -= count;
    }
}

static void append(Arena *arena, Strings *strings, Strings more)
{
    VEC_FOR_EACH (string, &more)
        VEC_PUSH(arena, strings, *string);
}

// The command line overrides the flags: its options come later, and its paths earlier.
void manifest_apply(Run *run, const Command *command, const Manifest *manifest,
                    Permutation permutation)
{
    const Shader *shader = &manifest->shaders.items[permutation.shader];
    Options *options = &run->options;
    // Flags such as -stage are for the entry point before them.
    apply_axes(run, shader, permutation.combination, true);
    options_add(options, run->diagnostics, manifest->flags, manifest->directory);
    uint32_t target_count = options->targets.count;
    options_add(options, run->diagnostics, shader->flags, manifest->directory);
    replace_targets(options, target_count);
    target_count = options->targets.count;
    Strings inputs = options->inputs;
    Strings search_paths = options->search_paths;
    options->inputs = options->search_paths = (Strings){0};
    batch_inherit_options(run, command, path_join(run->arena, manifest->directory, shader->file));
    replace_targets(options, target_count);
    append(run->arena, &options->inputs, inputs);
    append(run->arena, &options->search_paths, search_paths);
    apply_axes(run, shader, permutation.combination, false);
}

const char *manifest_describe(Arena *arena, const Manifest *manifest, Permutation permutation)
{
    const Shader *shader = &manifest->shaders.items[permutation.shader];
    Text text = {.arena = arena};
    text_add(&text, shader->file);
    VEC_FOR_EACH (flag, &shader->flags)
        text_format(&text, " %s", *flag);
    VEC_FOR_EACH (axis, &shader->axes) {
        const AxisValue *value = manifest_value(axis, permutation.combination);
        if (value->text)
            text_format(&text, " %s %s", manifest_axis_names[axis->kind].option, value->argument);
    }
    return text_string(&text);
}

void manifest_add_json(Text *text, const Manifest *manifest, Permutation permutation)
{
    const Shader *shader = &manifest->shaders.items[permutation.shader];
    text_add(text, shader->json);
    for (AxisKind kind = 0; kind < AXIS_KIND_COUNT; kind++) {
        text_add(text, ", \"");
        text_add(text, manifest_axis_names[kind].key);
        text_add(text, kind == AXIS_ENTRY ? "\": " : "\": {");
        uint32_t start = text->count;
        VEC_FOR_EACH (axis, &shader->axes) {
            if (axis->kind != kind)
                continue;
            if (kind != AXIS_ENTRY) {
                text_add(text, text->count > start ? ", " : "");
                text_add(text, axis->json_name);
                text_add(text, ": ");
            }
            text_add(text, manifest_value(axis, permutation.combination)->json);
        }
        text_add(text, kind != AXIS_ENTRY ? "}" : text->count > start ? "" : "null");
    }
}
