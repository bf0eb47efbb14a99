// Finds what satisfies each requirement of the interfaces that a type or an extension declares.
// Where no member has just the required signature, an adapter function makes the call.
#include "frontend/autodiff/autodiff.h"

// One requirement of one conformance.
typedef struct Need {
    Scope *scope;
    Id container, type, interface;
    Id requirement; // with the interface's arguments and `This`
} Need;

// The members of that name, less the requirements that have no default.
static Candidates find_offers(Scope *scope, const Need *need, Expr *base, Id name)
{
    Candidates all = {0};
    Candidates offers = {0};
    lookup_member(scope, need->type, base, name, &all);
    VEC_FOR_EACH (candidate, &all) {
        Id id = ir_operand(scope->pool, candidate->reference, 0);
        if (!symbols_interface_of(scope->symbols, id) ||
            (ir_decl(scope->pool, id)->modifiers & MODIFIER_OVERRIDE &&
             candidate->reference != need->requirement))
            VEC_PUSH(scope->arena, &offers,
                     {candidate->reference, base,
                      ir_decl(scope->pool, id)->parent == need->container
                          ? 0
                          : candidate->distance + 1});
    }
    return offers;
}

static Id satisfy_type(const Need *need)
{
    Scope *scope = need->scope;
    const Decl *required = ir_decl_of(scope->pool, need->requirement);
    if (ir_word(scope->pool, required->name) == WORD___Tag)
        return symbols_type(scope->symbols, need->type);
    Candidates offers = find_offers(scope, need, NULL, required->name);
    if (offers.count &&
        ir_decl_of(scope->pool, offers.items[0].reference)->kind <= DECL_TYPE_PARAMETER) {
        scope->matrix_order = 0;
        Expr *offered = expr_of_candidates(scope, offers, required->name, required->location);
        if (scope->matrix_order)
            check_refuse_order(scope, ir_decl_of(scope->pool, offers.items[0].reference)->location);
        return expr_as_type(scope, offered);
    }
    bool has_default = symbols_decl_of(scope->symbols, need->requirement, PART_SIGNATURE)->type;
    return has_default ? symbols_type(scope->symbols, need->requirement) : 0;
}

static Id satisfy_constant(const Need *need)
{
    Scope *scope = need->scope;
    Candidates offers =
        find_offers(scope, need, NULL, ir_decl_of(scope->pool, need->requirement)->name);
    VEC_FOR_EACH (offer, &offers) {
        DeclKind kind = ir_decl_of(scope->pool, offer->reference)->kind;
        bool is_constant = kind == DECL_VARIABLE &&
                           ir_decl_of(scope->pool, offer->reference)->modifiers & MODIFIER_CONST;
        if ((is_constant || kind == DECL_ENUM_CASE) &&
            symbols_type(scope->symbols, offer->reference) ==
                symbols_type(scope->symbols, need->requirement))
            return offer->reference;
    }
    return symbols_decl_of(scope->symbols, need->requirement, PART_VALUE)->value ? need->requirement
                                                                                 : 0;
}

static bool has_required_signature(const Need *need, Id offer)
{
    Pool *pool = need->scope->pool;
    Symbols *symbols = need->scope->symbols;
    const Decl *required = symbols_decl_of(symbols, need->requirement, PART_SIGNATURE);
    const Decl *offered = symbols_decl_of(symbols, offer, PART_SIGNATURE);
    Ids parameters = ir_items(pool, required->parameters);
    if (offered->kind != required->kind || offered->generics || required->generics ||
        (offered->modifiers ^ required->modifiers) & (MODIFIER_STATIC | MODIFIER_MUTATING) ||
        ir_items(pool, offered->parameters).count != parameters.count ||
        symbols_type(symbols, offer) != symbols_type(symbols, need->requirement) ||
        symbols_thrown_type(symbols, offer) != symbols_thrown_type(symbols, need->requirement) ||
        symbols_substitute(symbols, check_this_type(symbols, offered->parent), offer) != need->type)
        return false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *wanted = ir_field(pool, parameters.items[i]);
        const IrField *found = ir_field(pool, ir_operand(pool, offered->parameters, i));
        uint32_t passing = wanted->modifiers & MODIFIER_OUT ? MODIFIERS_BY_ADDRESS | MODIFIER_IN
                                                            : MODIFIERS_BY_ADDRESS;
        if ((wanted->modifiers ^ found->modifiers) & passing ||
            symbols_substitute(symbols, wanted->type, need->requirement) !=
                symbols_substitute(symbols, found->type, offer))
            return false;
    }
    return true;
}

