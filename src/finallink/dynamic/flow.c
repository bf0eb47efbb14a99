// Specializes the instructions that involve boxes. The type of each result follows from those of
// the operands.
#include "finallink/dynamic/internal.h"
#include "symbols/derivatives.h"

// Only a value that is stored inside its own kind again and again needs this many.
enum { MAX_PASSES = 24 };

Id flow_type_of(const Flow *flow, Value value)
{
    return ir_value_type(flow->copier->builder, value);
}

bool flow_is_value(const Pool *pool, Value operand)
{
    NodeKind kind = ir_is_local(operand) ? NODE_INTEGER : ir_kind(pool, operand);
    return kind >= NODE_INTEGER && !ir_kind_is_type(kind);
}

bool flow_has_boxes(const Flow *flow, Value operand)
{
    const Pool *pool = flow->link->pool;
    return flow_is_value(pool, operand) && is_dynamic(pool, flow_type_of(flow, operand));
}

Value flow_emit_plain(Flow *flow, const Operation *operation)
{
    IrCopier *copier = flow->copier;
    Link *link = flow->link;
    for (uint32_t i = 0; i < operation->count; i++) {
        Value operand = operation->operands[i];
        if (flow_has_boxes(flow, operand) &&
            ir_kind(link->pool, flow_type_of(flow, operand)) == TYPE_ADDRESS)
            flow_fix(flow, operand);
        else if (flow_has_boxes(flow, operand))
            operand = coerce_value(link, copier->builder, operand,
                                   link_concrete(link, operation->sources[i]));
        copier->buffer.items[i] = operand;
    }
    return link_specialize_instruction(flow->specializer, operation->type, copier->operands);
}

// The construct that the `result` at the index belongs to.
static uint32_t construct_of_result(const IrBody *body, uint32_t index)
{
    while (body->instructions[index].op == IR_RESULT)
        index--;
    for (uint32_t depth = 1; depth;) {
        IrOp op = body->instructions[--index].op;
        depth += (op == IR_END) - ir_op_opens_construct(op);
    }
    return index;
}

static Value emit_carrying(Flow *flow, const Operation *operation)
{
    IrCopier *copier = flow->copier;
    uint32_t construct = ir_op_is_jump(operation->op)
                             ? ir_index(ir_operands(&copier->source, copier->index).items[0])
                             : copier->index;
    for (uint32_t i = 1; i < operation->count; i++) {
        if (!flow_has_boxes(flow, operation->operands[i]))
            continue;
        Id type = link_concrete(flow->link, operation->sources[i]);
        operation->operands[i] =
            slot_admit(flow, slot_for(flow, construct, type, type), operation->operands[i]);
    }
    return ir_emit(copier->builder, operation->op, 0, (Ids){operation->operands, operation->count});
}

static Value emit_select(Flow *flow, const Value *operands)
{
    IrBuilder *builder = flow->copier->builder;
    Id type = join_types(flow->link,
                         IDS(flow_type_of(flow, operands[1]), flow_type_of(flow, operands[2])));
    Value first = coerce_value(flow->link, builder, operands[1], type);
    return IR_EMIT(builder, IR_SELECT, type, operands[0], first,
                   coerce_value(flow->link, builder, operands[2], type));
}

static Value emit_insert(Flow *flow, const Value *operands)
{
    Link *link = flow->link;
    IrBuilder *builder = flow->copier->builder;
    Id type = flow_type_of(flow, operands[0]);
    type = join_types(
        link, IDS(type, with_part(link, type, operands[1], flow_type_of(flow, operands[2]))));
    Value whole = coerce_value(link, builder, operands[0], type);
    Id part = flow_type_of(flow, ir_emit_extract(builder, whole, operands[1]));
    return IR_EMIT(builder, IR_INSERT, type, whole, operands[1],
                   coerce_value(link, builder, operands[2], part));
}

