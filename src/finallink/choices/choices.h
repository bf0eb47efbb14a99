// Link-time specialization: applies the choices among a link's options.
#pragma once

#include "finallink/finallink.h"

typedef struct Link Link;

typedef struct Conformance {
    Id type, interface;
    int64_t id; // negative if any will do
} Conformance;

typedef struct LinkChoices {
    VEC(Conformance) conformances;
    Map numbers; // an `extern` declaration, to 1 + an index into the choices
    Map values;  // and to what it is; to itself while that is being read
} LinkChoices;

// After the modules are added, and before anything is reached.
void link_apply_choices(Link *link);
// The entry point with the arguments that -specialize gives the request with that index.
Id link_entry_point_reference(Link *link, Id decl, uint32_t request);
