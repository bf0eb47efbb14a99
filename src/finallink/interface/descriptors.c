// Takes each parameter apart into descriptors.
#include "finallink/interface/descriptors.h"

#include <string.h>

enum { FORMAT_ARGUMENT_FROM_END = 1 };

typedef struct Cursor {
    IrPlaces places;
    IrCounting counting;
    int64_t length; // of the arrays around the value, flattened: 0 for none, or IR_UNSIZED
    Location location;
    IrBlockPlace block; // of the next block
    Id declared;        // the parameter's variable, if it can be its own descriptor
} Cursor;

static Id place_descriptor(Link *link, Id id, IrResource resource, IrPlaces *places)
{
    Pool *pool = link->pool;
    IrStorage storage = STORAGE_DESCRIPTOR;
    if (resource == RESOURCE_PUSH_CONSTANT || resource == RESOURCE_SHADER_RECORD)
        storage =
            resource == RESOURCE_PUSH_CONSTANT ? STORAGE_PUSH_CONSTANT : STORAGE_SHADER_RECORD;
    IrVariable *variable = ir_variable(pool, id);
    variable->storage = storage;
    if (storage == STORAGE_DESCRIPTOR) {
        variable->set = places->sets[resource];
        variable->binding = places->first[resource]++;
    }
    VEC_PUSH(&pool->arena, &link->program->descriptors, id);
    return id;
}

Id link_new_descriptor(Link *link, const IrField *field, IrResource resource, IrPlaces *places)
{
    Id id = ir_new_variable(link->pool, STORAGE_DESCRIPTOR, field->type, field->name);
    ir_variable(link->pool, id)->attributes = field->attributes;
    ir_variable(link->pool, id)->modifiers = field->modifiers;
    return place_descriptor(link, id, resource, places);
}

// The format of a storage image is part of its type.
static Id with_format(Link *link, Id type, Id attributes)
{
    Pool *pool = link->pool;
    if (ir_kind(pool, type) != TYPE_TEXTURE || ir_texture(pool, type).access == ACCESS_READ)
        return type;
    Ids given = ir_arguments(pool, type);
    Id *arguments = arena_copy(&pool->arena, given.items, given.count * sizeof(Id));
    Id *format = &arguments[given.count - FORMAT_ARGUMENT_FROM_END];
    *format = ir_integer(pool, ir_operand(pool, *format, 0),
                         ir_texture_format(pool, type, attributes, link->program->infers_formats));
    return ir_magic_type(pool, TYPE_TEXTURE, (Ids){arguments, given.count});
}

static Id add_descriptor(Link *link, IrField field, Cursor *at)
{
    Pool *pool = link->pool;
    Id type = field.type;
    field.type = with_format(link, type, field.attributes);
    if (at->length)
        field.type = ir_array_type(pool, field.type, at->length);
    IrResource resource = ir_descriptor_resource(pool, type, at->counting);
    bool is_whole = at->declared && link_field_of(pool, at->declared).type == field.type;
    Id variable = is_whole ? place_descriptor(link, at->declared, resource, &at->places)
                           : link_new_descriptor(link, &field, resource, &at->places);
    link->program->has_ordered_resources |= ir_is_ordered_resource(pool, type);
    if (ir_kind(pool, type) == TYPE_TEXTURE && ir_texture(pool, type).shape == SHAPE_SUBPASS) {
        int32_t *next = &at->places.first[RESOURCE_ATTACHMENT];
        ir_variable(pool, variable)->index = (int32_t)ir_attribute_integer(
            pool, ir_find_attribute(pool, field.attributes, WORD_vk_input_attachment_index), 0,
            *next);
        *next += at->length > 0 ? (int32_t)at->length : 1;
    }
    return variable;
}

static void bind(Link *link, Binding *binding, IrField field, Cursor *at);

