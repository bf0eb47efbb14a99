// Checks attributes. An argument becomes a constant, a type, a reference or a plain name.
#include "frontend/check/checker.h"

static bool needs_integers(Word name)
{
    return name == WORD_numthreads || name == WORD_OverloadRank || name == WORD___bit_width ||
           name == WORD_vk_binding || (name >= WORD_vk_location && name <= WORD_vk_constant_id) ||
           name == WORD_vk_input_attachment_index;
}

// The specialization constant that an expression reads, or 0.
static Id variable_of(const Expr *value)
{
    const Expr *address = value->kind == EXPR_AT ? value->operands.items[0] : NULL;
    return address && address->kind == EXPR_OP && address->op == IR_GLOBAL
               ? address->operands.items[0]->id
               : 0;
}

static Id check_attribute_argument(Scope *scope, Word name, const Syntax *syntax)
{
    if (name == WORD_throws)
        return check_type(scope, syntax);
    Scope trial = *scope;
    trial.is_quiet = true;
    Expr *value = check_expr(&trial, syntax);
    if (name == WORD_numthreads && variable_of(value))
        return variable_of(value);
    if (needs_integers(name))
        return check_constant(scope, syntax, scope_basic_type(scope, TYPE_INT32));
    if (value->kind == EXPR_CONSTANT || value->kind == EXPR_TYPE)
        return value->id;
    return syntax->kind == SYNTAX_NAME ? syntax->id : 0;
}

Id check_attributes(Scope *scope, const AttributeVec *attributes)
{
    Pool *pool = scope->pool;
    WordVec checked = {0};
    VEC_FOR_EACH (attribute, attributes) {
        Word name = ir_word(pool, attribute->name);
        if (name == WORD___intrinsic || name == WORD___magic)
            continue;
        if (needs_integers(name) && !attribute->arguments.count)
            check_error(scope, attribute->location, E_BAD_DECLARATION,
                        "this attribute needs an argument");
        WordVec arguments = {0};
        VEC_FOR_EACH (argument, &attribute->arguments)
            VEC_PUSH(scope->arena, &arguments, check_attribute_argument(scope, name, *argument));
        VEC_PUSH(scope->arena, &checked,
                 ir_intern_after(pool, NODE_ATTRIBUTE, 0, attribute->name, IDS_OF(arguments)));
    }
    return ir_list(pool, IDS_OF(checked));
}
