// Emits the code that fills boxes, reads them, and moves values from one box to another.
#include "finallink/dynamic/internal.h"

// From this size on, each kind of packing is a function that all its uses share.
enum { MIN_SHARED_WORDS = 8 };

static Id label_constant(Pool *pool, const Alternative *alternative)
{
    return ir_integer(pool, ir_basic_type(pool, TYPE_UINT32), alternative->label);
}

static Value label_of(IrBuilder *builder, const Box *box, Value value)
{
    return ir_emit_element(
        builder, box->interface ? ir_emit_element(builder, value, STORED_ID_FIELD) : value, 0);
}

static const Box *box_in_use(Link *link, const IrBuilder *builder, Value value)
{
    Pool *pool = link->pool;
    const Box *box = box_of(link, ir_value_type(builder, value));
    if (box->interface && !box->alternatives.count)
        defer_fault(link, builder->location, E_DYNAMIC_RESOURCE,
                    string_format(&pool->arena,
                                  "no type is known that this '%s' may be; name them with "
                                  "-conformance, or 'export' them",
                                  ir_describe(pool, box->interface)));
    return box;
}

Cases cases_of(Link *link, IrBuilder *builder, Value value)
{
    Cases cases = {.builder = builder, .box = box_in_use(link, builder, value)};
    if (cases.box->alternatives.count > 1)
        cases.opener = IR_EMIT(builder, IR_SWITCH, 0, label_of(builder, cases.box, value));
    return cases;
}

// The last alternative also takes the IDs that nothing has.
bool cases_next(Cases *cases)
{
    IrBuilder *builder = cases->builder;
    uint32_t count = cases->box->alternatives.count;
    if (count > 1 && cases->next)
        IR_EMIT(builder, IR_BREAK, 0, cases->opener);
    if (cases->next == count) {
        if (count > 1)
            ir_emit_bare(builder, IR_END, 0);
        return false;
    }
    cases->current = cases->box->alternatives.items[cases->next++];
    Id label = label_constant(builder->pool, &cases->current);
    if (count > 1)
        ir_emit(builder, IR_CASE, 0, (Ids){&label, cases->next < count});
    return true;
}

static Id packing_function(Link *link, Id from, Id to, Location location)
{
    Pool *pool = link->pool;
    Id function = map_get(&link->dynamic.packers, map_pair(from, to));
    if (function)
        return function;
    function = ir_new_function(pool, ir_c_string(pool, "repack"), to);
    ArenaMark mark = arena_mark(&pool->scratch);
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->scratch, 2 * box_word_count(link, to));
    builder.location = location;
    IR_EMIT(&builder, IR_RETURN, 0,
            link_reinterpret(link, &builder, to, ir_emit_bare(&builder, IR_PARAMETER, from)));
    link_finish_function(link, function, builder.body);
    arena_release(&pool->scratch, mark);
    map_put(&pool->arena, &link->dynamic.packers, map_pair(from, to), function);
    return function;
}

static Value as_bytes_of(Link *link, IrBuilder *builder, Id type, Value value)
{
    Id from = ir_value_type(builder, value);
    uint32_t count = box_word_count(link, type);
    count = box_word_count(link, from) < count ? box_word_count(link, from) : count;
    if (!count)
        return ir_zero(link->pool, type);
    if (count < MIN_SHARED_WORDS || from == type || !ir_is_local(value))
        return link_reinterpret(link, builder, type, value);
    return link_emit_call(link, builder, packing_function(link, from, type, builder->location),
                          IDS(value));
}

static Value make_stored(Link *link, IrBuilder *builder, const Box *box, Value id, Value bytes)
{
    Pool *pool = link->pool;
    Id pair = ir_element_type(pool, box->record, STORED_ID_FIELD);
    Value ids = IR_EMIT(builder, IR_CONSTRUCT, pair, id, ir_zero(pool, ir_scalar_of(pool, pair)));
    return IR_EMIT(builder, IR_CONSTRUCT, box->record, ir_zero(pool, pair), ids,
                   bytes ? as_bytes_of(link, builder, box->words, bytes)
                         : ir_zero(pool, box->words));
}

