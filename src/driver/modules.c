// Resolves imports, and keeps the modules of a workspace.
#include "driver/driver.h"

#include <string.h>

enum { MAX_IMPORT_DEPTH = 256 };

static void hash_strings(Hash128 *hash, Strings strings)
{
    hash_add_number(hash, strings.count);
    VEC_FOR_EACH (string, &strings)
        hash_add_string(hash, *string);
}

bool driver_enter(Run *run)
{
    const Options *options = &run->options;
    Hash128 key = options->module_key;
    hash_strings(&key, options->inputs);
    hash_strings(&key, options->search_paths);
    hash_strings(&key, options->added_modules);
    hash_add_string(&key, options->module_name ? options->module_name : "");
    Hash128 setting = {0};
    Hash128 names = {1};
    MacroHash *macros = ARENA_ARRAY(run->arena, MacroHash, options->frontend.macros.count);
    for (uint32_t i = 0; i < options->frontend.macros.count; i++) {
        const MacroDefinition *macro = &options->frontend.macros.items[i];
        macros[i].name = driver_macro_hash(macro->name);
        hash_add_string(&macros[i].definition, macro->name);
        hash_add_string(&macros[i].definition, macro->value);
        hash_add_hash(&setting, macros[i].definition);
        hash_add_number(&names, macros[i].name);
    }
    session_enter(run, key, setting);
    Workspace *workspace = run->workspace;
    workspace->macros = macros;
    workspace->macro_names = names;
    driver_show_sources(run);
    if (workspace->is_reusable)
        return true;
    VEC_FOR_EACH (pack, &run->session->packs)
        VEC_PUSH(&workspace->arena, &workspace->packs, {(*pack)->name, &(*pack)->pack});
    VEC_FOR_EACH (input, &options->inputs) {
        const File *file = target_of_path(*input) == TARGET_PACK ? driver_file(run, *input) : NULL;
        if (file && !driver_read(run, file))
            return false;
        if (file)
            VEC_PUSH(&workspace->arena, &workspace->packs, {file->path, file->pack});
    }
    return true;
}

LoadedModule *driver_loaded(const Run *run, uint64_t identity)
{
    uint32_t number = map_get(&run->workspace->module_numbers, identity);
    return number ? run->workspace->modules.items[number - 1] : NULL;
}

bool driver_begin_module(Run *run, uint64_t identity, const char *path, LoadedModule **module)
{
    if (run->import_depth >= MAX_IMPORT_DEPTH) {
        diagnostics_error(run->diagnostics, E_LIMIT, "imports are nested more than %d deep at '%s'",
                          MAX_IMPORT_DEPTH, path);
        return false;
    }
    Workspace *workspace = run->workspace;
    *module = workspace->spare ? workspace->spare : arena_take(&workspace->arena, sizeof **module);
    workspace->spare = NULL;
    **module = (LoadedModule){.module.path = path, .is_loading = true};
    VEC_PUSH(&workspace->arena, &workspace->modules, *module);
    map_put(&workspace->arena, &workspace->module_numbers, identity, workspace->modules.count);
    run->import_depth++;
    return true;
}

static bool connect_imports(Run *run, Module *module, ModuleList direct)
{
    module->imports =
        ARENA_ARRAY(&run->workspace->arena, const Module *, module->image.imports.count);
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        const ImageImport *import = &module->image.imports.items[i];
        if (import->importer)
            module->imports[i] =
                module_import_named(module->imports[import->importer - 1], import->name);
        else if (i < direct.count)
            module->imports[i] = &direct.items[i]->module;
        if (!module->imports[i]) {
            diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE,
                              "the module '%s' needs '%s', which its imports no longer import; "
                              "rebuild it from source",
                              module->path, import->name);
            return false;
        }
    }
    return true;
}

static void note_macros_read(const Run *run, LoadedModule *loaded)
{
    if (hash_equals(loaded->macro_names, run->workspace->macro_names))
        return;
    loaded->macro_names = run->workspace->macro_names;
    const Module *module = &loaded->module;
    uint32_t count = run->options.frontend.macros.count;
    loaded->reads_macros = count ? ARENA_ARRAY(&run->workspace->arena, bool, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        bool is_read = loaded->compiled && driver_has_name(loaded->compiled->macro_names,
                                                           run->workspace->macros[i].name);
        for (uint32_t j = 0; j < module->image.imports.count && !is_read; j++)
            is_read = ((const LoadedModule *)module->imports[j])->reads_macros[i];
        loaded->reads_macros[i] = is_read;
    }
}

static void compute_hashes(const Run *run, LoadedModule *loaded, ModuleList imports)
{
    const Image *image = &loaded->module.image;
    const Compiled *compiled = loaded->compiled;
    hash_add_string(&loaded->graph, loaded->module.path);
    hash_add_string(&loaded->graph, image->name);
    loaded->exact = (Hash128){image->header.content_hash[0], image->header.content_hash[1]};
    loaded->variant = compiled ? driver_hash_macros(run, compiled->macro_names) : loaded->exact;
    for (uint32_t i = 0; compiled && i < compiled->queries.count; i++) {
        if (compiled->queries.items[i].file)
            hash_add_hash(&loaded->exact, compiled->queries.items[i].file->hash);
    }
    loaded->own_sources = loaded->exact;
    for (uint32_t i = 0; i < imports.count && i < image->imports.count; i++) {
        const LoadedModule *import = imports.items[i];
        hash_add_hash(&loaded->graph,
                      (Hash128){import->graph.low + image->imports.items[i].is_exported,
                                import->graph.high + hash_of_string(image->imports.items[i].name)});
        hash_add_hash(&loaded->variant, import->variant);
        hash_add_hash(&loaded->exact, import->exact);
        loaded->needs_other_packs |= import->needs_other_packs;
    }
}

