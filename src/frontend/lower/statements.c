// Checks statements and lowers them to structured control flow.
#include "frontend/lower/statements.h"
#include "frontend/autodiff/autodiff.h"
#include "frontend/dynamic/dynamic.h"
#include "frontend/rules/rules.h"
#include "frontend/targets/targets.h"

BlockMark lower_enter_block(Scope *scope)
{
    Locals *locals = scope->locals;
    BlockMark mark = {locals->items.count, locals->block_start, scope->body->deferred.count};
    locals->block_start = locals->items.count;
    return mark;
}

void lower_leave_block(Scope *scope, BlockMark mark)
{
    if (scope->body->deferred.count > mark.deferred_count)
        lower_deferred(scope, mark.deferred_count);
    scope->body->deferred.count = mark.deferred_count;
    if (scope->locals->items.count > mark.local_count)
        lower_forget_locals(scope, mark.local_count);
    scope->locals->block_start = mark.block_start;
}

void lower_in_block(Scope *scope, const Statement *statement)
{
    BlockMark mark = lower_enter_block(scope);
    lower_statement(scope, statement);
    lower_leave_block(scope, mark);
}

// Lowers a deferred statement with the locals that were declared before it, and no way out.
static void lower_deferred_statement(Scope *scope, uint32_t index)
{
    Body *body = scope->body;
    Deferred deferred = body->deferred.items[index];
    Locals *all = scope->locals;
    Locals visible = {0};
    scope->locals = &visible;
    for (uint32_t i = 0; i < deferred.local_count; i++, visible.block_start = visible.items.count)
        check_declare_local(scope, all->items.items[i].name, (Location){0},
                            all->items.items[i].meaning);
    __typeof__(body->targets) targets = body->targets;
    body->targets = (__typeof__(targets)){0};
    body->defer_depth++;
    lower_in_block(scope, deferred.statement);
    body->defer_depth--;
    body->targets = targets;
    scope->locals = all;
}

void lower_deferred(Scope *scope, uint32_t kept)
{
    for (uint32_t i = scope->body->deferred.count;
         i > kept && !scope->body->builder.is_dead && !scope->error_count; i--)
        lower_deferred_statement(scope, i - 1);
}

static void lower_discarded(Scope *scope, const Syntax *syntax)
{
    ArenaMark mark = arena_mark(scope->arena);
    Expr *value = check_value(scope, syntax);
    rules_check_discarded(scope, value);
    lower_effects(scope, value);
    lower_forget_exprs(scope, mark);
}

static Value lower_condition(Scope *scope, const Syntax *syntax)
{
    return lower_value(scope, check_as(scope, syntax, scope_basic_type(scope, TYPE_BOOL)));
}

static Expr *check_optional_value(Scope *scope, const Syntax *syntax)
{
    Expr *value = check_value(scope, syntax);
    if (value->kind == EXPR_ERROR || check_optional_content(scope, value->type))
        return expr_once(scope, value);
    return check_error(scope, syntax->location, E_TYPE_MISMATCH,
                       "'if (let ...)' needs an 'Optional', not '%s'",
                       ir_describe(scope->pool, value->type));
}

// Leaves the `if` open, at its `else`. If `exit` is a block, the first region leaves that.
static void lower_then(Scope *scope, const Statement *statement, Value exit)
{
    IrBuilder *builder = &scope->body->builder;
    builder->location = statement->location;
    Pool *pool = scope->pool;
    Location location = statement->location;
    Expr *optional = statement->id ? check_optional_value(scope, statement->value) : NULL;
    Expr *condition = optional
                          ? check_member(scope, optional, ir_name(pool, WORD_hasValue), location)
                          : check_as(scope, statement->value, scope_basic_type(scope, TYPE_BOOL));
    IR_EMIT(builder, IR_IF, 0, lower_value(scope, condition));
    Id environment = check_assume(scope, condition);
    BlockMark mark = lower_enter_block(scope);
    if (optional) {
        Expr *held = check_member(scope, optional, ir_name(pool, WORD_value), location);
        if (held->kind != EXPR_ERROR)
            held = lower_variable_expr(scope, ir_emit_temporary(builder, lower_value(scope, held)),
                                       false, location);
        check_declare_local(scope, statement->id, location, held);
    }
    lower_in_block(scope, statement->body);
    lower_leave_block(scope, mark);
    check_set_environment(scope, environment);
    if (exit)
        IR_EMIT(builder, IR_BREAK, 0, exit);
    ir_emit_bare(builder, IR_ELSE, 0);
}

