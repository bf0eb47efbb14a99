// What a link is told, as text: the values of `extern` declarations, and more.
#pragma once

#include "base/arena.h"

typedef enum ChoiceKind {
    CHOICE_CONSTANT,    // -const NAME=VALUE
    CHOICE_TYPE,        // -type NAME=VALUE
    CHOICE_ARGUMENT,    // -specialize VALUE
    CHOICE_CONFORMANCE, // -conformance VALUE
} ChoiceKind;

// Of two choices for one name, the later counts.
typedef struct Choice {
    ChoiceKind kind;
    const char *name; // null for the last two kinds
    const char *value;
    uint32_t entry_point; // of an argument: the index of the request that it is for
} Choice;

typedef VEC(Choice) Choices;
