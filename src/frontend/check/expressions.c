// Checks each form of expression, and hands the larger jobs on.
#include "frontend/assembly/assembly.h"
#include "frontend/autodiff/autodiff.h"
#include "frontend/dynamic/dynamic.h"
#include "frontend/lex/operators.h"
#include "frontend/rules/rules.h"

Expr *expr_as_value(Scope *scope, Expr *expr)
{
    if (expr->type)
        return expr;
    if (expr->kind == EXPR_LIST || expr->kind == EXPR_NULL)
        return check_error(scope, expr->location, E_EXPECTED_VALUE,
                           "the type of this value cannot be inferred here");
    return check_error(scope, expr->location, E_EXPECTED_VALUE, "expected a value");
}

Expr *check_value(Scope *scope, const Syntax *syntax)
{
    return expr_as_value(scope, check_expr(scope, syntax));
}

Expr *check_argument(Scope *scope, const Syntax *syntax)
{
    Expr *expr = check_expr(scope, syntax);
    return expr->kind == EXPR_OVERLOADS || expr->kind == EXPR_LIST || expr->kind == EXPR_NULL
               ? expr
               : expr_as_value(scope, expr);
}

Expr *check_as(Scope *scope, const Syntax *syntax, Id type)
{
    return check_convert(scope, check_argument(scope, syntax), type);
}

Id check_constant(Scope *scope, const Syntax *syntax, Id type)
{
    Expr *value = check_argument(scope, syntax);
    Expr *cast =
        expr_type_kind(scope, value) == TYPE_ENUM && ir_kind(scope->pool, type) != TYPE_ENUM
            ? check_cast(scope, value, type)
            : NULL;
    value = cast ? cast : check_convert(scope, value, type);
    if (value->kind != EXPR_CONSTANT && value->kind != EXPR_ERROR)
        check_error(scope, syntax->location, E_NOT_CONSTANT, "expected a compile-time constant");
    return value->kind == EXPR_CONSTANT ? value->id : 0;
}

static Exprs check_arguments(Scope *scope, const SyntaxVec *items)
{
    Exprs arguments = {arena_take(scope->arena, items->count * sizeof(Expr *)), 0, items->count};
    VEC_FOR_EACH (item, items)
        arguments.items[arguments.count++] = check_argument(scope, *item);
    return check_spread_packs(scope, arguments);
}

bool check_assignable(Scope *scope, const Expr *place)
{
    if (!place->is_assignable && place->kind != EXPR_ERROR)
        check_error(scope, place->location, E_NOT_ASSIGNABLE, "this cannot be assigned to");
    return place->is_assignable && place->kind != EXPR_ERROR;
}

Expr *check_assignment(Scope *scope, Expr *place, Expr *value, Location location)
{
    if (!check_assignable(scope, place))
        return expr_error(scope);
    return expr_new(scope, EXPR_ASSIGN, place->type, location,
                    EXPRS(place, check_convert(scope, value, place->type)));
}

static Expr *check_keyword(Scope *scope, const Syntax *syntax)
{
    Id type = syntax->word == WORD_This ? check_this_type(scope->symbols, scope->owner) : 0;
    Candidates named = {0};
    if (syntax->word == WORD_This && !type)
        lookup_name(scope, ir_name(scope->pool, WORD_This), syntax->location, &named);
    if (named.count)
        return expr_of_candidates(scope, named, ir_name(scope->pool, WORD_This), syntax->location);
    if (type)
        return expr_type(scope, type, syntax->location);
    if (syntax->word == WORD_nullptr)
        return expr_with_id(scope, EXPR_NULL, 0, 0, syntax->location);
    if (syntax->word == WORD_none)
        return expr_none(scope, syntax->location);
    Expr *captured = syntax->word == WORD_this
                         ? check_capture(scope, ir_name(scope->pool, WORD_this), syntax->location)
                         : NULL;
    if (captured)
        return captured;
    if (syntax->word == WORD_This || !scope->body || !scope->body->self)
        return check_error(scope, syntax->location, E_NEEDS_INSTANCE, "'%s' has no meaning here",
                           ir_chars(scope->pool, ir_name(scope->pool, syntax->word)));
    Expr *self = arena_copy(scope->arena, scope->body->self, sizeof *self);
    self->location = syntax->location;
    return self;
}

