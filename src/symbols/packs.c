// Keeps variadic packs in their simplest form, and expands patterns over them.
#include "symbols/symbols.h"

bool symbols_is_pack(const Pool *pool, Id id)
{
    const Node *node = ir_node(pool, id);
    if (node->kind == TYPE_PARAMETER)
        return ir_decl(pool, node->operands[0])->modifiers & MODIFIER_PACK;
    if (node->kind == TYPE_PACK_QUERY)
        return node->aux == PACK_TRIM_FIRST || node->aux == PACK_TRIM_LAST;
    return node->kind == TYPE_PACK || node->kind == TYPE_EXPAND;
}

bool symbols_is_counted_pack(const Pool *pool, Id id)
{
    if (ir_kind(pool, id) != TYPE_PACK)
        return false;
    IR_FOR_EACH (item, ir_items(pool, id)) {
        if (symbols_is_pack(pool, item))
            return false;
    }
    return true;
}

Id symbols_pack(Pool *pool, Ids items)
{
    ArenaMark mark = arena_mark(&pool->scratch);
    WordVec flat = {0};
    IR_FOR_EACH (item, items) {
        IR_FOR_EACH (part, ir_kind(pool, item) == TYPE_PACK ? ir_items(pool, item) : IDS(item))
            VEC_PUSH(&pool->scratch, &flat, part);
    }
    Id pack = flat.count == 1 && symbols_is_pack(pool, flat.items[0])
                  ? flat.items[0]
                  : ir_intern(pool, TYPE_PACK, 0, IDS_OF(flat));
    arena_release(&pool->scratch, mark);
    return pack;
}

Id symbols_each(Pool *pool, Id pack)
{
    return ir_kind(pool, pack) == TYPE_EXPAND ? ir_operand(pool, pack, 0)
                                              : ir_intern(pool, TYPE_EACH, 0, IDS(pack));
}

Id symbols_pack_of(const Pool *pool, Id id)
{
    return ir_kind(pool, id) == TYPE_EACH ? ir_operand(pool, id, 0) : id;
}

Id symbols_expanded_pack(const Pool *pool, Id pattern)
{
    const Node *node = ir_node(pool, pattern);
    if (node->kind == TYPE_EACH)
        return node->operands[0];
    Id pack = 0;
    for (uint32_t i = 0; node->flags & NODE_HAS_PACK && node->kind != TYPE_EXPAND &&
                         i < ir_id_operand_count(node) && !pack;
         i++)
        pack = symbols_expanded_pack(pool, node->operands[i]);
    return pack;
}

Id symbols_pick(Symbols *symbols, Id pattern, uint32_t index)
{
    Pool *pool = symbols->pool;
    const Node *node = ir_node(pool, pattern);
    if (!(node->flags & NODE_HAS_PACK) || node->kind == TYPE_EXPAND)
        return pattern;
    if (node->kind == TYPE_EACH) {
        Ids items = ir_items(pool, node->operands[0]);
        if (ir_kind(pool, node->operands[0]) != TYPE_PACK || index >= items.count)
            ir_fatal(pool, (Location){0}, E_TYPE_MISMATCH,
                     "packs that are expanded together differ in length");
        return symbols_is_pack(pool, items.items[index]) ? symbols_each(pool, items.items[index])
                                                         : items.items[index];
    }
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *operands = arena_copy(&pool->scratch, node->operands, node->count * sizeof(Id));
    for (uint32_t i = 0; i < ir_id_operand_count(node); i++)
        operands[i] = symbols_pick(symbols, operands[i], index);
    Id picked = symbols_rebuild(symbols, node, (Ids){operands, node->count});
    arena_release(&pool->scratch, mark);
    return picked;
}

// Whether every pack that the pattern goes through is written out.
static bool can_pick(const Pool *pool, Id pattern)
{
    const Node *node = ir_node(pool, pattern);
    if (node->kind == TYPE_EACH)
        return ir_kind(pool, node->operands[0]) == TYPE_PACK;
    bool can = true;
    for (uint32_t i = 0;
         node->flags & NODE_HAS_PACK && node->kind != TYPE_EXPAND && i < ir_id_operand_count(node);
         i++)
        can = can && can_pick(pool, node->operands[i]);
    return can;
}

Id symbols_expand(Symbols *symbols, Id pattern)
{
    Pool *pool = symbols->pool;
    const Node *node = ir_node(pool, pattern);
    if (node->kind == NODE_EXPRESSION && node->aux == IR_PACK_VALUE &&
        ir_kind(pool, node->operands[1]) == TYPE_EACH)
        return symbols_pack_of(pool, node->operands[1]);
    if (node->kind == TYPE_EACH)
        return node->operands[0];
    Id pack = symbols_expanded_pack(pool, pattern);
    if (!pack || !can_pick(pool, pattern))
        return ir_intern(pool, TYPE_EXPAND, 0, IDS(pattern));
    Ids items = ir_items(pool, pack);
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *picked = arena_take(&pool->scratch, items.count * sizeof(Id));
    for (uint32_t i = 0; i < items.count; i++) {
        picked[i] = symbols_pick(symbols, pattern, i);
        if (symbols_is_pack(pool, items.items[i]))
            picked[i] = symbols_expand(symbols, picked[i]);
    }
    pack = symbols_pack(pool, (Ids){picked, items.count});
    arena_release(&pool->scratch, mark);
    return pack;
}

Id symbols_query_pack(Pool *pool, PackQuery query, Ids operands)
{
    Id pack = operands.items[0];
    if (query == PACK_REPEAT && !symbols_expanded_pack(pool, pack))
        return operands.items[1];
    if (query >= PACK_REPEAT)
        return ir_intern(pool, TYPE_PACK_QUERY, query, operands);
    bool counts_only = query == PACK_COUNT || query == PACK_IS_FILLED;
    if (counts_only && ir_kind(pool, pack) == TYPE_EXPAND)
        return symbols_query_pack(pool, query,
                                  IDS(symbols_expanded_pack(pool, ir_operand(pool, pack, 0))));
    Ids items = ir_kind(pool, pack) == TYPE_PACK ? ir_items(pool, pack) : (Ids){&pack, 1};
    bool is_at_end = query == PACK_LAST || query == PACK_TRIM_LAST;
    Id edge = items.count ? items.items[is_at_end ? items.count - 1 : 0] : 0;
    bool is_known =
        query == PACK_COUNT ? symbols_is_counted_pack(pool, pack) : !symbols_is_pack(pool, edge);
    // An element of an empty pack is left as it is: it may be in the side of a branch not taken.
    if (!is_known || (!edge && (query == PACK_FIRST || query == PACK_LAST)))
        return ir_intern(pool, TYPE_PACK_QUERY, query, operands);
    switch (query) {
    case PACK_COUNT:
        return ir_int(pool, items.count);
    case PACK_IS_FILLED:
        return ir_bool(pool, edge);
    case PACK_BRANCH:
        return operands.items[edge ? 2 : 1];
    case PACK_FIRST:
    case PACK_LAST:
        return edge;
    default:
        return edge ? symbols_pack(pool, (Ids){items.items + !is_at_end, items.count - 1}) : pack;
    }
}
