// Opens and closes pools, and allocates their nodes.
#include "ir/pool.h"

#include "base/os.h"

#include <string.h>

enum { MAX_POOL_WORDS = 1 << 28, MAX_WORKING_MEMORY = 1 << 30, FIRST_INTERN_CAPACITY = 256 };
// Up to here, faults on small pages cost less than clearing a large one.
enum { SMALL_POOL_SIZE = 512 << 10 };
enum { MAX_FIRST_INTERN_CAPACITY = 4096, KEPT_ARENA_SIZE = 512 << 10 };
enum { HEADER_WORDS = sizeof(Node) / sizeof(uint32_t) };

static const char kind_names[][20] = {
#define X(kind, name) #name,
    IR_NODE_KINDS(X)
#undef X
};

const char *ir_kind_name(NodeKind kind)
{
    return kind_names[kind];
}

NodeKind ir_kind_named(const char *name)
{
    for (NodeKind kind = 0; kind < NODE_KIND_COUNT; kind++) {
        if (strcmp(kind_names[kind], name) == 0)
            return kind;
    }
    return NODE_NONE;
}

static void intern_known_nodes(Pool *pool)
{
    static const char spellings[WORD_COUNT][48] = {"",
#define X(name, spelling) spelling,
                                                   IR_PUNCTUATION(X)
#undef X
#define X(name) #name,
                                                       IR_NAMES(X)
#undef X
    };
    Known *known = ARENA_NEW(&pool->arena, Known);
    pool->known = pool->own_known = known;
    pool->word_count = HEADER_WORDS; // node 0
    for (Word word = 1; word < WORD_COUNT; word++) {
        known->words[word] = ir_c_string(pool, spellings[word]);
        ((Node *)ir_node(pool, known->words[word]))->aux = (uint16_t)word;
    }
    known->root_namespace = ir_intern(pool, NODE_NAMESPACE, 0, IDS(0, 0));
    known->error_type = ir_intern(pool, TYPE_ERROR, 0, (Ids){0});
}

static void refuse_memory(ArenaBudget *budget)
{
    budget->left = SIZE_MAX; // for the report
    ir_fatal((Pool *)((char *)budget - offsetof(Pool, budget)), (Location){0}, E_LIMIT,
             "the program needs more than 1 GiB of working memory");
}

void ir_pool_open(Pool *pool, const Builtins *builtins, Diagnostics *diagnostics, Escape *escape)
{
    pool->arena.escape = pool->code.escape = pool->scratch.escape = escape;
    pool->diagnostics = diagnostics;
    pool->builtins = builtins;
    pool->budget = (ArenaBudget){MAX_WORKING_MEMORY, refuse_memory};
    pool->arena.budget = pool->code.budget = pool->scratch.budget = &pool->budget;
    if (!pool->words) {
        size_t size = MAX_POOL_WORDS * sizeof(uint32_t);
        pool->words = os_reserve_extensible(&size, SMALL_POOL_SIZE);
        pool->word_capacity = (uint32_t)(size / sizeof(uint32_t));
    }
    if (!pool->words)
        longjmp(escape->target, ESCAPE_OUT_OF_MEMORY);
    arena_take(&pool->scratch, 1); // so that no release gives up the first block
    if (!pool->interned.capacity)
        pool->interned.capacity = FIRST_INTERN_CAPACITY;
    pool->interned.slots = ARENA_ARRAY(&pool->arena, InternSlot, pool->interned.capacity);
    if (!builtins) {
        pool->origins[0] = (uintptr_t)pool->words;
        intern_known_nodes(pool);
        return;
    }
    pool->base = IR_FIRST_OWN_ID;
    pool->origins[0] = (uintptr_t)builtins->words;
    pool->origins[1] = (uintptr_t)pool->words - IR_FIRST_OWN_ID * sizeof(Id);
    pool->known = builtins->known;
}

void ir_pool_close(Pool *pool)
{
    os_unreserve(pool->words, pool->word_capacity * sizeof(uint32_t));
    arena_free(&pool->arena);
    arena_free(&pool->scratch);
    arena_free(&pool->code);
}

void ir_pool_recycle(Pool *pool)
{
    // What a large job took may be of more use to another pool.
    arena_empty(&pool->arena, KEPT_ARENA_SIZE);
    arena_empty(&pool->scratch, KEPT_ARENA_SIZE);
    arena_free(&pool->code);
    pool->arena.budget = pool->scratch.budget = NULL; // the pool may move
    // The next job is likely to be of the same size.
    uint32_t capacity = FIRST_INTERN_CAPACITY;
    while (capacity < pool->interned.count * 2 && capacity < MAX_FIRST_INTERN_CAPACITY)
        capacity *= 2;
    *pool = (Pool){.interned.capacity = capacity,
                   .words = pool->words,
                   .word_capacity = pool->word_capacity,
                   .touched_count = pool->word_count > pool->touched_count ? pool->word_count
                                                                           : pool->touched_count,
                   .arena = pool->arena,
                   .scratch = pool->scratch};
}

static void grow_words(Pool *pool)
{
    size_t size = pool->word_capacity * sizeof(uint32_t);
    if (pool->word_capacity == MAX_POOL_WORDS)
        ir_fatal(pool, (Location){0}, E_LIMIT, "the program needs more than 1 GiB of IR");
    if (!os_extend(pool->words, size, size * 2))
        longjmp(pool->arena.escape->target, ESCAPE_OUT_OF_MEMORY);
    pool->word_capacity *= 2;
}

Id ir_allocate_unset(Pool *pool, NodeKind kind, size_t size)
{
    size_t words = (size + 3) / 4;
    while (words > pool->word_capacity - pool->word_count)
        grow_words(pool);
    Node *node = (Node *)(pool->words + pool->word_count);
    *node = (Node){.kind = (uint8_t)kind, .count = (uint32_t)words - HEADER_WORDS};
    Id id = pool->base + pool->word_count;
    pool->word_count += (uint32_t)words;
    return id;
}

Id ir_allocate(Pool *pool, NodeKind kind, size_t size)
{
    Id id = ir_allocate_unset(pool, kind, size);
    Node *node = (Node *)ir_node(pool, id);
    memset(node->operands, 0, node->count * sizeof(Id));
    return id;
}

void ir_report_depth(Pool *pool, Location location)
{
    ir_fatal(pool, location, E_LIMIT, "the program nests more than %d levels deep", IR_MAX_DEPTH);
}
