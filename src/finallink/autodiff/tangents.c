// The derivatives of concrete types: their shapes, their zeros and their sums.
#include "finallink/autodiff/autodiff.h"

// Longer arrays are added by a loop.
enum { MAX_UNROLLED_SUM = 16 };

// The type as it was before linking, in which it can be asked for its conformances.
static Id source_type(Pool *pool, Id type)
{
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return ir_array_type(pool, source_type(pool, ir_element_type(pool, type, 0)),
                             ir_element_count(pool, type));
    if (ir_kind(pool, type) != TYPE_RECORD)
        return type;
    Id source = ir_record(pool, type)->source;
    return ir_kind(pool, source) == TYPE_PACK ? ir_magic_type(pool, TYPE_TUPLE, IDS(source))
                                              : source;
}

// The witness of `dzero` or `dadd`, unless it does no more than work on each field.
static Id written_witness(Autodiff *autodiff, Id type, Word name)
{
    Id witness = symbols_resolve(
        autodiff->symbols, symbols_role_requirement(autodiff->symbols, type, ROLE_VALUE, name));
    const Decl *decl = ir_decl_of(autodiff->pool, witness);
    return decl->module == MODULE_BUILTIN || decl->modifiers & MODIFIER_SYNTHESIZED ? 0 : witness;
}

static int32_t find_field(Autodiff *autodiff, Id record, Id name, Id type)
{
    Pool *pool = autodiff->pool;
    for (int32_t i = 0; ir_kind(pool, record) == TYPE_RECORD && i < ir_element_count(pool, record);
         i++) {
        const IrField *field = ir_record_field(pool, record, (uint32_t)i);
        if (field->name == name && field->type == type)
            return i;
    }
    return -1;
}

static void describe_struct(Autodiff *autodiff, Tangent *tangent, Id record)
{
    Pool *pool = autodiff->pool;
    Symbols *symbols = autodiff->symbols;
    Id source = ir_record(pool, record)->source;
    tangent->role = symbols_role(symbols, source, 0);
    if (!tangent->role)
        return;
    if (ir_kind(pool, source) != TYPE_STRUCT)
        ir_fatal(pool, autodiff->link->location, E_UNSUPPORTED,
                 "the derivative of a value of type '%s' is not implemented",
                 ir_describe(pool, source));
    tangent->type =
        link_concrete(autodiff->link, symbols_differential(symbols, source, tangent->role));
    ir_require_sound(pool, ir_result_type(pool, tangent->type));
    if (tangent->role == ROLE_VALUE) {
        tangent->zero = written_witness(autodiff, source, WORD_dzero);
        tangent->add = written_witness(autodiff, source, WORD_dadd);
        tangent->has_plain_zero = !tangent->zero;
    }
    Ids members = ir_items(pool, symbols_decl_of(symbols, source, PART_MEMBERS)->members);
    for (uint32_t i = 0; i < members.count && i < ir_element_count(pool, record); i++) {
        const IrField *field = ir_record_field(pool, record, i);
        const Tangent *inner = autodiff_tangent(autodiff, field->type);
        if (inner->role != tangent->role || field->modifiers & MODIFIER_NO_DIFF)
            continue;
        tangent->fields[i] =
            find_field(autodiff, tangent->type,
                       symbols_derivative_member(symbols, members.items[i]), inner->type);
        tangent->has_plain_zero &= inner->has_plain_zero;
    }
}

static void describe_tuple(Autodiff *autodiff, Tangent *tangent, Id record)
{
    Pool *pool = autodiff->pool;
    WordVec types = {0};
    for (uint32_t i = 0; i < ir_element_count(pool, record); i++) {
        const Tangent *inner = autodiff_tangent(autodiff, ir_element_type(pool, record, i));
        if (inner->role != ROLE_VALUE ||
            ir_record_field(pool, record, i)->modifiers & MODIFIER_NO_DIFF)
            continue;
        tangent->fields[i] = (int32_t)types.count;
        tangent->has_plain_zero &= inner->has_plain_zero;
        VEC_PUSH(&pool->arena, &types, source_type(pool, inner->type));
    }
    tangent->role = types.count ? ROLE_VALUE : ROLE_NONE;
    if (types.count)
        tangent->type = link_concrete(autodiff->link, ir_intern(pool, TYPE_PACK, 0, IDS_OF(types)));
}

static Tangent describe(Autodiff *autodiff, Id type)
{
    Pool *pool = autodiff->pool;
    Tangent tangent = {.has_plain_zero = true};
    if (ir_kind_is_float(ir_scalar_kind(pool, type))) {
        tangent.role = ROLE_VALUE;
        tangent.type = type;
    } else if (ir_kind(pool, type) == TYPE_ARRAY && ir_element_count(pool, type) >= 0) {
        const Tangent *element = autodiff_tangent(autodiff, ir_element_type(pool, type, 0));
        tangent.role = element->role;
        tangent.has_plain_zero = element->has_plain_zero;
        if (element->role)
            tangent.type = ir_array_type(pool, element->type, ir_element_count(pool, type));
    } else if (ir_kind(pool, type) == TYPE_RECORD &&
               (ir_record(pool, type)->source || map_get(&autodiff->private_pairs, type))) {
        size_t count = (size_t)ir_element_count(pool, type);
        tangent.fields = ARENA_ARRAY(&pool->arena, int32_t, count + 1);
        for (size_t i = 0; i < count; i++)
            tangent.fields[i] = -1;
        if (!ir_record(pool, type)->source || autodiff_is_pack(pool, type) ||
            dynamic_has_private_tangent(autodiff->link, type))
            describe_tuple(autodiff, &tangent, type);
        else
            describe_struct(autodiff, &tangent, type);
    }
    return tangent;
}

