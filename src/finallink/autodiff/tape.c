// Finds room for the primal values that a backward derivative asks for, and records them. Inside
// loops a kept value takes one element of an array for each iteration.
#include "finallink/autodiff/tape.h"

enum { MAX_KEPT_ITERATIONS = 1 << 24 };
// A variable that is set inside a construct becomes a value that its end carries. Deeper than this,
// kept values share arrays, or a chain of early exits would cost the square of its length.
enum { MAX_DEPTH_OF_VARIABLES = 16 };

static void note_writes(Tape *tape, uint32_t index)
{
    const IrBody *body = &tape->body;
    IrOp op = body->instructions[index].op;
    if (op == IR_LOAD || op == IR_MEMBER)
        return;
    IR_FOR_EACH (operand, ir_operands(body, index)) {
        Value root = ir_address_root(body, operand);
        if (ir_is_whole_variable(body, root))
            tape->last_writes[ir_index(root)] = index;
    }
}

static void describe_loop(Tape *tape, uint32_t loop)
{
    const Pool *pool = tape->autodiff->pool;
    const IrBody *body = &tape->body;
    TapedLoop *taped = &tape->taped_loops[loop];
    uint32_t test = autodiff_leading_test(pool, body, tape->ends, loop);
    taped->test_end = test ? autodiff_construct_end(body, tape->ends, test) : 0;
    Ids bound =
        body->instructions[loop - 1].op == IR_LOOP_BOUND ? ir_operands(body, loop - 1) : (Ids){0};
    if (!bound.count)
        return;
    uint32_t count = (uint32_t)ir_integer_value(pool, bound.items[0]);
    taped->is_counted = count && ir_integer_value(pool, bound.items[1]);
    // Elsewhere the pass that only leaves may count as well.
    taped->capacity = count + !(taped->is_counted && test);
}

static bool has_fixed_count(const TapedLoop *taped)
{
    return taped->is_counted && taped->test_end && taped->break_count == 1;
}

void tape_open(Tape *tape, Autodiff *autodiff, IrBody body, bool is_split)
{
    Pool *pool = autodiff->pool;
    Arena *arena = &pool->scratch;
    *tape = (Tape){.autodiff = autodiff,
                   .body = body,
                   .ends = autodiff_region_ends(pool, &body),
                   .regions = ARENA_ARRAY(arena, uint32_t, body.count),
                   .loops = ARENA_ARRAY(arena, uint32_t, body.count),
                   .last_writes = ARENA_ARRAY(arena, uint32_t, body.count),
                   .taped_loops = ARENA_ARRAY(arena, TapedLoop, body.count),
                   .is_split = is_split,
                   .depths = ARENA_ARRAY(arena, uint32_t, body.count),
                   .entries = ARENA_ARRAY(arena, Kept, 2 * (size_t)body.count)};
    uint32_t region = 0;
    uint32_t loop = 0;
    for (uint32_t i = 0; i < body.count; i++) {
        IrOp op = body.instructions[i].op;
        if (ir_op_is(op, OP_STRUCTURE) && !ir_op_opens_construct(op)) {
            loop = tape->loops[region - 1];
            region = tape->regions[region - 1];
        }
        tape->regions[i] = region;
        tape->loops[i] = loop;
        tape->depths[i] = region ? tape->depths[region - 1] + 1 : 0;
        region = ir_op_is(op, OP_STRUCTURE) && op != IR_END ? i + 1 : region;
        loop = op == IR_LOOP ? i + 1 : loop;
        if (op == IR_LOOP)
            describe_loop(tape, i);
        if (op == IR_BREAK)
            tape->taped_loops[ir_index(ir_operands(&body, i).items[0])].break_count++;
        note_writes(tape, i);
    }
}

static uint32_t value_entry(uint32_t index)
{
    return 2 * index;
}

static uint32_t context_entry(uint32_t index)
{
    return 2 * index + 1;
}

