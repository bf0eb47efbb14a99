// Describes types, with the places of their fields.
#include "emit/reflection/reflector.h"

#include <string.h>

// A struct is spelled out at each of its uses, so a small source can have a vast description.
enum { MAX_REFLECTION_SIZE = 64 << 20 };

// The name that a type is declared with. To slangc, an `Optional` is a tuple.
static const char *name_of(const Pool *pool, Id type)
{
    if (ir_is_builtin_record(pool, type, "Optional"))
        return "Tuple";
    if (ir_kind(pool, type) == TYPE_ATOMIC)
        type = ir_operand(pool, type, 1);
    return ir_chars(pool, ir_kind(pool, type) == TYPE_RECORD ? ir_record(pool, type)->name
                                                             : ir_decl_of(pool, type)->name);
}

// A scalar, a vector or a matrix, without its sizes.
static void describe_numbers(Reflector *reflector, Id type)
{
    static const char names[][8] = {"bool",    "int8",    "int16",   "int32",  "int64",
                                    "intptr",  "uint8",   "uint16",  "uint32", "uint64",
                                    "uintptr", "float16", "float32", "float64"};
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    NodeKind kind = ir_kind(pool, type);
    if (!ir_kind_is_shaped(kind)) {
        json_add_string(json, "kind", "scalar");
        json_add_string(json, "scalarType",
                        ir_kind_is_scalar(kind) ? names[kind - TYPE_BOOL] : "void");
        return;
    }
    json_add_string(json, "kind", kind == TYPE_VECTOR ? "vector" : "matrix");
    json_add_integer(json, kind == TYPE_VECTOR ? "elementCount" : "rowCount",
                     ir_integer_argument(pool, type, 1));
    if (kind == TYPE_MATRIX)
        json_add_integer(json, "columnCount", ir_integer_argument(pool, type, 2));
    json_open(json, "elementType", '{');
    describe_numbers(reflector, ir_scalar_of(pool, type));
    json_close(json, '}');
}

// Whether its description has no fields, and so is written on one line.
static bool is_flat(const Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, ir_innermost_element(pool, type));
    if (kind == TYPE_BUFFER)
        return is_flat(pool, ir_pointee(pool, ir_innermost_element(pool, type)));
    return kind != TYPE_RECORD && kind != TYPE_CONSTANT_BUFFER && kind != TYPE_PARAMETER_BLOCK;
}

// The places of the fields count from `first`.
static void add_fields(Reflector *reflector, Placed placed, const IrUsage *first)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    Extent extent = {.is_used = IR_UNSET};
    for (IrResource resource = 0; resource < RESOURCE_COUNT; resource++)
        extent.places.first[resource] = first->counts[resource];
    json_open(json, "fields", '[');
    const uint32_t *offsets =
        placed.packing.rule
            ? ir_record_layout(&reflector->program->layouts, placed.type, placed.packing.rule)
                  .offsets
            : NULL;
    Ids fields = ir_items(pool, ir_record(pool, placed.type)->fields);
    for (uint32_t i = 0; i < fields.count; i++) {
        const IrField *field = ir_field(pool, fields.items[i]);
        Placed part = {field->type,
                       ir_field_packing(&reflector->program->layouts, field, placed.packing.rule),
                       ir_inner_counting(pool, placed.type, placed.counting),
                       placed.varying ? &placed.varying->parts[i] : NULL,
                       placed.direction,
                       .also = placed.also};
        extent.usage = reflect_usage(reflector, part);
        extent.nested_set = extent.places.first[RESOURCE_SET] - first->counts[RESOURCE_SET];
        extent.offset = offsets ? offsets[i] : 0;
        if (part.varying) {
            extent.places.first[part.direction] =
                extent.places.first[part.also ? part.also : part.direction] =
                    part.varying->location;
            extent.blend_index = (int32_t)ir_attribute_integer(
                pool, ir_find_attribute(pool, field->attributes, WORD_vk_index), 0, 0);
        }
        (is_flat(pool, field->type) ? json_open_flat : json_open)(json, NULL, '{');
        json_add_string(json, "name", field->name ? ir_chars(pool, field->name) : "$base");
        reflect_type(reflector, "type", part);
        reflect_user_attributes(reflector, field->attributes);
        if (reflector->stage && reflect_is_staged(part))
            json_add_string(json, "stage", ir_stage_name(reflector->stage));
        reflect_bindings(reflector, part, &extent);
        reflect_semantic(reflector, part.varying);
        reflect_format(reflector, field);
        json_close(json, '}');
        for (uint32_t k = 0; k < extent.usage.kind_count; k++)
            extent.places.first[extent.usage.order[k]] +=
                extent.usage.counts[extent.usage.order[k]];
    }
    json_close(json, ']');
}

static void add_access(Json *json, IrAccess access)
{
    static const char names[][16] = {"", "readWrite", "rasterOrdered", "write"};
    if (access != ACCESS_READ)
        json_add_string(json, "access", names[access]);
}

