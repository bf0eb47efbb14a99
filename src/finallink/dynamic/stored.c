// The boxes that lie in memory. Their types are those that -conformance names, the exported ones,
// and those that the program itself stores.
#include "finallink/dynamic/internal.h"

// Each attempt learns at least one type or size, and nearly always all of them.
enum { MAX_ATTEMPTS = 16, MAX_STORED_SIZE = 1 << 15 };

static StoredInterface *knowledge_of(Link *link, Id interface)
{
    Arena *arena = &link->pool->arena;
    StoredInterfaces *stored = link->dynamic.stored;
    if (!map_get(&stored->numbers, interface)) {
        VEC_PUSH(arena, &stored->known, ARENA_NEW(arena, StoredInterface));
        map_put(arena, &stored->numbers, interface, stored->known.count);
    }
    return stored->known.items[map_get(&stored->numbers, interface) - 1];
}

void dynamic_add_stored_type(Link *link, Id interface, Id type)
{
    const Box *box = box_of(link, map_get(&link->concrete, interface));
    VEC_PUSH(&link->pool->arena, &knowledge_of(link, interface)->types, type);
    link->dynamic.has_learnt |= box && !box_alternative(link, box, type);
}

void defer_fault(Link *link, Location location, DiagnosticCode code, const char *message)
{
    if (link->dynamic.fault)
        return;
    link->dynamic.fault = message;
    link->dynamic.fault_code = code;
    link->dynamic.fault_location = location;
}

typedef struct Labels {
    Map taken; // 1 + each ID
    uint32_t next;
} Labels;

static void add_type(Link *link, Box *box, Labels *labels, Id source, int64_t id)
{
    Pool *pool = link->pool;
    if (box_alternative(link, box, source))
        return;
    while (id < 0 && map_get(&labels->taken, 1 + (uint64_t)labels->next))
        labels->next++;
    id = id < 0 ? labels->next : id;
    if (map_get(&labels->taken, 1 + (uint64_t)id))
        ir_fatal(pool, (Location){0}, E_BAD_OPTION, "two conformances to '%s' have the ID %u",
                 ir_describe(pool, box->interface), (uint32_t)id);
    map_put(&pool->arena, &labels->taken, 1 + (uint64_t)id, 1);
    box_add(link, box, (Alternative){source, 0, (uint32_t)id, PACKED});
}

static void add_types(Link *link, Box *box)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    Labels labels = {0};
    VEC_FOR_EACH (stated, &link->choices.conformances) {
        if (stated->interface == box->interface && stated->id >= 0)
            add_type(link, box, &labels, stated->type, stated->id);
    }
    VEC_FOR_EACH (stated, &link->choices.conformances) {
        if (symbols_is_subtype(symbols, stated->interface, box->interface, 0) ||
            (ir_kind(pool, box->interface) == TYPE_CONJUNCTION &&
             symbols_is_subtype(symbols, stated->type, box->interface, 0)))
            add_type(link, box, &labels, stated->type, -1);
    }
    IR_FOR_EACH (decl,
                 symbols_find(symbols, symbols_summary(symbols), ir_name(pool, WORD_export))) {
        Id type = symbols_substitute(symbols, ir_reference(pool, decl, (Ids){0}), 0);
        if (symbols_is_subtype(symbols, type, box->interface, 0))
            add_type(link, box, &labels, type, -1);
    }
    VEC_FOR_EACH (type, &knowledge_of(link, box->interface)->types)
        add_type(link, box, &labels, *type, -1);
}

// In bytes, or negative if the interface leaves it open.
static int64_t declared_size(Link *link, Id interface)
{
    Pool *pool = link->pool;
    if (ir_kind(pool, interface) != TYPE_INTERFACE)
        return -1;
    Id attribute = ir_find_attribute(pool, link_attributes(link, interface), WORD_anyValueSize);
    int64_t size = ir_attribute_integer(pool, attribute, 0, -1);
    return size < MAX_STORED_SIZE ? size : MAX_STORED_SIZE;
}

// A type that points to the interface may still be waiting for its fields.
static bool is_complete(const Pool *pool, Id type)
{
    return ir_kind(pool, type) != TYPE_RECORD || !ir_record(pool, type)->aux;
}

static bool holds_by_value(Link *link, Id type, Id wanted, Map *seen)
{
    Pool *pool = link->pool;
    type = ir_innermost_element(pool, type);
    if (type == wanted || !is_dynamic(pool, type) || map_get(seen, type))
        return type == wanted;
    map_put(&pool->scratch, seen, type, 1);
    const Box *box = box_of(link, type);
    uint32_t count = box ? box->alternatives.count : (uint32_t)ir_element_count(pool, type);
    for (uint32_t i = 0; i < count; i++) {
        Id part = box ? box->alternatives.items[i].type : ir_element_type(pool, type, i);
        if (holds_by_value(link, part, wanted, seen))
            return true;
    }
    return false;
}