static Expr *check_node(Scope *scope, const Syntax *syntax)
{
    NodeKind kind = ir_kind(scope->pool, syntax->id);
    if (kind == NODE_DECL)
        return expr_of_decl(scope, syntax->id, syntax->location);
    if (ir_kind_is_type(kind))
        return expr_type(scope, syntax->id, syntax->location);
    Expr *constant = expr_constant(scope, syntax->id, syntax->location);
    constant->is_literal =
        kind == NODE_INTEGER && ir_kind_is_integer(expr_type_kind(scope, constant));
    return constant;
}

Expr *expr_of_decl(Scope *scope, Id id, Location location)
{
    const Decl *decl = ir_decl(scope->pool, id);
    Id container = ir_kind(scope->pool, decl->parent) == NODE_DECL
                       ? symbols_inner_reference(scope->symbols, decl->parent)
                       : 0;
    Candidates found = {0};
    VEC_PUSH(scope->arena, &found,
             {symbols_member_reference(scope->symbols, container, id), NULL, 0});
    return decl->generics ? expr_overloads(scope, found, location)
                          : expr_of_reference(scope, found.items[0].reference, NULL, location);
}

static Expr *check_prefix(Scope *scope, const Syntax *syntax)
{
    Word word = syntax->word;
    if (word == WORD_where || word == WORD_each || word == WORD_expand || word == WORD_countof ||
        (word >= WORD___first && word <= WORD_nonempty))
        return check_pack_operator(scope, syntax);
    if (word == WORD_row_major || word == WORD_column_major) {
        scope->matrix_order = word == WORD_row_major ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
        return check_expr(scope, syntax->left);
    }
    if (word == WORD_sizeof || word == WORD_alignof)
        return check_size(scope, syntax);
    if (word == WORD_try)
        return check_try(scope, syntax);
    if (word == WORD_no_diff || (word >= WORD_fwd_diff && word <= WORD___bwd_diff))
        return autodiff_check_operator(scope, syntax);
    if (word > WORD_CALL)
        return check_unsupported(
            scope, syntax->location,
            string_format(scope->arena, "'%s'", ir_chars(scope->pool, ir_name(scope->pool, word))));
    Expr *operand = check_value(scope, syntax->left);
    if (word == WORD_PLUS_PLUS || word == WORD_MINUS_MINUS)
        return check_increment(scope, word, false, operand, syntax->location);
    bool is_literal = operand->is_literal && syntax->left->kind == SYNTAX_NODE;
    Expr *result = check_unary(scope, word, operand, syntax->location);
    result->is_literal = is_literal && result->kind == EXPR_CONSTANT && word != WORD_BANG;
    return result;
}

static Expr *check_conjunction(Scope *scope, Expr *left, Expr *right)
{
    Pool *pool = scope->pool;
    WordVec parts = {0};
    IR_FOR_EACH (side, IDS(expr_as_type(scope, left), expr_as_type(scope, right))) {
        IR_FOR_EACH (part,
                     ir_kind(pool, side) == TYPE_CONJUNCTION ? ir_items(pool, side) : IDS(side))
            VEC_PUSH(scope->arena, &parts, part);
    }
    return expr_type(scope, ir_intern(pool, TYPE_CONJUNCTION, 0, IDS_OF(parts)), left->location);
}

static Expr *check_infix(Scope *scope, Expr *left, const Syntax *syntax)
{
    Word word = syntax->word;
    if (word == WORD_is || word == WORD_as)
        return check_type_test(scope, left, syntax);
    if (word == WORD_AMPERSAND && left->kind == EXPR_TYPE)
        return check_conjunction(scope, left, check_expr(scope, syntax->right));
    left = left->kind == EXPR_NULL ? left : expr_as_value(scope, left);
    Expr *right = check_argument(scope, syntax->right);
    if (word == WORD_ASSIGN && expr_type_kind(scope, left) == TYPE_ATOMIC &&
        right->type != left->type)
        return check_call(
            scope, check_member(scope, left, ir_c_string(scope->pool, "store"), syntax->location),
            EXPRS(right), syntax->location);
    if (word == WORD_ASSIGN) {
        Expr *assignment = check_assignment(scope, left, rules_convert(scope, right, left->type),
                                            syntax->location);
        assignment->reads_back = left->kind == EXPR_STORAGE &&
                                 ir_decl_of(scope->pool, left->id)->module != MODULE_BUILTIN &&
                                 check_accessor(scope->symbols, left->id, WORD_get);
        return assignment;
    }
    if (word == WORD_COMMA) {
        right = expr_as_value(scope, right);
        return expr_new(scope, EXPR_SEQUENCE, right->type, syntax->location, EXPRS(left, right));
    }
    if (binary_operator(word).plain)
        return check_compound_assignment(scope, word, left, right, syntax->location);
    return check_binary(scope, word, left, right, syntax->location);
}

