// Finds the routine for each function that differentiation meets, and links derivatives.
#include "finallink/autodiff/autodiff.h"

static Slot make_slot(Autodiff *autodiff, Id id)
{
    const IrField *field = ir_field(autodiff->pool, id);
    if (ir_kind(autodiff->pool, field->type) == TYPE_VOID)
        return (Slot){0};
    return (Slot){link_concrete(autodiff->link, field->type), field->modifiers,
                  symbols_field_role(autodiff->symbols, field)};
}

static Id new_stub(Autodiff *autodiff, const Routine *routine)
{
    Pool *pool = autodiff->pool;
    Id result = routine->result.type ? routine->result.type : ir_basic_type(pool, TYPE_VOID);
    Id stub = ir_new_function(pool, ir_decl_of(pool, routine->reference)->name, result);
    map_put(&pool->arena, &autodiff->routine_numbers, stub, autodiff->routines.count);
    return stub;
}

Routine *autodiff_new_routine(Autodiff *autodiff, Id reference, Id signature)
{
    Pool *pool = autodiff->pool;
    Ids fields = ir_items(pool, signature);
    Routine *routine = ARENA_NEW(&pool->arena, Routine);
    routine->reference = reference;
    routine->signature = signature;
    routine->result = make_slot(autodiff, fields.items[0]);
    routine->parameters = ARENA_ARRAY(&pool->arena, Slot, fields.count);
    IR_FOR_EACH (field, ids_from(fields, 1))
        routine->parameters[routine->parameter_count++] = make_slot(autodiff, field);
    VEC_PUSH(&pool->arena, &autodiff->routines, routine);
    routine->stub = new_stub(autodiff, routine);
    routine->plain_stub = new_stub(autodiff, routine);
    return routine;
}

Routine *autodiff_callee(const Autodiff *autodiff, Value operand)
{
    uint32_t number = map_get(&autodiff->routine_numbers, operand);
    return number && autodiff->routines.items ? autodiff->routines.items[number - 1] : NULL;
}

// The compiler's and the library's own functions pass on every derivative that they can.
static bool is_transparent(const Decl *decl)
{
    return decl->module == MODULE_BUILTIN || decl->modifiers & MODIFIER_SYNTHESIZED;
}

static Id linked_signature(Autodiff *autodiff, Id reference)
{
    Pool *pool = autodiff->pool;
    Symbols *symbols = autodiff->symbols;
    Id function = ir_operand(pool, reference, 0);
    const Decl *decl = ir_decl(pool, function);
    Id signature = symbols_substitute(
        symbols, symbols_signature(symbols, function, symbols_environment(symbols, function)),
        reference);
    if (!is_transparent(decl))
        return signature;
    Id opened = 0;
    IR_FOR_EACH (id, ir_items(pool, signature)) {
        IrField field = *ir_field(pool, id);
        field.modifiers &= ~MODIFIER_NO_DIFF;
        opened = ir_list_append(pool, opened, ir_make_field(pool, field));
    }
    return opened;
}

static Routine *routine_of(Autodiff *autodiff, Id named);

static Routine *declared_derivative(Autodiff *autodiff, DerivativeOf of)
{
    Routine *wrapped = routine_of(autodiff, of.primal);
    Routine *wrapper = autodiff_new_routine(autodiff, wrapped->reference, of.signature);
    wrapper->wrapped = wrapped;
    return autodiff_derivative(autodiff, wrapper, of.kind);
}

// Adds what the tables say about one of the names that the routine goes by.
static void read_tables(Autodiff *autodiff, Routine *routine, Id reference)
{
    Symbols *symbols = autodiff->symbols;
    routine->has_differentiable_body |=
        symbols_is_marked_differentiable(symbols, ir_operand(autodiff->pool, reference, 0));
    for (DerivativeKind kind = 0; kind < DERIVATIVE_KIND_COUNT; kind++) {
        Routine **given =
            kind == DERIVATIVE_SUBSTITUTE ? &routine->substitute : &routine->modes[kind].custom;
        Id found = *given ? 0 : symbols_find_derivative(symbols, reference, kind);
        if (!found)
            continue;
        *given = routine_of(autodiff, found);
        (*given)->has_differentiable_body |= kind == DERIVATIVE_FORWARD;
    }
}