static void bind_array(Link *link, Binding *binding, IrField field, Cursor *at)
{
    Pool *pool = link->pool;
    int64_t outer = at->length;
    int64_t count = ir_element_count(pool, field.type);
    if (outer && count < 0)
        ir_fatal(pool, at->location, E_BAD_ARRAY_SIZE,
                 "only the outermost array around the resources in '%s' can be unsized",
                 ir_chars(pool, field.name));
    at->length = outer < 0 ? outer : (outer ? outer : 1) * (count ? count : 1);
    if (at->length > INT32_MAX)
        ir_fatal(pool, at->location, E_LIMIT, "'%s' has too many elements",
                 ir_chars(pool, field.name));
    field.type = ir_element_type(pool, field.type, 0);
    bind(link, binding, field, at);
    at->length = outer;
}

static void bind_container(Link *link, Binding *binding, IrField field, Cursor *at)
{
    Pool *pool = link->pool;
    IrLayouts *layouts = &link->program->layouts;
    Cursor outer = *at;
    bool is_block = ir_kind(pool, field.type) == TYPE_PARAMETER_BLOCK;
    if (is_block) {
        at->places.sets[RESOURCE_SLOT] =
            at->block.set ? at->block.set : at->places.first[RESOURCE_SET];
        at->places.first[RESOURCE_SET] +=
            ir_container_usage(layouts, field.type, at->counting).counts[RESOURCE_SET];
        at->places.first[RESOURCE_SLOT] = at->block.first_binding;
        at->places.first[RESOURCE_ATTACHMENT] = 0;
        at->block = (IrBlockPlace){0};
    }
    Id contents = ir_pointee(pool, field.type);
    if (ir_has_data(layouts, contents))
        binding->variable = add_descriptor(link, field, at);
    binding->parts = ARENA_NEW(&pool->arena, Binding);
    at->counting = ir_inner_counting(pool, field.type, at->counting);
    bind(link, binding->parts, (IrField){.name = field.name, .type = contents}, at);
    at->counting = outer.counting;
    if (is_block) {
        at->places.sets[RESOURCE_SLOT] = outer.places.sets[RESOURCE_SLOT];
        at->places.first[RESOURCE_SLOT] = outer.places.first[RESOURCE_SLOT];
        at->places.first[RESOURCE_ATTACHMENT] = outer.places.first[RESOURCE_ATTACHMENT];
    }
}

// Tools that read the SPIR-V find a descriptor by a name such as `material.albedo`.
static Id join_names(Pool *pool, Id outer, Id inner)
{
    enum { MAX_LENGTH = 256 };
    char name[MAX_LENGTH];
    const char *own = ir_chars(pool, inner);
    if (!inner || ir_length(pool, outer) + ir_length(pool, inner) + 2 > MAX_LENGTH)
        return inner ? inner : outer;
    char *end = stpcpy(name, ir_chars(pool, outer));
    *end++ = '.';
    end = stpcpy(end, own);
    return ir_string(pool, name, (size_t)(end - name));
}

static void bind_record(Link *link, Binding *binding, IrField field, Cursor *at)
{
    Pool *pool = link->pool;
    uint32_t count = (uint32_t)ir_element_count(pool, field.type);
    Id source = ir_record(pool, field.type)->source;
    // To the user, a struct of the builtin library is one resource, with one name and attributes.
    bool is_builtin =
        ir_kind(pool, source) == TYPE_STRUCT && ir_decl_of(pool, source)->module == MODULE_BUILTIN;
    if (is_builtin && link_is_stage_type(pool, &field))
        ir_fatal(pool, at->location, E_BAD_ENTRY_POINT,
                 "'%s' must be a parameter of an entry point by itself",
                 ir_describe(pool, field.type));
    binding->parts = ARENA_ARRAY(&pool->arena, Binding, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrField *own = ir_record_field(pool, field.type, i);
        if (!ir_has(pool, own->type, NODE_HAS_OPAQUE))
            continue;
        IrField part = is_builtin ? field : *own;
        part.type = own->type;
        part.name = is_builtin && !i ? field.name : join_names(pool, field.name, own->name);
        bind(link, &binding->parts[i], part, at);
    }
}

