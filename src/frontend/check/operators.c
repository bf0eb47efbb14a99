// Types operators. Builtin operands go by rule, with no overload resolution, unless a module
// declares an operator that takes exactly those operands.
#include "frontend/lex/operators.h"
#include "frontend/check/checker.h"
#include "frontend/glsl/glsl.h"
#include "frontend/lower/lower.h"
#include "frontend/rules/rules.h"
#include "symbols/derivatives.h"

static const unsigned operator_bits = 64;

static bool has_exact_parameters(Scope *scope, Id reference, Exprs operands)
{
    Pool *pool = scope->pool;
    const Decl *decl = symbols_decl_of(scope->symbols, reference, PART_SIGNATURE);
    Ids parameters = ir_items(pool, decl->parameters);
    bool matches = parameters.count == operands.count && decl->module != MODULE_BUILTIN;
    for (uint32_t i = 0; matches && i < operands.count; i++)
        matches = ir_field(pool, parameters.items[i])->type == operands.items[i]->type;
    return matches;
}

// Whether the rule for builtin operands has to give way.
static bool is_overridden(Scope *scope, Word word, Exprs operands)
{
    Pool *pool = scope->pool;
    Id name = ir_name(pool, word);
    if (word < operator_bits && scope->checker->plain_operators >> word & 1 &&
        expr_type_kind(scope, operands.items[0]) != TYPE_ENUM)
        return false;
    // An enum's own operators may be generic, or members.
    if (expr_type_kind(scope, operands.items[0]) == TYPE_ENUM) {
        Candidates members = {0};
        lookup_member(scope, operands.items[0]->type, NULL, name, &members);
        if (members.count)
            return true;
    }
    scope->arguments = operands;
    Ids all = narrow_overloads(scope, symbols_find(scope->symbols, ir_name(pool, WORD_AT), name));
    if (!all.count && word < operator_bits && scope->checker->has_all_extensions)
        scope->checker->plain_operators |= 1ull << word;
    bool may_be = false;
    IR_FOR_EACH (decl, all)
        may_be |=
            has_exact_parameters(scope, ir_intern(pool, NODE_REFERENCE, 0, IDS(decl)), operands);
    Candidates found = {0};
    if (may_be)
        lookup_name(scope, name, operands.items[0]->location, &found);
    scope->arguments.count = 0;
    check_keep_visible(scope, &found);
    VEC_FOR_EACH (candidate, &found) {
        if (has_exact_parameters(scope, candidate->reference, operands))
            return true;
    }
    return false;
}

// The call of a declared operator, or null if none fits. None marked `unwanted` does.
static Expr *call_declared_except(Scope *scope, Word word, Word unwanted, Exprs operands,
                                  Location location)
{
    Id name = ir_name(scope->pool, word);
    Candidates found = {0};
    if (operands.items[0]->type)
        lookup_member(scope, operands.items[0]->type, operands.items[0], name, &found);
    check_keep_visible(scope, &found);
    Expr *call = NULL;
    if (found.count &&
        check_has_this(scope->pool, ir_operand(scope->pool, found.items[0].reference, 0))) {
        call = check_overloaded_call(scope, expr_overloads(scope, found, location),
                                     (Exprs){operands.items + 1, operands.count - 1, 0}, location,
                                     true);
        found.count = 0;
    }
    if (call)
        return call;
    Candidates outer = {0};
    scope->arguments = operands;
    lookup_name(scope, name, location, &outer);
    scope->arguments.count = 0;
    check_keep_visible(scope, &outer);
    VEC_FOR_EACH (candidate, &outer) {
        Id id = ir_operand(scope->pool, candidate->reference, 0);
        if (!check_has_this(scope->pool, id) &&
            !(unwanted && symbols_attribute(scope->symbols, id, unwanted)))
            VEC_PUSH(scope->arena, &found, *candidate);
    }
    return check_overloaded_call(scope, expr_overloads(scope, found, location), operands, location,
                                 true);
}

static Expr *call_declared(Scope *scope, Word word, Exprs operands, Location location)
{
    return call_declared_except(scope, word, 0, operands, location);
}

static Expr *report_operands(Scope *scope, Word word, Exprs operands, Location location)
{
    Pool *pool = scope->pool;
    Id types[] = {operands.items[0]->type, VEC_LAST(&operands)->type};
    check_error(scope, location, E_OVERLOAD, "no operator '%s' takes (%s)",
                ir_chars(pool, ir_name(pool, word)),
                ir_describe(pool, ir_list(pool, (Ids){types, operands.count})));
    Candidates found = {0};
    if (!scope->is_quiet)
        lookup_name(scope, ir_name(pool, word), location, &found);
    check_keep_visible(scope, &found);
    check_note_candidates(scope, expr_overloads(scope, found, location), operands);
    return expr_error(scope);
}

