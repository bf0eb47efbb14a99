// Gives every declared parameter its descriptor set and bindings, as slangc does for Vulkan:
// stated bindings first, then the first free range for each of the others, in order.
#include "finallink/link.h"

#include <stdlib.h>
#include <string.h>

typedef struct Binder {
    Link *link;
    Pool *pool;
    Map used; // set and binding
    Map used_sets;
    int32_t default_set, first_free;
} Binder;

// The next binding to give out, and the arrays around the value that gets it.
typedef struct Cursor {
    int32_t set, binding;
    WordVec dimensions;
} Cursor;

static void declare_module_parameters(Link *link, const Module *module, Map *seen)
{
    Symbols *symbols = link->symbols;
    Pool *pool = link->pool;
    uint32_t number = loader_add(&symbols->loader, module);
    if (map_get(seen, number))
        return;
    map_put(&pool->arena, seen, number, 1);
    IR_FOR_EACH (decl, symbols_find_in(symbols, number, symbols_summary(symbols),
                                       ir_name(pool, WORD_uniform))) {
        Location location = ir_decl(pool, decl)->location;
        Id variable = link_global(link, ir_reference(pool, decl, (Ids){0}), location);
        if (ir_variable(pool, variable)->storage == STORAGE_SPECIALIZATION)
            VEC_PUSH(&pool->arena, &link->program->specialization_constants, variable);
        else
            VEC_PUSH(&pool->arena, &link->interface.parameters, {variable, location, 0});
    }
}

void link_declare_parameters(Link *link)
{
    Map seen = {0};
    for (uint32_t i = 0; i < link->symbols->loader.modules.count; i++)
        declare_module_parameters(link, link->symbols->loader.modules.items[i], &seen);
}

static bool is_container(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_CONSTANT_BUFFER ||
           ir_kind(pool, type) == TYPE_PARAMETER_BLOCK;
}

static IrStorage storage_of(const Pool *pool, Id attributes)
{
    if (ir_find_attribute(pool, attributes, WORD_vk_push_constant) ||
        ir_find_attribute(pool, attributes, WORD_push_constant))
        return STORAGE_PUSH_CONSTANT;
    if (ir_find_attribute(pool, attributes, WORD_vk_shader_record) ||
        ir_find_attribute(pool, attributes, WORD_shader_record))
        return STORAGE_SHADER_RECORD;
    return STORAGE_DESCRIPTOR;
}

// How many bindings a value takes in the set around it.
static int32_t binding_count(Binder *binder, Id type, IrStorage storage)
{
    Pool *pool = binder->pool;
    type = ir_innermost_element(pool, type);
    if (!ir_has(pool, type, NODE_HAS_OPAQUE) || ir_kind(pool, type) == TYPE_PARAMETER_BLOCK)
        return 0;
    if (ir_kind(pool, type) == TYPE_CONSTANT_BUFFER)
        return (storage == STORAGE_DESCRIPTOR &&
                ir_has_data(&binder->link->program->layouts, ir_pointee(pool, type))) +
               binding_count(binder, ir_pointee(pool, type), STORAGE_DESCRIPTOR);
    if (ir_kind(pool, type) != TYPE_RECORD)
        return 1;
    int32_t count = 0;
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
        count += binding_count(binder, ir_element_type(pool, type, i), STORAGE_DESCRIPTOR);
    return count;
}

static uint64_t slot_key(int32_t set, int32_t binding)
{
    return map_pair((uint32_t)set + 1, (uint32_t)binding);
}

static void reserve(Binder *binder, Cursor at, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        map_put(&binder->pool->arena, &binder->used, slot_key(at.set, at.binding + i), 1);
    map_put(&binder->pool->arena, &binder->used_sets, slot_key(at.set, 0), 1);
}

static int32_t take_set(Binder *binder)
{
    int32_t set = 0;
    while (map_get(&binder->used_sets, slot_key(set, 0)))
        set++;
    reserve(binder, (Cursor){.set = set}, 0);
    return set;
}

static Cursor take_bindings(Binder *binder, int32_t count)
{
    while (map_get(&binder->used, slot_key(binder->default_set, binder->first_free)))
        binder->first_free++;
    Cursor at = {.set = binder->default_set, .binding = binder->first_free};
    for (int32_t i = 0; i < count; i++) {
        if (map_get(&binder->used, slot_key(at.set, at.binding + i))) {
            at.binding += i + 1;
            i = -1;
        }
    }
    if (count)
        reserve(binder, at, count);
    return at;
}

