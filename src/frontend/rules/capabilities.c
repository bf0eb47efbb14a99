// Checks `[require(...)]` and `discard` against the targets and stages that a function is for.
//
// Extensions and versions are not compared: the output declares those that its code needs.
#include "frontend/rules/rules.h"

#include <string.h>

static const char *const targets[] = {"hlsl", "glsl", "spirv", "metal",
                                      "wgsl", "cuda", "cpp",   "llvm"};

enum { TARGET_COUNT = COUNT_OF(targets), GLSL = 1 << 1, SPIRV = 1 << 2, ANY = 0xFFFF };

// For each target, a bit for each IrStage.
typedef struct Support {
    uint16_t stages[TARGET_COUNT];
} Support;

typedef struct Survey {
    Checker *checker;
    Map numbers; // of functions, to 1 + an index into `found`
    VEC(Support) found;
} Survey;

static Support support_for(unsigned target_bits, unsigned stage_bits)
{
    Support support;
    for (unsigned i = 0; i < TARGET_COUNT; i++)
        support.stages[i] = target_bits >> i & 1 ? (uint16_t)stage_bits : 0;
    return support;
}

static Support both(Support first, Support second)
{
    for (unsigned i = 0; i < TARGET_COUNT; i++)
        first.stages[i] &= second.stages[i];
    return first;
}

static Support either(Support first, Support second)
{
    for (unsigned i = 0; i < TARGET_COUNT; i++)
        first.stages[i] |= second.stages[i];
    return first;
}

static bool is_empty(Support support)
{
    return memcmp(&support, &(Support){0}, sizeof support) == 0;
}

static IrStage stage_named(const char *name)
{
    return ir_stage_named(strcmp(name, "raygen") == 0 ? "raygeneration" : name);
}

IrStage rules_stage_of(const char *name)
{
    const char *last = strrchr(name, '_');
    return stage_named(last ? last + 1 : name);
}

// A name such as `cuda_glsl_hlsl` or `raytracing_anyhit_closesthit` lists what it allows.
static Support support_of_name(const char *name)
{
    unsigned target_bits = 0;
    unsigned stage_bits = 0;
    bool has_other_words = false;
    char word[32];
    for (const char *at = name; *at; at += *at == '_') {
        size_t length = strcspn(at, "_");
        size_t kept = length < sizeof word ? length : 0;
        memcpy(word, at, kept);
        word[kept] = '\0';
        at += length;
        unsigned target = 0;
        while (target < TARGET_COUNT && strcmp(targets[target], word) != 0)
            target++;
        if (target < TARGET_COUNT)
            target_bits |= 1u << target;
        else if (stage_named(word))
            stage_bits |= 1u << stage_named(word);
        else
            has_other_words |= strcmp(word, "raytracing") != 0;
    }
    if (has_other_words)
        return support_for(
            strncmp(name, "spv", 3) == 0 || strncmp(name, "SPV_", 4) == 0 ? SPIRV | GLSL : ANY,
            ANY);
    return support_for(target_bits ? target_bits : ANY, stage_bits ? stage_bits : ANY);
}

// Targets narrow one another, and stages add up.
static void add_requirement(const Pool *pool, Id node, Support *support, unsigned *stages)
{
    if (ir_kind(pool, node) != NODE_STRING) {
        IR_FOR_EACH (part, ir_items(pool, node))
            add_requirement(pool, part, support, stages);
        return;
    }
    Support named = support_of_name(ir_chars(pool, node));
    for (unsigned i = 0; i < TARGET_COUNT; i++) {
        support->stages[i] = named.stages[i] ? support->stages[i] : 0;
        *stages |= named.stages[i] == ANY ? 0 : named.stages[i];
    }
}

static Support support_of_attribute(const Pool *pool, Id attribute)
{
    Support support = support_for(ANY, ANY);
    unsigned stages = 0;
    IR_FOR_EACH (argument, ir_arguments(pool, attribute))
        add_requirement(pool, argument, &support, &stages);
    return both(support, support_for(ANY, stages ? stages : ANY));
}