static Value emit_default(Flow *flow, const Operation *operation)
{
    Link *link = flow->link;
    IrBuilder *builder = flow->copier->builder;
    bool may_call = !operation->count && ir_kind(link->pool, operation->type) == TYPE_STRUCT;
    Id constructor = may_call ? symbols_default_constructor(link->symbols, operation->type) : 0;
    if (ir_kind_is_interface(ir_kind(link->pool, operation->type))) // any that the host knows
        return flow_emit_plain(flow, operation);
    bool has_instance = constructor && calls_have_instances(flow, constructor);
    return has_instance ? calls_emit(flow, &(Operation){IR_CALL, operation->type, 1, &constructor,
                                                        &constructor})
                        : loosen_value(link, builder, flow_emit_plain(flow, operation));
}

static Value emit_wrap(Flow *flow, const Operation *operation)
{
    IrBuilder *builder = flow->copier->builder;
    Value box = wrap_value(flow->link, builder, operation->sources[0], operation->operands[0]);
    bool ends_derivative =
        flow->is_for_autodiff && !symbols_role(flow->link->symbols, operation->type, 0);
    return ends_derivative ? IR_EMIT(builder, IR_DETACH, flow_type_of(flow, box), box) : box;
}

static Value emit_unwrap(Flow *flow, Value value, Id from, Id to)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    IrBuilder *builder = flow->copier->builder;
    if (ir_kind_is_interface(ir_kind(pool, to)))
        return wrap_value(link, builder, from, value);
    if (box_of(link, flow_type_of(flow, value)))
        return unwrap_value(link, builder, value, to);
    if (!symbols_is_subtype(link->symbols, from, to, 0))
        return ir_zero(pool, link_concrete(link, to));
    while (from != to) { // to a base struct, which is the first field
        ir_require_sound(pool, ir_kind(pool, flow_type_of(flow, value)) == TYPE_RECORD &&
                                   ir_element_count(pool, flow_type_of(flow, value)));
        value = ir_emit_element(builder, value, 0);
        from = ir_record(pool, flow_type_of(flow, value))->source;
    }
    return value;
}

static Value emit_holds(Flow *flow, Value value, Id from, Id wanted)
{
    Link *link = flow->link;
    if (box_of(link, flow_type_of(flow, value)) &&
        !ir_kind_is_interface(ir_kind(link->pool, wanted)))
        return test_value(link, flow->copier->builder, value, wanted);
    return ir_bool(link->pool, symbols_is_subtype(link->symbols, from, wanted, 0));
}

// Constant globals are read while linking, by the walk.
static bool is_in_global(const Flow *flow, Value address)
{
    return !ir_is_local(ir_address_root(&flow->copier->builder->body, address));
}

