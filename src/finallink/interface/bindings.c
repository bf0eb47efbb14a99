// Gives every declared parameter its descriptor set and bindings, as slangc does for Vulkan:
// stated places first, then the first free range for each of the others, in order.
#include "finallink/interface/descriptors.h"
#include "finallink/interface/ranges.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER = 1 << 28 };

typedef struct Binder {
    Link *link;
    Pool *pool;
    Ranges ranges;
    Ranges unreserved; // see state_place
    bool has_block_in_first_set;
    unsigned *stated; // for each parameter, a bit for each resource whose place it states
} Binder;

static bool is_descriptor(IrResource resource)
{
    return resource <= RESOURCE_U;
}

// The descriptors of one set share a numbering, whatever their class.
static uint32_t space_of(IrResource resource, int32_t set)
{
    return is_descriptor(resource) ? RESOURCE_COUNT + (uint32_t)set : resource;
}

static int32_t shift_of(const Binder *binder, IrResource class, int32_t set)
{
    const BindingShift *found = NULL;
    VEC_FOR_EACH (shift, &binder->link->options->interface.shifts) {
        bool is_fallback = shift->space == IR_UNSET && (!found || found->space == IR_UNSET);
        if (shift->class == class && (shift->space == set || is_fallback))
            found = shift;
    }
    return found ? found->amount : 0;
}

static void warn_of_overlap(Pool *pool, const IrParameter *parameter)
{
    ir_warning(pool, parameter->location, W_OVERLAPPING_BINDINGS,
               "the binding of '%s' overlaps that of another parameter",
               ir_chars(pool, parameter->field.name));
}

static bool is_in_range(Binder *binder, const IrParameter *parameter, int64_t first, int64_t set)
{
    if (first >= 0 && first <= MAX_NUMBER && set >= 0 && set <= MAX_NUMBER)
        return true;
    ir_error(binder->pool, parameter->location, E_BAD_BINDING,
             "the binding of '%s' is out of range", ir_chars(binder->pool, parameter->field.name));
    return false;
}

static void state_place(Binder *binder, IrParameter *parameter, IrResource resource, int64_t first,
                        int64_t set)
{
    Pool *pool = binder->pool;
    unsigned *stated = &binder->stated[parameter - binder->link->program->parameters.items];
    int32_t count = parameter->usage.counts[resource];
    if (!count || *stated >> resource & 1 || !is_in_range(binder, parameter, first, set))
        return;
    *stated |= 1u << resource;
    parameter->places.first[resource] = (int32_t)first;
    uint32_t space = space_of(resource, (int32_t)set);
    if (!parameter->entry_point && resource != RESOURCE_SET &&
        !ranges_are_free(&binder->ranges, space, (int32_t)first, count))
        warn_of_overlap(pool, parameter);
    // For a `register`, slangc reserves only the first binding, and may give out the others again.
    bool is_short = resource == RESOURCE_SLOT &&
                    !ir_find_attribute(pool, parameter->field.attributes, WORD_vk_binding);
    ranges_reserve(&binder->ranges, space, (int32_t)first, is_short ? 1 : count);
    ranges_reserve(&binder->unreserved, space, (int32_t)first + 1, is_short ? count - 1 : 0);
    binder->has_block_in_first_set |= resource == RESOURCE_SET && !first;
    if (is_descriptor(resource)) {
        parameter->places.sets[resource] = (int32_t)set;
        ranges_reserve(&binder->ranges, RESOURCE_SET, (int32_t)set, 1);
    }
}

// The resource that a register of one class places, or RESOURCE_COUNT.
static IrResource resource_of_register(Binder *binder, const IrParameter *parameter, char letter)
{
    Pool *pool = binder->pool;
    Id type = ir_innermost_element(pool, parameter->field.type);
    const char *found = strchr(IR_REGISTER_CLASSES, letter);
    if (!found) {
        ir_error(pool, parameter->location, E_BAD_BINDING, "there is no register class '%c'",
                 letter);
        return RESOURCE_COUNT;
    }
    IrResource class = RESOURCE_B + (IrResource)(found - IR_REGISTER_CLASSES);
    if (ir_kind(pool, type) == TYPE_TEXTURE && ir_texture(pool, type).is_combined)
        return RESOURCE_COUNT;
    IrResource own = ir_register_class(pool, type);
    if (own != RESOURCE_SLOT && own != class)
        ir_error(pool, parameter->location, E_BAD_BINDING, "'%s' needs a '%c' register",
                 ir_chars(pool, parameter->field.name), IR_REGISTER_CLASSES[own - RESOURCE_B]);
    return parameter->usage.counts[class] ? class : RESOURCE_SLOT;
}

