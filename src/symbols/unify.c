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
    if (wanted->kind == TYPE_ASSOCIATED || wanted->kind == NODE_EXPRESSION ||
        wanted->kind == NODE_SYMBOL)
        return true;
    if (wanted->kind != found->kind || wanted->count != found->count)
        return false;
    for (uint32_t i = 0; i < ir_id_operand_count(wanted); i++) {
        if (!symbols_unify(symbols, inference, wanted->operands[i], found->operands[i]))
            return false;
    }
    return true;
}
