// Counts the descriptors, sets and other numbered resources that a type takes.
#include "ir/parameters.h"

#include <string.h>

void ir_add_usage(IrUsage *usage, IrResource resource, int64_t count)
{
    // Counts saturate, far above what any device allows.
    enum { MAX_COUNT = 1 << 28 };
    if (count <= 0)
        return;
    if (!usage->counts[resource])
        usage->order[usage->kind_count++] = (uint8_t)resource;
    count += usage->counts[resource];
    usage->counts[resource] = count < MAX_COUNT ? (int32_t)count : MAX_COUNT;
}

bool ir_exceeds_limit(const IrUsage *usage)
{
    for (uint32_t i = 0; i < usage->kind_count; i++) {
        if (usage->counts[usage->order[i]] > IR_MAX_RESOURCES)
            return true;
    }
    return false;
}

static void add_all(IrUsage *usage, const IrUsage *part)
{
    for (uint32_t i = 0; i < part->kind_count; i++)
        ir_add_usage(usage, part->order[i], part->counts[part->order[i]]);
}

IrResource ir_register_class(const Pool *pool, Id type)
{
    switch (ir_kind(pool, type)) {
    case TYPE_SAMPLER:
        return RESOURCE_S;
    case TYPE_CONSTANT_BUFFER:
    case TYPE_BUFFER:
        if (!ir_is_storage_buffer(pool, type))
            return RESOURCE_B;
        return ir_integer_argument(pool, type, 2) == ACCESS_READ ? RESOURCE_T : RESOURCE_U;
    case TYPE_TEXTURE:
        if (ir_texture(pool, type).is_combined)
            return RESOURCE_SLOT;
        return ir_texture(pool, type).access == ACCESS_READ ? RESOURCE_T : RESOURCE_U;
    case TYPE_HANDLE:
        return RESOURCE_T;
    default:
        return RESOURCE_SLOT;
    }
}

IrResource ir_descriptor_resource(const Pool *pool, Id type, IrCounting counting)
{
    if (ir_kind(pool, type) == TYPE_CONSTANT_BUFFER && counting.container != RESOURCE_SLOT)
        return counting.container;
    IrResource class = ir_register_class(pool, type);
    return counting.shifted >> class & 1 ? class : RESOURCE_SLOT;
}

IrCounting ir_inner_counting(const Pool *pool, Id type, IrCounting counting)
{
    return (IrCounting){RESOURCE_SLOT,
                        ir_kind(pool, type) == TYPE_PARAMETER_BLOCK ? 0 : counting.shifted};
}

static IrUsage contents_usage(IrLayouts *layouts, Id container, IrCounting counting)
{
    return ir_usage(layouts, ir_pointee(layouts->pool, container),
                    ir_inner_counting(layouts->pool, container, counting));
}

// For a type without data.
static bool holds_type_param(IrLayouts *layouts, Id type)
{
    Pool *pool = layouts->pool;
    type = ir_innermost_element(pool, type);
    bool holds = ir_is_type_param(pool, type);
    if (layouts->has_type_params && ir_kind(pool, type) == TYPE_RECORD) {
        IR_FOR_EACH (field, ir_items(pool, ir_record(pool, type)->fields))
            holds = holds || holds_type_param(layouts, ir_field(pool, field)->type);
    }
    return holds;
}

static IrUsage own_usage(IrLayouts *layouts, Id container, IrCounting counting,
                         const IrUsage *contents)
{
    Pool *pool = layouts->pool;
    IrUsage usage = {0};
    ir_add_usage(&usage, ir_descriptor_resource(pool, container, counting),
                 ir_has_data(layouts, ir_pointee(pool, container)));
    if (ir_kind(pool, container) == TYPE_PARAMETER_BLOCK)
        ir_add_usage(&usage, RESOURCE_SET,
                     usage.kind_count || contents->counts[RESOURCE_SLOT] ||
                         holds_type_param(layouts, ir_pointee(pool, container)));
    return usage;
}

IrUsage ir_container_usage(IrLayouts *layouts, Id container, IrCounting counting)
{
    if (layouts->host_rule)
        return (IrUsage){0};
    IrUsage contents = contents_usage(layouts, container, counting);
    return own_usage(layouts, container, counting, &contents);
}

static IrUsage whole_container_usage(IrLayouts *layouts, Id container, IrCounting counting)
{
    IrUsage contents = contents_usage(layouts, container, counting);
    IrUsage own = own_usage(layouts, container, counting, &contents);
    // A block's descriptors are in its own set. As in slangc, its input attachments count from 0.
    if (ir_kind(layouts->pool, container) == TYPE_PARAMETER_BLOCK)
        own.counts[RESOURCE_SLOT] = contents.counts[RESOURCE_SLOT] =
            contents.counts[RESOURCE_ATTACHMENT] = 0;
    IrUsage usage = {0};
    add_all(&usage, &own);
    add_all(&usage, &contents);
    return usage;
}

IrUsage ir_usage(IrLayouts *layouts, Id type, IrCounting counting)
{
    Pool *pool = layouts->pool;
    NodeKind kind = ir_kind(pool, type);
    IrUsage usage = {0};
    if (!ir_has(pool, type, NODE_HAS_OPAQUE) || kind == TYPE_POINTER || layouts->host_rule)
        return usage;
    if (ir_is_container(pool, type))
        return whole_container_usage(layouts, type, counting);
    if (kind == TYPE_ARRAY) {
        // An array of descriptors is one binding.
        usage = ir_usage(layouts, ir_element_type(pool, type, 0), counting);
        ir_add_usage(&usage, RESOURCE_ATTACHMENT,
                     usage.counts[RESOURCE_ATTACHMENT] * (ir_element_count(pool, type) - 1));
    } else if (kind == TYPE_RECORD) {
        IR_FOR_EACH (field, ir_items(pool, ir_record(pool, type)->fields)) {
            IrUsage part = ir_usage(layouts, ir_field(pool, field)->type,
                                    ir_inner_counting(pool, type, counting));
            add_all(&usage, &part);
            if (ir_exceeds_limit(&usage))
                break;
        }
    } else {
        ir_add_usage(&usage, ir_descriptor_resource(pool, type, counting), 1);
        ir_add_usage(&usage, RESOURCE_ATTACHMENT,
                     kind == TYPE_TEXTURE && ir_texture(pool, type).shape == SHAPE_SUBPASS);
    }
    return usage;
}

bool ir_is_ordered_resource(const Pool *pool, Id type)
{
    type = ir_innermost_element(pool, type);
    if (ir_kind(pool, type) == TYPE_TEXTURE)
        return ir_texture(pool, type).access == ACCESS_ORDERED;
    return ir_kind(pool, type) == TYPE_BUFFER &&
           ir_integer_argument(pool, type, 2) == ACCESS_ORDERED;
}

bool ir_is_type_param(const Pool *pool, Id type)
{
    Id source = ir_kind(pool, type) == TYPE_RECORD ? ir_record(pool, type)->source : 0;
    return ir_kind(pool, source) == TYPE_STRUCT &&
           (ir_decl_of(pool, source)->modifiers & (MODIFIER_EXTERN | MODIFIER_HAS_BODY)) ==
               MODIFIER_EXTERN;
}

bool ir_is_builtin_record(const Pool *pool, Id type, const char *name)
{
    Id source = ir_kind(pool, type) == TYPE_RECORD ? ir_record(pool, type)->source : 0;
    return ir_kind(pool, source) == TYPE_STRUCT &&
           ir_decl_of(pool, source)->module == MODULE_BUILTIN &&
           strcmp(ir_chars(pool, ir_record(pool, type)->name), name) == 0;
}
