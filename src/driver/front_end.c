// Runs the front end and prelink on one module.
#include "driver/front_end.h"

#include "base/blocks.h"
#include "ir/body.h"
#include "prelink/prelink.h"
#include "serialize/trace.h"

#include <string.h>

enum { MEMORY_PER_SOURCE_BYTE = 100 };

// Recording costs half as much again as lexing. So a file is recorded when it is read a second
// time, or at once if a batch is likely to do that.
static Bytes tokens_of(Run *run, Pool *pool, File *file, bool is_header)
{
    Session *session = run->session;
    session_lock(run);
    bool will_recur =
        file->was_lexed || (session->is_batch && (is_header || session->has_variants));
    file->was_lexed = true;
    Bytes tokens = file->tokens;
    session_unlock(run);
    if (tokens.size || !will_recur || !pool) {
        run->counts.files_lexed += !tokens.size;
        return tokens;
    }
    uint64_t claim = hash_combine((uintptr_t)file, 0);
    session_claim(run, claim);
    if (!file->tokens.size) {
        tokens = frontend_record_tokens(pool, file->contents);
        run->counts.files_lexed++;
        session_lock(run);
        file->tokens = bytes_copy(&session->current.arena, tokens);
        session_unlock(run);
    }
    tokens = file->tokens;
    session_release(run, claim);
    return tokens;
}

static SourceFile source_of(Host *host, const File *file, bool is_header)
{
    // Including a header again is no reason to record it, since most are then skipped whole.
    Arena *arena = host->run->arena;
    if (!map_get(&host->source_numbers, (uintptr_t)file)) {
        VEC_PUSH(arena, &host->sources,
                 {file->path, file->identity, file->contents,
                  tokens_of(host->run, host->pool, (File *)file, is_header)});
        map_put(arena, &host->source_numbers, (uintptr_t)file, host->sources.count);
    }
    return host->sources.items[map_get(&host->source_numbers, (uintptr_t)file) - 1];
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
    if (!file || driver_is_binary(file->path) || !driver_read(host->run, file))
        return false;
    *source = source_of(host, file, kind != INCLUDE_MODULE_PART);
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
    if (host->run->session->idle_run_count && host->tokens) {
        session_offer_imports(host->run,
                              frontend_list_imports(pool, host->tokens, host->run->arena),
                              string_copy(host->run->arena, from));
        host->tokens = NULL;
    }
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
        VEC_PUSH(run->arena, &files, source_of(host, input->file, false));
    host->output.arena = run->arena;
    host->quiet_until = run->diagnostics->output.count;
    return (FrontendJob){
        files.items, files.count, &run->options.frontend, {host, open_include, import}};
}

// Each diagnostic starts a line with its place.
static bool warns_of_other_files(const Host *host)
{
    for (const char *line = text_string(&host->output); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        bool is_foreign = memmem(line, length, ": warning[", strlen(": warning[")) ||
                          memmem(line, length, ": note: ", strlen(": note: "));
        for (uint32_t i = 0; is_foreign && i < host->sources.count; i++) {
            const char *path = host->sources.items[i].path;
            is_foreign = !string_starts_with(line, path) || line[strlen(path)] != ':';
        }
        if (is_foreign)
            return true;
        line += length;
    }
    return false;
}

// Code of an import is copied for a default argument, for one.
static bool has_code_of_other_files(const Host *host)
{
    Pool *pool = host->pool;
    Map own = {0};
    VEC_FOR_EACH (source, &host->sources)
        map_put(&pool->arena, &own, ir_c_string(pool, source->path), 1);
    VEC_FOR_EACH (id, &pool->decls) {
        const Decl *decl = ir_decl(pool, *id);
        IrBody body =
            ir_kind(pool, decl->body) == NODE_BODY ? ir_body(pool, decl->body) : (IrBody){0};
        for (uint32_t i = 0; i <= body.count; i++) {
            Id file =
                body.locations && i < body.count ? body.locations[i].file : decl->location.file;
            if (!ir_is_builtin(pool, file) && !map_get(&own, file))
                return true;
        }
    }
    return false;
}

static void compile(Run *run, Symbols *symbols, void *context)
{
    Host *host = context;
    Compiled *compiled = host->compiled;
    WordVec looked_up = {0};
    blocks_expect(compiled->queries.items[0].file->contents.size * MEMORY_PER_SOURCE_BYTE);
    host->pool = symbols->pool;
    FrontendJob job = driver_frontend_job(host);
    job.looked_up = &looked_up;
    job.last_tokens = run->session->has_many_threads ? &host->tokens : NULL;
    ModuleSummary summary = {.name = host->name, .path = compiled->queries.items[0].file->path};
    run->counts.resolutions_from_cache += frontend_compile(symbols, &job, &summary);
    compiled->image = prelink_module(symbols, &summary,
                                     (PrelinkOptions){run->options.link.validates_ir}, run->arena);
    compiled->trace = trace_write(&symbols->loader, run->arena);
    compiled->macro_names = driver_name_set(&run->workspace->arena, looked_up);
    collect_warnings(host);
    compiled->warnings = bytes_copy(&run->workspace->arena, text_bytes(&host->output));
    compiled->points_into_imports = warns_of_other_files(host) || (run->options.spirv.debug_level &&
                                                                   has_code_of_other_files(host));
    run->counts.modules_compiled++;
}

bool driver_compile(Run *run, const char *name, Compiled *compiled)
{
    return driver_run_step(run, compile, &(Host){run, compiled, name});
}

static void preprocess_inputs(Run *run, Symbols *symbols, void *context)
{
    Host *host = context;
    host->pool = symbols->pool;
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
