// Takes the results of a whole build or shard from the store or the shared cache.
//
// The results are the warnings, and the names of each permutation's files. The store has the files
// one by one, and the shared cache in bundles, since a round trip for each would not pay.
//
// A build is movable if it reaches every file from the manifest's folder, and no path shows in its
// results. The shared cache then leaves that folder out, so that other checkouts find the build.
#include "driver/commands/build.h"
#include "driver/commands/footprints.h"

#include <string.h>

enum { FILES_PER_BUNDLE = 256 };

static bool are_inside(const char *folder, Strings paths)
{
    VEC_FOR_EACH (path, &paths) {
        if (!string_starts_with(*path, folder) || (*path)[strlen(folder)] == '/')
            return false;
    }
    return true;
}

// All that can be told before building.
static bool may_be_movable(const Run *run, const Build *build)
{
    const char *folder = build->manifest.directory;
    return !build->shows_paths && !build->manifest.has_fixed_paths &&
           are_inside(folder, run->options.inputs) && are_inside(folder, run->options.search_paths);
}

static Footprint start_footprint(Run *run, const Build *build, bool is_movable)
{
    Footprint footprint = {build->identity, is_movable ? build->manifest.directory : ""};
    hash_add_number(&footprint.command, map_pair(build->shard.index, build->shard.count));
    const Strings lists[] = {run->options.inputs, run->options.search_paths};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VEC_FOR_EACH (path, &lists[i])
            hash_add_string(&footprint.command, *path + strlen(footprint.folder));
        hash_add_number(&footprint.command, map_pair(lists[i].count, is_movable));
    }
    return footprint;
}

static Footprint take_footprint(Run *run, const Build *build, bool is_movable, Bytes results)
{
    Footprint footprint = start_footprint(run, build, is_movable);
    footprint_take(run, &footprint, results);
    return footprint;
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

static bool are_movable(Bytes results)
{
    return results.size && results.data[0];
}

static void share(Run *run, const Build *build, Bytes results)
{
    if (!remote_writes(run->session->remote) || !for_each_bundle(run, build, share_bundle))
        return;
    Footprint footprint = take_footprint(run, build, are_movable(results), results);
    footprint_share(run, &footprint);
}

static void keep(Run *run, const Build *build, Bytes results)
{
    Footprint footprint = take_footprint(run, build, false, results);
    footprint_store(run, &footprint);
}

static bool restore(Run *run, Build *build, Bytes results)
{
    uint32_t count = build->manifest.permutations.count;
    ImageCursor cursor = image_cursor(results);
    image_get_number(&cursor); // whether they are movable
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

static bool find_shared(Run *run, const Build *build, bool is_movable, Footprint *footprint)
{
    *footprint = start_footprint(run, build, is_movable);
    return footprint_find(run, footprint, true);
}

bool replay_find(Run *run, Build *build)
{
    Footprint found = start_footprint(run, build, false);
    if (footprint_find(run, &found, false) && restore(run, build, found.results)) {
        bool is_to_share = remote_writes(run->session->remote) &&
                           !find_shared(run, build, are_movable(found.results), &(Footprint){0});
        footprint_assume(run, &found);
        if (is_to_share)
            share(run, build, found.results);
        return true;
    }
    bool is_found = ((may_be_movable(run, build) && find_shared(run, build, true, &found)) ||
                     find_shared(run, build, false, &found)) &&
                    restore(run, build, found.results);
    footprint_assume(run, is_found ? &found : NULL);
    if (is_found)
        keep(run, build, found.results);
    run->counts.remote_hits += is_found;
    return is_found;
}

void replay_file(Run *run, const Build *build)
{
    if (run->counts.links_not_cached ||
        (!run->session->has_disk_store && !remote_writes(run->session->remote)))
        return;
    Text results = {.arena = run->arena};
    image_put_number(&results, may_be_movable(run, build) && !build->warnings.size &&
                                   !run->session->current.has_fixed_paths);
    image_put_number(&results, run->counts.modules_compiled + run->counts.modules_from_cache);
    image_put_bytes(&results, build->warnings);
    image_put_bytes(&results, (Bytes){(const char *)build->built,
                                      build->manifest.permutations.count * sizeof *build->built});
    keep(run, build, text_bytes(&results));
    share(run, build, text_bytes(&results));
}
