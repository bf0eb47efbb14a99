// Turns substituted types and constants into the plain forms that the back ends know.
#include "finallink/link.h"
#include "ir/typing.h"

static Id concrete_attributes(Link *link, Id attributes)
{
    Pool *pool = link->pool;
    Id result = 0;
    IR_FOR_EACH (attribute, ir_items(pool, attributes)) {
        Ids parts = ir_items(pool, attribute);
        Id *copy = arena_copy(&pool->arena, parts.items, parts.count * sizeof(Id));
        for (uint32_t i = 1; i < parts.count; i++) {
            if (ir_kind(pool, copy[i]) >= NODE_INTEGER && !ir_kind_is_type(ir_kind(pool, copy[i])))
                copy[i] = link_concrete(link, copy[i]);
            if (ir_word(pool, copy[0]) == WORD_numthreads && ir_is_integer(pool, copy[i]) &&
                ir_integer_value(pool, copy[i]) < 1)
                ir_fatal(pool, link->location, E_BAD_ATTRIBUTE, "'numthreads' cannot be %lld",
                         (long long)ir_integer_value(pool, copy[i]));
        }
        result = ir_list_append(pool, result,
                                ir_intern(pool, NODE_ATTRIBUTE, ir_node(pool, attribute)->aux,
                                          (Ids){copy, parts.count}));
    }
    return result;
}

Id link_attributes(Link *link, Id reference)
{
    Id attributes = symbols_decl_of(link->symbols, reference, PART_ATTRIBUTES)->attributes;
    return concrete_attributes(link, symbols_substitute(link->symbols, attributes, reference));
}

// The `aux` of a record while its fields are worked out.
enum { RECORD_OPEN = 1, RECORD_NAMED_WHILE_OPEN };

static bool holds_by_value(Pool *pool, Id type, Id record, Map *seen)
{
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ARRAY || kind == TYPE_ATOMIC || kind == TYPE_CONSTANT_BUFFER ||
        kind == TYPE_PARAMETER_BLOCK || kind == TYPE_BUFFER)
        return holds_by_value(pool, ir_operand(pool, type, 1), record, seen);
    if (kind != TYPE_RECORD || type == record || map_get(seen, type))
        return type == record;
    map_put(&pool->arena, seen, type, 1);
    IR_FOR_EACH (field, ir_items(pool, ir_record(pool, type)->fields)) {
        if (holds_by_value(pool, ir_field(pool, field)->type, record, seen))
            return true;
    }
    return false;
}

int64_t link_integer(Link *link, Value value, const char *what)
{
    if (!ir_is_integer(link->pool, value))
        ir_fatal(link->pool, link->location, E_NOT_CONSTANT, "%s must be known when linking", what);
    return ir_integer_value(link->pool, value);
}

Id link_value_type(Link *link, Id type)
{
    return link_concrete(
        link, ir_kind(link->pool, type) == TYPE_VOID ? symbols_pack(link->pool, (Ids){0}) : type);
}

