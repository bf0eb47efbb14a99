// Reads and writes the autodiff tables.
#include "symbols/derivatives.h"

#include "ir/print.h"

#include <assert.h>

static Id role_interface(Symbols *symbols, Role role)
{
    return symbols_builtin(symbols,
                           role == ROLE_VALUE ? WORD_IDifferentiable : WORD_IDifferentiablePtrType);
}

void symbols_add_record_pair(Symbols *symbols, Id record, Id differential, Id pair)
{
    Pool *pool = symbols->pool;
    ir_index_add(pool, record, ir_name(pool, WORD_Differential), differential);
    ir_index_add(pool, record, ir_name(pool, WORD_DifferentialPair), pair);
}

// What that has given, or 0.
static Id record_companion(Symbols *symbols, Id record, Word name)
{
    Ids found = symbols_find_in(symbols, MODULE_OWN, record, ir_name(symbols->pool, name));
    return found.count ? found.items[0] : 0;
}

Role symbols_role(Symbols *symbols, Id type, Id environment)
{
    Pool *pool = symbols->pool;
    NodeKind kind = ir_kind(pool, type);
    if (ir_kind_is_scalar(kind) || kind == TYPE_VOID || kind == TYPE_ADDRESS ||
        ir_has(pool, type, NODE_HAS_ERROR))
        return ir_kind_is_float(kind) ? ROLE_VALUE : ROLE_NONE;
    if (ir_is_unsized_array(pool, type))
        return ROLE_NONE;
    if (symbols_is_linked(pool, type))
        return record_companion(symbols, type, WORD_Differential) ? ROLE_VALUE : ROLE_NONE;
    if (kind == TYPE_PACK || kind == TYPE_EXPAND) {
        bool has_value = false;
        IR_FOR_EACH (element, ir_items(pool, type))
            has_value |= symbols_role(symbols, element, environment) == ROLE_VALUE;
        return has_value ? ROLE_VALUE : ROLE_NONE;
    }
    for (Role role = ROLE_VALUE; role <= ROLE_POINTER; role++) {
        Id interface = ir_reference(pool, role_interface(symbols, role), (Ids){0});
        if (symbols_is_subtype(symbols, type, interface, environment))
            return role;
    }
    return ROLE_NONE;
}

Id symbols_role_requirement(Symbols *symbols, Id type, Role role, Word name)
{
    Ids members =
        symbols_members(symbols, role_interface(symbols, role), ir_name(symbols->pool, name));
    return ir_reference(symbols->pool, members.items[0], IDS(type));
}

Id symbols_differential(Symbols *symbols, Id type, Role role)
{
    if (ir_kind_is_float(ir_scalar_kind(symbols->pool, type)))
        return type;
    if (symbols_is_linked(symbols->pool, type))
        return record_companion(symbols, type, WORD_Differential);
    return symbols_resolve(symbols,
                           symbols_role_requirement(symbols, type, role, WORD_Differential));
}

Id symbols_pair_type(Symbols *symbols, Id type, Role role)
{
    Word name = role == ROLE_VALUE ? WORD_DifferentialPair : WORD_DifferentialPtrPair;
    if (symbols_is_linked(symbols->pool, type))
        return record_companion(symbols, type, name);
    return ir_reference(symbols->pool, symbols_builtin(symbols, name), IDS(type));
}

Id symbols_known_differential(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    if (decl->module != MODULE_BUILTIN || decl->name != ir_name(pool, WORD_Differential))
        return 0;
    Id type = ir_operand(pool, reference, 1);
    if (ir_kind_is_interface(ir_kind(pool, type)))
        return ir_reference(pool, decl->parent, (Ids){0});
    return ir_kind(pool, type) == TYPE_ASSOCIATED && ir_decl_of(pool, type) == decl ? type : 0;
}

Id symbols_later_definition(Symbols *symbols, Id function)
{
    const Decl *decl = ir_decl(symbols->pool, function);
    return decl->kind == DECL_FUNCTION && !(decl->modifiers & MODIFIER_HAS_BODY)
               ? symbols_decl(symbols, function, PART_VALUE)->value
               : 0;
}

