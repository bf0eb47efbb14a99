// The members of buffers, and which of them code uses.
#pragma once

#include "ir/program.h"
#include "shc.h"

// A struct, or one of its leaves.
typedef struct MemberNode {
    uint32_t first_leaf, leaf_end;
    struct MemberNode *fields; // null for a leaf
    bool is_used;              // as a whole
} MemberNode;

typedef struct Members {
    uint32_t size;
    VEC(ShcMember) leaves;
    MemberNode root;
} Members;

// For one entry point. Set `program`.
typedef struct MemberUses {
    IrProgram *program;
    Map numbers; // a variable, to 1 + an index into `known`
    VEC(Members *) known;
} MemberUses;

// A variable that is no buffer of structs has no leaves.
Members *reflect_members(MemberUses *uses, Id variable);
// Marks the leaves that the function's own instructions use.
void reflect_find_member_uses(MemberUses *uses, Id function);
