// Questions about declarations, wherever they come from: the builtin library, a loaded image or
// the source being checked. The checker and the final link both ask here.
//
// Generic arguments are only types and values. A conformance is found from its type and interface
// when it is needed, and each witness is looked up singly, by its requirement.
#pragma once

#include "ir/constants.h"
#include "serialize/loader.h"

// How the checker fills in, on demand, what the module's own declarations lack.
typedef struct SymbolSource {
    void *context;
    void (*check_part)(void *context, Id decl, DeclPart part);
    // Adds the witnesses of `requirement` to the index of `container`, a type or an extension.
    void (*check_witness)(void *context, Id container, Id interface_decl, Id requirement);
} SymbolSource;

// How the final link says what its options choose for an `extern` declaration, or 0.
typedef struct SymbolChoices {
    void *context;
    Id (*find)(void *context, Id decl);
} SymbolChoices;

// Stored in a memo for an empty answer, since 0 means no answer.
enum { SYMBOLS_KNOWN_EMPTY = 1 };

typedef struct FacetSearch FacetSearch;
typedef struct ExtensionIndex ExtensionIndex;

typedef struct Symbols {
    Pool *pool;
    Loader loader;
    SymbolSource source;
    SymbolChoices choices;
    Map chosen;
    Id environment; // of the code being checked, for conformances that depend on constraints
    bool is_final_codegen_link; // link-time constants have their values
    bool use_autodiff;          // the link has reached a derivative: see derivatives.h
    // Memos. An answer that rested on a part still being checked is not kept.
    Map found, substituted, facets, environments, witnesses, extension_index_numbers;
    VEC(const ExtensionIndex *) extension_indexes;
    uint32_t incomplete_count;
    FacetSearch *searches;
    uint32_t witness_count, autodiff_witness_count; // of the entries looked up
} Symbols;

void symbols_open(Symbols *symbols, Pool *pool);
void symbols_close(Symbols *symbols);

// --- Declarations and the index (symbols.c)

void symbols_complete(Symbols *symbols, Id decl, DeclPart part);

// The declaration with that part filled in. In a cycle, the part is returned as it stands.
static inline const Decl *symbols_decl(Symbols *symbols, Id id, DeclPart part)
{
    const Decl *decl = ir_decl(symbols->pool, id);
    if (!(decl->parts_done >> part & 1))
        symbols_complete(symbols, id, part);
    return decl;
}

static inline const Decl *symbols_decl_of(Symbols *symbols, Id reference, DeclPart part)
{
    return symbols_decl(symbols, ir_operand(symbols->pool, reference, 0), part);
}

Id symbols_attribute(Symbols *symbols, Id decl, Word name);

// The owner of index entries that are about a whole module. Their keys are names: `uniform` lists
// the shader parameters and `shader` the entry points. It also owns the extensions of every type.
static inline Id symbols_summary(const Symbols *symbols)
{
    return symbols->pool->known->error_type;
}

// The key under which a type's declaration owns its extensions. It is no name of a member.
Id symbols_extensions_key(Symbols *symbols);
void symbols_add(Symbols *symbols, Id owner, Id key, Id item);
// The members of that name of all extensions and interfaces.
Ids symbols_added_members(Symbols *symbols, Id name);
// What one module's index has.
Ids symbols_find_in(Symbols *symbols, uint32_t module, Id owner, Id key);
// What a declaration has, according to its own module.
Ids symbols_members(Symbols *symbols, Id decl, Id key);
// What all modules have: the builtin library's first, then the pool's own.
Ids symbols_find(Symbols *symbols, Id owner, Id key);
// A global of the builtin library, or 0.
Id symbols_builtin(Symbols *symbols, Word name);
// The reference to the constructor without parameters that a struct declares, or 0.
Id symbols_default_constructor(Symbols *symbols, Id type);
// Drops the memos, after a module is added; after an extension, only those about types.
void symbols_forget(Symbols *symbols);
void symbols_forget_types(Symbols *symbols);

// --- Generic arguments (substitute.c)

// The node that stands for a generic parameter.
Id symbols_parameter(Symbols *symbols, Id decl);
// A declaration as seen from inside it, where each generic argument is its own parameter. For an
// interface, `symbols_inner_reference` has `This` too.
Id symbols_own_reference(Symbols *symbols, Id decl);
Id symbols_inner_reference(Symbols *symbols, Id decl);
// A member with the generic arguments of its container; its own are still to be added.
Id symbols_member_reference(Symbols *symbols, Id container, Id member);
// The container that a member's reference was made from.
Id symbols_parent_reference(Symbols *symbols, Id reference);
// Replaces parameters by the arguments of `reference`, and resolves what that makes known.
// Parameters that have no argument stay.
Id symbols_substitute_inside(Symbols *symbols, Id node, Id reference);

static inline Id symbols_substitute(Symbols *symbols, Id node, Id reference)
{
    return ir_has(symbols->pool, node, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE)
               ? symbols_substitute_inside(symbols, node, reference)
               : node;
}

// The type of a variable, the result of a function, the target of an alias.
Id symbols_type(Symbols *symbols, Id reference);
// What a function throws, or 0.
Id symbols_thrown_type(Symbols *symbols, Id function);
// The value of a constant: a literal, a symbolic constant, or 0 if it must be computed.
Id symbols_constant(Symbols *symbols, Id reference);

