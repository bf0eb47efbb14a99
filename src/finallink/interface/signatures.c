// Calls an entry point's function: decides what each parameter is in its stage, and moves its data.
#include "finallink/link.h"

#include <spirv/unified1/spirv.h>

// The types of the builtin library that stand for the vertices or primitives of a stage. Each holds
// a buffer, whose elements the code addresses.
typedef struct StageType {
    char name[20];
    uint32_t stages;
    IrStorage storage;
    Word rate;
    SpvExecutionMode mode; // which takes the length, if there is one
} StageType;

#define IN(stage) (1 << STAGE_##stage)

static const StageType stage_types[] = {
    {"InputPatch", IN(HULL) | IN(DOMAIN) | IN(GEOMETRY), STORAGE_INPUT},
    {"OutputPatch", IN(HULL) | IN(DOMAIN), STORAGE_INPUT},
    {"PointStream", IN(GEOMETRY), STORAGE_OUTPUT, 0, SpvExecutionModeOutputPoints},
    {"LineStream", IN(GEOMETRY), STORAGE_OUTPUT, 0, SpvExecutionModeOutputLineStrip},
    {"TriangleStream", IN(GEOMETRY), STORAGE_OUTPUT, 0, SpvExecutionModeOutputTriangleStrip},
    {"OutputVertices", IN(MESH), STORAGE_OUTPUT, 0, SpvExecutionModeOutputVertices},
    {"OutputIndices", IN(MESH), STORAGE_OUTPUT, WORD_indices, SpvExecutionModeOutputPrimitivesEXT},
    {"OutputPrimitives", IN(MESH), STORAGE_OUTPUT, WORD_perprimitiveEXT},
};

static const StageType *const output_patch = &stage_types[1];

typedef struct Caller {
    Link *link;
    Pool *pool;
    IrBuilder *builder;
    uint32_t entry_point;
    IrStage stage;
    bool is_patch_function; // its parameters are not the entry point's
    uint32_t input_patch;   // root numbers, for a hull shader's two functions to share
    uint32_t output_patch;
    bool has_vertices, has_indices;
    Location function_location; // where a type that cannot be varying is reported
} Caller;

// One parameter, or the result.
typedef struct Argument {
    IrParameter parameter;
    Value value;
    Id output; // the variable that gets its value after the call, or 0
} Argument;

static IrEntryPoint *entry_point_of(const Caller *caller)
{
    return &caller->link->program->entry_points.items[caller->entry_point];
}

static bool has_attribute(const Caller *caller, const IrField *field, Word name)
{
    return ir_find_attribute(caller->pool, field->attributes, name);
}

static const StageType *stage_type_of(const Pool *pool, const IrField *field)
{
    for (const StageType *type = stage_types; type < stage_types + COUNT_OF(stage_types); type++) {
        if (ir_is_builtin_record(pool, field->type, type->name))
            return type;
    }
    return NULL;
}

bool link_is_stage_type(const Pool *pool, const IrField *field)
{
    return stage_type_of(pool, field);
}

// `element` is the type of one vertex if there are several, and else that of the parameter.
static Id declare_varying(Caller *caller, Argument *argument, Id stored, Id element,
                          VaryingRoot root)
{
    IrParameter *parameter = &argument->parameter;
    IrField field = parameter->field;
    // A buffer is only a handle, which nothing writes.
    Id variable = ir_new_variable(
        caller->pool, ir_kind(caller->pool, stored) == TYPE_BUFFER ? STORAGE_INPUT : root.storage,
        stored, field.name);
    field.type = element;
    root.entry_point = caller->entry_point;
    root.location = parameter->location;
    root.function_location = caller->function_location;
    const IrVarying *tree = &link_declare_varying(caller->link, variable, &field, root)->tree;
    if (root.storage == STORAGE_INPUT)
        parameter->input = tree;
    else
        parameter->output = tree;
    return variable;
}

static Id declare_plain(Caller *caller, Argument *argument, IrStorage storage)
{
    Id type = argument->parameter.field.type;
    bool is_patch =
        storage == STORAGE_INPUT ? caller->stage == STAGE_DOMAIN : caller->stage == STAGE_HULL;
    return declare_varying(caller, argument, type, type,
                           (VaryingRoot){.storage = storage, .rate = is_patch ? WORD_patch : 0});
}

static int64_t vertex_count_of(Caller *caller, const IrParameter *parameter)
{
    Pool *pool = caller->pool;
    Id type = parameter->field.type;
    Ids arguments = ir_arguments(pool, ir_record(pool, type)->source);
    return arguments.count > 1
               ? link_integer(caller->link, link_concrete(caller->link, arguments.items[1]),
                              "the number of vertices")
               : IR_UNSET;
}

