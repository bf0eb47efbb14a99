// The builtin library's image: a header, then nodes and tables as they are in memory. It is part of
// the compiler's build, so it needs no version and no checks.
//
// Each 64 KiB that a compile touches costs it a page fault. So the image has only the nodes that
// declarations reach, and keeps together those that are read together: the strings, the types with
// their extensions, the overloads of each name with their signatures, and last the bodies.
#include "ir/body.h"
#include "serialize/writer.h"

#include <string.h>

typedef struct BuiltinHeader {
    uint32_t word_count, symbol_count;
    uint32_t interned_capacities[INTERN_CLASS_COUNT], index_capacity, keys_capacity;
    Known known;
} BuiltinHeader;

typedef struct Compactor {
    Pool *pool;
    Arena *arena;
    Map moved;      // to the ID in the image
    WordVec placed; // in the image's order
    WordVec words;
} Compactor;

static Id moved(const Compactor *compactor, Value value)
{
    return value && !ir_is_local(value) ? map_get(&compactor->moved, value) : value;
}

static bool place_alone(Compactor *compactor, Id id)
{
    if (!id || ir_is_local(id) || moved(compactor, id))
        return false;
    Pool *pool = compactor->pool;
    Id copy = id;
    if (ir_kind(pool, id) == NODE_BODY) { // without its spare room
        IrBody body = ir_body(pool, id);
        copy = ir_store_body(pool, &body);
    }
    uint32_t count = sizeof(Node) / sizeof(Id) + ir_node(pool, copy)->count;
    VEC_RESERVE(compactor->arena, &compactor->words, count);
    memcpy(compactor->words.items + compactor->words.count, ir_node(pool, copy),
           count * sizeof(Id));
    map_put(compactor->arena, &compactor->moved, id, compactor->words.count);
    VEC_PUSH(compactor->arena, &compactor->placed, id);
    compactor->words.count += count;
    return true;
}

typedef void Visit(Compactor *compactor, Id *operand);

// All that a node names, except for a declaration's body.
static void visit_operands(Compactor *compactor, Node *node, Visit *visit)
{
    if (node->kind == NODE_DECL) {
        Decl *decl = (Decl *)node;
        visit(compactor, &decl->location.file);
        for (Id *field = &decl->name; field < &decl->body; field++)
            visit(compactor, field);
    } else if (node->kind == NODE_BODY) {
        IrBody body = ir_body(&(Pool){.origins = {(uintptr_t)node}}, 0);
        for (uint32_t i = 0; i < body.count; i++) {
            visit(compactor, (Id *)&body.instructions[i].type);
            visit(compactor, (Id *)&body.locations[i].file);
            for (uint32_t j = 0; j < body.instructions[i].count; j++)
                visit(compactor, (Id *)&ir_operands(&body, i).items[j]);
        }
    } else if (node->kind != NODE_STRING) {
        for (uint32_t i = 0; i < ir_id_operand_count(node); i++)
            visit(compactor, &node->operands[i]);
    }
}

// Declarations wait for their own turn.
static void place(Compactor *compactor, Id *id) // NOLINT(readability-non-const-parameter)
{
    if (!ir_is_local(*id) && ir_kind(compactor->pool, *id) != NODE_DECL &&
        place_alone(compactor, *id))
        visit_operands(compactor, (Node *)ir_node(compactor->pool, *id), place);
}

static void relocate(Compactor *compactor, Id *id)
{
    *id = moved(compactor, *id);
}

static void visit_known(Compactor *compactor, Known *known, Visit *visit)
{
    for (Id *id = (Id *)known; id < (Id *)(known + 1); id++)
        visit(compactor, id);
}

static Id answer_of(Pool *pool, IndexEntry entry)
{
    return ir_list(pool, ir_items(pool, ir_index_items(pool, entry.owner, entry.key)));
}

// The outermost function, property or subscript that it is or is in; or 0.
static Id member_around(const Pool *pool, Id id)
{
    Id member = 0;
    for (; ir_kind(pool, id) == NODE_DECL; id = ir_decl(pool, id)->parent)
        member = ir_decl(pool, id)->kind >= DECL_FUNCTION ? id : member;
    return member;
}

// What is in no function comes first. Functions follow by name, in the order of each name's first.
static WordVec in_reading_order(Compactor *compactor)
{
    Pool *pool = compactor->pool;
    Map numbers = {0};
    WordVec *groups = ARENA_ARRAY(compactor->arena, WordVec, pool->decls.count + 1);
    VEC_FOR_EACH (id, &pool->decls) {
        Id member = member_around(pool, *id);
        uint32_t number = 0;
        if (member) {
            const Decl *decl = ir_decl(pool, member);
            uint32_t *place = map_place(compactor->arena, &numbers,
                                        map_pair(decl->location.file, decl->name) + 1);
            number = *place = *place ? *place : numbers.count;
        }
        VEC_PUSH(compactor->arena, &groups[number], *id);
    }
    WordVec decls = {0};
    for (uint32_t number = 0; number <= numbers.count; number++) {
        VEC_FOR_EACH (id, &groups[number])
            VEC_PUSH(compactor->arena, &decls, *id);
    }
    return decls;
}

