// Finds derivatives that are dropped without `no_diff` or `detach`: by a call to a function that is
// not differentiable, or by a store to a place that cannot hold one. Code is read in order, and
// loops twice, so what takes more iterations than that to arrive is missed.
#include "frontend/autodiff/autodiff.h"

typedef struct Facts {
    bool carries;       // a derivative; of a variable, at this point of the walk
    uint8_t components; // of a vector variable: a bit for each that has ever carried one
    bool can_hold;      // of an address
    bool is_wanted;     // its derivative bears on an output
    bool passes;        // a call to a differentiable function
    bool is_dropped;    // a call that would drop one
} Facts;

typedef struct Tracker {
    Scope *scope;
    IrBody body;
    DerivativeKind kind;
    Facts *facts;
    WordVec cleared; // variables that an open region has overwritten; 0 starts a region
} Tracker;

static Facts *facts_of(const Tracker *tracker, Value value)
{
    return &tracker->facts[ir_is_local(value) ? ir_index(value) : tracker->body.count];
}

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

static bool is_constant_component(const Tracker *tracker, Value address)
{
    const Pool *pool = tracker->scope->pool;
    if (ir_op_of(&tracker->body, address) != IR_MEMBER)
        return false;
    Ids path = ir_operands(&tracker->body, ir_index(address));
    return ir_op_of(&tracker->body, path.items[0]) == IR_VARIABLE &&
           ir_is_integer(pool, path.items[1]) &&
           !(facts_of(tracker, path.items[0])->components >>
                 (ir_integer_value(pool, path.items[1]) & 7) &
             1);
}

static bool carries(const Tracker *tracker, Value value)
{
    if (!ir_is_local(value) ||
        ir_kind(tracker->scope->pool, type_of(tracker, value)) != TYPE_ADDRESS)
        return facts_of(tracker, value)->carries;
    const Facts *variable = facts_of(tracker, ir_address_root(&tracker->body, value));
    return facts_of(tracker, value)->can_hold && variable->carries &&
           !is_constant_component(tracker, value);
}

// Of a vector that is put together from scalars. Any other value counts as a whole.
static uint8_t carrying_components(const Tracker *tracker, Value value)
{
    if (ir_op_of(&tracker->body, value) != IR_CONSTRUCT ||
        ir_kind(tracker->scope->pool, type_of(tracker, value)) != TYPE_VECTOR)
        return UINT8_MAX;
    Ids parts = ir_operands(&tracker->body, ir_index(value));
    uint8_t bits = 0;
    for (uint32_t i = 0; i < parts.count; i++)
        bits |= (uint8_t)(carries(tracker, parts.items[i]) << i);
    return bits;
}

