// Decides which parts of local variables need memory. A struct or a small array is split only where
// the code writes its parts separately, so the work is in proportion to the code, not to the type.
#include "finallink/opt/slots.h"

#include "finallink/opt/opt.h"

typedef struct SlotFinder {
    Pool *pool;
    const IrBody *body;
    Slots *slots;
} SlotFinder;

static Slot *slot_at(const SlotFinder *finder, uint32_t slot)
{
    return &finder->slots->all.items[slot];
}

static SlotUse use_of(const SlotFinder *finder, Value value)
{
    return ir_is_local(value) ? finder->slots->uses[ir_index(value)] : (SlotUse){0};
}

// Opaque values cannot be in memory, so they are promoted at any size.
static bool is_small(const Pool *pool, Id type)
{
    return ir_kind(pool, type) != TYPE_ARRAY || ir_has(pool, type, NODE_HAS_OPAQUE) ||
           ir_element_count(pool, type) <= OPT_MAX_PROMOTED_ELEMENTS;
}

static bool can_split(const Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    return (kind == TYPE_RECORD || kind == TYPE_ARRAY) && ir_element_count(pool, type) > 0 &&
           is_small(pool, type);
}

static void add_parts(SlotFinder *finder, uint32_t whole)
{
    Pool *pool = finder->pool;
    Slot *slot = slot_at(finder, whole);
    if (slot->first_part)
        return;
    slot->first_part = finder->slots->all.count;
    slot->part_count = (uint32_t)ir_element_count(pool, slot->type);
    Slot copy = *slot;
    for (uint32_t i = 0; i < copy.part_count; i++)
        VEC_PUSH(&pool->scratch, &finder->slots->all,
                 {.type = ir_element_type(pool, copy.type, i),
                  .variable = copy.variable,
                  .parent = whole});
}

static void split_around(SlotFinder *finder, uint32_t part)
{
    for (uint32_t at = slot_at(finder, part)->parent; at && slot_at(finder, at)->kind == SLOT_VALUE;
         at = slot_at(finder, at)->parent)
        slot_at(finder, at)->kind = SLOT_SPLIT;
}

static void keep_in_memory(SlotFinder *finder, uint32_t slot)
{
    slot_at(finder, slot)->kind = SLOT_MEMORY;
    split_around(finder, slot);
}

static SlotUse follow_member(SlotFinder *finder, SlotUse base, Ids operands)
{
    Pool *pool = finder->pool;
    Id type = ir_pointee(pool, ir_type_of(pool, finder->body, operands.items[0]));
    Value index = operands.items[1];
    bool is_known = ir_is_integer(pool, index) && (uint64_t)ir_integer_value(pool, index) <
                                                      (uint64_t)ir_element_count(pool, type);
    if (is_known && !base.is_inside && can_split(pool, type)) {
        add_parts(finder, base.slot);
        return (SlotUse){slot_at(finder, base.slot)->first_part +
                             (uint32_t)ir_integer_value(pool, index),
                         false};
    }
    // An unsized array is only ever another name for a parameter.
    bool is_unsized =
        ir_kind(pool, type) == TYPE_ARRAY && ir_operand(pool, type, 2) == ir_int(pool, IR_UNSIZED);
    if ((!is_known || !is_small(pool, type)) && !ir_has(pool, type, NODE_HAS_OPAQUE) && !is_unsized)
        slot_at(finder, base.slot)->is_indexed = true;
    return (SlotUse){base.slot, true};
}

static Slot *whole_of(const SlotFinder *finder, uint32_t slot)
{
    return slot_at(finder, finder->slots->uses[slot_at(finder, slot)->variable].slot);
}

static void note_store(SlotFinder *finder, uint32_t slot, Ids operands)
{
    const IrBody *body = finder->body;
    Value value = operands.items[1];
    Slot *whole = whole_of(finder, slot);
    whole->is_snapshot =
        !whole->store_count++ && ir_op_of(body, operands.items[0]) == IR_VARIABLE &&
        ir_op_of(body, value) == IR_LOAD &&
        ir_is_immutable(finder->pool, body, ir_operands(body, ir_index(value)).items[0]);
    split_around(finder, slot);
}

static void note_uses(SlotFinder *finder, uint32_t index)
{
    IrOp op = finder->body->instructions[index].op;
    Ids operands = ir_operands(finder->body, index);
    for (uint32_t i = 0; i < operands.count; i++) {
        SlotUse use = use_of(finder, operands.items[i]);
        if (!use.slot)
            continue;
        if (op == IR_MEMBER) {
            finder->slots->uses[index] = follow_member(finder, use, operands);
        } else if (op == IR_STORE && !i) {
            note_store(finder, use.slot, operands);
        } else {
            whole_of(finder, use.slot)->store_count += 2;
            whole_of(finder, use.slot)->is_snapshot = false;
            keep_in_memory(finder, use.slot);
        }
    }
}

// A slot comes after its parent, and so do the parts that this adds.
static bool assign_owners(SlotFinder *finder)
{
    Pool *pool = finder->pool;
    bool has_work = false;
    for (uint32_t i = 1; i < finder->slots->all.count; i++) {
        Slot *slot = slot_at(finder, i);
        const Slot *parent = slot_at(finder, slot->parent);
        bool is_owner =
            !slot->parent || (parent->kind == SLOT_SPLIT && parent->owner == slot->parent);
        slot->owner = is_owner ? i : parent->owner;
        has_work |= is_owner && slot->kind != SLOT_MEMORY;
        // Only a resource by itself can be followed through a join.
        if (is_owner && slot->kind == SLOT_VALUE && ir_has(pool, slot->type, NODE_HAS_OPAQUE) &&
            whole_of(finder, i)->store_count > 1 && can_split(pool, slot->type)) {
            slot->kind = SLOT_SPLIT;
            add_parts(finder, i);
        }
    }
    return has_work;
}

// A copy of immutable memory can be indexed where it came from.
static void settle_indexed(SlotFinder *finder)
{
    for (uint32_t i = 1; i < finder->slots->all.count; i++) {
        if (slot_at(finder, i)->is_indexed && !whole_of(finder, i)->is_snapshot)
            keep_in_memory(finder, i);
    }
}

bool opt_find_slots(Pool *pool, const IrBody *body, Slots *slots)
{
    uint32_t first = body->flags & OP_DECLARES ? 0 : body->count;
    while (first < body->count && body->instructions[first].op != IR_VARIABLE)
        first++;
    if (first == body->count)
        return false;
    SlotFinder finder = {pool, body, slots};
    *slots = (Slots){.uses = ARENA_ARRAY(&pool->scratch, SlotUse, body->count)};
    VEC_PUSH(&pool->scratch, &slots->all, {0});
    for (uint32_t i = first; i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        if (instruction->op != IR_VARIABLE) {
            if (!ir_op_is(instruction->op, OP_ON_VALUES) && instruction->op != IR_LOAD)
                note_uses(&finder, i);
            continue;
        }
        slots->uses[i].slot = slots->all.count;
        VEC_PUSH(&pool->scratch, &slots->all,
                 {.type = ir_pointee(pool, instruction->type), .variable = i});
    }
    settle_indexed(&finder);
    return assign_owners(&finder);
}
