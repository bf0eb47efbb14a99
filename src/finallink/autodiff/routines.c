// Finds the routine for each function that differentiation meets.
#include "finallink/autodiff/autodiff.h"

static Slot make_slot(Autodiff *autodiff, Id id)
{
    const IrField *field = ir_field(autodiff->pool, id);
    if (ir_kind(autodiff->pool, field->type) == TYPE_VOID)
        return (Slot){0};
    Id type = link_concrete(autodiff->link, field->type);
    Role role = map_get(&autodiff->private_pairs, type)
                    ? ROLE_VALUE
                    : symbols_field_role(autodiff->symbols, field);
    return (Slot){type, field->modifiers, role, symbols_is_linked(autodiff->pool, field->type)};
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

static Routine *find_routine(const Autodiff *autodiff, uint64_t key)
{
    uint32_t number = map_get(&autodiff->routine_numbers, key);
    return number && autodiff->routines.items ? autodiff->routines.items[number - 1] : NULL;
}

Routine *autodiff_callee(const Autodiff *autodiff, Value operand)
{
    return find_routine(autodiff, operand);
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
        if (ir_builtin_struct_name(pool, field.type) == WORD_Conditional &&
            link_concrete(autodiff->link, field.type) ==
                link_concrete(autodiff->link, ir_operand(pool, field.type, 1)))
            field.type = ir_operand(pool, field.type, 1);
        opened = ir_list_append(pool, opened, ir_make_field(pool, field));
    }
    return opened;
}

static Routine *routine_of(Autodiff *autodiff, Id named, uint32_t viewer);

static Routine *declared_derivative(Autodiff *autodiff, DerivativeOf of, uint32_t viewer)
{
    Routine *wrapped = routine_of(autodiff, of.primal, viewer);
    Routine *wrapper = autodiff_new_routine(autodiff, wrapped->reference, of.signature);
    wrapper->wrapped = wrapped;
    return autodiff_derivative(autodiff, wrapper, of.kind);
}

// Adds what the tables say about one of the names that the routine goes by.
static void read_tables(Autodiff *autodiff, Routine *routine, Id reference, uint32_t viewer)
{
    Symbols *symbols = autodiff->symbols;
    routine->has_differentiable_body |=
        symbols_is_marked_differentiable(symbols, ir_operand(autodiff->pool, reference, 0));
    for (DerivativeKind kind = 0; kind < DERIVATIVE_KIND_COUNT; kind++) {
        Routine **given =
            kind == DERIVATIVE_SUBSTITUTE ? &routine->substitute : &routine->modes[kind].custom;
        if (*given)
            continue;
        FoundDerivative found =
            symbols_find_derivative(symbols, reference, kind, viewer, autodiff->link->location);
        routine->is_viewed |= found.depends_on_viewer;
        if (!found.reference)
            continue;
        *given = routine_of(autodiff, found.reference, viewer);
        routine->is_viewed |= (*given)->is_viewed;
        (*given)->has_differentiable_body |= kind == DERIVATIVE_FORWARD;
    }
}

