// Selects the modules that form the program of a link.
#include "driver/driver.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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
        const LoadedModule *module = driver_loaded(run, driver_packed_identity(*packed));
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

static void add_entry_module(Run *run, ModuleList *program, const char *entry_point)
{
    Text name = {.arena = run->arena};
    read_qualified_name(entry_point, &name);
    if (driver_declares(run, run->workspace->inputs, text_string(&name), false))
        return;
    PackedModules found = driver_find_packed(run, PACK_FUNCTIONS, text_string(&name));
    const LoadedModule *module = find_among(run, found, run->workspace->added, false);
    if (found.count)
        add_once(run, program,
                 module ? module : driver_load_packed(run, found, "entry point", entry_point));
}

// `BrushedGold` is looked for in BrushedGold.slang, brushed_gold.slang and brushedgold.slang.
static const char *spell_module(Arena *arena, const char *type, unsigned style)
{
    Text name = {.arena = arena};
    for (const char *at = type; *at; at++) {
        if (style == 1 && at > type && isupper((unsigned char)at[0]) &&
            islower((unsigned char)at[-1]))
            text_add_char(&name, '_');
        text_add_char(&name, (char)(style ? tolower((unsigned char)*at) : *at));
    }
    return text_string(&name);
}

static bool is_in_program(Run *run, ModuleList program, const File *file)
{
    const LoadedModule *loaded = driver_loaded(run, hash_of_string(file->identity));
    Map set = {0};
    for (uint32_t i = 0; loaded && i < program.count; i++)
        add_with_imports(run, &set, &program.items[i]->module);
    return loaded && map_get(&set, (uintptr_t)loaded);
}

// A type that the program does not declare may be in a file of its name, or of its namespace's.
static void add_type_file(Run *run, ModuleList *program, const char *name)
{
    const char *from = run->options.inputs.count ? run->options.inputs.items[0] : "";
    const char *first = arena_string(run->arena, name, strcspn(name, "."));
    for (unsigned style = 0; style < 3; style++) {
        const char *spelling = spell_module(run->arena, first, style);
        const File *file = driver_find_module_file(run, spelling, from, ".slang");
        file = file ? file : driver_find_module_file(run, spelling, from, ".slang-module");
        if (!file)
            continue;
        if (!is_in_program(run, *program, file) && !driver_declares(run, *program, first, true))
            add_once(run, program, driver_import(run, spelling, from, &(bool){false}));
        return;
    }
}

// A name may go on to a member of the type.
static void add_type_module(Run *run, ModuleList *program, ChoiceKind kind, char *name)
{
    PackedModules found;
    while (!(found = driver_find_packed(run, PACK_TYPES, name)).count && strchr(name, '.'))
        *strrchr(name, '.') = 0;
    if (found.count && !find_among(run, found, *program, true) &&
        !driver_declares(run, run->workspace->inputs, name, true))
        add_once(run, program, driver_load_packed(run, found, "type", name));
    else if (!found.count && kind == CHOICE_TYPE)
        add_type_file(run, program, name);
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
                add_type_module(run, program, sorted[i]->kind, name.items);
            at += length ? length : 1;
        }
    }
}

static bool choose_program(Run *run, ModuleList *program)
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
    add_chosen_modules(run, program);
    return !run->diagnostics->error_count;
}

// Only in a pack is a module looked for by a name in a constant.
static Hash128 hash_request(const Run *run)
{
    Hash128 key = {0};
    VEC_FOR_EACH (entry_point, &run->options.link.entry_points)
        hash_add_string(&key, entry_point->name);
    VEC_FOR_EACH (choice, &run->options.link.choices) {
        hash_add_number(&key, choice->kind);
        hash_add_string(&key, choice->name ? choice->name : "");
        if (choice->kind != CHOICE_CONSTANT ||
            (run->workspace->packs.count && choice->value[strspn(choice->value, "0123456789.-")]))
            hash_add_string(&key, choice->value);
    }
    return key;
}

bool driver_choose_program(Run *run, ModuleList *program)
{
    Workspace *workspace = run->workspace;
    Hash128 key = hash_request(run);
    if (!workspace->program.count || !hash_equals(key, workspace->program_key)) {
        if (!choose_program(run, program))
            return false;
        workspace->program.count = 0;
        workspace->program_key = key;
        VEC_FOR_EACH (module, program)
            VEC_PUSH(&workspace->arena, &workspace->program, *module);
    }
    *program = workspace->program;
    return true;
}
