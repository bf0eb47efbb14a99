// Carries boxes across calls: a callee gets an instance for the types of its arguments.
#include "finallink/dynamic/internal.h"

#define RESULT_OWNER UINT32_MAX

Id instance_key(Pool *pool, Id reference, Ids signature)
{
    Id parts = ir_list_append(pool, reference, ir_list(pool, signature));
    return ir_intern(pool, NODE_REFERENCE, 0, ir_items(pool, parts));
}

Ids instance_signature(const Flow *flow)
{
    const Pool *pool = flow->link->pool;
    Ids items = ir_items(pool, flow->reference);
    Id last = items.count > 1 ? items.items[items.count - 1] : 0;
    return ir_items(pool, ir_kind(pool, last) == NODE_LIST ? last : 0);
}

static IrFunction *own_instance(const Flow *flow)
{
    return ir_function(flow->link->pool, map_get(&flow->link->instances, flow->reference));
}

// The function with the code that a call runs, or 0 if it has none.
static Id definition_of(Link *link, Id reference)
{
    Symbols *symbols = link->symbols;
    reference = symbols_choose(symbols, symbols_resolve(symbols, reference));
    const Decl *decl = symbols_decl_of(symbols, reference, PART_BODY);
    if (decl->body || decl->intrinsic)
        return decl->intrinsic ? 0 : reference;
    Id definition = symbols_decl_of(symbols, reference, PART_VALUE)->value;
    return definition ? ir_reference(link->pool, definition, ir_arguments(link->pool, reference))
                      : 0;
}

bool calls_have_instances(Flow *flow, Id reference)
{
    return definition_of(flow->link, reference) &&
           (!flow->is_for_autodiff || derivatives_allow_instance(flow->link, reference));
}

// `no_diff` marks the call before it, of which dispatch makes several.
static void repeat_no_diff(Flow *flow)
{
    const IrBody *source = &flow->copier->source;
    for (uint32_t i = flow->copier->index + 1; flow->is_for_autodiff && i < source->count; i++) {
        IrOp op = source->instructions[i].op;
        if (op == IR_NO_DIFF)
            ir_emit_bare(flow->copier->builder, IR_NO_DIFF, 0);
        if (op == IR_NO_DIFF || op == IR_CALL || ir_op_is(op, OP_STRUCTURE))
            break;
    }
}

Ids calls_widen_arguments(Link *link, IrBuilder *builder, Id function, Ids arguments)
{
    Pool *pool = link->pool;
    IrBody body = ir_body(pool, ir_function(pool, function)->body);
    Value *passed = arena_copy(builder->arena, arguments.items, arguments.count * sizeof(Value));
    for (uint32_t i = 0; i < arguments.count; i++) {
        Id type = body.instructions[i].type;
        Id given = ir_value_type(builder, passed[i]);
        if (given != type && ir_kind(pool, given) == TYPE_ADDRESS && is_dynamic(pool, given))
            passed[i] = ir_emit_temporary(builder, coerce_value(link, builder,
                                                                ir_emit_load(builder, passed[i]),
                                                                ir_pointee(pool, type)));
    }
    return (Ids){passed, arguments.count};
}

// `key` is that of the instance that the function is, or 0 if it is a derivative.
static Value call_with_boxes(Flow *flow, Id reference, Id key, Id function, Ids arguments)
{
    Link *link = flow->link;
    IrBuilder *builder = flow->copier->builder;
    Ids passed = calls_widen_arguments(link, builder, function, arguments);
    Value result = flow->is_for_autodiff
                       ? derivatives_keep_call(link, builder, reference, key, passed)
                       : link_emit_call(link, builder, function, passed);
    repeat_no_diff(flow);
    for (uint32_t i = 0; i < arguments.count && !builder->is_dead; i++) {
        if (passed.items[i] != arguments.items[i])
            flow_store(flow, arguments.items[i], ir_emit_load(builder, passed.items[i]));
    }
    return result;
}

Value calls_emit(Flow *flow, const Operation *call)
{
    Link *link = flow->link;
    IrBuilder *builder = flow->copier->builder;
    Id callee = call->operands[0];
    Id *types = ARENA_ARRAY(builder->arena, Id, call->count);
    types[0] = link_concrete(link, symbols_type(link->symbols, callee));
    bool has_boxes = is_dynamic(link->pool, types[0]);
    for (uint32_t i = 1; i < call->count; i++) {
        call->operands[i] = flow_address(flow, call->operands[i]);
        types[i] = flow_type_of(flow, call->operands[i]);
        has_boxes |= flow_has_boxes(flow, call->operands[i]);
    }
    Ids signature = {types, call->count};
    Ids arguments = {call->operands + 1, call->count - 1};
    if (has_boxes && calls_have_instances(flow, callee)) {
        Id key = instance_key(link->pool, definition_of(link, callee), signature);
        return call_with_boxes(flow, callee, key, link_function(link, key, builder->location),
                               arguments);
    }
    Id derivative =
        has_boxes && !flow->is_for_autodiff
            ? derivatives_instance(link, callee, ids_from(signature, 1), builder->location)
            : 0;
    if (derivative)
        return call_with_boxes(flow, callee, 0, derivative, arguments);
    Value result = flow_emit_plain(flow, call);
    repeat_no_diff(flow);
    return result;
}