// `register(t1, space2)`, of which the space alone places nothing.
static void state_register(Binder *binder, IrParameter *parameter, Id attribute)
{
    Pool *pool = binder->pool;
    IrResource resource = RESOURCE_COUNT;
    int64_t index = 0;
    int64_t set = 0;
    for (uint32_t i = 0; ir_attribute_string(pool, attribute, i); i++) {
        const char *word = ir_chars(pool, ir_attribute_string(pool, attribute, i));
        if (strncmp(word, "space", 5) == 0) {
            set = strtol(word + 5, NULL, 10);
        } else if (isdigit((unsigned char)word[1])) {
            resource = resource_of_register(binder, parameter, (char)tolower(word[0]));
            index = (int32_t)strtol(word + 1, NULL, 10);
        }
    }
    bool is_block = ir_kind(pool, parameter->field.type) == TYPE_PARAMETER_BLOCK;
    // As in slangc, once a class is shifted, the registers of the others have no effect.
    bool is_unshifted = parameter->counting.shifted && resource == RESOURCE_SLOT;
    if (resource == RESOURCE_COUNT || (is_unshifted && !is_block))
        return;
    if (!is_block) {
        state_place(binder, parameter, resource, index + shift_of(binder, resource, (int32_t)set),
                    set);
    } else if (is_in_range(binder, parameter, index, set)) {
        parameter->block = (IrBlockPlace){true, (int32_t)set, (int32_t)index};
        ranges_reserve(&binder->ranges, space_of(resource, (int32_t)set), (int32_t)index, 1);
        ranges_reserve(&binder->ranges, RESOURCE_SET, (int32_t)set, 1);
    }
}

static void state_binding(Binder *binder, IrParameter *parameter, Id attribute)
{
    Pool *pool = binder->pool;
    int64_t binding = ir_attribute_integer(pool, attribute, 0, 0);
    int64_t set = ir_attribute_integer(pool, attribute, 1, 0);
    if (parameter->usage.counts[RESOURCE_SLOT]) {
        state_place(binder, parameter, RESOURCE_SLOT, binding, set);
        return;
    }
    if (binding && parameter->usage.counts[RESOURCE_SET])
        ir_error(pool, parameter->location, E_BAD_BINDING,
                 "'%s' takes a whole descriptor set, so its binding must be 0",
                 ir_chars(pool, parameter->field.name));
    state_place(binder, parameter, RESOURCE_SET, set, 0);
}

static void state_places(Binder *binder, IrParameter *parameter)
{
    Pool *pool = binder->pool;
    Id attributes = parameter->field.attributes;
    if (ir_exceeds_limit(&parameter->usage))
        ir_fatal(pool, parameter->location, E_LIMIT, "'%s' takes more than %d bindings",
                 ir_chars(pool, parameter->field.name), IR_MAX_RESOURCES);
    // As in slangc, `vk::binding` does not reach a register class that is shifted.
    Id binding = ir_find_attribute(pool, attributes, WORD_vk_binding);
    if (binding)
        state_binding(binder, parameter, binding);
    Id first_register = ir_find_attribute(pool, attributes, WORD_register);
    bool is_block = ir_kind(pool, parameter->field.type) == TYPE_PARAMETER_BLOCK;
    if (first_register && !parameter->entry_point &&
        (!binding || (parameter->counting.shifted && !is_block)))
        state_register(binder, parameter, first_register);
    IR_FOR_EACH (attribute, ir_items(pool, attributes)) {
        Word name = ir_word(pool, ir_operand(pool, attribute, 0));
        if (name == WORD_vk_constant_id || name == WORD_vk_input_attachment_index)
            state_place(binder, parameter,
                        name == WORD_vk_constant_id ? RESOURCE_SPECIALIZATION : RESOURCE_ATTACHMENT,
                        ir_attribute_integer(pool, attribute, 0, 0), 0);
    }
}

