// SPIR-V's instructions and enumerants by name. tools/spirv_tables.py writes the tables. They hold
// offsets in place of pointers, so they cost nothing at start.
#pragma once

#include <stdint.h>

typedef enum SpirvFlag {
    SPIRV_HAS_EFFECT = 1,
    SPIRV_DECLARES = 2, // a type or a constant
} SpirvFlag;

// An instruction, or an enumerant with its kind before its name, as in `ScopeDevice`.
typedef struct SpirvEntry {
    uint32_t name; // in `spirv_text`
    // In `spirv_text`: the kinds of its operands, between spaces. Those of IDs start with `%`; `?`
    // follows an optional one, and `*` one that repeats.
    uint32_t operands;
    uint32_t value;
    uint16_t needs; // in `spirv_capability_lists`: one of those up to a 0 is needed
    uint16_t flags;
} SpirvEntry;

typedef struct SpirvExtension {
    uint16_t capability;
    uint16_t core_minor_version; // from which the extension is not needed
    uint32_t name;
} SpirvExtension;

// Sorted by their first member.
extern const SpirvEntry spirv_entries[];
extern const SpirvExtension spirv_extensions[];
extern const uint32_t spirv_entry_count, spirv_extension_count;
extern const uint16_t spirv_capability_lists[];
extern const char spirv_text[];

// Null if there is no such name.
const SpirvEntry *spirv_entry_named(const char *name);
// Null if there is no instruction with that number.
const SpirvEntry *spirv_instruction_numbered(uint32_t opcode);
// The extension that a capability needs in that version of SPIR-V, or null.
const char *spirv_extension_of(uint32_t capability, uint32_t minor_version);
