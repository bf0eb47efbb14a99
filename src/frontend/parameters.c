// slangc walks a module breadth first: its own globals, then its namespaces and the files that it
// names by `__include`, then the namespaces inside those.
#include "frontend/parameters.h"

typedef struct Container {
    WordVec parameters;
    WordVec children; // indices of containers
} Container;

typedef struct Tree {
    Pool *pool;
    VEC(Container) containers; // the first is the module
    Map numbers;               // part and namespace, to an index
} Tree;

// Part 0 is the module's primary files.
static uint32_t container_of(Tree *tree, uint32_t part, Id namespace)
{
    Pool *pool = tree->pool;
    bool is_file = namespace == pool->known->root_namespace;
    uint32_t index = map_get(&tree->numbers, map_pair(part, namespace));
    if (index || (is_file && !part))
        return index;
    uint32_t parent = is_file ? 0 : container_of(tree, part, ir_parent(pool, namespace));
    index = tree->containers.count;
    VEC_PUSH(&pool->arena, &tree->containers, {{0}});
    VEC_PUSH(&pool->arena, &tree->containers.items[parent].children, index);
    map_put(&pool->arena, &tree->numbers, map_pair(part, namespace), index);
    return index;
}

void frontend_list_parameters(Checker *checker, Ids part_starts)
{
    Pool *pool = checker->pool;
    Tree tree = {.pool = pool};
    VEC_PUSH(&pool->arena, &tree.containers, {{0}});
    for (uint32_t i = 0, part = 0; i < pool->decls.count; i++) {
        while (part < part_starts.count && part_starts.items[part] <= i)
            part++;
        Id id = pool->decls.items[i];
        const Decl *decl = ir_decl(pool, id);
        if (decl->kind == DECL_NAMESPACE) {
            container_of(&tree, part, decl->value);
        } else if (check_is_shader_parameter(checker, id)) {
            uint32_t index = container_of(&tree, part, decl->parent);
            VEC_PUSH(&pool->arena, &tree.containers.items[index].parameters, id);
        }
    }
    WordVec queue = {0};
    VEC_PUSH(&pool->arena, &queue, 0);
    for (uint32_t next = 0; next < queue.count; next++) {
        const Container *container = &tree.containers.items[queue.items[next]];
        VEC_FOR_EACH (id, &container->parameters)
            symbols_add(checker->symbols, symbols_summary(checker->symbols),
                        ir_name(pool, WORD_uniform), *id);
        VEC_FOR_EACH (child, &container->children)
            VEC_PUSH(&pool->arena, &queue, *child);
    }
}
