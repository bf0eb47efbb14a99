// Turns local variables into SSA values. Each construct carries the variables from outside it that
// it writes and later code reads; the builder and the removal of dead code then drop those that
// need not be carried.
#include "finallink/opt/opt.h"
#include "finallink/opt/slots.h"

// Every exit of a construct lists all that it carries. Past this many values for each of its
// instructions, its variables stay in memory, so that the code does not grow as a square.
enum { MAX_CARRIED_PER_INSTRUCTION = 16 };
enum { MAX_ROUNDS = 4 };

typedef struct OpenConstruct {
    uint32_t opener;
    Value *entry_values;
} OpenConstruct;

// The slots that a construct writes.
typedef struct Written {
    WordVec slots; // first those that it carries, then those that only its `else` reads
    uint32_t carried_count;
    uint32_t exit_count, divider, end;
} Written;

// The last instruction that reads a variable. One in a loop or a switch counts until that ends.
typedef struct LastRead {
    uint32_t index, construct;
} LastRead;

typedef struct Promoter {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    Slots slots;
    uint32_t *written_numbers; // for each opener, an index into `written`
    VEC(Written) written;
    LastRead *last_reads; // for the slot of each whole variable
    VEC(OpenConstruct) open;
    bool has_fixed_index; // of a variable that stays in memory
} Promoter;

static Slot *slot_at(const Promoter *promoter, uint32_t slot)
{
    return &promoter->slots.all.items[slot];
}

// The slot whose value or memory is at an address of the source, or 0.
static uint32_t owner_of(const Promoter *promoter, Value address)
{
    return ir_is_local(address)
               ? slot_at(promoter, promoter->slots.uses[ir_index(address)].slot)->owner
               : 0;
}

// Whether the address is that of all of its owner.
static bool is_whole_slot(const Promoter *promoter, Value address)
{
    SlotUse use = promoter->slots.uses[ir_index(address)];
    return !use.is_inside && slot_at(promoter, use.slot)->owner == use.slot;
}

static Written *written_in(const Promoter *promoter, uint32_t opener)
{
    return &promoter->written.items[promoter->written_numbers[opener]];
}

static Ids carried_by(const Promoter *promoter, uint32_t opener)
{
    const Written *written = written_in(promoter, opener);
    return (Ids){written->slots.items, written->carried_count};
}

static LastRead *last_read_of(const Promoter *promoter, uint32_t slot)
{
    return &promoter->last_reads[promoter->slots.uses[slot_at(promoter, slot)->variable].slot];
}

static void note_read(Promoter *promoter, const WordVec *repeating, uint32_t slot, uint32_t index)
{
    LastRead read = {index, 0};
    for (uint32_t depth = repeating->count;
         depth-- && repeating->items[depth] > slot_at(promoter, slot)->variable;)
        read.construct = repeating->items[depth];
    *last_read_of(promoter, slot) = read;
}

static void note_write(Promoter *promoter, const WordVec *open, uint32_t number, uint32_t store)
{
    Arena *arena = &promoter->pool->scratch;
    Slot *slot = slot_at(promoter, number);
    for (uint32_t i = 0; slot->kind == SLOT_SPLIT && i < slot->part_count; i++)
        note_write(promoter, open, slot->first_part + i, store);
    if (slot->kind != SLOT_VALUE)
        return;
    // Constructs that were open at the last write have the slot already.
    for (uint32_t depth = open->count;
         depth-- && open->items[depth] > slot->variable && open->items[depth] > slot->last_write;)
        VEC_PUSH(arena, &written_in(promoter, open->items[depth])->slots, number);
    slot->last_write = store;
}

static void limit_carried(Promoter *promoter, uint32_t opener)
{
    const Written *written = written_in(promoter, opener);
    if (written->exit_count <= MAX_CARRIED_PER_INSTRUCTION ||
        (uint64_t)written->slots.count * written->exit_count <=
            (uint64_t)(written->end - opener) * MAX_CARRIED_PER_INSTRUCTION)
        return;
    VEC_FOR_EACH (number, &written->slots) {
        Slot *slot = slot_at(promoter, *number);
        if (!ir_has(promoter->pool, slot->type, NODE_HAS_OPAQUE))
            slot->kind = SLOT_MEMORY;
    }
}

static void drop_unread(const Promoter *promoter, Written *written)
{
    uint32_t *slots = written->slots.items;
    uint32_t kept = 0;
    IR_FOR_EACH (number, IDS_OF(written->slots)) {
        const LastRead *read = last_read_of(promoter, number);
        uint32_t end = read->construct ? written_in(promoter, read->construct)->end : read->index;
        if (slot_at(promoter, number)->kind != SLOT_VALUE ||
            end < (written->divider ? written->divider : written->end))
            continue;
        slots[kept++] = number;
        if (end >= written->end) {
            slots[kept - 1] = slots[written->carried_count];
            slots[written->carried_count++] = number;
        }
    }
    written->slots.count = kept;
}