static void place_all(Compactor *compactor)
{
    Pool *pool = compactor->pool;
    visit_known(compactor, pool->own_known, place);
    // What shaders use most has the same ID in every pool: see check/resolutions.c.
    for (NodeKind kind = TYPE_BOOL; kind <= TYPE_DOUBLE; kind++) {
        Id scalar = ir_basic_type(pool, kind);
        for (uint32_t count = 1; scalar && count <= 4; count++) {
            Id type = count > 1 ? ir_vector_type(pool, scalar, count) : scalar;
            place(compactor, &(Id){ir_address_type(pool, type)});
            for (uint32_t rows = 2; count > 1 && rows <= 4; rows++)
                place(compactor,
                      &(Id){ir_magic_type(pool, TYPE_MATRIX,
                                          IDS(scalar, ir_int(pool, rows), ir_int(pool, count)))});
        }
    }
    VEC_FOR_EACH (entry, &pool->index_order) {
        place(compactor, &entry->owner);
        place(compactor, &entry->key);
        place(compactor, &(Id){answer_of(pool, *entry)});
    }
    WordVec decls = in_reading_order(compactor);
    VEC_FOR_EACH (decl, &decls) {
        place_alone(compactor, *decl);
        visit_operands(compactor, (Node *)ir_node(pool, *decl), place);
    }
    VEC_FOR_EACH (decl, &decls)
        place(compactor, &ir_decl(pool, *decl)->body);
}

// The strings that a trial finds go first.
static void place_strings(Compactor *compactor)
{
    Compactor trial = {.pool = compactor->pool, .arena = compactor->arena};
    VEC_PUSH(trial.arena, &trial.words, 0);
    place_all(&trial);
    VEC_FOR_EACH (id, &trial.placed) {
        if (ir_kind(trial.pool, *id) == NODE_STRING)
            place_alone(compactor, *id);
    }
}

static Node *relocated(Compactor *compactor, Id id)
{
    return (Node *)(compactor->words.items + moved(compactor, id));
}

typedef VEC(InternSlot) Slots;

// Returns its capacity.
static uint32_t append_table(Text *image, Slots nodes)
{
    uint32_t capacity = 1;
    while (capacity * 3 <= nodes.count * 4)
        capacity *= 2;
    uint32_t *slots = ARENA_ARRAY(image->arena, uint32_t, capacity);
    VEC_FOR_EACH (node, &nodes) {
        uint32_t at = node->hash;
        while (slots[at & (capacity - 1)])
            at++;
        slots[at & (capacity - 1)] = (node->hash & ~BUILTIN_ID_MASK) | node->node;
    }
    text_append(image, slots, capacity * sizeof *slots);
    return capacity;
}

static Slots nodes_of_class(Compactor *compactor, InternClass class)
{
    Slots slots = {0};
    VEC_FOR_EACH (id, &compactor->placed) {
        const Node *node = relocated(compactor, *id);
        if (node->kind == NODE_DECL || node->kind == NODE_BODY ||
            ir_intern_class(node->kind, node->flags) != class)
            continue;
        uint32_t hash =
            node->kind == NODE_STRING
                ? ir_string_hash(compactor->pool, *id)
                : ir_intern_hash(node->kind, node->aux, (Ids){node->operands, node->count});
        VEC_PUSH(compactor->arena, &slots, {hash, moved(compactor, *id)});
    }
    return slots;
}

Bytes serialize_builtins(Keys *keys, Arena *arena)
{
    Pool *pool = keys->pool;
    keys_assign(keys);
    Compactor compactor = {.pool = pool, .arena = arena};
    for (size_t i = 0; i < sizeof(Node) / sizeof(Id); i++)
        VEC_PUSH(arena, &compactor.words, 0); // node 0
    place_strings(&compactor);
    place_all(&compactor);
    if (compactor.words.count > BUILTIN_ID_MASK)
        ir_fatal(pool, (Location){0}, E_LIMIT, "the builtin library is too large for its tables");
    VEC_FOR_EACH (id, &compactor.placed)
        visit_operands(&compactor, relocated(&compactor, *id), relocate);
    Map index = {0};
    Slots decls = {0};
    VEC_FOR_EACH (entry, &pool->index_order)
        map_put(arena, &index,
                map_pair(moved(&compactor, entry->owner), moved(&compactor, entry->key)),
                moved(&compactor, answer_of(pool, *entry)));
    VEC_FOR_EACH (id, &pool->decls) {
        relocate(&compactor, &((Decl *)relocated(&compactor, *id))->body);
        VEC_PUSH(arena, &decls, {(uint32_t)keys_of(keys, *id), moved(&compactor, *id)});
    }
    BuiltinHeader header = {compactor.words.count, pool->decls.count, {0}, index.capacity, 0,
                            *pool->known};
    visit_known(&compactor, &header.known, relocate);
    Text image = {.arena = arena};
    text_append(&image, &header, sizeof header);
    text_append(&image, compactor.words.items, compactor.words.count * sizeof(uint32_t));
    text_append(&image, index.slots, index.capacity * sizeof(MapSlot));
    header.keys_capacity = append_table(&image, decls);
    for (InternClass class = 0; class < INTERN_CLASS_COUNT; class ++)
        header.interned_capacities[class] = append_table(&image, nodes_of_class(&compactor, class));
    memcpy(image.items, &header, sizeof header);
    return text_bytes(&image);
}

Builtins serialize_open_builtins(const void *image)
{
    const BuiltinHeader *header = image;
    Builtins builtins = {.words = (const uint32_t *)(header + 1),
                         .symbol_count = header->symbol_count,
                         .known = &header->known};
    builtins.index =
        (Map){(MapSlot *)(builtins.words + header->word_count), 0, header->index_capacity};
    const uint32_t *slots = (const uint32_t *)(builtins.index.slots + header->index_capacity);
    builtins.decls = (BuiltinTable){slots, header->keys_capacity};
    slots += header->keys_capacity;
    for (InternClass class = 0; class < INTERN_CLASS_COUNT; class ++) {
        builtins.tables[class] = (BuiltinTable){slots, header->interned_capacities[class]};
        slots += header->interned_capacities[class];
    }
    return builtins;
}
