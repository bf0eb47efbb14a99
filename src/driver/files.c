// Finds and reads files. The session looks at each path once, until it is reloaded.
#include "driver/driver.h"

#include <stdlib.h>
#include <string.h>

static const char *spell_number(Arena *arena, uint64_t number)
{
    char letters[16];
    for (size_t i = 0; i < sizeof letters; i++, number >>= 4)
        letters[i] = (char)('a' + number % 16);
    return arena_string(arena, letters, sizeof letters);
}

static void examine(const Session *session, Arena *arena, File *file)
{
    const ShcFiles *host = &session->host_files;
    if (!host->read) {
        file->status = os_file_status(file->path);
        // A file that is saved during a build may leave its inode to another.
        if (file->status.kind)
            file->identity = spell_number(arena, hash_bytes(&file->status, sizeof file->status));
        return;
    }
    const void *data = NULL;
    size_t size = 0;
    file->identity = path_normalize(arena, file->path);
    if (host->read(host->context, file->identity, &data, &size)) {
        file->contents = bytes_copy(arena, (Bytes){data, size});
        file->status.kind = FILE_PLAIN;
    }
}

const File *driver_file(Run *run, const char *path)
{
    Generation *current = &run->session->current;
    uint64_t key = hash_of_string(path);
    session_lock(run);
    uint32_t number = map_get(&current->file_numbers, key);
    if (!number) {
        File *file = ARENA_NEW(&current->arena, File);
        file->identity = file->path = string_copy(&current->arena, path);
        examine(run->session, &current->arena, file);
        VEC_PUSH(&current->arena, &current->files, file);
        number = current->files.count;
        map_put(&current->arena, &current->file_numbers, key, number);
    }
    File *file = current->files.items[number - 1];
    file->use = file->use ? file->use : FILE_PROBED;
    session_unlock(run);
    return file;
}

bool driver_is_binary(const char *path)
{
    return string_ends_with(path, target_extension(TARGET_MODULE)) ||
           string_ends_with(path, target_extension(TARGET_PACK));
}

static const char *read_contents(Run *run, File *file)
{
    Arena *arena = &run->session->current.arena;
    Target kind = driver_is_binary(file->path) ? target_of_path(file->path) : TARGET_NONE;
    const char *fault;
    if (run->session->host_files.read) {
        fault = file->status.kind ? NULL : "there is no such file";
    } else if (kind == TARGET_PACK) {
        fault = os_map_file(file->path, &file->contents);
        file->is_mapped = !fault;
    } else {
        fault = os_read_sized_file(arena, file->path, file->status.size, &file->contents);
    }
    if (fault || kind == TARGET_MODULE)
        return fault;
    if (kind == TARGET_PACK) {
        Pack *pack = ARENA_NEW(arena, Pack);
        file->pack = pack;
        return pack_open(pack, arena, file->contents, &run->inflater);
    }
    fault = os_decode_text(arena, file->contents, &file->contents);
    file->hash = hash_bytes_128(file->contents.data, file->contents.size);
    return fault;
}

static void fetch(Run *run, File *file, FileUse use)
{
    session_lock(run);
    if (!file->is_read) {
        file->hash = (Hash128){0};
        file->fault = read_contents(run, file);
        file->is_read = true;
    }
    file->use = use > file->use ? use : file->use;
    session_unlock(run);
}

// A large source is not kept, since fresh memory for it costs more than reading it does.
Hash128 driver_hash_file(Run *run, const File *shared)
{
    enum { LARGE_FILE_SIZE = 32 << 10 };
    File *file = (File *)shared;
    if (!hash_equals(file->hash, (Hash128){0}))
        return file->fault ? (Hash128){0} : file->hash;
    if (!file->is_read && file->status.size > LARGE_FILE_SIZE && !driver_is_binary(file->path)) {
        ArenaMark mark = arena_mark(run->arena);
        Bytes text;
        if (!os_read_sized_file(run->arena, file->path, file->status.size, &text) &&
            !os_decode_text(run->arena, text, &text))
            file->hash = hash_bytes_128(text.data, text.size);
        arena_release(run->arena, mark);
        return file->hash;
    }
    fetch(run, file, FILE_UNUSED);
    if (driver_is_binary(file->path))
        file->hash = hash_bytes_128(file->contents.data, file->contents.size);
    return file->fault ? (Hash128){0} : file->hash;
}

void driver_show_sources(Run *run)
{
    run->diagnostics->sources = run->workspace->sources;
    run->diagnostics->sources.capacity = run->diagnostics->sources.count;
}

bool driver_read(Run *run, const File *file)
{
    Workspace *workspace = run->workspace;
    if (map_get(&workspace->file_set, (uintptr_t)file))
        return true;
    fetch(run, (File *)file, FILE_READ);
    if (file->fault) {
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot read '%s': %s", file->path,
                          file->fault);
        return false;
    }
    VEC_PUSH(&workspace->arena, &workspace->files, file);
    map_put(&workspace->arena, &workspace->file_set, (uintptr_t)file, 1);
    if (!driver_is_binary(file->path))
        VEC_PUSH(&workspace->arena, &workspace->sources, {file->path, file->contents});
    driver_show_sources(run);
    return true;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp((*(const File *const *)first)->path, (*(const File *const *)second)->path);
}

Files driver_used_files(Run *run, FileUse use)
{
    Files files = {0};
    VEC_FOR_EACH (file, &run->session->current.files) {
        if ((*file)->use >= use)
            VEC_PUSH(run->arena, &files, *file);
    }
    if (files.count)
        qsort(files.items, files.count, sizeof *files.items, compare_paths);
    return files;
}

void driver_forget_uses(Run *run)
{
    VEC_FOR_EACH (file, &run->session->current.files)
        (*file)->use = FILE_UNUSED;
}

static const File *probe(Run *run, const char *directory, const char *name)
{
    const File *file = driver_file(run, path_join(run->arena, directory, name));
    return file->status.kind == FILE_PLAIN ? file : NULL;
}

static const File *search(Run *run, const char *name, const char *from)
{
    // Sources from Windows part folders with backslashes.
    char *plain = strchr(name, '\\') ? arena_string(run->arena, name, strlen(name)) : NULL;
    for (char *at = plain; at && (at = strchr(at, '\\'));)
        *at = '/';
    name = plain ? plain : name;
    if (name[0] == '/')
        run->session->current.has_fixed_paths = true;
    const File *file = from ? probe(run, path_directory(run->arena, from), name) : NULL;
    for (uint32_t i = 0; !file && i < run->options.search_paths.count; i++)
        file = probe(run, run->options.search_paths.items[i], name);
    return file;
}

const File *driver_find_module_file(Run *run, const char *name, const char *from,
                                    const char *extension)
{
    Text spelling = {.arena = run->arena};
    text_append(&spelling, name,
                strlen(name) - (string_ends_with(name, ".slang") ? strlen(".slang") : 0));
    text_add(&spelling, extension);
    const File *file = search(run, spelling.items, from);
    if (file || !strchr(spelling.items, '_'))
        return file;
    for (char *at = spelling.items; (at = strchr(at, '_'));)
        *at = '-';
    return search(run, spelling.items, from);
}

const File *driver_find_include(Run *run, uint32_t kind, const char *name, const char *from)
{
    return kind == INCLUDE_MODULE_PART ? driver_find_module_file(run, name, from, ".slang")
                                       : search(run, name, kind == INCLUDE_ANGLED ? NULL : from);
}
