// Operations across the lanes of a wave. All are made of a vote and a shuffle among `lanes` (see
// flow.h). On the CPU a wave has one lane.
#include "emit/c/printer.h"

#include <math.h>
#include <spirv/unified1/spirv.h>

bool c_is_wave_opcode(uint32_t opcode)
{
    return (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap) ||
           opcode == SpvOpGroupNonUniformRotateKHR || opcode == SpvOpGroupNonUniformPartitionNV;
}

static Id word_type(const Printer *printer)
{
    return c_basic_type(printer, TYPE_UINT32);
}

static CValue lanes_of(Printer *printer)
{
    return c_name_value(word_type(printer), printer->is_cuda ? "lanes" : "1u");
}

CValue c_lane_index(Printer *printer)
{
    if (!printer->is_cuda)
        return c_integer(printer, TYPE_UINT32, 0);
    COperation read = {
        "lane_index",
        "\nunsigned lane;\nasm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane));\nreturn lane;"};
    return c_apply(printer, read, word_type(printer), (CValues){0});
}

static CValue ballot(Printer *printer, CValue condition)
{
    return printer->is_cuda
               ? c_postfix(printer, word_type(printer), "__ballot_sync(lanes, %v)", condition)
               : c_convert(printer, word_type(printer), condition);
}

// Takes a value, the lane to read it from, and the lanes that take part.
static COperation shuffle_of(const Printer *printer, Id type)
{
    COperation operation = {"shuffle", "\nreturn ($R)__shfl_sync(c, a, b);", .takes_halves = true};
    if (!printer->is_cuda)
        operation.code = "\nreturn a;";
    else if (ir_scalar_kind(printer->pool, type) == TYPE_HALF)
        operation.code = "\na.bits = (unsigned short)__shfl_sync(c, a.bits, b);\nreturn a;";
    return operation;
}

static CValue shuffle(Printer *printer, CValue value, CValue lane)
{
    return c_apply(printer, shuffle_of(printer, value.type), value.type,
                   CVALUES(value, c_convert(printer, word_type(printer), lane), lanes_of(printer)));
}

static CValue lowest_lane(Printer *printer, CValue mask)
{
    return c_expression(printer, word_type(printer), "(unsigned)(%s((int)%p) - 1)",
                        printer->is_cuda ? "__ffs" : "__builtin_ffs", mask);
}

static IrOp combining_op(uint32_t opcode)
{
    static const uint8_t ops[] = {IR_ADD, IR_ADD, IR_MULTIPLY, IR_MULTIPLY, IR_MIN, IR_MIN,
                                  IR_MIN, IR_MAX, IR_MAX,      IR_MAX,      IR_AND, IR_OR,
                                  IR_XOR, IR_AND, IR_OR,       IR_XOR};
    return ops[opcode - SpvOpGroupNonUniformIAdd];
}

// What the operation gives for no lanes.
static CValue identity_of(Printer *printer, IrOp op, Id type)
{
    Pool *pool = printer->pool;
    NodeKind kind = ir_kind(pool, type);
    bool is_extreme = op == IR_MIN || op == IR_MAX;
    if (ir_kind_is_float(kind))
        return c_constant(printer, ir_float(pool, type,
                                            is_extreme ? (op == IR_MIN ? INFINITY : -INFINITY)
                                                       : (double)(op == IR_MULTIPLY)));
    uint64_t most = UINT64_MAX >> (64 - ir_scalar_bits(kind) + ir_kind_is_signed(kind));
    uint64_t value = op == IR_AND ? UINT64_MAX : op == IR_MULTIPLY;
    if (is_extreme)
        value = op == IR_MIN ? most : ~most;
    return c_integer(printer, kind, (int64_t)value);
}

// Takes a value, the identity, the lanes to combine, those that take part, and this lane. When a
// whole wave is reduced or scanned, that takes five steps.
static const char reduction[] =
    "\nif (d == 0xFFFFFFFFu) {"
    "\nfor (unsigned step = 16; step; step /= 2) a = @0(a, @1(a, e ^ step, d));"
    "\nreturn a;"
    "\n}"
#define COMBINE_EACH_LANE \
    "\nfor (unsigned lane = 0; lane < 32 && d >> lane; lane++) {" \
    "\nif (!(d >> lane & 1)) continue;" \
    "\n$T other = @1(a, lane, d);" \
    "\nif (c >> lane & 1) b = @0(b, other);" \
    "\n}" \
    "\nreturn b;"
    COMBINE_EACH_LANE;

