// The rules of conversion: what each costs, and the expression that does it.
#include "frontend/check/checker.h"
#include "frontend/dynamic/dynamic.h"
#include "frontend/rules/rules.h"

#include <string.h>

typedef enum Method {
    METHOD_NONE,
    METHOD_SAME,
    METHOD_NUMERIC,
    METHOD_BIT_CAST,
    METHOD_BY_ADDRESS, // between a pointer and a bool or a narrow integer
    METHOD_CONTENTS,
    METHOD_TO_BASE,
    METHOD_TO_INTERFACE,
    METHOD_TO_OPTIONAL,
    METHOD_CONSTRUCTOR,
    METHOD_PROMISED,
} Method;

typedef struct Conversion {
    Method method;
    unsigned cost;
} Conversion;

static const Conversion impossible = {METHOD_NONE, COST_IMPOSSIBLE};

static bool conforms_to_builtin(Scope *scope, Id type, Word interface)
{
    Id decl = symbols_builtin(scope->symbols, interface);
    return symbols_is_subtype(scope->symbols, type, ir_reference(scope->pool, decl, (Ids){0}),
                              scope->environment);
}

NumberClass check_number_class(Scope *scope, Id type)
{
    Id scalar = ir_scalar_of(scope->pool, type);
    NodeKind kind = ir_kind(scope->pool, scalar);
    if (ir_kind_is_scalar(kind))
        return kind == TYPE_BOOL ? NUMBER_BOOL
                                 : (ir_kind_is_float(kind) ? NUMBER_FLOAT : NUMBER_INTEGER);
    if (kind != TYPE_PARAMETER && kind != TYPE_ASSOCIATED)
        return NUMBER_NONE;
    if (conforms_to_builtin(scope, scalar, WORD___BuiltinFloatingPointType))
        return NUMBER_FLOAT;
    if (conforms_to_builtin(scope, scalar, WORD___BuiltinIntegerType))
        return NUMBER_INTEGER;
    if (conforms_to_builtin(scope, scalar, WORD___BuiltinArithmeticType))
        return NUMBER_ARITHMETIC;
    if (conforms_to_builtin(scope, scalar, WORD___BuiltinLogicalType))
        return NUMBER_LOGICAL;
    return conforms_to_builtin(scope, scalar, WORD___BuiltinType) ? NUMBER_UNKNOWN : NUMBER_NONE;
}

static unsigned integer_cost(NodeKind from, NodeKind to)
{
    bool is_wider = ir_scalar_bits(to) > ir_scalar_bits(from);
    if (ir_scalar_bits(to) < ir_scalar_bits(from))
        return COST_NARROWING;
    if (ir_kind_is_signed(from) == ir_kind_is_signed(to))
        return COST_PROMOTION + (to == TYPE_INTPTR || to == TYPE_UINTPTR);
    if (ir_kind_is_signed(from))
        return COST_SIGNED_TO_UNSIGNED + is_wider;
    return is_wider ? COST_UNSIGNED_TO_WIDER_SIGNED : COST_UNSIGNED_TO_SIGNED;
}

// Among equal costs, the nearer width wins, and int wins over other integers.
static unsigned builtin_scalar_cost(NodeKind from, NodeKind to)
{
    bool is_wide = ir_scalar_bits(to) == 64;
    if (to == TYPE_BOOL)
        return ir_kind_is_float(from) ? COST_NARROWING + 3 : COST_NARROWING;
    if (ir_kind_is_float(from))
        return to > from ? COST_PROMOTION + is_wide
                         : COST_NARROWING + (to != TYPE_INT32 && to != TYPE_FLOAT);
    if (from == TYPE_BOOL && ir_kind_is_float(to))
        return COST_NARROWING + (to != TYPE_FLOAT);
    if (ir_kind_is_float(to))
        return to == TYPE_HALF ? COST_DEFAULT : COST_INTEGER_TO_FLOAT + is_wide;
    if (from == TYPE_BOOL && ir_kind_is_signed(to))
        return to == TYPE_INT32 ? COST_BOOL_TO_INT : COST_UNSIGNED_TO_WIDER_SIGNED;
    if (from == TYPE_BOOL)
        return COST_PROMOTION + (to != TYPE_UINT32);
    return integer_cost(from, to) + is_wide;
}

