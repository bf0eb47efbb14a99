// Chooses and loads the modules of packs. A pack is a search path: only what a link needs is
// opened.
#include "driver/driver.h"

#include <string.h>

static PackReader reader_of(Run *run, const NamedPack *pack)
{
    return (PackReader){pack->pack, run->arena, &run->inflater, false};
}

static bool is_sound(Run *run, const NamedPack *pack, const PackReader *reader)
{
    if (reader->is_damaged)
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE,
                          "the pack '%s' is damaged; rebuild it from source", pack->name);
    return !reader->is_damaged;
}

uint64_t driver_packed_identity(PackedModule packed)
{
    return hash_combine((uintptr_t)packed.pack->pack, packed.module);
}

static const LoadedModule *load_elsewhere(Run *run, const NamedPack *pack, const Image *image,
                                          uint32_t import)
{
    const char *name = import < image->imports.count ? image->imports.items[import].name : "";
    bool is_missing;
    const LoadedModule *module = driver_import_from_packs(run, name, &is_missing);
    if (is_missing)
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE,
                          "the pack '%s' needs the module '%s' from the packs that it was made "
                          "with; add those too",
                          pack->name, name);
    return module;
}

static const LoadedModule *load_variant(Run *run, const NamedPack *pack, uint32_t number)
{
    PackReader reader = reader_of(run, pack);
    PackVariant variant = pack_variant(&reader, number);
    const char *path = pack_module_path(&reader, variant.module);
    if (!is_sound(run, pack, &reader))
        return NULL;
    uint64_t identity = driver_packed_identity((PackedModule){pack, variant.module});
    LoadedModule *module = driver_loaded(run, identity);
    if (module && module->pack_variant != number) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "the link needs two variants of '%s' from '%s'; choose one with -D", path,
                          pack->name);
        return NULL;
    }
    if (module)
        return module->has_failed ? NULL : module;
    if (!driver_begin_module(run, identity, path, &module))
        return NULL;
    module->pack_variant = number;
    module->module.file_name = pack->name;
    module->has_variants = pack_has_variants(&reader, variant.module);
    const Image *image;
    reader.is_damaged = session_open_image(run, hash_combine((uintptr_t)variant.image.data, 1),
                                           variant.image, false, &image);
    ModuleList imports = {0};
    for (uint32_t i = 0; is_sound(run, pack, &reader) && image && i < variant.imports.count; i++) {
        bool is_elsewhere = variant.imports.items[i] == PACK_ELSEWHERE;
        const LoadedModule *import = is_elsewhere
                                         ? load_elsewhere(run, pack, image, i)
                                         : load_variant(run, pack, variant.imports.items[i]);
        if (import && import->is_loading)
            diagnostics_error(run->diagnostics, E_CYCLIC_IMPORT,
                              "the module '%s' imports itself, through '%s'", import->module.path,
                              path);
        module->needs_other_packs |= is_elsewhere;
        VEC_PUSH(run->arena, &imports, import);
        image = import && !import->is_loading ? image : NULL;
    }
    if (!driver_end_module(run, module, image, imports))
        return NULL;
    return module->needs_other_packs ? driver_check_imports(run, module) : module;
}

typedef enum Fit { FIT_NONE, FIT_BUT_FOR_OMISSIONS, FIT_EXACT } Fit;

static Fit fit_of(const Run *run, const PackChoice *choice)
{
    Fit fit = FIT_EXACT;
    VEC_FOR_EACH (condition, &choice->conditions) {
        const char *value = driver_macro_value(run, condition->name);
        if (value && (!condition->value || strcmp(value, condition->value) != 0))
            return FIT_NONE;
        if (!value && condition->value)
            fit = FIT_BUT_FOR_OMISSIONS;
    }
    return fit;
}

// A macro may be left out if those that are given leave only one variant.
static uint32_t choose_variant(Run *run, const NamedPack *pack, const PackModule *module)
{
    uint32_t near = 0;
    uint32_t near_count = 0;
    VEC_FOR_EACH (choice, &module->choices) {
        Fit fit = fit_of(run, choice);
        if (fit == FIT_EXACT)
            return choice->variant;
        near = fit ? choice->variant : near;
        near_count += fit != FIT_NONE;
    }
    if (near_count == 1)
        return near;
    Text example = {.arena = run->arena};
    for (uint32_t i = 0; module->choices.count && i < module->choices.items[0].conditions.count;
         i++) {
        PackCondition condition = module->choices.items[0].conditions.items[i];
        if (condition.value)
            text_format(&example, " -D%s=%s", condition.name, condition.value);
        else
            text_format(&example, " (no %s)", condition.name);
    }
    diagnostics_error(run->diagnostics, E_BAD_OPTION,
                      "the pack '%s' has %s of '%s' for these macros; one that it has is%s",
                      pack->name, near_count ? "several variants" : "no variant", module->path,
                      text_string(&example));
    return 0;
}

