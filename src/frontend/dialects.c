// Tells the languages and their versions apart.
#include "frontend/frontend.h"
#include "ir/program.h"

#include <string.h>

bool frontend_language_version(const char *name, uint32_t *version)
{
    static const struct {
        char name[8];
        uint32_t version;
    } versions[] = {{"legacy", 0},  {"default", 0}, {"2018", 0},    {"2025", 2025},
                    {"202a", 2025}, {"2026", 2026}, {"202b", 2026}, {"latest", 2026},
                    {"202c", 2027}, {"next", 2027}};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (strcmp(versions[i].name, name) == 0) {
            *version = versions[i].version;
            return true;
        }
    }
    return false;
}

SourceLanguage frontend_source_language(const FrontendOptions *options, const char *path)
{
    if (options->language)
        return options->language;
    if (string_ends_with(path, ".glsl") || ir_stage_of_path(path))
        return LANGUAGE_GLSL;
    return string_ends_with(path, ".hlsl") || string_ends_with(path, ".fx") ? LANGUAGE_HLSL
                                                                            : LANGUAGE_SLANG;
}
