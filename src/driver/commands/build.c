// `shc build`: makes every permutation of a manifest, once or whenever a file is saved.
#include "driver/commands/build.h"

#include <string.h>

enum { MAX_FAILURES_NAMED = 100, MICROSECONDS_BETWEEN_LOOKS = 100 * 1000 };

static bool is_in_folder(Run *run, void *folder, Hash128 hash, Target target)
{
    return folder_has(run, folder, (OutputName){hash, target});
}

static bool build_permutation(Run *run, Batch *batch, uint32_t index)
{
    const Build *build = batch->context;
    manifest_apply(run, batch->command, &build->manifest,
                   build->manifest.permutations.items[index]);
    Product product = {.is_at_hand = is_in_folder, .context = build->folder};
    if (!driver_load_request(run, &product.target))
        return false;
    product.has_reflection = product.target != TARGET_HLSL && product.target != TARGET_METAL;
    if (!driver_link(run, &product))
        return false;
    Built built = {{product.code_hash, product.target},
                   {product.has_reflection ? product.reflection_hash : (Hash128){0}}};
    if ((product.codes.items[0].data &&
         !folder_put(run, build->folder, built.code, product.codes.items[0])) ||
        (product.reflection.size &&
         !folder_put(run, build->folder, built.reflection, product.reflection)))
        return false;
    build->built[index] = built;
    return true;
}

static void show_explanations(Run *run, const char *lines, const char *permutation)
{
    Text *output = &run->diagnostics->output;
    for (size_t length; *lines; lines += length) {
        length = strcspn(lines, "\n") + 1;
        size_t verb = string_starts_with(lines, "linked:") ? strlen("linked") : 0;
        if (verb)
            text_format(output, "linked '%s'", permutation);
        text_append(output, lines + verb, length - verb);
    }
}

// In the manifest's order, whichever thread made them. Returns how many failed.
static uint32_t show_results(Run *run, const Batch *batch, Build *build)
{
    const Manifest *manifest = &build->manifest;
    Text warnings = {.arena = run->arena};
    Map shown = {0};
    uint32_t failure_count = 0;
    Text *output = &run->diagnostics->output;
    for (uint32_t i = 0; i < batch->count; i++) {
        const BatchJob *job = &batch->jobs[i];
        uint32_t start = output->count;
        batch_show(run, &shown, job->diagnostics);
        if (output->count > start)
            text_append(&warnings, output->items + start, output->count - start);
        failure_count += !job->succeeded;
        bool is_named = !job->succeeded && failure_count <= MAX_FAILURES_NAMED;
        if (!is_named && !job->explanations[0])
            continue;
        const char *name = manifest_describe(run->arena, manifest, manifest->permutations.items[i]);
        show_explanations(run, job->explanations, name);
        if (is_named)
            text_format(output, "failed: %s\n", name);
    }
    if (failure_count > MAX_FAILURES_NAMED)
        text_format(output, "failed: %u more, which index.json marks\n",
                    failure_count - MAX_FAILURES_NAMED);
    build->warnings = text_bytes(&warnings);
    return failure_count;
}

// Returns how many failed.
static uint32_t make_permutations(Run *run, Build *build)
{
    uint32_t count = build->manifest.permutations.count;
    build->built = ARENA_ARRAY(run->arena, Built, count);
    if (replay_find(run, build)) {
        text_append(&run->diagnostics->output, build->warnings.data, build->warnings.size);
        return 0;
    }
    memset(build->built, 0, count * sizeof *build->built);
    run->session->has_variants = build->manifest.shaders.count > 1;
    VEC_FOR_EACH (shader, &build->manifest.shaders)
        run->session->has_variants |=
            shader->axes.count && shader->axes.items[0].kind == AXIS_DEFINE;
    uint32_t failure_count = show_results(
        run, batch_run((Batch){run, build->command, count, build_permutation, build, true}), build);
    if (!failure_count)
        replay_file(run, build);
    return failure_count;
}

static bool write_index(Run *run, Build *build)
{
    const Manifest *manifest = &build->manifest;
    Bytes text = index_make(run, manifest, build->built, shard_describe(run, build));
    Strings manifests = {0};
    VEC_PUSH(run->arena, &manifests, run->options.inputs.items[0]);
    return index_write(run, build->command, manifest->output, text,
                       index_files(run->arena, build->built, manifest->permutations.count),
                       command_dependencies(run, manifests));
}

