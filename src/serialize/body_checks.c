// Checks the instructions of a body, and the rules of ir/body.h that ir_validate leaves out.
#include "ir/spirv/assembly.h"
#include "serialize/checks.h"
#include "symbols/symbols.h"

typedef struct Construct {
    uint32_t opener;
    uint32_t region_count, default_count;
    uint32_t expansion_depth;
} Construct;

typedef struct Checker {
    Pool *pool;
    const IrBody *body;
    VEC(Construct) open;
    uint32_t expansion_depth;
    uint32_t joined; // 1 + the opener whose results may come here
} Checker;

static IrOp op_at(const Checker *checker, uint32_t index)
{
    return checker->body->instructions[index].op;
}

// Whether the construct carries a value of that type at that position.
static bool carries(const Checker *checker, uint32_t opener, uint64_t position, Id type)
{
    Ids carried = ids_from(ir_operands(checker->body, opener), 1);
    return position < carried.count &&
           ir_type_of(checker->pool, checker->body, carried.items[position]) == type;
}

static bool is_jump(const Checker *checker, uint32_t index, Ids operands)
{
    uint32_t target = ir_index(operands.items[0]);
    const Construct *construct = &VEC_LAST(&checker->open);
    bool is_innermost = construct->opener == target;
    while (construct->opener != target)
        construct--;
    for (uint32_t i = 1; i < operands.count; i++) {
        if (!carries(checker, target, i - 1,
                     ir_type_of(checker->pool, checker->body, operands.items[i])))
            return false;
    }
    IrOp opener = op_at(checker, target);
    switch (op_at(checker, index)) {
    case IR_CONTINUE:
        return opener == IR_LOOP && !construct->region_count;
    case IR_REPEAT:
        return opener == IR_LOOP && construct->region_count;
    case IR_FALLTHROUGH:
        return opener == IR_SWITCH && is_innermost && op_at(checker, index + 1) == IR_CASE;
    default:
        return opener != IR_IF || is_innermost;
    }
}

static bool is_divider(Checker *checker, uint32_t index, Ids operands)
{
    Construct *construct = &VEC_LAST(&checker->open);
    IrOp op = op_at(checker, index);
    IrOp opener = op_at(checker, construct->opener);
    checker->joined = op == IR_ELSE ? 0 : 1 + construct->opener;
    if (construct->expansion_depth != checker->expansion_depth)
        return false;
    if (op != IR_END) {
        construct->default_count += !operands.count;
        return ++construct->region_count == 1 || op == IR_CASE;
    }
    checker->open.count--;
    return opener == IR_BLOCK || construct->default_count == 1;
}

static bool is_assembly(const Pool *pool, Ids operands)
{
    uint32_t count;
    const AssemblyPart *parts = assembly_parts(pool, operands.items[0], &count);
    for (uint32_t i = 0; i < count; i++) {
        bool names_id = parts[i].kind == ASSEMBLY_NAME || parts[i].kind == ASSEMBLY_DEFINITION;
        if ((!i && parts[i].kind > ASSEMBLY_DECLARATION) || (names_id && parts[i].value > count) ||
            (parts[i].kind >= ASSEMBLY_VALUE && parts[i].value >= operands.count))
            return false;
    }
    return true;
}

static bool is_in_place(Checker *checker, uint32_t index)
{
    const Instruction *instruction = &checker->body->instructions[index];
    Ids operands = ir_operands(checker->body, index);
    IrOp op = instruction->op;
    if (op == IR_RESULT)
        return checker->joined &&
               carries(checker, checker->joined - 1,
                       (uint64_t)ir_integer_value(checker->pool, operands.items[0]),
                       instruction->type);
    checker->joined = op == IR_LOOP ? 1 + index : (op == IR_NOP ? checker->joined : 0);
    if (ir_op_opens_construct(op)) {
        VEC_PUSH(&checker->pool->scratch, &checker->open,
                 {index, .expansion_depth = checker->expansion_depth});
        if (op == IR_LOOP)
            return (uint64_t)ir_integer_value(checker->pool, operands.items[0]) <=
                   LOOP_FORCE_UNROLL;
        return op != IR_SWITCH || op_at(checker, index + 1) == IR_CASE;
    }
    if (ir_op_is(op, OP_STRUCTURE))
        return checker->open.items && is_divider(checker, index, operands);
    if (ir_op_is_jump(op))
        return checker->open.items && is_jump(checker, index, operands);
    switch (op) {
    case IR_PARAMETER:
        return !index || op_at(checker, index - 1) == IR_PARAMETER;
    case IR_EXPAND:
        return ++checker->expansion_depth;
    case IR_EACH:
        return checker->expansion_depth;
    case IR_EXPANDED:
        return checker->expansion_depth-- >
               (checker->open.count ? VEC_LAST(&checker->open).expansion_depth : 0);
    case IR_PACK:
        for (uint32_t i = 0; i < operands.count; i += 2) {
            if (i + 1 == operands.count || !ir_is_integer(checker->pool, operands.items[i]))
                return false;
        }
        return true;
    case IR_PACK_PART:
        return (uint64_t)ir_integer_value(checker->pool, operands.items[1]) <= PACK_TRIM_LAST;
    case IR_SPIRV:
    case IR_SPIRV_VALUE:
        return is_assembly(checker->pool, operands);
    case IR_TARGET_CASE:
        return ir_items(checker->pool, operands.items[0]).count == 3;
    default:
        return true;
    }
}

static bool is_sound(Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; i < body->count; i++) {
        const char *form = ir_op_form(body->instructions[i].op);
        if (!forms_match_first(pool, "?s", body->locations[i].file) ||
            !forms_match_first(pool, form, body->instructions[i].type) ||
            !forms_match(pool, body, forms_after_first(form), ir_operands(body, i)))
            return false;
    }
    if (ir_validate(pool, body))
        return false;
    Checker checker = {pool, body};
    for (uint32_t i = 0; i < body->count; i++) {
        if (!is_in_place(&checker, i))
            return false;
    }
    return !checker.expansion_depth;
}

// These alone depend on the imports, which may be others in each link.
static bool has_sound_references(const Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if ((op == IR_CALL || op == IR_GLOBAL) &&
            !forms_match_first(pool, forms_after_first(ir_op_form(op)),
                               ir_operands(body, i).items[0]))
            return false;
    }
    return true;
}

bool checks_body(Pool *pool, const IrBody *body, const Image *image, uint32_t record)
{
    atomic_uchar *bits = &image->sound_bodies[record / 8];
    if (atomic_load_explicit(bits, memory_order_relaxed) >> record % 8 & 1)
        return has_sound_references(pool, body);
    if (!is_sound(pool, body))
        return false;
    atomic_fetch_or_explicit(bits, 1 << record % 8, memory_order_relaxed);
    return true;
}
