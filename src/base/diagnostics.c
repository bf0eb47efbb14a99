// Filters and formats diagnostics.
#include "base/diagnostics.h"

#include <string.h>

// Quoting a line scans its file, so the number shown is bounded.
enum { MAX_SHOWN = 200, MAX_QUOTED_LENGTH = 400 };

void diagnostics_add_source(Diagnostics *diagnostics, const char *path, Bytes text)
{
    VEC_PUSH(diagnostics->output.arena, &diagnostics->sources, {path, text});
}

const WarningRule *diagnostics_add_rule(Diagnostics *diagnostics, const WarningRule *earlier,
                                        uint32_t code, WarningAction action)
{
    return arena_copy(diagnostics->output.arena, &(WarningRule){earlier, code, action},
                      sizeof(WarningRule));
}

void diagnostics_set_rules(Diagnostics *diagnostics, SourcePlace start, const WarningRule *rules)
{
    if (!rules && !diagnostics->regions.count)
        return;
    start.path = arena_string(diagnostics->output.arena, start.path, strlen(start.path));
    VEC_PUSH(diagnostics->output.arena, &diagnostics->regions, {start, rules});
}

static WarningAction action_at(const Diagnostics *diagnostics, SourcePlace place, uint32_t code)
{
    for (uint32_t i = place.path ? diagnostics->regions.count : 0; i--;) {
        const WarningRegion *region = &diagnostics->regions.items[i];
        if (region->start.line > place.line || strcmp(region->start.path, place.path) != 0)
            continue;
        const WarningRule *rule = region->rules;
        while (rule && rule->code != code)
            rule = rule->earlier;
        return rule ? rule->action : WARNING_DEFAULT;
    }
    return WARNING_DEFAULT;
}

static bool lists(const WordVec *codes, DiagnosticCode code)
{
    VEC_FOR_EACH (listed, codes) {
        if (*listed == code)
            return true;
    }
    return false;
}

static Bytes find_line(Bytes text, uint32_t line)
{
    const char *at = text.data;
    const char *end = text.data + text.size;
    for (; line > 1 && at; line--) {
        at = memchr(at, '\n', (size_t)(end - at));
        at = at ? at + 1 : NULL;
    }
    return (Bytes){at, at ? strcspn(at, "\r\n") : 0};
}

// What came from a user stays on its line, and sends no codes to a terminal.
static void end_line(Text *output, uint32_t start)
{
    for (char *at = output->items + start; at < output->items + output->count; at++) {
        if ((unsigned char)*at < ' ' && *at != '\t')
            *at = ' ';
    }
    text_add_char(output, '\n');
}

static void quote_line(Diagnostics *diagnostics, SourcePlace place)
{
    VEC_FOR_EACH (source, &diagnostics->sources) {
        if (strcmp(source->path, place.path) != 0)
            continue;
        Bytes line = find_line(source->text, place.line);
        if (!line.size || line.size > MAX_QUOTED_LENGTH)
            return;
        Text *output = &diagnostics->output;
        text_append(output, line.data, line.size);
        end_line(output, output->count - (uint32_t)line.size);
        for (size_t i = 0; i + 1 < place.column && i < line.size; i++) {
            if ((line.data[i] & 0xC0) != 0x80)
                text_add_char(output, line.data[i] == '\t' ? '\t' : ' ');
        }
        text_add(output, "^\n");
        return;
    }
}

// Counts the diagnostic, and says whether to show it.
static bool admit(Diagnostics *diagnostics, Severity *severity, DiagnosticCode code,
                  SourcePlace place)
{
    if (*severity == SEVERITY_NOTE)
        return !diagnostics->drops_notes;
    if (*severity == SEVERITY_WARNING) {
        WarningAction action = action_at(diagnostics, place, code);
        if (action == WARNING_DISABLED || lists(&diagnostics->disabled_warnings, code))
            return false;
        if (action == WARNING_AS_ERROR || diagnostics->all_warnings_are_errors ||
            lists(&diagnostics->warnings_as_errors, code))
            *severity = SEVERITY_ERROR;
    }
    bool is_error = *severity == SEVERITY_ERROR;
    return ++*(is_error ? &diagnostics->error_count : &diagnostics->warning_count) <= MAX_SHOWN;
}

void diagnostics_report_list(Diagnostics *diagnostics, Severity severity, DiagnosticCode code,
                             SourcePlace place, const char *format, va_list arguments)
{
    diagnostics->report_count++;
    diagnostics->drops_notes = !admit(diagnostics, &severity, code, place);
    if (diagnostics->drops_notes)
        return;
    Text *output = &diagnostics->output;
    uint32_t start = output->count;
    if (place.path)
        text_format(output, "%s:%u:%u: ", place.path, place.line, place.column);
    if (severity == SEVERITY_NOTE)
        text_add(output, "note: ");
    else
        text_format(output, "%s[E%05d]: ", severity == SEVERITY_ERROR ? "error" : "warning", code);
    text_format_list(output, format, arguments);
    end_line(output, start);
    if (place.path)
        quote_line(diagnostics, place);
}

void diagnostics_error(Diagnostics *diagnostics, DiagnosticCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report_list(diagnostics, SEVERITY_ERROR, code, (SourcePlace){0}, format, arguments);
    va_end(arguments);
}
