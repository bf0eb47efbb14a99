// Allocates and interns nodes.
#include "ir/pool.h"
#include "ir/decl.h"

#include "base/hash.h"
#include "base/os.h"

#include <string.h>

enum { MAX_POOL_WORDS = 1 << 28, FIRST_INTERN_CAPACITY = 256, MAX_DEPTH = 3000 };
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

void ir_pool_open(Pool *pool, const Builtins *builtins, Diagnostics *diagnostics, Escape *escape)
{
    pool->arena.escape = pool->scratch.escape = escape;
    pool->diagnostics = diagnostics;
    pool->builtins = builtins;
    if (!pool->words)
        pool->words = os_reserve(MAX_POOL_WORDS * sizeof(uint32_t));
    if (!pool->words)
        longjmp(escape->target, ESCAPE_OUT_OF_MEMORY);
    pool->interned.capacity = FIRST_INTERN_CAPACITY;
    pool->interned.slots = ARENA_ARRAY(&pool->arena, InternSlot, FIRST_INTERN_CAPACITY);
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
    os_unreserve(pool->words, MAX_POOL_WORDS * sizeof(uint32_t));
    arena_free(&pool->arena);
    arena_free(&pool->scratch);
}

void ir_pool_recycle(Pool *pool)
{
    if (pool->words)
        memset(pool->words, 0, pool->word_count * sizeof(uint32_t));
    arena_release(&pool->arena, (ArenaMark){0});
    arena_release(&pool->scratch, (ArenaMark){0});
    *pool = (Pool){.words = pool->words, .arena = pool->arena, .scratch = pool->scratch};
}

Id ir_allocate(Pool *pool, NodeKind kind, size_t size)
{
    size_t words = (size + 3) / 4;
    if (words > MAX_POOL_WORDS - pool->word_count)
        ir_fatal(pool, (Location){0}, E_LIMIT, "the program needs more than 1 GiB of IR");
    Node *node = (Node *)(pool->words + pool->word_count);
    *node = (Node){.kind = (uint8_t)kind, .count = (uint32_t)words - HEADER_WORDS};
    Id id = pool->base + pool->word_count;
    pool->word_count += (uint32_t)words;
    return id;
}

static void place(InternTable *table, InternSlot entry)
{
    uint32_t at = entry.hash & (table->capacity - 1);
    while (table->slots[at].node)
        at = (at + 1) & (table->capacity - 1);
    table->slots[at] = entry;
}

static void remember(Pool *pool, uint32_t hash, Id node)
{
    InternTable *table = &pool->interned;
    if (++table->count * 3 > table->capacity * 2) {
        InternTable grown = {.count = table->count, .capacity = table->capacity * 2};
        grown.slots = ARENA_ARRAY(&pool->arena, InternSlot, grown.capacity);
        for (uint32_t i = 0; i < table->capacity; i++) {
            if (table->slots[i].node)
                place(&grown, table->slots[i]);
        }
        *table = grown;
    }
    place(table, (InternSlot){hash, node});
}

// What is being looked for: a string's bytes, or any other node's operands.
typedef struct Wanted {
    uint32_t hash;
    NodeKind kind;
    unsigned aux;
    const void *contents;
    size_t size;
} Wanted;

static inline bool matches(const Node *node, const Wanted *wanted)
{
    if (node->kind != wanted->kind)
        return false;
    if (wanted->kind == NODE_STRING)
        return node->operands[0] == wanted->size &&
               memcmp(&node->operands[2], wanted->contents, wanted->size) == 0;
    return node->aux == wanted->aux && node->count * sizeof(Id) == wanted->size &&
           (!wanted->size || memcmp(node->operands, wanted->contents, wanted->size) == 0);
}

static inline Id search(const Pool *pool, const InternTable *table, const Wanted *wanted)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t at = wanted->hash & mask;; at = (at + 1) & mask) {
        InternSlot slot = table->slots[at];
        if (!slot.node || (slot.hash == wanted->hash && matches(ir_node(pool, slot.node), wanted)))
            return slot.node;
    }
}

static uint32_t id_operand_count(NodeKind kind, uint32_t count)
{
    return kind == NODE_INTEGER || kind == NODE_FLOAT ? 1 : count;
}

