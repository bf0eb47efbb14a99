// Names, checks and writes the files of an output folder.
#include "driver/commands/folders.h"

#include <string.h>

enum { NAME_DIGITS = 32 };

static const char digits[] = "0123456789abcdef";

static const char *extension_of(OutputName name)
{
    return name.target ? target_extension((Target)name.target) : ".json";
}

uint64_t output_key(OutputName name)
{
    return hash_combine(name.hash.low, hash_of_string(extension_of(name)));
}

void output_add_name(Text *text, OutputName name)
{
    char spelling[NAME_DIGITS];
    for (unsigned i = 0; i < NAME_DIGITS; i++)
        spelling[i] = digits[(i < 16 ? name.hash.high : name.hash.low) >> (60 - i % 16 * 4) & 15];
    text_append(text, spelling, sizeof spelling);
    text_add(text, extension_of(name));
}

bool output_parse_name(const char *text, OutputName *name)
{
    if (!text || strspn(text, digits) != NAME_DIGITS)
        return false;
    *name = (OutputName){.target = target_of_output(text)};
    for (unsigned i = 0; i < NAME_DIGITS; i++) {
        uint64_t *half = i < 16 ? &name->hash.high : &name->hash.low;
        *half = *half << 4 | (uint64_t)(strchr(digits, text[i]) - digits);
    }
    return strcmp(text + NAME_DIGITS, extension_of(*name)) == 0;
}

const char *output_path(Arena *arena, const char *folder, OutputName name)
{
    Text text = {.arena = arena};
    output_add_name(&text, name);
    return path_join(arena, folder, text.items);
}

const char *output_read(Run *run, const char *folder, OutputName name, Bytes *contents)
{
    const char *fault = os_read_file(run->arena, output_path(run->arena, folder, name), contents);
    if (!fault && !hash_equals(hash_bytes_128(contents->data, contents->size), name.hash))
        return "it is damaged";
    return fault;
}

static void free_folder(void *folder)
{
    shared_file_close(&((Folder *)folder)->lock);
    arena_free(&((Folder *)folder)->arena);
}

// One build would otherwise remove files that another has found there. Not every file system has
// locks.
static void lock(Run *run, const ShcObserver *observer, Folder *folder)
{
    enum { PATIENCE = 1000 * 1000 * 1000 };
    uint64_t deadline = os_nanoseconds() + PATIENCE;
    if (!shared_file_open(&folder->lock, path_join(run->arena, folder->path, "."), false) ||
        shared_file_lock(&folder->lock, deadline) || os_nanoseconds() < deadline)
        return;
    if (observer->report && !run->options.has_json_diagnostics)
        observer->report(
            observer->context,
            string_format(run->arena, "waiting for another build into '%s'\n", folder->path));
    shared_file_lock(&folder->lock, UINT64_MAX);
}

Folder *folder_open(Run *run, const Command *command, const char *path)
{
    Folder *folder = ARENA_NEW(run->arena, Folder);
    driver_defer(run, free_folder)->resource = folder;
    folder->path = path;
    FileKind kind = (FileKind)os_file_status(path).kind;
    folder->was_absent = !kind;
    const char *fault =
        kind == FILE_PLAIN ? "a file has that name" : os_make_directory(path, false);
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE, "cannot make the folder '%s': %s",
                          path, fault);
    else
        lock(run, &command->observer, folder);
    return fault ? NULL : folder;
}

// Without the memory to note it, the file is only checked again.
static void note_present(Folder *folder, OutputName name)
{
    Escape escape;
    mutex_lock(&folder->mutex);
    folder->arena.escape = &escape;
    if (!setjmp(escape.target))
        map_put(&folder->arena, &folder->present, output_key(name), 1);
    mutex_unlock(&folder->mutex);
}

bool folder_has(Run *run, Folder *folder, OutputName name)
{
    uint64_t key = output_key(name);
    mutex_lock(&folder->mutex);
    bool is_present = map_get(&folder->present, key);
    mutex_unlock(&folder->mutex);
    if (is_present || folder->was_absent)
        return is_present;
    ArenaMark mark = arena_mark(run->arena);
    is_present = !output_read(run, folder->path, name, &(Bytes){0});
    arena_release(run->arena, mark);
    if (is_present)
        note_present(folder, name);
    return is_present;
}

bool folder_has_outputs(Run *run, Folder *folder)
{
    Strings names = {0};
    os_list_directory(run->arena, folder->path, &names);
    VEC_FOR_EACH (text, &names) {
        OutputName name;
        if (output_parse_name(*text, &name) && folder_has(run, folder, name))
            return true;
    }
    return false;
}

bool folder_put(Run *run, Folder *folder, OutputName name, Bytes contents)
{
    if (folder_has(run, folder, name))
        return true;
    const char *path = output_path(run->arena, folder->path, name);
    const char *fault = os_write_file(run->arena, path, contents);
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE, "cannot write '%s': %s", path,
                          fault);
    else
        note_present(folder, name);
    return !fault;
}
