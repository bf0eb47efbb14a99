// GLSL's operators, numbered payloads and entry point layouts.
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

// GLSL's columns are Slang's rows, so a product has its operands swapped.
static Expr *multiply(Scope *scope, Expr *left, Expr *right, Location location)
{
    Candidates found = {0};
    lookup_in_namespace(scope, scope->pool->known->root_namespace, ir_c_string(scope->pool, "mul"),
                        &found);
    return check_overloaded_call(scope, expr_overloads(scope, found, location), EXPRS(right, left),
                                 location, false);
}

Expr *glsl_binary(Scope *scope, Word word, Expr *left, Expr *right, Location location)
{
    if (word == WORD_STAR && glsl_is_product(scope, left, right))
        return multiply(scope, left, right, location);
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

void glsl_resolve_location(Scope *scope, const Expr *overloads, Exprs arguments)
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
            symbols_attribute(scope->symbols, id, ir_word(pool, qualifier)) &&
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

Expr *glsl_call(Scope *scope, Expr *callee, Exprs arguments, Location location)
{
    (void)location;
    if (callee->kind == EXPR_OVERLOADS)
        glsl_resolve_location(scope, callee, arguments);
    return NULL;
}

void glsl_add_entry_attributes(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    if (decl->kind != DECL_FUNCTION || ir_kind(pool, decl->parent) != NODE_NAMESPACE)
        return;
    AttributeVec *attributes = &unit_syntax(&checker->unit, id)->declarator.attributes;
    VEC_FOR_EACH (attribute, &checker->unit.entry_attributes) {
        if (!syntax_attribute(pool, attributes, ir_word(pool, attribute->name)))
            VEC_PUSH(&pool->arena, attributes, *attribute);
    }
}

// Whether the last step to an address, or to the buffer that it is in, names something `writeonly`.
static bool names_write_only(Checker *checker, const IrBody *body, Value value)
{
    Pool *pool = checker->pool;
    Ids operands = ir_operands(body, ir_index(value));
    if (ir_op_of(body, value) == IR_GLOBAL)
        return symbols_attribute(checker->symbols, ir_operand(pool, operands.items[0], 0),
                                 WORD_writeonly);
    Id whole = ir_op_of(body, value) == IR_MEMBER
                   ? ir_pointee(pool, ir_type_of(pool, body, operands.items[0]))
                   : 0;
    if (ir_kind(pool, whole) != TYPE_STRUCT)
        return false;
    Id fields = symbols_decl_of(checker->symbols, whole, PART_MEMBERS)->members;
    return symbols_attribute(
        checker->symbols,
        ir_operand(pool, fields, (uint32_t)ir_integer_value(pool, operands.items[1])),
        WORD_writeonly);
}

void glsl_check_reads(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    if (!ir_decl(pool, id)->body)
        return;
    IrBody body = ir_body(pool, ir_decl(pool, id)->body);
    for (uint32_t i = 0; i < body.count; i++) {
        if (body.instructions[i].op != IR_LOAD ||
            ir_has(pool, body.instructions[i].type, NODE_HAS_OPAQUE))
            continue;
        for (Value at = ir_operands(&body, i).items[0];
             ir_is_local(at) && ir_operands(&body, ir_index(at)).count;
             at = ir_operands(&body, ir_index(at)).items[0]) {
            IrOp op = ir_op_of(&body, at);
            if (op != IR_MEMBER && op != IR_BUFFER_CONTENTS && op != IR_LOAD && op != IR_GLOBAL)
                break;
            if (names_write_only(checker, &body, at)) {
                ir_error(pool, body.locations[i], E_BAD_MODIFIER,
                         "this is 'writeonly', so it cannot be read");
                break;
            }
        }
    }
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
