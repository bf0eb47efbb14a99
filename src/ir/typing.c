// The typing rules of instructions.
#include "ir/typing.h"

#include <string.h>

typedef struct Typing {
    Pool *pool;
    const IrBody *body;
    Id type;
    Ids operands;
} Typing;

void ir_require_sound(Pool *pool, bool holds)
{
    if (!holds && pool->suspect)
        ir_report_damage(pool, pool->suspect);
}

static Id type_at(const Typing *typing, uint32_t index)
{
    Value operand = typing->operands.items[index];
    return typing->body ? ir_type_of(typing->pool, typing->body, operand)
                        : ir_operand(typing->pool, operand, 0);
}

static NodeKind kind_at(const Typing *typing, uint32_t index)
{
    return ir_kind(typing->pool, type_at(typing, index));
}

static bool is_numeric(const Pool *pool, Id type)
{
    return ir_kind_is_scalar(ir_scalar_kind(pool, type));
}

static bool have_one_shape(const Pool *pool, Id first, Id second)
{
    NodeKind kind = ir_kind(pool, first);
    if (!is_numeric(pool, second))
        return false;
    if (!ir_kind_is_shaped(kind))
        return !ir_kind_is_shaped(ir_kind(pool, second));
    return kind == ir_kind(pool, second) &&
           ir_element_count(pool, first) == ir_element_count(pool, second) &&
           (kind == TYPE_VECTOR ||
            ir_integer_argument(pool, first, 2) == ir_integer_argument(pool, second, 2));
}

static bool all_have(const Typing *typing, uint32_t first, uint32_t end, Id type)
{
    while (first < end && type_at(typing, first) == type)
        first++;
    return first == end;
}

static bool is_aggregate(NodeKind kind)
{
    return kind == TYPE_RECORD || kind == TYPE_ARRAY || ir_kind_is_shaped(kind);
}

// A constant index past the end of an array is the program's mistake, not damage.
static bool has_element(const Pool *pool, Id aggregate, Value index)
{
    if (ir_kind(pool, aggregate) != TYPE_RECORD)
        return is_aggregate(ir_kind(pool, aggregate));
    return ir_is_integer(pool, index) &&
           (uint64_t)ir_integer_value(pool, index) < (uint64_t)ir_element_count(pool, aggregate);
}

bool ir_has_part(const Pool *pool, const IrBody *body, Value whole, bool is_address, Value index)
{
    Id type = whole ? ir_type_of(pool, body, whole) : 0;
    return is_address == (ir_kind(pool, type) == TYPE_ADDRESS) &&
           (!index || has_element(pool, is_address ? ir_pointee(pool, type) : type, index));
}

static bool selects(const Typing *typing, Id aggregate, Id element)
{
    Pool *pool = typing->pool;
    Value index = typing->operands.items[1];
    uint32_t position = ir_is_integer(pool, index) ? (uint32_t)ir_integer_value(pool, index) : 0;
    return has_element(pool, aggregate, index) &&
           ir_element_type(pool, aggregate, position) == element;
}

static bool constructs(const Typing *typing)
{
    Pool *pool = typing->pool;
    int64_t count = ir_element_count(pool, typing->type);
    NodeKind kind = ir_kind(pool, typing->type);
    if (!is_aggregate(kind) || (count >= 0 && count != typing->operands.count))
        return false;
    if (kind != TYPE_RECORD)
        return all_have(typing, 0, typing->operands.count, ir_element_type(pool, typing->type, 0));
    for (uint32_t i = 0; i < count; i++) {
        if (type_at(typing, i) != ir_element_type(pool, typing->type, i))
            return false;
    }
    return true;
}

static bool swizzles(const Typing *typing)
{
    Pool *pool = typing->pool;
    Id source = type_at(typing, 0);
    IR_FOR_EACH (index, ids_from(typing->operands, 1)) {
        if ((uint64_t)ir_integer_value(pool, index) >= (uint64_t)ir_element_count(pool, source))
            return false;
    }
    return ir_element_count(pool, typing->type) == typing->operands.count - 1 &&
           ir_scalar_of(pool, source) == ir_scalar_of(pool, typing->type);
}

// Most instructions come here, so this goes by the length of the signature and not its letters.
static bool is_arithmetic(const Typing *typing, IrOp op)
{
    Pool *pool = typing->pool;
    if (typing->operands.count + 1 != strlen(ir_op_types(op)) || ids_contain(typing->operands, 0))
        return false;
    Id first = type_at(typing, 0);
    if (!is_numeric(pool, first))
        return false;
    if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT)
        return first == typing->type && have_one_shape(pool, first, type_at(typing, 1));
    if (!all_have(typing, 1, typing->operands.count, first))
        return false;
    if (ir_op_is_comparison(op) || op == IR_IS_NAN || op == IR_IS_INFINITE)
        return have_one_shape(pool, first, typing->type) &&
               ir_scalar_kind(pool, typing->type) == TYPE_BOOL;
    if (op == IR_CONVERT)
        return have_one_shape(pool, first, typing->type);
    return first == typing->type;
}

