// Declarations, as they are stored in a pool.
//
// Generic arguments are flat: a reference to a declaration lists the arguments of everything that
// encloses it, outermost first, then its own. An interface adds one more for its members, `This`.
// A generic parameter is its position in that list.
#pragma once

#include "ir/pool.h"

typedef enum DeclKind {
    DECL_STRUCT,          // members: instance fields, a base struct first
    DECL_ENUM,            // type: the tag type; members: cases
    DECL_INTERFACE,       // members: requirements; value: the `This` parameter
    DECL_EXTENSION,       // type: what it extends
    DECL_ALIAS,           // type
    DECL_ASSOCIATED_TYPE, // bases; type: the default
    DECL_TYPE_PARAMETER,  // index; value: the default
    DECL_VALUE_PARAMETER, // index, type; value: the default
    DECL_VARIABLE,        // a global or a static member; value if constant, else body initializes
    DECL_FIELD,           // index, type; value: as the default of a parameter
    DECL_ENUM_CASE,       // type, value
    DECL_FUNCTION,        // parameters; type: the result
    DECL_CONSTRUCTOR,     // as a static function that returns the new value
    DECL_PROPERTY,        // type; members: accessors
    DECL_SUBSCRIPT,       // parameters, type; members: accessors
    DECL_ACCESSOR,        // a function named get, set or ref, with its parent's parameters first
    DECL_NAMESPACE,       // value: the namespace that the name leads to
    DECL_KIND_COUNT
} DeclKind;

// The low 16 bits are those that a NODE_FIELD can have. Other modifiers are kept as attributes.
typedef enum Modifier {
    MODIFIER_IN = 1 << 0,
    MODIFIER_OUT = 1 << 1,
    MODIFIER_REF = 1 << 2,
    MODIFIER_CONSTREF = 1 << 3,
    MODIFIER_CONST = 1 << 4,
    MODIFIER_UNIFORM = 1 << 5,
    MODIFIER_NO_DIFF = 1 << 6,
    MODIFIER_ROW_MAJOR = 1 << 7,
    MODIFIER_COLUMN_MAJOR = 1 << 8,
    MODIFIER_GROUPSHARED = 1 << 9,
    MODIFIER_REQUIRES = 1 << 12,       // not every target and stage has it: see capabilities/sets.h
    MODIFIER_TARGET_DEFINED = 1 << 13, // it has a `__target_intrinsic`
    MODIFIER_STATIC = 1 << 16,
    MODIFIER_EXTERN = 1 << 17,
    MODIFIER_EXPORT = 1 << 18,
    MODIFIER_PUBLIC = 1 << 19,
    MODIFIER_INTERNAL = 1 << 20,
    MODIFIER_PRIVATE = 1 << 21,
    MODIFIER_EXPORTED = 1 << 22,
    MODIFIER_OVERRIDE = 1 << 23,
    MODIFIER_MUTATING = 1 << 24, // `this` is passed by address
    MODIFIER_INLINE = 1 << 25,
    MODIFIER_PACK = 1 << 26,
    MODIFIER_HAS_BODY = 1 << 27,
    MODIFIER_SYNTHESIZED = 1 << 28,
    MODIFIER_WRAPPER = 1 << 30, // `struct S : I = T;`
    MODIFIER_TRANSPARENT =
        1 << 29, // its members are in scope where it is: a cbuffer, an unscoped enum
    MODIFIER_DEPRECATED = 1 << 14, // or removed: an attribute says which
    MODIFIER_THROWS = 1 << 15,     // the attribute `throws` has the type

    MODIFIERS_BY_ADDRESS = MODIFIER_OUT | MODIFIER_REF | MODIFIER_CONSTREF,
    MODIFIERS_OF_FIELDS = 0xFFFF,
    MODIFIERS_OF_ORDER = MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR,
    MODIFIERS_OF_VISIBILITY = MODIFIER_PUBLIC | MODIFIER_INTERNAL | MODIFIER_PRIVATE,
} Modifier;

