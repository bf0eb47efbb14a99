// Checks variadic packs and tuples. A tuple is a pack that is one value wherever it goes.
#include "frontend/check/checker.h"

#include <stdlib.h>

Id check_pack_in(const Pool *pool, Id type)
{
    if (ir_kind(pool, type) == TYPE_TUPLE)
        return ir_operand(pool, type, 1);
    return symbols_is_pack(pool, type) ? type : 0;
}

// The type of the values in a pack of values, or 0 for a pack of types.
static Id value_type_in(Scope *scope, Id pack)
{
    const Node *node = ir_node(scope->pool, pack);
    if (node->kind == TYPE_PARAMETER)
        return symbols_decl(scope->symbols, node->operands[0], PART_SIGNATURE)->type;
    if (!ir_kind_is_type(node->kind))
        return node->operands[0];
    return node->count && (symbols_is_pack(scope->pool, pack) || node->kind == TYPE_PACK_QUERY)
               ? value_type_in(scope, node->operands[0])
               : 0;
}

// An element or a count, which is a type or a constant.
static Expr *expr_of_element(Scope *scope, Id element, Id value_type, Location location)
{
    if (!value_type)
        return expr_type(scope, element, location);
    if (ir_kind_is_type(ir_kind(scope->pool, element)))
        element = ir_intern(scope->pool, NODE_EXPRESSION, IR_PACK_VALUE, IDS(value_type, element));
    return expr_constant(scope, element, location);
}

static Expr *check_each(Scope *scope, Expr *operand, Id pack, Location location)
{
    Pool *pool = scope->pool;
    if (!scope->expanded_pack)
        return check_error(scope, location, E_TYPE_MISMATCH, "'each' must be inside 'expand'");
    Id element = symbols_each(pool, pack);
    if (!*scope->expanded_pack)
        *scope->expanded_pack =
            ir_kind(pool, pack) == TYPE_EXPAND ? symbols_expanded_pack(pool, element) : pack;
    if (!operand->type)
        return expr_of_element(scope, element, value_type_in(scope, pack), location);
    Expr *each = expr_new(scope, EXPR_EACH, element, location, EXPRS(operand));
    each->is_assignable = operand->is_assignable;
    return each;
}

// Where the pack's types are known, the pattern is checked for each of them.
static Expr *check_known_expansion(Scope *scope, const Syntax *pattern, Id pack, Location location)
{
    Exprs elements = {0};
    bool are_void = true;
    Scope inner = *scope;
    inner.expanded_pack = &pack;
    for (inner.known_element = 1; inner.known_element <= ir_items(scope->pool, pack).count;
         inner.known_element++) {
        Expr *element = check_value(&inner, pattern);
        are_void &= expr_type_kind(scope, element) == TYPE_VOID;
        VEC_PUSH(scope->arena, &elements, element);
    }
    scope->error_count = inner.error_count;
    if (are_void && elements.count)
        return expr_new(scope, EXPR_SEQUENCE, elements.items[0]->type, location, elements);
    return expr_new(scope, EXPR_PACK, check_pack_type_of(scope, elements), location, elements);
}

static Expr *check_expand(Scope *scope, const Syntax *syntax)
{
    Pool *pool = scope->pool;
    Location location = syntax->location;
    Id pack = 0;
    Scope inner = *scope;
    inner.expanded_pack = &pack;
    inner.known_element = 0;
    inner.is_quiet = true;
    Expr *pattern = check_expr(&inner, syntax->left);
    if (pack && symbols_is_counted_pack(pool, pack) && pattern->kind != EXPR_TYPE)
        return check_known_expansion(scope, syntax->left, pack, location);
    if (inner.error_count > scope->error_count) {
        inner.is_quiet = scope->is_quiet;
        check_expr(&inner, syntax->left);
        scope->error_count = inner.error_count;
        return expr_error(scope);
    }
    if (!pack)
        return check_error(scope, location, E_TYPE_MISMATCH, "'expand' needs an 'each' of a pack");
    if (!pattern->type)
        return expr_type(scope, symbols_expand(scope->symbols, expr_as_type(scope, pattern)),
                         location);
    // A type that mentions no pack still has one copy for each element.
    Id element = pattern->type;
    if (ir_kind(pool, element) != TYPE_VOID && !symbols_expanded_pack(pool, element))
        element =
            ir_intern(pool, TYPE_PACK_QUERY, PACK_REPEAT, IDS(symbols_each(pool, pack), element));
    Expr *expansion = expr_new(
        scope, EXPR_EXPAND,
        ir_kind(pool, element) == TYPE_VOID ? element : symbols_expand(scope->symbols, element),
        location, EXPRS(pattern));
    expansion->id = pack;
    // `expand each values` is the pack itself, which can be written to.
    bool is_whole =
        pattern->kind == EXPR_EACH && pattern->operands.items[0]->type == expansion->type;
    return is_whole ? pattern->operands.items[0] : expansion;
}

