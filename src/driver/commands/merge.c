// `shc merge`: joins the folders of a build's shards into what one build gives.
#include "driver/commands/index.h"

#include <jansson.h>
#include <string.h>

typedef struct Source {
    const char *folder;
    json_t *shard;
} Source;

typedef struct Merge {
    VEC(Source) sources;
    uint32_t total, failure_count;
    Bytes *entries; // the JSON of each permutation
    Built *built;
    Map holders; // the key of a file, to 1 + the index of a source that lists it
    OutputNames files;
    Folder *folder;
} Merge;

static bool refuse(Run *run, const Source *source, const char *complaint)
{
    diagnostics_error(run->diagnostics, E_BAD_OPTION, "cannot merge '%s': %s", source->folder,
                      complaint);
    return false;
}

// -1 if it is absent.
static json_int_t number_in(const Source *source, const char *key)
{
    json_t *number = json_object_get(source->shard, key);
    return json_is_integer(number) ? json_integer_value(number) : -1;
}

static bool agrees(const Source *first, const Source *second, const char *key)
{
    return json_equal(json_object_get(first->shard, key), json_object_get(second->shard, key));
}

static bool check_shard(Run *run, const Merge *merge, const Source *source, Map *seen)
{
    const Source *first = merge->sources.items;
    json_int_t index = number_in(source, "index");
    if (index < 0 || index >= number_in(source, "count") || number_in(source, "total") < 0 ||
        number_in(source, "total") > MAX_PERMUTATIONS)
        return refuse(run, source, "it was not made by `shc build --shard`");
    if (!agrees(first, source, "build") || !agrees(first, source, "count") ||
        !agrees(first, source, "total"))
        return refuse(
            run, source,
            string_format(
                run->arena,
                "its manifest, options, compiler or number of shards differs from that of '%s'",
                first->folder));
    uint32_t number = (uint32_t)(source - first) + 1;
    uint64_t key = hash_combine((uint64_t)index, 0);
    if (map_get(seen, key))
        return refuse(run, source,
                      string_format(run->arena, "'%s' is shard %lld too",
                                    first[map_get(seen, key) - 1].folder, index));
    map_put(run->arena, seen, key, number);
    const char *path;
    json_t *hash;
    json_object_foreach(json_object_get(source->shard, "sources"), path, hash)
    {
        uint32_t other = map_get(seen, hash_of_string(path));
        if (other &&
            !json_equal(hash,
                        json_object_get(json_object_get(first[other - 1].shard, "sources"), path)))
            return refuse(run, source,
                          string_format(run->arena, "it was built from another '%s' than '%s' was",
                                        path, first[other - 1].folder));
        map_put(run->arena, seen, hash_of_string(path), number);
    }
    return true;
}

static bool take_entries(Run *run, Merge *merge, const Source *source, IndexReader *reader)
{
    json_t *ranges = json_object_get(source->shard, "ranges");
    ListedPermutation entry;
    for (size_t i = 0; i < json_array_size(ranges); i += 2) {
        uint64_t place = (uint64_t)json_integer_value(json_array_get(ranges, i));
        for (json_int_t left = json_integer_value(json_array_get(ranges, i + 1)); left > 0;
             left--, place++) {
            if (place >= merge->total || merge->entries[place].size ||
                !index_next(reader, &entry) || (!entry.has_failed && !entry.built.code.target))
                return false;
            merge->entries[place] = entry.json;
            merge->built[place] = entry.built;
            merge->failure_count += entry.has_failed;
            map_put(run->arena, &merge->holders, output_key(entry.built.code),
                    merge->sources.count);
            map_put(run->arena, &merge->holders, output_key(entry.built.reflection),
                    merge->sources.count);
        }
    }
    return !index_next(reader, &entry) && !reader->is_damaged;
}

