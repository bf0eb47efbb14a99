// What operators, calls and globals mean in GLSL.
#include "frontend/glsl/glsl.h"

#include "frontend/check/declarations.h"
#include "frontend/rules/rules.h"

Id glsl_namespace(Pool *pool)
{
    return ir_intern(pool, NODE_NAMESPACE, 0,
                     IDS(pool->known->root_namespace, ir_name(pool, WORD___glsl)));
}

bool glsl_is_product(const Scope *scope, const Expr *left, const Expr *right)
{
    NodeKind left_kind = expr_type_kind(scope, left);
    NodeKind right_kind = expr_type_kind(scope, right);
    return scope->checker->unit.is_glsl && ir_kind_is_shaped(left_kind) &&
           ir_kind_is_shaped(right_kind) && (left_kind == TYPE_MATRIX || right_kind == TYPE_MATRIX);
}

static Expr *call_library(Scope *scope, Id namespace, const char *name, Id generic_arguments,
                          Exprs arguments, Location location)
{
    Candidates found = {0};
    lookup_in_namespace(scope, namespace, ir_c_string(scope->pool, name), &found);
    Expr *overloads = expr_overloads(scope, found, location);
    overloads->id = generic_arguments;
    return check_overloaded_call(scope, overloads, arguments, location, false);
}

Expr *glsl_binary(Scope *scope, Word word, Expr *left, Expr *right, Location location)
{
    // GLSL's columns are Slang's rows, so a product has its operands swapped.
    if (word == WORD_STAR && glsl_is_product(scope, left, right))
        return call_library(scope, scope->pool->known->root_namespace, "mul", 0, EXPRS(right, left),
                            location);
    if ((word != WORD_EQUAL_EQUAL && word != WORD_BANG_EQUAL) ||
        expr_type_kind(scope, left) != TYPE_VECTOR || expr_type_kind(scope, right) != TYPE_VECTOR)
        return NULL;
    Id type = check_common_type(scope, left, right);
    if (ir_kind(scope->pool, type) != TYPE_VECTOR)
        return NULL;
    Id boolean = scope_basic_type(scope, TYPE_BOOL);
    bool is_equality = word == WORD_EQUAL_EQUAL;
    Expr *each = expr_op(
        scope, is_equality ? IR_EQUAL : IR_NOT_EQUAL, ir_with_scalar(scope->pool, type, boolean),
        location, EXPRS(check_convert(scope, left, type), check_convert(scope, right, type)));
    return expr_op(scope, is_equality ? IR_ALL : IR_ANY, boolean, location, EXPRS(each));
}

// A shader can pass on what it was given.
static bool is_qualified(Scope *scope, Id variable, Word qualifier)
{
    Word incoming = qualifier == WORD_rayPayloadEXT ? WORD_rayPayloadInEXT : WORD_callableDataInEXT;
    return symbols_attribute(scope->symbols, variable, qualifier) ||
           (qualifier != WORD_hitObjectAttributeNV &&
            symbols_attribute(scope->symbols, variable, incoming));
}

// A function marked `[__by_location(qualifier)]` is given the variable that its last argument
// numbers.
static void resolve_location(Scope *scope, const Expr *overloads, Exprs arguments)
{
    Pool *pool = scope->pool;
    Id function = ir_operand(pool, overloads->candidates.items[0].reference, 0);
    Id marker = ir_is_builtin(pool, function)
                    ? symbols_attribute(scope->symbols, function, WORD___by_location)
                    : 0;
    if (!marker || !arguments.count)
        return;
    Id qualifier = ir_operand(pool, marker, 1);
    Expr **last = &VEC_LAST(&arguments);
    bool is_number = (*last)->kind == EXPR_CONSTANT && ir_is_integer(pool, (*last)->id);
    for (uint32_t i = 0; is_number && i < pool->decls.count; i++) {
        Id id = pool->decls.items[i];
        if (ir_is_decl(pool, id, DECL_VARIABLE) &&
            is_qualified(scope, id, ir_word(pool, qualifier)) &&
            ir_attribute_integer(pool, symbols_attribute(scope->symbols, id, WORD_vk_location), 0,
                                 -1) == ir_integer_value(pool, (*last)->id)) {
            *last = expr_of_decl(scope, id, (*last)->location);
            return;
        }
    }
    *last =
        check_error(scope, (*last)->location, E_UNDEFINED_NAME,
                    "expected the constant location of a '%s' variable", ir_chars(pool, qualifier));
}

static Expr *construct(Scope *scope, Id type, Exprs arguments, Location location)
{
    Pool *pool = scope->pool;
    Id given = arguments.items[0]->type;
    if (ir_kind(pool, type) != ir_kind(pool, given))
        return NULL;
    // `texture2D` is a type, and an old name of the function `texture`.
    if (ir_kind(pool, type) == TYPE_TEXTURE && arguments.count > 1 &&
        ir_integer_argument(pool, given, 7) > ir_integer_argument(pool, type, 7))
        return call_library(scope, glsl_namespace(pool), "texture", 0, arguments, location);
    if (ir_kind(pool, type) != TYPE_MATRIX || arguments.count > 1 ||
        (ir_integer_argument(pool, type, 1) <= ir_integer_argument(pool, given, 1) &&
         ir_integer_argument(pool, type, 2) <= ir_integer_argument(pool, given, 2)))
        return NULL;
    Id sizes = ir_list(pool, IDS(ir_operand(pool, type, 2), ir_operand(pool, type, 3)));
    return check_convert(
        scope,
        call_library(scope, glsl_namespace(pool), "__resizeMatrix", sizes, arguments, location),
        type);
}

Expr *glsl_call(Scope *scope, Expr *callee, Exprs arguments, Location location)
{
    if (callee->kind == EXPR_OVERLOADS)
        resolve_location(scope, callee, arguments);
    if (!arguments.count || exprs_have_error(arguments))
        return NULL;
    if (callee->kind == EXPR_TYPE)
        return construct(scope, callee->id, arguments, location);
    return callee->kind == EXPR_OVERLOADS ? glsl_check_images(scope, callee, arguments, location)
                                          : NULL;
}

void glsl_classify_global(Checker *checker, Id id)
{
    Decl *decl = ir_decl(checker->pool, id);
    const uint32_t qualifiers = MODIFIER_UNIFORM | MODIFIER_IN | MODIFIER_OUT | MODIFIER_CONST;
    if (!check_is_shader_parameter(checker, id) || decl->modifiers & qualifiers ||
        check_is_specialization_constant(checker, id) ||
        symbols_attribute(checker->symbols, id, WORD_vk_push_constant))
        return;
    Scope scope;
    scope_open(&scope, checker, id);
    if (!rules_holds_resource(&scope, decl->type))
        decl->modifiers |= MODIFIER_STATIC;
    scope_close(&scope);
}
