// Lets code choose between resources at run time, which no target allows. A join carries a number
// for the resource's shape, and its holes. After it comes a `select` of the shapes, and each
// instruction that uses a `select` of resources is repeated in the two regions of an `if`.
#include "finallink/opt/opt.h"
#include "finallink/opt/shapes.h"
#include "ir/print.h"

// A loop can bring new shapes back to its start, so the body is copied until no more turn up.
enum { MAX_COPIES = 32 };

typedef struct Candidate {
    Id shape;
    WordVec variables; // one for each hole
} Candidate;

// What was loaded at a join.
typedef struct Recalled {
    Value number;
    WordVec shapes;
    WordVec holes; // of all the shapes
} Recalled;

// What one construct carries at one position.
typedef struct Choice {
    VEC(Candidate) candidates;
    Map positions;     // from a shape, to 1 + its index among the candidates
    Value number;      // a variable
    Recalled recalled; // at the last join
} Choice;

typedef struct Chooser {
    Pool *pool;
    IrBuilder builder;
    IrCopier copier;
    Choice **choices; // for each opener that carries resources, one for each operand
    WordVec open;
    uint32_t join, joined; // the last join, and its opener
    Ids objects;           // the variables of hit objects that are yet to be declared
    Map numbers;           // of the shapes; a number passes from join to join unchanged
    VEC(Recalled) recalled;
    Map sources; // from the `select` after a join, to 1 + an index into `recalled`
    bool has_grown;
} Chooser;

static bool is_resource_type(const Pool *pool, Id type)
{
    return type && (ir_has(pool, type, NODE_HAS_OPAQUE) || ir_kind(pool, type) == TYPE_ADDRESS);
}

static bool is_choice(const IrBuilder *builder, Value value)
{
    return ir_op_of(&builder->body, value) == IR_SELECT &&
           is_resource_type(builder->pool, ir_value_type(builder, value));
}

static _Noreturn void refuse(const Chooser *chooser, Id type)
{
    ir_fatal(chooser->pool, chooser->builder.location, E_DYNAMIC_RESOURCE,
             "which '%s' is used here must be known when linking",
             ir_describe(chooser->pool, type));
}

static void declare_holes(Chooser *chooser, Candidate *candidate, bool has_memory)
{
    Pool *pool = chooser->pool;
    candidate->variables = (WordVec){0};
    opt_collect_holes(pool, candidate->shape, &candidate->variables);
    VEC_FOR_EACH (hole, &candidate->variables)
        *hole = has_memory ? ir_emit_temporary(&chooser->builder, ir_zero(pool, *hole))
                           : ir_undefined(pool, ir_address_type(pool, *hole));
}

// Returns the holes that follow those of the shape.
static const Value *record_shape(Chooser *chooser, Choice *choice, Id shape, const Value *holes)
{
    Arena *arena = &chooser->pool->scratch;
    if (!map_get(&choice->positions, shape)) {
        VEC_PUSH(arena, &choice->candidates, {shape});
        map_put(arena, &choice->positions, shape, choice->candidates.count);
        declare_holes(chooser, &VEC_LAST(&choice->candidates), false);
        chooser->has_grown = true;
    }
    const Candidate *candidate = &choice->candidates.items[map_get(&choice->positions, shape) - 1];
    VEC_FOR_EACH (variable, &candidate->variables)
        ir_emit_store(&chooser->builder, *variable, *holes++);
    return holes;
}

static uint32_t number_of(Chooser *chooser, Id shape)
{
    uint32_t next = chooser->numbers.count + 1;
    if (!map_get(&chooser->numbers, shape))
        map_put(&chooser->pool->scratch, &chooser->numbers, shape, next);
    return map_get(&chooser->numbers, shape) - 1;
}

