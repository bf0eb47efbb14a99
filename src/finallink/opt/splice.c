// Copies a function into its caller. A guard is an `if` whose first region always returns: the code
// after it moves into its second. Other early returns become breaks from a block.
#include "finallink/opt/steps.h"

// Each guard nests the rest of the function one level deeper.
enum { MAX_GUARDS = 16 };

typedef struct Splicer {
    IrCopier copier;
    uint32_t *guards; // for each part of a guard, 1 + its number; null if there are none
    uint32_t frame_counts[MAX_GUARDS]; // the builder's, in the first region of each
    Value block, variable, result;
} Splicer;

typedef struct OpenConstruct {
    uint32_t opener, divider;
    bool has_return;
} OpenConstruct;

static bool returns_early(const IrBody *body)
{
    for (uint32_t i = 0; i + 1 < body->count; i++) {
        if (body->instructions[i].op == IR_RETURN)
            return true;
    }
    return false;
}

// Null unless every construct around a `return` is a guard.
static uint32_t *find_guards(Arena *arena, const IrBody *body)
{
    uint32_t *guards = ARENA_ARRAY(arena, uint32_t, body->count);
    uint32_t count = 0;
    VEC(OpenConstruct) open = {0};
    VEC_PUSH(arena, &open, {0});
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (ir_op_opens_construct(op))
            VEC_PUSH(arena, &open, {.opener = i});
        if (op == IR_ELSE)
            VEC_LAST(&open).divider = i;
        VEC_LAST(&open).has_return |= op == IR_RETURN;
        OpenConstruct ended = op == IR_END ? open.items[--open.count] : (OpenConstruct){0};
        if (!ended.has_return)
            continue;
        if (!ended.divider || ir_op_is_jump(body->instructions[ended.divider - 1].op) ||
            count == MAX_GUARDS)
            return NULL;
        VEC_LAST(&open).has_return = true;
        guards[ended.opener] = guards[ended.divider] = guards[i] = ++count;
        if (body->instructions[i - 1].op == IR_BREAK)
            guards[i - 1] = count;
    }
    return guards;
}

static void close_down_to(IrBuilder *builder, uint32_t frame_count)
{
    while (builder->frames.count > frame_count)
        ir_emit_bare(builder, IR_END, 0);
}

static void copy_guard(Splicer *splicer, uint32_t guard)
{
    IrCopier *copier = &splicer->copier;
    IrBuilder *builder = copier->builder;
    const IrBody *source = &copier->source;
    if (copier->op == IR_IF) {
        IR_EMIT(builder, IR_IF, 0, copier->operands.items[0]);
        splicer->frame_counts[guard] = builder->frames.count;
    } else if (copier->op == IR_ELSE) {
        close_down_to(builder, splicer->frame_counts[guard]);
        ir_emit_bare(builder, IR_ELSE, 0);
    } else if (copier->op == IR_END) {
        // Control that seems to get here has returned.
        copier->next += source->instructions[copier->index - 1].op != IR_BREAK;
    } else {
        for (copier->next++; source->instructions[copier->next].op == IR_RESULT; copier->next++) {
            Id position = ir_operands(source, copier->next).items[0];
            copier->values[copier->next] =
                copier->operands.items[ir_integer_value(builder->pool, position) + 1];
        }
    }
}

static void copy_return(Splicer *splicer)
{
    IrCopier *copier = &splicer->copier;
    if (splicer->variable)
        ir_emit_store(copier->builder, splicer->variable, copier->operands.items[0]);
    else if (splicer->result)
        splicer->result = copier->operands.items[0];
    if (splicer->block)
        IR_EMIT(copier->builder, IR_BREAK, 0, splicer->block);
}

Value opt_inline_call(Link *link, IrBuilder *builder, Id function, Ids arguments)
{
    Pool *pool = link->pool;
    const IrFunction *callee = ir_function(pool, function);
    IrBody body = ir_body(pool, callee->body);
    Location site = builder->location;
    uint32_t frame_count = builder->frames.count;
    bool is_builtin = callee->source && ir_decl_of(pool, callee->source)->module == MODULE_BUILTIN;
    bool has_result = ir_kind(pool, callee->result) != TYPE_VOID;
    Splicer splicer = {.result = has_result ? ir_undefined(pool, callee->result) : 0};
    if (returns_early(&body)) {
        splicer.variable = has_result ? ir_emit_variable(builder, callee->result) : 0;
        splicer.guards = find_guards(builder->arena, &body);
        splicer.block = splicer.guards ? 0 : ir_emit_block(builder);
    }
    IrCopier *copier = &splicer.copier;
    for (ir_copier_start(copier, builder, &body); ir_copier_next(copier);) {
        if (is_builtin) // what goes wrong in there is reported at the user's call
            builder->location = site;
        if (copier->op == IR_PARAMETER)
            ir_copier_set(copier, arguments.items[copier->index]);
        else if (copier->op == IR_RETURN)
            copy_return(&splicer);
        else if (splicer.guards && splicer.guards[copier->index])
            copy_guard(&splicer, splicer.guards[copier->index] - 1);
        else
            link_keep_instruction(link, copier);
    }
    builder->location = site;
    close_down_to(builder, frame_count);
    return splicer.variable ? ir_emit_load(builder, splicer.variable) : splicer.result;
}
