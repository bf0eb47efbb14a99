// Reports diagnostics at the locations that nodes carry.
#include "ir/pool.h"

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

void ir_error(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
{
    REPORT(SEVERITY_ERROR, code);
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
    REPORT(SEVERITY_ERROR, code);
    ir_abandon(pool);
}

void ir_abandon(Pool *pool)
{
    longjmp(pool->arena.escape->target, ESCAPE_REPORTED);
}