unsigned conversion_literal_bits(const Pool *pool, Id literal)
{
    uint64_t value = (uint64_t)ir_integer_value(pool, literal);
    bool is_signed = ir_kind_is_signed(ir_kind(pool, ir_operand(pool, literal, 0)));
    uint64_t magnitude = is_signed && value > INT64_MAX ? 0 - value : value;
    unsigned bits = 8;
    while (bits < 64 && magnitude >> bits)
        bits *= 2;
    return bits;
}

static unsigned literal_cost(NodeKind from, NodeKind to)
{
    unsigned cost =
        ir_kind_is_signed(from) == ir_kind_is_signed(to)
            ? COST_LITERAL_IN_RANGE
            : (ir_kind_is_signed(to) ? COST_LITERAL_TO_SIGNED : COST_LITERAL_TO_UNSIGNED);
    return cost + (ir_scalar_bits(to) == 32 ? 0 : 1 + (to - TYPE_INT8) % 5);
}

static unsigned scalar_cost(Scope *scope, Id from, Id to, Id literal)
{
    Pool *pool = scope->pool;
    NodeKind from_kind = ir_kind(pool, from);
    NodeKind to_kind = ir_kind(pool, to);
    if (from == to)
        return COST_NONE;
    if (ir_kind_is_scalar(from_kind) && ir_kind_is_scalar(to_kind)) {
        if (literal && ir_kind_is_integer(to_kind) &&
            conversion_literal_bits(pool, literal) <= ir_scalar_bits(to_kind))
            return literal_cost(from_kind, to_kind);
        return builtin_scalar_cost(from_kind, to_kind);
    }
    if (from_kind == TYPE_ENUM || to_kind == TYPE_ENUM) {
        bool is_unscoped =
            from_kind == TYPE_ENUM && ir_decl_of(pool, from)->modifiers & MODIFIER_TRANSPARENT;
        if (!check_number_class(scope, from_kind == TYPE_ENUM ? to : from) && from_kind != to_kind)
            return COST_IMPOSSIBLE;
        if (to_kind == TYPE_ENUM)
            return COST_EXPLICIT;
        if (symbols_type(scope->symbols, from) == to)
            return COST_PROMOTION;
        if (to_kind == TYPE_BOOL)
            return COST_ENUM_TO_BOOL;
        return is_unscoped ? COST_LENIENT : COST_EXPLICIT;
    }
    if (ir_kind_is_scalar(to_kind) && from_kind == TYPE_PARAMETER &&
        conforms_to_builtin(scope, from, WORD___EnumType))
        return to_kind == TYPE_BOOL ? COST_ENUM_TO_BOOL : COST_EXPLICIT;
    NumberClass target = check_number_class(scope, to);
    if (!target || !check_number_class(scope, from) || ir_kind_is_shaped(from_kind) ||
        ir_kind_is_shaped(to_kind))
        return COST_IMPOSSIBLE;
    bool is_natural =
        ir_kind_is_integer(from_kind) || (ir_kind_is_float(from_kind) && target == NUMBER_FLOAT);
    return is_natural && target >= NUMBER_ARITHMETIC ? COST_DEFAULT : COST_EXPLICIT;
}

static int64_t column_count(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_MATRIX ? ir_integer_argument(pool, type, 2) : 1;
}