const Tangent *autodiff_tangent(Autodiff *autodiff, Id type)
{
    static const Tangent none = {0};
    Arena *arena = &autodiff->pool->arena;
    if (!type)
        return &none;
    uint32_t number = map_get(&autodiff->tangent_numbers, type);
    if (number)
        return autodiff->tangents.items[number - 1];
    Tangent tangent = describe(autodiff, type);
    VEC_PUSH(arena, &autodiff->tangents, arena_copy(arena, &tangent, sizeof tangent));
    map_put(arena, &autodiff->tangent_numbers, type, autodiff->tangents.count);
    return VEC_LAST(&autodiff->tangents);
}

Value autodiff_tangent_index(Autodiff *autodiff, Id aggregate, Value index)
{
    const Tangent *tangent = autodiff_tangent(autodiff, aggregate);
    if (!tangent->role || !tangent->fields)
        return tangent->role ? index : 0;
    int32_t field = tangent->fields[ir_integer_value(autodiff->pool, index)];
    return field < 0 ? 0 : ir_int(autodiff->pool, field);
}

// Whether an element of a differential holds a derivative.
static bool is_own_tangent(Autodiff *autodiff, Id type)
{
    const Tangent *tangent = autodiff_tangent(autodiff, type);
    return tangent->role == ROLE_VALUE && tangent->type == type;
}

static Value call_witness(Autodiff *autodiff, IrBuilder *builder, const Tangent *tangent,
                          Id witness, Ids arguments)
{
    Value value = link_emit_reference_call(autodiff->link, builder, witness, arguments);
    ir_require_sound(autodiff->pool,
                     builder->is_dead || (value && ir_value_type(builder, value) == tangent->type));
    return value;
}

Value autodiff_zero(Autodiff *autodiff, IrBuilder *builder, Id type)
{
    Pool *pool = autodiff->pool;
    const Tangent *tangent = autodiff_tangent(autodiff, type);
    if (tangent->zero)
        return call_witness(autodiff, builder, tangent, tangent->zero, (Ids){0});
    int64_t count = ir_element_count(pool, tangent->type);
    if (tangent->has_plain_zero || count <= 0)
        return ir_zero(pool, tangent->type);
    Value *elements = ARENA_ARRAY(builder->arena, Value, (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        Id element = ir_element_type(pool, tangent->type, i);
        elements[i] = is_own_tangent(autodiff, element) ? autodiff_zero(autodiff, builder, element)
                                                        : ir_zero(pool, element);
    }
    return ir_emit(builder, IR_CONSTRUCT, tangent->type, (Ids){elements, (uint32_t)count});
}

static Value add_by_loop(Autodiff *autodiff, IrBuilder *builder, Id type, Value left, Value right)
{
    Pool *pool = autodiff->pool;
    Value sum = ir_emit_temporary(builder, left);
    Value added = ir_emit_temporary(builder, right);
    Value counter = ir_emit_temporary(builder, ir_int(pool, 0));
    Value index = ir_open_counted_loop(builder, counter, ir_element_count(pool, type));
    Value place = ir_emit_member(builder, sum, index);
    Value element = ir_emit_load(builder, place);
    ir_emit_store(builder, place,
                  autodiff_add(autodiff, builder, ir_element_type(pool, type, 0), element,
                               ir_emit_load(builder, ir_emit_member(builder, added, index))));
    ir_close_counted_loop(builder, counter);
    return ir_emit_load(builder, sum);
}

Value autodiff_add(Autodiff *autodiff, IrBuilder *builder, Id type, Value left, Value right)
{
    Pool *pool = autodiff->pool;
    const Tangent *tangent = autodiff_tangent(autodiff, type);
    Id zero = ir_zero(pool, tangent->type);
    if (tangent->add)
        return call_witness(autodiff, builder, tangent, tangent->add, IDS(left, right));
    if (left == zero || right == zero)
        return left == zero ? right : left;
    if (ir_kind_is_float(ir_scalar_kind(pool, tangent->type)))
        return IR_EMIT(builder, IR_ADD, tangent->type, left, right);
    int64_t count = ir_element_count(pool, tangent->type);
    if (count <= 0)
        return left;
    if (ir_kind(pool, tangent->type) == TYPE_ARRAY && count > MAX_UNROLLED_SUM)
        return add_by_loop(autodiff, builder, tangent->type, left, right);
    Value *elements = ARENA_ARRAY(builder->arena, Value, (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        Id element = ir_element_type(pool, tangent->type, i);
        elements[i] = ir_emit_element(builder, left, i);
        if (is_own_tangent(autodiff, element))
            elements[i] = autodiff_add(autodiff, builder, element, elements[i],
                                       ir_emit_element(builder, right, i));
    }
    return ir_emit(builder, IR_CONSTRUCT, tangent->type, (Ids){elements, (uint32_t)count});
}
