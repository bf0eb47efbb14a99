// Checks and walks LMDB's B+ trees.
//
// A page is sound if its nodes fill it exactly, and its keys rise within the range that its parent
// gives it. The ranges are disjoint, so no sound page has two parents and every walk ends.
#include "store/pages.h"

#include <endian.h>
#include <lmdb.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MDB_VERSION_MAJOR == 0 && MDB_VERSION_MINOR == 9 && sizeof(size_t) == 8 &&
                   BYTE_ORDER == LITTLE_ENDIAN,
               "this reads the files of LMDB 0.9 on 64-bit little-endian machines");

#define LMDB_MAGIC 0xBEEFC0DEu
enum { LMDB_VERSION = 1, LARGEST_PAGE = 32 << 10, META_COUNT = 2, MAX_DEPTH = 8 };
enum { PAGE_BRANCH = 1, PAGE_LEAF = 2, PAGE_OVERFLOW = 4, NODE_OVERFLOWS = 1 };

// Followed by the key; in a leaf, then by the value or the number of its first page.
typedef struct Node {
    uint16_t low, high; // of the value's size in a leaf, and of the child's number in a branch
    uint16_t flags;     // in a branch, more of the child's number
    uint16_t key_size;
} Node;

// Keys as numbers, in the order of their tree.
typedef unsigned __int128 Rank;

typedef struct Range {
    Rank first, last;
} Range;

typedef struct Walk {
    Pages *pages;
    const Tree *tree;
    uint16_t key_size;
    Range wanted;
    bool (*visit)(void *context, const Record *record);
    void *context;
    bool has_stopped;
} Walk;

static const Range all_keys = {0, ~(Rank)0};

static bool is_meta(const Pages *pages, const Meta *meta)
{
    return meta->magic == LMDB_MAGIC && meta->version == LMDB_VERSION &&
           meta->free_list.page_size == pages->page_size && meta->last_page < UINT32_MAX;
}

bool pages_start(Pages *pages)
{
    if (!pages->levels) {
        pages->page_size = os_page_size() < LARGEST_PAGE ? os_page_size() : LARGEST_PAGE;
        pages->levels = malloc((size_t)MAX_DEPTH * pages->page_size);
    }
    free(pages->free);
    pages->free = NULL;
    pages->meta = NULL;
    for (size_t i = 0; i < META_COUNT && pages->levels; i++) {
        Meta *meta = &pages->metas[i];
        if (!shared_file_read(pages->file, i * pages->page_size, meta, sizeof *meta))
            return false;
        if (is_meta(pages, meta) && (!pages->meta || meta->transaction > pages->meta->transaction))
            pages->meta = meta;
    }
    return pages->meta;
}

void pages_free(Pages *pages)
{
    free(pages->levels);
    free(pages->free);
    *pages = (Pages){.file = pages->file};
}

static bool are_in_use(const Pages *pages, size_t first, size_t count)
{
    if (first < META_COUNT || first > pages->meta->last_page ||
        count > pages->meta->last_page + 1 - first)
        return false;
    for (size_t page = first; pages->free && page < first + count; page++) {
        if (pages->free[page / 8] >> page % 8 & 1)
            return false;
    }
    return true;
}

static Rank rank_of(const void *key, size_t size)
{
    uint64_t halves[2] = {0};
    if (size == sizeof halves[0])
        return *(uint64_t *)memcpy(halves, key, sizeof halves[0]);
    memcpy(halves, key, sizeof halves);
    return (Rank)be64toh(halves[0]) << 64 | be64toh(halves[1]);
}

static Rank node_rank(const Node *node)
{
    return rank_of(node + 1, node->key_size);
}

static size_t node_count(const PageHeader *page)
{
    return (page->table_end - sizeof *page) / sizeof(uint16_t);
}

static const Node *node_at(const PageHeader *page, size_t index)
{
    return (const Node *)((const char *)page + ((const uint16_t *)(page + 1))[index]);
}

