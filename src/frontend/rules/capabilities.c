// Checks the requirements of a module's declarations against each other, and records them.
#include "frontend/rules/rules.h"
#include "frontend/targets/targets.h"

IrStage rules_stage_of(const char *name)
{
    IrStage stage = ir_stage_named(name);
    uint32_t stages = stage ? 0 : requirement_stages(requirement_named(name));
    for (IrStage only = STAGE_VERTEX; only < STAGE_COUNT; only++)
        stage = stages == 1u << only ? only : stage;
    return stage;
}

static bool declares_requirement(const Survey *survey, Id id)
{
    return syntax_attribute(survey->pool,
                            &unit_syntax(&survey->checker->unit, id)->declarator.attributes,
                            WORD_require);
}

static Requirement needs_of_type(Survey *survey, Id type)
{
    return ir_kind_is_declared_type(ir_kind(survey->pool, type))
               ? survey_needs(survey, ir_operand(survey->pool, type, 0))
               : requirement_of_nothing();
}

// What stands in for something else must run wherever that does, and if `is_exact`, nowhere else.
static void check_stand_in(Survey *survey, Id id, Requirement promised, const char *what,
                           bool is_exact)
{
    Pool *pool = survey->pool;
    Requirement needs = survey_needs(survey, id);
    if (requirement_is_nothing(promised) || !survey_check_covers(survey, id, promised, needs, what))
        return;
    if (is_exact && (requirement_targets(needs) & ~requirement_targets(promised) ||
                     requirement_stages(needs) & ~requirement_stages(promised)))
        ir_error(pool, ir_decl(pool, id)->location, E_UNSUPPORTED_PLACE,
                 "'%s' has a target or a stage that %s does not",
                 ir_chars(pool, ir_decl(pool, id)->name), what);
}

static void check_implementations(Survey *survey, Id container, Id interface)
{
    Pool *pool = survey->pool;
    Symbols *symbols = survey->checker->symbols;
    IR_FOR_EACH (required,
                 ir_items(pool, symbols_decl_of(symbols, interface, PART_MEMBERS)->members)) {
        const Decl *decl = ir_decl(pool, required);
        if (decl->kind != DECL_FUNCTION || requirement_is_nothing(survey_needs(survey, required)))
            continue;
        Ids found = symbols_members(symbols, container, decl->name);
        if (found.count == 1 && ir_is_decl(pool, found.items[0], DECL_FUNCTION))
            check_stand_in(survey, found.items[0], survey_needs(survey, required),
                           "the interface's requirement",
                           !requirement_is_nothing(survey_needs(survey, found.items[0])));
    }
}

static void check_bases(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    const Decl *decl = ir_decl(pool, id);
    IR_FOR_EACH (base, ir_items(pool, decl->bases)) {
        if (decl->kind != DECL_EXTENSION && declares_requirement(survey, id))
            check_stand_in(survey, id, needs_of_type(survey, base), "its base", true);
        if (survey->checker->unit.language_version >= 2026 && decl->kind != DECL_INTERFACE &&
            ir_kind(pool, base) == TYPE_INTERFACE)
            check_implementations(survey, id, base);
    }
}

// An extension and its instance members can be used only where the extended type can.
static bool fits_extended(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    const Decl *decl = ir_decl(pool, id);
    Id extension = id;
    while (ir_kind(pool, extension) == NODE_DECL && ir_decl(pool, extension)->kind >= DECL_FUNCTION)
        extension = ir_parent(pool, extension);
    if (!ir_is_decl(pool, extension, DECL_EXTENSION) ||
        (decl->kind == DECL_FUNCTION && decl->modifiers & MODIFIER_STATIC))
        return true;
    Id type = ir_decl(pool, extension)->type;
    Requirement own = survey_declared(survey, id);
    bool fits = requirement_both(&pool->arena, own, needs_of_type(survey, type)).count;
    if (!fits)
        ir_error(pool, decl->location, E_CAPABILITY,
                 "this has no target and stage in common with '%s'", ir_describe(pool, type));
    return fits;
}

static void check_decl(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    Decl *decl = ir_decl(pool, id);
    if (decl->modifiers & MODIFIER_REQUIRES && decl->kind != DECL_NAMESPACE &&
        !fits_extended(survey, id))
        return;
    if (decl->kind <= DECL_EXTENSION && decl->bases)
        check_bases(survey, id);
    if (decl->kind > DECL_INTERFACE && (decl->kind < DECL_FUNCTION || decl->kind > DECL_ACCESSOR))
        return;
    Requirement needs = survey_needs(survey, id);
    if (requirement_is_nothing(needs))
        return;
    decl->modifiers |= MODIFIER_REQUIRES;
    decl->attributes = ir_list_append(pool, decl->attributes, requirement_attribute(pool, needs));
}

void rules_check_capabilities(Checker *checker)
{
    Pool *pool = checker->pool;
    Survey survey = {checker, pool};
    bool is_ignored = checker->unit.job->options->ignores_capabilities;
    for (uint32_t i = 0; i < pool->decls.count; i++) {
        Id id = pool->decls.items[i];
        if (ir_decl(pool, id)->modifiers & MODIFIER_TARGET_DEFINED)
            targets_check_intrinsics(checker, id);
        if (!is_ignored)
            check_decl(&survey, id);
    }
}
