// The forms of instructions, and the matching of operands against a form.
#include "serialize/checks.h"

static const char forms[IR_OP_COUNT][8] = {
    [IR_NOP] = "0",
    [IR_IF] = "0v|v*",
    [IR_LOOP] = "0i|v*",
    [IR_SWITCH] = "0v|v*",
    [IR_BLOCK] = "0i|v*",
    [IR_ELSE] = "0",
    [IR_CONTINUING] = "0",
    [IR_CASE] = "0|k*",
    [IR_END] = "0",
    [IR_RESULT] = "ti",
    [IR_BREAK] = "0L|v*",
    [IR_CONTINUE] = "0L|v*",
    [IR_REPEAT] = "0L|v*",
    [IR_FALLTHROUGH] = "0L|v*",
    [IR_RETURN] = "0|v",
    [IR_DISCARD] = "0",
    [IR_UNREACHABLE] = "0",
    [IR_PARAMETER] = "a",
    [IR_CALL] = "?ar|v*",
    [IR_VARIABLE] = "a",
    [IR_GLOBAL] = "aR",
    [IR_STORE] = "0vv",
    [IR_MEMBER] = "avv",
    [IR_BUFFER_CONTENTS] = "av",
    [IR_BUFFER_ELEMENT] = "avv",
    [IR_DEREFERENCE] = "av",
    [IR_CONSTRUCT] = "t|v*",
    [IR_SWIZZLE] = "tvii*",
    [IR_DEFAULT] = "t|i",
    [IR_SIZE_OF] = "tt|t",
    [IR_ALIGN_OF] = "tt|t",
    [IR_TYPE_IS] = "ttt",
    [IR_TARGET_IS] = "ts",
    [IR_STATIC_ASSERT] = "0vv",
    [IR_COERCE] = "tvt",
    [IR_PACK] = "t|v*",
    [IR_PACK_PART] = "tvi",
    [IR_PACK_VALUE] = "tg",
    [IR_EXPAND] = "0t",
    [IR_EACH] = "av",
    [IR_EXPANDED] = "?t|v",
    [IR_LOAD_BYTES] = "tvv|v",
    [IR_STORE_BYTES] = "0vvv|v",
    [IR_HOLDS] = "tvt",
    [IR_ASSEMBLE] = "tv|v",
    [IR_SPIRV] = "?ax|v*",
    [IR_SPIRV_VALUE] = "?ax|v*",
    [IR_IMPLICIT_VARIABLE] = "ai",
    [IR_TEXEL] = "avv|v",
    [IR_DEMOTE] = "0",
    [IR_DEBUG_VALUE] = "0vxii",
    [IR_DETACH] = "tv|v",
    [IR_NO_DIFF] = "0",
    [IR_LOOP_BOUND] = "0v",
    [IR_INPUT_ADDRESS] = "avv",
    [IR_TARGET_CASE] = "t[u",
    [IR_REQUIRE] = "0[A",
    [IR_PRELUDE] = "0x",
    [IR_ABORT] = "0vv",
    [IR_TARGET_TEXT] = "?ax|v*",
};

const char *forms_of_op(IrOp op)
{
    // Nothing fits the first, which is for what only a link makes.
    static const char of_values[][8] = {"-", "tv", "tvv", "tvvv"};
    return forms[op][0] ? forms[op] : of_values[ir_op_arity(op)];
}

static bool is_reference(const Pool *pool, Id id, unsigned decl_kinds)
{
    if (ir_kind(pool, id) != NODE_REFERENCE)
        return false;
    const Decl *decl = ir_decl_of(pool, id);
    return decl_kinds >> decl->kind & 1 && ir_arguments(pool, id).count == decl->generic_count;
}

static bool is_list(const Pool *pool, Id id, char letter);

static bool node_fits(const Pool *pool, Id id, char letter)
{
    NodeKind kind = ir_kind(pool, id);
    bool is_value = kind >= NODE_INTEGER && kind <= NODE_EXPRESSION;
    switch (letter) {
    case 'v':
    case 'k':
        return is_value;
    case 't':
        return ir_kind_is_type(kind) && kind != TYPE_ADDRESS;
    case 'a':
        return ir_kind_is_type(kind);
    case 'g':
        return is_value || node_fits(pool, id, 't');
    case 's':
        return kind == NODE_STRING;
    case 'u':
        return is_list(pool, id, 's');
    case 'i':
        return kind == NODE_INTEGER;
    case 'x':
        return kind == NODE_TEXT;
    case 'n':
        return kind == NODE_NAMESPACE;
    case 'd':
        return kind == NODE_DECL;
    case 'p':
        return kind == NODE_DECL || kind == NODE_NAMESPACE;
    case 'r':
        return is_reference(pool, id,
                            1 << DECL_FUNCTION | 1 << DECL_CONSTRUCTOR | 1 << DECL_ACCESSOR);
    case 'R':
        return is_reference(pool, id, 1 << DECL_VARIABLE);
    case 'e':
        return is_value || node_fits(pool, id, 'r');
    case 'f':
        return kind == NODE_FIELD;
    case 'A':
        return kind == NODE_ATTRIBUTE;
    case 'c':
        return kind == NODE_CONSTRAINT;
    case 'b':
        return kind == NODE_BODY;
    case 'o':
        return kind != NODE_BODY;
    default:
        return letter == '0' && !id;
    }
}

static bool is_list(const Pool *pool, Id id, char letter)
{
    if (id && ir_kind(pool, id) != NODE_LIST)
        return false;
    IR_FOR_EACH (item, ir_items(pool, id)) {
        if (!node_fits(pool, item, letter))
            return false;
    }
    return true;
}

static bool fits(const Pool *pool, const IrBody *body, const char *form, Value operand)
{
    if (body && ir_is_local(operand)) {
        const Instruction *instruction = &body->instructions[ir_index(operand)];
        return *form == 'v' ? instruction->type
                            : *form == 'L' && ir_op_opens_construct(instruction->op);
    }
    if (*form == '[')
        return is_list(pool, operand, form[1]);
    return *form == '?' ? !operand || node_fits(pool, operand, form[1])
                        : node_fits(pool, operand, *form);
}

bool forms_match_first(const Pool *pool, const char *form, Id node)
{
    return fits(pool, NULL, form, node);
}

bool forms_match(const Pool *pool, const IrBody *body, const char *form, Ids operands)
{
    bool may_end = false;
    IR_FOR_EACH (operand, operands) {
        may_end |= *form == '|';
        form += *form == '|';
        if (!*form || !fits(pool, body, form, operand))
            return false;
        const char *next = forms_after_first(form);
        may_end |= *next == '*';
        form = *next == '*' ? form : next;
    }
    return may_end || !*form || *form == '|';
}
