// The options that choose targets, profiles, entry points and outputs.
#include "driver/options/table.h"
#include "ir/capabilities/sets.h"

#include <string.h>

static const struct {
    const char *names, *extension;
} targets[TARGET_COUNT] = {{" none ", ""},
#define X(target, names, extension) {" " names " ", extension},
                           TARGETS(X)
#undef X
};

// The list has a space on each side of each word.
static bool lists(Arena *arena, const char *list, const char *word)
{
    return word[0] && !strchr(word, ' ') && strstr(list, string_format(arena, " %s ", word));
}

const char *target_extension(Target target)
{
    return targets[target].extension;
}

Target target_of_output(const char *path)
{
    if (ir_stage_of_path(path))
        return TARGET_GLSL;
    if (string_ends_with(path, ".cxx"))
        return TARGET_CPP;
    for (Target target = TARGET_NONE + 1; target < TARGET_COUNT; target++) {
        if (string_ends_with(path, targets[target].extension))
            return target;
    }
    return TARGET_NONE;
}

Target target_of_path(const char *path)
{
    Target target = target_of_output(path);
    return target_is_translated(target) ? TARGET_NONE : target;
}

static bool add_target(OptionParser *parser)
{
    static const char others[] =
        " dxbc dxbc-asm dxil dxil-asm hpp torch host-cpp exe executable "
        "sharedlib dll cuh cubin host-callable callable "
        "object-code metallib metallib-asm wgsl wgsl-spirv slangvm llvm-ir ";
    for (Target target = 0; target < TARGET_COUNT; target++) {
        if (!lists(parser->arena, targets[target].names, parser->value))
            continue;
        if (target)
            VEC_PUSH(parser->arena, &parser->options->targets, target);
        return true;
    }
    if (!lists(parser->arena, others, parser->value))
        return false;
    diagnostics_error(parser->diagnostics, E_UNSUPPORTED, "the target '%s' is not implemented",
                      parser->value);
    return true;
}

static bool add_output(OptionParser *parser)
{
    Options *options = parser->options;
    VEC_PUSH(parser->arena, &options->outputs,
             {parser->value, options->targets.count ? VEC_LAST(&options->targets) : TARGET_NONE,
              options->link.entry_points.count});
    return parser->value[0];
}

// `main<int, 3>` is `main -specialize int -specialize 3`.
static bool add_entry_point(OptionParser *parser)
{
    LinkOptions *link = &parser->options->link;
    const char *start = parser->value + strcspn(parser->value, "<");
    const char *name = arena_string(parser->arena, parser->value, (size_t)(start - parser->value));
    VEC_PUSH(parser->arena, &link->entry_points, {name, STAGE_NONE});
    int depth = 0;
    for (const char *at = start; *at; at++) {
        depth += (*at == '<') - (*at == '>');
        if (!depth && at[1])
            return false;
        if (depth && (depth > 1 || *at != ','))
            continue;
        VEC_PUSH(parser->arena, &link->choices,
                 {CHOICE_ARGUMENT, NULL,
                  arena_string(parser->arena, start + 1, (size_t)(at - start - 1)),
                  link->entry_points.count - 1});
        start = at;
    }
    return !depth;
}

static bool give_stage(Options *options, IrStage stage)
{
    if (options->link.entry_points.count)
        VEC_LAST(&options->link.entry_points).stage = stage;
    else
        options->pending_stage = stage;
    return stage;
}

static bool set_stage(OptionParser *parser)
{
    return give_stage(parser->options, ir_stage_named(parser->value));
}

static bool is_shader_model(Arena *arena, const char *version)
{
    return lists(arena,
                 " 4_0 4_0_level_9_0 4_0_level_9_1 4_0_level_9_3 4_1 5_0 5_1 6_0 6_1 6_2 6_3 6_4 "
                 "6_5 6_6 6_7 6_8 6_9 6_10 ",
                 version);
}

static bool is_glsl_version(Arena *arena, const char *version)
{
    return lists(arena, " 110 120 130 140 150 330 400 410 420 430 440 450 460 ", version);
}

static bool add_capability(OptionParser *parser, const char *name)
{
    Arena *arena = parser->arena;
    const char *plain = name + (name[0] == '_');
    VEC_PUSH(arena, &parser->options->link.capabilities, name);
    if (string_starts_with(plain, "spirv_1_") && lists(arena, " 0 1 2 3 4 5 6 ", plain + 8)) {
        parser->options->spirv.minor_version = plain[8] < '3' ? 3 : (uint32_t)(plain[8] - '0');
        return true;
    }
    if (strcmp(name, "spirv_latest") == 0)
        parser->options->spirv.minor_version = 6;
    return (string_starts_with(plain, "sm_") && is_shader_model(arena, plain + 3)) ||
           (string_starts_with(plain, "glsl_") && is_glsl_version(arena, plain + 5)) ||
           requirement_named(name).count || requirement_named(plain).count;
}

