// What tools/capability_tables.py makes of names.txt. Names are offsets into `capability_text`, so
// the tables cost nothing at start.
#pragma once

#include "ir/capabilities/sets.h"

typedef struct CapabilityName {
    uint16_t name, first_alternative, count;
} CapabilityName;

typedef struct CapabilityAtom {
    uint16_t name;
    uint8_t target, bit;
} CapabilityAtom;

// Sorted by name.
extern const CapabilityName capability_names[], capability_builtins[];
// Each comes after those that it implies.
extern const CapabilityAtom capability_atoms[];
extern const Alternative capability_alternatives[];
extern const uint32_t capability_name_count, capability_builtin_count, capability_atom_count,
    capability_alternative_count;
extern const char capability_text[];