static Value emit_operation(Flow *flow, const Operation *operation)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    IrCopier *copier = flow->copier;
    IrBuilder *builder = copier->builder;
    const Value *operands = operation->operands;
    Ids all = {operands, operation->count};
    Id type = link_concrete(link, operation->type);
    switch (operation->op) {
    case IR_NOP:
        return operands[0];
    case IR_PARAMETER:
        return calls_emit_parameter(flow, type);
    case IR_VARIABLE:
        return flow_variable(flow, type, ir_pointee(pool, type));
    case IR_LOAD:
        return is_in_global(flow, operands[0])
                   ? flow_emit_plain(flow, operation)
                   : ir_emit_load(builder, flow_address(flow, operands[0]));
    case IR_MEMBER:
        // A stale pass renews an address when it is read, so that stores to many fields join once.
        return ir_emit_member(
            builder, flow->is_stale ? operands[0] : flow_address(flow, operands[0]), operands[1]);
    case IR_STORE:
        flow_store(flow, operands[0], operands[1]);
        return 0;
    case IR_EXTRACT:
        return ir_emit_extract(builder, operands[0], operands[1]);
    case IR_INSERT:
        return flow_has_boxes(flow, operands[0]) ? emit_insert(flow, operands)
                                                 : flow_emit_plain(flow, operation);
    case IR_CONSTRUCT:
        return is_dynamic(pool, type) ? dynamic_construct(link, builder, type, all)
                                      : flow_emit_plain(flow, operation);
    case IR_BIT_CAST: // as of a pack to its tuple
    case IR_REINTERPRET:
        return type == link_concrete(link, operation->sources[0])
                   ? operands[0]
                   : flow_emit_plain(flow, operation);
    case IR_DETACH:
        return flow->is_for_autodiff
                   ? IR_EMIT(builder, IR_DETACH, flow_type_of(flow, operands[0]), operands[0])
                   : operands[0];
    case IR_DEBUG_VALUE: // a box is not what the source declares
        return flow_has_boxes(flow, operands[0]) ? 0 : flow_emit_plain(flow, operation);
    case IR_PACK:
    case IR_PACK_PART:
    case IR_EXPAND:
    case IR_EACH:
    case IR_EXPANDED:
        for (uint32_t i = 0; i < operation->count; i++)
            copier->buffer.items[i] = flow_address(flow, operands[i]);
        return link_specialize_instruction(flow->specializer, operation->type, copier->operands);
    case IR_SELECT:
        return emit_select(flow, operands);
    case IR_RESULT: {
        FlowSlot *slot =
            slot_for(flow, construct_of_result(&copier->source, copier->index), type, type);
        type = slot_type(flow, slot);
        return flow->is_stale ? ir_undefined(pool, type) : ir_emit(builder, IR_RESULT, type, all);
    }
    case IR_RETURN:
        calls_emit_return(flow, operands[0], link_concrete(link, operation->sources[0]));
        return 0;
    case IR_CALL:
        return calls_emit(flow, operation);
    case IR_DEFAULT:
        return emit_default(flow, operation);
    case IR_OPEN:
        dispatch_note_opening(flow, operation->type, operands[0]);
        return operands[0];
    case IR_WRAP:
        return emit_wrap(flow, operation);
    case IR_UNWRAP:
        return emit_unwrap(flow, operands[0], operation->sources[0], operation->type);
    case IR_HOLDS:
        return emit_holds(flow, operands[0], operation->sources[0], operands[1]);
    case IR_ASSEMBLE:
        return assemble_value(link, builder, type, all);
    default:
        return ir_op_opens_construct(operation->op) || ir_op_is_jump(operation->op)
                   ? emit_carrying(flow, operation)
                   : flow_emit_plain(flow, operation);
    }
}

Value flow_emit(Flow *flow, const Operation *operation)
{
    soundness_require_operation(flow, operation);
    return emit_operation(flow, operation);
}

static bool mentions_opened(const Pool *pool, Id type, Ids sources)
{
    bool does = ir_has(pool, type, NODE_HAS_OPENED);
    IR_FOR_EACH (source, sources)
        does |= ir_has(pool, source, NODE_HAS_OPENED);
    return does;
}

// Whether the operation must know the types that opened ones stand for, or only moves boxes.
static bool needs_dispatch(const Pool *pool, const Operation *operation)
{
    Id first = operation->count ? operation->sources[0] : 0;
    switch (operation->op) {
    case IR_PARAMETER:
    case IR_VARIABLE:
    case IR_LOAD:
    case IR_STORE:
    case IR_SELECT:
    case IR_RESULT:
    case IR_DEBUG_VALUE:
    case IR_PACK:
    case IR_PACK_PART:
    case IR_EXPAND:
    case IR_EACH:
    case IR_EXPANDED:
    case IR_DETACH:
    case IR_OPEN:
        return false;
    case IR_MEMBER:
        return dynamic_is_boxed(pool, ir_pointee(pool, first));
    case IR_EXTRACT:
    case IR_INSERT:
        return dynamic_is_boxed(pool, first);
    case IR_CONSTRUCT:
        return dynamic_is_boxed(pool, operation->type);
    case IR_WRAP:
    case IR_UNWRAP:
    case IR_HOLDS:
        if (!dynamic_is_boxed(pool, first))
            break;
        return operation->op != IR_WRAP &&
               mentions_opened(pool, operation->type,
                               (Ids){operation->sources + 1, operation->count - 1});
    default:
        if (ir_op_is(operation->op, OP_STRUCTURE | OP_EXIT))
            return false;
    }
    return mentions_opened(pool, operation->type, (Ids){operation->sources, operation->count});
}

