// Checks attributes. An argument becomes a constant, a type, a reference or a plain name.
#include "frontend/rules/rules.h"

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

// A name, or for `a + b` a list of the two.
static Id check_requirement(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_NAME)
        return syntax->id;
    if (syntax->kind != SYNTAX_BINARY || syntax->word != WORD_PLUS) {
        check_error(scope, syntax->location, E_CAPABILITY, "expected the name of a capability");
        return 0;
    }
    ir_descend(scope->pool, syntax->location);
    Id both = ir_list(scope->pool, IDS(check_requirement(scope, syntax->left),
                                       check_requirement(scope, syntax->right)));
    ir_ascend(scope->pool);
    return both;
}

static Id check_attribute_argument(Scope *scope, Word name, const Syntax *syntax)
{
    if (name == WORD_throws)
        return check_type(scope, syntax);
    if (name == WORD_require)
        return check_requirement(scope, syntax);
    Scope trial = *scope;
    trial.is_quiet = true;
    Expr *value = check_expr(&trial, syntax);
    if (name == WORD_shader && value->kind == EXPR_CONSTANT &&
        ir_kind(scope->pool, value->id) == NODE_TEXT) {
        IrStage stage =
            rules_stage_of(ir_chars(scope->pool, ir_operand(scope->pool, value->id, 1)));
        return stage ? ir_text(scope->pool, ir_c_string(scope->pool, ir_stage_name(stage)))
                     : value->id;
    }
    if (name == WORD_numthreads && variable_of(value))
        return variable_of(value);
    if (needs_integers(name))
        return check_constant(scope, syntax, scope_basic_type(scope, TYPE_INT32));
    if (value->kind == EXPR_CONSTANT || value->kind == EXPR_TYPE)
        return value->id;
    return syntax->kind == SYNTAX_NAME ? syntax->id : 0;
}

// Its arguments are the fields of its struct. It is marked by an `aux` of 1.
static Id check_user_attribute(Scope *scope, const AttributeSyntax *attribute, Id type)
{
    Pool *pool = scope->pool;
    Ids fields = ir_items(pool, symbols_decl_of(scope->symbols, type, PART_MEMBERS)->members);
    WordVec arguments = {0};
    IR_FOR_EACH (id, fields) {
        const Decl *field = symbols_decl(scope->symbols, id, PART_VALUE);
        if (arguments.count < attribute->arguments.count)
            VEC_PUSH(scope->arena, &arguments,
                     check_constant(scope, attribute->arguments.items[arguments.count],
                                    symbols_decl(scope->symbols, id, PART_SIGNATURE)->type));
        else if (ir_is_literal(pool, field->value))
            VEC_PUSH(scope->arena, &arguments, field->value);
    }
    if (arguments.count < fields.count || attribute->arguments.count > fields.count)
        check_error(scope, attribute->location, E_BAD_ATTRIBUTE,
                    "the attribute '%s' takes %u arguments", ir_chars(pool, attribute->name),
                    fields.count);
    return ir_intern_after(pool, NODE_ATTRIBUTE, 1, attribute->name, IDS_OF(arguments));
}

Id check_attributes(Scope *scope, const AttributeVec *attributes)
{
    Pool *pool = scope->pool;
    WordVec checked = {0};
    VEC_FOR_EACH (attribute, attributes) {
        Word name = ir_word(pool, attribute->name);
        Id declared;
        if (name == WORD___intrinsic || name == WORD___magic ||
            rules_ignores_attribute(scope, attribute, &declared))
            continue;
        if (needs_integers(name) && name != WORD_numthreads && !attribute->arguments.count)
            check_error(scope, attribute->location, E_BAD_DECLARATION,
                        "this attribute needs an argument");

        if (declared) {
            VEC_PUSH(scope->arena, &checked, check_user_attribute(scope, attribute, declared));
            continue;
        }
        WordVec arguments = {0};
        VEC_FOR_EACH (argument, &attribute->arguments)
            VEC_PUSH(scope->arena, &arguments, check_attribute_argument(scope, name, *argument));
        VEC_PUSH(scope->arena, &checked,
                 ir_intern_after(pool, NODE_ATTRIBUTE, 0, attribute->name, IDS_OF(arguments)));
    }
    return ir_list(pool, IDS_OF(checked));
}
