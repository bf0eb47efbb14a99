// Loads modules, from source or from files, with all that they import.
#include "driver/driver.h"

#include "prelink/prelink.h"

#include <string.h>

typedef struct Compilation {
    FrontendJob job;
    Bytes image;
} Compilation;

static bool open_include(void *context, const char *name, IncludeKind kind, const char *from,
                         SourceFile *file)
{
    Run *run = context;
    const char *path = kind == INCLUDE_MODULE_PART
                           ? driver_find_module(run, name, from, false)
                           : driver_find_file(run, name, kind == INCLUDE_QUOTED ? from : NULL);
    return path && driver_read_source(run, path, file);
}

static const LoadedModule *find_loaded(const Run *run, const char *identity)
{
    VEC_FOR_EACH (loaded, &run->modules) {
        if (strcmp(loaded->identity, identity) == 0)
            return loaded;
    }
    return NULL;
}

// A module file among the inputs is imported by its name, wherever it is.
static const char *find_imported_file(Run *run, const char *name, const char *from)
{
    VEC_FOR_EACH (input, &run->options.inputs) {
        if (strcmp(path_file_name(*input), string_format(run->arena, "%s.slang-module", name)) == 0)
            return *input;
    }
    return driver_find_module(run, name, from, true);
}

static const Module *import(void *context, const char *name, const char *from, Pool *pool,
                            Location location)
{
    Run *run = context;
    const char *path = find_imported_file(run, name, from);
    if (!path)
        ir_fatal(pool, location, strcmp(name, "glsl") ? E_CANNOT_OPEN_FILE : E_UNSUPPORTED,
                 "cannot find the module '%s'", name);
    const LoadedModule *loaded = find_loaded(run, os_canonical_path(run->arena, path));
    if (loaded && loaded->is_compiling)
        ir_fatal(pool, location, E_CYCLIC_IMPORT, "the module '%s' imports itself", name);
    return loaded ? loaded->module : driver_load_module(run, &path, 1);
}

FrontendHost driver_host(Run *run)
{
    return (FrontendHost){run, open_include, import};
}

static void compile(Run *run, Symbols *symbols, void *context)
{
    Compilation *compilation = context;
    const char *path = compilation->job.files[0].path;
    const char *name = path_file_name(path);
    ModuleSummary summary = {.name = arena_string(run->arena, name, strcspn(name, ".")),
                             .path = path};
    frontend_compile(symbols, &compilation->job, &summary);
    compilation->image = prelink_module(
        symbols, &summary, (PrelinkOptions){run->options.link.validates_ir}, run->arena);
    run->modules_compiled++;
}

static bool compile_sources(Run *run, const char *const *paths, uint32_t count, Bytes *image)
{
    SourceFile *files = ARENA_ARRAY(run->arena, SourceFile, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!driver_read_source(run, paths[i], &files[i]))
            return false;
    }
    Compilation compilation = {{files, count, &run->options.frontend, driver_host(run)}, {0}};
    bool succeeded = driver_run_step(run, compile, &compilation);
    *image = compilation.image;
    return succeeded;
}

static const Module *find_import(Run *run, const Module *module, const ImageImport *import)
{
    if (import->importer)
        return module_import_named(module->imports[import->importer - 1], import->name);
    const char *path = find_imported_file(run, import->name, module->path);
    return path ? driver_load_module(run, &path, 1) : NULL;
}

static const Module *open_module(Run *run, const char *path, Bytes image)
{
    Module *module = ARENA_NEW(run->arena, Module);
    module->path = path;
    const char *fault = image_open(&module->image, run->arena, image, &run->inflater);
    if (fault) {
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE, "cannot use the module '%s': %s",
                          path, fault);
        return NULL;
    }
    module->imports = ARENA_ARRAY(run->arena, const Module *, module->image.imports.count);
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        const ImageImport *import = &module->image.imports.items[i];
        module->imports[i] = find_import(run, module, import);
        if (!module->imports[i]) {
            diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE,
                              "cannot load the module '%s', which '%s' needs", import->name, path);
            return NULL;
        }
    }
    return module;
}

static const Module *load(Run *run, const char *const *paths, uint32_t count)
{
    Bytes image;
    if (!string_ends_with(paths[0], ".slang-module"))
        return compile_sources(run, paths, count, &image) ? open_module(run, paths[0], image)
                                                          : NULL;
    const char *fault = os_read_file(run->arena, paths[0], &image);
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot read '%s': %s", paths[0],
                          fault);
    return fault ? NULL : open_module(run, paths[0], image);
}

const Module *driver_load_module(Run *run, const char *const *paths, uint32_t count)
{
    const char *identity = os_canonical_path(run->arena, paths[0]);
    const LoadedModule *loaded = find_loaded(run, identity);
    if (loaded)
        return loaded->module;
    uint32_t index = run->modules.count;
    VEC_PUSH(run->arena, &run->modules, {identity, NULL, true});
    run->import_depth++;
    const Module *module = load(run, paths, count);
    run->import_depth--;
    run->modules.items[index] = (LoadedModule){identity, module, false};
    return module;
}