static bool add_capabilities_from(OptionParser *parser, const char *at)
{
    for (size_t length;; at += length + 1) {
        length = strcspn(at, "+");
        if (!add_capability(parser, arena_string(parser->arena, at, length)))
            return false;
        if (!at[length])
            return true;
    }
}

static bool add_capabilities(OptionParser *parser)
{
    return add_capabilities_from(parser, parser->value);
}

// A profile is a capability, or one of `cs_6_5`, `lib_6_6`, `glsl_fragment` and `glsl_vertex_450`.
static bool add_profile(OptionParser *parser, const char *name)
{
    Arena *arena = parser->arena;
    bool is_glsl = string_starts_with(name, "glsl_");
    const char *rest = name + (is_glsl ? 5 : 0);
    const char *prefix = arena_string(arena, rest, strcspn(rest, "_"));
    const char *version = rest + strlen(prefix) + (rest[strlen(prefix)] == '_');
    IrStage stage = prefix[0] ? ir_stage_named(prefix) : STAGE_NONE;
    if (!stage && strcmp(prefix, "lib") != 0)
        return add_capability(parser, name);
    if (stage)
        give_stage(parser->options, stage);
    if (is_glsl)
        return !version[0] || is_glsl_version(arena, version);
    return add_capability(parser, string_format(arena, "sm_%s", version));
}

static bool set_profile(OptionParser *parser)
{
    size_t length = strcspn(parser->value, "+");
    return add_profile(parser, arena_string(parser->arena, parser->value, length)) &&
           (!parser->value[length] || add_capabilities_from(parser, parser->value + length + 1));
}

static bool set_optimization(OptionParser *parser)
{
    static const char *const levels[] = {" 0 none ", " 1 default ", " 2 high ", " 3 maximal "};
    for (uint32_t level = 0; level < COUNT_OF(levels); level++) {
        if (lists(parser->arena, levels[level], parser->value[0] ? parser->value : "1")) {
            parser->options->link.optimization_level = level > 0;
            parser->options->downstream_level = level > 1 ? level : 0;
            return true;
        }
    }
    return false;
}

static bool set_debug_level(OptionParser *parser)
{
    static const char *const levels[] = {" -g0 -gnone ", " -g1 -gminimal ", " -g -g2 -gstandard ",
                                         " -g3 -gmaximal "};
    for (uint32_t level = 0; level < COUNT_OF(levels); level++) {
        if (lists(parser->arena, levels[level], parser->name))
            parser->options->spirv.debug_level = level;
    }
    parser->options->frontend.names_variables = parser->options->spirv.debug_level >= 2;
    return true;
}

static bool set_floating_point_mode(OptionParser *parser)
{
    parser->options->link.is_precise = parser->options->spirv.is_precise =
        strcmp(parser->value, "precise") == 0;
    return lists(parser->arena, " precise fast default ", parser->value);
}

static bool add_tool_argument(OptionParser *parser)
{
    Options *options = parser->options;
    bool is_for_nvrtc = strcmp(parser->name, "-Xnvrtc") == 0;
    Strings *arguments = is_for_nvrtc ? &options->nvrtc_arguments : &options->compiler_arguments;
    VEC_PUSH(parser->arena, arguments, parser->value);
    return true;
}

