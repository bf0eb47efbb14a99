// Rewrites the uses of declared inputs and outputs into uses of the variables of their leaves.
//
// An address inside one is followed as a path until it is loaded or stored. A leaf's variable may
// differ from what is declared in its scalar, its length and its matrix order.
#include "finallink/link.h"

enum { Y = 1, W = 3 };

typedef struct Path {
    const VaryingRoot *root;
    const IrVarying *varying;
    Id type;
    Value vertex;
    Value inner[MAX_LEAF_DEPTH]; // the indices taken inside a leaf
    uint32_t depth;
} Path;

typedef struct Rewriter {
    Link *link;
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    const Path **paths; // for each instruction of the source that is one
} Rewriter;

static bool lacks_vertex(const Path *path)
{
    return path->root->vertex_count && !path->vertex;
}

static bool is_at_leaf(const Path *path)
{
    return !lacks_vertex(path) && !path->varying->parts;
}

static Path step_into(Pool *pool, Path path, Value index)
{
    if (lacks_vertex(&path)) {
        path.vertex = index;
        path.type = path.varying->field.type;
    } else if (path.varying->parts) {
        uint64_t position = (uint64_t)ir_integer_value(pool, index);
        path.varying =
            &path.varying
                 ->parts[position < (uint64_t)ir_element_count(pool, path.type) ? position : 0];
        path.type = path.varying->field.type;
    } else {
        path.inner[path.depth++] = index;
        path.type = ir_element_type(pool, path.type, 0);
    }
    return path;
}

static bool is_stored_by_vertex(const Path *path)
{
    return (path->vertex && !path->varying->is_for_all_vertices) || path->varying->is_per_vertex;
}

static Value leaf_address(Rewriter *rewriter, const Path *path)
{
    Id variable = path->varying->variable;
    Value vertex = path->vertex ? path->vertex : ir_int(rewriter->pool, 0);
    return is_stored_by_vertex(path) ? ir_emit_member(&rewriter->builder, variable, vertex)
                                     : variable;
}

static Id stored_type(const Pool *pool, const Path *path)
{
    Id type = ir_pointee(pool, ir_variable(pool, path->varying->variable)->type);
    return is_stored_by_vertex(path) ? ir_operand(pool, type, 1) : type;
}

static bool is_adjusted(const IrVarying *leaf)
{
    return leaf->origin || leaf->is_transposed || leaf->negates_y || leaf->inverts_w;
}

// The address of a part of a leaf that is stored as it is declared, or 0.
static Value direct_address(Rewriter *rewriter, const Path *path)
{
    if (!is_at_leaf(path) || is_adjusted(path->varying) ||
        stored_type(rewriter->pool, path) != path->varying->field.type)
        return 0;
    Value address = leaf_address(rewriter, path);
    for (uint32_t i = 0; i < path->depth; i++)
        address = ir_emit_member(&rewriter->builder, address, path->inner[i]);
    return address;
}

static bool has_shape_of(Pool *pool, Id type, Id other)
{
    return ir_kind(pool, type) != TYPE_ARRAY && ir_kind(pool, other) != TYPE_ARRAY &&
           ir_with_scalar(pool, type, ir_scalar_of(pool, other)) == other;
}

static Value convert(IrBuilder *builder, Value value, Id type)
{
    return ir_value_type(builder, value) == type ? value
                                                 : IR_EMIT(builder, IR_CONVERT, type, value);
}

// Takes a value of a type with another length, from element `first` on. What it lacks is zero.
static Value resize(IrBuilder *builder, Value value, Id type, uint32_t first)
{
    Pool *pool = builder->pool;
    Id from = ir_value_type(builder, value);
    int64_t available = ir_element_count(pool, from);
    int64_t count = ir_element_count(pool, type);
    if (has_shape_of(pool, from, type))
        return convert(builder, value, type);
    if (count < 0)
        return convert(builder, ir_emit_element(builder, value, first), type);
    Id scalar = ir_element_type(pool, type, 0);
    Value *elements = arena_take(builder->arena, (size_t)count * sizeof(Value));
    for (uint32_t i = 0; i < count; i++) {
        Value element = available < 0 && !i ? value : ir_zero(pool, scalar);
        if (first + i < available)
            element = ir_emit_element(builder, value, first + i);
        elements[i] = convert(builder, element, scalar);
    }
    return ir_emit(builder, IR_CONSTRUCT, type, (Ids){elements, (uint32_t)count});
}

