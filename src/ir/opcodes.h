// The opcode table: the one place that gives each instruction's name, effects and folding.
//
// `__intrinsic(name)` in stdlib binds a function to an opcode; `this` is then the first operand.
// Arithmetic applies to each component, and its operands have one shape. A result has the type
// that the instruction states.
#pragma once

#include <stdbool.h>

typedef enum IrOpFlag {
    OP_PURE = 1,      // depends only on its operands: may be merged with its like, or dropped
    OP_READS = 2,     // may be dropped if unused, but not merged or moved
    OP_EFFECT = 4,    // always kept
    OP_STRUCTURE = 8, // opens, divides or closes a construct
    OP_EXIT = 16,     // ends a region
    OP_COMPONENTWISE = 32,
    OP_ON_VALUES = 4096, // no operand is an address, a function or a variable
    OP_ARITHMETIC = OP_PURE | OP_COMPONENTWISE | OP_ON_VALUES,
    // These let a pass skip a body that has nothing for it: see IrBody.
    OP_LOOPS = 64,
    OP_DECLARES = 128, // a variable
    OP_CALLS = 256,
    OP_ACCESSES = 512, // memory, by its address
    OP_RARE = 1024,    // a static assertion, inline SPIR-V, or any opcode after that
    OP_IS_LEFT = 2048, // a construct that can be left from inside another
} IrOpFlag;

