// For debuggers: follows each write to a named variable with an instruction that gives its value.
// The variable can then still be promoted.
#include "frontend/lower/lower.h"

void lower_name_variable(Scope *scope, Id name, Location location, const Expr *meaning)
{
    Pool *pool = scope->pool;
    const Expr *address = meaning->kind == EXPR_AT ? meaning->operands.items[0] : meaning;
    if (!name || !scope->body || !scope->checker->unit.job->options->names_variables ||
        address->kind != EXPR_COMPUTED || !ir_is_local(address->id))
        return;
    map_put(&pool->arena, &scope->body->variable_names, address->id,
            ir_list(pool, IDS(ir_text(pool, name), ir_int(pool, location.line),
                              ir_int(pool, location.column))));
}

static void report_value(const Body *body, IrCopier *copier, Value variable)
{
    IrBuilder *builder = copier->builder;
    Id description = map_get(&body->variable_names, variable);
    if (!description || builder->is_dead)
        return;
    Value value = copier->values[ir_index(variable)];
    if (ir_kind(builder->pool, ir_value_type(builder, value)) == TYPE_ADDRESS)
        value = ir_emit_load(builder, value);
    const Id *parts = ir_items(builder->pool, description).items;
    IR_EMIT(builder, IR_DEBUG_VALUE, 0, value, parts[0], parts[1], parts[2]);
}

IrBody lower_add_debug_values(Scope *scope)
{
    const Body *body = scope->body;
    const IrBody *source = &body->builder.body;
    if (!body->variable_names.count || scope->error_count)
        return *source;
    IrBuilder builder;
    IrCopier copier;
    ir_builder_start(&builder, scope->pool, scope->arena, source->count * 2);
    bool has_parameters = true;
    for (ir_copier_start(&copier, &builder, source); ir_copier_next(&copier);) {
        for (uint32_t i = 0; has_parameters && copier.op != IR_PARAMETER && i < copier.index; i++) {
            if (ir_kind(scope->pool, source->instructions[i].type) != TYPE_ADDRESS)
                report_value(body, &copier, IR_LOCAL | i);
        }
        has_parameters &= copier.op == IR_PARAMETER;
        ir_copier_keep(&copier);
        if (copier.op != IR_STORE && copier.op != IR_CALL)
            continue;
        IR_FOR_EACH (operand, ir_operands(source, copier.index)) {
            if (ir_is_local(operand) &&
                ir_kind(scope->pool, ir_type_of(scope->pool, source, operand)) == TYPE_ADDRESS &&
                ir_op_of(source, ir_address_root(source, operand)) == IR_VARIABLE)
                report_value(body, &copier, ir_address_root(source, operand));
        }
    }
    return builder.body;
}
