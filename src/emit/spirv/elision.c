// Finds the instructions that need no code of their own, because the one SPIR-V instruction that
// uses them can do their work too.
#include "emit/spirv/spirv.h"

static Ids operands_of(const Spirv *spirv, Value value)
{
    return ir_operands(&spirv->body, ir_index(value));
}

bool spirv_is_fixed_index(const Spirv *spirv, Value aggregate, Value index)
{
    const Pool *pool = spirv->pool;
    return ir_is_integer(pool, index) && ir_integer_value(pool, index) >= 0 &&
           ir_integer_value(pool, index) < ir_element_count(pool, spirv_type_of(spirv, aggregate));
}

bool spirv_is_fixed_extract(const Spirv *spirv, Value value)
{
    const Pool *pool = spirv->pool;
    if (ir_op_of(&spirv->body, value) != IR_EXTRACT)
        return false;
    const Value *at = spirv->body.instructions[ir_index(value)].operands;
    if (!ir_is_integer(pool, at[1]))
        return false;
    Id type = spirv_type_of(spirv, at[0]);
    int64_t count = ir_element_count(pool, type);
    return count > (ir_kind(pool, type) == TYPE_VECTOR) &&
           (uint64_t)ir_integer_value(pool, at[1]) < (uint64_t)count;
}

Value spirv_extract_path(const Spirv *spirv, Value extract, uint32_t *indices, uint32_t *count)
{
    for (*count = 0; *count < SPIRV_MAX_PATH && spirv_is_fixed_extract(spirv, extract); ++*count) {
        const Value *at = operands_of(spirv, extract).items;
        indices[SPIRV_MAX_PATH - 1 - *count] = (uint32_t)ir_integer_value(spirv->pool, at[1]);
        extract = at[0];
    }
    return extract;
}

// The vector whose components, all of them and in order, start the list; or 0.
static Value leading_vector(const Spirv *spirv, Ids elements)
{
    if (!spirv_is_fixed_extract(spirv, elements.items[0]))
        return 0;
    Value vector = operands_of(spirv, elements.items[0]).items[0];
    int64_t count = ir_element_count(spirv->pool, spirv_type_of(spirv, vector));
    if (ir_kind(spirv->pool, spirv_type_of(spirv, vector)) != TYPE_VECTOR || count > elements.count)
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        Value element = elements.items[i];
        if (!spirv_is_fixed_extract(spirv, element) ||
            operands_of(spirv, element).items[0] != vector ||
            ir_integer_value(spirv->pool, operands_of(spirv, element).items[1]) != i)
            return 0;
    }
    return vector;
}

Ids spirv_constituents(const Spirv *spirv, Id type, Ids elements, Value parts[4])
{
    if (ir_kind(spirv->pool, type) != TYPE_VECTOR)
        return elements;
    uint32_t count = 0;
    for (Ids rest = elements; rest.count; count++) {
        Value vector = leading_vector(spirv, rest);
        parts[count] = vector ? vector : rest.items[0];
        rest = ids_from(
            rest,
            vector ? (uint32_t)ir_element_count(spirv->pool, spirv_type_of(spirv, vector)) : 1);
    }
    return count == 1 ? elements : (Ids){parts, count};
}

bool spirv_is_scaling(const Spirv *spirv, Id type, Ids factors, Value parts[2])
{
    const Pool *pool = spirv->pool;
    bool is_vector = ir_kind(pool, type) == TYPE_VECTOR && !spirv_is_single_vector(pool, type) &&
                     ir_kind_is_float(ir_scalar_kind(pool, type));
    for (uint32_t i = 0; i < 2 && (is_vector || spirv_is_native_matrix(pool, type)); i++) {
        if (ir_op_of(&spirv->body, factors.items[i]) != IR_SPLAT)
            continue;
        parts[0] = factors.items[1 - i];
        parts[1] = operands_of(spirv, factors.items[i]).items[0];
        return true;
    }
    return false;
}

static Ids needed_operands(const Spirv *spirv, uint32_t index, Value parts[SPIRV_MAX_PATH])
{
    const Instruction *instruction = &spirv->body.instructions[index];
    Ids operands = ir_operands(&spirv->body, index);
    if (instruction->op == IR_CONSTRUCT)
        return spirv_constituents(spirv, instruction->type, operands, parts);
    if (instruction->op == IR_MULTIPLY &&
        spirv_is_scaling(spirv, instruction->type, operands, parts))
        return (Ids){parts, 2};
    if (!spirv_is_fixed_extract(spirv, IR_LOCAL | index))
        return operands;
    uint32_t count;
    parts[0] = spirv_extract_path(spirv, IR_LOCAL | index, parts, &count);
    return (Ids){parts, 1};
}

static inline void note_needed(Elision *found, Ids operands)
{
    IR_FOR_EACH (operand, operands) {
        if (ir_is_local(operand))
            found[ir_index(operand)].is_needed = true;
    }
}

Elision *spirv_find_elisions(Spirv *spirv)
{
    Arena *scratch = &spirv->pool->scratch;
    const IrBody *body = &spirv->body;
    Elision *found = ARENA_ARRAY(scratch, Elision, body->count);
    WordVec dividers = {0};
    for (uint32_t i = body->count; i--;) {
        IrOp op = body->instructions[i].op;
        if (op != IR_EXTRACT && op != IR_SPLAT && op != IR_MULTIPLY && op != IR_CONSTRUCT &&
            !ir_op_is(op, OP_STRUCTURE)) {
            note_needed(found, ir_operands(body, i));
            continue;
        }
        if (op == IR_END)
            VEC_PUSH(scratch, &dividers, 0);
        else if (op == IR_ELSE && dividers.count)
            VEC_LAST(&dividers) = i;
        else if (ir_op_opens_construct(op) && dividers.count)
            found[i].divider = dividers.items[--dividers.count];
        found[i].is_elided = (op == IR_SPLAT || op == IR_EXTRACT) && !found[i].is_needed;
        if (found[i].is_elided)
            continue;
        Value parts[SPIRV_MAX_PATH];
        note_needed(found, needed_operands(spirv, i, parts));
    }
    return found;
}
