// Which attributes there are, what they take, and what they can be put on.
#include "frontend/rules/rules.h"

#include "ir/parameters.h"
#include <string.h>

enum { MAX_ANY_VALUE_SIZE = 32767, ATTRIBUTE_TARGET_COUNT = 4 };

typedef struct Spelling {
    const char *name;
    uint8_t fewest, most; // arguments
} Spelling;

static const struct {
    unsigned sites;
    const Spelling *spellings;
} known[] = {
    {SITE_LOOP, (const Spelling[]){{"unroll", 0, 1},
                                   {"ForceUnroll", 0, 1},
                                   {"loop", 0, 0},
                                   {"fastopt", 0, 0},
                                   {"allow_uav_condition", 0, 0},
                                   {"MaxIters", 1, 1},
                                   {0}}},
    {SITE_IF | SITE_SWITCH, (const Spelling[]){{"flatten", 0, 0}, {"branch", 0, 0}, {0}}},
    {SITE_SWITCH, (const Spelling[]){{"forcecase", 0, 0}, {"call", 0, 0}, {0}}},
    {SITE_FUNCTION, (const Spelling[]){{"shader", 1, 1},
                                       {"numthreads", 1, 4},
                                       {"earlydepthstencil", 0, 0},
                                       {"maxvertexcount", 1, 1},
                                       {"instance", 1, 1},
                                       {"domain", 1, 1},
                                       {"partitioning", 1, 1},
                                       {"outputtopology", 1, 1},
                                       {"outputcontrolpoints", 1, 1},
                                       {"patchconstantfunc", 1, 1},
                                       {"maxtessfactor", 1, 1},
                                       {"WaveSize", 1, 3},
                                       {"DerivativeGroupQuad", 0, 0},
                                       {"DerivativeGroupLinear", 0, 0},
                                       {"MaximallyReconverges", 0, 0},
                                       {"QuadDerivatives", 0, 0},
                                       {"RequireFullQuads", 0, 0},
                                       {"Shader64BitIndexing", 0, 0},
                                       {"mutating", 0, 0},
                                       {"nonmutating", 0, 0},
                                       {"constref", 0, 0},
                                       {"ForceInline", 0, 0},
                                       {"noinline", 0, 0},
                                       {"NoRefInline", 0, 0},
                                       {"NoDiscard", 0, 0},
                                       {"NoDiffThis", 0, 0},
                                       {"Differentiable", 0, 1},
                                       {"ForwardDifferentiable", 0, 0},
                                       {"BackwardDifferentiable", 0, 1},
                                       {"MaybeDifferentiable", 0, 0},
                                       {"HasTrivialForwardDerivative", 0, 0},
                                       {"ForwardDerivative", 1, 1},
                                       {"BackwardDerivative", 1, 1},
                                       {"ForwardDerivativeOf", 1, 1},
                                       {"BackwardDerivativeOf", 1, 1},
                                       {"PrimalSubstitute", 1, 1},
                                       {"PrimalSubstituteOf", 1, 1},
                                       {"PreferRecompute", 0, 1},
                                       {"PreferCheckpoint", 0, 0},
                                       {"NonUniformReturn", 0, 0},
                                       {"vk_spirv_instruction", 1, 2},
                                       {"spv_target_env_1_3", 0, 0},
                                       {"CudaKernel", 0, 0},
                                       {"CUDAKernel", 0, 0},
                                       {"CudaHost", 0, 0},
                                       {"CUDAHost", 0, 0},
                                       {"CudaDeviceExport", 0, 0},
                                       {"CUDADeviceExport", 0, 0},
                                       {"TorchEntryPoint", 0, 0},
                                       {"AutoPyBindCUDA", 0, 0},
                                       {"DllImport", 1, 2},
                                       {"DllExport", 0, 0},
                                       {"NodeLaunch", 1, 1},
                                       {"NodeID", 1, 2},
                                       {"NodeIsProgramEntry", 0, 0},
                                       {"NodeDispatchGrid", 3, 3},
                                       {"NodeMaxDispatchGrid", 3, 3},
                                       {0}}},
    {SITE_GLOBAL, (const Spelling[]){{"vk_constant_id", 1, 1},
                                     {"SpecializationConstant", 0, 0},
                                     {"vk_specialization_constant", 0, 0},
                                     {0}}},
    {SITES_OF_VARIABLES, (const Spelling[]){{"vk_binding", 1, 2},
                                            {"vk_push_constant", 0, 0},
                                            {"push_constant", 0, 0},
                                            {"vk_shader_record", 0, 0},
                                            {"shader_record", 0, 0},
                                            {"vk_location", 1, 1},
                                            {"vk_index", 1, 1},
                                            {"vk_input_attachment_index", 1, 1},
                                            {"format", 1, 1},
                                            {"vk_image_format", 1, 1},
                                            {"disable_array_flattening", 0, 0},
                                            {"vk_aliased_pointer", 0, 0},
                                            {"vk_restrict_pointer", 0, 0},
                                            {0}}},
    {SITE_FIELD | SITE_GLOBAL | SITE_PARAMETER, (const Spelling[]){{"vk_offset", 1, 1}, {0}}},
    {SITE_STRUCT, (const Spelling[]){{"raypayload", 0, 0}, {"PyExport", 1, 1}, {0}}},
    {SITE_INTERFACE,
     (const Spelling[]){{"anyValueSize", 1, 1}, {"COM", 1, 1}, {"Specialize", 0, 0}, {0}}},
    {SITE_ENUM, (const Spelling[]){{"Flags", 0, 0}, {"UnscopedEnum", 0, 0}, {0}}},
    {SITES_ALL, (const Spelling[]){{"require", 1, 255},
                                   {"deprecated", 1, 1},
                                   {"RemovedSince", 2, 2},
                                   {"allow", 1, 1},
                                   {"OverloadRank", 1, 1},
                                   {"TreatAsDifferentiable", 0, 0},
                                   {"DerivativeMember", 1, 1},
                                   {"KnownBuiltin", 1, 1},
                                   {"RequirePrelude", 2, 2},
                                   {"builtin", 0, 0},
                                   {"open", 0, 0},
                                   {"sealed", 0, 0},
                                   {"ExperimentalModule", 0, 0},
                                   {0}}},
};

