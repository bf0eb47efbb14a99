// Finds derivatives that are dropped without `no_diff` or `detach`: by a call to a function that is
// not differentiable, by a store to a place that cannot hold one, or by a lambda's capture.
//
// Derivatives flow along the edges of a graph. Each instruction is the node of its value, or of
// what it leaves in a variable.
#include "frontend/autodiff/autodiff.h"
#include "frontend/autodiff/contents.h"

// An instruction that drops the derivative of a node, if that has one.
typedef struct Loss {
    uint32_t index, node;
} Loss;

typedef struct Tracker {
    Scope *scope;
    IrBody body;
    DerivativeKind kind;
    Ids signature;
    Graph flows;
    VariableContents contents;
    bool *can_hold; // for each address
    WordVec inputs, outputs;
    VEC(Loss) losses;
} Tracker;

static Id type_of(const Tracker *tracker, Value value)
{
    return ir_type_of(tracker->scope->pool, &tracker->body, value);
}

static bool is_differentiable(const Tracker *tracker, Id type)
{
    const Scope *scope = tracker->scope;
    return type && symbols_role(scope->symbols, type, scope->environment) == ROLE_VALUE;
}

static bool has_derivative(const Scope *scope, Id aggregate, Value index)
{
    const Pool *pool = scope->pool;
    if (ir_kind(pool, aggregate) != TYPE_STRUCT || !ir_is_integer(pool, index))
        return true;
    Ids fields = ir_items(pool, symbols_decl_of(scope->symbols, aggregate, PART_MEMBERS)->members);
    uint64_t position = (uint64_t)ir_integer_value(pool, index);
    return position >= fields.count ||
           !(ir_decl(pool, fields.items[position])->modifiers & MODIFIER_NO_DIFF);
}

static Ids signature_of(const Tracker *tracker, Id function)
{
    Symbols *symbols = tracker->scope->symbols;
    return ir_items(symbols->pool,
                    symbols_signature(symbols, function, symbols_environment(symbols, function)));
}

static bool is_marked_no_diff(const IrBody *body, uint32_t call)
{
    uint32_t next = call + 1;
    while (next < body->count && body->instructions[next].op != IR_NO_DIFF &&
           body->instructions[next].op != IR_CALL &&
           !ir_op_is(body->instructions[next].op, OP_STRUCTURE))
        next++;
    return next < body->count && body->instructions[next].op == IR_NO_DIFF;
}

// Such as a texture's `Sample`, unless the program gives that a derivative.
static bool reads_resource(const Tracker *tracker, Id callee, Ids arguments)
{
    Pool *pool = tracker->scope->pool;
    return ir_is_builtin(pool, callee) &&
           ir_kind_is_opaque(ir_kind(pool, type_of(tracker, arguments.items[0]))) &&
           !autodiff_has_given_derivative(tracker->scope, callee);
}

static bool passes_derivatives(Scope *scope, Id callee)
{
    Pool *pool = scope->pool;
    if (!symbols_is_marked_differentiable(scope->symbols, callee))
        return autodiff_has_given_derivative(scope, callee);
    Id opcode =
        ir_attribute_string(pool, symbols_attribute(scope->symbols, callee, WORD___opcode), 0);
    return !opcode || !symbols_is_flat(ir_op_named(ir_chars(pool, opcode)));
}

// Such as `ddx` and the wave operations.
static bool is_opaque_builtin(Scope *scope, Id callee, int depth)
{
    enum { MAX_DEPTH = 3 };
    Pool *pool = scope->pool;
    Id stored =
        ir_is_builtin(pool, callee) ? symbols_decl(scope->symbols, callee, PART_BODY)->body : 0;
    if (!stored || depth == MAX_DEPTH || passes_derivatives(scope, callee))
        return false;
    IrBody body = ir_body(pool, stored);
    bool is = false;
    for (uint32_t i = 0; i < body.count && !is; i++) {
        IrOp op = body.instructions[i].op;
        is = op == IR_SPIRV || op == IR_SPIRV_VALUE ||
             (op == IR_CALL &&
              is_opaque_builtin(scope, ir_operand(pool, ir_operands(&body, i).items[0], 0),
                                depth + 1));
    }
    return is;
}

