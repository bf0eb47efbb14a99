// The records of an image's stream. Each is its length, a tag, then numbers; keys and hashes are
// eight bytes each.
//
//     an interned node   its NodeKind, aux, count, operands; then the bits of an integer, as
//                        one number, or of a float, as eight bytes
//     NODE_STRING        bytes
//     NODE_DECL          key, hash, hash of the body, kind, intrinsic, generic count, modifiers,
//                        index, the record of each field in RECORD_DECL_PARTS, then name, parent,
//                        generics and location (a file, a line and a column)
//     RECORD_ENTRY       an entry of the index: key, hash, count, items
//     NODE_BODY          count, overflow count, instructions
//     RECORD_EXTERNAL    key, module (0 for the builtin library, else 1 + its import entry)
//     RECORD_FILE        bytes: a path relative to the module's own file
//
// A node is named by the number of its record. Only a declaration is named before it is written.
//
// An instruction is its opcode and its RecordShape, a byte each, then what the shape calls for, in
// the order of its bits, then the operands. Each is twice a record, or twice the distance back to
// another instruction, plus one.
#pragma once

#include "ir/decl.h"

// What is not given is as in the instruction before.
typedef enum RecordShape {
    SHAPE_HAS_TYPE = 1,
    SHAPE_HAS_FILE = 2,
    SHAPE_HAS_LINE = 4, // as a zigzag difference
    SHAPE_HAS_COLUMN = 8,
    SHAPE_COUNT_SHIFT = 4,
    SHAPE_LONG_COUNT = 15, // the number of operands follows
} RecordShape;

enum { RECORD_ENTRY = 125, RECORD_EXTERNAL = 126, RECORD_FILE = 127 };

#define RECORD_DECL_PARTS(X) \
    X(constraints, PART_CONSTRAINTS) \
    X(type, PART_SIGNATURE) \
    X(parameters, PART_SIGNATURE) \
    X(bases, PART_BASES) \
    X(members, PART_MEMBERS) \
    X(value, PART_VALUE) \
    X(attributes, PART_ATTRIBUTES) \
    X(body, PART_BODY)
