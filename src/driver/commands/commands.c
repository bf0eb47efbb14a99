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

Strings command_dependencies(Run *run, Strings paths)
{
    Files files = driver_used_files(run, FILE_READ);
    VEC_FOR_EACH (file, &files) {
        if (!(*file)->fault)
            VEC_PUSH(run->arena, &paths, (*file)->path);
    }
    return paths;
}

// The same for all paths to one name in one folder.
static uint64_t place_of(Arena *arena, const char *path)
{
    FileStatus folder = os_file_status(path_join(arena, path_directory(arena, path), "."));
    return hash_combine(hash_combine(folder.device, folder.inode),
                        hash_of_string(path_file_name(path)));
}

static uint64_t identity_of(FileStatus status)
{
    return hash_combine(status.device, status.inode);
}

// Returns null, or why `*refused` must not be written.
static const char *check_destinations(Run *run, OutputFiles files, Strings dependencies,
                                      const StagedFile **refused)
{
    Map inputs = {0};
    Map places = {0};
    VEC_FOR_EACH (path, &dependencies)
        map_put(run->arena, &inputs, identity_of(driver_file(run, *path)->status), 1);
    VEC_FOR_EACH (file, &files) {
        *refused = file;
        if (files.count > 1 && !string_starts_with(file->path, "/dev/") &&
            (*map_place(run->arena, &places, place_of(run->arena, file->path)))++)
            return "it is named for two outputs";
        FileStatus status = os_file_status(file->path);
        if (status.size && map_get(&inputs, identity_of(status)))
            return "it is one of the sources";
        // Most likely the name of the output was forgotten.
        if (status.size && string_ends_with(file->path, ".slang") &&
            !run->options.only_preprocesses)
            return "it is a source file";
    }
    return NULL;
}

// What cannot be staged is written first, as that is what can still fail.
static bool write_all(Run *run, OutputFiles files, Strings dependencies)
{
    const StagedFile *last = NULL;
    const char *fault = check_destinations(run, files, dependencies, &last);
    for (uint32_t i = 0; i < files.count && !fault; i++) {
        last = &files.items[i];
        fault = os_stage_file(run->arena, &files.items[i]);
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