static Id make_record(Link *link, Id type)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    const Decl *decl = symbols_decl_of(symbols, type, PART_MEMBERS);
    if (!(decl->modifiers & MODIFIER_HAS_BODY) && decl->modifiers & MODIFIER_EXTERN)
        link_leave_type_open(link, type);
    Id stored_as = symbols_attribute(symbols, ir_operand(pool, type, 0), WORD___stored_as);
    // For CUDA and the CPU, a descriptor's handle is the descriptor.
    if (stored_as && link->program->layouts.host_rule &&
        ir_word(pool, decl->name) == WORD_DescriptorHandle)
        return link_concrete(link, ir_operand(pool, type, 1));
    if (stored_as && ir_word(pool, decl->name) == WORD_DescriptorHandle &&
        link_target_is(link, "spvBindlessTextureNV"))
        return ir_basic_type(pool, TYPE_UINT64);
    if (stored_as && decl->module == MODULE_BUILTIN)
        return link_concrete(link, ir_operand(pool, stored_as, 1));
    if (decl->module == MODULE_BUILTIN && ir_word(pool, decl->name) == WORD_Conditional &&
        link_integer(link, link_concrete(link, ir_operand(pool, type, 2)),
                     "the condition of a 'Conditional'"))
        return link_value_type(link, ir_operand(pool, type, 1));
    Id pointer = dynamic_optional_pointer(link, type);
    if (pointer)
        return pointer;
    Id record = ir_new_record(pool, type, decl->name);
    map_put(&pool->arena, &link->concrete, type, record);
    ((IrRecord *)ir_record(pool, record))->aux = RECORD_OPEN;
    Map seen = {0};
    WordVec fields = {0};
    IR_FOR_EACH (member, ir_items(pool, decl->members)) {
        Id reference = symbols_member_reference(symbols, type, member);
        const Decl *field = ir_decl(pool, member);
        Id field_type = link_value_type(link, symbols_type(symbols, reference));
        if (ir_record(pool, record)->aux == RECORD_NAMED_WHILE_OPEN &&
            holds_by_value(pool, field_type, record, &seen))
            ir_fatal(pool, field->location, E_CYCLIC_DECLARATION, "'%s' contains itself",
                     ir_describe(pool, type));
        VEC_PUSH(&pool->arena, &fields,
                 ir_make_field(pool, (IrField){.modifiers = field->modifiers & MODIFIERS_OF_FIELDS,
                                               .name = field->name,
                                               .type = field_type,
                                               .attributes = link_attributes(link, reference)}));
    }
    ((IrRecord *)ir_record(pool, record))->aux = 0;
    ir_set_record_fields(pool, record, IDS_OF(fields));
    ((IrRecord *)ir_record(pool, record))->target_text = link_target_type(link, type);
    return record;
}

static Id make_pack_record(Link *link, Id pack)
{
    Pool *pool = link->pool;
    Id record = ir_new_record(pool, pack, ir_name(pool, WORD_Tuple));
    WordVec fields = {0};
    IR_FOR_EACH (type, ir_items(pool, pack)) {
        Id name = ir_c_string(pool, string_format(&pool->arena, "_%u", fields.count));
        VEC_PUSH(&pool->arena, &fields,
                 ir_make_field(pool, (IrField){.name = name, .type = link_value_type(link, type)}));
    }
    ir_set_record_fields(pool, record, IDS_OF(fields));
    return record;
}

static Id fold_late(Link *link, const Node *node, Ids operands)
{
    Pool *pool = link->pool;
    if (node->aux == IR_LOAD &&
        ir_kind(pool, operands.items[1]) == NODE_REFERENCE) // of a specialization constant
        return ir_intern(
            pool, NODE_EXPRESSION, IR_LOAD,
            IDS(operands.items[0], link_global(link, operands.items[1], link->location)));
    if (node->aux != IR_SIZE_OF && node->aux != IR_ALIGN_OF)
        return ir_fold_or_defer(pool, node->aux, operands.items[0], ids_from(operands, 1));
    return ir_integer(pool, operands.items[0],
                      link_measure(link, node->aux, ids_from(operands, 1)));
}

static Id with_concrete_operands(Link *link, Id id)
{
    Pool *pool = link->pool;
    const Node *node = ir_node(pool, id);
    ArenaMark mark = arena_mark(&pool->scratch);
    Id *copy = arena_copy(&pool->scratch, node->operands, node->count * sizeof(Id));
    link_replace_layout_type(link, node, copy);
    for (uint32_t i = 0; i < ir_id_operand_count(node); i++)
        copy[i] = node->kind == TYPE_POINTER ? link_concrete(link, copy[i])
                                             : link_value_type(link, copy[i]);
    Ids operands = {copy, node->count};
    if (node->kind == NODE_EXPRESSION)
        id = fold_late(link, node, operands);
    else if (node->kind == NODE_INTEGER)
        id = ir_integer(pool, copy[0], ir_integer_value(pool, id));
    else if (node->kind == NODE_COMPOSITE && ir_kind(pool, copy[0]) == TYPE_POINTER &&
             node->count > 1)
        id = copy[1]; // of an `Optional`
    else if (node->kind == NODE_ZERO)
        id = ir_zero(pool, copy[0]);
    else
        id = ir_intern(pool, node->kind, node->aux, operands);
    arena_release(&pool->scratch, mark);
    return ir_require_fit(pool, id);
}