static Id with_scalar(Scope *scope, Id type, NodeKind scalar)
{
    return ir_with_scalar(scope->pool, type, scope_basic_type(scope, scalar));
}

// The type in which the operation is done, or 0 if the operands do not allow it.
static Id operation_type(Scope *scope, IrOp op, Id type)
{
    NodeKind kind = ir_kind(scope->pool, type);
    bool is_bitwise = op >= IR_AND && op <= IR_NOT;
    bool is_shift = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
    if (kind == TYPE_ENUM)
        return is_bitwise || op == IR_EQUAL || op == IR_NOT_EQUAL ? type : 0;
    if (kind == TYPE_POINTER)
        return ir_op_is_comparison(op) ? scope_basic_type(scope, TYPE_UINT64) : 0;
    NumberClass class = check_number_class(scope, type);
    if (op == IR_EQUAL || op == IR_NOT_EQUAL || class == NUMBER_INTEGER)
        return class ? type : 0;
    if (class == NUMBER_BOOL && !is_bitwise)
        return with_scalar(scope, type, TYPE_INT32);
    if (is_bitwise)
        return class == NUMBER_BOOL || class == NUMBER_LOGICAL ? type : 0;
    return !is_shift && class >= NUMBER_ARITHMETIC ? type : 0;
}

// In slangc, `!` on integers gives their type, and so do `&&` and `||` on vectors of them.
static Expr *as_logical_result(Scope *scope, Expr *result, Id operands)
{
    return ir_kind_is_integer(ir_scalar_kind(scope->pool, operands)) &&
                   ir_kind(scope->pool, operands) != TYPE_MATRIX
               ? check_cast(scope, result, operands)
               : result;
}

static Expr *check_logical(Scope *scope, IrOp op, Expr *left, Expr *right, Location location)
{
    Id type = scope_basic_type(scope, TYPE_BOOL);
    if (!left->type || !right->type)
        return NULL;
    type = check_join_types(scope, ir_with_scalar(scope->pool, left->type, type),
                            ir_with_scalar(scope->pool, right->type, type));
    bool are_numbers =
        check_number_class(scope, left->type) && check_number_class(scope, right->type);
    if (!type || (!are_numbers && (conversion_cost(scope, left, type) >= COST_EXPLICIT ||
                                   conversion_cost(scope, right, type) >= COST_EXPLICIT)))
        return NULL;
    Id common =
        ir_kind(scope->pool, type) == TYPE_VECTOR ? check_common_type(scope, left, right) : 0;
    left = check_cast(scope, left, type);
    right = check_cast(scope, right, type);
    if (ir_kind(scope->pool, type) != TYPE_BOOL || right->kind <= EXPR_COMPUTED ||
        scope->checker->unit.job->options->disables_short_circuit)
        return as_logical_result(scope, expr_op(scope, op, type, location, EXPRS(left, right)),
                                 common);
    Expr *decided = expr_constant(scope, ir_bool(scope->pool, op == IR_OR), location);
    return op == IR_OR ? check_conditional(scope, left, decided, right, location)
                       : check_conditional(scope, left, right, decided, location);
}

static Expr *check_shift(Scope *scope, IrOp op, Expr *left, Expr *right, Location location)
{
    Pool *pool = scope->pool;
    Id value = left->type ? operation_type(scope, op, left->type) : 0;
    Id amount = right->type ? operation_type(scope, op, right->type) : 0;
    // Else the count would be converted for a generic operator.
    if (value && check_number_class(scope, right->type) == NUMBER_FLOAT)
        return report_operands(scope, op == IR_SHIFT_LEFT ? WORD_SHIFT_LEFT : WORD_SHIFT_RIGHT,
                               EXPRS(left, right), location);
    if (!value || !amount)
        return NULL;
    Id type =
        check_join_types(scope, value, ir_with_scalar(pool, amount, ir_scalar_of(pool, value)));
    if (!type)
        return NULL;
    if (left->kind == EXPR_CONSTANT && left->type == type && ir_is_integer(pool, left->id) &&
        right->kind == EXPR_CONSTANT && ir_is_integer(pool, right->id))
        return expr_constant(scope, ir_fold_or_defer(pool, op, type, IDS(left->id, right->id)),
                             location);
    return expr_op(
        scope, op, type, location,
        EXPRS(check_convert(scope, left, type),
              check_convert(scope, right, ir_with_scalar(pool, type, ir_scalar_of(pool, amount)))));
}

