// `shc precompile`: compiles files, folders or the settings of a manifest, into the store and a
// pack.
#include "driver/commands/manifest.h"

#include <string.h>

enum { MAX_FOLDER_DEPTH = 64 };

// A file, or one setting of the macros and types of a manifest's shader.
typedef struct Task {
    const char *path;
    bool is_from_folder;
    const Manifest *manifest;
    Permutation permutation;
} Task;

typedef struct Precompilation {
    Command *command;
    VEC(Task) tasks;
    Strings folders, manifests;
    Map seen_folders;
    Packer packer;
    const Task *packed_task;
} Precompilation;

static bool add_folder(Run *run, Precompilation *work, const char *folder, uint32_t depth)
{
    uint64_t identity = hash_of_string(driver_file(run, folder)->identity);
    if (map_get(&work->seen_folders, identity))
        return true;
    map_put(run->arena, &work->seen_folders, identity, 1);
    Strings names = {0};
    const char *fault = depth < MAX_FOLDER_DEPTH ? os_list_directory(run->arena, folder, &names)
                                                 : "folders are nested too deeply";
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot read '%s': %s", folder,
                          fault);
    VEC_FOR_EACH (name, &names) {
        const File *file = driver_file(run, path_join(run->arena, folder, *name));
        if (file->status.kind == FILE_DIRECTORY && !add_folder(run, work, file->path, depth + 1))
            return false;
        if (file->status.kind == FILE_PLAIN && string_ends_with(*name, ".slang"))
            VEC_PUSH(run->arena, &work->tasks, {file->path, true});
    }
    return !fault;
}

static bool add_manifest(Run *run, Precompilation *work, const char *path)
{
    Manifest *manifest = ARENA_NEW(run->arena, Manifest);
    if (!manifest_read(run, path, manifest))
        return false;
    VEC_PUSH(run->arena, &work->manifests, path);
    run->session->has_variants = true;
    uint64_t last = 0;
    VEC_FOR_EACH (permutation, &manifest->permutations) {
        const Shader *shader = &manifest->shaders.items[permutation->shader];
        uint64_t setting =
            map_pair(permutation->shader + 1, permutation->combination / shader->setting_stride);
        if (setting != last)
            VEC_PUSH(run->arena, &work->tasks, {path, false, manifest, *permutation});
        last = setting;
    }
    return true;
}

static bool list_tasks(Run *run, Precompilation *work)
{
    Strings others = {0};
    VEC_FOR_EACH (path, &run->options.inputs) {
        if (target_of_path(*path) == TARGET_PACK)
            continue;
        bool is_folder = driver_file(run, *path)->status.kind == FILE_DIRECTORY;
        VEC_PUSH(run->arena, is_folder ? &work->folders : &others,
                 is_folder ? *path : path_directory(run->arena, *path));
        if (is_folder ? !add_folder(run, work, *path, 0)
                      : string_ends_with(*path, ".json") && !add_manifest(run, work, *path))
            return false;
        if (!is_folder && !string_ends_with(*path, ".json"))
            VEC_PUSH(run->arena, &work->tasks, {*path});
    }
    const Strings roots[] = {work->folders, run->options.search_paths, others};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        VEC_FOR_EACH (root, &roots[i])
            VEC_PUSH(run->arena, &work->packer.roots, *root);
    }
    if (!work->tasks.count)
        diagnostics_error(
            run->diagnostics, E_BAD_OPTION,
            "there is nothing to precompile; name .slang files, folders with them or a manifest");
    return work->tasks.count;
}

static void apply_task(Run *run, const Precompilation *work, const Task *task)
{
    if (task->manifest) {
        manifest_apply(run, work->command, task->manifest, task->permutation);
        return;
    }
    batch_inherit_options(run, work->command, task->path);
    VEC_FOR_EACH (folder, &work->folders)
        VEC_PUSH(run->arena, &run->options.search_paths, *folder);
}

static bool load_task(Run *run, const Precompilation *work, const Task *task, ModuleList *program)
{
    apply_task(run, work, task);
    return driver_load_request(run, &(Target){TARGET_NONE}) && driver_choose_program(run, program);
}

// The batch keeps a mark for each file that a module includes, and for each macro that is defined.
static const char *part_mark(Arena *arena, const File *file)
{
    return string_format(arena, "part %s", file->identity);
}

