// Checks nodes and declarations.
#include "serialize/checks.h"

#include "ir/capabilities/sets.h"
#include "symbols/derivatives.h"

// Declared types and references are left to has_arguments. A kind with no form is never written.
static const char node_forms[TYPE_STRUCT][10] = {
    [NODE_LIST] = "o*",        [NODE_NAMESPACE] = "?n?s",
    [NODE_ATTRIBUTE] = "s|o*", [NODE_FIELD] = "?st?e[A",
    [NODE_CONSTRAINT] = "tt",  [NODE_WITNESS] = "to",
    [NODE_REFERENCE] = "d|g*", [NODE_INTEGER] = "t",
    [NODE_FLOAT] = "t",        [NODE_COMPOSITE] = "t|v*",
    [NODE_ZERO] = "t",         [NODE_UNDEFINED] = "a",
    [NODE_TEXT] = "ts",        [NODE_VALUE_PARAMETER] = "td",
    [NODE_SYMBOL] = "tR",      [NODE_EXPRESSION] = "to*",
    [TYPE_PARAMETER] = "d",    [TYPE_ADDRESS] = "t",
    [TYPE_OPENED] = "to",      [TYPE_CONJUNCTION] = "tt*",
    [TYPE_PACK] = "|g*",       [TYPE_EXPAND] = "g",
    [TYPE_EACH] = "t",         [TYPE_PACK_QUERY] = "g*",
};

static bool is_parameter(const Decl *decl)
{
    return decl->kind == DECL_TYPE_PARAMETER || decl->kind == DECL_VALUE_PARAMETER;
}

bool checks_argument(const Pool *pool, bool wants_type, Id argument)
{
    NodeKind kind = ir_kind(pool, argument);
    return ir_kind_is_type(kind)
               ? wants_type || kind == TYPE_EACH || kind == TYPE_PACK_QUERY || kind == TYPE_ERROR
               : !wants_type && kind >= NODE_INTEGER;
}

// Whether each argument is a type or a value, as its parameter is. Packs of values are like types.
static bool has_arguments(const Pool *pool, Id id, Ids arguments)
{
    for (; arguments.count && ir_kind(pool, id) == NODE_DECL; id = ir_decl(pool, id)->parent) {
        const Decl *decl = ir_decl(pool, id);
        if (decl->kind == DECL_INTERFACE && decl->generic_count < arguments.count &&
            !ir_kind_is_type(ir_kind(pool, arguments.items[decl->generic_count])))
            return false;
        IR_FOR_EACH (item, ir_items(pool, decl->generics)) {
            const Decl *parameter = ir_decl(pool, item);
            if (parameter->index >= arguments.count)
                break;
            bool wants_type =
                parameter->kind == DECL_TYPE_PARAMETER || parameter->modifiers & MODIFIER_PACK;
            if (!checks_argument(pool, wants_type, arguments.items[parameter->index]))
                return false;
        }
    }
    return true;
}

static bool is_reference(const Pool *pool, NodeKind kind, Ids operands)
{
    const Decl *decl = ir_decl(pool, operands.items[0]);
    Ids arguments = ids_from(operands, 1);
    // A witness lacks the arguments that a generic method has of its own.
    const Decl *method = decl->kind == DECL_ACCESSOR ? ir_decl(pool, decl->parent) : decl;
    uint32_t own_count = ir_items(pool, method->generics).count;
    bool is_whole = arguments.count == decl->generic_count;
    return (is_whole ||
            (kind == NODE_REFERENCE && arguments.count + own_count == decl->generic_count)) &&
           (!is_whole || kind == ir_reference_kind(decl)) &&
           has_arguments(pool, operands.items[0], arguments);
}

static bool is_requirement(const Pool *pool, Id string)
{
    const Alternative *alternatives = (const Alternative *)ir_chars(pool, string);
    for (size_t i = 0; i < ir_length(pool, string) / sizeof *alternatives; i++) {
        if (alternatives[i].target >= IR_TARGET_COUNT)
            return false;
    }
    return true;
}

static bool is_attribute(const Pool *pool, Ids operands)
{
    Ids arguments = ids_from(operands, 1);
    switch (ir_word(pool, operands.items[0])) {
    case WORD_throws:
        return forms_match(pool, NULL, "t", arguments);
    case WORD___derivative:
        // A signature starts with its result.
        return forms_match(pool, NULL, "ir[f", arguments) &&
               ir_items(pool, arguments.items[2]).count &&
               !(ir_field(pool, ir_operand(pool, arguments.items[2], 0))->modifiers &
                 MODIFIERS_BY_ADDRESS) &&
               (uint64_t)ir_integer_value(pool, arguments.items[0]) < DERIVATIVE_KIND_COUNT;
    case WORD_numthreads:
        IR_FOR_EACH (size, arguments) {
            if (!forms_match_first(pool, "v", size) && !forms_match_first(pool, "R", size))
                return false;
        }
        return true;
    case WORD___requirement:
        return forms_match(pool, NULL, "x", arguments) &&
               is_requirement(pool, ir_operand(pool, arguments.items[0], 1));
    default:
        return true;
    }
}