// What a declaration and those around it require. Empty if they say nothing.
static Support declared_support(Symbols *symbols, Id id)
{
    Pool *pool = symbols->pool;
    Support support = {0};
    for (; ir_kind(pool, id) == NODE_DECL; id = ir_parent(pool, id)) {
        IR_FOR_EACH (attribute,
                     ir_items(pool, symbols_decl(symbols, id, PART_ATTRIBUTES)->attributes)) {
            if (ir_word(pool, ir_operand(pool, attribute, 0)) == WORD_require)
                support = either(support, support_of_attribute(pool, attribute));
        }
    }
    return support;
}

static Support support_of_function(Survey *survey, Id id);

static Support support_of_instruction(Survey *survey, const IrBody *body, uint32_t index)
{
    const Pool *pool = survey->checker->pool;
    IrOp op = body->instructions[index].op;
    Value callee = op == IR_CALL ? ir_operands(body, index).items[0] : IR_LOCAL;
    if (!ir_is_local(callee) && ir_kind(pool, callee) == NODE_REFERENCE)
        return support_of_function(survey, ir_operand(pool, callee, 0));
    return support_for(ANY, op == IR_DISCARD ? 1u << stage_named("fragment") : ANY);
}

// Narrows `wanted` by each instruction. `culprit` is where nothing was left.
static Support support_of_body(Survey *survey, const Decl *decl, Support wanted, Location *culprit)
{
    Pool *pool = survey->checker->pool;
    if (decl->module != MODULE_OWN || !decl->body)
        return wanted;
    IrBody body = ir_body(pool, decl->body);
    for (uint32_t i = 0; i < body.count && !is_empty(wanted); i++) {
        IrOp op = body.instructions[i].op;
        if (op == IR_TARGET_IS && ir_word(pool, ir_operands(&body, i).items[0]) !=
                                      WORD_SPV_EXT_demote_to_helper_invocation)
            break; // what follows depends on the target
        if (op == IR_CALL || op == IR_DISCARD)
            wanted = both(wanted, support_of_instruction(survey, &body, i));
        *culprit = body.locations[i];
    }
    return wanted;
}

static Support support_of_function(Survey *survey, Id id)
{
    Pool *pool = survey->checker->pool;
    uint32_t number = map_get(&survey->numbers, id);
    if (number && number <= survey->found.count)
        return survey->found.items[number - 1];
    VEC_PUSH(&pool->arena, &survey->found, support_for(ANY, ANY));
    map_put(&pool->arena, &survey->numbers, id, number = survey->found.count);
    Support support = declared_support(survey->checker->symbols, id);
    if (is_empty(support)) {
        Location culprit = ir_decl(pool, id)->location;
        ir_descend(pool, culprit);
        support = support_of_body(survey, ir_decl(pool, id), support_for(ANY, ANY), &culprit);
        ir_ascend(pool);
    }
    survey->found.items[number - 1] = support;
    return support;
}

static void check_decl(Survey *survey, Id id)
{
    Pool *pool = survey->checker->pool;
    const Decl *decl = ir_decl(pool, id);
    const AttributeSyntax *written = syntax_attribute(
        pool, &unit_syntax(&survey->checker->unit, id)->declarator.attributes, WORD_require);
    Id stage = ir_attribute_string(pool, ir_find_attribute(pool, decl->attributes, WORD_shader), 0);
    if (!written && !stage)
        return;
    Support wanted = declared_support(survey->checker->symbols, id);
    if (written && is_empty(wanted)) {
        ir_error(pool, written->location, E_CAPABILITY,
                 "no target has all of these capabilities; give each target its own '[require]'");
        return;
    }
    wanted = is_empty(wanted) ? support_for(ANY, ANY) : wanted;
    if (stage)
        wanted = both(wanted, support_for(ANY, 1u << stage_named(ir_chars(pool, stage))));
    Location culprit = decl->location;
    if (!is_empty(support_of_body(survey, decl, wanted, &culprit)))
        return;
    ir_error(pool, decl->location, E_CAPABILITY,
             "'%s' uses what its stage or its targets do not have", ir_chars(pool, decl->name));
    ir_note(pool, culprit, "this is for another stage or target");
}

void rules_check_capabilities(Checker *checker)
{
    Survey survey = {.checker = checker};
    if (checker->unit.job->options->ignores_capabilities)
        return;
    for (uint32_t i = 0; i < checker->pool->decls.count; i++) {
        if (ir_decl(checker->pool, checker->pool->decls.items[i])->attributes)
            check_decl(&survey, checker->pool->decls.items[i]);
    }
}
