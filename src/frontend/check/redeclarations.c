// Matches prototypes with definitions, and reports what is declared twice.
#include "frontend/check/declarations.h"

static bool is_postfix(Checker *checker, Id id)
{
    return symbols_attribute(checker->symbols, id, WORD___postfix);
}

// Whether each generic parameter is of the same sort in both: a type, a pack, or a value of one
// kind.
static bool have_same_generics(Symbols *symbols, const Decl *first, const Decl *second)
{
    const Pool *pool = symbols->pool;
    Ids mine = ir_items(pool, first->generics);
    Ids theirs = ir_items(pool, second->generics);
    for (uint32_t i = 0; i < mine.count && i < theirs.count; i++) {
        const Decl *one = ir_decl(pool, mine.items[i]);
        const Decl *other = ir_decl(pool, theirs.items[i]);
        if (one->kind != other->kind || (one->modifiers ^ other->modifiers) & MODIFIER_PACK)
            return false;
        if (one->kind == DECL_VALUE_PARAMETER &&
            ir_kind(pool, symbols_decl(symbols, mine.items[i], PART_SIGNATURE)->type) !=
                ir_kind(pool, symbols_decl(symbols, theirs.items[i], PART_SIGNATURE)->type))
            return false;
    }
    return first->generic_count == second->generic_count;
}

bool check_have_same_parameters(Checker *checker, Id first, Id second)
{
    Pool *pool = checker->pool;
    const Decl *one = symbols_decl(checker->symbols, first, PART_SIGNATURE);
    const Decl *other = symbols_decl(checker->symbols, second, PART_SIGNATURE);
    Ids parameters = ir_items(pool, one->parameters);
    if (one->kind != other->kind || !have_same_generics(checker->symbols, one, other) ||
        parameters.count != ir_items(pool, other->parameters).count)
        return false;
    Word word = ir_word(pool, one->name);
    if ((word == WORD_PLUS_PLUS || word == WORD_MINUS_MINUS) &&
        is_postfix(checker, first) != is_postfix(checker, second))
        return false;
    Id own = symbols_own_reference(checker->symbols, first);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *mine = ir_field(pool, parameters.items[i]);
        const IrField *theirs = ir_field(pool, ir_operand(pool, other->parameters, i));
        if (mine->type != symbols_substitute(checker->symbols, theirs->type, own) ||
            (mine->modifiers ^ theirs->modifiers) & MODIFIERS_BY_ADDRESS)
            return false;
    }
    return symbols_decl(checker->symbols, first, PART_CONSTRAINTS)->constraints ==
           symbols_substitute(checker->symbols,
                              symbols_decl(checker->symbols, second, PART_CONSTRAINTS)->constraints,
                              own);
}

// Sums up the top of a node, leaving out all that depends on whose generic parameters it has.
static uint64_t add_shape(const Pool *pool, uint64_t key, Id id, uint32_t depth)
{
    const Node *node = ir_node(pool, id);
    if (!(node->flags & NODE_HAS_PARAMETER))
        return (key + id) * 0x9E3779B97F4A7C15u;
    bool is_plain =
        node->kind == TYPE_STRUCT || node->kind == TYPE_INTERFACE || node->kind == NODE_CONSTRAINT;
    for (uint32_t i = 0; is_plain && depth && i < node->count; i++)
        key = add_shape(pool, key, node->operands[i], depth - 1);
    return key;
}

// Equal for two functions that have the same parameters.
static uint64_t signature_key(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    symbols_decl(checker->symbols, id, PART_CONSTRAINTS);
    const Decl *decl = symbols_decl(checker->symbols, id, PART_SIGNATURE);
    uint64_t key = map_pair(decl->parent, decl->name);
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        key = add_shape(pool, key, ir_field(pool, parameter)->type, 2);
    IR_FOR_EACH (constraint, ir_items(pool, decl->constraints))
        key = add_shape(pool, key, constraint, 2);
    return key | 1;
}

Id check_find_definition(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    Map *definitions = &checker->unit.definitions;
    uint64_t name_key = map_pair(decl->parent, decl->name << 1);
    if (!map_get(definitions, name_key)) {
        map_put(&pool->arena, definitions, name_key, 1);
        IR_FOR_EACH (other,
                     symbols_find_in(checker->symbols, MODULE_OWN, decl->parent, decl->name)) {
            if (!(ir_decl(pool, other)->modifiers & MODIFIER_HAS_BODY))
                continue;
            uint64_t key = signature_key(checker, other);
            map_put(&pool->arena, definitions, key,
                    ir_list_append(pool, map_get(definitions, key), other));
        }
    }
    IR_FOR_EACH (other, ir_items(pool, map_get(definitions, signature_key(checker, id)))) {
        const Decl *defined = ir_decl(pool, other);
        if (other == id || (defined->name == decl->name && defined->parent == decl->parent &&
                            check_have_same_parameters(checker, id, other)))
            return other;
    }
    return 0;
}