static void record(Chooser *chooser, Choice *choice, Value value)
{
    Pool *pool = chooser->pool;
    IrBuilder *builder = &chooser->builder;
    if (!ir_is_local(value) && ir_kind(pool, value) == NODE_UNDEFINED)
        return;
    uint32_t source = map_get(&chooser->sources, value);
    if (source) {
        const Recalled *recalled = &chooser->recalled.items[source - 1];
        const Value *holes = recalled->holes.items;
        ir_emit_store(builder, choice->number, recalled->number);
        VEC_FOR_EACH (shape, &recalled->shapes)
            holes = record_shape(chooser, choice, *shape, holes);
        return;
    }
    if (is_choice(builder, value)) {
        IR_EMIT(builder, IR_IF, 0, ir_operand_of(builder, value, 0));
        record(chooser, choice, ir_operand_of(builder, value, 1));
        ir_emit_bare(builder, IR_ELSE, 0);
        record(chooser, choice, ir_operand_of(builder, value, 2));
        ir_emit_bare(builder, IR_END, 0);
        return;
    }
    ShapeReader reader = {.pool = pool, .body = &builder->body, .has_fixed_objects = true};
    Id shape = opt_shape_of(&reader, value);
    if (!shape)
        refuse(chooser, ir_value_type(builder, value));
    ir_emit_store(builder, choice->number, ir_int(pool, number_of(chooser, shape)));
    record_shape(chooser, choice, shape, reader.holes.items);
}

static Value choose_if_equal(IrBuilder *builder, Value number, uint32_t wanted, Value yes, Value no)
{
    Pool *pool = builder->pool;
    Value is_wanted = IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL), number,
                              ir_integer(pool, ir_value_type(builder, number), wanted));
    return IR_EMIT(builder, IR_SELECT, ir_value_type(builder, yes), is_wanted, yes, no);
}

static void load_choice(Chooser *chooser, Choice *choice)
{
    IrBuilder *builder = &chooser->builder;
    choice->recalled = (Recalled){ir_emit_load(builder, choice->number)};
    VEC_FOR_EACH (candidate, &choice->candidates) {
        VEC_PUSH(builder->arena, &choice->recalled.shapes, candidate->shape);
        VEC_FOR_EACH (variable, &candidate->variables)
            VEC_PUSH(builder->arena, &choice->recalled.holes, ir_emit_load(builder, *variable));
    }
}

static Value emit_choice(Chooser *chooser, const Recalled *recalled, Id type)
{
    IrBuilder *builder = &chooser->builder;
    Value value = ir_undefined(chooser->pool, type);
    const Value *holes = recalled->holes.items;
    VEC_FOR_EACH (shape, &recalled->shapes) {
        Value candidate = opt_emit_shape(builder, *shape, &holes, NULL);
        value = choose_if_equal(builder, recalled->number, number_of(chooser, *shape), candidate,
                                value);
    }
    if (is_choice(builder, value)) {
        VEC_PUSH(builder->arena, &chooser->recalled, *recalled);
        map_put(builder->arena, &chooser->sources, value, chooser->recalled.count);
    }
    return value;
}

// Moves the resources that the current opener or exit carries into variables.
static void unload(Chooser *chooser, uint32_t opener)
{
    Pool *pool = chooser->pool;
    IrCopier *copier = &chooser->copier;
    bool opens = opener == copier->index;
    for (uint32_t i = 1; i < copier->operands.count; i++) {
        Id type = ir_value_type(&chooser->builder, copier->operands.items[i]);
        if (!ir_has(pool, type, NODE_HAS_OPAQUE))
            continue;
        if (!chooser->choices[opener])
            chooser->choices[opener] = ARENA_ARRAY(&pool->scratch, Choice, copier->operands.count);
        Choice *choice = &chooser->choices[opener][i];
        if (opens) {
            choice->number = ir_emit_temporary(&chooser->builder, ir_int(pool, 0));
            VEC_FOR_EACH (candidate, &choice->candidates)
                declare_holes(chooser, candidate, true);
        }
        if (copier->op != IR_IF && copier->op != IR_BLOCK)
            record(chooser, choice, copier->operands.items[i]);
        copier->buffer.items[i] = ir_undefined(pool, type);
    }
}

static bool picks_from_list(const Pool *pool, const IrBody *body, IrOp op, Id type, Ids operands)
{
    if (op != IR_EXTRACT || !ir_has(pool, type, NODE_HAS_OPAQUE))
        return false;
    IrOp maker = ir_op_of(body, operands.items[0]);
    return maker == IR_CONSTRUCT || maker == IR_INSERT || maker == IR_NOP;
}

