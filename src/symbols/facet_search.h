// What the files that search for facets share.
#pragma once

#include "symbols/symbols.h"

// A search in progress. The constraints of an extension may ask about the very type that is being
// searched, and are then answered from what has been found so far.
struct FacetSearch {
    Symbols *symbols;
    Id type, environment;
    WordVec facets;
    Map containers; // and their declarations
    Map provisional;
    FacetSearch *outer;
};

// One pass over the extensions that a declaration owns, in their order.
typedef struct ExtensionWalk {
    Ids extensions;
    uint32_t position;
    const ExtensionIndex *index; // null if all are tried
    uint64_t *admitted;          // a bit for each that the index leaves to be tried
    uint32_t facet_count;        // of the search, when they were last admitted
} ExtensionWalk;

ExtensionWalk facets_walk_extensions(FacetSearch *search, Id owner);
// The reference to the next that applies and is no facet yet, or 0.
Id facets_next_extension(FacetSearch *search, ExtensionWalk *walk);
