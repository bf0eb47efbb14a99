// The command without a name, which is slangc's.
#include "driver/commands/commands.h"

static bool preprocess(Run *run, Command *command, OutputFiles *files)
{
    const Options *options = &run->options;
    Compiled compiled = {0};
    Text text;
    if (!driver_enter(run))
        return false;
    VEC_FOR_EACH (input, &options->inputs) {
        const File *file = driver_file(run, *input);
        if (target_of_path(*input))
            continue;
        if (!driver_read(run, file))
            return false;
        VEC_PUSH(&run->workspace->arena, &compiled.queries, {.kind = QUERY_INPUT, .file = file});
    }
    if (!compiled.queries.count)
        diagnostics_error(run->diagnostics, E_BAD_OPTION, "-E needs a source file");
    if (!compiled.queries.count || !driver_preprocess(run, &compiled, &text))
        return false;
    command_add_output(run, command, files,
                       options->outputs.count ? options->outputs.items[0].path : NULL,
                       text_bytes(&text));
    return true;
}

static bool link_target(Run *run, Command *command, OutputFiles *files, Target target,
                        bool *needs_reflection)
{
    const Options *options = &run->options;
    Product product = {.target = target, .has_reflection = *needs_reflection};
    VEC_FOR_EACH (output, &options->outputs) {
        if (output->target != target)
            continue;
        product.splits_entry_points |= output->entry_point != 0;
        // As in slangc, SPIR-V that has no -o is shown as text.
        if (target == TARGET_SPIRV && !output->path)
            product.target = TARGET_SPIRV_ASSEMBLY;
    }
    if (options->skips_code)
        product.target = TARGET_NONE;
    if (!driver_link(run, &product))
        return false;
    VEC_FOR_EACH (output, &options->outputs) {
        if (output->target == target && product.target)
            command_add_output(
                run, command, files, output->path,
                product.codes.items[output->entry_point ? output->entry_point - 1 : 0]);
    }
    if (*needs_reflection)
        command_add_output(run, command, files, options->reflection_path, product.reflection);
    *needs_reflection = false;
    return true;
}

static bool write_module(Run *run, Command *command, OutputFiles *files, const Output *output)
{
    if (output->target == TARGET_PACK || !run->workspace->inputs.count) {
        diagnostics_error(
            run->diagnostics, E_BAD_OPTION,
            "cannot make '%s': a pack comes from `shc precompile`, and a module from source",
            output->path);
        return false;
    }
    Bytes module = driver_module_file(run, run->workspace->inputs.items[0], (Bytes){0});
    command_add_output(run, command, files, output->path, module);
    return module.size;
}

static bool generate(Run *run, Command *command, OutputFiles *files)
{
    if (!driver_load_inputs(run))
        return false;
    bool needs_reflection = run->options.reflection_path;
    bool is_linked[TARGET_COUNT] = {0};
    VEC_FOR_EACH (output, &run->options.outputs) {
        bool is_container = output->target == TARGET_MODULE || output->target == TARGET_PACK;
        if (is_container ? !write_module(run, command, files, output)
                         : !is_linked[output->target] &&
                               !link_target(run, command, files, output->target, &needs_reflection))
            return false;
        is_linked[output->target] = true;
    }
    return !needs_reflection || link_target(run, command, files, TARGET_NONE, &needs_reflection);
}

bool command_compile(Run *run, Command *command)
{
    options_settle(&run->options, run->diagnostics);
    if (!run->options.inputs.count)
        diagnostics_error(run->diagnostics, E_BAD_OPTION, "there is no input file; see -help");
    if (run->options.watches || run->options.shard)
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "--watch and --shard are for `shc build`");
    if (run->diagnostics->error_count)
        return false;
    OutputFiles files = {0};
    bool succeeded =
        (run->options.only_preprocesses ? preprocess : generate)(run, command, &files) &&
        !run->diagnostics->error_count &&
        command_write(run, command, files, command_dependencies(run));
    if (!succeeded)
        command->output.count = 0;
    timers_add(&run->counts.timers, TIMER_COMPILE, command->start);
    command_add_reports(run);
    return succeeded;
}
