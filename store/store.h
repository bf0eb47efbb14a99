// A cache of bytes by hash: a table in memory, above an LMDB file that processes share.
//
// Trouble with the file makes a lookup miss or a write vanish, and nothing worse. Any thread may
// call at any time.
#pragma once

#include "base/hash.h"
#include "base/text.h"

typedef struct Store Store;

#define STORE_DEFAULT_CAPACITY (2ull << 30)

typedef struct StoreOptions {
    const char *directory; // null for memory alone
    uint64_t capacity;     // of the file, in bytes
    bool is_private;       // a folder that has to be made is for this user only
} StoreOptions;

// Touches no file yet. Null if there is no memory.
Store *store_open(StoreOptions options);
// Writes what is pending.
void store_close(Store *store);
StoreOptions store_options(const Store *store);

// The value is copied to the arena, aligned to 8 bytes. With `will_recur` it stays in memory.
bool store_get(Store *store, Hash128 key, bool will_recur, Arena *arena, Bytes *value);
// The value reaches the file by the next flush.
void store_put(Store *store, Hash128 key, Bytes value);
void store_flush(Store *store);

typedef enum StoreTask { STORE_COUNT, STORE_VERIFY, STORE_TRIM, STORE_CLEAR } StoreTask;

typedef struct StoreReport {
    uint64_t entry_count, file_size; // afterwards
    uint64_t damaged_count;
    bool was_unreadable;
} StoreReport;

// False if the folder cannot be used.
bool store_maintain(Store *store, StoreTask task, StoreReport *report);