// `value` is 0 for what a call writes.
static void write(Tracker *tracker, Value address, Value value, bool does_carry)
{
    Value root = ir_address_root(&tracker->body, address);
    Facts *variable = facts_of(tracker, root);
    if (!facts_of(tracker, address)->can_hold || (!does_carry && root != address))
        return;
    if (variable->carries && !does_carry)
        VEC_PUSH(tracker->scope->arena, &tracker->cleared, root);
    variable->carries = does_carry;
    if (does_carry)
        variable->components |= root == address ? carrying_components(tracker, value) : UINT8_MAX;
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

// A builtin that takes any number has a derivative for the floating-point ones.
static bool has_role(const Pool *pool, Id callee, Id field)
{
    return ir_is_builtin(pool, callee) || !(ir_field(pool, field)->modifiers & MODIFIER_NO_DIFF);
}

static void visit_call(Tracker *tracker, uint32_t index, Id reference, Ids arguments)
{
    Scope *scope = tracker->scope;
    Pool *pool = scope->pool;
    Id callee = ir_operand(pool, reference, 0);
    Location location = tracker->body.locations[index];
    Ids fields = signature_of(tracker, callee);
    if (is_marked_no_diff(&tracker->body, index) || fields.count != arguments.count + 1)
        return;
    DerivativeOf of = symbols_derivative_of(scope->symbols, reference);
    if (of.primal && of.kind == DERIVATIVE_BACKWARD)
        check_error(scope, location, E_NOT_DIFFERENTIABLE,
                    "a call of 'bwd_diff' cannot itself be differentiated");
    bool is_given = false;
    for (uint32_t i = 0; i < arguments.count; i++)
        is_given |=
            has_role(pool, callee, fields.items[i + 1]) && carries(tracker, arguments.items[i]);
    bool has_output = has_role(pool, callee, fields.items[0]);
    bool passes = passes_derivatives(scope, callee);
    bool drops = !autodiff_is_differentiable(scope, callee, tracker->kind) ||
                 (is_given && is_opaque_builtin(scope, callee, 0)) ||
                 has_plain_derivative(scope, of, tracker->kind);
    tracker->facts[index].is_dropped =
        is_given && (reads_resource(tracker, callee, arguments) || (has_output && drops));
    tracker->facts[index].passes = passes;
    tracker->facts[index].carries = passes && is_given && has_output;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const IrField *field = ir_field(pool, fields.items[i + 1]);
        Value argument = arguments.items[i];
        if (!(field->modifiers & MODIFIER_OUT))
            continue;
        bool is_output = passes && !(field->modifiers & MODIFIER_NO_DIFF);
        if (is_output && !facts_of(tracker, argument)->can_hold &&
            ir_decl(pool, callee)->module != MODULE_BUILTIN)
            check_error(scope, location, E_DERIVATIVE_LOST,
                        "the argument for '%s' cannot hold a derivative; pass a variable that can",
                        ir_chars(pool, field->name));
        write(tracker, argument, 0, is_output && is_given);
    }
}

static void visit_structure(Tracker *tracker, IrOp op)
{
    WordVec *cleared = &tracker->cleared;
    while (!ir_op_opens_construct(op) && cleared->count && cleared->items[--cleared->count])
        facts_of(tracker, cleared->items[cleared->count])->carries = true;
    if (op != IR_END)
        VEC_PUSH(tracker->scope->arena, cleared, 0);
}

// The `if` of a `?:` whose value a `result` is, or 0.
static Value chooser_of(const IrBody *body, uint32_t result)
{
    return body->instructions[result - 2].op == IR_BREAK ? ir_operands(body, result - 2).items[0]
                                                         : 0;
}

static void visit(Tracker *tracker, uint32_t index, Ids signature)
{
    Pool *pool = tracker->scope->pool;
    const Instruction *instruction = &tracker->body.instructions[index];
    Ids operands = ir_operands(&tracker->body, index);
    Facts *facts = &tracker->facts[index];
    IrOp op = instruction->op;
    if (ir_op_is(op, OP_STRUCTURE)) {
        visit_structure(tracker, op);
    } else if (op == IR_PARAMETER && index + 1 < signature.count) {
        uint32_t modifiers = ir_field(pool, signature.items[index + 1])->modifiers;
        facts->can_hold =
            !(modifiers & MODIFIER_NO_DIFF) &&
            is_differentiable(tracker, ir_field(pool, signature.items[index + 1])->type);
        facts->carries = facts->can_hold && !symbols_is_only_output(modifiers);
        facts->is_wanted = facts->can_hold && modifiers & MODIFIER_OUT;
    } else if (op == IR_VARIABLE) {
        facts->carries = false;
        facts->can_hold = is_differentiable(tracker, ir_pointee(pool, instruction->type));
    } else if (op == IR_MEMBER) {
        facts->can_hold =
            facts_of(tracker, operands.items[0])->can_hold &&
            is_differentiable(tracker, ir_pointee(pool, instruction->type)) &&
            has_derivative(tracker->scope, ir_pointee(pool, type_of(tracker, operands.items[0])),
                           operands.items[1]);
    } else if (op == IR_EACH) {
        facts->can_hold = facts_of(tracker, operands.items[0])->can_hold;
        facts->carries = carries(tracker, operands.items[0]);
    } else if (op == IR_STORE) {
        bool does_carry = carries(tracker, operands.items[1]);
        if (does_carry && !facts_of(tracker, operands.items[0])->can_hold)
            check_error(tracker->scope, tracker->body.locations[index], E_DERIVATIVE_LOST,
                        "this place cannot hold the derivative; use 'detach' to drop it");
        write(tracker, operands.items[0], operands.items[1], does_carry);
    } else if (op == IR_BREAK && operands.count > 1) {
        facts_of(tracker, operands.items[0])->carries |= carries(tracker, operands.items[1]);
    } else if (op == IR_RESULT) {
        facts->carries = facts_of(tracker, chooser_of(&tracker->body, index))->carries;
    } else if (op == IR_CALL) {
        visit_call(tracker, index, operands.items[0], ids_from(operands, 1));
    } else if (op == IR_LOAD || (ir_op_is(op, OP_PURE) && !symbols_is_flat(op))) {
        IR_FOR_EACH (operand, operands)
            facts->carries |= carries(tracker, operand);
        if (op == IR_EXTRACT && facts->carries)
            facts->carries = has_derivative(tracker->scope, type_of(tracker, operands.items[0]),
                                            operands.items[1]);
    }
    if (facts->carries && op != IR_PARAMETER && !ir_op_opens_construct(op))
        facts->carries = is_differentiable(
            tracker, facts->can_hold ? ir_pointee(pool, instruction->type) : instruction->type);
}

