// Checks types, and the application of generics to arguments.
#include "frontend/check/checker.h"
#include "frontend/rules/rules.h"

// Libraries name shapes that no value can have, so the true limit applies only when linking.
enum { MAX_DIMENSION = 4, MAX_NAMED_DIMENSION = 64 };

static Id check_single_argument(Scope *scope, Id parameter, Id argument);

static Id check_pack_argument(Scope *scope, Id parameter, Id pack)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, pack) != TYPE_PACK)
        return pack;
    WordVec items = {0};
    IR_FOR_EACH (item, ir_items(pool, pack))
        VEC_PUSH(scope->arena, &items,
                 symbols_is_pack(pool, item) ? item
                                             : check_single_argument(scope, parameter, item));
    return ids_contain(IDS_OF(items), 0) ? 0 : symbols_pack(pool, IDS_OF(items));
}

Id check_generic_argument(Scope *scope, Id parameter, Id argument)
{
    Pool *pool = scope->pool;
    if (ir_decl(pool, parameter)->modifiers & MODIFIER_PACK)
        return check_pack_argument(scope, parameter, argument);
    return symbols_is_pack(pool, argument) ? 0 : check_single_argument(scope, parameter, argument);
}

static Id check_single_argument(Scope *scope, Id parameter, Id argument)
{
    Pool *pool = scope->pool;
    bool wants_type = ir_decl(pool, parameter)->kind == DECL_TYPE_PARAMETER;
    if (wants_type != ir_kind_is_type(ir_kind(pool, argument)))
        return 0;
    if (wants_type)
        return argument;
    Id type = symbols_decl(scope->symbols, parameter, PART_SIGNATURE)->type;
    if (pool->builtins && !ir_is_builtin(pool, parameter) && ir_kind(pool, type) == TYPE_ENUM &&
        ir_operand(pool, argument, 0) != type)
        return 0;
    Expr *value = check_cast(scope, expr_constant(scope, argument, (Location){0}), type);
    return value && value->kind == EXPR_CONSTANT ? value->id : 0;
}

Id check_complete_arguments(Scope *scope, Id id, Id *arguments)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    Ids all = {arguments, decl->generic_count};
    IR_FOR_EACH (parameter, ir_items(pool, decl->generics)) {
        Id *argument = &arguments[ir_decl(pool, parameter)->index];
        if (!*argument && ir_decl(pool, parameter)->modifiers & MODIFIER_PACK)
            *argument = symbols_pack(pool, (Ids){0});
        if (!*argument)
            *argument = symbols_substitute(
                scope->symbols, symbols_decl(scope->symbols, parameter, PART_VALUE)->value,
                ir_intern_after(pool, NODE_REFERENCE, 0, id, all));
        if (!*argument)
            return 0;
    }
    return ir_reference(pool, id, all);
}

Id check_broken_constraint(Scope *scope, Id reference)
{
    Pool *pool = scope->pool;
    Id broken = symbols_broken_constraint(scope->symbols, reference, scope->environment);
    IR_FOR_EACH (listed, ir_items(pool, ir_decl_of(pool, reference)->constraints)) {
        ConstraintKind kind = ir_node(pool, listed)->aux;
        if (!broken && kind == CONSTRAINT_CONFORMS &&
            scope->symbols->loader.modules.count > scope->checker->visible_modules.count) {
            Id constraint = symbols_substitute(scope->symbols, listed, reference);
            broken = check_sees_conformance(scope, ir_operand(pool, constraint, 0),
                                            ir_operand(pool, constraint, 1))
                         ? 0
                         : constraint;
        }
        if (broken || (kind != CONSTRAINT_CONVERTS && kind != CONSTRAINT_CASTS))
            continue;
        Id constraint = symbols_substitute(scope->symbols, listed, reference);
        Scope trial = *scope;
        trial.is_quiet = true;
        Expr *value =
            expr_with_id(scope, EXPR_COMPUTED, ir_operand(pool, constraint, 1), 0, (Location){0});
        Id to = ir_operand(pool, constraint, 0);
        // The constructors that this looks for may be in the very extension that it is asked of.
        for (int i = 0; i < 4; i++)
            ir_descend(pool, ir_decl_of(pool, reference)->location);
        value = kind == CONSTRAINT_CASTS
                    ? check_construction(&trial, to, EXPRS(value), (Location){0})
                    : check_convert(&trial, value, to);
        pool->depth -= 4;
        broken = value->kind == EXPR_ERROR ? constraint : 0;
    }
    return broken;
}

Id check_builtin_type(Scope *scope, Word name, Ids arguments)
{
    return ir_reference(scope->pool, symbols_builtin(scope->symbols, name), arguments);
}

Id check_pointer_type(Scope *scope, Id pointee)
{
    Id decl = scope->pool->known->decls[TYPE_POINTER];
    Id *arguments = ARENA_ARRAY(scope->arena, Id, ir_decl(scope->pool, decl)->generic_count);
    arguments[0] = pointee;
    return check_complete_arguments(scope, decl, arguments);
}

