// The session's lock, workspaces, claims and images.
#include "base/process.h"
#include "driver/driver.h"

#include <stdlib.h>

enum { MAX_IDLE_WORKSPACES = 64, MAX_IDLE_POOL_SIZE = 32 << 20 };

Session *session_open(const void *builtin_image, StoreOptions store)
{
    Session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    // Without it, results of another build of the compiler could be taken for this one's.
    if (store.directory && !process_build_id(&session->build_id))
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

static void free_workspace(Workspace *workspace)
{
    arena_free(&workspace->arena);
    free(workspace);
}

static void free_generation(Generation *generation)
{
    for (Workspace *next; generation->idle_workspaces; generation->idle_workspaces = next) {
        next = generation->idle_workspaces->next;
        free_workspace(generation->idle_workspaces);
    }
    VEC_FOR_EACH (file, &generation->files) {
        if ((*file)->is_mapped)
            os_unmap_file((*file)->contents);
    }
    arena_free(&generation->arena);
    *generation = (Generation){.arena.escape = generation->arena.escape};
}

void session_close(Session *session)
{
    if (!session)
        return;
    store_close(session->store);
    free_generation(&session->current);
    VEC_FOR_EACH (pack, &session->packs)
        os_unmap_file((*pack)->mapping);
    while (session->idle_pool_count)
        ir_pool_close(&session->idle_pools[--session->idle_pool_count]);
    arena_free(&session->lasting_arena);
    free(session);
}

static void lend_escape(Run *run)
{
    run->session->current.arena.escape = run->session->lasting_arena.escape = run->arena->escape;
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

static void await_change(Run *run)
{
    condition_await(&run->session->change, &run->session->mutex);
    lend_escape(run);
}

void session_lock_and_reload(Run *run)
{
    Session *session = run->session;
    session_lock(run);
    session->waiting_reload_count++;
    while (session->active_count)
        await_change(run);
    session->waiting_reload_count--;
    free_generation(&session->current);
    condition_announce(&session->change);
}

// The idle workspace with that key; else the oldest, if there are enough; else null.
static Workspace *take_idle(Session *session, Hash128 key)
{
    uint32_t count = 0;
    for (Workspace **link = &session->current.idle_workspaces; *link; link = &(*link)->next) {
        Workspace *workspace = *link;
        count++;
        if (hash_equals(workspace->key, key) ||
            (!workspace->next && (!session->is_lasting || count >= MAX_IDLE_WORKSPACES))) {
            *link = workspace->next;
            return workspace;
        }
    }
    return NULL;
}

void session_enter(Run *run, Hash128 key)
{
    Session *session = run->session;
    session_lock(run);
    while (session->waiting_reload_count)
        await_change(run);
    Workspace *workspace = take_idle(session, key);
    workspace = workspace ? workspace : calloc(1, sizeof *workspace);
    if (!workspace)
        longjmp(run->arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    session->active_count++;
    run->workspace = workspace;
    session_unlock(run);
    if (!workspace->is_reusable || !hash_equals(workspace->key, key)) {
        arena_release(&workspace->arena, (ArenaMark){0});
        *workspace = (Workspace){.key = key, .arena = workspace->arena};
    }
    workspace->arena.escape = run->arena->escape;
}

// A key of 0 stands for all of the run's claims.
static void drop_claims(Run *run, uint64_t key)
{
    Generation *current = &run->session->current;
    for (uint32_t i = current->claims.count; i--;) {
        const Claim *claim = &current->claims.items[i];
        if (claim->owner == run && (!key || claim->key == key))
            current->claims.items[i] = current->claims.items[--current->claims.count];
    }
    condition_announce(&run->session->change);
}

void session_leave(Run *run)
{
    if (!run->workspace && !run->holds_lock)
        return;
    Session *session = run->session;
    if (!run->holds_lock)
        session_lock(run);
    Workspace *workspace = run->workspace;
    if (workspace) {
        // A module's errors are reported only while it loads.
        VEC_FOR_EACH (module, &workspace->modules)
            workspace->is_reusable &= !(*module)->has_failed && !(*module)->is_loading;
        workspace->is_reusable &= !run->ran_out_of_memory;
        workspace->next = session->current.idle_workspaces;
        session->current.idle_workspaces = workspace;
        session->active_count--;
    }
    run->workspace = NULL;
    drop_claims(run, 0);
    session_unlock(run);
}

static const Run *owner_of(const Session *session, uint64_t key)
{
    VEC_FOR_EACH (claim, &session->current.claims) {
        if (claim->key == key)
            return claim->owner;
    }
    return NULL;
}

// Runs wait for each other in a ring only when modules import each other, which the run that would
// close the ring goes on to report.
static bool must_wait(const Run *run, uint64_t key)
{
    const Run *first = owner_of(run->session, key);
    const Run *owner = first;
    for (uint32_t left = run->session->current.claims.count; owner && owner != run && left; left--)
        owner = owner_of(run->session, owner->awaited_claim);
    return first && !owner;
}

void session_claim(Run *run, uint64_t key)
{
    Generation *current = &run->session->current;
    session_lock(run);
    run->awaited_claim = key;
    while (must_wait(run, key))
        await_change(run);
    run->awaited_claim = 0;
    if (!owner_of(run->session, key))
        VEC_PUSH(&current->arena, &current->claims, {key, run});
    session_unlock(run);
}

void session_release(Run *run, uint64_t key)
{
    session_lock(run);
    run->session->released_claim_count++;
    drop_claims(run, key);
    session_unlock(run);
}

void session_take_pool(Session *session, Pool *pool)
{
    mutex_lock(&session->mutex);
    *pool = session->idle_pool_count ? session->idle_pools[--session->idle_pool_count] : (Pool){0};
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

static const Image *find_image(const Generation *current, uint64_t key)
{
    uint32_t number = map_get(&current->image_numbers, key | 1);
    return number ? current->images.items[number - 1] : NULL;
}

const Image *session_image(Run *run, uint64_t key)
{
    session_lock(run);
    const Image *image = find_image(&run->session->current, key);
    session_unlock(run);
    return image;
}

const char *session_open_image(Run *run, uint64_t key, Bytes bytes, bool copies,
                               const Image **image)
{
    Generation *current = &run->session->current;
    Arena *arena = &current->arena;
    const char *fault = NULL;
    session_lock(run);
    *image = find_image(current, key);
    if (!*image) {
        Image *opened = ARENA_NEW(arena, Image);
        fault =
            image_open(opened, arena, copies ? bytes_copy(arena, bytes) : bytes, &run->inflater);
        if (!fault) {
            VEC_PUSH(arena, &current->images, opened);
            map_put(arena, &current->image_numbers, key | 1, current->images.count);
            *image = opened;
        }
    }
    session_unlock(run);
    return fault;
}
