// Counts what a type or a variable takes, and describes where that is.
#include "emit/reflection/reflector.h"

static const char resource_names[RESOURCE_COUNT][24] = {
#define X(resource, name) name,
    IR_RESOURCES(X)
#undef X
};

bool reflect_has_data(Reflector *reflector, Placed placed)
{
    return placed.packing.rule && ir_has_data(&reflector->program->layouts, placed.type);
}

// slangc counts a payload like varying data: one for each vector.
int64_t reflect_payload_count(Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    int64_t count = ir_element_count(pool, type);
    if (kind == TYPE_MATRIX)
        return ir_integer_argument(pool, type, 2);
    if (kind == TYPE_ARRAY)
        return count > 0
                   ? count * reflect_payload_count(pool, ir_element_type(pool, type, 0)) % INT32_MAX
                   : 0;
    if (kind != TYPE_RECORD)
        return 1;
    int64_t sum = 0;
    for (uint32_t i = 0; i < count && sum <= IR_MAX_RESOURCES; i++)
        sum += reflect_payload_count(pool, ir_element_type(pool, type, i));
    return sum;
}

int64_t reflect_location_count(const Pool *pool, Id type, const IrVarying *varying)
{
    if (ir_kind(pool, type) == TYPE_ARRAY && ir_operand(pool, type, 1) == varying->field.type)
        return varying->location_count * ir_element_count(pool, type);
    return varying->location_count;
}

// As in slangc, the elements of an array have one type, and what is in a buffer or a parameter
// block takes no generic slot outside it.
void reflect_add_open_usage(Reflector *reflector, IrUsage *usage, Id type)
{
    Pool *pool = reflector->pool;
    NodeKind kind = ir_kind(pool, type);
    IrUsage inner = {0};
    int64_t count = kind == TYPE_ARRAY ? ir_element_count(pool, type) : 1;
    if (kind == TYPE_ARRAY || kind == TYPE_BUFFER || ir_is_container(pool, type)) {
        reflect_add_open_usage(reflector, &inner, ir_operand(pool, type, 1));
    } else if (kind != TYPE_RECORD || map_get(&reflector->closed, type)) {
        return;
    } else if (ir_kind(pool, ir_record(pool, type)->source) == TYPE_INTERFACE) {
        inner.counts[RESOURCE_OPEN_TYPE] = inner.counts[RESOURCE_OPEN_VALUE] = 1;
    } else {
        ir_add_usage(&inner, RESOURCE_GENERIC, ir_is_type_param(pool, type));
        IR_FOR_EACH (field, ir_items(pool, ir_record(pool, type)->fields)) {
            if (!ir_exceeds_limit(&inner))
                reflect_add_open_usage(reflector, &inner, ir_field(pool, field)->type);
        }
        map_put(&pool->arena, &reflector->closed, type, !inner.kind_count);
    }
    if (kind != TYPE_BUFFER && kind != TYPE_PARAMETER_BLOCK)
        ir_add_usage(usage, RESOURCE_GENERIC, count * inner.counts[RESOURCE_GENERIC]);
    ir_add_usage(usage, RESOURCE_OPEN_TYPE, inner.counts[RESOURCE_OPEN_TYPE]);
    if (kind != TYPE_PARAMETER_BLOCK)
        ir_add_usage(usage, RESOURCE_OPEN_VALUE, count * inner.counts[RESOURCE_OPEN_VALUE]);
}

IrUsage reflect_usage(Reflector *reflector, Placed placed)
{
    IrUsage usage = ir_usage(&reflector->program->layouts, placed.type, placed.counting);
    if (placed.varying)
        ir_add_usage(&usage, placed.direction,
                     reflect_location_count(reflector->pool, placed.type, placed.varying));
    else if (placed.direction)
        ir_add_usage(&usage, placed.direction, reflect_payload_count(reflector->pool, placed.type));
    reflect_add_open_usage(reflector, &usage, placed.type);
    if (placed.also)
        ir_add_usage(&usage, placed.also, placed.varying ? placed.varying->location_count : 1);
    return usage;
}

