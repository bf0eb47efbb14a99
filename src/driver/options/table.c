// The option table.
#include "driver/options/table.h"

#include <stdlib.h>
#include <string.h>

static bool add_search_path(OptionParser *parser)
{
    VEC_PUSH(parser->arena, &parser->options->search_paths, parser->value);
    return true;
}

static bool add_entry_point(OptionParser *parser)
{
    VEC_PUSH(parser->arena, &parser->options->link.entry_points, {parser->value, STAGE_NONE});
    return true;
}

static bool give_stage(Options *options, IrStage stage)
{
    if (options->link.entry_points.count)
        VEC_LAST(&options->link.entry_points).stage = stage;
    else
        options->pending_stage = stage;
    return stage;
}

static bool set_stage(OptionParser *parser)
{
    return give_stage(parser->options, ir_stage_named(parser->value));
}

static bool set_target(OptionParser *parser)
{
    if (strcmp(parser->value, "spirv") == 0)
        parser->options->target = TARGET_SPIRV;
    else
        diagnostics_error(parser->diagnostics, E_UNSUPPORTED, "the target '%s' is not implemented",
                          parser->value);
    return true;
}

static bool add_capabilities(OptionParser *parser)
{
    const char *version = strstr(parser->value, "spirv_1_");
    if (version && version[8] >= '0' && version[8] <= '6')
        parser->options->spirv.minor_version = version[8] < '3' ? 3 : (uint32_t)(version[8] - '0');
    return true;
}

static bool set_profile(OptionParser *parser)
{
    IrStage stage =
        ir_stage_named(arena_string(parser->arena, parser->value, strcspn(parser->value, "_")));
    if (stage)
        give_stage(parser->options, stage);
    return add_capabilities(parser);
}

static bool set_optimization(OptionParser *parser)
{
    parser->options->link.optimization_level = (uint32_t)(parser->value[0] - '0');
    return parser->value[0] >= '0' && parser->value[0] <= '1' && !parser->value[1];
}

static void add_codes(OptionParser *parser, WordVec *codes)
{
    for (const char *at = parser->value; *at; at += strspn(at, ",")) {
        VEC_PUSH(parser->arena, codes, (uint32_t)strtoul(at, NULL, 10));
        at += strcspn(at, ",");
    }
}

static bool disable_warnings(OptionParser *parser)
{
    add_codes(parser, &parser->diagnostics->disabled_warnings);
    return true;
}

static bool promote_warnings(OptionParser *parser)
{
    parser->diagnostics->all_warnings_are_errors |= strcmp(parser->value, "all") == 0;
    add_codes(parser, &parser->diagnostics->warnings_as_errors);
    return true;
}

static bool ignore(OptionParser *parser)
{
    return parser;
}

static const Option general_options[] = {
    {"-o", "FILE", SETS(output),
     "Write the result there. A name ending in .slang-module gives a module."},
    {"-target", "NAME", set_target, 0, "What to generate: spirv."},
    {"-entry", "NAME", add_entry_point, 0,
     "Compile this entry point. The default is all marked [shader]."},
    {"-stage", "NAME", set_stage, 0, "The stage of the last entry point."},
    {"-profile", "NAME", set_profile, 0, "A profile, such as spirv_1_4 or cs_6_5."},
    {"-capability", "NAMES", add_capabilities, 0, "Capabilities of the target, joined by +."},
    {"-I", "FOLDER", add_search_path, 0, "Look there for includes and imports."},
    {"-O", "LEVEL", set_optimization, 0, "0 for only what legal output needs; 1 is the default."},
    {"-emit-spirv-directly", NULL, ignore, 0, "Has no effect: SPIR-V is always emitted directly."},
    {"-warnings-disable", "CODES", disable_warnings, 0,
     "Hide these warnings, given as numbers with commas."},
    {"-warnings-as-errors", "CODES", promote_warnings, 0, "Make these warnings, or all, errors."},
    {"-report-perf-benchmark", NULL, SETS(reports_times), "Report the time of each step."},
    {"-stats-json", "FILE", SETS(stats_path), "Write counts of the work done."},
    {"-dump-ir", NULL, SETS(link.dumps_ir), "Print the linked IR."},
    {"-validate-ir", NULL, SETS(link.validates_ir), "Check the IR after each pass."},
    {"-version", NULL, SETS(shows_version), "Print the version."},
    {"-help", NULL, SETS(shows_help), "Print this list."},
    {0},
};