static unsigned shape_cost(Pool *pool, Id from, Id to)
{
    NodeKind from_kind = ir_kind(pool, from);
    NodeKind to_kind = ir_kind(pool, to);
    if (ir_with_scalar(pool, from, ir_scalar_of(pool, to)) == to)
        return COST_NONE;
    if (!ir_kind_is_shaped(from_kind))
        return to_kind == TYPE_VECTOR ? COST_SCALAR_TO_VECTOR : COST_SCALAR_TO_MATRIX;
    int64_t rows = ir_element_count(pool, from);
    if (from_kind == TYPE_VECTOR && rows == 1)
        return COST_FROM_ONE_COMPONENT + shape_cost(pool, ir_scalar_of(pool, from), to);
    if (!ir_kind_is_shaped(to_kind))
        return COST_EXPLICIT;
    int64_t to_rows = ir_element_count(pool, to);
    bool shrinks = from_kind == to_kind && to_rows > 0 && to_rows <= rows &&
                   column_count(pool, to) > 0 && column_count(pool, to) <= column_count(pool, from);
    return shrinks ? COST_EXPLICIT : COST_IMPOSSIBLE;
}

// `cost` is that of the scalars. slangc changes both them and the shape only in some cases.
static unsigned numeric_cost(Pool *pool, Id from, Id to, unsigned cost)
{
    unsigned shape = shape_cost(pool, from, to);
    NodeKind kind = ir_kind(pool, from);
    bool is_to_matrix = ir_kind(pool, to) == TYPE_MATRIX;
    if (is_to_matrix && kind == TYPE_FLOAT && ir_scalar_kind(pool, to) == TYPE_HALF)
        return shape + 1;
    if (is_to_matrix && ((kind == TYPE_FLOAT && ir_scalar_kind(pool, to) == TYPE_DOUBLE) ||
                         (kind == TYPE_INT32 && ir_scalar_kind(pool, to) == TYPE_INT16)))
        return cost + shape;
    if (is_to_matrix && kind == TYPE_INT32 && ir_kind_is_float(ir_scalar_kind(pool, to)))
        return COST_INTEGER_TO_FLOAT + shape + (ir_scalar_kind(pool, to) != TYPE_FLOAT);
    bool is_lenient = shape && (kind == TYPE_VECTOR ? cost || is_to_matrix : cost && is_to_matrix);
    return cost + shape + (is_lenient ? COST_LENIENT : 0);
}

Id check_base_struct(Scope *scope, Id type)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, type) != TYPE_STRUCT)
        return 0;
    Ids bases = ir_items(pool, symbols_decl_of(scope->symbols, type, PART_BASES)->bases);
    bool has_base = bases.count && ir_kind(pool, bases.items[0]) == TYPE_STRUCT;
    return has_base ? symbols_substitute(scope->symbols, bases.items[0], type) : 0;
}

// A constructor marked `[__implicit_conversion]` that takes the type, or 0.
static Id converting_constructor(Scope *scope, Id from, Id to, unsigned *cost)
{
    Pool *pool = scope->pool;
    Candidates constructors = {0};
    if ((ir_kind(pool, to) != TYPE_STRUCT && !ir_kind_is_opaque(ir_kind(pool, to))) ||
        scope->is_in_conversion)
        return 0;
    lookup_constructors(scope, to, (Exprs){0}, &constructors);
    Candidates marked = {0};
    VEC_FOR_EACH (constructor, &constructors) {
        if (symbols_attribute(scope->symbols, ir_operand(pool, constructor->reference, 0),
                              WORD___implicit_conversion))
            VEC_PUSH(scope->arena, &marked, *constructor);
    }
    if (!marked.count)
        return 0;
    Scope trial = *scope;
    trial.is_quiet = trial.is_in_conversion = true;
    Expr *value = expr_with_id(scope, EXPR_COMPUTED, from, 0, (Location){0});
    unsigned argument_cost;
    Id reference = check_best_overload(&trial, marked, EXPRS(value), &argument_cost);
    if (!reference)
        return 0;
    int64_t units =
        ir_attribute_integer(pool,
                             symbols_attribute(scope->symbols, ir_operand(pool, reference, 0),
                                               WORD___implicit_conversion),
                             0, COST_DEFAULT / COST_UNIT);
    *cost = (argument_cost ? argument_cost + COST_LENIENT : 0) +
            (units >= 0 && units < COST_EXPLICIT / COST_UNIT ? (unsigned)units * COST_UNIT
                                                             : COST_EXPLICIT);
    return reference;
}