static void bind(Link *link, Binding *binding, IrField field, Cursor *at)
{
    Pool *pool = link->pool;
    NodeKind kind = ir_kind(pool, field.type);
    if (!ir_has(pool, field.type, NODE_HAS_OPAQUE) || kind == TYPE_POINTER)
        return;
    if (kind == TYPE_ARRAY)
        bind_array(link, binding, field, at);
    else if (kind == TYPE_RECORD)
        bind_record(link, binding, field, at);
    else if (ir_is_container(pool, field.type))
        bind_container(link, binding, field, at);
    else
        binding->variable = add_descriptor(link, field, at);
}

// A parameter that is just one descriptor becomes it, so the code that uses it needs no rewriting.
static bool is_one_descriptor(const Pool *pool, Id type)
{
    type = ir_innermost_element(pool, type);
    return !ir_is_container(pool, type) || !ir_has(pool, ir_pointee(pool, type), NODE_HAS_OPAQUE);
}

static void add_descriptors(Link *link, IrParameter *parameter, Id declared)
{
    Pool *pool = link->pool;
    LinkInterface *interface = &link->interface;
    Binding *binding = ARENA_NEW(&pool->arena, Binding);
    parameter->first_descriptor = link->program->descriptors.count;
    bind(link, binding, parameter->field,
         &(Cursor){parameter->places, parameter->counting, 0, parameter->location, parameter->block,
                   declared});
    parameter->descriptor_end = link->program->descriptors.count;
    if (ir_variable(pool, parameter->variable)->storage != STORAGE_PARAMETER)
        return;
    bool is_buffer = ir_kind(pool, parameter->field.type) !=
                     ir_kind(pool, link_field_of(pool, parameter->variable).type);
    VEC_PUSH(&pool->arena, &interface->bound,
             {binding, parameter->buffer, parameter->position, is_buffer});
    map_put(&pool->arena, &interface->bound_numbers, parameter->variable, interface->bound.count);
}

void link_add_descriptors(Link *link, IrParameter *parameter)
{
    add_descriptors(link, parameter,
                    is_one_descriptor(link->pool, parameter->field.type) ? parameter->variable : 0);
}

// A heap of SPV_EXT_descriptor_heap has no set and no binding.
static void move_to_heap(Link *link, const IrParameter *array)
{
    Pool *pool = link->pool;
    Id element = ir_innermost_element(pool, array->field.type);
    if (!is_one_descriptor(pool, element))
        ir_fatal(pool, link->location, E_BAD_BINDING,
                 "a '%s' holds resources, so it cannot be in a descriptor heap",
                 ir_describe(pool, element));
    for (uint32_t i = array->first_descriptor; i < array->descriptor_end; i++) {
        IrVariable *variable = ir_variable(pool, link->program->descriptors.items[i]);
        variable->set = variable->binding = IR_UNSET;
        variable->built_in =
            ir_kind(pool, element) == TYPE_SAMPLER ? IR_SAMPLER_HEAP : IR_RESOURCE_HEAP;
    }
}

BoundParameter link_bound_parameter(Link *link, Id variable)
{
    Pool *pool = link->pool;
    LinkInterface *interface = &link->interface;
    if (!map_get(&interface->bound_numbers, variable)) {
        IrParameter heap = {.field = link_field_of(pool, variable),
                            .variable = variable,
                            .places.sets[RESOURCE_SLOT] = link->program->bindless_set};
        Id attribute = ir_find_attribute(pool, heap.field.attributes, WORD___heap);
        if (!attribute)
            ir_fatal(pool, link->location, E_BAD_DECLARATION, "'%s' cannot be a shader parameter",
                     ir_chars(pool, heap.field.name));
        heap.places.first[RESOURCE_SLOT] = (int32_t)ir_attribute_integer(pool, attribute, 0, 0);
        add_descriptors(link, &heap, 0);
        if (ir_attribute_integer(pool, attribute, 0, 0) < 0)
            move_to_heap(link, &heap);
    }
    return interface->bound.items[map_get(&interface->bound_numbers, variable) - 1];
}
