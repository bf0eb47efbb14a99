// Allocates and interns nodes.
#include "ir/pool.h"
#include "ir/decl.h"

#include "base/hash.h"
#include "base/os.h"

#include <string.h>

enum { MAX_POOL_WORDS = 1 << 28, MAX_WORKING_MEMORY = 1 << 30, FIRST_INTERN_CAPACITY = 256 };
// Up to here, faults on small pages cost less than clearing a large one.
enum { SMALL_POOL_SIZE = 512 << 10 };
enum { MAX_FIRST_INTERN_CAPACITY = 4096 };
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
    pool->arena.escape = pool->scratch.escape = escape;
    pool->diagnostics = diagnostics;
    pool->builtins = builtins;
    pool->budget = (ArenaBudget){MAX_WORKING_MEMORY, refuse_memory};
    pool->arena.budget = pool->scratch.budget = &pool->budget;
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
        intern_known_nodes(pool);
        return;
    }
    pool->builtin_words = builtins->words;
    pool->base = builtins->word_count;
    pool->known = builtins->known;
}

void ir_pool_close(Pool *pool)
{
    os_unreserve(pool->words, pool->word_capacity * sizeof(uint32_t));
    arena_free(&pool->arena);
    arena_free(&pool->scratch);
}

void ir_pool_recycle(Pool *pool)
{

    arena_release(&pool->arena, (ArenaMark){0});
    arena_release(&pool->scratch, (ArenaMark){0});
    // The next job is likely to be of the same size.
    uint32_t capacity = FIRST_INTERN_CAPACITY;
    while (capacity < pool->interned.count * 2 && capacity < MAX_FIRST_INTERN_CAPACITY)
        capacity *= 2;
    *pool = (Pool){.interned.capacity = capacity,
                   .words = pool->words,
                   .word_capacity = pool->word_capacity,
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

static void grow_interned(Pool *pool)
{
    const InternTable *table = &pool->interned;
    InternTable grown = {.count = table->count,
                         .capacity = table->capacity * (table->capacity < 16384 ? 4 : 2)};
    grown.slots = ARENA_ARRAY(&pool->arena, InternSlot, grown.capacity);
    for (const InternSlot *slot = table->slots; slot < table->slots + table->capacity; slot++) {
        if (slot->node)
            ir_place_interned(&grown, *slot);
    }
    pool->interned = grown;
}

// Builtin nodes are remembered too, which keeps later searches in this smaller table.
static Id remember(Pool *pool, InternSlot *slot, uint32_t hash, Id node)
{
    *slot = (InternSlot){hash, node};
    if (++pool->interned.count * 8ull > pool->interned.capacity * 5ull)
        grow_interned(pool);
    return node;
}

// What is being looked for: a string's bytes, or any other node's operands.
typedef struct Wanted {
    uint32_t hash;
    NodeKind kind;
    unsigned aux;
    const void *contents;
    size_t count;
} Wanted;

static inline bool matches(const Node *node, Wanted wanted)
{
    if (node->kind != wanted.kind)
        return false;
    if (wanted.kind == NODE_STRING)
        return node->operands[0] == wanted.count &&
               memcmp(&node->operands[IR_STRING_CHARS], wanted.contents, wanted.count) == 0;
    if (node->aux != wanted.aux || node->count != wanted.count)
        return false;
    for (size_t i = 0; i < wanted.count; i++) {
        if (node->operands[i] != ((const Id *)wanted.contents)[i])
            return false;
    }
    return true;
}

// The slot that has it, or the empty one where it belongs.
static inline InternSlot *search(const Pool *pool, const InternTable *table, Wanted wanted)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t at = wanted.hash & mask;; at = (at + 1) & mask) {
        InternSlot *slot = &table->slots[at];
        if (!slot->node ||
            (slot->hash == wanted.hash && matches(ir_node(pool, slot->node), wanted)))
            return slot;
    }
}

