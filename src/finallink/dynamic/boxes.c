// The types of boxes, and of the aggregates that hold them.
#include "finallink/dynamic/internal.h"

#include <stdlib.h>

// Above this, packing takes more code than sharing the space is worth.
enum { MAX_PACKED_WORDS = 128 };

const Box *box_of(const Link *link, Id type)
{
    uint32_t number = type ? map_get(&link->dynamic.box_numbers, type) : 0;
    return number ? link->dynamic.boxes.items[number - 1] : NULL;
}

const Alternative *box_alternative(const Link *link, const Box *box, Id source)
{
    uint32_t number = map_get(&link->dynamic.alternatives, map_pair(box->record, source));
    return number ? &box->alternatives.items[number - 1] : NULL;
}

Box *box_new(Link *link, Id source, Id name)
{
    Pool *pool = link->pool;
    Box *box = ARENA_NEW(&pool->arena, Box);
    box->record = ir_new_record(pool, source, name);
    ((IrRecord *)ir_record(pool, box->record))->flags |= NODE_HAS_OPENED;
    link->dynamic.is_in_use = true;
    VEC_PUSH(&pool->arena, &link->dynamic.boxes, box);
    map_put(&pool->arena, &link->dynamic.box_numbers, box->record, link->dynamic.boxes.count);
    return box;
}

void box_add(Link *link, Box *box, Alternative alternative)
{
    VEC_PUSH(&link->pool->arena, &box->alternatives, alternative);
    map_put(&link->pool->arena, &link->dynamic.alternatives,
            map_pair(box->record, alternative.source), box->alternatives.count);
}

Id box_field(Pool *pool, const char *name, Id type)
{
    return ir_make_field(pool, (IrField){.name = ir_c_string(pool, name), .type = type});
}

// A record rather than an array, so that it is dense in a constant buffer too.
Id box_words(Link *link, uint32_t count)
{
    Pool *pool = link->pool;
    Id word = ir_basic_type(pool, TYPE_UINT32);
    Id source = ir_array_type(pool, word, count);
    Id record = map_get(&link->dynamic.records, source);
    if (record)
        return record;
    WordVec fields = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&pool->arena, &fields,
                 box_field(pool, string_format(&pool->arena, "word%u", i), word));
    record = ir_new_record(pool, source, ir_c_string(pool, "AnyValue"));
    ir_set_record_fields(pool, record, IDS_OF(fields));
    map_put(&pool->arena, &link->dynamic.records, source, record);
    return record;
}

uint32_t box_word_count(Link *link, Id type)
{
    return (ir_extent(&link->program->layouts, type, (IrPacking){RULE_SCALAR, true}).size + 3) / 4;
}

// Resources have no bytes, and a derivative cannot follow a value through them.
static bool can_pack(Link *link, const Alternative *alternative)
{
    Pool *pool = link->pool;
    if (ir_has(pool, alternative->type, NODE_HAS_OPAQUE) ||
        box_word_count(link, alternative->type) > MAX_PACKED_WORDS)
        return false;
    Id differentiable =
        ir_reference(pool, symbols_builtin(link->symbols, WORD_IDifferentiable), (Ids){0});
    return !symbols_is_subtype(link->symbols, alternative->source, differentiable, 0);
}

static void lay_out(Link *link, Box *box)
{
    Pool *pool = link->pool;
    bool has_several = box->alternatives.count > 1;
    WordVec fields = {0};
    uint32_t word_count = 0;
    if (has_several)
        VEC_PUSH(&pool->arena, &fields, box_field(pool, "tag", ir_basic_type(pool, TYPE_UINT32)));
    VEC_FOR_EACH (alternative, &box->alternatives) {
        if (has_several && can_pack(link, alternative)) {
            uint32_t count = box_word_count(link, alternative->type);
            word_count = count > word_count ? count : word_count;
            alternative->field = PACKED;
        } else {
            alternative->field = fields.count;
            VEC_PUSH(&pool->arena, &fields,
                     box_field(pool, string_format(&pool->arena, "value%u", fields.count),
                               alternative->type));
        }
    }
    box->words = word_count ? box_words(link, word_count) : 0;
    box->words_field = fields.count;
    if (box->words)
        VEC_PUSH(&pool->arena, &fields, box_field(pool, "words", box->words));
    ir_set_record_fields(pool, box->record, IDS_OF(fields));
}

// Tags count types as the link meets them, so a value keeps its tag from one box to the next.
static uint32_t tag_of(Link *link, Id source)
{
    Map *tags = &link->dynamic.tags;
    if (!map_get(tags, source))
        map_put(&link->pool->arena, tags, source, tags->count + 1);
    return map_get(tags, source);
}