bool symbols_function_is(Symbols *symbols, Id function, Word attribute)
{
    const Decl *decl = ir_decl(symbols->pool, function);
    return symbols_attribute(symbols, function, attribute) ||
           (decl->kind == DECL_ACCESSOR && symbols_attribute(symbols, decl->parent, attribute));
}

bool symbols_is_marked_differentiable(Symbols *symbols, Id function)
{
    return symbols_function_is(symbols, function, WORD_Differentiable) ||
           symbols_function_is(symbols, function, WORD_BackwardDifferentiable) ||
           symbols_function_is(symbols, function, WORD_ForwardDifferentiable);
}

bool symbols_has_zero_derivative(Symbols *symbols, Id function)
{
    return symbols_function_is(symbols, function, WORD_TreatAsDifferentiable) ||
           symbols_function_is(symbols, function, WORD_HasTrivialForwardDerivative);
}

static Id signature_field(Symbols *symbols, IrField field, Id environment)
{
    if (!symbols_role(symbols, field.type, environment))
        field.modifiers |= MODIFIER_NO_DIFF;
    field.initial = field.attributes = 0;
    return ir_make_field(symbols->pool, field);
}

// The type of `this` in the function's own terms, or 0.
static Id type_of_this(Symbols *symbols, const Decl *decl)
{
    Pool *pool = symbols->pool;
    const Decl *member = decl->kind == DECL_ACCESSOR ? ir_decl(pool, decl->parent) : decl;
    Id owner = member->parent;
    if (member->kind == DECL_CONSTRUCTOR || member->modifiers & MODIFIER_STATIC ||
        ir_kind(pool, owner) != NODE_DECL || ir_decl(pool, owner)->kind > DECL_EXTENSION)
        return 0;
    if (ir_is_decl(pool, owner, DECL_INTERFACE))
        return symbols_decl(symbols, owner, PART_VALUE)->value;
    Id own = symbols_own_reference(symbols, owner);
    return ir_is_decl(pool, owner, DECL_EXTENSION) ? symbols_type(symbols, own) : own;
}

Id symbols_signature(Symbols *symbols, Id function, Id environment)
{
    Pool *pool = symbols->pool;
    const Decl *decl = symbols_decl(symbols, function, PART_SIGNATURE);
    uint32_t modifiers = decl->modifiers |
                         (decl->kind == DECL_ACCESSOR ? ir_decl(pool, decl->parent)->modifiers : 0);
    IrField result = {.type = decl->type, .modifiers = modifiers & MODIFIER_NO_DIFF};
    Id signature = ir_list_append(pool, 0, signature_field(symbols, result, environment));
    Id this_type = type_of_this(symbols, decl);
    if (this_type) {
        IrField self = {.name = ir_name(pool, WORD_this), .type = this_type};
        if (decl->modifiers & MODIFIER_MUTATING)
            self.modifiers = MODIFIER_IN | MODIFIER_OUT;
        if (symbols_function_is(symbols, function, WORD_NoDiffThis))
            self.modifiers |= MODIFIER_NO_DIFF;
        signature = ir_list_append(pool, signature, signature_field(symbols, self, environment));
    }
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        signature = ir_list_append(
            pool, signature, signature_field(symbols, *ir_field(pool, parameter), environment));
    return signature;
}

Role symbols_field_role(Symbols *symbols, const IrField *field)
{
    return field->modifiers & MODIFIER_NO_DIFF
               ? ROLE_NONE
               : symbols_role(symbols, field->type, symbols->environment);
}

// A type's pair or its differential. Each element of a pack has its own, if it is differentiable.
static Id derived_type(Symbols *symbols, Id type, Role role, Id (*derive)(Symbols *, Id, Role))
{
    Pool *pool = symbols->pool;
    if (!symbols_is_pack(pool, type))
        return role ? derive(symbols, type, role) : type;
    if (ir_kind(pool, type) != TYPE_PACK) {
        Id element = ir_kind(pool, type) == TYPE_EXPAND ? ir_operand(pool, type, 0)
                                                        : symbols_each(pool, type);
        return symbols_expand(symbols, derived_type(symbols, element, role, derive));
    }
    WordVec elements = {0};
    IR_FOR_EACH (element, ir_items(pool, type)) {
        bool is_value = symbols_role(symbols, element, symbols->environment) == ROLE_VALUE;
        if (is_value || derive == symbols_pair_type)
            VEC_PUSH(&pool->arena, &elements,
                     derived_type(symbols, element, is_value ? ROLE_VALUE : ROLE_NONE, derive));
    }
    return symbols_pack(pool, IDS_OF(elements));
}

