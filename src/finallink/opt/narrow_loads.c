// Replaces the load of a struct or an array, of which only some members are used, by loads of those
// members at the same place. The builder does this by itself for memory that cannot change.
#include "finallink/opt/opt.h"

// A load, or a member taken from another Part.
typedef struct Part {
    uint32_t first_child, next_sibling; // instructions; 0 is none
    bool is_used_whole;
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

// Only the entries of `parts` that are marked are set. Returns whether any has members taken.
static bool find_parts(const Pool *pool, const IrBody *body, uint32_t first, Part *parts,
                       bool *is_part)
{
    bool has_any = false;
    for (uint32_t i = first; i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        if (ir_op_is(instruction->op, OP_COMPONENTWISE))
            continue;
        if (loads_members(pool, instruction)) {
            is_part[i] = true;
            parts[i] = (Part){0};
        }
        IR_FOR_EACH (operand, ir_operands(body, i)) {
            if (!ir_is_local(operand) || !is_part[ir_index(operand)])
                continue;
            Part *whole = &parts[ir_index(operand)];
            if (instruction->op != IR_EXTRACT || !ir_is_integer(pool, instruction->operands[1]) ||
                !has_members(pool, ir_type_of(pool, body, operand))) {
                whole->is_used_whole = true;
                continue;
            }
            has_any = is_part[i] = true;
            parts[i] = (Part){.next_sibling = whole->first_child};
            whole->first_child = i;
        }
    }
    return has_any;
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
    Part *parts = arena_take(&pool->scratch, body.count * sizeof(Part));
    bool *is_part = ARENA_ARRAY(&pool->scratch, bool, body.count);
    if (!find_parts(pool, &body, first, parts, is_part))
        return body;
    while (first < body.count &&
           !(is_part[first] && body.instructions[first].op == IR_LOAD && is_divided(&parts[first])))
        first++;
    if (first == body.count)
        return body;
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count + body.count / 8);
    builder.keeps_structure = true;
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next_marked(&copier, is_part);) {
        if (copier.op == IR_LOAD && is_part[copier.index] && is_divided(&parts[copier.index]))
            load_members(&copier, parts, copier.index, copier.operands.items[0]);
        else if (!copier.values[copier.index])
            ir_copier_keep(&copier);
    }
    return builder.folded_count ? opt_remove_dead_code(pool, builder.body) : builder.body;
}
