// Keeps resources from entering a function as arguments. From the entry points down, each callee
// gets one variant for each list of shapes that it is called with, and takes only the holes that it
// uses.
#include "finallink/opt/shapes.h"
#include "finallink/opt/steps.h"

typedef struct Variant {
    Id function;
    const bool *takes; // for each hole; null if it takes all
} Variant;

typedef struct Specializer {
    Link *link;
    Pool *pool;
    Map numbers; // from a function and its list of shapes, to 1 + an index into `variants`
    VEC(Variant) variants;
} Specializer;

typedef struct Call {
    Variant variant; // no function if the callee must be inlined here
    Ids holes;
} Call;

static Variant variant_for(Specializer *specializer, Id function, Id shapes);

static IrBody with_shapes(Pool *pool, const IrBody *body, Ids shapes)
{
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body->count);
    builder.location = body->locations[0];
    WordVec holes = {0};
    IR_FOR_EACH (shape, shapes)
        opt_collect_holes(pool, shape, &holes);
    VEC_FOR_EACH (hole, &holes)
        *hole = ir_emit_bare(&builder, IR_PARAMETER, *hole);
    const Value *next_hole = holes.items;
    for (ir_copier_start(&copier, &builder, body); ir_copier_next_unsettled(&copier);) {
        if (copier.op == IR_PARAMETER)
            ir_copier_set(&copier,
                          opt_emit_shape(&builder, shapes.items[copier.index], &next_hole, NULL));
        else
            ir_copier_keep(&copier);
    }
    // A copy of a large argument can now be read from where it came.
    return opt_remove_dead_code(pool, opt_promote_variables(pool, builder.body));
}

static Call plan_call(Specializer *specializer, const IrBody *body, Ids operands)
{
    Pool *pool = specializer->pool;
    ShapeReader reader = {
        .pool = pool, .body = body, .layouts = &specializer->link->program->layouts};
    Ids arguments = ids_from(operands, 1);
    Id *shapes = arena_take(&pool->scratch, arguments.count * sizeof(Id));
    bool is_plain = true;
    for (uint32_t i = 0; i < arguments.count; i++) {
        shapes[i] = opt_shape_of(&reader, arguments.items[i]);
        if (!shapes[i] || reader.holes.count > OPT_MAX_PARAMETERS)
            return (Call){0};
        is_plain &= reader.holes.count == i + 1 && reader.holes.items[i] == arguments.items[i];
    }
    Id list = is_plain ? 0 : ir_list(pool, (Ids){shapes, arguments.count});
    return (Call){variant_for(specializer, operands.items[0], list), IDS_OF(reader.holes)};
}

static Value emit_call(IrCopier *copier, const Call *call)
{
    Value *operands = arena_take(copier->builder->arena, (call->holes.count + 1) * sizeof(Value));
    uint32_t count = 0;
    operands[count++] = call->variant.function;
    for (uint32_t i = 0; i < call->holes.count; i++) {
        Value hole = call->holes.items[i];
        if (!call->variant.takes || call->variant.takes[i])
            operands[count++] = ir_copy_of(copier, hole);
    }
    return ir_emit(copier->builder, IR_CALL, copier->type, (Ids){operands, count});
}

// Returns whether it inlined any call, which brings in others.
static bool redirect_calls(Specializer *specializer, IrBody *body)
{
    Pool *pool = specializer->pool;
    Call **calls = NULL;
    bool *is_redirected = NULL;
    bool inlines = false;
    for (uint32_t i = 0; body->flags & OP_CALLS && i < body->count; i++) {
        if (body->instructions[i].op != IR_CALL)
            continue;
        Call call = plan_call(specializer, body, ir_operands(body, i));
        if (call.variant.function == ir_operands(body, i).items[0])
            continue;
        if (!calls) {
            calls = arena_take(&pool->scratch, body->count * sizeof(Call *));
            is_redirected = ARENA_ARRAY(&pool->scratch, bool, body->count);
        }
        is_redirected[i] = true;
        inlines |= !call.variant.function;
        calls[i] = arena_copy(&pool->scratch, &call, sizeof call);
    }
    if (!calls)
        return false;

    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body->count);
    builder.keeps_structure = !inlines;
    ir_copier_start(&copier, &builder, body);
    while (inlines ? ir_copier_next_unsettled(&copier)
                   : ir_copier_next_marked(&copier, is_redirected)) {
        const Call *call = is_redirected[copier.index] ? calls[copier.index] : NULL;
        if (!call)
            ir_copier_keep(&copier);
        else if (call->variant.function)
            ir_copier_set(&copier, emit_call(&copier, call));
        else
            ir_copier_set(&copier,
                          opt_inline_call(specializer->link, &builder, copier.operands.items[0],
                                          ids_from(copier.operands, 1)));
    }
    *body = opt_remove_dead_code(pool, builder.body);
    return inlines;
}