// Finds room for the resources whose places are not stated.
static void take_places(Binder *binder, const IrUsage *usage, unsigned stated, IrPlaces *places)
{
    for (uint32_t i = 0; i < usage->kind_count; i++) {
        IrResource resource = usage->order[i];
        int32_t lowest = shift_of(binder, resource, 0);
        if (!(stated >> resource & 1))
            places->first[resource] = ranges_take(&binder->ranges, space_of(resource, 0),
                                                  lowest > 0 ? lowest : 0, usage->counts[resource]);
    }
}

static bool has_loose_data(Binder *binder, const IrParameter *parameter)
{
    return parameter->variable && !parameter->usage.counts[RESOURCE_SPECIALIZATION] &&
           ir_has_data(&binder->link->program->layouts, parameter->field.type);
}

// Set 0 is for the parameters that state no place. slangc also keeps it from blocks if there is a
// `constant_id`, a shader record, or an `in` or `out` global.
static void reserve_default_set(Binder *binder)
{
    Link *link = binder->link;
    const InterfaceOptions *options = &link->options->interface;
    bool is_kept = link->interface.global_varyings.count;
    for (uint32_t i = 0; i < link->program->parameters.count; i++) {
        const IrParameter *parameter = &link->program->parameters.items[i];
        const int32_t *counts = parameter->usage.counts;
        bool has_global_data = !parameter->entry_point && has_loose_data(binder, parameter);
        bool is_in_set = has_global_data && !options->places_globals;
        for (IrResource resource = 0; is_descriptor(resource); resource++)
            is_in_set |= counts[resource] && !(binder->stated[i] >> resource & 1);
        if (is_in_set && binder->has_block_in_first_set)
            warn_of_overlap(binder->pool, parameter);
        is_kept |= is_in_set || binder->stated[i] >> RESOURCE_SPECIALIZATION & 1 ||
                   counts[RESOURCE_SHADER_RECORD] ||
                   (counts[RESOURCE_ATTACHMENT] && !(binder->stated[i] >> RESOURCE_ATTACHMENT & 1));
        if (has_global_data && options->places_globals) {
            ranges_reserve(&binder->ranges, RESOURCE_SET, options->globals_set, 1);
            ranges_reserve(&binder->ranges, space_of(RESOURCE_SLOT, options->globals_set),
                           options->globals_binding, 1);
        }
    }
    if (is_kept)
        ranges_reserve(&binder->ranges, RESOURCE_SET, 0, 1);
}

// The implicit constant buffer of the globals, or the push constants or the shader record of an
// entry point.
static Id bind_loose_data(Binder *binder, IrParameter *first, uint32_t count)
{
    Link *link = binder->link;
    Pool *pool = binder->pool;
    const InterfaceOptions *options = &link->options->interface;
    WordVec fields = {0};
    for (uint32_t i = 0; i < count; i++) {
        first[i].position = fields.count;
        if (!has_loose_data(binder, &first[i]))
            continue;
        if (ir_kind(pool, first[i].field.type) == TYPE_ARRAY &&
            ir_element_count(pool, first[i].field.type) < 0)
            ir_fatal(pool, first[i].location, E_BAD_ARRAY_SIZE,
                     "the uniform data in '%s' needs a size", ir_chars(pool, first[i].field.name));
        VEC_PUSH(&pool->arena, &fields, ir_make_field(pool, first[i].field));
    }
    if (!fields.count)
        return 0;
    IrField buffer = {
        .name = ir_c_string(pool, first->entry_point ? "entryPointParams" : "globalParams")};
    Id record = ir_new_record(pool, 0, buffer.name);
    ir_set_record_fields(pool, record, IDS_OF(fields));
    // An entry point's data is laid out like storage, also where it is a shader record.
    IrRule rule = first->entry_point && link->options->target != IR_TARGET_HLSL
                      ? link->program->layouts.storage_buffer_rule
                      : RULE_DEFAULT;
    // As in slangc, Direct3D's rules do not reach it.
    if (rule && options->constant_buffer_rule == RULE_DIRECT3D)
        rule = RULE_STD430;
    buffer.type = ir_magic_type(pool, TYPE_CONSTANT_BUFFER, IDS(record, ir_int(pool, rule)));
    IrResource resource = RESOURCE_B;
    IrPlaces places = {.first[RESOURCE_B] = options->globals_binding,
                       .sets[RESOURCE_B] = options->globals_set};
    if (first->entry_point)
        resource =
            ir_stage_traces_rays(link->program->entry_points.items[first->entry_point - 1].stage)
                ? RESOURCE_SHADER_RECORD
                : RESOURCE_PUSH_CONSTANT;
    else if (!options->places_globals)
        take_places(binder, &(IrUsage){{[RESOURCE_B] = 1}, {RESOURCE_B}, 1}, 0, &places);
    return link_new_descriptor(link, &buffer, resource, &places);
}