static const Option *const groups[] = {general_options, language_options, interface_options};

void options_add_help(Text *text)
{
    text_add(text, "Usage: shc [options] FILE...\n\n");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Option *option = groups[i]; option->name; option++)
            text_format(text, "  %s %s\n      %s\n", option->name,
                        option->value ? option->value : "", option->help);
    }
}

// An option of one capital letter may have its value joined to it.
static const Option *find_option(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Option *option = groups[i]; option->name; option++) {
            bool is_joined = option->name[1] >= 'A' && option->name[1] <= 'Z' && !option->name[2];
            if (is_joined ? argument[1] == option->name[1] : strcmp(argument, option->name) == 0)
                return option;
        }
    }
    return NULL;
}

static void apply_option(OptionParser *parser, const Option *option)
{
    char *member = (char *)parser->options + option->offset;
    if (!option->apply && option->value)
        *(const char **)member = parser->value;
    else if (!option->apply)
        *(bool *)member = true;
    else if (!option->apply(parser))
        diagnostics_error(parser->diagnostics, E_BAD_OPTION, "'%s' is not a valid value for %s",
                          parser->value, option->name);
}

static void settle(OptionParser *parser)
{
    Options *options = parser->options;
    if (options->pending_stage && !options->link.entry_points.count)
        VEC_PUSH(parser->arena, &options->link.entry_points, {"main", STAGE_NONE});
    VEC_FOR_EACH (entry_point, &options->link.entry_points)
        entry_point->stage = entry_point->stage ? entry_point->stage : options->pending_stage;
    if (options->output && string_ends_with(options->output, ".slang-module"))
        options->target = TARGET_MODULE;
    else if (options->output && !options->target && string_ends_with(options->output, ".spv"))
        options->target = TARGET_SPIRV;
    else if (options->output && !options->target && !parser->diagnostics->error_count)
        diagnostics_error(parser->diagnostics, E_BAD_OPTION,
                          "'%s' does not tell the target; use -target", options->output);
    if (!options->inputs.count && !options->shows_help && !options->shows_version)
        diagnostics_error(parser->diagnostics, E_BAD_OPTION, "there is no input file; see -help");
}

bool options_parse(Options *options, Arena *arena, Diagnostics *diagnostics, int count,
                   const char *const *arguments)
{
    *options = (Options){.link.optimization_level = 1, .spirv.minor_version = 5};
    OptionParser parser = {options, arena, diagnostics};
    bool takes_options = true;
    for (int i = 0; i < count; i++) {
        const char *argument = arguments[i];
        if (!takes_options || argument[0] != '-') {
            VEC_PUSH(arena, &options->inputs, argument);
            continue;
        }
        takes_options = strcmp(argument, "--") != 0;
        const Option *option = find_option(argument);
        parser.value = option ? argument + strlen(option->name) : "";
        if (option && option->value && !parser.value[0])
            parser.value = ++i < count ? arguments[i] : NULL;
        parser.name = option ? option->name : NULL;
        parser.values = arguments + i;
        for (const char *at = option ? option->value : NULL; at && (at = strchr(at + 1, ' '));)
            parser.value = ++i < count ? parser.value : NULL;
        if (!parser.value)
            diagnostics_error(diagnostics, E_BAD_OPTION, "%s needs a value", argument);
        else if (option)
            apply_option(&parser, option);
        else if (takes_options)
            diagnostics_error(diagnostics, E_BAD_OPTION, "there is no option '%s'; see -help",
                              argument);
    }
    settle(&parser);
    return !diagnostics->error_count;
}
