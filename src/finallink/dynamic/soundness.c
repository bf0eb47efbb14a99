// Holds code from files to what the other files of this folder rely on. They take an instruction
// apart before the builder, which checks the types of all others, gets to see it.
#include "finallink/dynamic/internal.h"

const Box *box_required(const Link *link, Id type)
{
    const Box *box = box_of(link, type);
    ir_require_sound(link->pool, box);
    return box;
}

static bool has_parts(const Link *link, Id type)
{
    NodeKind kind = ir_kind(link->pool, type);
    return (kind == TYPE_RECORD || kind == TYPE_ARRAY) && !box_of(link, type);
}

void require_one_shape(const Link *link, Id first, Id second)
{
    Pool *pool = link->pool;
    if (!pool->suspect || first == second || (box_of(link, first) && box_of(link, second)))
        return;
    ir_require_sound(pool, has_parts(link, first) && has_parts(link, second) &&
                               ir_kind(pool, first) == ir_kind(pool, second) &&
                               ir_element_count(pool, first) == ir_element_count(pool, second));
}

static bool selects_part(const Link *link, Id aggregate, Value index)
{
    const Pool *pool = link->pool;
    if (ir_kind(pool, aggregate) != TYPE_RECORD)
        return ir_kind(pool, aggregate) == TYPE_ARRAY ||
               ir_kind_is_shaped(ir_kind(pool, aggregate));
    return !box_of(link, aggregate) && ir_is_integer(pool, index) &&
           (uint64_t)ir_integer_value(pool, index) < (uint64_t)ir_element_count(pool, aggregate);
}

static bool is_sound(const Flow *flow, const Operation *operation, Id type)
{
    const Link *link = flow->link;
    const Pool *pool = link->pool;
    bool has_value = operation->count && flow_is_value(pool, operation->operands[0]);
    Id first = has_value ? flow_type_of(flow, operation->operands[0]) : 0;
    bool is_address = ir_kind(pool, first) == TYPE_ADDRESS;
    switch (operation->op) {
    case IR_VARIABLE:
        return ir_kind(pool, type) == TYPE_ADDRESS;
    case IR_LOAD:
    case IR_STORE:
        return is_address;
    case IR_MEMBER:
        return is_address && selects_part(link, ir_pointee(pool, first), operation->operands[1]);
    case IR_EXTRACT:
    case IR_INSERT:
        return selects_part(link, first, operation->operands[1]);
    case IR_OPEN:
        return box_of(link, first);
    case IR_WRAP:
    case IR_UNWRAP:
        return first && !is_address && type;
    case IR_HOLDS:
        return first && operation->count == 2;
    default:
        return true;
    }
}

void require_sound_operation(const Flow *flow, const Operation *operation, Id type)
{
    if (flow->link->pool->suspect)
        ir_require_sound(flow->link->pool, is_sound(flow, operation, type));
}

void require_parts(const Link *link, Id aggregate, int64_t count)
{
    Pool *pool = link->pool;
    int64_t wanted = ir_element_count(pool, aggregate);
    ir_require_sound(pool, has_parts(link, aggregate) && (wanted < 0 || wanted == count));
}

void require_sound_operands(const Flow *flow)
{
    const IrCopier *copier = flow->copier;
    Pool *pool = flow->link->pool;
    Ids written = ir_operands(&copier->source, copier->index);
    for (uint32_t i = 0; i < written.count; i++) {
        if (ir_is_local(written.items[i]) && ir_type_of(pool, &copier->source, written.items[i]))
            ir_require_sound(pool, copier->operands.items[i]);
    }
}
