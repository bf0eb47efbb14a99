// Stores bodies in a pool.
#include "ir/body.h"

#include <string.h>

typedef struct StoredBody {
    uint32_t header[2];
    uint32_t count, overflow_count;
    Instruction instructions[]; // then the locations, then the overflow
} StoredBody;

Id ir_store_body(Pool *pool, const IrBody *body)
{
    size_t size = sizeof(StoredBody) + body->count * (sizeof(Instruction) + sizeof(Location)) +
                  body->overflow_count * sizeof(Value);
    Id id = ir_allocate(pool, NODE_BODY, size);
    StoredBody *stored = (StoredBody *)ir_node(pool, id);
    stored->count = body->count;
    stored->overflow_count = body->overflow_count;
    IrBody copy = ir_body(pool, id);
    if (body->count) {
        memcpy(stored->instructions, body->instructions, body->count * sizeof(Instruction));
        memcpy((Location *)copy.locations, body->locations, body->count * sizeof(Location));
    }
    if (body->overflow_count)
        memcpy((Value *)copy.overflow, body->overflow, body->overflow_count * sizeof(Value));
    return id;
}

IrBody ir_body(const Pool *pool, Id id)
{
    const StoredBody *stored = (const StoredBody *)ir_node(pool, id);
    const Location *locations = (const Location *)(stored->instructions + stored->count);
    return (IrBody){stored->instructions, locations, (const Value *)(locations + stored->count),
                    stored->count, stored->overflow_count};
}

Value ir_address_root(const IrBody *body, Value address)
{
    while (ir_op_of(body, address) == IR_MEMBER)
        address = ir_operands(body, ir_index(address)).items[0];
    return address;
}
