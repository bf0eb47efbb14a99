// Finds the pure instruction in scope that equals a new one.
#include "ir/numbering.h"

#include "ir/program.h"

enum { FIRST_BUCKET_COUNT = 16 };

bool ir_is_immutable(const Pool *pool, const IrBody *body, Value address)
{
    Value root = ir_address_root(body, address);
    if (ir_is_local(root)) {
        IrOp op = ir_op_of(body, root);
        if (op != IR_BUFFER_ELEMENT && op != IR_BUFFER_CONTENTS)
            return false;
        Id buffer = ir_type_of(pool, body, ir_operands(body, ir_index(root)).items[0]);
        Ids arguments = ir_arguments(pool, buffer); // the third, if there is one, is its access
        return ir_kind_is_opaque(ir_kind(pool, buffer)) &&
               (arguments.count < 3 || arguments.items[2] == pool->known->integers[ACCESS_READ]);
    }
    if (ir_kind(pool, root) != NODE_VARIABLE)
        return false;
    IrStorage storage = ir_variable(pool, root)->storage;
    return storage == STORAGE_PARAMETER || storage == STORAGE_DESCRIPTOR ||
           storage == STORAGE_PUSH_CONSTANT || storage == STORAGE_SPECIALIZATION;
}

static void link_entry(IrNumbering *numbering, uint32_t index)
{
    IrNumbered *entry = &numbering->entries.items[index];
    uint32_t *bucket = &numbering->buckets[entry->hash & (numbering->bucket_count - 1)];
    entry->previous = *bucket;
    *bucket = index + 1;
}

// The first size is chosen for the expected body, about half of which is pure.
void ir_grow_numbering(IrBuilder *builder)
{
    IrNumbering *numbering = &builder->numbering;
    uint32_t count = numbering->bucket_count ? numbering->bucket_count * 2 : FIRST_BUCKET_COUNT;
    while (count * 2 < builder->capacity)
        count *= 2;
    numbering->bucket_count = count;
    numbering->buckets = ARENA_ARRAY(builder->arena, uint32_t, count);
    VEC_RESERVE(builder->arena, &numbering->entries, count + count / 2 - numbering->entries.count);
    for (uint32_t i = 0; i < numbering->entries.count; i++)
        link_entry(numbering, i);
}

static bool is_equal(const IrBody *body, uint32_t index, IrOp op, Id type, Ids operands)
{
    const Instruction *instruction = &body->instructions[index];
    if (instruction->op != op || instruction->type != type || instruction->count != operands.count)
        return false;
    const Value *others = ir_operands(body, index).items;
    for (uint32_t i = 0; i < operands.count; i++) {
        if (others[i] != operands.items[i])
            return false;
    }
    return true;
}

Value ir_number_long(IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    IrNumbering *numbering = &builder->numbering;

    if (numbering->entries.count == numbering->entries.capacity)
        ir_grow_numbering(builder);
    uint64_t mixed = op + (uint64_t)type * IR_OP_COUNT;
    for (uint32_t i = 0; i < operands.count; i++)
        mixed = ((mixed << 23 | mixed >> 41) ^ operands.items[i]) * 0x9E3779B97F4A7C15u;
    uint32_t hash = (uint32_t)(mixed >> 32);
    uint32_t *bucket = ir_bucket(builder, hash);
    for (uint32_t at = *bucket; at;) {
        const IrNumbered *entry = &numbering->entries.items[at - 1];
        if (entry->hash == hash &&
            is_equal(&builder->body, ir_index(entry->value), op, type, operands))
            return entry->value;
        at = entry->previous;
    }
    ir_number_next(builder, hash, bucket);
    return 0;
}

void ir_forget_numbered(IrNumbering *numbering, uint32_t kept)
{
    while (numbering->entries.count > kept) {
        const IrNumbered *entry = &numbering->entries.items[--numbering->entries.count];
        numbering->buckets[entry->hash & (numbering->bucket_count - 1)] = entry->previous;
    }
}
