// Flattens an entry point's inputs and outputs into variables with locations or built-ins.
#include "finallink/link.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct SystemValue {
    char name[28];
    SpvBuiltIn built_in;
    NodeKind scalar;
    uint32_t length;       // of its vector
    SpvBuiltIn base;       // subtracted, since Direct3D counts from the start of the draw; or 0
    SpvExecutionMode mode; // or 0
} SystemValue;

static const SystemValue system_values[] = {
    {"SV_Position", SpvBuiltInPosition, TYPE_FLOAT, 4, 0, 0},
    {"SV_PointSize", SpvBuiltInPointSize, TYPE_FLOAT, 1, 0, 0},
    {"SV_PointCoord", SpvBuiltInPointCoord, TYPE_FLOAT, 2, 0, 0},
    {"SV_VertexID", SpvBuiltInVertexIndex, TYPE_INT32, 1, SpvBuiltInBaseVertex, 0},
    {"SV_InstanceID", SpvBuiltInInstanceIndex, TYPE_INT32, 1, SpvBuiltInBaseInstance, 0},
    {"SV_VulkanVertexID", SpvBuiltInVertexIndex, TYPE_INT32, 1, 0, 0},
    {"SV_VulkanInstanceID", SpvBuiltInInstanceIndex, TYPE_INT32, 1, 0, 0},
    {"SV_StartVertexLocation", SpvBuiltInBaseVertex, TYPE_INT32, 1, 0, 0},
    {"SV_StartInstanceLocation", SpvBuiltInBaseInstance, TYPE_INT32, 1, 0, 0},
    {"SV_IsFrontFace", SpvBuiltInFrontFacing, TYPE_BOOL, 1, 0, 0},
    {"SV_Depth", SpvBuiltInFragDepth, TYPE_FLOAT, 1, 0, 0},
    {"SV_DepthGreaterEqual", SpvBuiltInFragDepth, TYPE_FLOAT, 1, 0, SpvExecutionModeDepthGreater},
    {"SV_DepthLessEqual", SpvBuiltInFragDepth, TYPE_FLOAT, 1, 0, SpvExecutionModeDepthLess},
    {"SV_DispatchThreadID", SpvBuiltInGlobalInvocationId, TYPE_UINT32, 3, 0, 0},
    {"SV_GroupID", SpvBuiltInWorkgroupId, TYPE_UINT32, 3, 0, 0},
    {"SV_GroupThreadID", SpvBuiltInLocalInvocationId, TYPE_UINT32, 3, 0, 0},
    {"SV_GroupIndex", SpvBuiltInLocalInvocationIndex, TYPE_UINT32, 1, 0, 0},
};

// What a field passes on to the fields inside it.
typedef struct Context {
    const char *semantic; // without its index
    int32_t index;
    Id attributes;
} Context;

static Context enter_field(Varyings *varyings, const IrField *field, const Context *outer)
{
    Pool *pool = varyings->link->pool;
    Context context = *outer;
    IR_FOR_EACH (attribute, ir_items(pool, field->attributes))
        context.attributes = ir_list_append(pool, context.attributes, attribute);
    Id semantic =
        ir_attribute_string(pool, ir_find_attribute(pool, field->attributes, WORD___semantic), 0);
    if (semantic && !outer->semantic) {
        const char *name = ir_chars(pool, semantic);
        size_t length = strlen(name);
        while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
            length--;
        context.semantic = arena_string(&pool->arena, name, length);
        context.index = (int32_t)strtol(name + length, NULL, 10);
    }
    varyings->next_location = (int32_t)ir_attribute_integer(
        pool, ir_find_attribute(pool, field->attributes, WORD_vk_location), 0,
        varyings->next_location);
    return context;
}

static const SystemValue *find_system_value(Varyings *varyings, const Context *context)
{
    if (!context->semantic || strncasecmp(context->semantic, "SV_", 3) != 0 ||
        strcasecmp(context->semantic, "SV_Target") == 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(system_values); i++) {
        if (strcasecmp(system_values[i].name, context->semantic) != 0)
            continue;
        bool is_attribute = system_values[i].built_in == SpvBuiltInPosition &&
                            varyings->entry_point->stage == STAGE_VERTEX &&
                            varyings->storage == STORAGE_INPUT;
        return is_attribute ? NULL : &system_values[i];
    }
    ir_fatal(varyings->link->pool, varyings->location, E_UNSUPPORTED,
             "the system value '%s' is not implemented", context->semantic);
}

static Id built_in_variable(Varyings *varyings, const SystemValue *system, SpvBuiltIn built_in)
{
    Pool *pool = varyings->link->pool;
    if (built_in == SpvBuiltInPosition && varyings->entry_point->stage == STAGE_FRAGMENT)
        built_in = SpvBuiltInFragCoord;
    Id variable = map_get(&varyings->built_ins, built_in + 1);
    if (variable)
        return variable;
    Id scalar = ir_basic_type(pool, system->scalar);
    variable =
        ir_new_variable(pool, varyings->storage,
                        system->length > 1 ? ir_vector_type(pool, scalar, system->length) : scalar,
                        ir_c_string(pool, system->name));
    ir_variable(pool, variable)->built_in = built_in;
    map_put(&pool->arena, &varyings->built_ins, built_in + 1, variable);
    if (built_in == SpvBuiltInFragDepth)
        VEC_PUSH(&pool->arena, &varyings->entry_point->modes, SpvExecutionModeDepthReplacing);
    if (system->mode)
        VEC_PUSH(&pool->arena, &varyings->entry_point->modes, system->mode);
    return variable;
}