static Value read_constant(Flow *flow, Id constant)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    NodeKind kind = ir_kind(pool, constant);
    if (kind == NODE_ZERO || kind == NODE_UNDEFINED || !ir_has(pool, constant, NODE_HAS_OPENED))
        return loosen_value(link, flow->copier->builder, link_concrete(link, constant));
    return dispatch_operation(
        flow, &(Operation){IR_NOP, ir_operand(pool, constant, 0), 1, &constant, &constant});
}

static Operation read_operation(Flow *flow, Id type)
{
    Pool *pool = flow->link->pool;
    IrCopier *copier = flow->copier;
    Ids written = ir_operands(&copier->source, copier->index);
    Operation operation = {
        copier->op, type, written.count,
        arena_copy(&pool->scratch, copier->operands.items, written.count * sizeof(Value)),
        ARENA_ARRAY(&pool->scratch, Id, written.count)};
    for (uint32_t i = 0; i < written.count; i++) {
        Value operand = written.items[i];

        if (!flow_is_value(pool, operand) || !flow_is_value(pool, operation.operands[i])) {
            operation.sources[i] = operation.operands[i];
            continue;
        }
        operation.sources[i] =
            link_substitute(flow->specializer, ir_type_of(pool, &copier->source, operand));
        Id constant = ir_is_local(operand) ? 0 : link_substitute(flow->specializer, operand);
        if (constant && (ir_has(pool, constant, NODE_HAS_OPENED) ||
                         flow_has_boxes(flow, operation.operands[i])))
            operation.operands[i] = read_constant(flow, constant);
    }
    return operation;
}

static bool involves_boxes(Flow *flow, Id type)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    IrCopier *copier = flow->copier;
    if ((copier->op >= IR_WRAP && copier->op <= IR_ASSEMBLE) ||
        is_dynamic(pool, link_concrete(link, type)))
        return true;
    if (!link->dynamic.boxes.count)
        return false;
    IR_FOR_EACH (operand, copier->operands) {
        if (flow_has_boxes(flow, operand) ||
            (!ir_is_local(operand) && ir_has(pool, operand, NODE_HAS_OPENED)))
            return true;
    }
    return false;
}

bool dynamic_take_instruction(Flow *flow, Id type)
{
    IrCopier *copier = flow->copier;
    if (flow->kept.count && !flow->has_declared_kept && copier->op != IR_PARAMETER)
        dispatch_declare_kept(flow);
    if (copier->builder->is_dead)
        return false;
    if (!involves_boxes(flow, type))
        return flow->link->dynamic.is_in_use && take_optional_pointer(flow, type);
    Operation operation = read_operation(flow, type);
    if (operation.op == IR_CALL)
        calls_open_receiver(flow, &operation);
    soundness_require_operands(flow, &operation);
    ir_copier_set(copier, needs_dispatch(flow->link->pool, &operation)
                              ? dispatch_operation(flow, &operation)
                              : flow_emit(flow, &operation));
    return true;
}

bool dynamic_needs_another_pass(Flow *flow)
{
    Pool *pool = flow->link->pool;
    flow->copier = NULL; // it ended with the pass
    flow->specializer = NULL;
    if (!flow->is_stale) {
        calls_finish_instance(flow);
        return false;
    }
    if (++flow->pass_count == MAX_PASSES)
        ir_fatal(pool, ir_decl_of(pool, flow->reference)->location, E_CYCLIC_DECLARATION,
                 "an interface value in '%s' may hold itself, so it has no size",
                 ir_chars(pool, ir_decl_of(pool, flow->reference)->name));
    VEC_FOR_EACH (slot, &flow->slots) {
        (*slot)->variable = 0;
        slot_type(flow, *slot);
        (*slot)->is_used = false;
    }
    flow->variables = flow->opened = (Map){0};
    flow->result = NULL;
    flow->has_declared_kept = flow->is_stale = false;
    return true;
}