const char *check_describe_broken(Scope *scope, Id constraint)
{
    Pool *pool = scope->pool;
    static const char *const verbs[] = {[CONSTRAINT_CONFORMS] = "does not conform to",
                                        [CONSTRAINT_EQUALS] = "is not",
                                        [CONSTRAINT_CONVERTS] = "is not an implicit conversion of",
                                        [CONSTRAINT_CASTS] = "cannot be made from",
                                        [CONSTRAINT_OPTIONAL] = "does not conform to"};
    return string_format(
        scope->arena, "'%s' %s '%s'", ir_describe(pool, ir_operand(pool, constraint, 0)),
        verbs[ir_node(pool, constraint)->aux], ir_describe(pool, ir_operand(pool, constraint, 1)));
}

Expr *check_report_constraint(Scope *scope, Location location, Id constraint)
{
    return check_error(scope, location, E_UNSATISFIED_CONSTRAINT, "%s",
                       check_describe_broken(scope, constraint));
}

static bool has_bad_dimension(const Pool *pool, Id type)
{
    IR_FOR_EACH (length, ids_from(ir_arguments(pool, type), 1)) {
        if (ir_is_integer(pool, length) &&
            (uint64_t)ir_integer_value(pool, length) > MAX_NAMED_DIMENSION)
            return true;
    }
    return false;
}

// While a header is checked, the conformances that its types rely on may not be known yet.
static bool can_check_constraints(const Scope *scope)
{
    return !scope->is_header && scope->checker->has_all_extensions;
}

static Expr *apply_type_arguments(Scope *scope, const Expr *generic, Ids given)
{
    Pool *pool = scope->pool;
    Id partial = generic->candidates.items[0].reference;
    const Decl *decl = ir_decl_of(pool, partial);
    Ids parameters = ir_items(pool, decl->generics);
    given = check_gather_generic_packs(scope, ir_operand(pool, partial, 0), given);
    if (decl->intrinsic == TYPE_MATRIX && given.count == 4)
        check_matrix_layout_argument(scope, given.items[--given.count]);
    Id *arguments = ARENA_ARRAY(scope->arena, Id, decl->generic_count);
    uint32_t count = 0;
    IR_FOR_EACH (outer, ir_arguments(pool, partial))
        arguments[count++] = outer;
    for (uint32_t i = 0; i < given.count && i < parameters.count; i++) {
        arguments[count] = check_generic_argument(scope, parameters.items[i], given.items[i]);
        if (!arguments[count++])
            return check_error(
                scope, generic->location, E_TYPE_MISMATCH, "'%s' cannot be the argument for '%s'",
                ir_describe(pool, given.items[i]), ir_describe(pool, parameters.items[i]));
    }
    Id reference = given.count <= parameters.count
                       ? check_complete_arguments(scope, ir_operand(pool, partial, 0), arguments)
                       : 0;
    if (!reference)
        return check_error(scope, generic->location, E_OVERLOAD,
                           "'%s' takes %u generic arguments, not %u", ir_chars(pool, decl->name),
                           parameters.count, given.count);
    if (ir_kind_is_shaped(ir_kind(pool, reference)) && has_bad_dimension(pool, reference))
        return check_error(scope, generic->location, E_BAD_ARRAY_SIZE,
                           "vectors and matrices have from 1 to %d elements each way",
                           MAX_DIMENSION);
    uint32_t incomplete_count = scope->symbols->incomplete_count;
    Id broken = can_check_constraints(scope) ? check_broken_constraint(scope, reference) : 0;
    if (broken && incomplete_count == scope->symbols->incomplete_count)
        return check_report_constraint(scope, generic->location, broken);
    return expr_of_reference(scope, reference, generic->candidates.items[0].base,
                             generic->location);
}

static bool names_function(const Scope *scope, const Expr *overloads)
{
    return ir_decl_of(scope->pool, overloads->candidates.items[0].reference)->kind >= DECL_FUNCTION;
}

Expr *check_generic_application(Scope *scope, Expr *generic, const SyntaxVec *arguments)
{
    WordVec given = {0};
    uint32_t orders = 0;
    VEC_FOR_EACH (syntax, arguments) {
        scope->matrix_order = 0;
        Expr *argument = check_expr(scope, *syntax);
        orders |= argument->kind == EXPR_CONSTANT ? 0 : scope->matrix_order;
        if (argument->kind == EXPR_OVERLOADS)
            argument = expr_type(scope, expr_as_type(scope, argument), argument->location);
        if (argument->kind == EXPR_ERROR)
            return argument;
        if (check_constant_pack(scope, argument))
            argument = expr_type(scope, check_constant_pack(scope, argument), argument->location);
        if (argument->kind != EXPR_TYPE && argument->kind != EXPR_CONSTANT)
            return check_error(scope, argument->location, E_NOT_CONSTANT,
                               "a generic argument must be a type or a compile-time constant");
        VEC_PUSH(scope->arena, &given, argument->id);
    }
    scope->matrix_order = orders;
    if (generic->kind == EXPR_ERROR)
        return generic;
    if (generic->kind != EXPR_OVERLOADS)
        return check_error(scope, generic->location, E_OVERLOAD, "this is not a generic");
    if (!names_function(scope, generic))
        return check_order_of_argument(scope, apply_type_arguments(scope, generic, IDS_OF(given)));
    expr_set_order(generic, scope->matrix_order);
    generic->id = ir_list(scope->pool, IDS_OF(given));
    return generic;
}

