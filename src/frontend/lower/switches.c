// Checks and lowers `switch`.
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

static bool has_label(const Statement *block)
{
    VEC_FOR_EACH (child, &block->children) {
        if ((*child)->kind == STATEMENT_CASE ||
            ((*child)->kind == STATEMENT_BLOCK && has_label(*child)))
            return true;
    }
    return false;
}

// The braces around labels are dropped.
static void add_children(Scope *scope, Statement *flat, const Statement *block)
{
    VEC_FOR_EACH (child, &block->children) {
        if ((*child)->kind == STATEMENT_BLOCK && has_label(*child))
            add_children(scope, flat, *child);
        else
            VEC_PUSH(scope->arena, &flat->children, *child);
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
    Statement flat = {0};
    add_children(scope, &flat, statement);
    VEC_FOR_EACH (child, &flat.children) {
        uint32_t count = (*child)->kind == STATEMENT_SEQUENCE
                             ? (*child)->children.count
                             : (*child)->kind == STATEMENT_VARIABLE;
        for (uint32_t i = 0; i < count; i++)
            VEC_PUSH(scope->arena, &body->switch_variables,
                     ir_emit_variable(&body->builder, scope_basic_type(scope, TYPE_INT32)));
    }
    Value construct = IR_EMIT(&body->builder, IR_SWITCH, 0, value);
    lower_push_target(scope, statement, construct, IR_NOP, 0);
    BlockMark mark = lower_enter_block(scope);
    Statement *const *at = flat.children.items;
    for (Statement *const *end = at ? at + flat.children.count : at; at != end;) {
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
