// Removes the variables that are written only whole, and only in the region that declares them:
// most parameters and locals. Each load is then the last value stored, so this needs no types and
// can be done once, on generic code, for every link.
#include "prelink/prelink.h"

#include "ir/body.h"

// What is known of a variable. For a member of one, only `variable` is used.
typedef struct Local {
    uint32_t variable; // 1 + its index; 0 for any other instruction
    uint32_t region;   // the instruction that starts its region, plus one
    uint32_t depth : 28;
    uint32_t is_written : 1, is_rewritten : 1, has_members : 1, stays : 1;
} Local;

typedef struct Survey {
    const Pool *pool;
    IrBody body;
    Local *locals;
    WordVec regions;
} Survey;

static void note_use(Survey *survey, const Instruction *instruction, uint32_t position,
                     Value address)
{
    uint32_t variable = survey->locals[ir_index(address)].variable;
    Local *local = &survey->locals[variable - 1];
    bool is_inside = local->depth < survey->regions.count &&
                     survey->regions.items[local->depth] == local->region;
    if (instruction->op == IR_STORE && !position && variable - 1 == ir_index(address)) {
        local->stays |= !is_inside || local->depth + 1u != survey->regions.count ||
                        ir_type_of(survey->pool, &survey->body, instruction->operands[1]) !=
                            ir_pointee(survey->pool, survey->body.instructions[variable - 1].type);
        local->is_rewritten = local->is_written;
        local->is_written = true;
    } else if (instruction->op == IR_MEMBER &&
               ir_is_integer(survey->pool, instruction->operands[1])) {
        survey->locals[instruction - survey->body.instructions].variable = variable;
        local->has_members = true;
    } else if (instruction->op != IR_LOAD) {
        local->stays = true;
    }
    // The address of a member stands for its value where it is made, not where it is loaded.
    local->stays |= !is_inside || !local->is_written || (local->has_members && local->is_rewritten);
}

static void follow_regions(Survey *survey, Arena *arena, uint32_t index)
{
    IrOp op = survey->body.instructions[index].op;
    bool opens = ir_op_opens_construct(op) || op == IR_EXPAND;
    survey->regions.count -= !opens;
    if (op != IR_END && op != IR_EXPANDED)
        VEC_PUSH(arena, &survey->regions, index + 1);
}

static void find_locals(Survey *survey, Arena *arena)
{
    VEC_PUSH(arena, &survey->regions, 0);
    for (uint32_t i = 0; i < survey->body.count; i++) {
        const Instruction *instruction = &survey->body.instructions[i];
        IrOp op = instruction->op;
        survey->locals[i] = (Local){0};
        if (ir_op_is(op, OP_COMPONENTWISE))
            continue;
        if (op == IR_VARIABLE)
            survey->locals[i] =
                (Local){i + 1, VEC_LAST(&survey->regions), survey->regions.count - 1};
        Ids operands = ir_operands(&survey->body, i);
        for (uint32_t j = 0; j < operands.count; j++) {
            if (ir_is_local(operands.items[j]) &&
                survey->locals[ir_index(operands.items[j])].variable)
                note_use(survey, instruction, j, operands.items[j]);
        }
        if (ir_op_is(op, OP_STRUCTURE) || op == IR_EXPAND || op == IR_EXPANDED)
            follow_regions(survey, arena, i);
    }
}

static bool is_removed(const Local *locals, Value address)
{
    uint32_t variable = ir_is_local(address) ? locals[ir_index(address)].variable : 0;
    return variable && !locals[variable - 1].stays;
}

void prelink_remove_locals(Pool *pool, Id id)
{
    IrBody body = ir_body(pool, id);
    if (!(body.flags & OP_DECLARES))
        return;
    ArenaMark mark = arena_mark(&pool->scratch);
    Local *locals = arena_take(&pool->scratch, body.count * sizeof(Local));
    find_locals(&(Survey){pool, body, locals}, &pool->scratch);
    // An address that is removed has the value stored there.
    Value *values = arena_take(&pool->scratch, body.count * sizeof(Value));
    IrBody kept = {body.instructions, body.locations, body.overflow};
    for (uint32_t i = 0; i < body.count; i++) {
        Instruction *instruction = (Instruction *)&body.instructions[i];
        Value address = instruction->op == IR_VARIABLE ? IR_LOCAL | i : instruction->operands[0];
        if (!ir_op_is(instruction->op, OP_ACCESSES | OP_DECLARES) || !is_removed(locals, address)) {
            if (is_removed(locals, IR_LOCAL | i)) {
                instruction->op = IR_EXTRACT;
                instruction->type = ir_pointee(pool, instruction->type);
            }
            values[i] = instruction->op ? ir_move_instruction(&kept, &body, i, values) : 0;
        } else if (instruction->op == IR_LOAD) {
            values[i] = values[ir_index(address)];
        } else if (instruction->op == IR_STORE) {
            Value value = instruction->operands[1];
            values[ir_index(address)] = ir_is_local(value) ? values[ir_index(value)] : value;
        }
    }
    ir_replace_body(pool, id, &kept);
    arena_release(&pool->scratch, mark);
}
