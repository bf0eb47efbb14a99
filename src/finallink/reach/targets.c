// Settles what depends on the target: the cases of switches, capabilities, and a target's own text.
#include "finallink/link.h"
#include "ir/capabilities/sets.h"
#include "ir/target_text.h"

#include <string.h>

// The language of the code that is generated, which may be translated further.
static IrTarget generated_target(const Link *link)
{
    IrTarget target = link->options->target;
    if (!ir_target_is_c_family(target))
        return IR_TARGET_SPIRV;
    return target == IR_TARGET_C ? IR_TARGET_CPP : target;
}

static IrStage current_stage(const Link *link)
{
    return link->program->entry_points.count ? VEC_LAST(&link->program->entry_points).stage
                                             : STAGE_COMPUTE;
}

// What the options and the stage say that a target has.
static Alternative capabilities_of(const Link *link, IrTarget target)
{
    Alternative had = {target, ALL_STAGES};
    alternative_add(&had, ir_stage_name(current_stage(link)));
    bool has_version = false;
    VEC_FOR_EACH (name, &link->options->capabilities) {
        alternative_add(&had, *name);
        has_version |= string_starts_with(*name + (**name == '_'), "spirv_1");
    }
    if (!has_version)
        alternative_add(&had, "spirv_1_5");
    return had;
}

bool link_target_is(const Link *link, const char *name)
{
    Alternative had = capabilities_of(link, generated_target(link));
    const Alternative *needed =
        requirement_at(requirement_named(name), had.target, current_stage(link));
    return needed && alternative_implies(&had, needed);
}

// The label that asks most of what the target has. Failing that, the default, and then the label
// that asks least.
static Id choose_on(Link *link, IrTarget target, Ids labels, bool takes_default)
{
    Pool *pool = link->pool;
    Alternative had = capabilities_of(link, target);
    const Alternative *best = NULL;
    const Alternative *least = NULL;
    Id chosen = 0;
    Id fallback = 0;
    IR_FOR_EACH (label, labels) {
        Requirement named = requirement_named(ir_chars(pool, label));
        link->interface.has_asked_stage |= named.count && requirement_stages(named) != ALL_STAGES;
        const Alternative *needed = requirement_at(named, target, current_stage(link));
        if (!needed)
            continue;
        bool is_met = alternative_implies(&had, needed) || requirement_stages(named) != ALL_STAGES;
        if (is_met && (!best || !alternative_implies(best, needed))) {
            best = needed;
            chosen = label;
        } else if (!is_met && (!least || !alternative_implies(needed, least))) {
            least = needed;
            fallback = label;
        }
    }
    Id otherwise = ir_name(pool, WORD_default);
    if (chosen || !takes_default)
        return chosen;
    return ids_contain(labels, otherwise) ? otherwise : fallback;
}

// A language that is translated from SPIR-V takes its own case, or the default, only if that has
// no text of a target.
static Id choose(Link *link, Ids labels, Ids portable)
{
    IrTarget target = link->options->target;
    Id chosen = 0;
    if (target == IR_TARGET_C) {
        chosen = choose_on(link, target, labels, false);
    } else if (target != generated_target(link)) {
        chosen = choose_on(link, target, labels, true);
        chosen = ids_contain(portable, chosen) ? chosen : 0;
    }
    return chosen ? chosen : choose_on(link, generated_target(link), labels, true);
}

// Returns whether the target has what is needed, or is taken to have it.
static bool check_atoms(Link *link, const Alternative *needed, Id name, Location location)
{
    Pool *pool = link->pool;
    const LinkOptions *options = link->options;
    Alternative had = capabilities_of(link, needed->target);
    if (!options->capabilities.count || alternative_implies(&had, needed))
        return true;
    const char *missing = alternative_missing(&pool->arena, &had, needed);
    if (options->restricts_capabilities)
        ir_error(pool, location, E_OUTSIDE_PROFILE,
                 "'%s' needs %s, which the profile does not have", ir_chars(pool, name), missing);
    else
        ir_warning(pool, location, W_PROFILE_UPGRADED,
                   "'%s' needs %s, which the profile does not have; add it with -capability",
                   ir_chars(pool, name), missing);
    return false;
}

static const Alternative *needed_here(const Link *link, Requirement needs)
{
    const Alternative *needed = requirement_at(needs, link->options->target, current_stage(link));
    return needed ? needed : requirement_at(needs, generated_target(link), current_stage(link));
}

// Returns false after a report.
static bool check_decl(Link *link, Id id, const Decl *entry_point)
{
    Pool *pool = link->pool;
    if (!(ir_decl(pool, id)->modifiers & MODIFIER_REQUIRES))
        return true;
    Requirement needs =
        requirement_in(pool, symbols_decl(link->symbols, id, PART_ATTRIBUTES)->attributes);
    const Alternative *needed = needed_here(link, needs);
    if (!needed)
        ir_fatal(pool, entry_point->location, E_UNAVAILABLE,
                 "'%s' uses what a %s shader for '%s' does not have",
                 ir_chars(pool, ir_decl(pool, id)->name), ir_stage_name(current_stage(link)),
                 ir_target_name(link->options->target));
    // What an entry point declares is added to the profile.
    if (symbols_attribute(link->symbols, link->entry_point, WORD_require))
        return true;
    return check_atoms(link, needed, entry_point->name, entry_point->location);
}