static const char scan[] = "\nif (d == 0xFFFFFFFFu) {"
                           "\nfor (unsigned step = 1; step < 32; step *= 2) {"
                           "\n$T other = @1(a, (e - step) & 31, d);"
                           "\nif (e >= step) a = @0(other, a);"
                           "\n}"
                           "\n$T before = @1(a, (e - 1) & 31, d);"
                           "\nreturn c >> e & 1 ? a : e ? before : b;"
                           "\n}" COMBINE_EACH_LANE;

static CValue lanes_to_combine(Printer *printer, const CInstruction *instruction, uint32_t how,
                               uint32_t position)
{
    Id word = word_type(printer);
    CValue lane = c_lane_index(printer);
    CValue members = c_integer(printer, TYPE_UINT32, UINT32_MAX);
    if (how == SpvGroupOperationClusteredReduce) {
        CValue size = c_stable(printer, c_operand(printer, instruction, position));
        return c_expression(printer, word, "~0u >> ((32 - %p) & 31) << (%v & -%p)", size, lane,
                            size);
    }
    if (how >= SpvGroupOperationPartitionedReduceNV) {
        members = c_element(printer, c_operand(printer, instruction, position), 0);
        how -= SpvGroupOperationPartitionedReduceNV;
    }
    if (how == SpvGroupOperationReduce)
        return members;
    return c_expression(printer, word, "%p & ~(~%uu << %v)", members,
                        how == SpvGroupOperationInclusiveScan, lane);
}

static CValue combine(Printer *printer, const CInstruction *instruction)
{
    Id word = word_type(printer);
    Id scalar = ir_scalar_of(printer->pool, instruction->result);
    IrOp op = combining_op(instruction->opcode);
    uint32_t how = c_literal(printer, instruction, 1);
    COperation operation = {
        c_text(printer, "wave_%s", ir_op_name(op)),
        COMBINE_EACH_LANE,
        {c_combiner(printer, op, scalar),
         c_helper(printer, shuffle_of(printer, scalar), scalar, IDS(scalar, word, word))},
        .takes_halves = true};
    if (how <= SpvGroupOperationExclusiveScan && printer->is_cuda)
        operation.code = how == SpvGroupOperationReduce ? reduction : scan;
    return c_apply(printer, operation, instruction->result,
                   CVALUES(c_operand(printer, instruction, 2), identity_of(printer, op, scalar),
                           lanes_to_combine(printer, instruction, how, 3), lanes_of(printer),
                           c_lane_index(printer)));
}

// The lanes whose value has the same bits.
static CValue match(Printer *printer, CValue value)
{
    Pool *pool = printer->pool;
    if (!printer->is_cuda)
        return lanes_of(printer);
    if (ir_kind(pool, value.type) != TYPE_VECTOR)
        return c_postfix(printer, word_type(printer),
                         ir_kind(pool, value.type) == TYPE_HALF ? "__match_any_sync(lanes, %p.bits)"
                                                                : "__match_any_sync(lanes, %v)",
                         value);
    value = c_stable(printer, value);
    CValue mask = lanes_of(printer);
    for (uint32_t i = 0; i < ir_element_count(pool, value.type); i++)
        mask = c_copy(printer, c_expression(printer, mask.type, "%p & %v", mask,
                                            match(printer, c_element(printer, value, i))));
    return mask;
}

static CValue all_true(Printer *printer, CValue condition)
{
    return c_expression(printer, condition.type, "%p == %v", ballot(printer, condition),
                        lanes_of(printer));
}

static CValue all_equal(Printer *printer, CValue value)
{
    Id truth = c_basic_type(printer, TYPE_BOOL);
    value = c_stable(printer, value);
    CValue first =
        c_copy(printer, shuffle(printer, value, lowest_lane(printer, lanes_of(printer))));
    CValue equal = c_arithmetic(printer, IR_EQUAL, ir_with_scalar(printer->pool, value.type, truth),
                                CVALUES(value, first));
    return all_true(
        printer, equal.type == truth ? equal : c_algebra(printer, IR_ALL, truth, CVALUES(equal)));
}

