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
    Id exported = 0;
    Id fallback = is_defined(symbols, id) ? id : 0;
    IR_FOR_EACH (other, symbols_find(symbols, decl->parent, decl->name)) {
        const Decl *rival = ir_decl(pool, other);
        if (!is_same_symbol(decl, rival) || !is_defined(symbols, other))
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

static bool have_same_signature(Symbols *symbols, Id first, Id second)
{
    Pool *pool = symbols->pool;
    const Decl *one = symbols_decl_of(symbols, first, PART_SIGNATURE);
    const Decl *other = symbols_decl_of(symbols, second, PART_SIGNATURE);
    Ids parameters = ir_items(pool, one->parameters);
    if (one->kind != other->kind || one->name != other->name ||
        (one->modifiers ^ other->modifiers) & (MODIFIER_STATIC | MODIFIER_MUTATING) ||
        ir_items(pool, one->generics).count != ir_items(pool, other->generics).count ||
        parameters.count != ir_items(pool, other->parameters).count)
        return false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *mine = ir_field(pool, parameters.items[i]);
        const IrField *theirs = ir_field(pool, ir_operand(pool, other->parameters, i));
        if ((mine->modifiers ^ theirs->modifiers) & MODIFIERS_BY_ADDRESS ||
            symbols_substitute(symbols, mine->type, first) !=
                symbols_substitute(symbols, theirs->type, second))
            return false;
    }
    return symbols_type(symbols, first) == symbols_type(symbols, second) &&
           symbols_thrown_type(symbols, first) == symbols_thrown_type(symbols, second);
}

// The like of a member of an `extern` struct, in the type that takes the struct's place.
static Id choose_member(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    Id declared = symbols_parent_reference(symbols, reference);
    Id container = symbols_choose(symbols, declared);
    if (container == declared ||
        (decl->modifiers & MODIFIER_SYNTHESIZED && decl->kind != DECL_CONSTRUCTOR))
        return reference;
    Id owner = ir_operand(pool, container, 0);
    Ids members = decl->kind == DECL_ACCESSOR
                      ? ir_items(pool, symbols_decl(symbols, owner, PART_MEMBERS)->members)
                      : symbols_members(symbols, owner, decl->name);
    IR_FOR_EACH (member, members) {
        Id arguments = ir_list(pool, ir_arguments(pool, container));
        IR_FOR_EACH (own,
                     ids_from(ir_arguments(pool, reference), ir_arguments(pool, declared).count))
            arguments = ir_list_append(pool, arguments, own);
        Id candidate = ir_reference(pool, member, ir_items(pool, arguments));
        if (have_same_signature(symbols, reference, candidate))
            return candidate;
    }
    ir_fatal(pool, decl->location, E_MISSING_REQUIREMENT,
             "'%s' is chosen for '%s', but lacks this '%s'", ir_describe(pool, container),
             ir_describe(pool, declared), ir_chars(pool, decl->name));
}

// Code names a field by its position.
static void check_fields(Symbols *symbols, Id declared, Id chosen)
{
    Pool *pool = symbols->pool;
    const Decl *decl = symbols_decl_of(symbols, declared, PART_MEMBERS);
    Ids wanted = ir_items(pool, decl->members);
    Ids found = ir_items(pool, ir_kind(pool, chosen) == TYPE_STRUCT
                                   ? symbols_decl_of(symbols, chosen, PART_MEMBERS)->members
                                   : 0);
    for (uint32_t i = 0; i < wanted.count; i++) {
        if (found.count != wanted.count ||
            !have_same_signature(symbols,
                                 symbols_member_reference(symbols, declared, wanted.items[i]),
                                 symbols_member_reference(symbols, chosen, found.items[i])))
            ir_fatal(pool, decl->location, E_TYPE_MISMATCH,
                     "'%s' is chosen for '%s', but has other fields", ir_describe(pool, chosen),
                     ir_chars(pool, decl->name));
    }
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
    check_fields(symbols, type, chosen);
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
    if (is_external(pool, decl->parent))
        return choose_member(symbols, reference);
    chosen =
        ir_reference(pool, decl->modifiers & MODIFIER_EXTERN ? find_definition(symbols, id) : id,
                     ir_arguments(pool, reference));
    if (decl->kind == DECL_STRUCT)
        chosen = choose_type(symbols, reference, chosen);
    else if (chosen != reference &&
             symbols_type(symbols, chosen) != symbols_type(symbols, reference))
        ir_fatal(pool, decl->location, E_TYPE_MISMATCH,
                 "'%s' is declared as '%s', but defined as '%s'", ir_chars(pool, decl->name),
                 ir_describe(pool, symbols_type(symbols, reference)),
                 ir_describe(pool, symbols_type(symbols, chosen)));
    else if (chosen != reference && decl->kind == DECL_FUNCTION &&
             symbols_thrown_type(symbols, chosen) != symbols_thrown_type(symbols, reference))
        ir_fatal(pool, decl->location, E_TYPE_MISMATCH, "'%s' is defined with another 'throws'",
                 ir_chars(pool, decl->name));
    map_put(&pool->arena, &symbols->chosen, reference, chosen);
    return chosen;
}

void symbols_report_unchosen(Symbols *symbols, Id reference)
{
    const Decl *decl = ir_decl_of(symbols->pool, reference);
    const char *name = ir_describe(symbols->pool, reference);
    ir_fatal(symbols->pool, decl->location, E_UNRESOLVED_SYMBOL,
             "'%s' has no definition; 'export' one from a module, or use '%s %s=...'", name,
             decl->kind == DECL_STRUCT ? "-type" : "-const", name);
}

bool symbols_awaits_choice(Symbols *symbols, Id type)
{
    const Decl *decl =
        ir_kind(symbols->pool, type) == TYPE_STRUCT ? ir_decl_of(symbols->pool, type) : NULL;
    if (!decl || !ir_is_link_time_type(decl) || decl->modifiers & MODIFIER_HAS_BODY)
        return false;
    if (symbols->is_final_codegen_link)
        symbols_report_unchosen(symbols, type);
    return true;
}