Value assemble_value(Link *link, IrBuilder *builder, Id type, Ids id_and_bytes)
{
    const Box *box = box_of(link, type);
    if (!box || !box->interface)
        ir_fatal(link->pool, builder->location, E_TYPE_MISMATCH,
                 "'createDynamicObject' makes values of interface types only");
    return make_stored(link, builder, box, id_and_bytes.items[0],
                       id_and_bytes.count > 1 ? id_and_bytes.items[1] : 0);
}

// The fields of a box of several types, with only the tag set.
static WordVec blank_fields(IrBuilder *builder, const Box *box, Value tag)
{
    Pool *pool = builder->pool;
    uint32_t count = (uint32_t)ir_element_count(pool, box->record);
    WordVec fields = {ARENA_ARRAY(builder->arena, Value, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        fields.items[i] = i ? ir_zero(pool, ir_element_type(pool, box->record, i)) : tag;
    return fields;
}

static Value fill_box(Link *link, IrBuilder *builder, const Box *box, Id source, Value value)
{
    Pool *pool = link->pool;
    const Alternative *alternative = box_alternative(link, box, source);
    if (!alternative && !box->interface)
        ir_fatal(pool, builder->location, E_UNSUPPORTED,
                 "this use of a type that depends on an interface value is not implemented");
    if (!alternative)
        dynamic_add_stored_type(link, box->interface, source);
    // What cannot be stored is reported once all code is reached.
    if (!alternative || (box->interface && ir_has(pool, alternative->type, NODE_HAS_OPAQUE)))
        return ir_zero(pool, box->record);
    value = coerce_value(link, builder, value, alternative->type);
    if (box->interface)
        return make_stored(link, builder, box, label_constant(pool, alternative), value);
    WordVec fields = blank_fields(builder, box, label_constant(pool, alternative));
    if (alternative->field != PACKED)
        fields.items[alternative->field] = value;
    else if (box->words)
        fields.items[box->words_field] = as_bytes_of(link, builder, box->words, value);
    return ir_emit(builder, IR_CONSTRUCT, box->record, IDS_OF(fields));
}

Value wrap_value(Link *link, IrBuilder *builder, Id source, Value value)
{
    Id type = ir_value_type(builder, value);
    if (box_of(link, type))
        return value;
    return IR_EMIT(builder, IR_CONSTRUCT, box_of_one(link, source, type), value);
}

Value unwrap_value(Link *link, IrBuilder *builder, Value value, Id source)
{
    Pool *pool = link->pool;
    if (ir_kind_is_interface(ir_kind(pool, source)))
        return value;
    const Box *box = box_of(link, ir_value_type(builder, value));
    const Alternative *alternative = box_alternative(link, box, source);
    if (!alternative)
        return ir_zero(pool, emptied(link, link_concrete(link, source)));
    if (alternative->field != PACKED)
        return ir_emit_element(builder, value, alternative->field);
    if (!box->words || ir_has(pool, alternative->type, NODE_HAS_OPAQUE))
        return ir_zero(pool, alternative->type);
    return as_bytes_of(link, builder, alternative->type,
                       ir_emit_element(builder, value, box->words_field));
}

Value test_value(Link *link, IrBuilder *builder, Value value, Id source)
{
    Pool *pool = link->pool;
    const Box *box = box_in_use(link, builder, value);
    const Alternative *alternative = box_alternative(link, box, source);
    if (!alternative || box->alternatives.count == 1)
        return ir_bool(pool, alternative);
    return IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL), label_of(builder, box, value),
                   label_constant(pool, alternative));
}

// Whether the tag and the fields mean the same in the wider box.
static bool can_copy_fields(const Link *link, const Box *from, const Box *to)
{
    if (from->interface || to->interface || from->alternatives.count < 2)
        return false;
    VEC_FOR_EACH (alternative, &from->alternatives) {
        const Alternative *wider = box_alternative(link, to, alternative->source);
        if (!wider || wider->type != alternative->type)
            return false;
    }
    return true;
}

static Value copy_fields(Link *link, IrBuilder *builder, Value value, const Box *from,
                         const Box *to)
{
    WordVec fields = blank_fields(builder, to, label_of(builder, from, value));
    VEC_FOR_EACH (alternative, &from->alternatives) {
        if (alternative->field != PACKED)
            fields.items[box_alternative(link, to, alternative->source)->field] =
                ir_emit_element(builder, value, alternative->field);
    }
    if (from->words)
        fields.items[to->words_field] = as_bytes_of(
            link, builder, to->words, ir_emit_element(builder, value, from->words_field));
    return ir_emit(builder, IR_CONSTRUCT, to->record, IDS_OF(fields));
}

