// Chooses and loads the modules of packs. A pack is a search path: only what a link needs is
// opened.
#include "driver/driver.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct PackedModule {
    const NamedPack *pack;
    uint32_t module;
} PackedModule;

typedef VEC(PackedModule) PackedModules;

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

static uint64_t identity_of(PackedModule packed)
{
    return hash_combine((uintptr_t)packed.pack->pack, packed.module);
}

static const LoadedModule *load_variant(Run *run, const NamedPack *pack, uint32_t number)
{
    PackReader reader = reader_of(run, pack);
    PackVariant variant = pack_variant(&reader, number);
    const char *path = pack_module_path(&reader, variant.module);
    if (!is_sound(run, pack, &reader))
        return NULL;
    uint64_t identity = identity_of((PackedModule){pack, variant.module});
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
    const Image *image;
    reader.is_damaged = session_open_image(run, hash_combine((uintptr_t)variant.image.data, 1),
                                           variant.image, false, &image);
    ModuleList imports = {0};
    for (uint32_t i = 0; is_sound(run, pack, &reader) && image && i < variant.imports.count; i++) {
        VEC_PUSH(run->arena, &imports, load_variant(run, pack, variant.imports.items[i]));
        image = VEC_LAST(&imports) ? image : NULL;
    }
    return driver_end_module(run, module, image, imports);
}

static const char *macro_value(const Run *run, const char *name)
{
    const char *value = NULL;
    VEC_FOR_EACH (macro, &run->options.frontend.macros)
        value = strcmp(macro->name, name) ? value : macro->value;
    return value;
}

typedef enum Fit { FIT_NONE, FIT_BUT_FOR_OMISSIONS, FIT_EXACT } Fit;

