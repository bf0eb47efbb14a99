// The options that say what to compile, and which warnings count.
#include "driver/options/table.h"

#include <stdlib.h>
#include <string.h>

static bool add_search_path(OptionParser *parser)
{
    VEC_PUSH(parser->arena, &parser->options->search_paths, parser->value);
    return true;
}

static bool add_macro(OptionParser *parser)
{
    size_t length = strcspn(parser->value, "=");
    VEC_PUSH(parser->arena, &parser->options->frontend.macros,
             {arena_string(parser->arena, parser->value, length),
              parser->value[length] ? parser->value + length + 1 : ""});
    return length;
}

static bool add_input(OptionParser *parser)
{
    VEC_PUSH(parser->arena, &parser->options->inputs, parser->value);
    return true;
}

static bool add_module(OptionParser *parser)
{
    VEC_PUSH(parser->arena, &parser->options->added_modules, parser->value);
    return true;
}

// False if one is not a number. slangc also has names for its warnings, which shc does not know.
static bool add_codes(OptionParser *parser, WordVec *codes)
{
    bool are_numbers = true;
    for (const char *at = parser->value; *at; at += strspn(at, ",")) {
        char *end;
        VEC_PUSH(parser->arena, codes, (uint32_t)strtoul(at + strspn(at, "E"), &end, 10));
        at += strcspn(at, ",");
        are_numbers &= end == at;
    }
    return are_numbers;
}

static bool disable_warnings(OptionParser *parser)
{
    add_codes(parser, &parser->diagnostics->disabled_warnings);
    return true;
}

// Every warning is on by default, so turning one on only undoes turning it off.
static bool switch_warning(OptionParser *parser)
{
    WordVec *disabled = &parser->diagnostics->disabled_warnings;
    if (string_starts_with(parser->value, "no-")) {
        parser->value += strlen("no-");
        return disable_warnings(parser);
    }
    uint32_t enabled = (uint32_t)strtoul(parser->value, NULL, 10);
    VEC_FOR_EACH (code, disabled)
        *code = *code == enabled ? 0 : *code;
    return true;
}

static bool promote_warnings(OptionParser *parser)
{
    bool is_all = strcmp(parser->value, "all") == 0;
    parser->diagnostics->all_warnings_are_errors |= is_all;
    return is_all || add_codes(parser, &parser->diagnostics->warnings_as_errors);
}

const Option source_options[] = {
    {"-I", "FOLDER", add_search_path, 0, "Look there for includes and imports.", SCOPE_NONE},
    {"-D", "NAME[=VALUE]", add_macro, 0, "Define a macro.", SCOPE_NONE},
    {"-r", "FILE", add_input, 0, "Take a module file as an input.", SCOPE_NONE},
    {"-with", "MODULE", add_module, 0, "Link this module too, though nothing imports it.",
     SCOPE_LINK},
    {"-module-name", "NAME", SETS(module_name), "Name the module that the source inputs make.",
     SCOPE_NONE},
    {"-E", NULL, SETS(only_preprocesses), "Only preprocess.", SCOPE_NONE},
    {"-output-preprocessor", NULL, SETS(only_preprocesses), "The same.", SCOPE_NONE},
    {"-warnings-disable", "CODES", disable_warnings, 0,
     "Hide these warnings, given as numbers with commas."},
    {"-W", "[no-]CODE", switch_warning, 0,
     "Show or hide a warning. All are shown by default, so -Wall adds none."},
    {"-warnings-as-errors", "CODES", promote_warnings, 0, "Make these warnings, or all, errors."},
    {"-validate-ir", NULL, SETS(link.validates_ir), "Check the IR after each pass."},
    {0},
};
