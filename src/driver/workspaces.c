// Lends workspaces to runs, and keeps their modules from one setting of the macros to the next.
#include "driver/driver.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_IDLE_WORKSPACES = 64, MAX_VARIANTS_TRIED = 4 };
// How many bytes may be left over from earlier settings, beside a multiple of what one needs.
enum { WORKSPACE_SLACK = 512 << 10, IMAGE_SLACK = 32 << 20 };

void session_free_workspaces(Session *session)
{
    while (session->current.idle_workspaces) {
        Workspace *workspace = session->current.idle_workspaces;
        session->current.idle_workspaces = workspace->next;
        arena_free(&workspace->arena);
        free(workspace);
    }
}

// A host may come back to a setting at any time. A batch does not, so it needs few workspaces.
static Workspace *take_idle(Session *session, Hash128 key, Hash128 setting)
{
    Workspace **alike = NULL;
    Workspace **chosen = NULL;
    uint32_t count = 0;
    bool is_exact = false;
    for (Workspace **link = &session->current.idle_workspaces; *link && !is_exact;
         link = &(*link)->next, count++) {
        chosen = link;
        if (!hash_equals((*link)->key, key))
            continue;
        is_exact = hash_equals((*link)->setting, setting);
        alike = is_exact || !alike || !session->is_batch ? link : alike;
    }
    if (!chosen || (!is_exact && !session->is_batch && count < MAX_IDLE_WORKSPACES))
        return NULL;
    chosen = alike ? alike : chosen;
    Workspace *workspace = *chosen;
    *chosen = workspace->next;
    return workspace;
}

static void start_setting(Workspace *workspace, Hash128 key, Hash128 setting)
{
    size_t size = arena_size(&workspace->arena);
    if (!hash_equals(workspace->key, key) || workspace->is_broken ||
        (workspace->first_size && size > 2 * workspace->first_size + WORKSPACE_SLACK)) {
        arena_free(&workspace->arena);
        *workspace = (Workspace){.key = key};
    } else if (!workspace->first_size) {
        workspace->first_size = size;
    }
    workspace->setting = setting;
    workspace->is_reusable = false;
    workspace->packs.count = workspace->modules.count = 0;
    workspace->inputs.count = workspace->added.count = workspace->program.count = 0;
    Map *numbers = &workspace->module_numbers;
    if (numbers->count)
        memset(numbers->slots, 0, numbers->capacity * sizeof *numbers->slots);
    numbers->count = 0;
}

static bool has_too_many_images(const Session *session)
{
    const OpenImages *images = &session->current.images;
    return images->size > 4 * images->largest_need + IMAGE_SLACK;
}

void session_enter(Run *run, Hash128 key, Hash128 setting)
{
    Session *session = run->session;
    session_lock(run);
    // The run that a helper works for is active, so no rest would come.
    while (!run->is_helping && session->waiting_reload_count)
        session_await_change(run);
    if (!run->is_helping && has_too_many_images(session)) {
        session_await_rest(run);
        session_drop_images(session);
    }
    Workspace *workspace = take_idle(session, key, setting);
    workspace = workspace ? workspace : calloc(1, sizeof *workspace);
    if (!workspace)
        longjmp(run->arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    session->active_count++;
    run->workspace = workspace;
    session_unlock(run);
    if (!workspace->is_reusable || !hash_equals(workspace->key, key) ||
        !hash_equals(workspace->setting, setting))
        start_setting(workspace, key, setting);
    workspace->arena.escape = run->arena->escape;
}

void session_leave(Run *run)
{
    if (!run->workspace && !run->holds_lock)
        return;
    Session *session = run->session;
    Workspace *workspace = run->workspace;
    size_t need = 0;
    // A module's errors are reported only while it loads.
    for (uint32_t i = 0; workspace && i < workspace->modules.count; i++) {
        const LoadedModule *module = workspace->modules.items[i];
        workspace->is_reusable &= !module->has_failed && !module->is_loading;
        need += session_image_cost(&module->module.image);
    }
    if (!run->holds_lock)
        session_lock(run);
    session_release_all(run);
    if (workspace) {
        workspace->is_broken = run->ran_out_of_memory;
        workspace->is_reusable &= !run->ran_out_of_memory;
        workspace->next = session->current.idle_workspaces;
        session->current.idle_workspaces = workspace;
        session->active_count--;
        condition_announce(&session->change);
    }
    if (need > session->current.images.largest_need)
        session->current.images.largest_need = need;
    run->workspace = NULL;
    session_unlock(run);
}

void driver_retain(Run *run, const File *file, LoadedModule *module)
{
    Workspace *workspace = run->workspace;
    if (!run->session->is_batch && !run->session->is_lasting)
        return;
    uint32_t number = map_get(&workspace->retained_numbers, (uintptr_t)file);
    module->macros = driver_hash_macros(run, module->compiled->macro_names);
    module->earlier = number ? workspace->retained.items[number - 1] : NULL;
    VEC_PUSH(&workspace->arena, &workspace->retained, module);
    map_put(&workspace->arena, &workspace->retained_numbers, (uintptr_t)file,
            workspace->retained.count);
}

// Each import is one that compiling would make too, since all before it gave the same modules.
static bool still_holds(Run *run, const LoadedModule *module)
{
    bool may_differ = !hash_equals(module->macro_names, run->workspace->macro_names);
    for (uint32_t i = 0; !may_differ && i < run->options.frontend.macros.count; i++)
        may_differ = module->reads_macros[i];
    if (may_differ &&
        !hash_equals(module->macros, driver_hash_macros(run, module->compiled->macro_names)))
        return false;
    VEC_FOR_EACH (query, &module->compiled->queries) {
        if (query->module &&
            driver_import(run, query->name, query->from, &(bool){false}) != query->module)
            return false;
    }
    return true;
}

LoadedModule *driver_find_retained(Run *run, const File *file)
{
    const Workspace *workspace = run->workspace;
    uint32_t number = map_get(&workspace->retained_numbers, (uintptr_t)file);
    LoadedModule *module = number ? workspace->retained.items[number - 1] : NULL;
    for (uint32_t left = MAX_VARIANTS_TRIED; module && left; left--, module = module->earlier) {
        if (still_holds(run, module))
            return module;
    }
    return NULL;
}
