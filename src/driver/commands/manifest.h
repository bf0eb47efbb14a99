// A manifest: shaders, and the macros, constants and types to build each with.
#pragma once

#include "driver/commands/commands.h"

enum { MAX_PERMUTATIONS = 1 << 22 };

// In the order in which a shader's axes vary, slowest first, so that neighbours share modules.
typedef enum AxisKind {
    AXIS_DEFINE,
    AXIS_ENTRY,
    AXIS_TYPE,
    AXIS_CONSTANT,
    AXIS_KIND_COUNT
} AxisKind;

typedef struct AxisValue {
    const char *text; // as on the command line; null for a macro that is not defined
    const char *json;
    const char *argument; // of the option that chooses it
} AxisValue;

typedef struct Axis {
    AxisKind kind;
    const char *name, *json_name;
    VEC(AxisValue) values;
    Map numbers;     // the hash of a text, to 1 + an index
    uint32_t stride; // how far the number of a combination moves with each value
} Axis;

typedef struct Shader {
    const char *file;
    Strings flags;
    VEC(Axis) axes;
    const char *json;        // the members for its file and flags
    uint32_t setting_stride; // the same for all but the constants, which need no other modules
} Shader;

typedef struct Permutation {
    uint32_t shader, combination;
} Permutation;

typedef struct Manifest {
    const char *directory, *output;
    Strings flags;
    VEC(Shader) shaders;
    VEC(Permutation) permutations;
    Hash128 hash;         // of its text
    bool has_fixed_paths; // absolute ones
} Manifest;

typedef struct AxisNames {
    const char *key, *option;
} AxisNames;

extern const AxisNames manifest_axis_names[AXIS_KIND_COUNT];

// For driver_defer.
void command_free_json(void *json);
// Reports what is wrong.
bool manifest_read(Run *run, const char *path, Manifest *manifest);

static inline const AxisValue *manifest_value(const Axis *axis, uint32_t combination)
{
    return &axis->values.items[combination / axis->stride % axis->values.count];
}

// --- permutations.c

// Gives the run the options of a permutation.
void manifest_apply(Run *run, const Command *command, const Manifest *manifest,
                    Permutation permutation);
// As its command line would name it.
const char *manifest_describe(Arena *arena, const Manifest *manifest, Permutation permutation);
// The members of a JSON object that tell it from all others.
void manifest_add_json(Text *text, const Manifest *manifest, Permutation permutation);