static void note_structure(Promoter *promoter, IrOp op, uint32_t index, WordVec *open,
                           WordVec *repeating)
{
    Arena *arena = &promoter->pool->scratch;
    if (ir_op_opens_construct(op)) {
        VEC_PUSH(arena, open, index);
        promoter->written_numbers[index] = promoter->written.count;
        VEC_PUSH(arena, &promoter->written, {0});
        if (op == IR_LOOP || op == IR_SWITCH)
            VEC_PUSH(arena, repeating, index);
    } else if (op == IR_ELSE) {
        written_in(promoter, VEC_LAST(open))->divider = index;
    } else if (op == IR_END) {
        uint32_t opener = open->items[--open->count];
        repeating->count -= repeating->count && VEC_LAST(repeating) == opener;
        written_in(promoter, opener)->end = index;
        limit_carried(promoter, opener);
    }
}

static void find_writes(Promoter *promoter, const IrBody *body)
{
    Arena *arena = &promoter->pool->scratch;
    if (!(body->flags & OP_STRUCTURE))
        return;
    promoter->written_numbers = arena_take(arena, body->count * sizeof(uint32_t));
    promoter->last_reads = ARENA_ARRAY(arena, LastRead, promoter->slots.all.count);
    WordVec open = {0};
    WordVec repeating = {0};
    VEC_PUSH(arena, &open, 0); // the function itself
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (!ir_op_is(op, OP_ACCESSES)) {
            if (ir_op_is(op, OP_STRUCTURE))
                note_structure(promoter, op, i, &open, &repeating);
            else if (ir_op_is_jump(op))
                written_in(promoter, ir_index(ir_operands(body, i).items[0]))->exit_count++;
            continue;
        }
        Value address = body->instructions[i].operands[0];
        uint32_t slot = owner_of(promoter, address);
        if (slot && (op == IR_LOAD || !is_whole_slot(promoter, address)))
            note_read(promoter, &repeating, slot, i);
        if (slot && op == IR_STORE && open.count > 1)
            note_write(promoter, &open, slot, i);
    }
    VEC_FOR_EACH (written, &promoter->written)
        drop_unread(promoter, written);
}

static void declare_slot(Promoter *promoter, Slot *slot)
{
    if (slot->kind == SLOT_VALUE)
        slot->value = ir_undefined(promoter->pool, slot->type);
    if (slot->kind == SLOT_MEMORY)
        slot->value = ir_emit_variable(&promoter->builder, slot->type);
    for (uint32_t i = 0; slot->kind == SLOT_SPLIT && i < slot->part_count; i++)
        declare_slot(promoter, slot_at(promoter, slot->first_part + i));
}

static Value read_slot(Promoter *promoter, const Slot *slot)
{
    IrBuilder *builder = &promoter->builder;
    if (slot->kind != SLOT_SPLIT)
        return slot->kind == SLOT_VALUE ? slot->value : ir_emit_load(builder, slot->value);
    Value *parts = arena_take(builder->arena, slot->part_count * sizeof(Value));
    for (uint32_t i = 0; i < slot->part_count; i++)
        parts[i] = read_slot(promoter, slot_at(promoter, slot->first_part + i));
    return ir_emit(builder, IR_CONSTRUCT, slot->type, (Ids){parts, slot->part_count});
}

static void write_slot(Promoter *promoter, Slot *slot, Value value)
{
    if (slot->kind == SLOT_VALUE)
        slot->value = value;
    if (slot->kind == SLOT_MEMORY)
        ir_emit_store(&promoter->builder, slot->value, value);
    for (uint32_t i = 0; slot->kind == SLOT_SPLIT && i < slot->part_count; i++)
        write_slot(promoter, slot_at(promoter, slot->first_part + i),
                   ir_emit_element(&promoter->builder, value, i));
}

static Value member_index(const Promoter *promoter, Value address)
{
    Value index = ir_operands(&promoter->copier.source, ir_index(address)).items[1];
    return ir_copy_of(&promoter->copier, index);
}

static Value read_address(Promoter *promoter, Value address)
{
    if (is_whole_slot(promoter, address))
        return read_slot(promoter, slot_at(promoter, owner_of(promoter, address)));
    const IrBody *source = &promoter->copier.source;
    Value whole = read_address(promoter, ir_operands(source, ir_index(address)).items[0]);
    return IR_EMIT(&promoter->builder, IR_EXTRACT,
                   ir_pointee(promoter->pool, source->instructions[ir_index(address)].type), whole,
                   member_index(promoter, address));
}

static void write_address(Promoter *promoter, Value address, Value value)
{
    IrBuilder *builder = &promoter->builder;
    while (!is_whole_slot(promoter, address)) {
        Value base = ir_operands(&promoter->copier.source, ir_index(address)).items[0];
        Value whole = read_address(promoter, base);
        value = IR_EMIT(builder, IR_INSERT, ir_value_type(builder, whole), whole,
                        member_index(promoter, address), value);
        address = base;
    }
    write_slot(promoter, slot_at(promoter, owner_of(promoter, address)), value);
}

