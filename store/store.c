// The table in memory, which batches writes and spares repeated reads.
#include "store/store.h"

#include "base/map.h"
#include "base/threads.h"
#include "store/database.h"

#include <stdlib.h>
#include <string.h>

// Past this many bytes, the table is written out and emptied.
enum { MEMORY_LIMIT = 64 << 20 };

typedef struct Entry {
    Hash128 key;
    Bytes value;
    bool is_pending;
} Entry;

struct Store {
    Mutex mutex;
    Escape escape;
    Arena arena;
    Map numbers; // to 1 + an index into `entries`
    VEC(Entry) entries;
    size_t size;
    bool has_pending;
    Database database;
    char directory[];
};

Store *store_open(StoreOptions options)
{
    size_t size = options.directory ? strlen(options.directory) + 1 : 0;
    Store *store = calloc(1, sizeof *store + size);
    if (!store)
        return NULL;
    store->arena.escape = &store->escape;
    if (size)
        options.directory = memcpy(store->directory, options.directory, size);
    store->database.options = options;
    return store;
}

StoreOptions store_options(const Store *store)
{
    return store->database.options;
}

static void write_pending(Store *store)
{
    if (store->has_pending && database_begin(&store->database, true)) {
        VEC_FOR_EACH (entry, &store->entries) {
            if (entry->is_pending && !database_put(&store->database, entry->key, entry->value))
                break;
            entry->is_pending = false;
        }
        database_end(&store->database, true);
    }
    store->has_pending = false;
}

static void forget_all(Store *store)
{
    arena_free(&store->arena);
    store->numbers = (Map){0};
    store->entries = (__typeof__(store->entries)){0};
    store->size = 0;
}

void store_close(Store *store)
{
    if (!store)
        return;
    write_pending(store);
    database_close(&store->database);
    forget_all(store);
    free(store);
}

static Entry *find(const Store *store, Hash128 key)
{
    uint32_t number = map_get(&store->numbers, key.low | 1);
    Entry *entry = number ? &store->entries.items[number - 1] : NULL;
    return entry && hash_equals(entry->key, key) ? entry : NULL;
}

static void remember(Store *store, Hash128 key, Bytes value, bool is_pending)
{
    if (store->size > MEMORY_LIMIT) {
        write_pending(store);
        forget_all(store);
    }
    if (setjmp(store->escape.target)) {
        forget_all(store);
        return;
    }
    Entry entry = {key, bytes_copy(&store->arena, value), is_pending};
    Entry *earlier = find(store, key);
    if (earlier) {
        *earlier = entry;
    } else {
        VEC_PUSH(&store->arena, &store->entries, entry);
        map_put(&store->arena, &store->numbers, key.low | 1, store->entries.count);
    }
    store->size += sizeof entry + value.size;
    store->has_pending |= is_pending;
}

static bool copy_out(Arena *arena, Bytes *value)
{
    char *copy = arena_try_take(arena, value->size);
    if (copy)
        value->data = memcpy(copy, value->data, value->size);
    return copy;
}

bool store_get(Store *store, Hash128 key, bool will_recur, Arena *arena, Bytes *value)
{
    mutex_lock(&store->mutex);
    const Entry *entry = find(store, key);
    bool is_found = false;
    if (entry) {
        *value = entry->value;
        is_found = copy_out(arena, value);
    } else if (database_begin(&store->database, false)) {
        bool is_old = false;
        is_found = database_get(&store->database, key, value, &is_old) && copy_out(arena, value);
        database_end(&store->database, false);
        // Writing an entry again is what keeps it from eviction.
        if (is_found && (will_recur || is_old))
            remember(store, key, *value, is_old);
    }
    mutex_unlock(&store->mutex);
    return is_found;
}

void store_put(Store *store, Hash128 key, Bytes value)
{
    mutex_lock(&store->mutex);
    remember(store, key, value, true);
    mutex_unlock(&store->mutex);
}

void store_flush(Store *store)
{
    mutex_lock(&store->mutex);
    write_pending(store);
    store->database.is_unusable = false;
    mutex_unlock(&store->mutex);
}

bool store_maintain(Store *store, StoreTask task, StoreReport *report)
{
    mutex_lock(&store->mutex);
    bool succeeded = database_maintain(&store->database, task, report);
    mutex_unlock(&store->mutex);
    return succeeded;
}
