// Arenas, and the growable arrays that live in them.
//
// Allocation never returns null: when memory runs out, it jumps to the arena's escape.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Where a step that cannot go on jumps to. Whoever calls setjmp frees the step's arenas.
typedef struct Escape {
    jmp_buf target;
} Escape;

typedef enum EscapeReason { ESCAPE_REPORTED = 1, ESCAPE_OUT_OF_MEMORY } EscapeReason;

typedef struct ArenaBlock ArenaBlock;

// How much more memory some arenas may take between them. `refuse` must not return.
typedef struct ArenaBudget {
    size_t left;
    void (*refuse)(struct ArenaBudget *budget);
} ArenaBudget;

// Zero-initialize and set `escape`.
typedef struct Arena {
    char *next, *end;
    ArenaBlock *block, *spare;
    Escape *escape;
    ArenaBudget *budget; // null for no limit
} Arena;

typedef struct ArenaMark {
    char *next;
    ArenaBlock *block;
} ArenaMark;

// AddressSanitizer is told which bytes of a block are in use, and they get gaps between them.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

void *arena_take_from_new_block(Arena *arena, size_t size);

// Uninitialized memory, aligned to 8 bytes.
static inline void *arena_take(Arena *arena, size_t size)
{
    size_t padded = (size + ARENA_GAP + 7) & ~(size_t)7;
    void *memory = arena->next;
    if (padded >= (size_t)(arena->end - arena->next))
        memory = arena_take_from_new_block(arena, padded);
    else
        arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

// Null when memory runs out, for code that holds a lock and so must not jump.
void *arena_try_take(Arena *arena, size_t size);
char *arena_string(Arena *arena, const char *chars, size_t length);

static inline void *arena_zeroed(Arena *arena, size_t size)
{
    return __builtin_memset(arena_take(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? __builtin_memcpy(copy, bytes, size) : copy;
}

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->next, arena->block};
}

void arena_release_blocks(Arena *arena, ArenaMark mark);

// Frees all that was allocated after the mark.
static inline void arena_release(Arena *arena, ArenaMark mark)
{
    if (arena->block == mark.block)
        arena->next = mark.next;
    else
        arena_release_blocks(arena, mark);
    ASAN_POISON_MEMORY_REGION(arena->next, (size_t)(arena->end - arena->next));
}

// Gives up the end of a large allocation, which no mark may follow.
void arena_shorten(Arena *arena, const void *memory, size_t size);
// How much memory it holds, in use or not.
size_t arena_size(const Arena *arena);
// Lets go of the memory that it holds for reuse, beyond that much.
void arena_trim(Arena *arena, size_t kept_size);
// Frees all that was allocated, but keeps up to that much memory for reuse.
void arena_empty(Arena *arena, size_t kept_size);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))

// A growable array. All zeros is empty. Growth moves the items.
#define VEC(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

void *arena_grow_array(Arena *arena, void *items, uint32_t *capacity, size_t needed,
                       size_t item_size);

#define VEC_RESERVE(arena, vec, extra) \
    ((size_t)(vec)->count + (extra) > (vec)->capacity \
         ? (void)((vec)->items = \
                      arena_grow_array(arena, (vec)->items, &(vec)->capacity, \
                                       (size_t)(vec)->count + (extra), sizeof *(vec)->items)) \
         : (void)0)

// The item is evaluated first, so computing it may push to the same array.
#define VEC_PUSH(arena, vec, ...) \
    do { \
        __typeof__(*(vec)->items) pushed_item = __VA_ARGS__; \
        VEC_RESERVE(arena, vec, 1); \
        (vec)->items[(vec)->count++] = pushed_item; \
    } while (0)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
#define VEC_FOR_EACH(item, vec) \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

typedef VEC(uint32_t) WordVec;
