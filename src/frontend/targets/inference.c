// Works out what declarations require: what they declare, and what their code uses.
#include "frontend/targets/targets.h"

// The code of one function, or of one arm of a switch in it.
typedef struct Region {
    Requirement needs;
    bool has_conflict;
} Region;

Requirement targets_check_names(Pool *pool, const SyntaxVec *names, Location location)
{
    Requirement all = requirement_of_nothing();
    VEC_FOR_EACH (name, names) {
        bool is_name = (*name)->kind == SYNTAX_NAME;
        const char *spelling = is_name ? ir_chars(pool, (*name)->id) : "";
        Requirement one = requirement_named(spelling);
        if (!one.count) {
            ir_error(pool, (*name)->location, E_UNKNOWN_CAPABILITY,
                     is_name ? "'%s' is not a capability" : "expected the name of a capability%s",
                     spelling);
            return requirement_of_nothing();
        }
        all = requirement_both(&pool->arena, all, one);
    }
    if (all.count)
        return all;
    ir_error(
        pool, location, E_CAPABILITY,
        "these capabilities exclude each other; give each target or stage its own '[require]'");
    return requirement_of_nothing();
}

static const Requirement *recall(const Survey *survey, uint64_t key)
{
    uint32_t number = map_get(&survey->numbers, key);
    return number && survey->found.items ? &survey->found.items[number - 1] : NULL;
}

static Requirement remember(Survey *survey, uint64_t key, Requirement requirement)
{
    VEC_PUSH(&survey->pool->arena, &survey->found, requirement);
    map_put(&survey->pool->arena, &survey->numbers, key, survey->found.count);
    return requirement;
}

// Impossible if there is no `[require]`.
static Requirement written_in(Pool *pool, const AttributeVec *attributes, Requirement earlier)
{
    VEC_FOR_EACH (attribute, attributes) {
        if (ir_word(pool, attribute->name) == WORD_require)
            earlier = requirement_either(
                &pool->arena, earlier,
                targets_check_names(pool, &attribute->arguments, attribute->location), true);
    }
    return earlier;
}

static Requirement written_on(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    Unit *unit = &survey->checker->unit;
    Requirement written = {0};
    if (ir_kind(pool, id) == NODE_DECL)
        return written_in(pool, &unit_syntax(unit, id)->declarator.attributes, written);
    if (id == pool->known->root_namespace)
        return written_in(pool, &unit->module_attributes, written);
    IR_FOR_EACH (opening, symbols_find_in(unit->symbols, MODULE_OWN, ir_operand(pool, id, 0),
                                          ir_operand(pool, id, 1))) {
        if (ir_is_decl(pool, opening, DECL_NAMESPACE))
            written = written_in(pool, &unit_syntax(unit, opening)->declarator.attributes, written);
    }
    return written;
}

// On a target that both name, a member needs what its parent does too. Other targets add up.
Requirement survey_declared(Survey *survey, Id id)
{
    Arena *arena = &survey->pool->arena;
    // A derivative has the parent of its function, which may be of another module.
    if (!id ||
        (ir_kind(survey->pool, id) == NODE_DECL && ir_decl(survey->pool, id)->module != MODULE_OWN))
        return requirement_of_nothing();
    const Requirement *known = recall(survey, map_pair(1, id));
    if (known)
        return *known;
    Requirement outer = survey_declared(survey, ir_parent(survey->pool, id));
    Requirement own = written_on(survey, id);
    if (!own.count && ir_is_decl(survey->pool, id, DECL_FUNCTION))
        return outer;
    if (own.count && !requirement_is_nothing(outer)) {
        remember(survey, map_pair(2, id), own);
        Requirement others = requirement_either(
            arena, requirement_on(arena, own, ~requirement_targets(outer), ALL_STAGES),
            requirement_on(arena, outer, ~requirement_targets(own), ALL_STAGES), true);
        own = requirement_either(arena, requirement_both(arena, own, outer), others, true);
    }
    return remember(survey, map_pair(1, id), own.count ? own : outer);
}

// The builtin library lists stages together: `[require(compute, mesh)]`.
static Requirement needs_of_builtin(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    Requirement needs = requirement_of_builtin(pool, id);
    if (needs.count)
        return needs;
    id = ir_is_decl(pool, id, DECL_ACCESSOR) ? ir_parent(pool, id) : id;
    uint32_t stages = 0;
    IR_FOR_EACH (name,
                 ir_arguments(pool, symbols_attribute(survey->checker->symbols, id, WORD_require)))
        stages |= requirement_stages(requirement_named(ir_chars(pool, name)));
    return requirement_on(&pool->arena, requirement_of_nothing(), ~0u,
                          stages ? stages : ALL_STAGES);
}