Value calls_emit_parameter(Flow *flow, Id declared)
{
    Pool *pool = flow->link->pool;
    uint32_t index = flow->copier->index;
    Ids signature = instance_signature(flow);
    Id type = signature.count ? signature.items[index + 1] : declared;
    // Code to differentiate must fit the instance that has been made.
    if (signature.count && flow->is_for_autodiff)
        type = ir_body(pool, own_instance(flow)->body).instructions[index].type;
    if (!signature.count || flow->is_for_autodiff || ir_kind(pool, type) != TYPE_ADDRESS)
        return ir_emit_bare(flow->copier->builder, IR_PARAMETER, type);
    FlowSlot *slot = slot_for(flow, index, declared, ir_pointee(pool, declared));
    if (!flow->pass_count)
        slot->type = ir_pointee(pool, type);
    return slot_declare(flow, slot, IR_PARAMETER);
}

void calls_emit_return(Flow *flow, Value value, Id declared)
{
    Link *link = flow->link;
    if (!flow->result) {
        flow->result = slot_for(flow, RESULT_OWNER, declared, declared);
        if (!instance_signature(flow).count)
            *flow->result = (FlowSlot){.type = declared, .is_fixed = true};
        else if (flow->is_for_autodiff)
            *flow->result = (FlowSlot){.type = own_instance(flow)->result, .is_fixed = true};
    }
    if (ir_kind(link->pool, declared) == TYPE_ADDRESS) {
        value = flow_address(flow, value);
        if (flow->result->is_used && !flow->is_stale &&
            flow->result->type != flow_type_of(flow, value))
            ir_fatal(link->pool, link->location, E_UNSUPPORTED,
                     "returning the addresses of different interface values is not implemented");
        *flow->result = (FlowSlot){.type = flow_type_of(flow, value), .is_used = true};
    } else {
        value = slot_admit(flow, flow->result, value);
    }
    IR_EMIT(flow->copier->builder, IR_RETURN, 0, value);
}

void calls_finish_instance(Flow *flow)
{
    Pool *pool = flow->link->pool;
    if (!instance_signature(flow).count || flow->is_for_autodiff)
        return;
    Ids parts = ir_items(pool, flow->reference);
    IrFunction *function = own_instance(flow);
    function->source = ir_intern(pool, NODE_REFERENCE, 0, (Ids){parts.items, parts.count - 1});
    function->result = flow->result ? flow->result->type : emptied(flow->link, function->result);
}

void calls_open_receiver(Flow *flow, Operation *call)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    Ids parts = ir_items(pool, call->sources[0]);
    Id interface = symbols_interface_of(link->symbols, parts.items[0]);
    uint32_t position = interface ? 1 + ir_decl(pool, interface)->generic_count : 0;
    Id type = parts.items[position];
    if (!interface || !ir_kind_is_interface(ir_kind(pool, type)))
        return;
    // An empty box is the zero of every differential.
    if (ir_is_builtin(pool, interface) &&
        ir_decl(pool, parts.items[0])->name == ir_name(pool, WORD_dzero)) {
        *call = (Operation){IR_NOP, call->type, 1, call->operands, call->sources};
        call->sources[0] = call->type;
        call->operands[0] = ir_zero(pool, emptied(link, link_concrete(link, call->type)));
        return;
    }
    Id receiver = call->count > 1 ? call->sources[1] : 0;
    bool is_address = ir_kind(pool, receiver) == TYPE_ADDRESS;
    Id opened = ir_intern(pool, TYPE_OPENED, 0, IDS(type, 0));
    Id *changed = arena_copy(&pool->scratch, parts.items, parts.count * sizeof(Id));
    changed[position] = opened;
    Id callee = ir_intern(pool, NODE_REFERENCE, 0, (Ids){changed, parts.count});
    const Decl *decl = symbols_decl_of(link->symbols, callee, PART_SIGNATURE);
    if (ir_items(pool, decl->parameters).count + 2 != call->count ||
        ir_has(pool, symbols_substitute(link->symbols, decl->parameters, callee), NODE_HAS_OPENED))
        ir_fatal(pool, link->location, E_DYNAMIC_RESOURCE,
                 "'%s' needs one type that conforms to '%s', not the interface itself",
                 ir_chars(pool, decl->name), ir_describe(pool, type));
    call->operands[0] = call->sources[0] = callee;
    call->sources[1] = is_address ? ir_address_type(pool, opened) : opened;
    call->type = call->type ? symbols_type(link->symbols, callee) : 0;
}
