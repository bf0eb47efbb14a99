// First-fit allocation from a list of free ranges. Blocks are large and few, so a list will do.
#include "base/blocks.h"

#include "base/os.h"
#include "base/threads.h"

#include <stdlib.h>

// A small compile must not pay for clearing a large page.
enum { ALIGNMENT = 64, REGION_SIZE = 64 << 20, FIRST_SMALL_PAGES = 512 << 10 };

typedef struct FreeRange {
    struct FreeRange *next; // at a higher address
    size_t size;
} FreeRange;

// As malloc's own, this state belongs to the process.
static struct {
    bool is_in_use;
    Mutex mutex;
    FreeRange *free;
    char *fresh; // what has never been handed out, and so is not yet touched
    size_t fresh_size;
    char *large; // where the large pages of the first region start
} heap;

void blocks_use_large_pages(void)
{
#ifndef __SANITIZE_ADDRESS__
    heap.is_in_use = true;
#endif
}

void blocks_expect(size_t size)
{
    if (!heap.is_in_use || size < FIRST_SMALL_PAGES)
        return;
    mutex_lock(&heap.mutex);
    if (heap.large && heap.fresh < heap.large) {
        heap.fresh_size -= (size_t)(heap.large - heap.fresh);
        heap.fresh = heap.large;
    }
    mutex_unlock(&heap.mutex);
}

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static void *take_free(size_t size)
{
    for (FreeRange **link = &heap.free; *link; link = &(*link)->next) {
        FreeRange *range = *link;
        if (range->size < size)
            continue;
        range->size -= size;
        if (!range->size)
            *link = range->next;
        return (char *)range + range->size;
    }
    return NULL;
}

static void *take_fresh(size_t size)
{
    if (size > heap.fresh_size) {
        size_t region_size = size > REGION_SIZE ? size : REGION_SIZE;
        char *region = os_reserve_for_growth(region_size, heap.fresh ? 0 : FIRST_SMALL_PAGES);
        if (!region || region_size - size <= heap.fresh_size)
            return region;
        heap.large = heap.fresh ? NULL : region + FIRST_SMALL_PAGES;
        heap.fresh = region;
        heap.fresh_size = region_size;
    }
    heap.fresh += size;
    heap.fresh_size -= size;
    return heap.fresh - size;
}

void *blocks_take(size_t size)
{
    if (!heap.is_in_use)
        return malloc(size);
    mutex_lock(&heap.mutex);
    void *block = take_free(aligned(size));
    block = block ? block : take_fresh(aligned(size));
    mutex_unlock(&heap.mutex);
    return block;
}

static void join_with_next(FreeRange *range)
{
    if (range && range->next && (char *)range + range->size == (char *)range->next)
        *range = (FreeRange){range->next->next, range->size + range->next->size};
}

void blocks_give_back(void *block, size_t size)
{
    if (!heap.is_in_use) {
        free(block);
        return;
    }
    mutex_lock(&heap.mutex);
    FreeRange *before = NULL;
    FreeRange **link = &heap.free;
    for (; *link && (char *)*link < (char *)block; link = &(*link)->next)
        before = *link;
    *(FreeRange *)block = (FreeRange){*link, aligned(size)};
    *link = block;
    join_with_next(block);
    join_with_next(before);
    mutex_unlock(&heap.mutex);
}

size_t blocks_shorten(void *block, size_t size, size_t new_size)
{
    if (!heap.is_in_use || aligned(new_size) >= aligned(size))
        return size;
    blocks_give_back((char *)block + aligned(new_size), aligned(size) - aligned(new_size));
    return aligned(new_size);
}
