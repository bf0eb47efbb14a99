// Makes locals of the static variables that only an entry point's own code uses, so that they can
// be promoted. That is the only way for a static variable to hold a resource.
#include "finallink/opt/opt.h"
#include "ir/program.h"

static bool is_candidate(const Pool *pool, Value value, bool only_opaque)
{
    if (ir_kind(pool, value) != NODE_VARIABLE)
        return false;
    const IrVariable *variable = ir_variable(pool, value);
    if (variable->storage != STORAGE_PRIVATE)
        return false;
    if (ir_has(pool, variable->type, NODE_HAS_OPAQUE))
        return true;
    return !only_opaque && !variable->attributes &&
           ir_kind(pool, ir_pointee(pool, variable->type)) != TYPE_ARRAY;
}

// Puts in `shared` the variables that callees name.
static void find_shared(Pool *pool, Ids globals, Map *shared)
{
    WordVec functions = {0};
    WordVec variables = {0};
    IR_FOR_EACH (global, globals) {
        if (ir_kind(pool, global) == NODE_FUNCTION)
            ir_collect_reached(pool, global, shared, &functions, &variables);
    }
}

IrBody opt_localize_statics(Pool *pool, Id stored, bool only_opaque)
{
    IrBody body = ir_body(pool, stored);
    Ids globals = ir_named_globals(pool, stored);
    WordVec candidates = {0};
    IR_FOR_EACH (global, globals) {
        if (is_candidate(pool, global, only_opaque))
            VEC_PUSH(&pool->scratch, &candidates, global);
    }
    if (!candidates.count)
        return body;
    Map shared = {0};
    Map locals = {0};
    find_shared(pool, globals, &shared);
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    builder.location = body.locations[0];
    VEC_FOR_EACH (id, &candidates) {
        const IrVariable *variable = ir_variable(pool, *id);
        if (map_get(&shared, *id) || map_get(&locals, *id))
            continue;
        Id initial =
            variable->initial ? variable->initial : ir_zero(pool, ir_pointee(pool, variable->type));
        map_put(&pool->scratch, &locals, *id, ir_emit_temporary(&builder, initial));
    }
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next_unsettled(&copier);) {
        for (uint32_t i = 0; i < copier.operands.count; i++) {
            Value local = map_get(&locals, copier.operands.items[i]);
            if (local)
                copier.buffer.items[i] = local;
        }
        ir_copier_keep(&copier);
    }
    return builder.body;
}