static int32_t location_count(Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    int32_t count = (int32_t)ir_element_count(pool, type);
    if (kind == TYPE_ARRAY || kind == TYPE_MATRIX)
        return count * location_count(pool, ir_element_type(pool, type, 0));
    return kind == TYPE_VECTOR && count > 2 && ir_scalar_bits(ir_scalar_kind(pool, type)) == 64 ? 2
                                                                                                : 1;
}

static Id located_variable(Varyings *varyings, const IrField *field, Context *context)
{
    Pool *pool = varyings->link->pool;
    IrStage stage = varyings->entry_point->stage;
    NodeKind scalar = ir_scalar_kind(pool, ir_innermost_element(pool, field->type));
    if (stage == STAGE_COMPUTE)
        ir_fatal(pool, varyings->location, E_BAD_VARYING,
                 "'%s' needs a system-value semantic, or to be 'uniform'",
                 ir_chars(pool, field->name));
    if (!ir_kind_is_scalar(scalar) ||
        (scalar == TYPE_BOOL && ir_kind(pool, field->type) == TYPE_ARRAY))
        ir_fatal(pool, varyings->location, E_UNSUPPORTED,
                 "varying data of type '%s' is not implemented", ir_describe(pool, field->type));
    Id type = scalar == TYPE_BOOL
                  ? ir_with_scalar(pool, field->type, ir_basic_type(pool, TYPE_UINT32))
                  : field->type;
    Id id = ir_new_variable(pool, varyings->storage, type, field->name);
    IrVariable *variable = ir_variable(pool, id);
    bool is_target = context->semantic && strcasecmp(context->semantic, "SV_Target") == 0 &&
                     !ir_find_attribute(pool, context->attributes, WORD_vk_location);
    variable->location = is_target ? context->index : varyings->next_location;
    variable->index = (int32_t)ir_attribute_integer(
        pool, ir_find_attribute(pool, context->attributes, WORD_vk_index), 0, IR_UNSET);
    variable->attributes = context->attributes;
    varyings->next_location = variable->location + location_count(pool, type);
    context->index += location_count(pool, type);
    return id;
}

// Converts between a variable's type and the declared one, which may have fewer components.
static Value adapt(Varyings *varyings, Value value, Id type)
{
    IrBuilder *builder = varyings->builder;
    Pool *pool = builder->pool;
    Id from = ir_value_type(builder, value);
    if (from == type)
        return value;
    if (!ir_kind_is_scalar(ir_scalar_kind(pool, type)) ||
        !ir_kind_is_scalar(ir_scalar_kind(pool, from)))
        ir_fatal(pool, varyings->location, E_BAD_VARYING,
                 "'%s' and '%s' do not match as a system value", ir_describe(pool, from),
                 ir_describe(pool, type));
    if (ir_with_scalar(pool, from, ir_scalar_of(pool, type)) == type)
        return IR_EMIT(builder, IR_CONVERT, type, value);
    int64_t available = ir_element_count(pool, from);
    if (ir_kind(pool, type) != TYPE_VECTOR)
        return adapt(varyings, ir_emit_element(builder, value, 0), type);
    Value components[4];
    Id scalar = ir_scalar_of(pool, type);
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
        components[i] =
            available < 0
                ? adapt(varyings, value, scalar)
                : (i < available ? adapt(varyings, ir_emit_element(builder, value, i), scalar)
                                 : ir_zero(pool, scalar));
    return ir_emit(builder, IR_CONSTRUCT, type,
                   (Ids){components, (uint32_t)ir_element_count(pool, type)});
}

// Reads the field if `value` is 0, and otherwise writes it.
static Value transfer(Varyings *varyings, const IrField *field, Context *outer, Value value)
{
    IrBuilder *builder = varyings->builder;
    Pool *pool = builder->pool;
    Context context = enter_field(varyings, field, outer);
    Value result = 0;
    if (ir_kind(pool, field->type) == TYPE_RECORD) {
        WordVec parts = {0};
        for (uint32_t i = 0; i < ir_element_count(pool, field->type); i++)
            VEC_PUSH(builder->arena, &parts,
                     transfer(varyings, ir_record_field(pool, field->type, i), &context,
                              value ? ir_emit_element(builder, value, i) : 0));
        result = value ? 0 : ir_emit(builder, IR_CONSTRUCT, field->type, IDS_OF(parts));
    } else {
        const SystemValue *system = find_system_value(varyings, &context);
        Id variable = system ? built_in_variable(varyings, system, system->built_in)
                             : located_variable(varyings, field, &context);
        Id type = ir_pointee(pool, ir_variable(pool, variable)->type);
        if (value) {
            ir_emit_store(builder, variable, adapt(varyings, value, type));
        } else {
            result = ir_emit_load(builder, variable);
            if (system && system->base)
                result = IR_EMIT(
                    builder, IR_SUBTRACT, type, result,
                    ir_emit_load(builder, built_in_variable(varyings, system, system->base)));
            result = adapt(varyings, result, field->type);
        }
    }
    outer->index = outer->semantic ? context.index : 0;
    return result;
}

Value varyings_read(Varyings *varyings, const IrField *field)
{
    return transfer(varyings, field, &(Context){0}, 0);
}

void varyings_write(Varyings *varyings, const IrField *field, Value value)
{
    transfer(varyings, field, &(Context){0}, value);
}