static Value load_leaf(Rewriter *rewriter, const Path *path)
{
    IrBuilder *builder = &rewriter->builder;
    Pool *pool = rewriter->pool;
    const IrVarying *leaf = path->varying;
    Id stored = stored_type(pool, path);
    Value value = ir_emit_load(builder, leaf_address(rewriter, path));
    if (leaf->origin)
        value = IR_EMIT(builder, IR_SUBTRACT, stored, value, ir_emit_load(builder, leaf->origin));
    if (leaf->negates_y || leaf->inverts_w) {
        Id scalar = ir_scalar_of(pool, stored);
        Value part = ir_emit_element(builder, value, leaf->negates_y ? Y : W);
        part = leaf->negates_y
                   ? IR_EMIT(builder, IR_NEGATE, scalar, part)
                   : IR_EMIT(builder, IR_DIVIDE, scalar, ir_float(pool, scalar, 1), part);
        value =
            IR_EMIT(builder, IR_INSERT, stored, value, ir_int(pool, leaf->negates_y ? Y : W), part);
    }
    if (leaf->is_transposed)
        value = IR_EMIT(builder, IR_TRANSPOSE, leaf->field.type, value);
    else
        value = resize(builder, value, leaf->field.type, (uint32_t)leaf->first_element);
    for (uint32_t i = 0; i < path->depth; i++)
        value = ir_emit_extract(builder, value, path->inner[i]);
    return value;
}

static Value load(Rewriter *rewriter, const Path *path)
{
    IrBuilder *builder = &rewriter->builder;
    Pool *pool = rewriter->pool;
    // Only the copy that an `out` argument starts as gets here; a true read is an error.
    if (path->root->storage == STORAGE_OUTPUT &&
        rewriter->link->program->entry_points.items[path->root->entry_point].stage == STAGE_MESH)
        return ir_undefined(pool, path->type);
    Value address = direct_address(rewriter, path);
    if (is_at_leaf(path))
        return address ? ir_emit_load(builder, address) : load_leaf(rewriter, path);
    uint32_t count = (uint32_t)ir_element_count(pool, path->type);
    Value *parts = arena_take(builder->arena, count * sizeof(Value));
    for (uint32_t i = 0; i < count; i++) {
        Path part = step_into(pool, *path, ir_int(pool, i));
        parts[i] = load(rewriter, &part);
    }
    return ir_emit(builder, IR_CONSTRUCT, path->type, (Ids){parts, count});
}

static void store_scalar(Rewriter *rewriter, const Path *path, Value value)
{
    IrBuilder *builder = &rewriter->builder;
    Pool *pool = rewriter->pool;
    const IrVarying *leaf = path->varying;
    Id stored = stored_type(pool, path);
    int64_t length = ir_element_count(pool, stored);
    Value index = path->depth ? path->inner[path->depth - 1] : ir_int(pool, 0);
    Id index_type = ir_value_type(builder, index);
    index = IR_EMIT(builder, IR_ADD, index_type, index,
                    ir_integer(pool, index_type, leaf->first_element));
    if (ir_is_integer(pool, index) && ir_integer_value(pool, index) >= (length < 0 ? 1 : length))
        return;
    Value address = leaf_address(rewriter, path);
    if (length >= 0)
        address = ir_emit_member(builder, address, index);
    if (leaf->is_transposed)
        address = ir_emit_member(builder, address, path->inner[0]);
    Id scalar = ir_pointee(pool, ir_value_type(builder, address));
    value = convert(builder, value, scalar);
    if (leaf->negates_y)
        value = IR_EMIT(builder, IR_SELECT, scalar,
                        IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL), index,
                                ir_integer(pool, index_type, Y)),
                        IR_EMIT(builder, IR_NEGATE, scalar, value), value);
    ir_emit_store(builder, address, value);
}

// A whole leaf as its variable holds it, or 0 if it has to be stored scalar by scalar.
static Value as_stored(Rewriter *rewriter, const Path *path, Value value)
{
    IrBuilder *builder = &rewriter->builder;
    Pool *pool = rewriter->pool;
    Id stored = stored_type(pool, path);
    if (path->varying->is_transposed)
        return IR_EMIT(builder, IR_TRANSPOSE, stored, value);
    if (!has_shape_of(pool, path->type, stored))
        return 0;
    value = convert(builder, value, stored);
    if (!path->varying->negates_y)
        return value;
    return IR_EMIT(builder, IR_INSERT, stored, value, ir_int(pool, Y),
                   IR_EMIT(builder, IR_NEGATE, ir_scalar_of(pool, stored),
                           ir_emit_element(builder, value, Y)));
}

