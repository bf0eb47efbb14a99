// Holds code from files to what the other files of this folder rely on: an operation is well typed
// in the types that it is written with, and each value has the shape of the type it is written
// with.
#include "finallink/dynamic/internal.h"
#include "finallink/reach/specializer.h"

static Id stored_or_self(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
}

static bool are_alike(Link *link, Id first, Id second, Map *shapes)
{
    Pool *pool = link->pool;
    NodeKind kind = ir_kind(pool, first);
    if (first == second || kind != ir_kind(pool, second) || ir_kind_is_opaque(kind))
        return kind == ir_kind(pool, second);
    if (kind == TYPE_ADDRESS)
        return are_alike(link, ir_pointee(pool, first), ir_pointee(pool, second), shapes);
    if (box_of(link, first) || box_of(link, second))
        return box_of(link, first) && box_of(link, second);
    int64_t count = ir_element_count(pool, first);
    if ((kind != TYPE_RECORD && kind != TYPE_ARRAY) || count != ir_element_count(pool, second) ||
        is_dynamic(pool, first) != is_dynamic(pool, second))
        return false;
    if (map_get(shapes, map_pair(first, second)))
        return true;
    for (uint32_t i = 0; i < (kind == TYPE_ARRAY ? 1 : count); i++) {
        if (!are_alike(link, ir_element_type(pool, first, i), ir_element_type(pool, second, i),
                       shapes))
            return false;
    }
    map_put(&pool->scratch, shapes, map_pair(first, second), 1);
    return true;
}

// Whether two linked types differ only in what their boxes can hold.
static bool have_one_shape(Link *link, Id first, Id second)
{
    return are_alike(link, first, second, &(Map){0});
}

void soundness_require_value(const Flow *flow, Value value, Id source)
{
    Link *link = flow->link;
    if (link->pool->suspect && ir_result_type(link->pool, source) &&
        !flow->copier->builder->is_dead)
        ir_require_sound(link->pool, value && have_one_shape(link, flow_type_of(flow, value),
                                                             link_concrete(link, source)));
}

// The linked type with every box the same, so that types that fit are equal.
static Id shape_of(Link *link, Id source)
{
    Pool *pool = link->pool;
    Id type = link_value_type(link, source);
    Id shape = emptied(link, stored_or_self(pool, type));
    return ir_kind(pool, type) == TYPE_ADDRESS ? ir_address_type(pool, shape) : shape;
}

// The others go on to the walk or to the builder, which check them.
static bool is_taken_apart(IrOp op)
{
    return (op >= IR_VARIABLE && op <= IR_MEMBER) || (op >= IR_WRAP && op <= IR_ASSEMBLE) ||
           op == IR_EXTRACT || op == IR_INSERT || op == IR_SELECT || op == IR_DETACH;
}

// A base struct is the first field of its heir.
static bool holds_base(Link *link, Id heir, Id base)
{
    Pool *pool = link->pool;
    if (heir == base || dynamic_is_boxed(pool, heir) || dynamic_is_boxed(pool, base) ||
        !symbols_is_subtype(link->symbols, heir, base, 0))
        return true;
    for (Id type = link_concrete(link, heir); ir_kind(pool, type) == TYPE_RECORD;
         type = ir_element_type(pool, type, 0)) {
        if (ir_record(pool, type)->source == base || !ir_element_count(pool, type))
            return ir_record(pool, type)->source == base;
    }
    return false;
}

static bool is_sound(const Flow *flow, const Operation *operation)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    IrOp op = operation->op;
    Id type = shape_of(link, operation->type);

    if (op == IR_RETURN)
        return have_one_shape(link, link_concrete(link, operation->sources[0]),
                              link_value_type(link, symbols_type(link->symbols, flow->reference)));
    if (!is_taken_apart(op) && (op != IR_CONSTRUCT || !is_dynamic(pool, type)))
        return true;
    Value *operands =
        arena_copy(&pool->scratch, operation->operands, operation->count * sizeof(Id));
    for (uint32_t i = 0; i < operation->count; i++) {
        if (flow_is_value(pool, operands[i]) && !ir_is_integer(pool, operands[i]))
            operands[i] = ir_undefined(pool, shape_of(link, operation->sources[i]));
    }
    return ir_is_well_typed(pool, NULL, op, type, (Ids){operands, operation->count}) &&
           (op != IR_WRAP || box_of(link, type)) &&
           (op != IR_UNWRAP || holds_base(link, operation->sources[0], operation->type)) &&
           (op != IR_OPEN || (box_of(link, type) && ir_operand(pool, operands[0], 0) == type));
}

void soundness_require_operation(const Flow *flow, const Operation *operation)
{
    if (flow->link->pool->suspect)
        ir_require_sound(flow->link->pool, is_sound(flow, operation));
}

void soundness_require_operands(const Flow *flow, const Operation *operation)
{
    for (uint32_t i = 0; flow->link->pool->suspect && i < operation->count; i++) {
        if (operation->operands[i] != operation->sources[i])
            soundness_require_value(flow, operation->operands[i], operation->sources[i]);
    }
}

void soundness_require_parts(Link *link, const IrBuilder *builder, Id aggregate, Ids parts)
{
    Pool *pool = link->pool;
    if (!pool->suspect)
        return;
    int64_t count = ir_element_count(pool, aggregate);
    ir_require_sound(pool, ir_kind(pool, aggregate) != TYPE_ADDRESS && !box_of(link, aggregate) &&
                               (count < 0 || count == parts.count));
    for (uint32_t i = 0; i < parts.count; i++)
        ir_require_sound(pool, have_one_shape(link, ir_value_type(builder, parts.items[i]),
                                              ir_element_type(pool, aggregate, i)));
}

void soundness_require_instance(const Flow *flow, Id generic_body)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    Ids signature = instance_signature(flow);
    if (!signature.count)
        return;
    IrBody body = ir_body(pool, generic_body);
    uint32_t count = 0;
    for (; body.instructions[count].op == IR_PARAMETER; count++) {
        Id source =
            symbols_substitute(link->symbols, body.instructions[count].type, flow->reference);
        ir_require_sound(pool, count + 1 < signature.count &&
                                   have_one_shape(link, signature.items[count + 1],
                                                  link_value_type(link, source)));
    }
    ir_require_sound(pool, count + 1 == signature.count);
}