// What a requirement or a declaration without a body comes to.
static Id definition_of(Autodiff *autodiff, Id reference)
{
    Pool *pool = autodiff->pool;
    reference = symbols_resolve(autodiff->symbols, reference);
    Id definition = symbols_later_definition(autodiff->symbols, ir_operand(pool, reference, 0));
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

static uint64_t view_key(Id named, uint32_t viewer)
{
    return map_pair(viewer == ANY_VIEWER ? viewer : viewer + 1, named);
}

static void remember(Autodiff *autodiff, const Routine *routine, Id named, uint32_t viewer)
{
    uint32_t number = map_get(&autodiff->routine_numbers, routine->stub);
    map_put(&autodiff->pool->arena, &autodiff->routine_numbers, named, number);
    map_put(&autodiff->pool->arena, &autodiff->routine_numbers, view_key(named, viewer), number);
}

static Routine *make_routine(Autodiff *autodiff, Id named, Id reference, uint32_t viewer)
{
    Id function = ir_operand(autodiff->pool, reference, 0);
    bool is_zero = symbols_has_zero_derivative(autodiff->symbols, function);
    bool is_narrowed = named != reference && is_narrowing_requirement(autodiff, named);
    Routine *routine = autodiff_new_routine(
        autodiff, reference, linked_signature(autodiff, is_narrowed ? named : reference));
    remember(autodiff, routine, named, viewer);
    // The caller of a requirement may know nothing of the type that satisfies it.
    if (symbols_interface_of(autodiff->symbols, ir_operand(autodiff->pool, named, 0)))
        viewer = ANY_VIEWER;
    if (is_narrowed)
        routine->wrapped = routine_of(autodiff, reference, viewer);
    else
        read_tables(autodiff, routine, reference, viewer);
    if (named != reference)
        read_tables(autodiff, routine, named, viewer);
    routine->has_differentiable_body |= is_transparent(ir_decl(autodiff->pool, function));
    routine->has_zero_derivative = is_zero && !is_narrowed;
    routine->has_differentiable_body &= !routine->has_zero_derivative;
    return routine;
}

static Routine *routine_of(Autodiff *autodiff, Id named, uint32_t viewer)
{
    Pool *pool = autodiff->pool;
    Routine *routine = find_routine(autodiff, named);
    if (routine && routine->is_viewed)
        routine = find_routine(autodiff, view_key(named, viewer));
    if (routine)
        return routine;
    ir_descend(pool, autodiff->link->location);
    Id reference = definition_of(autodiff, named);
    DerivativeOf of = symbols_derivative_of(autodiff->symbols, reference);
    routine = of.primal ? declared_derivative(autodiff, of, ir_decl_of(pool, reference)->module)
                        : make_routine(autodiff, named, reference, viewer);
    remember(autodiff, routine, named, viewer);
    autodiff->symbols->autodiff_witness_count++;
    ir_ascend(pool);
    return routine;
}

static void add_private_pair(Autodiff *autodiff, const Slot *slot)
{
    Pool *pool = autodiff->pool;
    if (!slot->is_linked || !slot->role || symbols_role(autodiff->symbols, slot->type, 0))
        return;
    Id tangent = autodiff_tangent(autodiff, slot->type)->type;
    Id pair = ir_new_record(pool, 0, ir_name(pool, WORD_DifferentialPair));
    Id primal_field =
        ir_make_field(pool, (IrField){.name = ir_c_string(pool, "p"), .type = slot->type});
    Id tangent_field =
        ir_make_field(pool, (IrField){.name = ir_c_string(pool, "d"), .type = tangent});
    ir_set_record_fields(pool, pair, IDS(primal_field, tangent_field));
    map_put(&pool->arena, &autodiff->private_pairs, pair, 1);
    symbols_add_record_pair(autodiff->symbols, slot->type, tangent, pair);
}

Id autodiff_derived_signature(Autodiff *autodiff, const Routine *routine, DerivativeKind kind)
{
    add_private_pair(autodiff, &routine->result);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        add_private_pair(autodiff, &routine->parameters[i]);
    return symbols_derivative_signature(autodiff->symbols, routine->signature, kind);
}

void autodiff_refuse_stored_pairs(Autodiff *autodiff, const Routine *routine, Location use)
{
    Pool *pool = autodiff->pool;
    Id boxed = autodiff_boxed_primal(autodiff->link, routine->signature);
    if (boxed)
        ir_fatal(pool, use, E_UNSUPPORTED,
                 "this derivative of '%s' is not implemented, as it has a pair of '%s'",
                 ir_describe(pool, routine->reference), ir_describe(pool, boxed));
}

Routine *autodiff_derivative(Autodiff *autodiff, Routine *routine, DerivativeKind kind)
{
    Mode *mode = &routine->modes[kind];
    if (!mode->derivative)
        autodiff_refuse_stored_pairs(autodiff, routine, autodiff->link->location);
    if (mode->custom)
        return mode->custom;

    if (!mode->derivative) {
        mode->derivative = autodiff_new_routine(
            autodiff, routine->reference, autodiff_derived_signature(autodiff, routine, kind));
        mode->derivative->primal = routine;
        mode->derivative->kind = kind;
        mode->derivative->has_differentiable_body = kind == DERIVATIVE_FORWARD;
    }
    return mode->derivative;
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
    const Routine *routine = routine_of(autodiff, reference, autodiff->viewer);
    const Decl *decl = ir_decl_of(link->pool, routine->reference);
    bool may_reach_custom = routine->has_differentiable_body && decl->module != MODULE_BUILTIN;
    if (may_reach_custom || involves_derivatives(routine) || has_tangents(autodiff, routine))
        return autodiff_emit_call(builder, routine, routine->stub, arguments);
    // This may fold, and so bound a loop. The mark keeps a `no_diff` from an earlier call.
    Value result = link_emit_reference_call(link, builder, reference, arguments);
    IR_EMIT(builder, IR_NO_DIFF, 0, ir_bool(link->pool, false));
    return result;
}

static Autodiff *put_in_use(Link *link)
{
    if (!link->autodiff) {
        link->symbols->use_autodiff = true;
        link->autodiff = ARENA_NEW(&link->pool->arena, Autodiff);
        *link->autodiff = (Autodiff){.link = link, .pool = link->pool, .symbols = link->symbols};
    }
    return link->autodiff;
}

Routine *autodiff_routine_of(Link *link, Id reference)
{
    Autodiff *autodiff = put_in_use(link);
    return routine_of(autodiff, reference, autodiff->viewer);
}

Routine *autodiff_primal_of(Link *link, Id derivative)
{
    return routine_of(put_in_use(link), symbols_derivative_of(link->symbols, derivative).primal,
                      ir_decl_of(link->pool, derivative)->module);
}

Id link_derivative_function(Link *link, Id reference, Location use)
{
    if (!symbols_derivative_of(link->symbols, reference).primal)
        return 0;
    link->location = use;
    Routine *routine = autodiff_routine_of(link, reference);
    return autodiff_linked(link->autodiff, routine, use);
}
