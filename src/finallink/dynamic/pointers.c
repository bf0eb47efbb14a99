// An `Optional` of a pointer is linked as only that pointer, and null is `none`. Generic code still
// treats it as a struct, so both its fields lead to the pointer here.
#include "finallink/dynamic/internal.h"

enum { FIELD_VALUE, FIELD_HAS_VALUE };

Id dynamic_optional_pointer(Link *link, Id type)
{
    Pool *pool = link->pool;
    const Decl *decl = ir_decl_of(pool, type);
    if (decl->module != MODULE_BUILTIN || ir_word(pool, decl->name) != WORD_Optional ||
        ir_kind(pool, ir_operand(pool, type, 1)) != TYPE_POINTER)
        return 0;
    link->dynamic.is_in_use = true;
    return link_concrete(link, ir_operand(pool, type, 1));
}

Value part_of_value(IrBuilder *builder, Value value, uint32_t index)
{
    Pool *pool = builder->pool;
    if (ir_kind(pool, ir_value_type(builder, value)) != TYPE_POINTER)
        return ir_emit_element(builder, value, index);
    if (index == FIELD_VALUE)
        return value;
    Id number = ir_basic_type(pool, TYPE_UINT64);
    return IR_EMIT(builder, IR_NOT_EQUAL, ir_basic_type(pool, TYPE_BOOL),
                   IR_EMIT(builder, IR_BIT_CAST, number, value), ir_zero(pool, number));
}

bool take_optional_pointer(Flow *flow, Id type)
{
    IrCopier *copier = flow->copier;
    IrBuilder *builder = copier->builder;
    Pool *pool = builder->pool;
    IrOp op = copier->op;
    const Value *operands = copier->operands.items;
    bool is_access = op >= IR_LOAD && op <= IR_MEMBER;
    if (!is_access && (op < IR_CONSTRUCT || op > IR_INSERT))
        return false;
    Id whole =
        op == IR_CONSTRUCT ? link_concrete(flow->link, type) : flow_type_of(flow, operands[0]);
    if (is_access && ir_kind(pool, whole) == TYPE_ADDRESS)
        whole = ir_pointee(pool, whole);
    if (ir_kind(pool, whole) != TYPE_POINTER || !copier->operands.count)
        return false;
    Value result = op == IR_STORE ? 0 : operands[0];
    if (op == IR_LOAD || op == IR_STORE) {
        if (ir_kind(pool, op == IR_LOAD ? type : flow_type_of(flow, operands[1])) != TYPE_BOOL)
            return false;
        if (op == IR_LOAD)
            result = part_of_value(builder, ir_emit_load(builder, result), FIELD_HAS_VALUE);
    } else if (op == IR_EXTRACT) {
        result = part_of_value(builder, result, operands[1] != ir_int(pool, FIELD_VALUE));
    } else if (op == IR_INSERT && operands[1] == ir_int(pool, FIELD_VALUE)) {
        result = operands[2];
    }
    ir_copier_set(copier, result);
    return true;
}