// X(OPCODE, name, flags, the C function that folds it or 0). Numbers are stored in module files:
// only append.
// clang-format off
#define IR_OPCODES(X) \
    X(NOP, nop, OP_PURE, 0) \
    /* Constructs: see body.h */ \
    X(IF, if, OP_STRUCTURE, 0)                 /* condition, carried */ \
    X(LOOP, loop, OP_STRUCTURE | OP_LOOPS | OP_IS_LEFT, 0) /* IrLoopHint, carried */ \
    X(SWITCH, switch, OP_STRUCTURE | OP_IS_LEFT, 0) /* selector, carried */ \
    X(BLOCK, block, OP_STRUCTURE | OP_IS_LEFT, 0) /* 0, carried */ \
    X(ELSE, else, OP_STRUCTURE, 0) \
    X(CONTINUING, continuing, OP_STRUCTURE, 0) \
    X(CASE, case, OP_STRUCTURE, 0)             /* constants; none for the default */ \
    X(END, end, OP_STRUCTURE, 0) \
    X(RESULT, result, OP_READS | OP_ON_VALUES, 0) /* which carried value */ \
    X(BREAK, break, OP_EXIT, 0)                /* construct, carried */ \
    X(CONTINUE, continue, OP_EXIT, 0)          /* loop, carried */ \
    X(REPEAT, repeat, OP_EXIT, 0)              /* loop, carried */ \
    X(FALLTHROUGH, fallthrough, OP_EXIT, 0)    /* switch, carried */ \
    X(RETURN, return, OP_EXIT, 0)              /* value, unless void */ \
    X(DISCARD, discard, OP_EXIT, 0) \
    X(UNREACHABLE, unreachable, OP_EXIT, 0) \
    /* Functions and memory */ \
    X(PARAMETER, parameter, OP_EFFECT, 0)      /* these come first, in order */ \
    X(CALL, call, OP_EFFECT | OP_CALLS, 0) /* callee, arguments */ \
    X(VARIABLE, variable, OP_READS | OP_DECLARES, 0) /* gives a new address */ \
    X(GLOBAL, global, OP_PURE, 0)              /* reference; gives its address; before linking */ \
    X(LOAD, load, OP_READS | OP_ACCESSES, 0) /* address */ \
    X(STORE, store, OP_EFFECT | OP_ACCESSES, 0) /* address, value */ \
    X(MEMBER, member, OP_PURE, 0)              /* address, index; gives an address */ \
    X(BUFFER_CONTENTS, buffer_contents, OP_PURE, 0) /* constant buffer; gives an address */ \
    X(BUFFER_ELEMENT, buffer_element, OP_PURE, 0)   /* buffer, index; gives an address */ \
    X(BUFFER_LENGTH, buffer_length, OP_PURE, 0)     /* buffer */ \
    X(DEREFERENCE, dereference, OP_PURE, 0)    /* pointer; gives an address */ \
    X(ADDRESS_OF, address_of, OP_PURE, 0)      /* address; gives a pointer */ \
    X(OFFSET, offset, OP_PURE, 0)              /* pointer, number of elements */ \
    /* Aggregates */ \
    X(CONSTRUCT, construct, OP_PURE, 0)        /* exactly one operand for each element */ \
    X(EXTRACT, extract, OP_PURE | OP_ON_VALUES, 0) /* aggregate, index */ \
    X(INSERT, insert, OP_PURE, 0)              /* aggregate, index, element */ \
    X(SWIZZLE, swizzle, OP_PURE | OP_ON_VALUES, 0) /* vector, constant indices */ \
    X(SPLAT, splat, OP_PURE | OP_ON_VALUES, 0) /* scalar */ \
    X(SELECT, select, OP_PURE, 0)              /* bool or bools, if true, if false */ \
    X(CONVERT, convert, OP_ARITHMETIC, 0) \
    X(BIT_CAST, bit_cast, OP_PURE, 0) \
    /* Settled by the final link */ \
    X(DEFAULT, default, OP_EFFECT, 0)          /* `{}`; given an operand, without a constructor */ \
    X(SIZE_OF, size_of, OP_PURE, 0)            /* type, maybe a layout */ \
    X(ALIGN_OF, align_of, OP_PURE, 0)          /* type, maybe a layout */ \
    X(TYPE_IS, type_is, OP_PURE, 0)            /* type, type or interface */ \
    X(TARGET_IS, target_is, OP_PURE, 0)        /* name of a target or a capability */ \
    X(STATIC_ASSERT, static_assert, OP_EFFECT | OP_RARE, 0) /* condition, message */ \
    X(COERCE, coerce, OP_EFFECT, 0)            /* value, its type; what a constraint promises */ \
    X(PACK, pack, OP_EFFECT, 0)                /* pairs: whether to splice in, a value */ \
    X(PACK_PART, pack_part, OP_EFFECT, 0)      /* a pack value, a PackQuery */ \
    X(PACK_VALUE, pack_value, OP_PURE, 0)      /* an element or the count of a pack; only deferred */ \
    X(EXPAND, expand, OP_EFFECT, 0)            /* pack; what follows is repeated for each element */ \
    X(EACH, each, OP_EFFECT, 0)                /* a pack value or its address; gives the element */ \
    X(EXPANDED, expanded, OP_EFFECT, 0)        /* ends that; gives the pack of its operand */ \
    X(REINTERPRET, reinterpret, OP_PURE, 0)    /* a value of any type and size */ \
    X(LOAD_BYTES, load_bytes, OP_READS, 0)     /* buffer of words, offset */ \
    X(STORE_BYTES, store_bytes, OP_EFFECT, 0)  /* buffer of words, offset, value */ \
    X(BUFFER_STRIDE, buffer_stride, OP_PURE, 0) /* buffer */ \
    X(BUFFER_VIEW, buffer_view, OP_PURE, 0)    /* buffer; gives it with another type */ \
    X(STRING_HASH, string_hash, OP_PURE, 0)    /* string */ \
    X(WRAP, wrap, OP_READS, 0)                 /* value; gives an interface value */ \
    X(OPEN, open, OP_READS, 0)                 /* interface value; gives a TYPE_OPENED */ \
    X(HOLDS, holds, OP_READS, 0)               /* value, type: `is` */ \
    X(UNWRAP, unwrap, OP_READS, 0)             /* a value that holds the result's type */ \
    X(ASSEMBLE, assemble, OP_READS, 0)         /* type ID, bytes; gives an interface value */ \
    /* Arithmetic. Shifts may have any integer on the right. */ \
    X(ADD, add, OP_ARITHMETIC, 0) \
    X(SUBTRACT, subtract, OP_ARITHMETIC, 0) \
    X(MULTIPLY, multiply, OP_ARITHMETIC, 0) \
    X(DIVIDE, divide, OP_ARITHMETIC, 0) \
    X(REMAINDER, remainder, OP_ARITHMETIC, 0) \
    X(NEGATE, negate, OP_ARITHMETIC, 0) \
    X(AND, and, OP_ARITHMETIC, 0) \
    X(OR, or, OP_ARITHMETIC, 0) \
    X(XOR, xor, OP_ARITHMETIC, 0) \
    X(NOT, not, OP_ARITHMETIC, 0)              /* of a bool, or of each bit */ \
    X(SHIFT_LEFT, shift_left, OP_ARITHMETIC, 0) \
    X(SHIFT_RIGHT, shift_right, OP_ARITHMETIC, 0) \
    X(EQUAL, equal, OP_ARITHMETIC, 0) \
    X(NOT_EQUAL, not_equal, OP_ARITHMETIC, 0) \
    X(LESS, less, OP_ARITHMETIC, 0) \
    X(LESS_EQUAL, less_equal, OP_ARITHMETIC, 0) \
    X(GREATER, greater, OP_ARITHMETIC, 0) \
    X(GREATER_EQUAL, greater_equal, OP_ARITHMETIC, 0) \
    /* Mathematics */ \
    X(MIN, min, OP_ARITHMETIC, 0) \
    X(MAX, max, OP_ARITHMETIC, 0) \
    X(ABS, abs, OP_ARITHMETIC, 0) \
    X(POW, pow, OP_ARITHMETIC, 0) \
    X(ATAN2, atan2, OP_ARITHMETIC, 0) \
    X(FMA, fma, OP_ARITHMETIC, 0) \
    /* Of floats, and never differentiated: see check/shortcuts.c */ \
    X(CLAMP, clamp, OP_ARITHMETIC, 0) \
    X(SATURATE, saturate, OP_ARITHMETIC, 0) \
    X(LERP, lerp, OP_ARITHMETIC, 0) \
    X(STEP, step, OP_ARITHMETIC, 0) \
    X(SMOOTHSTEP, smoothstep, OP_ARITHMETIC, 0) \
    X(FRAC, frac, OP_ARITHMETIC, 0) \
    X(LENGTH, length, OP_PURE | OP_ON_VALUES, 0) \
    X(DISTANCE, distance, OP_PURE | OP_ON_VALUES, 0) \
    X(NORMALIZE, normalize, OP_PURE | OP_ON_VALUES, 0) \
    X(CROSS, cross, OP_PURE | OP_ON_VALUES, 0) \
    X(REFLECT, reflect, OP_PURE | OP_ON_VALUES, 0) \
    X(REFRACT, refract, OP_PURE | OP_ON_VALUES, 0) \
    /* Mathematics again */ \
    X(FLOOR, floor, OP_ARITHMETIC, floor) \
    X(CEIL, ceil, OP_ARITHMETIC, ceil) \
    X(TRUNC, trunc, OP_ARITHMETIC, trunc) \
    X(ROUND, round, OP_ARITHMETIC, nearbyint) \
    X(SQRT, sqrt, OP_ARITHMETIC, sqrt) \
    X(RSQRT, rsqrt, OP_ARITHMETIC, reciprocal_sqrt) \
    X(EXP, exp, OP_ARITHMETIC, exp) \
    X(EXP2, exp2, OP_ARITHMETIC, exp2) \
    X(LOG, log, OP_ARITHMETIC, log) \
    X(LOG2, log2, OP_ARITHMETIC, log2) \
    X(SIN, sin, OP_ARITHMETIC, sin) \
    X(COS, cos, OP_ARITHMETIC, cos) \
    X(TAN, tan, OP_ARITHMETIC, tan) \
    X(ASIN, asin, OP_ARITHMETIC, asin) \
    X(ACOS, acos, OP_ARITHMETIC, acos) \
    X(ATAN, atan, OP_ARITHMETIC, atan) \
    X(SINH, sinh, OP_ARITHMETIC, sinh) \
    X(COSH, cosh, OP_ARITHMETIC, cosh) \
    X(TANH, tanh, OP_ARITHMETIC, tanh) \
    /* A driver may assume that comparisons meet neither, so these are no comparisons. */ \
    X(IS_NAN, is_nan, OP_ARITHMETIC, 0) \
    X(IS_INFINITE, is_infinite, OP_ARITHMETIC, 0) \
    X(DOT, dot, OP_PURE | OP_ON_VALUES, 0) /* two vectors of floats */ \
    X(MATRIX_MULTIPLY, matrix_multiply, OP_PURE | OP_ON_VALUES, 0) /* floats; one may be a vector */ \
    X(TRANSPOSE, transpose, OP_PURE | OP_ON_VALUES, 0) /* a matrix of floats */ \
    X(ANY, any, OP_PURE | OP_ON_VALUES, 0) /* a vector of bools */ \
    X(ALL, all, OP_PURE | OP_ON_VALUES, 0) /* a vector of bools */ \
    /* Inline SPIR-V (see spirv/assembly.h) and resources */ \
    X(SPIRV, spirv, OP_EFFECT, 0)              /* parts, quoted values */ \
    X(SPIRV_VALUE, spirv_value, OP_READS, 0)   /* the same, if it writes nothing */ \
    X(IMPLICIT_VARIABLE, implicit_variable, OP_PURE, 0) /* a SPIR-V built-in; gives its address; before linking */ \
    X(TEXEL, texel, OP_PURE, 0)                /* texture, place, maybe a sample; gives an address */ \
    X(DEMOTE, demote, OP_EFFECT, 0)            /* discards, but goes on as a helper */ \
    X(DEBUG_VALUE, debug_value, OP_EFFECT, 0)  /* value, and its variable's name, line and column */ \
    X(NON_UNIFORM, non_uniform, OP_READS, 0)   /* an index that differs between threads */ \
    /* Marks for differentiation, which no linked function has */ \
    X(DETACH, detach, OP_READS, 0)             /* value, maybe another whose derivative it takes */ \
    X(NO_DIFF, no_diff, OP_EFFECT, 0)          /* the last call passes no derivative on */ \
    X(LOOP_BOUND, loop_bound, OP_EFFECT, 0)    /* the most iterations that the next loop makes */ \
    X(ATTRIBUTE_AT_VERTEX, attribute_at_vertex, OP_PURE, 0) /* input, vertex; until varyings are resolved */ \
    X(INPUT_ADDRESS, input_address, OP_PURE, 0) /* anything, the value of an input; until varyings are resolved */ \
    /* What is specific to a target */ \
    X(TARGET_CASE, target_case, OP_PURE, 0)    /* a list: an arm's labels, all labels, the portable ones */ \
    X(REQUIRE, require, OP_EFFECT, 0)          /* a list with a requirement's attribute; before linking */ \
    X(PRELUDE, prelude, OP_EFFECT, 0)          /* text for the top of the output */ \
    X(TARGET_TEXT, target_text, OP_EFFECT, 0)  /* see target_text.h */ \
    X(CALL_IMPORTED, call_imported, OP_EFFECT, 0) /* linkage name, arguments; only after linking */ \
    X(ABORT, abort, OP_EFFECT, 0)              /* a format, a pack of values */

typedef enum IrOp {
#define X(opcode, name, flags, fold) IR_##opcode,
    IR_OPCODES(X)
#undef X
    IR_OP_COUNT
} IrOp;
// clang-format on

typedef enum IrLoopHint { LOOP_PLAIN, LOOP_UNROLL, LOOP_DONT_UNROLL, LOOP_FORCE_UNROLL } IrLoopHint;

extern const unsigned short ir_op_flags[IR_OP_COUNT];

static inline bool ir_op_is(IrOp op, unsigned flags)
{
    return ir_op_flags[op] & flags;
}

static inline bool ir_op_opens_construct(IrOp op)
{
    return op >= IR_IF && op <= IR_BLOCK;
}

// Whether it is an exit whose first operand is a construct.
static inline bool ir_op_is_jump(IrOp op)
{
    return op >= IR_BREAK && op <= IR_FALLTHROUGH;
}

static inline bool ir_op_is_comparison(IrOp op)
{
    return op >= IR_EQUAL && op <= IR_GREATER_EQUAL;
}

const char *ir_op_name(IrOp op);
// IR_NOP if no opcode has that name.
IrOp ir_op_named(const char *name);
