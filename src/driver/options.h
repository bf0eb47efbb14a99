// The options of one run, and the table that parses and describes them.
#pragma once

#include "emit/emit.h"
#include "finallink/finallink.h"
#include "frontend/frontend.h"

typedef enum Target { TARGET_NONE, TARGET_SPIRV, TARGET_SPIRV_ASSEMBLY, TARGET_MODULE } Target;

typedef VEC(const char *) Strings;

typedef struct Options {
    Strings inputs, search_paths;
    const char *output;
    Target target;
    IrStage pending_stage; // given before any `-entry`
    FrontendOptions frontend;
    LinkOptions link;
    SpirvOptions spirv;
    bool shows_help, shows_version, reports_times;
    const char *stats_path;
} Options;

// Reports what is wrong. Options about warnings are applied to `diagnostics`.
bool options_parse(Options *options, Arena *arena, Diagnostics *diagnostics, int count,
                   const char *const *arguments);
void options_add_help(Text *text);