// The alternatives are in the order of their tags.
static Id intern_box(Link *link, const Alternative *alternatives, uint32_t count)
{
    Pool *pool = link->pool;
    WordVec parts = {0};
    for (uint32_t i = 0; i < 2 * count; i++)
        VEC_PUSH(&pool->scratch, &parts,
                 i < count ? alternatives[i].source : alternatives[i - count].type);
    Id key = ir_intern(pool, NODE_LIST, 1, IDS_OF(parts));
    Id record = map_get(&link->dynamic.records, key);
    if (record)
        return record;
    Id source = ir_intern(pool, TYPE_OPENED, 0, IDS(ir_list(pool, (Ids){parts.items, count}), 0));
    Box *box = box_new(link, source, ir_c_string(pool, "Box"));
    for (uint32_t i = 0; i < count; i++)
        box_add(link, box, alternatives[i]);
    lay_out(link, box);
    map_put(&pool->arena, &link->dynamic.records, key, box->record);
    return box->record;
}

Id box_of_one(Link *link, Id source, Id type)
{
    return intern_box(link, &(Alternative){source, type, tag_of(link, source), 0}, 1);
}

bool dynamic_is_boxed(const Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    if (ir_kind_is_interface(kind))
        return true;
    return ir_has(pool, type, NODE_HAS_OPENED) && ir_kind_is_type(kind) && kind != TYPE_STRUCT &&
           kind != TYPE_ARRAY && kind != TYPE_ADDRESS && kind != TYPE_TUPLE && kind != TYPE_PACK;
}

Id dynamic_concrete(Link *link, Id type)
{
    return ir_has(link->pool, type, NODE_HAS_OPENED) ? intern_box(link, NULL, 0)
                                                     : stored_box(link, type);
}

bool is_dynamic(const Pool *pool, Id type)
{
    if (!ir_has(pool, type, NODE_HAS_OPENED))
        return false;
    if (ir_kind(pool, type) == TYPE_ADDRESS)
        type = ir_pointee(pool, type);
    return ir_kind(pool, ir_innermost_element(pool, type)) == TYPE_RECORD;
}

static uint32_t part_count(const Pool *pool, Id aggregate)
{
    return ir_kind(pool, aggregate) == TYPE_ARRAY ? 1 : (uint32_t)ir_element_count(pool, aggregate);
}

static Id *parts_of(Pool *pool, Id aggregate)
{
    Id *parts = ARENA_ARRAY(&pool->scratch, Id, part_count(pool, aggregate));
    for (uint32_t i = 0; i < part_count(pool, aggregate); i++)
        parts[i] = ir_element_type(pool, aggregate, i);
    return parts;
}

Id with_parts(Link *link, Id aggregate, Ids parts)
{
    Pool *pool = link->pool;
    if (ir_kind(pool, aggregate) == TYPE_ARRAY)
        return ir_array_type(pool, parts.items[0], ir_element_count(pool, aggregate));
    Id base = map_get(&link->dynamic.bases, aggregate);
    base = base ? base : aggregate;
    Id *fields = ARENA_ARRAY(&pool->scratch, Id, parts.count);
    for (uint32_t i = 0; i < parts.count; i++) {
        IrField field = *ir_record_field(pool, base, i);
        field.type = parts.items[i];
        fields[i] = ir_make_field(pool, field);
    }
    Id list = ir_list(pool, (Ids){fields, parts.count});
    if (list == ir_record(pool, base)->fields)
        return base;
    Id record = map_get(&link->dynamic.records, map_pair(base, list));
    if (record)
        return record;
    record = ir_new_record(pool, ir_record(pool, base)->source, ir_record(pool, base)->name);
    ir_set_record_fields(pool, record, ir_items(pool, list));
    map_put(&pool->arena, &link->dynamic.records, map_pair(base, list), record);
    map_put(&pool->arena, &link->dynamic.bases, record, base);
    return record;
}

Id with_part(Link *link, Id aggregate, Value index, Id part)
{
    Pool *pool = link->pool;
    Id *parts = parts_of(pool, aggregate);
    parts[ir_kind(pool, aggregate) == TYPE_ARRAY ? 0 : ir_integer_value(pool, index)] = part;
    return with_parts(link, aggregate, (Ids){parts, part_count(pool, aggregate)});
}

Id emptied(Link *link, Id type)
{
    Pool *pool = link->pool;
    if (!is_dynamic(pool, type) || ir_kind(pool, type) == TYPE_ADDRESS)
        return type;
    if (box_of(link, type))
        return intern_box(link, NULL, 0);
    Id result = map_get(&link->dynamic.emptied, type);
    if (result)
        return result;
    Id *parts = parts_of(pool, type);
    for (uint32_t i = 0; i < part_count(pool, type); i++)
        parts[i] = emptied(link, parts[i]);
    result = with_parts(link, type, (Ids){parts, part_count(pool, type)});
    map_put(&pool->arena, &link->dynamic.emptied, type, result);
    return result;
}