static bool is_index_type(const Pool *pool, Id type)
{
    NodeKind scalar = ir_scalar_kind(pool, type);
    return (scalar == TYPE_UINT32 || scalar == TYPE_INT32) && ir_kind(pool, type) != TYPE_MATRIX &&
           ir_element_count(pool, type) < 4;
}

static void pass_stage_type(Caller *caller, Argument *argument, const StageType *stage_type)
{
    Pool *pool = caller->pool;
    const IrParameter *parameter = &argument->parameter;
    Id type = parameter->field.type;
    if (!(stage_type->stages >> caller->stage & 1) || parameter->is_result)
        ir_fatal(pool, parameter->location, E_BAD_ENTRY_POINT, "a %s shader cannot have '%s' here",
                 ir_stage_name(caller->stage), ir_describe(pool, type));
    int64_t count = vertex_count_of(caller, parameter);
    bool is_stream = stage_type->stages == IN(GEOMETRY);
    if (!is_stream && (count <= 0 || count > UINT16_MAX))
        ir_fatal(pool, caller->function_location, E_BAD_ENTRY_POINT,
                 "'%s' has an impossible length", ir_chars(pool, parameter->field.name));
    if (stage_type->mode)
        ir_add_mode(pool, entry_point_of(caller), stage_type->mode, (int32_t)count);
    if (caller->stage == STAGE_GEOMETRY && !is_stream)
        link_add_input_primitive(pool, entry_point_of(caller), &parameter->field, count,
                                 parameter->location);
    caller->has_vertices |= stage_type->mode == SpvExecutionModeOutputVertices;
    caller->has_indices |= stage_type->rate == WORD_indices;

    Id stored = ir_element_type(pool, type, 0);
    if (stage_type->rate == WORD_indices && !is_index_type(pool, ir_operand(pool, stored, 1)))
        ir_fatal(pool, parameter->location, E_BAD_ENTRY_POINT,
                 "the indices of a primitive must be 'uint', 'uint2' or 'uint3'");
    uint32_t shared = stage_type == output_patch ? caller->output_patch : caller->input_patch;
    Id variable;
    if (caller->is_patch_function && shared) {
        variable = ir_new_variable(pool, STORAGE_INPUT, stored, parameter->field.name);
        map_put(&pool->arena, &caller->link->interface.root_numbers, variable, shared);
    } else {
        variable = declare_varying(caller, argument, stored, ir_operand(pool, stored, 1),
                                   (VaryingRoot){.storage = stage_type->storage,
                                                 .vertex_count = is_stream ? 0 : count,
                                                 .rate = stage_type->rate});
        caller->input_patch = caller->link->interface.roots.count;
    }
    argument->value =
        IR_EMIT(caller->builder, IR_CONSTRUCT, type, ir_emit_load(caller->builder, variable));
}

// Data that one stage hands to another is used where it is, since some calls do not return.
static void pass_payload(Caller *caller, Argument *argument, IrStorage storage, IrResource resource)
{
    IrParameter *parameter = &argument->parameter;
    if (ir_has(caller->pool, parameter->field.type, NODE_HAS_OPAQUE))
        ir_fatal(caller->pool, parameter->location, E_BAD_ENTRY_POINT,
                 "a payload cannot hold resources");
    argument->value =
        ir_new_variable(caller->pool, storage, parameter->field.type, parameter->field.name);
    parameter->payload = resource;
}

static void pass_ray_data(Caller *caller, Argument *argument)
{
    const IrParameter *parameter = &argument->parameter;
    IrStage stage = caller->stage;
    bool is_written = parameter->field.modifiers & MODIFIER_OUT;
    bool is_hit = stage == STAGE_ANY_HIT || stage == STAGE_CLOSEST_HIT;
    if (is_written && stage == STAGE_CALLABLE)
        pass_payload(caller, argument, STORAGE_INCOMING_CALLABLE_DATA, RESOURCE_CALLABLE_PAYLOAD);
    else if (is_written && (is_hit || stage == STAGE_MISS))
        pass_payload(caller, argument, STORAGE_INCOMING_RAY_PAYLOAD, RESOURCE_RAY_PAYLOAD);
    else if (is_hit)
        pass_payload(caller, argument, STORAGE_HIT_ATTRIBUTES, RESOURCE_HIT_ATTRIBUTES);
    else
        ir_fatal(caller->pool, parameter->location, E_BAD_ENTRY_POINT,
                 "a %s shader cannot have an '%s' parameter", ir_stage_name(stage),
                 is_written ? "out" : "in");
}