// The type that holds what an instruction gives in all iterations.
static Id stored_type(const Tape *tape, uint32_t index, Id type)
{
    Pool *pool = tape->autodiff->pool;
    int64_t count = 1;
    for (uint32_t loop = tape->loops[index]; loop; loop = tape->loops[loop - 1]) {
        count *= tape->taped_loops[loop - 1].capacity;
        if (!count)
            ir_fatal(pool, tape->body.locations[loop - 1], E_UNBOUNDED_LOOP,
                     "a loop that is differentiated backwards needs [MaxIters] or [ForceUnroll]");
        if (count > MAX_KEPT_ITERATIONS)
            ir_fatal(pool, tape->body.locations[loop - 1], E_LIMIT,
                     "differentiated loops may make more than %d iterations", MAX_KEPT_ITERATIONS);
    }
    if (ir_kind(pool, type) == TYPE_ADDRESS ||
        (tape->loops[index] && ir_has(pool, type, NODE_HAS_OPAQUE) &&
         !tape->autodiff->link->program->layouts.host_rule))
        ir_fatal(pool, tape->body.locations[index], E_UNSUPPORTED,
                 "keeping a resource or a reference for a backward derivative is not implemented");
    type = tape->loops[index] ? ir_array_type(pool, type, count) : type;
    if (tape->autodiff->link->options->reports_checkpoints)
        ir_note(pool, tape->body.locations[index], "a backward derivative keeps a '%s' from here",
                ir_describe(pool, type));
    return type;
}

static void assign_stores(Tape *tape)
{
    Pool *pool = tape->autodiff->pool;
    WordVec *types = &tape->store_types;
    Map shared = {0}; // an element type, to 1 + the index of its array
    for (uint32_t entry = 0; entry < 2 * tape->body.count; entry++) {
        Kept *kept = &tape->entries[entry];
        uint32_t index = entry / 2;
        if (!kept->type)
            continue;
        Id type = stored_type(tape, index, kept->type);
        bool shares = tape->depths[index] > MAX_DEPTH_OF_VARIABLES && !tape->loops[index] &&
                      !ir_has(pool, type, NODE_HAS_OPAQUE);
        uint32_t number = shares ? map_get(&shared, type) : 0;
        kept->store = number ? number - 1 : types->count;
        if (!number)
            VEC_PUSH(&pool->scratch, types, type);
        if (!shares)
            continue;
        kept->element =
            number ? (uint32_t)ir_element_count(pool, types->items[kept->store]) + 1 : 1;
        types->items[kept->store] = ir_array_type(pool, type, kept->element);
        map_put(&pool->scratch, &shared, type, kept->store + 1);
    }
}

bool tape_settle(Tape *tape, Id function_name)
{
    Pool *pool = tape->autodiff->pool;
    assign_stores(tape);
    if (!tape->is_split || !tape->store_types.count)
        return tape->store_types.count;
    WordVec fields = {0};
    VEC_FOR_EACH (type, &tape->store_types) {
        Id name = ir_c_string(pool, string_format(&pool->scratch, "kept%u", fields.count));
        VEC_PUSH(&pool->scratch, &fields,
                 ir_make_field(pool, (IrField){.name = name, .type = *type}));
    }
    const char *name = string_format(&pool->scratch, "%s_context", ir_chars(pool, function_name));
    tape->context = ir_new_record(pool, 0, ir_c_string(pool, name));
    ir_set_record_fields(pool, tape->context, IDS_OF(fields));
    return true;
}

void tape_start(Tape *tape, IrBuilder *builder, const Value *parameters, Value context)
{
    tape->builder = builder;
    tape->parameters = parameters;
    tape->stores = ARENA_ARRAY(builder->arena, Value, tape->store_types.count + 1);
    tape->restored = ARENA_ARRAY(builder->arena, Value, tape->body.count);
    tape->restored_order = (WordVec){0};
    for (uint32_t i = 0; i < tape->store_types.count; i++)
        tape->stores[i] = context ? ir_emit_member(builder, context, ir_int(builder->pool, i))
                                  : ir_emit_variable(builder, tape->store_types.items[i]);
}

static bool is_kept(const Tape *tape, uint32_t entry)
{
    return tape->entries[entry].type;
}

