// Looks up capabilities by name, and combines and compares requirements.
#include "ir/capabilities/tables.h"

#include <stdlib.h>
#include <string.h>

typedef VEC(Alternative) Alternatives;

const char *ir_target_name(IrTarget target)
{
    static const char names[IR_TARGET_COUNT][8] = {"spirv", "cpp",   "c",    "cuda", "glsl",
                                                   "hlsl",  "metal", "wgsl", "llvm", "slangvm"};
    return names[target];
}

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, capability_text + ((const CapabilityName *)entry)->name);
}

static Requirement look_up(const char *name, const CapabilityName *table, uint32_t count)
{
    const CapabilityName *entry = bsearch(name, table, count, sizeof *table, compare_names);
    return entry ? (Requirement){capability_alternatives + entry->first_alternative, entry->count}
                 : (Requirement){0};
}

Requirement requirement_named(const char *name)
{
    return look_up(name, capability_names, capability_name_count);
}

Requirement requirement_of_builtin(Pool *pool, Id decl)
{
    const char *name = ir_chars(pool, ir_decl(pool, decl)->name);
    if (ir_kind(pool, ir_parent(pool, decl)) == NODE_DECL)
        name = string_format(&pool->arena, ".%s", name);
    return look_up(name, capability_builtins, capability_builtin_count);
}

Requirement requirement_of_nothing(void)
{
    static const Alternative all[IR_TARGET_COUNT] = {
        {0, ALL_STAGES}, {1, ALL_STAGES}, {2, ALL_STAGES}, {3, ALL_STAGES}, {4, ALL_STAGES},
        {5, ALL_STAGES}, {6, ALL_STAGES}, {7, ALL_STAGES}, {8, ALL_STAGES}, {9, ALL_STAGES}};
    return (Requirement){all, IR_TARGET_COUNT};
}

bool requirement_is_nothing(Requirement requirement)
{
    const Alternative *all = requirement_of_nothing().items;
    return requirement.items == all ||
           (requirement.count == IR_TARGET_COUNT &&
            memcmp(requirement.items, all, IR_TARGET_COUNT * sizeof *all) == 0);
}

uint32_t requirement_stages(Requirement requirement)
{
    uint32_t stages = 0;
    VEC_FOR_EACH (alternative, &requirement)
        stages |= alternative->stages;
    return stages;
}

uint32_t requirement_targets(Requirement requirement)
{
    uint32_t targets = 0;
    VEC_FOR_EACH (alternative, &requirement)
        targets |= 1u << alternative->target % IR_TARGET_COUNT;
    return targets;
}

// Merges it with one that differs only in its stages.
static void add(Arena *arena, Alternatives *alternatives, Alternative added)
{
    VEC_FOR_EACH (other, alternatives) {
        if (other->target == added.target &&
            memcmp(other->atoms, added.atoms, sizeof added.atoms) == 0) {
            other->stages |= added.stages;
            return;
        }
    }
    if (added.stages)
        VEC_PUSH(arena, alternatives, added);
}

static Alternatives overlap(Arena *arena, Requirement first, Requirement second, bool adds_atoms)
{
    Alternatives result = {0};
    VEC_FOR_EACH (one, &first) {
        VEC_FOR_EACH (other, &second) {
            if (one->target != other->target)
                continue;
            Alternative both = {one->target, one->stages & other->stages};
            for (int i = 0; i < ATOM_WORD_COUNT; i++)
                both.atoms[i] =
                    adds_atoms ? one->atoms[i] | other->atoms[i] : one->atoms[i] & other->atoms[i];
            add(arena, &result, both);
        }
    }
    return result;
}

Requirement requirement_both(Arena *arena, Requirement first, Requirement second)
{
    if (requirement_is_nothing(first))
        return second;
    if (first.items == second.items || requirement_is_nothing(second))
        return second.count ? first : second;
    Alternatives result = overlap(arena, first, second, true);
    return (Requirement){result.items, result.count};
}

