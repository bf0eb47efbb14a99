// Reports arguments for `constexpr` parameters that cannot be constant. What is in doubt passes.
#include "frontend/rules/rules.h"

bool rules_is_constexpr(const Pool *pool, const IrField *parameter)
{
    return ir_find_attribute(pool, parameter->attributes, WORD_constexpr);
}

// What is known of a value, or for an address of what it holds.
typedef enum Variance { VARIANCE_UNKNOWN, VARIANCE_VARIES, VARIANCE_MAY_BE_CONSTANT } Variance;

static bool varies(const uint8_t *variances, Value value)
{
    return ir_is_local(value) && variances[ir_index(value)] == VARIANCE_VARIES;
}

static bool parameter_varies(const Pool *pool, Id function, uint32_t index)
{
    Ids parameters = ir_items(pool, ir_decl(pool, function)->parameters);
    index -= check_has_this(pool, function);
    return index < parameters.count && !(ir_decl(pool, function)->modifiers & MODIFIER_INLINE) &&
           !rules_is_constexpr(pool, ir_field(pool, parameters.items[index]));
}

static bool result_varies(Checker *checker, const IrBody *body, uint32_t index,
                          const uint8_t *variances)
{
    const Pool *pool = checker->pool;
    IrOp op = body->instructions[index].op;
    Ids operands = ir_operands(body, index);
    if ((op == IR_GLOBAL || op == IR_CALL) && !ir_is_local(operands.items[0]) &&
        ir_kind(pool, operands.items[0]) == NODE_REFERENCE) {
        const Decl *decl = ir_decl_of(pool, operands.items[0]);
        if (decl->module != MODULE_BUILTIN && decl->kind != DECL_CONSTRUCTOR &&
            !(decl->modifiers & (MODIFIER_CONST | MODIFIER_INLINE)))
            return true;
    }
    IR_FOR_EACH (operand, operands) {
        if (varies(variances, operand))
            return true;
    }
    return false;
}

static void check_call_arguments(Checker *checker, const IrBody *body, uint32_t index,
                                 const uint8_t *variances)
{
    Pool *pool = checker->pool;
    Ids operands = ir_operands(body, index);
    Value callee = operands.items[0];
    if (ir_is_local(callee) || ir_kind(pool, callee) != NODE_REFERENCE)
        return;
    Ids parameters = ir_items(pool, ir_decl_of(pool, callee)->parameters);
    for (uint32_t i = 0; i < parameters.count && parameters.count < operands.count; i++) {
        const IrField *parameter = ir_field(pool, parameters.items[i]);
        if (rules_is_constexpr(pool, parameter) &&
            varies(variances, operands.items[operands.count - parameters.count + i]))
            ir_error(pool, body->locations[index], E_NOT_CONSTANT,
                     "the argument for the 'constexpr' parameter '%s' is not a constant",
                     ir_chars(pool, parameter->name));
    }
}

void rules_check_constant_arguments(Checker *checker, Id function)
{
    Pool *pool = checker->pool;
    IrBody body = ir_body(pool, ir_decl(pool, function)->body);
    ArenaMark mark = arena_mark(&pool->scratch);
    uint8_t *variances = ARENA_ARRAY(&pool->scratch, uint8_t, body.count);
    for (uint32_t i = 0; i < body.count; i++) {
        IrOp op = body.instructions[i].op;
        Ids operands = ir_operands(&body, i);
        Value root = op == IR_STORE ? ir_address_root(&body, operands.items[0]) : 0;
        if (op == IR_CALL)
            check_call_arguments(checker, &body, i, variances);
        // A variable varies only if all that has been stored in it does.
        if (ir_is_local(root) && variances[ir_index(root)] != VARIANCE_MAY_BE_CONSTANT)
            variances[ir_index(root)] =
                varies(variances, operands.items[1]) ? VARIANCE_VARIES : VARIANCE_MAY_BE_CONSTANT;
        else if (op == IR_PARAMETER ? parameter_varies(pool, function, i)
                                    : result_varies(checker, &body, i, variances))
            variances[i] = VARIANCE_VARIES;
    }
    arena_release(&pool->scratch, mark);
}
