// Locks, seals, repairs and trims the LMDB file.
#include "store/database.h"

#include <stdio.h>
#include <string.h>

// A compile goes on without the store sooner than wait longer than this, in milliseconds.
enum { PATIENCE = 2000, PATIENCE_OF_MAINTENANCE = 60000 };
// Room in the map for a transaction that takes the file past its capacity.
enum { MAP_SLACK = 1 << 30 };

static bool name_file(const Database *database, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s", database->options.directory, name) < PATH_MAX;
}

static bool open_lock(Database *database)
{
    char path[PATH_MAX];
    if (database->lock.is_open)
        return true;
    if (!database->options.directory || !name_file(database, "store.lock", path) ||
        !name_file(database, "store.mdb", database->path))
        return false;
    database->boot_id = process_boot_id();
    return lock_file_open(&database->lock, path) ||
           (!os_make_directory(database->options.directory, database->options.is_private) &&
            lock_file_open(&database->lock, path));
}

static void close_environment(Database *database)
{
    if (database->environment)
        mdb_env_close(database->environment);
    database->environment = NULL;
}

void database_close(Database *database)
{
    close_environment(database);
    lock_file_close(&database->lock);
}

// Whether the file is absent, or as the last writer left it.
static bool read_seal(Database *database)
{
    Seal seal;
    FileStatus file = os_file_status(database->path);
    bool is_sealed = file.kind && lock_file_read(&database->lock, &seal, sizeof seal) &&
                     seal.checksum == hash_bytes(&seal, offsetof(Seal, checksum)) &&
                     seal.boot_id == database->boot_id && !memcmp(&seal.file, &file, sizeof file);
    // An open file keeps its inode from being used again.
    if (!is_sealed || file.inode != database->seal.file.inode)
        close_environment(database);
    database->seal = is_sealed ? seal : (Seal){0};
    return is_sealed || !file.kind;
}

static bool open_environment(Database *database)
{
    if (!database->environment)
        database->environment = entries_open(database->path, database->options.capacity + MAP_SLACK,
                                             database->lock.is_read_only);
    return database->environment;
}

static void write_seal(Database *database)
{
    int descriptor;
    if (!open_environment(database) || mdb_env_get_fd(database->environment, &descriptor))
        return;
    process_stamp_file(descriptor);
    Seal *seal = &database->seal;
    seal->boot_id = database->boot_id;
    seal->file = os_file_status(database->path);
    seal->checksum = hash_bytes(seal, offsetof(Seal, checksum));
    lock_file_write(&database->lock, seal, sizeof *seal);
}

// Replaces the file with its sound entries from that stamp on, or else removes it.
static EntriesCopied rewrite(Database *database, uint64_t oldest_stamp)
{
    char path[PATH_MAX];
    name_file(database, "store.new", path);
    close_environment(database);
    EntriesCopied copied = entries_copy((EntriesCopy){database->path, path, oldest_stamp});
    database->seal = (Seal){.clock = copied.clock};
    if (copied.succeeded && !os_rename_file(path, database->path))
        write_seal(database);
    else
        os_remove_file(database->path);
    return copied;
}

// The stamp above which the entries take about that share of the capacity.
static uint64_t newest_part(const Database *database, uint64_t divisor)
{
    uint64_t cost = database->options.capacity / divisor;
    return database->seal.clock > cost ? database->seal.clock - cost : 0;
}

static bool lock_sound_file(Database *database, bool writes)
{
    LockFile *lock = &database->lock;
    if (!lock_file_lock(lock, writes, PATIENCE))
        return false;
    if (read_seal(database))
        return true;
    if (!lock->is_read_only && lock_file_lock(lock, true, PATIENCE)) {
        if (!read_seal(database))
            rewrite(database, 0);
        if (read_seal(database))
            return true;
    }
    lock_file_unlock(lock);
    return false;
}

static bool start_transaction(Database *database, bool writes)
{
    if ((!writes && !database->seal.file.kind) || !open_environment(database) ||
        mdb_txn_begin(database->environment, NULL, writes ? 0 : MDB_RDONLY, &database->transaction))
        return false;
    if (!mdb_dbi_open(database->transaction, NULL, 0, &database->table))
        return true;
    mdb_txn_abort(database->transaction);
    return false;
}

bool database_begin(Database *database, bool writes)
{
    database->is_unusable = database->is_unusable || !open_lock(database);
    if (database->is_unusable || (writes && database->lock.is_read_only))
        return false;
    database->is_unusable = !lock_sound_file(database, writes);
    if (database->is_unusable)
        return false;
    if (start_transaction(database, writes))
        return true;
    lock_file_unlock(&database->lock);
    return false;
}

bool database_get(Database *database, Hash128 key, Bytes *value, bool *is_old)
{
    MDB_val stored;
    EntryHeader header;
    if (mdb_get(database->transaction, database->table, &(MDB_val){sizeof key, &key}, &stored) ||
        stored.mv_size > database->seal.file.size || !entries_read(key, stored, &header, value))
        return false;
    *is_old = header.stamp < newest_part(database, 4);
    return true;
}

bool database_put(Database *database, Hash128 key, Bytes value)
{
    uint64_t cost = entries_cost(value.size);
    if (cost > database->options.capacity / 4)
        return true;
    database->seal.clock += cost;
    EntryHeader header = {entries_checksum(key, database->seal.clock, value), database->seal.clock};
    MDB_val stored = {sizeof header + value.size, NULL};
    if (mdb_put(database->transaction, database->table, &(MDB_val){sizeof key, &key}, &stored,
                MDB_RESERVE))
        return false;
    memcpy(stored.mv_data, &header, sizeof header);
    memcpy((char *)stored.mv_data + sizeof header, value.data, value.size);
    return true;
}

void database_end(Database *database, bool writes)
{
    if (writes) {
        // A commit that fails leaves the last one in force, so the file is sound either way.
        bool failed = mdb_txn_commit(database->transaction);
        write_seal(database);
        if (failed)
            close_environment(database);
        if (database->seal.file.size > database->options.capacity)
            rewrite(database, newest_part(database, 2));
    } else {
        mdb_txn_abort(database->transaction);
    }
    lock_file_unlock(&database->lock);
}

bool database_maintain(Database *database, StoreTask task, StoreReport *report)
{
    *report = (StoreReport){0};
    if (!open_lock(database))
        return false;
    bool writes = !database->lock.is_read_only;
    if ((task != STORE_COUNT && !writes) ||
        !lock_file_lock(&database->lock, writes, PATIENCE_OF_MAINTENANCE))
        return false;
    if (task == STORE_CLEAR)
        os_remove_file(database->path);
    if (writes && (!read_seal(database) || (task == STORE_VERIFY && database->seal.file.kind))) {
        EntriesCopied copied = rewrite(database, 0);
        report->damaged_count = copied.damaged_count;
        report->was_unreadable = !copied.succeeded;
    }
    if (task == STORE_TRIM && database->seal.file.kind)
        rewrite(database, database->seal.file.size > database->options.capacity
                              ? newest_part(database, 2)
                              : 0);
    if (read_seal(database) && start_transaction(database, false)) {
        MDB_stat status = {0};
        mdb_stat(database->transaction, database->table, &status);
        mdb_txn_abort(database->transaction);
        report->entry_count = status.ms_entries;
    }
    report->file_size = os_file_status(database->path).size;
    lock_file_unlock(&database->lock);
    return true;
}
