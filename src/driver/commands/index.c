// Writes the index, and compares it with the earlier one.
#include "driver/commands/index.h"

#include <jansson.h>
#include <string.h>

enum { NAME_DIGITS = 32 };

const char *index_file_name(Arena *arena, Bytes contents, const char *extension)
{
    Hash128 hash = hash_bytes_128(contents.data, contents.size);
    return string_format(arena, "%016llx%016llx%s", (long long)hash.high, (long long)hash.low,
                         extension);
}

// Only a name that a build could have given is kept or removed, whatever an index says.
static const char *read_name(Arena *arena, json_t *entry, const char *key)
{
    const char *name = json_string_value(json_object_get(entry, key));
    return name && strspn(name, "0123456789abcdef") == NAME_DIGITS && !strpbrk(name, "/\\\"")
               ? string_copy(arena, name)
               : NULL;
}

typedef struct Earlier {
    VEC(Built) entries;
    Map numbers; // by the hash of the id, to 1 + an index
} Earlier;

static Earlier read_earlier(Arena *arena, Bytes text)
{
    Earlier earlier = {0};
    json_t *root = text.size ? json_loadb(text.data, text.size, 0, NULL) : NULL;
    json_t *entries = json_object_get(root, "permutations");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        const char *id = json_string_value(json_object_get(entry, "id"));
        VEC_PUSH(arena, &earlier.entries,
                 {read_name(arena, entry, "file"), read_name(arena, entry, "reflection")});
        if (id)
            map_put(arena, &earlier.numbers, hash_of_string(id), earlier.entries.count);
    }
    json_decref(root);
    return earlier;
}

static Bytes write_index(Arena *arena, const Manifest *manifest, Built *built,
                         const Earlier *earlier)
{
    Text text = {.arena = arena};
    text_add(&text, "{\"permutations\": [");
    for (uint32_t i = 0; i < manifest->permutations.count; i++) {
        text_add(&text, i ? ",\n  {" : "\n  {");
        uint32_t start = text.count;
        manifest_add_json(&text, manifest, manifest->permutations.items[i]);
        const char *id = string_format(
            arena, "%016llx", (long long)hash_bytes(text.items + start, text.count - start));
        text_format(&text, ", \"id\": \"%s\"", id);
        if (!built[i].code) {
            uint32_t number = map_get(&earlier->numbers, hash_of_string(id));
            built[i] = number ? earlier->entries.items[number - 1] : built[i];
            text_add(&text, ", \"failed\": true");
        }
        if (built[i].code && built[i].reflection)
            text_format(&text, ", \"file\": \"%s\", \"reflection\": \"%s\"", built[i].code,
                        built[i].reflection);
        text_add(&text, "}");
    }
    text_add(&text, "\n]}\n");
    return text_bytes(&text);
}

static void mark(Arena *arena, Map *listed, Built built, const char *folder, Strings *fresh)
{
    const char *names[] = {built.code, built.reflection};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i] || map_get(listed, hash_of_string(names[i])))
            continue;
        map_put(arena, listed, hash_of_string(names[i]), 1);
        if (fresh)
            VEC_PUSH(arena, fresh, path_join(arena, folder, names[i]));
    }
}

Index index_make(Run *run, const Manifest *manifest, Built *built)
{
    Arena *arena = run->arena;
    Index index = {.path = path_join(arena, manifest->output, "index.json")};
    Bytes before = {0};
    os_read_file(arena, index.path, &before);
    bool has_failures = false;
    for (uint32_t i = 0; i < manifest->permutations.count; i++)
        has_failures |= !built[i].code;
    Earlier earlier = has_failures ? read_earlier(arena, before) : (Earlier){0};
    Bytes text = write_index(arena, manifest, built, &earlier);
    if (bytes_equal(text, before))
        return index;
    index.text = text;
    if (!has_failures)
        earlier = read_earlier(arena, before);
    Map listed = {0};
    for (uint32_t i = 0; i < manifest->permutations.count; i++)
        mark(arena, &listed, built[i], NULL, NULL);
    VEC_FOR_EACH (entry, &earlier.entries)
        mark(arena, &listed, *entry, manifest->output, &index.obsolete);
    return index;
}
