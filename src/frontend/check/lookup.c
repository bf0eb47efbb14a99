// Finds the declarations that a name may mean.
#include "frontend/check/lookup.h"

#include "frontend/glsl/glsl.h"
#include "frontend/rules/rules.h"

// A nearer scope counts for more than any difference within one. What `using` brings in is further
// than any scope, and builtins are further still.
enum { SCOPE_DISTANCE = 1 << 12, USING_DISTANCE = 1 << 28, BUILTIN_DISTANCE = 1 << 29 };

// The struct behind a lambda is not a scope: names inside the lambda mean what they do outside.
static bool is_closure(const Pool *pool, Id id)
{
    return ir_decl(pool, id)->kind == DECL_STRUCT &&
           ir_decl(pool, id)->name == ir_name(pool, WORD_FAT_ARROW);
}

Id check_this_type(Symbols *symbols, Id id)
{
    const Pool *pool = symbols->pool;
    while (id && !lookup_is_container(pool, id))
        id = ir_parent(pool, id);
    if (!id)
        return 0;
    switch (ir_decl(pool, id)->kind) {
    case DECL_INTERFACE:
        return symbols_decl(symbols, id, PART_VALUE)->value;
    case DECL_EXTENSION:
        return symbols_type(symbols, symbols_own_reference(symbols, id));
    default:
        return symbols_own_reference(symbols, id);
    }
}

bool check_has_this(const Pool *pool, Id id)
{
    const Decl *decl = ir_decl(pool, id);
    if (decl->kind == DECL_ACCESSOR)
        return check_has_this(pool, decl->parent);
    return decl->kind != DECL_CONSTRUCTOR && !(decl->modifiers & MODIFIER_STATIC) &&
           lookup_is_container(pool, decl->parent);
}

void check_declare_local(Scope *scope, Id name, Location location, Expr *meaning)
{
    Locals *locals = scope->locals;
    if (!name)
        return;
    uint32_t *number = map_place(scope->arena, &locals->by_name, name);
    uint32_t shadowed = *number;
    *number = locals->items.count + 1;
    if (shadowed > locals->block_start)
        check_error(scope, location, E_REDECLARATION, "'%s' is already declared in this scope",
                    ir_chars(scope->pool, name));
    VEC_PUSH(scope->arena, &locals->items, {name, shadowed, meaning, scope->body});

    lower_name_variable(scope, name, location, meaning);
}

static void add_candidate(Scope *scope, Candidates *found, Candidate candidate)
{
    VEC_PUSH(scope->arena, found, candidate);
}

static const Id *references_to(Scope *scope, Ids decls)
{
    Pool *pool = scope->pool;
    Id list = ir_id_of_items(pool, decls);
    Id references = map_get(&scope->checker->reference_lists, list);
    if (!references) {
        Id *items = arena_take(scope->arena, decls.count * sizeof(Id));
        for (uint32_t i = 0; i < decls.count; i++)
            items[i] = symbols_member_reference(scope->symbols, 0, decls.items[i]);
        references = ir_list(pool, (Ids){items, decls.count});
        map_put(&pool->arena, &scope->checker->reference_lists, list, references);
    }
    return ir_items(pool, references).items;
}

static void add_globals(Scope *scope, Id namespace, Id name, uint32_t distance, Candidates *found)
{
    Ids all = symbols_find(scope->symbols, namespace, name);
    if (!all.count)
        return;
    Ids decls = narrow_overloads(scope, all);
    const Id *references =
        decls.count > 2 && decls.items == all.items ? references_to(scope, all) : NULL;
    VEC_RESERVE(scope->arena, found, decls.count);
    for (uint32_t i = 0; i < decls.count; i++) {
        Id id = decls.items[i];
        uint32_t module = ir_decl(scope->pool, id)->module;
        if (scope->checker->unit.file_block_count && module == MODULE_OWN &&
            ir_kind(scope->pool, scope->owner) == NODE_DECL &&
            unit_keeps_apart(&scope->checker->unit, id, scope->owner))
            continue;
        uint32_t remoteness =
            module == MODULE_OWN ? 0 : (module == MODULE_BUILTIN ? BUILTIN_DISTANCE : 1);
        if (lookup_is_imported(scope->checker, module))
            add_candidate(scope, found,
                          (Candidate){references ? references[i]
                                                 : symbols_member_reference(scope->symbols, 0, id),
                                      NULL, distance + remoteness});
    }
}