// A long chain of `else if` becomes a sequence in a block, since targets limit nesting.
static void lower_if(Scope *scope, const Statement *statement)
{
    enum { MAX_NESTED_CHAIN = 64 };
    IrBuilder *builder = &scope->body->builder;
    uint32_t length = 0;
    for (const Statement *link = statement; link && link->kind == STATEMENT_IF; link = link->other)
        length++;
    bool is_flat = length > MAX_NESTED_CHAIN;
    Value block = is_flat ? ir_emit_block(builder) : 0;
    for (uint32_t i = 0; i < length; i++, statement = statement->other) {
        lower_then(scope, statement, block);
        if (is_flat)
            ir_emit_bare(builder, IR_END, 0);
    }
    if (statement)
        lower_in_block(scope, statement);
    for (uint32_t open = is_flat ? 1 : length; open; open--)
        ir_emit_bare(builder, IR_END, 0);
}

static Value begin_loop(Scope *scope, const Statement *statement)
{
    IrLoopHint hint = LOOP_PLAIN;
    VEC_FOR_EACH (attribute, &statement->attributes) {
        Word word = ir_word(scope->pool, attribute->name);
        if (word == WORD_unroll || word == WORD_ForceUnroll || word == WORD_loop)
            hint = word == WORD_unroll ? LOOP_UNROLL
                                       : (word == WORD_loop ? LOOP_DONT_UNROLL : LOOP_FORCE_UNROLL);
    }
    autodiff_lower_loop_bound(scope, statement);
    return IR_EMIT(&scope->body->builder, IR_LOOP, 0, ir_int(scope->pool, hint));
}

static void leave_unless(Scope *scope, const Syntax *condition, Value loop)
{
    IrBuilder *builder = &scope->body->builder;
    IR_EMIT(builder, IR_IF, 0, lower_condition(scope, condition));
    ir_emit_bare(builder, IR_ELSE, 0);
    IR_EMIT(builder, IR_BREAK, 0, loop);
    ir_emit_bare(builder, IR_END, 0);
}

void lower_push_target(Scope *scope, const Statement *statement, Value construct, IrOp continue_op,
                       Value continue_construct)
{
    Body *body = scope->body;
    VEC_PUSH(scope->arena, &body->targets,
             {.label = statement->label,
              .construct = construct,
              .continue_op = continue_op,
              .continue_construct = continue_construct,
              .deferred_count = body->deferred.count});
}

static void lower_for(Scope *scope, const Statement *statement)
{
    IrBuilder *builder = &scope->body->builder;
    BlockMark mark = lower_enter_block(scope);
    if (statement->other)
        lower_statement(scope, statement->other);
    Value loop = begin_loop(scope, statement);
    if (statement->value)
        leave_unless(scope, statement->value, loop);
    lower_push_target(scope, statement, loop, IR_CONTINUE, loop);
    lower_in_block(scope, statement->body);
    scope->body->targets.count--;
    ir_emit_bare(builder, IR_CONTINUING, 0);
    if (statement->step)
        lower_discarded(scope, statement->step);
    ir_emit_bare(builder, IR_END, 0);
    lower_leave_block(scope, mark);
}

// Nothing can leave a `continuing`, so the condition is in the body, after a block for `continue`.
static void lower_do(Scope *scope, const Statement *statement)
{
    IrBuilder *builder = &scope->body->builder;
    Value loop = begin_loop(scope, statement);
    lower_push_target(scope, statement, loop, IR_BREAK, ir_emit_block(builder));
    lower_in_block(scope, statement->body);
    scope->body->targets.count--;
    ir_emit_bare(builder, IR_END, 0);
    leave_unless(scope, statement->value, loop);
    ir_emit_bare(builder, IR_END, 0);
}