const Option target_options[] = {
    {"-o", "FILE", add_output, 0,
     "Write the result there; - is the standard output. A .slang-module file gets the module.",
     SCOPE_NONE},
    {"-target", "NAME", add_target, 0,
     "What to generate: spirv, spirv-asm, glsl, hlsl, metal, cuda, ptx, c, cpp or "
     "shader-sharedlib.",
     SCOPE_NONE},
    {"-entry", "NAME", add_entry_point, 0,
     "Compile this entry point. The default is all marked [shader]."},
    {"-stage", "NAME", set_stage, 0, "The stage of the last entry point."},
    {"-profile", "NAME", set_profile, 0, "A profile, such as spirv_1_4 or cs_6_5."},
    {"-capability", "NAMES", add_capabilities, 0, "Capabilities of the target, joined by +."},
    {"-O", "LEVEL", set_optimization, 0,
     "0 for only what legal output needs; 1 is the default; 2 and 3 add SPIRV-Tools' optimizer."},
    {"-validate-spirv", NULL, SETS(validates_spirv), "Check the code with SPIRV-Tools."},
    {"-nvrtc-path", "FILE", SETS(nvrtc_path), "The NVRTC library that makes PTX."},
    {"-Xnvrtc", "ARGUMENT", add_tool_argument, 0, "Pass an argument to NVRTC."},
    {"-Xgenericcpp", "ARGUMENT", add_tool_argument, 0, "Pass an argument to the C compiler."},
    {"-Xgcc", "ARGUMENT", add_tool_argument, 0, "The same."},
    {"-Xclang", "ARGUMENT", add_tool_argument, 0, "The same."},
    {"-reflection-json", "FILE", SETS(reflection_path), "Write the parameters and their layout.",
     SCOPE_NONE},
    {"-no-codegen", NULL, SETS(skips_code), "Link, but generate no code."},
    {"-skip-codegen", NULL, SETS(skips_code), "The same."},
    {"-report-checkpoint-intermediates", NULL, SETS(link.reports_checkpoints),
     "Note the values that backward derivatives keep."},
    {"-dump-ir", NULL, SETS(link.dumps_ir), "Print the linked IR."},
    {"-fp-mode", "MODE", set_floating_point_mode, 0,
     "precise keeps operations from being fused; fast and default allow it."},
    {"-floating-point-mode", "MODE", set_floating_point_mode, 0, "The same."},
    {"-g0", NULL, set_debug_level, 0, "No debug information (the default).", SCOPE_BOTH},
    {"-g1", NULL, set_debug_level, 0, "Lines.", SCOPE_BOTH},
    {"-g2", NULL, set_debug_level, 0, "Lines, functions and source text.", SCOPE_BOTH},
    {"-g3", NULL, set_debug_level, 0, "The same.", SCOPE_BOTH},
    {"-g", NULL, set_debug_level, 0, "The same.", SCOPE_BOTH},
    {"-gnone", NULL, set_debug_level, 0, "The same as -g0.", SCOPE_BOTH},
    {"-gminimal", NULL, set_debug_level, 0, "The same as -g1.", SCOPE_BOTH},
    {"-gstandard", NULL, set_debug_level, 0, "The same as -g2.", SCOPE_BOTH},
    {"-gmaximal", NULL, set_debug_level, 0, "The same as -g3.", SCOPE_BOTH},
    {0},
};

static uint32_t count_outputs(const Options *options, Target target)
{
    uint32_t count = 0;
    VEC_FOR_EACH (output, &options->outputs)
        count += output->target == target;
    return count;
}

static Target choose_target(const Options *options, const Output *output)
{
    Target implied = target_of_output(output->path);
    bool is_allowed = !options->targets.count || implied == TARGET_MODULE || implied == TARGET_PACK;
    VEC_FOR_EACH (target, &options->targets)
        is_allowed |= *target == implied;
    if (is_allowed)
        return implied;
    return output->target ? output->target : options->targets.items[0];
}

// The sole output of a target gets all entry points; each of several gets the one before it.
static void settle_outputs(Options *options, Diagnostics *diagnostics)
{
    VEC_FOR_EACH (output, &options->outputs) {
        output->target = choose_target(options, output);
        if (!output->target && !options->only_preprocesses && !diagnostics->error_count)
            diagnostics_error(diagnostics, E_BAD_OPTION,
                              "'%s' does not tell the target; use -target", output->path);
    }
    VEC_FOR_EACH (output, &options->outputs) {
        if (count_outputs(options, output->target) == 1 || output->target == TARGET_MODULE)
            output->entry_point = 0;
        for (const Output *other = options->outputs.items; other < output; other++) {
            if (other->target == output->target &&
                (other->entry_point == output->entry_point || !other->entry_point))
                diagnostics_error(diagnostics, E_BAD_OPTION,
                                  "'%s' and '%s' need an -entry each, before their -o", other->path,
                                  output->path);
        }
    }
    VEC_FOR_EACH (target, &options->targets) {
        if (!count_outputs(options, *target) && !count_outputs(options, TARGET_MODULE))
            VEC_PUSH(diagnostics->output.arena, &options->outputs, {NULL, *target, 0});
    }
}

void options_settle(Options *options, Diagnostics *diagnostics)
{
    if (!options->pending_stage && options->inputs.count == 1)
        options->pending_stage = ir_stage_of_path(options->inputs.items[0]);
    if (options->pending_stage && !options->link.entry_points.count)
        VEC_PUSH(diagnostics->output.arena, &options->link.entry_points, {"main", STAGE_NONE});
    VEC_FOR_EACH (entry_point, &options->link.entry_points)
        entry_point->stage = entry_point->stage ? entry_point->stage : options->pending_stage;
    settle_outputs(options, diagnostics);
    if (options->spirv.includes_source && !options->spirv.debug_level)
        diagnostics_error(diagnostics, E_BAD_OPTION,
                          "-debug-info-include-source needs -g1 or more");
}
