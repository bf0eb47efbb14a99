// How the builder finds the pure instruction in scope that equals a new one.
#pragma once

#include "ir/builder.h"

#include <string.h>

void ir_grow_numbering(IrBuilder *builder);

static inline uint32_t *ir_bucket(IrBuilder *builder, uint32_t hash)
{
    IrNumbering *numbering = &builder->numbering;

    return &numbering->buckets[hash & (numbering->bucket_count - 1)];
}

static inline void ir_number_next(IrBuilder *builder, uint32_t hash, uint32_t *bucket)
{
    IrNumbering *numbering = &builder->numbering;
    numbering->entries.items[numbering->entries.count++] =
        (IrNumbered){IR_LOCAL | builder->body.count, hash, *bucket};
    *bucket = numbering->entries.count;
}

// An equal instruction in scope. Otherwise 0, and the caller must append this one next. The
// entries must have room.
static inline Value ir_number(IrBuilder *builder, Instruction instruction)
{
    uint64_t halves[2];
    memcpy(halves, &instruction, sizeof halves);
    uint32_t hash =
        (uint32_t)((halves[0] * 0xC2B2AE3D27D4EB4Fu + halves[1]) * 0x9E3779B97F4A7C15u >> 32) +
        instruction.operands[0];
    uint32_t *bucket = ir_bucket(builder, hash);
    for (uint32_t at = *bucket; at;) {
        const IrNumbered *entry = &builder->numbering.entries.items[at - 1];
        if (entry->hash == hash &&
            memcmp(&builder->body.instructions[ir_index(entry->value)], halves, sizeof halves) == 0)
            return entry->value;
        at = entry->previous;
    }
    ir_number_next(builder, hash, bucket);
    return 0;
}

// The same for an instruction whose operands are in the overflow.
Value ir_number_long(IrBuilder *builder, IrOp op, Id type, Ids operands);
void ir_forget_numbered(IrNumbering *numbering, uint32_t kept);