static unsigned own_flags(NodeKind kind)
{
    switch (kind) {
    case TYPE_PARAMETER:
    case NODE_VALUE_PARAMETER:
        return NODE_HAS_PARAMETER;
    case TYPE_ASSOCIATED:
    case NODE_SYMBOL:
    case NODE_EXPRESSION:
        return NODE_HAS_LATE_VALUE;
    case TYPE_OPENED:
        return NODE_HAS_OPENED;
    case TYPE_ERROR:
        return NODE_HAS_ERROR;
    case TYPE_PACK:
    case TYPE_EXPAND:
    case TYPE_EACH:
    case TYPE_PACK_QUERY:
        return NODE_HAS_PACK;
    default:
        return kind >= TYPE_CONSTANT_BUFFER ? NODE_HAS_OPAQUE : 0;
    }
}

static bool is_dimension(const Pool *pool, Id id)
{
    const Node *node = ir_node(pool, id);
    return node->kind == NODE_INTEGER && node->operands[1] - 1 < 4 && !node->operands[2];
}

static bool is_detail(const Pool *pool, NodeKind kind, Ids operands)
{
    if (kind == TYPE_VECTOR || kind == TYPE_MATRIX)
        return operands.count < 3 || !is_dimension(pool, operands.items[2]) ||
               !is_dimension(pool, operands.items[operands.count - 1]);
    return (kind < TYPE_BOOL || kind > TYPE_DOUBLE) && kind != TYPE_ADDRESS &&
           (kind < NODE_INTEGER || kind > NODE_COMPOSITE) && kind != NODE_UNDEFINED;
}

static __attribute__((noinline)) Id intern_new(Pool *pool, InternSlot *slot, Wanted wanted)
{
    const Id *operands = wanted.contents;
    uint32_t id_count =
        ir_id_operand_count(&(Node){.kind = wanted.kind, .count = (uint32_t)wanted.count});
    unsigned flags = own_flags(wanted.kind);
    bool may_be_builtin = pool->builtins;
    for (uint32_t i = 0; i < id_count; i++) {
        may_be_builtin &= ir_is_builtin(pool, operands[i]);
        flags |= ir_node(pool, operands[i])->flags;
    }
    Id id = may_be_builtin
                ? search(pool, &pool->builtins->tables[ir_intern_class(wanted.kind, flags)], wanted)
                      ->node
                : 0;
    if (id)
        return remember(pool, slot, wanted.hash, id);
    if (wanted.kind == TYPE_POINTER) // it is a number, whatever it points to
        flags &= ~NODE_HAS_OPAQUE;
    if (is_detail(pool, wanted.kind, (Ids){operands, (uint32_t)wanted.count}))
        flags |= NODE_HAS_DETAIL;
    if (wanted.kind == TYPE_STRUCT && ir_is_link_time_type(ir_decl(pool, operands[0])))
        flags |= NODE_HAS_LATE_VALUE;
    id = ir_allocate_unset(pool, wanted.kind, sizeof(Node) + wanted.count * sizeof(Id));
    Node *node = (Node *)ir_node(pool, id);
    node->flags = (uint8_t)flags;
    node->aux = (uint16_t)wanted.aux;
    for (size_t i = 0; i < wanted.count; i++)
        node->operands[i] = operands[i];
    return remember(pool, slot, wanted.hash, id);
}

uint32_t ir_intern_hash(NodeKind kind, unsigned aux, Ids operands)
{
    uint64_t hash = kind | aux << 8;
    for (uint32_t i = 0; i < operands.count; i++)
        hash = ((hash << 23 | hash >> 41) ^ operands.items[i]) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(hash >> 32);
}

Id ir_intern(Pool *pool, NodeKind kind, unsigned aux, Ids operands)
{

    Wanted wanted = {ir_intern_hash(kind, aux, operands), kind, aux, operands.items,
                     operands.count};
    InternSlot *slot = search(pool, &pool->interned, wanted);
    return slot->node ? slot->node : intern_new(pool, slot, wanted);
}

static Id intern_joined(Pool *pool, NodeKind kind, unsigned aux, Ids front, Ids back)
{
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *all = arena_take(&pool->scratch, (front.count + back.count) * sizeof(Id));
    for (uint32_t i = 0; i < front.count; i++)
        all[i] = front.items[i];
    for (uint32_t i = 0; i < back.count; i++)
        all[front.count + i] = back.items[i];
    Id id = ir_intern(pool, kind, aux, (Ids){all, front.count + back.count});
    arena_release(&pool->scratch, mark);
    return id;
}

