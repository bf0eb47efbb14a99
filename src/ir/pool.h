// A pool owns the nodes of one module's compilation, or of one link.
//
// IDs below `base` name the builtin library's nodes, which are read in place and never written.
// Nodes never move, so pointers to them stay valid until the pool is closed.
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"
#include "ir/node.h"
#include "ir/words.h"

typedef struct InternSlot {
    uint32_t hash;
    Id node;
} InternSlot;

typedef struct InternTable {
    InternSlot *slots;
    uint32_t count, capacity;
} InternTable;

// A read-only table of builtin nodes, kept small since each 64 KiB costs a page fault. A slot has
// an ID in its low bits and the top of a hash above them, or is 0.
typedef struct BuiltinTable {
    const uint32_t *slots;
    uint32_t capacity;
} BuiltinTable;

enum { BUILTIN_ID_MASK = (1 << 22) - 1 };

// The next node that may have the hash, or 0. `at` starts as the hash.
static inline Id ir_next_builtin(BuiltinTable table, uint32_t hash, uint32_t *at)
{
    for (;;) {
        uint32_t slot = table.slots[(*at)++ & (table.capacity - 1)];
        if (!slot || (slot ^ hash) <= BUILTIN_ID_MASK)
            return slot & BUILTIN_ID_MASK;
    }
}

enum { IR_SMALL_INTEGER_COUNT = 32 };

// Nodes that the compiler needs without a search. The builtin library fills them in.
typedef struct Known {
    Id words[WORD_COUNT];
    Id decls[NODE_KIND_COUNT]; // of each `__magic` type
    Id types[NODE_KIND_COUNT]; // those of them that have no generic arguments
    Id integers[IR_SMALL_INTEGER_COUNT];
    Id root_namespace, error_type;
} Known;

// The builtin library's intern tables. Most compiles search only the first two, which are small.
typedef enum InternClass {
    INTERN_STRINGS,
    INTERN_PLAIN,
    INTERN_GENERIC,
    INTERN_CLASS_COUNT
} InternClass;

static inline InternClass ir_intern_class(NodeKind kind, unsigned flags)
{
    return kind == NODE_STRING ? INTERN_STRINGS
                               : (flags & NODE_HAS_PARAMETER ? INTERN_GENERIC : INTERN_PLAIN);
}

// A read-only view of the builtin library.
typedef struct Builtins {
    const uint32_t *words;
    uint32_t symbol_count;
    BuiltinTable tables[INTERN_CLASS_COUNT];
    BuiltinTable decls; // by the low half of the key
    Map index;          // it has lists, not cells
    const Known *known;
} Builtins;

typedef struct IndexEntry {
    Id owner, key;
} IndexEntry;

// An instance that the final link is making. An error notes how it was reached.
typedef struct InstanceFrame {
    const struct InstanceFrame *outer;
    Id reference;
    Location use;
} InstanceFrame;

enum { IR_FIRST_OWN_ID = 1 << 30 };

typedef struct Pool {
    uintptr_t origins[2]; // where ID 0 would be, among the builtin nodes and among the pool's
    uint32_t *words;
    uint32_t base, word_count, word_capacity;
    uint32_t touched_count; // of the words, by any use before this one
    InternTable interned;
    struct {
        Id stored, address;   // `stored` is inverted, so that zeros match nothing
    } recent_addresses[32];   // answers of ir_address_type
    const Builtins *builtins; // null while the builtin library itself compiles
    const Known *known;
    Known *own_known; // only while the builtin library compiles
    Map index;        // see ir_index_add
    VEC(IndexEntry) index_order;
    WordVec decls;       // those declared here, as opposed to decoded
    Arena arena;         // lives as long as the pool
    Arena scratch;       // used as a stack, with marks
    Arena code;          // likewise, for the bodies being lowered, which outlast their statements
    const char *suspect; // null, or the file that is blamed for ill-typed code: see typing.h
    ArenaBudget budget;  // of all three
    Diagnostics *diagnostics;
    const InstanceFrame *instances;
    uint32_t depth; // see ir_descend
} Pool;

// The pool must be zeroed. Close it even if opening it jumps to the escape.
void ir_pool_open(Pool *pool, const Builtins *builtins, Diagnostics *diagnostics, Escape *escape);
void ir_pool_close(Pool *pool);
// Empties the pool but keeps its memory, so that opening it again costs no page faults.
void ir_pool_recycle(Pool *pool);

// A pool is one block, so no sanitizer sees a node read as what it is not. The fuzzers' build does.
#ifdef SHC_CHECKS_NODES
#define IR_EXPECT(holds) ((holds) ? (void)0 : __builtin_abort())
#else
#define IR_EXPECT(holds) ((void)0)
#endif

static inline const Node *ir_node(const Pool *pool, Id id)
{
    IR_EXPECT(!id || id < pool->base + pool->word_count);
    // A branch here would often be mispredicted.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (const Node *)(pool->origins[id / IR_FIRST_OWN_ID] + id * sizeof(Id));
}

static inline NodeKind ir_kind(const Pool *pool, Id id)
{
    return (NodeKind)ir_node(pool, id)->kind;
}

static inline bool ir_has(const Pool *pool, Id id, unsigned flags)
{
    return ir_node(pool, id)->flags & flags;
}

static inline Id ir_operand(const Pool *pool, Id id, uint32_t index)
{
    IR_EXPECT(index < ir_node(pool, id)->count);
    return ir_node(pool, id)->operands[index];
}

static inline bool ir_is_builtin(const Pool *pool, Id id)
{
    return id < pool->base;
}

