// Collects errors and warnings as text: `file:line:col: error[E30015]: message`, the line, a caret.
#pragma once

#include "base/diagnostic_codes.h"
#include "base/text.h"

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// No `path` means no place. Lines and columns count from 1.
typedef struct SourcePlace {
    const char *path;
    uint32_t line, column;
} SourcePlace;

typedef struct QuotableSource {
    const char *path;
    Bytes text;
} QuotableSource;

typedef enum WarningAction { WARNING_DEFAULT, WARNING_DISABLED, WARNING_AS_ERROR } WarningAction;

// What `#pragma warning` has asked for, newest first.
typedef struct WarningRule {
    const struct WarningRule *earlier;
    uint32_t code;
    WarningAction action;
} WarningRule;

typedef struct WarningRegion {
    SourcePlace start;
    const WarningRule *rules;
} WarningRegion;

// Zero-initialize and set `output.arena`, which must outlive the sources that are added.
typedef struct Diagnostics {
    Text output;
    uint32_t error_count, warning_count;
    uint32_t report_count; // hidden ones too
    WordVec disabled_warnings, warnings_as_errors;
    bool all_warnings_are_errors;
    bool drops_notes; // the last error or warning was not shown
    VEC(QuotableSource) sources;
    VEC(WarningRegion) regions;
} Diagnostics;

// Lets diagnostics in that file quote their line.
void diagnostics_add_source(Diagnostics *diagnostics, const char *path, Bytes text);
const WarningRule *diagnostics_add_rule(Diagnostics *diagnostics, const WarningRule *earlier,
                                        uint32_t code, WarningAction action);
// The rules hold from that line of that file until others are set.
void diagnostics_set_rules(Diagnostics *diagnostics, SourcePlace start, const WarningRule *rules);
void diagnostics_report_list(Diagnostics *diagnostics, Severity severity, DiagnosticCode code,
                             SourcePlace place, const char *format, va_list arguments);
// An error that has no place in the source.
void diagnostics_error(Diagnostics *diagnostics, DiagnosticCode code, const char *format, ...)
    PRINTF_LIKE(3);

typedef enum DiagnosticStyle { STYLE_PLAIN, STYLE_COLOR, STYLE_JSON } DiagnosticStyle;

// Diagnostics are made and stored plain, and get their style on the way out. `plain` is any run of
// whole ones. As JSON, each is an object on a line of its own.
void diagnostics_render(Text *output, const char *plain, DiagnosticStyle style);