Id expr_as_type(Scope *scope, Expr *expr)
{
    if (expr->kind == EXPR_OVERLOADS && !names_function(scope, expr))
        expr = apply_type_arguments(scope, expr, (Ids){0});
    if (expr->kind == EXPR_TYPE)
        return expr->id;
    if (expr->kind != EXPR_ERROR)
        check_error(scope, expr->location, E_EXPECTED_TYPE, "expected a type");
    return scope->pool->known->error_type;
}

Id check_type(Scope *scope, const Syntax *syntax)
{
    scope->matrix_order = 0;
    scope->no_diff_type = 0;
    Id type = expr_as_type(scope, check_expr(scope, syntax));
    return scope->matrix_order ? check_order_of_declaration(scope, type, syntax->location) : type;
}

Id check_parameter_type(Scope *scope, const Declarator *parameter)
{
    Pool *pool = scope->pool;
    Unit *unit = &scope->checker->unit;
    Id type = check_type(scope, parameter->type);
    const Decl *function = ir_decl(pool, scope->owner);
    const AttributeVec *attributes = &unit_syntax(unit, scope->owner)->declarator.attributes;
    if (ir_kind(pool, type) != TYPE_ARRAY ||
        ir_operand(pool, type, 2) != ir_int(pool, IR_UNSIZED) ||
        function->kind > DECL_CONSTRUCTOR || parameter->modifiers & MODIFIER_UNIFORM ||
        syntax_attribute(pool, attributes, WORD_shader) ||
        syntax_attribute(pool, attributes, WORD_numthreads))
        return type;
    Id count = check_new_variable(scope->checker, DECL_VALUE_PARAMETER, scope->owner,
                                  (Declarator){.location = parameter->location},
                                  scope_basic_type(scope, TYPE_INT32));
    unit_add_generic_parameter(unit, scope->owner, count);
    return ir_magic_type(pool, TYPE_ARRAY,
                         IDS(ir_operand(pool, type, 1), symbols_parameter(scope->symbols, count)));
}

Expr *check_array_type(Scope *scope, Id element, Exprs dimensions, Location location)
{
    Pool *pool = scope->pool;
    if (exprs_have_error(dimensions))
        return expr_error(scope);
    if (ir_kind(pool, element) == TYPE_VOID)
        return check_error(scope, location, E_BAD_DECLARATION, "there are no arrays of 'void'");
    if (ir_kind(pool, element) == TYPE_ARRAY &&
        ir_operand(pool, element, 2) == ir_int(pool, IR_UNSIZED) &&
        !rules_holds_resource(scope, element))
        return check_error(scope, location, E_BAD_ARRAY_SIZE,
                           "only the outermost dimension of an array can be unsized");
    enum { MAX_DIMENSIONS = 1000 };
    uint32_t depth = 1;
    for (Id inner = element; ir_kind(pool, inner) == TYPE_ARRAY; inner = ir_operand(pool, inner, 1))
        depth++;
    if (depth > MAX_DIMENSIONS)
        ir_fatal(pool, location, E_LIMIT, "types hold one another more than %d deep",
                 MAX_DIMENSIONS);
    if (!dimensions.count)
        return expr_type(scope, ir_array_type(pool, element, IR_UNSIZED), location);
    Expr *length = check_as_specialized(scope, dimensions.items[0]);
    NodeKind kind = expr_type_kind(scope, length);
    if (dimensions.count > 1 || length->kind != EXPR_CONSTANT ||
        !(ir_kind_is_integer(kind) || kind == TYPE_ENUM || kind == TYPE_BOOL))
        return check_error(scope, length->location, E_NOT_CONSTANT,
                           "the size of an array must be a compile-time integer");
    if (ir_is_integer(pool, length->id) && (uint64_t)ir_integer_value(pool, length->id) > INT32_MAX)
        return check_error(scope, length->location, E_BAD_ARRAY_SIZE,
                           "an array cannot have %s elements", ir_describe(pool, length->id));
    length = check_cast(scope, length, scope_basic_type(scope, TYPE_INT32));
    return expr_type(scope, ir_magic_type(pool, TYPE_ARRAY, IDS(element, length->id)), location);
}
