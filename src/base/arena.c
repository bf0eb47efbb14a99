// Bump allocation from a chain of blocks.
#include "base/arena.h"

#include "base/blocks.h"

#include <string.h>

// A new block adds about a quarter, since what is never used of it is paid for in a large page.
enum { FIRST_BLOCK_SIZE = 16 << 10, LARGEST_BLOCK_SIZE = 1 << 20, GROWTH_DIVISOR = 4 };

struct ArenaBlock {
    ArenaBlock *previous;
    size_t size;
    bool is_single; // one allocation fills it
    size_t total;   // of the chain up to here, as if each block had the ordinary size
};

static char *block_start(ArenaBlock *block)
{
    return (char *)(block + 1);
}

static size_t ordinary_size(const Arena *arena)
{
    size_t size = FIRST_BLOCK_SIZE + (arena->block ? arena->block->total / GROWTH_DIVISOR : 0);
    return size < LARGEST_BLOCK_SIZE ? size & ~(size_t)63 : LARGEST_BLOCK_SIZE;
}

void arena_trim(Arena *arena, size_t kept_size)
{
    for (ArenaBlock **link = &arena->spare; *link;) {
        ArenaBlock *block = *link;
        if (block->size <= kept_size) {
            kept_size -= block->size;
            link = &block->previous;
            continue;
        }
        *link = block->previous;
        if (arena->budget && arena->budget->left < SIZE_MAX - block->size)
            arena->budget->left += block->size;
        blocks_give_back(block, sizeof *block + block->size);
    }
}

static ArenaBlock *obtain_block(Arena *arena, size_t needed)
{
    for (ArenaBlock **link = &arena->spare; *link; link = &(*link)->previous) {
        ArenaBlock *block = *link;
        if (block->size >= needed) {
            *link = block->previous;
            return block;
        }
    }
    // Together, the spare ones may be large enough.
    arena_trim(arena, 0);
    size_t size = needed > ordinary_size(arena) ? needed : ordinary_size(arena);
    if (arena->budget && size > arena->budget->left)
        arena->budget->refuse(arena->budget);
    if (arena->budget)
        arena->budget->left -= size;
    ArenaBlock *block = size < SIZE_MAX / 2 ? blocks_take(sizeof *block + size) : NULL;
    if (!block)
        longjmp(arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    block->size = size;
    return block;
}

void *arena_take_from_new_block(Arena *arena, size_t size)
{
    ArenaBlock *block = obtain_block(arena, size);
    ASAN_POISON_MEMORY_REGION(block_start(block), block->size);
    block->total = (arena->block ? arena->block->total : 0) + ordinary_size(arena);
    block->is_single = block->size == size;
    block->previous = arena->block;
    arena->block = block;
    arena->next = block_start(block) + size;
    arena->end = block_start(block) + block->size;
    return block_start(block);
}

void *arena_try_take(Arena *arena, size_t size)
{
    Escape escape;
    Escape *outer = arena->escape;
    void *volatile memory = NULL;
    arena->escape = &escape;
    if (!setjmp(escape.target))
        memory = arena_take(arena, size);
    arena->escape = outer;
    return memory;
}

char *arena_string(Arena *arena, const char *chars, size_t length)
{
    char *copy = arena_take(arena, length + 1);
    if (length)
        memcpy(copy, chars, length);
    copy[length] = 0;
    return copy;
}

void arena_release_blocks(Arena *arena, ArenaMark mark)
{
    while (arena->block != mark.block) {
        ArenaBlock *block = arena->block;
        arena->block = block->previous;
        block->previous = arena->spare;
        arena->spare = block;
        ASAN_POISON_MEMORY_REGION(block_start(block), block->size);
    }
    arena->next = mark.next;
    arena->end = mark.block ? block_start(mark.block) + mark.block->size : NULL;
}

void arena_shorten(Arena *arena, const void *memory, size_t size)
{
    ArenaBlock *block = arena->block;
    while (block && block_start(block) != memory)
        block = block->previous;
    if (!block || !block->is_single || block->size - size < FIRST_BLOCK_SIZE)
        return;
    block->size =
        blocks_shorten(block, sizeof *block + block->size, sizeof *block + size) - sizeof *block;
    if (block == arena->block)
        arena->next = arena->end = block_start(block) + block->size;
}

size_t arena_size(const Arena *arena)
{
    size_t size = 0;
    for (const ArenaBlock *block = arena->block; block; block = block->previous)
        size += block->size;
    for (const ArenaBlock *block = arena->spare; block; block = block->previous)
        size += block->size;
    return size;
}

void arena_empty(Arena *arena, size_t kept_size)
{
    arena_release(arena, (ArenaMark){0});
    arena_trim(arena, kept_size);
}

void arena_free(Arena *arena)
{
    arena_empty(arena, 0);
}

void *arena_grow_array(Arena *arena, void *items, uint32_t *capacity, size_t needed,
                       size_t item_size)
{
    // A large item is seldom one of many.
    size_t grown = *capacity ? (size_t)*capacity * 2 : (item_size > 16 ? 4 : 8);
    if (grown < needed)
        grown = needed;
    if (grown > UINT32_MAX)
        longjmp(arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    size_t more = (grown - *capacity) * item_size;
    if (*capacity && (char *)items + *capacity * item_size == arena->next &&
        more < (size_t)(arena->end - arena->next)) {
        arena_take(arena, more); // it was the last thing taken, so it can grow where it is
        *capacity = (uint32_t)grown;
        return items;
    }
    void *moved = arena_take(arena, grown * item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