static Conversion classify_pointer(const Pool *pool, Id from, Id to)
{
    NodeKind other = ir_kind(pool, ir_kind(pool, from) == TYPE_POINTER ? to : from);
    if (ir_kind(pool, to) == TYPE_BOOL)
        return (Conversion){METHOD_BY_ADDRESS, COST_POINTER_TO_BOOL};
    // Only the access differs, and the first allows writing.
    if (other == TYPE_POINTER && ir_pointee(pool, from) == ir_pointee(pool, to) &&
        ir_operand(pool, from, 4) == ir_operand(pool, to, 4) &&
        ir_is_integer(pool, ir_operand(pool, from, 2)) && !ir_integer_argument(pool, from, 1))
        return (Conversion){METHOD_BIT_CAST, COST_TO_BASE};
    if (ir_kind(pool, from) == ir_kind(pool, to))
        return (Conversion){METHOD_BIT_CAST, ir_kind(pool, ir_pointee(pool, to)) == TYPE_VOID
                                                 ? COST_DEFAULT
                                                 : COST_EXPLICIT};
    if (!ir_kind_is_integer(other))
        return impossible;
    return (Conversion){ir_scalar_bits(other) == 64 ? METHOD_BIT_CAST : METHOD_BY_ADDRESS,
                        COST_EXPLICIT};
}

// A parameter that is written unsized has a generic size, but can be used as what it says it is.
static bool is_written_as(const Pool *pool, Id from, Id to)
{
    if (ir_kind(pool, from) != TYPE_ARRAY || !ir_is_unsized_array(pool, to) ||
        ir_operand(pool, from, 1) != ir_operand(pool, to, 1))
        return false;
    Id count = ir_operand(pool, from, 2);
    return ir_kind(pool, count) == NODE_VALUE_PARAMETER &&
           !ir_decl(pool, ir_operand(pool, count, 1))->name;
}

// A vector of floats converts to one of other numbers even if either scalar is generic.
static bool converts_float_vector(Scope *scope, Id from, Id to)
{
    return ir_kind(scope->pool, from) == TYPE_VECTOR && ir_kind(scope->pool, to) == TYPE_VECTOR &&
           check_number_class(scope, from) == NUMBER_FLOAT &&
           check_number_class(scope, to) >= NUMBER_INTEGER;
}

static Conversion classify(Scope *scope, Id from, Id to, Id literal)
{
    Pool *pool = scope->pool;
    if (scope->environment) {
        from = symbols_canonical(scope->symbols, from, scope->environment);
        to = symbols_canonical(scope->symbols, to, scope->environment);
    }
    if (from == to || ir_has(pool, from, NODE_HAS_ERROR) || ir_has(pool, to, NODE_HAS_ERROR))
        return (Conversion){METHOD_SAME, COST_NONE};
    NodeKind from_kind = ir_kind(pool, from);
    NodeKind to_kind = ir_kind(pool, to);
    unsigned cost = scalar_cost(scope, ir_scalar_of(pool, from), ir_scalar_of(pool, to),
                                ir_kind_is_shaped(to_kind) ? 0 : literal);
    if (cost == COST_EXPLICIT && converts_float_vector(scope, from, to))
        cost = COST_DEFAULT;
    if (cost < COST_IMPOSSIBLE)
        return (Conversion){METHOD_NUMERIC, numeric_cost(pool, from, to, cost)};
    IR_FOR_EACH (constraint, ir_items(pool, scope->environment)) {
        const Node *node = ir_node(pool, constraint);
        if ((node->aux == CONSTRAINT_CONVERTS || node->aux == CONSTRAINT_CASTS) &&
            node->operands[0] == to && node->operands[1] == from)
            return (Conversion){METHOD_PROMISED,
                                node->aux == CONSTRAINT_CASTS ? COST_EXPLICIT : COST_DEFAULT};
    }
    if (is_written_as(pool, from, to))
        return (Conversion){METHOD_BIT_CAST, COST_NONE};
    cost = optional_conversion_cost(scope, from, to);
    if (cost < COST_IMPOSSIBLE)
        return (Conversion){METHOD_TO_OPTIONAL, cost};
    if (check_is_block(from_kind) ||
        (check_is_descriptor_handle(pool, from) && ir_pointee(pool, from) == to))
        return (Conversion){METHOD_CONTENTS,
                            COST_SCALAR_TO_MATRIX +
                                classify(scope, ir_pointee(pool, from), to, 0).cost};
    if (from_kind == TYPE_POINTER || to_kind == TYPE_POINTER)
        return classify_pointer(pool, from, to);
    bool is_to_interface = ir_kind_is_interface(to_kind);
    if ((is_to_interface || check_base_struct(scope, from)) &&
        symbols_is_subtype(scope->symbols, from, to, scope->environment))
        return (Conversion){is_to_interface ? METHOD_TO_INTERFACE : METHOD_TO_BASE, COST_TO_BASE};
    return converting_constructor(scope, from, to, &cost) ? (Conversion){METHOD_CONSTRUCTOR, cost}
                                                          : impossible;
}

