// Converts between the two forms of the derivative of an interface value. Code holds it in a box of
// its own, and a generated derivative in a tangent with a part for each type.
#include "finallink/autodiff/autodiff.h"
#include "finallink/dynamic/internal.h"

bool autodiff_is_paired_box(Link *link, const IrField *field)
{
    return !symbols_is_linked(link->pool, field->type) &&
           ir_kind(link->pool, field->type) != TYPE_PACK &&
           is_dynamic(link->pool, link_concrete(link, field->type)) &&
           symbols_field_role(link->symbols, field) == ROLE_VALUE;
}

static Id differential_of(Link *link, Id source)
{
    return symbols_differential(link->symbols, source, ROLE_VALUE);
}

Id autodiff_boxed_primal(Link *link, Id signature)
{
    IR_FOR_EACH (id, ir_items(link->pool, signature)) {
        const IrField *field = ir_field(link->pool, id);
        if (autodiff_is_paired_box(link, field) &&
            is_dynamic(link->pool, link_concrete(link, differential_of(link, field->type))))
            return field->type;
    }
    return 0;
}

static bool has_own_form(Link *link, Id type)
{
    return dynamic_has_private_tangent(link, ir_innermost_element(link->pool, type));
}

// The elements of an array or a tuple have the same places in its differential.
static bool keeps_places(Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_ARRAY || autodiff_is_pack(pool, type);
}

// Stops unless the parts of a value can be looked for in the differential declared for it.
static void require_likeness(Link *link, Id type, Id differential, Location location)
{
    Pool *pool = link->pool;
    if (ir_kind(pool, type) != ir_kind(pool, differential) ||
        !box_of(link, type) != !box_of(link, differential) ||
        (keeps_places(pool, type) && !box_of(link, type) &&
         ir_element_count(pool, type) != ir_element_count(pool, differential)))
        ir_fatal(pool, location, E_BAD_DERIVATIVE, "'%s' cannot hold the derivative of '%s'",
                 ir_describe(pool, differential), ir_describe(pool, type));
}

// The index in a struct's declared differential of the derivative of a field, or -1.
static int32_t declared_index(Link *link, Id type, uint32_t index, Id differential)
{
    Pool *pool = link->pool;
    if (keeps_places(pool, type))
        return (int32_t)index;
    Id members =
        symbols_decl_of(link->symbols, ir_record(pool, type)->source, PART_MEMBERS)->members;
    Id name = symbols_derivative_member(link->symbols, ir_operand(pool, members, index));
    int32_t found = (int32_t)ir_element_count(pool, differential) - 1;
    while (found >= 0 && ir_record_field(pool, differential, (uint32_t)found)->name != name)
        found--;
    return found;
}

// What a declared differential has for one element of the primal, or 0.
static Value declared_part(Link *link, IrBuilder *builder, Id type, uint32_t index,
                           Value differential)
{
    const Box *box = box_of(link, type);
    for (uint32_t i = 0; box && i < box->alternatives.count; i++) {
        const Alternative *alternative = &box->alternatives.items[i];
        if (alternative->field == index)
            return unwrap_value(link, builder, differential,
                                differential_of(link, alternative->source));
    }
    int32_t field =
        box ? -1 : declared_index(link, type, index, ir_value_type(builder, differential));
    return field < 0 ? 0 : ir_emit_element(builder, differential, (uint32_t)field);
}

Value autodiff_to_tangent(Link *link, IrBuilder *builder, Id type, Value differential)
{
    Pool *pool = link->pool;
    Id tangent_type = autodiff_tangent(link->autodiff, type)->type;
    if (!has_own_form(link, type))
        return coerce_value(link, builder, differential, tangent_type);
    require_likeness(link, type, ir_value_type(builder, differential), builder->location);
    Value tangent = autodiff_zero(link->autodiff, builder, type);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        Value index = autodiff_tangent_index(link->autodiff, type, ir_int(pool, i));
        Value part = index ? declared_part(link, builder, type, i, differential) : 0;
        if (part)
            tangent =
                IR_EMIT(builder, IR_INSERT, tangent_type, tangent, index,
                        autodiff_to_tangent(link, builder, ir_element_type(pool, type, i), part));
    }
    return tangent;
}

