// Infers generic arguments by matching a pattern with a type.
#include "symbols/symbols.h"

static bool bind(Symbols *symbols, Inference *inference, const Node *parameter, Id actual)
{
    Pool *pool = symbols->pool;
    if (parameter->aux < inference->first || parameter->aux >= inference->count)
        return true;
    if (ir_kind_is_type(parameter->kind) != ir_kind_is_type(ir_kind(pool, actual)))
        return false;
    if (parameter->kind == NODE_VALUE_PARAMETER) {
        // `vector<T, N>` converts an N of another integer type; bind to the original.
        const Node *value = ir_node(pool, actual);
        if (value->kind == NODE_EXPRESSION && value->aux == IR_CONVERT &&
            ir_operand(pool, value->operands[1], 0) == parameter->operands[0])
            actual = value->operands[1];
        actual = ir_fold_or_defer(pool, IR_CONVERT, parameter->operands[0], IDS(actual));
    }
    Id *bound = &inference->arguments[parameter->aux];
    if (*bound && *bound != actual)
        actual = inference->join ? inference->join(inference->context, *bound, actual) : 0;
    if (actual)
        *bound = actual;
    return actual;
}

static bool takes_elements_of(const Pool *pool, Id pattern, uint32_t parameter)
{
    const Node *node = ir_node(pool, pattern);
    if (node->kind == TYPE_EACH)
        return ir_node(pool, node->operands[0])->aux == parameter;
    bool takes = false;
    for (uint32_t i = 0; node->flags & NODE_HAS_PACK && i < ir_id_operand_count(node); i++)
        takes = takes || takes_elements_of(pool, node->operands[i], parameter);
    return takes;
}

// Matches `expand pattern` with each item in turn, and gathers what its packs were bound to.
static bool unify_expansion(Symbols *symbols, Inference *inference, Id pattern, Ids items)
{
    Pool *pool = symbols->pool;
    Id *bound = ARENA_ARRAY(&pool->arena, Id, (size_t)inference->count * (items.count + 1));
    for (uint32_t i = 0; i < items.count; i++) {
        Inference single = *inference;
        single.arguments = bound + (size_t)i * inference->count;
        Id item = items.items[i];
        if (!symbols_unify(symbols, &single, pattern,
                           symbols_is_pack(pool, item) ? symbols_each(pool, item) : item))
            return false;
    }
    for (uint32_t at = inference->first; at < inference->count; at++) {
        WordVec elements = {0};
        for (uint32_t i = 0; i < items.count; i++) {
            Id element = bound[(size_t)i * inference->count + at];
            if (element)
                VEC_PUSH(&pool->arena, &elements,
                         symbols_is_pack(pool, items.items[i]) ? symbols_expand(symbols, element)
                                                               : element);
        }
        if (elements.count && !inference->arguments[at])
            inference->arguments[at] = takes_elements_of(pool, pattern, at)
                                           ? symbols_pack(pool, IDS_OF(elements))
                                           : elements.items[0];
    }
    return true;
}

// The abstract packs of the pattern share equally the items that its other parts leave.
static bool unify_packs(Symbols *symbols, Inference *inference, Id pattern, Id actual)
{
    Pool *pool = symbols->pool;
    Ids items = ir_kind(pool, actual) == TYPE_PACK ? ir_items(pool, actual) : (Ids){&actual, 1};
    if (ir_kind(pool, pattern) == TYPE_EXPAND)
        return unify_expansion(symbols, inference, ir_operand(pool, pattern, 0), items);
    Ids parts = ir_items(pool, pattern);
    uint32_t pack_count = 0;
    IR_FOR_EACH (part, parts)
        pack_count += symbols_is_pack(pool, part);
    if (!pack_count || items.count + pack_count < parts.count ||
        (items.count + pack_count - parts.count) % pack_count)
        return false;
    uint32_t length = (items.count + pack_count - parts.count) / pack_count;
    IR_FOR_EACH (part, parts) {
        bool is_pack = symbols_is_pack(pool, part);
        uint32_t taken = is_pack ? length : 1;
        if (taken > items.count ||
            !symbols_unify(symbols, inference, part,
                           is_pack ? symbols_pack(pool, (Ids){items.items, taken})
                                   : items.items[0]))
            return false;
        items = ids_from(items, taken);
    }
    return true;
}

bool symbols_unify(Symbols *symbols, Inference *inference, Id pattern, Id actual)
{
    const Node *wanted = ir_node(symbols->pool, pattern);
    const Node *found = ir_node(symbols->pool, actual);
    if (!(wanted->flags & NODE_HAS_PARAMETER))
        return pattern == actual || (wanted->flags | found->flags) & NODE_HAS_LATE_VALUE;
    if (wanted->kind == TYPE_PARAMETER || wanted->kind == NODE_VALUE_PARAMETER)
        return bind(symbols, inference, wanted, actual);
    if (wanted->kind == NODE_EXPRESSION && wanted->aux == IR_CONVERT)
        return symbols_unify(symbols, inference, wanted->operands[1], actual);
    if (wanted->kind == TYPE_EXPAND ||
        (wanted->kind == TYPE_PACK && !symbols_is_counted_pack(symbols->pool, pattern)))
        return symbols_is_pack(symbols->pool, actual) &&
               unify_packs(symbols, inference, pattern, actual);
    if (wanted->kind == TYPE_EACH)
        return symbols_unify(symbols, inference, wanted->operands[0], actual);
    if (wanted->kind == TYPE_PACK_QUERY || wanted->kind == TYPE_ASSOCIATED ||
        wanted->kind == NODE_EXPRESSION || wanted->kind == NODE_SYMBOL)
        return true;
    if (wanted->kind != found->kind || wanted->count != found->count)
        return false;
    for (uint32_t i = 0; i < ir_id_operand_count(wanted); i++) {
        if (!symbols_unify(symbols, inference, wanted->operands[i], found->operands[i]))
            return false;
    }
    return true;
}

bool symbols_mentions(const Pool *pool, Id id, Id parameter)
{
    const Node *node = ir_node(pool, id);
    if (id == parameter || !(node->flags & NODE_HAS_PARAMETER))
        return id == parameter;
    for (uint32_t i = 0; i < ir_id_operand_count(node); i++) {
        if (symbols_mentions(pool, node->operands[i], parameter))
            return true;
    }
    return false;
}
