// Checks and lowers `switch` and `__target_switch`.
#include "frontend/lower/statements.h"

typedef struct Switch {
    Id type;
    Map seen;
    bool has_default;
} Switch;

// Starts the region of a run of labels. Returns the statement after them.
static Statement *const *lower_labels(Scope *scope, Switch *state, Statement *const *at,
                                      Statement *const *end)
{
    WordVec values = {0};
    bool is_default = false;
    for (; at < end && (*at)->kind == STATEMENT_CASE; at++) {
        Id value = (*at)->value ? check_constant(scope, (*at)->value, state->type) : 0;
        if ((*at)->value ? value && map_get(&state->seen, value) : state->has_default)
            check_error(scope, (*at)->location, E_BAD_SWITCH, "the switch already has this case");
        is_default |= !(*at)->value;
        state->has_default |= is_default;
        if (value) {
            map_put(scope->arena, &state->seen, value, 1);
            VEC_PUSH(scope->arena, &values, value);
        }
    }
    ir_emit(&scope->body->builder, IR_CASE, 0, is_default ? (Ids){0} : IDS_OF(values));
    return at;
}

static void lower_switch_child(Scope *scope, const Statement *statement)
{
    if (statement->kind == STATEMENT_VARIABLE) {
        lower_local_variable(scope, statement->variable, true);
    } else if (statement->kind == STATEMENT_SEQUENCE) {
        VEC_FOR_EACH (child, &statement->children)
            lower_switch_child(scope, *child);
    } else {
        lower_statement(scope, statement);
    }
}

void lower_switch(Scope *scope, const Statement *statement)
{
    Body *body = scope->body;
    Expr *selector = check_value(scope, statement->value);
    NodeKind kind = expr_type_kind(scope, selector);
    Id tag = kind == TYPE_ENUM
                 ? symbols_decl_of(scope->symbols, selector->type, PART_SIGNATURE)->type
                 : selector->type;
    if (ir_kind(scope->pool, tag) == TYPE_BOOL)
        selector = check_cast(scope, check_cast(scope, selector, tag),
                              scope_basic_type(scope, TYPE_INT32));
    else if (kind != TYPE_ENUM && kind != TYPE_ERROR &&
             (ir_kind_is_shaped(kind) ||
              check_number_class(scope, selector->type) != NUMBER_INTEGER))
        selector = check_error(scope, selector->location, E_BAD_SWITCH,
                               "a switch needs an integer or an enum");
    Switch state = {.type = selector->type};
    Value value = lower_value(scope, selector);
    uint32_t variable_count = body->switch_variables.count;
    VEC_FOR_EACH (child, &statement->children) {
        for (uint32_t i = 0; (*child)->kind == STATEMENT_SEQUENCE && i < (*child)->children.count;
             i++)
            VEC_PUSH(scope->arena, &body->switch_variables,
                     ir_emit_variable(&body->builder, scope_basic_type(scope, TYPE_INT32)));
    }
    Value construct = IR_EMIT(&body->builder, IR_SWITCH, 0, value);
    lower_push_target(scope, statement, construct, IR_NOP, 0);
    BlockMark mark = lower_enter_block(scope);
    Statement *const *at = statement->children.items;
    for (Statement *const *end = at ? at + statement->children.count : at; at != end;) {
        if ((*at)->kind != STATEMENT_CASE) {
            lower_switch_child(scope, *at++);
            continue;
        }
        lower_deferred(scope, mark.deferred_count);
        body->deferred.count = mark.deferred_count;
        at = lower_labels(scope, &state, at, end);
    }
    lower_leave_block(scope, mark);
    if (!state.has_default) {
        IR_EMIT(&body->builder, IR_BREAK, 0, construct);
        ir_emit_bare(&body->builder, IR_CASE, 0);
    }
    ir_emit_bare(&body->builder, IR_END, 0);
    body->targets.count--;
    body->switch_variables.count = variable_count;
}

// A chain of `if`s that the final link decides. The default comes last wherever it is written.
void lower_target_switch(Scope *scope, const Statement *statement)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    Id boolean = scope_basic_type(scope, TYPE_BOOL);
    Value block = ir_emit_block(builder);
    lower_push_target(scope, statement, block, IR_NOP, 0);
    for (int wants_default = 0; wants_default <= 1; wants_default++) {
        for (uint32_t at = 0, count = statement->children.count; at < count;) {
            Statement *const *children = statement->children.items;
            Value applies = ir_bool(pool, false);
            bool is_default = false;
            for (; at < count && children[at]->kind == STATEMENT_CASE; at++) {
                is_default |= !children[at]->value;
                if (children[at]->value && children[at]->value->kind == SYNTAX_NAME)
                    applies =
                        IR_EMIT(builder, IR_OR, boolean, applies,
                                IR_EMIT(builder, IR_TARGET_IS, boolean, children[at]->value->id));
            }
            uint32_t first = at;
            while (at < count && children[at]->kind != STATEMENT_CASE)
                at++;
            if (is_default != wants_default)
                continue;
            IR_EMIT(builder, IR_IF, 0, is_default ? ir_bool(pool, true) : applies);
            BlockMark mark = lower_enter_block(scope);
            while (first < at)
                lower_statement(scope, children[first++]);
            lower_leave_block(scope, mark);
            IR_EMIT(builder, IR_BREAK, 0, block);
            ir_emit_bare(builder, IR_END, 0);
        }
    }
    lower_refusal(scope, statement, "this '__target_switch' has no case for the target");
    ir_emit_bare(builder, IR_END, 0);
    scope->body->targets.count--;
}
