// The options that change what source means.
#include "driver/options/table.h"

#include <string.h>

static bool add_macro(OptionParser *parser)
{
    size_t length = strcspn(parser->value, "=");
    VEC_PUSH(parser->arena, &parser->options->frontend.macros,
             {arena_string(parser->arena, parser->value, length),
              parser->value[length] ? parser->value + length + 1 : ""});
    return length;
}

static bool set_language(OptionParser *parser)
{
    if (strcmp(parser->value, "glsl") == 0)
        diagnostics_error(parser->diagnostics, E_UNSUPPORTED, "GLSL input is not implemented");
    return !strcmp(parser->value, "slang") || !strcmp(parser->value, "hlsl") ||
           !strcmp(parser->value, "glsl");
}

static bool set_language_version(OptionParser *parser)
{
    return frontend_language_version(parser->value, &parser->options->frontend.language_version);
}

const Option language_options[] = {
    {"-D", "NAME[=VALUE]", add_macro, 0, "Define a macro."},
    {"-lang", "NAME", set_language, 0, "The language of the inputs: slang or hlsl."},
    {"-std", "VERSION", set_language_version, 0,
     "The version of the language: legacy, 2025, 2026 or latest."},
    {"-disable-short-circuit", NULL, SETS(frontend.disables_short_circuit),
     "Evaluate both sides of && and ||."},
    {"-unscoped-enum", NULL, SETS(frontend.has_unscoped_enums),
     "Put the cases of each enum in the scope around it."},
    {0},
};