uint32_t reflect_element_stride(Reflector *reflector, Placed placed)
{
    NodeKind kind = ir_kind(reflector->pool, placed.type);
    if (kind != TYPE_VECTOR && kind != TYPE_ARRAY)
        return 0;
    Id element = ir_element_type(reflector->pool, placed.type, 0);
    return kind == TYPE_VECTOR
               ? ir_extent(&reflector->program->layouts, element, placed.packing).size
               : ir_stride(&reflector->program->layouts, element, placed.packing);
}

static bool lists_data_first(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_ARRAY ||
           (ir_kind(pool, type) == TYPE_RECORD &&
            ir_kind(pool, ir_record(pool, type)->source) == TYPE_INTERFACE);
}

static void add_uniform_binding(Reflector *reflector, const char *key, Placed placed,
                                uint32_t offset)
{
    Json *json = &reflector->json;
    json_open_flat(json, key, '{');
    json_add_string(json, "kind", "uniform");
    json_add_integer(json, "offset", offset);
    json_add_integer(json, "size",
                     ir_extent(&reflector->program->layouts, placed.type, placed.packing).size);
    json_add_integer(json, "elementStride", reflect_element_stride(reflector, placed));
    json_close(json, '}');
}

static void add_binding(Json *json, const char *key, IrResource resource, const Extent *extent)
{
    json_open_flat(json, key, '{');
    json_add_string(json, "kind", resource_names[resource]);
    if (resource <= RESOURCE_U && extent->places.sets[resource])
        json_add_integer(json, "space", extent->places.sets[resource]);
    if (resource == RESOURCE_SET && extent->nested_set)
        json_add_integer(json, "space", extent->nested_set);
    if (resource == RESOURCE_OUTPUT && extent->blend_index)
        json_add_integer(json, "space", extent->blend_index);
    json_add_integer(json, "index", extent->places.first[resource]);
    if (extent->usage.counts[resource] != 1)
        json_add_integer(json, "count", extent->usage.counts[resource]);
    if ((resource <= RESOURCE_SET ||
         (resource >= RESOURCE_SPECIALIZATION && resource < RESOURCE_GENERIC)) &&
        extent->is_used != IR_UNSET)
        json_add_integer(json, "used", extent->is_used);
    json_close(json, '}');
}

void reflect_bindings(Reflector *reflector, Placed placed, const Extent *extent)
{
    Json *json = &reflector->json;
    bool is_uniform = reflect_has_data(reflector, placed);
    bool has_data_first = lists_data_first(reflector->pool, placed.type);
    bool is_list = extent->usage.kind_count + is_uniform > 1;
    const char *key = is_list ? NULL : "binding";
    if (is_list)
        json_open(json, "bindings", '[');
    if (is_uniform && has_data_first)
        add_uniform_binding(reflector, key, placed, extent->offset);
    for (uint32_t i = 0; i < extent->usage.kind_count; i++)
        add_binding(json, key, extent->usage.order[i], extent);
    if (is_uniform && !has_data_first)
        add_uniform_binding(reflector, key, placed, extent->offset);
    if (is_list)
        json_close(json, ']');
}

static void add_uniform_size(Reflector *reflector, Placed placed)
{
    Json *json = &reflector->json;
    IrExtent extent = ir_extent(&reflector->program->layouts, placed.type, placed.packing);
    json_open(json, NULL, '{');
    json_add_string(json, "kind", "uniform");
    json_add_integer(json, "value", extent.size);
    json_add_integer(json, "alignment", extent.alignment);
    json_close(json, '}');
}

void reflect_sizes(Reflector *reflector, Placed placed)
{
    Json *json = &reflector->json;
    IrUsage usage = reflect_usage(reflector, placed);
    bool is_uniform = reflect_has_data(reflector, placed);
    bool has_data_first = lists_data_first(reflector->pool, placed.type);
    json_open_flat(json, "sizes", '[');
    if (is_uniform && has_data_first)
        add_uniform_size(reflector, placed);
    for (uint32_t i = 0; i < usage.kind_count; i++) {
        json_open(json, NULL, '{');
        json_add_string(json, "kind", resource_names[usage.order[i]]);
        json_add_integer(json, "value", usage.counts[usage.order[i]]);
        json_close(json, '}');
    }
    if (is_uniform && !has_data_first)
        add_uniform_size(reflector, placed);
    json_close(json, ']');
}