static size_t value_size(const Node *node)
{
    return node->low | (size_t)node->high << 16;
}

static size_t node_size(const PageHeader *page, const Node *node)
{
    size_t size = sizeof *node + node->key_size;
    if (page->flags == PAGE_LEAF)
        size += node->flags ? sizeof(size_t) : value_size(node);
    return size + size % 2;
}

// Whether the nodes lie end to end, and the page's table names each of them once.
static bool is_tiled(const PageHeader *page, size_t page_size)
{
    uint8_t starts[LARGEST_PAGE / 8];
    memset(starts, 0, page_size / 8);
    size_t at = page->nodes_start;
    size_t count = 0;
    for (; at + sizeof(Node) <= page_size; count++) {
        starts[at / 8] |= 1 << at % 8;
        at += node_size(page, (const Node *)((const char *)page + at));
    }
    if (at != page_size || count != node_count(page))
        return false;
    for (size_t i = 0; i < count; i++) {
        at = (size_t)((const char *)node_at(page, i) - (const char *)page);
        if (at >= page_size || !(starts[at / 8] >> at % 8 & 1))
            return false;
        starts[at / 8] ^= 1 << at % 8;
    }
    return true;
}

static bool has_sound_keys(const Walk *walk, const PageHeader *page, Range range)
{
    bool is_leaf = page->flags == PAGE_LEAF;
    Rank previous = range.first;
    // Nothing reads the first key of a branch.
    for (size_t i = !is_leaf; i < node_count(page); i++) {
        const Node *node = node_at(page, i);
        if (node->key_size != walk->key_size || (is_leaf && node->flags > NODE_OVERFLOWS))
            return false;
        Rank rank = node_rank(node);
        if (rank < previous || (i && rank == previous))
            return false;
        previous = rank;
    }
    return previous <= range.last && node_at(page, 0)->key_size <= walk->key_size;
}

static const PageHeader *read_page(const Walk *walk, size_t number, size_t level, Range range)
{
    const Pages *pages = walk->pages;
    PageHeader *page = (PageHeader *)(pages->levels + level * pages->page_size);
    bool is_leaf = level + 1 == walk->tree->depth;
    bool is_sound =
        are_in_use(pages, number, 1) &&
        shared_file_read(pages->file, number * pages->page_size, page, pages->page_size) &&
        page->number == number && page->flags == (is_leaf ? PAGE_LEAF : PAGE_BRANCH) &&
        page->table_end >= sizeof *page + (is_leaf ? 1 : 2) * sizeof(uint16_t) &&
        page->table_end <= page->nodes_start && (page->table_end | page->nodes_start) % 2 == 0 &&
        is_tiled(page, pages->page_size) && has_sound_keys(walk, page, range);
    return is_sound ? page : NULL;
}

static bool has_sound_run(const Walk *walk, const Record *record)
{
    const Pages *pages = walk->pages;
    PageHeader page;
    size_t length = (sizeof page + record->size + pages->page_size - 1) / pages->page_size;
    if (!are_in_use(pages, record->first_page, 1) ||
        !shared_file_read(pages->file, record->first_page * pages->page_size, &page, sizeof page))
        return false;
    // A list of free pages may have shrunk in its place.
    return page.number == record->first_page && page.flags == PAGE_OVERFLOW &&
           (page.run_length == length ||
            (walk->tree == &pages->meta->free_list && page.run_length > length)) &&
           are_in_use(pages, record->first_page, page.run_length);
}

static bool visit_leaf_node(Walk *walk, const Node *node)
{
    Record record = {.size = value_size(node), .bytes = (const char *)(node + 1) + node->key_size};
    memcpy(&record.key, node + 1, node->key_size);
    if (node->flags) {
        memcpy(&record.first_page, record.bytes, sizeof record.first_page);
        record.bytes = NULL;
        if (!has_sound_run(walk, &record))
            return false;
    }
    walk->has_stopped = !walk->visit(walk->context, &record);
    return !walk->has_stopped;
}

