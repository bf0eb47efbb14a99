// Takes the results of a whole build or shard from the store or the shared cache.
//
// A build is a function of its command and of the files that it looks at. So the command's key
// leads to the list of paths that the last such build looked at, and a key over what is at those
// paths now leads to the results: the warnings, and the names of each permutation's files. The
// store has the files one by one, and the shared cache in bundles, since a round trip for each
// would not pay.
#include "driver/commands/build.h"

#include <string.h>

enum { FILES_PER_BUNDLE = 256 };

static Hash128 command_key(const Run *run, const Build *build)
{
    const Options *options = &run->options;
    Hash128 key = build->identity;
    hash_add_number(&key, map_pair(build->shard.index, build->shard.count));
    const Strings lists[] = {options->inputs, options->search_paths};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VEC_FOR_EACH (path, &lists[i])
            hash_add_string(&key, *path);
        hash_add_number(&key, lists[i].count);
    }
    return key;
}

Hash128 replay_hash_file(const File *file)
{
    return target_of_path(file->path) ? hash_bytes_128(file->contents.data, file->contents.size)
                                      : file->hash;
}

static Hash128 results_key(Run *run, const Build *build, Bytes paths)
{
    Hash128 key = command_key(run, build);
    hash_add(&key, paths.data, paths.size);
    Map firsts = {0}; // which paths lead to one file counts too
    for (ImageCursor cursor = image_cursor(paths); cursor.at < cursor.end && !cursor.has_failed;) {
        const File *file = driver_file(run, image_get_string(&cursor));
        uint64_t identity = hash_of_string(file->identity);
        if (!map_get(&firsts, identity))
            map_put(run->arena, &firsts, identity, firsts.count + 1);
        hash_add_number(&key, map_pair(map_get(&firsts, identity), (uint32_t)file->status.kind));
        if (image_get_number(&cursor) != FILE_READ)
            continue;
        driver_fetch(run, file);
        hash_add_hash(&key, file->fault ? (Hash128){0} : replay_hash_file(file));
    }
    return key;
}

static void mark_uses(Run *run, Bytes paths)
{
    driver_forget_uses(run);
    for (ImageCursor cursor = image_cursor(paths); cursor.at < cursor.end && !cursor.has_failed;) {
        File *file = (File *)driver_file(run, image_get_string(&cursor));
        file->use = image_get_number(&cursor) == FILE_READ ? FILE_READ : FILE_PROBED;
    }
}

typedef struct Bundles {
    const Build *build;
    OutputNames files;
} Bundles;

static OutputNames bundle_at(const Batch *batch, uint32_t index, Hash128 *key)
{
    OutputNames files = ((const Bundles *)batch->context)->files;
    files.items += (size_t)index * FILES_PER_BUNDLE;
    files.count -= index * FILES_PER_BUNDLE;
    files.count = files.count < FILES_PER_BUNDLE ? files.count : FILES_PER_BUNDLE;
    *key = hash_bytes_128(files.items, files.count * sizeof *files.items);
    return files;
}

static bool restore_from_store(Run *run, Folder *folder, OutputNames files)
{
    VEC_FOR_EACH (name, &files) {
        if (folder_has(run, folder, *name))
            continue;
        Bytes contents;
        ArenaMark mark = arena_mark(run->arena);
        if (!driver_find_piece(run, name->hash, &contents) ||
            !folder_put(run, folder, *name, contents))
            return false;
        arena_release(run->arena, mark);
    }
    return true;
}

static bool restore_bundle(Run *run, Batch *batch, uint32_t index)
{
    Folder *folder = ((const Bundles *)batch->context)->build->folder;
    Hash128 key;
    OutputNames files = bundle_at(batch, index, &key);
    Bytes bundle;
    if (restore_from_store(run, folder, files))
        return true;
    if (!remote_get(run->session->remote, key, run->arena, &bundle))
        return false;
    ImageCursor cursor = image_cursor(bundle);
    VEC_FOR_EACH (name, &files) {
        Bytes contents = image_get_bytes(&cursor);
        if (!hash_equals(hash_bytes_128(contents.data, contents.size), name->hash) ||
            !folder_put(run, folder, *name, contents))
            return false;
    }
    return true;
}

