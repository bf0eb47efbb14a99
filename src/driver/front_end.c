// Runs the front end and prelink on one module.
#include "driver/front_end.h"

#include "prelink/prelink.h"
#include "serialize/trace.h"

#include <string.h>

static SourceFile source_of(const File *file)
{
    return (SourceFile){file->path, file->identity, file->contents};
}

static void record(Host *host, Query query)
{
    Arena *arena = &host->run->workspace->arena;
    query.name = string_copy(arena, query.name);
    query.from = string_copy(arena, query.from);
    VEC_PUSH(arena, &host->compiled->queries, query);
}

static bool open_include(void *context, const char *name, IncludeKind kind, const char *from,
                         SourceFile *source)
{
    Host *host = context;
    const File *file = driver_find_include(host->run, kind, name, from);
    record(host, (Query){kind, name, from ? from : "", file});
    if (!file || target_of_path(file->path) || !driver_read(host->run, file))
        return false;
    *source = source_of(file);
    return true;
}

static void collect_warnings(Host *host)
{
    Bytes warnings = driver_diagnostics_since(host->run, host->quiet_until);
    text_append(&host->output, warnings.data, warnings.size);
}

static const Module *import(void *context, const char *name, const char *from, Pool *pool,
                            Location location)
{
    Host *host = context;
    collect_warnings(host);
    bool is_missing;
    const LoadedModule *module = driver_import(host->run, name, from, &is_missing);
    host->quiet_until = host->run->diagnostics->output.count;
    if (is_missing)
        ir_fatal(pool, location, strcmp(name, "glsl") ? E_CANNOT_OPEN_FILE : E_UNSUPPORTED,
                 "cannot find the module '%s'", name);
    if (module && module->is_loading)
        ir_fatal(pool, location, E_CYCLIC_IMPORT, "the module '%s' imports itself", name);
    record(host, (Query){QUERY_IMPORT, name, from, NULL, module});
    return module ? &module->module : NULL;
}

FrontendJob driver_frontend_job(Host *host)
{
    Run *run = host->run;
    VEC(SourceFile) files = {0};
    VEC_FOR_EACH (input, &host->compiled->queries)
        VEC_PUSH(run->arena, &files, source_of(input->file));
    host->output.arena = run->arena;
    host->quiet_until = run->diagnostics->output.count;
    return (FrontendJob){
        files.items, files.count, &run->options.frontend, {host, open_include, import}};
}

static Bytes name_set(Run *run, Pool *pool, const Map *names)
{
    WordVec hashes = {0};
    VEC_RESERVE(&pool->arena, &hashes, names->count);
    for (uint32_t i = 0; i < names->capacity; i++) {
        if (names->slots[i].key_low)
            VEC_PUSH(&pool->arena, &hashes, ir_string_hash(pool, names->slots[i].key_low));
    }
    return driver_name_set(&run->workspace->arena, hashes);
}

static void compile(Run *run, Symbols *symbols, void *context)
{
    Host *host = context;
    Compiled *compiled = host->compiled;
    Map looked_up = {0};
    FrontendJob job = driver_frontend_job(host);
    job.looked_up = &looked_up;
    ModuleSummary summary = {.name = host->name, .path = job.files[0].path};
    run->counts.resolutions_from_cache += frontend_compile(symbols, &job, &summary);
    compiled->image = prelink_module(symbols, &summary,
                                     (PrelinkOptions){run->options.link.validates_ir}, run->arena);
    compiled->trace = trace_write(&symbols->loader, run->arena);
    compiled->macro_names = name_set(run, symbols->pool, &looked_up);
    collect_warnings(host);
    compiled->warnings = bytes_copy(&run->workspace->arena, text_bytes(&host->output));
    run->counts.modules_compiled++;
}

bool driver_compile(Run *run, const char *name, Compiled *compiled)
{
    return driver_run_step(run, compile, &(Host){run, compiled, name});
}

static void preprocess_inputs(Run *run, Symbols *symbols, void *context)
{
    Host *host = context;
    FrontendJob job = driver_frontend_job(host);
    (void)run;
    frontend_preprocess(symbols, &job, &host->output);
}

bool driver_preprocess(Run *run, Compiled *compiled, Text *output)
{
    Host host = {run, compiled};
    bool succeeded = driver_run_step(run, preprocess_inputs, &host);
    *output = host.output;
    return succeeded && !run->diagnostics->error_count;
}
