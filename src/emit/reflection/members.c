// Takes buffers apart into their members, and follows addresses to find those that are used.
#include "emit/reflection/members.h"

// A struct is taken apart at each of its uses, so a small source can have a vast number.
enum { MAX_MEMBERS = 1 << 18 };

// Where a part of a buffer is.
typedef struct Part {
    const char *name;
    Id type;
    IrPacking packing;
    uint32_t offset;
} Part;

static void add_part(IrLayouts *layouts, Members *members, MemberNode *node, Part part)
{
    Pool *pool = layouts->pool;
    node->first_leaf = node->leaf_end = members->leaves.count;
    if (!ir_has_data(layouts, part.type))
        return;
    if (members->leaves.count == MAX_MEMBERS)
        ir_fatal(pool, (Location){0}, E_LIMIT, "a buffer has more than %d members", MAX_MEMBERS);
    if (ir_kind(pool, part.type) != TYPE_RECORD) {
        VEC_PUSH(&pool->arena, &members->leaves,
                 {part.name, part.offset, ir_extent(layouts, part.type, part.packing).size});
        node->leaf_end++;
        return;
    }
    uint32_t count = (uint32_t)ir_element_count(pool, part.type);
    const uint32_t *offsets = ir_record_layout(layouts, part.type, part.packing.rule).offsets;
    node->fields = ARENA_ARRAY(&pool->arena, MemberNode, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrField *field = ir_record_field(pool, part.type, i);
        const char *name = field->name ? ir_chars(pool, field->name) : part.name;
        if (field->name && part.name[0])
            name = string_format(&pool->arena, "%s.%s", part.name, name);
        add_part(layouts, members, &node->fields[i],
                 (Part){name, field->type, ir_field_packing(layouts, field, part.packing.rule),
                        part.offset + offsets[i]});
    }
    node->leaf_end = members->leaves.count;
}

Members *reflect_members(MemberUses *uses, Id id)
{
    Pool *pool = uses->program->pool;
    IrLayouts *layouts = &uses->program->layouts;
    uint32_t number = map_get(&uses->numbers, id);
    if (number)
        return uses->known.items[number - 1];
    Members *members = ARENA_NEW(&pool->arena, Members);
    VEC_PUSH(&pool->arena, &uses->known, members);
    map_put(&pool->arena, &uses->numbers, id, uses->known.count);
    const IrVariable *variable = ir_variable(pool, id);
    Id buffer = ir_innermost_element(pool, ir_pointee(pool, variable->type));
    bool is_structured = ir_kind(pool, buffer) == TYPE_BUFFER;
    if (!is_structured && !ir_is_container(pool, buffer))
        return members;
    Part whole = {"", ir_pointee(pool, buffer),
                  ir_buffer_packing(layouts, buffer, variable->storage == STORAGE_PUSH_CONSTANT)};
    members->size = is_structured ? ir_stride(layouts, whole.type, whole.packing)
                                  : ir_extent(layouts, whole.type, whole.packing).size;
    if (ir_kind(pool, whole.type) == TYPE_RECORD)
        add_part(layouts, members, &members->root, whole);
    return members;
}

// What a value stands for: a buffer or a part of it, or the address of one of those.
typedef struct Trail {
    Members *members; // null for any other value
    MemberNode *node;
    bool is_inside; // past the descriptor
} Trail;

static Trail trail_of(MemberUses *uses, const Trail *trails, Value value)
{
    const Pool *pool = uses->program->pool;
    if (ir_is_local(value))
        return trails[ir_index(value)];
    if (ir_kind(pool, value) != NODE_VARIABLE)
        return (Trail){0};
    Members *members = reflect_members(uses, value);
    return (Trail){members, &members->root, false};
}

// False if the instruction does more with its first operand than pick a part of it.
static bool follow(const Pool *pool, Trail *trail, IrOp op, Ids operands)
{
    bool picks = op == IR_MEMBER || op == IR_EXTRACT;
    if (picks && trail->is_inside && trail->node->fields)
        trail->node = &trail->node->fields[ir_integer_value(pool, operands.items[1])];
    trail->is_inside |= op == IR_BUFFER_CONTENTS || op == IR_BUFFER_ELEMENT;
    return picks || op == IR_LOAD || op == IR_BUFFER_CONTENTS || op == IR_BUFFER_ELEMENT ||
           op == IR_BUFFER_LENGTH;
}

static void mark_used(Trail trail)
{
    for (uint32_t i = trail.node->first_leaf; i < trail.node->leaf_end && !trail.node->is_used; i++)
        trail.members->leaves.items[i].is_used = true;
    trail.node->is_used = true;
}

void reflect_find_member_uses(MemberUses *uses, Id function)
{
    Pool *pool = uses->program->pool;
    IrBody body = ir_body(pool, ir_function(pool, function)->body);
    ArenaMark mark = arena_mark(&pool->scratch);
    Trail *trails = ARENA_ARRAY(&pool->scratch, Trail, body.count);
    for (uint32_t i = 0; i < body.count; i++) {
        IrOp op = body.instructions[i].op;
        Ids operands = ir_operands(&body, i);
        for (uint32_t k = 0; k < operands.count; k++) {
            Trail trail = trail_of(uses, trails, operands.items[k]);
            if (!trail.members)
                continue;
            if (k || !follow(pool, &trail, op, operands))
                mark_used(trail);
            else if (op != IR_BUFFER_LENGTH)
                trails[i] = trail;
        }
    }
    arena_release(&pool->scratch, mark);
}