// The lane that an instruction which moves values reads from.
static CValue source_lane(Printer *printer, const CInstruction *instruction)
{
    Id word = word_type(printer);
    if (instruction->opcode == SpvOpGroupNonUniformBroadcastFirst)
        return lowest_lane(printer, lanes_of(printer));
    CValue lane = c_lane_index(printer);
    CValue given = c_convert(printer, word, c_operand(printer, instruction, 2));
    if (instruction->opcode >= SpvOpGroupNonUniformQuadBroadcast &&
        instruction->opcode <= SpvOpGroupNonUniformQuadSwap && !printer->is_cuda)
        c_unsupported(printer, "an operation across a quad");
    switch (instruction->opcode) {
    case SpvOpGroupNonUniformShuffleXor:
        return c_expression(printer, word, "%v ^ %p", lane, given);
    case SpvOpGroupNonUniformShuffleUp:
        return c_expression(printer, word, "%v - %p", lane, given);
    case SpvOpGroupNonUniformShuffleDown:
        return c_expression(printer, word, "%v + %p", lane, given);
    case SpvOpGroupNonUniformQuadBroadcast:
        return c_expression(printer, word, "(%v & ~3u) + %p", lane, given);
    case SpvOpGroupNonUniformQuadSwap:
        return c_expression(printer, word, "%v ^ (%p + 1)", lane, given);
    case SpvOpGroupNonUniformRotateKHR: {
        CValue size = instruction->operands.count > 3
                          ? c_stable(printer, c_operand(printer, instruction, 3))
                          : c_integer(printer, TYPE_UINT32, 32);
        return c_expression(printer, word, "(%v & -%p) | ((%v + %p) & (%p - 1))", lane, size, lane,
                            given, size);
    }
    default:
        return given;
    }
}

// The instructions that read a ballot.
static CValue examine_ballot(Printer *printer, const CInstruction *instruction)
{
    Id type = instruction->result;
    bool counts = instruction->opcode == SpvOpGroupNonUniformBallotBitCount;
    CValue mask = c_element(printer, c_operand(printer, instruction, 1 + counts), 0);
    mask = printer->is_cuda ? mask : c_expression(printer, mask.type, "%p & 1u", mask);
    switch (instruction->opcode) {
    case SpvOpGroupNonUniformInverseBallot:
        return c_expression(printer, type, "(%p >> %v & 1) != 0", mask, c_lane_index(printer));
    case SpvOpGroupNonUniformBallotBitExtract:
        return c_expression(printer, type, "(%p >> (%p & 31) & 1) != 0", mask,
                            c_operand(printer, instruction, 2));
    case SpvOpGroupNonUniformBallotFindLSB:
        return lowest_lane(printer, mask);
    case SpvOpGroupNonUniformBallotFindMSB:
        return c_expression(printer, type, printer->is_cuda ? "31u - __clz(%v)" : "%p - 1u", mask);
    default:
        return c_expression(
            printer, type, "(unsigned)%s(%p & %p)", printer->is_cuda ? "__popc" : "", mask,
            lanes_to_combine(printer, instruction, c_literal(printer, instruction, 1), 3));
    }
}

static CValue translate(Printer *printer, const CInstruction *instruction)
{
    uint32_t opcode = instruction->opcode;
    Id type = instruction->result;
    if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor)
        return combine(printer, instruction);
    if (opcode >= SpvOpGroupNonUniformInverseBallot && opcode <= SpvOpGroupNonUniformBallotFindMSB)
        return examine_ballot(printer, instruction);
    if (opcode == SpvOpGroupNonUniformElect)
        return c_expression(printer, type, "%v == %p", c_lane_index(printer),
                            lowest_lane(printer, lanes_of(printer)));
    if (opcode == SpvOpGroupNonUniformPartitionNV)
        return c_resize(printer, type, match(printer, c_operand(printer, instruction, 0)));
    CValue value = c_operand(printer, instruction, 1);
    switch (opcode) {
    case SpvOpGroupNonUniformAll:
        return all_true(printer, value);
    case SpvOpGroupNonUniformAny:
        return c_expression(printer, type, "%p != 0", ballot(printer, value));
    case SpvOpGroupNonUniformAllEqual:
        return all_equal(printer, value);
    case SpvOpGroupNonUniformBallot:
        return c_resize(printer, type, ballot(printer, value));
    default:
        return shuffle(printer, value, source_lane(printer, instruction));
    }
}

bool c_wave_instruction(Printer *printer, const CInstruction *instruction, CValue *result)
{
    if (c_is_wave_opcode(instruction->opcode))
        *result = translate(printer, instruction);
    return c_is_wave_opcode(instruction->opcode);
}