// Learns what one iteration leaves for the next. Returns the index after the loop.
static uint32_t rehearse_loop(Tracker *tracker, uint32_t index, Ids signature)
{
    uint32_t depth = 0;
    tracker->scope->is_quiet = true;
    do {
        IrOp op = tracker->body.instructions[index].op;
        depth += ir_op_opens_construct(op) - (op == IR_END);
        visit(tracker, index++, signature);
    } while (depth);
    tracker->scope->is_quiet = false;
    return index;
}

// Goes from the outputs back to the calls that they come from.
static void report_dropped(Tracker *tracker, bool has_result)
{
    const IrBody *body = &tracker->body;
    for (uint32_t i = body->count; i--;) {
        IrOp op = body->instructions[i].op;
        Ids operands = ir_operands(body, i);
        Facts *facts = &tracker->facts[i];
        if (op == IR_STORE)
            facts->is_wanted =
                facts_of(tracker, operands.items[0])->can_hold &&
                facts_of(tracker, ir_address_root(body, operands.items[0]))->is_wanted;
        else if (op == IR_BREAK)
            facts->is_wanted =
                operands.count > 1 && facts_of(tracker, operands.items[0])->is_wanted;
        else
            facts->is_wanted = op == IR_RETURN
                                   ? has_result
                                   : facts->is_wanted && op != IR_DETACH &&
                                         is_differentiable(tracker, body->instructions[i].type);
        if (op == IR_RESULT && facts->is_wanted && chooser_of(body, i))
            facts_of(tracker, chooser_of(body, i))->is_wanted = true;
        bool passes = op != IR_CALL || facts->passes;
        IR_FOR_EACH (operand, facts->is_wanted && passes ? operands : (Ids){0})
            facts_of(tracker, ir_address_root(body, operand))->is_wanted = ir_is_local(operand);
        if (facts->is_wanted && facts->is_dropped)
            check_error(tracker->scope, body->locations[i], E_NOT_DIFFERENTIABLE,
                        "'%s' is not %s differentiable; use 'no_diff' to drop the derivative",
                        ir_describe(tracker->scope->pool, operands.items[0]),
                        tracker->kind == DERIVATIVE_FORWARD ? "forward" : "backward");
    }
}

void autodiff_check_losses(Scope *scope, DerivativeKind kind)
{
    Pool *pool = scope->pool;
    Tracker tracker = {scope, ir_body(pool, ir_decl(pool, scope->owner)->body), kind, NULL, {0}};
    tracker.facts = ARENA_ARRAY(scope->arena, Facts, tracker.body.count + 1);
    Ids signature = signature_of(&tracker, scope->owner);
    for (uint32_t i = 0, rehearsed = 0; i < tracker.body.count; i++) {
        if (tracker.body.instructions[i].op == IR_LOOP && i >= rehearsed)
            rehearsed = rehearse_loop(&tracker, i, signature);
        visit(&tracker, i, signature);
    }
    report_dropped(&tracker, !(ir_field(pool, signature.items[0])->modifiers & MODIFIER_NO_DIFF));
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