static Expr *check_pointer_step(Scope *scope, IrOp op, Expr *pointer, Expr *count,
                                Location location)
{
    if (!ir_kind_is_integer(expr_type_kind(scope, count)))
        return NULL;
    Id type = scope_basic_type(scope, TYPE_INT64);
    if (op == IR_SUBTRACT)
        count = expr_op(scope, IR_NEGATE, type, location, EXPRS(check_cast(scope, count, type)));
    return expr_op(scope, IR_OFFSET, pointer->type, location, EXPRS(pointer, count));
}

// An enum takes part in arithmetic as its tag.
static Expr *as_number(Scope *scope, Expr *value, bool is_needed)
{
    if (!is_needed || expr_type_kind(scope, value) != TYPE_ENUM)
        return value;
    return check_cast(scope, value, symbols_type(scope->symbols, value->type));
}

// In slangc, vectors and matrices of a generic scalar compare as `IComparable`, giving one bool.
static bool compares_whole(Scope *scope, IrOp op, Id left, Id right)
{
    Pool *pool = scope->pool;
    if (left != right || !ir_kind_is_shaped(ir_kind(pool, left)) || !pool->builtins ||
        !ir_op_is_comparison(op) || ir_kind_is_scalar(ir_scalar_kind(pool, left)))
        return false;
    NumberClass class = check_number_class(scope, left);
    return class == NUMBER_FLOAT ||
           (class == NUMBER_INTEGER && ir_kind(pool, left) == TYPE_VECTOR &&
            (op == IR_EQUAL || op == IR_NOT_EQUAL));
}

static Expr *apply_binary_rule(Scope *scope, Word word, Expr *left, Expr *right, Location location)
{
    IrOp op = binary_operator(word).op;
    if (word == WORD_AND_AND || word == WORD_OR_OR)
        return check_logical(scope, op, left, right, location);
    bool is_shift = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
    if (!is_shift && left->type != right->type &&
        (expr_type_kind(scope, left) == TYPE_ENUM || expr_type_kind(scope, right) == TYPE_ENUM) &&
        !check_enum_operands(scope, &left, &right))
        return NULL;
    if (compares_whole(scope, op, left->type, right->type))
        return NULL;
    bool needs_numbers = left->type != right->type || !operation_type(scope, op, left->type);
    left = as_number(scope, left, needs_numbers);
    right = as_number(scope, right, needs_numbers);
    if (is_shift)
        return check_shift(scope, op, left, right, location);
    if (expr_type_kind(scope, left) == TYPE_POINTER && (op == IR_ADD || op == IR_SUBTRACT))
        return check_pointer_step(scope, op, left, right, location);
    Id common = check_common_type(scope, left, right);
    Id type = common ? operation_type(scope, op, common) : 0;
    if (!type)
        return NULL;
    left = check_cast(scope, check_convert(scope, left, common), type);
    right = check_cast(scope, check_convert(scope, right, common), type);
    return expr_op(scope, op, ir_op_is_comparison(op) ? with_scalar(scope, type, TYPE_BOOL) : type,
                   location, EXPRS(left, right));
}

// The commonest case: `+ - * /` on two floats, or vectors of them, of one type.
static bool is_plain_arithmetic(const Scope *scope, Word word, const Expr *left, const Expr *right)
{
    const Pool *pool = scope->pool;
    IrOp op = binary_operator(word).op;
    return op >= IR_ADD && op <= IR_DIVIDE && left->type == right->type && word < operator_bits &&
           scope->checker->plain_operators >> word & 1 &&
           ir_kind(pool, left->type) != TYPE_MATRIX &&
           ir_kind_is_float(ir_scalar_kind(pool, left->type));
}

