// Calls the functions that a host defines: those that are `__extern_cpp` and have no body.
#include "finallink/link.h"

// As with exported functions, structs and arrays are passed by pointer.
static Value as_argument(IrBuilder *builder, Value parameter)
{
    NodeKind kind = ir_kind(builder->pool, ir_value_type(builder, parameter));
    return kind == TYPE_RECORD || kind == TYPE_ARRAY ? ir_emit_temporary(builder, parameter)
                                                     : parameter;
}

Id link_import_from_host(Link *link, Id reference)
{
    Pool *pool = link->pool;
    const Decl *decl = symbols_decl_of(link->symbols, reference, PART_SIGNATURE);
    if (!link->program->layouts.host_rule || decl->generic_count ||
        ir_kind(pool, decl->parent) == NODE_DECL ||
        !symbols_attribute(link->symbols, ir_operand(pool, reference, 0), WORD___extern_cpp))
        return 0;
    Id result = link_concrete(link, symbols_type(link->symbols, reference));
    Id function = ir_new_function(pool, decl->name, result);
    ArenaMark mark = arena_mark(&pool->scratch);
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->scratch, 8);
    builder.location = decl->location;
    WordVec operands = {0};
    VEC_PUSH(&pool->scratch, &operands, ir_text(pool, decl->name));
    IR_FOR_EACH (parameter,
                 ir_items(pool, symbols_substitute(link->symbols, decl->parameters, reference))) {
        const IrField *field = ir_field(pool, parameter);
        Id type = link_value_type(link, field->type);
        type = field->modifiers & MODIFIERS_BY_ADDRESS ? ir_address_type(pool, type) : type;
        VEC_PUSH(&pool->scratch, &operands, ir_emit_bare(&builder, IR_PARAMETER, type));
    }
    for (uint32_t i = 1; i < operands.count; i++)
        operands.items[i] = as_argument(&builder, operands.items[i]);
    Value value =
        ir_emit(&builder, IR_CALL_IMPORTED, ir_result_type(pool, result), IDS_OF(operands));
    ir_emit(&builder, IR_RETURN, 0, (Ids){&value, ir_result_type(pool, result) != 0});
    link_finish_function(link, function, builder.body);
    arena_release(&pool->scratch, mark);
    map_put(&pool->arena, &link->instances, reference, function);
    return function;
}
