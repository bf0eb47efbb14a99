// `shc build`: makes every permutation of a manifest, once or whenever a file is saved.
#include "driver/commands/index.h"

#include <string.h>

enum { MAX_FAILURES_NAMED = 100, MICROSECONDS_BETWEEN_LOOKS = 100 * 1000 };

typedef struct Build {
    Manifest manifest;
    Built *built;
} Build;

// The first job to make these bytes writes them, unless the file has them already.
static const char *put_file(Run *run, Batch *batch, Bytes contents, const char *extension)
{
    const Build *build = batch->context;
    bool is_new = false;
    const char *name = batch_keep(batch, index_file_name(run->arena, contents, extension), &is_new);
    if (!name || !is_new)
        return name;
    const char *path = path_join(run->arena, build->manifest.output, name);
    Bytes before;
    if (!os_read_file(run->arena, path, &before) && bytes_equal(before, contents))
        return name;
    const char *fault = os_write_file(run->arena, path, contents);
    if (!fault)
        return name;
    diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE, "cannot write '%s': %s", path, fault);
    return NULL;
}

static bool build_permutation(Run *run, Batch *batch, uint32_t index)
{
    const Build *build = batch->context;
    manifest_apply(run, batch->command, &build->manifest,
                   build->manifest.permutations.items[index]);
    Product product = {.has_reflection = true};
    if (!driver_load_request(run, &product.target) || !driver_link(run, &product))
        return false;
    Built built = {put_file(run, batch, product.codes.items[0], target_extension(product.target)),
                   put_file(run, batch, product.reflection, ".json")};
    if (built.code && built.reflection)
        build->built[index] = built;
    return build->built[index].code;
}

static void show_explanations(Run *run, const char *lines, const char *permutation)
{
    Text *output = &run->diagnostics->output;
    for (size_t length; *lines; lines += length) {
        length = strcspn(lines, "\n") + 1;
        size_t verb = string_starts_with(lines, "linked:") ? strlen("linked") : 0;
        if (verb)
            text_format(output, "linked '%s'", permutation);
        text_append(output, lines + verb, length - verb);
    }
}

// In the manifest's order, whichever thread made them. Returns how many failed.
static uint32_t show_results(Run *run, const Batch *batch, const Manifest *manifest)
{
    Map shown = {0};
    uint32_t failure_count = 0;
    Text *output = &run->diagnostics->output;
    for (uint32_t i = 0; i < batch->count; i++) {
        const BatchJob *job = &batch->jobs[i];
        batch_show(run, &shown, job->diagnostics);
        failure_count += !job->succeeded;
        bool is_named = !job->succeeded && failure_count <= MAX_FAILURES_NAMED;
        if (!is_named && !job->explanations[0])
            continue;
        const char *name = manifest_describe(run->arena, manifest, manifest->permutations.items[i]);
        show_explanations(run, job->explanations, name);
        if (is_named)
            text_format(output, "failed: %s\n", name);
    }
    if (failure_count > MAX_FAILURES_NAMED)
        text_format(output, "failed: %u more, which index.json marks\n",
                    failure_count - MAX_FAILURES_NAMED);
    return failure_count;
}

static bool write_index(Run *run, Command *command, Build *build, Strings read)
{
    Index index = index_make(run, &build->manifest, build->built);
    OutputFiles files = {0};
    VEC_PUSH(run->arena, &files, {index.path, index.text, NULL});
    Strings dependencies = {0};
    VEC_PUSH(run->arena, &dependencies, run->options.inputs.items[0]);
    VEC_FOR_EACH (path, &read)
        VEC_PUSH(run->arena, &dependencies, *path);
    if (!command_write(run, command, files, dependencies))
        return false;
    VEC_FOR_EACH (path, &index.obsolete)
        os_remove_file(*path);
    return true;
}

static void summarize(Run *run, Command *command, uint32_t count, uint32_t failure_count)
{
    const ShcObserver *observer = &command->observer;
    const Counts *counts = &run->counts;
    Text *output = &run->diagnostics->output;
    if (observer->report && output->count) {
        command_style_diagnostics(run, &command->observer);
        observer->report(observer->context, text_string(output));
        *output = (Text){.arena = run->arena};
    }
    if (observer->summary)
        observer->summary(observer->context,
                          string_format(run->arena,
                                        "%u permutations: %u linked, %u unchanged, %u failed; %u "
                                        "modules compiled; %.0f ms\n",
                                        count, counts->links, counts->links_from_cache,
                                        failure_count, counts->modules_compiled,
                                        (double)(os_nanoseconds() - command->start) / 1e6));
}

static bool build_once(Run *run, void *context)
{
    Command *command = context;
    Build build;
    if (!manifest_read(run, run->options.inputs.items[0], &build.manifest))
        return false;
    const char *fault = os_make_directory(build.manifest.output, false);
    if (fault) {
        diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE, "cannot make the folder '%s': %s",
                          build.manifest.output, fault);
        return false;
    }
    Batch batch = {run, command, build.manifest.permutations.count, build_permutation, &build};
    build.built = ARENA_ARRAY(run->arena, Built, batch.count);
    batch_run(&batch);
    uint32_t failure_count = show_results(run, &batch, &build.manifest);
    bool succeeded = write_index(run, command, &build, batch.dependencies) && !failure_count;
    arena_free(&batch.arena);
    store_flush(run->session->store);
    timers_add(&run->counts.timers, TIMER_COMPILE, command->start);
    command_add_reports(run);
    summarize(run, command, batch.count, failure_count);
    return succeeded;
}

// Paths that were probed in vain count too. A time stamp only says when to look: the build that
// follows compares bytes.
static bool has_changes(const Session *session)
{
    VEC_FOR_EACH (file, &session->current.files) {
        FileStatus now = os_file_status((*file)->path);
        if (memcmp(&now, &(*file)->status, sizeof now) != 0 && now.kind != FILE_DIRECTORY)
            return true;
    }
    return false;
}

static bool watch(Run *leader, Command *command)
{
    const ShcObserver *observer = &command->observer;
    leader->session->is_lasting = true;
    for (;;) {
        Run run;
        driver_start(&run, leader->session);
        run.options = leader->options;
        command->start = os_nanoseconds();
        bool succeeded = driver_perform(&run, build_once, command);
        driver_perform(&run, command_style_diagnostics, &command->observer);
        if (observer->report && driver_diagnostics(&run)[0])
            observer->report(observer->context, driver_diagnostics(&run));
        arena_free(run.arena);
        do {
            if (observer->should_stop && observer->should_stop(observer->context))
                return succeeded;
            os_sleep(MICROSECONDS_BETWEEN_LOOKS);
        } while (!has_changes(leader->session));
        shc_session_reload(leader->session);
    }
}

bool command_build(Run *run, Command *command)
{
    if (run->options.inputs.count != 1 || run->options.outputs.count) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "`shc build` takes one manifest, which names the output folder");
        return false;
    }
    return run->options.watches ? watch(run, command) : build_once(run, command);
}
