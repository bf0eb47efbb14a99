// Emits calls to instances, and copies in those that cannot be called.
#include "finallink/opt/steps.h"
#include "ir/typing.h"

// A copy of an aggregate that other threads can write would race with them, and a ray's payload
// is handed back by instructions that never return.
static bool cannot_be_copied(const IrBuilder *builder, Value address)
{
    const Pool *pool = builder->pool;
    Value root = ir_address_root(&builder->body, address);
    NodeKind kind = ir_kind(pool, ir_pointee(pool, ir_value_type(builder, address)));
    bool is_aggregate = kind == TYPE_RECORD || kind == TYPE_ARRAY;
    if (ir_is_local(root))
        return is_aggregate && !ir_is_whole_variable(&builder->body, root);
    IrStorage storage =
        ir_kind(pool, root) == NODE_VARIABLE ? ir_variable(pool, root)->storage : STORAGE_PRIVATE;
    return storage == STORAGE_INCOMING_RAY_PAYLOAD ||
           (is_aggregate && (storage == STORAGE_GROUP_SHARED || storage == STORAGE_TASK_PAYLOAD));
}

// Such a pointer can be followed only within one function.
static bool points_to_variable(const IrBody *body, Value pointer)
{
    while (ir_op_of(body, pointer) == IR_OFFSET || ir_op_of(body, pointer) == IR_BIT_CAST)
        pointer = ir_operands(body, ir_index(pointer)).items[0];
    return ir_op_of(body, pointer) == IR_ADDRESS_OF &&
           ir_op_of(body, ir_address_root(body, ir_operands(body, ir_index(pointer)).items[0])) !=
               IR_DEREFERENCE;
}

static bool can_pass(const IrBuilder *builder, Ids arguments)
{
    IR_FOR_EACH (argument, arguments) {
        NodeKind kind = ir_kind(builder->pool, ir_value_type(builder, argument));
        if ((kind == TYPE_ADDRESS && cannot_be_copied(builder, argument)) ||
            (kind == TYPE_POINTER && points_to_variable(&builder->body, argument)))
            return false;
    }
    return true;
}

Value link_emit_call(Link *link, IrBuilder *builder, Id function, Ids arguments)
{
    Pool *pool = link->pool;
    const IrFunction *callee = ir_function(pool, function);
    if (pool->suspect && callee->body && !builder->is_dead)
        ir_require_sound(pool, ir_takes_arguments(pool, callee->body, &builder->body, arguments));
    if (callee->body && (callee->must_inline || !can_pass(builder, arguments)))
        return opt_inline_call(link, builder, function, arguments);
    // An address that is passed must be a whole local variable; others go by way of a copy.
    Value *operands = arena_take(builder->arena, (arguments.count + 1) * sizeof(Value));
    operands[0] = function;
    for (uint32_t i = 0; i < arguments.count; i++) {
        Value argument = arguments.items[i];
        bool is_copied = ir_kind(pool, ir_value_type(builder, argument)) == TYPE_ADDRESS &&
                         !ir_is_whole_variable(&builder->body, argument);
        operands[i + 1] =
            is_copied ? ir_emit_temporary(builder, ir_emit_load(builder, argument)) : argument;
    }
    Value result = ir_emit(builder, IR_CALL, ir_result_type(pool, callee->result),
                           (Ids){operands, arguments.count + 1});
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (operands[i + 1] != arguments.items[i])
            ir_emit_store(builder, arguments.items[i], ir_emit_load(builder, operands[i + 1]));
    }
    return result;
}

Value link_emit_reference_call(Link *link, IrBuilder *builder, Id reference, Ids arguments)
{
    Pool *pool = link->pool;
    reference = symbols_resolve(link->symbols, reference);
    IrOp intrinsic = ir_decl_of(pool, reference)->intrinsic;
    Value value;
    if (!intrinsic && link_may_import(&link->options->interface) &&
        link_call_imported(link, builder, reference, arguments, &value))
        return value;
    if (!intrinsic)
        return link_emit_call(link, builder, link_function(link, reference, builder->location),
                              arguments);
    Id type = symbols_type(link->symbols, reference);
    if (intrinsic == IR_DEFAULT)
        return link_default_value(link, builder, type, true);
    return ir_emit(builder, intrinsic, ir_result_type(pool, link_concrete(link, type)), arguments);
}

// Instructions that were waiting for their operands to be known get another chance here.
void link_keep_instruction(Link *link, IrCopier *copier)
{
    Pool *pool = link->pool;
    Ids operands = copier->operands;
    if (copier->op == IR_CALL)
        ir_copier_set(copier, link_emit_call(link, copier->builder, operands.items[0],
                                             ids_from(operands, 1)));
    else if (copier->op != IR_STATIC_ASSERT || operands.items[0] != ir_bool(pool, true))
        ir_copier_keep(copier);
}
