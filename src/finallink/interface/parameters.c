// Lists the program's shader parameters, in the order in which slangc gives out their bindings.
#include "finallink/link.h"

IrStorage link_storage_of(Link *link, const Decl *decl, Id attributes)
{
    static const struct {
        Word attribute;
        IrStorage storage;
    } marked[] = {{WORD_vk_constant_id, STORAGE_SPECIALIZATION},
                  {WORD_SpecializationConstant, STORAGE_SPECIALIZATION},
                  {WORD_vk_specialization_constant, STORAGE_SPECIALIZATION},
                  {WORD___vulkanRayPayload, STORAGE_RAY_PAYLOAD},
                  {WORD___vulkanCallablePayload, STORAGE_CALLABLE_DATA},
                  {WORD___vulkanHitAttributes, STORAGE_HIT_ATTRIBUTES},
                  {WORD___vulkanHitObjectAttributes, STORAGE_HIT_OBJECT_ATTRIBUTES},
                  {WORD_rayPayloadInEXT, STORAGE_INCOMING_RAY_PAYLOAD},
                  {WORD_callableDataInEXT, STORAGE_INCOMING_CALLABLE_DATA},
                  {WORD___task_payload, STORAGE_TASK_PAYLOAD},
                  {WORD___heap, STORAGE_PARAMETER},
                  {WORD___global, STORAGE_PRIVATE}};
    for (size_t i = 0; attributes && i < COUNT_OF(marked); i++) {
        if (ir_find_attribute(link->pool, attributes, marked[i].attribute))
            return marked[i].storage;
    }
    if (decl->modifiers & MODIFIER_GROUPSHARED)
        return STORAGE_GROUP_SHARED;
    if (decl->modifiers & (MODIFIER_IN | MODIFIER_OUT)) {
        link->interface.has_global_varyings = true;
        return decl->modifiers & MODIFIER_OUT ? STORAGE_OUTPUT : STORAGE_INPUT;
    }
    return decl->modifiers & MODIFIER_STATIC ? STORAGE_PRIVATE : STORAGE_PARAMETER;
}

IrField link_field_of(const Pool *pool, Id id)
{
    const IrVariable *variable = ir_variable(pool, id);
    return (IrField){.modifiers = variable->modifiers & MODIFIERS_OF_FIELDS,
                     .name = variable->name,
                     .type = ir_pointee(pool, variable->type),
                     .attributes = variable->attributes};
}

static IrResource container_of(const Pool *pool, Id attributes)
{
    if (ir_find_attribute(pool, attributes, WORD_vk_push_constant) ||
        ir_find_attribute(pool, attributes, WORD_push_constant))
        return RESOURCE_PUSH_CONSTANT;
    if (ir_find_attribute(pool, attributes, WORD_vk_shader_record) ||
        ir_find_attribute(pool, attributes, WORD_shader_record))
        return RESOURCE_SHADER_RECORD;
    return RESOURCE_SLOT;
}

void link_declare_uniform(Link *link, Id variable, Location location)
{
    Pool *pool = link->pool;
    IrProgram *program = link->program;
    IrParameter parameter = {.field = link_field_of(pool, variable),
                             .location = location,
                             .entry_point = program->entry_points.count,
                             .variable = variable};
    IrField *field = &parameter.field;
    if (!parameter.entry_point)
        parameter.counting.container = container_of(pool, field->attributes);
    if (parameter.counting.container != RESOURCE_SLOT &&
        !ir_kind_is_opaque(ir_kind(pool, field->type)))
        field->type =
            ir_magic_type(pool, TYPE_CONSTANT_BUFFER, IDS(field->type, ir_int(pool, RULE_DEFAULT)));
    // On an entry point's buffer, slangc takes only the layout from `push_constant`.
    if (parameter.entry_point && container_of(pool, field->attributes) == RESOURCE_PUSH_CONSTANT &&
        ir_kind(pool, field->type) == TYPE_CONSTANT_BUFFER &&
        !ir_integer_argument(pool, field->type, 1))
        field->type = ir_magic_type(
            pool, TYPE_CONSTANT_BUFFER,
            IDS(ir_pointee(pool, field->type), ir_int(pool, program->layouts.storage_buffer_rule)));
    VEC_FOR_EACH (shift, &link->options->interface.shifts)
        parameter.counting.shifted |= 1u << shift->class;

    parameter.usage = ir_usage(&program->layouts, field->type, parameter.counting);
    if (ir_variable(pool, variable)->storage == STORAGE_SPECIALIZATION) {
        if (map_get(&link->initializers, variable))
            ir_error(pool, location, E_NOT_CONSTANT,
                     "the default of the specialization constant '%s' must be known when linking",
                     ir_chars(pool, field->name));
        ir_add_usage(&parameter.usage, RESOURCE_SPECIALIZATION, 1);
        VEC_PUSH(&pool->arena, &program->specialization_constants, variable);
    }
    VEC_PUSH(&pool->arena, &program->parameters, parameter);
}

