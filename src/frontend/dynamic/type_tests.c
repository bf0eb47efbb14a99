// Checks `is` and `as`.
#include "frontend/dynamic/dynamic.h"

// Whether more is known about the type when linking, or when running.
static bool is_unsettled(const Pool *pool, Id type)
{
    return ir_kind_is_interface(ir_kind(pool, type)) ||
           ir_has(pool, type, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE | NODE_HAS_OPENED);
}

// The builtin library may ask about any type.
static bool may_conform(Scope *scope, Id type, Id interface)
{
    if (!scope->pool->builtins)
        return true;
    IR_FOR_EACH (listed, ir_items(scope->pool, scope->environment)) {
        const Node *constraint = ir_node(scope->pool, listed);
        if (constraint->aux == CONSTRAINT_OPTIONAL && constraint->operands[0] == type &&
            symbols_is_subtype(scope->symbols, constraint->operands[1], interface,
                               scope->environment))
            return true;
    }
    return symbols_is_subtype(scope->symbols, type, interface, scope->environment);
}

static Expr *emitted_op(Scope *scope, IrOp op, Id type, Location location, Exprs operands)
{
    Expr *expr = expr_new(scope, EXPR_OP, type, location, operands);
    expr->op = op;
    return expr;
}

Expr *check_type_test(Scope *scope, Expr *left, const Syntax *syntax)
{
    Pool *pool = scope->pool;
    Location location = syntax->location;
    bool is_cast = syntax->word == WORD_as;
    left = is_cast ? expr_as_value(scope, left) : left;
    Id tested = left->type ? left->type : expr_as_type(scope, left);
    Id wanted = check_type(scope, syntax->right);
    bool wants_interface = ir_kind_is_interface(ir_kind(pool, wanted));
    if (wants_interface && is_cast)
        return check_error(scope, location, E_TYPE_MISMATCH,
                           "'as' needs a type on its right, not an interface");
    if (wants_interface && !may_conform(scope, tested, wanted))
        return check_error(
            scope, location, E_TYPE_MISMATCH,
            "'is' can test for the interface '%s' only with a constraint, such as 'where optional'",
            ir_describe(pool, wanted));
    if (left->type && !is_unsettled(pool, tested) && !is_unsettled(pool, wanted) &&
        !symbols_is_subtype(scope->symbols, tested, wanted, 0))
        return check_error(scope, location, E_TYPE_MISMATCH, "a '%s' is never a '%s'",
                           ir_describe(pool, tested), ir_describe(pool, wanted));
    Id answer = scope_basic_type(scope, TYPE_BOOL);
    Expr *type = expr_constant(scope, wanted, location);
    Expr *value = left->type ? expr_once(scope, left) : NULL;
    Expr *test = value && !wants_interface
                     ? emitted_op(scope, IR_HOLDS, answer, location, EXPRS(value, type))
                     : emitted_op(scope, IR_TYPE_IS, answer, location,
                                  EXPRS(expr_constant(scope, tested, location), type));
    if (value && wants_interface)
        test = expr_new(scope, EXPR_SEQUENCE, answer, location, EXPRS(value, test));
    if (!is_cast || test->kind == EXPR_ERROR)
        return test;
    return expr_optional_if(scope, test,
                            emitted_op(scope, IR_UNWRAP, wanted, location, EXPRS(value)));
}

void check_set_environment(Scope *scope, Id environment)
{
    scope->environment = scope->symbols->environment = environment;
}

Id check_assume(Scope *scope, const Expr *condition)
{
    Pool *pool = scope->pool;
    Id outer = scope->environment;
    Expr **operands = condition->operands.items;
    bool is_op = condition->kind == EXPR_OP;
    if (condition->kind == EXPR_SEQUENCE) {
        check_assume(scope, VEC_LAST(&condition->operands));
    } else if ((is_op && condition->op == IR_AND) ||
               (condition->kind == EXPR_CONDITIONAL && operands[2]->kind == EXPR_CONSTANT &&
                operands[2]->id == ir_bool(pool, false))) {
        check_assume(scope, operands[0]);
        check_assume(scope, operands[1]);
    } else if (is_op && condition->op == IR_TYPE_IS) {
        Ids sides = IDS(operands[0]->id, operands[1]->id);
        bool conforms = ir_kind_is_interface(ir_kind(pool, operands[1]->id));
        Id constraint = ir_intern(pool, NODE_CONSTRAINT,
                                  conforms ? CONSTRAINT_CONFORMS : CONSTRAINT_EQUALS, sides);
        if (conforms || ids_contain(ir_items(pool, outer),
                                    ir_intern(pool, NODE_CONSTRAINT, CONSTRAINT_OPTIONAL, sides)))
            check_set_environment(scope, ir_list_append(pool, outer, constraint));
    }
    return outer;
}