// For each parameter, whether the code uses it. Null if it uses all.
static const bool *used_parameters(Pool *pool, const IrBody *body)
{
    uint32_t count = opt_parameter_count(body);
    uint32_t unused_count = count;
    bool *is_used = ARENA_ARRAY(&pool->arena, bool, count);
    for (uint32_t i = count; i < body->count && unused_count; i++) {
        IR_FOR_EACH (operand, ir_operands(body, i)) {
            if (!ir_is_local(operand) || ir_index(operand) >= count)
                continue;
            unused_count -= !is_used[ir_index(operand)];
            is_used[ir_index(operand)] = true;
        }
    }
    return unused_count ? is_used : NULL;
}

static IrBody with_parameters(Pool *pool, const IrBody *body, const bool *is_kept)
{
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body->count);
    builder.keeps_structure = true;
    bool *is_dropped = ARENA_ARRAY(&pool->scratch, bool, body->count);
    for (uint32_t i = 0; body->instructions[i].op == IR_PARAMETER; i++)
        is_dropped[i] = !is_kept[i];
    for (ir_copier_start(&copier, &builder, body); ir_copier_next_marked(&copier, is_dropped);) {
        if (!is_dropped[copier.index])
            ir_copier_keep(&copier);
    }
    return builder.body;
}

static Variant make_variant(Specializer *specializer, Id function, Id shapes)
{
    Link *link = specializer->link;
    Pool *pool = specializer->pool;
    IrBody original = opt_body_of(pool, function);
    IrBody body = shapes ? with_shapes(pool, &original, ir_items(pool, shapes)) : original;
    for (body = opt_branch_on_resources(pool, body); redirect_calls(specializer, &body);)
        body = opt_branch_on_resources(pool, opt_run_passes(&(Stages){link, function}, body));
    Variant variant = {function, used_parameters(pool, &body)};
    if (variant.takes)
        body = with_parameters(pool, &body, variant.takes);
    if (shapes || variant.takes)
        variant.function = opt_new_variant(pool, function, ir_function(pool, function)->result);
    if (body.instructions != original.instructions)
        opt_store_function(link, variant.function, body);
    return variant;
}

static void remember(Specializer *specializer, Id function, Id shapes, Variant variant)
{
    Arena *arena = &specializer->pool->arena;
    VEC_PUSH(arena, &specializer->variants, variant);
    map_put(arena, &specializer->numbers, map_pair(function, shapes), specializer->variants.count);
}

static Variant variant_for(Specializer *specializer, Id function, Id shapes)
{
    Pool *pool = specializer->pool;
    uint32_t number = map_get(&specializer->numbers, map_pair(function, shapes));
    if (number)
        return specializer->variants.items[number - 1];
    ArenaMark mark = arena_mark(&pool->scratch);
    ir_descend(pool, opt_body_of(pool, function).locations[0]);
    Variant variant = make_variant(specializer, function, shapes);
    ir_ascend(pool);
    arena_release(&pool->scratch, mark);
    remember(specializer, function, shapes, variant);
    if (variant.function != function)
        remember(specializer, variant.function, 0, (Variant){variant.function});
    return variant;
}

void opt_specialize_calls(Link *link)
{
    Specializer specializer = {.link = link, .pool = link->pool};
    VEC_FOR_EACH (entry_point, &link->program->entry_points)
        variant_for(&specializer, entry_point->function, 0);
}
