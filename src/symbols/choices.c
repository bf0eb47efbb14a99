// Finds what an `extern` declaration stands for in a link: a choice from the options, what some
// module exports under its name, or a default.
#include "ir/print.h"
#include "symbols/symbols.h"

#include <string.h>

static bool is_defined(Symbols *symbols, Id id)
{
    const Decl *decl = ir_decl(symbols->pool, id);
    if (decl->modifiers & MODIFIER_HAS_BODY)
        return true;
    if (decl->kind == DECL_STRUCT)
        return symbols_decl(symbols, id, PART_SIGNATURE)->type;
    return decl->kind == DECL_VARIABLE && (symbols_decl(symbols, id, PART_VALUE)->value ||
                                           symbols_decl(symbols, id, PART_BODY)->body);
}

// A key covers the names of the parents, and a function's parameters.
static bool is_same_symbol(const Decl *one, const Decl *other)
{
    return one->kind == other->kind && one->generic_count == other->generic_count &&
           (one->kind < DECL_FUNCTION || memcmp(one->key, other->key, sizeof one->key) == 0);
}

static bool is_external(const Pool *pool, Id id)
{
    for (; ir_kind(pool, id) == NODE_DECL; id = ir_decl(pool, id)->parent) {
        if (ir_decl(pool, id)->modifiers & MODIFIER_EXTERN)
            return true;
    }
    return false;
}

static Id find_definition(Symbols *symbols, Id id)
{
    Pool *pool = symbols->pool;
    const Decl *decl = ir_decl(pool, id);
    Id parent =
        is_external(pool, decl->parent) ? find_definition(symbols, decl->parent) : decl->parent;
    Id exported = 0;
    Id fallback = is_defined(symbols, id) ? id : 0;
    Ids rivals = decl->kind == DECL_ACCESSOR
                     ? ir_items(pool, symbols_decl(symbols, parent, PART_MEMBERS)->members)
                     : symbols_find(symbols, parent, decl->name);
    IR_FOR_EACH (other, rivals) {
        const Decl *rival = ir_decl(pool, other);
        if (!is_same_symbol(decl, rival))
            continue;
        if (parent != decl->parent)
            return other;
        if (!is_defined(symbols, other))
            continue;
        if (exported && rival->modifiers & MODIFIER_EXPORT)
            ir_fatal(pool, rival->location, E_REDECLARATION, "'%s' is exported more than once",
                     ir_chars(pool, decl->name));
        if (rival->modifiers & MODIFIER_EXPORT)
            exported = other;
        else if (!fallback)
            fallback = other;
    }
    return exported ? exported : (fallback ? fallback : id);
}

static void check_conformances(Symbols *symbols, Id declared, Id chosen)
{
    Pool *pool = symbols->pool;
    const Decl *decl = symbols_decl_of(symbols, declared, PART_BASES);
    IR_FOR_EACH (listed, ir_items(pool, decl->bases)) {
        Id base = symbols_substitute(symbols, listed, declared);
        if (!symbols_is_subtype(symbols, chosen, base, 0))
            ir_fatal(pool, decl->location, E_UNSATISFIED_CONSTRAINT,
                     "'%s' is chosen for '%s', but does not conform to '%s'",
                     ir_describe(pool, chosen), ir_chars(pool, decl->name),
                     ir_describe(pool, base));
    }
}

static Id choose_type(Symbols *symbols, Id type, Id defined)
{
    Pool *pool = symbols->pool;
    Id id = ir_operand(pool, type, 0);
    Id chosen = symbols->choices.find(symbols->choices.context, id);
    if (!chosen && defined == type && !symbols_decl(symbols, id, PART_SIGNATURE)->type)
        return type;
    if (!chosen && symbols_decl_of(symbols, defined, PART_SIGNATURE)->type)
        chosen = symbols_type(symbols, defined);
    chosen = chosen ? chosen : defined;
    // A base may name the type itself, as in `T : IComparable<T>`.
    map_put(&pool->arena, &symbols->chosen, type, chosen);
    check_conformances(symbols, type, chosen);
    return chosen;
}

Id symbols_choose(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    Id id = ir_operand(pool, reference, 0);
    const Decl *decl = ir_decl(pool, id);
    if (!symbols->is_final_codegen_link || (!is_external(pool, id) && !ir_is_link_time_type(decl)))
        return reference;
    Id chosen = map_get(&symbols->chosen, reference);
    if (chosen)
        return chosen;
    chosen = ir_reference(pool, is_external(pool, id) ? find_definition(symbols, id) : id,
                          ir_arguments(pool, reference));
    if (decl->kind == DECL_STRUCT)
        chosen = choose_type(symbols, reference, chosen);
    else if (chosen != reference && decl->kind != DECL_FIELD &&
             symbols_type(symbols, chosen) != symbols_type(symbols, reference))
        ir_fatal(pool, decl->location, E_TYPE_MISMATCH,
                 "'%s' is declared as '%s', but defined as '%s'", ir_chars(pool, decl->name),
                 ir_describe(pool, symbols_type(symbols, reference)),
                 ir_describe(pool, symbols_type(symbols, chosen)));
    map_put(&pool->arena, &symbols->chosen, reference, chosen);
    return chosen;
}
