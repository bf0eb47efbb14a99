// Runs the jobs of a build or a precompilation on all cores, and gathers what they report.
#include "driver/commands/commands.h"

#include <string.h>

enum { NANOSECONDS_BETWEEN_PROGRESS = 50 * 1000 * 1000 };

typedef struct Turn {
    Batch *batch;
    uint32_t index;
} Turn;

static const char *keep_locked(Batch *batch, const char *text, bool *is_new)
{
    uint64_t key = hash_of_string(text);
    *is_new = !map_get(&batch->texts, key);
    if (*is_new) {
        VEC_PUSH(&batch->arena, &batch->kept_texts, string_copy(&batch->arena, text));
        map_put(&batch->arena, &batch->texts, key, batch->kept_texts.count);
    }
    return batch->kept_texts.items[map_get(&batch->texts, key) - 1];
}

const char *batch_keep(Batch *batch, const char *text, bool *is_new)
{
    Escape escape;
    const char *volatile kept = NULL;
    mutex_lock(&batch->mutex);
    batch->arena.escape = &escape;
    if (setjmp(escape.target))
        batch->ran_out_of_memory = true;
    else
        kept = keep_locked(batch, text, is_new);
    mutex_unlock(&batch->mutex);
    return kept;
}

static void add_dependencies(Batch *batch, const Workspace *workspace)
{
    VEC_FOR_EACH (file, &workspace->files) {
        if (!map_get(&batch->dependency_set, (uintptr_t)*file)) {
            map_put(&batch->arena, &batch->dependency_set, (uintptr_t)*file, 1);
            VEC_PUSH(&batch->arena, &batch->dependencies, (*file)->path);
        }
    }
}

static void record(Batch *batch, const Run *run)
{
    Escape escape;
    mutex_lock(&batch->mutex);
    batch->arena.escape = &escape;
    if (setjmp(escape.target))
        batch->ran_out_of_memory = true;
    else if (run->workspace)
        add_dependencies(batch, run->workspace);
    driver_add_counts(&batch->counts, &run->counts);
    batch->done_count++;
    const ShcObserver *observer = &batch->command->observer;
    uint64_t now = os_nanoseconds();
    if (observer->progress && now - batch->last_progress > NANOSECONDS_BETWEEN_PROGRESS) {
        batch->last_progress = now;
        observer->progress(observer->context, batch->done_count, batch->count);
    }
    mutex_unlock(&batch->mutex);
}

static bool work_and_record(Run *run, void *context)
{
    const Turn *turn = context;
    bool succeeded = turn->batch->work(run, turn->batch, turn->index);
    record(turn->batch, run);
    return succeeded;
}

static const char *keep_text(Batch *batch, const char *text)
{
    const char *kept = text[0] ? batch_keep(batch, text, &(bool){false}) : NULL;
    return kept ? kept : "";
}

static void take_turn(void *context, uint32_t index)
{
    Batch *batch = context;
    BatchJob *job = &batch->jobs[index];
    Run run;
    driver_start(&run, batch->leader->session);
    job->succeeded = driver_perform(&run, work_and_record, &(Turn){batch, index});
    job->diagnostics = keep_text(batch, driver_diagnostics(&run));
    job->explanations = keep_text(batch, text_string(&run.explanations));
    arena_free(run.arena);
}

void batch_run(Batch *batch)
{
    Run *leader = batch->leader;
    batch->jobs = ARENA_ARRAY(leader->arena, BatchJob, batch->count);
    batch->last_progress = os_nanoseconds();
    uint32_t thread_count = leader->options.thread_count;
    threads_for_each(thread_count ? thread_count : threads_core_count(), batch->count, take_turn,
                     batch);
    driver_add_counts(&leader->counts, &batch->counts);
    strings_sort(&batch->dependencies);
    if (batch->ran_out_of_memory) {
        arena_free(&batch->arena);
        longjmp(leader->arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    }
}

void batch_inherit_options(Run *run, const Command *command)
{
    Options *options = &run->options;
    driver_add_arguments(run, command->arguments);
    options->inputs.count = options->outputs.count = 0;
    options->stats_path = options->depfile_path = options->cache_directory = NULL;
    options->has_no_cache = false;
}

// A diagnostic runs up to the next line that starts an error or a warning.
static size_t diagnostic_length(const char *text)
{
    const char *at = text;
    for (size_t length; *at; at += length + (at[length] != 0)) {
        length = strcspn(at, "\n");
        if (at > text && (memmem(at, length, "error[E", 7) || memmem(at, length, "warning[E", 9)))
            break;
    }
    return (size_t)(at - text);
}

void batch_show(Run *leader, Map *shown, const char *diagnostics)
{
    if (map_get(shown, (uintptr_t)diagnostics << 1))
        return;
    map_put(leader->arena, shown, (uintptr_t)diagnostics << 1, 1);
    for (size_t length; *diagnostics; diagnostics += length) {
        length = diagnostic_length(diagnostics);
        uint64_t key = hash_bytes(diagnostics, length) | 1;
        if (!map_get(shown, key))
            text_append(&leader->diagnostics->output, diagnostics, length);
        map_put(leader->arena, shown, key, 1);
    }
}