static bool compile_task(Run *run, Batch *batch, uint32_t index)
{
    const Precompilation *work = batch->context;
    bool succeeded =
        load_task(run, work, &work->tasks.items[index % work->tasks.count], &(ModuleList){0});
    VEC_FOR_EACH (macro, &run->options.frontend.macros)
        batch_keep(batch, string_format(run->arena, "macro %s", macro->name));
    const LoadedModule *module =
        run->workspace
            ? driver_loaded(
                  run, hash_of_string(driver_file(run, run->options.inputs.items[0])->identity))
            : NULL;
    for (uint32_t i = 0; module && module->compiled && i < module->compiled->queries.count; i++) {
        const Query *query = &module->compiled->queries.items[i];
        if (query->file && query->kind != QUERY_INPUT)
            batch_keep(batch, part_mark(run->arena, query->file));
    }
    return succeeded;
}

// A file in a folder that some module includes is not a module.
static bool is_part(Run *run, const Batch *batch, const Task *task)
{
    return task->is_from_folder &&
           map_get(&batch->texts,
                   hash_of_string(part_mark(run->arena, driver_file(run, task->path))));
}

static bool pack_task(Run *run, void *context)
{
    Precompilation *work = context;
    ModuleList program = {0};
    if (!load_task(run, work, work->packed_task, &program))
        return false;
    run->diagnostics->output = (Text){.arena = run->arena}; // its warnings have been shown
    return packer_add(&work->packer, run, program);
}

// All is compiled by now. Loading it again in order makes the pack the same on any number of
// threads.
static Bytes make_pack(Run *leader, const Batch *batch, Precompilation *work)
{
    Packer *packer = &work->packer;
    VEC_FOR_EACH (text, &batch->kept_texts) {
        if (string_starts_with(*text, "macro "))
            VEC_PUSH(leader->arena, &packer->macros, *text + strlen("macro "));
    }
    strings_sort(&packer->macros);
    packer->writer.arena = leader->arena;
    Escape *escape = leader->arena->escape;
    VEC_FOR_EACH (task, &work->tasks) {
        if (is_part(leader, batch, task))
            continue;
        Run run;
        driver_start(&run, leader->session);
        work->packed_task = task;
        bool succeeded = driver_perform(&run, pack_task, work);
        leader->arena->escape = escape;
        text_add(&leader->diagnostics->output, driver_diagnostics(&run));
        arena_free(run.arena);
        if (!succeeded)
            return (Bytes){0};
    }
    return pack_write(&packer->writer);
}

static bool show_results(Run *run, const Batch *batch, const Precompilation *work)
{
    Map shown = {0};
    bool succeeded = true;
    for (uint32_t i = 0; i < batch->count; i++) {
        const Task *task = &work->tasks.items[i % work->tasks.count];
        text_add(&run->explanations, batch->jobs[i].explanations);
        if (is_part(run, batch, task))
            continue;
        batch_show(run, &shown, batch->jobs[i].diagnostics);
        succeeded &= batch->jobs[i].succeeded;
    }
    return succeeded;
}

bool command_precompile(Run *run, Command *command)
{
    const Options *options = &run->options;
    const char *pack_path = options->outputs.count ? options->outputs.items[0].path : NULL;
    if (options->outputs.count > 1 || (pack_path && target_of_path(pack_path) != TARGET_PACK)) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "`shc precompile` writes one file, whose name ends in .shcpack");
        return false;
    }

    if (pack_path && options->files.embeds_code) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "a pack cannot embed SPIR-V; write module files");
        return false;
    }
    run->session->prefers_sources = true;
    Precompilation work = {command};
    if (!list_tasks(run, &work))
        return false;
    // Threads that have no file of their own take another's, and so come to compile its imports.
    uint32_t count =
        batch_thread_count(run) > work.tasks.count ? batch_thread_count(run) : work.tasks.count;
    const Batch *batch = batch_run((Batch){run, command, count, compile_task, &work, true});
    bool succeeded = show_results(run, batch, &work);
    OutputFiles files = {0};
    if (succeeded && pack_path) {
        VEC_PUSH(run->arena, &files, {pack_path, make_pack(run, batch, &work), NULL});
        succeeded = files.items[0].contents.size;
    }
    succeeded =
        succeeded && command_write(run, command, files, command_dependencies(run, work.manifests));
    timers_add(&run->counts.timers, TIMER_COMPILE, command->start);
    command_add_reports(run);
    if (command->observer.summary && succeeded)
        command->observer.summary(
            command->observer.context,
            string_format(run->arena, "%u modules compiled, %u from the store\n",
                          run->counts.modules_compiled, run->counts.modules_from_cache));
    return succeeded;
}
