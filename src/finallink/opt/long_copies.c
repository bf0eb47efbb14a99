// Copies and clears long arrays with loops. A driver unrolls the load or the store of a whole one,
// and can then take a minute to compile it.
#include "finallink/opt/steps.h"

// No GPU gives a thread more registers, so a longer array is in memory anyway.
enum { MAX_SCALARS_AT_ONCE = 256 };
// Keeps the code for one store small, however structs nest.
enum { MAX_PIECES = 128 };

typedef struct Copies {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    Map sizes;
    // By instructions of the source.
    uint32_t last_effect;
    uint32_t *last_stores; // to each variable; these do not count as effects
} Copies;

// Both stop just past their limits.
typedef struct Size {
    uint32_t scalars;
    uint32_t pieces; // the loops and fields that a copy becomes; 0 without a long array
} Size;

static uint32_t capped(uint64_t count, uint32_t limit)
{
    return count > limit ? limit + 1 : (uint32_t)count;
}

static Size size_of(Copies *copies, Id type)
{
    Pool *pool = copies->pool;
    NodeKind kind = ir_kind(pool, type);
    bool has_parts = kind == TYPE_RECORD || kind == TYPE_ARRAY || ir_kind_is_shaped(kind);
    int64_t length = has_parts ? ir_element_count(pool, type) : 0;
    uint32_t known = length > 0 ? map_get(&copies->sizes, type) : 1;
    if (known)
        return (Size){known & UINT16_MAX, known >> 16};
    uint64_t scalars = 0;
    uint64_t pieces = 0;
    for (uint32_t i = 0; i < (kind == TYPE_RECORD ? length : 1); i++) {
        Size part = size_of(copies, ir_element_type(pool, type, i));
        scalars += part.scalars * (kind == TYPE_RECORD ? 1 : (uint64_t)length);
        pieces += part.pieces;
    }
    if (kind == TYPE_RECORD ? pieces : scalars > MAX_SCALARS_AT_ONCE)
        pieces += kind == TYPE_RECORD ? (uint64_t)length : 1;
    Size size = {capped(scalars, MAX_SCALARS_AT_ONCE), capped(pieces, MAX_PIECES)};
    map_put(&pool->scratch, &copies->sizes, type, size.scalars | size.pieces << 16);
    return size;
}

static bool is_long(Copies *copies, Id type)
{
    NodeKind kind = ir_kind(copies->pool, type);
    if ((kind != TYPE_RECORD && kind != TYPE_ARRAY) || ir_has(copies->pool, type, NODE_HAS_OPAQUE))
        return false;
    uint32_t pieces = size_of(copies, type).pieces;
    return pieces && pieces <= MAX_PIECES;
}

static void copy_memory(Copies *copies, Value to, Value from);

static void copy_member(Copies *copies, Value to, Value from, Value index)
{
    Value source = from ? ir_emit_member(&copies->builder, from, index) : 0;
    copy_memory(copies, ir_emit_member(&copies->builder, to, index), source);
}

static void copy_elements(Copies *copies, Value to, Value from, int64_t length)
{
    Pool *pool = copies->pool;
    IrBuilder *builder = &copies->builder;
    Value counter = ir_emit_temporary(builder, ir_int(pool, 0));
    copy_member(copies, to, from, ir_open_counted_loop(builder, counter, length));
    ir_close_counted_loop(builder, counter);
}

// Without a source, it stores zeros.
static void copy_memory(Copies *copies, Value to, Value from)
{
    Pool *pool = copies->pool;
    IrBuilder *builder = &copies->builder;
    Id type = ir_pointee(pool, ir_value_type(builder, to));
    if (!is_long(copies, type)) {
        ir_emit_store(builder, to, from ? ir_emit_load(builder, from) : ir_zero(pool, type));
    } else if (ir_kind(pool, type) == TYPE_ARRAY) {
        copy_elements(copies, to, from, ir_element_count(pool, type));
    } else {
        for (uint32_t i = 0; i < ir_element_count(pool, type); i++)
            copy_member(copies, to, from, ir_int(pool, i));
    }
}