unsigned conversion_cost_of_type(Scope *scope, Id from, Id to)
{
    return from == to ? COST_NONE : classify(scope, from, to, 0).cost;
}

static unsigned pack_cost(Scope *scope, Exprs values, Id to)
{
    Pool *pool = scope->pool;
    Ids types = ir_kind(pool, to) == TYPE_PACK ? ir_items(pool, to) : (Ids){&to, 1};
    unsigned cost = types.count == values.count ? COST_DEFAULT : COST_IMPOSSIBLE;
    for (uint32_t i = 0; i < values.count && cost < COST_EXPLICIT; i++)
        cost += conversion_cost(scope, values.items[i], types.items[i]);
    return cost;
}

static bool takes_same_arguments(Scope *scope, Id closure, Id interface)
{
    Pool *pool = scope->pool;
    Id bases = ir_decl_of(pool, closure)->bases;
    return bases && ir_arguments(pool, interface).count == 2 &&
           symbols_substitute(scope->symbols, ir_operand(pool, ir_operand(pool, bases, 0), 2),
                              closure) == ir_operand(pool, interface, 2);
}

// Whether it becomes an `IFunc` only by way of a new lambda that calls it.
static bool needs_wrapper(Scope *scope, const Expr *value, Id to)
{
    return ir_kind(scope->pool, to) == TYPE_INTERFACE &&
           (value->kind == EXPR_OVERLOADS ||
            (check_closure_function(scope, value->type) &&
             !check_fields_of(scope, value->type).count &&
             takes_same_arguments(scope, value->type, to) &&
             !symbols_is_subtype(scope->symbols, value->type, to, scope->environment)));
}

// The value opened, if that gives it the type: as in `shape.equals(shape)`. Else null.
static Expr *opened_as(Scope *scope, Expr *value, Id to)
{
    if (ir_kind(scope->pool, to) != TYPE_OPENED)
        return NULL;
    Expr *opened = check_open(scope, value);
    return opened->type == to ? opened : NULL;
}

unsigned conversion_cost(Scope *scope, Expr *value, Id to)
{
    if (value->type == to || opened_as(scope, value, to))
        return COST_NONE;
    if (value->kind == EXPR_NULL)
        return ir_kind(scope->pool, to) == TYPE_POINTER ? COST_TO_BASE : COST_IMPOSSIBLE;
    if (needs_wrapper(scope, value, to))
        return check_function_value(scope, value, to) ? COST_DEFAULT : COST_IMPOSSIBLE;
    if (value->kind == EXPR_OVERLOADS)
        return COST_IMPOSSIBLE;
    if (value->kind == EXPR_LIST && symbols_is_pack(scope->pool, to))
        return pack_cost(scope, value->operands, to);
    if (value->kind != EXPR_LIST)
        return classify(scope, value->type, to, value->is_literal ? value->id : 0).cost;
    Scope trial = *scope;
    trial.is_quiet = true;
    return check_list(&trial, value, to)->kind == EXPR_ERROR ? COST_IMPOSSIBLE : COST_DEFAULT;
}