// `fwd_diff(f)` is as differentiable as the derivative that `f` is given, if there is one.
static bool has_plain_derivative(Scope *scope, DerivativeOf of, DerivativeKind kind)
{
    Pool *pool = scope->pool;
    Ids entries = of.primal ? symbols_derivatives(scope->symbols, ir_operand(pool, of.primal, 0),
                                                  DERIVATIVE_FORWARD)
                            : (Ids){0};
    bool has = entries.count;
    IR_FOR_EACH (entry, entries)
        has &= !autodiff_is_differentiable(scope, ir_operand(pool, ir_operand(pool, entry, 1), 0),
                                           kind);
    return has;
}

// The `if` of a `?:` whose value a `result` is, or 0.
static Value chooser_of(const IrBody *body, uint32_t result)
{
    return body->instructions[result - 2].op == IR_BREAK ? ir_operands(body, result - 2).items[0]
                                                         : 0;
}

static bool can_hold(const Tracker *tracker, Value address)
{
    return ir_is_local(address) && tracker->can_hold[ir_index(address)];
}

// The node of all that has no derivative.
static uint32_t nothing(const Tracker *tracker)
{
    return tracker->body.count;
}

static uint32_t variable_of(const Tracker *tracker, Value address)
{
    return ir_index(ir_address_root(&tracker->body, address));
}

// The operand that an element of a vector or an array was put together from, or 0.
static Value constructed_element(const Tracker *tracker, Value address, uint32_t contents)
{
    const Pool *pool = tracker->scope->pool;
    const IrBody *body = &tracker->body;
    if (ir_op_of(body, address) != IR_MEMBER || contents >= body->count ||
        body->instructions[contents].op != IR_STORE)
        return 0;
    Ids path = ir_operands(body, ir_index(address));
    Ids store = ir_operands(body, contents);
    if (store.items[0] != path.items[0] || !ir_is_integer(pool, path.items[1]) ||
        ir_op_of(body, store.items[1]) != IR_CONSTRUCT ||
        ir_kind(pool, type_of(tracker, store.items[1])) == TYPE_STRUCT)
        return 0;
    Ids elements = ir_operands(body, ir_index(store.items[1]));
    uint64_t position = (uint64_t)ir_integer_value(pool, path.items[1]);
    return position < elements.count ? elements.items[position] : 0;
}

// Of a value, or of what is at an address now.
static uint32_t node_of(const Tracker *tracker, Value value)
{
    if (ir_is_local(value) &&
        ir_kind(tracker->scope->pool, type_of(tracker, value)) == TYPE_ADDRESS) {
        if (!can_hold(tracker, value))
            return nothing(tracker);
        uint32_t contents = tracker->contents.nodes[variable_of(tracker, value)];
        value = constructed_element(tracker, value, contents);
        if (!value)
            return contents;
    }
    return ir_is_local(value) ? ir_index(value) : nothing(tracker);
}

static void flow(Tracker *tracker, Value from, uint32_t to)
{
    graph_connect(&tracker->flows, node_of(tracker, from), to);
}

// Makes a node what the variable behind an address holds.
static void write(Tracker *tracker, Value address, uint32_t node)
{
    if (!can_hold(tracker, address))
        return;
    uint32_t variable = variable_of(tracker, address);
    if (variable != ir_index(address))
        graph_connect(&tracker->flows, tracker->contents.nodes[variable], node);
    contents_set(&tracker->contents, variable, node);
}

static void note_loss(Tracker *tracker, uint32_t index, Value value)
{
    VEC_PUSH(tracker->flows.arena, &tracker->losses, {index, node_of(tracker, value)});
}

