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

// The reference to the next of those extensions that applies and is no facet yet, or 0.
Id facets_next_extension(FacetSearch *search, Ids *untried);
