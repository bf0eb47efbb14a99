// Finds the declarations that a name may mean.
#include "frontend/glsl/glsl.h"
#include "frontend/rules/rules.h"

// A nearer scope counts for more than any difference within one.
enum { SCOPE_DISTANCE = 1 << 12 };

static bool is_container(const Pool *pool, Id id)
{
    return ir_kind(pool, id) == NODE_DECL && ir_decl(pool, id)->kind <= DECL_EXTENSION;
}

// The struct behind a lambda is not a scope: names inside the lambda mean what they do outside.
static bool is_closure(const Pool *pool, Id id)
{
    return ir_decl(pool, id)->kind == DECL_STRUCT &&
           ir_decl(pool, id)->name == ir_name(pool, WORD_FAT_ARROW);
}

Id check_this_type(Symbols *symbols, Id id)
{
    const Pool *pool = symbols->pool;
    while (id && !is_container(pool, id))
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
           is_container(pool, decl->parent);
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

static void make_visible(Checker *checker, const Module *module)
{
    uint32_t number = loader_add(&checker->symbols->loader, module);
    if (map_get(&checker->visible_modules, number))
        return;
    map_put(&checker->pool->arena, &checker->visible_modules, number, 1);
    for (uint32_t i = 0; i < module->image.imports.count; i++) {
        if (module->image.imports.items[i].is_exported)
            make_visible(checker, module->imports[i]);
    }
}

static bool is_imported(Checker *checker, uint32_t module)
{
    const ModuleSummary *summary = checker->unit.summary;
    while (checker->visible_import_count < summary->imports.count)
        make_visible(checker, summary->imports.items[checker->visible_import_count++].module);
    return module < FIRST_LOADED_MODULE || map_get(&checker->visible_modules, module);
}

// The declaration of the type that a container gives members to.
static Id subject_decl(Symbols *symbols, Id container)
{
    if (!ir_is_decl(symbols->pool, container, DECL_EXTENSION))
        return container;
    return ir_operand(symbols->pool,
                      symbols_type(symbols, symbols_own_reference(symbols, container)), 0);
}

bool check_is_visible(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    if (!(decl->modifiers & MODIFIER_PRIVATE))
        return decl->modifiers & MODIFIER_PUBLIC || decl->module < FIRST_LOADED_MODULE;
    for (Id owner = scope->owner; owner; owner = ir_parent(pool, owner)) {
        if (owner == decl->parent ||
            (is_container(pool, owner) &&
             subject_decl(scope->symbols, owner) == subject_decl(scope->symbols, decl->parent)))
            return true;
    }
    return false;
}

void check_keep_visible(Scope *scope, Candidates *candidates)
{
    uint32_t count = 0;
    VEC_FOR_EACH (candidate, candidates) {
        if (check_is_visible(scope, ir_operand(scope->pool, candidate->reference, 0)))
            candidates->items[count++] = *candidate;
    }
    candidates->count = count;
}

bool check_sees_conformance(Scope *scope, Id type, Id interface)
{
    Pool *pool = scope->pool;
    if (ir_kind(pool, type) < TYPE_STRUCT || ir_kind(pool, interface) != TYPE_INTERFACE ||
        ir_is_builtin(pool, interface))
        return true;
    bool is_hidden = false;
    Ids facets = symbols_facets(scope->symbols, type, scope->environment);
    IR_FOR_EACH (facet, facets) {
        Id origin = ir_operand(pool, facet, 1);
        is_hidden |= origin && ir_decl_of(pool, origin)->kind == DECL_EXTENSION &&
                     !is_imported(scope->checker, ir_decl_of(pool, origin)->module) &&
                     symbols_facet_interface(scope->symbols, facet) == interface;
    }
    // Only the first extension that declares it is the origin.
    IR_FOR_EACH (facet, is_hidden ? facets : (Ids){0}) {
        Id container = ir_operand(pool, facet, 0);
        const Decl *decl = ir_decl_of(pool, container);
        bool is_seen = decl->kind == DECL_EXTENSION && is_imported(scope->checker, decl->module);
        IR_FOR_EACH (base, ir_items(pool, is_seen ? decl->bases : 0))
            is_hidden &= !symbols_is_subtype(scope->symbols,
                                             symbols_substitute(scope->symbols, base, container),
                                             interface, scope->environment);
    }
    return !is_hidden;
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
        uint32_t remoteness = module == MODULE_OWN ? 0 : (module == MODULE_BUILTIN ? 2 : 1);
        if (is_imported(scope->checker, module))
            add_candidate(scope, found,
                          (Candidate){references ? references[i]
                                                 : symbols_member_reference(scope->symbols, 0, id),
                                      NULL, distance + remoteness});
    }
}

