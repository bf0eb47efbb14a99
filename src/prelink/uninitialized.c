// Warns of variables that are read before anything can have written them, and of `out` parameters
// and fields that are never written. One pass in program order; whatever is in doubt gets no
// warning.
#include "prelink/prelink.h"

#include "ir/body.h"

typedef struct Usage {
    uint32_t early_read;   // 1 + the first load that no write precedes
    uint32_t loop;         // 1 + the outermost loop around that load but not around the variable
    uint32_t loop_depth;   // where it is declared
    uint32_t early_return; // 1 + the first return, outside any loop, that no write precedes
    bool is_written;
} Usage;

static bool holds_numbers(const Pool *pool, Id type)
{
    NodeKind kind = ir_scalar_kind(pool, ir_innermost_element(pool, type));
    return ir_kind_is_scalar(kind) || kind == TYPE_ENUM;
}

// Whether the load is of a whole interface value, whose members are used at once.
static bool is_opened(const IrBody *body, uint32_t load)
{
    return load + 1 < body->count && body->instructions[load + 1].op == IR_OPEN &&
           ir_operands(body, load + 1).items[0] == (IR_LOCAL | load) &&
           ir_op_of(body, ir_operands(body, load).items[0]) == IR_VARIABLE;
}

typedef struct Watcher {
    const Pool *pool;
    const IrBody *body;
    Usage *usages; // only those of variables and parameters are set
    WordVec loops;
    bool has_early_read;
} Watcher;

static inline Usage *usage_at(const Watcher *watcher, Value address)
{
    Value root = ir_address_root(watcher->body, address);
    return ir_is_whole_variable(watcher->body, root) ? &watcher->usages[ir_index(root)] : NULL;
}

static inline void note_write(const Watcher *watcher, Value address)
{
    Usage *usage = usage_at(watcher, address);
    if (!usage)
        return;
    const WordVec *loops = &watcher->loops;
    usage->is_written = true;
    if (usage->loop && loops->count > usage->loop_depth &&
        loops->items[usage->loop_depth] + 1 == usage->loop)
        usage->early_read = 0;
}

static inline void note_load(Watcher *watcher, uint32_t index)
{
    const Instruction *load = &watcher->body->instructions[index];
    Usage *usage = usage_at(watcher, load->operands[0]);
    if (!usage || usage->is_written || usage->early_read ||
        (!holds_numbers(watcher->pool, load->type) && !is_opened(watcher->body, index)))
        return;
    const WordVec *loops = &watcher->loops;
    watcher->has_early_read = true;
    usage->early_read = index + 1;
    usage->loop = loops->count > usage->loop_depth ? loops->items[usage->loop_depth] + 1 : 0;
}

static void note_return(Watcher *watcher, uint32_t index)
{
    for (uint32_t at = 0;
         !watcher->loops.count && watcher->body->instructions[at].op == IR_PARAMETER; at++) {
        if (!watcher->usages[at].is_written && !watcher->usages[at].early_return)
            watcher->usages[at].early_return = index + 1;
    }
}

static Watcher find_usages(Pool *pool, const IrBody *body)
{
    Watcher watcher = {pool, body, arena_take(&pool->scratch, body->count * sizeof(Usage))};
    WordVec constructs = {0}; // those in a loop, with the loop
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (ir_op_is(op, OP_ON_VALUES) || op == IR_MEMBER)
            continue;
        if (op == IR_LOAD) {
            note_load(&watcher, i);
        } else if (op == IR_VARIABLE || op == IR_PARAMETER) {
            watcher.usages[i] = (Usage){.loop_depth = watcher.loops.count};
        } else if (op == IR_END) {
            watcher.loops.count -=
                constructs.count && constructs.items[--constructs.count] == IR_LOOP;
        } else if (op < IR_CONSTRUCT || op > IR_SPLAT) {
            if (op == IR_LOOP)
                VEC_PUSH(&pool->scratch, &watcher.loops, i);
            if (watcher.loops.count && ir_op_opens_construct(op))
                VEC_PUSH(&pool->scratch, &constructs, op);
            if (op == IR_RETURN)
                note_return(&watcher, i);
            IR_FOR_EACH (operand, ir_operands(body, i))
                note_write(&watcher, operand);
        }
    }
    return watcher;
}

static void check_outputs(Pool *pool, const Decl *decl, const IrBody *body, const Usage *usages)
{
    Ids parameters = ir_items(pool, decl->parameters);
    uint32_t end = 0;
    while (end < body->count && body->instructions[end].op == IR_PARAMETER)
        end++;
    for (uint32_t i = 0; i < parameters.count && end >= parameters.count; i++) {
        const IrField *field = ir_field(pool, parameters.items[i]);
        uint32_t index = end - parameters.count + i;
        if ((field->modifiers & (MODIFIER_IN | MODIFIER_OUT)) != MODIFIER_OUT ||
            !holds_numbers(pool, field->type))
            continue;
        if (usages[index].early_read)
            ir_warning(pool, body->locations[usages[index].early_read - 1], W_UNINITIALIZED_OUT,
                       "the 'out' parameter '%s' is read before it is written",
                       ir_chars(pool, field->name));
        else if (!usages[index].is_written)
            ir_warning(pool, decl->location, W_UNWRITTEN_OUT,
                       "the 'out' parameter '%s' is never written", ir_chars(pool, field->name));
        else if (usages[index].early_return && !(decl->modifiers & MODIFIER_THROWS))
            ir_warning(pool, body->locations[usages[index].early_return - 1], W_UNWRITTEN_OUT,
                       "this returns before the 'out' parameter '%s' is written",
                       ir_chars(pool, field->name));
    }
}