static bool is_expression(const Pool *pool, unsigned op, Ids operands)
{
    if (op == IR_LOAD)
        return forms_match(pool, NULL, "tR", operands);
    return op < IR_OP_COUNT && ir_op_is(op, OP_PURE) &&
           forms_match(pool, NULL, ir_op_form(op), operands);
}

bool checks_node(Pool *pool, NodeKind kind, unsigned aux, Ids operands)
{
    bool is_declared = ir_kind_is_declared_type(kind);
    const char *form = node_forms[is_declared ? NODE_REFERENCE : kind];
    bool is_number = kind == NODE_INTEGER || kind == NODE_FLOAT;
    if (!form[0] || (is_number && operands.count != 3) ||
        !forms_match(pool, NULL, form, is_number ? (Ids){operands.items, 1} : operands))
        return false;
    switch (is_declared ? NODE_REFERENCE : kind) {
    case NODE_REFERENCE:
        return !aux && is_reference(pool, kind, operands);
    case NODE_ATTRIBUTE:
        return is_attribute(pool, operands);
    case NODE_FIELD:
        return true;
    case NODE_CONSTRAINT:
        return aux <= CONSTRAINT_OPTIONAL;
    case NODE_WITNESS:
        return ir_kind(pool, operands.items[0]) == TYPE_INTERFACE &&
               (ir_kind(pool, operands.items[1]) == NODE_REFERENCE ||
                forms_match(pool, NULL, "t", ids_from(operands, 1)));
    case NODE_INTEGER:
    case NODE_FLOAT:
    case NODE_COMPOSITE:
    case NODE_TEXT:
        return !aux && ir_fits_type(pool, kind, operands);
    case NODE_VALUE_PARAMETER:
    case TYPE_PARAMETER: {
        const Decl *decl = ir_decl(pool, VEC_LAST(&operands));
        return is_parameter(decl) && decl->index == aux &&
               (kind == TYPE_PARAMETER) ==
                   (decl->kind == DECL_TYPE_PARAMETER || decl->modifiers & MODIFIER_PACK);
    }
    case NODE_EXPRESSION:
        return is_expression(pool, aux, operands);
    case TYPE_PACK_QUERY:
        return aux <= PACK_HOLDER &&
               operands.count == (aux == PACK_BRANCH ? 3 : 1u + (aux == PACK_REPEAT));
    default:
        return !aux;
    }
}

static bool has_generics(const Pool *pool, const Decl *decl, const Decl *parent)
{
    uint32_t index = parent ? parent->generic_count + (parent->kind == DECL_INTERFACE) : 0;
    if (is_parameter(decl))
        return parent && !decl->generics && decl->generic_count <= index;
    IR_FOR_EACH (item, ir_items(pool, decl->generics)) {
        if (!is_parameter(ir_decl(pool, item)) || ir_decl(pool, item)->index != index++)
            return false;
    }
    return decl->generic_count == index;
}

static bool can_be_inside(const Decl *decl, const Decl *parent)
{
    switch (decl->kind) {
    case DECL_ACCESSOR:
        return parent && (parent->kind == DECL_PROPERTY || parent->kind == DECL_SUBSCRIPT) &&
               !decl->generics;
    case DECL_ASSOCIATED_TYPE:
        return parent && parent->kind == DECL_INTERFACE;
    case DECL_ENUM_CASE:
        return parent && parent->kind == DECL_ENUM;
    case DECL_FIELD:
    case DECL_CONSTRUCTOR:
        return parent;
    default:
        return !parent || !is_parameter(parent);
    }
}

bool checks_decl(const Pool *pool, Id id)
{
    const Decl *decl = ir_decl(pool, id);
    if (!forms_match(pool, NULL, "?sp[d?s",
                     IDS(decl->name, decl->parent, decl->generics, decl->location.file)))
        return false;
    uint32_t depth = 0;
    for (Id outer = decl->parent; ir_kind(pool, outer) == NODE_DECL;
         outer = ir_decl(pool, outer)->parent) {
        if (++depth > IR_MAX_DEPTH)
            return false;
    }
    const Decl *parent = depth ? ir_decl(pool, decl->parent) : NULL;
    return decl->key[0] & 1 && has_generics(pool, decl, parent) && can_be_inside(decl, parent) &&
           !decl->intrinsic;
}

