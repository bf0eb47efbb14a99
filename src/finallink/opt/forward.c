// Follows the contents of the memory that only this thread can reach: the locals that were not
// promoted, `inout` parameters and static variables.
#include "finallink/opt/nesting.h"
#include "finallink/opt/opt.h"
#include "ir/program.h"

// How many stores to other parts of a variable a known value is followed past.
enum { MAX_PASSED_STORES = 16 };

// Instructions are numbered from 1 here, so that 0 is never.
typedef struct Access {
    uint32_t at;
    uint32_t depth, region;
    uint32_t previous_store; // in the same variable
    Value address, value;
    bool is_store;
} Access;

typedef struct Forwarder {
    Pool *pool;
    const IrBody *body;
    Replacements *replacements;
    VEC(Access) accesses; // the first is none
    Map by_address;       // to the last access
    Map last_stores;      // of each variable, to an access
    Map last_loads;       // of each variable, to an instruction
    WordVec regions;      // those open, by the instruction that starts each
    uint32_t last_unknown_write, last_unknown_read;
} Forwarder;

static bool is_private(const Pool *pool, const IrBody *body, Value root)
{
    return ir_is_local(root) ? ir_is_whole_variable(body, root)
                             : ir_kind(pool, root) == NODE_VARIABLE &&
                                   ir_variable(pool, root)->storage == STORAGE_PRIVATE;
}

static Value outer_address(const IrBody *body, Value address)
{
    return ir_operands(body, ir_index(address)).items[0];
}

static uint32_t depth_of(const IrBody *body, Value address)
{
    uint32_t depth = 0;
    for (; ir_op_of(body, address) == IR_MEMBER; depth++)
        address = outer_address(body, address);
    return depth;
}

// For two addresses in one variable.
static bool are_apart(const Pool *pool, const IrBody *body, Value first, Value second)
{
    uint32_t first_depth = depth_of(body, first);
    uint32_t second_depth = depth_of(body, second);
    for (; first_depth > second_depth; first_depth--)
        first = outer_address(body, first);
    for (; second_depth > first_depth; second_depth--)
        second = outer_address(body, second);
    for (; first != second;
         first = outer_address(body, first), second = outer_address(body, second)) {
        Value one = ir_operands(body, ir_index(first)).items[1];
        Value other = ir_operands(body, ir_index(second)).items[1];
        if (ir_is_integer(pool, one) && ir_is_integer(pool, other) &&
            ir_integer_value(pool, one) != ir_integer_value(pool, other))
            return true;
    }
    return false;
}

static bool still_holds(const Forwarder *forwarder, const Access *known, uint32_t last_store)
{
    if (known->at <= forwarder->last_unknown_write || known->depth > forwarder->regions.count ||
        forwarder->regions.items[known->depth - 1] != known->region)
        return false;
    const Access *store = &forwarder->accesses.items[last_store];
    for (int passed = 0; store->at > known->at; passed++) {
        if (passed == MAX_PASSED_STORES ||
            !are_apart(forwarder->pool, forwarder->body, store->address, known->address))
            return false;
        store = &forwarder->accesses.items[store->previous_store];
    }
    return true;
}

static void follow_access(Forwarder *forwarder, uint32_t index, bool is_store)
{
    Pool *pool = forwarder->pool;
    const IrBody *body = forwarder->body;
    Ids operands = ir_operands(body, index);
    Value root = ir_address_root(body, operands.items[0]);
    if (ir_op_of(body, root) == IR_DEREFERENCE) { // a pointer can lead to any variable
        forwarder->last_unknown_read = index + 1;
        forwarder->last_unknown_write = is_store ? index + 1 : forwarder->last_unknown_write;
    }
    if (!is_private(pool, body, root))
        return;
    if (!forwarder->accesses.count)
        VEC_PUSH(&pool->scratch, &forwarder->accesses, {0});
    Access access = {index + 1,
                     forwarder->regions.count,
                     VEC_LAST(&forwarder->regions),
                     map_get(&forwarder->last_stores, root),
                     operands.items[0],
                     is_store ? operands.items[1] : IR_LOCAL | index,
                     is_store};
    Access known = forwarder->accesses.items[map_get(&forwarder->by_address, access.address)];
    if (!is_store && still_holds(forwarder, &known, access.previous_store)) {
        opt_replace(pool, body, forwarder->replacements, index, known.value);
        return;
    }
    if (is_store && known.value == access.value &&
        still_holds(forwarder, &known, access.previous_store)) {
        opt_replace(pool, body, forwarder->replacements, index, IR_LOCAL | index);
        return;
    }
    if (is_store && known.is_store && known.region == access.region &&
        known.at > forwarder->last_unknown_read && known.at > map_get(&forwarder->last_loads, root))
        opt_replace(pool, body, forwarder->replacements, known.at - 1, IR_LOCAL | (known.at - 1));
    map_put(&pool->scratch, &forwarder->by_address, access.address, forwarder->accesses.count);
    if (is_store)
        map_put(&pool->scratch, &forwarder->last_stores, root, forwarder->accesses.count);
    else
        map_put(&pool->scratch, &forwarder->last_loads, root, access.at);
    VEC_PUSH(&pool->scratch, &forwarder->accesses, access);
}

void opt_forward_stores(Pool *pool, const IrBody *body, Replacements *replacements)
{
    Forwarder forwarder = {.pool = pool, .body = body, .replacements = replacements};
    VEC_PUSH(&pool->scratch, &forwarder.regions, 0);
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (op == IR_LOAD || op == IR_STORE) {
            follow_access(&forwarder, i, op == IR_STORE);
            continue;
        }
        if (ir_op_is(op, OP_PURE))
            continue;
        forwarder.last_unknown_read = i + 1;
        if (op == IR_LOOP || (ir_op_is(op, OP_EFFECT) && !opt_is_pure_call(pool, body, i)))
            forwarder.last_unknown_write = i + 1;
        if (!ir_op_is(op, OP_STRUCTURE))
            continue;
        forwarder.regions.count -= !ir_op_opens_construct(op);
        if (op != IR_END)
            VEC_PUSH(&pool->scratch, &forwarder.regions, i + 1);
    }
}
