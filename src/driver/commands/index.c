// Reads and writes the index, and compares it with the earlier one.
#include "driver/commands/index.h"

#include <jansson.h>
#include <string.h>

static const char index_name[] = "index.json";

OutputNames index_files(Arena *arena, const Built *built, uint32_t count)
{
    OutputNames names = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < 2 * count; i++) {
        OutputName name = i % 2 ? built[i / 2].reflection : built[i / 2].code;
        if (!built[i / 2].code.target || (i % 2 && !built_has_reflection(&built[i / 2])) ||
            map_get(&seen, output_key(name)))
            continue;
        map_put(arena, &seen, output_key(name), 1);
        VEC_PUSH(arena, &names, name);
    }
    return names;
}

static size_t rest_of(const IndexReader *reader)
{
    return reader->text.size - (size_t)(reader->at - reader->text.data);
}

// Skips it, and the blanks before it, if it comes next.
static bool accept(IndexReader *reader, Bytes token)
{
    while (rest_of(reader) && *reader->at && strchr(" \t\r\n", *reader->at))
        reader->at++;
    bool is_next = rest_of(reader) >= token.size && memcmp(reader->at, token.data, token.size) == 0;
    reader->at += is_next ? token.size : 0;
    return is_next;
}

#define ACCEPT(reader, literal) accept(reader, (Bytes){literal, sizeof literal - 1})

static json_t *read_object(IndexReader *reader, Bytes *json)
{
    json_error_t error;
    ACCEPT(reader, "");
    json_t *object = json_loadb(reader->at, rest_of(reader), JSON_DISABLE_EOF_CHECK, &error);
    *json = (Bytes){reader->at, object ? (size_t)error.position : 0};
    reader->at += json->size;
    reader->is_damaged |= !object;
    return object;
}

static void unmap(void *text)
{
    os_unmap_file(*(Bytes *)text);
}

const char *index_open(Run *run, const char *folder, IndexReader *reader)
{
    Bytes *text = ARENA_NEW(run->arena, Bytes);
    driver_defer(run, unmap)->resource = text;
    const char *fault = os_map_file(path_join(run->arena, folder, index_name), text);
    *reader = (IndexReader){text->size ? *text : (Bytes){"", 0}};
    reader->at = reader->text.data;
    ACCEPT(reader, "{");
    if (ACCEPT(reader, "\"shard\"") && ACCEPT(reader, ":")) {
        json_decref(read_object(reader, &reader->shard));
        ACCEPT(reader, ",");
    }
    reader->is_damaged |=
        !ACCEPT(reader, "\"permutations\"") || !ACCEPT(reader, ":") || !ACCEPT(reader, "[");
    return fault;
}

// A loss of power can leave an index empty, or all zeros.
Folder *index_claim_folder(Run *run, const Command *command, const char *path)
{
    Folder *folder = folder_open(run, command, path);
    IndexReader reader;
    if (!folder || index_open(run, path, &reader) || !reader.is_damaged || !reader.text.data[0] ||
        folder_has_outputs(run, folder))
        return folder;
    diagnostics_error(run->diagnostics, E_CANNOT_WRITE_FILE,
                      "cannot write '%s': shc did not make it; remove it, or choose another folder",
                      path_join(run->arena, path, index_name));
    return NULL;
}

