// Gives each field of a local struct that holds opaque values a variable of its own, so that the
// opaque ones can be promoted whatever happens to the others.
#include "finallink/opt/opt.h"

typedef struct Piece {
    Value address;       // if it is not split further
    struct Piece *parts; // otherwise, one for each field
} Piece;

static bool is_split(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_RECORD && ir_has(pool, type, NODE_HAS_OPAQUE);
}

static Piece make_piece(IrBuilder *builder, Id type)
{
    Pool *pool = builder->pool;
    if (!is_split(pool, type))
        return (Piece){ir_emit_variable(builder, type), NULL};
    Piece piece = {0, ARENA_ARRAY(builder->arena, Piece, (size_t)ir_element_count(pool, type))};
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
        piece.parts[i] = make_piece(builder, ir_element_type(pool, type, i));
    return piece;
}

static Value load_piece(IrBuilder *builder, const Piece *piece, Id type)
{
    if (!piece->parts)
        return ir_emit_load(builder, piece->address);
    uint32_t count = (uint32_t)ir_element_count(builder->pool, type);
    Value *fields = arena_take(builder->arena, count * sizeof(Value));
    for (uint32_t i = 0; i < count; i++)
        fields[i] = load_piece(builder, &piece->parts[i], ir_element_type(builder->pool, type, i));
    return ir_emit(builder, IR_CONSTRUCT, type, (Ids){fields, count});
}

static void store_piece(IrBuilder *builder, const Piece *piece, Value value)
{
    if (!piece->parts) {
        ir_emit_store(builder, piece->address, value);
        return;
    }
    for (uint32_t i = 0; i < ir_element_count(builder->pool, ir_value_type(builder, value)); i++)
        store_piece(builder, &piece->parts[i], ir_emit_element(builder, value, i));
}

static bool is_split_variable(const Pool *pool, const Instruction *instruction)
{
    return instruction->op == IR_VARIABLE && is_split(pool, ir_pointee(pool, instruction->type));
}

IrBody opt_split_opaque_variables(Pool *pool, IrBody body)
{
    uint32_t first = 0;
    while (first < body.count && !is_split_variable(pool, &body.instructions[first]))
        first++;
    if (first == body.count)
        return body;
    Piece *pieces = ARENA_ARRAY(&pool->scratch, Piece, body.count);
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next(&copier);) {
        Value address = copier.operands.count ? ir_operands(&body, copier.index).items[0] : 0;
        const Piece *piece = ir_is_local(address) && pieces[ir_index(address)].parts
                                 ? &pieces[ir_index(address)]
                                 : NULL;
        if (is_split_variable(pool, &body.instructions[copier.index])) {
            pieces[copier.index] = make_piece(&builder, ir_pointee(pool, copier.type));
        } else if (!piece) {
            ir_copier_keep(&copier);
        } else if (copier.op == IR_MEMBER) {
            pieces[copier.index] = piece->parts[ir_integer_value(pool, copier.operands.items[1])];
            ir_copier_set(&copier, pieces[copier.index].address);
        } else if (copier.op == IR_LOAD) {
            ir_copier_set(&copier, load_piece(&builder, piece, copier.type));
        } else if (copier.op == IR_STORE) {
            store_piece(&builder, piece, copier.operands.items[1]);
        } else {
            ir_fatal(pool, builder.location, E_DYNAMIC_RESOURCE,
                     "a value that holds resources has no address");
        }
    }
    return builder.body;
}
