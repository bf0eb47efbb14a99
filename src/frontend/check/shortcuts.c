// Some builtin functions are both Slang code and an opcode. Targets have one instruction for the
// opcode, while only the code folds, has derivatives and takes every type.
#include "frontend/check/checker.h"

static bool is_pair(const Pool *pool, Id type)
{
    return ir_builtin_struct_name(pool, type) == WORD_DifferentialPair;
}

static bool may_be_differentiated(Scope *scope)
{
    Pool *pool = scope->pool;
    if (!scope->body || !ir_is_decl(pool, scope->owner, DECL_FUNCTION))
        return true;
    const Decl *decl = symbols_decl(scope->symbols, scope->owner, PART_ATTRIBUTES);
    bool may = decl->modifiers & MODIFIER_SYNTHESIZED || ir_word(pool, decl->name) == WORD_CALL ||
               !decl->type || is_pair(pool, decl->type);
    IR_FOR_EACH (attribute, ir_items(pool, decl->attributes)) {
        Word name = ir_word(pool, ir_operand(pool, attribute, 0));
        may |= name >= WORD_Differentiable && name <= WORD_PrimalSubstituteOf;
    }
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        may |= is_pair(pool, ir_field(pool, parameter)->type);
    return may;
}

static bool is_float_or_floats(const Pool *pool, Id type)
{
    return ir_kind_is_float(ir_kind(pool, type)) ||
           (ir_kind(pool, type) == TYPE_VECTOR && ir_kind_is_float(ir_scalar_kind(pool, type)) &&
            ir_element_count(pool, type) > 1);
}

IrOp check_shortcut(Scope *scope, Id function, Exprs operands)
{
    Pool *pool = scope->pool;
    if (ir_decl(pool, function)->module != MODULE_BUILTIN || !pool->builtins || !operands.count ||
        !operands.items[0]->type || !is_float_or_floats(pool, operands.items[0]->type))
        return IR_NOP;
    bool are_constant = true;
    VEC_FOR_EACH (operand, &operands)
        are_constant &= (*operand)->kind == EXPR_CONSTANT;
    Id stated = are_constant ? 0 : symbols_attribute(scope->symbols, function, WORD___opcode);
    if (!stated || may_be_differentiated(scope))
        return IR_NOP;
    uint32_t *op = map_place(&pool->arena, &scope->checker->shortcuts, stated);
    return *op = *op ? *op : ir_op_named(ir_chars(pool, ir_attribute_string(pool, stated, 0)));
}
