// Time spent in each step of a compilation, under the names that slangc reports.
#pragma once

#include "base/os.h"

#define TIMERS(X) \
    X(COMPILE, "compileInner") \
    X(FRONT_END, "frontEndExecute") \
    X(LINK, "linkIR") \
    X(LINK_AND_OPTIMIZE, "linkAndOptimizeIR") \
    X(OUTPUT, "generateOutput")

typedef enum Timer {
#define X(timer, name) TIMER_##timer,
    TIMERS(X)
#undef X
        TIMER_COUNT
} Timer;

typedef struct Timers {
    uint64_t nanoseconds[TIMER_COUNT];
    uint32_t counts[TIMER_COUNT];
} Timers;

// `start` is what os_nanoseconds gave when the step began.
static inline void timers_add(Timers *timers, Timer timer, uint64_t start)
{
    timers->nanoseconds[timer] += os_nanoseconds() - start;
    timers->counts[timer]++;
}
