// The records of an image's stream. Each is its length, a tag, then numbers:
//
//     an interned node   its NodeKind, aux, count, operands
//     NODE_STRING        bytes
//     NODE_DECL          key, hash, hash of the body, kind, intrinsic, generic count, modifiers,
//                        index, the record of each field in RECORD_DECL_PARTS, then name, parent,
//                        generics and location
//     RECORD_ENTRY       an entry of the index: key, hash, its list
//     NODE_BODY          count, then for each instruction: opcode, type, count, operands, location
//     RECORD_EXTERNAL    module (0 for the builtin library, else 1 + its import entry), key
//     RECORD_FILE        bytes: a path relative to the module's own file
//
// A node is named by the number of its record. An instruction's operand is twice that, or twice
// the distance back to another instruction, plus one. A location is a file, a line and a column;
// in a body, the line is the zigzag difference from the last.
#pragma once

#include "ir/decl.h"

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