static const LoadedModule *load_packed(Run *run, PackedModule packed)
{
    const LoadedModule *loaded = driver_loaded(run, driver_packed_identity(packed));
    if (loaded)
        return loaded->has_failed ? NULL : loaded;
    PackReader reader = reader_of(run, packed.pack);
    VEC_FOR_EACH (macro, &run->options.frontend.macros) {
        if (pack_lacks_macro(&reader, driver_macro_hash(macro->name))) {
            diagnostics_error(
                run->diagnostics, E_BAD_OPTION,
                "the pack '%s' was built without the macro '%s', which would change it",
                packed.pack->name, macro->name);
            return NULL;
        }
    }
    // Most variants of a module read the same macros.
    PackChoice wanted = pack_first_choice(&reader, packed.module);
    VEC_FOR_EACH (condition, &wanted.conditions)
        condition->value = driver_macro_value(run, condition->name);
    uint32_t variant =
        wanted.conditions.count ? pack_find_choice(&reader, packed.module, &wanted) : 0;
    if (variant)
        return load_variant(run, packed.pack, variant);
    PackModule module = pack_module(&reader, packed.module);
    variant = is_sound(run, packed.pack, &reader) ? choose_variant(run, packed.pack, &module) : 0;
    return variant ? load_variant(run, packed.pack, variant) : NULL;
}

static bool repeats_a_pack(PackedModules found, const NamedPack *pack)
{
    VEC_FOR_EACH (other, &found) {
        const Pack *pair[] = {other->pack->pack, pack->pack};
        if (pair[0]->directory.header.checksum == pair[1]->directory.header.checksum &&
            bytes_equal(pair[0]->images, pair[1]->images))
            return true;
    }
    return false;
}

PackedModules driver_find_packed(Run *run, PackIndex index, const char *name)
{
    PackedModules found = {0};
    VEC_FOR_EACH (pack, &run->workspace->packs) {
        PackReader reader = reader_of(run, pack);
        WordVec modules = pack_find(&reader, index, name);
        is_sound(run, pack, &reader);
        if (modules.count && repeats_a_pack(found, pack))
            continue;
        VEC_FOR_EACH (module, &modules)
            VEC_PUSH(run->arena, &found, {pack, *module});
    }
    return found;
}

const LoadedModule *driver_load_packed(Run *run, PackedModules found, const char *what,
                                       const char *name)
{
    if (found.count == 1)
        return load_packed(run, found.items[0]);
    Text places = {.arena = run->arena};
    VEC_FOR_EACH (packed, &found) {
        PackReader reader = reader_of(run, packed->pack);
        text_format(&places, "%s'%s' of '%s'", places.count ? ", " : "",
                    pack_module_path(&reader, packed->module), packed->pack->name);
    }
    diagnostics_error(run->diagnostics, E_BAD_OPTION, "the %s '%s' is ambiguous: it is in %s; %s",
                      what, name, places.items,
                      strcmp(what, "module") ? "name one module with -with"
                                             : "name it with its folder, or leave out a pack");
    return NULL;
}

const char *driver_packed_name(Arena *arena, const char *name)
{
    const char *extension =
        string_ends_with(name, ".slang") || driver_is_binary(name) ? strrchr(name, '.') : NULL;
    char *plain = arena_string(arena, name, extension ? (size_t)(extension - name) : strlen(name));
    for (char *at = plain; (at = strchr(at, '-'));)
        *at = '_';
    return path_normalize(arena, plain);
}

const LoadedModule *driver_import_from_packs(Run *run, const char *name, bool *is_missing)
{
    PackedModules found = {0};
    if (run->workspace->packs.count)
        found = driver_find_packed(run, PACK_MODULES, driver_packed_name(run->arena, name));
    *is_missing = !found.count;
    return found.count ? driver_load_packed(run, found, "module", name) : NULL;
}
