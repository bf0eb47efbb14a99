// The facets of the commonest types are found once, when the builtin library is built.
#include "symbols/symbols.h"

static Id facets_key(const Pool *pool)
{
    return ir_name(pool, WORD_COLON);
}

static void store_facets(Symbols *symbols, Id type)
{
    IR_FOR_EACH (facet, symbols_facets(symbols, type, 0))
        ir_index_add(symbols->pool, type, facets_key(symbols->pool), facet);
}

void symbols_store_facets(Symbols *symbols)
{
    static const NodeKind scalars[] = {TYPE_FLOAT, TYPE_INT32, TYPE_UINT32, TYPE_BOOL, TYPE_HALF};
    Pool *pool = symbols->pool;
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        Id scalar = ir_basic_type(pool, scalars[i]);
        store_facets(symbols, scalar);
        for (uint32_t count = 2; count <= 4; count++)
            store_facets(symbols, ir_vector_type(pool, scalar, count));
    }
    for (uint32_t count = 3; count <= 4; count++)
        store_facets(symbols, ir_magic_type(pool, TYPE_MATRIX,
                                            IDS(ir_basic_type(pool, TYPE_FLOAT),
                                                ir_int(pool, count), ir_int(pool, count))));
}

static bool has_other_extensions(Symbols *symbols, Id owner)
{
    Pool *pool = symbols->pool;
    Id key = symbols_extensions_key(symbols);
    return symbols_find(symbols, owner, key).count !=
           ir_items(pool, ir_builtin_items(pool, owner, key)).count;
}

Id symbols_stored_facets(Symbols *symbols, Id type)
{
    Pool *pool = symbols->pool;
    Id facets = pool->builtins ? ir_builtin_items(pool, type, facets_key(pool)) : 0;
    // What a vector conforms to depends on what its scalar does.
    return !facets || has_other_extensions(symbols, symbols_summary(symbols)) ||
                   has_other_extensions(symbols, ir_operand(pool, type, 0)) ||
                   has_other_extensions(symbols, ir_operand(pool, ir_scalar_of(pool, type), 0))
               ? 0
               : facets;
}
