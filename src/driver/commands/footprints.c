// The paths are, for each file, its path and its FileUse.
#include "driver/commands/footprints.h"

#include <string.h>

static File *next_file(Run *run, const Footprint *footprint, ImageCursor *cursor)
{
    return (File *)driver_file(run,
                               path_join(run->arena, footprint->folder, image_get_string(cursor)));
}

static Hash128 results_key(Run *run, const Footprint *footprint)
{
    Hash128 key = footprint->command;
    hash_add(&key, footprint->paths.data, footprint->paths.size);
    Map firsts = {0}; // which paths lead to one file counts too
    for (ImageCursor cursor = image_cursor(footprint->paths);
         cursor.at < cursor.end && !cursor.has_failed;) {
        const File *file = next_file(run, footprint, &cursor);
        uint32_t *first = map_place(run->arena, &firsts, hash_of_string(file->identity));
        *first = *first ? *first : firsts.count;
        hash_add_number(&key, map_pair(*first, (uint32_t)file->status.kind));
        if (image_get_number(&cursor) == FILE_READ)
            hash_add_hash(&key, driver_hash_file(run, file));
    }
    return key;
}

static bool get(Run *run, bool is_shared, Hash128 key, Bytes *value)
{
    return is_shared ? remote_get(run->session->remote, key, run->arena, value)
                     : store_get(run->session->store, key, false, run->arena, value);
}

bool footprint_find(Run *run, Footprint *footprint, bool is_shared)
{
    if (!get(run, is_shared, footprint->command, &footprint->paths))
        return false;
    footprint->key = results_key(run, footprint);
    return get(run, is_shared, footprint->key, &footprint->results);
}

void footprint_assume(Run *run, const Footprint *footprint)
{
    driver_forget_uses(run);
    ImageCursor cursor = footprint ? image_cursor(footprint->paths) : (ImageCursor){0};
    while (cursor.at != cursor.end && !cursor.has_failed) {
        File *file = next_file(run, footprint, &cursor);
        file->use = image_get_number(&cursor) == FILE_READ ? FILE_READ : FILE_PROBED;
    }
}

void footprint_take(Run *run, Footprint *footprint, Bytes results)
{
    Text paths = {.arena = run->arena};
    Files files = driver_used_files(run, FILE_PROBED);
    VEC_FOR_EACH (file, &files) {
        image_put_string(&paths, (*file)->path + strlen(footprint->folder));
        image_put_number(&paths, (*file)->use);
    }
    footprint->paths = text_bytes(&paths);
    footprint->results = results;
    footprint->key = results_key(run, footprint);
}

void footprint_store(Run *run, const Footprint *footprint)
{
    if (!run->session->has_disk_store || run->counts.links_not_cached)
        return;
    store_put(run->session->store, footprint->key, footprint->results);
    store_put(run->session->store, footprint->command, footprint->paths);
}

// The paths go last, so that they lead only to what is there.
void footprint_share(Run *run, const Footprint *footprint)
{
    remote_put(run->session->remote, footprint->key, footprint->results);
    remote_put(run->session->remote, footprint->command, footprint->paths);
}
