// Turns local variables into SSA values. Each construct carries the variables from outside it that
// it writes; the builder and the removal of dead code then drop those that need not be carried.
#include "finallink/opt/opt.h"

// Above this, copying an array on each write costs more than keeping it in memory.
enum { MAX_PROMOTED_ELEMENTS = 32 };

typedef struct OpenConstruct {
    uint32_t opener;
    Value *entry_values;
} OpenConstruct;

typedef struct Promoter {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    uint32_t *roots;  // for each address in a variable, 1 + that variable's index
    bool *is_kept;    // for each variable
    WordVec *written; // for each opener, the variables to carry
    Value *current;   // for each variable
    VEC(OpenConstruct) open;
} Promoter;

static uint32_t root_of(const Promoter *promoter, Value value)
{
    return ir_is_local(value) ? promoter->roots[ir_index(value)] : 0;
}

static uint32_t promoted_root(const Promoter *promoter, Value value)
{
    uint32_t root = root_of(promoter, value);
    return root && !promoter->is_kept[root - 1] ? root : 0;
}

static bool needs_memory(const Promoter *promoter, const IrBody *body, Ids member)
{
    const Pool *pool = promoter->pool;
    Id type = ir_pointee(pool, ir_type_of(pool, body, member.items[0]));
    int64_t count = ir_element_count(pool, type);
    if (ir_has(pool, type, NODE_HAS_OPAQUE) || ir_kind(pool, type) == TYPE_RECORD || count < 0)
        return false;
    return !ir_is_integer(pool, member.items[1]) || count > MAX_PROMOTED_ELEMENTS;
}

// Returns whether any variable can be promoted.
static bool find_promotable(Promoter *promoter, const IrBody *body)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        Ids operands = ir_operands(body, i);
        if (op == IR_VARIABLE) {
            promoter->roots[i] = i + 1;
            count++;
        }
        for (uint32_t j = 0; j < operands.count; j++) {
            uint32_t root = promoted_root(promoter, operands.items[j]);
            if (!root)
                continue;
            if (op == IR_MEMBER)
                promoter->roots[i] = root;
            if (j || (op == IR_MEMBER ? needs_memory(promoter, body, operands)
                                      : op != IR_LOAD && op != IR_STORE)) {
                promoter->is_kept[root - 1] = true;
                count--;
            }
        }
    }
    return count;
}

static void find_writes(Promoter *promoter, const IrBody *body)
{
    Arena *arena = &promoter->pool->scratch;
    uint32_t *last_write = ARENA_ARRAY(arena, uint32_t, body->count);
    WordVec open = {0};
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (ir_op_opens_construct(op))
            VEC_PUSH(arena, &open, i);
        open.count -= op == IR_END;
        uint32_t root = op == IR_STORE ? promoted_root(promoter, ir_operands(body, i).items[0]) : 0;
        if (!root--)
            continue;
        // Constructs that were open at the last write have the variable already.
        for (uint32_t depth = open.count;
             depth-- && open.items[depth] > root && open.items[depth] > last_write[root];)
            VEC_PUSH(arena, &promoter->written[open.items[depth]], root);
        last_write[root] = i;
    }
}

static Value member_index(const Promoter *promoter, Value address)
{
    Value index = ir_operands(&promoter->copier.source, ir_index(address)).items[1];
    return ir_is_local(index) ? promoter->copier.values[ir_index(index)] : index;
}

static Value read_variable(Promoter *promoter, Value address)
{
    const IrBody *source = &promoter->copier.source;
    if (ir_op_of(source, address) == IR_VARIABLE)
        return promoter->current[ir_index(address)];
    Value whole = read_variable(promoter, ir_operands(source, ir_index(address)).items[0]);
    return ir_emit_extract(&promoter->builder, whole, member_index(promoter, address));
}

static void write_variable(Promoter *promoter, Value address, Value value)
{
    const IrBody *source = &promoter->copier.source;
    IrBuilder *builder = &promoter->builder;
    while (ir_op_of(source, address) == IR_MEMBER) {
        Value base = ir_operands(source, ir_index(address)).items[0];
        Value whole = read_variable(promoter, base);
        value = IR_EMIT(builder, IR_INSERT, ir_value_type(builder, whole), whole,
                        member_index(promoter, address), value);
        address = base;
    }
    promoter->current[ir_index(address)] = value;
}

// Copies an opener or an exit, with the construct's variables after what it carries already.
static void keep_carrying(Promoter *promoter, uint32_t opener)
{
    IrCopier *copier = &promoter->copier;
    copier->buffer.count = copier->operands.count;
    VEC_FOR_EACH (variable, &promoter->written[opener])
        VEC_PUSH(promoter->builder.arena, &copier->buffer, promoter->current[*variable]);
    copier->operands = IDS_OF(copier->buffer);
    ir_copier_keep(copier);
    copier->buffer.count = 0;
}

static void take_results(Promoter *promoter, uint32_t opener)
{
    const IrBody *source = &promoter->copier.source;
    uint32_t position = source->instructions[opener].count - 1;
    VEC_FOR_EACH (variable, &promoter->written[opener])
        promoter->current[*variable] =
            IR_EMIT(&promoter->builder, IR_RESULT,
                    ir_pointee(promoter->pool, source->instructions[*variable].type),
                    ir_int(promoter->pool, position++));
}

static void copy_structure(Promoter *promoter)
{
    IrCopier *copier = &promoter->copier;
    Arena *arena = promoter->builder.arena;
    if (ir_op_opens_construct(copier->op)) {
        const WordVec *written = &promoter->written[copier->index];
        Value *entry_values = arena_take(arena, written->count * sizeof(Value));
        for (uint32_t i = 0; i < written->count; i++)
            entry_values[i] = promoter->current[written->items[i]];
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
    for (uint32_t i = 0; i < promoter->written[open.opener].count; i++)
        promoter->current[promoter->written[open.opener].items[i]] = open.entry_values[i];
}

static void copy_instruction(Promoter *promoter)
{
    IrCopier *copier = &promoter->copier;
    Value first = copier->operands.count ? ir_operands(&copier->source, copier->index).items[0] : 0;
    if (ir_op_is(copier->op, OP_STRUCTURE))
        copy_structure(promoter);
    else if (ir_op_is_jump(copier->op))
        keep_carrying(promoter, ir_index(first));
    else if (copier->op == IR_VARIABLE && !promoter->is_kept[copier->index])
        promoter->current[copier->index] =
            ir_undefined(promoter->pool, ir_pointee(promoter->pool, copier->type));
    else if (!promoted_root(promoter, first))
        ir_copier_keep(copier);
    else if (copier->op == IR_LOAD)
        ir_copier_set(copier, read_variable(promoter, first));
    else if (copier->op == IR_STORE)
        write_variable(promoter, first, copier->operands.items[1]);
}

IrBody opt_promote_variables(Pool *pool, IrBody body)
{
    Arena *arena = &pool->scratch;
    Promoter promoter = {.pool = pool,
                         .roots = ARENA_ARRAY(arena, uint32_t, body.count),
                         .is_kept = ARENA_ARRAY(arena, bool, body.count)};
    if (!find_promotable(&promoter, &body))
        return body;
    promoter.written = ARENA_ARRAY(arena, WordVec, body.count);
    promoter.current = ARENA_ARRAY(arena, Value, body.count);
    find_writes(&promoter, &body);
    ir_builder_start(&promoter.builder, pool, arena, body.count);
    for (ir_copier_start(&promoter.copier, &promoter.builder, &body);
         ir_copier_next(&promoter.copier);)
        copy_instruction(&promoter);
    return promoter.builder.body;
}