static void add_globals_with_glsl(Scope *scope, Id namespace, Id name, uint32_t distance,
                                  Candidates *found)
{
    add_globals(scope, namespace, name, distance, found);
    if (scope->checker->unit.is_glsl && namespace == scope->pool->known->root_namespace)
        add_globals(scope, glsl_namespace(scope->pool), name, distance, found);
}

static void add_used_globals(Scope *scope, Id owner, Id name, uint32_t distance, Candidates *found)
{
    IR_FOR_EACH (namespace, lookup_used_namespaces(scope, owner))
        add_globals(scope, namespace, name, distance + USING_DISTANCE, found);
}

void lookup_in_namespace(Scope *scope, Id namespace, Id name, Candidates *found)
{
    add_globals_with_glsl(scope, namespace, name, 0, found);
    add_used_globals(scope, namespace, name, 0, found);
}

// An extension is chosen for a type before its constraints on conversions are looked at.
static bool meets_conversions(Scope *scope, Id container)
{
    const Decl *decl = ir_decl_of(scope->pool, container);
    IR_FOR_EACH (constraint,
                 ir_items(scope->pool, decl->kind == DECL_EXTENSION ? decl->constraints : 0)) {
        ConstraintKind kind = ir_node(scope->pool, constraint)->aux;
        if (kind == CONSTRAINT_CONVERTS || kind == CONSTRAINT_CASTS)
            return !check_broken_constraint(scope, container);
    }
    return true;
}

static Id list_members(Scope *scope, Id type, Id name)
{
    Symbols *symbols = scope->symbols;
    WordVec members = {0};
    IR_FOR_EACH (container, narrow_containers(scope, type, name)) {
        if (!meets_conversions(scope, container))
            continue;
        IR_FOR_EACH (member,
                     symbols_members(symbols, ir_operand(scope->pool, container, 0), name)) {
            VEC_PUSH(scope->arena, &members, symbols_member_reference(symbols, container, member));
        }
    }
    return ir_list(scope->pool, IDS_OF(members));
}

static void add_members(Scope *scope, Id type, Expr *base, Id name, uint32_t distance,
                        Candidates *found)
{
    Checker *checker = scope->checker;
    Pool *pool = scope->pool;
    bool is_generic = scope->environment && ir_has(pool, type, NODE_HAS_PARAMETER);
    uint64_t key = map_pair(is_generic ? ir_list(pool, IDS(type, scope->environment)) : type, name);
    Id members = map_get(&checker->members, key);
    if (!members) {
        uint32_t incomplete_count = scope->symbols->incomplete_count;
        members = list_members(scope, type, name);
        if (checker->has_all_extensions && incomplete_count == scope->symbols->incomplete_count)
            map_put(&pool->arena, &checker->members, key, members ? members : SYMBOLS_KNOWN_EMPTY);
    }
    Id container = 0;
    IR_FOR_EACH (member, narrow_overloads(
                             scope, ir_items(pool, members == SYMBOLS_KNOWN_EMPTY ? 0 : members))) {
        distance += container && container != ir_decl_of(pool, member)->parent;
        container = ir_decl_of(pool, member)->parent;
        if (!ir_is_decl(pool, container, DECL_EXTENSION) ||
            lookup_is_imported(checker, ir_decl(pool, container)->module))
            add_candidate(scope, found, (Candidate){member, base, distance});
    }
}

void lookup_member(Scope *scope, Id type, Expr *base, Id name, Candidates *found)
{
    add_members(scope, type, base, name, 0, found);
}

static bool has_only_functions(const Pool *pool, Candidates found)
{
    VEC_FOR_EACH (candidate, &found) {
        if (ir_decl_of(pool, candidate->reference)->kind != DECL_FUNCTION)
            return false;
    }
    return true;
}

