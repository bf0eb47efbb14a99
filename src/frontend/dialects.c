// Tells the languages and their versions apart.
#include "frontend/frontend.h"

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
    static const char *const glsl_extensions[] = {".glsl", ".vert",  ".frag",  ".geom",  ".tesc",
                                                  ".tese", ".comp",  ".mesh",  ".task",  ".rgen",
                                                  ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"};
    if (options->language)
        return options->language;
    for (size_t i = 0; i < COUNT_OF(glsl_extensions); i++) {
        if (string_ends_with(path, glsl_extensions[i]))
            return LANGUAGE_GLSL;
    }
    return string_ends_with(path, ".hlsl") || string_ends_with(path, ".fx") ? LANGUAGE_HLSL
                                                                            : LANGUAGE_SLANG;
}