Id check_constant_pack(Scope *scope, const Expr *expr)
{
    const Expr *pattern = expr->kind == EXPR_EXPAND ? expr->operands.items[0] : NULL;
    return pattern && pattern->kind == EXPR_CONSTANT ? symbols_expand(scope->symbols, pattern->id)
                                                     : 0;
}

// Only a pack parameter is doubted, and only where the constraints are complete.
static bool may_be_empty(Scope *scope, Id pack)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, pack) != TYPE_PARAMETER || scope->is_header ||
        ids_contain(ir_items(pool, scope->filled_packs), pack))
        return false;
    IR_FOR_EACH (constraint, ir_items(pool, scope->environment)) {
        IR_FOR_EACH (side, ir_items(pool, constraint)) {
            if (ir_kind(pool, side) == TYPE_PACK_QUERY && ir_node(pool, side)->aux == PACK_HOLDER &&
                symbols_mentions(pool, side, pack))
                return false;
        }
    }
    return true;
}

static Expr *check_query(Scope *scope, const Syntax *syntax, Expr *operand, Id pack)
{
    Pool *pool = scope->pool;
    Location location = syntax->location;
    if (syntax->word == WORD_countof || syntax->word == WORD_nonempty) {
        bool counts = syntax->word == WORD_countof;
        return expr_of_element(
            scope, symbols_query_pack(pool, counts ? PACK_COUNT : PACK_IS_FILLED, IDS(pack)),
            scope_basic_type(scope, counts ? TYPE_INT32 : TYPE_BOOL), location);
    }
    PackQuery query = PACK_FIRST + syntax->word - WORD___first;
    if (syntax->items.count != (query == PACK_BRANCH ? 2 : 0))
        return check_error(scope, location, E_OVERLOAD, "this has the wrong number of arguments");
    if (query == PACK_BRANCH) {
        Id empty = check_type(scope, syntax->items.items[0]);
        Id outer = scope->filled_packs;
        scope->filled_packs = ir_list_append(pool, outer, pack);
        Id filled = check_type(scope, syntax->items.items[1]);
        scope->filled_packs = outer;
        return expr_type(scope, symbols_query_pack(pool, query, IDS(pack, empty, filled)),
                         location);
    }
    Id result = symbols_query_pack(pool, query, IDS(pack));
    bool is_element = query <= PACK_LAST;
    if (is_element && ir_kind(pool, pack) == TYPE_PACK && !ir_items(pool, pack).count)
        return check_error(scope, location, E_INDEX_OUT_OF_BOUNDS, "this pack is empty");
    if (is_element && may_be_empty(scope, pack))
        return check_error(scope, location, E_INDEX_OUT_OF_BOUNDS,
                           "this pack may be empty; add 'where nonempty(%s)'",
                           ir_describe(pool, pack));
    if (!is_element && ir_kind(pool, operand->type ? operand->type : operand->id) == TYPE_TUPLE)
        result = ir_magic_type(pool, TYPE_TUPLE, IDS(result));
    if (!operand->type)
        return expr_of_element(scope, result, is_element ? value_type_in(scope, pack) : 0,
                               location);
    return expr_op(scope, IR_PACK_PART, result, location,
                   EXPRS(operand, expr_constant(scope, ir_int(pool, query), location)));
}