// The identity covers all but paths that can change the results.
static void identify(Run *run, Build *build)
{
    const Manifest *manifest = &build->manifest;
    const Options *options = &run->options;
    Hash128 hash = run->session->build_id;
    hash_add_hash(&hash, manifest->hash);
    hash_add_hash(&hash, options->link_key);
    hash_add_string(&hash, options->module_name ? options->module_name : "");
    hash_add_number(&hash, map_pair(options->only_preprocesses, options->reflection_path != NULL));
    hash_add(&hash, options->targets.items, options->targets.count * sizeof(Target));
    VEC_FOR_EACH (macro, &options->frontend.macros) {
        hash_add_string(&hash, macro->name);
        hash_add_string(&hash, macro->value);
    }
    const Options own = *options;
    const Diagnostics reported = *run->diagnostics;
    for (uint32_t shader = 0; shader < manifest->shaders.count; shader++) {
        ArenaMark mark = arena_mark(run->arena);
        *run->diagnostics = (Diagnostics){.output.arena = run->arena};
        options_start(&run->options);
        manifest_apply(run, build->command, manifest, (Permutation){shader});
        driver_add_tool(run, options->targets.count ? options->targets.items[0] : TARGET_SPIRV,
                        &hash);
        build->shows_paths |=
            options->spirv.debug_level || options->files.line_directives == LINES_ALWAYS;
        arena_release(run->arena, mark);
    }
    run->options = own;
    *run->diagnostics = reported;
    build->identity = hash;
}

static void summarize(Run *run, Command *command, uint32_t count, uint32_t failure_count)
{
    const ShcObserver *observer = &command->observer;
    const Counts *counts = &run->counts;
    Text *output = &run->diagnostics->output;
    if (observer->report && output->count) {
        command_style_diagnostics(run, &command->observer);
        observer->report(observer->context, text_string(output));
        *output = (Text){.arena = run->arena};
    }
    if (observer->summary)
        observer->summary(observer->context,
                          string_format(run->arena,
                                        "%u permutations: %u linked, %u unchanged, %u failed; %u "
                                        "modules compiled; %.0f ms\n",
                                        count, counts->links, counts->links_from_cache,
                                        failure_count, counts->modules_compiled,
                                        (double)(os_nanoseconds() - command->start) / 1e6));
}

static bool build_once(Run *run, void *context)
{
    Command *command = context;
    Build build = {command};
    if (!manifest_read(run, run->options.inputs.items[0], &build.manifest) ||
        !shard_select(run, &build))
        return false;
    if (run->options.outputs.count)
        build.manifest.output = run->options.outputs.items[0].path;
    identify(run, &build);
    build.folder = index_claim_folder(run, command, build.manifest.output);
    if (!build.folder)
        return false;
    uint32_t failure_count = make_permutations(run, &build);
    bool succeeded = write_index(run, &build) && !failure_count;
    store_flush(run->session->store);
    remote_report(run->session->remote, run->diagnostics);
    timers_add(&run->counts.timers, TIMER_COMPILE, command->start);
    command_add_reports(run);
    summarize(run, command, build.manifest.permutations.count, failure_count);
    return succeeded;
}

// Paths that were probed in vain count too. A time stamp only says when to look: the build that
// follows compares bytes.
static bool has_changes(const Session *session)
{
    VEC_FOR_EACH (file, &session->current.files) {
        FileStatus now = os_file_status((*file)->path);
        if (memcmp(&now, &(*file)->status, sizeof now) != 0 && now.kind != FILE_DIRECTORY)
            return true;
    }
    return false;
}

static bool watch(Run *leader, Command *command)
{
    const ShcObserver *observer = &command->observer;
    leader->session->is_lasting = true;
    for (;;) {
        Run run;
        driver_start(&run, leader->session);
        run.options = leader->options;
        command->start = os_nanoseconds();
        bool succeeded = driver_perform(&run, build_once, command);
        driver_perform(&run, command_style_diagnostics, &command->observer);
        if (observer->report && driver_diagnostics(&run)[0])
            observer->report(observer->context, driver_diagnostics(&run));
        arena_free(run.arena);
        do {
            if (observer->should_stop && observer->should_stop(observer->context))
                return succeeded;
            os_sleep(MICROSECONDS_BETWEEN_LOOKS);
        } while (!has_changes(leader->session));
        shc_session_reload(leader->session);
    }
}

bool command_build(Run *run, Command *command)
{
    const Options *options = &run->options;
    bool is_valid = options->inputs.count && options->outputs.count <= 1;
    for (uint32_t i = 0; i < options->inputs.count; i++)
        is_valid &= (target_of_path(options->inputs.items[i]) == TARGET_PACK) == (i > 0);
    if (!is_valid) {
        diagnostics_error(
            run->diagnostics, E_BAD_OPTION,
            "`shc build` takes one manifest, then any packs, and at most one -o FOLDER");
        return false;
    }
    return run->options.watches ? watch(run, command) : build_once(run, command);
}
