// The build's own tool: compiles stdlib into the image that the compiler embeds.
//
//     shc-bootstrap IMAGE FILE...
#include "driver/driver.h"

#include "prelink/prelink.h"

#include <stdio.h>

static void compile_library(Run *run, Symbols *symbols, void *context)
{
    const char *const *paths = context;
    VEC(SourceFile) files = {0};
    for (const char *const *path = paths + 1; *path; path++) {
        SourceFile file;
        if (!driver_read_source(run, *path, &file))
            ir_abandon(symbols->pool);
        // The image must not depend on where the sources are.
        file.path = path_file_name(file.path);
        diagnostics_add_source(run->diagnostics, file.path, file.text);
        VEC_PUSH(run->arena, &files, file);
    }
    FrontendJob job = {files.items, files.count, &run->options.frontend, driver_host(run)};
    frontend_compile(symbols, &job, &(ModuleSummary){.name = "core", .path = ""});
    prelink_check(symbols, (PrelinkOptions){.validates_ir = true});
    const char *fault =
        os_write_file(run->arena, paths[0], serialize_builtins(&symbols->loader.keys, run->arena));
    if (fault)
        ir_fatal(symbols->pool, (Location){0}, E_CANNOT_WRITE_FILE, "cannot write '%s': %s",
                 paths[0], fault);
}

int main(int argument_count, char **arguments)
{
    static Escape escape;
    static Arena arena = {.escape = &escape};
    static Diagnostics diagnostics = {.output.arena = &arena, .all_warnings_are_errors = true};
    static Run run = {.arena = &arena, .diagnostics = &diagnostics};
    if (argument_count < 3 || setjmp(escape.target))
        return 1;
    VEC_PUSH(&arena, &run.options.search_paths, path_directory(&arena, arguments[2]));
    bool succeeded = driver_run_step(&run, compile_library, arguments + 1);
    fputs(text_string(&diagnostics.output), stderr);
    arena_free(&arena);
    return !succeeded;
}