// The parts of a declaration that are filled in on demand, by checking or by decoding. Kind, name,
// parent, modifiers and generics are there from the start. Ask through symbols/symbols.h.
typedef enum DeclPart {
    PART_CONSTRAINTS, // constraints
    PART_SIGNATURE,   // type, parameters
    PART_BASES,       // bases
    PART_MEMBERS,     // members
    PART_VALUE,       // value
    PART_ATTRIBUTES,  // attributes
    PART_BODY,        // body
    PART_COUNT
} DeclPart;

typedef enum ConstraintKind {
    CONSTRAINT_CONFORMS,
    CONSTRAINT_EQUALS,
    CONSTRAINT_CONVERTS, // `other` converts to `subject`
    CONSTRAINT_CASTS,    // the same, but only explicitly
    CONSTRAINT_OPTIONAL,
} ConstraintKind;

// Which module of a pool declares something. Loaded modules follow these.
enum { MODULE_BUILTIN, MODULE_OWN, FIRST_LOADED_MODULE };

typedef struct Decl {
    uint32_t header[2];
    uint8_t kind;
    uint8_t parts_done, parts_started; // a bit for each DeclPart
    uint8_t unused;
    uint16_t intrinsic;     // a function's IrOp or a type's NodeKind, or 0
    uint16_t generic_count; // flat, its own included
    uint32_t modifiers;
    uint32_t module;
    uint32_t origin; // in its own module, its syntax; in a loaded one, its record
    uint32_t index;
    uint32_t key[2]; // stable across compilations: see serialize/keys.h
    Location location;
    Id name, parent;
    Id generics; // the declarations of its own generic parameters
    Id constraints, type, parameters, bases, members, value, attributes, body;
} Decl;

static inline Decl *ir_decl(const Pool *pool, Id decl)
{
    IR_EXPECT(ir_kind(pool, decl) == NODE_DECL);
    return (Decl *)ir_node(pool, decl);
}

// The declaration behind a reference or a declared type.
static inline Decl *ir_decl_of(const Pool *pool, Id reference)
{
    return ir_decl(pool, ir_operand(pool, reference, 0));
}

// The name of a struct of the builtin library; 0 for any other type.
static inline Word ir_builtin_struct_name(const Pool *pool, Id type)
{
    const Decl *decl = ir_kind(pool, type) == TYPE_STRUCT ? ir_decl_of(pool, type) : NULL;
    return decl && decl->module == MODULE_BUILTIN ? ir_word(pool, decl->name) : 0;
}

// Whether the node is a declaration of that kind, as opposed to a namespace, say.
static inline bool ir_is_decl(const Pool *pool, Id id, DeclKind kind)
{
    return ir_kind(pool, id) == NODE_DECL && ir_decl(pool, id)->kind == kind;
}

// Whether the final link may put another type in its place.
static inline bool ir_is_link_time_type(const Decl *decl)
{
    return decl->kind == DECL_STRUCT && decl->modifiers & (MODIFIER_EXTERN | MODIFIER_WRAPPER);
}

// The declaration or namespace around a declaration or namespace; 0 at the root.
static inline Id ir_parent(const Pool *pool, Id id)
{
    return ir_kind(pool, id) == NODE_DECL ? ir_decl(pool, id)->parent : ir_operand(pool, id, 0);
}

// A parameter of a function, or a field of a record.
typedef struct IrField {
    uint16_t header, modifiers;
    uint32_t count;
    Id name, type;
    Id initial; // a constant, or a reference to a function that computes it, or 0
    Id attributes;
} IrField;

static inline const IrField *ir_field(const Pool *pool, Id field)
{
    IR_EXPECT(ir_kind(pool, field) == NODE_FIELD);
    return (const IrField *)ir_node(pool, field);
}

Id ir_make_field(Pool *pool, IrField field);
// The first attribute of that name in a list, or 0. Its arguments are `ir_arguments`.
Id ir_find_attribute(const Pool *pool, Id attributes, Word name);
// An integer argument of an attribute, or `otherwise` if the attribute or the argument is absent.
int64_t ir_attribute_integer(const Pool *pool, Id attribute, uint32_t index, int64_t otherwise);
// A string argument of an attribute, or 0.
Id ir_attribute_string(const Pool *pool, Id attribute, uint32_t index);

NodeKind ir_reference_kind(const Decl *decl);
// A reference to a declaration, which for a type declaration is the type. Aliases stay references.
Id ir_reference(Pool *pool, Id decl, Ids arguments);
