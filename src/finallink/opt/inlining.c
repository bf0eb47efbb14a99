// Decides which calls to inline. A function with one call is copied as it is, from the top down,
// and any other is optimized first, so the work stays in proportion to the code.
#include "finallink/opt/steps.h"

// Beyond its parameters. A call, its result and the copies of its arguments cost about as much.
enum { MAX_SMALL_SIZE = 12 };
enum { MAX_EXPECTED_SIZE = 1 << 20 };
// A call would keep the array in memory, which costs more than this much code.
enum { MAX_SIZE_WITH_ARRAYS = 256 };

typedef struct Inliner {
    Link *link;
    Pool *pool;
    bool optimizes;
    Map call_counts;
    Map sizes;                 // of the functions that wait to be inlined, with their callees
    Map uses_static_resources; // itself or through its callees
} Inliner;

static void count_calls(Inliner *inliner, const IrBody *body)
{
    Pool *pool = inliner->pool;
    uint32_t depth = 0;
    uint32_t continuing_depth = 0;
    for (uint32_t i = 0; body->flags & OP_CALLS && i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (!ir_op_is(op, OP_STRUCTURE | OP_CALLS))
            continue;
        depth += ir_op_opens_construct(op);
        if (op == IR_CONTINUING && !continuing_depth)
            continuing_depth = depth;
        if (op == IR_END && depth-- == continuing_depth)
            continuing_depth = 0;
        if (op != IR_CALL)
            continue;
        // Only straight code may be copied into a `continuing`, which must not be left.
        Id callee = ir_operands(body, i).items[0];
        *map_place(&pool->arena, &inliner->call_counts, callee) += continuing_depth ? 2 : 1;
    }
}

typedef struct Contents {
    bool has_inlined_calls, uses_static_resources;
    uint64_t inlined_size; // counting each callee once
} Contents;

static Contents contents_of(const Inliner *inliner, Id function)
{
    Pool *pool = inliner->pool;
    Contents contents = {0};
    IR_FOR_EACH (global, ir_named_globals(pool, ir_function(pool, function)->body)) {
        if (ir_kind(pool, global) == NODE_FUNCTION) {
            contents.has_inlined_calls |= ir_function(pool, global)->must_inline != 0;
            contents.inlined_size += map_get(&inliner->sizes, global);
            contents.uses_static_resources |= map_get(&inliner->uses_static_resources, global) != 0;
        } else {
            const IrVariable *variable = ir_variable(pool, global);
            contents.uses_static_resources |= variable->storage == STORAGE_PRIVATE &&
                                              ir_has(pool, variable->type, NODE_HAS_OPAQUE);
        }
    }
    return contents;
}

static bool is_small(const IrBody *body)
{
    uint32_t size = 0;
    for (uint32_t i = opt_parameter_count(body); i < body->count && size <= MAX_SMALL_SIZE; i++) {
        IrOp op = body->instructions[i].op;
        if (op == IR_LOOP || op == IR_DISCARD || op == IR_UNREACHABLE)
            return false;
        size += op != IR_NOP && op != IR_EXTRACT && op != IR_CONSTRUCT;
    }
    return size <= MAX_SMALL_SIZE && body->count <= 8 * MAX_SMALL_SIZE;
}

static bool holds_small_array(Pool *pool, Id type, uint32_t depth)
{
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return ir_element_count(pool, type) <= OPT_MAX_PROMOTED_ELEMENTS;
    // Only a few levels down, so that the search stays short.
    IR_FOR_EACH (field, ir_items(pool, ir_kind(pool, type) == TYPE_RECORD && depth
                                           ? ir_record(pool, type)->fields
                                           : 0)) {
        if (holds_small_array(pool, ir_field(pool, field)->type, depth - 1))
            return true;
    }
    return false;
}

