// Settles the library's opcodes: at once if types are all that they need, or else after binding.
#include "finallink/link.h"
#include "ir/spirv/assembly.h"

#include <spirv/unified1/spirv.h>

enum { STRING_HASH_FACTOR = 65599 };

// The number that slangc gives, since hosts look strings up by it.
static Value hash_string(Link *link, Id type, Value text)
{
    Pool *pool = link->pool;
    if (ir_is_local(text) || ir_kind(pool, text) != NODE_TEXT)
        return 0;
    Id string = ir_operand(pool, text, 1);
    uint32_t hash = 0;
    for (uint32_t i = 0; i < ir_operand(pool, string, 0); i++)
        hash = hash * STRING_HASH_FACTOR + (uint32_t)(signed char)ir_chars(pool, string)[i];
    VEC_PUSH(&pool->arena, &link->program->hashed_strings, {string, (int32_t)hash});
    return ir_integer(pool, type, (int32_t)hash);
}

// 0 if there is none. The largest number stands for the size of the type.
static uint32_t promised_alignment(Link *link, const IrBuilder *builder, Id type, Ids stated)
{
    Pool *pool = link->pool;
    if (!stated.count || !ir_is_integer(pool, stated.items[0]))
        return 0;
    uint32_t alignment = (uint32_t)ir_integer_value(pool, stated.items[0]);
    if (alignment == UINT32_MAX) {
        uint32_t size =
            ir_extent(&link->program->layouts, type, (IrPacking){RULE_SCALAR, true}).size;
        return size & -size;
    }
    NodeKind scalar = ir_scalar_kind(pool, type);
    uint32_t least = ir_kind_is_scalar(scalar) ? ir_scalar_bits(scalar) / 8 : 1;
    if (alignment && (alignment & (alignment - 1) || alignment < least))
        ir_error(pool, builder->location, E_TYPE_MISMATCH,
                 "the alignment of '%s' must be a power of two of at least %u, not %u",
                 ir_describe(pool, type), least, alignment);
    return alignment;
}

Value link_emit_library_op(Link *link, IrBuilder *builder, IrOp op, Id type, Ids operands)
{
    Pool *pool = link->pool;
    IrLayouts *layouts = &link->program->layouts;
    const Value *at = operands.items;
    switch (op) {
    case IR_BIT_CAST:
        return link_bit_cast(link, builder, type, at[0]);
    case IR_REINTERPRET:
        return link_reinterpret(link, builder, type, at[0]);
    case IR_LOAD_BYTES:
        return link_load_bytes(
            link, builder, type,
            (BytePlace){at[0], at[1],
                        promised_alignment(link, builder, type, ids_from(operands, 2))});
    case IR_STORE_BYTES:
        link_store_bytes(
            link, builder, at[2],
            (BytePlace){at[0], at[1],
                        promised_alignment(link, builder, ir_value_type(builder, at[2]),
                                           ids_from(operands, 3))});
        return 0;
    case IR_BUFFER_STRIDE: {
        Id buffer = ir_value_type(builder, at[0]);
        return ir_integer(pool, type,
                          ir_stride(layouts, ir_pointee(pool, buffer),
                                    ir_buffer_packing(layouts, buffer, false)));
    }
    case IR_BUFFER_LENGTH:
        if (ir_kind(pool, ir_value_type(builder, at[0])) != TYPE_ARRAY)
            return ir_emit(builder, op, type, operands);
        // Code asks only if the size is negative, which a specialization constant's never is.
        if (!ir_is_integer(pool, ir_operand(pool, ir_value_type(builder, at[0]), 2)))
            return ir_zero(pool, type);
        break;
    case IR_BUFFER_VIEW:
        if (ir_pointee(pool, type) == ir_pointee(pool, ir_value_type(builder, at[0])))
            return at[0];
        break;
    default:
        break;
    }
    Value hash = op == IR_STRING_HASH ? hash_string(link, type, at[0]) : 0;
    link->library.has_late_ops |= !hash;
    return hash ? hash : ir_emit(builder, op, type, operands);
}

static Id with_innermost(Pool *pool, Id type, Id element)
{
    if (ir_kind(pool, type) != TYPE_ARRAY)
        return element;
    return ir_array_type(pool, with_innermost(pool, ir_element_type(pool, type, 0), element),
                         ir_element_count(pool, type));
}

// A variable with the same binding, whose buffers have another type.
static Id alias_of(Link *link, Id original, Id buffer)
{
    Pool *pool = link->pool;
    Id alias = map_get(&link->library.buffer_views, map_pair(original, buffer));
    if (alias)
        return alias;
    IrVariable *variable = ir_variable(pool, original);
    if (!ir_find_attribute(pool, variable->attributes, WORD___aliased))
        variable->attributes =
            ir_list_append(pool, variable->attributes,
                           ir_intern(pool, NODE_ATTRIBUTE, 0, IDS(ir_name(pool, WORD___aliased))));
    Id stored = with_innermost(pool, ir_pointee(pool, variable->type), buffer);
    alias = ir_new_variable(pool, variable->storage, stored, variable->name);
    IrVariable copy = *variable;
    copy.type = ir_variable(pool, alias)->type;
    *ir_variable(pool, alias) = copy;
    map_put(&pool->arena, &link->library.buffer_views, map_pair(original, buffer), alias);
    return alias;
}