// Functions overload across scopes; anything else hides what is further out.
void lookup_name(Scope *scope, Id name, Location location, Candidates *found)
{
    Pool *pool = scope->pool;
    Expr *self = scope->body ? scope->body->self : NULL;
    if (scope->body && scope->body->closure)
        self = expr_with_id(scope, EXPR_NAMESPACE, 0, 0, location);
    uint32_t distance = 0;
    for (Id owner = scope->owner; owner && has_only_functions(pool, *found);
         owner = ir_parent(pool, owner), distance += SCOPE_DISTANCE) {
        if (lookup_has_usings(scope))
            add_used_globals(scope, owner, name, distance, found);
        if (ir_kind(pool, owner) == NODE_NAMESPACE) {
            add_globals_with_glsl(scope, owner, name, distance, found);
            continue;
        }
        Id parameter = lookup_generic_parameter(pool, owner, name);
        if (parameter) {
            add_candidate(scope, found,
                          (Candidate){ir_reference(pool, parameter, (Ids){0}), NULL, distance});
        } else if (lookup_is_container(pool, owner) &&
                   !(scope->is_header && owner == scope->owner) && !is_closure(pool, owner)) {
            add_members(scope, check_this_type(scope->symbols, owner), self, name, distance, found);
            self = NULL;
        }
    }
    VEC_FOR_EACH (candidate, found) {
        if (candidate->base &&
            candidate->base->kind == EXPR_NAMESPACE) { // stands for a lambda's outer `this`
            candidate->base = check_has_this(pool, ir_operand(pool, candidate->reference, 0))
                                  ? check_capture(scope, ir_name(pool, WORD_this), location)
                                  : NULL;
        } else if (candidate->base) {
            candidate->base = arena_copy(scope->arena, candidate->base, sizeof(Expr));
            candidate->base->location = location;
        }
    }
}

// The outermost owner where a name means what it does in the scope; 0 if that can still change.
static Id naming_owner(Scope *scope)
{
    const Pool *pool = scope->pool;
    Id owner = scope->owner;
    if (lookup_has_usings(scope) || scope->is_header || scope->environment ||
        scope->checker->unit.file_block_count)
        return 0;
    while (ir_kind(pool, owner) == NODE_DECL && !lookup_is_container(pool, owner) &&
           !ir_decl(pool, owner)->generics)
        owner = ir_decl(pool, owner)->parent;
    return owner;
}

static bool is_plain_builtin(const Pool *pool, Candidates found)
{
    const Decl *decl = ir_decl_of(pool, found.items[0].reference);
    return found.count == 1 && pool->builtins && decl->module == MODULE_BUILTIN &&
           ir_kind(pool, decl->parent) == NODE_NAMESPACE &&
           !(decl->modifiers & (MODIFIER_DEPRECATED | MODIFIERS_OF_ORDER));
}

static __attribute__((noinline)) Expr *check_outer_name(Scope *scope, const Syntax *syntax)
{
    Checker *checker = scope->checker;
    Expr *captured = syntax->word == WORD_SCOPE || !scope->body || !scope->body->closure
                         ? NULL
                         : check_capture(scope, syntax->id, syntax->location);
    if (captured)
        return captured;
    Id owner = syntax->word == WORD_SCOPE || !ir_is_builtin(scope->pool, syntax->id)
                   ? 0
                   : naming_owner(scope);
    Id type = owner ? map_get(&checker->builtin_types, map_pair(owner, syntax->id)) : 0;
    if (type)
        return expr_with_id(scope, EXPR_TYPE, 0, type, syntax->location);
    uint32_t incomplete_count = scope->symbols->incomplete_count;
    Candidates found = {0};
    if (syntax->word == WORD_SCOPE)
        lookup_in_namespace(scope, scope->pool->known->root_namespace, syntax->id, &found);
    else
        lookup_name(scope, syntax->id, syntax->location, &found);
    if (!found.count)
        return check_error(scope, syntax->location, E_UNDEFINED_NAME, "undefined identifier '%s'%s",
                           ir_chars(scope->pool, syntax->id), rules_suggest(scope, 0, syntax->id));
    Expr *expr = expr_of_candidates(scope, found, syntax->id, syntax->location);
    if (owner && expr->kind == EXPR_TYPE && is_plain_builtin(scope->pool, found) &&
        incomplete_count == scope->symbols->incomplete_count)
        map_put(&scope->pool->arena, &checker->builtin_types, map_pair(owner, syntax->id),
                expr->id);
    return expr;
}

Expr *check_name(Scope *scope, const Syntax *syntax)
{
    const Local *local =
        syntax->word == WORD_SCOPE ? NULL : lookup_local(scope->locals, syntax->id);
    if (local && (local->owner == scope->body || local->meaning->kind <= EXPR_CONSTANT)) {
        Expr *expr = arena_copy(scope->arena, local->meaning, sizeof *expr);
        expr->location = syntax->location;
        expr->is_literal = false;
        return expr;
    }
    return check_outer_name(scope, syntax);
}

Expr *scope_self_as(Scope *scope, Id type)
{
    Expr *self = scope->body ? scope->body->self : NULL;
    return self && symbols_is_subtype(scope->symbols, self->type, type, scope->environment) ? self
                                                                                            : NULL;
}