// What a parameter becomes in a derivative, or 0 if it is left out.
static Id derivative_field(Symbols *symbols, IrField field, DerivativeKind kind)
{
    Role role = symbols_field_role(symbols, &field);
    if (kind == DERIVATIVE_BACKWARD && symbols_is_only_output(field.modifiers)) {
        if (role != ROLE_VALUE)
            return 0;
        Id type = derived_type(symbols, field.type, role, symbols_differential);
        return ir_make_field(symbols->pool, (IrField){.name = field.name, .type = type});
    }
    if (role)
        field.type = derived_type(symbols, field.type, role, symbols_pair_type);
    if (kind == DERIVATIVE_BACKWARD && role == ROLE_VALUE)
        field.modifiers = MODIFIER_IN | MODIFIER_OUT;
    else if (kind == DERIVATIVE_BACKWARD)
        field.modifiers &= ~MODIFIER_OUT;
    return ir_make_field(symbols->pool, field);
}

Id symbols_derivative_signature(Symbols *symbols, Id signature, DerivativeKind kind)
{
    Pool *pool = symbols->pool;
    Ids fields = ir_items(pool, signature);
    IrField result = *ir_field(pool, fields.items[0]);
    IrField nothing = {.type = ir_basic_type(pool, TYPE_VOID), .modifiers = MODIFIER_NO_DIFF};
    bool is_forward = kind == DERIVATIVE_FORWARD;
    Id derived =
        ir_list_append(pool, 0, derivative_field(symbols, is_forward ? result : nothing, kind));
    IR_FOR_EACH (field, ids_from(fields, 1)) {
        Id parameter = derivative_field(symbols, *ir_field(pool, field), kind);
        derived = parameter ? ir_list_append(pool, derived, parameter) : derived;
    }
    result.modifiers |= MODIFIER_OUT;
    Id last = is_forward ? 0 : derivative_field(symbols, result, kind);
    return last ? ir_list_append(pool, derived, last) : derived;
}

static Id table_key(const Pool *pool, DerivativeKind kind)
{
    static const Word keys[DERIVATIVE_KIND_COUNT] = {
        WORD_ForwardDerivative, WORD_BackwardDerivative, WORD_PrimalSubstitute};
    return ir_name(pool, keys[kind]);
}

void symbols_add_derivative(Symbols *symbols, DerivativeKind kind, Id primal, Id derivative)
{
    Pool *pool = symbols->pool;
    symbols_add(symbols, ir_operand(pool, primal, 0), table_key(pool, kind),
                ir_list(pool, IDS(primal, derivative)));
}

static Ids read_table(Symbols *symbols, Id owner, Id key)
{
    assert(symbols_reads_autodiff_tables(symbols));
    Ids entries = symbols_find(symbols, owner, key);
    symbols->autodiff_witness_count += entries.count;
    return entries;
}

Ids symbols_derivatives(Symbols *symbols, Id function, DerivativeKind kind)
{
    return read_table(symbols, function, table_key(symbols->pool, kind));
}

static Id apply_entry(Symbols *symbols, Id entry, Id reference)
{
    Pool *pool = symbols->pool;
    Id pattern = ir_operand(pool, entry, 0);
    Id derivative = ir_operand(pool, entry, 1);
    uint32_t count = ir_arguments(pool, pattern).count + ir_arguments(pool, derivative).count;
    Inference inference = {.arguments = ARENA_ARRAY(&pool->arena, Id, count), .count = count};
    if (!symbols_unify(symbols, &inference, pattern, reference))
        return 0;
    Id bound = ir_intern_after(pool, NODE_REFERENCE, 0, ir_operand(pool, derivative, 0),
                               (Ids){inference.arguments, count});
    derivative = symbols_substitute(symbols, derivative, bound);
    return ir_has(pool, derivative, NODE_HAS_PARAMETER) ||
                   symbols_broken_constraint(symbols, derivative, 0)
               ? 0
               : derivative;
}