const LoadedModule *driver_end_module(Run *run, LoadedModule *module, const Image *image,
                                      ModuleList imports)
{
    run->import_depth--;
    module->is_loading = false;
    if (image)
        module->module.image = *image;
    module->has_failed = !image || !connect_imports(run, &module->module, imports);
    if (module->has_failed)
        return NULL;
    compute_hashes(run, module, imports);
    note_macros_read(run, module);
    return module;
}

static const LoadedModule *load_source(Run *run, const char *const *paths, uint32_t count,
                                       const char *name, LoadedModule *module)
{
    Arena *arena = &run->workspace->arena;
    Compiled *compiled = ARENA_NEW(arena, Compiled);
    module->compiled = compiled;
    module->module.file_name = run->options.link.validates_ir ? module->module.path : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const File *file = driver_file(run, paths[i]);
        if (!driver_read(run, file))
            return driver_end_module(run, module, NULL, (ModuleList){0});
        VEC_PUSH(arena, &compiled->queries, {QUERY_INPUT, path_file_name(file->path), "", file});
    }
    const char *file_name = path_file_name(paths[0]);
    name = name ? name : arena_string(run->arena, file_name, strcspn(file_name, "."));
    const Image *image = driver_obtain_image(run, name, compiled);
    if (!driver_end_module(run, module, image, driver_imports_of(run, compiled)))
        return NULL;
    driver_retain(run, compiled->queries.items[0].file, module);
    return module;
}

// The retained module takes the place of the one that was begun.
static const LoadedModule *revive(Run *run, uint64_t identity, LoadedModule *retained)
{
    Workspace *workspace = run->workspace;
    LoadedModule **place =
        &workspace->modules.items[map_get(&workspace->module_numbers, identity) - 1];
    workspace->spare = *place;
    *place = retained;
    run->import_depth--;
    note_macros_read(run, retained);
    Bytes warnings = retained->compiled->warnings;
    if (warnings.size)
        text_append(&run->diagnostics->output, warnings.data, warnings.size);
    return retained;
}

static const LoadedModule *load_file(Run *run, const File *file, const char *const *paths,
                                     uint32_t count, const char *name)
{
    uint64_t identity = hash_of_string(file->identity);
    LoadedModule *module = driver_loaded(run, identity);
    if (module)
        return module->has_failed ? NULL : module;
    if (!driver_begin_module(run, identity, file->path, &module))
        return NULL;
    LoadedModule *retained = driver_find_retained(run, file);
    if (retained)
        return revive(run, identity, retained);
    return target_of_path(file->path) == TARGET_MODULE
               ? driver_load_module_file(run, file, module)
               : load_source(run, paths, count, name, module);
}

const LoadedModule *driver_load(Run *run, const char *const *paths, uint32_t count,
                                const char *name)
{
    return load_file(run, driver_file(run, paths[0]), paths, count, name);
}

// A module file among the inputs is imported by its name, wherever it is.
static const File *find_among_inputs(Run *run, const char *name)
{
    name = path_file_name(name);
    size_t length = strlen(name) - (string_ends_with(name, ".slang") ? strlen(".slang") : 0);
    VEC_FOR_EACH (input, &run->options.inputs) {
        const char *other = path_file_name(*input);
        size_t same = 0;
        while (same < length &&
               (other[same] == name[same] || (other[same] == '-' && name[same] == '_')))
            same++;
        if (same == length && strcmp(other + same, ".slang-module") == 0)
            return driver_file(run, *input);
    }
    return NULL;
}

// As in slangc a module file comes before source, but only if it was made from that source.
static const File *find_on_disk(Run *run, const char *name, const char *from, uint64_t request)
{
    const File *binary = driver_find_module_file(run, name, from, ".slang-module");
    const File *source = driver_find_module_file(run, name, from, ".slang");
    Workspace *workspace = run->workspace;
    if (!binary && source && !workspace->packs.count) {
        VEC_PUSH(&workspace->arena, &workspace->found_files, source);
        map_put(&workspace->arena, &workspace->found_numbers, request,
                workspace->found_files.count);
    }
    if (!binary || !source || run->session->prefers_sources)
        return source ? source : binary;
    if (!driver_is_stale(run, binary, source))
        return binary;
    if (!driver_loaded(run, hash_of_string(source->identity)))
        driver_warn(run->diagnostics, E_BAD_MODULE_FILE,
                    "'%s' was not made by shc from '%s' as it is now, with these macros, so the "
                    "source is used",
                    binary->path, source->path);
    return source;
}

const LoadedModule *driver_import(Run *run, const char *name, const char *from, bool *is_missing)
{
    Workspace *workspace = run->workspace;
    uint64_t request =
        hash_combine(hash_of_string(name), hash_bytes(from, (size_t)(path_file_name(from) - from)));
    const LoadedModule *module = driver_loaded(run, request);
    *is_missing = false;
    if (module)
        return module->has_failed ? NULL : module;
    uint32_t found = map_get(&workspace->found_numbers, request);
    const File *file =
        found ? workspace->found_files.items[found - 1] : find_among_inputs(run, name);
    if (!file) {
        module = driver_import_from_packs(run, name, is_missing);
        if (!*is_missing)
            return module;
        file = find_on_disk(run, name, from, request);
    }
    *is_missing = !file;
    if (!file)
        return NULL;
    module = load_file(run, file, &file->path, 1, NULL);
    map_put(&workspace->arena, &workspace->module_numbers, request,
            map_get(&workspace->module_numbers, hash_of_string(file->identity)));
    return module;
}
