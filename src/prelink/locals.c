// Removes the variables for which each load has one store that it must see: most parameters and
// locals. This needs no types, so it is done once, on generic code, for every link.
#include "prelink/prelink.h"

#include "ir/body.h"

// Instructions are numbered from 1 here, so that 0 is never.
typedef struct Local {
    uint32_t variable, last_store, last_read;
    uint32_t region; // of the last store
    bool is_rewritten, has_inner_members, has_early_member, stays;

} Local;

typedef struct Survey {
    Pool *pool;
    IrBody body;
    VEC(Local) locals; // the first stays
    uint32_t *numbers; // for each address of a variable or of its member, an index into `locals`
    bool *is_open;     // for each region
    uint32_t insert_count;
    bool has_work;
    WordVec regions, loops; // those that are open, by the instruction that starts each
} Survey;

static inline uint32_t number_of(const Survey *survey, Value value)
{
    return ir_is_local(value) ? survey->numbers[ir_index(value)] : 0;
}

// Whether the last store is on every way to here.
static bool is_at_hand(const Survey *survey, const Local *local)
{
    return survey->is_open[local->region];
}

static void note_read(const Survey *survey, Local *local, uint32_t at)
{
    local->stays |= !is_at_hand(survey, local);
    local->last_read = at;
}

static void note_store(Survey *survey, Local *local, const Instruction *store, uint32_t at)
{
    Value address = store->operands[0];
    local->stays |= ir_type_of(survey->pool, &survey->body, store->operands[1]) !=
                    ir_operand(survey->pool, survey->body.instructions[ir_index(address)].type, 0);
    if (ir_index(address) + 1 != local->variable) { // it reads the rest
        Id type = survey->body.instructions[local->variable - 1].type;
        local->stays |= ir_kind(survey->pool, ir_pointee(survey->pool, type)) != TYPE_VECTOR;
        note_read(survey, local, at);
        survey->insert_count++;
    }
    // The next iteration of a loop would read this store, and the first reads the last.
    for (uint32_t i = survey->loops.count;
         i-- && survey->loops.items[i] > local->last_store && !local->stays;)
        local->stays = survey->loops.items[i] < local->last_read;
    local->is_rewritten = local->last_store;
    local->last_store = at;

    local->region = VEC_LAST(&survey->regions);
}

static void open_region(Survey *survey, uint32_t at)
{
    VEC_PUSH(&survey->pool->scratch, &survey->regions, at);
    survey->is_open[at] = true;
}

static void follow_regions(Survey *survey, IrOp op, uint32_t at)
{
    Arena *arena = &survey->pool->scratch;
    bool ends = op == IR_END || op == IR_EXPANDED;
    if (op == IR_LOOP || op == IR_EXPAND)
        VEC_PUSH(arena, &survey->loops, at);
    if (!ir_op_opens_construct(op) && op != IR_EXPAND) {
        uint32_t region = survey->regions.items[--survey->regions.count];
        IrOp start = survey->body.instructions[region - 1].op;
        survey->is_open[region] = false;
        survey->loops.count -= ends && (start == IR_CONTINUING || start == IR_EXPAND);
    }
    if (!ends)
        open_region(survey, at);
}

static inline Local *local_at(const Survey *survey, Value address)
{
    return &survey->locals.items[number_of(survey, address)];
}

static void note_member(Survey *survey, uint32_t index, Value base)
{
    Local *local = local_at(survey, base);
    survey->numbers[index] = number_of(survey, base);
    local->has_inner_members |= ir_op_of(&survey->body, base) == IR_MEMBER;
    local->has_early_member |= !is_at_hand(survey, local);
}

static inline void note_instruction(Survey *survey, uint32_t index)
{
    const Instruction *instruction = &survey->body.instructions[index];
    IrOp op = instruction->op;
    if (op == IR_LOAD) {
        note_read(survey, local_at(survey, instruction->operands[0]), index + 1);
    } else if (op == IR_STORE) {
        Local *local = local_at(survey, instruction->operands[0]);
        if (!local->stays)
            note_store(survey, local, instruction, index + 1);
        local_at(survey, instruction->operands[1])->stays = true;
    } else if (op == IR_VARIABLE) {
        survey->numbers[index] = survey->locals.count;
        VEC_PUSH(&survey->pool->scratch, &survey->locals, {.variable = index + 1});
    } else if (op == IR_MEMBER && ir_is_integer(survey->pool, instruction->operands[1])) {
        note_member(survey, index, instruction->operands[0]);
    } else {
        if (ir_op_is(op, OP_STRUCTURE) || op == IR_EXPAND || op == IR_EXPANDED)
            follow_regions(survey, op, index + 1);
        IR_FOR_EACH (operand, ir_operands(&survey->body, index))
            local_at(survey, operand)->stays = true;
    }
}

