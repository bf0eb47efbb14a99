// The tables in memory, which batch writes and spare repeated reads.
#include "store/store.h"

#include "base/map.h"
#include "base/threads.h"
#include "store/database.h"

#include <stdlib.h>
#include <string.h>

// Past these sizes, the table that is kept is emptied, and the one that is pending is written.
enum { MEMORY_LIMIT = 64 << 20, BATCH_SIZE = 2 << 20 };

typedef struct Table {
    Arena arena;
    Map numbers; // to 1 + an index into `entries`
    VEC(Entry) entries;
    size_t size;
} Table;

struct Store {
    Mutex mutex; // over all but `writer`
    Table kept, pending;
    Table writing;     // changes only under both mutexes
    bool cannot_write; // until the next flush
    Database reader;
    Mutex writer_mutex; // taken before `mutex`
    Database writer;
    char names[];
};

Store *store_open(StoreOptions options)
{
    Store *store = calloc(1, sizeof *store + database_names_size(options));
    if (!store)
        return NULL;
    database_open(&store->reader, options, store->names);
    database_open(&store->writer, options, store->names);
    store->cannot_write = !options.directory;
    return store;
}

StoreOptions store_options(const Store *store)
{
    return store->reader.options;
}

static void empty(Table *table)
{
    arena_release(&table->arena, (ArenaMark){0});
    if (table->size > 2 * BATCH_SIZE)
        arena_free(&table->arena);
    *table = (Table){table->arena};
}

static Entry *find(const Table *table, Hash128 key)
{
    uint32_t number = map_get(&table->numbers, key.low | 1);
    Entry *entry = number ? &table->entries.items[number - 1] : NULL;
    return entry && hash_equals(entry->key, key) ? entry : NULL;
}

static void add(Table *table, Hash128 key, Bytes value)
{
    Escape escape;
    if (table->size > MEMORY_LIMIT)
        empty(table);
    table->arena.escape = &escape;
    if (setjmp(escape.target)) {
        empty(table);
    } else {
        Entry entry = {key, bytes_copy(&table->arena, value)};
        Entry *earlier = find(table, key);
        if (earlier) {
            *earlier = entry;
        } else {
            VEC_PUSH(&table->arena, &table->entries, entry);
            map_put(&table->arena, &table->numbers, key.low | 1, table->entries.count);
        }
        table->size += sizeof entry + value.size;
    }
    table->arena.escape = NULL;
}

// Other threads go on looking up and adding meanwhile.
static void write_pending(Store *store, size_t least_size)
{
    mutex_lock(&store->writer_mutex);
    mutex_lock(&store->mutex);
    Table *batch = &store->writing;
    if (store->pending.size >= least_size) {
        Table spare = *batch;
        *batch = store->pending;
        store->pending = spare;
        mutex_unlock(&store->mutex);
        bool is_written = database_put(&store->writer, batch->entries.items, batch->entries.count);
        mutex_lock(&store->mutex);
        store->cannot_write = !is_written;
        VEC_FOR_EACH (entry, &batch->entries) {
            if (!is_written && !find(&store->kept, entry->key))
                add(&store->kept, entry->key, entry->value);
        }
        empty(batch);
    }
    database_refresh(&store->reader);
    mutex_unlock(&store->mutex);
    mutex_unlock(&store->writer_mutex);
}

void store_close(Store *store)
{
    if (!store)
        return;
    if (store->pending.size)
        database_put(&store->writer, store->pending.entries.items, store->pending.entries.count);
    database_close(&store->reader);
    database_close(&store->writer);
    arena_free(&store->kept.arena);
    arena_free(&store->pending.arena);
    arena_free(&store->writing.arena);
    free(store);
}

static bool copy_out(Arena *arena, Bytes from, Bytes *to)
{
    char *copy = arena_try_take(arena, from.size);
    if (copy)
        *to = (Bytes){memcpy(copy, from.data, from.size), from.size};
    return copy;
}

bool store_get(Store *store, Hash128 key, bool will_recur, Arena *arena, Bytes *value)
{
    mutex_lock(&store->mutex);
    const Entry *entry = find(&store->kept, key);
    entry = entry ? entry : find(&store->pending, key);
    entry = entry ? entry : find(&store->writing, key);
    bool is_old = false;
    bool is_found = entry ? copy_out(arena, entry->value, value)
                          : database_get(&store->reader, key, arena, value, &is_old);
    if (is_found && will_recur && !entry)
        add(&store->kept, key, *value);
    mutex_unlock(&store->mutex);
    // Writing an entry again is what keeps it from eviction.
    if (is_old)
        store_put(store, key, *value);
    return is_found;
}

void store_put(Store *store, Hash128 key, Bytes value)
{
    mutex_lock(&store->mutex);
    if (store->cannot_write || find(&store->kept, key))
        add(&store->kept, key, value);
    if (!store->cannot_write || find(&store->pending, key))
        add(&store->pending, key, value);
    bool is_full = !store->cannot_write && store->pending.size >= BATCH_SIZE;
    mutex_unlock(&store->mutex);
    if (is_full)
        write_pending(store, BATCH_SIZE);
}

void store_flush(Store *store)
{
    if (!store->reader.path)
        return;
    write_pending(store, 1);
    mutex_lock(&store->mutex);
    store->cannot_write = false;
    mutex_unlock(&store->mutex);
}

bool store_maintain(Store *store, StoreTask task, StoreReport *report)
{
    mutex_lock(&store->writer_mutex);
    bool succeeded = database_maintain(&store->writer, task, report);
    mutex_unlock(&store->writer_mutex);
    return succeeded;
}
