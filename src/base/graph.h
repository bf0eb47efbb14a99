// Which nodes of a directed graph can be reached from some others. Nodes are numbers from 0.
#pragma once

#include "base/arena.h"

typedef struct GraphEdge {
    uint32_t ends[2]; // from, to
} GraphEdge;

typedef struct Graph {
    Arena *arena;
    uint32_t node_count;
    VEC(GraphEdge) edges;
} Graph;

static inline void graph_connect(Graph *graph, uint32_t from, uint32_t to)
{
    VEC_PUSH(graph->arena, &graph->edges, {{from, to}});
}

// One flag for each node. `pending` has the nodes to start from, and is used up.
static inline const bool *graph_reach(const Graph *graph, WordVec pending, bool is_backward)
{
    Arena *arena = graph->arena;
    bool *is_reached = ARENA_ARRAY(arena, bool, graph->node_count);
    // The edges that leave each node, as chains of 1 + their indices
    uint32_t *firsts = ARENA_ARRAY(arena, uint32_t, graph->node_count);
    uint32_t *nexts = ARENA_ARRAY(arena, uint32_t, graph->edges.count + 1);
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        uint32_t *first = &firsts[graph->edges.items[i].ends[is_backward]];
        nexts[i + 1] = *first;
        *first = i + 1;
    }
    while (pending.count) {
        uint32_t node = pending.items[--pending.count];
        for (uint32_t edge = is_reached[node] ? 0 : firsts[node]; edge; edge = nexts[edge])
            VEC_PUSH(arena, &pending, graph->edges.items[edge - 1].ends[!is_backward]);
        is_reached[node] = true;
    }
    return is_reached;
}
