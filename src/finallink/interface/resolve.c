// Rewrites the uses of shader parameters. A value that mixes data and opaque parts exists nowhere
// as a whole, so it is followed as a path until the code picks a part that does.
#include "finallink/link.h"

typedef struct Path {
    Id type;
    const Binding *binding;
    Value data;  // the address of its data, if it has any
    Value index; // into the arrays passed on the way, flattened; or 0
} Path;

typedef struct Resolver {
    Link *link;
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    const Path **paths; // for each instruction of the source that is one
} Resolver;

static Value descriptor_address(Resolver *resolver, Id variable, Value index)
{
    return index ? ir_emit_member(&resolver->builder, variable, index) : variable;
}

static Value contents_of(Resolver *resolver, Id variable, Value index)
{
    if (!variable)
        return 0;
    Value buffer = ir_emit_load(&resolver->builder, descriptor_address(resolver, variable, index));
    Id contents = ir_pointee(resolver->pool, ir_value_type(&resolver->builder, buffer));
    return IR_EMIT(&resolver->builder, IR_BUFFER_CONTENTS,
                   ir_address_type(resolver->pool, contents), buffer);
}

static Value data_member(Resolver *resolver, Value data, Value index, Id type)
{
    bool has_data = data && ir_has_data(&resolver->link->program->layouts, type);
    return has_data ? ir_emit_member(&resolver->builder, data, index) : 0;
}

static bool is_parameter(const Pool *pool, Value value)
{
    return !ir_is_local(value) && ir_kind(pool, value) == NODE_VARIABLE &&
           ir_variable(pool, value)->storage == STORAGE_PARAMETER;
}

static const Path *path_of(Resolver *resolver, Value value)
{
    Link *link = resolver->link;
    Pool *pool = resolver->pool;
    if (!is_parameter(pool, value))
        return ir_is_local(value) ? resolver->paths[ir_index(value)] : NULL;
    BoundParameter bound = link_bound_parameter(link, value);
    Path path = {.type = ir_pointee(pool, ir_variable(pool, value)->type),
                 .binding = bound.binding};
    if (bound.is_buffer)
        path = (Path){path.type, bound.binding->parts,
                      contents_of(resolver, bound.binding->variable, 0)};
    else
        path.data = data_member(resolver, contents_of(resolver, bound.buffer, 0),
                                ir_int(pool, bound.field), path.type);
    return arena_copy(resolver->builder.arena, &path, sizeof path);
}

static Value flatten_index(Resolver *resolver, Value outer, int64_t length, Value inner)
{
    IrBuilder *builder = &resolver->builder;
    if (!outer)
        return inner;
    Id type = ir_basic_type(resolver->pool, TYPE_INT32);
    Value first = IR_EMIT(builder, IR_MULTIPLY, type, IR_EMIT(builder, IR_CONVERT, type, outer),
                          ir_int(resolver->pool, length));
    return IR_EMIT(builder, IR_ADD, type, first, IR_EMIT(builder, IR_CONVERT, type, inner));
}

static Path step_into(Resolver *resolver, Path path, Value index)
{
    Pool *pool = resolver->pool;
    bool is_record = ir_kind(pool, path.type) == TYPE_RECORD;
    uint32_t position = is_record ? (uint32_t)ir_integer_value(pool, index) : 0;
    if (is_record && path.binding->parts)
        path.binding = &path.binding->parts[position];
    else if (!is_record && ir_has(pool, path.type, NODE_HAS_OPAQUE))
        path.index = flatten_index(resolver, path.index, ir_element_count(pool, path.type), index);
    path.type = ir_element_type(pool, path.type, position);
    path.data = data_member(resolver, path.data, index, path.type);
    return path;
}

// Gives the current instruction its value if the path has reached something real.
static void settle(Resolver *resolver, Path path)
{
    Pool *pool = resolver->pool;
    IrBuilder *builder = &resolver->builder;
    bool is_address = ir_kind(pool, resolver->copier.type) == TYPE_ADDRESS;
    if (!ir_has(pool, path.type, NODE_HAS_OPAQUE)) {
        Value address = path.data ? path.data : ir_emit_variable(builder, path.type);
        ir_copier_set(&resolver->copier, is_address ? address : ir_emit_load(builder, address));
    } else if (!is_address && ir_kind(pool, path.type) > TYPE_PARAMETER_BLOCK) {
        ir_copier_set(&resolver->copier,
                      ir_emit_load(builder, descriptor_address(resolver, path.binding->variable,
                                                               path.index)));
    } else {
        resolver->paths[resolver->copier.index] = arena_copy(builder->arena, &path, sizeof path);
        ir_copier_set(&resolver->copier, ir_undefined(pool, resolver->copier.type));
    }
}

static void keep_instruction(Resolver *resolver, Ids written)
{
    Pool *pool = resolver->pool;
    IrCopier *copier = &resolver->copier;
    for (uint32_t i = 0; i < written.count; i++) {
        const Path *path = path_of(resolver, written.items[i]);
        if (path && ir_kind(pool, path->type) > TYPE_PARAMETER_BLOCK) {
            copier->buffer.items[i] =
                descriptor_address(resolver, path->binding->variable, path->index);
        } else if (path && !ir_has(pool, path->type, NODE_HAS_OPAQUE) && path->data) {
            copier->buffer.items[i] = path->data;
        } else if (path) {
            ir_fatal(pool, resolver->builder.location, E_DYNAMIC_RESOURCE,
                     "which '%s' is used here must be known when linking",
                     ir_describe(pool, path->type));
        }
    }
    ir_copier_keep(copier);
}