Expr *check_binary(Scope *scope, Word word, Expr *left, Expr *right, Location location)
{
    Exprs operands = EXPRS(left, right);
    if (is_plain_arithmetic(scope, word, left, right))
        return expr_op(scope, binary_operator(word).op, left->type, location, operands);
    if (exprs_have_error(operands))
        return expr_error(scope);
    Expr *as_glsl =
        scope->checker->unit.is_glsl ? glsl_binary(scope, word, left, right, location) : NULL;
    if (as_glsl)
        return as_glsl;
    Expr *result = is_overridden(scope, word, operands)
                       ? NULL
                       : apply_binary_rule(scope, word, left, right, location);
    result = result ? result : call_declared(scope, word, operands, location);
    if (!result && (check_is_block(expr_type_kind(scope, left)) ||
                    check_is_block(expr_type_kind(scope, right))))
        return check_binary(scope, word, check_contents(scope, left), check_contents(scope, right),
                            location);
    return result ? result : report_operands(scope, word, operands, location);
}

static bool is_in_parameter(const Scope *scope, const Expr *place)
{
    while (place->kind == EXPR_MEMBER)
        place = place->operands.items[0];
    const Expr *address = place->kind == EXPR_AT ? place->operands.items[0] : NULL;
    return address && address->kind == EXPR_COMPUTED && scope->body &&
           ir_op_of(&scope->body->builder.body, address->id) == IR_PARAMETER;
}

static Expr *apply_unary_rule(Scope *scope, Word word, Expr *operand, Location location)
{
    if (word == WORD_STAR)
        return check_dereference(scope, operand);
    if (word == WORD_AMPERSAND) {
        const Expr *address = operand->kind == EXPR_AT ? operand->operands.items[0] : NULL;
        if (address && address->op == IR_GLOBAL && !operand->is_assignable &&
            scope->pool->builtins &&
            !(ir_decl_of(scope->pool, address->operands.items[0]->id)->modifiers & MODIFIER_STATIC))
            return check_error(scope, location, E_NOT_ASSIGNABLE,
                               "a shader parameter has no address");
        if (operand->kind >= EXPR_AT && !operand->is_assignable &&
            !is_in_parameter(scope, operand) && scope->pool->builtins)
            return check_error(scope, location, E_NOT_ASSIGNABLE,
                               "what cannot be written has no address");
        if (!check_has_address(scope, operand))
            return expr_error(scope);
        Expr *pointer = expr_new(scope, EXPR_OP, check_pointer_type(scope, operand->type), location,
                                 EXPRS(operand));
        pointer->op = IR_ADDRESS_OF;
        return operand->kind >= EXPR_AT ? pointer : NULL;
    }
    IrOp op = word == WORD_PLUS || word == WORD_MINUS ? IR_NEGATE : IR_NOT;
    operand = as_number(scope, operand, op == IR_NEGATE || word == WORD_BANG);
    if (word == WORD_BANG && expr_type_kind(scope, operand) == TYPE_POINTER)
        operand = check_cast(scope, operand, scope_basic_type(scope, TYPE_BOOL));
    Id type = word == WORD_BANG && check_number_class(scope, operand->type)
                  ? with_scalar(scope, operand->type, TYPE_BOOL)
                  : operation_type(scope, op, operand->type);
    if (!type)
        return NULL;
    Id given = operand->type;
    operand = check_cast(scope, operand, type);
    if (word == WORD_BANG)
        return as_logical_result(scope, expr_op(scope, op, type, location, EXPRS(operand)), given);
    if (ir_kind(scope->pool, type) == TYPE_ENUM) // only the tag knows how many bits there are
        return check_cast(
            scope, apply_unary_rule(scope, word, as_number(scope, operand, true), location), type);
    return word == WORD_PLUS ? operand : expr_op(scope, op, type, location, EXPRS(operand));
}

Expr *check_unary(Scope *scope, Word word, Expr *operand, Location location)
{
    if (operand->kind == EXPR_ERROR)
        return operand;
    Expr *result = is_overridden(scope, word, EXPRS(operand))
                       ? NULL
                       : apply_unary_rule(scope, word, operand, location);
    result = result ? result : call_declared(scope, word, EXPRS(operand), location);
    if (!result && check_is_block(expr_type_kind(scope, operand)))
        return check_unary(scope, word, check_contents(scope, operand), location);
    return result ? result : report_operands(scope, word, EXPRS(operand), location);
}

static Expr *place_once(Scope *scope, Expr *place)
{
    Expr *once = expr_new(scope, EXPR_PLACE_ONCE, place->type, place->location, EXPRS(place));
    once->is_assignable = true;
    return once;
}