void lower_refusal(Scope *scope, const Statement *statement, const char *message)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    builder->location = statement->location;
    IR_EMIT(builder, IR_STATIC_ASSERT, 0, ir_bool(pool, false),
            ir_text(pool, ir_c_string(pool, message)));
    ir_emit_bare(builder, IR_UNREACHABLE, 0);
}

static void lower_jump(Scope *scope, const Statement *statement)
{
    Body *body = scope->body;
    bool is_break = statement->kind == STATEMENT_BREAK;
    for (uint32_t i = body->targets.count; i--;) {
        JumpTarget target = body->targets.items[i];
        if (target.catches ||
            (is_break ? statement->id && statement->id != target.label : !target.continue_op))
            continue;
        lower_deferred(scope, target.deferred_count);
        IR_EMIT(&body->builder, is_break ? IR_BREAK : target.continue_op, 0,
                is_break ? target.construct : target.continue_construct);
        return;
    }
    check_error(scope, statement->location, E_MISPLACED_JUMP,
                "there is nothing here for '%s' to leave", is_break ? "break" : "continue");
}

// Where the target can, the thread goes on as a helper, so that derivatives stay defined.
static void lower_discard(Scope *scope)
{
    IrBuilder *builder = &scope->body->builder;
    Id extension = ir_name(scope->pool, WORD_SPV_EXT_demote_to_helper_invocation);
    IR_EMIT(builder, IR_IF, 0,
            IR_EMIT(builder, IR_TARGET_IS, scope_basic_type(scope, TYPE_BOOL), extension));
    ir_emit_bare(builder, IR_DEMOTE, 0);
    ir_emit_bare(builder, IR_ELSE, 0);
    ir_emit_bare(builder, IR_DISCARD, 0);
    ir_emit_bare(builder, IR_END, 0);
}

static bool is_exit(const Statement *statement)
{
    return statement->kind >= STATEMENT_BREAK && statement->kind <= STATEMENT_RETURN;
}

static void lower_children(Scope *scope, const Statement *statement)
{
    bool follows_exit = false;
    VEC_FOR_EACH (child, &statement->children) {
        if (follows_exit && !scope->error_count &&
            ((*child)->kind != STATEMENT_SEQUENCE || (*child)->children.count))
            ir_warning(scope->pool, (*child)->location, W_UNREACHABLE,
                       "this code is never reached");
        follows_exit = is_exit(*child);
        lower_statement(scope, *child);
    }
}

static void lower_return_statement(Scope *scope, const Statement *statement)
{
    Pool *pool = scope->pool;
    if (scope->body->defer_depth)
        check_error(scope, statement->location, E_MISPLACED_JUMP,
                    "a deferred statement cannot return");
    Expr *value = statement->value ? check_argument(scope, statement->value) : NULL;
    Id earlier = scope->body->closure ? ir_decl(pool, scope->body->function)->type : 0;
    if (earlier && value && value->type && value->type != earlier && value->kind != EXPR_ERROR &&
        !ir_has(pool, earlier, NODE_HAS_ERROR))
        value = check_error(scope, statement->location, E_TYPE_MISMATCH,
                            "this lambda returns both '%s' and '%s'", ir_describe(pool, earlier),
                            ir_describe(pool, value->type));
    lower_return(scope, value, statement->location);
}

static void lower_defer(Scope *scope, const Statement *statement)
{
    Body *body = scope->body;
    VEC_PUSH(scope->arena, &body->deferred, {statement->body, scope->locals->items.count});
    // No exit will lower it, which is when it is checked.
    if (body->builder.is_dead)
        lower_deferred_statement(scope, body->deferred.count - 1);
}

