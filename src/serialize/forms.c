// Matches operands against a form.
#include "serialize/checks.h"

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
        return is_value;
    case 'k':
        return kind == NODE_INTEGER || (is_value && kind >= NODE_VALUE_PARAMETER);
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
