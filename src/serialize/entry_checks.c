// Checks the entries of a module's index. Which entry it is tells what its items must be.
#include "serialize/checks.h"

// The entries that no declaration or namespace owns. The summary owns those without a word.
static const struct {
    Word owner, key;
    DeclKind kind;
    bool may_be_generic;
} listings[] = {
    {WORD_UNKNOWN, WORD_uniform, DECL_VARIABLE, false},
    {WORD_UNKNOWN, WORD_export, DECL_STRUCT, false},
    {WORD_UNKNOWN, WORD_shader, DECL_FUNCTION, true},
    {WORD_UNKNOWN, WORD___extern_cpp, DECL_FUNCTION, true},
    {WORD_AT, WORD_extension, DECL_EXTENSION, true},
    {WORD_AT, WORD___constraint, DECL_ASSOCIATED_TYPE, true},
};

static bool is_listed(const Pool *pool, Word owner, Id key, const Decl *decl)
{
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        if (listings[i].owner == owner && listings[i].key == ir_word(pool, key))
            return listings[i].kind == decl->kind &&
                   (listings[i].may_be_generic || !decl->generic_count);
    }
    // Operators, and the members of all extensions and interfaces.
    return decl->name == key && (owner == WORD_DOT ? ir_kind(pool, decl->parent) == NODE_DECL
                                                   : decl->kind == DECL_FUNCTION);
}

// What is looked up under a name of the language's own is taken to be of one kind.
static bool suits_name(Word name, DeclKind kind)
{
    if (name && name <= WORD_CALL)
        return kind == DECL_FUNCTION;
    return (name == WORD___init) == (kind == DECL_CONSTRUCTOR) &&
           (name == WORD___subscript) == (kind == DECL_SUBSCRIPT);
}

// A member is given the generic arguments of the owner, and of nothing else.
static bool is_member(const Pool *pool, Id owner, Id key, const Decl *decl)
{
    if (!suits_name(ir_word(pool, key), decl->kind))
        return false;
    if (decl->parent == owner)
        return decl->name == key ||
               (decl->kind == DECL_VARIABLE && decl->modifiers & MODIFIER_TRANSPARENT);
    // An unscoped enum and a `cbuffer` lend theirs to what is around them.
    return decl->name == key && ir_kind(pool, decl->parent) == NODE_DECL &&
           ir_decl(pool, decl->parent)->parent == owner &&
           (decl->kind == DECL_ENUM_CASE || ir_is_decl(pool, decl->parent, DECL_STRUCT));
}

// The requirement's own generic arguments are added to those of its witness.
static bool satisfies(const Pool *pool, const Decl *requirement, Id witness)
{
    bool is_reference = ir_kind(pool, witness) == NODE_REFERENCE;
    if (!is_reference || requirement->kind == DECL_ASSOCIATED_TYPE)
        return !is_reference && requirement->kind == DECL_ASSOCIATED_TYPE;
    const Decl *decl = ir_decl_of(pool, witness);
    const Decl *generic =
        requirement->kind == DECL_ACCESSOR ? ir_decl(pool, requirement->parent) : requirement;
    return ir_arguments(pool, witness).count + ir_items(pool, generic->generics).count ==
               decl->generic_count &&
           (requirement->kind == DECL_VARIABLE
                ? decl->kind == DECL_VARIABLE || decl->kind == DECL_ENUM_CASE
                : checks_is_callable(decl->kind));
}

static bool is_item(const Pool *pool, Id owner, Id key, Id item)
{
    NodeKind kind = ir_kind(pool, item);
    if (ir_kind(pool, key) == NODE_DECL)
        return kind == NODE_WITNESS &&
               satisfies(pool, ir_decl(pool, key), ir_operand(pool, item, 1));
    Word word = ir_word(pool, key);
    NodeKind of_owner = ir_kind(pool, owner);
    if (word == WORD_AT)
        return ir_is_decl(pool, item, DECL_EXTENSION);
    if (word == WORD_using && of_owner == NODE_STRING)
        return forms_match(pool, NULL, "[p", IDS(item)) && ir_items(pool, item).count == 2;
    if (word == WORD_DerivativeMember && ir_is_decl(pool, owner, DECL_FIELD))
        return kind == NODE_STRING;
    if (of_owner == NODE_DECL && checks_is_callable(ir_decl(pool, owner)->kind) &&
        (word == WORD_ForwardDerivative || word == WORD_BackwardDerivative ||
         word == WORD_PrimalSubstitute))
        return kind == NODE_LIST && forms_match(pool, NULL, "rr", ir_items(pool, item));
    if (kind != NODE_DECL)
        return false;
    return of_owner == NODE_DECL || of_owner == NODE_NAMESPACE
               ? is_member(pool, owner, key, ir_decl(pool, item))
               : is_listed(pool, ir_word(pool, owner), key, ir_decl(pool, item));
}

bool checks_entry(const Pool *pool, Id owner, Id key, Id items)
{
    if (ir_kind(pool, items) != NODE_LIST)
        return false;
    IR_FOR_EACH (item, ir_items(pool, items)) {
        if (!is_item(pool, owner, key, item))
            return false;
    }
    return true;
}