static Expr *reshape(Scope *scope, Expr *value, Id to)
{
    Pool *pool = scope->pool;
    if (value->type == to || !ir_kind_is_shaped(expr_type_kind(scope, value)))
        return expr_op(scope, IR_SPLAT, to, value->location, EXPRS(value));
    Id element = ir_element_type(pool, value->type, 0);
    if (ir_kind(pool, to) != expr_type_kind(scope, value) ||
        ir_element_count(pool, value->type) == 1)
        return reshape(scope, expr_element(scope, value, 0, element), to);
    value = expr_once(scope, value);
    Exprs parts = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, to); i++)
        VEC_PUSH(
            scope->arena, &parts,
            reshape(scope, expr_element(scope, value, i, element), ir_element_type(pool, to, 0)));
    return expr_op(scope, IR_CONSTRUCT, to, value->location, parts);
}

static Expr *apply(Scope *scope, Method method, Expr *value, Id to)
{
    Pool *pool = scope->pool;
    Location location = value->location;
    unsigned cost;
    switch (method) {
    case METHOD_NUMERIC:
        // A constant of an enum has the range of the tag.
        if (ir_kind(pool, to) == TYPE_ENUM && value->type != symbols_type(scope->symbols, to))
            value = check_cast(scope, value, symbols_type(scope->symbols, to));
        return reshape(scope,
                       expr_op(scope, IR_CONVERT,
                               ir_with_scalar(pool, value->type, ir_scalar_of(pool, to)), location,
                               EXPRS(value)),
                       to);
    case METHOD_PROMISED:
        return expr_op(scope, IR_COERCE, to, location,
                       EXPRS(value, expr_constant(scope, value->type, location)));
    case METHOD_BY_ADDRESS:
        return check_cast(scope, check_cast(scope, value, scope_basic_type(scope, TYPE_UINT64)),
                          to);
    case METHOD_CONTENTS:
        return check_cast(scope, check_dereference(scope, value), to);
    case METHOD_TO_BASE:
        return check_cast(scope,
                          expr_element(scope, value, 0, check_base_struct(scope, value->type)), to);
    case METHOD_TO_INTERFACE:
        return expr_op(scope, IR_WRAP, to, location, EXPRS(value));
    case METHOD_TO_OPTIONAL:
        return check_optional_conversion(scope, value, to);
    case METHOD_CONSTRUCTOR:
        return expr_call(scope, converting_constructor(scope, value->type, to, &cost), NULL,
                         EXPRS(value), location);
    default:
        if (method == METHOD_SAME && value->is_assignable) {
            Expr *place = expr_new(scope, EXPR_CONVERTED, to, location, EXPRS(value));
            place->is_assignable = true;
            return place;
        }
        return expr_op(scope, IR_BIT_CAST, to, location, EXPRS(value));
    }
}

static Expr *convert_below(Scope *scope, Expr *value, Id to, unsigned limit)
{
    if (value->type == to || value->kind == EXPR_ERROR)
        return value;
    Expr *opened = opened_as(scope, value, to);
    if (opened)
        return opened;
    Expr *function =
        needs_wrapper(scope, value, to) ? check_function_value(scope, value, to) : NULL;
    if (function)
        return apply(scope, METHOD_TO_INTERFACE, function, to);
    if (value->kind == EXPR_OVERLOADS)
        return expr_as_value(scope, value);
    if (value->kind == EXPR_LIST && ir_is_unsized_array(scope->pool, to))
        return check_error(scope, value->location, E_BAD_INITIALIZER,
                           "a list can give '%s' a size only where it declares a variable",
                           ir_describe(scope->pool, to));
    if (value->kind == EXPR_LIST)
        return symbols_is_pack(scope->pool, to) ? check_pack_list(scope, value, to)
                                                : check_list(scope, value, to);
    if (value->kind == EXPR_NULL)
        return ir_kind(scope->pool, to) == TYPE_POINTER
                   ? expr_constant(scope, ir_zero(scope->pool, to), value->location)
                   : NULL;
    Conversion conversion = classify(scope, value->type, to, 0);
    return conversion.cost < limit ? apply(scope, conversion.method, value, to) : NULL;
}

