// Runs the jobs of a build or a precompilation on all cores, and gathers what they report.
#include "driver/commands/commands.h"

#include <string.h>

enum { NANOSECONDS_BETWEEN_PROGRESS = 50 * 1000 * 1000 };

static const char *keep_locked(Batch *batch, const char *text)
{
    uint64_t key = hash_of_string(text);
    if (!map_get(&batch->texts, key)) {
        VEC_PUSH(&batch->arena, &batch->kept_texts, string_copy(&batch->arena, text));
        map_put(&batch->arena, &batch->texts, key, batch->kept_texts.count);
    }
    return batch->kept_texts.items[map_get(&batch->texts, key) - 1];
}

const char *batch_keep(Batch *batch, const char *text)
{
    Escape escape;
    const char *volatile kept = NULL;
    mutex_lock(&batch->mutex);
    batch->arena.escape = &escape;
    if (setjmp(escape.target))
        batch->ran_out_of_memory = true;
    else
        kept = keep_locked(batch, text);
    mutex_unlock(&batch->mutex);
    return kept;
}

static void record(Batch *batch, const Run *run)
{
    const ShcObserver *observer = &batch->command->observer;
    uint64_t now = os_nanoseconds();
    mutex_lock(&batch->mutex);
    driver_add_counts(&batch->counts, &run->counts);
    batch->done_count++;
    if (observer->progress && batch->shows_progress &&
        now > batch->last_progress + NANOSECONDS_BETWEEN_PROGRESS) {
        batch->last_progress = now;
        observer->progress(observer->context, batch->done_count, batch->count);
    }
    mutex_unlock(&batch->mutex);
}

typedef struct Turn {
    Batch *batch;
    uint32_t index;
} Turn;

static bool work(Run *run, void *context)
{
    const Turn *turn = context;
    return turn->batch->work(run, turn->batch, turn->index);
}

static const char *keep_text(Batch *batch, const char *text)
{
    const char *kept = text[0] ? batch_keep(batch, text) : NULL;
    return kept ? kept : "";
}

static void take_turn(void *context, uint32_t index)
{
    Batch *batch = context;
    BatchJob *job = &batch->jobs[index];
    Run run;
    driver_start(&run, batch->leader->session);
    job->succeeded = driver_perform(&run, work, &(Turn){batch, index});
    job->diagnostics = keep_text(batch, driver_diagnostics(&run));
    job->explanations = keep_text(batch, text_string(&run.explanations));
    record(batch, &run);
    arena_free(run.arena);
}

static void free_batch(void *batch)
{
    arena_free(&((Batch *)batch)->arena);
}

uint32_t batch_thread_count(const Run *leader)
{
    return leader->options.thread_count ? leader->options.thread_count : threads_core_count();
}

const Batch *batch_run(Batch plan)
{
    Run *leader = plan.leader;
    Batch *batch = arena_copy(leader->arena, &plan, sizeof plan);
    driver_defer(leader, free_batch)->resource = batch;
    batch->jobs = ARENA_ARRAY(leader->arena, BatchJob, batch->count);
    batch->last_progress = os_nanoseconds();
    uint32_t thread_count = batch_thread_count(leader);
    leader->session->is_batch = true;
    leader->session->has_many_threads = thread_count > 1;
    threads_for_each(thread_count, batch->count, take_turn, batch);
    driver_add_counts(&leader->counts, &batch->counts);
    if (batch->ran_out_of_memory)
        longjmp(leader->arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    return batch;
}

void batch_inherit_options(Run *run, const Command *command, const char *input)
{
    Options *options = &run->options;
    driver_add_arguments(run, command->arguments);
    Strings given = options->inputs;
    options->inputs = (Strings){0};
    VEC_PUSH(run->arena, &options->inputs, input);
    VEC_FOR_EACH (path, &given) {
        if (target_of_path(*path) == TARGET_PACK)
            VEC_PUSH(run->arena, &options->inputs, *path);
    }
    options->outputs.count = 0;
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
