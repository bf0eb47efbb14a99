// Where arenas get their memory: from malloc, or in a process that is shc's own, from large pages.
#pragma once

#include <stddef.h>

// Null when memory runs out.
void *blocks_take(size_t size);
void blocks_give_back(void *block, size_t size);

// A fault for each small page is a fifth of a large compile's time. After this call, blocks come
// from large pages, and are reused but never returned to the system. Call it before any is taken.
void blocks_use_large_pages(void);
// Says that about this much will soon be needed, so that no small pages are used up first.
void blocks_expect(size_t size);
// Returns the size that the block has now, which is at least the one asked for.
size_t blocks_shorten(void *block, size_t size, size_t new_size);