static void store(Rewriter *rewriter, const Path *path, Value value)
{
    IrBuilder *builder = &rewriter->builder;
    Pool *pool = rewriter->pool;
    // The next stage may read an output that the code leaves undefined.
    if (!ir_is_local(value) && ir_kind(pool, value) == NODE_UNDEFINED)
        value = ir_zero(pool, path->type);
    Value address = direct_address(rewriter, path);
    Value whole =
        !address && is_at_leaf(path) && !path->depth ? as_stored(rewriter, path, value) : 0;
    if (address) {
        ir_emit_store(builder, address, value);
    } else if (whole) {
        ir_emit_store(builder, leaf_address(rewriter, path), whole);
    } else if (ir_element_count(pool, path->type) < 0) {
        store_scalar(rewriter, path, value);
    } else {
        for (uint32_t i = 0; i < ir_element_count(pool, path->type); i++) {
            Path part = step_into(pool, *path, ir_int(pool, i));
            store(rewriter, &part, ir_emit_element(builder, value, i));
        }
    }
}

// A true address with the same contents.
static Value materialize(Rewriter *rewriter, const Path *path)
{
    Value address = direct_address(rewriter, path);
    if (address)
        return address;
    if (path->root->storage == STORAGE_OUTPUT || ir_kind(rewriter->pool, path->type) == TYPE_BUFFER)
        ir_fatal(rewriter->pool, rewriter->builder.location, E_UNSUPPORTED,
                 "this use of '%s' is not implemented; write its elements with constant indices",
                 ir_chars(rewriter->pool, path->varying->field.name));
    return ir_emit_temporary(&rewriter->builder, load(rewriter, path));
}

static const VaryingRoot *root_of(const Link *link, Value value)
{
    bool is_variable = !ir_is_local(value) && ir_kind(link->pool, value) == NODE_VARIABLE;
    uint32_t number = is_variable ? map_get(&link->interface.root_numbers, value) : 0;
    return number ? link->interface.roots.items[number - 1] : NULL;
}

static Path path_at(const Pool *pool, const VaryingRoot *root, Id variable)
{
    return (Path){root, &root->tree, ir_pointee(pool, ir_variable(pool, variable)->type)};
}

// The part of an input that a value is, by loads and constant indices. It has no root if it is
// none.
static Path trace_input(Link *link, const IrBody *body, Value value)
{
    const VaryingRoot *root = root_of(link, value);
    if (root)
        return root->storage == STORAGE_INPUT && !root->vertex_count
                   ? path_at(link->pool, root, value)
                   : (Path){0};
    IrOp op = ir_op_of(body, value);
    if (op != IR_LOAD && op != IR_MEMBER && op != IR_EXTRACT)
        return (Path){0};
    Ids operands = ir_operands(body, ir_index(value));
    if (op != IR_LOAD && !ir_is_integer(link->pool, operands.items[1]))
        return (Path){0};
    Path path = trace_input(link, body, operands.items[0]);
    return op == IR_LOAD || !path.root ? path : step_into(link->pool, path, operands.items[1]);
}

// A global may be used by code that is already rewritten, so it must be declared `pervertex`.
void link_prepare_vertex_read(Link *link, const IrBody *body, uint32_t index)
{
    Path path = trace_input(link, body, ir_operands(body, index).items[0]);
    if (!path.root || !is_at_leaf(&path) || !path.varying->location_count ||
        link->program->entry_points.items[path.root->entry_point].stage != STAGE_FRAGMENT ||
        (path.root->is_global && !path.varying->is_per_vertex))
        ir_fatal(link->pool, body->locations[index], E_BAD_VARYING,
                 "GetAttributeAtVertex needs a 'pervertex' or 'nointerpolation' input of a "
                 "fragment shader");
    link_keep_per_vertex(link->pool, (IrVarying *)path.varying);
}