// Copies an opener or an exit, with the construct's variables after what it carries already.
static void keep_carrying(Promoter *promoter, uint32_t opener)
{
    IrCopier *copier = &promoter->copier;
    copier->buffer.count = copier->operands.count;
    IR_FOR_EACH (slot, carried_by(promoter, opener))
        VEC_PUSH(promoter->builder.arena, &copier->buffer, slot_at(promoter, slot)->value);
    copier->operands = IDS_OF(copier->buffer);
    ir_copier_keep(copier);
    copier->buffer.count = 0;
}

static void take_results(Promoter *promoter, uint32_t opener)
{
    const IrBody *source = &promoter->copier.source;
    uint32_t position = source->instructions[opener].count - 1;
    IR_FOR_EACH (number, carried_by(promoter, opener)) {
        Slot *slot = slot_at(promoter, number);
        slot->value =
            IR_EMIT(&promoter->builder, IR_RESULT, slot->type, ir_int(promoter->pool, position++));
    }
}

static void copy_structure(Promoter *promoter)
{
    IrCopier *copier = &promoter->copier;
    Arena *arena = promoter->builder.arena;
    if (ir_op_opens_construct(copier->op)) {
        const WordVec *written = &written_in(promoter, copier->index)->slots;
        Value *entry_values = arena_take(arena, written->count * sizeof(Value));
        for (uint32_t i = 0; i < written->count; i++)
            entry_values[i] = slot_at(promoter, written->items[i])->value;
        VEC_PUSH(arena, &promoter->open, {copier->index, entry_values});
        keep_carrying(promoter, copier->index);
        if (copier->op == IR_LOOP)
            take_results(promoter, copier->index);
        return;
    }
    OpenConstruct open = VEC_LAST(&promoter->open);
    promoter->open.count -= copier->op == IR_END;
    ir_copier_keep(copier);
    if (copier->op != IR_ELSE) {
        take_results(promoter, open.opener);
        return;
    }
    const WordVec *written = &written_in(promoter, open.opener)->slots;
    for (uint32_t i = 0; i < written->count; i++)
        slot_at(promoter, written->items[i])->value = open.entry_values[i];
}

static void copy_address(Promoter *promoter)
{
    IrCopier *copier = &promoter->copier;
    Value address = IR_LOCAL | copier->index;
    Slot *owner = slot_at(promoter, owner_of(promoter, address));
    if (copier->op == IR_VARIABLE)
        declare_slot(promoter, owner);
    if (owner->kind == SLOT_MEMORY && is_whole_slot(promoter, address))
        ir_copier_set(copier, owner->value);
    else if (owner->kind == SLOT_MEMORY)
        ir_copier_keep(copier);
    promoter->has_fixed_index |=
        owner->kind == SLOT_MEMORY && copier->op == IR_MEMBER &&
        ir_is_local(ir_operands(&copier->source, copier->index).items[1]) &&
        !ir_is_local(copier->operands.items[1]);
}

static void copy_instruction(Promoter *promoter)
{
    IrCopier *copier = &promoter->copier;
    if (ir_op_is(copier->op, OP_PURE) && copier->op != IR_MEMBER) {
        ir_copier_keep(copier);
        return;
    }
    Value first = copier->operands.count ? ir_operands(&copier->source, copier->index).items[0] : 0;
    uint32_t accessed =
        copier->op == IR_LOAD || copier->op == IR_STORE ? owner_of(promoter, first) : 0;
    if (ir_op_is(copier->op, OP_STRUCTURE))
        copy_structure(promoter);
    else if (ir_op_is_jump(copier->op))
        keep_carrying(promoter, ir_index(first));
    else if (promoter->slots.uses[copier->index].slot)
        copy_address(promoter);
    else if (!accessed || slot_at(promoter, accessed)->kind == SLOT_MEMORY)
        ir_copier_keep(copier);
    else if (copier->op == IR_LOAD)
        ir_copier_set(copier, read_address(promoter, first));
    else
        write_address(promoter, first, copier->operands.items[1]);
}

// Promoting an index can make it constant, which lets the next round promote its array.
IrBody opt_promote_variables(Pool *pool, IrBody body)
{
    for (int round = 0; round < MAX_ROUNDS; round++) {
        Promoter promoter = {.pool = pool};
        if (!opt_find_slots(pool, &body, &promoter.slots))
            break;
        find_writes(&promoter, &body);
        ir_builder_start(&promoter.builder, pool, &pool->scratch, body.count);
        for (ir_copier_start(&promoter.copier, &promoter.builder, &body);
             ir_copier_next_unsettled(&promoter.copier);)
            copy_instruction(&promoter);
        body = promoter.builder.body;
        if (!promoter.has_fixed_index)
            break;
    }
    return body;
}