static void find_locals(Survey *survey)
{
    Arena *arena = &survey->pool->scratch;
    survey->numbers = ARENA_ARRAY(arena, uint32_t, survey->body.count);
    VEC_PUSH(arena, &survey->locals, {.stays = true});
    survey->is_open = ARENA_ARRAY(arena, bool, survey->body.count + 2);
    open_region(survey, survey->body.count + 1); // the function itself
    for (uint32_t i = 0; i < survey->body.count; i++) {
        if (!ir_op_is(survey->body.instructions[i].op, OP_ON_VALUES))
            note_instruction(survey, i);
    }
    // A member's member is taken where its address is made, so its variable must never change.
    VEC_FOR_EACH (local, &survey->locals) {
        local->stays |=
            local->has_inner_members && (local->is_rewritten || local->has_early_member);
        survey->has_work |= !local->stays;
    }
}

typedef struct Remover {
    const Survey *survey;
    IrBody kept;
    Value *values; // an address that is removed has the value stored there
} Remover;

static Value copy_of(const Remover *remover, Value value)
{
    return ir_is_local(value) ? remover->values[ir_index(value)] : value;
}

static inline Value add(Remover *remover, IrOp op, Id type, Ids operands, Location location)
{
    IrBody grown = remover->kept; // so that the remover can stay in registers
    Value value = ir_add_instruction(&grown, op, type, operands, location);
    remover->kept = grown;
    return value;
}

static inline Value extract(Remover *remover, const Instruction *member, Location location)
{
    return add(remover, IR_EXTRACT, ir_pointee(remover->survey->pool, member->type),
               IDS(copy_of(remover, member->operands[0]), member->operands[1]), location);
}

// The instruction makes, loads or stores that address, which is removed.
static void replace_access(Remover *remover, uint32_t index, Value address)
{
    const Survey *survey = remover->survey;
    const Instruction *instruction = &survey->body.instructions[index];
    const Instruction *place = &survey->body.instructions[ir_index(address)];
    Location location = survey->body.locations[index];
    bool has_value = place->op == IR_VARIABLE ||
                     survey->locals.items[number_of(survey, address)].has_inner_members;
    if (instruction->op == IR_LOAD) {
        remover->values[index] =
            has_value ? copy_of(remover, address) : extract(remover, place, location);
    } else if (instruction->op == IR_MEMBER && has_value) {
        remover->values[index] = extract(remover, place, location);
    } else if (instruction->op == IR_STORE && has_value) {
        remover->values[ir_index(address)] = copy_of(remover, instruction->operands[1]);
    } else if (instruction->op == IR_STORE) {
        Value *whole = &remover->values[ir_index(place->operands[0])];
        *whole = add(remover, IR_INSERT, ir_type_of(survey->pool, &remover->kept, *whole),
                     IDS(*whole, place->operands[1], copy_of(remover, instruction->operands[1])),
                     location);
    }
}

Id prelink_remove_locals(Pool *pool, Id id)
{
    const IrBody body = ir_body(pool, id);
    if (!(body.flags & OP_DECLARES))
        return id;
    Arena *scratch = &pool->scratch;
    ArenaMark mark = arena_mark(scratch);
    Survey survey = {pool, body};
    find_locals(&survey);
    if (!survey.has_work) {
        arena_release(scratch, mark);
        return id;
    }
    Remover remover = {
        &survey,
        {arena_take(scratch, body.count * sizeof(Instruction)),
         arena_take(scratch, body.count * sizeof(Location)),
         arena_take(scratch, (body.overflow_count + survey.insert_count * 3ull) * sizeof(Value))},
        arena_take(scratch, body.count * sizeof(Value))};
    for (uint32_t i = 0; i < body.count; i++) {
        const Instruction *instruction = &body.instructions[i];
        Value address =
            ir_op_is(instruction->op, OP_ACCESSES) ? instruction->operands[0] : IR_LOCAL | i;
        if (!ir_op_is(instruction->op, OP_ON_VALUES) && !local_at(&survey, address)->stays)
            replace_access(&remover, i, address);
        else if (instruction->op != IR_NOP)
            remover.values[i] = ir_move_instruction(&remover.kept, &body, i, remover.values);
    }
    id = ir_replace_body(pool, id, (IrBody[]){remover.kept});
    arena_release(scratch, mark);
    return id;
}
