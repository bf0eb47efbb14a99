// Creates the globals of a linked program, and finds those that code reaches.
#include "ir/program.h"

#include <string.h>
#include <strings.h>

static const struct {
    char name[16], prefix[4];
} stages[STAGE_COUNT] = {{"none", ""},
#define X(stage, name, prefix) {name, prefix},
                         IR_STAGES(X)
#undef X
};

const char *ir_stage_name(IrStage stage)
{
    return stages[stage].name;
}

IrStage ir_stage_named(const char *name)
{
    static const char others[STAGE_COUNT][12] = {[STAGE_HULL] = "tesscontrol",
                                                 [STAGE_DOMAIN] = "tesseval",
                                                 [STAGE_FRAGMENT] = "pixel",
                                                 [STAGE_AMPLIFICATION] = "task"};
    for (IrStage stage = 1; stage < STAGE_COUNT && name[0]; stage++) {
        if (strcasecmp(stages[stage].name, name) == 0 ||
            strcasecmp(stages[stage].prefix, name) == 0 || strcasecmp(others[stage], name) == 0)
            return stage;
    }
    return STAGE_NONE;
}

IrStage ir_stage_of_path(const char *path)
{
    static const char extensions[STAGE_COUNT][8] = {
        [STAGE_VERTEX] = ".vert",         [STAGE_HULL] = ".tesc",
        [STAGE_DOMAIN] = ".tese",         [STAGE_GEOMETRY] = ".geom",
        [STAGE_FRAGMENT] = ".frag",       [STAGE_COMPUTE] = ".comp",
        [STAGE_RAY_GENERATION] = ".rgen", [STAGE_INTERSECTION] = ".rint",
        [STAGE_ANY_HIT] = ".rahit",       [STAGE_CLOSEST_HIT] = ".rchit",
        [STAGE_MISS] = ".rmiss",          [STAGE_CALLABLE] = ".rcall",
        [STAGE_MESH] = ".mesh",           [STAGE_AMPLIFICATION] = ".task"};
    const char *extension = strrchr(path, '.');
    for (IrStage stage = 1; stage < STAGE_COUNT && extension; stage++) {
        if (strcmp(extension, extensions[stage]) == 0)
            return stage;
    }
    return STAGE_NONE;
}

Id ir_new_variable(Pool *pool, IrStorage storage, Id stored_type, Id name)
{
    Id id = ir_allocate(pool, NODE_VARIABLE, sizeof(IrVariable));
    IrVariable *variable = ir_variable(pool, id);
    variable->type = ir_address_type(pool, stored_type);
    variable->name = name;
    variable->storage = storage;
    variable->set = variable->binding = IR_UNSET;
    variable->location = variable->index = variable->built_in = IR_UNSET;
    return id;
}

Id ir_new_function(Pool *pool, Id name, Id result)
{
    Id id = ir_allocate(pool, NODE_FUNCTION, sizeof(IrFunction));
    ir_function(pool, id)->name = name;
    ir_function(pool, id)->result = result;
    return id;
}

void ir_add_mode(Pool *pool, IrEntryPoint *entry_point, uint32_t mode, int32_t operand)
{
    VEC_FOR_EACH (known, &entry_point->modes) {
        if (known->mode == mode)
            return;
    }
    VEC_PUSH(&pool->arena, &entry_point->modes, {mode, operand});
}

Id ir_built_in_variable(IrProgram *program, IrStorage storage, uint32_t built_in, Id type)
{
    Pool *pool = program->pool;
    bool is_fragment =
        program->entry_points.count && VEC_LAST(&program->entry_points).stage == STAGE_FRAGMENT;
    uint64_t key = map_pair(type, built_in << 2 | is_fragment << 1 | (storage == STORAGE_OUTPUT));
    Id variable = map_get(&program->built_ins, key);
    if (!variable) {
        variable = ir_new_variable(pool, storage, type, 0);
        ir_variable(pool, variable)->built_in = (int32_t)built_in;
        map_put(&pool->arena, &program->built_ins, key, variable);
    }
    return variable;
}

void ir_collect_reached(Pool *pool, Id root, Map *seen, WordVec *functions, WordVec *variables)
{
    if (map_get(seen, root))
        return;
    map_put(&pool->arena, seen, root, 1);
    if (ir_kind(pool, root) == NODE_VARIABLE) {
        VEC_PUSH(&pool->arena, variables, root);
        return;
    }
    IR_FOR_EACH (global, ir_named_globals(pool, ir_function(pool, root)->body))
        ir_collect_reached(pool, global, seen, functions, variables);
    VEC_PUSH(&pool->arena, functions, root);
}