static void pass_varying(Caller *caller, Argument *argument)
{
    Pool *pool = caller->pool;
    const IrField *field = &argument->parameter.field;
    bool is_written = field->modifiers & MODIFIER_OUT;
    if (caller->stage == STAGE_GEOMETRY && !is_written &&
        ir_kind(pool, field->type) == TYPE_ARRAY) {
        int64_t count = ir_element_count(pool, field->type);
        link_add_input_primitive(pool, entry_point_of(caller), field, count,
                                 argument->parameter.location);
        argument->value =
            declare_varying(caller, argument, field->type, ir_operand(pool, field->type, 1),
                            (VaryingRoot){.storage = STORAGE_INPUT, .vertex_count = count});
    } else if (!is_written || field->modifiers & MODIFIER_IN) {
        argument->value = declare_plain(caller, argument, STORAGE_INPUT);
    }
    if (!is_written)
        return;
    argument->output = declare_plain(caller, argument, STORAGE_OUTPUT);
    argument->value = argument->value ? ir_emit_load(caller->builder, argument->value)
                                      : ir_undefined(pool, field->type);
}

static bool is_uniform(Caller *caller, const IrParameter *parameter)
{
    Pool *pool = caller->pool;
    const IrField *field = &parameter->field;
    IrStage stage = caller->stage;
    bool is_written = field->modifiers & MODIFIER_OUT;
    if (field->modifiers & MODIFIER_UNIFORM ||
        (ir_kind(pool, field->type) == TYPE_POINTER && !is_written))
        return true;
    bool has_inputs =
        !ir_stage_has_groups(stage) && stage != STAGE_RAY_GENERATION && stage != STAGE_INTERSECTION;
    bool is_varying = has_inputs || is_written || link_has_system_value(pool, field);
    if (ir_has(pool, field->type, NODE_HAS_OPAQUE)) {
        if (is_varying && ir_has_data(&caller->link->program->layouts, field->type))
            ir_fatal(pool, parameter->location, E_UNSUPPORTED,
                     "'%s' mixes varying data and resources; split it, or make it 'uniform'",
                     ir_chars(pool, field->name));
        return true;
    }
    if (is_varying)
        return false;
    ir_warning(caller->pool, parameter->location, W_TREATED_AS_UNIFORM,
               "'%s' has no system-value semantic, so it is taken to be 'uniform'",
               ir_chars(caller->pool, field->name));
    return true;
}

static void add_parameter(Caller *caller, const IrParameter *parameter)
{
    if (!caller->is_patch_function)
        VEC_PUSH(&caller->pool->arena, &caller->link->program->parameters, *parameter);
}

// Gives the argument its value or, where it stays in place, its address.
static void pass(Caller *caller, Argument *argument)
{
    Pool *pool = caller->pool;
    const IrParameter *parameter = &argument->parameter;
    const IrField *field = &parameter->field;
    const StageType *stage_type = stage_type_of(pool, field);
    if (stage_type) {
        pass_stage_type(caller, argument, stage_type);
    } else if (has_attribute(caller, field, WORD_payload) && caller->stage == STAGE_MESH) {
        pass_payload(caller, argument, STORAGE_TASK_PAYLOAD, RESOURCE_INPUT);
    } else if (is_uniform(caller, parameter)) {
        Id variable = ir_new_variable(pool, STORAGE_PARAMETER, field->type, field->name);
        ir_variable(pool, variable)->attributes = field->attributes;
        ir_variable(pool, variable)->modifiers = field->modifiers;
        link_declare_uniform(caller->link, variable, parameter->location);
        argument->value = ir_emit_load(caller->builder, variable);
        return;
    } else if (ir_stage_traces_rays(caller->stage) && !link_has_system_value(pool, field)) {
        pass_ray_data(caller, argument);
    } else {
        pass_varying(caller, argument);
    }
    add_parameter(caller, parameter);
}

static Value as_declared(IrBuilder *builder, const Argument *argument)
{
    bool is_address =
        ir_kind(builder->pool, ir_value_type(builder, argument->value)) == TYPE_ADDRESS;
    if (argument->parameter.field.modifiers & MODIFIERS_BY_ADDRESS)
        return is_address ? argument->value : ir_emit_temporary(builder, argument->value);
    return is_address ? ir_emit_load(builder, argument->value) : argument->value;
}

static Value control_point_id(Caller *caller)
{
    Pool *pool = caller->pool;
    Id type = ir_basic_type(pool, TYPE_UINT32);
    Id semantic = ir_intern(pool, NODE_ATTRIBUTE, 0,
                            IDS(ir_name(pool, WORD___semantic),
                                ir_text(pool, ir_c_string(pool, "SV_OutputControlPointID"))));
    Argument id = {.parameter.field = {.type = type, .attributes = ir_list(pool, IDS(semantic))}};
    return ir_emit_load(caller->builder, declare_plain(caller, &id, STORAGE_INPUT));
}