static Value distribute(Chooser *chooser, IrOp op, Id type, Value *operands, uint32_t count);

static Value pick_from_list(Chooser *chooser, Id type, Value list, Value index)
{
    Pool *pool = chooser->pool;
    IrBuilder *builder = &chooser->builder;
    if (!ir_is_local(list) && ir_kind(pool, list) != NODE_COMPOSITE) // its elements are all alike
        return IR_EMIT(builder, IR_EXTRACT, type, list, ir_int(pool, 0));
    if (ir_op_of(&builder->body, list) != IR_INSERT && ir_is_integer(pool, index))
        return IR_EMIT(builder, IR_EXTRACT, type, list, index);
    if (ir_op_of(&builder->body, list) == IR_INSERT) {
        Value position = IR_EMIT(builder, IR_CONVERT, ir_value_type(builder, index),
                                 ir_operand_of(builder, list, 1));
        Value is_there =
            IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL), index, position);
        Value rest[] = {ir_operand_of(builder, list, 0), index};
        Value other = distribute(chooser, IR_EXTRACT, type, rest, COUNT_OF(rest));
        return IR_EMIT(builder, IR_SELECT, type, is_there, ir_operand_of(builder, list, 2), other);
    }
    Value value = ir_undefined(pool, type);
    for (uint32_t i = 0; i < ir_element_count(pool, ir_value_type(builder, list)); i++)
        value = choose_if_equal(builder, index, i, ir_emit_element(builder, list, i), value);
    return value;
}

static Value branch_on(Chooser *chooser, IrOp op, Id type, Value *operands, uint32_t count,
                       uint32_t at)
{
    Pool *pool = chooser->pool;
    IrBuilder *builder = &chooser->builder;
    Value choice = operands[at];
    Value condition = ir_operand_of(builder, choice, 0);
    bool stays_choice = is_resource_type(pool, type) && !ir_op_is(op, OP_EFFECT);
    uint32_t carrying = type ? 2 : 1;
    Value head[] = {condition, type ? ir_undefined(pool, type) : 0};
    Value opener = stays_choice ? 0 : ir_emit(builder, IR_IF, 0, (Ids){head, carrying});
    Value sides[2];
    for (uint32_t side = 0; side < 2; side++) {
        operands[at] = ir_operand_of(builder, choice, side + 1);
        sides[side] = distribute(chooser, op, type, operands, count);
        if (stays_choice)
            continue;
        ir_emit(builder, IR_BREAK, 0, (Ids){(Value[]){opener, sides[side]}, carrying});
        ir_emit_bare(builder, side ? IR_END : IR_ELSE, 0);
    }
    operands[at] = choice;
    if (stays_choice)
        return IR_EMIT(builder, IR_SELECT, type, condition, sides[0], sides[1]);
    return type ? IR_EMIT(builder, IR_RESULT, type, ir_int(pool, 0)) : 0;
}

static Value distribute(Chooser *chooser, IrOp op, Id type, Value *operands, uint32_t count)
{
    IrBuilder *builder = &chooser->builder;
    uint32_t at = 0;
    while (at < count && !is_choice(builder, operands[at]))
        at++;
    ir_descend(chooser->pool, builder->location);
    Value value = 0;
    if (at < count)
        value = branch_on(chooser, op, type, operands, count, at);
    else if (picks_from_list(chooser->pool, &builder->body, op, type, (Ids){operands, count}))
        value = pick_from_list(chooser, type, operands[0], operands[1]);
    else
        value = ir_emit(builder, op, type, (Ids){operands, count});
    ir_ascend(chooser->pool);
    return value;
}

