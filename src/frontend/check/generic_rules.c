// What a generic declaration must satisfy, beyond having parts that check.
#include "frontend/check/checker.h"

static void check_parameter_rules(Checker *checker, const Decl *owner, Id id, bool follows_pack)
{
    Pool *pool = checker->pool;
    const Decl *decl = symbols_decl(checker->symbols, id, PART_SIGNATURE);
    const char *name = ir_chars(pool, decl->name);
    NodeKind kind = ir_kind(pool, decl->type);
    IR_FOR_EACH (other, ir_items(pool, owner->generics)) {
        if (other == id)
            break;
        if (ir_decl(pool, other)->name == decl->name)
            ir_error(pool, decl->location, E_REDECLARATION, "'%s' is already declared", name);
    }
    if (decl->modifiers & MODIFIER_PACK && unit_syntax(&checker->unit, id)->declarator.initializer)
        ir_error(pool, decl->location, E_BAD_DECLARATION, "the pack '%s' cannot have a default",
                 name);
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

// The parameter of the same list, from that position on, that a node mentions; or 0.
static Id mentioned_from(const Pool *pool, Id node, Ids parameters, uint32_t position)
{
    IR_FOR_EACH (parameter, ir_has(pool, node, NODE_HAS_PARAMETER) ? ids_from(parameters, position)
                                                                   : (Ids){0}) {
        if (symbols_mentions(pool, node, parameter))
            return parameter;
    }
    return 0;
}

static void check_order(Checker *checker, Id id, Ids constraints)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    Ids parameters = ir_items(pool, decl->generics);
    const DeclSyntax *syntax = unit_syntax(&checker->unit, id);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Syntax *written =
            unit_syntax(&checker->unit, parameters.items[i])->declarator.initializer;
        Id later =
            written
                ? mentioned_from(
                      pool, symbols_decl(checker->symbols, parameters.items[i], PART_VALUE)->value,
                      parameters, i)
                : 0;
        if (later)
            ir_error(pool, written->location, E_BAD_CONSTRAINT,
                     "a default cannot use '%s', which is not declared before it",
                     ir_describe(pool, later));
    }
    for (uint32_t i = 0; i < constraints.count && i < syntax->constraints.count; i++) {
        const ConstraintSyntax *written = &syntax->constraints.items[i];
        if (written->subject->kind != SYNTAX_NODE ||
            ir_kind(pool, written->subject->id) != TYPE_PARAMETER)
            continue;
        uint32_t position =
            ir_node(pool, written->subject->id)->aux + parameters.count - decl->generic_count;
        Id later = mentioned_from(pool, ir_operand(pool, constraints.items[i], 1), parameters,
                                  position + 1);
        if (later)
            ir_error(
                pool, written->other->location, E_BAD_CONSTRAINT,
                "'%s' is declared after this constraint; move the constraint to a 'where' clause",
                ir_describe(pool, later));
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
    else if (constraint->aux == CONSTRAINT_EQUALS &&
             !(constraint->flags & (NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE)))
        ir_error(pool, syntax->subject->location, E_BAD_CONSTRAINT,
                 "one side of this constraint must be generic");
    if (constraint->aux != CONSTRAINT_CONFORMS)
        return;
    if (!is_interface)
        ir_error(pool, syntax->other->location, E_BAD_DECLARATION,
                 "'%s' is not an interface; a value parameter starts with 'let'",
                 ir_describe(pool, other));
    else if (!ir_has(pool, subject, NODE_HAS_PARAMETER))
        ir_error(pool, syntax->subject->location, E_BAD_DECLARATION,
                 "'%s' is not generic, so it cannot be constrained", ir_describe(pool, subject));
}

// The types in a header are named before any constraint can be decided.
static void check_header_type(Scope *scope, Id type, Location location)
{
    Pool *pool = scope->pool;
    NodeKind kind = ir_kind(pool, type);
    if ((kind != TYPE_STRUCT && kind != TYPE_INTERFACE) || !ir_arguments(pool, type).count ||
        ir_has(pool, type, NODE_HAS_ERROR | NODE_HAS_PACK))
        return;
    Id broken = symbols_broken_constraint(scope->symbols, type, scope->environment);
    if (broken)
        check_report_constraint(scope, location, broken);
}

static void check_header(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = symbols_decl(checker->symbols, id, PART_BASES);
    if (!decl->bases && !decl->constraints && decl->kind != DECL_EXTENSION)
        return;
    Scope scope;
    scope_open(&scope, checker, id);
    IR_FOR_EACH (base, ir_items(pool, decl->bases))
        check_header_type(&scope, base, decl->location);
    IR_FOR_EACH (constraint, ir_items(pool, decl->constraints))
        check_header_type(&scope, ir_operand(pool, constraint, 1), decl->location);
    if (decl->kind == DECL_EXTENSION)
        check_header_type(&scope, decl->type, decl->location);
    if (decl->kind == DECL_EXTENSION && ir_kind(pool, decl->type) == TYPE_PARAMETER &&
        !decl->constraints)
        check_error(&scope, decl->location, E_BAD_DECLARATION,
                    "'%s' needs a constraint to be extended", ir_describe(pool, decl->type));
    scope_close(&scope);
}

void check_generic_rules(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    if (pool->builtins && !(decl->modifiers & MODIFIER_SYNTHESIZED))
        check_header(checker, id);
    if ((!decl->generic_count && !decl->constraints) || decl->modifiers & MODIFIER_SYNTHESIZED)
        return;
    const DeclSyntax *syntax = unit_syntax(&checker->unit, id);
    Ids constraints =
        ir_items(pool, symbols_decl(checker->symbols, id, PART_CONSTRAINTS)->constraints);
    for (uint32_t i = 0; i < constraints.count && i < syntax->constraints.count; i++)
        check_constraint_rules(pool, ir_node(pool, constraints.items[i]),
                               &syntax->constraints.items[i]);
    if (pool->builtins && decl->generics)
        check_order(checker, id, constraints);
    bool follows_pack = false;
    IR_FOR_EACH (parameter, ir_items(pool, decl->generics)) {
        if (!(ir_decl(pool, parameter)->modifiers & MODIFIER_SYNTHESIZED))
            check_parameter_rules(checker, decl, parameter, follows_pack);
        follows_pack |= ir_decl(pool, parameter)->modifiers & MODIFIER_PACK;
    }
}
