// What each owner has under each key.
#include "ir/pool.h"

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