static Value rebox(Link *link, IrBuilder *builder, Value value, const Box *to)
{
    const Box *from = box_of(link, ir_value_type(builder, value));
    if (can_copy_fields(link, from, to))
        return copy_fields(link, builder, value, from, to);
    Value variable = from->alternatives.count > 1 ? ir_emit_variable(builder, to->record) : 0;
    Value result = ir_zero(link->pool, to->record);
    for (Cases cases = cases_of(link, builder, value); cases_next(&cases);) {
        Id source = cases.current.source;
        result = fill_box(link, builder, to, source, unwrap_value(link, builder, value, source));
        if (variable)
            ir_emit_store(builder, variable, result);
    }
    return variable ? ir_emit_load(builder, variable) : result;
}

static bool is_blank(const Pool *pool, Value value)
{
    return !ir_is_local(value) &&
           (ir_kind(pool, value) == NODE_ZERO || ir_kind(pool, value) == NODE_UNDEFINED);
}

Value coerce_value(Link *link, IrBuilder *builder, Value value, Id type)
{
    Pool *pool = link->pool;
    Id from = ir_value_type(builder, value);
    if (from == type)
        return value;
    const Box *box = box_of(link, from);
    // A box of one type that is all zeros still holds that type.
    if (is_blank(pool, value) && (from == emptied(link, from) || (box && box->interface)))
        return ir_kind(pool, value) == NODE_ZERO ? ir_zero(pool, type) : ir_undefined(pool, type);
    ir_descend(pool, builder->location);
    if (box) {
        value = rebox(link, builder, value, box_of(link, type));
    } else {
        WordVec parts = {0};
        for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
            VEC_PUSH(builder->arena, &parts,
                     coerce_value(link, builder, ir_emit_element(builder, value, i),
                                  ir_element_type(pool, type, i)));
        value =
            parts.count ? ir_emit(builder, IR_CONSTRUCT, type, IDS_OF(parts)) : ir_zero(pool, type);
    }
    ir_ascend(pool);
    return value;
}

Value dynamic_construct(Link *link, IrBuilder *builder, Id type, Ids parts)
{
    Pool *pool = link->pool;
    if (parts.count && ir_kind(pool, type) == TYPE_POINTER) // an `Optional` of one
        return parts.items[0];
    if (parts.count && !is_dynamic(pool, type))
        return ir_emit(builder, IR_CONSTRUCT, type, parts);
    if (!parts.count)
        return ir_zero(pool, emptied(link, type));
    soundness_require_parts(link, builder, type, parts);
    Id *types = ARENA_ARRAY(builder->arena, Id, parts.count);
    Value *values = ARENA_ARRAY(builder->arena, Value, parts.count);
    for (uint32_t i = 0; i < parts.count; i++)
        types[i] = ir_value_type(builder, parts.items[i]);
    Ids all = {types, parts.count};
    type = ir_kind(pool, type) == TYPE_ARRAY ? with_parts(link, type, IDS(join_types(link, all)))
                                             : with_parts(link, type, all);
    for (uint32_t i = 0; i < parts.count; i++)
        values[i] = coerce_value(link, builder, parts.items[i], ir_element_type(pool, type, i));
    return ir_emit(builder, IR_CONSTRUCT, type, (Ids){values, parts.count});
}

Value loosen_value(Link *link, IrBuilder *builder, Value value)
{
    Pool *pool = link->pool;
    Id type = ir_value_type(builder, value);
    if (!is_dynamic(pool, type))
        return value;
    if (is_blank(pool, value))
        return ir_intern(pool, ir_kind(pool, value), 0, IDS(emptied(link, type)));
    bool has_parts = ir_is_local(value) ? ir_op_of(&builder->body, value) == IR_CONSTRUCT
                                        : ir_kind(pool, value) == NODE_COMPOSITE;
    if (box_of(link, type) || !has_parts)
        return value;
    WordVec parts = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
        VEC_PUSH(builder->arena, &parts,
                 loosen_value(link, builder, ir_emit_element(builder, value, i)));
    return dynamic_construct(link, builder, type, IDS_OF(parts));
}