// The first structured buffer in a type whose elements hold a resource, or 0. If that is in a
// struct of the program's, `place` becomes the struct's.
static Id find_buffer_of_resources(Pool *pool, Id type, Location *place, Map *seen)
{
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_BUFFER)
        return ir_has(pool, ir_pointee(pool, type), NODE_HAS_OPAQUE) ? type : 0;
    if (kind == TYPE_ARRAY || kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK)
        return find_buffer_of_resources(pool, ir_operand(pool, type, 1), place, seen);
    if (kind != TYPE_RECORD || !ir_has(pool, type, NODE_HAS_OPAQUE) || map_get(seen, type))
        return 0;
    map_put(&pool->arena, seen, type, 1);
    const IrRecord *record = ir_record(pool, type);
    bool is_declared = ir_kind(pool, record->source) == TYPE_STRUCT &&
                       ir_decl_of(pool, record->source)->module != MODULE_BUILTIN;
    IR_FOR_EACH (field, ir_items(pool, record->fields)) {
        Location inner = is_declared ? ir_decl_of(pool, record->source)->location : *place;
        Id buffer = find_buffer_of_resources(pool, ir_field(pool, field)->type, &inner, seen);
        if (buffer) {
            map_put(&pool->arena, seen, type, 0);
            *place = inner;
            return buffer;
        }
    }
    return 0;
}

void link_check_buffer_elements(Link *link)
{
    Pool *pool = link->pool;
    Map seen = {0};
    Map reached = {0};
    VEC_FOR_EACH (parameter, &link->program->parameters) {
        Location place = parameter->location;
        Id buffer = find_buffer_of_resources(pool, parameter->field.type, &place, &seen);
        if (!buffer || !parameter->variable)
            continue;
        VEC_FOR_EACH (entry_point, &link->program->entry_points)
            ir_collect_reached(pool, entry_point->function, &reached, &(WordVec){0}, &(WordVec){0});
        if (map_get(&reached, parameter->variable))
            ir_error(pool, place, E_BAD_TYPE,
                     "on this target, a structured buffer cannot hold '%s', which is or has a "
                     "resource",
                     ir_describe(pool, ir_pointee(pool, buffer)));
    }
}

static void declare_module_parameters(Link *link, uint32_t module)
{
    Symbols *symbols = link->symbols;
    Pool *pool = link->pool;
    IR_FOR_EACH (decl, symbols_find_in(symbols, module, symbols_summary(symbols),
                                       ir_name(pool, WORD_uniform))) {
        Location location = ir_decl(pool, decl)->location;
        Id variable = link_global(link, ir_reference(pool, decl, (Ids){0}), location);
        IrStorage storage = ir_variable(pool, variable)->storage;
        if (storage == STORAGE_INPUT || storage == STORAGE_OUTPUT) {
            VEC_PUSH(&pool->arena, &link->interface.global_varyings,
                     {variable, link->program->parameters.count});
            VEC_PUSH(&pool->arena, &link->program->parameters,
                     {link_field_of(pool, variable), location});
        } else if (storage == STORAGE_PARAMETER || storage == STORAGE_SPECIALIZATION) {
            link_declare_uniform(link, variable, location);
        }
    }
}

void link_leave_type_open(Link *link, Id type)
{
    Id decl = ir_operand(link->pool, type, 0);
    if (!link->interface.is_declaring || !symbols_attribute(link->symbols, decl, WORD_type_param))
        symbols_report_unchosen(link->symbols, type);
    symbols_decl(link->symbols, decl, PART_BASES);
    VEC_PUSH(&link->pool->arena, &link->program->type_params, decl);
    link->program->layouts.has_type_params = true;
}

static void enqueue(Link *link, const Module *module, WordVec *queue, Map *seen)
{
    uint32_t number = loader_add(&link->symbols->loader, module);
    if (!map_get(seen, number))
        VEC_PUSH(&link->pool->arena, queue, number);
    map_put(&link->pool->arena, seen, number, 1);
}

// A module comes before its imports, and those before theirs: breadth first.
void link_declare_parameters(Link *link)
{
    const Loader *loader = &link->symbols->loader;
    WordVec queue = {0};
    Map seen = {0};
    if (link->options->interface.exported)
        return;
    link->interface.is_declaring = true;
    for (uint32_t root = 0, next = 0; root < loader->modules.count; root++) {
        for (enqueue(link, loader->modules.items[root], &queue, &seen); next < queue.count;
             next++) {
            const Module *module = loader_module(loader, queue.items[next]);
            declare_module_parameters(link, queue.items[next]);
            for (uint32_t i = 0; i < module->image.imports.count; i++) {
                if (!module->image.imports.items[i].importer)
                    enqueue(link, module->imports[i], &queue, &seen);
            }
        }
    }
    link->interface.is_declaring = false;
    // Code that names one of them must report it.
    VEC_FOR_EACH (decl, &link->program->type_params)
        map_put(&link->pool->arena, &link->concrete, ir_reference(link->pool, *decl, (Ids){0}), 0);
}