static bool share_bundle(Run *run, Batch *batch, uint32_t index)
{
    const Folder *folder = ((const Bundles *)batch->context)->build->folder;
    Hash128 key;
    OutputNames files = bundle_at(batch, index, &key);
    Text bundle = {.arena = run->arena};
    VEC_FOR_EACH (name, &files) {
        Bytes contents;
        if (!remote_writes(run->session->remote) ||
            output_read(run, folder->path, *name, &contents))
            return false;
        image_put_bytes(&bundle, contents);
    }
    remote_put(run->session->remote, key, text_bytes(&bundle));
    return true;
}

// What goes wrong is not reported: the build that follows meets it again, or does not need it.
static bool for_each_bundle(Run *run, const Build *build,
                            bool (*work)(Run *run, Batch *batch, uint32_t index))
{
    Bundles bundles = {build,
                       index_files(run->arena, build->built, build->manifest.permutations.count)};
    const Batch *batch = batch_run(
        (Batch){run, build->command,
                (bundles.files.count + FILES_PER_BUNDLE - 1) / FILES_PER_BUNDLE, work, &bundles});
    bool succeeded = true;
    for (uint32_t i = 0; i < batch->count; i++)
        succeeded &= batch->jobs[i].succeeded;
    return succeeded;
}

typedef struct Replay {
    Bytes paths, results;
    Hash128 key; // of the results
} Replay;

static void put_in_store(Run *run, const Build *build, const Replay *replay)
{
    if (!run->session->has_disk_store)
        return;
    store_put(run->session->store, replay->key, replay->results);
    store_put(run->session->store, command_key(run, build), replay->paths);
}

// The list of paths goes last, so that it leads only to what is there.
static void share(Run *run, const Build *build, const Replay *replay)
{
    Remote *remote = run->session->remote;
    if (!remote_writes(remote) || !for_each_bundle(run, build, share_bundle))
        return;
    remote_put(remote, replay->key, replay->results);
    remote_put(remote, command_key(run, build), replay->paths);
}

static bool get(Run *run, bool is_shared, Hash128 key, Bytes *value)
{
    return is_shared ? remote_get(run->session->remote, key, run->arena, value)
                     : store_get(run->session->store, key, false, run->arena, value);
}

static bool look_up(Run *run, const Build *build, bool is_shared, Replay *replay)
{
    if (!get(run, is_shared, command_key(run, build), &replay->paths))
        return false;
    replay->key = results_key(run, build, replay->paths);
    return get(run, is_shared, replay->key, &replay->results);
}

static bool restore(Run *run, Build *build, const Replay *replay)
{
    uint32_t count = build->manifest.permutations.count;
    ImageCursor cursor = image_cursor(replay->results);
    uint32_t module_count = (uint32_t)image_get_number(&cursor);
    build->warnings = image_get_bytes(&cursor);
    Bytes built = image_get_bytes(&cursor);
    if (built.size != count * sizeof *build->built)
        return false;
    memcpy(build->built, built.data, built.size);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t target = build->built[i].code.target;
        if (!target || target >= TARGET_COUNT || build->built[i].reflection.target)
            return false;
    }
    if (!for_each_bundle(run, build, restore_bundle))
        return false;
    run->counts.modules_from_cache += module_count;
    run->counts.links_from_cache += count;
    return true;
}

bool replay_find(Run *run, Build *build)
{
    Replay replay;
    bool is_found = look_up(run, build, false, &replay) && restore(run, build, &replay);
    if (is_found && remote_writes(run->session->remote) && !look_up(run, build, true, &(Replay){0}))
        share(run, build, &replay);
    if (!is_found && look_up(run, build, true, &replay) && restore(run, build, &replay)) {
        is_found = true;
        run->counts.remote_hits++;
        put_in_store(run, build, &replay);
    }
    mark_uses(run, is_found ? replay.paths : (Bytes){"", 0});
    return is_found;
}

void replay_file(Run *run, const Build *build)
{
    if (!run->session->has_disk_store && !remote_writes(run->session->remote))
        return;
    Text paths = {.arena = run->arena};
    Files files = driver_used_files(run, FILE_PROBED);
    VEC_FOR_EACH (file, &files) {
        image_put_string(&paths, (*file)->path);
        image_put_number(&paths, (*file)->use);
    }
    Text results = {.arena = run->arena};
    image_put_number(&results, run->counts.modules_compiled + run->counts.modules_from_cache);
    image_put_bytes(&results, build->warnings);
    image_put_bytes(&results, (Bytes){(const char *)build->built,
                                      build->manifest.permutations.count * sizeof *build->built});
    Replay replay = {text_bytes(&paths), text_bytes(&results),
                     results_key(run, build, text_bytes(&paths))};
    put_in_store(run, build, &replay);
    share(run, build, &replay);
}
