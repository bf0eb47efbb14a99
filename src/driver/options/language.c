// The options that change what source means.
#include "driver/options/table.h"

#include <string.h>

static bool set_language(OptionParser *parser)
{
    static const char *const names[] = {
        [LANGUAGE_SLANG] = "slang", [LANGUAGE_HLSL] = "hlsl", [LANGUAGE_GLSL] = "glsl"};
    for (SourceLanguage language = LANGUAGE_SLANG; language <= LANGUAGE_GLSL; language++) {
        if (strcmp(parser->value, names[language]) == 0) {
            parser->options->frontend.language = language;
            return true;
        }
    }
    return false;
}

static bool set_language_version(OptionParser *parser)
{
    return frontend_language_version(parser->value, &parser->options->frontend.language_version);
}

static bool ignore_capabilities(OptionParser *parser)
{
    parser->options->frontend.ignores_capabilities = true;
    parser->options->link.ignores_capabilities = true;
    return true;
}

const Option language_options[] = {
    {"-lang", "NAME", set_language, 0, "The language of the inputs: slang, hlsl or glsl."},
    {"-std", "VERSION", set_language_version, 0,
     "The version of the language: legacy, 2025, 2026 or latest."},
    {"-disable-short-circuit", NULL, SETS(frontend.disables_short_circuit),
     "Evaluate both sides of && and ||."},
    {"-unscoped-enum", NULL, SETS(frontend.has_unscoped_enums),
     "Put the cases of each enum in the scope around it."},
    {"-allow-glsl", NULL, SETS(frontend.allows_glsl), "Accept GLSL's syntax and library."},
    {"-msvc-style-bitfield-packing", NULL, SETS(frontend.packs_bits_as_msvc),
     "Pack bit fields from the top, and start anew where their size changes."},
    {"-zero-initialize", NULL, SETS(frontend.zeroes_variables),
     "Give each variable without an initializer its default value."},
    {"-ignore-capabilities", NULL, ignore_capabilities, 0, "Do not check capabilities.",
     SCOPE_BOTH},
    {"-restrictive-capability-check", NULL, SETS(link.restricts_capabilities),
     "Fail, and not just warn, if an entry point needs more than the profile has.", SCOPE_LINK},
    {0},
};
