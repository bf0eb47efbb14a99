// The option table comes in groups, one for each subject.
#pragma once

#include "driver/options.h"

typedef struct OptionParser {
    Options *options;
    Arena *arena;
    Diagnostics *diagnostics;
    const char *name;          // of the option
    const char *value;         // its first value
    const char *const *values; // all of them, if it takes several
} OptionParser;

// Which cache keys an option is part of.
typedef enum OptionScope {
    SCOPE_OF_GROUP, // that of its group, and if the group has none, both keys
    SCOPE_BOTH,
    SCOPE_LINK, // only the link's
    SCOPE_NONE, // it cannot change code, or the results record what they used of it
} OptionScope;

typedef struct Option {
    const char *name;
    const char *value; // in the help, a word for each value that it takes; null if none
    // Returns false for a value that it cannot use. If null, the member at `offset` is set: a bool
    // to true, or a string to the value.
    bool (*apply)(OptionParser *parser);
    size_t offset;
    const char *help;
    OptionScope scope;
} Option;

#define SETS(member) NULL, offsetof(Options, member)

// Each ends with a row that has no name.
extern const Option source_options[], language_options[], target_options[], interface_options[],
    choice_options[], spirv_options[], run_options[], remote_options[], compatibility_options[];
