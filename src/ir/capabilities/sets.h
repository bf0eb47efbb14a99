// Where code can run: on which targets and stages, and with which versions and extensions there.
#pragma once

#include "ir/program.h"
#include "ir/targets.h"

enum { ATOM_WORD_COUNT = 5, ALL_STAGES = 0x1FFFE };

// One way to meet a requirement. Module files store these.
typedef struct Alternative {
    uint32_t target;
    uint32_t stages;                 // a bit for each IrStage, then two for work graphs
    uint32_t atoms[ATOM_WORD_COUNT]; // a bit for each version or extension of the target
} Alternative;

// No two alternatives have a target and a stage in common. With none, nothing meets it.
typedef struct Requirement {
    const Alternative *items;
    uint32_t count;
} Requirement;

// What a capability's name stands for. Impossible if there is no such name.
Requirement requirement_named(const char *name);
// What a builtin function needs. Impossible if that is not on record.
Requirement requirement_of_builtin(Pool *pool, Id decl);
// What everything meets.
Requirement requirement_of_nothing(void);
bool requirement_is_nothing(Requirement requirement);
uint32_t requirement_stages(Requirement requirement);
// A bit for each IrTarget.
uint32_t requirement_targets(Requirement requirement);

// These make their results in the arena.
Requirement requirement_both(Arena *arena, Requirement first, Requirement second);
// Where both are possible, the result needs the atoms of both if `adds_atoms`, and else only those
// that they share.
Requirement requirement_either(Arena *arena, Requirement first, Requirement second,
                               bool adds_atoms);
Requirement requirement_on(Arena *arena, Requirement requirement, uint32_t targets,
                           uint32_t stages);

// Null if it is impossible there.
const Alternative *requirement_at(Requirement requirement, IrTarget target, uint32_t stage);
// Adds the atoms that a capability has on its target.
void alternative_add(Alternative *had, const char *name);
bool alternative_implies(const Alternative *had, const Alternative *needed);
// The atoms that are needed and not had, as a list for a message.
const char *alternative_missing(Arena *arena, const Alternative *had, const Alternative *needed);

// A declaration with MODIFIER_REQUIRES has its requirement in an attribute.
Id requirement_attribute(Pool *pool, Requirement requirement);
Requirement requirement_in(const Pool *pool, Id attributes);