// Gives the adapter generic parameters like the requirement's. Returns the requirement with them.
static Id copy_generics(const Need *need, Id adapter, Id generic, WordVec *own)
{
    Checker *checker = need->scope->checker;
    Pool *pool = checker->pool;
    IR_FOR_EACH (original, ir_items(pool, ir_decl(pool, generic)->generics)) {
        const Decl *decl = symbols_decl(checker->symbols, original, PART_SIGNATURE);
        Declarator declarator = {.name = decl->name,
                                 .location = decl->location,
                                 .modifiers = decl->modifiers & MODIFIER_PACK};
        Id copy = check_new_variable(checker, decl->kind, adapter, declarator, decl->type);
        unit_add_generic_parameter(&checker->unit, adapter, copy);
        VEC_PUSH(need->scope->arena, own, symbols_parameter(checker->symbols, copy));
    }
    Id all = need->requirement;
    VEC_FOR_EACH (parameter, own)
        all = ir_list_append(pool, all, *parameter);
    all = ir_intern(pool, NODE_REFERENCE, 0, ir_items(pool, all));
    ir_decl(pool, adapter)->constraints = symbols_substitute(
        checker->symbols, symbols_decl(checker->symbols, generic, PART_CONSTRAINTS)->constraints,
        all);
    return all;
}

static Expr *call_offer(Scope *scope, Candidates offers, Id generics, Exprs arguments,
                        Location location)
{
    if (!offers.count)
        return expr_error(scope);
    Expr *overloads = expr_overloads(scope, offers, location);
    overloads->id = generics;
    Expr *call =
        generics ? check_overloaded_call(scope, overloads, arguments, location, true) : NULL;
    overloads->id = 0;
    return call ? call : check_overloaded_call(scope, overloads, arguments, location, false);
}

// What the adapter does with its parameters.
static Expr *adapt(Scope *scope, const Need *need, Id generics, Location location)
{
    Pool *pool = scope->pool;
    Body *body = scope->body;
    body->parameters = check_spread_packs(scope, body->parameters);
    const Decl *required = ir_decl_of(pool, need->requirement);
    if (required->kind == DECL_CONSTRUCTOR && !generics)
        return check_construction(scope, need->type, body->parameters, location);
    if (required->kind != DECL_ACCESSOR)
        return call_offer(scope, find_offers(scope, need, body->self, required->name), generics,
                          body->parameters, location);
    const Decl *storage = ir_decl(pool, required->parent);
    bool sets = ir_word(pool, required->name) == WORD_set;
    Exprs indices = {body->parameters.items, body->parameters.count - sets, 0};
    Candidates offers = find_offers(scope, need, body->self, storage->name);
    NodeKind kind = ir_kind(pool, need->type);
    Expr *place = expr_error(scope);
    if (storage->kind == DECL_PROPERTY && offers.count)
        place = expr_as_value(scope, expr_of_candidates(scope, offers, storage->name, location));
    else if (offers.count)
        place = call_offer(scope, offers, generics, indices, location);
    else if (storage->kind == DECL_SUBSCRIPT && kind >= TYPE_VECTOR && kind <= TYPE_POINTER)
        place = check_index(scope, body->self, indices, location);
    return sets ? check_assignment(scope, place, VEC_LAST(&body->parameters), location) : place;
}

static Id satisfy_with_adapter(const Need *need)
{
    Checker *checker = need->scope->checker;
    Pool *pool = checker->pool;
    Id id = ir_operand(pool, need->requirement, 0);
    const Decl *required = symbols_decl(checker->symbols, id, PART_SIGNATURE);
    Location location = ir_decl(pool, need->container)->location;
    uint32_t modifiers = MODIFIER_INLINE | (required->modifiers & MODIFIER_MUTATING) |
                         (check_has_this(pool, id) ? 0 : MODIFIER_STATIC);
    Id adapter = check_new_function(checker, need->container, required->name, location, modifiers);
    Decl *decl = ir_decl(pool, adapter);
    WordVec generics = {0};
    Id instance = copy_generics(need, adapter,
                                required->kind == DECL_ACCESSOR ? required->parent : id, &generics);
    decl->parameters = symbols_substitute(checker->symbols, required->parameters, instance);
    decl->type = symbols_type(checker->symbols, instance);
    Id given = ir_list(pool, IDS_OF(generics));

    Scope scope;
    Body body;
    scope_open(&scope, checker, adapter);
    scope.is_quiet = true;
    lower_begin_function(&scope, &body, adapter);
    Expr *result = adapt(&scope, need, given, location);
    Id thrown = result->kind == EXPR_CALL ? symbols_thrown_type(checker->symbols, result->id) : 0;
    bool is_fit = result->kind != EXPR_ERROR &&
                  (!thrown || thrown == symbols_thrown_type(checker->symbols, instance));
    if (is_fit)
        lower_return(&scope, result, location);
    is_fit &= !scope.error_count;
    decl->body = is_fit ? lower_end_function(&scope) : 0;
    scope_close(&scope);
    return is_fit
               ? symbols_member_reference(checker->symbols,
                                          symbols_own_reference(checker->symbols, need->container),
                                          adapter)
               : 0;
}

