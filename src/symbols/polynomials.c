// Puts sums and products of generic integers in one form, so that `N + 1 + M` is `M + N + 1`.
#include "symbols/symbols.h"

#include "base/hash.h"

#include <string.h>

// A larger expression is left as it is written.
enum { MAX_TERMS = 16, MAX_FACTORS = 6, MAX_DEPTH = 2 * (MAX_TERMS + MAX_FACTORS) };

typedef struct Term {
    uint64_t coefficient, order;
    Id factors[MAX_FACTORS]; // sorted, then zeros
} Term;

typedef struct Polynomial {
    Term terms[MAX_TERMS];
    uint32_t count;
} Polynomial;

// Depends on no ID, since types from different modules must agree.
static uint64_t order_to_depth(const Pool *pool, Id id, uint32_t depth)
{
    const Node *node = ir_node(pool, id);
    if (node->kind == NODE_DECL)
        return order_to_depth(pool, ir_decl(pool, id)->name, depth);
    if (node->kind == NODE_STRING)
        return ir_string_hash(pool, id);
    uint64_t order = map_pair(node->kind, node->aux);
    for (uint32_t i = 0; depth && i < node->count && node->kind != NODE_VALUE_PARAMETER &&
                         node->kind != TYPE_PARAMETER;
         i++)
        order = hash_combine(order, i < ir_id_operand_count(node)
                                        ? order_to_depth(pool, node->operands[i], depth - 1)
                                        : node->operands[i]);
    return order;
}

// Constants can be chained, so a walk of the whole tree would be slow.
static uint64_t order_of(const Pool *pool, Id id)
{
    enum { DEPTH = 8 };
    return order_to_depth(pool, id, DEPTH);
}

static bool add_term(Polynomial *sum, Term term)
{
    uint32_t at = 0;
    while (at < sum->count &&
           memcmp(sum->terms[at].factors, term.factors, sizeof term.factors) != 0)
        at++;
    if (at < sum->count) {
        sum->terms[at].coefficient += term.coefficient;
        return true;
    }
    if (sum->count == MAX_TERMS)
        return false;
    for (sum->count++; at && sum->terms[at - 1].order < term.order; at--)
        sum->terms[at] = sum->terms[at - 1];
    sum->terms[at] = term;
    return true;
}

static bool add_factor(const Pool *pool, Term *term, Id factor)
{
    if (term->factors[MAX_FACTORS - 1])
        return false;
    uint64_t order = order_of(pool, factor);
    uint32_t at = MAX_FACTORS - 1;
    for (; at && (!term->factors[at - 1] || order_of(pool, term->factors[at - 1]) > order); at--)
        term->factors[at] = term->factors[at - 1];
    term->factors[at] = factor;
    term->order += hash_combine(order, 0) >> 8;
    return true;
}

// Adds `scale * value`.
static bool accumulate(const Pool *pool, Polynomial *sum, Term scale, Id value, uint32_t depth)
{
    if (depth++ == MAX_DEPTH)
        return false;
    const Node *node = ir_node(pool, value);
    IrOp op = node->kind == NODE_EXPRESSION ? node->aux : IR_NOP;
    Term negated = scale;
    negated.coefficient = 0 - scale.coefficient;
    if (node->kind == NODE_INTEGER) {
        scale.coefficient *= (uint64_t)ir_integer_value(pool, value);
        return add_term(sum, scale);
    }
    if (op == IR_NEGATE)
        return accumulate(pool, sum, negated, node->operands[1], depth);
    if (op == IR_ADD || op == IR_SUBTRACT)
        return accumulate(pool, sum, scale, node->operands[1], depth) &&
               accumulate(pool, sum, op == IR_ADD ? scale : negated, node->operands[2], depth);
    if (op != IR_MULTIPLY)
        return add_factor(pool, &scale, value) && add_term(sum, scale);
    Polynomial left = {0};
    bool fits = accumulate(pool, &left, scale, node->operands[1], depth);
    for (uint32_t i = 0; fits && i < left.count; i++)
        fits = accumulate(pool, sum, left.terms[i], node->operands[2], depth);
    return fits;
}

static Id combine(Pool *pool, IrOp op, Id type, Id left, Id right)
{
    return left ? ir_intern(pool, NODE_EXPRESSION, op, IDS(type, left, right)) : right;
}

Id symbols_fold_or_defer(Pool *pool, IrOp op, Id type, Ids operands)
{
    // There and back, as when an `int` size is the argument for a `uint` one.
    const Node *inner = ir_node(pool, op == IR_CONVERT ? operands.items[0] : 0);
    if (inner->kind == NODE_EXPRESSION && inner->aux == IR_CONVERT &&
        ir_operand(pool, inner->operands[1], 0) == type &&
        ir_kind_is_integer(ir_kind(pool, type)) &&
        ir_kind_is_integer(ir_kind(pool, inner->operands[0])) &&
        ir_scalar_bits(ir_kind(pool, inner->operands[0])) >= ir_scalar_bits(ir_kind(pool, type)))
        return inner->operands[1];
    Id written = ir_fold_or_defer(pool, op, type, operands);
    Polynomial sum = {0};
    if (ir_kind(pool, written) != NODE_EXPRESSION || !ir_kind_is_integer(ir_kind(pool, type)) ||
        (op != IR_ADD && op != IR_SUBTRACT && op != IR_MULTIPLY && op != IR_NEGATE) ||
        !accumulate(pool, &sum, (Term){.coefficient = 1}, written, 0))
        return written;
    Id result = 0;
    for (const Term *term = sum.terms; term < sum.terms + sum.count; term++) {
        Id coefficient = ir_integer(pool, type, (int64_t)term->coefficient);
        Id product = 0;
        for (int i = 0; i < MAX_FACTORS && term->factors[i]; i++)
            product = combine(pool, IR_MULTIPLY, type, product, term->factors[i]);
        if (!product || ir_integer_value(pool, coefficient) != 1)
            product = combine(pool, IR_MULTIPLY, type, product, coefficient);
        if (ir_integer_value(pool, coefficient))
            result = combine(pool, IR_ADD, type, result, product);
    }
    return result ? result : ir_integer(pool, type, 0);
}