static void resolve_instruction(Resolver *resolver)
{
    IrCopier *copier = &resolver->copier;
    Ids written = ir_operands(&copier->source, copier->index);
    IrOp op = copier->op;
    bool follows = op == IR_LOAD || op == IR_MEMBER || op == IR_EXTRACT || op == IR_BUFFER_CONTENTS;
    const Path *path = follows ? path_of(resolver, written.items[0]) : NULL;
    if (!path)
        keep_instruction(resolver, written);
    else if (op == IR_LOAD)
        settle(resolver, *path);
    else if (op == IR_BUFFER_CONTENTS)
        settle(resolver,
               (Path){ir_pointee(resolver->pool, path->type), path->binding->parts,
                      contents_of(resolver, path->binding->variable, path->index), path->index});
    else
        settle(resolver, step_into(resolver, *path, copier->operands.items[1]));
}

static void report_assertion(Pool *pool, Ids operands, Location location)
{
    if (operands.items[0] == ir_bool(pool, true))
        return;
    if (ir_is_local(operands.items[0]) || ir_is_local(operands.items[1]) ||
        ir_kind(pool, operands.items[1]) != NODE_TEXT)
        ir_error(pool, location, E_NOT_CONSTANT, "this assertion cannot be decided when linking");
    else
        ir_error(pool, location, E_STATIC_ASSERTION, "static assertion failed: %s",
                 ir_chars(pool, ir_operand(pool, operands.items[1], 1)));
    if (operands.count > 2)
        ir_note_instance_chain(pool, operands.items[2]);
}

// What one look at a body finds.
typedef struct Survey {
    bool has_parameters, has_varyings;
    VEC(Value *) plain_varyings; // operands that only need their leaf's variable put in
} Survey;

static void survey_variable(Link *link, Survey *survey, IrOp op, Ids operands, uint32_t index)
{
    Value variable = operands.items[index];
    IrStorage storage = ir_variable(link->pool, variable)->storage;
    survey->has_parameters |= storage == STORAGE_PARAMETER;
    if ((storage != STORAGE_INPUT && storage != STORAGE_OUTPUT) ||
        !map_get(&link->interface.root_numbers, variable))
        return;
    bool is_simple = storage == STORAGE_INPUT || (op == IR_STORE && ir_is_local(operands.items[1]));
    if (is_simple && link_plain_varying(link, variable))
        VEC_PUSH(&link->pool->scratch, &survey->plain_varyings, (Value *)&operands.items[index]);
    else
        survey->has_varyings = true;
}

static Survey survey_body(Link *link, const IrBody *body)
{
    Pool *pool = link->pool;
    Survey survey = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (ir_op_is(op, OP_ON_VALUES))
            continue;
        Ids operands = ir_operands(body, i);
        if (op == IR_STATIC_ASSERT)
            report_assertion(pool, operands, body->locations[i]);
        if (op == IR_ATTRIBUTE_AT_VERTEX)
            link_prepare_vertex_read(link, body, i);
        survey.has_varyings |= op == IR_ATTRIBUTE_AT_VERTEX || op == IR_INPUT_ADDRESS;
        for (uint32_t k = 0; k < operands.count; k++) {
            if (!ir_is_local(operands.items[k]) &&
                ir_kind(pool, operands.items[k]) == NODE_VARIABLE)
                survey_variable(link, &survey, op, operands, k);
        }
    }
    return survey;
}

static IrBody resolve_body(Link *link, IrBody body)
{
    Pool *pool = link->pool;
    Resolver resolver = {
        .link = link, .pool = pool, .paths = ARENA_ARRAY(&pool->scratch, const Path *, body.count)};
    bool *names_parameter = ARENA_ARRAY(&pool->scratch, bool, body.count);
    for (uint32_t i = 0; i < body.count; i++) {
        IR_FOR_EACH (operand, ir_op_is(body.instructions[i].op, OP_ON_VALUES)
                                  ? (Ids){0}
                                  : ir_operands(&body, i))
            names_parameter[i] |= is_parameter(pool, operand);
    }
    ir_builder_start(&resolver.builder, pool, &pool->scratch, body.count + body.count / 4);
    resolver.builder.keeps_structure = true;
    for (ir_copier_start(&resolver.copier, &resolver.builder, &body);
         ir_copier_next_marked(&resolver.copier, names_parameter);)
        resolve_instruction(&resolver);
    return resolver.builder.body;
}

static bool names_declared_variable(Link *link, Id body)
{
    Pool *pool = link->pool;
    IR_FOR_EACH (global, ir_named_globals(pool, body)) {
        if (is_parameter(pool, global) || map_get(&link->interface.root_numbers, global))
            return true;
    }
    return false;
}

void link_resolve_parameters(Link *link, Id function)
{
    Pool *pool = link->pool;
    IrBody declared = ir_body(pool, ir_function(pool, function)->body);
    if (!(declared.flags & OP_RARE) &&
        !names_declared_variable(link, ir_function(pool, function)->body))
        return;
    ArenaMark mark = arena_mark(&pool->scratch);
    Survey survey = survey_body(link, &declared);
    for (uint32_t i = 0; i < survey.plain_varyings.count && !survey.has_varyings; i++)
        *survey.plain_varyings.items[i] = link_plain_varying(link, *survey.plain_varyings.items[i]);
    IrBody body = survey.has_varyings ? link_resolve_varyings(link, declared) : declared;
    if (survey.has_parameters)
        body = resolve_body(link, body);
    if (body.instructions != declared.instructions)
        body = opt_remove_dead_code(pool, body);
    if (survey.has_varyings || survey.has_parameters || survey.plain_varyings.count)
        ir_function(pool, function)->body =
            ir_replace_body(pool, ir_function(pool, function)->body, &body);
    arena_release(&pool->scratch, mark);
}