static Value place_of(Tape *tape, uint32_t entry)
{
    const Kept *kept = &tape->entries[entry];
    uint32_t loop = tape->loops[entry / 2];
    if (!loop && !kept->element)
        return tape->stores[kept->store];
    return ir_emit_member(tape->builder, tape->stores[kept->store],
                          loop ? tape->taped_loops[loop - 1].position
                               : ir_int(tape->builder->pool, kept->element - 1));
}

// For the second half. Until the tape is settled, this only notes what is wanted.
static Value kept_place(Tape *tape, uint32_t entry, Id type)
{
    if (tape->store_types.count)
        return place_of(tape, entry);
    tape->entries[entry].type = type;
    return ir_emit_variable(tape->builder, type);
}

static void set_position(Tape *tape, uint32_t loop, Value iteration)
{
    IrBuilder *builder = tape->builder;
    Pool *pool = builder->pool;
    TapedLoop *taped = &tape->taped_loops[loop];
    Id type = ir_value_type(builder, iteration);
    uint32_t outer = tape->loops[loop];
    taped->iteration = taped->position = iteration;
    // A loop that breaks its promise gets wrong derivatives, but stays within its arrays.
    if (!taped->is_counted)
        taped->position =
            IR_EMIT(builder, IR_MIN, type, iteration, ir_int(pool, (int64_t)taped->capacity - 1));
    if (outer)
        taped->position =
            IR_EMIT(builder, IR_ADD, type, taped->position,
                    IR_EMIT(builder, IR_MULTIPLY, type, tape->taped_loops[outer - 1].position,
                            ir_int(pool, taped->capacity)));
}

static Value step_counter(Tape *tape, Value counter, Value before, IrOp op)
{
    IrBuilder *builder = tape->builder;
    Value after =
        IR_EMIT(builder, op, ir_value_type(builder, before), before, ir_int(builder->pool, 1));
    ir_emit_store(builder, counter, after);
    return after;
}

static void keep_value(Tape *tape, uint32_t index)
{
    if (is_kept(tape, value_entry(index)))
        ir_emit_store(tape->builder, place_of(tape, value_entry(index)),
                      tape->copier.values[index]);
}

// What a leading test has computed is kept only now, as it is known that the pass counts.
static void begin_pass(Tape *tape, uint32_t loop)
{
    const TapedLoop *taped = &tape->taped_loops[loop];
    step_counter(tape, taped->counter, taped->iteration, IR_ADD);
    for (uint32_t i = loop + 1; i < taped->test_end; i++)
        keep_value(tape, i);
}

static void record_structure(Tape *tape, WordVec *open)
{
    IrBuilder *builder = tape->builder;
    IrCopier *copier = &tape->copier;
    TapedLoop *loop = &tape->taped_loops[copier->index];
    if (copier->op == IR_LOOP)
        loop->counter = ir_emit_temporary(builder, ir_int(builder->pool, 0));
    ir_copier_keep(copier);
    if (ir_op_opens_construct(copier->op))
        VEC_PUSH(builder->arena, open, copier->index);
    if (copier->op == IR_LOOP)
        set_position(tape, copier->index, ir_emit_load(builder, loop->counter));
    if (copier->op == IR_LOOP && !loop->test_end)
        begin_pass(tape, copier->index);
    uint32_t around = tape->loops[copier->index];
    if (around && tape->taped_loops[around - 1].test_end == copier->index)
        begin_pass(tape, around - 1);
    uint32_t ended = copier->op == IR_END && open->count ? open->items[--open->count] : 0;
    if (ended && is_kept(tape, value_entry(ended)))
        ir_emit_store(builder, place_of(tape, value_entry(ended)),
                      ir_emit_load(builder, tape->taped_loops[ended].counter));
}

