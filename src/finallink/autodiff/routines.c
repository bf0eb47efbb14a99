// Finds the functions that differentiation works on, and links their derivatives.
#include "finallink/link.h"
#include "symbols/derivatives.h"

Id link_derivative_function(Link *link, Id reference, Location use)
{
    if (symbols_derivative_of(link->symbols, reference).primal)
        ir_fatal(link->pool, use, E_UNSUPPORTED, "taking a derivative is not implemented");
    return 0;
}

Value link_keep_call(Link *link, IrBuilder *builder, Id reference, Ids arguments)
{
    return link_emit_reference_call(link, builder, reference, arguments);
}
