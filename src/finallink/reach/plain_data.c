// Decides which variables a debugger is told about.
#include "finallink/link.h"

// Each write to a variable reports all of its value.
enum { MAX_SHOWN_PARTS = 256 };

static bool is_plain(Pool *pool, Id type, int64_t *budget)
{
    NodeKind kind = ir_kind(pool, type);
    int64_t count = ir_element_count(pool, type);
    if (kind != TYPE_ARRAY && kind != TYPE_RECORD)
        return ir_kind_is_scalar(kind) || ir_kind_is_shaped(kind);
    *budget -= count;
    bool is = count > 0 && *budget >= 0;
    for (uint32_t i = 0; is && i < count; i++)
        is = is_plain(pool, ir_element_type(pool, type, i), budget);
    return is;
}

bool link_is_plain_data(Link *link, Id type)
{
    return is_plain(link->pool, type, &(int64_t){MAX_SHOWN_PARTS});
}