// Whether it writes a small array of its caller's, or indexes a copy of one with an argument.
static bool keeps_array_in_memory(Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; body->count <= MAX_SIZE_WITH_ARRAYS && i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        if (instruction->op == IR_PARAMETER && ir_kind(pool, instruction->type) == TYPE_ADDRESS &&
            holds_small_array(pool, ir_pointee(pool, instruction->type), 3))
            return true;
        if (instruction->op == IR_MEMBER &&
            ir_op_of(body, instruction->operands[1]) == IR_PARAMETER &&
            ir_op_of(body, ir_address_root(body, IR_LOCAL | i)) == IR_VARIABLE &&
            holds_small_array(
                pool, ir_pointee(pool, ir_type_of(pool, body, instruction->operands[0])), 0))
            return true;
    }
    return false;
}

static bool refuses_inlining(Link *link, Id function)
{
    Pool *pool = link->pool;
    Id source = ir_function(pool, function)->source;
    return source && ir_find_attribute(
                         pool, symbols_decl_of(link->symbols, source, PART_ATTRIBUTES)->attributes,
                         WORD_noinline);
}

static IrBody with_calls_inlined(Link *link, IrBody body, uint32_t expected_count)
{
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, link->pool, &link->pool->scratch,
                     expected_count + expected_count / 8);
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next(&copier);)
        link_keep_instruction(link, &copier);
    return builder.body;
}

static bool is_entry_point(const Link *link, Id function)
{
    VEC_FOR_EACH (entry_point, &link->program->entry_points) {
        if (entry_point->function == function)
            return true;
    }
    return false;
}

static void optimize_function(Inliner *inliner, Id function)
{
    Link *link = inliner->link;
    Pool *pool = inliner->pool;
    IrBody body = opt_body_of(pool, function);
    Contents contents = contents_of(inliner, function);
    uint32_t size =
        body.count + (uint32_t)(contents.inlined_size < MAX_EXPECTED_SIZE ? contents.inlined_size
                                                                          : MAX_EXPECTED_SIZE);
    uint32_t call_count = map_get(&inliner->call_counts, function);
    bool may_inline = inliner->optimizes && call_count && !refuses_inlining(link, function);
    if (contents.uses_static_resources)
        map_put(&pool->arena, &inliner->uses_static_resources, function, 1);
    if ((may_inline && call_count == 1) || (call_count && contents.uses_static_resources)) {
        map_put(&pool->arena, &inliner->sizes, function, size);
        ir_function(pool, function)->must_inline = true;
        return;
    }
    Stages stages = opt_start_stages(link, function);
    if (contents.has_inlined_calls || inliner->optimizes)
        body = opt_end_stage(&stages, "inlining", with_calls_inlined(link, body, size));
    if (!call_count && is_entry_point(link, function))
        body = opt_end_stage(
            &stages, "localizing",
            opt_localize_statics(pool, ir_function(pool, function)->body, !inliner->optimizes));
    if (inliner->optimizes || contents.has_inlined_calls || contents.uses_static_resources) {
        body = opt_run_passes(&stages, body);
        ir_function(pool, function)->is_pure = opt_is_pure(pool, &body);
    }
    bool is_cheap = may_inline && (is_small(&body) || keeps_array_in_memory(pool, &body));
    bool gives_resources = opt_gives_resources(pool, function);
    if (gives_resources && !is_cheap)
        opt_split_off_worker(link, function);
    ir_function(pool, function)->must_inline |= is_cheap || gives_resources;
}

void opt_inline_calls(Link *link, Ids functions)
{
    Pool *pool = link->pool;
    Inliner inliner = {link, pool, link->options->optimization_level > 0};
    map_reserve(&pool->arena, &inliner.call_counts, functions.count);
    IR_FOR_EACH (function, functions) {
        IrBody body = opt_body_of(pool, function);
        count_calls(&inliner, &body);
    }
    IR_FOR_EACH (function, functions) {
        ArenaMark mark = arena_mark(&pool->scratch);
        optimize_function(&inliner, function);
        arena_release(&pool->scratch, mark);
    }
}
