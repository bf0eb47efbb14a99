// Describes the parameters and the entry points.
#include "emit/reflection/reflector.h"

#include "ir/print.h"

#include <spirv/unified1/spirv.h>

static Placed placed_of(Reflector *reflector, const IrParameter *parameter)
{
    Pool *pool = reflector->pool;
    IrLayouts *layouts = &reflector->program->layouts;
    Placed placed = {.type = parameter->field.type,
                     .counting = parameter->counting,
                     .varying = parameter->input ? parameter->input : parameter->output,
                     .direction = parameter->payload};
    if (placed.varying)
        placed.direction = parameter->input ? RESOURCE_INPUT : RESOURCE_OUTPUT;
    if (parameter->input && parameter->output)
        placed.also = RESOURCE_OUTPUT;
    if (parameter->usage.counts[RESOURCE_SPECIALIZATION])
        placed.also = RESOURCE_SPECIALIZATION;
    if (parameter->variable)
        placed.is_anonymous =
            ir_variable(pool, parameter->variable)->modifiers & MODIFIER_TRANSPARENT;
    if (parameter->buffer) {
        IrPacking whole =
            ir_buffer_packing(layouts, ir_pointee(pool, ir_variable(pool, parameter->buffer)->type),
                              parameter->entry_point);
        placed.packing = ir_field_packing(layouts, &parameter->field, whole.rule);
    }
    return placed;
}

static void add_varying(const Pool *pool, Extent *extent, Id type, IrResource direction,
                        const IrVarying *varying)
{
    if (!varying)
        return;
    ir_add_usage(&extent->usage, direction, reflect_location_count(pool, type, varying));
    extent->places.first[direction] = varying->location;
}

static Extent extent_of(Reflector *reflector, const IrParameter *parameter, Placed placed)
{
    Pool *pool = reflector->pool;
    Extent extent = {.usage = parameter->usage, .places = parameter->places, .is_used = IR_UNSET};
    for (IrResource resource = 0; resource < RESOURCE_COUNT; resource++)
        extent.places.first[resource] -= parameter->scope.first[resource];

    reflect_add_open_usage(reflector, &extent.usage, placed.type);
    for (IrResource resource = RESOURCE_GENERIC; resource < RESOURCE_COUNT; resource++) {
        // Generic slots count from each parameter.
        extent.places.first[resource] =
            resource == RESOURCE_GENERIC ? 0 : reflector->open.counts[resource];
        ir_add_usage(&reflector->open, resource, extent.usage.counts[resource]);
    }
    if (parameter->block.is_stated) {
        ir_add_usage(&extent.usage, RESOURCE_SLOT, 1);
        extent.places.first[RESOURCE_SLOT] = parameter->block.first_binding;
        extent.places.sets[RESOURCE_SLOT] = parameter->block.set;
    }
    if (parameter->payload)
        ir_add_usage(&extent.usage, parameter->payload, reflect_payload_count(pool, placed.type));
    add_varying(pool, &extent, placed.type, RESOURCE_INPUT, parameter->input);
    add_varying(pool, &extent, placed.type, RESOURCE_OUTPUT, parameter->output);
    if (parameter->buffer) {
        Id record = ir_pointee(pool, ir_pointee(pool, ir_variable(pool, parameter->buffer)->type));
        extent.offset = ir_record_layout(&reflector->program->layouts, record, placed.packing.rule)
                            .offsets[parameter->position];
    }
    return extent;
}

static void add_parameter(Reflector *reflector, const IrParameter *parameter)
{
    Json *json = &reflector->json;
    Placed placed = placed_of(reflector, parameter);
    Extent extent = extent_of(reflector, parameter, placed);
    json_open(json, parameter->is_result ? "result" : NULL, '{');
    if (!parameter->is_result) {
        json_add_string(json, "name", ir_chars(reflector->pool, parameter->field.name));
        json_add_flag(json, "shared",
                      ir_find_attribute(reflector->pool, parameter->field.attributes, WORD_shared));
        reflect_user_attributes(reflector, parameter->field.attributes);
    }
    if (parameter->entry_point && reflect_is_staged(placed))
        json_add_string(json, "stage", ir_stage_name(reflector->stage));
    reflect_bindings(reflector, placed, &extent);
    reflect_semantic(reflector, placed.varying);
    reflect_format(reflector, &parameter->field);
    reflect_type(reflector, "type", placed);
    json_close(json, '}');
}

