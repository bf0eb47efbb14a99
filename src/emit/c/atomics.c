// Atomic operations and barriers. What a target has no instruction for is a loop that compares and
// exchanges.
#include "emit/c/printer.h"

#include <spirv/unified1/spirv.h>

typedef struct Update {
    uint16_t opcode, op;
    char name[16], in_cuda[12], in_gcc[12];
} Update;

static const Update updates[] = {
    {SpvOpAtomicIAdd, IR_ADD, "atomic_add", "atomicAdd", "fetch_add"},
    {SpvOpAtomicFAddEXT, IR_ADD, "atomic_add", "atomicAdd"},
    {SpvOpAtomicISub, IR_SUBTRACT, "atomic_subtract", "atomicAdd", "fetch_sub"},
    {SpvOpAtomicSMin, IR_MIN, "atomic_min", "atomicMin"},
    {SpvOpAtomicUMin, IR_MIN, "atomic_min", "atomicMin"},
    {SpvOpAtomicFMinEXT, IR_MIN, "atomic_min"},
    {SpvOpAtomicSMax, IR_MAX, "atomic_max", "atomicMax"},
    {SpvOpAtomicUMax, IR_MAX, "atomic_max", "atomicMax"},
    {SpvOpAtomicFMaxEXT, IR_MAX, "atomic_max"},
    {SpvOpAtomicAnd, IR_AND, "atomic_and", "atomicAnd", "fetch_and"},
    {SpvOpAtomicOr, IR_OR, "atomic_or", "atomicOr", "fetch_or"},
    {SpvOpAtomicXor, IR_XOR, "atomic_xor", "atomicXor", "fetch_xor"},
    {SpvOpAtomicExchange, IR_NOP, "atomic_exchange", "atomicExch", "exchange_n"},
};

static Id bits_of(Printer *printer, Id type)
{
    return c_unsigned_type(printer, 8 * c_extent(printer, type).size);
}

// The same memory, as the unsigned integer of its size.
static CValue as_bits(Printer *printer, CValue place, Id type)
{
    Id bits = bits_of(printer, type);
    return bits == type ? place
                        : c_dereference(printer, bits,
                                        c_expression(printer, 0, "(%t*)%p", bits,
                                                     c_as_operand(printer, place)));
}

static CValue compare_exchange(Printer *printer, CValue place, CValue expected, CValue value)
{
    const char *code =
        printer->is_cuda
            ? "atomicCAS($0, $1, $2)"
            : "\n__atomic_compare_exchange_n(a, &b, c, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);"
              "\nreturn b;";
    Id bits = bits_of(printer, value.type);
    CValue old =
        c_apply(printer, (COperation){"compare_exchange", code, .is_whole = true}, bits,
                CVALUES(as_bits(printer, place, value.type), c_bit_cast(printer, bits, expected),
                        c_bit_cast(printer, bits, value)));
    return c_bit_cast(printer, value.type, old);
}

static CValue load_atomically(Printer *printer, CValue place, Id type)
{
    const char *code =
        printer->is_cuda ? "*(volatile $R*)$0" : "__atomic_load_n($0, __ATOMIC_RELAXED)";
    return c_bit_cast(printer, type,
                      c_apply(printer, (COperation){"atomic_load", code, .is_whole = true},
                              bits_of(printer, type), CVALUES(as_bits(printer, place, type))));
}

static void store_atomically(Printer *printer, CValue place, CValue value)
{
    CValue pointer = c_as_operand(printer, as_bits(printer, place, value.type));
    CValue bits = c_bit_cast(printer, bits_of(printer, value.type), value);
    if (printer->is_cuda)
        c_line(printer, "*(volatile %t*)%p = %v;", bits.type, pointer, bits);
    else
        c_line(printer, "__atomic_store_n(%v, %v, __ATOMIC_RELAXED);", pointer, bits);
}

static CValue update_in_loop(Printer *printer, const Update *update, CValue place, CValue value)
{
    Id type = value.type;
    Id bits = bits_of(printer, type);
    CHelper helper;
    if (c_begin_helper(printer, &helper, update->name, 0, type, CVALUES(place, value))) {
        CValue word = c_copy(printer, as_bits(printer, helper.parameters[0], type));
        CValue seen = c_copy(printer, load_atomically(printer, word, bits));
        c_line(printer, "for (;;) {");
        CValue expected = c_copy(printer, seen);
        CValue old = c_stable(printer, c_bit_cast(printer, type, expected));
        CValue next =
            update->op ? c_arithmetic(printer, update->op, type, CVALUES(old, helper.parameters[1]))
                       : helper.parameters[1];
        c_line(printer, "%v = %v;", seen,
               compare_exchange(printer, word, expected, c_bit_cast(printer, bits, next)));
        c_line(printer, "if (%v == %v) return %v;", seen, expected, old);
        c_line(printer, "}");
        c_end_helper(printer, &helper, (CValue){0});
    }
    return c_call(printer, helper.name, type, CVALUES(place, value));
}

