// Makes one function of those that differ only in `__specialized_for_target`. It chooses among them
// as a `__target_switch` would, with the unmarked definition, or else the first, as the default.
#include "frontend/check/declarations.h"
#include "frontend/targets/targets.h"

static bool is_variant_of(Checker *checker, const TargetVariant *variant, Id function)
{
    const Decl *prototype = ir_decl(checker->pool, variant->prototype);
    const Decl *decl = ir_decl(checker->pool, function);
    return decl->kind == DECL_FUNCTION && prototype->name == decl->name &&
           prototype->parent == decl->parent &&
           check_have_same_parameters(checker, function, variant->prototype);
}

static bool has_target_text(const DeclSyntax *function)
{
    for (uint32_t i = 0; i < function->body_length; i++) {
        if (function->body[i].word == WORD___intrinsic_asm)
            return true;
    }
    return false;
}

static void return_call(Scope *scope, Id definition)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    Id own = symbols_own_reference(scope->symbols, scope->body->function);
    Id callee = ir_reference(pool, definition, ir_arguments(pool, own));
    Id type = ir_decl(pool, scope->body->function)->type;
    if (symbols_type(scope->symbols, callee) != type) {
        check_error(scope, ir_decl(pool, definition)->location, E_REDECLARATION,
                    "'%s' is also declared to return '%s'",
                    ir_chars(pool, ir_decl_of(pool, own)->name), ir_describe(pool, type));
        return;
    }
    if (!check_is_called_alike(scope->checker, scope->body->function, definition))
        return;
    WordVec operands = {0};
    VEC_PUSH(scope->arena, &operands, callee);
    for (uint32_t i = 0; builder->body.instructions[i].op == IR_PARAMETER; i++)
        VEC_PUSH(scope->arena, &operands, IR_LOCAL | i);
    Value result = ir_emit(builder, IR_CALL, ir_result_type(pool, type), IDS_OF(operands));
    ir_emit(builder, IR_RETURN, 0, (Ids){&result, ir_result_type(pool, type) != 0});
}

void lower_variants(Scope *scope)
{
    Pool *pool = scope->pool;
    Checker *checker = scope->checker;
    WordVec definitions = {0};
    Id labels = 0;
    Id portable = ir_list(pool, IDS(ir_name(pool, WORD_default)));
    VEC_FOR_EACH (variant, &checker->unit.variants) {
        if (!is_variant_of(checker, variant, scope->body->function))
            continue;
        Id label = targets_check_label(scope, variant->target, false);
        VEC_PUSH(scope->arena, &definitions, variant->definition);
        labels = ir_list_append(pool, labels, label);
        if (!has_target_text(unit_syntax(&checker->unit, variant->definition)))
            portable = ir_list_append(pool, portable, label);
    }
    labels = ir_list_append(pool, labels, ir_name(pool, WORD_default));
    IrBuilder *builder = &scope->body->builder;
    for (uint32_t i = 0; i < definitions.count; i++) {
        Id label = ir_list(pool, IDS(ir_operand(pool, labels, i)));
        IR_EMIT(builder, IR_IF, 0,
                IR_EMIT(builder, IR_TARGET_CASE, scope_basic_type(scope, TYPE_BOOL),
                        ir_list(pool, IDS(label, labels, portable))));
        return_call(scope, definitions.items[i]);
        ir_emit_bare(builder, IR_END, 0);
    }
}

void lower_variants_alone(Checker *checker, Id prototype)
{
    Id first = 0;
    VEC_FOR_EACH (variant, &checker->unit.variants) {
        if (!first && is_variant_of(checker, variant, prototype))
            first = variant->definition;
    }
    if (!first || check_find_definition(checker, prototype))
        return;
    Scope scope;
    Body body;
    scope_open(&scope, checker, prototype);
    lower_begin_function(&scope, &body, prototype);
    lower_variants(&scope);
    return_call(&scope, first);
    ir_decl(checker->pool, prototype)->body = lower_end_function(&scope);
    scope_close(&scope);
}
