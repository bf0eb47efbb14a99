// What the runs of one process or one host share, on any number of threads: files as they were when
// first read, open images, the store, and sets of loaded modules.
#pragma once

#include "base/map.h"
#include "base/os.h"
#include "base/stacks.h"
#include "base/threads.h"
#include "driver/remote/remote.h"
#include "ir/pool.h"
#include "serialize/pack.h"
#include "store/store.h"

#include <shc.h>

typedef struct Run Run;
typedef struct Workspace Workspace;

typedef enum FileUse { FILE_UNUSED, FILE_PROBED, FILE_READ } FileUse;

// What is at a path, perhaps nothing. The members after `status` are set once, when it is read.
typedef struct File {
    const char *path;
    const char *identity; // equal for all paths to one file
    FileStatus status;
    bool is_read, is_mapped;
    const char *fault;
    Bytes contents; // source is decoded to UTF-8
    Hash128 hash;   // of source; see also driver_hash_file
    const Pack *pack;
    // Under the session's mutex
    FileUse use; // by compilations and links
    bool was_lexed;
    Bytes tokens; // see SourceFile
} File;

typedef struct SessionPack {
    const char *name;
    Pack pack;
    Bytes mapping;
} SessionPack;

// A module that one run is compiling, and that others wait for sooner than compile it too.
typedef struct Claim {
    uint64_t key;
    Run *owner;
} Claim;

// Dropped, with the workspaces that use them, when they far exceed what any one link needs.
typedef struct OpenImages {
    Arena arena;
    Map numbers; // to 1 + an index
    VEC(const Image *) list;
    size_t size, largest_need; // in bytes
} OpenImages;

enum { RECENT_PIECE_COUNT = 128 };

// All that a reload discards.
typedef struct Generation {
    Arena arena;
    Map file_numbers; // to 1 + an index
    VEC(File *) files;
    OpenImages images;
    VEC(Claim) claims;
    Workspace *idle_workspaces;                         // the last used comes first
    _Atomic uint64_t recent_pieces[RECENT_PIECE_COUNT]; // see results.c; needs no lock
    atomic_bool has_fixed_paths; // a source names an absolute path, or may hold its own
} Generation;

enum { MAX_IDLE_POOLS = 32 };

typedef struct ShcSession {
    // Constant
    Builtins embedded;
    const Builtins *builtins; // null while the builtin library itself compiles
    ShcFiles host_files;
    Store *store;
    Remote *remote; // null if there is no shared cache
    bool has_disk_store;
    bool is_lasting; // results may be wanted again after a reload
    Hash128 build_id;
    // These need no mutex.
    Stacks stacks;
    void *_Atomic spare_inflater;        // the context of an ImageInflater
                                         // Changes only while no run is active
    bool is_batch;                       // the runs are the jobs of one command
    bool has_many_threads, has_variants; // of a batch; a file may be compiled in several ways
    bool prefers_sources;                // to the module files beside them
    Arena lasting_arena;
    VEC(SessionPack *) packs;
    // Under the mutex
    Mutex mutex;
    Condition change;
    Generation current;

    uint32_t idle_pool_count;
    uint32_t active_count, waiting_reload_count;
    atomic_uint released_claim_count, idle_run_count;
    Pool idle_pools[]; // room for MAX_IDLE_POOLS
} Session;

// Null if there is no memory.
Session *session_open(const void *builtin_image, StoreOptions store);
void session_close(Session *session);

// While it holds the lock, a run may allocate from the session's arenas.
void session_lock(Run *run);
void session_unlock(Run *run);
// Gives up the lock until another run announces a change.
void session_await_change(Run *run);
// With the lock, waits until no run is active. None starts meanwhile.
void session_await_rest(Run *run);
// Takes the lock when no run is active, and forgets all files and loaded modules.
void session_lock_and_reload(Run *run);
// Only with the lock, and while no run is active.
void session_drop_images(Session *session);

// A pool to open: all zeros, or one that an earlier step has warmed.
void session_take_pool(Session *session, Pool *pool);
void session_return_pool(Session *session, Pool *pool);

// About how many bytes an open image takes.
static inline size_t session_image_cost(const Image *image)
{
    return sizeof *image + image->header.sections.stream_size +
           2 * sizeof(ImageImport) * image->imports.capacity;
}

// Null if no image was opened under that key.
const Image *session_image(Run *run, uint64_t key);
// Returns null, or why the bytes are not an image. With `copies` they need not last.
const char *session_open_image(Run *run, uint64_t key, Bytes bytes, bool copies,
                               const Image **image);

// --- workspaces.c

// Gives the run a workspace: the idle one that best fits the key and the hash of its macros.
void session_enter(Run *run, Hash128 key, Hash128 setting);
// Takes back the run's workspace, lock and claims, whichever it has.
void session_leave(Run *run);
void session_free_workspaces(Session *session);

// --- claims.c

// Returns when no other run is compiling under that key, or when waiting would never end.
void session_claim(Run *run, uint64_t key);
void session_release(Run *run, uint64_t key);
// With the lock. Returns when no other run uses anything of this one.
void session_release_all(Run *run);
// Lets runs that have to wait compile modules which this one is about to import.
void session_offer_imports(Run *run, Strings names, const char *from);
// Takes back all offers but that many of the first.
void session_withdraw_offers(Run *run, uint32_t count);