static const Spelling *find_known(const char *name, unsigned *sites)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        for (const Spelling *spelling = known[i].spellings; spelling->name; spelling++) {
            if (spelling->name[0] == name[0] && strcmp(spelling->name, name) == 0) {
                *sites = known[i].sites;
                return spelling;
            }
        }
    }
    return NULL;
}

// The struct that declares an attribute of the user's, or 0.
static Id find_declared(Scope *scope, const AttributeSyntax *attribute)
{
    Pool *pool = scope->pool;

    Syntax *path = NULL;
    for (uint32_t i = 0; i < attribute->path.count || !path; i++) {
        Id part = attribute->path.count ? attribute->path.items[i] : attribute->name;
        if (i + 1 >= attribute->path.count)
            part =
                ir_c_string(pool, string_format(scope->arena, "%sAttribute", ir_chars(pool, part)));
        path = arena_copy(
            scope->arena,
            &(Syntax){.kind = path ? SYNTAX_MEMBER : SYNTAX_NAME, .id = part, .left = path},
            sizeof(Syntax));
    }
    Scope trial = *scope;
    trial.is_quiet = true;
    Expr *type = check_expr(&trial, path);
    bool is_struct = type->kind == EXPR_TYPE && ir_kind(pool, type->id) == TYPE_STRUCT;
    return is_struct && symbols_attribute(scope->symbols, ir_operand(pool, type->id, 0),
                                          WORD___AttributeUsage)
               ? type->id
               : 0;
}

static unsigned sites_of_user_attribute(Scope *scope, Id type)
{
    // In the order of `_AttributeTargets`.
    static const unsigned targets[ATTRIBUTE_TARGET_COUNT] = {
        SITE_STRUCT | SITE_INTERFACE | SITE_ENUM, SITES_OF_VARIABLES, SITE_FUNCTION,
        SITE_PARAMETER};
    Pool *pool = scope->pool;
    unsigned sites = 0;
    IR_FOR_EACH (
        usage, ir_items(pool, symbols_decl_of(scope->symbols, type, PART_ATTRIBUTES)->attributes)) {
        uint64_t target = (uint64_t)ir_attribute_integer(pool, usage, 0, -1);
        if (ir_word(pool, ir_operand(pool, usage, 0)) == WORD___AttributeUsage)
            sites |= target < COUNT_OF(targets) ? targets[target] : SITES_ALL;
    }
    return sites;
}

// The value of an argument that is a literal or a named constant, or 0.
static Id argument_value(Scope *scope, const Syntax *argument)
{
    Scope trial = *scope;
    trial.is_quiet = true;
    Expr *value = check_expr(&trial, argument);
    return value->kind == EXPR_CONSTANT ? value->id : 0;
}