// `access` replaces the buffer's own.
static void describe_buffer(Reflector *reflector, Id buffer, const char *access)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    bool is_raw = ir_arguments(pool, buffer).count > 3;
    json_add_string(json, "kind", "resource");
    json_add_string(json, "baseShape", is_raw ? "byteAddressBuffer" : "structuredBuffer");
    if (access)
        json_add_string(json, "access", access);
    else
        add_access(json, (IrAccess)ir_integer_argument(pool, buffer, 2));
    if (!is_raw)
        reflect_type(reflector, "resultType",
                     (Placed){ir_pointee(pool, buffer),
                              ir_buffer_packing(&reflector->program->layouts, buffer, false)});
}

static void describe_texture(Reflector *reflector, Id type)
{
    static const char shapes[][16] = {
        [SHAPE_1D] = "texture1D",         [SHAPE_2D] = "texture2D",
        [SHAPE_3D] = "texture3D",         [SHAPE_CUBE] = "textureCube",
        [SHAPE_BUFFER] = "textureBuffer", [SHAPE_SUBPASS] = "subpassInput"};
    Json *json = &reflector->json;
    IrTexture texture = ir_texture(reflector->pool, type);
    json_add_string(json, "kind", "resource");
    json_add_string(json, "baseShape", shapes[texture.shape]);
    json_add_flag(json, "array", texture.is_array);
    json_add_flag(json, "multisample", texture.is_multisampled);
    json_add_flag(json, "combined", texture.is_combined);
    add_access(json, texture.shape == SHAPE_SUBPASS ? ACCESS_READ : texture.access);
    json_open(json, "resultType", '{');
    describe_numbers(reflector, texture.element);
    json_close(json, '}');
}

// The builtin library's structs that are one resource to the user. False for any other.
static bool describe_library_record(Reflector *reflector, Id type)
{
    Pool *pool = reflector->pool;
    bool appends = ir_is_builtin_record(pool, type, "AppendStructuredBuffer");
    if (!appends && !ir_is_builtin_record(pool, type, "ConsumeStructuredBuffer"))
        return false;
    describe_buffer(reflector, ir_element_type(pool, type, 0), appends ? "append" : "consume");
    return true;
}

static void describe_record(Reflector *reflector, Placed placed, const IrUsage *first)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    Id source = ir_record(pool, placed.type)->source;
    if (describe_library_record(reflector, placed.type))
        return;
    const char *kind = ir_kind(pool, source) == TYPE_INTERFACE ? "Interface" : NULL;
    kind = ir_is_type_param(pool, placed.type) ? "GenericTypeParameter" : kind;
    json_add_string(json, "kind", kind ? kind : "struct");
    if (!placed.is_anonymous)
        json_add_string(json, "name", name_of(pool, placed.type));
    if (!kind)
        add_fields(reflector, placed, first);
    if (ir_kind(pool, source) == TYPE_STRUCT)
        reflect_user_attributes(reflector,
                                reflector->source.attributes_of(reflector->source.context,
                                                                ir_operand(pool, source, 0)));
}

static Span add_type(Reflector *reflector, const char *key, Placed placed, const IrUsage *first);

static void describe_container(Reflector *reflector, Placed placed)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    const char *kind = "constantBuffer";
    if (ir_kind(pool, placed.type) == TYPE_PARAMETER_BLOCK)
        kind = "parameterBlock";
    else if (ir_is_storage_buffer(pool, placed.type))
        kind = ir_integer_argument(pool, placed.type, 2) ? "shaderStorageBuffer" : "textureBuffer";
    json_add_string(json, "kind", kind);
    Placed contents = {.type = ir_pointee(pool, placed.type),
                       .packing =
                           ir_buffer_packing(&reflector->program->layouts, placed.type,
                                             placed.counting.container == RESOURCE_PUSH_CONSTANT),
                       .counting = ir_inner_counting(pool, placed.type, placed.counting),
                       .is_anonymous = placed.is_anonymous};
    Extent own = {
        .usage = ir_container_usage(&reflector->program->layouts, placed.type, placed.counting),
        .is_used = IR_UNSET};
    Span written = add_type(reflector, "elementType", contents, &own.usage);
    json_open_flat(json, "containerVarLayout", '{');
    // On a host, the container is itself a pointer in the data around it.
    reflect_bindings(reflector, reflector->program->layouts.host_rule ? placed : (Placed){0}, &own);
    json_close(json, '}');

    Extent inner = {.usage = reflect_usage(reflector, contents), .is_used = IR_UNSET};
    memcpy(inner.places.first, own.usage.counts, sizeof inner.places.first);
    // Only the places of resources tell the two descriptions apart.
    bool is_same = !inner.usage.kind_count && ir_kind(pool, contents.type) == TYPE_RECORD;
    (is_same ? json_open_flat : json_open)(json, "elementVarLayout", '{');
    if (is_same)
        json_add_again(json, "type", written.start, written.end);
    else
        reflect_type(reflector, "type", contents);
    reflect_bindings(reflector, contents, &inner);
    json_close(json, '}');
}

