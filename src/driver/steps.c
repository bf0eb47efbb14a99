// Gives each compilation and each link its own pool, and catches its escape.
#include "driver/driver.h"

typedef struct Step {
    Escape escape;
    Pool pool;
    Symbols symbols;
} Step;

bool driver_run_step(Run *run, void (*perform)(Run *run, Symbols *symbols, void *context),
                     void *context)
{
    Step *step = ARENA_NEW(run->arena, Step);
    // The run's arena must not jump past this frame, or the pool would leak.
    Escape *outer = run->arena->escape;
    run->arena->escape = &step->escape;
    int reason = setjmp(step->escape.target);
    if (!reason) {
        ir_pool_open(&step->pool, run->builtins, run->diagnostics, &step->escape);
        step->pool.depth = run->import_depth * 8;
        symbols_open(&step->symbols, &step->pool);
        perform(run, &step->symbols, context);
    }
    symbols_close(&step->symbols);
    ir_pool_close(&step->pool);
    run->arena->escape = outer;
    if (reason == ESCAPE_OUT_OF_MEMORY)
        longjmp(outer->target, reason);
    return !reason;
}
