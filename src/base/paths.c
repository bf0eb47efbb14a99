// Paths as text.
#include "base/os.h"

#include <string.h>

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_directory(Arena *arena, const char *path)
{
    return arena_string(arena, path, (size_t)(path_file_name(path) - path));
}

const char *path_join(Arena *arena, const char *directory, const char *name)
{
    if (name[0] == '/' || !directory[0])
        return name;
    Text path = {.arena = arena};
    text_add(&path, directory);
    if (!string_ends_with(directory, "/"))
        text_add_char(&path, '/');
    text_add(&path, name);
    return text_string(&path);
}

const char *path_normalize(Arena *arena, const char *path)
{
    Strings parts = {0};
    for (const char *at = path; *at; at += strspn(at, "/")) {
        const char *part = arena_string(arena, at, strcspn(at, "/"));
        at += strlen(part);
        if (strcmp(part, "..") == 0 && parts.count && strcmp(VEC_LAST(&parts), "..") != 0)
            parts.count--;
        else if (part[0] && strcmp(part, ".") != 0)
            VEC_PUSH(arena, &parts, part);
    }
    Text normal = {.arena = arena};
    VEC_FOR_EACH (part, &parts) {
        text_add(&normal, normal.count || path[0] == '/' ? "/" : "");
        text_add(&normal, *part);
    }
    return text_string(&normal);
}

const char *path_relative(Arena *arena, const char *directory, const char *path)
{
    if ((directory[0] == '/') != (path[0] == '/'))
        return NULL;
    directory = path_join(arena, path_normalize(arena, directory), "");
    directory += directory[0] == '/';
    path = path_normalize(arena, path);
    path += path[0] == '/';
    for (size_t length;
         directory[0] && !strncmp(directory, path, length = strcspn(directory, "/") + 1);
         directory += length)
        path += length;
    if (string_starts_with(directory, "../"))
        return NULL;
    Text way = {.arena = arena};
    for (; *directory; directory++)
        text_add(&way, *directory == '/' ? "../" : "");
    text_add(&way, path);
    return text_string(&way);
}
