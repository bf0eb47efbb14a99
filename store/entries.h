// The store's entries in an LMDB file: their checksums, their writing, and the file's seal.
#pragma once

#include "store/pages.h"

// Precedes each value in the file.
typedef struct EntryHeader {
    uint64_t checksum; // of the key, the stamp and the value
    uint64_t stamp;    // the seal's clock when it was written
} EntryHeader;

typedef struct Entry {
    Hash128 key;
    Bytes value;
    uint64_t stamp;
} Entry;

// Lies in the unused rest of the first page. Each writer renews it.
typedef struct Seal {
    uint64_t clock;    // the cost of all entries ever written
    uint64_t checksum; // of the clock, the metas and the list of free pages
} Seal;

// Reads into `buffer`, which has the record's size. False if the entry is damaged.
bool entries_read(const Pages *pages, const Record *record, void *buffer, Entry *entry);
// About what a value of that size adds to the file.
uint64_t entries_cost(size_t size);

// Unchecked, and 0 if it cannot be read.
uint64_t entries_clock(const SharedFile *file);
// Whether the metas and the list of free pages are as the last writer left them. Restarts `pages`.
bool entries_are_sealed(Pages *pages);
bool entries_seal(SharedFile *file, Pages *pages, uint64_t clock);

// Holds LMDB's environment, which stays open between transactions. All zeros is closed.
typedef struct EntryWriter {
    struct MDB_env *environment;
    struct MDB_txn *transaction;
    uint64_t map_size, written;
    unsigned table;
} EntryWriter;

// Starts a transaction that may take the file to `room` bytes. LMDB trusts the file from here on.
bool entries_begin(EntryWriter *writer, const char *path, uint64_t room);
// `is_last` is for a key above all that are there.
bool entries_put(EntryWriter *writer, const Entry *entry, bool is_last);
// A commit that fails leaves the one before it in force.
bool entries_commit(EntryWriter *writer);
void entries_close(EntryWriter *writer);
