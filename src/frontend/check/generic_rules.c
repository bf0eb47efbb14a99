// What a generic declaration must satisfy, beyond having parts that check.
#include "frontend/check/checker.h"

static void check_parameter_rules(Checker *checker, const Decl *owner, Id id, bool follows_pack)
{
    Pool *pool = checker->pool;
    const Decl *decl = symbols_decl(checker->symbols, id, PART_SIGNATURE);
    const char *name = ir_chars(pool, decl->name);
    NodeKind kind = ir_kind(pool, decl->type);
    if (follows_pack && !(decl->modifiers & MODIFIER_PACK))
        ir_error(pool, decl->location, E_BAD_DECLARATION, "'%s' cannot follow a pack", name);
    if (decl->kind == DECL_VALUE_PARAMETER && !unit_syntax(&checker->unit, id)->declarator.type)
        ir_error(pool, decl->location, E_BAD_DECLARATION, "'%s' needs a type", name);
    else if (decl->kind == DECL_VALUE_PARAMETER && !ir_kind_is_integer(kind) && kind != TYPE_BOOL &&
             kind != TYPE_ENUM && kind != TYPE_ERROR)
        ir_error(pool, decl->location, E_BAD_DECLARATION,
                 "'%s' must be an integer, a bool or an enum", name);
    if (owner->kind == DECL_EXTENSION && !ir_has(pool, owner->type, NODE_HAS_ERROR) &&
        !symbols_mentions(pool, owner->type, id)) {
        bool is_implied = decl->value;
        IR_FOR_EACH (constraint, ir_items(pool, owner->constraints))
            is_implied |= symbols_mentions(pool, ir_operand(pool, constraint, 1), id);
        if (!is_implied)
            ir_error(pool, owner->location, E_BAD_DECLARATION,
                     "'%s' is not used by the type that is extended", name);
    }
}

static void check_constraint_rules(Pool *pool, const Node *constraint,
                                   const ConstraintSyntax *syntax)
{
    Id subject = constraint->operands[0];
    Id other = constraint->operands[1];
    NodeKind kind = ir_kind(pool, other);
    bool is_interface = ir_kind_is_interface(kind);
    if (constraint->flags & NODE_HAS_ERROR)
        return;
    if (constraint->aux == CONSTRAINT_EQUALS && is_interface)
        ir_error(pool, syntax->other->location, E_BAD_DECLARATION,
                 "no type equals the interface '%s'; use ':'", ir_describe(pool, other));
    if (constraint->aux != CONSTRAINT_CONFORMS)
        return;
    if (!is_interface && kind != TYPE_STRUCT && kind != TYPE_PARAMETER && kind != TYPE_ASSOCIATED)
        ir_error(pool, syntax->other->location, E_BAD_DECLARATION,
                 "'%s' is not an interface; a value parameter starts with 'let'",
                 ir_describe(pool, other));
    else if (!ir_has(pool, subject, NODE_HAS_PARAMETER))
        ir_error(pool, syntax->subject->location, E_BAD_DECLARATION,
                 "'%s' is not generic, so it cannot be constrained", ir_describe(pool, subject));
}

void check_generic_rules(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    if (!decl->generic_count || decl->modifiers & MODIFIER_SYNTHESIZED)
        return;
    const DeclSyntax *syntax = unit_syntax(&checker->unit, id);
    Ids constraints =
        ir_items(pool, symbols_decl(checker->symbols, id, PART_CONSTRAINTS)->constraints);
    for (uint32_t i = 0; i < constraints.count && i < syntax->constraints.count; i++)
        check_constraint_rules(pool, ir_node(pool, constraints.items[i]),
                               &syntax->constraints.items[i]);
    bool follows_pack = false;
    IR_FOR_EACH (parameter, ir_items(pool, decl->generics)) {
        if (!(ir_decl(pool, parameter)->modifiers & MODIFIER_SYNTHESIZED))
            check_parameter_rules(checker, decl, parameter, follows_pack);
        follows_pack |= ir_decl(pool, parameter)->modifiers & MODIFIER_PACK;
    }
}
