// Reports the times and counts of a run.
#include "driver/driver.h"

void driver_add_time_report(const Run *run, Text *text)
{
    static const char *const names[] = {
#define X(timer, name) name,
        TIMERS(X)
#undef X
    };
    for (Timer timer = 0; timer < TIMER_COUNT; timer++) {
        if (run->timers.counts[timer])
            text_format(text, "[*] %s %u %.3fms\n", names[timer], run->timers.counts[timer],
                        (double)run->timers.nanoseconds[timer] / 1e6);
    }
}

Bytes driver_stats_json(const Run *run)
{
    const struct {
        const char *key;
        uint32_t value;
    } counts[] = {{"modules_compiled", run->modules_compiled},
                  {"modules_from_cache", run->modules_from_cache},
                  {"links", run->links},
                  {"links_from_cache", run->links_from_cache},
                  {"symbols_total", run->link_counts.symbols_total},
                  {"symbols_decoded", run->link_counts.symbols_decoded},
                  {"witness_entries_cloned", run->link_counts.witness_entries_cloned},
                  {"autodiff_symbols_decoded", run->link_counts.autodiff_symbols_decoded},
                  {"downstream_loaded", run->downstream_loaded}};
    Text json = {.arena = run->arena};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        text_format(&json, "%s\n  \"%s\": %u", i ? "," : "{", counts[i].key, counts[i].value);
    text_add(&json, "\n}\n");
    return text_bytes(&json);
}