static bool add_source(Run *run, Merge *merge, const char *folder, Map *seen)
{
    VEC_PUSH(run->arena, &merge->sources, {folder});
    Source *source = &VEC_LAST(&merge->sources);
    IndexReader reader;
    const char *fault = index_open(run, folder, &reader);
    if (fault)
        return refuse(run, source,
                      string_format(run->arena, "cannot read its index.json: %s", fault));
    if (reader.is_damaged)
        return refuse(run, source, "its index.json is damaged");
    Deferred *deferred = driver_defer(run, command_free_json);
    if (reader.shard.size)
        deferred->resource = source->shard =
            json_loadb(reader.shard.data, reader.shard.size, 0, NULL);
    if (!check_shard(run, merge, source, seen))
        return false;
    if (merge->sources.count == 1) {
        merge->total = (uint32_t)number_in(source, "total");
        merge->entries = ARENA_ARRAY(run->arena, Bytes, merge->total);
        merge->built = ARENA_ARRAY(run->arena, Built, merge->total);
    }
    return take_entries(run, merge, source, &reader) ||
           refuse(run, source, "its index.json is damaged");
}

static bool read_shards(Run *run, Merge *merge)
{
    Map seen = {0}; // a shard's index or a source's path, to 1 + the index of a folder that has it
    VEC_FOR_EACH (folder, &run->options.inputs) {
        if (!add_source(run, merge, *folder, &seen))
            return false;
    }
    json_int_t count = merge->sources.count ? number_in(merge->sources.items, "count") : 0;
    for (json_int_t index = 0; index < count; index++) {
        if (!map_get(&seen, hash_combine((uint64_t)index, 0))) {
            diagnostics_error(run->diagnostics, E_BAD_OPTION,
                              "cannot merge: shard %lld/%lld is missing", index, count);
            return false;
        }
    }
    for (uint32_t i = 0; i < merge->total; i++) {
        if (!merge->entries[i].size)
            return refuse(run, merge->sources.items, "the index.json of a shard is damaged");
    }
    return true;
}

static bool copy_file(Run *run, Batch *batch, uint32_t index)
{
    const Merge *merge = batch->context;
    OutputName name = merge->files.items[index];
    if (folder_has(run, merge->folder, name))
        return true;
    const char *from = merge->sources.items[map_get(&merge->holders, output_key(name)) - 1].folder;
    Bytes contents;
    const char *fault = output_read(run, from, name, &contents);
    if (fault)
        diagnostics_error(run->diagnostics, E_CANNOT_OPEN_FILE, "cannot read '%s': %s",
                          output_path(run->arena, from, name), fault);
    return !fault && folder_put(run, merge->folder, name, contents);
}

static bool copy_files(Run *run, Command *command, Merge *merge)
{
    merge->files = index_files(run->arena, merge->built, merge->total);
    const Batch *batch =
        batch_run((Batch){run, command, merge->files.count, copy_file, merge, true});
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!batch->jobs[i].succeeded) {
            text_add(&run->diagnostics->output, batch->jobs[i].diagnostics);
            return false;
        }
    }
    return true;
}

static Bytes join_entries(Arena *arena, const Merge *merge)
{
    Text text = {.arena = arena};
    size_t size = 0;
    for (uint32_t i = 0; i < merge->total; i++)
        size += merge->entries[i].size + sizeof ",\n  ";
    index_begin(&text, NULL);
    VEC_RESERVE(arena, &text, size + sizeof "\n]}\n");
    for (uint32_t i = 0; i < merge->total; i++) {
        index_separate(&text);
        text_append(&text, merge->entries[i].data, merge->entries[i].size);
    }
    index_end(&text);
    return text_bytes(&text);
}

bool command_merge(Run *run, Command *command)
{
    const Options *options = &run->options;
    if (!options->inputs.count || options->outputs.count != 1) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "`shc merge` takes the folders of all shards, and one -o FOLDER");
        return false;
    }
    Merge merge = {0};
    if (!read_shards(run, &merge))
        return false;
    merge.folder = index_claim_folder(run, command, options->outputs.items[0].path);
    Strings indices = {0};
    VEC_FOR_EACH (folder, &options->inputs) {
        // A shard's own folder may become the whole.
        if (strcmp(driver_file(run, *folder)->identity,
                   driver_file(run, options->outputs.items[0].path)->identity) != 0)
            VEC_PUSH(run->arena, &indices, path_join(run->arena, *folder, "index.json"));
    }
    if (!merge.folder || !copy_files(run, command, &merge) ||
        !index_write(run, command, merge.folder->path, join_entries(run->arena, &merge),
                     merge.files, indices))
        return false;
    if (merge.failure_count)
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "%u of the permutations failed in their shards; index.json marks them",
                          merge.failure_count);
    return !merge.failure_count;
}