static bool has_usings(Scope *scope)
{
    Checker *checker = scope->checker;
    if (checker->unit.usings.count || !checker->has_all_extensions)
        return true;
    if (!checker->knows_usings)
        checker->has_usings = symbols_find(scope->symbols, ir_name(scope->pool, WORD_AT),
                                           ir_name(scope->pool, WORD_using))
                                  .count;
    checker->knows_usings = true;
    return checker->has_usings;
}

// Adds what is used in a namespace or a body, unless it is in the list already.
static void add_used(Scope *scope, Ids usings, Id owner, WordVec *namespaces, Map *listed)
{
    IR_FOR_EACH (used, usings) {
        Id namespace = ir_operand(scope->pool, used, 1);
        if (ir_operand(scope->pool, used, 0) != owner || map_get(listed, namespace))
            continue;
        map_put(scope->arena, listed, namespace, 1);
        VEC_PUSH(scope->arena, namespaces, namespace);
    }
}

// What `using` brings into a namespace or a body. Importers see it only inside a namespace.
static Ids used_namespaces(Scope *scope, Id owner)
{
    Pool *pool = scope->pool;
    Id key = ir_name(pool, WORD_using);
    Id list_owner = ir_name(pool, WORD_AT);
    Ids all = symbols_find(scope->symbols, list_owner, key);
    if (!all.count)
        return all;
    uint64_t question = map_pair(ir_id_of_items(pool, all), owner);
    Id known = map_get(&scope->checker->used_namespaces, question);
    if (known)
        return ir_items(pool, known == SYMBOLS_KNOWN_EMPTY ? 0 : known);
    Map users = {0};
    IR_FOR_EACH (used, all)
        map_put(scope->arena, &users, ir_operand(pool, used, 0), 1);
    Map listed = {0};
    WordVec namespaces = {0};
    map_put(scope->arena, &listed, owner, 1);
    add_used(scope,
             owner == pool->known->root_namespace
                 ? symbols_find_in(scope->symbols, MODULE_OWN, list_owner, key)
                 : all,
             owner, &namespaces, &listed);
    for (uint32_t i = 0; i < namespaces.count; i++) {
        if (map_get(&users, namespaces.items[i]))
            add_used(scope, all, namespaces.items[i], &namespaces, &listed);
    }
    known = ir_list(pool, IDS_OF(namespaces));
    map_put(&pool->arena, &scope->checker->used_namespaces, question,
            known ? known : SYMBOLS_KNOWN_EMPTY);
    return ir_items(pool, known);
}

static void add_used_globals(Scope *scope, Id owner, Id name, uint32_t distance, Candidates *found)
{
    IR_FOR_EACH (namespace, used_namespaces(scope, owner))
        add_globals(scope, namespace, name, distance + 3, found);
}

void lookup_in_namespace(Scope *scope, Id namespace, Id name, Candidates *found)
{
    add_globals(scope, namespace, name, 0, found);
    add_used_globals(scope, namespace, name, 0, found);
}

static Id list_members(Scope *scope, Id type, Id name)
{
    Symbols *symbols = scope->symbols;
    WordVec members = {0};
    IR_FOR_EACH (container, narrow_containers(scope, type, name)) {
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
            is_imported(checker, ir_decl(pool, container)->module))
            add_candidate(scope, found, (Candidate){member, base, distance});
    }
}

void lookup_member(Scope *scope, Id type, Expr *base, Id name, Candidates *found)
{
    add_members(scope, type, base, name, 0, found);
}

