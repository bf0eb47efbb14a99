// Makes the group-shared variable that an amplification shader dispatches its payload itself, so
// that it is not copied by every thread.
#include "finallink/link.h"

static bool is_variable_in(const Pool *pool, Value value, IrStorage storage)
{
    return !ir_is_local(value) && ir_kind(pool, value) == NODE_VARIABLE &&
           ir_variable(pool, value)->storage == storage;
}

// What a store copies from, or 0.
static Value source_of_copy(const IrBody *body, uint32_t index)
{
    if (body->instructions[index].op != IR_STORE)
        return 0;
    Value value = ir_operands(body, index).items[1];
    return ir_op_of(body, value) == IR_LOAD ? ir_operands(body, ir_index(value)).items[0] : 0;
}

static void replace_payload(Pool *pool, IrFunction *function, Id payload, Id shared)
{
    ArenaMark mark = arena_mark(&pool->scratch);
    IrBody body = ir_body(pool, function->body);
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next(&copier);) {
        if (source_of_copy(&body, copier.index) == shared && copier.operands.items[0] == payload)
            continue;
        for (uint32_t i = 0; i < copier.operands.count; i++) {
            if (copier.operands.items[i] == payload)
                copier.buffer.items[i] = shared;
        }
        ir_copier_keep(&copier);
    }
    body = opt_remove_dead_code(pool, builder.body);
    function->body = ir_store_body(pool, &body);
    arena_release(&pool->scratch, mark);
}

void link_share_task_payload(Link *link)
{
    Pool *pool = link->pool;
    const IrProgram *program = link->program;
    // Another entry point could use the variable as plain shared memory.
    if (program->entry_points.count > 1 ||
        program->entry_points.items[0].stage != STAGE_AMPLIFICATION)
        return;
    WordVec functions = {0};
    ir_collect_reached(pool, program->entry_points.items[0].function, &(Map){0}, &functions,
                       &(WordVec){0});
    Id payload = 0;
    Id shared = 0;
    VEC_FOR_EACH (function, &functions) {
        IrBody body = ir_body(pool, ir_function(pool, *function)->body);
        for (uint32_t i = 0; i < body.count; i++) {
            if (is_variable_in(pool, source_of_copy(&body, i), STORAGE_GROUP_SHARED) &&
                is_variable_in(pool, ir_operands(&body, i).items[0], STORAGE_TASK_PAYLOAD)) {
                payload = ir_operands(&body, i).items[0];
                shared = source_of_copy(&body, i);
            }
        }
    }
    if (!shared)
        return;
    ir_variable(pool, shared)->storage = STORAGE_TASK_PAYLOAD;
    VEC_FOR_EACH (function, &functions)
        replace_payload(pool, ir_function(pool, *function), payload, shared);
}