// Repeats the instructions that led to a buffer, from the alias of its variable.
static Value view_buffer(Link *link, IrBuilder *builder, Value value, Id buffer)
{
    IrOp op = ir_op_of(&builder->body, value);
    if (!ir_is_local(value) && ir_kind(link->pool, value) == NODE_VARIABLE)
        return alias_of(link, value, buffer);
    if (op != IR_LOAD && op != IR_MEMBER)
        ir_fatal(link->pool, builder->location, E_DYNAMIC_RESOURCE,
                 "which buffer is used here must be known when linking");
    Ids operands = ir_operands(&builder->body, ir_index(value));
    Value index = op == IR_MEMBER ? operands.items[1] : 0;
    Value address = view_buffer(link, builder, operands.items[0], buffer);
    return index ? ir_emit_member(builder, address, index) : ir_emit_load(builder, address);
}

// The buffer whose last field the array is loaded from, as the address of its contents, or 0.
static Value block_around(const IrBuilder *builder, Value array, uint32_t *field)
{
    const IrBody *body = &builder->body;
    Value address =
        ir_op_of(body, array) == IR_LOAD ? ir_operands(body, ir_index(array)).items[0] : 0;
    if (ir_op_of(body, address) != IR_MEMBER)
        return 0;
    Ids operands = ir_operands(body, ir_index(address));
    if (ir_op_of(body, operands.items[0]) != IR_BUFFER_CONTENTS ||
        !ir_is_integer(builder->pool, operands.items[1]))
        return 0;
    *field = (uint32_t)ir_integer_value(builder->pool, operands.items[1]);
    return operands.items[0];
}

static Value measure_array(Link *link, IrBuilder *builder, Id type, Value array)
{
    Pool *pool = link->pool;
    int64_t count = ir_element_count(pool, ir_value_type(builder, array));
    if (count >= 0)
        return ir_integer(pool, type, count);
    uint32_t field = 0;
    Value block = block_around(builder, array, &field);
    if (!block)
        ir_fatal(pool, builder->location, E_BAD_ARRAY_SIZE,
                 "an array without a size has a length only as the last field of a buffer");
    Id record = ir_pointee(pool, ir_value_type(builder, block));
    uint32_t position =
        ir_record_layout(&link->program->layouts, record, RULE_STD430).positions[field];
    const AssemblyPart parts[] = {{ASSEMBLY_INSTRUCTION, SpvOpArrayLength},
                                  {ASSEMBLY_TYPE, 1},
                                  {ASSEMBLY_DEFINITION, 0},
                                  {ASSEMBLY_VALUE, 2},
                                  {ASSEMBLY_LITERAL, position}};
    return IR_EMIT(builder, IR_SPIRV_VALUE, type, assembly_text(pool, parts, COUNT_OF(parts)),
                   ir_undefined(pool, type), block);
}

static Value finish_instruction(Link *link, IrCopier *copier)
{
    IrBuilder *builder = copier->builder;
    bool is_for_host = link->program->layouts.host_rule;
    if (copier->op == IR_BUFFER_VIEW && !is_for_host)
        return view_buffer(link, builder, copier->operands.items[0], copier->type);
    if (copier->op == IR_BUFFER_LENGTH && !builder->is_dead && !is_for_host &&
        ir_kind(link->pool, ir_value_type(builder, copier->operands.items[0])) == TYPE_ARRAY)
        return measure_array(link, builder, copier->type, copier->operands.items[0]);
    if (copier->op != IR_STRING_HASH)
        return ir_copier_keep(copier);
    Value hash = hash_string(link, copier->type, copier->operands.items[0]);
    if (!hash)
        ir_fatal(link->pool, builder->location, E_NOT_CONSTANT,
                 "only a string that is known when linking has a hash");
    return hash;
}

void link_finish_library_ops(Link *link, Id function)
{
    Pool *pool = link->pool;
    if (!link->library.has_late_ops)
        return;
    IrBody body = ir_body(pool, ir_function(pool, function)->body);
    uint32_t first = 0;
    while (first < body.count && !link_is_library_op(body.instructions[first].op))
        first++;
    if (first == body.count)
        return;
    ArenaMark mark = arena_mark(&pool->scratch);
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, pool, &pool->scratch, body.count);
    for (ir_copier_start(&copier, &builder, &body); ir_copier_next_unsettled(&copier);)
        ir_copier_set(&copier, finish_instruction(link, &copier));
    body = opt_remove_dead_code(pool, builder.body);
    ir_function(pool, function)->body =
        ir_replace_body(pool, ir_function(pool, function)->body, &body);
    arena_release(&pool->scratch, mark);
}