Id stored_box(Link *link, Id interface)
{
    Pool *pool = link->pool;
    Id name = ir_kind(pool, interface) == TYPE_INTERFACE ? ir_decl_of(pool, interface)->name
                                                         : ir_c_string(pool, "Box");
    Box *box = box_new(link, interface, name);
    box->interface = interface;
    map_put(&pool->arena, &link->concrete, interface, box->record);
    add_types(link, box);
    uint32_t word_count = knowledge_of(link, interface)->word_count;
    VEC_FOR_EACH (alternative, &box->alternatives) {
        alternative->type = link_concrete(link, alternative->source);
        // Measuring is remembered, so it must wait if a part may be a box without its fields.
        bool is_plain =
            is_complete(pool, alternative->type) && !is_dynamic(pool, alternative->type);
        if (is_plain && box_word_count(link, alternative->type) > word_count)
            word_count = box_word_count(link, alternative->type);
    }
    int64_t declared = declared_size(link, interface);
    box->words = box_words(link, declared < 0 ? word_count : (uint32_t)(declared + 3) / 4);
    box->words_field = STORED_WORDS_FIELD;
    Id pair = ir_vector_type(pool, ir_basic_type(pool, TYPE_UINT32), 2);
    ir_set_record_fields(pool, box->record,
                         IDS(box_field(pool, "rtti", pair), box_field(pool, "id", pair),
                             box_field(pool, "words", box->words)));
    return box->record;
}

static void check_alternative(Link *link, const Box *box, const Alternative *alternative)
{
    Pool *pool = link->pool;
    const char *problem = NULL;
    uint32_t word_count = 0;
    if (holds_by_value(link, alternative->type, box->record, &(Map){0}))
        problem = "it holds another";
    else if (ir_has(pool, alternative->type, NODE_HAS_OPAQUE))
        problem = "it holds resources";
    else
        word_count = box_word_count(link, alternative->type);
    if (word_count > ir_element_count(pool, box->words)) {
        StoredInterface *known = knowledge_of(link, box->interface);
        known->word_count = word_count > known->word_count ? word_count : known->word_count;
        if (declared_size(link, box->interface) < 0)
            link->dynamic.has_learnt = true;
        else
            problem = "it is larger than the interface's 'anyValueSize'";
    }
    if (problem)
        ir_fatal(pool, ir_decl_of(pool, alternative->source)->location, E_TYPE_MISMATCH,
                 "'%s' cannot be stored as a '%s', since %s",
                 ir_describe(pool, alternative->source), ir_describe(pool, box->interface),
                 problem);
}

void check_declared_size(Link *link, const Box *box, Id interface)
{
    Pool *pool = link->pool;
    int64_t size = box->interface ? -1 : declared_size(link, interface);
    for (uint32_t i = 0; size >= 0 && i < box->alternatives.count; i++) {
        const Alternative *alternative = &box->alternatives.items[i];
        if (!is_dynamic(pool, alternative->type) &&
            box_word_count(link, alternative->type) > (size + 3) / 4)
            defer_fault(link, ir_decl_of(pool, alternative->source)->location, E_TYPE_MISMATCH,
                        string_format(
                            &pool->arena, "'%s' is larger than the 'anyValueSize' of '%s'",
                            ir_describe(pool, alternative->source), ir_describe(pool, interface)));
    }
}

void dynamic_begin_attempt(Link *link, StoredInterfaces *stored)
{
    Diagnostics *diagnostics = link->pool->diagnostics;
    link->dynamic.stored = stored;
    if (!stored->attempt_count++) {
        stored->output_size = diagnostics->output.count;
        stored->warning_count = diagnostics->warning_count;
        stored->error_count = diagnostics->error_count;
    } else if (diagnostics->output.count > stored->output_size) {
        diagnostics->output.count = stored->output_size;
        diagnostics->output.items[stored->output_size] = 0;
        diagnostics->warning_count = stored->warning_count;
    }
}

bool dynamic_needs_another_attempt(Link *link)
{
    Pool *pool = link->pool;
    LinkDynamic *dynamic = &link->dynamic;
    if (pool->diagnostics->error_count > dynamic->stored->error_count)
        return false;
    for (uint32_t i = 0; i < dynamic->boxes.count; i++) {
        const Box *box = dynamic->boxes.items[i];
        for (uint32_t j = 0; box->interface && j < box->alternatives.count; j++)
            check_alternative(link, box, &box->alternatives.items[j]);
    }
    if (dynamic->has_learnt && dynamic->stored->attempt_count == MAX_ATTEMPTS)
        ir_fatal(pool, link->location, E_LIMIT,
                 "the types that interface values in memory may have do not settle");
    if (!dynamic->has_learnt && dynamic->fault)
        ir_fatal(pool, dynamic->fault_location, dynamic->fault_code, "%s", dynamic->fault);
    return dynamic->has_learnt;
}
