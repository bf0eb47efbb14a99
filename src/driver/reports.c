// Reports the times, the counts and the dependencies of a run.
#include "driver/driver.h"

#include <string.h>

void driver_add_time_report(const Counts *counts, Text *text)
{
    static const char *const names[] = {
#define X(timer, name) name,
        TIMERS(X)
#undef X
    };
    for (Timer timer = 0; timer < TIMER_COUNT; timer++) {
        if (counts->timers.counts[timer])
            text_format(text, "[*] %s %u %.3fms\n", names[timer], counts->timers.counts[timer],
                        (double)counts->timers.nanoseconds[timer] / 1e6);
    }
}

Bytes driver_stats_json(Arena *arena, const Counts *counts)
{
    Text json = {.arena = arena};
#define X(key, member) \
    text_format(&json, "%s\n  \"" key "\": %u", json.count ? "," : "{", counts->member);
    COUNTS(X)
#undef X
    text_add(&json, "\n}\n");
    return text_bytes(&json);
}

static bool add_make_name(Run *run, Text *rule, const char *name)
{
    if (strpbrk(name, "\r\n")) {
        diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE,
                          "a depfile cannot name '%s', which has a line break in it", name);
        return false;
    }
    for (const char *at = name; *at; at++) {
        bool is_special = strchr(" \t#:", *at);
        // Backslashes escape each other only before a character that needs one.
        for (const char *before = at; is_special && before > name && before[-1] == '\\'; before--)
            text_add_char(rule, '\\');
        if (is_special || *at == '$')
            text_add_char(rule, is_special ? '\\' : '$');
        text_add_char(rule, *at);
    }
    return true;
}

Bytes driver_depfile(Run *run, Strings targets, Strings files)
{
    Text rules = {.arena = run->arena};
    VEC_FOR_EACH (target, &targets) {
        if (!add_make_name(run, &rules, *target))
            return (Bytes){0};
        text_add_char(&rules, ':');
        VEC_FOR_EACH (file, &files) {
            text_add_char(&rules, ' ');
            if (!add_make_name(run, &rules, *file))
                return (Bytes){0};
        }
        text_add_char(&rules, '\n');
    }
    return text_bytes(&rules);
}
