// Parses arguments by the option table, and hashes them into the cache keys.
#include "driver/options/table.h"

#include <string.h>

static const struct {
    const char *title;
    const Option *options;
    OptionScope scope;
} groups[] = {{"Sources", source_options},
              {"Language", language_options},
              {"Targets and entry points", target_options, SCOPE_LINK},
              {"Link-time choices", choice_options, SCOPE_LINK},
              {"Bindings and layout", interface_options, SCOPE_LINK},
              {"SPIR-V and its files", spirv_options, SCOPE_LINK},
              {"Reports and the cache", run_options, SCOPE_NONE},
              {"The shared cache", remote_options, SCOPE_NONE},
              {"For scripts that were written for slangc", compatibility_options, SCOPE_NONE}};

void options_add_help(Text *text)
{
    text_add(text,
             "Usage: shc [options] FILE...\n"
             "       shc precompile PATH...|MANIFEST [-o FILE.shcpack] [options]\n"
             "       shc build MANIFEST [-o FOLDER] [-j N] [--shard I/N] [--watch] [options]\n"
             "       shc merge FOLDER... -o FOLDER\n"
             "       shc inspect FILE.slang-module|FILE.shcpack\n"
             "       shc cache stats|verify|trim|clear\n");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        text_format(text, "\n%s:\n", groups[i].title);
        for (const Option *option = groups[i].options; option->name; option++)
            text_format(text, "  %s%s%s\n      %s\n", option->name, option->value ? " " : "",
                        option->value ? option->value : "", option->help);
    }
}

// A value may be joined to an option of one letter. A whole name comes first.
static const Option *find_option(const char *argument, OptionScope *scope)
{
    const Option *found = NULL;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Option *option = groups[i].options; option->name; option++) {
            if (option->name[1] != argument[1])
                continue;
            bool is_whole = strcmp(argument, option->name) == 0;
            bool may_join = !option->name[2] && option->value &&
                            (argument[1] < 'a' || (argument[2] >= '0' && argument[2] <= '9'));
            if (is_whole || (may_join && !found)) {
                found = option;
                *scope = option->scope ? option->scope : groups[i].scope;
            }
            if (is_whole)
                return found;
        }
    }
    return found;
}

static uint32_t value_count(const Option *option)
{
    uint32_t count = 0;
    for (const char *at = option->value; at; at = strchr(at + 1, ' '))
        count++;
    return count;
}

static void apply_option(OptionParser *parser, const Option *option, OptionScope scope)
{
    Options *options = parser->options;
    uint64_t frontend = hash_bytes(&options->frontend, sizeof options->frontend);
    char *member = (char *)options + option->offset;
    if (!option->apply && option->value)
        *(const char **)member = parser->value;
    else if (!option->apply)
        *(bool *)member = true;
    else if (!option->apply(parser))
        diagnostics_error(parser->diagnostics, E_BAD_OPTION, "'%s' is not a valid value for %s",
                          parser->value, option->name);
    if (scope == SCOPE_NONE)
        return;
    Hash128 hash = {0};
    hash_add_string(&hash, option->name);
    for (uint32_t i = 0; i < value_count(option); i++)
        hash_add_string(&hash, i ? parser->values[i] : parser->value);
    hash_add_hash(&options->link_key, hash);
    if (scope != SCOPE_LINK || frontend != hash_bytes(&options->frontend, sizeof options->frontend))
        hash_add_hash(&options->module_key, hash);
}

void options_start(Options *options)
{
    *options = (Options){.link.optimization_level = 1, .spirv.minor_version = 5};
}

// Returns how many more arguments it took.
static uint32_t take_option(OptionParser *parser, const char *const *arguments, uint32_t left)
{
    OptionScope scope = SCOPE_OF_GROUP;
    const Option *option = find_option(arguments[0], &scope);
    if (!option) {
        diagnostics_error(parser->diagnostics, E_BAD_OPTION, "there is no option '%s'; see -help",
                          arguments[0]);
        return 0;
    }
    const char *joined = arguments[0] + strlen(option->name);
    // As in slangc, the level of -O is optional, and so can only be joined.
    uint32_t count = joined[0] || strcmp(option->name, "-O") == 0 ? 0 : value_count(option);
    if (count > left) {
        diagnostics_error(parser->diagnostics, E_BAD_OPTION, "%s needs a value: %s", option->name,
                          option->value);
        return left;
    }
    parser->name = option->name;
    parser->values = arguments + 1;
    parser->value = count ? arguments[1] : joined;
    apply_option(parser, option, scope);
    return count;
}

// `-Xtool... A B -X.` is `-Xtool A -Xtool B`.
static uint32_t take_tool_arguments(OptionParser *parser, const char *const *arguments,
                                    uint32_t left)
{
    const char *name =
        arena_string(parser->arena, arguments[0], strlen(arguments[0]) - strlen("..."));
    for (uint32_t i = 1; i <= left; i++) {
        if (strcmp(arguments[i], "-X.") == 0)
            return i;
        take_option(parser, (const char *const[]){name, arguments[i]}, 1);
    }
    diagnostics_error(parser->diagnostics, E_BAD_OPTION, "%s needs a closing -X.", arguments[0]);
    return left;
}

static void rebase(Arena *arena, Strings *paths, uint32_t first, const char *directory)
{
    for (uint32_t i = first; i < paths->count; i++)
        paths->items[i] = path_join(arena, directory, paths->items[i]);
}

void options_add(Options *options, Diagnostics *diagnostics, Strings arguments,
                 const char *directory)
{
    Arena *arena = diagnostics->output.arena;
    OptionParser parser = {options, arena, diagnostics};
    uint32_t input_count = options->inputs.count;
    uint32_t path_count = options->search_paths.count;
    bool takes_options = true;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i];
        if (strcmp(argument, "-") == 0)
            VEC_PUSH(arena, &options->inputs, "/dev/stdin");
        else if (!takes_options || argument[0] != '-')
            VEC_PUSH(arena, &options->inputs, argument);
        else if (strcmp(argument, "--") == 0)
            takes_options = false;
        else if (argument[1] == 'X' && string_ends_with(argument, "..."))
            i += take_tool_arguments(&parser, arguments.items + i, arguments.count - i - 1);
        else
            i += take_option(&parser, arguments.items + i, arguments.count - i - 1);
    }
    rebase(arena, &options->inputs, input_count, directory);
    rebase(arena, &options->search_paths, path_count, directory);
}