// Columns of a matrix, or components of a vector.
static int64_t width_of(const Pool *pool, Id type)
{
    return ir_integer_argument(pool, type, ir_kind(pool, type) == TYPE_MATRIX ? 2 : 1);
}

static bool multiplies(const Typing *typing)
{
    const Pool *pool = typing->pool;
    Id left = type_at(typing, 0);
    Id right = type_at(typing, 1);
    Id scalar = ir_scalar_of(pool, typing->type);
    bool are_matrices[] = {kind_at(typing, 0) == TYPE_MATRIX, kind_at(typing, 1) == TYPE_MATRIX};
    return ir_kind_is_shaped(kind_at(typing, 0)) && ir_kind_is_shaped(kind_at(typing, 1)) &&
           (are_matrices[0] || are_matrices[1]) && ir_scalar_of(pool, left) == scalar &&
           ir_scalar_of(pool, right) == scalar &&
           width_of(pool, left) == ir_element_count(pool, right) &&
           ir_kind(pool, typing->type) ==
               (are_matrices[0] && are_matrices[1] ? TYPE_MATRIX : TYPE_VECTOR) &&
           ir_element_count(pool, typing->type) ==
               (are_matrices[0] ? ir_element_count(pool, left) : width_of(pool, right)) &&
           (!are_matrices[1] || width_of(pool, typing->type) == width_of(pool, right));
}

static bool is_algebra(const Typing *typing, IrOp op)
{
    Pool *pool = typing->pool;
    Id first = type_at(typing, 0);
    Id scalar = ir_scalar_of(pool, first);
    if (op == IR_MATRIX_MULTIPLY)
        return multiplies(typing);
    if (op == IR_TRANSPOSE)
        return typing->type ==
               ir_magic_type(pool, TYPE_MATRIX,
                             IDS(scalar, ir_operand(pool, first, 3), ir_operand(pool, first, 2)));
    if (op == IR_REFRACT && type_at(typing, 2) != scalar)
        return false;
    if (op == IR_CROSS)
        return ir_element_count(pool, first) == 3;
    return kind_at(typing, 0) != TYPE_MATRIX && ir_scalar_of(pool, typing->type) == scalar &&
           all_have(typing, 1, typing->operands.count - (op == IR_REFRACT), first);
}

bool ir_takes_arguments(const Pool *pool, Id callee_body, const IrBody *body, Ids arguments)
{
    IrBody callee = ir_body(pool, callee_body);
    uint32_t count = 0;
    for (; callee.instructions[count].op == IR_PARAMETER; count++) {
        if (count == arguments.count ||
            callee.instructions[count].type != ir_type_of(pool, body, arguments.items[count]))
            return false;
    }
    return count == arguments.count;
}

bool ir_returns(const Pool *pool, const IrBody *body, Id type)
{
    for (uint32_t i = 0; i < body->count; i++) {
        const Instruction *exit = &body->instructions[i];
        if (exit->op == IR_RETURN && (exit->count ? ir_type_of(pool, body, exit->operands[0])
                                                  : 0) != ir_result_type(pool, type))
            return false;
    }
    return true;
}

static bool type_fits(const Typing *typing, char letter, Id type)
{
    const Pool *pool = typing->pool;
    static const uint8_t kinds[] = {['a' - 'A'] = TYPE_ADDRESS, ['b' - 'A'] = TYPE_BOOL,
                                    ['V' - 'A'] = TYPE_VECTOR,  ['M' - 'A'] = TYPE_MATRIX,
                                    ['R' - 'A'] = TYPE_RECORD,  ['P' - 'A'] = TYPE_POINTER,
                                    ['T' - 'A'] = TYPE_TEXTURE, ['B' - 'A'] = TYPE_BUFFER};
    NodeKind kind = ir_kind(pool, type);
    switch (letter) {
    case '-':
        return false;
    case '0':
        return !ir_result_type(pool, type);
    case '?':
        return true;
    case 'o':
        return type;
    case '=':
        return type == typing->type;
    case 'v':
        return type && kind != TYPE_ADDRESS;
    case 'n':
        return is_numeric(pool, type);
    case 's':
        return ir_kind_is_scalar(kind);
    case 'i':
        return ir_kind_is_integer(kind);
    case 'O':
        return ir_kind_is_opaque(kind);
    case 'C':
        return kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK;
    case 'W':
        return kind == TYPE_BUFFER && ir_kind(pool, ir_pointee(pool, type)) == TYPE_UINT32;
    default:
        return kind == kinds[letter - 'A'];
    }
}