static bool offers(Symbols *symbols, const Module *import, uint32_t wanted, Map *seen)
{
    uint32_t number = loader_add(&symbols->loader, import);
    if (number == wanted || map_get(seen, number))
        return number == wanted;
    map_put(&symbols->pool->arena, seen, number, 1);
    for (uint32_t i = 0; i < import->image.imports.count; i++) {
        if (import->image.imports.items[i].is_exported &&
            offers(symbols, import->imports[i], wanted, seen))
            return true;
    }
    return false;
}

bool symbols_import_offers(Symbols *symbols, const Module *import, uint32_t number)
{
    return offers(symbols, import, number, &(Map){0});
}

typedef enum Nearness { UNSEEN, WITH_PRIMAL, IMPORTED, OWN } Nearness;

// Of a derivative that another module gives than that of the primal.
static Nearness nearness_of(Symbols *symbols, const Decl *derivative, uint32_t viewer)
{
    if (viewer == derivative->module || viewer == ANY_VIEWER)
        return viewer == ANY_VIEWER ? IMPORTED : OWN;
    if (viewer < FIRST_LOADED_MODULE || !(derivative->modifiers & MODIFIER_PUBLIC))
        return UNSEEN;
    const Module *module = loader_module(&symbols->loader, viewer);
    Map seen = {0};
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        if (!module->image.imports.items[i].importer &&
            offers(symbols, module->imports[i], derivative->module, &seen))
            return IMPORTED;
    }
    return UNSEEN;
}

FoundDerivative symbols_find_derivative(Symbols *symbols, Id reference, DerivativeKind kind,
                                        uint32_t viewer, Location use)
{
    Pool *pool = symbols->pool;
    Id function = ir_operand(pool, reference, 0);
    FoundDerivative best = {0};
    Nearness nearest = WITH_PRIMAL;
    Id rival = 0;
    IR_FOR_EACH (entry, symbols_derivatives(symbols, function, kind)) {
        Id found = apply_entry(symbols, entry, reference);
        if (!found)
            continue;
        const Decl *decl = ir_decl_of(pool, found);
        bool is_with_primal =
            ids_contain(symbols_members(symbols, function, table_key(pool, kind)), entry);
        Nearness nearness = is_with_primal ? WITH_PRIMAL : nearness_of(symbols, decl, viewer);
        best.depends_on_viewer |= !is_with_primal;
        if (nearness < nearest)
            continue;
        if (nearness > nearest)
            rival = 0;
        else if (nearness == IMPORTED && decl->module != ir_decl_of(pool, best.reference)->module)
            rival = best.reference;
        nearest = nearness;
        best.reference = found;
    }
    if (rival)
        ir_fatal(pool, use, E_BAD_DERIVATIVE,
                 "the derivative of '%s' is ambiguous: two modules give '%s' and '%s'",
                 ir_describe(pool, reference), ir_describe(pool, rival),
                 ir_describe(pool, best.reference));
    return best;
}

Id symbols_derivative_member(Symbols *symbols, Id field)
{
    Ids names = read_table(symbols, field, ir_name(symbols->pool, WORD_DerivativeMember));
    return names.count ? names.items[0] : ir_decl(symbols->pool, field)->name;
}

Id symbols_derivative_attribute(Symbols *symbols, DerivativeOf of)
{
    Pool *pool = symbols->pool;
    return ir_intern(
        pool, NODE_ATTRIBUTE, 0,
        IDS(ir_name(pool, WORD___derivative), ir_int(pool, of.kind), of.primal, of.signature));
}

DerivativeOf symbols_derivative_of(Symbols *symbols, Id reference)
{
    Pool *pool = symbols->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    if ((decl->modifiers & (MODIFIER_SYNTHESIZED | MODIFIER_HAS_BODY)) != MODIFIER_SYNTHESIZED)
        return (DerivativeOf){0};
    Id attribute = symbols_attribute(symbols, ir_operand(pool, reference, 0), WORD___derivative);
    if (!attribute)
        return (DerivativeOf){0};
    Ids parts = ir_arguments(pool, symbols_substitute(symbols, attribute, reference));
    return (DerivativeOf){(DerivativeKind)ir_integer_value(pool, parts.items[0]), parts.items[1],
                          parts.items[2]};
}