// A buffer may be used through another variable at the same place.
static uint64_t place_key(const Pool *pool, Id variable)
{
    return map_pair((uint32_t)ir_variable(pool, variable)->set + 2,
                    (uint32_t)ir_variable(pool, variable)->binding);
}

// Where a global is, and whether the code of one entry point uses it.
static void add_global_use(Reflector *reflector, const IrParameter *parameter, const Map *reached)
{
    Json *json = &reflector->json;
    Placed placed = placed_of(reflector, parameter);
    Extent extent = extent_of(reflector, parameter, placed);
    extent.is_used = 0;
    for (uint32_t i = parameter->first_descriptor; i < parameter->descriptor_end; i++) {
        Id variable = reflector->program->descriptors.items[i];
        extent.is_used |= ir_variable(reflector->pool, variable)->storage == STORAGE_DESCRIPTOR &&
                          map_get(reached, place_key(reflector->pool, variable));
    }
    if (placed.also == RESOURCE_SPECIALIZATION)
        extent.is_used = map_get(reached, parameter->variable) != 0;
    if (placed.varying)
        extent.is_used = placed.varying->variable && map_get(reached, placed.varying->variable);
    json_open_flat(json, NULL, '{');
    json_add_string(json, "name", ir_chars(reflector->pool, parameter->field.name));
    reflect_bindings(reflector, placed, &extent);
    reflect_format(reflector, &parameter->field);
    json_close(json, '}');
}

static bool is_for_each_sample(const Pool *pool, const IrVarying *varying)
{
    bool is = false;
    for (uint32_t i = 0; varying->parts && i < ir_element_count(pool, varying->field.type); i++)
        is |= is_for_each_sample(pool, &varying->parts[i]);
    return is || (varying->variable &&
                  (ir_variable(pool, varying->variable)->built_in == SpvBuiltInSampleId ||
                   ir_variable(pool, varying->variable)->built_in == SpvBuiltInSamplePosition ||
                   ir_find_attribute(pool, varying->field.attributes, WORD_sample)));
}

static void add_signature(Reflector *reflector, uint32_t entry_point)
{
    Json *json = &reflector->json;
    const IrParameter *result = NULL;
    bool has_parameters = false;
    bool runs_for_each_sample = false;
    VEC_FOR_EACH (parameter, &reflector->program->parameters) {
        if (parameter->entry_point != entry_point + 1)
            continue;
        if (parameter->is_result) {
            result = parameter;
            continue;
        }
        if (!has_parameters)
            json_open(json, "parameters", '[');
        has_parameters = true;
        add_parameter(reflector, parameter);
        runs_for_each_sample |=
            parameter->input && is_for_each_sample(reflector->pool, parameter->input);
    }
    if (has_parameters)
        json_close(json, ']');
    json_add_flag(json, "usesAnySampleRateInput",
                  runs_for_each_sample && reflector->stage == STAGE_FRAGMENT);
    if (result)
        add_parameter(reflector, result);
}

uint32_t reflect_group_size(const Pool *pool, const IrEntryPoint *entry_point, uint32_t axis)
{
    Id size = ir_find_attribute(pool, ir_function(pool, entry_point->function)->attributes,
                                WORD_numthreads);
    return (uint32_t)ir_attribute_integer(pool, size, axis,
                                          !size || axis >= ir_arguments(pool, size).count);
}