// An adapter could pass an `out` argument for an `inout` parameter, which would then read nothing.
static bool reads_output(const Need *need, Id offer)
{
    Pool *pool = need->scope->pool;
    Symbols *symbols = need->scope->symbols;
    Ids wanted =
        ir_items(pool, symbols_decl_of(symbols, need->requirement, PART_SIGNATURE)->parameters);
    Ids found = ir_items(pool, symbols_decl_of(symbols, offer, PART_SIGNATURE)->parameters);
    bool reads = false;
    for (uint32_t i = 0; i < wanted.count && i < found.count; i++)
        reads |= (ir_field(pool, wanted.items[i])->modifiers & (MODIFIER_IN | MODIFIER_OUT)) ==
                     MODIFIER_OUT &&
                 (ir_field(pool, found.items[i])->modifiers & (MODIFIER_IN | MODIFIER_OUT)) !=
                     MODIFIER_OUT;
    return reads;
}

static Id satisfy_function(const Need *need)
{
    Scope *scope = need->scope;
    const Decl *required = ir_decl_of(scope->pool, need->requirement);
    bool is_accessor = required->kind == DECL_ACCESSOR;
    Candidates offers =
        find_offers(scope, need, NULL,
                    is_accessor ? ir_decl(scope->pool, required->parent)->name : required->name);
    VEC_FOR_EACH (offer, &offers) {
        Id function = offer->reference;
        DeclKind kind = ir_decl_of(scope->pool, function)->kind;
        if (is_accessor && (kind == DECL_PROPERTY || kind == DECL_SUBSCRIPT) &&
            !ir_decl_of(scope->pool, function)->generics)
            function =
                check_accessor(scope->symbols, function, ir_word(scope->pool, required->name));
        if (!function || !has_required_signature(need, function))
            continue;
        const Decl *decl = ir_decl_of(scope->pool, function);
        if (required->kind == DECL_FUNCTION && required->modifiers & MODIFIER_HAS_BODY &&
            required->module != MODULE_BUILTIN && decl->parent == need->container &&
            !(decl->modifiers & MODIFIER_OVERRIDE))
            check_error(scope, decl->location, E_BAD_DECLARATION,
                        "'%s' replaces a default of '%s', so it must be marked 'override'",
                        ir_chars(scope->pool, decl->name),
                        ir_describe(scope->pool, need->interface));
        return function;
    }
    if (offers.count == 1 && required->kind == DECL_FUNCTION &&
        !(required->modifiers & MODIFIER_HAS_BODY) && reads_output(need, offers.items[0].reference))
        return 0;
    bool has_default = required->modifiers & MODIFIER_HAS_BODY || required->intrinsic;
    Id adapter = offers.count || !has_default ? satisfy_with_adapter(need) : 0;
    return adapter || !has_default ? adapter : need->requirement;
}

// The type's only member that is named like a requirement, or null.
static const Decl *own_member(const Need *need, Id requirement)
{
    Pool *pool = need->scope->pool;
    Candidates offers = find_offers(need->scope, need, NULL, ir_decl(pool, requirement)->name);
    const Decl *member = offers.count == 1 ? ir_decl_of(pool, offers.items[0].reference) : NULL;
    return member && member->module == MODULE_OWN ? member : NULL;
}

static void satisfy(const Need *need)
{
    Scope *scope = need->scope;
    Pool *pool = scope->pool;
    Id id = ir_operand(pool, need->requirement, 0);
    DeclKind kind = ir_decl(pool, id)->kind;
    Id witness = kind == DECL_ASSOCIATED_TYPE
                     ? satisfy_type(need)
                     : (kind == DECL_VARIABLE ? satisfy_constant(need) : satisfy_function(need));
    witness = autodiff_satisfy(scope, need->container, need->requirement, witness);
    if (!witness) {
        Id named = kind == DECL_ACCESSOR ? ir_decl(pool, id)->parent : id;
        const Decl *near = own_member(need, named);
        if (near)
            check_error(scope, near->location, E_MISSING_REQUIREMENT,
                        "'%s' does not match what '%s' requires", ir_describe(pool, named),
                        ir_describe(pool, need->interface));
        else
            check_error(scope, ir_decl(pool, need->container)->location, E_MISSING_REQUIREMENT,
                        "'%s' lacks '%s', which '%s' requires", ir_describe(pool, need->type),
                        ir_describe(pool, named), ir_describe(pool, need->interface));
        ir_note(pool, ir_decl(pool, id)->location, "the requirement is here");
        witness = kind == DECL_ASSOCIATED_TYPE ? pool->known->error_type : need->requirement;
    }
    symbols_add(scope->symbols, need->container, id,
                ir_intern(pool, NODE_WITNESS, 0, IDS(need->interface, witness)));
}