static void copy_control(Chooser *chooser)
{
    IrCopier *copier = &chooser->copier;
    bool opens = ir_op_opens_construct(copier->op);
    if (opens)
        VEC_PUSH(&chooser->pool->scratch, &chooser->open, copier->index);
    if (ir_op_is(copier->op, OP_STRUCTURE)) {
        chooser->join = copier->index;
        chooser->joined = VEC_LAST(&chooser->open);
    }
    chooser->open.count -= copier->op == IR_END;
    if (opens && !chooser->builder.is_dead)
        unload(chooser, copier->index);
    if (ir_op_is_jump(copier->op))
        unload(chooser, ir_index(ir_operands(&copier->source, copier->index).items[0]));
    ir_copier_keep(copier);
}

// Gives their values to the resources among the results from `first` on.
static void recall_results(Chooser *chooser, uint32_t first, bool loads)
{
    IrCopier *copier = &chooser->copier;
    const IrBody *source = &copier->source;
    for (uint32_t at = first; source->instructions[at].op == IR_RESULT; at++) {
        Id type = source->instructions[at].type;
        if (!ir_has(chooser->pool, type, NODE_HAS_OPAQUE))
            continue;
        int64_t position = ir_integer_value(chooser->pool, ir_operands(source, at).items[0]);
        Choice *choice = &chooser->choices[chooser->joined][position + 1];
        if (loads)
            load_choice(chooser, choice);
        copier->values[at] = emit_choice(chooser, &choice->recalled, type);
    }
}

// The other results of a join must come first. What was built at a loop's start is out of scope in
// its `continuing`, but for the loads, which promotion turns into results.
static void finish_join(Chooser *chooser)
{
    if (chooser->copier.source.instructions[chooser->join].op == IR_CONTINUING)
        recall_results(chooser, chooser->joined + 1, false);
    recall_results(chooser, chooser->join + 1, true);
}

static void copy_instruction(Chooser *chooser)
{
    IrCopier *copier = &chooser->copier;
    IrOp op = copier->op;
    if (op != IR_PARAMETER) {
        IR_FOR_EACH (index, chooser->objects)
            copier->values[index] = ir_emit_bare(&chooser->builder, IR_VARIABLE,
                                                 copier->source.instructions[index].type);
        chooser->objects.count = 0;
    }
    if (opt_is_hit_object_variable(chooser->pool, &copier->source.instructions[copier->index]))
        return;
    if (ir_op_is(op, OP_STRUCTURE | OP_EXIT))
        copy_control(chooser);
    else if (op == IR_RESULT || op == IR_CALL || op == IR_SELECT || op == IR_CONSTRUCT ||
             op == IR_INSERT)
        ir_copier_keep(copier);
    else
        ir_copier_set(copier, distribute(chooser, op, copier->type, copier->buffer.items,
                                         copier->operands.count));
    if ((op == IR_RESULT || op == IR_CONTINUING) && !chooser->builder.is_dead &&
        copier->source.instructions[copier->next].op != IR_RESULT)
        finish_join(chooser);
}

// The type of the first resource that is chosen at run time, or 0.
static Id first_chosen_type(const Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        Id type = body->instructions[i].type;
        if (op == IR_RESULT || op == IR_SELECT
                ? ir_has(pool, type, NODE_HAS_OPAQUE)
                : op == IR_EXTRACT && picks_from_list(pool, body, op, type, ir_operands(body, i)))
            return type;
    }
    return 0;
}

IrBody opt_branch_on_resources(Pool *pool, IrBody body)
{
    Id type = first_chosen_type(pool, &body);
    if (!type)
        return body;
    Chooser chooser = {.pool = pool,
                       .choices = ARENA_ARRAY(&pool->scratch, Choice *, body.count),
                       .has_grown = true};
    Ids objects = opt_find_hit_objects(pool, &body);
    for (int count = 0; chooser.has_grown; count++) {
        if (count == MAX_COPIES)
            refuse(&chooser, type);
        chooser.has_grown = false;
        chooser.objects = objects;
        chooser.sources = (Map){0};
        ir_builder_start(&chooser.builder, pool, &pool->scratch, body.count);
        for (ir_copier_start(&chooser.copier, &chooser.builder, &body);
             ir_copier_next(&chooser.copier);)
            copy_instruction(&chooser);
    }
    return opt_remove_dead_code(pool, opt_promote_variables(pool, chooser.builder.body));
}