// The place is found first, then the value is computed, and only then is the place read.
Expr *check_compound_assignment(Scope *scope, Word word, Expr *place, Expr *value,
                                Location location)
{
    if (exprs_have_error(EXPRS(place, value)))
        return expr_error(scope);
    bool is_builtin =
        check_number_class(scope, place->type) && check_number_class(scope, value->type);
    Expr *call = is_builtin ? NULL : call_declared(scope, word, EXPRS(place, value), location);
    if (call || !check_assignable(scope, place))
        return call ? call : expr_error(scope);
    place = place_once(scope, place);
    value = value->type ? expr_once(scope, value) : check_convert(scope, value, place->type);
    Word plain = binary_operator(word).plain;
    // The operation is done in the place's own type: `i *= 0.5` multiplies by zero.
    if (is_builtin && plain != WORD_SHIFT_LEFT && plain != WORD_SHIFT_RIGHT &&
        !(plain == WORD_STAR && glsl_is_product(scope, place, value)))
        value = expr_once(scope, rules_convert(scope, value, place->type));
    Expr *assignment = check_assignment(
        scope, place, check_binary(scope, plain, place, value, location), location);
    return expr_new(scope, EXPR_SEQUENCE, assignment->type, location,
                    EXPRS(place, value, assignment));
}

Expr *check_increment(Scope *scope, Word word, bool is_postfix, Expr *place, Location location)
{
    if (place->kind == EXPR_ERROR)
        return place;
    bool is_pointer = expr_type_kind(scope, place) == TYPE_POINTER;
    if (!is_pointer && check_number_class(scope, place->type) < NUMBER_ARITHMETIC) {
        Expr *call = call_declared_except(scope, word, is_postfix ? WORD___prefix : WORD___postfix,
                                          EXPRS(place), location);
        return call ? call : report_operands(scope, word, EXPRS(place), location);
    }
    if (!check_assignable(scope, place))
        return expr_error(scope);
    place = place_once(scope, place);
    Expr *old = expr_once(scope, place);
    Expr *one = expr_constant(scope, ir_int(scope->pool, 1), location);
    Expr *sum = apply_binary_rule(scope, word == WORD_PLUS_PLUS ? WORD_PLUS : WORD_MINUS, old,
                                  is_pointer ? one : check_cast(scope, one, place->type), location);
    Expr *assignment = check_assignment(scope, place, sum, location);
    return is_postfix
               ? expr_new(scope, EXPR_SEQUENCE, place->type, location, EXPRS(assignment, old))
               : assignment;
}

Expr *check_conditional(Scope *scope, Expr *condition, Expr *first, Expr *second, Location location)
{
    Pool *pool = scope->pool;
    condition = expr_as_value(scope, condition);
    if (exprs_have_error(EXPRS(condition, first, second)))
        return expr_error(scope);
    bool is_per_component = ir_kind_is_shaped(expr_type_kind(scope, condition));
    if (is_per_component && pool->builtins && scope->body && scope->body->function &&
        symbols_is_marked_differentiable(scope->symbols, scope->body->function))
        return check_error(
            scope, location, E_BAD_DERIVATIVE,
            "'?:' on a vector cannot be used in a differentiable function; use 'select'");
    Id type = check_choice_type(scope, first, second, is_per_component);
    if (type && is_per_component)
        type = check_join_types(scope, type,
                                ir_with_scalar(pool, condition->type, ir_scalar_of(pool, type)));
    if (!type && (check_is_block(expr_type_kind(scope, first)) ||
                  check_is_block(expr_type_kind(scope, second))))
        return check_conditional(scope, condition, check_contents(scope, first),
                                 check_contents(scope, second), location);
    if (!type)
        return report_operands(scope, WORD_QUESTION, EXPRS(first, second), location);
    Exprs operands = EXPRS(
        check_convert(scope, condition, with_scalar(scope, is_per_component ? type : 0, TYPE_BOOL)),
        check_convert(scope, first, type), check_convert(scope, second, type));
    if (operands.items[0]->kind == EXPR_CONSTANT && ir_is_integer(pool, operands.items[0]->id) &&
        operands.items[ir_integer_value(pool, operands.items[0]->id) ? 1 : 2]->kind ==
            EXPR_CONSTANT)
        return operands.items[ir_integer_value(pool, operands.items[0]->id) ? 1 : 2];
    bool are_known =
        operands.items[1]->kind <= EXPR_COMPUTED && operands.items[2]->kind <= EXPR_COMPUTED;
    if (is_per_component || (are_known && check_number_class(scope, type)) ||
        (operands.items[0]->kind == EXPR_CONSTANT && are_known))
        return expr_op(scope, IR_SELECT, type, location, operands);
    return expr_new(scope, EXPR_CONDITIONAL, type, location, operands);
}
