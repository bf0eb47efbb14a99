// Makes the variables of parameters whose places are settled.
#pragma once

#include "finallink/link.h"

// One variable of the field's type. It takes the next place for `resource`.
Id link_new_descriptor(Link *link, const IrField *field, IrResource resource, IrPlaces *places);
// A variable for each opaque part of the parameter.
void link_add_descriptors(Link *link, IrParameter *parameter);