// The interfaces, with `This`, that a container is the first to conform its type to.
static WordVec own_conformances(Scope *scope, Id container)
{
    WordVec facets = {0};
    Id own = symbols_own_reference(scope->symbols, container);
    Id type = check_this_type(scope->symbols, container);
    IR_FOR_EACH (facet, symbols_facets(scope->symbols, type, scope->environment)) {
        if (ir_operand(scope->pool, facet, 1) == own)
            VEC_PUSH(scope->arena, &facets, facet);
    }
    return facets;
}

void check_witness(void *context, Id container, Id interface_decl, Id requirement)
{
    Checker *checker = context;
    Pool *pool = checker->pool;
    if (map_get(&checker->started_witnesses, map_pair(container, requirement)))
        return;
    map_put(&pool->arena, &checker->started_witnesses, map_pair(container, requirement), 1);
    Scope scope;
    scope_open(&scope, checker, container);
    Id known = map_get(&checker->conformances, map_pair(container, interface_decl));
    WordVec all = known ? (WordVec){0} : own_conformances(&scope, container);
    IR_FOR_EACH (facet, known ? ir_items(pool, known) : IDS_OF(all)) {
        Id with_this = ir_operand(pool, facet, 0);
        if (ir_operand(pool, with_this, 0) == interface_decl)
            satisfy(&(Need){&scope, container, check_this_type(checker->symbols, container),
                            symbols_facet_interface(checker->symbols, facet),
                            symbols_member_reference(checker->symbols, with_this, requirement)});
    }
    scope_close(&scope);
}

static void check_associated_type(Scope *scope, Id associated, Location location)
{
    Symbols *symbols = scope->symbols;
    Id type = symbols_resolve(symbols, associated);
    Id broken = symbols_broken_constraint(symbols, associated, scope->environment);
    IR_FOR_EACH (listed,
                 ir_items(scope->pool, symbols_decl_of(symbols, associated, PART_BASES)->bases)) {
        Id base = symbols_substitute(symbols, listed, associated);
        if (!symbols_is_subtype(symbols, type, base, scope->environment))
            broken = ir_intern(scope->pool, NODE_CONSTRAINT, CONSTRAINT_CONFORMS, IDS(type, base));
    }
    if (broken && !ir_has(scope->pool, type, NODE_HAS_ERROR))
        check_report_constraint(scope, location, broken);
}

static void check_requirement(Scope *scope, Id container, Id with_this, Id requirement)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, requirement);
    if (decl->kind == DECL_PROPERTY || decl->kind == DECL_SUBSCRIPT) {
        IR_FOR_EACH (
            accessor,
            ir_items(pool, symbols_decl(scope->symbols, requirement, PART_MEMBERS)->members))
            check_requirement(scope, container, with_this, accessor);
        return;
    }
    if (!symbols_interface_of(scope->symbols, requirement))
        return;
    check_witness(scope->checker, container, ir_operand(pool, with_this, 0), requirement);
    if (decl->kind == DECL_ASSOCIATED_TYPE && !decl->generics)
        check_associated_type(scope,
                              symbols_member_reference(scope->symbols, with_this, requirement),
                              ir_decl(pool, container)->location);
}

void check_conformances(Checker *checker, Id container)
{
    Pool *pool = checker->pool;
    check_generic_rules(checker, container);
    const Decl *decl = symbols_decl(checker->symbols, container, PART_BASES);
    if (decl->kind == DECL_STRUCT && decl->modifiers & MODIFIER_EXPORT && decl->bases &&
        !decl->generic_count)
        symbols_add(checker->symbols, symbols_summary(checker->symbols), ir_name(pool, WORD_export),
                    container);
    bool is_external =
        decl->kind == DECL_STRUCT && !(decl->modifiers & MODIFIER_HAS_BODY) && !decl->intrinsic;
    if (!decl->bases || is_external || decl->kind == DECL_INTERFACE || decl->kind > DECL_EXTENSION)
        return;
    Scope scope;
    scope_open(&scope, checker, container);
    WordVec facets = own_conformances(&scope, container);
    VEC_FOR_EACH (facet, &facets) {
        uint64_t key = map_pair(container, ir_operand(pool, ir_operand(pool, *facet, 0), 0));
        map_put(&pool->arena, &checker->conformances, key,
                ir_list_append(pool, map_get(&checker->conformances, key), *facet));
    }
    VEC_FOR_EACH (facet, &facets) {
        Id with_this = ir_operand(pool, *facet, 0);
        IR_FOR_EACH (
            requirement,
            ir_items(pool, symbols_decl_of(checker->symbols, with_this, PART_MEMBERS)->members))
            check_requirement(&scope, container, with_this, requirement);
    }
    scope_close(&scope);
}
