// Finds entry points, and wraps each in a function that moves its varying data.
#include "finallink/choices/choices.h"
#include "finallink/link.h"

#include <string.h>

void link_initialize_statics(Link *link, IrBuilder *builder, Id function, Map *seen)
{
    WordVec functions = {0};
    WordVec variables = {0};
    if (link->initializers.count)
        ir_collect_reached(link->pool, function, seen, &functions, &variables);
    VEC_FOR_EACH (variable, &variables)
        map_put(&link->pool->arena, seen, *variable, 0);
    VEC_FOR_EACH (callee, &functions)
        map_put(&link->pool->arena, seen, *callee, 0);
    VEC_FOR_EACH (variable, &variables) {
        Id initializer = map_get(&link->initializers, *variable);
        if (!initializer || map_get(seen, *variable))
            continue;
        map_put(&link->pool->arena, seen, *variable, 1);
        link_initialize_statics(link, builder, initializer, seen);
        ir_emit_store(builder, *variable, link_emit_call(link, builder, initializer, (Ids){0}));
    }
}

// A group size may be a specialization constant.
static Id link_group_size(Link *link, Id attributes, Location location)
{
    Pool *pool = link->pool;
    Id result = 0;
    IR_FOR_EACH (attribute, ir_items(pool, attributes)) {
        if (ir_word(pool, ir_operand(pool, attribute, 0)) == WORD_numthreads) {
            WordVec parts = {0};
            IR_FOR_EACH (part, ir_items(pool, attribute))
                VEC_PUSH(&pool->arena, &parts,
                         ir_kind(pool, part) == NODE_REFERENCE ? link_global(link, part, location)
                                                               : part);
            attribute = ir_intern(pool, NODE_ATTRIBUTE, 0, IDS_OF(parts));
        }
        result = ir_list_append(pool, result, attribute);
    }
    return result;
}

// `WorkgroupSize()` reads a static, since entry points of different sizes may share its caller.
static void store_group_size(Link *link, IrBuilder *builder, Id attributes)
{
    Pool *pool = link->pool;
    Id variable = link->interface.group_size;
    if (!variable)
        return;
    Id attribute = ir_find_attribute(pool, attributes, WORD_numthreads);
    Ids given = attribute ? ir_arguments(pool, attribute) : (Ids){0};
    Id type = ir_pointee(pool, ir_variable(pool, variable)->type);
    Value sizes[3];
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        Value size = i < given.count ? given.items[i] : ir_int(pool, 1);
        size = ir_kind(pool, size) == NODE_VARIABLE ? ir_emit_load(builder, size) : size;
        sizes[i] = IR_EMIT(builder, IR_CONVERT, ir_scalar_of(pool, type), size);
    }
    ir_emit_store(builder, variable,
                  ir_emit(builder, IR_CONSTRUCT, type, (Ids){sizes, COUNT_OF(sizes)}));
}

static IrStage stage_of(Link *link, const Decl *decl, Id attributes, IrStage requested)
{
    Pool *pool = link->pool;
    Id declared = ir_attribute_string(pool, ir_find_attribute(pool, attributes, WORD_shader), 0);
    IrStage stage = requested ? requested : ir_stage_named(ir_chars(pool, declared));
    if (!stage && ir_find_attribute(pool, attributes, WORD_numthreads))
        stage =
            ir_find_attribute(pool, attributes, WORD_outputtopology) ? STAGE_MESH : STAGE_COMPUTE;
    if (!stage)
        ir_fatal(pool, decl->location, E_NO_ENTRY_POINT,
                 "the entry point '%s' has no stage; give it '[shader(...)]' or use -stage",
                 ir_chars(pool, decl->name));
    return stage;
}

// Code with a `__stage_switch` cannot be shared with an entry point of another stage, nor code that
// reads a built-in between a fragment shader and any other.
static void forget_instances_of_other_stage(Link *link, IrStage stage)
{
    const IrProgram *program = link->program;
    IrStage last = program->entry_points.count ? VEC_LAST(&program->entry_points).stage : stage;
    bool changes_built_ins =
        program->built_ins.count && (last == STAGE_FRAGMENT || stage == STAGE_FRAGMENT);
    if (last == stage || !(link->interface.has_asked_stage || changes_built_ins))
        return;
    for (uint32_t i = 0; i < link->instances.capacity; i++) {
        if (ir_kind(link->pool, link->instances.slots[i].value) == NODE_FUNCTION)
            link->instances.slots[i].value = 0;
    }
    link->interface.has_asked_stage = false;
}