// A type in an entry point's signature needs what its arguments and its fields do.
static void check_type(Link *link, Id type, const Decl *entry_point, Map *seen)
{
    enum { MAX_TYPES = 256 };
    Pool *pool = link->pool;
    NodeKind kind = ir_kind(pool, type);
    if (!ir_kind_is_declared_type(kind) || (kind >= TYPE_VOID && kind <= TYPE_MATRIX) ||
        map_get(seen, type) || seen->count > MAX_TYPES)
        return;
    map_put(&pool->arena, seen, type, 1);
    check_decl(link, ir_operand(pool, type, 0), entry_point);
    IR_FOR_EACH (argument, ir_arguments(pool, type))
        check_type(link, argument, entry_point, seen);
    if (kind != TYPE_STRUCT)
        return;
    IR_FOR_EACH (field, ir_items(pool, symbols_decl_of(link->symbols, type, PART_MEMBERS)->members))
        check_type(link, symbols_decl(link->symbols, field, PART_SIGNATURE)->type, entry_point,
                   seen);
}

void link_check_capabilities(Link *link, Id id)
{
    Pool *pool = link->pool;
    const Decl *decl = symbols_decl(link->symbols, id, PART_SIGNATURE);
    link->entry_point = id;
    if (link->options->ignores_capabilities || !check_decl(link, id, decl))
        return;
    Map seen = {0};
    check_type(link, decl->type, decl, &seen);
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        check_type(link, ir_field(pool, parameter)->type, decl, &seen);
}

static void require_late(Link *link, Requirement needs)
{
    const Alternative *needed = needed_here(link, needs);
    if (!needed || !link->entry_point || link->options->ignores_capabilities)
        return;
    const Decl *entry_point = ir_decl(link->pool, link->entry_point);
    if (!check_atoms(link, needed, entry_point->name, entry_point->location))
        ir_note(link->pool, link->location, "it is required here");
}

Value link_emit_target_op(Link *link, IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    Pool *pool = link->pool;
    Id first = operands.items[0];
    bool takes_text = ir_target_is_c_family(link->options->target);
    if (op == IR_TARGET_IS)
        return ir_bool(pool, link_target_is(link, ir_chars(pool, first)));
    if (op == IR_TARGET_CASE) {
        Id chosen = choose(link, ir_items(pool, ir_operand(pool, first, 1)),
                           ir_items(pool, ir_operand(pool, first, 2)));
        return ir_bool(pool, ids_contain(ir_items(pool, ir_operand(pool, first, 0)), chosen));
    }
    if (op == IR_REQUIRE)
        require_late(link, requirement_in(pool, first));
    if (op == IR_TARGET_TEXT && !takes_text)
        ir_fatal(pool, builder->location, E_UNAVAILABLE,
                 "'__intrinsic_asm' is for C, C++ and CUDA; for '%s', add a '__target_switch' with "
                 "a 'spirv' case or a default",
                 ir_target_name(link->options->target));
    if (op == IR_REQUIRE || !takes_text)
        return 0;
    return ir_emit(builder, op, type ? ir_result_type(pool, link_concrete(link, type)) : 0,
                   operands);
}

const char *link_intrinsic_text(Link *link, Id reference)
{
    Pool *pool = link->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    if (!(decl->modifiers & MODIFIER_TARGET_DEFINED))
        return NULL;
    WordVec labels = {0};
    WordVec texts = {0};
    IR_FOR_EACH (attribute, ir_items(pool, link_attributes(link, reference))) {
        Ids arguments = ir_arguments(pool, attribute);
        bool has_target = arguments.count && ir_kind(pool, arguments.items[0]) == NODE_STRING;
        if (ir_word(pool, ir_operand(pool, attribute, 0)) != WORD___target_intrinsic ||
            (!has_target && !ir_target_is_c_family(link->options->target)))
            continue;
        // The text may be a bare name, or be left out if it is the declaration's.
        Id text = arguments.count > 1 ? VEC_LAST(&arguments) : decl->name;
        VEC_PUSH(&pool->arena, &labels,
                 has_target ? arguments.items[0] : ir_name(pool, WORD_default));
        VEC_PUSH(&pool->arena, &texts,
                 ir_kind(pool, text) == NODE_TEXT ? ir_operand(pool, text, 1) : text);
    }
    Id chosen = choose(link, IDS_OF(labels), (Ids){0});
    for (uint32_t i = 0; i < labels.count; i++) {
        if (labels.items[i] == chosen && ir_kind(pool, texts.items[i]) == NODE_STRING)
            return ir_chars(pool, texts.items[i]);
    }
    return NULL;
}

Ids link_concrete_arguments(Link *link, Id reference)
{
    WordVec arguments = {0};
    IR_FOR_EACH (argument, ir_arguments(link->pool, reference))
        VEC_PUSH(&link->pool->arena, &arguments, link_concrete(link, argument));
    return IDS_OF(arguments);
}

Id link_target_type(Link *link, Id type)
{
    Pool *pool = link->pool;
    const char *text =
        ir_target_is_c_family(link->options->target) ? link_intrinsic_text(link, type) : NULL;
    if (!text)
        return 0;
    Ids arguments = link_concrete_arguments(link, type);
    TargetTextSource source = {text,      0,   arguments,
                               arguments, {0}, ir_decl_of(pool, type)->location};
    return ir_list(pool, target_text_operands(pool, &pool->arena, &source));
}