static bool operand_fits(const Typing *typing, char letter, Value operand)
{
    if (letter == '?' || letter == 'o' || !operand)
        return letter == '?' || operand;
    if (letter == 'k')
        return ir_is_integer(typing->pool, operand);
    return type_fits(typing, letter, ir_type_of(typing->pool, typing->body, operand));
}

static bool has_signature(const Typing *typing, const char *letters)
{
    if (!type_fits(typing, *letters++, typing->type))
        return false;
    bool may_end = false;
    IR_FOR_EACH (operand, typing->operands) {
        may_end |= *letters == '|';
        letters += *letters == '|';
        if (!*letters || !operand_fits(typing, *letters, operand))
            return false;
        may_end |= letters[1] == '*';
        letters += letters[1] != '*';
    }
    return may_end || !*letters || *letters == '|';
}

// What a signature cannot say.
static bool types_agree(const Typing *typing, IrOp op)
{
    Pool *pool = typing->pool;
    Id type = typing->type;
    switch (op) {
    case IR_LOAD:
        return ir_pointee(pool, type_at(typing, 0)) == type;
    case IR_STORE:
        return ir_pointee(pool, type_at(typing, 0)) == type_at(typing, 1);
    case IR_MEMBER:
        return selects(typing, ir_pointee(pool, type_at(typing, 0)), ir_pointee(pool, type));
    case IR_BUFFER_CONTENTS:
    case IR_BUFFER_ELEMENT:
    case IR_DEREFERENCE:
        return ir_pointee(pool, type_at(typing, 0)) == ir_pointee(pool, type);
    case IR_BUFFER_LENGTH:
        return kind_at(typing, 0) == TYPE_BUFFER || kind_at(typing, 0) == TYPE_ARRAY;
    case IR_CONSTRUCT:
        return constructs(typing);
    case IR_EXTRACT:
        return selects(typing, type_at(typing, 0), type);
    case IR_INSERT:
        return selects(typing, type, type_at(typing, 2));
    case IR_SWIZZLE:
        return swizzles(typing);
    case IR_SPLAT:
        return type_at(typing, 0) == ir_scalar_of(pool, type);
    case IR_SELECT:
        return ir_scalar_kind(pool, type_at(typing, 0)) == TYPE_BOOL &&
               (kind_at(typing, 0) == TYPE_BOOL || have_one_shape(pool, type_at(typing, 0), type));
    case IR_INPUT_ADDRESS:
        return ir_pointee(pool, type) == type_at(typing, 1);
    default:
        return ((op < IR_LENGTH || op > IR_REFRACT) && (op < IR_DOT || op > IR_ALL)) ||
               is_algebra(typing, op);
    }
}

bool ir_is_well_typed(Pool *pool, const IrBody *body, IrOp op, Id type, Ids operands)
{
    const Typing *typing = &(Typing){pool, body, type, operands};
    if (ir_op_is(op, OP_COMPONENTWISE))
        return is_arithmetic(typing, op);
    return has_signature(typing, ir_op_types(op)) && types_agree(typing, op);
}

bool ir_fits_type(Pool *pool, NodeKind kind, Ids operands)
{
    Id type = operands.items[0];
    NodeKind of_type = ir_kind(pool, type);
    if (of_type == TYPE_ASSOCIATED ||
        (!ir_kind_is_declared_type(of_type) && of_type != TYPE_RECORD))
        return of_type != TYPE_ADDRESS;
    if (kind == NODE_INTEGER)
        return of_type == TYPE_ENUM || (ir_kind_is_scalar(of_type) && !ir_kind_is_float(of_type));
    if (kind != NODE_COMPOSITE)
        return kind == NODE_FLOAT ? ir_kind_is_float(of_type) : of_type == TYPE_STRING;
    return of_type == TYPE_STRUCT || of_type == TYPE_TUPLE ||
           constructs(&(Typing){pool, NULL, type, ids_from(operands, 1)});
}

Id ir_require_fit(Pool *pool, Id node)
{
    NodeKind kind = ir_kind(pool, node);
    if (pool->suspect && ((kind >= NODE_INTEGER && kind <= NODE_COMPOSITE) || kind == NODE_TEXT))
        ir_require_sound(pool, ir_fits_type(pool, kind, ir_items(pool, node)));
    return node;
}