// What a requirement or a declaration without a body comes to.
static Id definition_of(Autodiff *autodiff, Id reference)
{
    Pool *pool = autodiff->pool;
    reference = symbols_resolve(autodiff->symbols, reference);
    const Decl *decl = ir_decl_of(pool, reference);
    Id definition = decl->kind == DECL_FUNCTION && !(decl->modifiers & MODIFIER_HAS_BODY)
                        ? symbols_decl_of(autodiff->symbols, reference, PART_VALUE)->value
                        : 0;
    return definition ? ir_reference(pool, definition, ir_arguments(pool, reference)) : reference;
}

// A call through a requirement passes only the derivatives that the requirement's signature has.
static bool is_narrowing_requirement(Autodiff *autodiff, Id named)
{
    Id function = ir_operand(autodiff->pool, named, 0);
    return symbols_interface_of(autodiff->symbols, function) &&
           !ir_is_builtin(autodiff->pool, function) &&
           symbols_is_marked_differentiable(autodiff->symbols, function);
}

static Routine *make_routine(Autodiff *autodiff, Id named, Id reference)
{
    Id function = ir_operand(autodiff->pool, reference, 0);
    bool is_zero = symbols_function_is(autodiff->symbols, function, WORD_TreatAsDifferentiable);
    bool is_narrowed = named != reference && is_narrowing_requirement(autodiff, named);
    Routine *routine = autodiff_new_routine(
        autodiff, reference, linked_signature(autodiff, is_narrowed ? named : reference));
    map_put(&autodiff->pool->arena, &autodiff->routine_numbers, named, autodiff->routines.count);
    if (is_narrowed)
        routine->wrapped = routine_of(autodiff, reference);
    else
        read_tables(autodiff, routine, reference);
    if (named != reference)
        read_tables(autodiff, routine, named);
    routine->has_differentiable_body |= is_transparent(ir_decl(autodiff->pool, function));
    routine->has_zero_derivative = is_zero && !is_narrowed;
    routine->has_differentiable_body &= !routine->has_zero_derivative;
    return routine;
}

static Routine *routine_of(Autodiff *autodiff, Id named)
{
    Pool *pool = autodiff->pool;
    Routine *routine = autodiff_callee(autodiff, named);
    if (routine)
        return routine;
    ir_descend(pool, autodiff->link->location);
    Id reference = definition_of(autodiff, named);
    DerivativeOf of = symbols_derivative_of(autodiff->symbols, reference);
    routine =
        of.primal ? declared_derivative(autodiff, of) : make_routine(autodiff, named, reference);
    map_put(&pool->arena, &autodiff->routine_numbers, named,
            map_get(&autodiff->routine_numbers, routine->stub));
    autodiff->symbols->autodiff_witness_count++;
    ir_ascend(pool);
    return routine;
}

Routine *autodiff_derivative(Autodiff *autodiff, Routine *routine, DerivativeKind kind)
{
    Mode *mode = &routine->modes[kind];
    if (mode->custom)
        return mode->custom;
    IR_FOR_EACH (id, ir_items(autodiff->pool, routine->signature)) {
        const IrField *field = ir_field(autodiff->pool, id);
        if (ir_kind(autodiff->pool, field->type) == TYPE_PACK &&
            symbols_field_role(autodiff->symbols, field))
            ir_fatal(autodiff->pool, autodiff->link->location, E_UNSUPPORTED,
                     "taking the derivative of a variadic function is not implemented");
    }
    if (!mode->derivative) {
        mode->derivative = autodiff_new_routine(
            autodiff, routine->reference,
            symbols_derivative_signature(autodiff->symbols, routine->signature, kind));
        mode->derivative->primal = routine;
        mode->derivative->kind = kind;
        mode->derivative->has_differentiable_body = kind == DERIVATIVE_FORWARD;
    }
    return mode->derivative;
}