static void use(Survey *survey, Region *region, Requirement needs, Id what, Location location)
{
    Pool *pool = survey->pool;
    if (requirement_is_nothing(needs) || !needs.count || region->has_conflict)
        return;
    Requirement both = requirement_both(&pool->arena, region->needs, needs);
    region->has_conflict = !both.count;
    if (both.count)
        region->needs = both;
    else
        ir_error(
            pool, location, E_CAPABILITY, "'%s' is for another %s than the code around it",
            ir_kind(pool, what) == NODE_STRING ? ir_chars(pool, what) : ir_describe(pool, what),
            requirement_targets(needs) & requirement_targets(region->needs) ? "stage" : "target");
}

static void use_decl(Survey *survey, Region *region, Id id, Location location)
{
    const Decl *decl = ir_decl(survey->pool, id);
    if (decl->module == MODULE_OWN || decl->modifiers & MODIFIER_REQUIRES)
        use(survey, region, survey_needs(survey, id), decl->name, location);
}

// A type needs what its declaration and its generic arguments do.
static Requirement needs_of_type(Survey *survey, Id type)
{
    Pool *pool = survey->pool;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ADDRESS)
        return needs_of_type(survey, ir_pointee(pool, type));
    if (!ir_kind_is_declared_type(kind) || (kind >= TYPE_ASSOCIATED && kind <= TYPE_MATRIX))
        return requirement_of_nothing();
    const Requirement *known = recall(survey, type);
    if (known)
        return *known;
    Requirement needs = survey_needs(survey, ir_operand(pool, type, 0));
    ir_descend(pool, ir_decl_of(pool, type)->location);
    IR_FOR_EACH (argument, ir_arguments(pool, type))
        needs = requirement_both(&pool->arena, needs, needs_of_type(survey, argument));
    ir_ascend(pool);
    return remember(survey, type, needs);
}

static void use_type(Survey *survey, Region *region, Id type, Location location)
{
    use(survey, region, needs_of_type(survey, type), type, location);
}

// The default is for the targets, or the stages, that no case names.
static Requirement needs_of_labels(Survey *survey, Id cases)
{
    Pool *pool = survey->pool;
    uint32_t targets = 0;
    uint32_t stages = 0;
    IR_FOR_EACH (label, ir_items(pool, ir_operand(pool, cases, 1))) {
        Requirement named = requirement_named(ir_chars(pool, label));
        if (requirement_stages(named) == ALL_STAGES)
            targets |= requirement_targets(named);
        else
            stages |= requirement_stages(named);
    }
    Requirement needs = {0};
    IR_FOR_EACH (label, ir_items(pool, ir_operand(pool, cases, 0))) {
        Requirement one =
            ir_word(pool, label) == WORD_default
                ? requirement_on(&pool->arena, requirement_of_nothing(), ~targets, ~stages)
                : requirement_named(ir_chars(pool, label));
        needs = requirement_either(&pool->arena, needs, one, false);
    }
    return needs;
}

// As in slangc, a call is not held to what its default arguments need.
static bool is_default_argument(const Pool *pool, Id callee)
{
    const Decl *decl = ir_decl_of(pool, callee);
    return ir_word(pool, decl->name) == WORD___default &&
           ir_is_decl(pool, decl->parent, DECL_FUNCTION);
}

static void use_instruction(Survey *survey, Region *region, const IrBody *body, uint32_t index)
{
    Pool *pool = survey->pool;
    const Instruction *instruction = &body->instructions[index];
    Location location = body->locations[index];
    Value callee = instruction->op == IR_CALL ? ir_operands(body, index).items[0] : IR_LOCAL;
    if (!ir_is_local(callee) && ir_kind(pool, callee) == NODE_REFERENCE &&
        !is_default_argument(pool, callee)) {
        use_decl(survey, region, ir_operand(pool, callee, 0), location);
        IR_FOR_EACH (argument, ir_arguments(pool, callee))
            use_type(survey, region, argument, location);
    }
    if (instruction->op == IR_DISCARD)
        use(survey, region, requirement_named("fragment"), ir_name(pool, WORD_discard), location);
    else if (instruction->op == IR_PARAMETER || instruction->op == IR_VARIABLE ||
             instruction->op == IR_GLOBAL)
        use_type(survey, region, instruction->type, location);
}

// Goes on to the end of the construct that `at` is in, and returns the position of that end.
static uint32_t use_code(Survey *survey, Region *region, const IrBody *body, uint32_t at)
{
    // Constructs matter only around the cases of targets, which are rare.
    static const bool may_need[IR_OP_COUNT] = {[IR_CALL] = true,
                                               [IR_DISCARD] = true,
                                               [IR_PARAMETER] = true,
                                               [IR_VARIABLE] = true,
                                               [IR_GLOBAL] = true};
    Pool *pool = survey->pool;
    Requirement arms = {0};
    for (uint32_t depth = 0; at < body->count; at++) {
        IrOp op = body->instructions[at].op;
        if (!(body->flags & OP_RARE ? !ir_op_is(op, OP_ACCESSES | OP_ON_VALUES) : may_need[op]) ||
            (op == IR_VARIABLE && !ir_has(pool, body->instructions[at].type, NODE_HAS_DETAIL)))
            continue;
        Value condition = op == IR_IF ? ir_operands(body, at).items[0] : 0;
        if (condition && ir_op_of(body, condition) == IR_TARGET_CASE) {
            Region arm = {needs_of_labels(survey, ir_operands(body, ir_index(condition)).items[0])};
            arm.has_conflict = !arm.needs.count;
            at = use_code(survey, &arm, body, at + 1);
            arms = requirement_either(&pool->arena, arms, arm.needs, false);
        } else if (op == IR_STATIC_ASSERT) { // the last arm is followed by a refusal
            use(survey, region, arms, ir_name(pool, WORD___target_switch), body->locations[at]);
            arms.count = 0;
        } else if (op == IR_END && !depth--) {
            break;
        } else {
            depth += ir_op_opens_construct(op);
            use_instruction(survey, region, body, at);
        }
    }
    return at;
}

