// Follows what each variable holds during one walk over a body, as a node of a graph. Where paths
// join, that is a new node, with an edge from what the variable holds on each.
#pragma once

#include "base/graph.h"
#include "ir/body.h"

typedef struct ContentsFrame ContentsFrame;

typedef struct Overwritten {
    uint32_t variable, node;
} Overwritten;

typedef struct VariableContents {
    const IrBody *body;
    Graph *graph;
    uint32_t *nodes;      // for the instruction of each variable
    VEC(Overwritten) log; // undone at the end of each region
    VEC(ContentsFrame *) open;
    Map frames; // 1 + an opener, to its index in `open`
} VariableContents;

void contents_set(VariableContents *contents, uint32_t variable, uint32_t node);
// For each instruction that opens, divides, closes or leaves a construct.
void contents_follow(VariableContents *contents, uint32_t index);