static bool walk_page(Walk *walk, size_t number, size_t level, Range range)
{
    const PageHeader *page = read_page(walk, number, level, range);
    bool is_whole = page;
    for (size_t i = 0; page && i < node_count(page) && !walk->has_stopped; i++) {
        const Node *node = node_at(page, i);
        Range part = range;
        if (page->flags == PAGE_LEAF || i)
            part.first = node_rank(node);
        if (page->flags == PAGE_LEAF)
            part.last = part.first;
        else if (i + 1 < node_count(page))
            part.last = node_rank(node_at(page, i + 1)) - 1;
        if (part.first > walk->wanted.last)
            break;
        if (part.last < walk->wanted.first)
            continue;
        is_whole &=
            page->flags == PAGE_LEAF
                ? visit_leaf_node(walk, node)
                : walk_page(walk, value_size(node) | (size_t)node->flags << 32, level + 1, part);
    }
    return is_whole;
}

static bool walk_tree(Walk walk)
{
    if (walk.tree->root == SIZE_MAX)
        return true;
    return walk.tree->depth >= 1 && walk.tree->depth <= MAX_DEPTH &&
           walk_page(&walk, walk.tree->root, 0, all_keys);
}

static bool keep_record(void *context, const Record *record)
{
    *(Record *)context = *record;
    return true;
}

Finding pages_find(Pages *pages, Hash128 key, Record *record)
{
    Rank rank = rank_of(&key, sizeof key);
    *record = (Record){0};
    if (!walk_tree(
            (Walk){pages, &pages->meta->entries, sizeof key, {rank, rank}, keep_record, record}))
        return PAGES_DAMAGED;
    return record->bytes || record->first_page ? RECORD_FOUND : RECORD_ABSENT;
}

bool pages_read_value(const Pages *pages, const Record *record, void *value)
{
    if (record->bytes)
        return memcpy(value, record->bytes, record->size);
    return shared_file_read(pages->file, record->first_page * pages->page_size + sizeof(PageHeader),
                            value, record->size);
}

bool pages_for_each(Pages *pages, bool (*visit)(void *context, const Record *record), void *context)
{
    return walk_tree(
        (Walk){pages, &pages->meta->entries, sizeof(Hash128), all_keys, visit, context});
}

typedef struct FreeList {
    const Pages *pages;
    uint8_t *bits;
    Hash128 hash;
} FreeList;

// A record is a count and that many page numbers, under the transaction that freed them.
static bool note_free_pages(void *context, const Record *record)
{
    FreeList *list = context;
    size_t *numbers = record->size >= sizeof *numbers ? malloc(record->size) : NULL;
    bool is_sound = numbers && pages_read_value(list->pages, record, numbers) &&
                    numbers[0] < record->size / sizeof *numbers;
    for (size_t i = 1; is_sound && i <= numbers[0]; i++) {
        is_sound = are_in_use(list->pages, numbers[i], 1);
        if (is_sound)
            list->bits[numbers[i] / 8] |= 1 << numbers[i] % 8;
    }
    if (is_sound) {
        hash_add_hash(&list->hash, (Hash128){record->key.low, record->first_page});
        hash_add(&list->hash, numbers, record->size);
    }
    free(numbers);
    return is_sound;
}

bool pages_read_free_list(Pages *pages, uint64_t *hash)
{
    FreeList list = {pages, calloc(pages->meta->last_page / 8 + 1, 1),
                     hash_bytes_128(pages->metas, sizeof pages->metas)};
    bool is_whole = list.bits && walk_tree((Walk){pages, &pages->meta->free_list, sizeof(size_t),
                                                  all_keys, note_free_pages, &list});
    pages->free = list.bits;
    *hash = list.hash.low;
    return is_whole;
}