static Id new_descriptor(Binder *binder, const IrField *field, Id type, Cursor *at)
{
    Pool *pool = binder->pool;
    for (uint32_t i = at->dimensions.count; i--;)
        type = ir_magic_type(pool, TYPE_ARRAY, IDS(type, at->dimensions.items[i]));
    Id id = ir_new_variable(pool, storage_of(pool, field->attributes), type, field->name);
    IrVariable *variable = ir_variable(pool, id);
    variable->attributes = field->attributes;
    variable->modifiers = field->modifiers;
    variable->index = (int32_t)ir_attribute_integer(
        pool, ir_find_attribute(pool, field->attributes, WORD_vk_input_attachment_index), 0,
        IR_UNSET);
    if (variable->storage == STORAGE_DESCRIPTOR) {
        variable->set = at->set;
        variable->binding = at->binding++;
    }
    return id;
}

static void bind(Binder *binder, Binding *binding, const IrField *field, Id type, Cursor *at);

static void bind_container(Binder *binder, Binding *binding, const IrField *field, Id type,
                           Cursor *at)
{
    Id contents = ir_pointee(binder->pool, type);
    if (ir_has_data(&binder->link->program->layouts, contents))
        binding->variable = new_descriptor(binder, field, type, at);
    binding->parts = ARENA_NEW(&binder->pool->arena, Binding);
    bind(binder, binding->parts, &(IrField){.name = field->name}, contents, at);
}

static bool block_needs_set(Binder *binder, Id block)
{
    Id contents = ir_pointee(binder->pool, block);
    return ir_has_data(&binder->link->program->layouts, contents) ||
           binding_count(binder, contents, STORAGE_DESCRIPTOR);
}

static void bind(Binder *binder, Binding *binding, const IrField *field, Id type, Cursor *at)
{
    Pool *pool = binder->pool;
    NodeKind kind = ir_kind(pool, type);
    if (!ir_has(pool, type, NODE_HAS_OPAQUE))
        return;
    if (kind == TYPE_ARRAY) {
        VEC_PUSH(&pool->arena, &at->dimensions, ir_operand(pool, type, 2));
        bind(binder, binding, field, ir_element_type(pool, type, 0), at);
        at->dimensions.count--;
    } else if (kind == TYPE_RECORD) {
        binding->parts = ARENA_ARRAY(&pool->arena, Binding, (size_t)ir_element_count(pool, type));
        for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
            bind(binder, &binding->parts[i], ir_record_field(pool, type, i),
                 ir_element_type(pool, type, i), at);
    } else if (kind == TYPE_PARAMETER_BLOCK) {
        Cursor inner = {block_needs_set(binder, type) ? take_set(binder) : 0, 0, at->dimensions};
        bind_container(binder, binding, field, type, &inner);
    } else if (is_container(pool, type)) {
        bind_container(binder, binding, field, type, at);
    } else {
        binding->variable = new_descriptor(binder, field, type, at);
    }
}

// From `[vk::binding(b, s)]` or `register(t1, space2)`. False if neither is there.
static bool stated_place(const Pool *pool, Id attributes, Cursor *at)
{
    Id stated = ir_find_attribute(pool, attributes, WORD_vk_binding);
    *at = (Cursor){.binding = (int32_t)ir_attribute_integer(pool, stated, 0, 0),
                   .set = (int32_t)ir_attribute_integer(pool, stated, 1, 0)};
    if (stated)
        return true;
    stated = ir_find_attribute(pool, attributes, WORD_register);
    for (uint32_t i = 0; ir_attribute_string(pool, stated, i); i++) {
        const char *word = ir_chars(pool, ir_attribute_string(pool, stated, i));
        if (strncmp(word, "space", 5) == 0)
            at->set = (int32_t)strtol(word + 5, NULL, 10);
        else
            at->binding = (int32_t)strtol(word + 1, NULL, 10);
    }
    return stated;
}

static IrField field_of(const Pool *pool, const LinkParameter *parameter)
{
    const IrVariable *variable = ir_variable(pool, parameter->variable);
    return (IrField){.modifiers = variable->modifiers & MODIFIERS_OF_FIELDS,
                     .name = variable->name,
                     .type = ir_pointee(pool, variable->type),
                     .attributes = variable->attributes};
}