// A generic argument may be differentiable where its parameter is not. A builtin then passes the
// derivative on, and a function that is not differentiable drops it.
static bool has_role(const Tracker *tracker, Id callee, Ids fields, uint32_t position)
{
    const Pool *pool = tracker->scope->pool;
    const Decl *decl = ir_decl(pool, callee);
    const IrField *field = ir_field(pool, fields.items[position]);
    if (!(field->modifiers & MODIFIER_NO_DIFF) || ir_is_builtin(pool, callee))
        return true;
    Ids parameters = ir_items(pool, decl->parameters);
    uint32_t index = position + parameters.count - fields.count;
    if (!ir_has(pool, field->type, NODE_HAS_PARAMETER) || decl->kind != DECL_FUNCTION ||
        (position && index >= parameters.count) ||
        autodiff_is_differentiable(tracker->scope, callee, tracker->kind))
        return false;
    return !((position ? ir_field(pool, parameters.items[index])->modifiers : decl->modifiers) &
             MODIFIER_NO_DIFF);
}

static bool drops_derivatives(Tracker *tracker, Id reference, Ids fields, Ids arguments)
{
    Scope *scope = tracker->scope;
    Id callee = ir_operand(scope->pool, reference, 0);
    if (!arguments.count || reads_resource(tracker, callee, arguments))
        return arguments.count;
    return has_role(tracker, callee, fields, 0) &&
           (!autodiff_is_differentiable(scope, callee, tracker->kind) ||
            is_opaque_builtin(scope, callee, 0) ||
            has_plain_derivative(scope, symbols_derivative_of(scope->symbols, reference),
                                 tracker->kind));
}

static void visit_output(Tracker *tracker, uint32_t call, const IrField *field, Value address,
                         uint32_t given)
{
    Pool *pool = tracker->scope->pool;
    bool is_output = given != nothing(tracker) && !(field->modifiers & MODIFIER_NO_DIFF);
    if (is_output && !can_hold(tracker, address) &&
        ir_decl_of(pool, ir_operands(&tracker->body, call).items[0])->module != MODULE_BUILTIN)
        check_error(tracker->scope, tracker->body.locations[call], E_DERIVATIVE_LOST,
                    "the argument for '%s' cannot hold a derivative; pass a variable that can",
                    ir_chars(pool, field->name));
    uint32_t node = tracker->flows.node_count++;
    if (is_output)
        graph_connect(&tracker->flows, given, node);
    write(tracker, address, node);
}

static void visit_call(Tracker *tracker, uint32_t index, Id reference, Ids arguments)
{
    Scope *scope = tracker->scope;
    Pool *pool = scope->pool;
    Id callee = ir_operand(pool, reference, 0);
    Ids fields = signature_of(tracker, callee);
    if (is_marked_no_diff(&tracker->body, index) || fields.count != arguments.count + 1)
        return;
    DerivativeOf of = symbols_derivative_of(scope->symbols, reference);
    if (of.primal && of.kind == DERIVATIVE_BACKWARD)
        check_error(scope, tracker->body.locations[index], E_NOT_DIFFERENTIABLE,
                    "a call of 'bwd_diff' cannot itself be differentiated");
    bool passes = passes_derivatives(scope, callee);
    bool has_result = is_differentiable(tracker, tracker->body.instructions[index].type);
    bool drops = has_result && drops_derivatives(tracker, reference, fields, arguments);
    uint32_t given = passes ? tracker->flows.node_count++ : nothing(tracker);
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (!has_role(tracker, callee, fields, i + 1) ||
            symbols_is_only_output(ir_field(pool, fields.items[i + 1])->modifiers))
            continue;
        if (passes)
            flow(tracker, arguments.items[i], given);
        if (drops)
            note_loss(tracker, index, arguments.items[i]);
    }
    if (has_result && has_role(tracker, callee, fields, 0))
        graph_connect(&tracker->flows, given, index);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const IrField *field = ir_field(pool, fields.items[i + 1]);
        if (field->modifiers & MODIFIER_OUT)
            visit_output(tracker, index, field, arguments.items[i], given);
    }
}