static Value call_recorder(Tape *tape, const Routine *callee)
{
    IrBuilder *builder = tape->builder;
    Ids operands = ids_from(tape->copier.operands, 1);
    WordVec arguments = {0};
    for (uint32_t i = 0; i < operands.count; i++) {
        uint32_t count = callee->parameter_count;
        if (i < count || callee->parameters[i - count].role == ROLE_POINTER)
            VEC_PUSH(builder->arena, &arguments, operands.items[i]);
    }
    Value place = place_of(tape, context_entry(tape->copier.index));
    // Any other address would be copied in as well as out.
    Value context = ir_is_whole_variable(&builder->body, place)
                        ? place
                        : ir_emit_variable(builder, callee->halves.context);
    VEC_PUSH(builder->arena, &arguments, context);
    const Routine *recorder = callee->halves.recorder;
    Value result = autodiff_emit_call(builder, recorder, recorder->stub, IDS_OF(arguments));
    if (context != place)
        ir_emit_store(builder, place, ir_emit_load(builder, context));
    return result;
}

static void record_instruction(Tape *tape, bool skips_calls)
{
    IrCopier *copier = &tape->copier;
    const Routine *callee =
        copier->op == IR_CALL ? autodiff_callee(tape->autodiff, copier->operands.items[0]) : NULL;
    uint32_t loop = tape->loops[copier->index];
    if (copier->op == IR_LOOP_BOUND) {
        ir_copier_set(copier, copier->type ? tape->taped_loops[loop - 1].iteration : 0);
        return;
    }
    if (callee && skips_calls) {
        ir_copier_set(copier, copier->type ? ir_undefined(tape->autodiff->pool, copier->type) : 0);
        return;
    }
    if (callee && is_kept(tape, context_entry(copier->index))) {
        ir_copier_set(copier, call_recorder(tape, callee));
    } else {
        copier->operands.count = callee ? callee->parameter_count + 1 : copier->operands.count;
        ir_copier_keep(copier);
    }
    if (!loop || copier->index > tape->taped_loops[loop - 1].test_end)
        keep_value(tape, copier->index);
}

Value tape_record(Tape *tape, bool skips_calls)
{
    IrCopier *copier = &tape->copier;
    WordVec open = {0};
    for (ir_copier_start(copier, tape->builder, &tape->body); ir_copier_next(copier);) {
        if (copier->op == IR_PARAMETER)
            ir_copier_set(copier, tape->parameters[copier->index]);
        else if (ir_op_is(copier->op, OP_STRUCTURE))
            record_structure(tape, &open);
        else if (copier->op != IR_RETURN)
            record_instruction(tape, skips_calls);
        else if (copier->operands.count)
            return copier->operands.items[0];
    }
    return 0;
}

Value tape_read_kept(Tape *tape, uint32_t index, Id type)
{
    return ir_emit_load(tape->builder, kept_place(tape, value_entry(index), type));
}

Value tape_restore_context(Tape *tape, uint32_t call)
{
    const Routine *callee =
        autodiff_callee(tape->autodiff, ir_operands(&tape->body, call).items[0]);
    Value place = kept_place(tape, context_entry(call), callee->halves.context);
    if (ir_is_whole_variable(&tape->builder->body, place))
        return place;
    return ir_emit_temporary(tape->builder, ir_emit_load(tape->builder, place));
}

void tape_open_reverse_loop(Tape *tape, uint32_t loop)
{
    IrBuilder *builder = tape->builder;
    Pool *pool = builder->pool;
    const TapedLoop *taped = &tape->taped_loops[loop];
    Value counter = ir_emit_temporary(
        builder, has_fixed_count(taped)
                     ? ir_int(pool, taped->capacity)
                     : tape_read_kept(tape, loop, ir_basic_type(pool, TYPE_INT32)));
    Value reverse = IR_EMIT(builder, IR_LOOP, 0, ir_operands(&tape->body, loop).items[0]);
    IR_EMIT(builder, IR_IF, 0,
            IR_EMIT(builder, IR_EQUAL, ir_basic_type(pool, TYPE_BOOL),
                    ir_emit_load(builder, counter), ir_int(pool, 0)));
    IR_EMIT(builder, IR_BREAK, 0, reverse);
    ir_emit_bare(builder, IR_END, 0);
    set_position(tape, loop,
                 step_counter(tape, counter, ir_emit_load(builder, counter), IR_SUBTRACT));
}