static int compare_labels(const void *first, const void *second)
{
    uint32_t one = ((const Alternative *)first)->label;
    uint32_t other = ((const Alternative *)second)->label;
    return (one > other) - (one < other);
}

static Id join_boxes(Link *link, Ids types)
{
    Pool *pool = link->pool;
    size_t capacity = 0;
    IR_FOR_EACH (type, types)
        capacity += box_of(link, type)->alternatives.count;
    Alternative *all = ARENA_ARRAY(&pool->scratch, Alternative, capacity);
    uint32_t count = 0;
    Map numbers = {0};
    IR_FOR_EACH (type, types) {
        VEC_FOR_EACH (alternative, &box_of(link, type)->alternatives) {
            uint32_t number = map_get(&numbers, alternative->source);
            if (number) {
                Id *known = &all[number - 1].type;
                *known = join_types(link, IDS(*known, alternative->type));
                continue;
            }
            all[count++] = (Alternative){alternative->source, alternative->type,
                                         tag_of(link, alternative->source), 0};
            map_put(&pool->scratch, &numbers, alternative->source, count);
        }
    }
    qsort(all, count, sizeof *all, compare_labels);
    return intern_box(link, all, count);
}

static Id join_parts(Link *link, Ids types)
{
    Pool *pool = link->pool;
    uint32_t count = part_count(pool, types.items[0]);
    Id *parts = ARENA_ARRAY(&pool->scratch, Id, count);
    Id *column = ARENA_ARRAY(&pool->scratch, Id, types.count);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < types.count; j++)
            column[j] = ir_element_type(pool, types.items[j], i);
        parts[i] = join_types(link, (Ids){column, types.count});
    }
    return with_parts(link, types.items[0], (Ids){parts, count});
}

Id join_types(Link *link, Ids types)
{
    Pool *pool = link->pool;
    Id nothing = emptied(link, types.items[0]);
    Id only = nothing;
    bool are_several = false;
    IR_FOR_EACH (type, types) {
        are_several |= only != nothing && type != nothing && type != only;
        only = type == nothing ? only : type;
    }
    if (!are_several || !is_dynamic(pool, only))
        return only;
    Id key = ir_list(pool, types);
    Id joined = map_get(&link->dynamic.joins, key);
    if (!joined) {
        joined = box_of(link, only) ? join_boxes(link, types) : join_parts(link, types);
        map_put(&pool->arena, &link->dynamic.joins, key, joined);
    }
    return joined;
}

Id join_at_paths(Link *link, Id type, Ids entries, uint32_t depth)
{
    Pool *pool = link->pool;
    WordVec wholes = {0};
    WordVec *by_part = NULL;
    IR_FOR_EACH (entry, entries) {
        Ids path = ir_arguments(pool, entry);
        if (path.count == depth) {
            VEC_PUSH(&pool->scratch, &wholes, ir_operand(pool, entry, 0));
            continue;
        }
        by_part = by_part ? by_part : ARENA_ARRAY(&pool->scratch, WordVec, part_count(pool, type));
        VEC_PUSH(&pool->scratch, &by_part[ir_integer_value(pool, path.items[depth])], entry);
    }
    if (by_part) {
        Id *parts = parts_of(pool, type);
        for (uint32_t i = 0; i < part_count(pool, type); i++)
            parts[i] = by_part[i].count
                           ? join_at_paths(link, parts[i], IDS_OF(by_part[i]), depth + 1)
                           : parts[i];
        type = with_parts(link, type, (Ids){parts, part_count(pool, type)});
    }
    VEC_PUSH(&pool->scratch, &wholes, type);
    return join_types(link, IDS_OF(wholes));
}

static bool covers_parts(Link *link, Id type, Id other)
{
    Pool *pool = link->pool;
    const Box *box = box_of(link, type);
    if (!box) {
        for (uint32_t i = 0; i < part_count(pool, type); i++) {
            if (!covers(link, ir_element_type(pool, type, i), ir_element_type(pool, other, i)))
                return false;
        }
        return true;
    }
    if (other == emptied(link, other))
        return true;
    if (box->interface || type == emptied(link, type))
        return false;
    VEC_FOR_EACH (wanted, &box_of(link, other)->alternatives) {
        const Alternative *found = box_alternative(link, box, wanted->source);
        if (!found || !covers(link, found->type, wanted->type))
            return false;
    }
    return true;
}

bool covers(Link *link, Id type, Id other)
{
    if (type == other || !is_dynamic(link->pool, type))
        return true;
    uint32_t known = map_get(&link->dynamic.covered, map_pair(type, other));
    if (!known) {
        known = 1 + covers_parts(link, type, other);
        map_put(&link->pool->arena, &link->dynamic.covered, map_pair(type, other), known);
    }
    return known - 1;
}
