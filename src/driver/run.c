// The pipeline of one run, and the public API around it.
#include "driver/driver.h"

#include <shc.h>
#include <stdlib.h>

// Made at build time from stdlib.
extern const uint64_t shc_builtin_image[];

struct ShcResult {
    Escape escape;
    Arena arena;
    Diagnostics diagnostics;
    Run run;
    Bytes output;
    bool succeeded, ran_out_of_memory;
};

typedef struct Linking {
    VEC(const Module *) modules;
    Bytes code;
} Linking;

// As in slangc, all source files together are one module.
static bool load_inputs(Run *run, Linking *linking)
{
    uint64_t start = os_nanoseconds();
    Strings sources = {0};
    Strings binaries = {0};
    VEC_FOR_EACH (input, &run->options.inputs)
        VEC_PUSH(run->arena, string_ends_with(*input, ".slang-module") ? &binaries : &sources,
                 *input);
    if (sources.count)
        VEC_PUSH(run->arena, &linking->modules,
                 driver_load_module(run, sources.items, sources.count));
    VEC_FOR_EACH (path, &binaries)
        VEC_PUSH(run->arena, &linking->modules, driver_load_module(run, path, 1));
    timers_add(&run->timers, TIMER_FRONT_END, start);
    return !run->diagnostics->error_count;
}

static void link_and_emit(Run *run, Symbols *symbols, void *context)
{
    uint64_t start = os_nanoseconds();
    Linking *linking = context;
    LinkJob job = {linking->modules.items, linking->modules.count, &run->options.link, &run->timers,
                   &run->link_counts};
    IrProgram program;
    finallink_run(symbols, &job, &program);
    Bytes code = emit_spirv(&program, &run->options.spirv);
    linking->code = (Bytes){arena_copy(run->arena, code.data, code.size), code.size};
    run->links++;
    timers_add(&run->timers, TIMER_OUTPUT, start);
}

static bool write_file(Run *run, const char *path, Bytes contents)
{
    const char *fault = os_write_file(run->arena, path, contents);
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE, "cannot write '%s': %s", path,
                          fault);
    return !fault;
}

static bool compile(Run *run, Bytes *output)
{
    const Options *options = &run->options;
    Linking linking = {0};
    if (!load_inputs(run, &linking))
        return false;
    if (options->target == TARGET_MODULE)
        linking.code = image_compress(run->arena, &linking.modules.items[0]->image, &run->inflater);
    else if (options->target && !driver_run_step(run, link_and_emit, &linking))
        return false;
    if (options->stats_path && !write_file(run, options->stats_path, driver_stats_json(run)))
        return false;
    if (options->output)
        return write_file(run, options->output, linking.code);
    *output = linking.code;
    return true;
}

static bool obey(Run *run, int argument_count, const char *const *arguments, Bytes *output)
{
    uint64_t start = os_nanoseconds();
    if (!options_parse(&run->options, run->arena, run->diagnostics, argument_count, arguments))
        return false;
    if (run->options.shows_help || run->options.shows_version) {
        Text text = {.arena = run->arena};
        if (run->options.shows_help)
            options_add_help(&text);
        else
            text_add(&text, "shc " SHC_VERSION "\n");
        *output = text_bytes(&text);
        return true;
    }
    Builtins builtins = serialize_open_builtins(shc_builtin_image);
    run->builtins = &builtins;
    bool succeeded = compile(run, output);
    run->builtins = NULL;
    timers_add(&run->timers, TIMER_COMPILE, start);
    if (run->options.reports_times)
        driver_add_time_report(run, &run->diagnostics->output);
    return succeeded;
}

ShcResult *shc_run(int argument_count, const char *const *arguments)
{
    ShcResult *volatile result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    result->arena.escape = &result->escape;
    result->diagnostics.output.arena = &result->arena;
    result->run = (Run){.arena = &result->arena, .diagnostics = &result->diagnostics};
    if (setjmp(result->escape.target))
        result->ran_out_of_memory = true;
    else
        result->succeeded = obey(&result->run, argument_count, arguments, &result->output);
    image_inflater_free(&result->run.inflater);
    return result;
}

bool shc_result_succeeded(const ShcResult *result)
{
    return result->succeeded;
}

const char *shc_result_diagnostics(const ShcResult *result)
{
    return result->ran_out_of_memory ? "error[E00099]: out of memory\n"
                                     : text_string(&result->diagnostics.output);
}

const void *shc_result_output(const ShcResult *result, size_t *size)
{
    *size = result->output.size;
    return result->output.data;
}

void shc_result_free(ShcResult *result)
{
    if (result)
        arena_free(&result->arena);
    free(result);
}