static bool is_specialized(const Pool *pool, Id constant)
{
    if (ir_kind(pool, constant) != NODE_EXPRESSION)
        return ir_kind(pool, constant) == NODE_VARIABLE;
    bool is = false;
    IR_FOR_EACH (operand, ir_arguments(pool, constant))
        is = is || is_specialized(pool, operand);
    return is;
}

// Targets have no vectors of vectors, but a vector of one element is only that element.
static bool is_flat_vector(const Pool *pool, Id type)
{
    Id element = ir_scalar_of(pool, type);
    return ir_kind(pool, type) == TYPE_VECTOR && ir_kind(pool, element) == TYPE_VECTOR &&
           ir_kind_is_scalar(ir_scalar_kind(pool, element)) &&
           (ir_element_count(pool, type) == 1 || ir_element_count(pool, element) == 1);
}

static void check_dimensions(Link *link, Id type)
{
    Pool *pool = link->pool;
    bool is_array = ir_kind(pool, type) == TYPE_ARRAY;
    if (!is_array && !ir_kind_is_scalar(ir_scalar_kind(pool, type)) && !is_flat_vector(pool, type))
        ir_fatal(pool, link->location, E_TYPE_MISMATCH,
                 "the elements of a vector or a matrix must be numbers or bools, not '%s'",
                 ir_describe(pool, ir_scalar_of(pool, type)));
    IR_FOR_EACH (length, ids_from(ir_arguments(pool, type), 1)) {
        int64_t count = ir_is_integer(pool, length) ? ir_integer_value(pool, length) : INT64_MIN;
        if (is_array && is_specialized(pool, length))
            continue;
        if (is_array && ir_is_integer(pool, length) && count < IR_UNSIZED)
            ir_fatal(pool, link->location, E_BAD_ARRAY_SIZE,
                     "an array of '%s' has an impossible size, below 0",
                     ir_describe(pool, ir_operand(pool, type, 1)));
        if (is_array ? count < IR_UNSIZED : count < 1 || count > 4)
            ir_fatal(pool, link->location, E_BAD_ARRAY_SIZE, "'%s' has an impossible size",
                     ir_describe(pool, type));
    }
}

// The numbers in a builtin type choose from tables. A digit is the largest that an argument may be.
static void check_choices(Link *link, Id type)
{
    static const char largest[][10] = {[0] = ".22",
                                       [TYPE_CONSTANT_BUFFER - TYPE_POINTER] = "..3",
                                       [TYPE_BUFFER - TYPE_POINTER] = "..31",
                                       [TYPE_TEXTURE - TYPE_POINTER] = ".611.311",
                                       [TYPE_SAMPLER - TYPE_POINTER] = "1",
                                       [TYPE_HANDLE - TYPE_POINTER] = "4"};
    Pool *pool = link->pool;
    size_t row = ir_kind(pool, type) - TYPE_POINTER;
    for (uint32_t i = 0;
         row < COUNT_OF(largest) && largest[row][i] && i < ir_arguments(pool, type).count; i++) {
        if (largest[row][i] != '.' &&
            (uint64_t)ir_integer_argument(pool, type, i) > (uint64_t)(largest[row][i] - '0'))
            ir_fatal(pool, link->location, E_TYPE_MISMATCH,
                     "a builtin type cannot have %lld as its argument %u",
                     (long long)ir_integer_argument(pool, type, i), i + 1);
    }
}

// A constant whose value takes code to compute.
static Id evaluate_symbol(Link *link, Id symbol)
{
    Pool *pool = link->pool;
    Id reference = ir_operand(pool, symbol, 1);
    Id value = ir_variable(pool, link_global(link, reference, link->location))->initial;
    if (!value)
        ir_fatal(pool, link->location, E_UNRESOLVED_SYMBOL,
                 "'%s' has no value that is known when linking", ir_describe(pool, reference));
    return value;
}