// 0 if that element has no derivative.
static Value part_from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent,
                               uint32_t position, Id declared)
{
    Value index = autodiff_tangent_index(link->autodiff, ir_value_type(builder, primal),
                                         ir_int(link->pool, position));
    return index ? autodiff_from_tangent(link, builder, ir_emit_element(builder, primal, position),
                                         ir_emit_extract(builder, tangent, index), declared)
                 : 0;
}

static Value box_from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent,
                              Value whole)
{
    VEC_FOR_EACH (alternative, &box_of(link, ir_value_type(builder, primal))->alternatives) {
        Id source = differential_of(link, alternative->source);
        Value part = alternative->field == PACKED
                         ? 0
                         : part_from_tangent(link, builder, primal, tangent, alternative->field,
                                             link_concrete(link, source));
        if (!part)
            continue;
        part = wrap_value(link, builder, source, part);
        Id type =
            join_types(link, IDS(ir_value_type(builder, whole), ir_value_type(builder, part)));
        part = coerce_value(link, builder, part, type);
        whole = coerce_value(link, builder, whole, type);
        whole = IR_EMIT(builder, IR_SELECT, type,
                        test_value(link, builder, primal, alternative->source), part, whole);
    }
    return whole;
}

Value autodiff_from_tangent(Link *link, IrBuilder *builder, Value primal, Value tangent,
                            Id declared)
{
    Pool *pool = link->pool;
    Id type = ir_value_type(builder, primal);
    Value blank = ir_zero(pool, emptied(link, declared));
    if (!tangent || !has_own_form(link, type))
        return tangent ? tangent : blank;
    require_likeness(link, type, declared, builder->location);
    if (box_of(link, type))
        return box_from_tangent(link, builder, primal, tangent, blank);
    uint32_t count = (uint32_t)ir_element_count(pool, declared);
    Value *parts = ARENA_ARRAY(builder->arena, Value, count + 1);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        int32_t field = declared_index(link, type, i, declared);
        if (field >= 0)
            parts[field] = part_from_tangent(link, builder, primal, tangent, i,
                                             ir_element_type(pool, declared, (uint32_t)field));
    }
    for (uint32_t i = 0; i < count; i++)
        parts[i] = parts[i] ? parts[i] : ir_emit_element(builder, blank, i);
    return autodiff_with_presence(builder, primal,
                                  dynamic_construct(link, builder, declared, (Ids){parts, count}));
}

Value autodiff_to_private_pair(Link *link, IrBuilder *builder, const Slot *slot, Value declared,
                               Id type)
{
    Value primal =
        coerce_value(link, builder, ir_emit_element(builder, declared, PAIR_PRIMAL), slot->type);
    if (!slot->role)
        return primal;
    Value differential = ir_emit_element(builder, declared, PAIR_DIFFERENTIAL);
    return IR_EMIT(builder, IR_CONSTRUCT, type, primal,
                   autodiff_to_tangent(link, builder, slot->type, differential));
}

static Value private_part(IrBuilder *builder, const Slot *slot, Value pair, PairPart part)
{
    if (!slot->role)
        return part == PAIR_PRIMAL ? pair : 0;
    return ir_emit_element(builder, pair, part);
}

Value autodiff_to_declared_pair(Link *link, IrBuilder *builder, const Slot *slot, Value pair,
                                Value subject, Id declared)
{
    Value primal = private_part(builder, slot, pair, PAIR_PRIMAL);
    Value differential =
        autodiff_from_tangent(link, builder, subject ? subject : primal,
                              private_part(builder, slot, pair, PAIR_DIFFERENTIAL),
                              ir_element_type(link->pool, declared, PAIR_DIFFERENTIAL));
    return dynamic_construct(link, builder, declared, IDS(primal, differential));
}