static void describe_array(Reflector *reflector, Placed placed)
{
    Json *json = &reflector->json;
    int64_t count = ir_element_count(reflector->pool, placed.type);
    Placed element = placed;
    element.type = ir_element_type(reflector->pool, placed.type, 0);
    // The tree of data that is there for each vertex is that of one element.
    if (placed.varying && placed.varying->field.type == placed.type)
        element.varying = placed.varying->parts;
    if (placed.varying && !placed.varying->location_count && !element.varying)
        element.direction = RESOURCE_SLOT;
    json_add_string(json, "kind", "array");
    json_add_integer(json, "elementCount", count < 0 ? 0 : count);
    reflect_type(reflector, "elementType", element);
    if (reflect_has_data(reflector, element))
        json_add_integer(json, "uniformStride", reflect_element_stride(reflector, placed));
}

// A patch, a stream or an output of a mesh shader.
static void describe_stage_type(Reflector *reflector, Placed placed)
{
    bool is_stream = string_ends_with(name_of(reflector->pool, placed.type), "Stream");
    json_add_string(&reflector->json, "kind", is_stream ? "outputStream" : "None");
    placed.type = placed.varying->field.type;
    if (is_stream) {
        reflect_type(reflector, "elementType", placed);
        json_open(&reflector->json, "containerVarLayout", '{');
        json_close(&reflector->json, '}');
        json_open(&reflector->json, "elementVarLayout", '{');
        json_open(&reflector->json, "type", '{');
        json_add_string(&reflector->json, "kind", "None");
        json_close(&reflector->json, '}');
        json_close(&reflector->json, '}');
    }
    reflect_sizes(reflector, placed);
}

static void describe(Reflector *reflector, Placed placed, const IrUsage *first)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;
    switch (ir_kind(pool, placed.type)) {
    case TYPE_RECORD:
        describe_record(reflector, placed, first);
        break;
    case TYPE_ARRAY:
        describe_array(reflector, placed);
        break;
    case TYPE_CONSTANT_BUFFER:
    case TYPE_PARAMETER_BLOCK:
        describe_container(reflector, placed);
        break;
    case TYPE_BUFFER:
        describe_buffer(reflector, placed.type, NULL);
        break;
    case TYPE_TEXTURE:
        describe_texture(reflector, placed.type);
        break;
    case TYPE_SAMPLER:
        json_add_string(json, "kind", "samplerState");
        break;
    case TYPE_HANDLE:
        if (ir_integer_argument(pool, placed.type, 0) != HANDLE_ACCELERATION_STRUCTURE) {
            json_add_string(json, "kind", "DynamicResource");
            break;
        }
        json_add_string(json, "kind", "resource");
        json_add_string(json, "baseShape", "accelerationStructure");
        break;
    case TYPE_POINTER:
        json_add_string(json, "kind", "pointer");
        json_add_string(json, "valueType", name_of(pool, ir_pointee(pool, placed.type)));
        break;
    case TYPE_ATOMIC:
        describe_numbers(reflector, ir_operand(pool, placed.type, 1));
        break;
    default:
        describe_numbers(reflector, placed.type);
    }
}

// All that the description of a type without fields depends on; 0 if it is not kept.
static uint64_t key_of(const Pool *pool, Placed placed)
{
    if (placed.varying || placed.also || !is_flat(pool, placed.type))
        return 0;
    return map_pair(placed.type, placed.packing.rule | placed.packing.is_row_major << 4 |
                                     placed.direction << 8 | placed.counting.shifted << 16);
}

static Span add_type(Reflector *reflector, const char *key, Placed placed, const IrUsage *first)
{
    Pool *pool = reflector->pool;
    Json *json = &reflector->json;

    if (json->text.count > MAX_REFLECTION_SIZE)
        ir_fatal(pool, (Location){0}, E_LIMIT, "the reflection is larger than %d MiB",
                 MAX_REFLECTION_SIZE >> 20);
    uint64_t kept = key_of(pool, placed);
    uint32_t known = kept ? map_get(&reflector->written, kept) : 0;
    if (known) {
        Span span = reflector->spans.items[known - 1];
        json_add_again(json, key, span.start, span.end);
        return span;
    }
    (is_flat(pool, placed.type) ? json_open_flat : json_open)(json, key, '{');
    uint32_t start = json->text.count - 1;
    if (placed.varying && ir_has(pool, placed.type, NODE_HAS_OPAQUE)) {
        describe_stage_type(reflector, placed);
    } else {
        describe(reflector, placed, first);
        reflect_sizes(reflector, placed);
    }
    json_close(json, '}');
    Span span = {start, json->text.count};
    if (kept) {
        VEC_PUSH(&pool->arena, &reflector->spans, span);
        map_put(&pool->arena, &reflector->written, kept, reflector->spans.count);
    }
    return span;
}

void reflect_type(Reflector *reflector, const char *key, Placed placed)
{
    // To the host, a descriptor's handle is its numbers.
    if (ir_is_builtin_record(reflector->pool, placed.type, "DescriptorHandle") && !placed.varying)
        placed.type = ir_element_type(reflector->pool, placed.type, 0);
    add_type(reflector, key, placed, &(IrUsage){0});
}