uint32_t ir_id_operand_count(const Node *node)
{
    return id_operand_count(node->kind, node->count);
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

Id ir_intern(Pool *pool, NodeKind kind, unsigned aux, Ids operands)
{
    uint32_t id_count = id_operand_count(kind, operands.count);
    uint64_t hash = kind | aux << 8;
    bool may_be_builtin = pool->builtins;
    for (uint32_t i = 0; i < operands.count; i++) {
        hash = ((hash << 23 | hash >> 41) ^ operands.items[i]) * 0x9E3779B97F4A7C15u;
        may_be_builtin &= i >= id_count || operands.items[i] < pool->base;
    }
    Wanted wanted = {(uint32_t)(hash >> 32), kind, aux, operands.items,
                     operands.count * sizeof(Id)};
    Id id = search(pool, &pool->interned, &wanted);
    if (!id && may_be_builtin)
        id = search(pool, &pool->builtins->interned, &wanted);
    if (id)
        return id;

    id = ir_allocate(pool, kind, sizeof(Node) + wanted.size);
    Node *node = (Node *)ir_node(pool, id);
    unsigned flags = own_flags(kind);
    if (kind == TYPE_STRUCT && ir_is_link_time_type(ir_decl(pool, operands.items[0])))
        flags |= NODE_HAS_LATE_VALUE;
    for (uint32_t i = 0; i < operands.count; i++) {
        node->operands[i] = operands.items[i];
        flags |= i < id_count ? ir_node(pool, operands.items[i])->flags : 0;
    }
    node->flags = (uint8_t)flags;
    node->aux = (uint16_t)aux;
    remember(pool, wanted.hash, id);
    return id;
}

static Id intern_joined(Pool *pool, NodeKind kind, unsigned aux, Ids front, Ids back)
{
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *all = arena_take(&pool->scratch, (front.count + back.count) * sizeof(Id));
    for (uint32_t i = 0; i < front.count + back.count; i++)
        all[i] = i < front.count ? front.items[i] : back.items[i - front.count];
    Id id = ir_intern(pool, kind, aux, (Ids){all, front.count + back.count});
    arena_release(&pool->scratch, mark);
    return id;
}

Id ir_intern_after(Pool *pool, NodeKind kind, unsigned aux, Id first, Ids rest)
{
    return intern_joined(pool, kind, aux, IDS(first), rest);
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
    Wanted wanted = {(uint32_t)hash_bytes(chars, length), NODE_STRING, 0, chars, length};
    Id id = search(pool, &pool->interned, &wanted);
    if (!id && pool->builtins)
        id = search(pool, &pool->builtins->interned, &wanted);
    if (id)
        return id;
    id = ir_allocate(pool, NODE_STRING, sizeof(Node) + 2 * sizeof(uint32_t) + length + 1);
    Node *node = (Node *)ir_node(pool, id);
    node->operands[0] = (uint32_t)length;
    node->operands[1] = wanted.hash;
    memcpy(&node->operands[2], chars, length);
    remember(pool, wanted.hash, id);
    return id;
}

Id ir_c_string(Pool *pool, const char *string)
{
    return ir_string(pool, string, strlen(string));
}

void ir_index_add(Pool *pool, Id owner, Id key, Id item)
{
    Id cell = ir_allocate(pool, NODE_CELL, sizeof(Node) + 2 * sizeof(Id));
    Node *node = (Node *)ir_node(pool, cell);
    node->operands[0] = item;
    node->operands[1] = map_get(&pool->index, map_pair(owner, key));
    map_put(&pool->arena, &pool->index, map_pair(owner, key), cell);
    if (!node->operands[1])
        VEC_PUSH(&pool->arena, &pool->index_order, {owner, key});
}

Id ir_index_items(Pool *pool, const Map *index, Id owner, Id key)
{
    Id newest = map_get(index, map_pair(owner, key));
    uint32_t count = 0;
    for (Id cell = newest; cell; cell = ir_operand(pool, cell, 1))
        count++;
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *items = (Id *)arena_take(&pool->scratch, count * sizeof(Id)) + count;
    for (Id cell = newest; cell; cell = ir_operand(pool, cell, 1))
        *--items = ir_operand(pool, cell, 0);
    Id list = ir_list(pool, (Ids){items, count});
    arena_release(&pool->scratch, mark);
    return list;
}

void ir_descend(Pool *pool, Location location)
{
    if (++pool->depth > MAX_DEPTH)
        ir_fatal(pool, location, E_LIMIT, "the program nests more than %d levels deep", MAX_DEPTH);
}