static Expr *check_call_syntax(Scope *scope, const Syntax *syntax)
{
    const Syntax *name = syntax->left;
    bool is_member = name->kind == SYNTAX_MEMBER && name->word != WORD_ARROW;
    Expr *callee =
        name->kind == SYNTAX_NAME ? NULL : check_expr(scope, is_member ? name->left : name);
    Exprs arguments = check_arguments(scope, &syntax->items);
    scope->arguments = arguments;
    if (is_member || !callee)
        callee = is_member ? check_member(scope, callee, name->id, name->location)
                           : check_expr(scope, name);
    scope->arguments.count = 0;
    return check_call(scope, callee, arguments, syntax->location);
}

// `a + b + c + ...` may be long in generated code, so it is followed without recursion.
static Expr *check_chain(Scope *scope, const Syntax *syntax)
{
    const Syntax *few[4];
    VEC(const Syntax *) outer = {few, 0, COUNT_OF(few)};
    for (; syntax->left->kind == SYNTAX_BINARY; syntax = syntax->left)
        VEC_PUSH(scope->arena, &outer, syntax);
    Expr *value = check_infix(scope, check_expr(scope, syntax->left), syntax);
    while (outer.count)
        value = check_infix(scope, value, outer.items[--outer.count]);
    return value;
}

static Expr *check_syntax(Scope *scope, const Syntax *syntax)
{
    Location location = syntax->location;
    Expr *left = NULL;
    if (syntax->kind >= SYNTAX_MEMBER && syntax->kind <= SYNTAX_POINTER &&
        syntax->kind != SYNTAX_CALL)
        left = check_expr(scope, syntax->left);
    switch (syntax->kind) {
    case SYNTAX_KEYWORD:
        return check_keyword(scope, syntax);
    case SYNTAX_MEMBER:
        if (syntax->word == WORD_ARROW && left->type && left->kind != EXPR_ERROR) {
            Expr *pointee = check_dereference(scope, left);
            left = pointee
                       ? pointee
                       : check_error(scope, location, E_NO_MEMBER, "'%s' is not a pointer; use '.'",
                                     ir_describe(scope->pool, left->type));
        }
        return check_member(scope, left, syntax->id, location);
    case SYNTAX_GENERIC:
        return check_generic_application(scope, left, &syntax->items);
    case SYNTAX_CALL:
        return check_call_syntax(scope, syntax);
    case SYNTAX_INDEX:
        return check_index(scope, left, check_arguments(scope, &syntax->items), location);
    case SYNTAX_POINTER:
        return check_order_of_argument(
            scope,
            expr_type(scope, check_pointer_type(scope, expr_as_type(scope, left)), location));
    case SYNTAX_PREFIX:
        return check_prefix(scope, syntax);
    case SYNTAX_POSTFIX:
        return check_increment(scope, syntax->word, true, check_value(scope, syntax->left),
                               location);
    case SYNTAX_BINARY:
        return check_chain(scope, syntax);
    case SYNTAX_CONDITIONAL: {
        Expr *parts[3];
        for (int i = 0; i < 3; i++)
            parts[i] = check_argument(scope, syntax->items.items[i]);
        return check_conditional(scope, parts[0], parts[1], parts[2], location);
    }
    case SYNTAX_CAST: {
        Id type = check_type(scope, syntax->left);
        return check_cast_syntax(scope, type, check_argument(scope, syntax->right), location);
    }
    case SYNTAX_TUPLE:
        return check_tuple(scope, check_arguments(scope, &syntax->items), location);
    case SYNTAX_LAMBDA:
        return check_lambda(scope, syntax);
    case SYNTAX_FUNCTION_TYPE:
        return check_function_type(scope, syntax);
    case SYNTAX_ASSEMBLY:
        return check_assembly(scope, syntax);
    case SYNTAX_LIST:
        return expr_new(scope, EXPR_LIST, 0, location, check_arguments(scope, &syntax->items));
    default:
        return expr_error(scope);
    }
}

static __attribute__((noinline)) Expr *check_compound(Scope *scope, const Syntax *syntax)
{
    ir_descend(scope->pool, syntax->location);
    Expr *expr = check_syntax(scope, syntax);
    ir_ascend(scope->pool);
    return expr;
}

Expr *check_expr(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_NAME)
        return check_name(scope, syntax);
    return syntax->kind == SYNTAX_NODE ? check_node(scope, syntax) : check_compound(scope, syntax);
}
