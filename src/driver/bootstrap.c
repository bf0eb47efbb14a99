// The build's own tool: compiles stdlib into the image that the compiler embeds.
//
//     shc-bootstrap IMAGE FILE...
#include "driver/front_end.h"

#include "prelink/prelink.h"

#include <stdio.h>

static void compile_library(Run *run, Symbols *symbols, void *context)
{
    const char *const *paths = context;
    Compiled compiled = {0};
    for (const char *const *path = paths + 1; *path; path++) {
        const File *file = driver_file(run, *path);
        if (!driver_read(run, file))
            ir_abandon(symbols->pool);
        // The image must not depend on where the sources are.
        File *renamed = arena_copy(run->arena, file, sizeof *file);
        renamed->path = path_file_name(file->path);
        diagnostics_add_source(run->diagnostics, renamed->path, file->contents);
        VEC_PUSH(run->arena, &compiled.queries, {.kind = QUERY_INPUT, .file = renamed});
    }
    Host host = {run, &compiled};
    FrontendJob job = driver_frontend_job(&host);
    frontend_compile(symbols, &job, &(ModuleSummary){.name = "core", .path = ""});
    prelink_check(symbols, (PrelinkOptions){.validates_ir = true});
    symbols_store_facets(symbols);
    const char *fault =
        os_write_file(run->arena, paths[0], serialize_builtins(&symbols->loader.keys, run->arena));
    if (fault)
        ir_fatal(symbols->pool, (Location){0}, E_CANNOT_WRITE_FILE, "cannot write '%s': %s",
                 paths[0], fault);
}

static bool bootstrap(Run *run, void *context)
{
    const char *const *paths = context;
    run->diagnostics->all_warnings_are_errors = true;
    VEC_PUSH(run->arena, &run->options.search_paths, path_directory(run->arena, paths[1]));
    return driver_enter(run) && driver_run_step(run, compile_library, context);
}

int main(int argument_count, char **arguments)
{
    static Run run;
    Session *session = argument_count > 2 ? session_open(NULL, (StoreOptions){0}) : NULL;
    if (!session)
        return 1;
    driver_start(&run, session);
    bool succeeded = driver_perform(&run, bootstrap, arguments + 1);
    fputs(driver_diagnostics(&run), stderr);
    arena_free(run.arena);
    session_close(session);
    return !succeeded;
}