// The forms of a declaration's type and of its value, and the kind of its members.
static const struct {
    char type[3], value[3];
    DeclKind member; // DECL_STRUCT for any
} decl_forms[DECL_KIND_COUNT] = {
    [DECL_STRUCT] = {"?t", "0", DECL_FIELD},
    [DECL_ENUM] = {"t", "0", DECL_ENUM_CASE},
    [DECL_INTERFACE] = {"0", "t"},
    [DECL_EXTENSION] = {"t", "0"},
    [DECL_ALIAS] = {"t", "0"},
    [DECL_ASSOCIATED_TYPE] = {"?t", "0"},
    [DECL_TYPE_PARAMETER] = {"?t", "?t"},
    [DECL_VALUE_PARAMETER] = {"t", "?v"},
    [DECL_VARIABLE] = {"t", "?v"},
    [DECL_FIELD] = {"t", "?e"},
    [DECL_ENUM_CASE] = {"t", "?v"},
    [DECL_FUNCTION] = {"t", "?d"},
    [DECL_CONSTRUCTOR] = {"t", "?d"},
    [DECL_PROPERTY] = {"t", "[o", DECL_ACCESSOR},
    [DECL_SUBSCRIPT] = {"t", "0", DECL_ACCESSOR},
    [DECL_ACCESSOR] = {"t", "0"},
    [DECL_NAMESPACE] = {"0", "n"},
};

static bool has_members(const Pool *pool, Id id)
{
    const Decl *decl = ir_decl(pool, id);
    DeclKind wanted = decl_forms[decl->kind].member;
    uint32_t index = 0;
    IR_FOR_EACH (item, ir_items(pool, decl->members)) {
        const Decl *member = ir_decl(pool, item);
        if (member->parent != id || (wanted && member->kind != wanted) ||
            (wanted == DECL_FIELD && member->index != index++))
            return false;
    }
    return true;
}

static bool has_value(const Pool *pool, const Decl *decl)
{
    if (!forms_match(pool, NULL, decl_forms[decl->kind].value, IDS(decl->value)))
        return false;
    if (decl->kind == DECL_INTERFACE)
        return ir_kind(pool, decl->value) == TYPE_PARAMETER &&
               ir_node(pool, decl->value)->aux == decl->generic_count;
    if (!decl->value || !checks_is_callable(decl->kind))
        return true;
    // The definition of a function that is declared ahead of it.
    const Decl *definition = ir_decl(pool, decl->value);
    return definition->kind == decl->kind && definition->generic_count == decl->generic_count;
}

// Inference keeps an array of the arguments, and goes by the subjects.
static bool has_subjects(const Pool *pool, const Decl *decl)
{
    IR_FOR_EACH (constraint, ir_items(pool, decl->constraints)) {
        const Node *subject = ir_node(pool, ir_operand(pool, constraint, 0));
        if (subject->kind == TYPE_PARAMETER &&
            subject->aux >= decl->generic_count + (decl->kind == DECL_INTERFACE))
            return false;
    }
    return true;
}

static bool has_signature(const Pool *pool, const Decl *decl)
{
    NodeKind kind = ir_kind(pool, decl->type);
    // A `ref` accessor gives an address, and so does a function that stands in for one.
    bool gives_address = checks_is_callable(decl->kind) && ir_word(pool, decl->name) == WORD_ref;
    return (kind == TYPE_ADDRESS
                ? gives_address
                : forms_match(pool, NULL, decl_forms[decl->kind].type, IDS(decl->type))) &&
           forms_match(pool, NULL, "[f", IDS(decl->parameters)) &&
           (decl->kind != DECL_ENUM || (ir_kind_is_scalar(kind) && !ir_kind_is_float(kind)));
}

bool checks_accessor(const Pool *pool, const Decl *accessor)
{
    const Decl *storage = ir_decl(pool, accessor->parent);
    Word name = ir_word(pool, accessor->name);
    return ir_items(pool, accessor->parameters).count ==
               ir_items(pool, storage->parameters).count + (name == WORD_set) &&
           (name == WORD_ref ? ir_kind(pool, accessor->type) == TYPE_ADDRESS
                             : name == WORD_set || accessor->type == storage->type);
}

bool checks_decl_part(const Pool *pool, Id id, DeclPart part)
{
    const Decl *decl = ir_decl(pool, id);
    switch (part) {
    case PART_CONSTRAINTS:
        return forms_match(pool, NULL, "[c", IDS(decl->constraints)) && has_subjects(pool, decl);
    case PART_SIGNATURE:
        return has_signature(pool, decl);
    case PART_BASES:
        return forms_match(pool, NULL, "[t", IDS(decl->bases));
    case PART_MEMBERS:
        return forms_match(pool, NULL, "[d", IDS(decl->members)) &&
               (decl->kind == DECL_VARIABLE || has_members(pool, id));
    case PART_VALUE:
        return has_value(pool, decl);
    case PART_ATTRIBUTES:
        return forms_match(pool, NULL, "[A", IDS(decl->attributes));
    default:
        return !decl->body || (ir_kind(pool, decl->body) == NODE_BODY &&
                               (checks_is_callable(decl->kind) || decl->kind == DECL_VARIABLE));
    }
}
