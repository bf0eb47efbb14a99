// What the commands share: their names, and the writing of their files and reports.
#include "driver/commands/commands.h"

#include <string.h>

CommandFunction *command_choose(Strings *arguments)
{
    static const struct {
        const char *name;
        CommandFunction *perform;
    } commands[] = {{"build", command_build},
                    {"merge", command_merge},
                    {"precompile", command_precompile},
                    {"inspect", command_inspect},
                    {"cache", command_cache}};
    for (size_t i = 0; arguments->count && i < COUNT_OF(commands); i++) {
        if (strcmp(arguments->items[0], commands[i].name) == 0) {
            *arguments = (Strings){arguments->items + 1, arguments->count - 1};
            return commands[i].perform;
        }
    }
    return command_compile;
}

void command_add_output(Run *run, Command *command, OutputFiles *files, const char *path,
                        Bytes contents)
{
    if (!path || strcmp(path, "-") == 0)
        text_append(&command->output, contents.data, contents.size);
    else
        VEC_PUSH(run->arena, files, {path, contents, NULL});
}

Strings command_dependencies(Run *run)
{
    Strings paths = {0};
    Files files = driver_used_files(run, FILE_READ);
    VEC_FOR_EACH (file, &files) {
        if (!(*file)->fault)
            VEC_PUSH(run->arena, &paths, (*file)->path);
    }
    return paths;
}

static const char *check_destination(const StagedFile *file, OutputFiles files,
                                     Strings dependencies, Run *run)
{
    for (const StagedFile *other = files.items; other < file; other++) {
        if (strcmp(other->path, file->path) == 0 && !string_starts_with(file->path, "/dev/"))
            return "it is named for two outputs";
    }
    FileStatus status = os_file_status(file->path);
    for (uint32_t i = 0; status.size && i < dependencies.count; i++) {
        const File *input = driver_file(run, dependencies.items[i]);
        if (input->status.inode == status.inode && input->status.device == status.device &&
            !driver_is_binary(input->path))
            return "it is one of the sources";
    }
    return NULL;
}

// What cannot be staged is written first, as that is what can still fail.
static bool write_all(Run *run, OutputFiles files, Strings dependencies)
{
    const char *fault = NULL;
    const StagedFile *last = NULL;
    for (uint32_t i = 0; i < files.count && !fault; i++) {
        last = &files.items[i];
        fault = check_destination(last, files, dependencies, run);
        fault = fault ? fault : os_stage_file(run->arena, &files.items[i]);
    }
    for (int is_staged = 0; is_staged <= 1; is_staged++) {
        for (uint32_t i = 0; i < files.count && !fault; i++) {
            last = &files.items[i];
            if ((last->temporary != NULL) == is_staged)
                fault = os_commit_file(&files.items[i]);
        }
    }
    VEC_FOR_EACH (file, &files)
        os_discard_file(file);
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE, "cannot write '%s': %s",
                          last->path, fault);
    return !fault;
}

bool command_write(Run *run, Command *command, OutputFiles files, Strings dependencies)
{
    const Options *options = &run->options;
    if (options->depfile_path) {
        Strings targets = {0};
        VEC_FOR_EACH (file, &files)
            VEC_PUSH(run->arena, &targets, file->path);
        if (!targets.count)
            VEC_PUSH(run->arena, &targets, "-");
        Bytes rules = driver_depfile(run, targets, dependencies);
        if (!rules.size)
            return false;
        command_add_output(run, command, &files, options->depfile_path, rules);
    }
    if (options->stats_path)
        command_add_output(run, command, &files, options->stats_path,
                           driver_stats_json(run->arena, &run->counts));
    for (uint32_t i = files.count; i--;) {
        if (!files.items[i].contents.data) // only a target of the depfile
            memmove(&files.items[i], &files.items[i + 1],
                    (--files.count - i) * sizeof *files.items);
    }
    return write_all(run, files, dependencies);
}

void command_add_reports(Run *run)
{
    text_add(&run->diagnostics->output, text_string(&run->explanations));
    run->explanations = (Text){.arena = run->arena};
    if (run->options.reports_times)
        driver_add_time_report(&run->counts, &run->diagnostics->output);
}

bool command_style_diagnostics(Run *run, void *observer)
{
    const Options *options = &run->options;
    bool has_color = options->color == COLOR_ALWAYS || (options->color == COLOR_AUTO && observer &&
                                                        ((ShcObserver *)observer)->wants_color);
    Text styled = {.arena = run->arena};
    if (options->has_json_diagnostics || has_color) {
        diagnostics_render(&styled, driver_diagnostics(run),
                           options->has_json_diagnostics ? STYLE_JSON : STYLE_COLOR);
        run->diagnostics->output = styled;
    }
    return true;
}