static Id find_generic_parameter(const Pool *pool, Id owner, Id name)
{
    IR_FOR_EACH (parameter, ir_items(pool, ir_decl(pool, owner)->generics)) {
        if (ir_decl(pool, parameter)->name == name)
            return parameter;
    }
    return 0;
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
        if (has_usings(scope))
            add_used_globals(scope, owner, name, distance, found);
        if (ir_kind(pool, owner) == NODE_NAMESPACE) {
            add_globals(scope, owner, name, distance, found);
            if (scope->checker->unit.is_glsl && owner == pool->known->root_namespace)
                add_globals(scope, glsl_namespace(pool), name, distance, found);
            continue;
        }
        Id parameter = find_generic_parameter(pool, owner, name);
        if (parameter) {
            add_candidate(scope, found,
                          (Candidate){ir_reference(pool, parameter, (Ids){0}), NULL, distance});
        } else if (is_container(pool, owner) && !(scope->is_header && owner == scope->owner) &&
                   !is_closure(pool, owner)) {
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

static const Local *find_local(const Locals *locals, Id name)
{
    uint32_t number = locals ? map_get(&locals->by_name, name) : 0;
    return number ? &locals->items.items[number - 1] : NULL;
}

// The outermost owner where a name means what it does in the scope; 0 if that can still change.
static Id naming_owner(Scope *scope)
{
    const Pool *pool = scope->pool;
    Id owner = scope->owner;
    if (has_usings(scope) || scope->is_header || scope->environment ||
        scope->checker->unit.file_block_count)
        return 0;
    while (ir_kind(pool, owner) == NODE_DECL && !is_container(pool, owner) &&
           !ir_decl(pool, owner)->generics)
        owner = ir_decl(pool, owner)->parent;
    return owner;
}

static bool is_plain_builtin(const Pool *pool, Candidates found)
{
    const Decl *decl = ir_decl_of(pool, found.items[0].reference);
    return found.count == 1 && pool->builtins && decl->module == MODULE_BUILTIN &&
           ir_kind(pool, decl->parent) == NODE_NAMESPACE &&
           !(decl->modifiers & (MODIFIER_DEPRECATED | MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR));
}

static __attribute__((noinline)) Expr *check_outer_name(Scope *scope, const Syntax *syntax)
{
    Checker *checker = scope->checker;
    Expr *captured =
        syntax->word == WORD_SCOPE ? NULL : check_capture(scope, syntax->id, syntax->location);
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
    const Local *local = syntax->word == WORD_SCOPE ? NULL : find_local(scope->locals, syntax->id);
    if (local && (local->owner == scope->body || local->meaning->kind <= EXPR_CONSTANT)) {
        Expr *expr = arena_copy(scope->arena, local->meaning, sizeof *expr);
        expr->location = syntax->location;
        return expr;
    }
    return check_outer_name(scope, syntax);
}

static NameMeaning meaning_of_decl(const Decl *decl)
{
    if (decl->kind <= DECL_TYPE_PARAMETER)
        return MEANS_TYPE;
    return decl->kind == DECL_FUNCTION ? MEANS_FUNCTION : MEANS_CONSTANT;
}

// Works on half-parsed modules too, so it reads only the index and checks nothing.
static Id find_declared(Symbols *symbols, Id owner, const Syntax *name)
{
    const Pool *pool = symbols->pool;
    if (name->kind == SYNTAX_GENERIC)
        return find_declared(symbols, owner, name->left);
    bool is_member = name->kind == SYNTAX_MEMBER;
    if (is_member)
        owner = find_declared(symbols, owner, name->left);
    if (ir_is_decl(pool, owner, DECL_NAMESPACE))
        owner = symbols_decl(symbols, owner, PART_VALUE)->value;
    for (; owner; owner = is_member ? 0 : ir_parent(pool, owner)) {
        Id parameter =
            ir_kind(pool, owner) == NODE_DECL ? find_generic_parameter(pool, owner, name->id) : 0;
        Ids found = symbols_find(symbols, owner, name->id);
        if (parameter || found.count)
            return parameter ? parameter : found.items[found.count - 1];
    }
    return 0;
}

NameMeaning check_meaning_of(Unit *unit, Id owner, Locals *locals, const Syntax *name)
{
    const Local *local = name->kind == SYNTAX_NAME ? find_local(locals, name->id) : NULL;
    if (local)
        return local->meaning->type ? MEANS_CONSTANT : MEANS_TYPE;
    Id decl = find_declared(unit->symbols, owner, name);
    Checker *checker = unit->symbols->source.context;
    if (decl || !checker->has_all_extensions)
        return decl ? meaning_of_decl(ir_decl(unit->pool, decl)) : MEANS_UNKNOWN;
    Scope scope;
    scope_open(&scope, checker, owner);
    scope.is_quiet = true;
    bool is_type = check_expr(&scope, name)->kind == EXPR_TYPE;
    scope_close(&scope);
    return is_type ? MEANS_TYPE : MEANS_UNKNOWN;
}

Expr *scope_self_as(Scope *scope, Id type)
{
    Expr *self = scope->body ? scope->body->self : NULL;
    return self && symbols_is_subtype(scope->symbols, self->type, type, scope->environment) ? self
                                                                                            : NULL;
}
