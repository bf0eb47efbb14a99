// Reads and writes .slang-module files. The trailer of such a file has embedded SPIR-V, usually
// none; the set of names that its source could take for macros; a hash of each -D among them; and
// its sources: for each, the kind of query and the name that it asked for, the index of the source
// that asked, and a hash, which is 0 if there was no such file.
#include "driver/driver.h"

#include "serialize/trace.h"

#include <string.h>

static const char *open_file(Run *run, const File *file, const Image **image)
{
    return session_open_image(run, hash_combine((uintptr_t)file, 0), file->contents, false, image);
}

static void check_imports(Run *run, Symbols *symbols, void *context)
{
    const Module *module = context;
    const Module *changed = trace_find_incompatible(&symbols->loader, module);
    (void)run;
    if (changed == module)
        ir_fatal(symbols->pool, (Location){0}, E_BAD_MODULE_FILE,
                 "the module '%s' is damaged; rebuild it from source", module->path);
    if (changed)
        ir_fatal(
            symbols->pool, (Location){0}, E_BAD_MODULE_FILE,
            "the module '%s' uses declarations of '%s' that have changed; rebuild it from source",
            module->path, changed->path);
}

const LoadedModule *driver_check_imports(Run *run, LoadedModule *module)
{
    module->has_failed =
        module->module.image.imports.count && !driver_run_step(run, check_imports, &module->module);
    return module->has_failed ? NULL : module;
}

static bool load_imports(Run *run, const File *file, const Image *image, ModuleList *imports)
{
    VEC_FOR_EACH (import, &image->imports) {
        if (import->importer)
            continue;
        const LoadedModule *module = driver_import(run, import->name, file->path, &(bool){false});
        if (!module || module->is_loading) {
            diagnostics_error(run->diagnostics, module ? E_CYCLIC_IMPORT : E_CANNOT_OPEN_FILE,
                              module ? "the module '%s' imports itself, through '%s'"
                                     : "cannot load the module '%s', which '%s' needs",
                              import->name, file->path);
            return false;
        }
        VEC_PUSH(run->arena, imports, module);
    }
    return true;
}

const LoadedModule *driver_load_module_file(Run *run, const File *file, LoadedModule *module)
{
    const Image *image = NULL;
    module->module.file_name = file->path;
    ModuleList imports = {0};
    const char *fault = driver_read(run, file) ? open_file(run, file, &image) : NULL;
    if (fault)
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE, "cannot use the module '%s': %s",
                          file->path, fault);
    if (image && !load_imports(run, file, image, &imports))
        image = NULL;
    return driver_end_module(run, module, image, imports) ? driver_check_imports(run, module)
                                                          : NULL;
}

// A macro that is not given counts as it was, so that only the maker of a module needs its macros.
static bool has_other_macros(Run *run, ImageCursor *trailer)
{
    Bytes names = image_get_bytes(trailer);
    ImageCursor definitions = image_cursor(image_get_bytes(trailer));
    Map given = {0};
    while (definitions.at < definitions.end && !definitions.has_failed)
        map_put(run->arena, &given, image_get_number(&definitions) | 1, 1);
    for (uint32_t i = 0; i < run->options.frontend.macros.count; i++) {
        const MacroHash *macro = &run->workspace->macros[i];
        if (driver_has_name(names, macro->name) && !map_get(&given, macro->definition.low | 1))
            return true;
    }
    return false;
}

bool driver_is_stale(Run *run, const File *binary, const File *source)
{
    const Image *image;
    if (!driver_read(run, binary) || open_file(run, binary, &image))
        return true;
    Strings paths = {0};
    const char *root = source->path;
    ImageCursor cursor = image_cursor(image->trailer);
    image_get_bytes(&cursor);
    if (has_other_macros(run, &cursor))
        return true;
    while (cursor.at < cursor.end && !cursor.has_failed) {
        uint32_t kind = (uint32_t)image_get_number(&cursor);
        const char *name = image_get_string(&cursor);
        uint64_t from = image_get_number(&cursor);
        Hash128 hash = image_get_hash(&cursor);
        const File *file = paths.count
                               ? driver_find_include(run, kind, name,
                                                     from < paths.count ? paths.items[from] : root)
                               : source;
        // A source that was not shipped cannot be newer.
        if (file && (!driver_read(run, file) || !hash_equals(file->hash, hash)))
            return true;
        VEC_PUSH(run->arena, &paths, file ? file->path : root);
    }
    return cursor.has_failed;
}

static Bytes make_trailer(Run *run, const Compiled *compiled, Bytes embedded)
{
    Text list = {.arena = run->arena};
    image_put_bytes(&list, embedded);
    Text definitions = {.arena = run->arena};
    for (uint32_t i = 0; i < run->options.frontend.macros.count; i++) {
        const MacroHash *macro = &run->workspace->macros[i];
        if (driver_has_name(compiled->macro_names, macro->name))
            image_put_number(&definitions, macro->definition.low);
    }
    image_put_bytes(&list, compiled->macro_names);
    image_put_bytes(&list, text_bytes(&definitions));
    Map indices = {0};
    uint32_t count = 0;
    VEC_FOR_EACH (query, &compiled->queries) {
        if (query->kind == QUERY_IMPORT)
            continue;
        image_put_number(&list, query->kind);
        image_put_string(&list, query->name);
        image_put_number(&list, map_get(&indices, hash_of_string(query->from)));
        image_put_hash(&list, query->file ? query->file->hash : (Hash128){0});
        if (query->file)
            map_put(run->arena, &indices, hash_of_string(query->file->path), count);
        count++;
    }
    return text_bytes(&list);
}

Bytes driver_module_file(Run *run, const LoadedModule *module, Bytes embedded)
{
    const Image *image = &module->module.image;
    Bytes file = image_compress(run->arena, image,
                                module->compiled ? make_trailer(run, module->compiled, embedded)
                                                 : image->trailer,
                                &run->inflater);
    if (!file.size)
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE,
                          "the module '%s' is damaged; rebuild it from source",
                          module->module.path);
    return file;
}