static const IrField *own_field(const Tracker *tracker, uint32_t position)
{
    return ir_field(tracker->scope->pool, tracker->signature.items[position]);
}

static void visit_return(Tracker *tracker, Ids operands)
{
    for (uint32_t i = 0; i < tracker->signature.count; i++) {
        uint32_t modifiers = own_field(tracker, i)->modifiers;
        if (!(modifiers & MODIFIER_NO_DIFF) && (i ? modifiers & MODIFIER_OUT : operands.count))
            VEC_PUSH(tracker->flows.arena, &tracker->outputs,
                     node_of(tracker, i ? IR_LOCAL | (i - 1) : operands.items[0]));
    }
}

static void visit_address(Tracker *tracker, uint32_t index, IrOp op, Ids operands)
{
    Pool *pool = tracker->scope->pool;
    bool can = op == IR_VARIABLE ||
               ((op == IR_MEMBER || op == IR_EACH) && can_hold(tracker, operands.items[0]));
    if (can && op == IR_MEMBER)
        can = has_derivative(tracker->scope, ir_pointee(pool, type_of(tracker, operands.items[0])),
                             operands.items[1]);
    if (can && op == IR_EACH)
        flow(tracker, operands.items[0], index);
    tracker->can_hold[index] =
        can && is_differentiable(tracker, ir_pointee(pool, tracker->body.instructions[index].type));
    tracker->contents.nodes[index] = index;
}

static void visit_value(Tracker *tracker, uint32_t index, IrOp op, Ids operands)
{
    if (op == IR_RESULT) {
        Value chooser = chooser_of(&tracker->body, index);
        graph_connect(&tracker->flows, chooser ? ir_index(chooser) : nothing(tracker), index);
    } else if (op == IR_EXTRACT) {
        if (has_derivative(tracker->scope, type_of(tracker, operands.items[0]), operands.items[1]))
            flow(tracker, operands.items[0], index);
    } else if (op == IR_LOAD || op == IR_EACH || (ir_op_is(op, OP_PURE) && !symbols_is_flat(op))) {
        IR_FOR_EACH (operand, operands)
            flow(tracker, operand, index);
    }
}

// A lambda is not differentiable, so what it captures has been detached.
static void visit_closure(Tracker *tracker, uint32_t index, Ids captures)
{
    IR_FOR_EACH (capture, captures) {
        if (ir_op_of(&tracker->body, capture) == IR_DETACH)
            note_loss(tracker, index, ir_operands(&tracker->body, ir_index(capture)).items[0]);
    }
}

static void visit(Tracker *tracker, uint32_t index)
{
    const Instruction *instruction = &tracker->body.instructions[index];
    Ids operands = ir_operands(&tracker->body, index);
    IrOp op = instruction->op;
    if (op == IR_RETURN) {
        visit_return(tracker, operands);
    } else if (ir_op_is(op, OP_STRUCTURE | OP_EXIT)) {
        if (op == IR_BREAK && operands.count > 1)
            flow(tracker, operands.items[1], ir_index(operands.items[0]));
        contents_follow(&tracker->contents, index);
    } else if (op == IR_PARAMETER && index + 1 < tracker->signature.count) {
        uint32_t modifiers = own_field(tracker, index + 1)->modifiers;
        tracker->contents.nodes[index] = index;
        tracker->can_hold[index] = !(modifiers & MODIFIER_NO_DIFF) &&
                                   is_differentiable(tracker, own_field(tracker, index + 1)->type);
        if (tracker->can_hold[index] && !symbols_is_only_output(modifiers))
            VEC_PUSH(tracker->flows.arena, &tracker->inputs, index);
    } else if (op == IR_STORE) {
        if (!can_hold(tracker, operands.items[0]))
            note_loss(tracker, index, operands.items[1]);
        flow(tracker, operands.items[1], index);
        write(tracker, operands.items[0], index);
    } else if (op == IR_CALL) {
        visit_call(tracker, index, operands.items[0], ids_from(operands, 1));
    } else if (ir_kind(tracker->scope->pool, instruction->type) == TYPE_ADDRESS) {
        visit_address(tracker, index, op, operands);
    } else if (is_differentiable(tracker, instruction->type)) {
        visit_value(tracker, index, op, operands);
    } else if (op == IR_CONSTRUCT && check_closure_function(tracker->scope, instruction->type)) {
        visit_closure(tracker, index, operands);
    }
}