// Whether the value is a load whose memory holds it still, and will while the current store goes
// on. Two places of one type are the same or apart, unless both come from pointers.
static bool is_still_there(const Copies *copies, Value value)
{
    const IrBody *body = &copies->copier.source;
    if (ir_op_of(body, value) != IR_LOAD)
        return false;
    Ids store = ir_operands(body, copies->copier.index);
    Value to = ir_address_root(body, store.items[0]);
    Value from = ir_address_root(body, ir_operands(body, ir_index(value)).items[0]);
    if (ir_is_immutable(copies->pool, body, from))
        return true;
    if (ir_index(value) < copies->last_effect ||
        ir_index(value) < ir_look_up(copies->last_stores, from, 0))
        return false;
    if (value == store.items[1])
        return ir_op_of(body, to) != IR_DEREFERENCE || ir_op_of(body, from) != IR_DEREFERENCE;
    return to != from && (ir_op_of(body, to) == IR_VARIABLE || ir_op_of(body, from) == IR_VARIABLE);
}

static bool has_long_part(Copies *copies, Ids parts)
{
    IR_FOR_EACH (part, parts) {
        if (is_long(copies, ir_type_of(copies->pool, &copies->copier.source, part)))
            return true;
    }
    return false;
}

// The value is one of the source.
static void store_value(Copies *copies, Value to, Value value)
{
    Pool *pool = copies->pool;
    const IrBody *body = &copies->copier.source;
    Id type = ir_type_of(pool, body, value);
    Ids operands = ir_is_local(value) ? ir_operands(body, ir_index(value)) : (Ids){0};
    bool is_divided = is_long(copies, type);
    if (is_divided && value == ir_zero(pool, type)) {
        copy_memory(copies, to, 0);
    } else if (is_divided && is_still_there(copies, value)) {
        copy_memory(copies, to, ir_copy_of(&copies->copier, operands.items[0]));
    } else if (is_divided && ir_op_of(body, value) == IR_CONSTRUCT &&
               has_long_part(copies, operands)) {
        for (uint32_t i = 0; i < operands.count; i++)
            store_value(copies, ir_emit_member(&copies->builder, to, ir_int(pool, i)),
                        operands.items[i]);
    } else {
        ir_emit_store(&copies->builder, to, ir_copy_of(&copies->copier, value));
    }
}

static bool stores_long(Copies *copies, const IrBody *body, uint32_t index)
{
    return body->instructions[index].op == IR_STORE &&
           is_long(copies, ir_type_of(copies->pool, body, body->instructions[index].operands[1]));
}

// Where a pointer can lead to a variable, nothing is known to be apart.
static bool has_work(Copies *copies, const IrBody *body)
{
    bool has = false;
    for (uint32_t i = 0; body->flags & OP_ACCESSES && i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        if (instruction->op == IR_ADDRESS_OF &&
            ir_op_of(body, ir_address_root(body, instruction->operands[0])) == IR_VARIABLE)
            return false;
        has |= stores_long(copies, body, i);
    }
    return has;
}

static IrBody with_loops(Copies *copies, const IrBody *body)
{
    Pool *pool = copies->pool;
    IrCopier *copier = &copies->copier;
    copies->last_stores = ARENA_ARRAY(&pool->scratch, uint32_t, body->count);
    ir_builder_start(&copies->builder, pool, &pool->scratch, body->count + body->count / 4);
    for (ir_copier_start(copier, &copies->builder, body); ir_copier_next(copier);) {
        Ids written = ir_operands(body, copier->index);
        if (stores_long(copies, body, copier->index))
            store_value(copies, copier->operands.items[0], written.items[1]);
        else
            ir_copier_keep(copier);
        Value target = copier->op == IR_STORE ? ir_address_root(body, written.items[0]) : 0;
        if (ir_op_of(body, target) == IR_VARIABLE)
            copies->last_stores[ir_index(target)] = copier->index;
        else if (ir_op_is(copier->op, OP_EFFECT | OP_STRUCTURE))
            copies->last_effect = copier->index;
    }
    return opt_remove_dead_code(pool, opt_promote_variables(pool, copies->builder.body));
}

void link_loop_over_copies(Link *link, Id function)
{
    Pool *pool = link->pool;
    ArenaMark mark = arena_mark(&pool->scratch);
    Copies copies = {.pool = pool};
    IrBody body = opt_body_of(pool, function);
    if (has_work(&copies, &body))
        opt_store_function(link, function, with_loops(&copies, &body));
    arena_release(&pool->scratch, mark);
}
