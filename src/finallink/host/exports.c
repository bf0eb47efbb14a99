// Finds the functions that a host calls by name, and wraps each as an entry point is wrapped.
#include "finallink/link.h"

#include <spirv/unified1/spirv.h>

static bool is_for_target(Link *link, Id attributes)
{
    const Pool *pool = link->pool;
    return ir_find_attribute(pool, attributes, WORD___extern_cpp) ||
           ir_find_attribute(pool, attributes, WORD_DllExport) ||
           link->program->layouts.host_rule == RULE_CUDA;
}

// What the function may write is an output, which nothing takes to be constant.
static Value declare_parameter(Link *link, IrBuilder *builder, IrField field)
{
    Pool *pool = link->pool;
    IrProgram *program = link->program;
    bool is_address = field.modifiers & MODIFIERS_BY_ADDRESS;
    Id variable = ir_new_variable(pool, is_address ? STORAGE_OUTPUT : STORAGE_PARAMETER, field.type,
                                  field.name);
    VEC_PUSH(&pool->arena, &program->parameters,
             {.field = field,
              .location = builder->location,
              .entry_point = program->entry_points.count,
              .variable = variable});
    return is_address ? variable : ir_emit_load(builder, variable);
}

// `WorkgroupSize()` is that of the launch, since the function states none.
static void store_group_size(Link *link, IrBuilder *builder, Id function)
{
    Pool *pool = link->pool;
    Id variable = link->interface.group_size;
    Map reached = {0};
    if (variable)
        ir_collect_reached(pool, function, &reached, &(WordVec){0}, &(WordVec){0});
    if (!variable || !map_get(&reached, variable))
        return;
    Id size = ir_built_in_variable(link->program, STORAGE_INPUT, SpvBuiltInWorkgroupSize,
                                   ir_pointee(pool, ir_variable(pool, variable)->type));
    ir_emit_store(builder, variable, ir_emit_load(builder, size));
}

static void add_export(Link *link, Id reference, Id attributes)
{
    Pool *pool = link->pool;
    const Decl *decl = symbols_decl_of(link->symbols, reference, PART_SIGNATURE);
    Id function = link_function(link, reference, decl->location);
    Id result = ir_function(pool, function)->result;
    Id wrapper = ir_new_function(pool, decl->name, result);
    ir_function(pool, wrapper)->attributes = attributes;
    VEC_PUSH(&pool->arena, &link->program->entry_points,
             {.function = wrapper, .name = decl->name, .stage = STAGE_COMPUTE});

    ArenaMark mark = arena_mark(&pool->scratch);
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->scratch, 16);
    builder.location = decl->location;
    store_group_size(link, &builder, function);
    link_initialize_statics(link, &builder, function, &(Map){0});
    WordVec arguments = {0};
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        IrField field = *ir_field(pool, symbols_substitute(link->symbols, parameter, reference));
        field.type = link_value_type(link, field.type);
        VEC_PUSH(&pool->scratch, &arguments, declare_parameter(link, &builder, field));
    }
    Value value = link_emit_call(link, &builder, function, IDS_OF(arguments));
    ir_emit(&builder, IR_RETURN, 0, (Ids){&value, ir_result_type(pool, result) != 0});
    link_finish_function(link, wrapper, builder.body);
    arena_release(&pool->scratch, mark);
}

static bool is_among(const Link *link, const Decl *decl, uint32_t entry_point_count)
{
    for (uint32_t i = 0; i < entry_point_count; i++) {
        if (ir_function(link->pool, link->program->entry_points.items[i].function)->name ==
            decl->name)
            return true;
    }
    return false;
}

static void consider(Link *link, Id id, uint32_t entry_point_count)
{
    Pool *pool = link->pool;
    const Decl *decl = symbols_decl(link->symbols, id, PART_ATTRIBUTES);
    if (!is_for_target(link, decl->attributes) || !(decl->modifiers & MODIFIER_HAS_BODY) ||
        is_among(link, decl, entry_point_count))
        return;
    link->location = decl->location;
    if (decl->generic_count ||
        (ir_kind(pool, decl->parent) == NODE_DECL && !(decl->modifiers & MODIFIER_STATIC))) {
        ir_warning(pool, decl->location, W_RENAMED,
                   "'%s' is not exported, since it is generic or needs a 'this'",
                   ir_chars(pool, decl->name));
        return;
    }
    Id reference = ir_reference(pool, id, (Ids){0});
    add_export(link, reference, link_attributes(link, reference));
}

void link_add_exports(Link *link)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    uint32_t entry_point_count = link->program->entry_points.count;
    for (uint32_t i = 0; i < symbols->loader.modules.count; i++) {
        IR_FOR_EACH (decl,
                     symbols_find_in(symbols, FIRST_LOADED_MODULE + i, symbols_summary(symbols),
                                     ir_name(pool, WORD___extern_cpp)))
            consider(link, decl, entry_point_count);
    }
    // They are linked as compute code, but have no stage.
    for (uint32_t i = entry_point_count; i < link->program->entry_points.count; i++)
        link->program->entry_points.items[i].stage = STAGE_NONE;
    if (!link->program->entry_points.count)
        ir_fatal(pool, (Location){0}, E_NO_ENTRY_POINT,
                 "there is no entry point or exported function; mark one with '[shader(...)]', "
                 "'[CudaKernel]' or 'export __extern_cpp', or name it with -entry");
}

void link_set_exports_apart(Link *link)
{
    IrProgram *program = link->program;
    VEC_FOR_EACH (entry_point, &program->entry_points) {
        if (!entry_point->stage)
            VEC_PUSH(&link->pool->arena, &program->exports, *entry_point);
    }
    program->entry_points.count -= program->exports.count;
}