// An entry point's parameters get one range between them, unless one of them states its place.
static void place_scope(Binder *binder, IrParameter *first, uint32_t count)
{
    const unsigned *stated = &binder->stated[first - binder->link->program->parameters.items];
    bool is_joined = first->entry_point;
    IrUsage whole = {0};
    for (uint32_t i = 0; i < count; i++) {
        is_joined &= !stated[i];
        for (IrResource resource = 0; resource < RESOURCE_INPUT; resource++)
            ir_add_usage(&whole, resource, first[i].usage.counts[resource]);
    }
    IrPlaces scope = {0};
    if (is_joined)
        take_places(binder, &whole, 0, &scope);
    IrPlaces next = scope;
    for (uint32_t i = 0; i < count; i++) {
        if (!first[i].variable)
            continue;
        first[i].scope = scope;
        if (is_joined)
            first[i].places = next;
        else
            take_places(binder, &first[i].usage, stated[i], &first[i].places);
        const IrPlaces *places = &first[i].places;
        if (!stated[i] &&
            !ranges_are_free(&binder->unreserved,
                             space_of(RESOURCE_SLOT, places->sets[RESOURCE_SLOT]),
                             places->first[RESOURCE_SLOT], first[i].usage.counts[RESOURCE_SLOT]))
            warn_of_overlap(binder->pool, &first[i]);
        for (IrResource resource = 0; resource < RESOURCE_COUNT; resource++)
            next.first[resource] += first[i].usage.counts[resource];
    }
}

static void bind_scope(Binder *binder, IrParameter *first, uint32_t count)
{
    Id buffer = bind_loose_data(binder, first, count);
    place_scope(binder, first, count);
    for (IrParameter *parameter = first; parameter < first + count; parameter++) {
        parameter->buffer = has_loose_data(binder, parameter) ? buffer : 0;
        if (parameter->usage.counts[RESOURCE_SPECIALIZATION])
            ir_variable(binder->pool, parameter->variable)->binding =
                parameter->places.first[RESOURCE_SPECIALIZATION];
        else if (parameter->variable)
            link_add_descriptors(binder->link, parameter);
    }
}

static void apply_options(Link *link)
{
    IrProgram *program = link->program;
    const InterfaceOptions *options = &link->options->interface;
    program->keeps_unused_descriptors = options->preserves_parameters;
    program->has_portable_hit_objects =
        !link->options->capabilities.count || !link_target_is(link, "spvShaderInvocationReorderNV");
    program->infers_formats = !options->leaves_formats_unknown;
    program->heap_strides = options->heap_strides;
    if (options->heap_strides.is_unified && options->heap_strides.resources)
        ir_error(link->pool, (Location){0}, E_BAD_BINDING,
                 "a unified heap stride cannot go with '-spirv-resource-heap-stride'");
}

void link_bind_parameters(Link *link)
{
    Pool *pool = link->pool;
    IrProgram *program = link->program;
    IrParameter *parameters = program->parameters.items;
    uint32_t count = program->parameters.count;
    Binder binder = {.link = link,
                     .pool = pool,
                     .ranges.arena = &pool->arena,
                     .unreserved.arena = &pool->arena,
                     .stated = ARENA_ARRAY(&pool->arena, unsigned, count)};
    apply_options(link);
    for (uint32_t i = 0; i < count; i++) {
        if (parameters[i].variable)
            state_places(&binder, &parameters[i]);
    }
    reserve_default_set(&binder);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && parameters[end].entry_point == parameters[first].entry_point)
            end++;
        bind_scope(&binder, &parameters[first], end - first);
    }
    program->bindless_set =
        ranges_take(&binder.ranges, RESOURCE_SET, link->options->interface.first_bindless_set, 1);
}