Value *autodiff_emit_parameters(IrBuilder *builder, const Routine *routine)
{
    Value *values = ARENA_ARRAY(builder->arena, Value, routine->parameter_count + 1);
    builder->location = ir_decl_of(builder->pool, routine->reference)->location;
    for (uint32_t i = 0; i < routine->parameter_count; i++) {
        const Slot *slot = &routine->parameters[i];
        Id type = slot_is_address(slot) ? ir_address_type(builder->pool, slot->type) : slot->type;
        values[i] = ir_emit_bare(builder, IR_PARAMETER, type);
    }
    return values;
}

Value autodiff_emit_call(IrBuilder *builder, const Routine *routine, Id stub, Ids arguments)
{
    Value *operands = arena_take(builder->arena, (arguments.count + 1) * sizeof(Value));
    operands[0] = stub;
    for (uint32_t i = 0; i < arguments.count; i++)
        operands[i + 1] = arguments.items[i];
    return ir_emit(builder, IR_CALL, routine->result.type, (Ids){operands, arguments.count + 1});
}

static bool involves_derivatives(const Routine *routine)
{
    bool does = routine->result.role || routine->substitute;
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        does |= routine->parameters[i].role;
    for (DerivativeKind kind = 0; kind < (int)MODE_COUNT; kind++)
        does |= routine->modes[kind].custom != NULL;
    return does;
}

static bool has_tangents(Autodiff *autodiff, const Routine *routine)
{
    bool has = routine->result.type && autodiff_tangent(autodiff, routine->result.type)->role;
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        has |= autodiff_tangent(autodiff, routine->parameters[i].type)->role;
    return has;
}

Value link_keep_call(Link *link, IrBuilder *builder, Id reference, Ids arguments)
{
    Autodiff *autodiff = link->autodiff;
    const Routine *routine = routine_of(autodiff, reference);
    const Decl *decl = ir_decl_of(link->pool, routine->reference);
    bool may_reach_custom = routine->has_differentiable_body && decl->module != MODULE_BUILTIN;
    if (may_reach_custom || involves_derivatives(routine) || has_tangents(autodiff, routine))
        return autodiff_emit_call(builder, routine, routine->stub, arguments);
    // This may fold, and so bound a loop. The mark keeps a `no_diff` from an earlier call.
    Value result = link_emit_reference_call(link, builder, reference, arguments);
    IR_EMIT(builder, IR_NO_DIFF, 0, ir_bool(link->pool, false));
    return result;
}

static void apply_no_diff_marks(Autodiff *autodiff, IrBody *body)
{
    Value *last_callee = NULL;
    for (uint32_t i = 0; i < body->count; i++) {
        Instruction *instruction = (Instruction *)&body->instructions[i];
        if (instruction->op == IR_CALL)
            last_callee = (Value *)ir_operands(body, i).items;
        if (instruction->op != IR_NO_DIFF)
            continue;
        const Routine *callee = last_callee ? autodiff_callee(autodiff, *last_callee) : NULL;
        if (callee && !instruction->count)
            *last_callee = callee->plain_stub;
        last_callee = NULL;
        *instruction = (Instruction){.op = IR_NOP};
    }
}

// A body that hands its parameters to the wrapped routine, or to a function without Slang code.
static IrBody forwarding_body(Autodiff *autodiff, const Routine *routine)
{
    IrBuilder builder;
    ir_builder_start(&builder, autodiff->pool, &autodiff->pool->scratch, 8);
    Ids arguments = {autodiff_emit_parameters(&builder, routine), routine->parameter_count};
    const Routine *wrapped = routine->wrapped;
    Value result =
        wrapped ? autodiff_emit_call(&builder, wrapped, wrapped->stub, arguments)
                : link_emit_reference_call(autodiff->link, &builder, routine->reference, arguments);
    ir_emit(&builder, IR_RETURN, 0, (Ids){&result, routine->result.type != 0});
    return builder.body;
}

static IrBody make_source(Autodiff *autodiff, const Routine *routine)
{
    if (routine->primal)
        return routine->kind == DERIVATIVE_FORWARD ? autodiff_forward(autodiff, routine)
                                                   : autodiff_backward(autodiff, routine);
    Id generic = symbols_decl_of(autodiff->symbols, routine->reference, PART_BODY)->body;
    if (routine->wrapped || !generic)
        return forwarding_body(autodiff, routine);
    IrBody body = link_specialize_for_autodiff(autodiff->link, generic, routine->reference);
    apply_no_diff_marks(autodiff, &body);
    return body;
}

