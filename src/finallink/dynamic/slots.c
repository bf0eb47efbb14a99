// Gives each variable of a function the type that covers all that is stored in it. A type that
// grows after code has relied on it makes the pass stale: the pass goes on, to find what else
// grows, and its code is thrown away.
#include "finallink/dynamic/internal.h"

FlowSlot *slot_for(Flow *flow, uint32_t owner, Id key, Id type)
{
    Arena *arena = &flow->link->pool->arena;
    uint32_t number = map_get(&flow->slot_numbers, map_pair(owner, key));
    if (number)
        return flow->slots.items[number - 1];
    FlowSlot *slot = ARENA_NEW(arena, FlowSlot);
    slot->type = emptied(flow->link, type);
    VEC_PUSH(arena, &flow->slots, slot);
    map_put(arena, &flow->slot_numbers, map_pair(owner, key), flow->slots.count);
    slot->declared = type;
    slot->number = flow->slots.count;
    return slot;
}

static void retype(Flow *flow, FlowSlot *slot, Id type)
{
    slot->type = type;
    if (!ir_is_local(slot->variable))
        return;
    Instruction *instructions = (Instruction *)flow->copier->builder->body.instructions;
    instructions[ir_index(slot->variable)].type = ir_address_type(flow->link->pool, type);
}

Id slot_type(Flow *flow, FlowSlot *slot)
{
    if (slot->pending.count) {
        retype(flow, slot, join_at_paths(flow->link, slot->type, IDS_OF(slot->pending), 0));
        slot->pending.count = 0;
    }
    slot->is_used = true;
    return slot->type;
}

// Returns whether the slot can take a value of that type, at that path, in this pass.
static bool grow(Flow *flow, FlowSlot *slot, Id type, Ids path)
{
    Pool *pool = flow->link->pool;
    if (slot->is_fixed)
        return true;
    Id part = slot->type;
    IR_FOR_EACH (index, path)
        part = ir_element_type(pool, part, (uint32_t)ir_integer_value(pool, index));
    if (covers(flow->link, part, type))
        return true;
    VEC_PUSH(&pool->arena, &slot->pending, ir_intern_after(pool, NODE_LIST, 0, type, path));
    flow->is_stale |= slot->is_used;
    return !slot->is_used;
}

Value slot_admit(Flow *flow, FlowSlot *slot, Value value)
{
    IrBuilder *builder = flow->copier->builder;
    if (!grow(flow, slot, ir_value_type(builder, value), (Ids){0}) || flow->is_stale)
        return ir_undefined(builder->pool, slot->type);
    return coerce_value(flow->link, builder, value, slot_type(flow, slot));
}

Value slot_declare(Flow *flow, FlowSlot *slot, IrOp op)
{
    Pool *pool = flow->link->pool;
    // An instruction that is emitted twice in a pass has two variables of one type.
    slot->is_used |= slot->variable != 0;
    slot->variable = ir_emit_bare(flow->copier->builder, op, ir_address_type(pool, slot->type));
    map_put(&pool->arena, &flow->variables, slot->variable, slot->number);
    return slot->variable;
}

Value flow_variable(Flow *flow, Id key, Id type)
{
    if (!is_dynamic(flow->link->pool, type))
        return ir_emit_variable(flow->copier->builder, type);
    return slot_declare(flow, slot_for(flow, flow->copier->index, key, type), IR_VARIABLE);
}

static FlowSlot *slot_behind(Flow *flow, Value address)
{
    Value root = ir_address_root(&flow->copier->builder->body, address);
    uint32_t number = ir_is_local(root) ? map_get(&flow->variables, root) : 0;
    return number ? flow->slots.items[number - 1] : NULL;
}

typedef struct Member {
    Value base, index;
} Member;

// No base if the address is a whole variable.
static Member member_of(const IrBuilder *builder, Value address)
{
    if (ir_op_of(&builder->body, address) != IR_MEMBER)
        return (Member){0};
    Ids operands = ir_operands(&builder->body, ir_index(address));
    return (Member){operands.items[0], operands.items[1]};
}

static Value renew(IrBuilder *builder, Value address)
{
    Member member = member_of(builder, address);
    return member.base ? ir_emit_member(builder, renew(builder, member.base), member.index)
                       : address;
}

Value flow_address(Flow *flow, Value address)
{
    FlowSlot *slot = slot_behind(flow, address);
    if (!slot)
        return address;
    slot_type(flow, slot);
    return flow->is_stale ? renew(flow->copier->builder, address) : address;
}

// The indices from a variable to the address, as a list. All elements of an array count as the
// first.
static Id path_to(IrBuilder *builder, Value address)
{
    Pool *pool = builder->pool;
    Member member = member_of(builder, address);
    if (!member.base)
        return 0;
    bool is_array =
        ir_kind(pool, ir_pointee(pool, ir_value_type(builder, member.base))) == TYPE_ARRAY;
    return ir_list_append(pool, path_to(builder, member.base),
                          is_array ? ir_int(pool, 0) : member.index);
}

void flow_store(Flow *flow, Value address, Value value)
{
    IrBuilder *builder = flow->copier->builder;
    FlowSlot *slot = is_dynamic(builder->pool, ir_value_type(builder, value))
                         ? slot_behind(flow, address)
                         : NULL;
    if (slot && !grow(flow, slot, ir_value_type(builder, value),
                      ir_items(builder->pool, path_to(builder, address))))
        return;
    if (slot && flow->is_stale)
        return;
    address = flow_address(flow, address);
    Id type = ir_pointee(builder->pool, ir_value_type(builder, address));
    ir_emit_store(builder, address, coerce_value(flow->link, builder, value, type));
}

void flow_fix(Flow *flow, Value address)
{
    FlowSlot *slot = slot_behind(flow, address);
    if (!slot || slot->is_fixed)
        return;
    slot->is_fixed = true;
    slot->pending.count = 0;
    retype(flow, slot, slot->declared);
    flow->is_stale = true;
}
