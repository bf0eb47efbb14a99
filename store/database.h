// The store's LMDB file. One thread at a time.
//
// LMDB trusts its file, and crashes on a damaged one. So a writer leaves a seal in the lock file:
// the boot ID, and the size, inode and time of the database. A file that does not match its seal
// was changed by something else, or may have lost unsynced pages; it is read only by a process of
// its own, which copies the sound entries to a new file.
#pragma once

#include "base/os.h"
#include "base/process.h"
#include "store/store.h"

#include <limits.h>
#include <lmdb.h>

typedef struct Seal {
    uint64_t boot_id;
    FileStatus file;
    uint64_t clock; // the cost of all entries ever written
    uint64_t checksum;
} Seal;

typedef struct Database {
    StoreOptions options;
    LockFile lock;
    bool is_unusable;
    uint64_t boot_id;
    Seal seal;
    MDB_env *environment;
    MDB_txn *transaction;
    MDB_dbi table;
    char path[PATH_MAX];
} Database;

// Locks the file and starts a transaction. False if there is nothing to read, or no way to write.
bool database_begin(Database *database, bool writes);
// `value` points into the file until the end. `is_old` is for an entry that is near eviction.
bool database_get(Database *database, Hash128 key, Bytes *value, bool *is_old);
bool database_put(Database *database, Hash128 key, Bytes value);
// Commits, evicts if the file is over its capacity, and unlocks.
void database_end(Database *database, bool writes);
void database_close(Database *database);
bool database_maintain(Database *database, StoreTask task, StoreReport *report);

// --- entries.c

// Precedes each value in the file.
typedef struct EntryHeader {
    uint64_t checksum; // of the key, the stamp and the value
    uint64_t stamp;    // the seal's clock when it was written
} EntryHeader;

MDB_env *entries_open(const char *path, uint64_t map_size, bool is_read_only);
uint64_t entries_checksum(Hash128 key, uint64_t stamp, Bytes value);
// False if the entry is damaged.
bool entries_read(Hash128 key, MDB_val stored, EntryHeader *header, Bytes *value);
// About what a value of that size adds to the file.
uint64_t entries_cost(size_t size);

typedef struct EntriesCopy {
    const char *from, *to;
    uint64_t oldest_stamp; // older entries are left out
} EntriesCopy;

typedef struct EntriesCopied {
    uint64_t damaged_count, clock;
    bool succeeded;
} EntriesCopied;

// Writes the sound entries to a new file. Survives any damage.
EntriesCopied entries_copy(EntriesCopy copy);