static bool is_listed(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static bool is_valid_integer(const char *name, int64_t number)
{
    enum { FEWEST_LANES = 4, MOST_LANES = 128 };
    if (strcmp(name, "WaveSize") == 0)
        return number >= FEWEST_LANES && number <= MOST_LANES && !(number & (number - 1));
    if (strcmp(name, "anyValueSize") == 0)
        return number >= 0 && number <= MAX_ANY_VALUE_SIZE;
    if (strcmp(name, "__AttributeUsage") == 0)
        return number >= 0 && number < ATTRIBUTE_TARGET_COUNT;
    return number > 0 || strcmp(name, "numthreads") != 0;
}

static void check_argument_value(Scope *scope, const char *name, const Syntax *argument)
{
    static const char *const of_strings[] = {"shader",
                                             "domain",
                                             "partitioning",
                                             "outputtopology",
                                             "patchconstantfunc",
                                             "deprecated",
                                             "format",
                                             "vk_image_format",
                                             NULL};
    static const char *const of_integers[] = {
        "anyValueSize",        "WaveSize",    "maxvertexcount",   "instance",
        "outputcontrolpoints", "ForceUnroll", "__AttributeUsage", NULL};
    Pool *pool = scope->pool;
    bool wants_string = is_listed(name, of_strings);
    bool wants_integer = is_listed(name, of_integers);
    if (strcmp(name, "maxtessfactor") == 0 &&
        ir_kind(pool, argument_value(scope, argument)) == NODE_TEXT)
        check_error(scope, argument->location, E_BAD_ATTRIBUTE, "'%s' takes a number", name);
    if (!wants_string && !wants_integer && strcmp(name, "numthreads") != 0)
        return;
    Id value = argument_value(scope, argument);
    bool is_string = ir_kind(pool, value) == NODE_TEXT;
    const char *text = is_string ? ir_chars(pool, ir_operand(pool, value, 1)) : "";
    if (wants_string ? !is_string : wants_integer && (!value || is_string))
        check_error(scope, argument->location, E_BAD_ATTRIBUTE, "'%s' takes %s", name,
                    wants_string ? "a string" : "a constant integer");
    else if (strcmp(name, "shader") == 0 && !rules_stage_of(text) && strcmp(text, "node") != 0)
        check_error(scope, argument->location, E_BAD_ATTRIBUTE, "'%s' is not a stage", text);
    else if (strstr(name, "format") && !ir_format_named(text) && strcmp(text, "unknown") != 0 &&
             strcmp(text, "bgra8") != 0)
        check_error(scope, argument->location, E_BAD_ATTRIBUTE, "'%s' is not an image format",
                    text);
    else if (ir_is_integer(pool, value) && !is_valid_integer(name, ir_integer_value(pool, value)))
        check_error(scope, argument->location, E_BAD_ATTRIBUTE, "'%s' cannot be %s", name,
                    ir_describe(pool, value));
}

static bool is_ignored(const Pool *pool, const AttributeSyntax *attribute, bool is_known)
{
    Word word = ir_word(pool, attribute->name);
    // The compiler itself writes these, in forms that it relies on.
    bool is_reserved = word == WORD___derivative || word == WORD___requirement ||
                       word == WORD___semantic || word == WORD___bit_width;
    return is_reserved || (!is_known && strncmp(ir_chars(pool, attribute->name), "__", 2) != 0);
}

bool rules_ignores_attribute(Scope *scope, const AttributeSyntax *attribute, Id *declared)
{
    unsigned sites;
    *declared = 0;
    if (!attribute->is_bracketed || !scope->pool->builtins ||
        find_known(ir_chars(scope->pool, attribute->name), &sites))
        return false;
    *declared = find_declared(scope, attribute);
    return is_ignored(scope->pool, attribute, *declared);
}

static void check_attribute(Scope *scope, const AttributeSyntax *attribute, Site site)
{
    Pool *pool = scope->pool;
    const char *name = ir_chars(pool, attribute->name);
    unsigned sites = SITES_ALL;
    const Spelling *spelling = find_known(name, &sites);
    Id type = spelling ? 0 : find_declared(scope, attribute);
    if (type)
        sites = sites_of_user_attribute(scope, type);
    else if (!spelling && is_ignored(pool, attribute, false))
        ir_warning(pool, attribute->location, W_UNKNOWN_ATTRIBUTE,
                   "the unknown attribute '%s' is ignored", name);
    uint32_t count = attribute->arguments.count;
    if (!(sites & site))
        check_error(scope, attribute->location, E_BAD_ATTRIBUTE,
                    "the attribute '%s' is not valid here", name);
    else if (spelling && (count < spelling->fewest || count > spelling->most))
        check_error(scope, attribute->location, E_BAD_ATTRIBUTE,
                    "the attribute '%s' has too %s arguments", name,
                    count > spelling->most ? "many" : "few");
    for (uint32_t i = 0; i < count; i++)
        check_argument_value(scope, name, attribute->arguments.items[i]);
}

void rules_check_attributes(Scope *scope, const AttributeVec *attributes, Site site)
{
    VEC_FOR_EACH (attribute, attributes) {
        if (attribute->is_bracketed && scope->pool->builtins)
            check_attribute(scope, attribute, site);
        if (ir_word(scope->pool, attribute->name) == WORD_nonmutating &&
            syntax_attribute(scope->pool, attributes, WORD_mutating))
            check_error(scope, attribute->location, E_BAD_ATTRIBUTE,
                        "'[nonmutating]' contradicts '[mutating]'");
        if (ir_word(scope->pool, attribute->name) == WORD_numthreads &&
            attribute != syntax_attribute(scope->pool, attributes, WORD_numthreads))
            check_error(scope, attribute->location, E_BAD_ATTRIBUTE,
                        "the size of the group is given twice");
    }
}