// A constructor's `this` is the variable that its first default value goes into.
static uint32_t find_self_store(const IrBody *body)
{
    for (uint32_t i = 0; i < body->count; i++) {
        if (body->instructions[i].op == IR_STORE &&
            ir_op_of(body, ir_operands(body, i).items[1]) == IR_DEFAULT)
            return i;
    }
    return 0;
}

static void check_fields(Pool *pool, const Decl *constructor, const IrBody *body)
{
    uint32_t store = find_self_store(body);
    if (!store || !ir_is_decl(pool, constructor->parent, DECL_STRUCT))
        return;
    Value self = ir_operands(body, store).items[0];
    Ids fields = ir_items(pool, ir_decl(pool, constructor->parent)->members);
    bool *is_named = ARENA_ARRAY(&pool->scratch, bool, fields.count);
    for (uint32_t i = store + 1; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        Ids operands = ir_operands(body, i);
        if (op == IR_LOAD || op == IR_DEBUG_VALUE || !ids_contain(operands, self))
            continue;
        if (op != IR_MEMBER)
            return;
        is_named[ir_integer_value(pool, operands.items[1])] = true;
    }
    for (uint32_t i = 0; i < fields.count; i++) {
        const Decl *field = ir_decl(pool, fields.items[i]);
        if (!is_named[i] && !field->value && holds_numbers(pool, field->type))
            ir_warning(pool, constructor->location, W_UNWRITTEN_FIELD,
                       "this constructor gives '%s' no value", ir_chars(pool, field->name));
    }
}

static bool is_none(const Pool *pool, const IrBody *body, Value value)
{
    if (ir_is_local(value) ? ir_op_of(body, value) != IR_DEFAULT
                           : ir_kind(pool, value) != NODE_ZERO)
        return false;
    Id type = ir_type_of(pool, body, value);
    return ir_builtin_struct_name(pool, type) == WORD_Optional;
}

// Reports an `Optional` that starts as `none`, and of which only the `value` is ever used.
static void check_optionals(Pool *pool, const IrBody *body)
{
    enum { UNREAD = 1 }; // else 2 + the first read; 0 for any other variable
    uint32_t *states = ARENA_ARRAY(&pool->scratch, uint32_t, body->count);
    for (uint32_t i = 1; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        Ids operands = ir_operands(body, i);
        bool reads_value = op == IR_MEMBER && operands.items[1] == ir_int(pool, 0);
        IR_FOR_EACH (operand, operands) {
            uint32_t *state = ir_is_local(operand) ? &states[ir_index(operand)] : NULL;
            if (state && *state)
                *state = reads_value ? (*state == UNREAD ? 2 + i : *state) : 0;
        }
        if (op == IR_STORE && operands.items[0] == (IR_LOCAL | (i - 1)) &&
            body->instructions[i - 1].op == IR_VARIABLE && is_none(pool, body, operands.items[1]))
            states[i - 1] = UNREAD;
    }
    for (uint32_t i = 0; i < body->count; i++) {
        if (states[i] > UNREAD)
            ir_error(pool, body->locations[states[i] - 2], E_ALWAYS_NONE,
                     "this 'Optional' is always 'none', so it has no 'value'");
    }
}

// Most functions have no `out` parameter, and give each variable its value at once.
static bool may_lack_values(const Pool *pool, const Decl *decl, const IrBody *body, bool *has_none)
{
    bool may = decl->kind == DECL_CONSTRUCTOR;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        may |=
            (ir_field(pool, parameter)->modifiers & (MODIFIER_IN | MODIFIER_OUT)) == MODIFIER_OUT;
    const Instruction *end = body->instructions + (body->flags & OP_DECLARES ? body->count : 0);
    for (const Instruction *at = body->instructions; at < end; at++) {
        if (at->op != IR_VARIABLE)
            continue;
        if (at[1].op != IR_STORE ||
            at[1].operands[0] != (IR_LOCAL | (uint32_t)(at - body->instructions)))
            may = true;
        else if (ir_has(pool, at->type, NODE_HAS_DETAIL))
            *has_none |= is_none(pool, body, at[1].operands[1]);
    }
    return may || *has_none;
}

void prelink_check_initialization(Pool *pool, const Decl *decl)
{
    IrBody body = ir_body(pool, decl->body);
    bool has_none = false;
    if (!may_lack_values(pool, decl, &body, &has_none))
        return;
    ArenaMark mark = arena_mark(&pool->scratch);
    Watcher watcher = find_usages(pool, &body);
    const Usage *usages = watcher.usages;
    check_outputs(pool, decl, &body, usages);
    if (has_none)
        check_optionals(pool, &body);
    if (decl->kind == DECL_CONSTRUCTOR)
        check_fields(pool, decl, &body);
    for (uint32_t i = 0; watcher.has_early_read && i < body.count; i++) {
        if (body.instructions[i].op != IR_VARIABLE || !usages[i].early_read)
            continue;
        if (is_opened(&body, usages[i].early_read - 1))
            ir_error(pool, body.locations[usages[i].early_read - 1], E_DYNAMIC_RESOURCE,
                     "this interface variable is used before it has a value");
        else
            ir_warning(pool, body.locations[usages[i].early_read - 1], W_UNINITIALIZED,
                       "this variable is read before it has a value");
        ir_note(pool, body.locations[i], "it is declared here");
    }
    arena_release(&pool->scratch, mark);
}