static bool can_share_name(const Decl *decl)
{
    return decl->kind >= DECL_FUNCTION && decl->kind != DECL_PROPERTY;
}

static bool is_variable_or_type(const Pool *pool, Id id)
{
    return ir_kind(pool, id) == NODE_DECL && ir_decl(pool, id)->kind <= DECL_FIELD;
}

void check_uniqueness(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    if (!decl->name || decl->modifiers & MODIFIER_SYNTHESIZED)
        return;
    Id cell = map_get(&pool->index, map_pair(decl->parent, decl->name));
    if (!cell || !ir_operand(pool, cell, 1))
        return;
    Id first = id;
    if (!can_share_name(decl)) {
        Ids all = symbols_find_in(checker->symbols, MODULE_OWN, decl->parent, decl->name);
        bool is_external =
            (decl->modifiers | ir_decl(pool, all.items[0])->modifiers) & MODIFIER_EXTERN;
        first = ids_contain(all, id) && !is_external ? all.items[0] : id;
    } else if (decl->kind == DECL_FUNCTION && pool->builtins &&
               is_variable_or_type(pool, ir_operand(pool, ir_operand(pool, cell, 1), 0))) {
        first = ir_operand(pool, ir_operand(pool, cell, 1), 0);
    } else if (decl->modifiers & MODIFIER_HAS_BODY && pool->builtins) {
        first = check_find_definition(checker, id);
    }
    if (!first || first == id || unit_keeps_apart(&checker->unit, first, id))
        return;
    ir_error(pool, decl->location, E_REDECLARATION, "'%s' is already declared",
             ir_chars(pool, decl->name));
    ir_note(pool, ir_decl(pool, first)->location, "the first is here");
}

// Attributes may give one of the two a derivative, which must then suit the other.
static void check_no_diff_agrees(Checker *checker, Id prototype, Id definition)
{
    Pool *pool = checker->pool;
    const Decl *one = ir_decl(pool, prototype);
    const Decl *other = ir_decl(pool, definition);
    uint32_t differences = one->modifiers ^ other->modifiers;
    for (uint32_t i = 0; i < ir_items(pool, one->parameters).count; i++)
        differences |= ir_field(pool, ir_operand(pool, one->parameters, i))->modifiers ^
                       ir_field(pool, ir_operand(pool, other->parameters, i))->modifiers;
    if (differences & MODIFIER_NO_DIFF &&
        (unit_syntax(&checker->unit, prototype)->declarator.attributes.count ||
         unit_syntax(&checker->unit, definition)->declarator.attributes.count))
        ir_error(pool, other->location, E_REDECLARATION,
                 "'%s' is also declared with 'no_diff' in other places",
                 ir_chars(pool, other->name));
}

bool check_is_called_alike(Checker *checker, Id function, Id definition)
{
    Pool *pool = checker->pool;
    const Decl *one = ir_decl(pool, function);
    const Decl *other = ir_decl(pool, definition);
    Id own = symbols_own_reference(checker->symbols, function);
    Id defined = ir_reference(pool, definition, ir_arguments(pool, own));
    bool has_other_this =
        ir_kind(pool, one->parent) != NODE_NAMESPACE &&
        (one->modifiers ^ other->modifiers) & (MODIFIER_STATIC | MODIFIER_MUTATING);
    if (!has_other_this && symbols_thrown_type(checker->symbols, own) ==
                               symbols_thrown_type(checker->symbols, defined))
        return true;
    ir_error(pool, other->location, E_REDECLARATION, "'%s' is also declared %s",
             ir_chars(pool, one->name),
             has_other_this ? "with another 'static' or '[mutating]'" : "with another 'throws'");
    return false;
}

void check_prototypes_agree(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    uint64_t key = signature_key(checker, id);
    Id definition = check_find_definition(checker, id);
    if (definition && check_is_called_alike(checker, id, definition))
        check_no_diff_agrees(checker, id, definition);
    Id first = map_get(&checker->prototypes, key);
    if (!first)
        map_put(&pool->arena, &checker->prototypes, key, id);
    else if (!decl->generic_count && ir_decl(pool, first)->type != decl->type &&
             ir_decl(pool, first)->name == decl->name &&
             ir_decl(pool, first)->parent == decl->parent &&
             check_have_same_parameters(checker, id, first))
        ir_error(pool, decl->location, E_REDECLARATION, "'%s' is also declared to return '%s'",
                 ir_chars(pool, decl->name), ir_describe(pool, ir_decl(pool, first)->type));
}
