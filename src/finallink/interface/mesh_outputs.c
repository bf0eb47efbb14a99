// Finds the code that reads the outputs of a mesh shader, which Vulkan forbids.
#include "finallink/link.h"

// Whether an address in code that is not yet linked is inside an output of a mesh shader.
static bool is_mesh_output(Link *link, const IrBody *body, Value address)
{
    Pool *pool = link->pool;
    Value root = ir_address_root(body, address);
    Id callee = ir_op_of(body, root) == IR_CALL ? ir_operands(body, ir_index(root)).items[0] : 0;
    return !ir_is_local(callee) && ir_kind(pool, callee) == NODE_REFERENCE &&
           symbols_attribute(link->symbols, ir_operand(pool, callee, 0), WORD___write_only);
}

// Whether a call reads what its operand at `position` addresses.
static bool reads_argument(Link *link, Ids operands, uint32_t position)
{
    Pool *pool = link->pool;
    if (!position || ir_kind(pool, operands.items[0]) != NODE_REFERENCE)
        return false;
    Ids parameters = ir_items(
        pool, symbols_decl_of(link->symbols, operands.items[0], PART_SIGNATURE)->parameters);
    uint32_t from_end = operands.count - position;
    return from_end > parameters.count ||
           (ir_field(pool, parameters.items[parameters.count - from_end])->modifiers &
            (MODIFIER_IN | MODIFIER_OUT)) != MODIFIER_OUT;
}

static void check_mesh_function(Link *link, const Decl *decl)
{
    Pool *pool = link->pool;
    IrBody body = ir_body(pool, decl->body);
    ArenaMark mark = arena_mark(&pool->scratch);
    // A load is no read if its value only goes to a variable that nothing else names.
    bool *is_used = ARENA_ARRAY(&pool->scratch, bool, body.count);
    for (int counts_stores = 0; counts_stores < 2; counts_stores++) {
        for (uint32_t i = 0; i < body.count; i++) {
            Ids operands = ir_operands(&body, i);
            bool sets_variable = body.instructions[i].op == IR_STORE &&
                                 ir_op_of(&body, operands.items[0]) == IR_VARIABLE;
            if (sets_variable && !(counts_stores && is_used[ir_index(operands.items[0])]))
                continue;
            IR_FOR_EACH (operand, operands) {
                if (ir_is_local(operand))
                    is_used[ir_index(operand)] = true;
            }
        }
    }
    for (uint32_t i = 0; i < body.count; i++) {
        IrOp op = body.instructions[i].op;
        Ids operands = ir_operands(&body, i);
        for (uint32_t k = 0; k < operands.count && (op == IR_LOAD || op == IR_CALL); k++) {
            if (is_mesh_output(link, &body, operands.items[k]) &&
                (op == IR_LOAD ? is_used[i] : reads_argument(link, operands, k)))
                ir_error(pool, body.locations[i], E_BAD_VARYING,
                         "the outputs of a mesh shader cannot be read");
        }
    }
    arena_release(&pool->scratch, mark);
}

// Inlining loses the difference between a read and the copy of an `out` argument, so this looks at
// the source of every instance.
void link_check_mesh_outputs(Link *link)
{
    Pool *pool = link->pool;
    Map checked = {0};
    for (uint32_t i = 0; i < link->instances.capacity; i++) {
        Id instance = link->instances.slots[i].value;
        Id source =
            ir_kind(pool, instance) == NODE_FUNCTION ? ir_function(pool, instance)->source : 0;
        if (ir_kind(pool, source) != NODE_REFERENCE ||
            map_get(&checked, ir_operand(pool, source, 0)))
            continue;
        map_put(&pool->arena, &checked, ir_operand(pool, source, 0), 1);
        const Decl *decl = symbols_decl_of(link->symbols, source, PART_SIGNATURE);
        if (decl->body && decl->module != MODULE_BUILTIN)
            check_mesh_function(link, decl);
    }
}