Id ir_intern_after(Pool *pool, NodeKind kind, unsigned aux, Id first, Ids rest)
{
    return rest.count ? intern_joined(pool, kind, aux, IDS(first), rest)
                      : ir_intern(pool, kind, aux, IDS(first));
}

Id ir_list(Pool *pool, Ids items)
{
    return items.count ? ir_intern(pool, NODE_LIST, 0, items) : 0;
}

Id ir_list_append(Pool *pool, Id list, Id item)
{
    return intern_joined(pool, NODE_LIST, 0, ir_items(pool, list), IDS(item));
}

bool ids_contain(Ids ids, Id id)
{
    IR_FOR_EACH (item, ids) {
        if (item == id)
            return true;
    }
    return false;
}

Id ir_string(Pool *pool, const char *chars, size_t length)
{
    uint64_t hash = hash_bytes(chars, length);
    Wanted wanted = {(uint32_t)hash, NODE_STRING, 0, chars, length};
    InternSlot *slot = search(pool, &pool->interned, wanted);
    if (slot->node)
        return slot->node;
    Id id =
        pool->builtins ? search(pool, &pool->builtins->tables[INTERN_STRINGS], wanted)->node : 0;
    if (id)
        return remember(pool, slot, wanted.hash, id);
    id = ir_allocate_unset(pool, NODE_STRING,
                           sizeof(Node) + IR_STRING_CHARS * sizeof(Id) + length + 1);
    Node *node = (Node *)ir_node(pool, id);
    node->operands[0] = (uint32_t)length;
    node->operands[1] = wanted.hash;
    node->operands[2] = (uint32_t)(hash >> 32);
    node->operands[node->count - 1] = 0;
    memcpy(&node->operands[IR_STRING_CHARS], chars, length);
    return remember(pool, slot, wanted.hash, id);
}

Id ir_c_string(Pool *pool, const char *string)
{
    return ir_string(pool, string, strlen(string));
}

// A cell's operands.
enum { CELL_ITEM, CELL_NEXT, CELL_LIST, CELL_SIZE };

void ir_index_add(Pool *pool, Id owner, Id key, Id item)
{
    Id cell = ir_allocate_unset(pool, NODE_CELL, sizeof(Node) + CELL_SIZE * sizeof(Id));
    Node *node = (Node *)ir_node(pool, cell);
    Id *newest = map_place(&pool->arena, &pool->index, map_pair(owner, key));
    node->operands[CELL_ITEM] = item;
    node->operands[CELL_NEXT] = *newest;
    node->operands[CELL_LIST] = 0;
    *newest = cell;
    if (!node->operands[CELL_NEXT])
        VEC_PUSH(&pool->arena, &pool->index_order, {owner, key});
}

Id ir_index_items(Pool *pool, Id owner, Id key)
{
    Id newest = map_get(&pool->index, map_pair(owner, key));
    if (!newest || ir_operand(pool, newest, CELL_LIST))
        return newest ? ir_operand(pool, newest, CELL_LIST) : 0;
    uint32_t count = 0;
    for (Id cell = newest; cell; cell = ir_operand(pool, cell, CELL_NEXT))
        count++;
    Id list = ir_allocate_unset(pool, NODE_LIST, sizeof(Node) + count * sizeof(Id));
    Node *node = (Node *)ir_node(pool, list);
    for (Id cell = newest; cell; cell = ir_operand(pool, cell, CELL_NEXT)) {
        node->operands[--count] = ir_operand(pool, cell, CELL_ITEM);
        node->flags |= ir_node(pool, node->operands[count])->flags;
    }
    return ((Node *)ir_node(pool, newest))->operands[CELL_LIST] = list;
}

Id ir_builtin_items(Pool *pool, Id owner, Id key)
{
    if (!pool->builtins)
        return ir_index_items(pool, owner, key);
    return ir_is_builtin(pool, owner) && ir_is_builtin(pool, key)
               ? map_get(&pool->builtins->index, map_pair(owner, key))
               : 0;
}

void ir_report_depth(Pool *pool, Location location)
{
    ir_fatal(pool, location, E_LIMIT, "the program nests more than %d levels deep", IR_MAX_DEPTH);
}
