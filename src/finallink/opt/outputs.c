// Keeps resources from leaving a function, as its result or through an `out` parameter. A worker
// does the work and gives the holes of what would leave. The function is left to call the worker
// and to put its outputs together again, which is little to inline.
#include "finallink/opt/shapes.h"
#include "finallink/opt/steps.h"

typedef struct Split {
    Link *link;
    Pool *pool;
    Id function;
    IrBody original;
    uint32_t parameter_count;
    WordVec shapes;     // of the parameters that give resources, then of the result if there is one
    WordVec hole_types; // the worker has one more address parameter for each
} Split;

static bool is_resource_output(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_ADDRESS && ir_has(pool, type, NODE_HAS_OPAQUE);
}

bool opt_gives_resources(const Pool *pool, Id function)
{
    IrBody body = opt_body_of(pool, function);
    bool gives = ir_has(pool, ir_function(pool, function)->result, NODE_HAS_OPAQUE);
    for (uint32_t i = 0; body.instructions[i].op == IR_PARAMETER; i++)
        gives |= is_resource_output(pool, body.instructions[i].type);
    return gives;
}

static Id parameter_type(const Split *split, uint32_t index)
{
    return split->original.instructions[index].type;
}

// The same code, taking resources by value, with one `return` at its end that has every output.
static IrBody with_outputs_returned(const Split *split)
{
    Pool *pool = split->pool;
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->scratch, split->original.count);
    builder.location = split->original.locations[0];
    Value *arguments = ARENA_ARRAY(&pool->scratch, Value, split->parameter_count);
    for (uint32_t i = 0; i < split->parameter_count; i++) {
        Id type = parameter_type(split, i);
        arguments[i] = ir_emit_bare(&builder, IR_PARAMETER,
                                    is_resource_output(pool, type) ? ir_pointee(pool, type) : type);
    }
    for (uint32_t i = 0; i < split->parameter_count; i++) {
        if (is_resource_output(pool, parameter_type(split, i)))
            arguments[i] = ir_emit_temporary(&builder, arguments[i]);
    }
    Value result = opt_inline_call(split->link, &builder, split->function,
                                   (Ids){arguments, split->parameter_count});
    WordVec outputs = {0};
    for (uint32_t i = 0; i < split->parameter_count; i++) {
        if (is_resource_output(pool, parameter_type(split, i)))
            VEC_PUSH(&pool->scratch, &outputs, ir_emit_load(&builder, arguments[i]));
    }
    if (result)
        VEC_PUSH(&pool->scratch, &outputs, result);
    ir_emit(&builder, IR_RETURN, 0, IDS_OF(outputs));
    return opt_branch_on_resources(
        pool, opt_run_passes(&(Stages){split->link, split->function}, builder.body));
}

static Id make_worker(const Split *split, const IrBody *body, Ids holes)
{
    Pool *pool = split->pool;
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body->count);
    for (ir_copier_start(&copier, &builder, body); ir_copier_next(&copier);) {
        for (uint32_t i = 0; copier.op != IR_PARAMETER &&
                             builder.body.count == split->parameter_count + i && i < holes.count;
             i++)
            ir_emit_bare(&builder, IR_PARAMETER, ir_address_type(pool, split->hole_types.items[i]));
        for (uint32_t i = 0; copier.op == IR_RETURN && i < holes.count; i++) {
            Value hole = holes.items[i];
            ir_emit_store(&builder, IR_LOCAL | (split->parameter_count + i),
                          ir_copy_of(&copier, hole));
        }
        if (copier.op == IR_RETURN)
            copier.operands.count = 0;
        ir_copier_keep(&copier);
    }
    Id worker = opt_new_variant(pool, split->function, ir_basic_type(pool, TYPE_VOID));
    opt_store_function(split->link, worker, opt_remove_dead_code(pool, builder.body));
    return worker;
}

static IrBody make_wrapper(const Split *split, Id worker)
{
    Pool *pool = split->pool;
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->scratch, 0);
    builder.location = split->original.locations[0];
    uint32_t count = 1 + split->parameter_count + split->hole_types.count;
    Value *operands = ARENA_ARRAY(&pool->scratch, Value, count);
    Value *arguments = operands + 1;
    Value *holes = arguments + split->parameter_count;
    operands[0] = worker;
    for (uint32_t i = 0; i < split->parameter_count; i++)
        arguments[i] = ir_emit_bare(&builder, IR_PARAMETER, parameter_type(split, i));
    for (uint32_t i = 0; i < split->parameter_count; i++) {
        if (is_resource_output(pool, parameter_type(split, i)))
            arguments[i] = ir_emit_load(&builder, arguments[i]);
    }
    for (uint32_t i = 0; i < split->hole_types.count; i++)
        holes[i] = ir_emit_variable(&builder, split->hole_types.items[i]);
    ir_emit(&builder, IR_CALL, 0, (Ids){operands, count});
    for (uint32_t i = 0; i < split->hole_types.count; i++)
        holes[i] = ir_emit_load(&builder, holes[i]);
    const Value *next_hole = holes;
    Ids shapes = IDS_OF(split->shapes);
    for (uint32_t i = 0; i < split->parameter_count; i++) {
        if (!is_resource_output(pool, parameter_type(split, i)))
            continue;
        ir_emit_store(&builder, IR_LOCAL | i,
                      opt_emit_shape(&builder, shapes.items[0], &next_hole, arguments));
        shapes = ids_from(shapes, 1);
    }
    Value result =
        shapes.count ? opt_emit_shape(&builder, shapes.items[0], &next_hole, arguments) : 0;
    ir_emit(&builder, IR_RETURN, 0, (Ids){&result, shapes.count});
    return builder.body;
}

void opt_split_off_worker(Link *link, Id function)
{
    Pool *pool = link->pool;
    Split split = {link, pool, function, opt_body_of(pool, function)};
    split.parameter_count = opt_parameter_count(&split.original);
    IrBody body = with_outputs_returned(&split);
    if (body.instructions[body.count - 1].op != IR_RETURN)
        return;
    ShapeReader reader = {.pool = pool, .body = &body};
    IR_FOR_EACH (output, ir_operands(&body, body.count - 1)) {
        VEC_PUSH(&pool->scratch, &split.shapes, opt_shape_of(&reader, output));
        if (!VEC_LAST(&split.shapes))
            return;
        opt_collect_holes(pool, VEC_LAST(&split.shapes), &split.hole_types);
    }
    if (split.parameter_count + reader.holes.count > OPT_MAX_PARAMETERS)
        return;
    Id worker = make_worker(&split, &body, IDS_OF(reader.holes));
    opt_store_function(link, function, make_wrapper(&split, worker));
}
