// Removes the variables for which each load has one store that it must see: most parameters and
// locals. This needs no types, so it is done once, on generic code, for every link.
#include "prelink/prelink.h"

#include "ir/body.h"

// Instructions are numbered from 1 here, so that 0 is never.
typedef struct Local {
    uint32_t variable, last_store, last_read;
    uint32_t region, depth; // of the last store
    bool is_rewritten, has_members, stays;
} Local;

typedef struct Survey {
    Pool *pool;
    IrBody body;
    VEC(Local) locals; // the first stays
    uint32_t *numbers; // for each address of a variable or of its member, an index into `locals`
    WordVec regions, loops; // those that are open, by the instruction that starts each
} Survey;

static inline uint32_t number_of(const Survey *survey, Value value)
{
    return ir_is_local(value) ? survey->numbers[ir_index(value)] : 0;
}

static void note_read(const Survey *survey, Local *local, uint32_t at)
{
    local->stays |= !local->last_store || local->depth > survey->regions.count ||
                    survey->regions.items[local->depth - 1] != local->region;
    local->last_read = at;
}

static void note_store(const Survey *survey, Local *local, const Instruction *store, uint32_t at)
{
    Id type = survey->body.instructions[local->variable - 1].type;
    local->stays |= ir_index(store->operands[0]) + 1 != local->variable ||
                    ir_type_of(survey->pool, &survey->body, store->operands[1]) !=
                        ir_pointee(survey->pool, type);
    // The next iteration of a loop would read this store, and the first reads the last.
    for (uint32_t i = survey->loops.count;
         i-- && survey->loops.items[i] > local->last_store && !local->stays;)
        local->stays = survey->loops.items[i] < local->last_read;
    local->is_rewritten = local->last_store;
    local->last_store = at;
    local->depth = survey->regions.count;
    local->region = VEC_LAST(&survey->regions);
}

static void follow_regions(Survey *survey, IrOp op, uint32_t at)
{
    Arena *arena = &survey->pool->scratch;
    bool ends = op == IR_END || op == IR_EXPANDED;
    if (op == IR_LOOP || op == IR_EXPAND)
        VEC_PUSH(arena, &survey->loops, at);
    if (!ir_op_opens_construct(op) && op != IR_EXPAND) {
        IrOp start =
            survey->body.instructions[survey->regions.items[--survey->regions.count] - 1].op;
        survey->loops.count -= ends && (start == IR_CONTINUING || start == IR_EXPAND);
    }
    if (!ends)
        VEC_PUSH(arena, &survey->regions, at);
}

static void note_instruction(Survey *survey, uint32_t index)
{
    const Instruction *instruction = &survey->body.instructions[index];
    IrOp op = instruction->op;
    Ids escaping = ir_operands(&survey->body, index);
    uint32_t number = escaping.count ? number_of(survey, escaping.items[0]) : 0;
    Local *local = &survey->locals.items[number];
    if (op == IR_VARIABLE) {
        survey->numbers[index] = survey->locals.count;
        VEC_PUSH(&survey->pool->scratch, &survey->locals, {.variable = index + 1});
    } else if (op == IR_LOAD) {
        note_read(survey, local, index + 1);
        return;
    } else if (op == IR_STORE && number) {
        note_store(survey, local, instruction, index + 1);
        escaping = ids_from(escaping, 1);
    } else if (op == IR_MEMBER && ir_is_integer(survey->pool, instruction->operands[1])) {
        note_read(survey, local, index + 1);
        survey->numbers[index] = number;
        local->has_members = true;
        return;
    } else if (ir_op_is(op, OP_STRUCTURE) || op == IR_EXPAND || op == IR_EXPANDED) {
        follow_regions(survey, op, index + 1);
    }
    IR_FOR_EACH (operand, escaping)
        survey->locals.items[number_of(survey, operand)].stays = true;
}

static void find_locals(Survey *survey)
{
    Arena *arena = &survey->pool->scratch;
    survey->numbers = ARENA_ARRAY(arena, uint32_t, survey->body.count);
    VEC_PUSH(arena, &survey->locals, {.stays = true});
    VEC_PUSH(arena, &survey->regions, 0);
    for (uint32_t i = 0; i < survey->body.count; i++) {
        IrOp op = survey->body.instructions[i].op;
        if (!ir_op_is(op, OP_COMPONENTWISE) && op != IR_EXTRACT)
            note_instruction(survey, i);
    }
    // The address of a member stands for its value where it is made, not where it is loaded.
    VEC_FOR_EACH (local, &survey->locals)
        local->stays |= local->has_members && local->is_rewritten;
}

void prelink_remove_locals(Pool *pool, Id id)
{
    const IrBody body = ir_body(pool, id);
    if (!(body.flags & OP_DECLARES))
        return;
    ArenaMark mark = arena_mark(&pool->scratch);
    Survey survey = {pool, body};
    find_locals(&survey);
    // An address that is removed has the value stored there.
    Value *values = arena_take(&pool->scratch, body.count * sizeof(Value));
    IrBody kept = {body.instructions, body.locations, body.overflow};
    for (uint32_t i = 0; i < body.count; i++) {
        Instruction *instruction = (Instruction *)&body.instructions[i];
        Value address =
            ir_op_is(instruction->op, OP_ACCESSES) ? instruction->operands[0] : IR_LOCAL | i;
        if (survey.locals.items[number_of(&survey, address)].stays) {
            values[i] = instruction->op ? ir_move_instruction(&kept, &body, i, values) : 0;
        } else if (instruction->op == IR_LOAD) {
            values[i] = values[ir_index(address)];
        } else if (instruction->op == IR_STORE) {
            Value value = instruction->operands[1];
            values[ir_index(address)] = ir_is_local(value) ? values[ir_index(value)] : value;
        } else if (instruction->op == IR_MEMBER) {
            instruction->op = IR_EXTRACT;
            instruction->type = ir_pointee(pool, instruction->type);
            values[i] = ir_move_instruction(&kept, &body, i, values);
        }
    }
    ir_replace_body(pool, id, &kept);
    arena_release(&pool->scratch, mark);
}