static Fit fit_of(const Run *run, const PackChoice *choice)
{
    Fit fit = FIT_EXACT;
    VEC_FOR_EACH (condition, &choice->conditions) {
        const char *value = macro_value(run, condition->name);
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
    const LoadedModule *loaded = driver_loaded(run, identity_of(packed));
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
    PackModule module = pack_module(&reader, packed.module);
    uint32_t variant =
        is_sound(run, packed.pack, &reader) ? choose_variant(run, packed.pack, &module) : 0;
    return variant ? load_variant(run, packed.pack, variant) : NULL;
}

static PackedModules find_everywhere(Run *run, PackIndex index, const char *name)
{
    PackedModules found = {0};
    VEC_FOR_EACH (pack, &run->workspace->packs) {
        PackReader reader = reader_of(run, pack);
        WordVec modules = pack_find(&reader, index, name);
        is_sound(run, pack, &reader);
        VEC_FOR_EACH (module, &modules)
            VEC_PUSH(run->arena, &found, {pack, *module});
    }
    return found;
}

static const LoadedModule *load_sole(Run *run, PackedModules found, const char *what,
                                     const char *name)
{
    if (found.count == 1)
        return load_packed(run, found.items[0]);
    Text places = {.arena = run->arena};
    VEC_FOR_EACH (packed, &found) {
        PackReader reader = reader_of(run, packed->pack);
        text_format(&places, "%s'%s'", places.count ? ", " : "",
                    pack_module_path(&reader, packed->module));
    }
    diagnostics_error(run->diagnostics, E_BAD_OPTION,
                      "the %s '%s' is ambiguous: it is in %s; name one module with -with", what,
                      name, places.items);
    return NULL;
}

const char *driver_packed_name(Arena *arena, const char *name)
{
    const char *extension =
        string_ends_with(name, ".slang") || target_of_path(name) ? strrchr(name, '.') : NULL;
    char *plain = arena_string(arena, name, extension ? (size_t)(extension - name) : strlen(name));
    for (char *at = plain; (at = strchr(at, '-'));)
        *at = '_';
    return path_normalize(arena, plain);
}

const LoadedModule *driver_import_from_packs(Run *run, const char *name, bool *is_missing)
{
    PackedModules found = {0};
    if (run->workspace->packs.count)
        found = find_everywhere(run, PACK_MODULES, driver_packed_name(run->arena, name));
    *is_missing = !found.count;
    return found.count ? load_sole(run, found, "module", name) : NULL;
}

static void add_once(Run *run, ModuleList *list, const LoadedModule *module)
{
    VEC_FOR_EACH (listed, list)
        module = *listed == module ? NULL : module;
    if (module)
        VEC_PUSH(run->arena, list, module);
}

static void add_with_imports(Run *run, Map *set, const Module *module)
{
    if (map_get(set, (uintptr_t)module))
        return;
    map_put(run->arena, set, (uintptr_t)module, 1);
    for (uint32_t i = 0; i < module->image.imports.count; i++)
        add_with_imports(run, set, module->imports[i]);
}

// The first candidate that is among the modules or, if `is_deep`, their imports.
static const LoadedModule *find_among(Run *run, PackedModules found, ModuleList modules,
                                      bool is_deep)
{
    Map set = {0};
    VEC_FOR_EACH (module, &modules) {
        if (is_deep)
            add_with_imports(run, &set, &(*module)->module);
        else
            map_put(run->arena, &set, (uintptr_t)*module, 1);
    }
    VEC_FOR_EACH (packed, &found) {
        const LoadedModule *module = driver_loaded(run, identity_of(*packed));
        if (module && map_get(&set, (uintptr_t)module))
            return module;
    }
    return NULL;
}

// `a::b` and `a.b` are one name. Returns its length in the text.
static size_t read_qualified_name(const char *text, Text *name)
{
    const char *at = text;
    for (;
         isalnum((unsigned char)*at) || *at == '_' || *at == '.' || (at[0] == ':' && at[1] == ':');
         at++) {
        at += *at == ':';
        text_add_char(name, (char)(*at == ':' ? '.' : *at));
    }
    return (size_t)(at - text);
}

static bool defines_function(Run *run, const char *name)
{
    VEC_FOR_EACH (input, &run->workspace->inputs) {
        if (driver_module_has_function(run, &(*input)->module, name))
            return true;
    }
    return false;
}

static void add_entry_module(Run *run, ModuleList *program, const char *entry_point)
{
    Text name = {.arena = run->arena};
    read_qualified_name(entry_point, &name);
    if (defines_function(run, text_string(&name)))
        return;
    PackedModules found = find_everywhere(run, PACK_FUNCTIONS, text_string(&name));
    const LoadedModule *module = find_among(run, found, run->workspace->added, false);
    if (found.count)
        add_once(run, program, module ? module : load_sole(run, found, "entry point", entry_point));
}

// A name may start with its module's, and may go on to a member.
static void add_type_module(Run *run, ModuleList *program, char *name)
{
    PackedModules found;
    while (!(found = find_everywhere(run, PACK_TYPES, name)).count && strchr(name, '.'))
        *strrchr(name, '.') = 0;
    if (found.count && !find_among(run, found, *program, true))
        add_once(run, program, load_sole(run, found, "type", name));
}

static int compare_choices(const void *first, const void *second)
{
    const Choice *const *pair[] = {first, second};
    int order = strcmp((*pair[0])->name ? (*pair[0])->name : "\x7F",
                       (*pair[1])->name ? (*pair[1])->name : "\x7F");
    return order ? order : (*pair[0] > *pair[1]) - (*pair[0] < *pair[1]);
}

static void add_chosen_modules(Run *run, ModuleList *program)
{
    const Choices *choices = &run->options.link.choices;
    const Choice **sorted = ARENA_ARRAY(run->arena, const Choice *, choices->count);
    for (uint32_t i = 0; i < choices->count; i++)
        sorted[i] = &choices->items[i];
    qsort(sorted, choices->count, sizeof *sorted, compare_choices);
    for (uint32_t i = 0; i < choices->count; i++) {
        bool is_overridden = i + 1 < choices->count && sorted[i]->name && sorted[i + 1]->name &&
                             strcmp(sorted[i]->name, sorted[i + 1]->name) == 0;
        for (const char *at = sorted[i]->value; *at && !is_overridden;) {
            Text name = {.arena = run->arena};
            size_t length = read_qualified_name(at, &name);
            if (length && !isdigit((unsigned char)*at))
                add_type_module(run, program, name.items);
            at += length ? length : 1;
        }
    }
}

bool driver_choose_program(Run *run, ModuleList *program)
{
    const Workspace *workspace = run->workspace;
    VEC_FOR_EACH (input, &workspace->inputs)
        add_once(run, program, *input);
    for (uint32_t i = 0; workspace->packs.count && i < run->options.link.entry_points.count; i++)
        add_entry_module(run, program, run->options.link.entry_points.items[i].name);
    VEC_FOR_EACH (module, &workspace->added)
        add_once(run, program, *module);
    if (!program->count && !run->diagnostics->error_count)
        diagnostics_error(run->diagnostics, E_NO_ENTRY_POINT,
                          run->options.link.entry_points.count
                              ? "no pack has a function '%s' to be an entry point"
                              : "a link from a pack needs %s",
                          run->options.link.entry_points.count
                              ? run->options.link.entry_points.items[0].name
                              : "-entry or -with");
    if (workspace->packs.count)
        add_chosen_modules(run, program);
    return !run->diagnostics->error_count;
}
