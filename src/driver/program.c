// Loads the modules that the command line names.
#include "driver/spirv/spirv.h"

static void add_loaded(Run *run, ModuleList *list, const LoadedModule *module)
{
    if (module)
        VEC_PUSH(&run->workspace->arena, list, module);
}

// It is used all the same, since it was asked for by name.
static void warn_if_stale(Run *run, const LoadedModule *module)
{
    const char *path = module->module.path;
    const File *source = driver_file(
        run, path_join(run->arena, path_directory(run->arena, path),
                       string_format(run->arena, "%s.slang", module->module.image.name)));
    if (source->status.kind == FILE_PLAIN && driver_is_stale(run, driver_file(run, path), source))
        driver_warn(run->diagnostics, E_BAD_MODULE_FILE,
                    "'%s', or a macro that it reads, has changed since '%s' was made from it",
                    source->path, path);
}

// As in slangc, all source files together are one module.
static void load_all(Run *run)
{
    const Options *options = &run->options;
    Workspace *workspace = run->workspace;
    Strings sources = {0};
    VEC_FOR_EACH (input, &options->inputs) {
        if (target_of_path(*input) != TARGET_MODULE && target_of_path(*input) != TARGET_PACK)
            VEC_PUSH(run->arena, &sources, *input);
    }
    if (sources.count)
        add_loaded(run, &workspace->inputs,
                   driver_load(run, sources.items, sources.count, options->module_name));
    VEC_FOR_EACH (input, &options->inputs) {
        const LoadedModule *module =
            target_of_path(*input) == TARGET_MODULE ? driver_load(run, input, 1, NULL) : NULL;
        add_loaded(run, &workspace->inputs, module);
        if (module)
            warn_if_stale(run, module);
    }
    VEC_FOR_EACH (name, &options->added_modules) {
        // Dots part folders, as in an `import`.
        char *path = (char *)string_copy(run->arena, *name);
        for (char *at = path; *at && !string_ends_with(*name, ".slang"); at++)
            *at = (char)(*at == '.' ? '/' : *at);
        bool is_missing;
        add_loaded(run, &workspace->added,
                   driver_import(run, path, options->inputs.count ? options->inputs.items[0] : "",
                                 &is_missing));
        if (is_missing)
            diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot find the module '%s'",
                              *name);
    }
}

bool driver_load_inputs(Run *run)
{
    uint64_t start = os_nanoseconds();
    if (!driver_enter(run))
        return false;
    Workspace *workspace = run->workspace;
    if (workspace->is_reusable) {
        text_append(&run->diagnostics->output, workspace->warnings.data, workspace->warnings.size);
    } else {
        uint32_t quiet_until = run->diagnostics->output.count;
        load_all(run);
        workspace->warnings =
            bytes_copy(&workspace->arena, driver_diagnostics_since(run, quiet_until));
        workspace->is_reusable = !run->diagnostics->error_count;
    }
    if (workspace->is_reusable)
        driver_offer_embedded_code(run);
    timers_add(&run->counts.timers, TIMER_FRONT_END, start);
    return workspace->is_reusable;
}

const char *driver_find_file_option(const Options *options)
{
    const struct {
        bool is_given;
        const char *name;
    } rows[] = {
        {options->outputs.count, "-o"},
        {options->reflection_path, "-reflection-json"},
        {options->depfile_path, "-depfile"},
        {options->stats_path, "-stats-json"},
        {options->only_preprocesses, "-E"},
        {options->targets.count > 1, "a second -target"},
        {options->files.embed_style, "-source-embed-style"},
        {options->files.separates_debug_info || options->files.debug_path, "-separate-debug-info"},
        {options->cache_directory, "-cache-dir"},
        {options->has_no_cache, "-no-cache"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].is_given)
            return rows[i].name;
    }
    return NULL;
}

bool driver_load_request(Run *run, Target *target)
{
    Options *options = &run->options;
    const char *refused = driver_find_file_option(options);
    if (refused)
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "%s cannot be used here: a permutation has one target, and cannot ask "
                          "for files or name a store",
                          refused);
    options_settle(options, run->diagnostics);
    *target = options->targets.count ? options->targets.items[0] : TARGET_SPIRV;
    return !run->diagnostics->error_count && driver_load_inputs(run);
}