static const Path *path_of(Rewriter *rewriter, Value value)
{
    const VaryingRoot *root = root_of(rewriter->link, value);
    if (!root)
        return ir_is_local(value) ? rewriter->paths[ir_index(value)] : NULL;
    Path path = path_at(rewriter->pool, root, value);
    return arena_copy(rewriter->builder.arena, &path, sizeof path);
}

static void follow(Rewriter *rewriter, Path path)
{
    rewriter->paths[rewriter->copier.index] =
        arena_copy(rewriter->builder.arena, &path, sizeof path);
    ir_copier_set(&rewriter->copier, ir_undefined(rewriter->pool, rewriter->copier.type));
}

// False if the instruction is not one that takes a path further or ends it.
static bool rewrite_access(Rewriter *rewriter, Path path)
{
    Pool *pool = rewriter->pool;
    IrCopier *copier = &rewriter->copier;
    Value second = copier->operands.count > 1 ? copier->operands.items[1] : 0;
    switch (copier->op) {
    case IR_LOAD:
        if (ir_kind(pool, path.type) == TYPE_BUFFER)
            follow(rewriter, path);
        else
            ir_copier_set(copier, load(rewriter, &path));
        return true;
    case IR_STORE:
        store(rewriter, &path, second);
        return true;
    case IR_BUFFER_ELEMENT: // a stream has one element, the next vertex
        path.type = path.varying->field.type;
        follow(rewriter, lacks_vertex(&path) ? step_into(pool, path, second) : path);
        return true;
    case IR_MEMBER:
        if (!lacks_vertex(&path) && path.varying->parts && !ir_is_integer(pool, second))
            return false;
        follow(rewriter, step_into(pool, path, second));
        return true;
    default:
        return false;
    }
}

static Value find_input_address(Rewriter *rewriter, Value value)
{
    Link *link = rewriter->link;
    Path path = trace_input(link, &rewriter->copier.source, value);
    Value address = path.root ? direct_address(rewriter, &path) : 0;
    if (!address || path.varying->is_per_vertex ||
        ir_scalar_kind(rewriter->pool, path.type) != TYPE_FLOAT ||
        link->program->entry_points.items[path.root->entry_point].stage != STAGE_FRAGMENT)
        ir_fatal(rewriter->pool, rewriter->builder.location, E_BAD_VARYING,
                 "only a floating-point input of a fragment shader can be interpolated again");
    return address;
}

static void rewrite_instruction(Rewriter *rewriter)
{
    IrCopier *copier = &rewriter->copier;
    Ids written = ir_operands(&copier->source, copier->index);
    if (copier->op == IR_ATTRIBUTE_AT_VERTEX) {
        Path path = trace_input(rewriter->link, &copier->source, written.items[0]);
        path.vertex = copier->operands.items[1];
        if (path.root) // or link_prepare_vertex_read has refused it
            ir_copier_set(copier, load(rewriter, &path));
        return;
    }
    if (copier->op == IR_INPUT_ADDRESS) {
        ir_copier_set(copier, find_input_address(rewriter, written.items[1]));
        return;
    }
    const Path *first = written.count ? path_of(rewriter, written.items[0]) : NULL;
    if (first && rewrite_access(rewriter, *first))
        return;
    for (uint32_t i = 0; i < written.count && !rewriter->builder.is_dead; i++) {
        const Path *path = path_of(rewriter, written.items[i]);
        if (path)
            copier->buffer.items[i] = materialize(rewriter, path);
    }
    ir_copier_keep(copier);
}

Id link_plain_varying(const Link *link, Id variable)
{
    const VaryingRoot *root = root_of(link, variable);
    const IrVarying *leaf = &root->tree;
    bool is_plain =
        !root->vertex_count && !leaf->parts && !is_adjusted(leaf) &&
        ir_variable(link->pool, leaf->variable)->type == ir_variable(link->pool, variable)->type;
    return is_plain ? leaf->variable : 0;
}

IrBody link_resolve_varyings(Link *link, IrBody body)
{
    Pool *pool = link->pool;
    Rewriter rewriter = {
        .link = link, .pool = pool, .paths = ARENA_ARRAY(&pool->scratch, const Path *, body.count)};
    ir_builder_start(&rewriter.builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(&rewriter.copier, &rewriter.builder, &body);
         ir_copier_next_unsettled(&rewriter.copier);)
        rewrite_instruction(&rewriter);
    return rewriter.builder.body;
}