// A view of IDs that something else owns.
typedef struct Ids {
    const Id *items;
    uint32_t count;
} Ids;

#define IDS(...) ((Ids){(const Id[]){__VA_ARGS__}, sizeof((const Id[]){__VA_ARGS__}) / sizeof(Id)})
#define IDS_OF(vec) ((Ids){(vec).items, (vec).count})
#define IR_FOR_EACH(item, ids) \
    for (Ids item##_rest = (ids); item##_rest.count; item##_rest.count = 0) \
        for (Id item; item##_rest.count && (item = *item##_rest.items, true); \
             item##_rest.items++, item##_rest.count--)

static inline Ids ids_from(Ids ids, uint32_t first)
{
    IR_EXPECT(first <= ids.count);
    return (Ids){ids.items + first, ids.count - first};
}

// The operands of a node. Node 0 has none, and so serves as the empty list.
static inline Ids ir_items(const Pool *pool, Id id)
{
    const Node *node = ir_node(pool, id);
    return (Ids){node->operands, node->count};
}

// The node whose operands these are.
static inline Id ir_id_of_items(const Pool *pool, Ids items)
{
    const uint32_t *node = items.items - sizeof(Node) / sizeof(Id);
    uintptr_t offset = ((uintptr_t)node - (uintptr_t)pool->words) / sizeof(Id);
    return (Id)(((uintptr_t)node - pool->origins[offset < pool->word_count && pool->base]) /
                sizeof(Id));
}

// The generic arguments of a reference or of a declared type.
static inline Ids ir_arguments(const Pool *pool, Id id)
{
    return ids_from(ir_items(pool, id), 1);
}

bool ids_contain(Ids ids, Id id);
// How many leading operands of an interned node are IDs; the others are raw.
static inline uint32_t ir_id_operand_count(const Node *node)
{
    return node->kind == NODE_INTEGER || node->kind == NODE_FLOAT ? 1 : node->count;
}

const char *ir_kind_name(NodeKind kind);
// NODE_NONE if no kind has that name.
NodeKind ir_kind_named(const char *name);

// Where an InternTable has such a node. A string goes by ir_string_hash.
uint32_t ir_intern_hash(NodeKind kind, unsigned aux, Ids operands);
Id ir_intern(Pool *pool, NodeKind kind, unsigned aux, Ids operands);
// Interns `first` followed by `rest`.
Id ir_intern_after(Pool *pool, NodeKind kind, unsigned aux, Id first, Ids rest);
Id ir_list(Pool *pool, Ids items);
Id ir_list_append(Pool *pool, Id list, Id item);
// A zeroed node of `size` bytes, header included, which is equal to no other.
Id ir_allocate(Pool *pool, NodeKind kind, size_t size);
// The same, but only the header is set.
Id ir_allocate_unset(Pool *pool, NodeKind kind, size_t size);

// The operand at which the bytes of a string start.
enum { IR_STRING_CHARS = 3 };

Id ir_string(Pool *pool, const char *chars, size_t length);
Id ir_c_string(Pool *pool, const char *string);

static inline const char *ir_chars(const Pool *pool, Id string)
{
    IR_EXPECT(!string || ir_kind(pool, string) == NODE_STRING);
    return string ? (const char *)&ir_node(pool, string)->operands[IR_STRING_CHARS] : "";
}

static inline uint32_t ir_length(const Pool *pool, Id string)
{
    return string ? ir_operand(pool, string, 0) : 0;
}

static inline uint32_t ir_string_hash(const Pool *pool, Id string)
{
    return ir_operand(pool, string, 1);
}

// All 64 bits of it.
static inline uint64_t ir_string_key(const Pool *pool, Id string)
{
    return map_pair(ir_operand(pool, string, 2), ir_operand(pool, string, 1));
}

static inline Word ir_word(const Pool *pool, Id string)
{
    return (Word)ir_node(pool, string)->aux;
}

static inline Id ir_name(const Pool *pool, Word word)
{
    return pool->known->words[word];
}

// The index answers "what does this owner have under this key": members by name, extensions by
// type, witnesses by requirement. Each answer is a chain of NODE_CELLs, newest first.
void ir_index_add(Pool *pool, Id owner, Id key, Id item);
// An answer of this pool's index or of the builtin one, oldest first. The list is not interned.
Id ir_index_items(Pool *pool, Id owner, Id key);
Id ir_builtin_items(Pool *pool, Id owner, Id key);

void ir_error(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
    PRINTF_LIKE(4);
void ir_warning(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
    PRINTF_LIKE(4);
void ir_note(Pool *pool, Location location, const char *format, ...) PRINTF_LIKE(3);
// The instances being made, as a node, for an error that can only be found later.
Id ir_instance_chain(Pool *pool);
void ir_note_instance_chain(Pool *pool, Id chain);
// Reports an error and abandons the compilation or link.
_Noreturn void ir_fatal(Pool *pool, Location location, DiagnosticCode code, const char *format, ...)
    PRINTF_LIKE(4);
_Noreturn void ir_report_damage(Pool *pool, const char *path);
// Abandons the compilation or link, after errors have been reported.
_Noreturn void ir_abandon(Pool *pool);

enum { IR_MAX_DEPTH = 3000 };

_Noreturn void ir_report_depth(Pool *pool, Location location);

// Every recursion that input can drive goes through these, so that it ends in a diagnostic before
// the stack ends.
static inline void ir_descend(Pool *pool, Location location)
{
    if (++pool->depth > IR_MAX_DEPTH)
        ir_report_depth(pool, location);
}

static inline void ir_ascend(Pool *pool)
{
    pool->depth--;
}
