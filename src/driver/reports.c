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

// What make needs before a character of a name, for it to stay text. Null if nothing will do.
static const char *make_escape(const char *at, bool is_target)
{
    if (strchr("\r\n", *at) || (*at == '\\' && (!at[1] || at[1] == ';')))
        return NULL;
    if (*at == ';') // a rule is searched twice for its recipe
        return is_target ? NULL : "\\\\\\";
    if (*at == '$')
        return "$";
    return strchr(" \t#:", *at) || *at == (is_target ? '%' : '|') ? "\\" : "";
}

static bool add_make_name(Run *run, Text *rule, const char *name, bool is_target)
{
    for (const char *at = name; *at; at++) {
        const char *escape = make_escape(at, is_target);
        if (!escape) {
            diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE,
                              "a depfile cannot name '%s', since make would not read it as a name",
                              name);
            return false;
        }
        // Backslashes escape each other only before a character that needs one.
        for (const char *before = at; *escape == '\\' && before > name && before[-1] == '\\';
             before--)
            text_add_char(rule, '\\');
        text_add(rule, escape);
        text_add_char(rule, *at);
    }
    return true;
}

Bytes driver_depfile(Run *run, Strings targets, Strings files)
{
    Text rules = {.arena = run->arena};
    VEC_FOR_EACH (target, &targets) {
        if (!add_make_name(run, &rules, *target, true))
            return (Bytes){0};
        text_add_char(&rules, ':');
        // Else make would take the rule for an assignment. Here it and ninja read `$^` as nothing.
        if (files.count && strchr(files.items[0], '=') && !strchr(*target, '='))
            text_add(&rules, " $^");
        VEC_FOR_EACH (file, &files) {
            text_add_char(&rules, ' ');
            if (!add_make_name(run, &rules, *file, false))
                return (Bytes){0};
        }
        text_add_char(&rules, '\n');
    }
    return text_bytes(&rules);
}