static void add_entry_point(Link *link, Id id, IrStage requested, uint32_t request_index)
{
    Pool *pool = link->pool;
    const Decl *decl = ir_decl(pool, id);
    Id reference = link_entry_point_reference(link, id, request_index);
    link->location = decl->location;
    Id wrapper = ir_new_function(pool, decl->name, ir_basic_type(pool, TYPE_VOID));
    Id attributes = link_group_size(link, link_attributes(link, reference), decl->location);
    ir_function(pool, wrapper)->attributes = attributes;
    IrStage stage = stage_of(link, decl, attributes, requested);
    if (ir_kind(pool, decl->parent) == NODE_DECL && !(decl->modifiers & MODIFIER_STATIC))
        ir_fatal(pool, decl->location, E_BAD_ENTRY_POINT,
                 "a method must be static to be an entry point");
    forget_instances_of_other_stage(link, stage);
    VEC_PUSH(&pool->arena, &link->program->entry_points,
             {.function = wrapper, .name = decl->name, .stage = stage});
    link_check_capabilities(link, id);
    link_add_stage_modes(link, decl->location);
    Id function = link_function(link, reference, decl->location);

    ArenaMark mark = arena_mark(&pool->scratch);
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->scratch,
                     ir_body(pool, ir_function(pool, function)->body).count);
    builder.location = decl->location;
    store_group_size(link, &builder, attributes);
    link_initialize_statics(link, &builder, function, &(Map){0});
    link_call_entry_point(link, &builder, reference);
    if (stage == STAGE_MESH)
        link_check_mesh_outputs(link);
    ir_emit_bare(&builder, IR_RETURN, 0);
    link_finish_function(link, wrapper, builder.body);
    arena_release(&pool->scratch, mark);
}

static Id find_function(Link *link, uint32_t module, Id owner, const char *name)
{
    Pool *pool = link->pool;
    for (size_t length; name[length = strcspn(name, ".:")];
         name += length + strspn(name + length, ".:")) {
        Id part = ir_string(pool, name, length);
        Ids found = symbols_find_in(link->symbols, module, owner, part);
        owner = found.count && ir_is_decl(pool, found.items[0], DECL_STRUCT)
                    ? found.items[0]
                    : ir_intern(pool, NODE_NAMESPACE, 0, IDS(owner, part));
    }
    IR_FOR_EACH (decl, symbols_find_in(link->symbols, module, owner, ir_c_string(pool, name))) {
        if (ir_decl(pool, decl)->kind == DECL_FUNCTION &&
            ir_decl(pool, decl)->modifiers & MODIFIER_HAS_BODY)
            return decl;
    }
    return 0;
}

Id link_find_function_near(Link *link, Id decl, const char *name)
{
    Pool *pool = link->pool;
    uint32_t module_count = link->symbols->loader.modules.count;
    for (Id owner = ir_parent(pool, decl); owner; owner = ir_parent(pool, owner)) {
        Id found = find_function(link, ir_decl(pool, decl)->module, owner, name);
        for (uint32_t i = 0; i < module_count && !found; i++)
            found = find_function(link, FIRST_LOADED_MODULE + i, owner, name);
        if (found)
            return found;
    }
    return 0;
}

static void add_requested(Link *link, const LinkJob *job, uint32_t index)
{
    EntryPointRequest request = link->options->entry_points.items[index];
    for (uint32_t i = 0; i < job->module_count; i++) {
        Id decl = find_function(link, loader_add(&link->symbols->loader, job->modules[i]),
                                link->pool->known->root_namespace, request.name);
        if (decl) {
            add_entry_point(link, decl, request.stage, index);
            return;
        }
    }
    ir_fatal(link->pool, (Location){0}, E_NO_ENTRY_POINT,
             "there is no function '%s' to be an entry point", request.name);
}

void link_add_entry_points(Link *link, const LinkJob *job)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    IrProgram *program = link->program;
    if (link->options->interface.exported) {
        link_add_exported_function(link, link->options->interface.exported);
        return;
    }
    for (uint32_t i = 0; i < link->options->entry_points.count; i++)
        add_requested(link, job, i);
    for (uint32_t i = 0; i < job->module_count && !link->options->entry_points.count; i++) {
        IR_FOR_EACH (decl, symbols_find_in(symbols, loader_add(&symbols->loader, job->modules[i]),
                                           symbols_summary(symbols), ir_name(pool, WORD_shader)))
            add_entry_point(link, decl, STAGE_NONE, 0);
    }
    // A host target adds its kernels and exports later.
    if (!program->entry_points.count && !ir_target_is_c_family(link->options->target))
        ir_fatal(pool, (Location){0}, E_NO_ENTRY_POINT,
                 "there is no entry point; mark one with '[shader(...)]' or name it with -entry");
    link_place_varyings(link);
    VEC_FOR_EACH (entry_point, &program->entry_points)
        link_add_default_modes(pool, entry_point);
    if (program->entry_points.count == 1 && !link->options->interface.keeps_entry_point_names)
        program->entry_points.items[0].name = ir_c_string(pool, "main");
}