// Each invocation of a hull shader writes one control point.
static Value declare_result(Caller *caller, Argument *result)
{
    Pool *pool = caller->pool;
    const IrField *field = &result->parameter.field;
    if (stage_type_of(pool, field))
        pass_stage_type(caller, result, stage_type_of(pool, field));
    if (caller->stage != STAGE_HULL || caller->is_patch_function)
        return declare_plain(caller, result, STORAGE_OUTPUT);
    int64_t count = ir_attribute_integer(
        pool, ir_find_attribute(pool, field->attributes, WORD_outputcontrolpoints), 0, 1);
    Id points =
        declare_varying(caller, result, ir_array_type(pool, field->type, count), field->type,
                        (VaryingRoot){.storage = STORAGE_OUTPUT, .vertex_count = count});
    caller->output_patch = caller->link->interface.roots.count;
    return ir_emit_member(caller->builder, points, control_point_id(caller));
}

static void call(Caller *caller, Id reference)
{
    Link *link = caller->link;
    Pool *pool = caller->pool;
    IrBuilder *builder = caller->builder;
    Id function = link_function(link, reference, builder->location);
    const Decl *decl = symbols_decl_of(link->symbols, reference, PART_SIGNATURE);
    IrBody body = ir_body(pool, ir_function(pool, function)->body);
    Ids parameters = ir_items(pool, decl->parameters);
    Argument *arguments = ARENA_ARRAY(builder->arena, Argument, parameters.count);
    Value *values = ARENA_ARRAY(builder->arena, Value, parameters.count);
    caller->function_location = decl->location;
    for (uint32_t i = 0; i < parameters.count; i++) {
        IrField field =
            *ir_field(pool, symbols_substitute(link->symbols, parameters.items[i], reference));
        field.type = link_concrete(link, field.type);
        arguments[i].parameter = (IrParameter){
            field, i < body.count ? body.locations[i] : decl->location, caller->entry_point + 1};
        pass(caller, &arguments[i]);
        values[i] = as_declared(builder, &arguments[i]);
    }
    ir_function(pool, function)->must_inline = true;
    Value value = link_emit_call(link, builder, function, (Ids){values, parameters.count});
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (arguments[i].output)
            ir_emit_store(builder, arguments[i].output, ir_emit_load(builder, values[i]));
    }
    if (ir_kind(pool, ir_function(pool, function)->result) == TYPE_VOID)
        return;
    Argument result = {.parameter = {{.name = decl->name,
                                      .type = ir_function(pool, function)->result,
                                      .attributes = link_attributes(link, reference)},
                                     decl->location,
                                     caller->entry_point + 1,
                                     true}};
    ir_emit_store(builder, declare_result(caller, &result), value);
    add_parameter(caller, &result.parameter);
}

// The first invocation computes what the patch has once, after all have written their points.
static void call_patch_function(Caller *caller, Id reference)
{
    Link *link = caller->link;
    Pool *pool = caller->pool;
    IrBuilder *builder = caller->builder;
    Id attribute =
        ir_find_attribute(pool, ir_function(pool, entry_point_of(caller)->function)->attributes,
                          WORD_patchconstantfunc);
    if (!attribute)
        return;
    const char *name = ir_chars(pool, ir_attribute_string(pool, attribute, 0));
    Id function = link_find_function_near(link, ir_operand(pool, reference, 0), name);
    if (!function || ir_decl(pool, function)->generic_count)
        ir_fatal(pool, builder->location, E_BAD_ENTRY_POINT,
                 "there is no function '%s' to compute the patch constants", name);
    link_emit_reference_call(
        link, builder,
        ir_reference(pool, symbols_builtin(link->symbols, WORD___synchronize_patch), (Ids){0}),
        (Ids){0});
    Value id = control_point_id(caller);
    IR_EMIT(builder, IR_IF, 0,
            IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL), id,
                    ir_zero(pool, ir_value_type(builder, id))));
    caller->is_patch_function = true;
    call(caller, ir_reference(pool, function, (Ids){0}));
    ir_emit_bare(builder, IR_ELSE, 0);
    ir_emit_bare(builder, IR_END, 0);
}

void link_call_entry_point(Link *link, IrBuilder *builder, Id reference)
{
    uint32_t entry_point = link->program->entry_points.count - 1;
    Caller caller = {link, link->pool, builder, entry_point,
                     link->program->entry_points.items[entry_point].stage};
    call(&caller, reference);
    if (caller.stage == STAGE_HULL)
        call_patch_function(&caller, reference);
    if (caller.stage == STAGE_MESH && !(caller.has_vertices && caller.has_indices) &&
        !link->interface.has_global_varyings)
        ir_error(link->pool, caller.function_location, E_BAD_ENTRY_POINT,
                 "a mesh shader needs outputs for its vertices and its indices");
}
