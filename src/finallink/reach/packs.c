// Turns variadic packs into records, and repeats the code inside `expand`.
#include "finallink/reach/specializer.h"

static Value begin_expansion(Specializer *specializer, Id pack)
{
    IrCopier *copier = &specializer->copier;
    Expansion expansion = {.start = copier->next,
                           .count = ir_items(specializer->link->pool, pack).count};
    if (expansion.count) {
        VEC_PUSH(copier->builder->arena, &specializer->expansions, expansion);
        return 0;
    }
    const Instruction *last = NULL;
    for (uint32_t depth = 1; depth; depth += (last->op == IR_EXPAND) - (last->op == IR_EXPANDED))
        last = &copier->source.instructions[copier->next++];
    if (last->type)
        copier->values[copier->next - 1] =
            ir_zero(specializer->link->pool, link_concrete(specializer->link, pack));
    return 0;
}

static Value repeat_expansion(Specializer *specializer, Id type, Ids element)
{
    IrCopier *copier = &specializer->copier;
    Expansion *expansion = &VEC_LAST(&specializer->expansions);
    if (element.count)
        VEC_PUSH(copier->builder->arena, &expansion->elements, element.items[0]);
    if (++expansion->index < expansion->count) {
        copier->next = expansion->start;
        return 0;
    }
    specializer->expansions.count--;
    return type ? dynamic_construct(specializer->link, copier->builder,
                                    link_concrete(specializer->link, type),
                                    IDS_OF(expansion->elements))
                : 0;
}

static uint32_t count_of(const IrBuilder *builder, Value pack)
{
    return (uint32_t)ir_element_count(builder->pool, ir_value_type(builder, pack));
}

static Value make_pack(Link *link, IrBuilder *builder, Id type, Ids pairs)
{
    WordVec elements = {0};
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        Value value = pairs.items[i + 1];
        bool is_spliced = ir_integer_value(link->pool, pairs.items[i]);
        uint32_t count = is_spliced ? count_of(builder, value) : 1;
        for (uint32_t j = 0; j < count; j++)
            VEC_PUSH(builder->arena, &elements,
                     is_spliced ? ir_emit_element(builder, value, j) : value);
    }
    return dynamic_construct(link, builder, link_concrete(link, type), IDS_OF(elements));
}

static Value take_pack_part(Link *link, IrBuilder *builder, Id type, Value pack, int64_t query)
{
    uint32_t count = count_of(builder, pack);
    if (query <= PACK_LAST && !count)
        ir_fatal(link->pool, builder->location, E_INDEX_OUT_OF_BOUNDS, "this pack is empty");
    if (query <= PACK_LAST)
        return ir_emit_element(builder, pack, query == PACK_LAST ? count - 1 : 0);
    WordVec elements = {0};
    for (uint32_t i = 0; i + 1 < count; i++)
        VEC_PUSH(builder->arena, &elements,
                 ir_emit_element(builder, pack, i + (query == PACK_TRIM_FIRST)));
    return dynamic_construct(link, builder, link_concrete(link, type), IDS_OF(elements));
}

Value link_specialize_pack_op(Specializer *specializer, Id type, Ids operands)
{
    Link *link = specializer->link;
    Pool *pool = link->pool;
    IrBuilder *builder = specializer->copier.builder;
    switch (specializer->copier.op) {
    case IR_PACK:
        return make_pack(link, builder, type, operands);
    case IR_PACK_PART:
        return take_pack_part(link, builder, type, operands.items[0],
                              ir_integer_value(pool, operands.items[1]));
    case IR_EXPAND:
        return begin_expansion(specializer, operands.items[0]);
    case IR_EXPANDED:
        return repeat_expansion(specializer, type, operands);
    default: {
        uint32_t position = VEC_LAST(&specializer->expansions).index;
        bool is_address = ir_kind(pool, type) == TYPE_ADDRESS;
        Id index = ir_int(pool, position);
        return is_address ? ir_emit_member(builder, operands.items[0], index)
                          : ir_emit_extract(builder, operands.items[0], index);
    }
    }
}