// What a call drops matters only if its result bears on an output.
static void report_losses(Tracker *tracker)
{
    const IrBody *body = &tracker->body;
    const bool *carries = graph_reach(&tracker->flows, tracker->inputs, false);
    const bool *is_wanted = graph_reach(&tracker->flows, tracker->outputs, true);
    uint32_t reported = nothing(tracker);
    VEC_FOR_EACH (loss, &tracker->losses) {
        IrOp op = body->instructions[loss->index].op;
        if (!carries[loss->node] || loss->index == reported ||
            (op == IR_CALL && !is_wanted[loss->index]))
            continue;
        reported = loss->index;
        if (op == IR_CONSTRUCT)
            ir_warning(tracker->scope->pool, body->locations[reported], W_DERIVATIVE_NOT_CAPTURED,
                       "a lambda does not capture derivatives; use 'detach' to drop them");
        else if (op == IR_STORE)
            check_error(tracker->scope, body->locations[reported], E_DERIVATIVE_LOST,
                        "this place cannot hold the derivative; use 'detach' to drop it");
        else
            check_error(tracker->scope, body->locations[reported], E_NOT_DIFFERENTIABLE,
                        "'%s' is not %s differentiable; use 'no_diff' to drop the derivative",
                        ir_describe(tracker->scope->pool, ir_operands(body, reported).items[0]),
                        tracker->kind == DERIVATIVE_FORWARD ? "forward" : "backward");
    }
}

void autodiff_check_losses(Scope *scope, DerivativeKind kind)
{
    Pool *pool = scope->pool;
    IrBody body = ir_body(pool, ir_decl(pool, scope->owner)->body);
    Tracker tracker = {scope, body, kind, .flows = {scope->arena, body.count + 1},
                       .can_hold = ARENA_ARRAY(scope->arena, bool, body.count)};
    tracker.signature = signature_of(&tracker, scope->owner);
    tracker.contents =
        (VariableContents){&body, &tracker.flows, ARENA_ARRAY(scope->arena, uint32_t, body.count)};
    for (uint32_t i = 0; i < body.count; i++)
        visit(&tracker, i);
    if (tracker.losses.count)
        report_losses(&tracker);
}

void autodiff_detach_fields(Scope *scope, Id type, Value *fields, uint32_t count)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    Id function = scope->body->function;
    if (ir_kind(pool, type) != TYPE_STRUCT || !pool->builtins || !function ||
        !symbols_is_marked_differentiable(scope->symbols, function))
        return;
    bool has_none = symbols_role(scope->symbols, type, scope->environment) == ROLE_NONE;
    for (uint32_t i = 0; i < count; i++) {
        if (!ir_is_local(fields[i]) || (!has_none && has_derivative(scope, type, ir_int(pool, i))))
            continue;
        Id field_type = ir_value_type(builder, fields[i]);
        if (symbols_role(scope->symbols, field_type, scope->environment) == ROLE_VALUE)
            fields[i] = IR_EMIT(builder, IR_DETACH, field_type, fields[i]);
    }
}
