// The command without a name, which is slangc's.
#include "driver/commands/commands.h"
#include "driver/commands/footprints.h"
#include "driver/spirv/spirv.h"

static bool preprocess(Run *run, Command *command, OutputFiles *files)
{
    const Options *options = &run->options;
    Compiled compiled = {0};
    Text text;
    if (!driver_enter(run))
        return false;
    VEC_FOR_EACH (input, &options->inputs) {
        const File *file = driver_file(run, *input);
        if (driver_is_binary(*input))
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
        if (target == TARGET_SPIRV && !output->path && !options->files.embed_style &&
            !options->files.separates_debug_info)
            product.target = TARGET_SPIRV_ASSEMBLY;
    }
    if (options->skips_code)
        product.target = TARGET_NONE;
    if (!driver_link(run, &product))
        return false;
    VEC_FOR_EACH (output, &options->outputs) {
        if (output->target == target && product.target)
            command_add_code(
                run, command, files, output,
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
    const LoadedModule *input = run->workspace->inputs.items[0];
    Bytes embedded = driver_embed_code(run, input);
    if (run->diagnostics->error_count)
        return false;
    Bytes module = driver_module_file(run, input, embedded);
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

static Footprint start_footprint(Run *run, const Command *command)
{
    Hash128 key = run->session->build_id;
    VEC_FOR_EACH (argument, &command->arguments)
        hash_add_string(&key, *argument);
    VEC_FOR_EACH (output, &run->options.outputs)
        driver_add_tool(run, output->target, &key);
    return (Footprint){key, ""};
}

// The results are two counts, the warnings, the standard output, and each file's path and piece.
static bool replay(Run *run, Command *command, OutputFiles *files, Bytes results)
{
    ImageCursor cursor = image_cursor(results);
    uint32_t module_count = (uint32_t)image_get_number(&cursor);
    uint32_t link_count = (uint32_t)image_get_number(&cursor);
    Bytes warnings = image_get_bytes(&cursor);
    Bytes output;
    OutputFiles found = {0};
    if (!driver_find_piece(run, image_get_hash(&cursor), &output))
        return false;
    while (cursor.at < cursor.end && !cursor.has_failed) {
        VEC_PUSH(run->arena, &found, {image_get_string(&cursor)});
        if (!driver_find_piece(run, image_get_hash(&cursor), &VEC_LAST(&found).contents))
            return false;
    }
    *files = found;
    text_append(&command->output, output.data, output.size);
    text_append(&run->diagnostics->output, warnings.data, warnings.size);
    run->counts.modules_from_cache = module_count;
    run->counts.links_from_cache = link_count;
    return true;
}

// Following the recipes of a few small modules takes no longer.
static bool is_worth_replaying(const Run *run)
{
    enum { COST_OF_A_MODULE = 8 << 10, LEAST_COST = 64 << 10 };
    size_t cost = 0;
    VEC_FOR_EACH (module, &run->workspace->modules)
        cost += COST_OF_A_MODULE + (*module)->module.image.file.size;
    // A link reads little of a pack, and a replay would have to hash it all.
    return cost >= LEAST_COST && !run->workspace->packs.count;
}

static bool generate_or_replay(Run *run, Command *command, OutputFiles *files)
{
    if (!run->session->has_disk_store)
        return generate(run, command, files);
    Footprint footprint = start_footprint(run, command);
    bool is_found =
        footprint_find(run, &footprint, false) && replay(run, command, files, footprint.results);
    footprint_assume(run, is_found ? &footprint : NULL);
    uint32_t quiet_until = run->diagnostics->output.count;
    if (is_found || !generate(run, command, files) || run->diagnostics->error_count)
        return is_found;
    if (!is_worth_replaying(run))
        return true;
    const Counts *counts = &run->counts;
    Text results = {.arena = run->arena};
    image_put_number(&results, counts->modules_compiled + counts->modules_from_cache);
    image_put_number(&results, counts->links + counts->links_from_cache);
    image_put_bytes(&results, driver_diagnostics_since(run, quiet_until));
    image_put_hash(&results, driver_put_piece(run, text_bytes(&command->output)));
    VEC_FOR_EACH (file, files) {
        image_put_string(&results, file->path);
        image_put_hash(&results, driver_put_piece(run, file->contents));
    }
    footprint_take(run, &footprint, text_bytes(&results));
    footprint_store(run, &footprint);
    return true;
}

bool command_compile(Run *run, Command *command)
{
    options_settle(&run->options, run->diagnostics);
    if (!run->options.inputs.count)
        diagnostics_error(run->diagnostics, E_BAD_OPTION, "there is no input file; see -help");

    if (run->diagnostics->error_count)
        return false;
    OutputFiles files = {0};
    bool succeeded =
        (run->options.only_preprocesses ? preprocess : generate_or_replay)(run, command, &files) &&
        !run->diagnostics->error_count &&
        command_write(run, command, files, command_dependencies(run, (Strings){0}));
    if (!succeeded)
        command->output.count = 0;
    timers_add(&run->counts.timers, TIMER_COMPILE, command->start);
    command_add_reports(run);
    return succeeded;
}