static Id make_concrete(Link *link, Id id)
{
    Pool *pool = link->pool;
    NodeKind kind = ir_kind(pool, id);
    switch (kind) {
    case TYPE_STRUCT:
        return make_record(link, id);
    case TYPE_TUPLE:
        return link_concrete(link, ir_operand(pool, id, 1));
    case TYPE_PACK:
        return make_pack_record(link, id);
    case TYPE_ENUM:
        return symbols_type(link->symbols, id);
    case NODE_SYMBOL:
        return evaluate_symbol(link, id);

    case TYPE_PACK_QUERY:
    case TYPE_ASSOCIATED:
    case TYPE_PARAMETER:
    case NODE_VALUE_PARAMETER:
        ir_fatal(pool, link->location, E_UNRESOLVED_SYMBOL, "'%s' is not known when linking",
                 ir_describe(pool, id));
    default:
        id = with_concrete_operands(link, id);
        if (kind >= TYPE_VECTOR && kind <= TYPE_ARRAY)
            check_dimensions(link, id);
        else if (kind >= TYPE_POINTER)
            check_choices(link, id);
        return id;
    }
}

// Code can wrap a type once more in each statement, which no count of recursion sees, and later
// passes recurse through types. Only a program with that many types can have one so deep.
static void check_depth(Link *link, Id type)
{
    enum { MAX_TYPE_DEPTH = 1000 };
    Pool *pool = link->pool;
    if (link->concrete.count < MAX_TYPE_DEPTH || !ir_kind_is_type(ir_kind(pool, type)))
        return;
    bool is_record = ir_kind(pool, type) == TYPE_RECORD;
    uint32_t depth = 0;
    IR_FOR_EACH (part, ir_items(pool, is_record ? ir_record(pool, type)->fields : type)) {
        uint32_t inner = map_get(&link->type_depths, is_record ? ir_field(pool, part)->type : part);
        depth = inner > depth ? inner : depth;
    }
    if (depth == MAX_TYPE_DEPTH)
        ir_fatal(pool, link->location, E_LIMIT, "types hold one another more than %d deep",
                 MAX_TYPE_DEPTH);
    map_put(&pool->arena, &link->type_depths, type, depth + 1);
}

static uint32_t checked_field_total(Link *link, Id type)
{
    Pool *pool = link->pool;
    type = ir_innermost_element(pool, type);
    if (ir_kind(pool, type) != TYPE_RECORD)
        return 0;
    uint32_t total = map_get(&link->field_totals, type);
    if (total)
        return total;
    IR_FOR_EACH (field, ir_items(pool, ir_record(pool, type)->fields)) {
        total += 1 + checked_field_total(link, ir_field(pool, field)->type);
        ir_check_field_total(pool, link->location, total);
    }
    map_put(&pool->arena, &link->field_totals, type, total);
    return total;
}

Id link_concrete_detail(Link *link, Id id)
{
    Pool *pool = link->pool;
    NodeKind kind = ir_kind(pool, id);
    if (kind < NODE_INTEGER || kind == NODE_VARIABLE || kind == TYPE_RECORD ||
        (kind >= TYPE_VOID && kind <= TYPE_DOUBLE))
        return id;

    Id concrete = map_get(&link->concrete, id);
    if (ir_kind(pool, concrete) == TYPE_RECORD && ir_record(pool, concrete)->aux)
        ((IrRecord *)ir_record(pool, concrete))->aux = RECORD_NAMED_WHILE_OPEN;
    if (concrete)
        return concrete;
    ir_descend(pool, link->location);
    concrete = dynamic_is_boxed(pool, id) ? dynamic_concrete(link, id) : make_concrete(link, id);
    ir_ascend(pool);
    check_depth(link, concrete);
    checked_field_total(link, concrete);
    map_put(&pool->arena, &link->concrete, id, concrete);
    return concrete;
}