static void add_entry_point(Reflector *reflector, uint32_t index)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    const IrEntryPoint *entry_point = &reflector->program->entry_points.items[index];
    const IrFunction *function = ir_function(pool, entry_point->function);
    reflector->stage = entry_point->stage;
    json_open(json, NULL, '{');
    json_add_string(json, "name", ir_chars(pool, function->name));
    json_add_string(json, "stage", ir_stage_name(entry_point->stage));
    reflector->open = (IrUsage){0};
    add_signature(reflector, index);
    if (entry_point->stage == STAGE_COMPUTE) {
        json_open_flat(json, "threadGroupSize", '[');
        for (uint32_t i = 0; i < 3; i++)
            json_add_integer(json, NULL, reflect_group_size(pool, entry_point, i));
        json_close(json, ']');
    }
    Map reached = {0};
    WordVec variables = {0};
    ir_collect_reached(pool, entry_point->function, &(Map){0}, &(WordVec){0}, &variables);
    VEC_FOR_EACH (variable, &variables)
        map_put(&pool->arena, &reached,
                ir_variable(pool, *variable)->storage == STORAGE_DESCRIPTOR
                    ? place_key(pool, *variable)
                    : *variable,
                1);
    reflector->open = (IrUsage){0};
    json_open(json, "bindings", '[');
    VEC_FOR_EACH (parameter, &reflector->program->parameters) {
        if (!parameter->entry_point)
            add_global_use(reflector, parameter, &reached);
    }
    json_close(json, ']');
    reflect_user_attributes(reflector, function->attributes);
    json_close(json, '}');
}

static void add_hashed_strings(Reflector *reflector)
{
    Pool *pool = reflector->pool;
    Map seen = {0};
    json_open(&reflector->json, "hashedStrings", '{');
    VEC_FOR_EACH (hashed, &reflector->program->hashed_strings) {
        if (!map_get(&seen, hashed->string))
            json_add_named_integer(&reflector->json, ir_chars(pool, hashed->string), hashed->hash);
        map_put(&pool->arena, &seen, hashed->string, 1);
    }
    json_close(&reflector->json, '}');
}

static void add_type_param(Reflector *reflector, const Decl *decl)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    json_open_flat(json, NULL, '{');
    json_add_string(json, "name", decl ? ir_chars(pool, decl->name) : "");
    json_open(json, "constraints", '[');
    IR_FOR_EACH (base, ir_items(pool, decl ? decl->bases : 0)) {
        json_open(json, NULL, '{');
        json_add_string(json, "kind", "Interface");
        json_add_string(json, "name", ir_describe(pool, base));
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

// The `type_param`s in the order of the source, then one without a name for each interface.
static void add_type_params(Reflector *reflector, int32_t interface_count)
{
    Pool *pool = reflector->pool;
    WordVec decls = reflector->program->type_params;
    for (uint32_t i = 1; i < decls.count; i++) {
        Id decl = decls.items[i];
        uint32_t at = i;
        for (; at && ir_decl(pool, decls.items[at - 1])->location.line >
                         ir_decl(pool, decl)->location.line;
             at--)
            decls.items[at] = decls.items[at - 1];
        decls.items[at] = decl;
    }
    json_open(&reflector->json, "typeParams", '[');
    VEC_FOR_EACH (decl, &decls)
        add_type_param(reflector, ir_decl(pool, *decl));
    for (int32_t i = 0; i < interface_count; i++)
        add_type_param(reflector, NULL);
    json_close(&reflector->json, ']');
}

Bytes emit_reflection_in(IrProgram *program, AttributeSource source, Arena *arena)
{
    // Pages that are not written cost nothing, and growing would copy.
    enum { USUAL_PARAMETER_SIZE = 2048 };
    Reflector reflector = {program->pool, program, source, {.text.arena = arena}};
    Json *json = &reflector.json;
    VEC_RESERVE(arena, &json->text, (size_t)(program->parameters.count + 1) * USUAL_PARAMETER_SIZE);
    json_open(json, NULL, '{');
    json_open(json, "parameters", '[');
    VEC_FOR_EACH (parameter, &program->parameters) {
        if (!parameter->entry_point)
            add_parameter(&reflector, parameter);
    }
    json_close(json, ']');
    int32_t interface_count = reflector.open.counts[RESOURCE_OPEN_TYPE];
    json_open(json, "entryPoints", '[');
    for (uint32_t i = 0; i < program->entry_points.count; i++)
        add_entry_point(&reflector, i);
    json_close(json, ']');
    if (program->type_params.count || interface_count)
        add_type_params(&reflector, interface_count);
    if (program->hashed_strings.count)
        add_hashed_strings(&reflector);
    json_add_integer(json, "bindlessSpaceIndex", program->bindless_set);
    json_close(json, '}');
    return json_finish(json);
}