Expr *check_pack_operator(Scope *scope, const Syntax *syntax)
{
    Pool *pool = scope->pool;
    Location location = syntax->location;
    if (syntax->word == WORD_expand)
        return check_expand(scope, syntax);
    Expr *operand = check_expr(scope, syntax->left);
    if (operand->kind == EXPR_ERROR)
        return operand;
    if (syntax->word == WORD_where) {
        if (operand->kind != EXPR_CONSTANT)
            return check_error(scope, location, E_NOT_CONSTANT, "expected a compile-time constant");
        return expr_type(scope, ir_intern(pool, TYPE_PACK_QUERY, PACK_HOLDER, IDS(operand->id)),
                         location);
    }
    Id type = check_constant_pack(scope, operand);
    if (type)
        operand = expr_type(scope, type, location);
    type = operand->type ? operand->type : expr_as_type(scope, operand);
    Id pack = check_pack_in(pool, type);
    if (!pack && syntax->word == WORD_countof &&
        (ir_kind(pool, type) == TYPE_ARRAY || ir_kind(pool, type) == TYPE_VECTOR))
        return expr_constant(scope, ir_operand(pool, type, 2), location);
    if (!pack)
        return check_error(scope, location, E_TYPE_MISMATCH, "'%s' is not a pack",
                           ir_describe(pool, type));
    if (syntax->word != WORD_each)
        return check_query(scope, syntax, operand, pack);
    if (!scope->known_element)
        return check_each(scope, operand, pack, location);
    if (!symbols_is_counted_pack(pool, pack) ||
        ir_items(pool, pack).count != ir_items(pool, *scope->expanded_pack).count)
        return check_error(scope, location, E_TYPE_MISMATCH,
                           "packs that are expanded together must have one length");
    Id element = ir_operand(pool, pack, scope->known_element - 1);
    return operand->type ? expr_element(scope, operand, scope->known_element - 1, element)
                         : expr_of_element(scope, element, value_type_in(scope, pack), location);
}

Exprs check_spread_packs(Scope *scope, Exprs arguments)
{
    bool has_pack = false;
    VEC_FOR_EACH (argument, &arguments)
        has_pack |= expr_type_kind(scope, *argument) == TYPE_PACK;
    if (!has_pack)
        return arguments;
    Exprs spread = {0};
    VEC_FOR_EACH (argument, &arguments) {
        Expr *pack = *argument;
        if (!symbols_is_counted_pack(scope->pool, pack->type)) {
            VEC_PUSH(scope->arena, &spread, pack);
            continue;
        }
        Ids types = ir_items(scope->pool, pack->type);
        Expr *once = pack->is_assignable ? pack : expr_once(scope, pack);
        for (uint32_t i = 0; i < types.count; i++)
            VEC_PUSH(scope->arena, &spread,
                     pack->kind == EXPR_PACK ? pack->operands.items[i]
                                             : expr_element(scope, once, i, types.items[i]));
    }
    return spread;
}

Exprs check_gather_packs(Scope *scope, Id reference, Exprs arguments, Location location)
{
    Pool *pool = scope->pool;
    Ids parameters = ir_items(pool, ir_decl_of(pool, reference)->parameters);
    uint32_t pack_count = 0;
    IR_FOR_EACH (parameter, parameters)
        pack_count += symbols_is_pack(pool, ir_field(pool, parameter)->type);
    uint32_t single_count = parameters.count - pack_count;
    if (!pack_count || arguments.count < single_count ||
        (arguments.count - single_count) % pack_count)
        return arguments;
    Exprs gathered = {0};
    Expr **next = arguments.items;
    IR_FOR_EACH (parameter, parameters) {
        bool is_pack = symbols_is_pack(pool, ir_field(pool, parameter)->type);
        uint32_t length = is_pack ? (arguments.count - single_count) / pack_count : 1;
        Expr *argument =
            is_pack ? expr_new(scope, EXPR_LIST, 0, location, (Exprs){next, length, 0}) : *next;
        argument->is_gathered |= is_pack;
        VEC_PUSH(scope->arena, &gathered, argument);
        next += length;
    }
    return gathered;
}