// Each nested routine keeps several large frames on the stack.
enum { FRAMES_PER_ROUTINE = 4 };

void autodiff_open(Autodiff *autodiff, Routine *routine, Location use)
{
    if (routine->is_open)
        ir_fatal(autodiff->pool, use, E_RECURSION,
                 "'%s' is recursive, which the target does not allow",
                 ir_describe(autodiff->pool, routine->reference));
    routine->is_open = true;
    for (int i = 0; i < FRAMES_PER_ROUTINE; i++)
        ir_descend(autodiff->pool, use);
}

void autodiff_close(Autodiff *autodiff, Routine *routine)
{
    routine->is_open = false;
    autodiff->pool->depth -= FRAMES_PER_ROUTINE;
}

Id autodiff_source(Autodiff *autodiff, Routine *routine)
{
    Pool *pool = autodiff->pool;
    if (routine->source)
        return routine->source;
    Location use = autodiff->link->location;
    ArenaMark mark = arena_mark(&pool->scratch);
    autodiff_open(autodiff, routine, use);
    IrBody body = make_source(autodiff, routine);
    routine->source = ir_store_body(pool, &body);
    autodiff_close(autodiff, routine);
    arena_release(&pool->scratch, mark);
    autodiff->link->location = use;
    return routine->source;
}

static IrBody without_stubs(Autodiff *autodiff, IrBody source)
{
    Link *link = autodiff->link;
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, link->pool, &link->pool->scratch, source.count);
    for (ir_copier_start(&copier, &builder, &source); ir_copier_next(&copier);) {
        Value first = copier.operands.count ? copier.operands.items[0] : 0;
        Routine *callee = copier.op == IR_CALL ? autodiff_callee(autodiff, first) : NULL;
        if (callee && callee->primal)
            ir_copier_set(&copier,
                          link_emit_call(link, &builder,
                                         autodiff_linked(autodiff, callee, builder.location),
                                         ids_from(copier.operands, 1)));
        else if (callee)
            ir_copier_set(&copier, link_emit_reference_call(link, &builder, callee->reference,
                                                            ids_from(copier.operands, 1)));
        else if (copier.op == IR_DETACH)
            ir_copier_set(&copier, first);
        else if (copier.op != IR_LOOP_BOUND && copier.op != IR_NO_DIFF)
            link_keep_instruction(link, &copier);
    }
    return builder.body;
}

Id autodiff_linked(Autodiff *autodiff, Routine *routine, Location use)
{
    Pool *pool = autodiff->pool;
    if (!routine->primal)
        return link_function(autodiff->link, routine->reference, use);
    if (routine->linked)
        return routine->linked;
    autodiff->link->location = use;
    IrBody source = ir_body(pool, autodiff_source(autodiff, routine));
    const IrFunction *stub = ir_function(pool, routine->stub);
    const char *name =
        string_format(&pool->arena, "%s_%s", routine->kind == DERIVATIVE_FORWARD ? "fwd" : "bwd",
                      ir_chars(pool, stub->name));
    Id function = ir_new_function(pool, ir_c_string(pool, name), stub->result);
    ir_function(pool, function)->source = routine->reference;
    ArenaMark mark = arena_mark(&pool->scratch);
    autodiff_open(autodiff, routine, use);
    link_finish_function(autodiff->link, function, without_stubs(autodiff, source));
    autodiff_close(autodiff, routine);
    arena_release(&pool->scratch, mark);
    routine->linked = function;
    return function;
}

Routine *autodiff_routine_of(Link *link, Id reference)
{
    if (!link->autodiff) {
        link->symbols->use_autodiff = true;
        link->autodiff = ARENA_NEW(&link->pool->arena, Autodiff);
        *link->autodiff = (Autodiff){.link = link, .pool = link->pool, .symbols = link->symbols};
    }
    return routine_of(link->autodiff, reference);
}

Id link_derivative_function(Link *link, Id reference, Location use)
{
    if (!symbols_derivative_of(link->symbols, reference).primal)
        return 0;
    link->location = use;
    Routine *routine = autodiff_routine_of(link, reference);
    return autodiff_linked(link->autodiff, routine, use);
}