Expr *check_cast(Scope *scope, Expr *value, Id to)
{
    return convert_below(scope, value, to, COST_IMPOSSIBLE);
}

Expr *check_convert(Scope *scope, Expr *value, Id to)
{
    Expr *converted = convert_below(scope, value, to, COST_EXPLICIT);
    if (converted)
        return converted;
    // An opened type is described as its interface.
    bool is_opened = ir_has(scope->pool, to, NODE_HAS_OPENED) ||
                     (value->type && ir_has(scope->pool, value->type, NODE_HAS_OPENED));
    const char *wanted = ir_describe(scope->pool, to);
    const char *given = value->type ? ir_describe(scope->pool, value->type) : "nullptr";
    return check_error(scope, value->location, E_TYPE_MISMATCH,
                       "expected a value of type '%s', but got '%s'%s", wanted, given,
                       is_opened && strcmp(wanted, given) == 0
                           ? "; one of them is of the type inside a particular interface value"
                           : "");
}

Id check_join_types(Scope *scope, Id left, Id right)
{
    Pool *pool = scope->pool;
    if (left == right)
        return left;
    Id left_scalar = ir_scalar_of(pool, left);
    Id right_scalar = ir_scalar_of(pool, right);
    unsigned to_right = classify(scope, left_scalar, right_scalar, 0).cost;
    unsigned to_left = classify(scope, right_scalar, left_scalar, 0).cost;
    if (to_left >= COST_EXPLICIT && to_right >= COST_EXPLICIT)
        return 0;
    Id scalar = to_left <= to_right ? left_scalar : right_scalar;
    left = ir_with_scalar(pool, left, scalar);
    right = ir_with_scalar(pool, right, scalar);
    to_right = shape_cost(pool, left, right);
    to_left = shape_cost(pool, right, left);
    if (to_left >= COST_EXPLICIT && to_right >= COST_EXPLICIT)
        return 0;
    return to_left <= to_right ? left : right;
}

Id check_common_type(Scope *scope, Expr *left, Expr *right)
{
    if (!left->type || !right->type)
        return left->type ? left->type : right->type;
    return check_join_types(scope, left->type, right->type);
}

// slangc infers it as a generic argument, so a bool or a matrix can keep its type beside a float.
Id check_choice_type(Scope *scope, Expr *first, Expr *second, bool is_per_component)
{
    Pool *pool = scope->pool;
    Id type = check_common_type(scope, first, second);
    if (first->type == second->type || !first->type || !second->type ||
        !ir_kind_is_float(ir_scalar_kind(pool, type)))
        return type;
    bool is_second_leading = !is_per_component &&
                             ir_kind_is_shaped(expr_type_kind(scope, second)) &&
                             !ir_kind_is_shaped(expr_type_kind(scope, first));
    Id leading = ir_scalar_of(pool, is_second_leading ? second->type : first->type);
    NodeKind kind = ir_kind(pool, leading);
    bool is_kept = ir_kind(pool, type) == TYPE_MATRIX
                       ? kind == TYPE_HALF && (expr_type_kind(scope, first) == TYPE_FLOAT ||
                                               expr_type_kind(scope, second) == TYPE_FLOAT)
                       : kind == TYPE_BOOL;
    return is_kept ? ir_with_scalar(pool, type, leading) : type;
}

bool check_enum_operands(Scope *scope, Expr **left, Expr **right)
{
    bool is_left = expr_type_kind(scope, *left) == TYPE_ENUM;
    Id tag = symbols_type(scope->symbols, (is_left ? *left : *right)->type);
    Expr **other = is_left ? right : left;
    Id type = (*other)->type;
    if (ir_kind(scope->pool, type) == TYPE_ENUM)
        return symbols_type(scope->symbols, type) == tag;
    if (ir_kind_is_scalar(ir_scalar_kind(scope->pool, type)))
        *other = rules_convert(scope, *other, ir_with_scalar(scope->pool, type, tag));
    return true;
}
