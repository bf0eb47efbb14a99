// Finds and reads files.
#include "driver/driver.h"

#include <string.h>

bool driver_read_source(Run *run, const char *path, SourceFile *file)
{
    VEC_FOR_EACH (known, &run->files) {
        if (strcmp(known->path, path) == 0) {
            *file = *known;
            return true;
        }
    }
    Bytes encoded;
    const char *fault = os_read_file(run->arena, path, &encoded);
    fault = fault ? fault : os_decode_text(run->arena, encoded, &file->text);
    if (fault) {
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot read '%s': %s", path,
                          fault);
        return false;
    }
    file->path = arena_string(run->arena, path, strlen(path));
    file->identity = os_canonical_path(run->arena, file->path);
    diagnostics_add_source(run->diagnostics, file->path, file->text);
    VEC_PUSH(run->arena, &run->files, *file);
    return true;
}

static const char *probe(Run *run, const char *directory, const char *name)
{
    const char *path = path_join(run->arena, directory, name);
    return os_is_file(path) ? path : NULL;
}

const char *driver_find_file(Run *run, const char *name, const char *from)
{
    const char *path = from ? probe(run, path_directory(run->arena, from), name) : NULL;
    for (uint32_t i = 0; !path && i < run->options.search_paths.count; i++)
        path = probe(run, run->options.search_paths.items[i], name);
    return path;
}

const char *driver_find_module(Run *run, const char *name, const char *from, bool allows_binary)
{
    size_t length = strlen(name) - (string_ends_with(name, ".slang") ? strlen(".slang") : 0);
    const char *path = NULL;
    for (int is_source = !allows_binary; is_source <= 1 && !path; is_source++) {
        char *stem = arena_string(run->arena, name, length);
        const char *extension = is_source ? ".slang" : ".slang-module";
        path = driver_find_file(run, string_format(run->arena, "%s%s", stem, extension), from);
        if (path || !strchr(stem, '_'))
            continue;
        for (char *at = stem; (at = strchr(at, '_'));)
            *at = '-';
        path = driver_find_file(run, string_format(run->arena, "%s%s", stem, extension), from);
    }
    return path;
}