static CValue apply_update(Printer *printer, const Update *update, CValue place, CValue value)
{
    Id type = value.type;
    const char *native = printer->is_cuda ? update->in_cuda : update->in_gcc;
    bool has_halves = ir_scalar_kind(printer->pool, type) == TYPE_HALF;
    if (printer->is_cuda && has_halves && update->op == IR_ADD) {
        COperation add = {"atomic_add_halves",
                          ir_kind(printer->pool, type) == TYPE_HALF
                              ? "\nasm volatile(\"atom.add.noftz.f16 %0, [%1], %0;\" : \"+h\"(b) : "
                                "\"l\"(a) : \"memory\");\nreturn b;"
                              : "\nasm volatile(\"atom.add.noftz.f16x2 %0, [%1], %0;\" : \"+r\"(b) "
                                ": \"l\"(a) : \"memory\");\nreturn b;",
                          .is_whole = true};
        CValue bits = c_bit_cast(printer, bits_of(printer, type), value);
        return c_bit_cast(printer, type, c_apply(printer, add, bits.type, CVALUES(place, bits)));
    }
    if (!native[0] || has_halves)
        return update_in_loop(printer, update, place, value);
    if (update->op == IR_MIN || update->op == IR_MAX || update->opcode == SpvOpAtomicFAddEXT)
        return c_call(printer, native, type, CVALUES(place, value));
    CValue bits = c_bit_cast(printer, bits_of(printer, type), value);
    COperation operation = {
        update->name, "__atomic_@0($0, $1, __ATOMIC_RELAXED)", {native}, .is_whole = true};
    if (printer->is_cuda)
        operation.code = update->op == IR_SUBTRACT ? "@0($0, -$1)" : "@0($0, $1)";
    return c_bit_cast(
        printer, type,
        c_apply(printer, operation, bits.type, CVALUES(as_bits(printer, place, type), bits)));
}

static void fence(Printer *printer, uint32_t scope)
{
    if (!printer->is_cuda)
        c_line(printer, "__atomic_thread_fence(__ATOMIC_SEQ_CST);");
    else if (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup)
        c_line(printer, "__threadfence_block();");
    else
        c_line(printer,
               scope == SpvScopeCrossDevice ? "__threadfence_system();" : "__threadfence();");
}

static void control_barrier(Printer *printer, const CInstruction *instruction)
{
    uint32_t memory = c_literal(printer, instruction, 1);
    if (memory == SpvScopeDevice || memory == SpvScopeCrossDevice || memory == SpvScopeQueueFamily)
        fence(printer, memory);
    if (c_literal(printer, instruction, 0) != SpvScopeSubgroup)
        c_wait_for_group(printer);
    else if (printer->is_cuda)
        c_line(printer, "__syncwarp(lanes);");
}

static CValue perform(Printer *printer, const CInstruction *instruction, const Update *update)
{
    CValue place = c_operand(printer, instruction, 0);
    if (update)
        return apply_update(printer, update, place, c_operand(printer, instruction, 3));
    if (instruction->opcode == SpvOpAtomicLoad)
        return load_atomically(printer, place, instruction->result);
    if (instruction->opcode == SpvOpAtomicCompareExchange)
        return compare_exchange(printer, place, c_operand(printer, instruction, 5),
                                c_operand(printer, instruction, 4));
    store_atomically(printer, place, c_operand(printer, instruction, 3));
    return (CValue){0};
}

bool c_atomic_instruction(Printer *printer, const CInstruction *instruction, CValue *result)
{
    uint32_t opcode = instruction->opcode;
    if (opcode == SpvOpControlBarrier)
        control_barrier(printer, instruction);
    if (opcode == SpvOpMemoryBarrier)
        fence(printer, c_literal(printer, instruction, 0));
    const Update *update = NULL;
    for (size_t i = 0; i < COUNT_OF(updates); i++)
        update = updates[i].opcode == opcode ? &updates[i] : update;
    if (!update && opcode != SpvOpAtomicLoad && opcode != SpvOpAtomicStore &&
        opcode != SpvOpAtomicCompareExchange)
        return opcode == SpvOpControlBarrier || opcode == SpvOpMemoryBarrier;
    // Any order but the relaxed one is kept by fences on both sides.
    Id order = c_operand(printer, instruction, 2).constant;
    bool is_ordered =
        !ir_is_integer(printer->pool, order) || ir_integer_value(printer->pool, order);
    if (is_ordered)
        fence(printer, c_literal(printer, instruction, 1));
    *result = perform(printer, instruction, update);
    if (result->text)
        *result = c_copy(printer, *result);
    if (is_ordered)
        fence(printer, c_literal(printer, instruction, 1));
    return true;
}
