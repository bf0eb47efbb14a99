// One run of the compiler: its options, the files and modules that it has loaded, and its counts.
#pragma once

#include "driver/options.h"

typedef struct LoadedModule {
    const char *identity;
    const Module *module; // null while it compiles, and after it fails
    bool is_compiling;
} LoadedModule;

typedef struct Run {
    Arena *arena; // holds all but the pools
    Diagnostics *diagnostics;
    Options options;
    const Builtins *builtins;
    VEC(SourceFile) files;
    VEC(LoadedModule) modules;
    ImageInflater inflater;
    uint32_t import_depth;
    Timers timers;
    LinkCounts link_counts;
    uint32_t modules_compiled, modules_from_cache, links, links_from_cache, downstream_loaded;
} Run;

// --- steps.c

// Runs a step with a pool of its own, and frees that however the step ends. False if it failed.
bool driver_run_step(Run *run, void (*step)(Run *run, Symbols *symbols, void *context),
                     void *context);

// --- files.c

// Reads and decodes a source file, once. Reports why it cannot.
bool driver_read_source(Run *run, const char *path, SourceFile *file);
// Searches beside `from` (unless it is null), then along the search paths. Null if there is none.
const char *driver_find_file(Run *run, const char *name, const char *from);
// The same for a module's name. With `allows_binary`, a .slang-module file is preferred.
const char *driver_find_module(Run *run, const char *name, const char *from, bool allows_binary);

// --- modules.c: these return null after reporting errors

// Compiles source files as one module, or loads one .slang-module file.
const Module *driver_load_module(Run *run, const char *const *paths, uint32_t count);
FrontendHost driver_host(Run *run);

// --- reports.c

void driver_add_time_report(const Run *run, Text *text);
Bytes driver_stats_json(const Run *run);
