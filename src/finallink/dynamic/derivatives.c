// Lets differentiation see the instances that are made for particular boxes.
//
// The tangent of a box has a part for each differentiable type that the box may hold. Code cannot
// name it, so a callee that takes or gives a box is differentiated as part of its caller.
#include "finallink/autodiff/autodiff.h"
#include "finallink/dynamic/internal.h"

bool dynamic_has_private_tangent(Link *link, Id record)
{
    Pool *pool = link->pool;
    if (!ir_has(pool, record, NODE_HAS_OPENED))
        return false;
    Id source = ir_record(pool, record)->source;
    bool is_declared =
        !map_get(&link->dynamic.bases, record) && !ir_has(pool, source, NODE_HAS_OPENED);
    return box_of(link, record) ||
           (!is_declared && symbols_role(link->symbols, source, 0) == ROLE_VALUE);
}