bool survey_check_covers(Survey *survey, Id id, Requirement had, Requirement needed,
                         const char *what)
{
    Pool *pool = survey->pool;
    const Decl *decl = ir_decl(pool, id);
    const char *name = ir_chars(pool, decl->name);
    VEC_FOR_EACH (alternative, &had) {
        const char *target = ir_target_name(alternative->target);
        for (uint32_t stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
            const Alternative *found = requirement_at(needed, alternative->target, stage);
            if (!(alternative->stages >> stage & 1) ||
                (found && alternative_implies(alternative, found)))
                continue;
            if (found)
                ir_error(pool, decl->location, E_UNDECLARED_CAPABILITY,
                         "'%s' needs %s, which %s leaves out", name,
                         alternative_missing(&pool->arena, alternative, found), what);
            else if (requirement_targets(needed) >> alternative->target & 1)
                ir_error(pool, decl->location, E_UNSUPPORTED_PLACE,
                         "'%s' cannot be in a %s shader for '%s', which %s allows", name,
                         ir_stage_name(stage), target, what);
            else
                ir_error(pool, decl->location, E_UNSUPPORTED_PLACE,
                         "'%s' cannot be compiled for '%s', which %s allows", name, target, what);
            return false;
        }
    }
    return true;
}

static Requirement infer(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    const Decl *decl = ir_decl(pool, id);
    Region region = {requirement_of_nothing()};
    if (decl->kind == DECL_STRUCT) {
        IR_FOR_EACH (field, ir_items(pool, decl->members))
            use_type(survey, &region, ir_decl(pool, field)->type, ir_decl(pool, field)->location);
    } else if (decl->body) {
        IrBody body = ir_body(pool, decl->body);
        use_code(survey, &region, &body, 0);
        if (decl->type)
            use_type(survey, &region, decl->type, decl->location);
    } else if (decl->kind == DECL_FUNCTION && ir_is_decl(pool, decl->value, DECL_FUNCTION)) {
        use_decl(survey, &region, decl->value, decl->location); // a prototype's definition
    }
    return region.needs;
}

// Code is held only to its own targets if it names any, and to its stage if it is an entry point.
static Requirement promised_by(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    const Requirement *own = recall(survey, map_pair(2, id));
    Id stage = ir_attribute_string(
        pool, ir_find_attribute(pool, ir_decl(pool, id)->attributes, WORD_shader), 0);
    return requirement_on(&pool->arena, survey_declared(survey, id),
                          own ? requirement_targets(*own) : ~0u,
                          stage ? 1u << ir_stage_named(ir_chars(pool, stage)) : ALL_STAGES);
}

// What is public needs only what it declares, if it declares anything, and is held to that.
static Requirement needs_of_own(Survey *survey, Id id)
{
    Pool *pool = survey->pool;
    const Decl *decl = ir_decl(pool, id);
    Requirement declared = survey_declared(survey, id);
    bool is_declared = !requirement_is_nothing(declared);
    if (decl->kind < DECL_FUNCTION && (decl->kind != DECL_STRUCT || !is_declared))
        return declared;
    remember(survey, id, declared); // for a cycle
    ir_descend(pool, decl->location);
    Requirement inferred = infer(survey, id);
    ir_ascend(pool);
    if (!is_declared)
        return inferred;
    if (decl->modifiers & MODIFIER_PUBLIC && !(decl->modifiers & MODIFIER_SYNTHESIZED)) {
        survey_check_covers(survey, id, promised_by(survey, id), inferred, "its '[require]'");
        return declared;
    }
    Requirement both = requirement_both(&pool->arena, declared, inferred);
    return both.count ? both : declared;
}

Requirement survey_needs(Survey *survey, Id id)
{
    const Requirement *known = recall(survey, id);
    if (known)
        return *known;
    const Decl *decl = ir_decl(survey->pool, id);
    if (decl->module == MODULE_OWN)
        return remember(survey, id, needs_of_own(survey, id));
    if (!(decl->modifiers & MODIFIER_REQUIRES))
        return requirement_of_nothing();
    if (decl->module == MODULE_BUILTIN)
        return remember(survey, id, needs_of_builtin(survey, id));
    return requirement_in(survey->pool,
                          symbols_decl(survey->checker->symbols, id, PART_ATTRIBUTES)->attributes);
}
