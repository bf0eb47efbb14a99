// Carries `row_major` and `column_major` to where memory is laid out. An order is no part of a
// type: it passes to the declaration that the type is for, or into a buffer's layout argument.
// Where it can do neither and may matter, it is refused.
#include "frontend/check/checker.h"

// An order that no declaration can take: it is generic, or inside the argument of a struct.
enum { ORDER_IS_HIDDEN = MODIFIERS_OF_ORDER };

Expr *check_refuse_order(Scope *scope, Location location)
{
    return check_error(scope, location, E_UNSUPPORTED,
                       "a matrix order cannot be kept here; state it on a field of a struct, and "
                       "use that struct");
}

void check_matrix_layout_argument(Scope *scope, Id layout)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, layout) == NODE_EXPRESSION && ir_node(pool, layout)->aux == IR_CONVERT)
        layout = ir_operand(pool, layout, 1);
    if (ir_kind(pool, layout) == NODE_VALUE_PARAMETER) {
        Decl *parameter = ir_decl(pool, ir_operand(pool, layout, 1));
        if (!parameter->value)
            parameter->value = ir_integer(pool, ir_operand(pool, layout, 0), 0);
        scope->matrix_order = pool->builtins ? ORDER_IS_HIDDEN : 0;
    } else if (ir_is_integer(pool, layout) && ir_integer_value(pool, layout)) {
        scope->matrix_order =
            ir_integer_value(pool, layout) == 1 ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
    }
}

static uint32_t layout_operand(const Pool *pool, Id type)
{
    Word name = ir_builtin_struct_name(pool, type);
    return name == WORD_AppendStructuredBuffer || name == WORD_ConsumeStructuredBuffer
               ? 2
               : ir_layout_operand(ir_kind(pool, type));
}

Expr *check_order_of_argument(Scope *scope, Expr *applied)
{
    Pool *pool = scope->pool;
    uint32_t order = scope->matrix_order;
    if (!order || applied->kind != EXPR_TYPE)
        return applied;
    const Node *type = ir_node(pool, applied->id);
    uint32_t at = layout_operand(pool, applied->id);
    if (!at) {
        if ((type->kind == TYPE_STRUCT &&
             ir_builtin_struct_name(pool, applied->id) != WORD_Conditional) ||
            type->kind == TYPE_TUPLE || type->kind == TYPE_PARAMETER_BLOCK)
            scope->matrix_order = ORDER_IS_HIDDEN;
        return applied;
    }
    scope->matrix_order = 0;
    if (order == ORDER_IS_HIDDEN)
        return check_refuse_order(scope, applied->location);
    Id *operands = arena_copy(scope->arena, type->operands, type->count * sizeof(Id));
    operands[at] = check_builtin_type(
        scope, order == MODIFIER_ROW_MAJOR ? WORD___RowMajor : WORD___ColumnMajor,
        IDS(operands[at]));
    return expr_type(scope, ir_intern(pool, type->kind, 0, (Ids){operands, type->count}),
                     applied->location);
}

Id check_order_of_declaration(Scope *scope, Id type, Location location)
{
    Decl *owner =
        ir_kind(scope->pool, scope->owner) == NODE_DECL ? ir_decl(scope->pool, scope->owner) : NULL;
    if (!owner || owner->type)
        return type;
    bool is_data = owner->kind == DECL_FIELD || owner->kind == DECL_VARIABLE;
    bool may_be_stored =
        owner->kind == DECL_FUNCTION
            ? unit_syntax(&scope->checker->unit, scope->owner)->declarator.attributes.count != 0
            : is_data && !(owner->modifiers & MODIFIER_STATIC);
    if (scope->matrix_order == ORDER_IS_HIDDEN && may_be_stored)
        return check_refuse_order(scope, location)->type;
    if (owner->kind == DECL_ALIAS || (is_data && scope->matrix_order != ORDER_IS_HIDDEN))
        owner->modifiers |= scope->matrix_order;
    return type;
}

static uint32_t order_of_value(const Pool *pool, const Expr *value)
{
    while (!value->order && value->kind == EXPR_MEMBER &&
           ir_kind(pool, value->operands.items[0]->type) == TYPE_ARRAY)
        value = value->operands.items[0];
    Id buffer = (value->kind == EXPR_STORAGE || value->kind == EXPR_AT) && value->operands.count
                    ? value->operands.items[0]->type
                    : 0;
    uint32_t at = buffer ? layout_operand(pool, buffer) : 0;
    Word layout = at ? ir_builtin_struct_name(pool, ir_operand(pool, buffer, at)) : 0;
    if (layout == WORD___RowMajor || layout == WORD___ColumnMajor)
        return layout == WORD___RowMajor ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
    return (uint32_t)value->order * MODIFIER_ROW_MAJOR;
}

uint32_t check_order_of_value(const Scope *scope, const Expr *value)
{
    Id element = value->type ? ir_innermost_element(scope->pool, value->type) : 0;
    return ir_kind(scope->pool, element) == TYPE_MATRIX ? order_of_value(scope->pool, value) : 0;
}

// A struct whose only field has the order.
static Id holder_of(Scope *scope, Id type, uint32_t order)
{
    return check_builtin_type(scope, order == MODIFIER_ROW_MAJOR ? WORD___InRows : WORD___InColumns,
                              IDS(type));
}

static void hold_operand(Scope *scope, Expr **operand, uint32_t order)
{
    if (order)
        *operand = expr_op(scope, IR_CONSTRUCT, holder_of(scope, (*operand)->type, order),
                           (*operand)->location, EXPRS(*operand));
}

Expr *check_order_of_bytes(Scope *scope, Expr *call, uint32_t stated)
{
    Pool *pool = scope->pool;
    IrOp op = call->kind == EXPR_CALL ? ir_decl_of(pool, call->id)->intrinsic
                                      : (call->kind == EXPR_OP ? call->op : IR_NOP);
    if (op < IR_REINTERPRET || op > IR_STORE_BYTES || stated == ORDER_IS_HIDDEN) {
        bool is_builtin =
            call->kind == EXPR_CALL && ir_decl_of(pool, call->id)->module == MODULE_BUILTIN;
        return stated && (op || is_builtin) ? check_refuse_order(scope, call->location) : call;
    }
    if (op != IR_LOAD_BYTES) {
        Expr **value = &call->operands.items[op == IR_STORE_BYTES ? 2 : 0];
        hold_operand(scope, value,
                     stated && op == IR_STORE_BYTES ? stated : check_order_of_value(scope, *value));
    }
    if (!stated || op == IR_STORE_BYTES)
        return call;
    Id type = call->type;
    call->kind = EXPR_OP;
    call->op = op;
    call->type = holder_of(scope, type, stated);
    Expr *result = expr_element(scope, call, 0, type);
    expr_set_order(result, stated);
    return result;
}
