// The life of a run, and of the steps in it: each compilation and each link has its own pool.
#include "driver/driver.h"

void driver_start(Run *run, Session *session)
{
    *run = (Run){.own_arena.escape = &run->escape,
                 .arena = &run->own_arena,
                 .own_diagnostics.output.arena = &run->own_arena,
                 .diagnostics = &run->own_diagnostics,
                 .explanations.arena = &run->own_arena,
                 .inflater.arena = &run->own_arena,
                 .session = session};
    options_start(&run->options);
}

void driver_add_arguments(Run *run, Strings arguments)
{
    options_add(&run->options, run->diagnostics, arguments, "");
}

bool driver_perform(Run *run, bool (*action)(Run *run, void *context), void *context)
{
    volatile bool succeeded = false;
    if (run->session && run->session->spare_inflater)
        run->inflater.context = atomic_exchange(&run->session->spare_inflater, NULL);
    if (setjmp(run->escape.target))
        run->ran_out_of_memory = true;
    else
        succeeded = action(run, context);
    session_leave(run);
    for (; run->deferred; run->deferred = run->deferred->earlier) {
        if (run->deferred->resource)
            run->deferred->release(run->deferred->resource);
    }
    if (run->session && run->inflater.context)
        run->inflater.context =
            atomic_exchange(&run->session->spare_inflater, run->inflater.context);
    image_inflater_free(&run->inflater);
    return succeeded && !run->diagnostics->error_count;
}

Deferred *driver_defer(Run *run, void (*release)(void *resource))
{
    Deferred deferred = {release, NULL, run->deferred};
    return run->deferred = arena_copy(run->arena, &deferred, sizeof deferred);
}

void driver_add_counts(Counts *total, const Counts *counts)
{
#define X(key, member) total->member += counts->member;
    COUNTS(X)
#undef X
    total->downstream_loaded = total->downstream_loaded > 0;
    for (Timer timer = 0; timer < TIMER_COUNT; timer++) {
        total->timers.nanoseconds[timer] += counts->timers.nanoseconds[timer];
        total->timers.counts[timer] += counts->timers.counts[timer];
    }
}

typedef struct Step {
    Escape escape;
    Pool pool;
    Symbols symbols;
} Step;

static void set_escape(Run *run, Escape *escape)
{
    run->arena->escape = escape;
    if (run->workspace)
        run->workspace->arena.escape = escape;
}

// Making one costs as much as inflating several chunks.
static void swap_inflaters(Run *run, Step *step)
{
    void *context = run->inflater.context;
    run->inflater.context = step->symbols.loader.inflater.context;
    step->symbols.loader.inflater.context = context;
}

bool driver_run_step(Run *run, void (*perform)(Run *run, Symbols *symbols, void *context),
                     void *context)
{
    Step *step = ARENA_NEW(run->arena, Step);
    // No arena may jump past this frame, or the pool would leak.
    Escape *outer = run->arena->escape;
    set_escape(run, &step->escape);
    session_take_pool(run->session, &step->pool);
    int reason = setjmp(step->escape.target);
    if (!reason) {
        ir_pool_open(&step->pool, run->session->builtins, run->diagnostics, &step->escape);
        step->pool.depth = run->import_depth * 8;
        symbols_open(&step->symbols, &step->pool);
        swap_inflaters(run, step);
        perform(run, &step->symbols, context);
    }
    if (!run->inflater.context)
        swap_inflaters(run, step);
    symbols_close(&step->symbols);
    if (run->holds_lock)
        session_unlock(run);
    session_return_pool(run->session, &step->pool);
    set_escape(run, outer);
    if (reason == ESCAPE_OUT_OF_MEMORY)
        longjmp(outer->target, reason);
    return !reason;
}

const char *driver_diagnostics(const Run *run)
{
    return !run || run->ran_out_of_memory ? "error[E00099]: out of memory\n"
                                          : text_string(&run->diagnostics->output);
}

Bytes driver_diagnostics_since(const Run *run, uint32_t start)
{
    const Text *output = &run->diagnostics->output;
    return (Bytes){text_string(output) + start, output->count - start};
}

void driver_warn(Diagnostics *diagnostics, DiagnosticCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report_list(diagnostics, SEVERITY_WARNING, code, (SourcePlace){0}, format,
                            arguments);
    va_end(arguments);
}

void driver_explain(Run *run, const char *format, ...)
{
    if (!run->options.explains)
        return;
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&run->explanations, format, arguments);
    va_end(arguments);
    text_add_char(&run->explanations, '\n');
}
