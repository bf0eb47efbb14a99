// Keeps one node for each string, and for each kind with its operands.
#include "base/hash.h"
#include "ir/types.h"

#include <string.h>

static void grow_interned(Pool *pool)
{
    const InternTable *table = &pool->interned;
    InternTable grown = {.count = table->count,
                         .capacity = table->capacity * (table->capacity < 16384 ? 4 : 2)};
    grown.slots = ARENA_ARRAY(&pool->arena, InternSlot, grown.capacity);
    for (const InternSlot *slot = table->slots; slot < table->slots + table->capacity; slot++) {
        uint32_t at = slot->hash & (grown.capacity - 1);
        while (slot->node && grown.slots[at].node)
            at = (at + 1) & (grown.capacity - 1);
        if (slot->node)
            grown.slots[at] = *slot;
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

static inline Id search_builtins(const Pool *pool, InternClass class, Wanted wanted)
{
    uint32_t at = wanted.hash;
    Id id;
    while ((id = ir_next_builtin(pool->builtins->tables[class], wanted.hash, &at)) &&
           !matches(ir_node(pool, id), wanted)) {
    }
    return id;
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
        return operands.count < 3 || !ir_kind_is_scalar(ir_kind(pool, operands.items[1])) ||
               !is_dimension(pool, operands.items[2]) ||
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
    Id id = may_be_builtin ? search_builtins(pool, ir_intern_class(wanted.kind, flags), wanted) : 0;
    if (id)
        return remember(pool, slot, wanted.hash, id);
    // A pointer is a number, whatever it points to. One into group memory has no such form.
    if (wanted.kind == TYPE_POINTER) {
        const Node *space = ir_node(pool, wanted.count > 3 ? operands[3] : 0);
        bool is_shared = space->kind == NODE_INTEGER && space->operands[1] == IR_GROUP_SHARED_SPACE;
        flags = is_shared ? flags | NODE_HAS_OPAQUE : flags & ~NODE_HAS_OPAQUE;
    }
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
    chars = length ? chars : "";
    uint64_t hash = hash_bytes(chars, length);
    Wanted wanted = {(uint32_t)hash, NODE_STRING, 0, chars, length};
    InternSlot *slot = search(pool, &pool->interned, wanted);
    if (slot->node)
        return slot->node;
    Id id = pool->builtins ? search_builtins(pool, INTERN_STRINGS, wanted) : 0;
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
