// Replaces the load of a struct or an array, of which only some members are used, by loads of those
// members at the same place. The builder does this by itself for memory that cannot change.
#include "finallink/opt/opt.h"

// A load, or a member taken from another Part.
typedef struct Part {
    uint32_t first_child, next_sibling; // instructions; 0 is none
    bool is_part, is_used_whole;
} Part;

static bool has_members(const Pool *pool, Id type)
{
    return (ir_kind(pool, type) == TYPE_RECORD || ir_kind(pool, type) == TYPE_ARRAY) &&
           !ir_has(pool, type, NODE_HAS_OPAQUE);
}

static bool loads_members(const Pool *pool, const Instruction *instruction)
{
    return instruction->op == IR_LOAD && has_members(pool, instruction->type);
}

static void find_parts(const Pool *pool, const IrBody *body, uint32_t first, Part *parts)
{
    for (uint32_t i = first; i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        parts[i].is_part = loads_members(pool, instruction);
        IR_FOR_EACH (operand, ir_operands(body, i)) {
            Part *whole = ir_is_local(operand) ? &parts[ir_index(operand)] : NULL;
            if (!whole || !whole->is_part)
                continue;
            if (instruction->op != IR_EXTRACT || !ir_is_integer(pool, instruction->operands[1]) ||
                !has_members(pool, ir_type_of(pool, body, operand))) {
                whole->is_used_whole = true;
                continue;
            }
            parts[i] = (Part){.next_sibling = whole->first_child, .is_part = true};
            whole->first_child = i;
        }
    }
}

static bool is_divided(const Part *part)
{
    return part->first_child && !part->is_used_whole;
}

// Gives each member its value, or if it is divided in turn, its address.
static void load_members(IrCopier *copier, const Part *parts, uint32_t whole, Value address)
{
    for (uint32_t at = parts[whole].first_child; at; at = parts[at].next_sibling) {
        Value member =
            ir_emit_member(copier->builder, address, ir_operands(&copier->source, at).items[1]);
        if (is_divided(&parts[at]))
            load_members(copier, parts, at, member);
        copier->values[at] =
            is_divided(&parts[at]) ? member : ir_emit_load(copier->builder, member);
    }
}

IrBody opt_narrow_loads(Pool *pool, IrBody body)
{
    uint32_t first = body.flags & OP_ACCESSES ? 0 : body.count;
    while (first < body.count && !loads_members(pool, &body.instructions[first]))
        first++;
    if (first == body.count)
        return body;
    Part *parts = ARENA_ARRAY(&pool->scratch, Part, body.count);
    find_parts(pool, &body, first, parts);
    while (first < body.count &&
           !(body.instructions[first].op == IR_LOAD && is_divided(&parts[first])))
        first++;
    if (first == body.count)
        return body;
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next_unsettled(&copier);) {
        if (copier.op == IR_LOAD && is_divided(&parts[copier.index]))
            load_members(&copier, parts, copier.index, copier.operands.items[0]);
        else if (!copier.values[copier.index])
            ir_copier_keep(&copier);
    }
    return builder.folded_count ? opt_remove_dead_code(pool, builder.body) : builder.body;
}
