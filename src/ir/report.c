// Reports diagnostics at the locations that nodes carry.
#include "ir/constants.h"
#include "ir/pool.h"
#include "ir/print.h"

#define REPORT(severity, code) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        diagnostics_report_list(pool->diagnostics, severity, code, place_of(pool, location), \
                                format, arguments); \
        va_end(arguments); \
    } while (0)

static SourcePlace place_of(const Pool *pool, Location location)
{
    return (SourcePlace){location.file ? ir_chars(pool, location.file) : NULL, location.line,
                         location.column};
}

Id ir_instance_chain(Pool *pool)
{
    enum { MAX_NOTED_INSTANCES = 10 };
    Id chain = 0;
    for (const InstanceFrame *frame = pool->instances;
         frame && ir_items(pool, chain).count < MAX_NOTED_INSTANCES; frame = frame->outer) {
        Location use = frame->use;
        if (use.file && frame->outer)
            chain =
                ir_list_append(pool, chain,
                               ir_list(pool, IDS(frame->reference, use.file, ir_int(pool, use.line),
                                                 ir_int(pool, use.column))));
    }
    return chain;
}

void ir_note_instance_chain(Pool *pool, Id chain)
{
    IR_FOR_EACH (link, ir_items(pool, chain)) {
        const Id *parts = ir_items(pool, link).items;
        Location use = {.file = parts[1],
                        .line = (uint32_t)ir_integer_value(pool, parts[2]),
                        .column = (uint32_t)ir_integer_value(pool, parts[3])};
        ir_note(pool, use, "in '%s', which is used here", ir_describe(pool, parts[0]));
    }
}

// An error that has no place of its own takes that of the nearest use.
static Location located(const Pool *pool, Location location)
{
    for (const InstanceFrame *frame = pool->instances; frame && !location.file;
         frame = frame->outer)
        location = frame->use;
    return location;
}

void ir_error(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
{
    location = located(pool, location);
    REPORT(SEVERITY_ERROR, code);
    ir_note_instance_chain(pool, ir_instance_chain(pool));
}

void ir_warning(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
{
    REPORT(SEVERITY_WARNING, code);
}

void ir_note(Pool *pool, Location location, const char *format, ...)
{
    REPORT(SEVERITY_NOTE, E_UNSUPPORTED);
}

void ir_fatal(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
{
    location = located(pool, location);
    REPORT(SEVERITY_ERROR, code);
    ir_note_instance_chain(pool, ir_instance_chain(pool));
    ir_abandon(pool);
}

void ir_abandon(Pool *pool)
{
    longjmp(pool->arena.escape->target, ESCAPE_REPORTED);
}

void ir_report_damage(Pool *pool, const char *path)
{
    ir_fatal(pool, (Location){0}, E_BAD_MODULE_FILE,
             "the module '%s' is damaged, or from a newer shc; rebuild it from source", path);
}
