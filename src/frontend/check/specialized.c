// Turns a value that is computed from specialization constants into a symbolic constant, so that it
// can size an array. The leaves of the result are `load` expressions of those constants.
#include "frontend/lower/lower.h"

static Id of_code(Scope *scope, Map *known, const IrBody *body, Value value);

static Id of_global(Scope *scope, Map *known, Id reference, Id type)
{
    static const Word marks[] = {WORD_vk_constant_id, WORD_SpecializationConstant,
                                 WORD_vk_specialization_constant};
    Pool *pool = scope->pool;
    Id id = ir_operand(pool, reference, 0);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (symbols_attribute(scope->symbols, id, marks[i]))
            return ir_intern(pool, NODE_EXPRESSION, IR_LOAD, IDS(type, reference));
    }
    const Decl *decl = ir_decl(pool, id);
    if (decl->generic_count || !(decl->modifiers & MODIFIER_STATIC) ||
        !(decl->modifiers & MODIFIER_CONST) || !symbols_decl(scope->symbols, id, PART_BODY)->body)
        return 0;
    IrBody body = ir_body(pool, decl->body);
    bool returns = body.instructions[body.count - 1].op == IR_RETURN;
    return returns ? of_code(scope, known, &body, ir_operands(&body, body.count - 1).items[0]) : 0;
}

// 0 if one of the operands is.
static Id combined(Scope *scope, IrOp op, Id type, Ids operands)
{
    bool is_possible = (op == IR_SELECT || ir_op_is(op, OP_COMPONENTWISE)) &&
                       ir_kind_is_scalar(ir_kind(scope->pool, type)) && !ids_contain(operands, 0);
    if ((op == IR_DIVIDE || op == IR_REMAINDER) && is_possible &&
        operands.items[1] == ir_zero(scope->pool, type))
        return 0;
    return is_possible ? symbols_fold_or_defer(scope->pool, op, type, operands) : 0;
}

// The operands of the `select` that the result of a `?:` amounts to. False for any other result.
static bool find_choice(const IrBody *body, uint32_t result, Value *operands)
{
    if (body->instructions[result - 1].op != IR_END ||
        body->instructions[result - 2].op != IR_BREAK)
        return false;
    Ids last = ir_operands(body, result - 2);
    if (last.count != 2 || ir_op_of(body, last.items[0]) != IR_IF)
        return false;
    operands[0] = ir_operands(body, ir_index(last.items[0])).items[0];
    operands[2] = last.items[1];
    for (uint32_t i = ir_index(last.items[0]); i < result - 2; i++) {
        if (body->instructions[i].op == IR_BREAK &&
            ir_operands(body, i).items[0] == last.items[0]) {
            operands[1] = ir_operands(body, i).items[1];
            return true;
        }
    }
    return false;
}

static Id of_code(Scope *scope, Map *known, const IrBody *body, Value value)
{
    if (!ir_is_local(value))
        return value;
    IrOp op = ir_op_of(body, value);
    Id type = ir_type_of(scope->pool, body, value);
    Ids operands = ir_operands(body, ir_index(value));
    Value choice[3];
    if (op == IR_RESULT && find_choice(body, ir_index(value), choice)) {
        op = IR_SELECT;
        operands = (Ids){choice, COUNT_OF(choice)};
    }
    Id parts[3];
    if (!type || operands.count > COUNT_OF(parts))
        return 0;
    // Each constant may use the one before it twice.
    uint64_t key = (uintptr_t)&body->instructions[ir_index(value)];
    Id result = map_get(known, key);
    if (result)
        return result == SYMBOLS_KNOWN_EMPTY ? 0 : result;
    ir_descend(scope->pool, body->locations[ir_index(value)]);
    if (op == IR_LOAD && ir_op_of(body, operands.items[0]) == IR_GLOBAL) {
        result =
            of_global(scope, known, ir_operands(body, ir_index(operands.items[0])).items[0], type);
    } else {
        for (uint32_t i = 0; i < operands.count; i++)
            parts[i] = of_code(scope, known, body, operands.items[i]);
        result = combined(scope, op, type, (Ids){parts, operands.count});
    }
    ir_ascend(scope->pool);
    map_put(scope->arena, known, key, result ? result : SYMBOLS_KNOWN_EMPTY);
    return result;
}

// The first store to a constant local is its only one.
static Id of_local(Scope *scope, Map *known, Value variable)
{
    const IrBody *body = &scope->body->builder.body;
    for (uint32_t i = ir_index(variable); i < body->count; i++) {
        if (body->instructions[i].op == IR_STORE && ir_operands(body, i).items[0] == variable)
            return of_code(scope, known, body, ir_operands(body, i).items[1]);
    }
    return 0;
}

static Id of_expression(Scope *scope, Map *known, const Expr *value)
{
    const Expr *address = value->kind == EXPR_AT ? value->operands.items[0] : NULL;
    if (address && address->kind == EXPR_OP && address->op == IR_GLOBAL)
        return of_global(scope, known, address->operands.items[0]->id, value->type);
    if (address && address->kind == EXPR_COMPUTED && !value->is_assignable && scope->body)
        return of_local(scope, known, address->id);
    if (value->kind == EXPR_COMPUTED && scope->body)
        return of_code(scope, known, &scope->body->builder.body, value->id);
    Id parts[3];
    if ((value->kind != EXPR_OP && value->kind != EXPR_CONDITIONAL) ||
        value->operands.count > COUNT_OF(parts))
        return value->kind == EXPR_CONSTANT ? value->id : 0;
    for (uint32_t i = 0; i < value->operands.count; i++)
        parts[i] = of_expression(scope, known, value->operands.items[i]);
    return combined(scope, value->kind == EXPR_OP ? value->op : IR_SELECT, value->type,
                    (Ids){parts, value->operands.count});
}

Expr *check_as_specialized(Scope *scope, Expr *value)
{
    Id constant = of_expression(scope, &(Map){0}, value);
    return constant ? expr_constant(scope, constant, value->location) : value;
}
