// The store's LMDB file. One thread at a time.
//
// Lookups take no lock and do not go through LMDB; to them, damage is a miss. A writer locks the
// file, checks the seal and the way to each of its keys, and only then lets LMDB at the file. If it
// finds damage, it first replaces the file with a copy of the sound entries.
#pragma once

#include "store/entries.h"
#include "store/store.h"

typedef struct Database {
    StoreOptions options;
    const char *path, *new_path; // null for no file
    SharedFile file;
    Pages pages;
    EntryWriter writer;
    uint64_t size, clock; // exact only while the file is locked
} Database;

// The size of the buffer for the paths.
size_t database_names_size(StoreOptions options);
// Touches no file. The database must not move afterwards.
void database_open(Database *database, StoreOptions options, char *names);
void database_close(Database *database);
// Makes later lookups see a file that has replaced this one.
void database_refresh(Database *database);

// `is_old` is for an entry that is near eviction.
bool database_get(Database *database, Hash128 key, Arena *arena, Bytes *value, bool *is_old);
// Writes in one transaction, and evicts if the file is then over its capacity.
bool database_put(Database *database, const Entry *entries, size_t count);
bool database_maintain(Database *database, StoreTask task, StoreReport *report);