// The implicit constant buffer of the globals, or the push constants of an entry point.
static Id bind_loose_data(Binder *binder, const LinkParameter *first, uint32_t count)
{
    Pool *pool = binder->pool;
    WordVec fields = {0};
    bool has_data = false;
    for (uint32_t i = 0; i < count; i++) {
        IrField field = field_of(pool, &first[i]);
        has_data |= ir_has_data(&binder->link->program->layouts, field.type);
        VEC_PUSH(&pool->arena, &fields, ir_make_field(pool, field));
    }
    if (!has_data)
        return 0;
    IrField buffer = {
        .name = ir_c_string(pool, first->entry_point ? "entryPointParams" : "globalParams")};
    Id record = ir_new_record(pool, 0, buffer.name);
    ir_set_record_fields(pool, record, IDS_OF(fields));
    if (first->entry_point)
        buffer.attributes = ir_list(
            pool, IDS(ir_intern(pool, NODE_ATTRIBUTE, 0, IDS(ir_name(pool, WORD_push_constant)))));
    Cursor at = take_bindings(binder, !first->entry_point);
    return new_descriptor(
        binder, &buffer,
        ir_magic_type(pool, TYPE_CONSTANT_BUFFER, IDS(record, ir_int(pool, RULE_DEFAULT))), &at);
}

static void bind_scope(Binder *binder, const LinkParameter *first, uint32_t count)
{
    Pool *pool = binder->pool;
    Link *link = binder->link;
    Id buffer = bind_loose_data(binder, first, count);
    for (uint32_t i = 0; i < count; i++) {
        IrField field = field_of(pool, &first[i]);
        Binding *binding = ARENA_NEW(&pool->arena, Binding);
        Cursor at;
        bool is_stated = stated_place(pool, field.attributes, &at);
        if (!is_stated)
            at = take_bindings(
                binder, binding_count(binder, field.type, storage_of(pool, field.attributes)));
        if (is_stated && ir_kind(pool, field.type) == TYPE_PARAMETER_BLOCK)
            bind_container(binder, binding, &field, field.type, &(Cursor){.set = at.set});
        else
            bind(binder, binding, &field, field.type, &at);
        VEC_PUSH(&pool->arena, &link->interface.bound, {binding, buffer, i});
        map_put(&pool->arena, &link->interface.bound_numbers, first[i].variable,
                link->interface.bound.count);
    }
}

static void number_specialization_constants(Link *link)
{
    Pool *pool = link->pool;
    Map used = {0};
    VEC_FOR_EACH (id, &link->program->specialization_constants) {
        IrVariable *constant = ir_variable(pool, *id);
        constant->binding = (int32_t)ir_attribute_integer(
            pool, ir_find_attribute(pool, constant->attributes, WORD_vk_constant_id), 0, IR_UNSET);
        map_put(&pool->arena, &used, slot_key(0, constant->binding), 1);
    }
    int32_t next = 0;
    VEC_FOR_EACH (id, &link->program->specialization_constants) {
        while (map_get(&used, slot_key(0, next)))
            next++;
        if (ir_variable(pool, *id)->binding == IR_UNSET)
            ir_variable(pool, *id)->binding = next++;
    }
}

void link_bind_parameters(Link *link)
{
    Pool *pool = link->pool;
    Binder binder = {.link = link, .pool = pool};
    bool needs_default_set = false;
    bool has_taken_first_set = false;
    VEC_FOR_EACH (parameter, &link->interface.parameters) {
        IrField field = field_of(pool, parameter);
        int32_t count = binding_count(&binder, field.type, storage_of(pool, field.attributes));
        Cursor at;
        bool is_stated = stated_place(pool, field.attributes, &at);
        if (is_stated)
            reserve(&binder, at, count);
        has_taken_first_set |=
            is_stated && !at.set && ir_kind(pool, field.type) == TYPE_PARAMETER_BLOCK;
        needs_default_set |=
            (count && !is_stated) ||
            (!parameter->entry_point && ir_has_data(&link->program->layouts, field.type));
    }
    if (needs_default_set && has_taken_first_set)
        binder.default_set = take_set(&binder);
    else if (needs_default_set)
        reserve(&binder, (Cursor){0}, 0);
    const LinkParameter *parameters = link->interface.parameters.items;
    for (uint32_t first = 0, end = 0; first < link->interface.parameters.count; first = end) {
        while (end < link->interface.parameters.count &&
               parameters[end].entry_point == parameters[first].entry_point)
            end++;
        bind_scope(&binder, &parameters[first], end - first);
    }
    number_specialization_constants(link);
}