static const char *string_in(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

// Only a name that a build could have given is kept or removed, whatever an index says.
bool index_next(IndexReader *reader, ListedPermutation *entry)
{
    if (reader->is_damaged || ACCEPT(reader, "]"))
        return false;
    *entry = (ListedPermutation){0};
    json_t *object = read_object(reader, &entry->json);
    entry->id = string_in(object, "id") ? hash_of_string(string_in(object, "id")) : 1;
    entry->has_failed = json_is_true(json_object_get(object, "failed"));
    if (!output_parse_name(string_in(object, "file"), &entry->built.code) ||
        (json_object_get(object, "reflection") &&
         !output_parse_name(string_in(object, "reflection"), &entry->built.reflection)))
        entry->built = (Built){0};
    json_decref(object);
    ACCEPT(reader, ",");
    return !reader->is_damaged;
}

void index_begin(Text *text, const char *shard)
{
    if (shard)
        text_format(text, "{\"shard\": %s,\n\"permutations\": [", shard);
    else
        text_add(text, "{\"permutations\": [");
}

void index_separate(Text *text)
{
    text_add(text, VEC_LAST(text) == '[' ? "\n  " : ",\n  ");
}

void index_end(Text *text)
{
    text_add(text, "\n]}\n");
}

typedef struct Earlier {
    bool is_read;
    VEC(Built) entries;
    Map numbers; // by the hash of the id, to 1 + an index
} Earlier;

static Built find_earlier(Run *run, const Manifest *manifest, Earlier *earlier, const char *id)
{
    if (!earlier->is_read) {
        IndexReader reader;
        index_open(run, manifest->output, &reader);
        for (ListedPermutation entry; index_next(&reader, &entry);) {
            VEC_PUSH(run->arena, &earlier->entries, entry.built);
            map_put(run->arena, &earlier->numbers, entry.id, earlier->entries.count);
        }
    }
    earlier->is_read = true;
    uint32_t number = map_get(&earlier->numbers, hash_of_string(id));
    return number && earlier->entries.items ? earlier->entries.items[number - 1] : (Built){0};
}

static void add_entry(Run *run, Text *text, const Manifest *manifest, uint32_t index, Built *built,
                      Earlier *earlier)
{
    index_separate(text);
    text_add(text, "{");
    uint32_t start = text->count;
    manifest_add_json(text, manifest, manifest->permutations.items[index]);
    char id[17] = "";
    uint64_t hash = hash_bytes(text->items + start, text->count - start);
    for (size_t i = sizeof id - 1; i--; hash >>= 4)
        id[i] = "0123456789abcdef"[hash & 15];
    text_add(text, ", \"id\": \"");
    text_add(text, id);
    text_add(text, built->code.target ? "\"" : "\", \"failed\": true");
    if (!built->code.target)
        *built = find_earlier(run, manifest, earlier, id);
    if (built->code.target) {
        text_add(text, ", \"file\": \"");
        output_add_name(text, built->code);
        if (built_has_reflection(built)) {
            text_add(text, "\", \"reflection\": \"");
            output_add_name(text, built->reflection);
        }
        text_add(text, "\"");
    }
    text_add(text, "}");
}

Bytes index_make(Run *run, const Manifest *manifest, Built *built, const char *shard)
{
    Text text = {.arena = run->arena};
    Earlier earlier = {0};
    uint32_t count = manifest->permutations.count;
    index_begin(&text, shard);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = text.count;
        add_entry(run, &text, manifest, i, &built[i], &earlier);
        // Growing by doubling would leave as much again behind.
        if (!i)
            VEC_RESERVE(run->arena, &text, (size_t)(text.count - start) * count / 4 * 5);
    }
    index_end(&text);
    return text_bytes(&text);
}

// Most entries are as they were, and so need no parsing.
static void skip_if_same(IndexReader *earlier, Bytes *lines)
{
    const char *end = memchr(lines->data, '\n', lines->size);
    Bytes line = {lines->data, end ? (size_t)(end - lines->data) : 0};
    *lines = end ? (Bytes){end + 1, lines->size - line.size - 1} : *lines;
    if (line.size > 2 && !earlier->is_damaged)
        accept(earlier, (Bytes){line.data + 2, line.size - 2});
}

static OutputNames find_obsolete(Arena *arena, IndexReader *earlier, Bytes text, OutputNames files)
{
    OutputNames obsolete = {0};
    if (earlier->is_damaged)
        return obsolete;
    Map listed = {0};
    VEC_FOR_EACH (name, &files)
        map_put(arena, &listed, output_key(*name), 1);
    const char *first = memmem(text.data, text.size, "\n  {", strlen("\n  {"));
    Bytes lines =
        first ? (Bytes){first + 1, text.size - (size_t)(first + 1 - text.data)} : (Bytes){"", 0};
    for (ListedPermutation entry;;) {
        ACCEPT(earlier, ",");
        ACCEPT(earlier, "");
        const char *start = earlier->at;
        skip_if_same(earlier, &lines);
        if (earlier->at != start)
            continue;
        if (!index_next(earlier, &entry))
            return obsolete;
        const OutputName names[] = {entry.built.code, entry.built.reflection};
        for (size_t i = 0; entry.built.code.target && i < 1u + built_has_reflection(&entry.built);
             i++) {
            if (!map_get(&listed, output_key(names[i])))
                VEC_PUSH(arena, &obsolete, names[i]);
            map_put(arena, &listed, output_key(names[i]), 1);
        }
    }
}

bool index_write(Run *run, Command *command, const char *folder, Bytes text, OutputNames files,
                 Strings dependencies)
{
    IndexReader earlier;
    index_open(run, folder, &earlier);
    bool is_same = bytes_equal(earlier.text, text);
    OutputNames obsolete =
        is_same ? (OutputNames){0} : find_obsolete(run->arena, &earlier, text, files);
    OutputFiles outputs = {0};
    VEC_PUSH(run->arena, &outputs,
             {path_join(run->arena, folder, index_name), is_same ? (Bytes){0} : text, NULL});
    if (!command_write(run, command, outputs, dependencies))
        return false;
    VEC_FOR_EACH (name, &obsolete) {
        ArenaMark mark = arena_mark(run->arena);
        os_remove_file(output_path(run->arena, folder, *name));
        arena_release(run->arena, mark);
    }
    return true;
}
