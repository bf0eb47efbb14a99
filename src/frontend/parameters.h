// The order in which a module's shader parameters get their bindings.
#pragma once

#include "frontend/check/checker.h"

// Lists them in the module's summary. `part_starts` has, for each file named by `__include`, the
// number of declarations that were parsed before it.
void frontend_list_parameters(Checker *checker, Ids part_starts);