static void add_difference(Arena *arena, Alternatives *result, Requirement from,
                           Requirement without)
{
    VEC_FOR_EACH (one, &from) {
        Alternative rest = *one;
        VEC_FOR_EACH (other, &without)
            rest.stages &= other->target == one->target ? ~other->stages : ~0u;
        add(arena, result, rest);
    }
}

Requirement requirement_either(Arena *arena, Requirement first, Requirement second, bool adds_atoms)
{
    Alternatives all = overlap(arena, first, second, adds_atoms);
    add_difference(arena, &all, first, second);
    add_difference(arena, &all, second, first);
    // In the order of targets, so that requiring nothing has one form.
    Alternatives sorted = {0};
    for (uint32_t target = 0; target < IR_TARGET_COUNT; target++) {
        VEC_FOR_EACH (alternative, &all) {
            if (alternative->target == target)
                VEC_PUSH(arena, &sorted, *alternative);
        }
    }
    return (Requirement){sorted.items, sorted.count};
}

Requirement requirement_on(Arena *arena, Requirement requirement, uint32_t targets, uint32_t stages)
{
    Alternatives result = {0};
    VEC_FOR_EACH (one, &requirement) {
        Alternative kept = *one;
        kept.stages &= targets >> one->target % IR_TARGET_COUNT & 1 ? stages : 0;
        add(arena, &result, kept);
    }
    return (Requirement){result.items, result.count};
}

const Alternative *requirement_at(Requirement requirement, IrTarget target, uint32_t stage)
{
    VEC_FOR_EACH (alternative, &requirement) {
        if (alternative->target == target && alternative->stages >> stage & 1)
            return alternative;
    }
    return NULL;
}

bool alternative_implies(const Alternative *had, const Alternative *needed)
{
    for (int i = 0; i < ATOM_WORD_COUNT; i++) {
        if (needed->atoms[i] & ~had->atoms[i])
            return false;
    }
    return true;
}

void alternative_add(Alternative *had, const char *name)
{
    Requirement named = requirement_named(name);
    VEC_FOR_EACH (alternative, &named) {
        for (int i = 0; i < ATOM_WORD_COUNT && alternative->target == had->target; i++)
            had->atoms[i] |= alternative->atoms[i];
    }
}

static bool has_atom(const Alternative *alternative, const CapabilityAtom *atom)
{
    return alternative->atoms[atom->bit / 32] >> atom->bit % 32 & 1;
}

const char *alternative_missing(Arena *arena, const Alternative *had, const Alternative *needed)
{
    Text names = {.arena = arena};
    Alternative covered = *had;
    for (uint32_t i = capability_atom_count; i--;) {
        const CapabilityAtom *atom = &capability_atoms[i];
        if (atom->target != needed->target || !has_atom(needed, atom) || has_atom(&covered, atom))
            continue;
        const char *name = capability_text + atom->name;
        text_format(&names, "%s'%s'", names.count ? ", " : "", name + (name[0] == '_'));
        alternative_add(&covered, name);
    }
    return text_string(&names);
}

Id requirement_attribute(Pool *pool, Requirement requirement)
{
    Id bytes = ir_string(pool, requirement.count ? (const char *)requirement.items : "",
                         requirement.count * sizeof(Alternative));
    return ir_intern(pool, NODE_ATTRIBUTE, 0,
                     IDS(ir_name(pool, WORD___requirement), ir_text(pool, bytes)));
}

Requirement requirement_in(const Pool *pool, Id attributes)
{
    Id attribute = ir_find_attribute(pool, attributes, WORD___requirement);
    if (!attribute)
        return requirement_of_nothing();
    Id bytes = ir_attribute_string(pool, attribute, 0);
    return (Requirement){(const Alternative *)ir_chars(pool, bytes),
                         ir_length(pool, bytes) / sizeof(Alternative)};
}