// As ir_fold_or_defer, with integer polynomials in one form (polynomials.c).
Id symbols_fold_or_defer(Pool *pool, IrOp op, Id type, Ids operands);
// Interns a node with new operands, and works out what it now stands for.
Id symbols_rebuild(Symbols *symbols, const Node *node, Ids operands);
// The size or the alignment of plain data is a number at once, so that types which use it can be
// equal. As in slangc, a bool takes its four bytes of memory in a type that is generic or holds a
// pointer, and otherwise one (sizes.c).
Id symbols_rebuild_size(Symbols *symbols, const Node *node, Ids operands);

// --- Variadic packs (packs.c)
//
// A pack is a TYPE_PACK, or an abstract one: a pack parameter, a TYPE_EXPAND or a query. An
// abstract pack among the items of a TYPE_PACK stands for all of its own. Packs of values are
// type-like too; IR_PACK_VALUE makes a value of an element.

typedef enum PackQuery {
    PACK_COUNT,
    PACK_FIRST,
    PACK_LAST,
    PACK_TRIM_FIRST,
    PACK_TRIM_LAST,
    PACK_BRANCH,
    PACK_IS_FILLED,
    PACK_REPEAT, // an element, a type: that type, once the element is known
    PACK_HOLDER, // a constant, as one side of a constraint
} PackQuery;

bool symbols_is_pack(const Pool *pool, Id node);
// Whether it is a TYPE_PACK whose length is known.
bool symbols_is_counted_pack(const Pool *pool, Id node);
Id symbols_pack(Pool *pool, Ids items);
Id symbols_each(Pool *pool, Id pack);
// The pack behind `each pack`; anything else itself.
Id symbols_pack_of(const Pool *pool, Id node);
Id symbols_expand(Symbols *symbols, Id pattern);
// The first pack that a pattern takes elements of, or 0.
Id symbols_expanded_pack(const Pool *pool, Id pattern);
// A pattern with each `each` replaced by that element.
Id symbols_pick(Symbols *symbols, Id pattern, uint32_t index);
// The operands are the pack, then for a branch its two types.
Id symbols_query_pack(Pool *pool, PackQuery query, Ids operands);

// --- Link-time choices (choices.c)

// In the final link, the type that an `extern` type is, or the reference to the definition of
// anything else that is `extern`. Otherwise, and if nothing defines it, what was given.
Id symbols_choose(Symbols *symbols, Id reference);
// Whether it is a link-time type without a body, whose witnesses are those of the type chosen.
bool symbols_awaits_choice(Symbols *symbols, Id type);
// For an `extern` declaration that is needed and has no definition.
_Noreturn void symbols_report_unchosen(Symbols *symbols, Id reference);

// --- Inference (unify.c)

typedef struct Inference {
    Id *arguments;         // flat; 0 where not yet known
    uint32_t first, count; // arguments before `first` are given
    // What to bind a parameter to that is matched with two things; 0 fails. If null, that fails.
    Id (*join)(void *context, Id bound, Id other);
    void *context;
} Inference;

// Whether a generic parameter, as a node or as its declaration, occurs in a node.
bool symbols_mentions(const Pool *pool, Id node, Id parameter);
// Binds the parameters in `pattern` so that it matches `actual`. Parts that cannot be taken apart,
// such as associated types, are skipped, so substitute and compare afterwards.
bool symbols_unify(Symbols *symbols, Inference *inference, Id pattern, Id actual);

// --- Conformances (facets.c, witnesses.c)

// The constraints that hold inside a declaration, as a list. The empty environment is 0.
Id symbols_environment(Symbols *symbols, Id decl);
// The places where a type has members, most specific first, as NODE_FACETs. A facet's container is
// the type, an extension, a base struct or an interface with `This`. An interface's origin is the
// container that declares the conformance, or 0 where a constraint only promises one.
Ids symbols_facets(Symbols *symbols, Id type, Id environment);
// Puts those of the commonest types into the builtin library, as the last step of compiling it.
void symbols_store_facets(Symbols *symbols);
// The list that was put there, or 0 if there is none or an extension may have changed it.
Id symbols_stored_facets(Symbols *symbols, Id type);
// What the interfaces of an associated type's conformer promise about it, substituted.
Id symbols_associated_constraints(Symbols *symbols, Id type, Id environment);
// The interface that a facet's container stands for, or 0.
Id symbols_facet_interface(Symbols *symbols, Id facet);
// An interface without arguments, if a constraint on the type names it or one that it is a direct
// base of; else 0. This spares listing all facets.
Id symbols_nearly_promised(Symbols *symbols, Id type, Id interface_decl, Id environment);
// Whether a type is, derives from or conforms to another.
bool symbols_is_subtype(Symbols *symbols, Id type, Id super, Id environment);
// The first constraint of a declaration that the reference's arguments break, substituted, or 0.
// Conversions are left to the checker.
Id symbols_broken_constraint(Symbols *symbols, Id reference, Id environment);
// A type with the environment's `==` constraints applied.
Id symbols_canonical(Symbols *symbols, Id type, Id environment);
// Binds more parameters of a declaration from how the bound ones meet its constraints.
void symbols_infer_from_constraints(Symbols *symbols, Inference *inference, Id decl,
                                    Id environment);
// Unifies a declared type with whichever supertype of `type` has the same declaration.
bool symbols_unify_with_supertype(Symbols *symbols, Inference *inference, Id pattern, Id type,
                                  Id environment);
// The `This` of a reference to a requirement, or 0.
Id symbols_conformer(Symbols *symbols, Id requirement);
// The interface that declares a requirement or one of its accessors, or 0.
Id symbols_interface_of(const Symbols *symbols, Id decl);
// What satisfies a requirement for the `This` in its reference: a type, or another reference.
// Anything else, and a requirement of a type that is not known, comes back unchanged.
Id symbols_resolve(Symbols *symbols, Id reference);