static int64_t check_bound(Scope *scope, const Syntax *syntax)
{
    Id bound = syntax ? check_constant(scope, syntax, scope_basic_type(scope, TYPE_INT32)) : 0;
    if (bound && ir_is_integer(scope->pool, bound))
        return ir_integer_value(scope->pool, bound);
    if (bound)
        check_error(scope, syntax->location, E_NOT_CONSTANT,
                    "the range of '$for' must be known before linking");
    return 0;
}

static void lower_repeat(Scope *scope, const Statement *statement)
{
    enum { MAX_INSTRUCTIONS = 1 << 22, MAX_REPETITIONS = 1 << 16 };
    int64_t first = check_bound(scope, statement->value);
    int64_t end = check_bound(scope, statement->step);
    for (int64_t i = first; i < end && !scope->error_count; i++) {
        if (end - first > MAX_REPETITIONS || scope->body->builder.body.count > MAX_INSTRUCTIONS)
            ir_fatal(scope->pool, statement->location, E_LIMIT,
                     "'$for' can repeat %d times, and make %d instructions", MAX_REPETITIONS,
                     MAX_INSTRUCTIONS);
        BlockMark mark = lower_enter_block(scope);
        check_declare_local(scope, statement->id, statement->location,
                            expr_constant(scope, ir_int(scope->pool, i), statement->location));
        lower_in_block(scope, statement->body);
        lower_leave_block(scope, mark);
    }
}

static void check_statement_attributes(Scope *scope, const Statement *statement)
{
    StatementKind kind = statement->kind;
    Site site = kind == STATEMENT_IF ? SITE_IF : SITE_STATEMENT;
    if (kind == STATEMENT_FOR || kind == STATEMENT_DO || kind == STATEMENT_SWITCH)
        site = kind == STATEMENT_SWITCH ? SITE_SWITCH : SITE_LOOP;
    // A declaration has them too, and checks them itself.
    if (kind != STATEMENT_SEQUENCE)
        rules_check_attributes(scope, &statement->attributes, site);
}

void lower_statement(Scope *scope, const Statement *statement)
{
    if (statement->attributes.count)
        check_statement_attributes(scope, statement);
    scope->body->builder.location = statement->location;
    switch (statement->kind) {
    case STATEMENT_BLOCK: {
        BlockMark mark = lower_enter_block(scope);
        lower_children(scope, statement);
        lower_leave_block(scope, mark);
        break;
    }
    case STATEMENT_SEQUENCE:
        lower_children(scope, statement);
        break;
    case STATEMENT_EXPRESSION:
        lower_discarded(scope, statement->value);
        break;
    case STATEMENT_VARIABLE:
        lower_local_variable(scope, statement->variable, false);
        break;
    case STATEMENT_DECLARATION:
        lower_local_type(scope, statement->id, statement->location);
        break;
    case STATEMENT_IF:
        lower_if(scope, statement);
        break;
    case STATEMENT_FOR:
        lower_for(scope, statement);
        break;
    case STATEMENT_DO:
        lower_do(scope, statement);
        break;
    case STATEMENT_SWITCH:
        lower_switch(scope, statement);
        break;
    case STATEMENT_TARGET_SWITCH:
        targets_lower_switch(scope, statement);
        break;
    case STATEMENT_CASE:
        check_error(scope, statement->location, E_BAD_SWITCH,
                    "a case must be directly inside a switch");
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
        lower_jump(scope, statement);
        break;
    case STATEMENT_RETURN:

        lower_return_statement(scope, statement);
        break;
    case STATEMENT_DISCARD:
        lower_discard(scope);
        break;
    case STATEMENT_DEFER:
        lower_defer(scope, statement);
        break;
    case STATEMENT_TARGET_TEXT:
        targets_lower_directive(scope, statement);
        break;
    case STATEMENT_THROW:
        lower_throw(scope, statement);
        break;
    case STATEMENT_CATCH:
        lower_catch(scope, statement);
        break;
    case STATEMENT_REPEAT:
        lower_repeat(scope, statement);
        break;
    }
}