Id check_pack_type_of(Scope *scope, Exprs values)
{
    WordVec types = {0};
    VEC_FOR_EACH (value, &values)
        VEC_PUSH(scope->arena, &types, (*value)->type);
    return ids_contain(IDS_OF(types), 0) ? 0 : symbols_pack(scope->pool, IDS_OF(types));
}

Expr *check_pack_list(Scope *scope, Expr *list, Id type)
{
    Pool *pool = scope->pool;
    Exprs items = list->operands;
    if (items.count == 1 && symbols_is_pack(pool, items.items[0]->type))
        return check_convert(scope, items.items[0], type);
    if (ir_kind(pool, type) != TYPE_PACK || ir_items(pool, type).count != items.count)
        return check_error(scope, list->location, E_TYPE_MISMATCH, "these values do not match (%s)",
                           ir_describe(pool, type));
    Exprs converted = {0};
    bool is_assignable = symbols_is_counted_pack(pool, type);
    for (uint32_t i = 0; i < items.count; i++) {
        VEC_PUSH(scope->arena, &converted,
                 check_convert(scope, items.items[i], ir_operand(pool, type, i)));
        is_assignable &= VEC_LAST(&converted)->is_assignable;
    }
    Expr *pack = expr_new(scope, EXPR_PACK, type, list->location, converted);
    pack->is_assignable = is_assignable;
    return pack;
}

Ids check_gather_generic_packs(Scope *scope, Id decl, Ids given)
{
    Pool *pool = scope->pool;
    Ids parameters = ir_items(pool, ir_decl(pool, decl)->generics);
    uint32_t first = parameters.count;
    while (first && ir_decl(pool, parameters.items[first - 1])->modifiers & MODIFIER_PACK)
        first--;
    uint32_t pack_count = parameters.count - first;
    if (!pack_count || given.count <= first || (given.count - first) % pack_count)
        return given;
    uint32_t length = (given.count - first) / pack_count;
    Id *gathered = arena_take(scope->arena, parameters.count * sizeof(Id));
    for (uint32_t i = 0; i < parameters.count; i++)
        gathered[i] =
            i < first
                ? given.items[i]
                : symbols_pack(pool, (Ids){given.items + first + (i - first) * length, length});
    return (Ids){gathered, parameters.count};
}

Expr *check_tuple(Scope *scope, Exprs values, Location location)
{
    VEC_FOR_EACH (value, &values)
        *value = expr_as_value(scope, *value);
    Id type = ir_magic_type(scope->pool, TYPE_TUPLE, IDS(check_pack_type_of(scope, values)));
    return expr_new(scope, EXPR_PACK, type, location, values);
}

Expr *check_tuple_member(Scope *scope, Expr *tuple, const char *name, Location location)
{
    Pool *pool = scope->pool;
    Id pack = check_pack_in(pool, tuple->type);
    Ids types = ir_kind(pool, pack) == TYPE_PACK ? ir_items(pool, pack) : (Ids){0};
    Expr *once = expr_new(scope, EXPR_PLACE_ONCE, tuple->type, location, EXPRS(tuple));
    once->is_assignable = tuple->is_assignable;
    Map seen = {0};
    Exprs elements = {0};
    while (name[0] == '_' && name[1] >= '0' && name[1] <= '9') {
        unsigned long index = strtoul(name + 1, (char **)&name, 10);
        for (unsigned long i = 0; i <= index; i++) {
            if (i >= types.count || symbols_is_pack(pool, types.items[i]))
                return NULL;
        }
        map_put(scope->arena, &seen, index + 1, 1);
        VEC_PUSH(scope->arena, &elements,
                 expr_element(scope, once, (uint32_t)index, types.items[index]));
    }
    if (*name || elements.count == 1)
        return *name ? NULL : elements.items[0];
    Expr *swizzle = check_tuple(scope, elements, location);
    swizzle->is_assignable = tuple->is_assignable && seen.count == elements.count;
    return swizzle;
}
