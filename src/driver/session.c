// The session's lock, pools and images.
#include "base/process.h"
#include "driver/driver.h"

#include <stdlib.h>

enum { MAX_IDLE_POOL_SIZE = 32 << 20 };

Session *session_open(const void *builtin_image, StoreOptions store)
{
    Session *session = malloc(sizeof *session + MAX_IDLE_POOLS * sizeof(Pool));
    if (!session)
        return NULL;
    *session = (Session){0};
    // Without it, results of another build of the compiler could be taken for this one's.
    if (!process_build_id(&session->build_id))
        store.directory = NULL;
    if (builtin_image) {
        session->embedded = serialize_open_builtins(builtin_image);
        session->builtins = &session->embedded;
    }
    session->has_disk_store = store.directory;
    session->store = store_open(store);
    if (session->store)
        return session;
    free(session);
    return NULL;
}

void session_drop_images(Session *session)
{
    OpenImages *images = &session->current.images;
    session_free_workspaces(session);
    arena_release(&images->arena, (ArenaMark){0});
    *images = (OpenImages){.arena = images->arena, .largest_need = images->largest_need};
}

static void free_generation(Session *session)
{
    Generation *generation = &session->current;
    session_free_workspaces(session);
    VEC_FOR_EACH (file, &generation->files) {
        if ((*file)->is_mapped)
            os_unmap_file((*file)->contents);
    }
    arena_free(&generation->images.arena);
    arena_free(&generation->arena);
    *generation = (Generation){.arena.escape = generation->arena.escape};
}

void session_close(Session *session)
{
    if (!session)
        return;
    store_close(session->store);
    remote_close(session->remote);
    free_generation(session);
    VEC_FOR_EACH (pack, &session->packs)
        os_unmap_file((*pack)->mapping);
    while (session->idle_pool_count)
        ir_pool_close(&session->idle_pools[--session->idle_pool_count]);
    arena_free(&session->lasting_arena);
    stacks_free(&session->stacks);
    image_inflater_free(&(ImageInflater){session->spare_inflater});
    free(session);
}

static void lend_escape(Run *run)
{
    Session *session = run->session;
    session->current.arena.escape = session->current.images.arena.escape =
        session->lasting_arena.escape = run->arena->escape;
}

void session_lock(Run *run)
{
    mutex_lock(&run->session->mutex);
    run->holds_lock = true;
    lend_escape(run);
}

void session_unlock(Run *run)
{
    run->holds_lock = false;
    mutex_unlock(&run->session->mutex);
}

void session_await_change(Run *run)
{
    condition_await(&run->session->change, &run->session->mutex);
    lend_escape(run);
}

void session_await_rest(Run *run)
{
    Session *session = run->session;
    session->waiting_reload_count++;
    while (session->active_count)
        session_await_change(run);
    session->waiting_reload_count--;
    condition_announce(&session->change);
}

void session_lock_and_reload(Run *run)
{
    session_lock(run);
    session_await_rest(run);
    free_generation(run->session);
}

// The one that has had the most use has the fewest page faults to come.
void session_take_pool(Session *session, Pool *pool)
{
    mutex_lock(&session->mutex);
    *pool = (Pool){0};
    if (session->idle_pool_count) {
        Pool *last = &session->idle_pools[--session->idle_pool_count];
        Pool *best = last;
        for (Pool *other = session->idle_pools; other < last && !session->has_many_threads; other++)
            best = other->touched_count > best->touched_count ? other : best;
        *pool = *best;
        *best = *last;
    }
    mutex_unlock(&session->mutex);
}

void session_return_pool(Session *session, Pool *pool)
{
    bool is_kept = pool->word_count * sizeof(uint32_t) + arena_size(&pool->arena) +
                       arena_size(&pool->scratch) <=
                   MAX_IDLE_POOL_SIZE;
    if (is_kept) {
        ir_pool_recycle(pool);
        mutex_lock(&session->mutex);
        is_kept = session->idle_pool_count < MAX_IDLE_POOLS;
        if (is_kept)
            session->idle_pools[session->idle_pool_count++] = *pool;
        mutex_unlock(&session->mutex);
    }
    if (!is_kept)
        ir_pool_close(pool);
}

static const Image *find_image(const OpenImages *images, uint64_t key)
{
    uint32_t number = map_get(&images->numbers, key | 1);
    return number ? images->list.items[number - 1] : NULL;
}

const Image *session_image(Run *run, uint64_t key)
{
    session_lock(run);
    const Image *image = find_image(&run->session->current.images, key);
    session_unlock(run);
    return image;
}

const char *session_open_image(Run *run, uint64_t key, Bytes bytes, bool copies,
                               const Image **image)
{
    OpenImages *images = &run->session->current.images;
    Arena *arena = &images->arena;
    const char *fault = NULL;
    session_lock(run);
    *image = find_image(images, key);
    if (!*image) {
        Image *opened = ARENA_NEW(arena, Image);
        fault =
            image_open(opened, arena, copies ? bytes_copy(arena, bytes) : bytes, &run->inflater);
        if (!fault) {
            VEC_PUSH(arena, &images->list, opened);
            map_put(arena, &images->numbers, key | 1, images->list.count);
            images->size += session_image_cost(opened);
            *image = opened;
        }
    }
    session_unlock(run);
    return fault;
}
