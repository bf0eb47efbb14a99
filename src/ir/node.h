// The kinds of node in a pool. Types, constants, names and references to declarations are all
// nodes, and nearly all are interned, so two of them are equal exactly when their IDs are.
#pragma once

#include <stdint.h>

// A node of a pool. 0 is no node.
typedef uint32_t Id;

// X(KIND, name). Numbers are stored in module files, and code tests ranges of them: a new kind
// takes a spare row of its group.
// clang-format off
#define IR_NODE_KINDS(X) \
    X(NODE_NONE, none) \
    X(NODE_STRING, string)                 /* raw: length, 64-bit hash, bytes; aux is its Word */ \
    X(NODE_LIST, list)                     /* items */ \
    X(NODE_NAMESPACE, namespace)           /* parent, name; shared by all modules */ \
    X(NODE_DECL, decl)                     /* raw and mutable: a Decl */ \
    X(NODE_BODY, body)                     /* raw: an IrBody */ \
    X(NODE_CELL, cell)                     /* item, next cell, all as a list; not interned */ \
    X(NODE_ATTRIBUTE, attribute)           /* name, arguments */ \
    X(NODE_FIELD, field)                   /* name, type, default, attributes; aux is modifiers */ \
    X(NODE_CONSTRAINT, constraint)         /* subject, other; aux is a ConstraintKind */ \
    X(NODE_WITNESS, witness)               /* interface, what satisfies the requirement */ \
    X(NODE_FACET, facet)                   /* container, origin: see symbols/facets.h */ \
    X(NODE_REFERENCE, reference)           /* declaration, generic arguments */ \
    X(NODE_FUNCTION, function)             /* raw and mutable: an IrFunction */ \
    X(NODE_SPARE_1, spare_1) X(NODE_SPARE_2, spare_2) X(NODE_SPARE_3, spare_3) \
    /* Values. Operand 0 is the type. */ \
    X(NODE_INTEGER, integer)               /* type, then 64 raw bits; also bools and enums */ \
    X(NODE_FLOAT, floating)                /* type, then the raw bits of a double */ \
    X(NODE_COMPOSITE, composite)           /* type, one constant for each element */ \
    X(NODE_ZERO, zero)                     /* type: an array, a record or a pointer */ \
    X(NODE_UNDEFINED, undefined)           /* type */ \
    X(NODE_TEXT, text)                     /* type, string */ \
    X(NODE_VALUE_PARAMETER, value_parameter) /* type, declaration; aux is its index */ \
    X(NODE_SYMBOL, symbol)                 /* type, reference to a constant known later */ \
    X(NODE_EXPRESSION, expression)         /* type, operands; aux is an IrOp to fold later */ \
    X(NODE_SPARE_4, spare_4) X(NODE_SPARE_5, spare_5) \
    X(NODE_VARIABLE, variable)             /* raw and mutable: an IrVariable */ \
    /* Types without a declaration of their own */ \
    X(TYPE_ERROR, error) \
    X(TYPE_PARAMETER, type_parameter)      /* declaration; aux is its index */ \
    X(TYPE_ADDRESS, address)               /* the type stored there */ \
    X(TYPE_RECORD, record)                 /* raw and mutable: an IrRecord, a linked struct */ \
    X(TYPE_OPENED, opened)                 /* interface, serial: the type in an interface value */ \
    X(TYPE_CONJUNCTION, conjunction)       /* interfaces */ \
    X(TYPE_PACK, pack)                     /* types or values */ \
    X(TYPE_EXPAND, expand)                 /* pattern */ \
    X(TYPE_EACH, each)                     /* pack */ \
    X(TYPE_PACK_QUERY, pack_query)         /* pack, more; aux is a PackQuery */ \
    X(NODE_SPARE_6, spare_6) X(NODE_SPARE_7, spare_7) X(NODE_SPARE_8, spare_8) \
    /* Declared types: declaration, generic arguments. `__magic(name)` picks the kind. */ \
    X(TYPE_STRUCT, struct) \
    X(TYPE_ENUM, enum) \
    X(TYPE_INTERFACE, interface) \
    X(TYPE_ASSOCIATED, associated)         /* the last argument is the conforming type */ \
    X(TYPE_VOID, void) \
    X(TYPE_BOOL, bool) \
    X(TYPE_INT8, int8) X(TYPE_INT16, int16) X(TYPE_INT32, int32) X(TYPE_INT64, int64) \
    X(TYPE_INTPTR, intptr) \
    X(TYPE_UINT8, uint8) X(TYPE_UINT16, uint16) X(TYPE_UINT32, uint32) X(TYPE_UINT64, uint64) \
    X(TYPE_UINTPTR, uintptr) \
    X(TYPE_HALF, half) X(TYPE_FLOAT, float) X(TYPE_DOUBLE, double) \
    X(NODE_SPARE_9, spare_9) X(NODE_SPARE_10, spare_10) X(NODE_SPARE_11, spare_11) \
    X(TYPE_VECTOR, vector)                 /* element, count */ \
    X(TYPE_MATRIX, matrix)                 /* scalar, rows, columns */ \
    X(TYPE_ARRAY, array)                   /* element, count or IR_UNSIZED */ \
    X(TYPE_POINTER, pointer)               /* pointee */ \
    X(TYPE_STRING, string_type) \
    X(TYPE_TUPLE, tuple)                   /* pack */ \
    X(TYPE_ATOMIC, atomic)                 /* scalar */ \
    X(NODE_SPARE_12, spare_12) X(NODE_SPARE_13, spare_13) X(NODE_SPARE_14, spare_14) \
    /* Opaque types, which only parameters supply. Keep TYPE_CONSTANT_BUFFER first. */ \
    X(TYPE_CONSTANT_BUFFER, constant_buffer) /* contents, layout */ \
    X(TYPE_PARAMETER_BLOCK, parameter_block) /* contents */ \
    X(TYPE_BUFFER, buffer)                 /* element, layout, access */ \
    X(TYPE_TEXTURE, texture)               /* see IrTexture */ \
    X(TYPE_SAMPLER, sampler)               /* is comparison */ \
    X(TYPE_HANDLE, handle)                 /* an IrHandleKind */

typedef enum NodeKind {
#define X(kind, name) kind,
    IR_NODE_KINDS(X)
#undef X
    NODE_KIND_COUNT
} NodeKind;
// clang-format on

// Each says that the node, or something among its operands, is such a thing.
typedef enum NodeFlag {
    NODE_HAS_PARAMETER = 1,
    NODE_HAS_LATE_VALUE = 2, // an associated type, or a constant that is known later
    NODE_HAS_OPAQUE = 4,
    NODE_HAS_OPENED = 8,
    NODE_HAS_ERROR = 16,
    NODE_HAS_PACK = 32,
    NODE_HAS_DETAIL = 64, // anything but numbers, their vectors and matrices, and addresses
} NodeFlag;

typedef struct Node {
    uint8_t kind, flags;
    uint16_t aux;
    uint32_t count;
    Id operands[];
} Node;

// A place in a source file. The column saturates.
typedef struct Location {
    Id file;
    uint32_t column : 10, line : 22;
} Location;

enum { IR_MAX_COLUMN = (1 << 10) - 1, IR_MAX_LINE = (1 << 22) - 1 };
