// Reads an LMDB file without trusting it.
//
// LMDB maps its file and follows what it finds there, so a damaged page can crash it, and it has no
// call that checks one. This reads with plain calls and checks each page. It serves lookups, which
// so need no lock, and it vets every page that a write will make LMDB touch.
#pragma once

#include "base/hash.h"
#include "base/shared_file.h"

// These three are as LMDB 0.9 lays them out. Each of the first two pages is a Meta.
typedef struct PageHeader {
    size_t number;
    uint16_t padding, flags;
    union {
        struct {
            uint16_t table_end, nodes_start;
        };
        uint32_t run_length; // of the pages of a large value
    };
} PageHeader;

typedef struct Tree {
    uint32_t page_size;
    uint16_t flags, depth;
    size_t branch_count, leaf_count, overflow_count, entry_count, root;
} Tree;

typedef struct Meta {
    PageHeader header;
    uint32_t magic, version;
    size_t address, map_size;
    Tree free_list, entries;
    size_t last_page, transaction;
} Meta;

// Zero-initialize, and set `file`.
typedef struct Pages {
    const SharedFile *file;
    uint32_t page_size;
    Meta metas[2];
    const Meta *meta; // the newest
    char *levels;     // a page for each level of a tree
    uint8_t *free;    // a bit for each page, from pages_read_free_list to the next pages_start
} Pages;

// A key and where its value is. It lasts until the next search.
typedef struct Record {
    Hash128 key;
    size_t size;
    const char *bytes; // null if the value has pages of its own
    size_t first_page;
} Record;

typedef enum Finding { RECORD_ABSENT, RECORD_FOUND, PAGES_DAMAGED } Finding;

// Takes up the last commit. The rest may be called only if this succeeds.
bool pages_start(Pages *pages);
void pages_free(Pages *pages);
Finding pages_find(Pages *pages, Hash128 key, Record *record);
bool pages_read_value(const Pages *pages, const Record *record, void *value);
// Visits in the file's order what can be reached, until `visit` returns false. Returns whether it
// reached all.
bool pages_for_each(Pages *pages, bool (*visit)(void *context, const Record *record),
                    void *context);
// Gives a hash of the metas and the list of free pages, since damage to those leaves no other
// trace. Afterwards, a search takes a page that is on that list for damage.
bool pages_read_free_list(Pages *pages, uint64_t *hash);
