// The constructors of vectors and matrices.
#include "frontend/check/components.h"

void components_add(Scope *scope, Expr *value, Exprs *components)
{
    Pool *pool = scope->pool;
    int64_t count =
        ir_kind_is_shaped(expr_type_kind(scope, value)) ? ir_element_count(pool, value->type) : 0;
    if (count <= 0) {
        if (check_is_block(expr_type_kind(scope, value)))
            components_add(scope, check_contents(scope, value), components);
        else
            VEC_PUSH(scope->arena, components, value);
        return;
    }
    value = expr_once(scope, value);
    for (uint32_t i = 0; i < count; i++)
        components_add(scope, expr_element(scope, value, i, ir_element_type(pool, value->type, 0)),
                       components);
}

Expr *components_join(Scope *scope, Id type, Exprs arguments, Location location)
{
    Pool *pool = scope->pool;
    int64_t count = ir_element_count(pool, type);
    if (ir_kind(pool, type) == TYPE_MATRIX)
        count = count > 0 ? count * ir_integer_argument(pool, type, 2) : -1;
    Exprs components = {0};
    VEC_FOR_EACH (argument, &arguments)
        components_add(scope, *argument, &components);
    if (components.count != count)
        return NULL;
    VEC_FOR_EACH (component, &components) {
        *component = check_cast(scope, *component, ir_scalar_of(pool, type));
        if (!*component)
            return NULL;
    }
    if (ir_kind(pool, type) == TYPE_VECTOR)
        return expr_op(scope, IR_CONSTRUCT, type, location, components);
    Id row = ir_element_type(pool, type, 0);
    uint32_t width = (uint32_t)ir_element_count(pool, row);
    Exprs rows = {0};
    for (uint32_t at = 0; at < components.count; at += width)
        VEC_PUSH(
            scope->arena, &rows,
            expr_op(scope, IR_CONSTRUCT, row, location, (Exprs){components.items + at, width}));
    return expr_op(scope, IR_CONSTRUCT, type, location, rows);
}

Expr *components_spread(Scope *scope, Id type, Exprs values, Location location)
{
    Pool *pool = scope->pool;
    int64_t count = ir_element_count(pool, type);
    bool is_matrix = ir_kind(pool, type) == TYPE_MATRIX;
    bool has_vector = false;
    VEC_FOR_EACH (value, &values)
        has_vector |= expr_type_kind(scope, *value) == TYPE_VECTOR;
    bool is_halved = !is_matrix && count == 4 && values.count == 2 && has_vector &&
                     scope->checker->unit.language_version < 2026;
    if (!values.count || (values.count != 1 && !is_halved && !(is_matrix && values.count == count)))
        return NULL;
    Id part = is_halved ? ir_vector_type(pool, ir_scalar_of(pool, type), 2)
                        : (values.count == 1 ? type : ir_element_type(pool, type, 0));
    Exprs parts = {0};
    VEC_FOR_EACH (value, &values) {
        bool is_row = is_matrix && part != type && (*value)->kind == EXPR_LIST;
        if (!is_row && (!(*value)->type || conversion_cost(scope, *value, part) >= COST_EXPLICIT))
            return NULL;
        if (is_halved)
            components_add(scope, check_convert(scope, *value, part), &parts);
        else
            VEC_PUSH(scope->arena, &parts, check_convert(scope, *value, part));
    }
    return part == type && parts.count ? parts.items[0]
                                       : expr_op(scope, IR_CONSTRUCT, type, location, parts);
}

static uint32_t listed_size(const Expr *list)
{
    return list->operands.count ? list->operands.count : 1;
}

Exprs components_with_lists_sized(Scope *scope, Id type, Exprs values)
{
    Pool *pool = scope->pool;
    int64_t room = ir_kind(pool, type) == TYPE_VECTOR ? ir_element_count(pool, type) : 0;
    if (values.count < 2 || values.count >= room)
        return values;
    int64_t list_count = 0;
    int64_t listed = 0;
    VEC_FOR_EACH (value, &values) {
        if ((*value)->kind == EXPR_LIST) {
            list_count++;
            listed += listed_size(*value);
        } else {
            room -= expr_type_kind(scope, *value) == TYPE_VECTOR
                        ? ir_element_count(pool, (*value)->type)
                        : 1;
        }
    }
    if (room <= list_count || !list_count || (listed != room && room % list_count))
        return values;
    Exprs sized = {0};
    VEC_FOR_EACH (value, &values) {
        Expr *item = *value;
        if (item->kind == EXPR_LIST)
            item = check_list(
                scope, item,
                ir_vector_type(pool, ir_scalar_of(pool, type),
                               listed == room ? listed_size(item) : (uint32_t)(room / list_count)));
        VEC_PUSH(scope->arena, &sized, item);
    }
    return sized;
}
